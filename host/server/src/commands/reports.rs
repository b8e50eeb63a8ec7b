//! The commands that only show something.

use bstr::{BStr, ByteSlice};
use fragbox_abi::CvarFlags;
use fragbox_protocol::MAX_BIG_STRING;

use super::{COMMANDS, Invocation, cvars};
use crate::Server;
use crate::settings::info_string;
use crate::text::{quotable, without_colours};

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
        for client in self.clients().collect::<Vec<_>>() {
            let score = self.game.player(client).persistent[0];
            let slot = &self.game.state.slots[client];
            let ping = if self.net.is_loading(client) { "CON ".to_owned() } else { format!("{:4}", slot.ping) };
            let (address, rate) = match self.net.connection(client) {
                Some(connection) => (connection.address.ip().to_string(), connection.rate),
                None => (if slot.is_bot { "bot" } else { "loopback" }.to_owned(), 16384),
            };
            let name = quotable(slot.name(), 31);
            let (before, after) = (format!("{client:2} {score:5} {ping} "), format!("^7{address:39} {rate:5}"));
            let gap = padding(16, without_colours(&name).len());
            self.game.outside.output.parts(&[before.as_bytes(), &name, &gap, after.as_bytes()]);
        }
        self.say("");
    }

    pub(super) fn show_pairs<'a>(&mut self, pairs: impl Iterator<Item = (&'a BStr, &'a BStr)>) {
        for (key, value) in pairs {
            let (key, value) = (quotable(key, MAX_BIG_STRING), quotable(value, MAX_BIG_STRING));
            self.game.outside.output.parts(&[&key, &padding(20, key.len()), &value]);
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

    pub(super) fn list_cvars(&mut self, it: &Invocation) {
        let pattern = it.words.word(1).to_ascii_lowercase();
        let matches = |name: &[u8]| pattern.split_str("*").all(|piece| name.to_ascii_lowercase().contains_str(piece));
        let (cvars, output) = (&self.game.state.cvars, &mut self.game.outside.output);
        for cvar in cvars.iter().filter(|cvar| matches(&cvar.name)) {
            let letters: String = FLAG_LETTERS
                .iter()
                .map(|&(flag, letter)| if cvar.flags.contains(flag) { letter } else { ' ' })
                .collect();
            output.parts(&[letters.as_bytes(), b" ", &cvar.name, b" \"", cvar.text(), b"\""]);
        }
        output.line(format_args!("\n{} total cvars", cvars.iter().count()));
    }

    pub(super) fn list_commands(&mut self, _: &Invocation) {
        let mut names: Vec<&str> = COMMANDS.iter().map(|(name, ..)| *name).chain(cvars::NAMES).collect();
        names.sort_unstable();
        self.say(format_args!("{}\n{} commands", names.join("\n"), names.len()));
    }

    pub(super) fn show_search_path(&mut self, _: &Invocation) {
        let content = self.game.outside.disk.content.clone();
        let roots = content.roots();
        self.say(format_args!(
            "Folders {} under {} and {}",
            roots.games.join(", "),
            roots.home.display(),
            roots.base.display()
        ));
        content.paks().for_each(|pak| self.say(format_args!("{} ({} files)", pak.path().display(), pak.file_count())));
    }

    pub(super) fn describe_module(&mut self, _: &Invocation) {
        let Some(module) = self.module().cloned() else { return self.say("No module is running.") };
        let info = module.program.info();
        self.say(format_args!("module: {} ({})", module.origin, info.hash));
        if let Some(manifest) = &info.manifest {
            self.say(format_args!("name: {} {}", manifest.name.escape_debug(), manifest.version.escape_debug()));
        }
        let previous = self.modules.previous.as_ref().map(|it| format!("{} ({})", it.origin, it.program.info().hash));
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
