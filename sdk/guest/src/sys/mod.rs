//! The one seam to the host: a function for each trap, and a back end behind them.
//!
//! # Safety
//!
//! Each pointer must be valid for what the trap's declaration says of it: a text ends in a NUL, and an array has as
//! many elements as the next argument says.

#[cfg(not(target_arch = "wasm32"))]
pub mod native;
#[cfg(target_arch = "wasm32")]
pub mod wasm;

use std::cell::UnsafeCell;
use std::rc::Rc;

use fragbox_abi::game::types::*;
use fragbox_abi::param::Param;
use fragbox_abi::{MAX_CLIENTS, MAX_ENTITIES};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use native::{pin, reply, start};
#[cfg(target_arch = "wasm32")]
pub(crate) use wasm::{pin, reply, start};

/// The memory that the host reads and writes in place.
#[repr(C)]
pub(crate) struct Arena {
    /// Natively this is all the memory that the host sees, so a trap's arguments are copied here.
    #[cfg(not(target_arch = "wasm32"))]
    scratch: [u8; native::SCRATCH_BYTES],
    pub entities: [SharedEntity; MAX_ENTITIES],
    pub players: [PlayerState; MAX_CLIENTS],
}

/// The back end holds one of these for as long as the host has the address.
pub(crate) type SharedArena = Rc<UnsafeCell<Arena>>;

pub(crate) fn new_arena() -> SharedArena {
    // SAFETY: an arena is plain numbers, for which zero is a value.
    unsafe { Rc::new_zeroed().assume_init() }
}

#[cfg(target_arch = "wasm32")]
macro_rules! declare {
    ($($(#[doc = $doc:literal])* $number:literal $import:ident
        fn $name:ident($($param:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        #[link(wasm_import_module = "game_v1")]
        #[allow(dead_code, reason = "some traps serve only C modules")]
        unsafe extern "C" {$(
            #[link_name = stringify!($import)]
            pub(crate) fn $name($($param: <$kind as Param>::Raw),*) $(-> $result)?;
        )*}
    };
}

#[cfg(not(target_arch = "wasm32"))]
macro_rules! declare {
    ($($(#[doc = $doc:literal])* $number:literal $import:ident
        fn $name:ident($($param:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {$(
        #[allow(dead_code, reason = "some traps serve only C modules")]
        pub(crate) unsafe fn $name($($param: <$kind as Param>::Raw),*) $(-> $result)? {
            // SAFETY: the caller vouches for the pointers.
            let _result = unsafe { native::trap($number, &[$((<$kind as Param>::KIND, $param as usize)),*]) };
            $(_result as $result)?
        }
    )*};
}

fragbox_abi::game_traps!(declare);
