//! The three monsters, their voices, and the icons of the deaths that they deal.

use fragbox_artgen::{Affine3A, Art, Colour, Figure, Finish, Mesh, Part, Picture, Vec2, hiss, tone};

const BONE: u16 = 0xeec;
const SINEW: u16 = 0x533;
const STONE: u16 = 0x666;
const ACID: u16 = 0x8f2;
const EYE: u16 = 0xf30;

/// Each with the pitch of its voice, in hertz.
const MONSTERS: [(Figure, f32); 3] = [
    (Figure { name: "horde_ghoul", colour: 0x9a8, footsteps: "flesh", neck: [7.0, 0.0, 14.0], draw: ghoul }, 320.0),
    (Figure { name: "horde_spitter", colour: 0x84a, footsteps: "flesh", neck: [3.0, 0.0, 17.0], draw: spitter }, 520.0),
    (Figure { name: "horde_brute", colour: 0xb43, footsteps: "boot", neck: [5.0, 0.0, 17.0], draw: brute }, 90.0),
];

/// A player model's sounds, each with its length in seconds.
const CRIES: [(&str, f32); 13] = [
    ("death1", 0.9),
    ("death2", 0.7),
    ("death3", 1.1),
    ("jump1", 0.15),
    ("pain25_1", 0.35),
    ("pain50_1", 0.3),
    ("pain75_1", 0.25),
    ("pain100_1", 0.2),
    ("falling1", 1.0),
    ("gasp", 0.4),
    ("drown", 0.6),
    ("fall1", 0.2),
    ("taunt", 0.8),
];

pub fn add(art: &mut Art) {
    for (figure, pitch) in &MONSTERS {
        art.figure(figure);
        for (cry, length) in CRIES {
            let growl = |time: f32| tone(time, *pitch, -0.5 * pitch / length) * (0.5 + 0.3 * hiss(time, 70.0));
            art.sound(&format!("sound/player/{}/{cry}", figure.name), length, growl);
        }
    }
    let slashes = |at: Vec2| {
        let nearest =
            [-0.45, 0.0, 0.45].map(|offset| (at.x + 0.4 * at.y - offset).abs()).into_iter().fold(1.0, f32::min);
        nearest - 0.16 * (1.0 - 1.4 * at.y * at.y)
    };
    art.icon("icons/horde/claws", &Picture::badge(64, Colour(0xe33), slashes));
    let drop = |at: Vec2| (at.distance(Vec2::Y * 0.3) - 0.5).min((at.x.abs() - 0.45 * (at.y + 0.85)).max(at.y - 0.1));
    art.icon("icons/horde/acid", &Picture::badge(64, Colour(ACID), drop));
    art.sound("sound/horde/sizzle", 0.8, |time| 0.4 * hiss(time, 9000.0) * hiss(time, 40.0));
}

/// A cone from a place, which points ahead once it is pitched up by so many radians.
fn spike(mesh: &mut Mesh, at: [f32; 3], pitch: f32, length: f32) -> &mut Mesh {
    let placement = Affine3A::from_translation(at.into()) * Affine3A::from_rotation_y(-pitch);
    mesh.paint(BONE).within(placement, |mesh| mesh.tube([0.0; 3], &[(0.0, length / 6.0), (length, 0.1)]))
}

fn eyes(mesh: &mut Mesh, colour: u16, [x, y, z]: [f32; 3]) -> &mut Mesh {
    mesh.glow(colour).block([x, y, z], [1.5, 2.0, 1.2]).block([x, -y, z], [1.5, 2.0, 1.2])
}

/// The parts that all three have alike, but for their girth.
fn limb(mesh: &mut Mesh, part: Part, skin: u16, girth: f32) -> &mut Mesh {
    mesh.finish(Finish::Livery, skin);
    match part {
        Part::Hips => mesh.paint(SINEW).block([0.0; 3], [girth + 3.0, girth + 7.0, 5.0]),
        Part::Thigh => mesh.block([0.0, 0.0, -6.5], [girth + 1.0, girth, 13.0]),
        Part::Shin => mesh.paint(SINEW).block([0.0, 0.0, -6.5], [girth - 1.0, girth - 1.0, 14.0]),
        Part::Foot => mesh.block([2.0, 0.0, -0.8], [girth + 6.0, girth, 2.4]),
        Part::Shoulder => mesh.block([0.0; 3], [girth + 1.0, girth + 2.0, girth]),
        Part::UpperArm(length) | Part::Forearm(length) => {
            mesh.block([0.0; 3], [length + 2.0, girth - 1.0, girth - 1.0])
        }
        Part::Chest | Part::Head => mesh,
    }
}

fn ghoul(mesh: &mut Mesh, part: Part, skin: u16) -> &mut Mesh {
    limb(mesh, part, skin, 3.8);
    match part {
        Part::Chest => {
            mesh.block([1.5, 0.0, 12.5], [9.0, 16.0, 7.0]).paint(SINEW).block([-0.5, 0.0, 5.0], [4.0, 6.0, 10.0]);
            mesh.paint(BONE).block([1.0, 0.0, 7.5], [7.0, 11.0, 1.0]).block([0.5, 0.0, 5.0], [6.0, 9.0, 1.0]);
            spike(spike(mesh, [-2.0, 0.0, 15.0], 2.0, 8.0), [-2.5, 0.0, 11.0], 2.7, 7.0)
        }
        Part::Forearm(length) => {
            [-1.3, 1.3].into_iter().fold(mesh, |mesh, side| spike(mesh, [length / 2.0, side, 0.0], -0.3, 8.0))
        }
        Part::Head => {
            mesh.block([1.0, 0.0, 4.5], [8.0, 6.5, 6.0]).paint(BONE).block([2.5, 0.0, 0.3], [6.0, 4.5, 1.4]);
            eyes(mesh, EYE, [4.6, 1.7, 5.0])
        }
        _ => mesh,
    }
}

fn spitter(mesh: &mut Mesh, part: Part, skin: u16) -> &mut Mesh {
    limb(mesh, part, skin, 4.5);
    match part {
        Part::Chest => {
            mesh.ball([1.0, 0.0, 9.5], 8.5);
            mesh.glow(ACID).ball([-7.0, 0.0, 14.0], 6.0).ball([6.0, 0.0, 6.0], 4.0)
        }
        Part::Head => {
            mesh.ball([0.0, 0.0, 4.0], 4.8).tube([0.0, 0.0, 2.5], &[(3.0, 1.8), (8.0, 1.4), (10.0, 2.6)]);
            eyes(mesh.glow(ACID).ring([10.0, 0.0, 2.5], 2.0, 1.0), ACID, [3.6, 2.2, 6.0])
        }
        _ => mesh,
    }
}

fn brute(mesh: &mut Mesh, part: Part, skin: u16) -> &mut Mesh {
    limb(mesh, part, skin, 8.0);
    match part {
        Part::Chest => {
            mesh.block([0.0, 0.0, 12.0], [16.0, 20.0, 14.0]).block([1.0, 0.0, 3.0], [13.0, 15.0, 7.0]);
            mesh.paint(STONE)
                .block([-4.0, 0.0, 18.0], [11.0, 16.0, 8.0])
                .glow(EYE)
                .block([8.0, 0.0, 11.0], [1.0, 2.0, 9.0])
        }
        Part::Shoulder => spike(mesh.paint(STONE).block([0.0, 0.0, 3.0], [11.0, 11.0, 6.0]), [0.0, 0.0, 6.0], 1.6, 9.0),
        Part::Forearm(length) => mesh.paint(STONE).block([length / 2.0, 0.0, 0.0], [8.0; 3]),
        Part::Head => {
            eyes(mesh.block([1.0, 0.0, 3.0], [8.0, 8.0, 7.0]), 0xfd4, [4.6, 2.0, 4.0]);
            [-3.5, 3.5].into_iter().fold(mesh, |mesh, side| spike(mesh, [1.0, side, 5.5], 1.0, 8.0))
        }
        _ => mesh,
    }
}
