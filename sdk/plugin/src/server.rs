//! The match, as a plugin sees it and acts on it.

use std::fmt::Display;
use std::time::Duration;

use fragbox_guest::{
    ClientNum, Contents, EntityNum, SharedEntity, Trace, Vec3, client, clock, command, configstring, console, cvar,
    files, plugin,
};

use crate::interest::{Interest, Interests};
use crate::text::{pieces, tamed, without_colours};
use crate::timers::Timers;
use crate::{Command, Info, Mistake, Player, Store, Team};

/// A stock client cuts a longer line of chat.
const CHAT_LETTERS: usize = 140;
/// What is left of a server command for its text.
const PRINT_LETTERS: usize = 1000;
const RED_SCORE_CONFIGSTRING: usize = 6;
const START_TIME_CONFIGSTRING: usize = 21;
const FIRST_TEAM_GAME_TYPE: i32 = 3;
/// OpenArena's, which has no teams.
const LAST_MAN_STANDING: i32 = 10;

/// Whom something is sent to. A [`Player`] converts into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum To {
    /// Every client.
    Everyone,
    /// One.
    Player(Player),
}

impl From<Player> for To {
    fn from(player: Player) -> Self {
        Self::Player(player)
    }
}

impl To {
    fn send(self, command: &str) {
        match self {
            Self::Everyone => client::broadcast(command),
            Self::Player(player) => client::send(player.slot(), command),
        }
    }

    pub(crate) fn print(self, text: &str) {
        for piece in pieces(&format!("{}\n", tamed(text)), PRINT_LETTERS, '\n') {
            self.send(&format!("print \"{piece}\""));
        }
    }

    fn chat(self, text: &str) {
        for piece in tamed(text).lines().flat_map(|line| pieces(line, CHAT_LETTERS, ' ')) {
            self.send(&format!("chat \"{piece}\""));
        }
    }
}

/// The match. Every hook is lent it.
///
/// Text that it shows to players stays text, whatever it holds. What it does to the game, such as a kick, happens just after the
/// present step.
#[derive(Default)]
pub struct Server {
    pub(crate) interests: Interests,
    pub(crate) timers: Timers,
    pub(crate) wants_to_register: bool,
}

impl Server {
    /// The body of a hook that has been left out.
    pub(crate) fn ignore<T: Default>(&mut self, hook: Interest) -> T {
        self.interests.remove(hook);
        T::default()
    }

    /// Everybody who is connected, bots included.
    pub fn players(&self) -> Vec<Player> {
        let slots = ClientNum::all().take(cvar::integer("sv_maxclients").max(0) as usize);
        slots.map(Player::from).filter(|player| player.is_connected()).collect()
    }

    /// The same without the bots.
    pub fn people(&self) -> Vec<Player> {
        self.players().into_iter().filter(|player| !player.is_bot()).collect()
    }

    /// By a slot's number, or else by a name or a part of just one, in any case and without colours.
    pub fn find_player(&self, text: &str) -> Result<Player, Mistake> {
        if let Ok(number) = text.parse() {
            let player = ClientNum::new(number).map(Player::from).filter(|player| player.is_connected());
            return player.ok_or_else(|| format!("nobody is in slot {number}").into());
        }
        let wanted = without_colours(text).to_lowercase();
        let named = self.players().into_iter().map(|player| (player, player.plain_name().to_lowercase()));
        let mut found: Vec<_> = named.filter(|(_, name)| !wanted.is_empty() && name.contains(&wanted)).collect();
        if found.iter().any(|(_, name)| *name == wanted) {
            found.retain(|(_, name)| *name == wanted);
        }
        match found[..] {
            [] => Err(format!("nobody is called {text}").into()),
            [(player, _)] => Ok(player),
            _ => {
                let listed: Vec<_> = found.iter().map(|(player, _)| format!("{} {player}", player.slot())).collect();
                Err(format!("{text} could be {}; give the number", listed.join(" or ")).into())
            }
        }
    }

    /// Says something in one player's chat.
    pub fn tell(&mut self, player: Player, text: impl Display) {
        To::from(player).chat(&text.to_string());
    }

    /// Says something in everybody's chat.
    pub fn announce(&mut self, text: impl Display) {
        To::Everyone.chat(&text.to_string());
    }

    /// Writes lines to a client's console, which is the place for lists.
    pub fn print(&mut self, to: impl Into<To>, text: impl Display) {
        to.into().print(&text.to_string());
    }

    /// Shows text in the centre of the screen for some seconds.
    pub fn centre_print(&mut self, to: impl Into<To>, text: impl Display) {
        let text: String = tamed(&text.to_string()).chars().take(PRINT_LETTERS).collect();
        to.into().send(&format!("cp \"{text}\""));
    }

    /// Sends any server command, as it is. It needs the right `messages`.
    pub fn send_command(&mut self, to: impl Into<To>, command: &str) {
        to.into().send(command);
    }

    /// Drops a player. Everybody sees the reason after the name, as in `was kicked`. It needs the right `kick`.
    pub fn kick(&mut self, player: Player, reason: impl Display) {
        plugin::kick(player.slot(), &reason.to_string());
    }

    /// Replaces a player's userinfo, until their client sends another. It needs the right `userinfo`.
    pub fn set_userinfo(&mut self, player: Player, userinfo: &Info) {
        client::set_userinfo(player.slot(), userinfo);
    }

    /// Gives the game a command as if from a player, such as `team red`. No plugin hears it. It needs the right `act`.
    pub fn act_as(&mut self, player: Player, command: &str) {
        plugin::act_as(player.slot(), command);
    }

    /// Moves a person or a bot, past the game's limits on changing teams. It needs the right `command:forceteam`.
    pub fn put_on_team(&mut self, player: Player, team: Team) {
        self.run(format_args!("forceteam {} {team}", player.slot()));
    }

    /// Runs a line at the console. Each command needs its right, such as `command:map_restart`. Pass players' text through
    /// [`quoted`](crate::text::quoted).
    pub fn run(&mut self, line: impl Display) {
        console::run(&line.to_string());
    }

    /// Its own values that outlast the match.
    pub fn store(&self) -> Store {
        Store
    }

    /// Calls [`Plugin::timer`](crate::Plugin::timer) with a name after so much play, in place of any timer of that name.
    pub fn after(&mut self, delay: Duration, name: &str) {
        self.timers.set(name, None, plugin::play_time(), delay);
    }

    /// The same for a timer of one person's, which ends if they leave.
    pub fn after_for(&mut self, player: Player, delay: Duration, name: &str) {
        self.timers.set(name, Some(player), plugin::play_time(), delay);
    }

    /// Stops a timer, if there is such.
    pub fn cancel(&mut self, name: &str, player: Option<Player>) {
        self.timers.cancel(name, player);
    }

    /// Seconds since 1970, by the server's clock.
    pub fn unix_time(&self) -> i64 {
        i64::from(clock::now().0.cast_unsigned())
    }

    /// Any cvar's value. It is empty if there is none, and for passwords and other plugins' cvars.
    pub fn cvar(&self, name: &str) -> String {
        cvar::text(name)
    }

    /// Sets a cvar. Unless its name starts with the plugin's and `_`, that needs the right `cvar:NAME`.
    pub fn set_cvar(&mut self, name: &str, value: impl Display) {
        cvar::set(name, value);
    }

    /// The name of the map that is being played.
    pub fn map(&self) -> String {
        cvar::text("mapname")
    }

    /// The names of those that are installed, in small letters and in order.
    pub fn maps(&self) -> Vec<String> {
        let files = files::list("maps", ".bsp").into_iter().map(|file| file.to_ascii_lowercase());
        let mut maps: Vec<_> = files.filter_map(|file| Some(file.strip_suffix(".bsp")?.to_owned())).collect();
        maps.sort_unstable();
        maps.dedup();
        maps
    }

    /// The number in `g_gametype`.
    pub fn game_type(&self) -> i32 {
        cvar::integer("g_gametype")
    }

    /// Whether red plays against blue.
    pub fn has_teams(&self) -> bool {
        self.game_type() >= FIRST_TEAM_GAME_TYPE && self.game_type() != LAST_MAN_STANDING
    }

    /// Red's or blue's score; 0 for any other.
    pub fn team_score(&self, team: Team) -> i32 {
        let place = [Team::Red, Team::Blue].iter().position(|&it| it == team);
        place.and_then(|place| configstring::get(RED_SCORE_CONFIGSTRING + place).parse().ok()).unwrap_or(0)
    }

    /// Everybody but the spectators, the highest score first.
    pub fn standings(&self) -> Vec<Player> {
        let mut players = self.players();
        players.retain(|player| player.is_in_game() && player.team() != Team::Spectator);
        players.sort_by_cached_key(|player| std::cmp::Reverse(player.score()));
        players
    }

    /// The best team's score, or with no teams the best player's.
    pub fn leading_score(&self) -> i32 {
        if self.has_teams() {
            return self.team_score(Team::Red).max(self.team_score(Team::Blue));
        }
        self.standings().first().map_or(0, |leader| leader.score())
    }

    /// The player who leads, or all of the team that does. Nobody in a draw.
    pub fn winners(&self) -> Vec<Player> {
        let (best, has_teams) = (self.leading_score(), self.has_teams());
        let mut leaders = self.standings();
        leaders.retain(|player| best == if has_teams { self.team_score(player.team()) } else { player.score() });
        let is_draw =
            if has_teams { self.team_score(Team::Red) == self.team_score(Team::Blue) } else { leaders.len() > 1 };
        if is_draw { Vec::new() } else { leaders }
    }

    /// How long the match has lasted, as `timelimit` counts it. It is read off the players' clocks, so it is zero with none.
    pub fn time_played(&self) -> Duration {
        let clocks = self.players().into_iter().filter(|player| player.is_in_game()).map(|it| it.state().command_time);
        let start: i32 = configstring::get(START_TIME_CONFIGSTRING).parse().unwrap_or(0);
        Duration::from_millis(clocks.max().map_or(0, |now| now.saturating_sub(start).max(0) as u64))
    }

    /// Whether the game has a vote open.
    pub fn is_voting(&self) -> bool {
        crate::events::is_voting()
    }

    /// Whether the game is warming up or counting down, so that play does not count yet.
    pub fn is_warm_up(&self) -> bool {
        crate::events::warm_up() != 0
    }

    /// A configstring.
    pub fn configstring(&self, index: usize) -> String {
        configstring::get(index)
    }

    /// Sets one. It needs the right `messages`.
    pub fn set_configstring(&mut self, index: usize, text: &str) {
        configstring::set(index, text);
    }

    /// A copy of an entity, if it is in the world.
    pub fn entity(&self, number: EntityNum) -> Option<SharedEntity> {
        plugin::entity(number)
    }

    /// Follows a line as a shot would, through all but the entity `pass`. [`plugin::trace`] takes a box and any contents.
    pub fn trace(&self, start: Vec3, end: Vec3, pass: EntityNum) -> Trace {
        plugin::trace(start, [Vec3::ZERO; 2], end, pass, Contents::SOLID | Contents::BODY | Contents::CORPSE)
    }

    /// Every registered command, with the name of its plugin or else `game`.
    pub fn commands(&self) -> Vec<(String, Command)> {
        command::registered()
    }

    /// Has [`Plugin::register`](crate::Plugin::register) called again after this hook, for commands that come from a file.
    pub fn register_again(&mut self) {
        self.wants_to_register = true;
    }
}
