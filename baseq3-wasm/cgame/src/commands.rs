//! Commands from the server, and from the console.

use fragbox_guest::cgame::sound;
use fragbox_guest::console;

use crate::effects::Effects;
use crate::level::{self, integer};
use crate::prelude::*;
use crate::scores;

type Handler = fn(&mut Cgame, &Words);

const OWN: &[(&str, Handler)] = &[
    ("+scores", |cgame, _| cgame.hud.scores_held = true),
    ("-scores", |cgame, _| cgame.hud.scores_held = false),
    ("+zoom", |cgame, _| cgame.sway.set_zoom(true)),
    ("-zoom", |cgame, _| cgame.sway.set_zoom(false)),
    ("weapon", |cgame, words| cgame.ask_for_weapon(integer(words.word(1)))),
    ("weapnext", |cgame, _| cgame.cycle_weapon(1)),
    ("weapprev", |cgame, _| cgame.cycle_weapon(-1)),
    ("tell_target", |cgame, words| tell(cgame.crosshair_player(), words)),
    ("tell_attacker", |cgame, words| tell(cgame.last_attacker(), words)),
    ("sizeup", |cgame, _| cgame.resize_view(10)),
    ("sizedown", |cgame, _| cgame.resize_view(-10)),
    ("loaddeferred", |cgame, _| cgame.players.load_deferred()),
    ("testmodel", |cgame, words| cgame.start_test_model(words, false)),
    ("testgun", |cgame, words| cgame.start_test_model(words, true)),
    ("nextframe", |cgame, _| cgame.step_test_model(1, 0)),
    ("prevframe", |cgame, _| cgame.step_test_model(-1, 0)),
    ("nextskin", |cgame, _| cgame.step_test_model(0, 1)),
    ("prevskin", |cgame, _| cgame.step_test_model(0, -1)),
    ("viewpos", |cgame, _| {
        let [x, y, z] = cgame.camera.origin.as_ivec3().to_array();
        log!("({x} {y} {z}) : {}", cgame.camera.angles.y as i32);
    }),
];

/// The game's commands, which are only offered for completion.
const GAMES: &str = "callteamvote callvote follow follownext followprev give god kill noclip notarget say say_team \
    setviewpos team teamtask teamvote tell vote where";

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    OWN.iter().map(|&(name, _)| name).chain(GAMES.split(' '))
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

    #[doc(alias = "CG_ConsoleCommand")]
    pub(crate) fn console_command(&mut self, words: &Words) -> bool {
        let Some((_, handler)) = OWN.iter().find(|(name, _)| name.eq_ignore_ascii_case(words.word(0))) else {
            return false;
        };
        handler(self, words);
        true
    }

    /// Commands that it does not know, such as those for OpenArena's menus, are ignored.
    #[doc(alias = "CG_ServerCommand")]
    pub(crate) fn server_command(&mut self, words: &Words, hooks: &mut dyn Mod) {
        let text = words.word(1);
        match words.word(0) {
            "cs" => self.configstring_changed(integer(text) as usize, hooks),
            "print" => console::print(text),
            "cp" => self.centre_print(text),
            "chat" if !self.settings.team_chats_only.get() => self.chat(text, false),
            "tchat" => self.chat(text, true),
            "scores" => self.scores.rows = scores::parse_scores(words, self.level.dialect),
            "tinfo" => self.scores.teammates = scores::parse_teammates(words),
            "remapShader" => Shader::remap(text, words.word(2), words.word(3).parse().unwrap_or_default()),
            "loaddefered" => self.players.load_deferred(),
            "clientLevelShot" => self.hud.level_shot = true,
            "map_restart" => self.restart(hooks),
            _ => {}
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
        self.level.read_rules();
        level::start_music();
        sound::clear_loops(true);
        if self.level.warmup == 0 {
            self.announcer.say(self.media.sounds.fight);
            self.centre_print("FIGHT!");
        }
        hooks.restarted(self);
    }
}
