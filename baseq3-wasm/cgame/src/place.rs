//! Putting models, sprites and beams in the scene. A place is a transform whose axes are forward, left and up.

use baseq3_rules::math::Axes;
pub use fragbox_guest::cgame::EntityKind as Look;
pub use glam::Affine3A as Place;

use crate::prelude::*;

/// At an origin, with pitch, yaw and roll.
pub fn at(origin: Vec3, angles: Vec3) -> Place {
    let Axes { forward, right, up } = Axes::from_angles(angles);
    from_axis(origin, [forward, -right, up])
}

/// Only a turn, to multiply a place by.
pub fn turned(angles: Vec3) -> Place {
    at(Vec3::ZERO, angles)
}

/// Only a change of size, to multiply a place by.
pub fn scaled(scale: f32) -> Place {
    Place::from_scale(Vec3::splat(scale))
}

/// Pointing along a direction, or up if it is zero, and rolled about it.
pub fn facing(origin: Vec3, direction: Vec3, roll: f32) -> Place {
    at(origin, math::angles_of(direction.normalize_or(Vec3::Z)).with_z(roll))
}

fn from_axis(origin: Vec3, [forward, left, up]: [Vec3; 3]) -> Place {
    Place::from_cols(forward.into(), left.into(), up.into(), origin.into())
}

/// Forward, left and up.
pub fn axis(place: Place) -> [Vec3; 3] {
    [place.x_axis, place.y_axis, place.z_axis].map(Vec3::from)
}

/// The same angle, from -180 up to 180.
pub fn shortest_turn(degrees: f32) -> f32 {
    degrees - 360.0 * (degrees / 360.0 + 0.5).floor()
}

/// Where a model's tag is in the world; the model's own place if it has no such tag.
pub fn of_tag(parent: &RefEntity, name: &str) -> Place {
    let tag = Model(parent.model).tag(name, parent.old_frame, parent.frame, 1.0 - parent.back_lerp);
    from_axis(parent.origin, parent.axis) * tag.map_or(Place::IDENTITY, |tag| from_axis(tag.origin, tag.axis))
}

/// A model at a place.
pub fn model(model: Model, place: Place) -> RefEntity {
    let origin = place.translation.into();
    let scaled_axes = ((place.x_axis.length_squared() - 1.0).abs() > 0.01).into();
    RefEntity {
        model: model.0,
        origin,
        old_origin: origin,
        axis: axis(place),
        scaled_axes,
        colour: [255; 4],
        ..RefEntity::default()
    }
}

/// A model that is lit and hidden together with another.
pub fn part_of(parent: &RefEntity, part: Model, place: Place) -> RefEntity {
    RefEntity { flags: parent.flags, lighting_origin: parent.lighting_origin, ..model(part, place) }
}

/// A square that faces the viewer.
pub fn sprite(shader: Shader, origin: Vec3, radius: f32) -> RefEntity {
    RefEntity { radius, ..beam(Look::Sprite, shader, origin, origin) }
}

/// Something that stretches between two points.
pub fn beam(look: Look, shader: Shader, from: Vec3, to: Vec3) -> RefEntity {
    RefEntity {
        kind: look as i32,
        shader: shader.0,
        old_origin: to,
        ..model(Model::NONE, Place::from_translation(from))
    }
}

/// Red, green, blue and alpha, from 0 to 1, as an entity or a vertex holds them.
pub fn bytes(colour: Vec4) -> [u8; 4] {
    (colour * 255.0).to_array().map(|part| part as u8)
}

/// Adds it to the scene, unless its model or picture is missing.
pub fn show(entity: &RefEntity) {
    let handle = if entity.kind == Look::Model as i32 { entity.model } else { entity.shader };
    if handle != 0 {
        scene::add_entity(entity);
    }
}
