//! The macros with which both halves of the ABI are declared.

/// Declares a flag word that keeps unknown bits, since maps and mods define their own.
macro_rules! flag_word {
    ($(#[$doc:meta])* $name:ident { $($(#[doc = $about:literal])* $flag:ident = $bit:expr;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable, Serialize, Deserialize)]
        #[repr(transparent)]
        pub struct $name(u32);

        bitflags::bitflags! {
            impl $name: u32 {
                $($(#[doc = $about])* const $flag = $bit;)*
                const _ = !0;
            }
        }
    };
}

macro_rules! trap_table {
    ($($(#[doc = $doc:literal])* $number:literal $import:ident
        fn $name:ident($($param:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        /// Every trap.
        pub const TRAPS: &[$crate::param::TrapInfo] = &[$($crate::param::TrapInfo {
            number: $number,
            name: stringify!($import),
            doc: concat!($($doc),*),
            params: &[$((stringify!($param), <$kind as $crate::param::Param>::KIND)),*],
            returns: !stringify!($($result)?).is_empty(),
        }),*];
    };
}

macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident = $number:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(i32)]
        pub enum $name {
            $($(#[$about])* $variant = $number,)*
        }

        impl $name {
            /// `None` if the number means nothing.
            pub const fn new(number: i32) -> Option<Self> {
                match number {
                    $($number => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
