//! A bot's or a monster's own body at the moment of thinking, and the motion that it is asked for.

use baseq3_rules::math::Axes;
use baseq3_rules::prelude::*;
use baseq3_rules::{MoveFlags, Powerup, mask};
use fragbox_abi::{ClientNum, Contents, EntityNum, PlayerState, UserCmd};
use glam::{Vec2, Vec3};

use crate::nav::layout::Bounds;
use crate::nav::probe::{LAVA_OR_SLIME, RUN_SPEED};
use crate::view::Scene;

/// Where a bot is and what it is in.
pub(crate) struct Body<'a> {
    pub scene: &'a Scene<'a>,
    pub entity: EntityNum,
    pub state: &'a PlayerState,
    pub at: Vec3,
    pub velocity: Vec3,
    pub grounded: bool,
    /// Swimming or flying: free to move in any direction.
    pub floating: bool,
    pub submerged: bool,
    pub burning: bool,
}

impl<'a> Body<'a> {
    pub fn new(scene: &'a Scene<'a>, entity: EntityNum, state: &'a PlayerState) -> Self {
        let liquid = |height: f32| scene.arena.contents(state.origin + Vec3::Z * height) & mask::LIQUID;
        let feet = liquid(-23.0);
        let swimming = !feet.is_empty() && !liquid(1.0).is_empty();
        Self {
            scene,
            entity,
            state,
            at: state.origin,
            velocity: state.velocity,
            grounded: state.ground().is_some(),
            floating: swimming || state.has_powerup(Powerup::Flight),
            submerged: swimming && !liquid(26.0).is_empty(),
            burning: feet.intersects(LAVA_OR_SLIME),
        }
    }

    pub fn now(&self) -> i32 {
        self.scene.time
    }

    pub fn is_airborne(&self) -> bool {
        !self.grounded && !self.floating
    }

    pub fn speed(&self) -> f32 {
        self.velocity.truncate().length()
    }

    /// The horizontal way to a place.
    pub fn way_to(&self, place: Vec3) -> Vec2 {
        (place - self.at).truncate()
    }

    pub fn is_monster(&self) -> bool {
        self.entity.client().is_none()
    }

    pub fn is_friend(&self, other: &PlayerState) -> bool {
        let is_other_monster = ClientNum::new(other.client_num).is_none();
        if self.is_monster() || is_other_monster {
            return self.is_monster() && is_other_monster;
        }
        self.scene.united || (self.scene.game_type.has_teams() && other.team() == self.state.team())
    }

    /// Whether a player or a monster is one to fight.
    pub fn is_enemy(&self, entity: EntityNum, other: &PlayerState) -> bool {
        entity != self.entity && other.health() > 0 && !self.is_friend(other) && !self.scene.ignored.contains(&entity)
    }

    /// Follows a line from the eye. Gives the part of it that is free, and the entity that ends it.
    pub fn ray(&self, to: Vec3, mask: Contents) -> (f32, Option<EntityNum>) {
        let trace = self.scene.arena.trace(self.state.eye(), to, Bounds::default(), self.entity, mask);
        let hit = if trace.fraction < 1.0 { EntityNum::new(trace.entity) } else { None };
        (trace.fraction, hit)
    }

    pub fn has_sight_of(&self, place: Vec3) -> bool {
        self.ray(place, mask::OPAQUE).0 >= 1.0
    }
}

/// How a bot wants to move, whichever way it looks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    /// The direction, at most one unit long.
    pub wish: Vec3,
    pub jump: bool,
    pub crouch: bool,
    /// A direction that the move needs the bot to look in.
    pub face: Option<Vec3>,
}

impl Motion {
    pub fn along(wish: Vec2) -> Self {
        Self { wish: wish.extend(0.0), ..Self::default() }
    }

    /// Runs in a direction at a speed, leaning against any drift.
    pub fn run(body: &Body, way: Vec2, speed: f32) -> Self {
        let way = way.normalize_or_zero();
        let velocity = body.velocity.truncate();
        if speed < RUN_SPEED && velocity.dot(way) > speed + 90.0 {
            return Self::brake(body);
        }
        let drift = velocity - way * velocity.dot(way);
        Self::along((way * RUN_SPEED - drift).normalize_or_zero() * (speed / RUN_SPEED).min(1.0))
    }

    pub fn brake(body: &Body) -> Self {
        Self::along((-body.velocity.truncate() / 230.0).clamp_length_max(1.0))
    }

    /// Fills in a command's movement, for a view with these angles.
    pub fn press_keys(&self, body: &Body, view: Vec3, command: &mut UserCmd) {
        let flat = Axes::from_angles(Vec3::Y * view.y);
        let mut keys = Vec3::new(self.wish.dot(flat.forward), self.wish.dot(flat.right), 0.0);
        if body.floating {
            // Here forward follows the pitch, which the up key has to make good.
            let forward = Axes::from_angles(view).forward;
            keys.x /= forward.truncate().length().max(0.2);
            keys.z = self.wish.z - keys.x * forward.z;
        }
        let keys = keys * (127.0 * self.wish.length() / keys.abs().max_element().max(1e-6));
        command.forward = keys.x as i8;
        command.right = keys.y as i8;
        command.up = keys.z as i8;
        if self.jump && (body.floating || !body.state.move_flags().contains(MoveFlags::JUMP_HELD)) {
            command.up = 127;
        } else if self.crouch {
            command.up = -127;
        }
    }
}
