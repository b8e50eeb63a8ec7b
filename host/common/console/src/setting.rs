//! The engine's own cvars, by constants that know their type.

use std::marker::PhantomData;

use bstr::BStr;

use crate::{Author, Authored, Cvar, CvarFlags, Cvars, Guard};

/// One of the engine's cvars, which is read as a `T`: [`Text`], `bool`, `i32`, `f32`, or `u64` for an amount.
///
/// One that does not exist, as in a journal from before it was added, is empty, false or 0.
pub struct Setting<T> {
    name: &'static str,
    value: PhantomData<fn() -> T>,
}

/// Marks a [`Setting`] that is read as it is.
pub enum Text {}

impl<T> Setting<T> {
    pub const fn named(name: &'static str) -> Self {
        Self { name, value: PhantomData }
    }

    pub const fn name(&self) -> &'static str {
        self.name
    }

    pub fn cvar<'a>(&self, cvars: &'a Cvars) -> Option<&'a Cvar> {
        cvars.get(self.name)
    }
}

impl Setting<Text> {
    pub fn get<'a>(&self, cvars: &'a Cvars) -> &'a BStr {
        cvars.text(self.name)
    }

    /// Sets it for the engine, whatever its flags.
    pub fn publish(&self, cvars: &mut Cvars, value: impl AsRef<[u8]>) {
        cvars.publish(self.name, value);
    }
}

impl Setting<bool> {
    pub fn get(&self, cvars: &Cvars) -> bool {
        cvars.integer(self.name) != 0
    }

    pub fn publish(&self, cvars: &mut Cvars, value: bool) {
        cvars.publish(self.name, if value { "1" } else { "0" });
    }
}

impl Setting<i32> {
    pub fn get(&self, cvars: &Cvars) -> i32 {
        cvars.integer(self.name)
    }

    pub fn publish(&self, cvars: &mut Cvars, value: i32) {
        cvars.publish(self.name, value.to_string());
    }
}

impl Setting<u64> {
    /// A negative value counts as 0.
    pub fn get(&self, cvars: &Cvars) -> u64 {
        cvars.integer(self.name).max(0) as u64
    }
}

impl Setting<f32> {
    pub fn get(&self, cvars: &Cvars) -> f32 {
        self.cvar(cvars).map_or(0.0, Cvar::float)
    }
}

/// What one of the engine's cvars starts as.
#[derive(Clone, Copy)]
pub struct Declaration {
    pub name: &'static str,
    pub default: &'static str,
    pub flags: CvarFlags,
    pub guard: Guard,
}

impl Cvars {
    /// Registers the engine's cvars, in their order.
    pub fn declare(&mut self, declarations: &[Declaration]) {
        for &Declaration { name, default, flags, guard } in declarations {
            let handle = self.register(name.as_bytes(), Authored::new(default, Author::Operator), flags);
            self.edit(handle.expect("the engine's names are valid"), |cvar| cvar.guard = guard);
        }
    }

    /// Sets one of the engine's cvars, whatever its flags.
    pub fn publish(&mut self, name: &str, value: impl AsRef<[u8]>) {
        self.force(name.as_bytes(), Authored::new(value, Author::Operator), CvarFlags::empty())
            .expect("the engine's names are valid");
    }
}

/// Makes a table of [`Declaration`]s, and a [`Setting`] for each row that gives one a name.
///
/// A row is: name, default, flags, [`Guard`], and then `=> CONSTANT: Type` if this crate reads it.
#[macro_export]
macro_rules! settings {
    ($(#[$attribute:meta])* $visibility:vis const $table:ident = [
        $($name:literal, $default:expr, [$($flag:ident),*], $guard:ident $(=> $constant:ident: $type:ty)?;)*
    ];) => {
        $(#[$attribute])*
        $visibility const $table: &[$crate::Declaration] = &[$($crate::Declaration {
            name: $name,
            default: $default,
            flags: $crate::CvarFlags::empty()$(.union($crate::CvarFlags::$flag))*,
            guard: $crate::Guard::$guard,
        }),*];
        $($(pub const $constant: $crate::Setting<$type> = $crate::Setting::named($name);)?)*
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    settings! {
        const TABLE = [
            "sv_quota", "-3", [ARCHIVE, LATCH], Locked => QUOTA: u64;
            "sv_open", "0", [], Shared => OPEN: bool;
            "sv_unread", "x", [], Secret;
        ];
    }

    #[test]
    fn a_table_declares_its_cvars_and_their_constants_read_them() {
        let mut cvars = Cvars::default();
        cvars.declare(TABLE);
        OPEN.publish(&mut cvars, true);
        assert_eq!((QUOTA.get(&cvars), OPEN.get(&cvars)), (0, true));
        assert_eq!(QUOTA.cvar(&cvars).unwrap().flags, CvarFlags::ARCHIVE | CvarFlags::LATCH);
        assert!(cvars.get("sv_unread").unwrap().is_hidden());
    }
}
