//! What each weapon, its missile and its impact look and sound like.

use super::{Takes, middle, model, model_file, shader, sound};
use crate::prelude::*;

const FIRE: Vec3 = Vec3::new(1.0, 0.75, 0.0);
const YELLOW: Vec3 = Vec3::new(1.0, 1.0, 0.0);
const ELECTRIC: Vec3 = Vec3::new(0.6, 0.6, 1.0);

/// The sounds are under `sound/weapons/`.
#[derive(Clone, Copy, Default)]
pub(super) struct Names {
    pub model: &'static str,
    pub icon: &'static str,
    light: Vec3,
    shot: &'static str,
    idle: &'static str,
    firing: &'static str,
    casing: &'static str,
    missile: &'static str,
    flight: &'static str,
}

pub(super) fn names(weapon: Weapon) -> Names {
    let gun = |model, icon, shot, light| Names { model, icon, shot, light, ..Names::default() };
    let (bullet, shell) = ("weapons2/shells/m_shell", "weapons2/shells/s_shell");
    match weapon {
        Weapon::None => Names::default(),
        Weapon::Gauntlet => {
            Names { firing: "melee/fstrun", ..gun("weapons2/gauntlet/gauntlet", "gauntlet", "melee/fstatck", ELECTRIC) }
        }
        Weapon::Machinegun => Names {
            casing: bullet,
            ..gun("weapons2/machinegun/machinegun", "machinegun", "machinegun/machgf#b", YELLOW)
        },
        Weapon::Shotgun => {
            Names { casing: shell, ..gun("weapons2/shotgun/shotgun", "shotgun", "shotgun/sshotf1b", YELLOW) }
        }
        Weapon::GrenadeLauncher => {
            Names { missile: "ammo/grenade1", ..gun("weapons2/grenadel/grenadel", "grenade", "grenade/grenlf1a", FIRE) }
        }
        Weapon::RocketLauncher => Names {
            missile: "ammo/rocket/rocket",
            flight: "rocket/rockfly",
            ..gun("weapons2/rocketl/rocketl", "rocket", "rocket/rocklf1a", FIRE)
        },
        Weapon::Lightning => Names {
            idle: "melee/fsthum",
            firing: "lightning/lg_hum",
            ..gun("weapons2/lightning/lightning", "lightning", "lightning/lg_fire", ELECTRIC)
        },
        Weapon::Railgun => {
            Names { idle: "railgun/rg_hum", ..gun("weapons2/railgun/railgun", "railgun", "railgun/railgf1a", FIRE) }
        }
        Weapon::Plasmagun => {
            Names { flight: "plasma/lasfly", ..gun("weapons2/plasma/plasma", "plasma", "plasma/hyprbf1a", ELECTRIC) }
        }
        Weapon::Bfg => Names {
            idle: "bfg/bfg_hum",
            missile: "weaphits/bfg",
            flight: "rocket/rockfly",
            ..gun("weapons2/bfg/bfg", "bfg", "bfg/bfg_fire", Vec3::new(1.0, 0.7, 1.0))
        },
        Weapon::GrapplingHook => Names {
            missile: "ammo/hook/hook",
            ..gun("weapons2/grapple/grapple", "grapple", "grapple/grapfire", ELECTRIC)
        },
        Weapon::Nailgun => {
            Names { missile: "weaphits/nail", ..gun("weapons/nailgun/nailgun", "nailgun", "nailgun/wnalfire", FIRE) }
        }
        Weapon::ProxLauncher => Names {
            missile: "weaphits/proxmine",
            ..gun("weapons/proxmine/proxmine", "proxlauncher", "proxmine/wstbfire", FIRE)
        },
        Weapon::Chaingun => Names {
            casing: bullet,
            firing: "vulcan/wvulfire",
            ..gun("weapons/vulcan/vulcan", "chaingun", "vulcan/vulcanf#b", YELLOW)
        },
    }
}

/// What is seen where a shot lands.
#[derive(Clone, Copy, Default)]
pub(crate) enum Blast {
    #[default]
    None,
    /// Lies against the wall.
    Flat(Model, Shader),
    /// Grows, and lights its surroundings.
    Ball { shader: Shader, duration: i32 },
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Impact {
    pub blast: Blast,
    pub sound: Takes,
    pub mark: Shader,
    pub mark_radius: f32,
}

fn impact(weapon: Weapon) -> Impact {
    let flat = |shape: &str, name| Blast::Flat(model(&format!("weaphits/{shape}")), shader(name));
    let ball = |name, duration| Blast::Ball { shader: shader(name), duration };
    let (blast, sound, mark, mark_radius) = match weapon {
        Weapon::Machinegun | Weapon::Chaingun => (flat("bullet", "bulletExplosion"), "machinegun/ric#", "bullet", 8.0),
        Weapon::Shotgun => (flat("bullet", "bulletExplosion"), "", "bullet", 4.0),
        Weapon::GrenadeLauncher => (ball("grenadeExplosion", 600), "rocket/rocklx1a", "burn_med", 64.0),
        Weapon::ProxLauncher => (ball("grenadeExplosion", 600), "proxmine/wstbexpl", "burn_med", 64.0),
        Weapon::RocketLauncher => (ball("rocketExplosion", 1000), "rocket/rocklx1a", "burn_med", 64.0),
        Weapon::Bfg => (ball("bfgExplosion", 600), "rocket/rocklx1a", "burn_med", 32.0),
        Weapon::Railgun => (flat("ring02", "railExplosion"), "plasma/plasmx1a", "plasma", 24.0),
        Weapon::Plasmagun => (flat("ring02", "plasmaExplosion"), "plasma/plasmx1a", "plasma", 16.0),
        Weapon::Nailgun => (Blast::None, "nailgun/wnalimpl", "hole_lg", 12.0),
        // The lightning gun's impacts name no weapon.
        Weapon::None | Weapon::Lightning => (Blast::None, "lightning/lg_hit#", "hole_lg", 12.0),
        Weapon::Gauntlet | Weapon::GrapplingHook => return Impact::default(),
    };
    let sound = Takes::load(&format!("weapons/{sound}"));
    let mark = shader(&format!("gfx/damage/{mark}_mrk"));
    Impact { blast, sound, mark, mark_radius }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct WeaponMedia {
    pub model: Model,
    /// The middle of `model`, about which it turns as an item.
    pub middle: Vec3,
    pub barrel: Model,
    pub flash: Model,
    /// Has no surfaces, only the tag that moves the weapon in the first person.
    pub hand: Model,
    pub casing: Model,
    pub missile: Model,
    pub light: Vec3,
    pub shot: Takes,
    pub idle: Sound,
    pub firing: Sound,
    pub flight: Sound,
    pub impact: Impact,
}

impl WeaponMedia {
    /// With a mod's model in place of its own, unless that file is missing.
    pub fn with_model(self, path: &str) -> Self {
        let Some(model) = model_file(path).found() else { return self };
        let part = |suffix: &str| model_file(&format!("{}{suffix}.md3", path.trim_end_matches(".md3")));
        Self {
            model,
            middle: middle(model),
            barrel: part("_barrel"),
            flash: part("_flash").found().unwrap_or(self.flash),
            hand: part("_hand").found().unwrap_or(self.hand),
            ..self
        }
    }

    pub fn load(weapon: Weapon) -> Self {
        let names = names(weapon);
        let part = |suffix: &str| model(&format!("{}{suffix}", names.model));
        let [idle, firing, flight] =
            [names.idle, names.firing, names.flight].map(|name| sound(&format!("weapons/{name}")));
        Self {
            model: part(""),
            middle: part("").found().map_or(Vec3::ZERO, middle),
            barrel: part("_barrel"),
            flash: part("_flash"),
            hand: part("_hand").found().unwrap_or_else(|| model("weapons2/shotgun/shotgun_hand")),
            casing: model(names.casing),
            missile: model(names.missile),
            light: names.light,
            shot: Takes::load(&format!("weapons/{}", names.shot)),
            idle,
            firing,
            flight,
            impact: impact(weapon),
        }
    }
}
