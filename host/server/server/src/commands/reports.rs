//! The commands that only show something.

use bstr::BStr;
use fragbox_abi::{ClientNum, CvarFlags};
use fragbox_protocol::MAX_BIG_STRING;

use super::{Invocation, names};
use crate::Server;
use crate::net::{Stage, is_lan};
use crate::published::info_string;
use crate::text::{matches_pattern, quotable, without_colours};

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

impl Server {
    pub(super) fn status(&mut self, _: &Invocation) {
        let Some(map) = self.map_name().map(str::to_owned) else { return self.say("Server is not running.") };
        self.say(format_args!("map: {map}"));
        self.say("cl score ping name            address                                 rate ");
        self.say("-- ----- ---- --------------- --------------------------------------- -----");
        let has_lan_rate = self.game.settings.lan_force_rate && self.game.state.cvars.integer("dedicated") != 2;
        for client in ClientNum::all() {
            let score = self.game.player(client).persistent[0];
            let (slot, connection) = (&self.game.state.slots[client], self.net.connection(client));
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
            let (before, after) = (format!("{client:2} {score:5} {ping}"), format!("^7{address:38}  {rate:5}"));
            let gap = padding(16, without_colours(&name).len());
            self.game.outside.output.parts(&[before.as_bytes(), &name, &gap, after.as_bytes()]);
        }
        self.say("");
    }

    pub(super) fn show_pairs<'a>(&mut self, pairs: impl Iterator<Item = (&'a BStr, &'a BStr)>) {
        for (key, value) in pairs {
            let (key, value) = (quotable(key, MAX_BIG_STRING), quotable(value, MAX_BIG_STRING));
            self.game.outside.output.parts(&[&key, &padding(21, key.len()), &value]);
        }
    }

    pub(super) fn show_info(&mut self, it: &Invocation) {
        let (title, flag) = match it.words.word(0).eq_ignore_ascii_case(b"serverinfo") {
            true => ("Server", CvarFlags::SERVERINFO),
            false => ("System", CvarFlags::SYSTEMINFO),
        };
        self.say(format_args!("{title} info settings:"));
        self.show_pairs(info_string(&self.game.state.cvars, flag, MAX_BIG_STRING).iter());
    }

    /// `cvarlist`, and `cvar_modified`.
    pub(super) fn list_cvars(&mut self, it: &Invocation, only_modified: bool) {
        let (cvars, output) = (&self.game.state.cvars, &mut self.game.outside.output);
        let listed = || cvars.iter().filter(|cvar| !only_modified || cvar.value.text != cvar.default.text);
        for cvar in listed().filter(|cvar| matches_pattern(it.words.word(1), &cvar.name)) {
            let letters: String = FLAG_LETTERS
                .iter()
                .map(|&(flag, letter)| if cvar.flags.contains(flag) { letter } else { ' ' })
                .collect();
            let default =
                if only_modified { [b", default \"", &**cvar.default.text, b"\""].concat() } else { Vec::new() };
            output.parts(&[letters.as_bytes(), b" ", &cvar.name, b" \"", cvar.text(), b"\"", &default]);
        }
        match (listed().count(), only_modified) {
            (count, true) => output.line(format_args!("\n{count} total modified cvars")),
            (count, false) => output.line(format_args!("\n{count} total cvars\n{count} cvar indexes")),
        }
    }

    pub(super) fn list_commands(&mut self, it: &Invocation) {
        let mut names: Vec<&str> = names().filter(|name| matches_pattern(it.words.word(1), name.as_bytes())).collect();
        names.sort_unstable();
        names.iter().for_each(|name| self.say(name));
        self.say(format_args!("{} commands", names.len()));
    }

    pub(super) fn describe_module(&mut self, _: &Invocation) {
        let Some(module) = self.module().cloned() else { return self.say("No module is running.") };
        let info = module.program.info();
        self.say(format_args!("module: {} ({})", module.origin, info.hash));
        if let Some(manifest) = &info.manifest {
            self.say(format_args!("name: {} {}", manifest.name.escape_debug(), manifest.version.escape_debug()));
        }
        let previous = self.modules.previous().map(|it| format!("{} ({})", it.origin, it.program.info().hash));
        self.say(format_args!(
            "state: {}",
            if self.is_playing() { "running" } else { "stopped after repeated faults" }
        ));
        self.say(format_args!("swaps: {}", if info.swaps_live() { "live" } else { "by a map restart" }));
        self.say(format_args!("previous: {}", previous.as_deref().unwrap_or("none")));
        self.say(format_args!("faults: {}", self.fault_count()));
        self.game.measure_holdings();
        let usage = self.game.outside.usage.to_string();
        self.say(format_args!("most used of each budget:\n{usage}"));
    }
}
