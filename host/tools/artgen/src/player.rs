//! The player: a robot.

use crate::mesh::{Finish, Mesh};
use crate::{Art, Figure, Part};

const FRAME: u16 = 0x556;
const PLATE: u16 = 0xccd;
const LAMP: u16 = 0x8ff;

pub fn add(art: &mut Art) {
    // This is the model that every cgame falls back to.
    art.figure(&Figure { name: "sarge", colour: 0xf92, footsteps: "mech", neck: [0.0, 0.0, 17.5], draw });
}

fn draw(mesh: &mut Mesh, part: Part, livery: u16) -> &mut Mesh {
    match part {
        Part::Hips => mesh.paint(FRAME).block([0.0; 3], [8.0, 12.0, 5.0]),
        Part::Thigh => mesh.finish(Finish::Livery, livery).block([0.0, 0.0, -6.5], [7.0, 6.0, 11.0]),
        Part::Shin => {
            mesh.paint(FRAME).block([0.0; 3], [5.0; 3]).paint(PLATE).block([0.0, 0.0, -7.0], [6.0, 5.5, 10.0])
        }
        Part::Foot => mesh.paint(FRAME).block([1.5, 0.0, -0.3], [11.0, 6.0, 3.4]),
        Part::Chest => {
            mesh.paint(FRAME).block([0.0, 0.0, 3.0], [7.0, 9.0, 6.0]).block([-6.5, 0.0, 11.0], [4.0, 11.0, 10.0]);
            mesh.finish(Finish::Livery, livery).block([0.0, 0.0, 11.5], [10.0, 15.0, 11.0]);
            mesh.glow(LAMP).block([-1.5, 0.0, 12.0], [14.4, 4.0, 2.0])
        }
        Part::Shoulder => mesh.paint(PLATE).block([0.0; 3], [8.0, 6.0, 6.5]),
        Part::UpperArm(length) => mesh.paint(FRAME).block([0.0; 3], [length + 2.0, 3.6, 3.6]),
        Part::Forearm(length) => mesh.paint(PLATE).block([0.0; 3], [length + 2.0, 4.2, 4.2]),
        Part::Head => {
            mesh.paint(PLATE).block([0.0, 0.0, 4.5], [8.5, 8.0, 8.0]);
            mesh.paint(FRAME).block([0.0, 0.0, 4.5], [4.0, 9.6, 4.0]).block([3.0, 0.0, 1.8], [3.0, 4.0, 1.6]);
            mesh.glow(LAMP).block([3.0, 0.0, 5.3], [3.0, 6.6, 1.8]);
            mesh.finish(Finish::Livery, livery).block([0.0, 0.0, 8.3], [9.5, 8.6, 2.2])
        }
    }
}
