//! Builds real IBSP maps from short descriptions.
//!
//! Space starts out solid. Rooms are carved from it, and rooms that touch or overlap are joined. Brushes, patches and
//! entities are then put inside. Lengths are whole units, and z is up; a player is 30 wide and 56 tall, with an origin
//! 24 above the floor.
//!
//! ```
//! use fragbox_mapgen::{Brush, Heading, MapBuilder, Material};
//!
//! let mut map = MapBuilder::new();
//! map.room([-512, -512, 0], [512, 512, 256]);
//! map.stairs([0, -64, 0], [128, 64, 64], Heading::East);
//! map.add(Brush::block([-512, -512, 0], [-256, 512, 48]).of(Material::WATER));
//! map.entity("info_player_deathmatch").at([-128, 0, 24]).set("angle", 90);
//! map.entity("trigger_hurt").block([256, 256, 0], [512, 512, 32]).set("dmg", 5);
//! let bsp: Vec<u8> = map.build();
//! ```
#![warn(missing_docs)]

mod arena;
mod brush;
mod builder;
mod compile;
mod entity;
mod light;
mod material;
mod quake;
mod space;
mod surfaces;

pub use arena::{ARENA_NAME, ARENA_PAK_NAME, arena, arena_pk3};
pub use brush::{Brush, Heading};
pub use builder::MapBuilder;
pub use entity::Entity;
pub use material::Material;

/// A place or a direction: x, y and z.
pub type Point = [i32; 3];

fn vector(point: Point) -> glam::Vec3 {
    glam::IVec3::from(point).as_vec3()
}

/// The box between any two opposite corners.
fn between(a: Point, b: Point) -> fragbox_world::Bounds {
    fragbox_world::Bounds::around([vector(a), vector(b)])
}
