//! The imports of `game_v1` and `cgame_v1`, each a typed function that passes its number and words on.

use fragbox_abi::param::{In, InArray, InCounted, InPlace, Out, OutArray, OutCounted, Text};
use fragbox_abi::{Contents, CvarFlags, MATH_MODULE};
use wasmtime::{Caller, Engine, ExternType, InstancePre, Linker, Module, Val};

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

/// It has the game's traps and the cgame's. [`check::side`](crate::check::side) keeps a module to the one that its host serves.
pub(crate) fn linker(engine: &Engine) -> wasmtime::Result<Linker<Context>> {
    let mut linker = Linker::new(engine);
    game::define(&mut linker)?;
    cgame::define(&mut linker)?;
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

/// Resolves a module's imports. Those of id's bot library answer 0, in whatever type they ask for.
pub(crate) fn link(linker: &Linker<Context>, module: &Module) -> wasmtime::Result<InstancePre<Context>> {
    let mut linker = std::borrow::Cow::Borrowed(linker);
    for import in module.imports().filter(|import| fragbox_abi::game::is_bot_library(import.name())) {
        let ExternType::Func(signature) = import.ty() else { continue };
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
