//! The server's settings.

use std::fmt::Display;
use std::marker::PhantomData;

use bytemuck::Zeroable;
use fragbox_abi::{CvarFlags, VmCvar};
use serde::{Deserialize, Serialize};

use crate::text::{self, CText};
use crate::{Info, sys};

/// The module's copy of a cvar, read as an `i32`, `f32`, `bool` or `String`. [`cvars!`](crate::cvars) declares a set.
///
/// It changes only in [`Cvar::update`], so a frame sees one value. Save it with the state: its handle belongs to the
/// match, whereas registering it again after a swap would apply a latched value early. The default is registered as
/// nothing, and reads as empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Cvar<T> {
    copy: LocalCopy,
    #[serde(skip)]
    kind: PhantomData<T>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct LocalCopy {
    name: String,
    handle: i32,
    changes: i32,
    text: String,
    integer: i32,
    number: f32,
}

impl LocalCopy {
    fn register(name: &str, default: &str, flags: CvarFlags) -> Self {
        let mut raw = VmCvar::zeroed();
        // SAFETY: a pointer to a live value, and two texts.
        unsafe { sys::cvar_register(&mut raw, CText::new(name).as_ptr(), CText::new(default).as_ptr(), flags.bits()) };
        let mut copy = Self { name: name.to_owned(), handle: raw.handle, ..Self::default() };
        copy.accept(&raw);
        copy
    }

    fn update(&mut self) -> bool {
        if self.name.is_empty() {
            return false;
        }
        let mut raw = VmCvar { handle: self.handle, modification_count: self.changes, ..VmCvar::zeroed() };
        // SAFETY: the pointer is to a live value.
        unsafe { sys::cvar_update(&mut raw) };
        raw.modification_count != self.changes && self.accept(&raw)
    }

    /// Whether the value is new. A latched change raises the count and leaves the value.
    fn accept(&mut self, raw: &VmCvar) -> bool {
        self.changes = raw.modification_count;
        self.integer = raw.integer;
        self.number = raw.value;
        let before = std::mem::replace(&mut self.text, text::decode_terminated(&raw.string));
        before != self.text
    }
}

impl<T> Cvar<T> {
    /// Creates the cvar, or adds `flags` to the one that exists. A latched value takes effect.
    pub fn register(name: &str, default: &str, flags: CvarFlags) -> Self {
        Self { copy: LocalCopy::register(name, default, flags), kind: PhantomData }
    }

    /// Fetches the present value, and tells whether it is another.
    pub fn update(&mut self) -> bool {
        self.copy.update()
    }

    /// Updates it if it is registered under `name`; otherwise registers it, which counts as no change.
    pub fn register_or_update(&mut self, name: &str, default: &str, flags: CvarFlags) -> bool {
        if self.copy.name == name {
            return self.update();
        }
        *self = Self::register(name, default, flags);
        false
    }

    /// Sets the cvar, and this copy with it.
    pub fn set(&mut self, value: impl Display) {
        set(&self.copy.name, value);
        self.update();
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.copy.name
    }

    /// Its value as it was typed, up to 255 bytes.
    pub fn text(&self) -> &str {
        &self.copy.text
    }
}

impl Cvar<i32> {
    /// The value's leading integer.
    #[inline]
    pub fn get(&self) -> i32 {
        self.copy.integer
    }
}

impl Cvar<f32> {
    /// The value as a number.
    #[inline]
    pub fn get(&self) -> f32 {
        self.copy.number
    }
}

impl Cvar<bool> {
    /// Whether the value's leading integer is other than 0.
    #[inline]
    pub fn get(&self) -> bool {
        self.copy.integer != 0
    }
}

impl Cvar<String> {
    /// The value.
    #[inline]
    pub fn get(&self) -> &str {
        self.text()
    }
}

/// Any cvar's present value; empty if there is none, or it is a secret.
pub fn text(name: &str) -> String {
    let name = CText::new(name);
    // SAFETY: a text; the buffer and its size belong together.
    text::receive::<{ text::BIG }>(|out, size| unsafe { sys::cvar_string(name.as_ptr(), out, size) })
}

/// The leading integer of any cvar's present value.
pub fn integer(name: &str) -> i32 {
    // SAFETY: it is a text.
    unsafe { sys::cvar_integer(CText::new(name).as_ptr()) }
}

/// Sets a cvar at once, whether or not it is latched, and creates it if need be.
pub fn set(name: &str, value: impl Display) {
    // SAFETY: two texts.
    unsafe { sys::cvar_set(CText::new(name).as_ptr(), CText::new(&value.to_string()).as_ptr()) }
}

/// The cvars that have the `SERVERINFO` flag.
pub fn serverinfo() -> Info {
    // SAFETY: the buffer and its size belong together.
    Info::parse(&text::receive::<{ text::BIG }>(|out, size| unsafe { sys::get_serverinfo(out, size) }))
}

/// Declares a struct of [`Cvar`]s, each with its name, default and flags. The crate must depend on serde.
///
/// `update` registers those that are new, as at the start of a level or after a swap to a version that has more, and
/// refreshes the rest. It gives the name and value of each that has changed.
///
/// ```ignore
/// fragbox_guest::cvars! {
///     pub struct Settings {
///         /// Frags that end the match.
///         frag_limit: i32 = ("fraglimit", "20", SERVERINFO | ARCHIVE),
///         gravity: f32 = ("g_gravity", "800"),
///     }
/// }
///
/// let mut settings = Settings::register();
/// settings.update();
/// let gravity = settings.gravity.get();
/// ```
#[macro_export]
macro_rules! cvars {
    ($(#[$about:meta])* $visibility:vis struct $set:ident {
        $($(#[$doc:meta])* $field:ident: $kind:ty = ($name:expr, $default:expr $(, $($flag:ident)|+)?)),* $(,)?
    }) => {
        $(#[$about])*
        #[derive(Clone, Debug, Default, ::serde::Serialize, ::serde::Deserialize)]
        #[serde(default)]
        $visibility struct $set {
            $($(#[$doc])* pub $field: $crate::Cvar<$kind>,)*
        }

        impl $set {
            /// Registers them all.
            pub fn register() -> Self {
                let mut set = Self::default();
                set.update();
                set
            }

            /// Registers those that are new and refreshes the rest. Gives the name and value of each that changed.
            pub fn update(&mut self) -> ::std::vec::Vec<(&'static str, ::std::string::String)> {
                let mut changed = ::std::vec::Vec::new();
                $(
                    let flags = $crate::CvarFlags::empty() $($(| $crate::CvarFlags::$flag)+)?;
                    if self.$field.register_or_update($name, $default, flags) {
                        changed.push(($name, self.$field.text().to_owned()));
                    }
                )*
                changed
            }
        }
    };
}
