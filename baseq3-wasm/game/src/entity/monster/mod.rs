//! Monsters: a mod's entities that move as players do, and find their way as bots do.

mod attack;
mod breed;
mod cast;
mod motion;
mod wounds;

use baseq3_bots::{Hunter, Quarry};
use baseq3_rules::Animation;
use baseq3_rules::movement::{MAXS, MINS, VIEW_HEIGHT};
use baseq3_rules::things::ThingNum;
pub use breed::Breed;
use breed::Nature;
use cast::Cast;
use fragbox_guest::PlayerState;

use super::Custom;
use crate::bots;
use crate::hooks::ModId;
use crate::prelude::*;
use crate::things::NewThing;

/// More, with their missiles and their dead, would not fit in a snapshot.
const MAX_MONSTERS: usize = 96;

/// Where a monster goes; see [`Game::send_monster`]. Wherever that is, it attacks the players within its reach.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Errand {
    /// After the player who is nearest by the way that it would walk. Every monster starts with this.
    Hunt,
    /// After one player, and after the nearest while that one is dead or away.
    Chase(ClientNum),
    /// To a place, to stay there.
    Guard(Vec3),
}

/// What a mod's entity has for being a monster.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Monster {
    /// Its breed's.
    name: String,
    nature: Nature,
    means: Option<ThingNum>,
    /// Its `client_num` is the entity's number. Its health is above 0 until the mod has agreed to its death.
    body: PlayerState,
    mind: Hunter,
    quarry: Quarry,
    frags: i32,
    /// No attack comes before this.
    ready_at: i32,
    /// No cry of pain comes before this.
    quiet_until: i32,
    /// Nor does any harm from the place that it is in.
    spared_until: i32,
}

impl Monster {
    fn is_alive(&self) -> bool {
        self.body.health() > 0
    }
}

/// What the level knows of monsters in general.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Monsters {
    cast: Cast,
    thought_at: i32,
    /// The mods that have the players on one side.
    united_by: Vec<ModId>,
}

impl Game {
    /// Has clients load a breed now, and the map surveyed, so that neither waits for its first monster. Call it in
    /// [`Mod::started`]. Returns whether there was room: a level has at most 16 breeds.
    pub fn preload_breed(&mut self, breed: &Breed) -> bool {
        let nature = breed.nature.fitted_to(self.dialect);
        self.preload_weapon(nature.weapon);
        if let Some(missile) = nature.missile() {
            self.preload_weapon(missile.weapon);
        }
        if let Some(means) = breed.means {
            self.preload(means);
        }
        let cast = &mut self.entities.monsters.cast;
        let has_room = cast.add(self.hooks.acting(), breed);
        cast.publish(&self.clients.present());
        has_room
    }

    /// The living monsters.
    pub fn monsters(&self) -> Vec<EntityNum> {
        self.monster_bodies().map(|(number, _)| number).collect()
    }

    /// Whether an entity is a monster with health left. In [`Mod::entity_damaged`] this tells a wound from a kill.
    pub fn is_living_monster(&self, entity: EntityNum) -> bool {
        self.custom(entity).is_some_and(|custom| custom.health > 0)
            && self.monster(entity).is_some_and(Monster::is_alive)
    }

    /// Changes where a monster goes.
    pub fn send_monster(&mut self, monster: EntityNum, errand: Errand) {
        if let Some(monster) = self.monster_mut(monster) {
            monster.quarry = match errand {
                Errand::Chase(client) => Quarry::Player(client.entity()),
                Errand::Guard(place) if place.is_finite() => Quarry::Place(place),
                Errand::Guard(_) | Errand::Hunt => Quarry::Anybody,
            };
        }
    }

    /// The monster, living or dead, that is to blame for a hit. A mod makes one so by naming it as the
    /// [`inflictor`](Hit::inflictor) of a hit that has no attacker.
    pub fn monster_behind(&self, hit: &Hit) -> Option<EntityNum> {
        hit.inflictor.filter(|&inflictor| hit.attacker.is_none() && self.is_monster(inflictor))
    }

    /// How many players a monster has killed.
    pub fn monster_frags(&self, monster: EntityNum) -> i32 {
        self.monster(monster).map_or(0, |monster| monster.frags)
    }

    /// Puts all the players on one side, whatever the mode, or ends that. They then hurt each other only with
    /// `g_friendlyFire`, and bots fight only monsters. It also ends when the calling mod is swapped out.
    pub fn unite_players(&mut self, united: bool) {
        let maker = self.hooks.acting();
        let united_by = &mut self.entities.monsters.united_by;
        united_by.retain(|&other| other != maker);
        if united {
            united_by.push(maker);
        }
    }

    pub(crate) fn are_players_united(&self) -> bool {
        !self.entities.monsters.united_by.is_empty()
    }

    /// Whether two players are team-mates, or [united](Self::unite_players).
    pub fn are_allies(&self, a: ClientNum, b: ClientNum) -> bool {
        self.are_players_united() || self.same_team(a, b)
    }

    /// Whether an entity is a monster, or the body of one.
    pub(crate) fn is_monster(&self, entity: EntityNum) -> bool {
        self.monster(entity).is_some()
    }

    fn monster(&self, entity: EntityNum) -> Option<&Monster> {
        self.custom(entity)?.monster.as_deref()
    }

    fn monster_mut(&mut self, entity: EntityNum) -> Option<&mut Monster> {
        self.custom_mut(entity)?.monster.as_deref_mut()
    }

    /// A monster's player state, living or dead.
    pub(super) fn monster_body(&mut self, entity: EntityNum) -> Option<&mut PlayerState> {
        Some(&mut self.monster_mut(entity)?.body)
    }

    /// Those of the living, in rising order.
    pub(crate) fn monster_bodies(&self) -> impl Iterator<Item = (EntityNum, &PlayerState)> {
        // With no breed there can be no monster, which spares most matches the search.
        let entities = self.entities.iter().take_while(|_| !self.entities.monsters.cast.is_empty());
        let living = entities.filter(|&(number, _)| self.is_living_monster(number));
        living.filter_map(|(number, _)| Some((number, &self.monster(number)?.body)))
    }

    /// Where a new monster of a breed can stand; `None` if there is no room for it, there or in the level.
    pub(super) fn admit_monster(&mut self, breed: &Breed, place: Vec3) -> Option<Vec3> {
        if self.monster_bodies().count() >= MAX_MONSTERS || !self.preload_breed(breed) {
            return None;
        }
        self.room_near(place, EntityNum::NONE)
    }

    /// Makes a monster of a mod's new entity.
    pub(super) fn make_monster(&mut self, number: EntityNum, breed: &Breed, angles: Vec3) {
        let nature = breed.nature.fitted_to(self.dialect);
        let means = breed.means.and_then(|means| means.register(self));
        let mut body = PlayerState {
            client_num: number.raw(),
            origin: self.origin(number),
            command_time: self.time,
            view_angles: Vec3::Y * angles.y,
            view_height: VIEW_HEIGHT,
            legs_anim: Animation::LegsIdle.raw(),
            torso_anim: Animation::TorsoStand.raw(),
            ..PlayerState::default()
        };
        body.set_view_angles(body.view_angles, &UserCmd::default());
        body.set_ground(None);
        body.set_weapon(nature.weapon);
        let Some(custom) = self.custom_mut(number) else { return };
        body.set_health(custom.health);
        custom.monster = Some(Box::new(Monster {
            name: breed.name.to_owned(),
            nature,
            means,
            body,
            mind: Hunter::default(),
            quarry: Quarry::Anybody,
            frags: 0,
            ready_at: 0,
            quiet_until: 0,
            spared_until: 0,
        }));
        let shared = &mut self.tables[number].shared;
        shared.mins = MINS;
        shared.maxs = MAXS;
        shared.contents = Contents::BODY;
        self.show_monster(number);
    }

    /// Has the monsters decide what to do, as often as bots do.
    pub(super) fn guide_monsters(&mut self) {
        let monsters = &mut self.entities.monsters;
        let elapsed = self.time.saturating_sub(monsters.thought_at);
        if monsters.cast.is_empty() || elapsed < bots::THINK_INTERVAL {
            return;
        }
        monsters.thought_at = self.time;
        monsters.cast.publish(&self.clients.present());
        let mut pack = Vec::new();
        for number in self.monsters() {
            if let Some(monster) = self.monster_mut(number) {
                pack.push((number, std::mem::take(&mut monster.mind), monster.nature.instinct(monster.quarry)));
            }
        }
        bots::hunt(self, elapsed.min(200), &mut pack);
        for (number, mind, _) in pack {
            if let Some(monster) = self.monster_mut(number) {
                monster.mind = mind;
            }
        }
    }

    pub(super) fn run_monster(&mut self, number: EntityNum) {
        let Some(&Custom { health, monster: Some(ref monster), .. }) = self.custom(number) else { return };
        if monster.is_alive() && health <= 0 {
            self.kill_monster(number, 0);
        }
        if self.phase.is_over() || self.tables[number].state.kind() == EntityKind::Invisible {
            return;
        }
        self.move_monster(number);
        self.suffer_surroundings(number);
        self.attack_if_due(number);
        self.show_monster(number);
    }

    /// Copies a monster to the entity that clients see, and links that.
    fn show_monster(&mut self, number: EntityNum) {
        let Some(monster) = self.monster(number) else { return };
        let slot = self.entities.monsters.cast.slot_of(&monster.name);
        let mut state = self.tables[number].state;
        let (event, loop_sound) = (state.event, state.loop_sound);
        let Some(body) = self.monster_body(number) else { return };
        state.show_player(body, true);
        state.client_num = slot.map_or(0, ClientNum::raw);
        state.loop_sound = loop_sound;
        self.tables[number].state = state;
        if state.event != event {
            self.keep_event(number);
        }
        self.tables.link(number);
    }

    /// The host keeps configstrings over a restart, and with them the breeds of the last level.
    pub(super) fn forget_old_breeds(&self) {
        ClientNum::all().for_each(cast::clear_if_borrowed);
    }

    pub(super) fn forget_monsters_of(&mut self, maker: ModId) {
        let monsters = &mut self.entities.monsters;
        monsters.cast.remove_those_of(maker);
        monsters.united_by.retain(|&other| other != maker);
    }
}
