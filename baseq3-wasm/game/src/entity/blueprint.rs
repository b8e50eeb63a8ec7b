//! Describing an entity of a mod's own, and spawning it.

use baseq3_rules::Animation;
use fragbox_guest::{EntityState, state};

use super::custom::{Custom, Motion};
use super::prize::Prize;
use crate::items::ITEM_RADIUS;
use crate::prelude::*;
use crate::things::NewThing;

#[derive(Clone, Debug, Default)]
enum Look {
    #[default]
    Nothing,
    Model(String),
    Brushes(String),
    Item(Item),
    Missile(Weapon),
    Player(ClientNum, Option<Powerup>),
    Monster(Breed),
    NewWeapon(NewWeapon, i32),
    NewItem(NewItem),
}

/// What [`Game::spawn`] makes an entity from. At first it is an unseen point that does nothing.
///
/// The entity belongs to the mod that spawns it: only that mod gets its `entity_*` hooks, and it goes when that mod is
/// swapped out. Times are in milliseconds.
///
/// ```ignore
/// game.spawn(Blueprint::new("mine", at).missile(Weapon::GrenadeLauncher).size(40.0).trigger().lifetime(30_000));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "give it to `Game::spawn`"]
pub struct Blueprint {
    class: String,
    origin: Vec3,
    angles: Vec3,
    spin: f32,
    look: Look,
    bounds: (Vec3, Vec3),
    contents: Contents,
    motion: Motion,
    velocity: Vec3,
    health: Option<i32>,
    owner: Option<ClientNum>,
    viewer: Option<ClientNum>,
    think_in: Option<i32>,
    lifetime: Option<i32>,
    respawn_delay: Option<i32>,
    light: i32,
    sound: String,
    name: String,
    target: String,
    data: Vec<u8>,
}

impl Blueprint {
    /// The mod tells its entities apart by their [`class`](Game::class).
    pub fn new(class: &str, origin: Vec3) -> Self {
        Self { class: class.to_owned(), origin, ..Self::default() }
    }

    /// With the class, origin, angles, model or brushes, `targetname` and `target` that the map gives.
    pub fn from_map(args: &SpawnArgs) -> Self {
        let look = match (args.inline_model(), args.get("model")) {
            (Some(brushes), _) => Look::Brushes(brushes.to_owned()),
            (None, Some(path)) => Look::Model(crate::text::plain(path)),
            (None, None) => Look::Nothing,
        };
        let (name, target) = (args.text("targetname"), args.text("target"));
        Self { angles: args.angles(), look, name, target, ..Self::new(args.classname(), args.origin()) }
    }

    pub(crate) fn weapon_pickup(weapon: &NewWeapon, origin: Vec3, rounds: i32) -> Self {
        Self { look: Look::NewWeapon(*weapon, rounds), ..Self::new(weapon.class, origin).size(ITEM_RADIUS).trigger() }
    }

    pub(crate) fn item_pickup(item: &NewItem, origin: Vec3) -> Self {
        Self { look: Look::NewItem(*item), ..Self::new(item.class, origin).size(ITEM_RADIUS).trigger() }
    }

    /// Shows a model file, such as `models/flags/r_flag.md3`.
    pub fn model(self, path: &str) -> Self {
        Self { look: Look::Model(path.to_owned()), ..self }
    }

    /// Bobs and turns like an item. Clients predict that they pick it up, so it suits what is removed on a touch.
    pub fn item(self, item: Item) -> Self {
        Self { look: Look::Item(item), ..self }
    }

    /// Looks and sounds like a weapon's missile, trail and all.
    pub fn missile(self, weapon: Weapon) -> Self {
        Self { look: Look::Missile(weapon), ..self }
    }

    /// Looks like a player who stands still, wrapped in a powerup's shell if one is given.
    pub fn likeness(self, client: ClientNum, shell: Option<Powerup>) -> Self {
        Self { look: Look::Player(client, shell), ..self }
    }

    /// A monster, which hunts the players from `origin` or the nearest free place. Its breed gives it its look, shape,
    /// motion and health; a later [`health`](Self::health) changes the last.
    ///
    /// If it has no health left when [`Mod::entity_damaged`] returns, it becomes a body, which has no class.
    pub fn monster(self, breed: &Breed) -> Self {
        Self { look: Look::Monster(*breed), ..self.health(breed.health) }
    }

    /// Turned by pitch, yaw and roll, in degrees.
    pub fn angles(self, angles: Vec3) -> Self {
        Self { angles, ..self }
    }

    /// Turning about the vertical, in degrees a second.
    pub fn spin(self, spin: f32) -> Self {
        Self { spin, ..self }
    }

    /// Giving light, with red, green and blue from 0 to 1, up to 1020 units away.
    pub fn light(self, colour: [f32; 3], radius: f32) -> Self {
        let channels = (Vec3::from(colour) * 255.0).extend(radius / 4.0).to_array();
        Self { light: i32::from_le_bytes(channels.map(|channel| channel as u8)), ..self }
    }

    /// Repeating a sound file.
    pub fn sound(self, path: &str) -> Self {
        Self { sound: path.to_owned(), ..self }
    }

    /// Sent to one client and its followers alone, wherever they are.
    pub fn only_for(self, viewer: ClientNum) -> Self {
        Self { viewer: Some(viewer), ..self }
    }

    /// With a box from `mins` to `maxs` about its origin. Brushes keep their own shape.
    pub fn bounds(self, mins: Vec3, maxs: Vec3) -> Self {
        Self { bounds: (mins, maxs), ..self }
    }

    /// With a box that reaches `radius` each way.
    pub fn size(self, radius: f32) -> Self {
        self.bounds(Vec3::splat(-radius), Vec3::splat(radius))
    }

    /// Players pass through it, and [touch](Mod::entity_touched) it. Brushes become unseen.
    pub fn trigger(self) -> Self {
        Self { contents: self.contents | Contents::TRIGGER, ..self }
    }

    /// It stops players, who [touch](Mod::entity_touched) it, and shots.
    pub fn solid(self) -> Self {
        Self { contents: self.contents | Contents::BODY, ..self }
    }

    /// It stops shots and takes [damage](Mod::entity_damaged). Give it a box.
    pub fn health(self, health: i32) -> Self {
        Self { health: Some(health), contents: self.contents | Contents::CORPSE, ..self }
    }

    /// Flying straight, until it [collides](Mod::entity_collided). It vanishes into the sky.
    pub fn flying(self, velocity: Vec3) -> Self {
        Self { motion: Motion::Flying, velocity, ..self }
    }

    /// Falling in an arc. At each [bounce](Mod::entity_collided) it keeps `elasticity` of its speed, until it rests.
    pub fn thrown(self, velocity: Vec3, elasticity: f32) -> Self {
        Self { motion: Motion::Thrown { elasticity }, velocity, ..self }
    }

    /// A player's: it passes through that player, as the player and its shots do through it. See [`Game::owner`].
    pub fn owner(self, owner: ClientNum) -> Self {
        Self { owner: Some(owner), ..self }
    }

    /// [Thinking](Mod::entity_think) once, after this long.
    pub fn think_in(self, millis: i32) -> Self {
        Self { think_in: Some(millis), ..self }
    }

    /// Removed, with no hook, after this long.
    pub fn lifetime(self, millis: i32) -> Self {
        Self { lifetime: Some(millis), ..self }
    }

    /// For a [`NewWeapon`] or a [`NewItem`]: back this long after it is picked up, and not gone for good.
    pub fn respawn_after(self, millis: i32) -> Self {
        Self { respawn_delay: Some(millis), ..self }
    }

    /// Carrying a value, which goes when the entity does; see [`Game::data`].
    pub fn data<T: Serialize>(self, value: &T) -> Self {
        Self { data: state::save(value), ..self }
    }
}

impl Game {
    /// Puts an entity of the calling mod's into the world. `None` if the world is full, at about 950 entities.
    ///
    /// For a monster it is also `None` if there is no room to stand, or if 96 are alive.
    pub fn spawn(&mut self, mut plan: Blueprint) -> Option<EntityNum> {
        if let Look::Monster(breed) = &plan.look {
            plan.origin = self.admit_monster(breed, plan.origin)?;
            plan.health = plan.health.map(|health| health.max(1));
        }
        let prize = match &plan.look {
            Look::NewWeapon(weapon, rounds) => Some(Prize::new(weapon.register(self)?, *rounds, plan.respawn_delay)),
            Look::NewItem(item) => Some(Prize::new(item.register(self)?, 0, plan.respawn_delay)),
            _ => None,
        };
        let custom = Custom {
            maker: self.hooks.acting(),
            motion: plan.motion,
            health: plan.health.unwrap_or_default(),
            owner: plan.owner.map(|owner| self.entities.handle(owner.entity())),
            expires_at: plan.lifetime.map(|millis| self.time.saturating_add(millis)),
            data: plan.data,
            monster: None,
            prize,
        };
        let number = self.spawn_entity(Kind::Custom(Box::new(custom)), plan.origin)?;
        let entity = &mut self.entities[number];
        entity.classname = plan.class;
        entity.name = plan.name;
        entity.target = plan.target;
        entity.takes_damage = plan.health.is_some();
        if let Some(millis) = plan.think_in {
            self.think_in(number, millis);
        }

        let time = self.time;
        let loop_sound = self.sound_index(&plan.sound);
        let entity = &mut self.tables[number];
        entity.state.apos = TrajectoryKind::Linear.starting(time, plan.angles, Vec3::Y * plan.spin);
        entity.state.origin = plan.origin;
        entity.state.angles = plan.angles;
        entity.state.constant_light = plan.light;
        entity.state.loop_sound = loop_sound;
        (entity.shared.mins, entity.shared.maxs) = plan.bounds;
        entity.shared.contents = plan.contents;
        entity.shared.owner = plan.owner.map_or(EntityNum::NONE, ClientNum::entity).raw();
        if let Some(viewer) = plan.viewer {
            entity.shared.sv_flags |= SvFlags::SINGLE_CLIENT | SvFlags::BROADCAST;
            entity.shared.single_client = viewer.raw();
        }
        self.apply_look(number, &plan.look);
        if plan.motion != Motion::Still {
            self.set_velocity(number, plan.velocity);
        }
        self.tables.link(number);
        Some(number)
    }

    fn apply_look(&mut self, number: EntityNum, look: &Look) {
        match *look {
            Look::Model(ref path) => self.tables[number].state.model_index = self.model_index(path),
            Look::Brushes(ref model) => self.apply_brush_model(number, model),
            Look::Item(item) if item.exists_in(self.dialect) => {
                self.preload_item(item);
                let state = &mut self.tables[number].state;
                state.kind = EntityKind::Item.raw();
                state.model_index = item.raw();
                state.model_index2 = 1;
            }
            Look::Missile(weapon) if weapon.exists_in(self.dialect) => {
                self.preload_weapon(weapon);
                let state = &mut self.tables[number].state;
                state.kind = EntityKind::Missile.raw();
                state.weapon = weapon.raw();
            }
            Look::Player(client, shell) => {
                let state = &mut self.tables[number].state;
                *state = EntityState {
                    kind: EntityKind::Player.raw(),
                    client_num: client.raw(),
                    powerups: shell.map_or(0, Powerup::bit),
                    legs_anim: Animation::LegsIdle.raw(),
                    torso_anim: Animation::TorsoStandGauntlet.raw(),
                    ground_entity: EntityNum::WORLD.raw(),
                    ..*state
                };
            }
            Look::Monster(ref breed) => self.make_monster(number, breed, self.tables[number].state.angles),
            Look::NewWeapon(..) | Look::NewItem(_) => {
                if let Some(prize) = self.prize(number) {
                    self.show_prize(number, prize);
                }
            }
            // An unseen entity is sent only if it gives light, makes a sound, or is solid and so matters to prediction.
            Look::Nothing | Look::Item(_) | Look::Missile(_) => {
                let entity = &mut self.tables[number];
                let is_sensed = entity.state.constant_light != 0 || entity.state.loop_sound != 0;
                let is_solid = entity.shared.contents.contains(Contents::BODY);
                entity.shared.sv_flags.set(SvFlags::NO_CLIENT, !is_sensed && !is_solid);
            }
        }
    }

    /// A trace tests the brushes' own contents, so those that are not a trigger are as solid as the map made them.
    fn apply_brush_model(&mut self, number: EntityNum, model: &str) {
        let is_trigger = self.tables[number].shared.contents.contains(Contents::TRIGGER);
        self.tables.set_brush_model(number, model);
        let entity = &mut self.tables[number];
        entity.state.set_kind(EntityKind::Mover);
        entity.shared.current_angles = entity.state.angles;
        entity.shared.contents = if is_trigger { Contents::TRIGGER } else { Contents::SOLID };
        entity.shared.sv_flags.set(SvFlags::NO_CLIENT, is_trigger);
    }
}
