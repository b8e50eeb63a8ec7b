//! Commands from the server, and from the console.

use fragbox_guest::cgame::sound;
use fragbox_guest::command::Command;
use fragbox_guest::console;

use crate::effects::Effects;
use crate::level::{self, integer};
use crate::prelude::*;
use crate::scores;

type Handler = fn(&mut Cgame, &Words);

/// Each with its usage and its help.
const OWN: &[(&str, &str, Handler)] = &[
    ("+scores", "Shows the scoreboard.", |cgame, _| cgame.hud.scores_held = true),
    ("-scores", "Hides the scoreboard.", |cgame, _| cgame.hud.scores_held = false),
    ("+zoom", "Zooms in.", |cgame, _| cgame.sway.set_zoom(true)),
    ("-zoom", "Zooms out.", |cgame, _| cgame.sway.set_zoom(false)),
    ("weapon NUMBER", "Raises a weapon.", |cgame, words| cgame.ask_for_weapon(integer(words.word(1)))),
    ("weapnext", "Raises the next weapon.", |cgame, _| cgame.cycle_weapon(1)),
    ("weapprev", "Raises the previous weapon.", |cgame, _| cgame.cycle_weapon(-1)),
    ("tell_target TEXT...", "Talks to the player in your sights.", |cgame, words| {
        tell(cgame.crosshair_player(), words)
    }),
    ("tell_attacker TEXT...", "Talks to whoever last hit you.", |cgame, words| tell(cgame.last_attacker(), words)),
    ("sizeup", "Enlarges the view.", |cgame, _| cgame.resize_view(10)),
    ("sizedown", "Shrinks the view.", |cgame, _| cgame.resize_view(-10)),
    ("loaddeferred", "Loads the players' models that were put off.", |cgame, _| cgame.players.load_deferred()),
    ("testmodel [PATH]", "Shows a model in front of you.", |cgame, words| cgame.start_test_model(words, false)),
    ("testgun [PATH]", "Shows a model as your gun.", |cgame, words| cgame.start_test_model(words, true)),
    ("nextframe", "Shows the test model's next frame.", |cgame, _| cgame.step_test_model(1, 0)),
    ("prevframe", "Shows the test model's previous frame.", |cgame, _| cgame.step_test_model(-1, 0)),
    ("nextskin", "Shows the test model's next skin.", |cgame, _| cgame.step_test_model(0, 1)),
    ("prevskin", "Shows the test model's previous skin.", |cgame, _| cgame.step_test_model(0, -1)),
    ("viewpos", "Prints where the camera is.", |cgame, _| {
        let [x, y, z] = cgame.camera.origin.as_ivec3().to_array();
        log!("({x} {y} {z}) : {}", cgame.camera.angles.y as i32);
    }),
];

/// The game's commands, which are only offered for completion.
const GAMES: &str = "callteamvote callvote follow follownext followprev give god help kill noclip notarget say say_team \
    setviewpos team teamtask teamvote tell vote where";

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    OWN.iter().map(|&(usage, ..)| name_in(usage)).chain(GAMES.split(' '))
}

fn name_in(usage: &str) -> &str {
    usage.split(' ').next().unwrap_or_default()
}

/// Lets the console complete the commands of the game's mods.
pub(crate) fn offer_games_commands() {
    server::configstring(cs::COMMANDS).split_whitespace().for_each(input::add_command);
}

fn tell(client: Option<ClientNum>, words: &Words) {
    if let Some(client) = client {
        server::send_command(&format!("tell {client} {}", words.rest(1)));
    }
}

impl Cgame {
    /// Lets the console complete and list a command of the mod's, or of its game's.
    pub fn offer_command(&self, name: &str) {
        input::add_command(name);
    }

    pub(crate) fn offer_mods_commands(&mut self, commands: Vec<Command>) {
        commands.iter().map(Command::name).for_each(input::add_command);
        offer_games_commands();
        self.mods_commands = commands;
    }

    /// Describes the cgame's command of this name, or all of them. Returns whether the game has nothing to add.
    fn show_help(&self, name: &str) -> bool {
        let of_mods = self.mods_commands.iter().map(|command| (command.usage().to_string(), command.help()));
        let mut all = of_mods.chain(OWN.iter().map(|&(usage, help, _)| (usage.to_owned(), help)));
        if name.is_empty() {
            all.for_each(|(usage, help)| log!("{usage}: {help}"));
            return false;
        }
        let Some((usage, help)) = all.find(|(usage, _)| name_in(usage).eq_ignore_ascii_case(name)) else {
            return false;
        };
        log!("{usage}: {help}");
        true
    }

    #[doc(alias = "CG_ConsoleCommand")]
    pub(crate) fn console_command(&mut self, words: &Words) -> bool {
        if words.word(0).eq_ignore_ascii_case("help") {
            return self.show_help(words.word(1));
        }
        let Some((.., handler)) = OWN.iter().find(|(usage, ..)| name_in(usage).eq_ignore_ascii_case(words.word(0)))
        else {
            return false;
        };
        handler(self, words);
        true
    }

    /// Commands that it does not know are ignored.
    #[doc(alias = "CG_ServerCommand")]
    pub(crate) fn server_command(&mut self, words: &Words, hooks: &mut dyn Mod) {
        let text = words.word(1);
        match words.word(0) {
            "cs" => self.configstring_changed(integer(text) as usize, hooks),
            "print" => console::print(text),
            "cp" => self.centre_print(text),
            "chat" if !self.settings.team_chats_only.get() => self.chat(text, false),
            "tchat" => self.chat(text, true),
            "scores" => self.read_scores(words),
            "tinfo" => self.scores.teammates = scores::parse_teammates(words),
            "remapShader" => Shader::remap(text, words.word(2), words.word(3).parse().unwrap_or_default()),
            "loaddefered" => self.players.load_deferred(),
            "clientLevelShot" => self.hud.level_shot = true,
            "map_restart" => self.restart(hooks),
            _ => self.mode_command(words),
        }
    }

    fn chat(&mut self, text: &str, to_team: bool) {
        let line: String = text.chars().filter(|char| !char.is_ascii_control()).collect();
        log!("{line}");
        self.media.sounds.talk.play_local(Channel::LocalSound);
        if to_team {
            self.hud.add_team_chat(line, self.time);
        }
    }

    #[doc(alias = "CG_MapRestart")]
    fn restart(&mut self, hooks: &mut dyn Mod) {
        self.effects = Effects::default();
        self.modes.rounds.scores = None;
        self.level.read_rules();
        level::start_music();
        sound::clear_loops(true);
        if self.level.warmup == 0 && !self.level.game_type.has_rounds() {
            self.announcer.say(self.media.sounds.fight);
            self.centre_print("FIGHT!");
        }
        hooks.restarted(self);
    }
}
