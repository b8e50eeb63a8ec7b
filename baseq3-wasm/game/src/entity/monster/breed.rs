//! Describing a kind of monster.

use baseq3_bots::{Instinct, Quarry};

use crate::prelude::*;

/// How far from its eye a monster's claws reach.
const MELEE_REACH: f32 = 64.0;
/// From how far a monster shoots, unless its breed says otherwise.
const SHOOTING_REACH: f32 = 700.0;

/// A kind of monster, for [`Blueprint::monster`]. At first it has a player's health and speed, and does no harm.
///
/// A monster has a player's size, and moves by a player's rules. Times are in milliseconds.
///
/// ```ignore
/// const GHOUL: Breed = Breed::new("Ghoul", "skelebot").health(60).speed(260).melee(15, 800);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Breed {
    pub(super) name: &'static str,
    pub(super) model: &'static str,
    pub(in crate::entity) health: i32,
    pub(super) means: Option<&'static NewMeans>,
    pub(super) nature: Nature,
}

/// What a monster keeps of its breed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Nature {
    pub speed: i32,
    pub skill: f32,
    pub weapon: Weapon,
    pub attack: Attack,
    pub reach: f32,
    /// From one attack to the next.
    pub interval: i32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Attack {
    None,
    Melee { damage: i32 },
    Bullet { damage: i32 },
    Missile(Ballistics),
}

impl Breed {
    /// Obituaries give its `name`, and no other breed may have it. `model` is a player model, as in `sarge` or
    /// `sarge/red`. A client that lacks it shows its default one.
    pub const fn new(name: &'static str, model: &'static str) -> Self {
        let nature = Nature {
            speed: 320,
            skill: 3.0,
            weapon: Weapon::None,
            attack: Attack::None,
            reach: MELEE_REACH,
            interval: 1000,
        };
        Self { name, model, health: 100, means: None, nature }
    }

    /// With this much health.
    pub const fn health(mut self, health: i32) -> Self {
        assert!(health > 0, "a monster needs some health");
        self.health = health;
        self
    }

    /// Running at this many units a second, from 60 to 480. Where its way needs a player's 320, as in a leap, it has that.
    pub const fn speed(mut self, speed: i32) -> Self {
        assert!(60 <= speed && speed <= 480, "a monster's speed is from 60 to 480");
        self.nature.speed = speed;
        self
    }

    /// Reacting and aiming like a bot of this skill, from 1 to 5. It is 3 otherwise.
    pub const fn skill(mut self, skill: f32) -> Self {
        self.nature.skill = skill;
        self
    }

    /// Striking whoever is within an arm's length, once in each `interval`.
    pub const fn melee(self, damage: i32, interval: i32) -> Self {
        self.attacking(Attack::Melee { damage }, MELEE_REACH, interval)
    }

    /// Firing a machinegun's bullet in each `interval`.
    pub const fn bullets(self, damage: i32, interval: i32) -> Self {
        self.attacking(Attack::Bullet { damage }, SHOOTING_REACH, interval).holding(Weapon::Machinegun)
    }

    /// Launching a missile in each `interval`, from that missile's weapon.
    pub const fn missiles(self, ballistics: Ballistics, interval: i32) -> Self {
        self.attacking(Attack::Missile(ballistics), SHOOTING_REACH, interval).holding(ballistics.weapon)
    }

    /// Attacking from up to this far. Give it after the attack, which sets 64 for a blow and 700 for a shot.
    pub const fn reach(mut self, reach: f32) -> Self {
        self.nature.reach = reach;
        self
    }

    /// Seen with this weapon, which flashes and sounds as it attacks; [`Weapon::None`] for empty hands. Give it after
    /// the attack.
    pub const fn holding(mut self, weapon: Weapon) -> Self {
        self.nature.weapon = weapon;
        self
    }

    /// With a means of death of its own. Without one a blow counts as the gauntlet's, and a bullet as the machinegun's.
    pub const fn kills_by(mut self, means: &'static NewMeans) -> Self {
        self.means = Some(means);
        self
    }

    const fn attacking(mut self, attack: Attack, reach: f32, interval: i32) -> Self {
        self.nature = Nature { attack, reach, interval, ..self.nature };
        self
    }
}

impl Nature {
    /// Without what a dialect's clients would drop out on seeing.
    pub fn fitted_to(mut self, dialect: Dialect) -> Self {
        if !self.weapon.exists_in(dialect) {
            self.weapon = Weapon::None;
        }
        if let Attack::Missile(ballistics) = &mut self.attack
            && !ballistics.weapon.exists_in(dialect)
        {
            ballistics.weapon = Weapon::RocketLauncher;
        }
        self
    }

    pub fn missile(&self) -> Option<&Ballistics> {
        match &self.attack {
            Attack::Missile(ballistics) => Some(ballistics),
            _ => None,
        }
    }

    pub fn instinct(&self, quarry: Quarry) -> Instinct {
        let missile = self.missile();
        Instinct {
            quarry,
            skill: self.skill.into(),
            reach: self.reach,
            missile_speed: missile.map(|missile| missile.speed.max(1.0)),
            lobbed: missile.is_some_and(|missile| missile.is_thrown),
            splash: missile.map_or(0.0, |missile| missile.splash_radius),
        }
    }
}
