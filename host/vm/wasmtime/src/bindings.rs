//! The imports of `game_v1`, `cgame_v1` and `botlib_v1`, each a typed function that passes its number and words on.

use std::mem::MaybeUninit;

use fragbox_abi::bots::BotTrap;
use fragbox_abi::param::{In, InArray, InCounted, InPlace, Out, OutArray, OutCounted, Text};
use fragbox_abi::{CallWords, Contents, CvarFlags, MATH_MODULE};
use wasmtime::{Caller, Engine, ExternType, FuncType, InstancePre, Linker, Module, Val, ValRaw, ValType};

use crate::instance::{Context, trap};

/// What a kind of parameter is in wasm.
trait Lowered {
    type Wasm;

    fn word(value: Self::Wasm) -> i32;
}

impl Lowered for f32 {
    type Wasm = f32;

    fn word(value: f32) -> i32 {
        value.to_bits() as i32
    }
}

macro_rules! lowered_to_i32 {
    ($($kind:ident $(<$generic:ident>)?),*) => {$(
        impl$(<$generic>)? Lowered for $kind$(<$generic>)? {
            type Wasm = i32;

            fn word(value: i32) -> i32 {
                value
            }
        }
    )*};
}

lowered_to_i32!(i32, Contents, CvarFlags, Text, In<T>, Out<T>, InPlace<T>);
lowered_to_i32!(InArray<T>, OutArray<T>, InCounted<T>, OutCounted<T>);

macro_rules! bind {
    ($($(#[doc = $doc:literal])* $number:literal $import:ident
        fn $name:ident($($param:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        pub(super) fn define(linker: &mut Linker<Context>) -> wasmtime::Result<()> {
            $(linker.func_wrap(
                IMPORT_MODULE,
                stringify!($import),
                |mut caller: Caller<'_, Context>, $($param: <$kind as Lowered>::Wasm),*| {
                    let words = [$(<$kind>::word($param)),*];
                    trap(&mut caller, $number, stringify!($import), &words).map(|_word| { $(_word as $result)? })
                },
            )?;)*
            Ok(())
        }
    };
}

mod game {
    use fragbox_abi::game::IMPORT_MODULE;
    use fragbox_abi::game::types::*;

    use super::*;

    fragbox_abi::game_traps!(bind);
}

mod cgame {
    use fragbox_abi::cgame::IMPORT_MODULE;
    use fragbox_abi::cgame::types::*;

    use super::*;

    fragbox_abi::cgame_traps!(bind);
}

mod botlib {
    use fragbox_abi::bots::IMPORT_MODULE;
    use fragbox_abi::bots::types::*;

    use super::*;

    fragbox_abi::botlib_traps!(bind);
}

/// It has the game's traps and the cgame's. [`check::side`](crate::check::side) keeps a module to the one that its host serves.
pub(crate) fn linker(engine: &Engine) -> wasmtime::Result<Linker<Context>> {
    let mut linker = Linker::new(engine);
    game::define(&mut linker)?;
    cgame::define(&mut linker)?;
    botlib::define(&mut linker)?;
    for (name, function) in UNARY_MATH {
        linker.func_wrap(MATH_MODULE, name, move |x: f32| function(x.into()) as f32)?;
    }
    linker.func_wrap(MATH_MODULE, "atan2", |y: f32, x: f32| libm::atan2(y.into(), x.into()) as f32)?;
    Ok(linker)
}

type Unary = fn(f64) -> f64;

const UNARY_MATH: [(&str, Unary); 3] = [("sin", libm::sin), ("cos", libm::cos), ("acos", libm::acos)];

/// How many floats a function of `math_v1` takes.
pub(crate) fn math_arity(name: &str) -> Option<usize> {
    if name == "atan2" { Some(2) } else { UNARY_MATH.iter().any(|(known, _)| *known == name).then_some(1) }
}

/// Resolves a module's imports. Those of id's bot library are given whatever type they ask for, since mods declare them
/// in their own ways. One that the library does not have, or that takes other things than words, answers 0.
pub(crate) fn link(linker: &Linker<Context>, module: &Module) -> wasmtime::Result<InstancePre<Context>> {
    let mut linker = std::borrow::Cow::Borrowed(linker);
    for import in module.imports().filter(|import| fragbox_abi::game::is_bot_library(import.name())) {
        let ExternType::Func(signature) = import.ty() else { continue };
        let is_word = |kind: ValType| matches!(kind, ValType::I32 | ValType::F32);
        let takes_words = signature.params().chain(signature.results()).all(is_word) && signature.results().len() <= 1;
        if let (Some(bot_trap), true) = (BotTrap::named(import.name()), takes_words) {
            bind_bot_trap(linker.to_mut().allow_shadowing(true), bot_trap, signature)?;
            continue;
        }
        let zeros: Vec<_> = signature.results().filter_map(|kind| Val::default_for_ty(&kind)).collect();
        let answer = move |_: Caller<Context>, _: &[Val], results: &mut [Val]| {
            for (result, zero) in results.iter_mut().zip(&zeros) {
                *result = *zero;
            }
            Ok(())
        };
        linker.to_mut().allow_shadowing(true).func_new(import.module(), import.name(), signature, answer)?;
    }
    linker.instantiate_pre(module)
}

/// `signature` must be of 32-bit words alone, with one result at most. A checked function of a type that is not known
/// here would cost several times what most of these traps do.
#[allow(unsafe_code)]
fn bind_bot_trap(linker: &mut Linker<Context>, bot_trap: BotTrap, signature: FuncType) -> wasmtime::Result<()> {
    let (given, has_result) = (signature.params().len(), signature.results().len() == 1);
    let (name, wanted) = (bot_trap.name(), bot_trap.parameters().len());
    let function = move |mut caller: Caller<'_, Context>, values: &mut [MaybeUninit<ValRaw>]| {
        let mut words = CallWords::default();
        for (word, value) in words.iter_mut().zip(&values[..given]) {
            // SAFETY: wasmtime has stored each parameter. An `i32` and an `f32` keep their bits in the same place.
            *word = unsafe { value.assume_init_ref() }.get_i32();
        }
        let answer = trap(&mut caller, bot_trap as u32, name, &words[..wanted])?;
        if has_result {
            values[0].write(ValRaw::i32(answer));
        }
        Ok(())
    };
    // SAFETY: it reads only the parameters that the signature has, and writes its one result. Any bits are a valid word.
    unsafe { linker.func_new_unchecked(fragbox_abi::game::IMPORT_MODULE, name, signature, function) }.map(drop)
}
