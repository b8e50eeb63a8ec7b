//! A table's numbers by name: to limit them, to compare them, and to send them as text.

use std::fmt::{self, Display};

/// One number of the table `T`. Every whole number within the limits is exact as an `f32`.
pub(super) struct Field<T> {
    pub name: &'static str,
    pub most: f32,
    pub get: fn(&T) -> f32,
    pub set: fn(&mut T, f32),
}

/// A number that was outside its limits, and has been brought within them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutOfRange {
    field: &'static str,
    most: f32,
}

impl Display for OutOfRange {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} must be from 0 to {}", self.field, self.most)
    }
}

impl<T> Field<T> {
    /// What is not a number becomes 0.
    pub fn set_within_limits(&self, table: &mut T, value: f32) {
        (self.set)(table, if value.is_nan() { 0.0 } else { value.clamp(0.0, self.most) });
    }
}

pub(super) trait Table: Sized + 'static {
    const FIELDS: &[Field<Self>];

    fn differing_from(&self, other: &Self) -> impl Iterator<Item = &'static Field<Self>> {
        Self::FIELDS.iter().filter(move |field| (field.get)(self) != (field.get)(other))
    }

    /// Each number that differs from `base`, as `name=value`.
    fn settings_over(&self, base: &Self) -> impl Iterator<Item = String> {
        self.differing_from(base).map(|field| format!("{}={}", field.name, (field.get)(self)))
    }

    /// Applies one `name=value`. Anything else is skipped, since it may come from a newer game.
    fn apply(&mut self, setting: &str) {
        if let Some((name, value)) = setting.split_once('=')
            && let Some(field) = Self::FIELDS.iter().find(|field| field.name == name)
            && let Ok(value) = value.parse()
        {
            field.set_within_limits(self, value);
        }
    }

    fn limit_fields(&mut self, faults: &mut Vec<OutOfRange>) {
        for field in Self::FIELDS {
            let value = (field.get)(self);
            if !(0.0..=field.most).contains(&value) {
                field.set_within_limits(self, value);
                faults.push(OutOfRange { field: field.name, most: field.most });
            }
        }
    }
}

/// Declares a struct of numbers, each with its stock value and its upper limit. The lower limit is 0.
macro_rules! table {
    ($(#[$about:meta])* pub struct $name:ident {
        $($(#[$doc:meta])* $field:ident: $kind:ty = $stock:expr, up to $most:expr;)*
    }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* pub $field: $kind,)*
        }

        impl $name {
            const STOCK: Self = Self { $($field: $stock,)* };
        }

        impl Default for $name {
            fn default() -> Self {
                Self::STOCK
            }
        }

        impl fields::Table for $name {
            const FIELDS: &[fields::Field<Self>] = &[$(fields::Field {
                name: stringify!($field),
                most: $most as f32,
                get: |table| table.$field as f32,
                set: |table, value| table.$field = value as $kind,
            },)*];
        }
    };
}
