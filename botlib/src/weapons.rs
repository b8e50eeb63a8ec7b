//! The weapon config, and choosing a weapon.

use std::rc::Rc;

use bytemuck::{Pod, Zeroable};
use fragbox_abi::Vec3;

use crate::fields::{Field, Record, TextField};
use crate::host::from_field;
use crate::script::{Mistake, Parsed, Tokens};
use crate::weights::{Inventory, PairedWeights, Weights};

#[doc(alias = "projectileinfo_t")]
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Projectile {
    name: TextField,
    model: TextField,
    flags: i32,
    gravity: f32,
    damage: i32,
    radius: f32,
    visible_damage: i32,
    damage_type: i32,
    health_increase: i32,
    push: f32,
    detonation: f32,
    bounce: f32,
    bounce_friction: f32,
    bounce_stop: f32,
}

/// The library uses only the number and the name. The rest is for the game.
#[doc(alias = "weaponinfo_t")]
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Weapon {
    valid: i32,
    number: i32,
    name: TextField,
    model: TextField,
    level: i32,
    weapon_index: i32,
    flags: i32,
    projectile_name: TextField,
    projectile_count: i32,
    horizontal_spread: f32,
    vertical_spread: f32,
    speed: f32,
    acceleration: f32,
    recoil: Vec3,
    offset: Vec3,
    angle_offset: Vec3,
    extra_z_velocity: f32,
    ammo_amount: i32,
    ammo_index: i32,
    activate: f32,
    reload: f32,
    spin_up: f32,
    spin_down: f32,
    projectile: Projectile,
}

const _: () = assert!(size_of::<Projectile>() == 208 && size_of::<Weapon>() == 552);

impl Record for Projectile {
    fn field(&mut self, name: &[u8]) -> Option<&mut dyn Field> {
        Some(match name {
            b"name" => &mut self.name,
            b"model" => &mut self.model,
            b"flags" => &mut self.flags,
            b"gravity" => &mut self.gravity,
            b"damage" => &mut self.damage,
            b"radius" => &mut self.radius,
            b"visdamage" => &mut self.visible_damage,
            b"damagetype" => &mut self.damage_type,
            b"healthinc" => &mut self.health_increase,
            b"push" => &mut self.push,
            b"detonation" => &mut self.detonation,
            b"bounce" => &mut self.bounce,
            b"bouncefric" => &mut self.bounce_friction,
            b"bouncestop" => &mut self.bounce_stop,
            _ => return None,
        })
    }
}

impl Record for Weapon {
    fn field(&mut self, name: &[u8]) -> Option<&mut dyn Field> {
        Some(match name {
            b"number" => &mut self.number,
            b"name" => &mut self.name,
            b"model" => &mut self.model,
            b"level" => &mut self.level,
            b"weaponindex" => &mut self.weapon_index,
            b"flags" => &mut self.flags,
            b"projectile" => &mut self.projectile_name,
            b"numprojectiles" => &mut self.projectile_count,
            b"hspread" => &mut self.horizontal_spread,
            b"vspread" => &mut self.vertical_spread,
            b"speed" => &mut self.speed,
            b"acceleration" => &mut self.acceleration,
            b"recoil" => &mut self.recoil,
            b"offset" => &mut self.offset,
            b"angleoffset" => &mut self.angle_offset,
            b"extrazvelocity" => &mut self.extra_z_velocity,
            b"ammoamount" => &mut self.ammo_amount,
            b"ammoindex" => &mut self.ammo_index,
            b"activate" => &mut self.activate,
            b"reload" => &mut self.reload,
            b"spinup" => &mut self.spin_up,
            b"spindown" => &mut self.spin_down,
            _ => return None,
        })
    }
}

/// The weapons, by number. An empty slot is all zeros.
#[doc(alias = "weaponconfig_t")]
#[derive(Default)]
pub struct Weapons(Vec<Weapon>);

impl Weapons {
    pub fn parse(tokens: &mut Tokens, slots: usize) -> Parsed<Self> {
        let mut weapons = vec![Weapon::zeroed(); slots];
        let mut projectiles = Vec::new();
        while !tokens.is_at_end() {
            if tokens.accept("projectileinfo") {
                projectiles.push(Projectile::parse(tokens)?);
            } else if tokens.accept("weaponinfo") {
                let weapon = Weapon::parse(tokens)?;
                let slot = weapons.get_mut(weapon.number as usize);
                *slot.ok_or(Mistake::Invalid("a weapon's number is out of range"))? = Weapon { valid: 1, ..weapon };
            } else {
                return Err(tokens.unexpected("weaponinfo or projectileinfo"));
            }
        }
        for weapon in weapons.iter_mut().filter(|weapon| weapon.valid != 0) {
            if weapon.name[0] == 0 || weapon.projectile_name[0] == 0 {
                return Err(Mistake::Invalid("a weapon lacks its name or its projectile"));
            }
            let projectile = projectiles.iter().find(|projectile| projectile.name == weapon.projectile_name);
            weapon.projectile =
                *projectile.ok_or_else(|| Mistake::UnknownProjectile(from_field(&weapon.projectile_name).into()))?;
        }
        Ok(Self(weapons))
    }

    /// Number 0 is no weapon.
    pub fn get(&self, number: i32) -> Option<Weapon> {
        if number > 0 { self.0.get(number as usize).copied() } else { None }
    }

    pub fn pair(&self, weights: Rc<Weights>) -> PairedWeights {
        PairedWeights::new(weights, self.0.iter().map(|weapon| from_field(&weapon.name)))
    }

    /// The number of the weapon with the highest weight above 0, or else 0.
    #[doc(alias = "BotChooseBestFightWeapon")]
    pub fn choose(&self, weights: &PairedWeights, inventory: Inventory) -> i32 {
        let mut best = 0;
        let mut best_score = 0.0;
        for weapon in self.0.iter().filter(|weapon| weapon.valid != 0) {
            let score = weights.get(weapon.number as usize).map_or(0.0, |weight| weight.evaluate(inventory, None));
            if score > best_score {
                best = weapon.number;
                best_score = score;
            }
        }
        best
    }
}
