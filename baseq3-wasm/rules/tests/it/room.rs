//! A player in a world of a few convex blocks.

use baseq3_rules::movement::{self, Collision, Outcome, Settings};
use baseq3_rules::prelude::*;
use baseq3_rules::{Dialect, Event, Stat, Weapon};
use fragbox_abi::{Contents, EntityNum, PlayerState, SurfaceFlags, Trace, UserCmd, Vec3};

/// How far short of a surface a trace stops.
const GAP: f32 = 0.125;
/// The height of the origin of a player who stands at height 0.
pub const STANDING: f32 = 24.0 + GAP;

pub struct Block {
    pub planes: Vec<(Vec3, f32)>,
    pub contents: Contents,
    pub surface: SurfaceFlags,
    pub entity: i32,
}

impl Block {
    /// All that lies behind a plane.
    pub fn behind(normal: Vec3, distance: f32) -> Self {
        Self {
            planes: vec![(normal, distance)],
            contents: Contents::SOLID,
            surface: SurfaceFlags::empty(),
            entity: 1022,
        }
    }

    /// All that lies beyond `x` and below `top`.
    pub fn ledge(x: f32, top: f32) -> Self {
        Self { planes: vec![(Vec3::NEG_X, -x), (Vec3::Z, top)], ..Self::behind(Vec3::Z, 0.0) }
    }

    pub fn water(surface: f32) -> Self {
        Self { contents: Contents::WATER, ..Self::behind(Vec3::Z, surface) }
    }

    fn cut_short(&self, trace: &mut Trace, start: Vec3, mins: Vec3, maxs: Vec3, end: Vec3) {
        let mut enter = f32::MIN;
        let mut leave = 1.0_f32;
        let mut hit = None;
        for &(normal, distance) in &self.planes {
            let nearest = Vec3::select(normal.cmplt(Vec3::ZERO), maxs, mins);
            let [from, to] = [start, end].map(|point| (point + nearest).dot(normal) - distance);
            if from > 0.0 && (to >= GAP || to >= from) {
                return;
            } else if from > 0.0 && (from - GAP) / (from - to) > enter {
                enter = (from - GAP) / (from - to);
                hit = Some(normal);
            } else if from <= 0.0 && to > 0.0 {
                leave = leave.min((from + GAP) / (from - to));
            }
        }
        match hit {
            None if leave == 1.0 => {
                trace.all_solid = 1;
                trace.fraction = 0.0;
            }
            Some(normal) if enter < leave && enter < trace.fraction => {
                trace.fraction = enter.max(0.0);
                trace.plane.normal = normal;
                trace.surface_flags = self.surface;
                trace.entity = self.entity;
            }
            _ => {}
        }
    }
}

pub struct Blocks(pub Vec<Block>);

impl Collision for Blocks {
    fn trace(&mut self, start: Vec3, mins: Vec3, maxs: Vec3, end: Vec3, _: EntityNum, mask: Contents) -> Trace {
        assert!(start.is_finite() && end.is_finite(), "a trace from {start} to {end}");
        let mut trace = Trace { fraction: 1.0, entity: 1023, ..Trace::default() };
        for block in self.0.iter().filter(|block| block.contents.intersects(mask)) {
            block.cut_short(&mut trace, start, mins, maxs, end);
        }
        trace.end_pos = if trace.fraction == 1.0 { end } else { start + (end - start) * trace.fraction };
        trace
    }

    fn point_contents(&mut self, point: Vec3, _: EntityNum) -> Contents {
        let holds = |block: &&Block| block.planes.iter().all(|&(normal, distance)| point.dot(normal) <= distance);
        self.0.iter().filter(holds).map(|block| block.contents).collect()
    }
}

pub struct Room {
    pub world: Blocks,
    pub player: PlayerState,
    pub command: UserCmd,
    pub settings: Settings,
    pub outcome: Outcome,
    pub events: Vec<Event>,
}

impl Room {
    /// A player with a machinegun, who stands on an endless floor and faces +x.
    pub fn new(dialect: Dialect) -> Self {
        let mut player =
            PlayerState { speed: 320, gravity: 800, ground_entity: 1022, view_height: 26, ..PlayerState::default() };
        player.origin.z = STANDING;
        player.set_health(100);
        *player.stat_mut(dialect, Stat::MaxHealth) = 100;
        let world = Blocks(vec![Block::behind(Vec3::Z, 0.0)]);
        let (command, outcome, events) = Default::default();
        let mut room = Self { world, player, command, settings: Settings::new(dialect), outcome, events };
        room.wield(Weapon::Machinegun, 100);
        room
    }

    pub fn with(block: Block) -> Self {
        let mut room = Self::new(Dialect::Baseq3);
        room.world.0.push(block);
        room
    }

    pub fn wield(&mut self, weapon: Weapon, ammo: i32) {
        self.player.give_weapon(self.settings.dialect, weapon);
        self.player.set_weapon(weapon);
        *self.player.ammo_mut(weapon) = ammo;
        self.command.set_weapon(weapon);
    }

    pub fn steer(&mut self, forward: i8, right: i8, up: i8) -> &mut Self {
        self.command.forward = forward;
        self.command.right = right;
        self.command.up = up;
        self
    }

    /// Runs one command that covers this time.
    pub fn step(&mut self, millis: i32) {
        let sequence = self.player.event_sequence;
        self.command.server_time += millis;
        self.outcome = movement::run(&mut self.player, &self.command, &self.settings, &mut self.world);
        self.events.extend(self.player.events_since(sequence).map(|(event, _)| event));
    }

    /// Runs a command every 10 ms.
    pub fn play(&mut self, millis: i32) {
        for _ in 0..millis / 10 {
            self.step(10);
        }
    }

    pub fn count(&self, event: Event) -> usize {
        self.events.iter().filter(|&&raised| raised == event).count()
    }
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
