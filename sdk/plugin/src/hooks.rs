//! Where a plugin hears of the match.

use fragbox_guest::UserCmd;
use fragbox_guest::state::{self, OldState};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::interest::Interest;
use crate::{Answer, Chat, FlagDeed, Info, Kill, Player, Registry, Server, Team, To, Words, admin};

/// Whether something that is about to happen does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    /// It happens, with whatever changes the hook made.
    #[default]
    Allow,
    /// It does not, and later plugins do not hear of it.
    Deny,
}

impl Verdict {
    /// `Allow` if the condition holds.
    pub fn allow_if(condition: bool) -> Self {
        if condition { Self::Allow } else { Self::Deny }
    }
}

/// A plugin. Its value starts from `Default`, lasts from map to map, and is handed over in a swap.
///
/// Write the hooks that you need. One that is left out is called once, and tells the host that it is not wanted, so it costs
/// nothing after that. Plugins are called in the order of their loading, and each sees the changes of those before it.
#[allow(unused_variables)]
pub trait Plugin: Default + Serialize + DeserializeOwned + 'static {
    /// Lists its commands and cvars, and the services that it uses or offers. It comes first, at a load and at each swap.
    fn register(&self, registry: &mut Registry<Self>) {}

    /// The version of its state. Raise it when [`migrate`](Self::migrate) must tell the old from the new.
    fn version() -> u32 {
        0
    }

    /// Makes it from what this or another version of it saved. An error refuses the swap.
    ///
    /// By default, fields that have gone are skipped, and new ones take their value from `Default`.
    fn migrate(old: &OldState) -> Result<Self, state::Error> {
        old.read()
    }

    /// A player's admin level, for [`Command::from_level`](crate::Command::from_level). By default the `admin` plugin is asked.
    fn level_of(&self, player: Player) -> i32 {
        admin::LEVEL_OF.ask(&player).unwrap_or(0)
    }

    /// It has been loaded. A map is running, and may have players on it already.
    fn started(&mut self, server: &mut Server) {}

    /// It has taken over from another version, timers included.
    fn swapped_in(&mut self, server: &mut Server) {}

    /// It is being unloaded.
    fn stopping(&mut self, server: &mut Server) {}

    /// A timer is due; see [`Server::after`].
    fn timer(&mut self, server: &mut Server, name: &str, player: Option<Player>) {}

    /// An endpoint has answered one of its requests, or failed to.
    fn answered(&mut self, server: &mut Server, answer: &Answer) {}

    /// The game has run a tic.
    fn frame(&mut self, server: &mut Server) {
        server.ignore(Interest::Frame)
    }

    /// The game has started a map, or with `restart` the same one again. The players come back after this.
    fn level_started(&mut self, server: &mut Server, restart: bool) {
        server.ignore(Interest::LevelStarted)
    }

    /// The game is about to end a level.
    fn level_ending(&mut self, server: &mut Server, restart: bool) {
        server.ignore(Interest::LevelEnding)
    }

    /// The warm-up's countdown has begun.
    fn countdown_started(&mut self, server: &mut Server) {
        server.ignore(Interest::CountdownStarted)
    }

    /// Play counts from now: the warm-up is over, or the level has none.
    fn match_started(&mut self, server: &mut Server) {
        server.ignore(Interest::MatchStarted)
    }

    /// The match is decided, for a reason such as `Fraglimit hit.` The scores are final, and the intermission follows.
    fn match_ended(&mut self, server: &mut Server, reason: &str) {
        server.ignore(Interest::MatchEnded)
    }

    /// A person asks for a slot, for the first time. Whatever is still kept for the slot was somebody else's. If they are
    /// turned away, [`left`](Self::left) does not follow.
    fn arrived(&mut self, server: &mut Server, player: Player) {
        server.ignore(Interest::Arrived)
    }

    /// A person asks for a slot, and again at each map. The error turns them away and is shown to them, with the right
    /// `connections`. The game is asked after this.
    fn connecting(&mut self, server: &mut Server, player: Player) -> Result<(), String> {
        server.ignore::<()>(Interest::Connecting);
        Ok(())
    }

    /// A person has come into the world, for the first time since they connected.
    fn entered(&mut self, server: &mut Server, player: Player) {
        server.ignore(Interest::Entered)
    }

    /// The same on every level. It follows `entered`.
    fn loaded(&mut self, server: &mut Server, player: Player) {
        server.ignore(Interest::Loaded)
    }

    /// A person is leaving. They can still be looked at.
    fn left(&mut self, server: &mut Server, player: Player) {
        server.ignore(Interest::Left)
    }

    /// A person connects with a userinfo, or sends a new one. Changing it needs the right `userinfo`. Its passwords are left
    /// out, and its `ip` and `cl_guid` stay as they are. To deny keeps the old one.
    fn userinfo(&mut self, server: &mut Server, player: Player, userinfo: &mut Info) -> Verdict {
        server.ignore(Interest::Userinfo)
    }

    /// A person says something, which may be a `!` command. Changing its text, or denying it, needs the right `commands`.
    fn chat(&mut self, server: &mut Server, chat: &mut Chat) -> Verdict {
        server.ignore(Interest::Chat)
    }

    /// A person sends any command, chat included. Changing or denying it needs the right `commands`, and so does seeing the
    /// arguments of any but chat, votes and `team`.
    fn client_command(&mut self, server: &mut Server, player: Player, words: &mut Words) -> Verdict {
        server.ignore(Interest::ClientCommand)
    }

    /// A person asks for a team, in the words that they typed. Denying it needs the right `commands`.
    fn before_team_change(&mut self, server: &mut Server, player: Player, wanted: &str) -> Verdict {
        server.ignore(Interest::BeforeTeamChange)
    }

    /// A person or a bot is on another team. `from` is `None` for a newcomer.
    fn team_changed(&mut self, server: &mut Server, player: Player, from: Option<Team>, to: Team) {
        server.ignore(Interest::TeamChanged)
    }

    /// A person has typed `callvote` and then these words. Denying it needs the right `commands`.
    fn vote_called(&mut self, server: &mut Server, player: Player, words: &Words) -> Verdict {
        server.ignore(Interest::VoteCalled)
    }

    /// The game has opened a vote.
    fn vote_started(&mut self, server: &mut Server, question: &str) {
        server.ignore(Interest::VoteStarted)
    }

    /// A person votes. Denying it needs the right `commands`.
    fn voted(&mut self, server: &mut Server, player: Player, yes: bool) -> Verdict {
        server.ignore(Interest::Voted)
    }

    /// The game has closed a vote.
    fn vote_ended(&mut self, server: &mut Server, has_passed: bool) {
        server.ignore(Interest::VoteEnded)
    }

    /// A person or a bot has spawned, in the tic that has just run.
    fn spawned(&mut self, server: &mut Server, player: Player) {
        server.ignore(Interest::Spawned)
    }

    /// A person or a bot has died.
    fn killed(&mut self, server: &mut Server, kill: &Kill) {
        server.ignore(Interest::Killed)
    }

    /// A person or a bot takes an item of a class such as `weapon_railgun`.
    fn picked_up(&mut self, server: &mut Server, player: Player, item: &str) {
        server.ignore(Interest::PickedUp)
    }

    /// A person or a bot takes, returns or captures a team's flag.
    fn flag(&mut self, server: &mut Server, player: Player, flag: Team, deed: FlagDeed) {
        server.ignore(Interest::Flag)
    }

    /// The game has logged a line, which is given without its time. Names and chat in it are players' own text.
    fn logged(&mut self, server: &mut Server, line: &str) {
        server.ignore(Interest::Logged)
    }

    /// A step of a person's input, up to 125 a second. Changing or denying it needs the right `input`. Clients do not predict
    /// a change.
    fn input(&mut self, server: &mut Server, player: Player, input: &mut UserCmd) -> Verdict {
        server.ignore(Interest::Input)
    }

    /// The game is sending a command, such as `print "text"`. Changing or denying it needs the right `messages`.
    fn server_command(&mut self, server: &mut Server, to: To, command: &mut String) -> Verdict {
        server.ignore(Interest::ServerCommand)
    }

    /// The game is changing a configstring. Changing or denying that needs the right `messages`.
    fn configstring(&mut self, server: &mut Server, index: usize, text: &mut String) -> Verdict {
        server.ignore(Interest::Configstring)
    }
}
