//! Enums whose variants have fixed numbers on the wire.

/// Declares an enum with `raw`, `from_raw` and `ALL`. The first variant is the default.
macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident $(= $number:literal)?,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[allow(missing_docs)]
        pub enum $name {
            $($(#[$about])* $variant $(= $number)?,)*
        }

        impl $name {
            /// Every variant, in rising order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its number on the wire.
            #[inline]
            pub const fn raw(self) -> i32 {
                self as i32
            }

            /// Its number, as an index into a table.
            #[inline]
            pub const fn index(self) -> usize {
                self as usize
            }

            /// `None` if no variant has this number.
            #[inline]
            pub const fn from_raw(raw: i32) -> Option<Self> {
                $(if raw == Self::$variant as i32 {
                    return Some(Self::$variant);
                })*
                None
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0]
            }
        }
    };
}
