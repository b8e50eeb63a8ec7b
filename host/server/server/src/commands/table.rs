//! The server's commands, and who may run each.

use Access::{Anyone, Game, GameWithOwnHost, Operator, OperatorAlone};
use fragbox_console::Author;
use fragbox_hosting::commands::{CVAR_COMMANDS, wait};
use fragbox_sandbox::Rights;

use super::{Invocation, bans, files, levels, players, plugins, reports, scripts, settings};
use crate::Server;
use crate::bans::Kind;
use crate::level::Load;

/// Who may run a command, besides the operator and a module that has been granted `command:NAME`.
#[derive(Clone, Copy)]
pub enum Access {
    /// It gives rights, so no grant opens it to a module.
    OperatorAlone,
    Operator,
    /// The game, in a match that has the process to itself. Some mods' votes need it.
    GameWithOwnHost,
    /// It is part of running a match.
    Game,
    Anyone,
}

impl Access {
    pub fn admits(self, module: &Rights, is_confined: bool) -> bool {
        match self {
            OperatorAlone | Operator => false,
            GameWithOwnHost => module.are_usual() && !is_confined,
            Game => module.are_usual(),
            Anyone => true,
        }
    }
}

type Handler = fn(&mut Server, &Invocation);

#[doc(alias = "SV_AddOperatorCommands")]
const COMMANDS: &[(&str, Access, Handler)] = &[
    ("asmodule", Game, scripts::as_module),
    ("banaddr", Operator, |server, it| bans::add(server, it, Kind::Ban)),
    ("bandel", Operator, |server, it| bans::delete(server, it, Kind::Ban)),
    ("clientkick", Game, players::kick_by_number),
    ("cmdlist", Operator, reports::list_commands),
    ("cvar_modified", Operator, |server, it| reports::list_cvars(server, it, true)),
    ("cvar_restart", Operator, |server, _| settings::reset_cvars(server)),
    ("cvarlist", Operator, |server, it| reports::list_cvars(server, it, false)),
    ("devmap", GameWithOwnHost, |server, it| levels::map(server, it, Load::WithCheats)),
    ("dir", Operator, files::list_folder),
    ("dumpuser", Game, players::dump_user),
    ("echo", Anyone, |server, it| server.machine.output().parts(&[&it.words.join(1)])),
    ("endpoint", OperatorAlone, plugins::endpoint),
    ("exceptaddr", Operator, |server, it| bans::add(server, it, Kind::Exception)),
    ("exceptdel", Operator, |server, it| bans::delete(server, it, Kind::Exception)),
    ("exec", Anyone, scripts::exec),
    ("execq", Anyone, scripts::exec),
    ("fdir", Operator, files::find_files),
    ("flushbans", Operator, bans::flush),
    ("game_restart", Operator, settings::restart_game),
    ("heartbeat", Operator, levels::heartbeat),
    ("kick", Game, players::kick_by_name),
    ("kickall", Game, |server, _| players::kick_all(server, false)),
    ("kickbots", Game, |server, _| players::kick_all(server, true)),
    ("kicknum", Game, players::kick_by_number),
    ("killserver", Operator, |server, _| server.end_match("killserver")),
    ("listbans", Operator, bans::list),
    ("map", Game, |server, it| levels::map(server, it, Load::Plain)),
    ("map_next", Game, levels::map_next),
    ("map_now", Game, levels::map_now),
    ("map_restart", Game, levels::map_restart),
    ("map_skip", Game, levels::map_skip),
    ("mod", Operator, reports::describe_module),
    ("net_restart", Operator, settings::restart_network),
    ("path", Operator, files::show_search_path),
    ("plugin", OperatorAlone, plugins::plugin),
    ("plugins", Operator, plugins::list),
    ("profile", Operator, reports::profile),
    ("quit", Operator, |server, _| server.quit("Server quit")),
    ("rehashbans", Operator, bans::reread),
    ("rollback", Operator, |server, _| _ = server.roll_back()),
    ("say", Game, players::say_to_all),
    ("sayto", Game, players::say_to),
    ("serverinfo", Game, reports::show_info),
    ("spdevmap", Operator, |server, it| levels::map(server, it, Load::SinglePlayer { cheats: true })),
    ("spmap", Operator, |server, it| levels::map(server, it, Load::SinglePlayer { cheats: false })),
    ("startserverdemo", Operator, players::start_demos),
    ("status", Game, reports::status),
    ("stopserverdemo", Operator, players::stop_demos),
    ("swap", Operator, levels::swap),
    ("systeminfo", Game, reports::show_info),
    ("tell", Game, players::tell),
    ("unset", Operator, settings::unset_cvar),
    ("vminfo", Operator, reports::describe_module),
    ("vstr", Anyone, scripts::vstr),
    ("wait", Anyone, |server, it| wait(&mut server.buffer, it.words, it.from)),
    ("which", Operator, files::which_file),
    ("writeconfig", Operator, |server, it| {
        server.archive.write_as(it.words.word(1), &mut server.machine.context(Author::GAME))
    }),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|(name, ..)| *name).chain(CVAR_COMMANDS)
}

pub fn find(name: &[u8]) -> Option<(&'static str, Access, Handler)> {
    COMMANDS.iter().copied().find(|(known, ..)| name.eq_ignore_ascii_case(known.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_machine_knows_which_commands_must_wait_for_a_call_to_end() {
        assert_eq!(COMMANDS.iter().map(|(name, ..)| *name).collect::<Vec<_>>(), fragbox_machine::ENGINE_COMMANDS);
    }
}
