//! What a client keeps from one level to the next. The module starts afresh on each level, so this is stored in cvars,
//! which the host keeps.

use fragbox_guest::cvar;

use crate::prelude::*;

/// Raised when the words in a `sessionN` cvar change their meaning.
const FORMAT: &str = "fragbox1";

/// What a spectator looks at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum View {
    /// Whatever it flies to.
    #[default]
    Free,
    /// The scores alone.
    Scoreboard,
    /// What a player sees.
    Player(ClientNum),
    /// What the player in first place sees.
    First,
    /// What the player in second place sees.
    Second,
}

impl View {
    const FIXED: [Self; 4] = [Self::Free, Self::Scoreboard, Self::First, Self::Second];

    fn to_number(self) -> i32 {
        match self {
            Self::Player(client) => client.raw(),
            fixed => !(Self::FIXED.iter().position(|&view| view == fixed).unwrap_or_default() as i32),
        }
    }

    fn from_number(number: i32) -> Option<Self> {
        ClientNum::new(number).map(Self::Player).or_else(|| Self::FIXED.get(!number as usize).copied())
    }
}

sparse! {
    /// A client's place on the server.
    #[doc(alias = "clientSession_t")]
    #[derive(Clone, Copy, Eq)]
    pub struct Session {
        /// Its side.
        pub team: Team,
        /// What it looks at, if it is a spectator.
        pub view: View,
        /// The spectator with the lowest is the next to duel.
        pub ticket: i32,
        /// Duels won.
        pub wins: i32,
        /// Duels lost.
        pub losses: i32,
        /// Whether it leads its team.
        pub is_leader: bool,
    }
}

impl Session {
    /// Teams mean something else in another game type, so a session holds only for its own.
    fn heading(game_type: GameType) -> String {
        format!("{FORMAT} {} ", game_type.raw())
    }

    fn write(&self, game_type: GameType) -> String {
        let Self { team, view, ticket, wins, losses, is_leader } = *self;
        let team = team.raw();
        let view = view.to_number();
        let is_leader = i32::from(is_leader);
        format!("{}{team} {view} {ticket} {wins} {losses} {is_leader}", Self::heading(game_type))
    }

    fn read(text: &str, game_type: GameType) -> Option<Self> {
        let mut numbers = text.strip_prefix(&Self::heading(game_type))?.split(' ').map(str::parse::<i32>);
        let mut next = || numbers.next()?.ok();
        let team = Team::from_raw(next()?)?;
        let view = View::from_number(next()?)?;
        Some(Self { team, view, ticket: next()?, wins: next()?, losses: next()?, is_leader: next()? != 0 })
    }
}

impl Game {
    #[doc(alias = "G_WriteSessionData")]
    pub(crate) fn store_sessions(&self) {
        for client in self.clients.present() {
            cvar::set(&format!("session{client}"), self.clients[client].session.write(self.game_type));
        }
    }

    #[doc(alias = "G_ReadSessionData")]
    pub(super) fn stored_session(&self, client: ClientNum) -> Option<Session> {
        Session::read(&cvar::text(&format!("session{client}")), self.game_type)
    }

    /// Finds a newcomer a place: in the game if there is room and, in a team game, if it asks for a side.
    #[doc(alias = "G_InitSessionData")]
    pub(super) fn start_session(&mut self, client: ClientNum, userinfo: &Info) {
        self.clients[client].session.team = Team::Spectator;
        self.join_queue(client);
        let is_bot = self.clients[client].is_bot;
        let wish = match userinfo.get("teampref") {
            Some(team) => team,
            None if is_bot || !self.game_type.has_teams() => userinfo.value("team"),
            None => "",
        };
        if self.game_type.has_teams() && wish.is_empty() && !is_bot && !self.settings.auto_join.get() {
            return;
        }
        let (team, view) = self.place_for(client, wish);
        if self.game_type.has_teams() && !self.is_openarena() {
            self.set_team(client, team, view);
        } else {
            self.clients[client].session.team = team;
        }
    }

    /// Sends a client to the back of the queue for duels.
    pub(crate) fn join_queue(&mut self, client: ClientNum) {
        let last = self.clients.present().map(|other| self.clients[other].session.ticket).max();
        self.clients[client].session.ticket = last.unwrap_or_default().saturating_add(1);
    }
}
