//! What a bot owes its team in the games with bases.

use baseq3_rules::prelude::*;
use baseq3_rules::{GameType, ItemKind, Persistent, Team};
use fragbox_abi::PlayerState;
use glam::Vec3;

use crate::body::Body;
use crate::fight::senses::is_carrier;
use crate::nav::search::Appeal;
use crate::view::ItemSpot;

/// A guard stays this close to what it guards.
pub(super) const POST_RADIUS: f32 = 650.0;
const CARRY: f32 = 60.0;
const RESCUE: f32 = 30.0;
const RAID: f32 = 14.0;
/// A point to take, on the scale of items: more than any of them.
const POINT: f32 = 400.0;

/// The places that duty calls a bot to.
#[derive(Default)]
pub(super) struct Duty {
    pub calls: Vec<(Vec3, Appeal)>,
    /// A place from which it is not to stray.
    pub post: Option<Vec3>,
}

/// The state of the game as one bot sees it.
struct Briefing<'a> {
    body: &'a Body<'a>,
    items: &'a [ItemSpot],
    us: Team,
    them: Team,
    /// Every third member of a team defends, unless it is losing.
    defends: bool,
    /// How many of its team come before the bot.
    seniors: usize,
    duty: Duty,
}

pub(super) fn duty(body: &Body, items: &[ItemSpot]) -> Duty {
    if let Some(place) = body.entity.client().and_then(|bot| body.scene.arena.errand(bot)) {
        return Duty { calls: vec![(place, Appeal::steady(CARRY))], post: None };
    }
    let us = body.state.team();
    let Some(them) = us.opponent() else { return Duty::default() };
    let seniors =
        body.scene.players.iter().filter(|(entity, other)| *entity < body.entity && other.team() == us).count();
    let leading = [Team::Red, Team::Blue].get(body.state.persistent(Persistent::Rank) as usize);
    let defends = seniors % 3 == 2 && leading != Some(&them);
    let mut briefing = Briefing { body, items, us, them, defends, seniors, duty: Duty::default() };
    match body.scene.game_type {
        GameType::CaptureTheFlag => briefing.capture_the_flag(),
        GameType::CtfElimination => briefing.ctf_elimination(),
        GameType::DoubleDomination => briefing.double_domination(),
        GameType::Domination => briefing.domination(),
        GameType::OneFlag => briefing.one_flag(),
        GameType::Overload => briefing.overload(),
        GameType::Harvester => briefing.harvester(),
        _ => {}
    }
    briefing.duty
}

impl Briefing<'_> {
    fn capture_the_flag(&mut self) {
        let (home, away) = (self.base(self.us), self.base(self.them));
        let robbed = self.carrier(self.them).is_some();
        self.call(self.dropped(self.us), RESCUE * 1.5);
        if is_carrier(self.body.state) {
            return if self.is_home(self.us) { self.call(home, CARRY) } else { self.guard(home, CARRY / 2.0) };
        }
        self.call(self.dropped(self.them), RESCUE);
        if self.defends && !robbed {
            self.guard(home, RAID);
        } else if self.is_home(self.them) {
            self.call(away, RAID);
        } else if robbed {
            // Whoever has our flag has to take it there.
            self.guard(away, RAID);
        } else {
            self.escort(away);
        }
    }

    fn ctf_elimination(&mut self) {
        match self.body.scene.arena.attackers() {
            Some(attackers) if attackers == self.them => {
                // A defender cannot return the flag, so it waits where the enemy must come next.
                let goal = if self.carrier(self.them).is_some() { self.them } else { self.us };
                self.guard(self.dropped(self.us).or(self.base(goal)), RAID);
            }
            attackers => {
                self.defends &= attackers.is_none();
                self.capture_the_flag();
            }
        }
    }

    /// The first two of a team keep to a point each. One who is alone, and any others, go where they are needed.
    fn double_domination(&mut self) {
        let &[a, b] = self.body.scene.arena.points().as_slice() else { return };
        let ((own, holder), (other, other_holder)) = if self.seniors.is_multiple_of(2) { (a, b) } else { (b, a) };
        let is_alone = self.body.scene.players.iter().filter(|(_, player)| player.team() == self.us).count() == 1;
        if holder != self.us {
            self.call(Some(own), RESCUE);
        } else if other_holder != self.us && (is_alone || self.seniors >= 2) {
            self.call(Some(other), RESCUE);
        } else {
            self.guard(Some(own), RAID);
        }
    }

    fn domination(&mut self) {
        let points = self.body.scene.arena.points();
        let wanted = points.iter().filter(|&&(_, holder)| holder != self.us);
        self.duty.calls.extend(wanted.map(|&(at, _)| (at, Appeal::nearby(POINT))));
        if self.duty.calls.is_empty() {
            self.guard(points.iter().cycle().nth(self.seniors).map(|&(at, _)| at), RAID);
        }
    }

    fn one_flag(&mut self) {
        if is_carrier(self.body.state) {
            return self.call(self.base(self.them), CARRY);
        }
        self.call(self.dropped(Team::Free), RESCUE);
        if self.carrier(self.them).is_some() || self.defends {
            self.guard(self.base(self.us), RAID);
        } else if self.is_home(Team::Free) {
            self.call(self.base(Team::Free), RAID);
        } else {
            self.escort(None);
        }
    }

    fn overload(&mut self) {
        match self.obelisk(self.them) {
            _ if self.defends => self.guard(self.obelisk(self.us), RAID),
            Some(target)
                if target.distance(self.body.at) < 400.0 && self.body.has_sight_of(target + Vec3::Z * 40.0) =>
            {
                self.duty.post = Some(target);
            }
            target => self.call(target, RAID),
        }
    }

    fn harvester(&mut self) {
        let skulls = self.items.iter().filter_map(|spot| match spot.pickup.item.kind() {
            ItemKind::Cube(team) => Some((spot.at, Appeal::nearby(if team == self.them { 160.0 } else { 50.0 }))),
            _ => None,
        });
        self.duty.calls.extend(skulls);
        if is_carrier(self.body.state) {
            self.call(self.obelisk(self.them), RESCUE);
        } else {
            self.guard(self.obelisk(if self.defends { self.us } else { Team::Free }), RAID);
        }
    }

    fn call(&mut self, place: Option<Vec3>, score: f32) {
        self.duty.calls.extend(place.map(|place| (place, Appeal::steady(score))));
    }

    fn guard(&mut self, place: Option<Vec3>, score: f32) {
        match place {
            Some(post) if post.distance(self.body.at) < POST_RADIUS => self.duty.post = place,
            _ => self.call(place, score),
        }
    }

    /// Keeps near our carrier, or, once near where the next flag will be, waits for that.
    fn escort(&mut self, next_flag: Option<Vec3>) {
        let carrier = self.carrier(self.us).map(|carrier| carrier.origin);
        let nearer =
            |place: &Vec3| carrier.is_none_or(|carrier| place.distance(self.body.at) < carrier.distance(self.body.at));
        self.guard(next_flag.filter(nearer).or(carrier), RAID * 0.8);
    }

    fn flag(&self, team: Team, dropped: bool) -> Option<&ItemSpot> {
        self.items.iter().find(|spot| spot.pickup.item.kind() == ItemKind::Flag(team) && spot.pickup.dropped == dropped)
    }

    fn base(&self, team: Team) -> Option<Vec3> {
        self.flag(team, false).map(|flag| flag.at)
    }

    fn is_home(&self, team: Team) -> bool {
        self.flag(team, false).is_some_and(|flag| flag.present)
    }

    fn dropped(&self, team: Team) -> Option<Vec3> {
        self.flag(team, true).map(|flag| flag.at)
    }

    fn obelisk(&self, team: Team) -> Option<Vec3> {
        self.body.scene.arena.obelisk(team).map(|(_, at)| at)
    }

    /// A team's flag carrier. Callers may use the position of a team-mate only: to use an enemy's would be cheating.
    fn carrier(&self, team: Team) -> Option<&PlayerState> {
        self.body.scene.players.iter().map(|&(_, other)| other).find(|other| other.team() == team && is_carrier(other))
    }
}
