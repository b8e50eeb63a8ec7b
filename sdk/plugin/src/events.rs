//! The hooks that the host does not have, worked out from what stock games log, send and keep in configstrings.

use fragbox_events::{Event, LogReader, unstamped};
use fragbox_guest::{ClientNum, MAX_CLIENTS, configstring};

use crate::interest::Interest;
use crate::{Channel, Player, Plugin, Server, Team, To, Verdict, Words};

const WARM_UP_CONFIGSTRING: usize = 5;
const VOTE_TIME_CONFIGSTRING: usize = 8;
const VOTE_TEXT_CONFIGSTRING: usize = 9;
/// Among a player's lasting numbers.
const SPAWN_COUNT: usize = 4;

/// A line of chat.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chat {
    /// Who says it.
    pub player: Player,
    /// Whom it is for.
    pub channel: Channel,
    /// A hook may change this.
    pub text: String,
}

/// A death.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kill {
    /// `None` for the world, and the victim in a suicide.
    pub killer: Option<Player>,
    /// Who has died.
    pub victim: Player,
    /// Such as `MOD_RAILGUN`.
    pub means: String,
}

/// 0 while play counts, -1 while the game waits for players, and otherwise when the countdown ends.
pub(crate) fn warm_up() -> i32 {
    configstring::get(WARM_UP_CONFIGSTRING).parse().unwrap_or(0)
}

pub(crate) fn is_voting() -> bool {
    !configstring::get(VOTE_TIME_CONFIGSTRING).is_empty()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Waiting,
    Countdown,
    Playing,
}

impl Stage {
    fn present() -> Self {
        match warm_up() {
            ..0 => Self::Waiting,
            0 => Self::Playing,
            _ => Self::Countdown,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Vote {
    None,
    /// Its text is set after its time.
    Opening,
    Open {
        seems_passed: bool,
    },
    /// Some games tell the outcome only after closing it.
    Closing {
        seems_passed: bool,
    },
}

/// All of it can be learned from the match again, so none is handed over in a swap.
pub(crate) struct Observer {
    log: LogReader,
    has_entered: [bool; MAX_CLIENTS],
    spawn_counts: [i32; MAX_CLIENTS],
    stage: Stage,
    vote: Vote,
    /// Whether something is to be looked at once the game has finished its tic.
    pub wants_a_look: bool,
}

impl Observer {
    pub fn new() -> Self {
        let player = |slot: usize| ClientNum::new(slot as i32).map(Player::from).filter(|player| player.is_in_game());
        Self {
            log: LogReader::new(&configstring::get),
            has_entered: std::array::from_fn(|slot| player(slot).is_some()),
            spawn_counts: std::array::from_fn(|slot| player(slot).map_or(0, |it| it.state().persistent[SPAWN_COUNT])),
            stage: Stage::present(),
            vote: if is_voting() { Vote::Open { seems_passed: false } } else { Vote::None },
            wants_a_look: false,
        }
    }

    pub fn awaits_votes_end(&self) -> bool {
        self.vote != Vote::None
    }

    pub fn level_started(&mut self) {
        self.stage = Stage::Waiting;
        self.vote = Vote::None;
        self.spawn_counts.fill(0);
        self.wants_a_look = true;
    }

    pub fn look(&mut self, plugin: &mut impl Plugin, server: &mut Server) {
        self.wants_a_look = false;
        let stage = Stage::present();
        match stage {
            _ if std::mem::replace(&mut self.stage, stage) == stage => {}
            Stage::Waiting => {}
            Stage::Countdown => plugin.countdown_started(server),
            Stage::Playing => plugin.match_started(server),
        }
        self.announce_vote(plugin, server);
        if let Vote::Closing { seems_passed } = self.vote {
            self.vote = Vote::None;
            plugin.vote_ended(server, seems_passed);
        }
    }

    fn announce_vote(&mut self, plugin: &mut impl Plugin, server: &mut Server) {
        if self.vote == Vote::Opening {
            self.vote = Vote::Open { seems_passed: false };
            plugin.vote_started(server, &configstring::get(VOTE_TEXT_CONFIGSTRING));
        }
    }

    pub fn configstring(&mut self, index: usize, text: &str) {
        match (index, self.vote) {
            (WARM_UP_CONFIGSTRING, _) => self.wants_a_look = true,
            (VOTE_TIME_CONFIGSTRING, _) if !text.is_empty() => {
                self.vote = Vote::Opening;
                self.wants_a_look = true;
            }
            (VOTE_TIME_CONFIGSTRING, Vote::Open { seems_passed }) => {
                self.vote = Vote::Closing { seems_passed };
                self.wants_a_look = true;
            }
            _ => {}
        }
    }

    /// A player's name can start a line as an outcome does. The game's own is the last, in the tic that closes the vote.
    pub fn server_command(&mut self, plugin: &mut impl Plugin, server: &mut Server, to: To, command: &str) {
        let seems_passed = command.starts_with("print \"Vote passed");
        if to == To::Everyone && self.awaits_votes_end() && (seems_passed || command.starts_with("print \"Vote failed"))
        {
            self.announce_vote(plugin, server);
            if let Vote::Open { seems_passed: outcome } | Vote::Closing { seems_passed: outcome } = &mut self.vote {
                *outcome = seems_passed;
            }
        }
    }

    pub fn began(&mut self, plugin: &mut impl Plugin, server: &mut Server, player: Player) {
        if !std::mem::replace(&mut self.has_entered[player.slot().index()], true) {
            plugin.entered(server, player);
        }
        plugin.loaded(server, player);
    }

    pub fn left(&mut self, player: Player) {
        self.has_entered[player.slot().index()] = false;
    }

    pub fn find_spawns(&mut self, plugin: &mut impl Plugin, server: &mut Server) {
        for player in ClientNum::all().map(Player::from) {
            let seen = &mut self.spawn_counts[player.slot().index()];
            if !player.is_in_game() {
                *seen = 0;
                continue;
            }
            let state = player.state();
            let is_own = state.client_num == player.slot().raw();
            let has_changed =
                is_own && std::mem::replace(seen, state.persistent[SPAWN_COUNT]) != state.persistent[SPAWN_COUNT];
            if has_changed && player.team() != Team::Spectator {
                plugin.spawned(server, player);
            }
        }
    }

    pub fn logged(&mut self, plugin: &mut impl Plugin, server: &mut Server, line: &str) {
        plugin.logged(server, unstamped(line));
        match self.log.read(line, &configstring::get) {
            Some(Event::Kill { killer, victim, means }) if server.interests.has(Interest::Killed) => {
                let kill = Kill { killer: killer.map(Player::from), victim: victim.into(), means: means.to_owned() };
                plugin.killed(server, &kill)
            }
            Some(Event::Pickup { client, item }) => plugin.picked_up(server, client.into(), item),
            Some(Event::Flag { client, flag, deed }) => plugin.flag(server, client.into(), flag, deed),
            Some(Event::TeamChange { client, from, to }) => plugin.team_changed(server, client.into(), from, to),
            Some(Event::MatchEnd { reason }) => plugin.match_ended(server, reason),
            _ => {}
        }
    }
}

/// The hook for a command of one of the kinds that have their own.
pub(crate) fn client_command(
    plugin: &mut impl Plugin,
    server: &mut Server,
    player: Player,
    words: &mut Words,
) -> Verdict {
    if let Some(channel) = Channel::of(words.word(0).as_bytes()) {
        let said = words.rest(channel.first_word());
        let mut chat = Chat { player, channel, text: said.clone() };
        let verdict = plugin.chat(server, &mut chat);
        if chat.text != said {
            *words = words.iter().take(channel.first_word()).cloned().chain([chat.text]).collect();
        }
        return verdict;
    }
    match words.word(0).to_ascii_lowercase().as_str() {
        "team" if words.len() > 1 => plugin.before_team_change(server, player, words.word(1)),
        "callvote" => plugin.vote_called(server, player, &words.iter().skip(1).cloned().collect()),
        "vote" => plugin.voted(server, player, words.word(1).starts_with(['y', 'Y', '1'])),
        _ => Verdict::Allow,
    }
}
