//! The one seam to the host: a function for each trap, and a back end behind them.
//!
//! # Safety
//!
//! Each pointer must be valid for what the trap's declaration says of it: a text ends in a NUL, and an array has as
//! many elements as the next argument says.

mod common;
#[cfg(not(target_arch = "wasm32"))]
pub mod native;
#[cfg(target_arch = "wasm32")]
pub mod wasm;

use std::cell::UnsafeCell;
use std::rc::Rc;

pub(crate) use common::{
    CGAME, GAME, argc, argv, cvar_register, cvar_set, cvar_string, cvar_update, error, file_close, file_finish,
    file_open, file_read, file_write, load_state, milliseconds, print, queue_command, real_time, save_state,
};
use fragbox_abi::{MAX_CLIENTS, MAX_ENTITIES, PlayerState, SharedEntity};
pub(crate) use game::*;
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
    ($module:literal $($(#[doc = $doc:literal])* $number:literal $import:ident
        fn $name:ident($($param:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        #[link(wasm_import_module = $module)]
        #[allow(dead_code, reason = "some traps serve only C modules")]
        unsafe extern "C" {$(
            #[link_name = stringify!($import)]
            pub(crate) fn $name($($param: <$kind as fragbox_abi::param::Param>::Raw),*) $(-> $result)?;
        )*}
    };
}

#[cfg(not(target_arch = "wasm32"))]
macro_rules! declare {
    ($module:literal $($(#[doc = $doc:literal])* $number:literal $import:ident
        fn $name:ident($($param:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {$(
        #[allow(dead_code, reason = "some traps serve only C modules")]
        pub(crate) unsafe fn $name($($param: <$kind as fragbox_abi::param::Param>::Raw),*) $(-> $result)? {
            // SAFETY: the caller vouches for the pointers.
            let _result = unsafe { super::native::trap($number, &[$((<$kind as fragbox_abi::param::Param>::KIND, super::native::Word::word($param))),*]) };
            $(_result as $result)?
        }
    )*};
}

macro_rules! declare_game {
    ($($traps:tt)*) => { declare! { "game_v1" $($traps)* } };
}

macro_rules! declare_cgame {
    ($($traps:tt)*) => { declare! { "cgame_v1" $($traps)* } };
}

mod game {
    use fragbox_abi::game::types::*;

    fragbox_abi::game_traps!(declare_game);
}

#[allow(clashing_extern_declarations, reason = "the two halves import the same names from different modules")]
#[allow(clippy::too_many_arguments, reason = "the traps are Quake III's")]
pub(crate) mod cgame {
    use fragbox_abi::cgame::types::*;

    fragbox_abi::cgame_traps!(declare_cgame);
}
