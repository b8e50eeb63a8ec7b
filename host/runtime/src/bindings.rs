//! The imports of `game_v1`, each a typed function that passes its number and words on.

use fragbox_abi::game::IMPORT_MODULE;
use wasmtime::{Caller, Engine, Linker};

use crate::instance::{Context, trap};

macro_rules! bind {
    ($($(#[doc = $doc:literal])* $number:literal $import:ident
        fn $name:ident($($param:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        pub(crate) fn linker(engine: &Engine) -> wasmtime::Result<Linker<Context>> {
            let mut linker = Linker::new(engine);
            $(linker.func_wrap(IMPORT_MODULE, stringify!($import), |caller: Caller<'_, Context>, $($param: i32),*| {
                trap(caller, $number, &[$($param),*]).map(|_word| { $(_word as $result)? })
            })?;)*
            Ok(linker)
        }
    };
}

fragbox_abi::game_traps!(bind);
