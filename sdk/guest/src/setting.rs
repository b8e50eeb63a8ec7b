//! Cvars as constants.

use crate::{Cvar, CvarFlags, cvar};

/// A cvar with a type and a default: an `i32`, `f32`, `bool` or `&str`. It keeps no copy, so it can be a constant.
///
/// ```ignore
/// const SHARE: Setting<f32> = Setting::new("vampire_share", 0.5).within(0.0, 1.0);
/// let healed = damage * SHARE.get();
/// ```
///
/// Each `get` asks the host. For a value that is read thousands of times a frame, keep a [`Cvar`].
#[derive(Clone, Copy, Debug)]
pub struct Setting<T> {
    name: &'static str,
    default: T,
    bounds: Option<(T, T)>,
    flags: CvarFlags,
}

impl<T: Copy> Setting<T> {
    /// A cvar that only the server sees, and that is not archived.
    pub const fn new(name: &'static str, default: T) -> Self {
        Self { name, default, bounds: None, flags: CvarFlags::empty() }
    }

    /// With flags, such as [`CvarFlags::SERVERINFO`].
    pub const fn flagged(self, flags: CvarFlags) -> Self {
        Self { flags, ..self }
    }

    /// Its name.
    pub const fn name(&self) -> &'static str {
        self.name
    }
}

/// The number in a cvar, if there is one.
fn number(name: &str) -> Option<f64> {
    cvar::text(name).trim().parse().ok().filter(|number: &f64| number.is_finite())
}

macro_rules! numeric {
    ($($kind:ty),*) => {$(
        impl Setting<$kind> {
            /// Reads a value outside these bounds as the nearer one.
            pub const fn within(self, least: $kind, most: $kind) -> Self {
                assert!(least <= most, "the bounds are the wrong way round");
                Self { bounds: Some((least, most)), ..self }
            }

            /// Its present value; the default if that is no number.
            pub fn get(&self) -> $kind {
                let (least, most) = self.bounds.unwrap_or((<$kind>::MIN, <$kind>::MAX));
                number(self.name).map_or(self.default, |number| (number as $kind).clamp(least, most))
            }

            /// Sets it.
            pub fn set(&self, value: $kind) {
                cvar::set(self.name, value);
            }
        }
    )*};
}

numeric!(i32, f32);

impl Setting<bool> {
    /// Whether it is other than 0; the default if it is no number.
    pub fn get(&self) -> bool {
        number(self.name).map_or(self.default, |number| number != 0.0)
    }

    /// Sets it to 1 or 0.
    pub fn set(&self, value: bool) {
        cvar::set(self.name, i32::from(value));
    }
}

impl Setting<&'static str> {
    /// Its present value; the default if that is empty.
    pub fn get(&self) -> String {
        Some(cvar::text(self.name)).filter(|text| !text.is_empty()).unwrap_or_else(|| self.default.to_owned())
    }

    /// Sets it.
    pub fn set(&self, value: &str) {
        cvar::set(self.name, value);
    }
}

/// A [`Setting`] of any type.
pub trait AnySetting {
    /// Creates the cvar, so that the console knows it. A value that it has is kept, and a latched one takes effect.
    fn register(&self);

    /// As [`register`](Self::register), but leaves a latched cvar that exists alone, as is right in mid-level.
    fn register_late(&self);
}

macro_rules! registered_as {
    ($($kind:ty => $shown:ty),*) => {$(
        impl AnySetting for Setting<$kind> {
            fn register(&self) {
                Cvar::<String>::register(self.name, &<$shown>::from(self.default).to_string(), self.flags);
            }

            fn register_late(&self) {
                if !self.flags.contains(CvarFlags::LATCH) || cvar::text(self.name).is_empty() {
                    self.register();
                }
            }
        }
    )*};
}

registered_as!(i32 => i32, f32 => f32, bool => i32, &'static str => String);
