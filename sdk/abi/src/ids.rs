//! Entity and client numbers that are known to be in range.

use core::fmt;

use serde::{Deserialize, Serialize};

/// Client slots. Client `n` is entity `n`.
pub const MAX_CLIENTS: usize = 64;
/// Entity slots, counting [`EntityNum::WORLD`] and [`EntityNum::NONE`].
pub const MAX_ENTITIES: usize = 1024;
/// Configstring slots.
pub const MAX_CONFIGSTRINGS: usize = 1024;

macro_rules! bounded_number {
    ($(#[$doc:meta])* $name:ident($repr:ty) < $limit:expr, $refusal:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(try_from = "i32", into = "i32")]
        pub struct $name($repr);

        impl $name {
            /// `None` if the number is out of range.
            #[inline]
            pub const fn new(raw: i32) -> Option<Self> {
                if (raw as usize) < $limit { Some(Self(raw as $repr)) } else { None }
            }

            /// Every number, in rising order.
            #[inline]
            pub fn all() -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
                (0..$limit as $repr).map(Self)
            }

            /// The number as an index into a table.
            #[inline]
            pub const fn index(self) -> usize {
                // The remainder changes nothing, and lets the compiler drop bounds checks.
                self.0 as usize % $limit
            }

            /// The number as the ABI's structures hold it.
            #[inline]
            pub const fn raw(self) -> i32 {
                self.0 as i32
            }
        }

        impl TryFrom<i32> for $name {
            type Error = &'static str;

            fn try_from(raw: i32) -> Result<Self, Self::Error> {
                Self::new(raw).ok_or($refusal)
            }
        }

        impl From<$name> for i32 {
            fn from(number: $name) -> i32 {
                number.raw()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

bounded_number! {
    /// An entity slot, 0 to 1023.
    EntityNum(u16) < MAX_ENTITIES, "an entity number is from 0 to 1023"
}

bounded_number! {
    /// A client slot, 0 to 63.
    ClientNum(u8) < MAX_CLIENTS, "a client number is from 0 to 63"
}

impl EntityNum {
    /// The map itself, as a trace names it.
    pub const WORLD: Self = Self(1022);
    /// No entity.
    pub const NONE: Self = Self(1023);

    /// The client whose entity this is, if any.
    #[inline]
    pub const fn client(self) -> Option<ClientNum> {
        ClientNum::new(self.raw())
    }
}

impl ClientNum {
    /// The client's own entity.
    #[inline]
    pub const fn entity(self) -> EntityNum {
        EntityNum(self.0 as u16)
    }
}
