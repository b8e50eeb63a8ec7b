//! A player model: three models, posed by joint angles for each of baseq3's animations.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::fmt::Write;

use glam::{Affine3A, Vec3};

use crate::Art;
use crate::mesh::{Finish, Mesh};
use crate::picture::{Colour, Picture};

/// A part of a [`Figure`]. Each is drawn about its own joint, with x ahead and z up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    /// About the place between the thighs.
    Hips,
    /// It hangs 13 units down to the knee.
    Thigh,
    /// It hangs as far again to the ankle.
    Shin,
    /// Its sole is 2 units under the ankle.
    Foot,
    /// It rises from the hips to the shoulders, which are 14.5 units up and 10 to each side.
    Chest,
    /// About the joint.
    Shoulder,
    /// About its middle, and this long along x.
    UpperArm(f32),
    /// Likewise. It ends in the hand.
    Forearm(f32),
    /// It rises from the neck.
    Head,
}

/// A model for players or monsters, in the skins `default`, `red` and `blue`.
pub struct Figure<'a> {
    /// Its folder under `models/players`.
    pub name: &'a str,
    /// What the default skin makes of [`Finish::Livery`].
    pub colour: u16,
    /// `normal`, `boot`, `flesh`, `mech` or `energy`.
    pub footsteps: &'a str,
    /// Where the head sits, from the bottom of the chest.
    pub neck: [f32; 3],
    /// Adds a part's shapes. The colour is the skin's, for its icon.
    pub draw: fn(&mut Mesh, Part, u16) -> &mut Mesh,
}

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

impl Art {
    /// A figure's models, skins, icons and `animation.cfg`.
    pub fn figure(&mut self, figure: &Figure) {
        let folder = format!("models/players/{}", figure.name);
        let frames = |own: &'static [Animation], half: &dyn Fn(Pose) -> Mesh| -> Vec<Mesh> {
            let poses = DEATHS.iter().chain(own).flat_map(|&(count, looping, _, pose)| {
                let steps = if looping > 0 { count } else { (count - 1).max(1) };
                (0..count).map(move |frame| pose(frame as f32 / steps as f32))
            });
            poses.map(half).collect()
        };
        self.animated_model(&format!("{folder}/lower"), &frames(&LEGS, &|pose| figure.lower(pose)));
        self.animated_model(&format!("{folder}/upper"), &frames(&TORSO, &|pose| figure.upper(pose)));
        self.model(&format!("{folder}/head"), &figure.head(figure.colour));
        let mut config = format!("sex n\nfootsteps {}\n", figure.footsteps);
        let mut first = 0;
        for (count, looping, rate, _) in DEATHS.iter().chain(&TORSO).chain(&LEGS) {
            writeln!(config, "{first} {count} {looping} {rate}").expect("a string takes any write");
            first += count;
        }
        self.file(format!("{folder}/animation.cfg"), config);
        for (skin, colour) in [("default", figure.colour), ("red", 0xf33), ("blue", 0x47f)] {
            let livery = format!("{folder}/{skin}");
            self.picture(&livery, &Picture::square(2, |_| Colour(colour).rgb().extend(1.0)));
            let lines = [Finish::Paint.names(), Finish::Glow.names(), [Finish::Livery.names()[0], &livery]]
                .map(|pair| pair.join(","));
            for part in ["lower", "upper", "head"] {
                self.file(format!("{folder}/{part}_{skin}.skin"), lines.join("\n"));
            }
            self.icon(&format!("{folder}/icon_{skin}"), &figure.head(colour).icon(20.0));
        }
    }
}

/// Moves along, then swings what hangs there forwards.
fn joint(from: Affine3A, at: [f32; 3], swing: f32) -> Affine3A {
    from * Affine3A::from_translation(at.into()) * Affine3A::from_rotation_y(-swing)
}

impl Figure<'_> {
    fn add<'m>(&self, mesh: &'m mut Mesh, part: Part, placement: Affine3A) -> &'m mut Mesh {
        (self.draw)(mesh.place(placement), part, self.colour).place(placement)
    }

    fn lower(&self, pose: Pose) -> Mesh {
        let hips =
            joint(Affine3A::IDENTITY, [0.0, 0.0, HIPS - pose.sunk], -pose.pitch) * Affine3A::from_rotation_x(pose.roll);
        let mut mesh = Mesh::default();
        self.add(&mut mesh, Part::Hips, hips).tag("tag_torso", [0.0, 0.0, 1.0]);
        for ((swing, bend), side) in pose.legs.into_iter().zip([4.2, -4.2]) {
            let thigh = joint(hips, [0.0, side, 0.0], swing);
            let shin = joint(thigh, [0.0, 0.0, -LIMB], -bend);
            self.add(&mut mesh, Part::Thigh, thigh);
            self.add(&mut mesh, Part::Shin, shin);
            self.add(&mut mesh, Part::Foot, joint(shin, [0.0, 0.0, -LIMB], (bend - swing) * 0.8));
        }
        mesh
    }

    fn upper(&self, pose: Pose) -> Mesh {
        let mut mesh = Mesh::default();
        self.add(&mut mesh, Part::Chest, Affine3A::IDENTITY)
            .tag("tag_head", self.neck)
            .tag("tag_flag", [-9.0, 0.0, 4.0]);
        let shoulders = joint(Affine3A::IDENTITY, [0.0, 0.0, 14.5], -pose.lowered);
        let grip = Vec3::new(10.0 + pose.thrust, -5.0, -5.0);
        for (side, hand) in [(-1.0, grip), (1.0, grip + Vec3::new(6.0, 2.0, 1.0))] {
            let shoulder = Vec3::Y * side * 10.0;
            let elbow = Vec3::new(hand.x / 3.0, side * 9.0, -7.0);
            let bone = |from: Vec3, to: Vec3| {
                let along = glam::Quat::from_rotation_arc(Vec3::X, (to - from).normalize());
                shoulders * Affine3A::from_rotation_translation(along, from.midpoint(to))
            };
            self.add(&mut mesh, Part::Shoulder, shoulders * Affine3A::from_translation(shoulder));
            self.add(&mut mesh, Part::UpperArm(shoulder.distance(elbow)), bone(shoulder, elbow));
            self.add(&mut mesh, Part::Forearm(elbow.distance(hand)), bone(elbow, hand));
        }
        mesh.place(shoulders).tag("tag_weapon", grip.into());
        mesh
    }

    fn head(&self, colour: u16) -> Mesh {
        let mut mesh = Mesh::default();
        (self.draw)(&mut mesh, Part::Head, colour);
        mesh
    }
}
