//! The player: a robot in three models, posed by joint angles for each of baseq3's animations.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::fmt::Write;

use glam::{Affine3A, Vec3};

use crate::Art;
use crate::hud::floating;
use crate::mesh::{Finish, Mesh};
use crate::picture::{Colour, Picture};

/// The model that every cgame falls back to.
const FOLDER: &str = "models/players/sarge";
const SKINS: [(&str, u16); 3] = [("default", 0xf92), ("red", 0xf33), ("blue", 0x47f)];
const FRAME: u16 = 0x556;
const PLATE: u16 = 0xccd;
const LIMB: f32 = 13.0;
/// Of the hips above the origin when standing. The soles are 24 below it.
const HIPS: f32 = 4.0;

#[derive(Clone, Copy, Default)]
struct Pose {
    /// How far the hips have sunk.
    sunk: f32,
    /// Of the whole body, forwards, in radians.
    pitch: f32,
    roll: f32,
    /// For each leg, how far its thigh is swung forwards and its knee bent.
    legs: [(f32, f32); 2],
    /// How far the arms are lowered from their aim.
    lowered: f32,
    /// How far the weapon is thrust out.
    thrust: f32,
}

/// Its frames, how many of them loop, frames a second, and the pose at each fraction of the way through.
type Animation = (usize, usize, u32, fn(f32) -> Pose);

/// The deaths, each followed by its corpse. Both halves of the body have them.
const DEATHS: [Animation; 6] = [
    (8, 0, 14, |t| fall(t, -1.0, 0.0)),
    (1, 0, 14, |_| fall(1.0, -1.0, 0.0)),
    (8, 0, 14, |t| fall(t, 1.0, 0.0)),
    (1, 0, 14, |_| fall(1.0, 1.0, 0.0)),
    (8, 0, 14, |t| fall(t, -0.2, 1.0)),
    (1, 0, 14, |_| fall(1.0, -0.2, 1.0)),
];

/// Gesture, attack, gauntlet attack, drop, raise, stand and gauntlet stand.
const TORSO: [Animation; 7] = [
    (10, 0, 5, |t| arms(-1.3 * (t * PI).sin(), 0.0)),
    (6, 0, 15, |t| arms(-0.1 * (1.0 - t), 2.0 * (t - 1.0))),
    (6, 0, 15, |t| arms(0.0, 4.0 * (t * PI).sin())),
    (5, 0, 20, |t| arms(t, 0.0)),
    (4, 0, 20, |t| arms(1.0 - t, 0.0)),
    (1, 0, 15, |_| arms(0.0, 0.0)),
    (1, 0, 15, |_| arms(0.2, 0.0)),
];

/// Creep, walk, run, run backwards, swim, jump, land, jump back, land back, idle, idle crouched and turn.
const LEGS: [Animation; 12] = [
    (8, 8, 16, |t| stride(t, 0.3, 1.15)),
    (10, 10, 16, |t| stride(t, 0.45, 0.1)),
    (10, 10, 18, |t| stride(t, 0.85, 0.2)),
    (10, 10, 18, |t| stride(1.0 - t, 0.65, 0.2)),
    (8, 8, 10, |t| Pose { pitch: 0.5, ..stride(t, 0.4, 0.0) }),
    (5, 0, 15, |t| Pose { legs: [(0.9 * t, 1.2 * t), (-0.3 * t, 0.8 * t)], ..Pose::default() }),
    (4, 0, 20, |t| stride(0.0, 0.0, 0.7 - 0.6 * t)),
    (5, 0, 15, |t| Pose { legs: [(0.2 * t, 0.9 * t), (0.8 * t, t)], ..Pose::default() }),
    (4, 0, 20, |t| stride(0.0, 0.0, 0.7 - 0.6 * t)),
    (6, 6, 4, |t| stride(0.25, 0.1, 0.17 + 0.04 * (t * TAU).sin())),
    (1, 0, 15, |_| stride(0.25, 0.1, 1.15)),
    (6, 6, 15, |t| stride(t, 0.2, 0.15)),
];

fn fall(t: f32, forwards: f32, sideways: f32) -> Pose {
    let angle = t * t * FRAC_PI_2;
    let buckle = (t * PI).sin();
    let legs = [(0.7 * buckle + 0.2 * t, 1.4 * buckle + 0.3 * t), (0.4 * buckle, buckle)];
    Pose {
        sunk: 23.0 * t * t.sqrt(),
        pitch: angle * forwards,
        roll: angle * sideways,
        legs,
        lowered: 1.3 * t,
        thrust: 0.0,
    }
}

fn arms(lowered: f32, thrust: f32) -> Pose {
    Pose { lowered, thrust, ..Pose::default() }
}

fn stride(t: f32, swing: f32, squat: f32) -> Pose {
    let leg = |phase: f32| (squat + swing * phase.sin(), 2.0 * squat + 1.4 * swing * phase.cos().max(0.0));
    Pose { sunk: 2.0 * LIMB * (1.0 - squat.cos()), legs: [leg(t * TAU), leg(t * TAU + PI)], ..Pose::default() }
}

pub fn add(art: &mut Art) {
    let poses = |own: &'static [Animation]| {
        DEATHS.iter().chain(own).flat_map(|&(count, looping, _, pose)| {
            let steps = if looping > 0 { count } else { (count - 1).max(1) };
            (0..count).map(move |frame| pose(frame as f32 / steps as f32))
        })
    };
    art.animated_model(&format!("{FOLDER}/lower"), &poses(&LEGS).map(lower).collect::<Vec<_>>());
    art.animated_model(&format!("{FOLDER}/upper"), &poses(&TORSO).map(upper).collect::<Vec<_>>());
    art.model(&format!("{FOLDER}/head"), &head(PLATE));
    let mut config = "sex n\nfootsteps mech\n".to_owned();
    let mut first = 0;
    for (count, looping, rate, _) in DEATHS.iter().chain(&TORSO).chain(&LEGS) {
        writeln!(config, "{first} {count} {looping} {rate}").expect("a string takes any write");
        first += count;
    }
    art.file(format!("{FOLDER}/animation.cfg"), config);
    for (skin, colour) in SKINS {
        let livery = format!("{FOLDER}/{skin}");
        art.picture(&livery, &Picture::square(2, |_| Colour(colour).rgb().extend(1.0)));
        let lines = [Finish::Paint.names(), Finish::Glow.names(), [Finish::Livery.names()[0], &livery]]
            .map(|pair| pair.join(","));
        for part in ["lower", "upper", "head"] {
            art.file(format!("{FOLDER}/{part}_{skin}.skin"), lines.join("\n"));
        }
        floating(art, &format!("{FOLDER}/icon_{skin}"), &head(colour).icon(20.0));
    }
}

/// Moves along, then swings what hangs there forwards.
fn joint(from: Affine3A, at: [f32; 3], swing: f32) -> Affine3A {
    from * Affine3A::from_translation(at.into()) * Affine3A::from_rotation_y(-swing)
}

fn lower(pose: Pose) -> Mesh {
    let hips =
        joint(Affine3A::IDENTITY, [0.0, 0.0, HIPS - pose.sunk], -pose.pitch) * Affine3A::from_rotation_x(pose.roll);
    let mut mesh = Mesh::default();
    mesh.place(hips).paint(FRAME).block([0.0; 3], [8.0, 12.0, 5.0]).tag("tag_torso", [0.0, 0.0, 1.0]);
    for ((swing, bend), side) in pose.legs.into_iter().zip([4.2, -4.2]) {
        let thigh = joint(hips, [0.0, side, 0.0], swing);
        let shin = joint(thigh, [0.0, 0.0, -LIMB], -bend);
        mesh.place(thigh).finish(Finish::Livery, PLATE).block([0.0, 0.0, -6.5], [7.0, 6.0, 11.0]);
        mesh.place(shin).paint(FRAME).block([0.0; 3], [5.0; 3]).paint(PLATE).block([0.0, 0.0, -7.0], [6.0, 5.5, 10.0]);
        mesh.place(joint(shin, [0.0, 0.0, -LIMB], (bend - swing) * 0.8))
            .paint(FRAME)
            .block([1.5, 0.0, -0.3], [11.0, 6.0, 3.4]);
    }
    mesh
}

fn upper(pose: Pose) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.paint(FRAME).block([0.0, 0.0, 3.0], [7.0, 9.0, 6.0]).block([-6.5, 0.0, 11.0], [4.0, 11.0, 10.0]);
    mesh.finish(Finish::Livery, PLATE).block([0.0, 0.0, 11.5], [10.0, 15.0, 11.0]);
    mesh.glow(0x8ff)
        .block([-1.5, 0.0, 12.0], [14.4, 4.0, 2.0])
        .tag("tag_head", [0.0, 0.0, 17.5])
        .tag("tag_flag", [-9.0, 0.0, 4.0]);
    let shoulders = joint(Affine3A::IDENTITY, [0.0, 0.0, 14.5], -pose.lowered);
    let grip = Vec3::new(10.0 + pose.thrust, -5.0, -5.0);
    for (side, hand) in [(-1.0, grip), (1.0, grip + Vec3::new(6.0, 2.0, 1.0))] {
        let shoulder = Vec3::Y * side * 10.0;
        let elbow = Vec3::new(hand.x / 3.0, side * 9.0, -7.0);
        mesh.place(shoulders).paint(PLATE).block(shoulder.into(), [8.0, 6.0, 6.5]);
        for (from, to, colour, width) in [(shoulder, elbow, FRAME, 3.6), (elbow, hand, PLATE, 4.2)] {
            let along = glam::Quat::from_rotation_arc(Vec3::X, (to - from).normalize());
            mesh.place(shoulders * Affine3A::from_rotation_translation(along, from.midpoint(to)));
            mesh.paint(colour).block([0.0; 3], [from.distance(to) + 2.0, width, width]);
        }
    }
    mesh.place(shoulders).tag("tag_weapon", grip.into());
    mesh
}

fn head(livery: u16) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.paint(PLATE).block([0.0, 0.0, 4.5], [8.5, 8.0, 8.0]).paint(FRAME).block([0.0, 0.0, 4.5], [4.0, 9.6, 4.0]);
    mesh.block([3.0, 0.0, 1.8], [3.0, 4.0, 1.6]).glow(0x8ff).block([3.0, 0.0, 5.3], [3.0, 6.6, 1.8]);
    mesh.finish(Finish::Livery, livery).block([0.0, 0.0, 8.3], [9.5, 8.6, 2.2]);
    mesh
}
