//! Weapons, their ammunition and their missiles. A weapon points along x, and is held at its origin.

use glam::{Affine3A, Vec2, Vec3};

use crate::Art;
use crate::mesh::Mesh;

const DARK: u16 = 0x445;
const STEEL: u16 = 0x9aa;
/// The height of the barrel above the hand.
const BORE: f32 = 3.0;
const AXIS: [f32; 3] = [0.0, 0.0, BORE];

struct Weapon {
    /// Under `models/`.
    path: &'static str,
    icon: &'static str,
    /// The model of its ammunition's box.
    ammo: Option<&'static str>,
    colour: u16,
    /// Adds all but the grip, in that colour.
    shape: fn(&mut Mesh, u16) -> &mut Mesh,
    /// Where its flash is.
    length: f32,
    /// Where its spinning part starts.
    spins_from: Option<f32>,
}

const fn weapon(names: [&'static str; 3], colour: u16, length: f32, shape: fn(&mut Mesh, u16) -> &mut Mesh) -> Weapon {
    let ammo = if names[2].is_empty() { None } else { Some(names[2]) };
    Weapon { path: names[0], icon: names[1], ammo, colour, shape, length, spins_from: None }
}

const WEAPONS: [Weapon; 13] = [
    Weapon { spins_from: Some(7.0), ..weapon(["weapons2/gauntlet/gauntlet", "gauntlet", ""], 0x5cf, 12.0, compact) },
    Weapon {
        spins_from: Some(7.0),
        ..weapon(["weapons2/machinegun/machinegun", "machinegun", "machinegunam"], 0xfd3, 21.0, compact)
    },
    Weapon { spins_from: Some(12.0), ..weapon(["weapons/vulcan/vulcan", "chaingun", "chaingunam"], 0xccd, 24.0, drum) },
    Weapon { spins_from: Some(15.0), ..weapon(["weapons2/bfg/bfg", "bfg", "bfgam"], 0x46f, 21.0, bulb) },
    weapon(["weapons2/shotgun/shotgun", "shotgun", "shotgunam"], 0xf82, 23.0, double_barrel),
    weapon(["weapons2/grenadel/grenadel", "grenade", "grenadeam"], 0x4b4, 16.0, drum),
    weapon(["weapons2/rocketl/rocketl", "rocket", "rocketam"], 0xe33, 23.0, launcher),
    weapon(["weapons2/lightning/lightning", "lightning", "lightningam"], 0xffb, 22.0, coiled),
    weapon(["weapons2/railgun/railgun", "railgun", "railgunam"], 0x4f8, 27.0, rails),
    weapon(["weapons2/plasma/plasma", "plasma", "plasmaam"], 0xc5f, 17.0, bulb),
    weapon(["weapons2/grapple/grapple", "grapple", ""], 0xa86, 22.0, coiled),
    weapon(["weapons/nailgun/nailgun", "nailgun", "nailgunam"], 0x4bb, 23.0, double_barrel),
    weapon(["weapons/proxmine/proxmine", "proxlauncher", "proxmineam"], 0xf6a, 16.0, drum),
];

pub fn add(art: &mut Art) {
    let hand: Vec<_> = (0..16).map(hand).collect();
    let mut flash = Mesh::default();
    flash.card(Vec3::X, [Vec3::Y * 6.0, Vec3::Z * 6.0]);
    for side in [Vec3::Y, Vec3::Z] {
        flash.card(Vec3::X * 5.0, [Vec3::X * 9.0, side * 3.5]);
    }
    for weapon in &WEAPONS {
        let path = format!("models/{}", weapon.path);
        let mut body = Mesh::default();
        body.paint(DARK).block([-0.5, 0.0, -1.0], [2.4, 1.8, 5.5]).tag("tag_flash", [weapon.length, 0.0, BORE]);
        (weapon.shape)(&mut body, weapon.colour);
        let mut whole = body.clone();
        if let Some(start) = weapon.spins_from {
            body.tag("tag_barrel", [start, 0.0, BORE]);
            art.model(&format!("{path}_barrel"), barrels(&mut Mesh::default(), weapon.length - start, weapon.colour));
            barrels(
                whole.place(Affine3A::from_translation([start, 0.0, BORE].into())),
                weapon.length - start,
                weapon.colour,
            );
        }
        art.model(&path, &body);
        art.model(&format!("{path}_flash"), &flash);
        art.animated_model(&format!("{path}_hand"), &hand);
        art.icon(&format!("icons/iconw_{}", weapon.icon), &whole.icon(-65.0));
        if let Some(ammo) = weapon.ammo {
            art.item(&format!("powerups/ammo/{ammo}"), &format!("icona_{}", weapon.icon), &ammo_box(weapon.colour));
        }
    }
    add_missiles(art);
}

/// Where the viewer holds a weapon: frame 0 at rest, 1 to 6 firing, 6 to 10 lowering it and 11 to 14 raising it.
fn hand(frame: usize) -> Mesh {
    let recoil = [0.0, 1.0, 0.8, 0.5, 0.25, 0.1].get(frame).unwrap_or(&0.0);
    let lowered = (1.0 - (frame as f32 - 10.5).abs() / 4.0).max(0.0);
    let place = Vec3::new(15.0 - 1.6 * recoil, -8.5, -12.5 - 11.0 * lowered);
    let mut mesh = Mesh::default();
    mesh.place(Affine3A::from_translation(place) * Affine3A::from_rotation_y(0.6 * lowered - 0.04 * recoil))
        .tag("tag_weapon", [0.0; 3]);
    mesh
}

fn barrels(mesh: &mut Mesh, length: f32, colour: u16) -> &mut Mesh {
    for Vec2 { x, y } in [0.0, 2.1, 4.2].map(Vec2::from_angle) {
        mesh.paint(STEEL).tube([0.0, x, y], &[(0.0, 0.6), (length, 0.6)]);
    }
    mesh.paint(colour).tube([0.0; 3], &[(length - 3.0, 1.9), (length - 1.8, 1.9)])
}

fn compact(mesh: &mut Mesh, colour: u16) -> &mut Mesh {
    mesh.paint(DARK)
        .block([1.5, 0.0, BORE], [11.0, 3.8, 4.0])
        .paint(colour)
        .block([2.0, 0.0, BORE + 2.0], [8.0, 2.2, 1.0]);
    mesh.paint(STEEL).block([4.0, 0.0, -0.5], [2.5, 2.0, 4.0]).glow(colour).block([3.0, 0.0, BORE], [5.0, 4.0, 0.5])
}

fn double_barrel(mesh: &mut Mesh, colour: u16) -> &mut Mesh {
    for side in [-1.0, 1.0] {
        mesh.paint(STEEL).tube([0.0, side, BORE + 0.5], &[(4.0, 1.0), (23.0, 1.0)]);
    }
    mesh.paint(DARK)
        .block([0.0, 0.0, BORE], [10.0, 4.2, 3.6])
        .paint(colour)
        .block([11.0, 0.0, BORE - 1.0], [8.0, 4.6, 2.2])
}

fn drum(mesh: &mut Mesh, colour: u16) -> &mut Mesh {
    mesh.paint(STEEL).tube(AXIS, &[(-4.0, 1.8), (14.0, 1.8), (16.0, 2.3)]);
    mesh.paint(colour).tube([0.0, 0.0, BORE - 1.0], &[(2.0, 2.8), (3.0, 3.6), (8.0, 3.6), (9.0, 2.8)])
}

fn launcher(mesh: &mut Mesh, colour: u16) -> &mut Mesh {
    mesh.paint(DARK)
        .tube(AXIS, &[(-7.0, 3.0), (-4.0, 2.3), (20.0, 2.3)])
        .paint(STEEL)
        .block([7.0, 0.0, BORE + 2.6], [9.0, 1.0, 1.2]);
    mesh.paint(colour).tube(AXIS, &[(15.0, 2.5), (17.0, 3.1), (23.0, 3.1)]).ring([4.0, 0.0, BORE], 2.4, 1.2)
}

fn coiled(mesh: &mut Mesh, colour: u16) -> &mut Mesh {
    mesh.paint(DARK)
        .block([1.0, 0.0, BORE], [10.0, 4.0, 4.0])
        .paint(STEEL)
        .tube(AXIS, &[(6.0, 1.4), (18.0, 1.0), (22.0, 0.3)]);
    [(9.0, 2.4), (12.5, 2.1), (16.0, 1.8)]
        .into_iter()
        .fold(mesh.glow(colour), |mesh, (x, radius)| mesh.ring([x, 0.0, BORE], radius, 0.9))
}

fn rails(mesh: &mut Mesh, colour: u16) -> &mut Mesh {
    for side in [-1.3, 1.3] {
        mesh.paint(STEEL).block([17.0, side, BORE], [20.0, 0.9, 2.0]);
    }
    mesh.paint(DARK)
        .block([1.5, 0.0, BORE], [13.0, 3.8, 4.0])
        .glow(colour)
        .block([9.0, 0.0, BORE + 0.6], [26.0, 1.0, 1.4]);
    mesh.block([3.0, 0.0, BORE + 2.0], [7.0, 1.0, 0.4])
}

fn bulb(mesh: &mut Mesh, colour: u16) -> &mut Mesh {
    mesh.paint(DARK).tube(AXIS, &[(-4.0, 1.6), (-2.0, 2.8), (5.0, 2.8)]).glow(colour).ball([7.5, 0.0, BORE], 3.0);
    mesh.paint(STEEL).tube(AXIS, &[(9.5, 2.8), (12.0, 2.4), (17.0, 1.2)]).ring([7.2, 0.0, BORE], 3.0, 0.8)
}

fn ammo_box(colour: u16) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.paint(colour)
        .block([0.0, 0.0, -1.0], [12.0, 16.0, 10.0])
        .paint(DARK)
        .block([0.0, 0.0, 4.5], [13.0, 17.0, 2.0]);
    for side in [-4.0, 0.0, 4.0] {
        mesh.glow(0xffd).block([0.0, side, -1.5], [12.4, 1.4, 5.5]);
    }
    mesh
}

fn add_missiles(art: &mut Art) {
    let mut rocket = Mesh::default();
    rocket
        .paint(STEEL)
        .tube([0.0; 3], &[(-7.0, 1.8), (4.0, 1.8)])
        .paint(0xe33)
        .tube([0.0; 3], &[(4.0, 1.8), (9.0, 0.2)]);
    art.model(
        "models/ammo/rocket/rocket",
        rocket.glow(0xfc5).tube([0.0; 3], &[(-16.0, 0.1), (-9.0, 2.2), (-7.0, 1.4)]),
    );
    art.model("models/weaphits/nail", Mesh::default().paint(STEEL).tube([0.0; 3], &[(-4.0, 0.6), (4.0, 0.1)]));
    for (name, colour) in [("ammo/grenade1", 0x6f4), ("weaphits/proxmine", 0xf44), ("weaphits/proxmineb", 0x48f)] {
        art.model(
            &format!("models/{name}"),
            Mesh::default().paint(DARK).ball([0.0; 3], 3.5).glow(colour).ring([0.0; 3], 3.5, 1.4),
        );
    }
}
