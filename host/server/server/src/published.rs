//! The serverinfo and the systeminfo, as clients get them.
//!
//! What a module may not set on the server, it may not put before a client either. A module sees none of this: the
//! info strings reach the game as inputs, so a journal replays the same whatever is left out of them.

use bstr::{BStr, BString, ByteSlice};
use fragbox_abi::CvarFlags;
use fragbox_console::{Author, Cvar, Cvars, Guard, ModuleName};
use fragbox_machine::State;
use fragbox_machine::configstrings::{SERVERINFO, SYSTEMINFO};
use fragbox_protocol::configstring::MAX_TOTAL;
use fragbox_protocol::{Info, MAX_BIG_STRING, MAX_STRING, info};
use fragbox_sandbox::{Refusal, Rights, clients};

use crate::settings::PURE;

/// Only the game writes configstrings, and only `sv_grant` lets a cvar through to clients.
static GAME: Rights = Rights::usual(ModuleName::GAME);

/// A module's value of up to this length in one of the engine's cvars, such as a game type, ranks as the engine's.
const SHORT_VALUE_BYTES: usize = 32;

/// Who gets room first in an info string that cannot hold everything.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Engine,
    /// The operator's own, from `sets`.
    Operator,
    /// The operator's value in a cvar that the game has declared.
    OperatorsValue,
    Module,
}

fn rank(cvar: &Cvar) -> Rank {
    match (cvar.guard, cvar.value.author) {
        (Guard::Game, Author::Module(_)) => Rank::Module,
        (Guard::Game, Author::Operator) if cvar.default.author.is_module() => Rank::OperatorsValue,
        (Guard::Game, Author::Operator) => Rank::Operator,
        (_, Author::Module(_)) if cvar.text().len() > SHORT_VALUE_BYTES => Rank::Module,
        _ => Rank::Engine,
    }
}

/// Clients copy the systeminfo into their own cvars. Only a module can have added one to the engine's there.
fn may_be_in_systeminfo(cvars: &Cvars, cvar: &Cvar) -> Result<(), Refusal> {
    let why = if cvar.guard == Guard::Locked {
        return Ok(());
    } else if clients::is_clients_cvar(&cvar.name) {
        "since it is a client's own"
    } else if clients::is_command(cvar.text()) {
        "while it holds a command"
    } else {
        return Ok(());
    };
    let name = cvar.name.escape_bytes();
    let right = format!("cvar:{name}");
    if GAME.is_granted(cvars, right.as_bytes()) {
        return Ok(());
    }
    Err(Refusal(format!("put {name} in the systeminfo, {why}; adding {right} to sv_grant would allow it")))
}

fn flagged(cvars: &Cvars, flag: CvarFlags) -> impl Iterator<Item = &Cvar> {
    cvars.iter().filter(move |cvar| cvar.flags.contains(flag) && !cvar.is_hidden())
}

fn allowed(cvars: &Cvars, flag: CvarFlags) -> impl Iterator<Item = &Cvar> {
    flagged(cvars, flag).filter(move |cvar| flag != CvarFlags::SYSTEMINFO || may_be_in_systeminfo(cvars, cvar).is_ok())
}

/// As many of the cvars as fit in `limit` bytes.
fn fill<'a>(cvars: impl Iterator<Item = &'a Cvar>, flag: CvarFlags, limit: usize) -> Info {
    let mut info = if flag == CvarFlags::SYSTEMINFO { Info::big() } else { Info::new() };
    for cvar in cvars {
        if info.as_bstr().len() + cvar.name.len() + cvar.text().len() + 2 <= limit {
            _ = info.set(&cvar.name, cvar.text());
        }
    }
    info
}

fn ranked(cvars: &Cvars, flag: CvarFlags) -> Vec<&Cvar> {
    let mut list: Vec<_> = allowed(cvars, flag).collect();
    list.sort_by_key(|cvar| rank(cvar));
    list
}

/// The cvars with a flag, as an info string of at most `limit` bytes. What cannot be in it is left out.
#[doc(alias = "Cvar_InfoString")]
pub fn info_string(cvars: &Cvars, flag: CvarFlags, limit: usize) -> Info {
    fill(ranked(cvars, flag).into_iter(), flag, limit)
}

/// A line for each setting of the operator's that an info string should hold, and lacks.
fn left_out(cvars: &Cvars, flag: CvarFlags, info: &Info) -> Vec<String> {
    let is_lacking =
        |cvar: &&Cvar| cvar.value.author.is_operator() && !cvar.text().is_empty() && info.get(&cvar.name).is_none();
    let which = if flag == CvarFlags::SYSTEMINFO { "systeminfo" } else { "serverinfo" };
    let explain = |cvar: &Cvar| {
        let why = if cvar.text().find_byteset(b"\\;\"").is_some() { "cannot hold \\, ; or \"" } else { "is full" };
        format!("{} is left out of the {which}, which {why}", cvar.name)
    };
    allowed(cvars, flag).filter(is_lacking).map(explain).collect()
}

/// Checks a serverinfo that a module has written itself. It must agree with the engine's on all that is not the module's,
/// such as where clients download from.
pub fn vet_serverinfo(cvars: &Cvars, text: &[u8]) -> Result<(), Refusal> {
    let ours = info_string(cvars, CvarFlags::SERVERINFO, MAX_STRING);
    let is_forged = |key: &BStr, value: Option<&BStr>| value != ours.get(key) && !GAME.may_set(cvars, key);
    let changed = info::pairs(text).find(|&(key, value)| is_forged(key, Some(value)));
    match changed.or_else(|| ours.iter().find(|&(key, _)| is_forged(key, info::get(text, key)))) {
        Some((key, _)) => {
            let key = key[..key.len().min(64)].escape_bytes();
            Err(Refusal(format!("change {key} in the serverinfo; adding cvar:{key} to sv_grant would allow it")))
        }
        None => Ok(()),
    }
}

/// What has to happen before the info strings are built.
#[derive(Default)]
pub struct Preparation {
    /// Configstrings to store, in this order.
    pub changes: Vec<(u16, BString)>,
    pub refusals: Vec<Refusal>,
}

/// Sees that the engine's and the operator's part of the info strings will fit the gamestate, which a game may have filled
/// while they were smaller, and says what is kept out of them.
pub fn prepare(state: &State) -> Preparation {
    let cvars = &state.cvars;
    let kept_out = flagged(cvars, CvarFlags::SYSTEMINFO).filter_map(|cvar| may_be_in_systeminfo(cvars, cvar).err());
    let mut preparation = Preparation { changes: Vec::new(), refusals: kept_out.collect() };
    let needed = |flag, limit| {
        fill(ranked(cvars, flag).into_iter().take_while(|cvar| rank(cvar) < Rank::OperatorsValue), flag, limit)
    };
    let systeminfo = needed(CvarFlags::SYSTEMINFO, MAX_BIG_STRING);
    let serverinfo = needed(CvarFlags::SERVERINFO, MAX_STRING);

    let mut strings = state.configstrings.clone();
    // The systeminfo is built first, in the room that the old serverinfo leaves.
    if strings.get(SERVERINFO).len() < serverinfo.as_bstr().len() {
        strings.set(SERVERINFO, serverinfo.as_ref());
    }
    while strings.bytes_without(SYSTEMINFO) + systeminfo.as_bstr().len() >= MAX_TOTAL
        || !strings.would_fit_a_message(SYSTEMINFO, systeminfo.as_ref())
    {
        let modules = (0..).zip(strings.all()).skip(2).filter(|(_, text)| !text.is_empty());
        let Some((longest, _)) = modules.max_by_key(|(_, text)| text.len()) else { break };
        strings.set(longest, b"");
        preparation.changes.push((longest, BString::default()));
        let deed = "leave the gamestate no room for the server's settings, so its longest configstrings are emptied";
        preparation.refusals.push(Refusal(deed.to_owned()));
    }
    // This keeps the systeminfo's additions from taking the serverinfo's room.
    if strings.get(SERVERINFO) != state.configstrings.get(SERVERINFO) {
        preparation.changes.push((SERVERINFO, serverinfo.into()));
    }
    preparation
}

/// The text for [`SYSTEMINFO`] or [`SERVERINFO`] that fits the gamestate, and a note for each setting that it lacks.
pub fn build(state: &State, index: u16, is_pure: bool) -> (Info, Vec<String>) {
    let (flag, longest) =
        if index == SYSTEMINFO { (CvarFlags::SYSTEMINFO, MAX_BIG_STRING) } else { (CvarFlags::SERVERINFO, MAX_STRING) };
    let room = MAX_TOTAL.saturating_sub(state.configstrings.bytes_without(index) + 1);
    let mut limit = longest.min(room);
    loop {
        let mut info = info_string(&state.cvars, flag, limit);
        if index == SYSTEMINFO {
            // A change of sv_pure waits for the next map, as the lists of pk3s do.
            _ = info.set_display(PURE.name(), i32::from(is_pure));
        }
        let fits = index != SYSTEMINFO
            || state.configstrings.get(index) == info.as_bstr()
            || limit < MAX_STRING
            || state.configstrings.would_fit_a_message(index, info.as_ref());
        if fits {
            let notes = left_out(&state.cvars, flag, &info);
            return (info, notes);
        }
        limit = limit.min(info.as_bstr().len()) * 15 / 16;
    }
}
