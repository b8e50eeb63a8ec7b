//! What can be voted on. A proposal is a value, not text, so nothing that a player types reaches the console.

use fragbox_guest::{client, console, cvar};

use super::Refusal;
use crate::hooks::ModId;
use crate::options::{self, CustomVote};
use crate::prelude::*;
use crate::{settings, text};

/// Each vote's word, and its bit in OpenArena's `voteflags`.
const MENU: [(&str, i32); 10] = [
    ("map_restart", 1),
    ("nextmap", 2),
    ("map", 4),
    ("g_gametype", 8),
    ("clientkick", 16),
    ("g_doWarmup", 32),
    ("timelimit", 64),
    ("fraglimit", 128),
    ("custom", 256),
    ("shuffle", 512),
];

const MAX_QUESTION: usize = 100;

const USAGE: &str = "Invalid vote string.\nVote commands are: map_restart, nextmap, map <mapname>, g_gametype <n>, \
                     kick <player>, clientkick <clientnum>, g_doWarmup, timelimit <time>, fraglimit <frags>.";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Proposal {
    Restart,
    NextMap,
    Map(String),
    GameType(GameType),
    Kick(ClientNum),
    Warmup(bool),
    TimeLimit(i32),
    FragLimit(i32),
    Shuffle,
    Leader(ClientNum),
    Custom(CustomVote),
    OfMod { sponsor: ModId, words: Vec<String>, question: String },
}

/// What a mod makes of a `callvote`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ballot {
    /// Nothing: it is left to the other mods, and to the game.
    Usual,
    /// It is the mod's own vote, and the voters are shown this. [`Mod::vote_passed`] carries it out.
    Open(String),
    /// It may not be called, and the caller is told this.
    Refuse(String),
}

impl Proposal {
    /// Whether it is about this client, and so means nothing once the client has gone.
    pub fn is_about(&self, client: ClientNum) -> bool {
        matches!(*self, Self::Kick(subject) | Self::Leader(subject) if subject == client)
    }
}

/// Whether a list such as `/one/two/` has a word, or is `*`.
fn lists(list: &str, word: &str) -> bool {
    list == "*" || list.split('/').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// The limit that `word` gives, if it is in range. 0 means no limit, so it is allowed only when there is no maximum.
fn limit_within(word: &str, least: i32, most: i32) -> Option<i32> {
    let limit = text::integer(word);
    let is_allowed = if limit == 0 { most <= 0 } else { limit >= least.max(1) && (most <= 0 || limit <= most) };
    is_allowed.then_some(limit)
}

impl Game {
    fn allows_vote_on(&self, word: &str) -> bool {
        !self.is_openarena() || lists(self.openarena.vote_names.get(), word)
    }

    /// The cvar `voteflags`, from `g_voteNames`. This runs in every frame, so it goes through the list only once.
    pub(crate) fn vote_menu_flags(&self) -> i32 {
        let list = self.openarena.vote_names.get();
        let entries = |listed| MENU.iter().filter(move |(word, _)| list == "*" || word.eq_ignore_ascii_case(listed));
        list.split('/').flat_map(entries).fold(0, |flags, (_, bit)| flags | bit)
    }

    pub(super) fn proposal_by_mod(&mut self, caller: ClientNum, words: &[String]) -> Option<Result<Proposal, Refusal>> {
        self.ask_mods(|running, game| match running.vote_called(game, caller, &words.iter().collect()) {
            Ballot::Usual => None,
            Ballot::Refuse(reason) => Some(Err(Refusal::ByMod(reason))),
            Ballot::Open(question) => {
                let question = format!("{:.MAX_QUESTION$}", text::plain(&question));
                Some(Ok(Proposal::OfMod { sponsor: game.hooks.acting(), words: words.to_vec(), question }))
            }
        })
    }

    /// Reads the words after `callvote`.
    pub(super) fn read_proposal(&self, subject: &str, argument: &str) -> Result<Proposal, Refusal> {
        let limits = &self.openarena;
        let proposal = match subject.to_ascii_lowercase().as_str() {
            "map_restart" => Ok(Proposal::Restart),
            "nextmap" if cvar::text("nextmap").is_empty() && !self.policies.draws_next_map.get() => {
                Err(Refusal::NoNextMap)
            }
            "nextmap" => Ok(Proposal::NextMap),
            "map" if options::is_votable(self, argument) => Ok(Proposal::Map(argument.to_owned())),
            "map" => Err(Refusal::NoSuchMap),
            "g_gametype" => self.votable_game_type(argument).map(Proposal::GameType).ok_or(Refusal::BadGameType),
            "kick" | "clientkick" => match self.find_client(argument).map_err(Refusal::NoSuchPlayer)? {
                host if self.clients[host].profile.is_local && !self.clients[host].is_bot => Err(Refusal::KicksHost),
                guest => Ok(Proposal::Kick(guest)),
            },
            "g_dowarmup" => Ok(Proposal::Warmup(text::integer(argument) != 0)),
            "timelimit" => limit_within(argument, limits.vote_min_time.get(), limits.vote_max_time.get())
                .map(Proposal::TimeLimit)
                .ok_or(Refusal::BadLimit("timelimit")),
            "fraglimit" => limit_within(argument, limits.vote_min_frags.get(), limits.vote_max_frags.get())
                .map(Proposal::FragLimit)
                .ok_or(Refusal::BadLimit("fraglimit")),
            "shuffle" if self.is_openarena() && self.game_type.has_teams() => Ok(Proposal::Shuffle),
            "custom" if self.is_openarena() => match CustomVote::named(self, argument) {
                Some(vote) => Ok(Proposal::Custom(vote)),
                None if !self.allows_vote_on(subject) => Err(Refusal::SubjectNotAllowed),
                None if argument.is_empty() => Err(Refusal::ListsCustomVotes(CustomVote::menu(self))),
                None => Err(Refusal::NoSuchCustomVote),
            },
            _ => Err(Refusal::Usage(USAGE)),
        }?;
        if self.allows_vote_on(subject) { Ok(proposal) } else { Err(Refusal::SubjectNotAllowed) }
    }

    fn votable_game_type(&self, number: &str) -> Option<GameType> {
        let is_listed = !self.is_openarena() || lists(self.openarena.vote_game_types.get(), number);
        let game_type = GameType::from_raw(number.parse().ok()?)?;
        let is_allowed = is_listed && game_type.exists_in(self.dialect) && game_type != GameType::SinglePlayer;
        is_allowed.then_some(game_type)
    }

    /// A proposal as the voters see it.
    pub(super) fn describe_proposal(&self, proposal: &Proposal) -> String {
        match proposal {
            Proposal::Restart => "map_restart".to_owned(),
            Proposal::NextMap => "nextmap".to_owned(),
            Proposal::Map(name) => format!("map {name}"),
            Proposal::GameType(game_type) => format!("g_gametype {}", settings::game_type_name(game_type.raw())),
            Proposal::Kick(client) => format!("kick {}", self.name(*client)),
            Proposal::Warmup(wanted) => format!("g_doWarmup {}", i32::from(*wanted)),
            Proposal::TimeLimit(minutes) => format!("timelimit {minutes}"),
            Proposal::FragLimit(frags) => format!("fraglimit {frags}"),
            Proposal::Shuffle => "shuffle".to_owned(),
            Proposal::Leader(client) => format!("leader {}", self.name(*client)),
            Proposal::Custom(vote) => vote.question.clone(),
            Proposal::OfMod { question, .. } => question.clone(),
        }
    }

    pub(super) fn enact(&mut self, proposal: Proposal) {
        match proposal {
            Proposal::Restart => console::run("map_restart"),
            Proposal::NextMap if self.policies.draws_next_map.get() => self.end_match("Ended by a vote."),
            Proposal::NextMap => console::run("vstr nextmap"),
            Proposal::Map(name) => load_keeping_rotation(&format!("map {name}")),
            Proposal::GameType(game_type) => {
                load_keeping_rotation(&format!("set g_gametype {}; map_restart 0", game_type.raw()));
            }
            Proposal::Kick(client) => client::drop(client, "was kicked"),
            Proposal::Warmup(wanted) => cvar::set("g_doWarmup", i32::from(wanted)),
            Proposal::TimeLimit(minutes) => cvar::set("timelimit", minutes),
            Proposal::FragLimit(frags) => cvar::set("fraglimit", frags),
            Proposal::Shuffle => self.shuffle_teams(),
            Proposal::Leader(client) => self.set_leader(client),
            Proposal::Custom(vote) => console::run(&vote.command),
            Proposal::OfMod { sponsor, words, .. } => {
                self.tell_mod(sponsor, move |running, game| running.vote_passed(game, &words.iter().collect()));
            }
        }
    }
}

/// Loading a map resets `nextmap`, so it is set again afterwards.
fn load_keeping_rotation(commands: &str) {
    console::run(&format!("{commands}; set nextmap \"{}\"", text::plain(&cvar::text("nextmap"))));
}
