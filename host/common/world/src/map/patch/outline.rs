//! The polygon that a facet's borders cut from its surface.

use fragbox_assets::bsp::Plane;
use glam::Vec3;
use smallvec::SmallVec;

use super::NEAR;
use crate::Bounds;

/// How far the uncut polygon reaches from its middle.
const FAR: f32 = 65535.0;

/// A square has four corners, and each of four cuts can add one.
pub(super) type Outline = SmallVec<[Vec3; 8]>;

/// What lies on `surface` and behind all `borders`, unless that is nothing or has no end.
pub(super) fn outline(surface: Plane, mut borders: impl Iterator<Item = Plane>) -> Option<Outline> {
    let outline = borders.try_fold(square(surface), |outline, border| cut(&outline, border))?;
    let bounds = Bounds::around(outline.iter().copied());
    let far = Vec3::splat(FAR);
    (bounds.size().cmple(far) & bounds.mins.cmplt(far) & bounds.maxs.cmpgt(-far)).all().then_some(outline)
}

fn square(Plane { normal, dist }: Plane) -> Outline {
    let up = if normal.abs().max_position() == 2 { Vec3::X } else { Vec3::Z };
    let up = (up - up.dot(normal) * normal).normalize_or_zero();
    let middle = normal * dist;
    let right = up.cross(normal) * FAR;
    let up = up * FAR;
    Outline::from_slice(&[middle - right + up, middle + right + up, middle + right - up, middle - right - up])
}

fn cut(outline: &[Vec3], border: Plane) -> Option<Outline> {
    if !outline.iter().any(|&corner| border.distance(corner) < -NEAR) {
        return None;
    }
    let mut kept = Outline::new();
    for (from, to) in edges(outline) {
        let (before, after) = (border.distance(from), border.distance(to));
        if before <= NEAR {
            kept.push(from);
        }
        if before.min(after) < -NEAR && before.max(after) > NEAR {
            let crossing = from + before / (before - after) * (to - from);
            let is_axis = border.normal.abs().cmpeq(Vec3::ONE);
            kept.push(Vec3::select(is_axis, border.normal * border.dist, crossing));
        }
    }
    Some(kept)
}

pub(super) fn edges(outline: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}
