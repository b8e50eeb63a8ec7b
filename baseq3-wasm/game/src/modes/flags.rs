//! Capture the flag, and its variant with one flag between the teams.
//!
//! A flag is named by its owner: red, blue, or [`Team::Free`] for the neutral one.

use baseq3_rules::TeamSound;
use fragbox_guest::configstring;

use crate::prelude::*;

const CAPTURE_POINTS: i32 = 5;
const RETURN_POINTS: i32 = 1;
/// A flag that changes hands in the field is announced no more often than this.
const ANNOUNCEMENT_INTERVAL: i32 = 10_000;

/// Where a flag is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FlagStatus {
    /// At its base.
    #[default]
    Home,
    /// With a player.
    Carried(ClientNum),
    /// On the ground.
    Dropped,
}

/// What happens to a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FlagAction {
    /// It is picked up, from its base or from the ground.
    Take,
    /// Its carrier scores with it.
    Capture,
    /// It goes home.
    Return,
    /// Its carrier lets it fall.
    Drop,
}

/// One thing that happens to a flag; see [`Mod::before_flag`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FlagPlay {
    /// What happens.
    pub action: FlagAction,
    /// Whose flag it happens to.
    pub owner: Team,
    /// Who does it; `None` for a flag that goes home by itself.
    pub player: Option<ClientNum>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Flag {
    status: FlagStatus,
    announced_at: Option<i32>,
}

/// The neutral, the red and the blue flag.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Flags([Flag; 3]);

impl Flags {
    /// Where a team's flag is.
    pub fn status(&self, owner: Team) -> FlagStatus {
        self.0.get(owner.index()).map_or(FlagStatus::Home, |flag| flag.status)
    }
}

/// The events of OpenArena's log, by their numbers there.
#[derive(Clone, Copy)]
pub(super) enum FlagEvent {
    Taken,
    Captured,
    Returned,
    CarrierFragged,
}

/// A flag as messages name it.
fn title(owner: Team) -> String {
    if owner == Team::Free { "flag".to_owned() } else { format!("{} flag", owner.name()) }
}

impl Game {
    /// Whether the mode is one with flags.
    pub fn plays_for_flags(&self) -> bool {
        self.game_type.has_team_flags() || self.game_type == GameType::OneFlag
    }

    fn flag_entities(&self, owner: Team, dropped: bool) -> Vec<EntityNum> {
        self.entities.matching(|entity| match entity.kind {
            Kind::Item(item) => item.placed.kind() == ItemKind::Flag(owner) && item.dropped == dropped,
            _ => false,
        })
    }

    /// The entity at the base of a team's flag, whether or not the flag is there.
    pub fn flag_base(&self, owner: Team) -> Option<EntityNum> {
        self.flag_entities(owner, false).first().copied()
    }

    /// The entity of a team's flag while it lies in the field.
    pub fn dropped_flag(&self, owner: Team) -> Option<EntityNum> {
        self.flag_entities(owner, true).first().copied()
    }

    pub(crate) fn start_flags(&mut self) {
        if !self.plays_for_flags() {
            return;
        }
        self.publish_flags();
        let neutral = (self.game_type == GameType::OneFlag).then_some(Team::Free);
        for owner in Team::SIDES.into_iter().chain(neutral).filter(|&owner| self.flag_base(owner).is_none()) {
            log!("WARNING: the map has no {}", title(owner));
        }
    }

    #[doc(alias = "Team_SetFlagStatus")]
    fn set_flag_status(&mut self, owner: Team, status: FlagStatus) {
        self.flags.0[owner.index()].status = status;
        self.publish_flags();
    }

    fn publish_flags(&self) {
        let digits = if self.game_type == GameType::OneFlag {
            match self.flags.status(Team::Free) {
                FlagStatus::Home => "0",
                FlagStatus::Carried(carrier) if self.team(carrier) == Team::Red => "2",
                FlagStatus::Carried(_) => "3",
                FlagStatus::Dropped => "4",
            }
            .to_owned()
        } else {
            let digit = |owner| match self.flags.status(owner) {
                FlagStatus::Home => '0',
                FlagStatus::Carried(_) => '1',
                FlagStatus::Dropped => '2',
            };
            Team::SIDES.map(digit).iter().collect()
        };
        configstring::set(cs::FLAG_STATUS, &digits);
    }

    /// What a player does by reaching a flag that reacts to them.
    pub(crate) fn flag_play(&self, client: ClientNum, touched: Team, dropped: bool) -> FlagPlay {
        let is_goal =
            if self.game_type == GameType::OneFlag { touched != Team::Free } else { touched == self.team(client) };
        let carried = self.tables[client].carried_flag().and_then(Powerup::flag_team);
        let (action, owner) = match (is_goal, dropped) {
            (false, _) => (FlagAction::Take, touched),
            (true, true) => (FlagAction::Return, touched),
            (true, false) => (FlagAction::Capture, carried.unwrap_or(touched)),
        };
        FlagPlay { action, owner, player: Some(client) }
    }

    /// Carries that out. Returns whether the player has picked the flag up.
    #[doc(alias = "Pickup_Team")]
    pub(crate) fn touch_flag(&mut self, client: ClientNum, touched: Team, dropped: bool) -> bool {
        let play = self.flag_play(client, touched, dropped);
        match play.action {
            FlagAction::Take => self.take_flag(client, play.owner),
            FlagAction::Return => self.recover_flag(client, play.owner),
            FlagAction::Capture => self.capture_flag(client),
            FlagAction::Drop => {}
        }
        play.action == FlagAction::Take
    }

    pub(crate) fn report_flag(&mut self, action: FlagAction, owner: Team, player: Option<ClientNum>) {
        self.tell_mods(move |running, game| running.after_flag(game, &FlagPlay { action, owner, player }));
    }

    #[doc(alias = "Team_TouchEnemyFlag")]
    fn take_flag(&mut self, client: ClientNum, owner: Team) {
        let Some(powerup) = owner.flag() else { return };
        self.tables[client].set_powerup_end(powerup, i32::MAX);
        let news = format!("got the {}!", title(owner));
        self.print_all(&format!("{}^7 {news}", self.name(client)));
        let team = if owner == Team::Free { self.team(client) } else { owner };
        self.log_flag_event(Some(client), team, FlagEvent::Taken, &news);

        let origin = self.tables[client].origin;
        let flag = self.flags.0[owner.index()];
        let is_news = flag.status == FlagStatus::Home || self.game_type == GameType::CtfElimination;
        if is_news || !self.within(ANNOUNCEMENT_INTERVAL, flag.announced_at) {
            self.flags.0[owner.index()].announced_at = Some(self.time);
            self.announce(origin, if team == Team::Blue { TeamSound::RedTaken } else { TeamSound::BlueTaken });
        }
        self.set_flag_status(owner, FlagStatus::Carried(client));
        self.log_unchanged_score(client);
    }

    fn recover_flag(&mut self, client: ClientNum, owner: Team) {
        let news = format!("returned the {}!", title(owner));
        self.print_all(&format!("{}^7 {news}", self.name(client)));
        self.add_score(client, self.tables[client].origin, RETURN_POINTS);
        self.log_flag_event(Some(client), owner, FlagEvent::Returned, &news);
        self.clients[client].deeds.returned_flag_at = Some(self.time);
        self.send_flag_home(owner);
        self.announce_return(owner);
        self.report_flag(FlagAction::Return, owner, Some(client));
    }

    fn capture_flag(&mut self, client: ClientNum) {
        let Some(owner) = self.let_go_of_flag(client) else { return };
        let team = self.team(client);
        let origin = self.tables[client].origin;
        let news = format!("captured the {}!", title(owner));
        self.print_all(&format!("{}^7 {news}", self.name(client)));
        self.log_flag_event(Some(client), owner, FlagEvent::Captured, &news);

        // The round's point is the capture's.
        let wins_round = self.game_type == GameType::CtfElimination && self.round.is_live();
        if !wins_round {
            self.add_team_score(team, origin, 1);
        }
        self.award(client, Award::Capture);
        self.add_score(client, origin, CAPTURE_POINTS);
        self.announce(origin, if team == Team::Blue { TeamSound::BlueCapture } else { TeamSound::RedCapture });
        self.add_capture_bonuses(client);
        self.send_flag_home(owner);
        self.report_flag(FlagAction::Capture, owner, Some(client));
        if wins_round {
            self.end_round(Winner::Team(team));
        }
        self.update_standings();
    }

    /// Takes the flag off a player who has one, and gives its owner.
    fn let_go_of_flag(&mut self, client: ClientNum) -> Option<Team> {
        let flag = self.tables[client].carried_flag()?;
        if !self.is_on_field(client) {
            return None;
        }
        self.tables[client].set_powerup_end(flag, 0);
        flag.flag_team()
    }

    /// Makes a player drop the flag, if they have one.
    pub fn drop_flag(&mut self, client: ClientNum) {
        let Some(owner) = self.let_go_of_flag(client) else { return };
        match Item::of_kind(ItemKind::Flag(owner)).and_then(|item| self.drop_item(client, item, None, 45.0)) {
            Some(_) => {
                self.set_flag_status(owner, FlagStatus::Dropped);
                self.report_flag(FlagAction::Drop, owner, Some(client));
            }
            None => self.return_lost_flag(owner),
        }
    }

    /// Sends the flag that a player has, if any, straight home.
    pub fn return_carried_flag(&mut self, client: ClientNum) {
        if let Some(owner) = self.let_go_of_flag(client) {
            self.return_lost_flag(owner);
        }
    }

    /// Sends home a flag that nobody has returned.
    pub(crate) fn return_lost_flag(&mut self, owner: Team) {
        self.send_flag_home(owner);
        self.announce_return(owner);
        self.report_flag_home(owner);
        self.report_flag(FlagAction::Return, owner, None);
    }

    pub(super) fn report_flag_home(&self, owner: Team) {
        self.print_all(&format!("The {} has returned!", title(owner)));
        self.log_flag_event(None, owner, FlagEvent::Returned, &format!("The {} was returned!", title(owner)));
    }

    /// Sends home, without a word, the flags that a round has left in the field.
    pub(super) fn reset_flags(&mut self) {
        for client in self.living() {
            self.let_go_of_flag(client);
        }
        for owner in Team::SIDES {
            if self.flags.status(owner) != FlagStatus::Home {
                self.send_flag_home(owner);
                self.report_flag(FlagAction::Return, owner, None);
            }
        }
    }

    /// In CTF elimination flags react only during a round, and if that is played one way, only to the attackers.
    pub(crate) fn are_flags_open_to(&self, client: ClientNum) -> bool {
        !self.is_between_rounds() && self.attacking_team().is_none_or(|attackers| attackers == self.team(client))
    }

    fn send_flag_home(&mut self, owner: Team) {
        for dropped in self.flag_entities(owner, true) {
            self.free_entity(dropped);
        }
        for base in self.flag_entities(owner, false) {
            self.respawn_item(base);
        }
        self.set_flag_status(owner, FlagStatus::Home);
    }

    fn announce_return(&mut self, owner: Team) {
        let origin = self.flag_base(owner).map_or(Vec3::ZERO, |base| self.origin(base));
        self.announce(origin, if owner == Team::Blue { TeamSound::RedReturn } else { TeamSound::BlueReturn });
    }

    pub(super) fn log_flag_event(&self, client: Option<ClientNum>, team: Team, event: FlagEvent, news: &str) {
        let mode = match (self.game_type, event) {
            (GameType::OneFlag, FlagEvent::CarrierFragged) => "1fCTF:".to_owned(),
            (GameType::OneFlag, _) => "1FCTF:".to_owned(),
            (GameType::CtfElimination, _) if client.is_some() => format!("CTF_ELIMINATION: {}", self.round.number),
            _ => "CTF:".to_owned(),
        };
        let team = if team == Team::Free { -1 } else { team.raw() };
        let (number, name) =
            client.map_or((-1, String::new()), |client| (client.raw(), format!("{} ", self.name(client))));
        self.log_openarena(format_args!("{mode} {number} {team} {}: {name}{news}", event as i32));
    }

    /// OpenArena has bonuses of no points, which show only in its log.
    pub(super) fn log_unchanged_score(&mut self, client: ClientNum) {
        if self.is_openarena() {
            self.add_score(client, Vec3::ZERO, 0);
        }
    }
}
