//! The commands that only show something.

use bstr::{BStr, ByteSlice};
use fragbox_abi::{ClientNum, CvarFlags};
use fragbox_console::{ModuleName, Output};
use fragbox_hosting::text::{matches_pattern, quotable, without_colours};
use fragbox_protocol::MAX_BIG_STRING;

use fragbox_machine::registry::Command;

use super::Invocation;
use super::completion::registered;
use super::table::names;
use crate::Server;
use crate::net::{Stage, is_lan};
use crate::profile::Profiling;
use crate::published::info_string;
use crate::settings::is_public;

const FLAG_LETTERS: [(CvarFlags, char); 9] = [
    (CvarFlags::SERVERINFO, 'S'),
    (CvarFlags::SYSTEMINFO, 's'),
    (CvarFlags::USERINFO, 'U'),
    (CvarFlags::ROM, 'R'),
    (CvarFlags::INIT, 'I'),
    (CvarFlags::ARCHIVE, 'A'),
    (CvarFlags::LATCH, 'L'),
    (CvarFlags::CHEAT, 'C'),
    (CvarFlags::USER_CREATED, '?'),
];

fn padding(width: usize, used: usize) -> Vec<u8> {
    vec![b' '; width.saturating_sub(used).max(1)]
}

/// Admin tools read this table, so its columns are `ioq3ded`'s.
#[doc(alias = "SV_Status_f")]
pub fn status(server: &mut Server, _: &Invocation) {
    let Some(map) = server.map_name().map(str::to_owned) else { return server.say("Server is not running.") };
    server.say(format_args!("map: {map}"));
    server.say("cl score ping name            address                                 rate ");
    server.say("-- ----- ---- --------------- --------------------------------------- -----");
    let has_lan_rate = server.settings.lan_force_rate && !is_public(server.machine.cvars());
    for client in ClientNum::all() {
        let score = server.machine.score(client);
        let slot = &server.machine.state().slots[client];
        let connection = server.net.connection(client);
        let ping = match connection.map(|connection| connection.stage) {
            Some(Stage::Connected) => "CON ".to_owned(),
            Some(Stage::Zombie) => "ZMB ".to_owned(),
            _ if slot.is_taken() => format!("{:4} ", slot.ping),
            _ => continue,
        };
        let (address, rate) = match connection.map(|it| (it.address.ip().to_canonical(), it.rate)) {
            Some((address, _)) if has_lan_rate && is_lan(address) => (address.to_string(), 99999),
            Some((address, rate)) => (address.to_string(), rate),
            None => (if slot.is_bot { "bot" } else { "loopback" }.to_owned(), 16384),
        };
        let name = quotable(slot.name(), 31);
        let before = format!("{client:2} {score:5} {ping}");
        let after = format!("^7{address:38}  {rate:5}");
        let gap = padding(16, without_colours(&name).len());
        server.machine.output().parts(&[before.as_bytes(), &name, &gap, after.as_bytes()]);
    }
    server.say("");
}

pub fn show_pairs<'a>(output: &mut Output, pairs: impl Iterator<Item = (&'a BStr, &'a BStr)>) {
    for (key, value) in pairs {
        let key = quotable(key, MAX_BIG_STRING);
        output.parts(&[&key, &padding(21, key.len()), &quotable(value, MAX_BIG_STRING)]);
    }
}

pub fn show_info(server: &mut Server, it: &Invocation) {
    let (title, flag) = if it.words.word(0).eq_ignore_ascii_case(b"serverinfo") {
        ("Server", CvarFlags::SERVERINFO)
    } else {
        ("System", CvarFlags::SYSTEMINFO)
    };
    server.say(format_args!("{title} info settings:"));
    let info = info_string(server.machine.cvars(), flag, MAX_BIG_STRING);
    show_pairs(server.machine.output(), info.iter());
}

/// `cvarlist`, and `cvar_modified`.
pub fn list_cvars(server: &mut Server, it: &Invocation, only_modified: bool) {
    let (state, output) = server.machine.state_and_output();
    let listed = || state.cvars.iter().filter(|cvar| !only_modified || cvar.value.text != cvar.default.text);
    for cvar in listed().filter(|cvar| matches_pattern(it.words.word(1), &cvar.name)) {
        let letters: String =
            FLAG_LETTERS.iter().map(|&(flag, letter)| if cvar.flags.contains(flag) { letter } else { ' ' }).collect();
        let default = if only_modified { [b", default \"", &**cvar.default.text, b"\""].concat() } else { Vec::new() };
        output.parts(&[letters.as_bytes(), b" ", &cvar.name, b" \"", cvar.text(), b"\"", &default]);
    }
    match (listed().count(), only_modified) {
        (count, true) => output.line(format_args!("\n{count} total modified cvars")),
        (count, false) => output.line(format_args!("\n{count} total cvars\n{count} cvar indexes")),
    }
}

pub fn list_commands(server: &mut Server, it: &Invocation) {
    let described = |(name, command): (String, &Command)| {
        let usage = command.usage().to_string();
        format!("{name}{}: {}", &usage[command.usage().name().len()..], command.help)
    };
    let modules = registered(&server.machine.state().registry).map(described);
    let mut lines: Vec<String> = names().map(str::to_owned).chain(modules).collect();
    lines.retain(|line| matches_pattern(it.words.word(1), line.as_bytes()));
    lines.sort_unstable();
    for line in &lines {
        server.say(line);
    }
    server.say(format_args!("{} commands", lines.len()));
}

pub fn describe_module(server: &mut Server, _: &Invocation) {
    let Some(module) = server.module().cloned() else { return server.say("No module is running.") };
    let info = module.program.info();
    server.say(format_args!("module: {} ({})", module.origin, info.hash));
    if let Some(manifest) = &info.manifest {
        server.say(format_args!("name: {} {}", manifest.name.escape_debug(), manifest.version.escape_debug()));
    }
    let previous = server.modules.previous().map(|it| format!("{} ({})", it.origin, it.program.info().hash));
    server
        .say(format_args!("state: {}", if server.is_playing() { "running" } else { "stopped after repeated faults" }));
    server.say(format_args!("swaps: {}", if info.swaps_live() { "live" } else { "by a map restart" }));
    server.say(format_args!("previous: {}", previous.as_deref().unwrap_or("none")));
    server.say(format_args!("faults: {}", server.fault_count()));
    let usage = server.machine.usage(ModuleName::GAME).map(ToString::to_string).unwrap_or_default();
    server.say(format_args!("most used of each budget:\n{usage}"));
}

pub fn profile(server: &mut Server, it: &Invocation) {
    let line = match (it.words.word(1).as_bytes(), server.profiling.is_some()) {
        (b"stop", true) => return server.finish_profile(),
        (b"stop", false) => "none is being taken".to_owned(),
        (_, true) => "one is being taken; profile stop ends it".to_owned(),
        (_, false) => match Profiling::plan(it.words, server.machine.content().roots(), server.now) {
            Err(error) => error.to_string(),
            Ok(_) if !server.is_playing() => "no game is running".to_owned(),
            Ok(plan) => {
                let news =
                    format!("sampling for {} s, into {}", (plan.until - server.now).as_secs(), plan.file.display());
                server.machine.set_profile(Some(plan.profile.clone()));
                server.profiling = Some(plan);
                news
            }
        },
    };
    server.say(format_args!("profile: {line}"));
}
