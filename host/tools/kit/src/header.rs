//! The ABI as a C header. Its traps and commands come from `fragbox-abi`, and its types from that crate's source.

use std::collections::BTreeMap;
use std::fmt::Debug;

use fragbox_abi::bots::BotTrap;
use fragbox_abi::param::{Kind, TrapInfo};
use fragbox_abi::{CallWords, MANIFEST_SECTION, MATH_MODULE, cgame, game, plugin};

use crate::c_names::{c_comment, c_constant, c_name, c_type};

/// No command of `vmMain` has a higher number.
const LAST_COMMAND: i32 = 9999;
/// A Quake III mod knows only the traps below this.
const FIRST_OWN_TRAP: u32 = 1000;

/// Which kind of module a header is for.
#[derive(Clone, Copy)]
pub enum Side {
    /// The server's game.
    Game,
    /// The client's.
    Cgame,
    /// One that runs beside the game.
    Plugin,
}

impl Side {
    /// Of those in its half of the ABI, which a game and a plugin share.
    pub fn has_trap(self, trap: &TrapInfo) -> bool {
        match self {
            Self::Game => trap.number < game::FIRST_PLUGIN_TRAP,
            Self::Cgame => true,
            Self::Plugin => plugin::has_trap(trap.number),
        }
    }
}

/// Each trap's parameters' types as they are declared, such as `In<Vec3>`.
type Declared = &'static [&'static [&'static str]];

macro_rules! declared {
    ($($(#[doc = $doc:literal])* $number:literal $import:ident
        fn $name:ident($($param:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        &[$(&[$(stringify!($kind)),*]),*]
    };
}

/// The whole of the header.
pub fn c_header(side: Side) -> String {
    let (name, commands) = match side {
        Side::Game => ("game", commands("game", game::GameCall::from_words)),
        Side::Cgame => ("cgame", commands("cgame", cgame::CgameCall::from_words)),
        Side::Plugin => ("plugin", commands("plugin", plugin::PluginCall::from_words)),
    };
    let (module, traps, declared): (_, _, Declared) = match side {
        Side::Game | Side::Plugin => (game::IMPORT_MODULE, game::TRAPS, fragbox_abi::game_traps!(declared)),
        Side::Cgame => (cgame::IMPORT_MODULE, cgame::TRAPS, fragbox_abi::cgame_traps!(declared)),
    };
    let all = || traps.iter().zip(declared.iter().copied()).filter(|(trap, _)| side.has_trap(trap));
    include_str!("../template/header.h")
        .replace("{port}", &port(side, traps))
        .replace("{side}", name)
        .replace("{module}", module)
        .replace("{math}", MATH_MODULE)
        .replace("{manifest}", MANIFEST_SECTION)
        .replace("{commands}", &commands)
        .replace("{types}", include_str!(concat!(env!("OUT_DIR"), "/types.h")))
        .replace("{sizes}", &size_checks(all()))
        .replace("{traps}", &all().map(|(trap, declared)| prototype(trap, declared)).collect::<String>())
}

/// The part for a Quake III mod's own source, which no plugin has.
fn port(side: Side, traps: &[TrapInfo]) -> String {
    let bot_traps: Vec<_> = match side {
        Side::Game => BotTrap::ALL.iter().copied().filter(|trap| game::is_bot_library(trap.name())).collect(),
        Side::Cgame => Vec::new(),
        Side::Plugin => return String::new(),
    };
    let cases = traps.iter().filter(|trap| trap.number < FIRST_OWN_TRAP).map(system_call);
    include_str!("../template/port.h")
        .replace("{bot traps}", &bot_traps.iter().map(bot_prototype).collect::<String>())
        .replace("{bot cases}", &bot_traps.iter().map(bot_call).collect::<String>())
        .replace("{cases}", &cases.collect::<String>())
}

fn commands<C: Debug>(side: &str, read: fn(&CallWords) -> Option<C>) -> String {
    let define = |number| {
        let mut words = CallWords::default();
        words[0] = number;
        let command = format!("{:?}", read(&words)?);
        Some(format!("#define {} {number}\n", c_constant(&[side, command.split([' ', '(']).next()?])))
    };
    (0..=LAST_COMMAND).filter_map(define).collect()
}

/// What a pointer points to, and otherwise the type itself.
fn subject(declared: &str) -> &str {
    let inner = declared.split_once('<').map_or(declared, |(_, inner)| inner);
    // A pointer to an array is a pointer to its first element.
    inner.split([';', '>']).next().unwrap_or(inner).trim_matches(['[', ' '])
}

fn prototype(trap: &TrapInfo, declared: &[&str]) -> String {
    let params = trap.params.iter().zip(declared).map(|(&(name, kind), declared)| {
        let name = c_name(name);
        let subject = subject(declared);
        let element = if subject == "u8" { "void".to_owned() } else { c_type(subject) };
        match kind {
            Kind::Int | Kind::Float => format!("{element} {name}"),
            Kind::Text => format!("const char *{name}"),
            Kind::Read(_) | Kind::ReadArray(_) | Kind::ReadCounted(_) => format!("const {element} *{name}"),
            Kind::Write(_) | Kind::WriteArray(_) | Kind::WriteCounted(_) | Kind::InPlace => {
                format!("{element} *{name}")
            }
        }
    });
    let params = if trap.params.is_empty() { "void".to_owned() } else { params.collect::<Vec<_>>().join(", ") };
    let result = if trap.returns { "int32_t" } else { "void" };
    format!("{}{result} FB_TRAP({})({params});\n", c_comment("", trap.doc), trap.name)
}

/// One case of the switch that stands in for Quake III's `syscall`.
fn system_call(TrapInfo { number, name, params, returns, .. }: &TrapInfo) -> String {
    let arguments = params.iter().enumerate().map(|(index, (_, kind))| match kind {
        Kind::Int => format!("w[{index}]"),
        Kind::Float => format!("fb_float(w[{index}])"),
        _ => format!("(void *)w[{index}]"),
    });
    let arguments = arguments.collect::<Vec<_>>().join(", ");
    let result = if *returns { "result = " } else { "" };
    format!("    case {number}: FB_FETCH({}); {result}fb_{name}({arguments}); break;\n", params.len())
}

/// A ported mod passes words, whatever they stand for.
fn bot_prototype(trap: &BotTrap) -> String {
    let params = if trap.parameters().is_empty() { vec!["void"] } else { vec!["intptr_t"; trap.parameters().len()] };
    format!("intptr_t FB_TRAP({})({});\n", trap.name(), params.join(", "))
}

fn bot_call(trap: &BotTrap) -> String {
    let (number, count) = (*trap as u32, trap.parameters().len());
    let arguments: Vec<_> = (0..count).map(|index| format!("w[{index}]")).collect();
    format!("    case {number}: FB_FETCH({count}); result = fb_{}({}); break;\n", trap.name(), arguments.join(", "))
}

/// Makes the C compiler hold each structure to the size that the host reads or writes.
fn size_checks<'a>(traps: impl Iterator<Item = (&'a TrapInfo, &'a [&'a str])>) -> String {
    use Kind::*;
    let sizes: BTreeMap<_, _> = (traps.flat_map(|(trap, declared)| trap.params.iter().zip(declared)))
        .filter(|(_, declared)| !declared.contains('[') && subject(declared).starts_with(char::is_uppercase))
        .filter_map(|(&(_, kind), declared)| match kind {
            Read(size) | Write(size) | ReadArray(size) | WriteArray(size) | ReadCounted(size) | WriteCounted(size) => {
                Some((c_type(subject(declared)), size))
            }
            Int | Float | Text | InPlace => None,
        })
        .collect();
    sizes.iter().map(|(name, size)| format!("FB_CHECK_SIZE({name}, {size});\n")).collect()
}
