//! One console variable.

use bstr::{BStr, BString};
use fragbox_abi::CvarFlags;

use crate::{Author, leading_float, leading_integer};

/// Text, and who wrote it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Authored {
    pub text: BString,
    pub author: Author,
}

impl Authored {
    pub fn new(text: impl AsRef<[u8]>, author: Author) -> Self {
        Self { text: text.as_ref().into(), author }
    }
}

/// What a module may do with a cvar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    /// Not the engine's: anything.
    Game,
    /// The engine's, but part of the match: read it, set it and publish it.
    Shared,
    /// Read it.
    Locked,
    /// Nothing.
    Secret,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "cvar_t")]
pub struct Cvar {
    /// As it was first spelled.
    pub name: BString,
    pub value: Authored,
    pub default: Authored,
    /// A value that waits for the next registration.
    pub latched: Option<Authored>,
    pub flags: CvarFlags,
    /// Starts at 1, and rises with each change.
    pub modification_count: i32,
    pub guard: Guard,
    pub creator: Author,
    /// Whether the operator's text in it gives a secret away, so that it counts as one.
    pub quotes_secret: bool,
}

impl Cvar {
    pub fn text(&self) -> &BStr {
        self.value.text.as_ref()
    }

    pub fn integer(&self) -> i32 {
        leading_integer(self.text())
    }

    pub fn float(&self) -> f32 {
        leading_float(self.text())
    }

    /// The value that it will have on the next map.
    pub fn upcoming(&self) -> &Authored {
        self.latched.as_ref().unwrap_or(&self.value)
    }

    /// Whether it must be kept from modules, clients and journals.
    pub fn is_hidden(&self) -> bool {
        self.guard == Guard::Secret || self.quotes_secret
    }

    /// The value, the default and the latched value.
    pub fn texts(&self) -> impl Iterator<Item = &Authored> {
        [&self.value, &self.default].into_iter().chain(&self.latched)
    }

    /// Empties it if it is hidden. A module cannot tell the difference.
    pub fn redact(&mut self) {
        if self.is_hidden() {
            for held in [&mut self.value, &mut self.default].into_iter().chain(&mut self.latched) {
                held.text.clear();
            }
        }
    }

    pub(crate) fn assign(&mut self, value: Authored) {
        self.latched = None;
        if value.text != self.value.text {
            self.modification_count = self.modification_count.wrapping_add(1);
        }
        self.value = value;
    }
}
