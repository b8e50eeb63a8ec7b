//! The world as the client knows it: the map, and the solid entities of one snapshot.

use baseq3_rules::movement::Collision;
use fragbox_guest::Trace;
use fragbox_guest::cgame::collision::{self, Shape};

use crate::prelude::*;

/// The `solid` of an entity whose shape is an inline model.
pub(crate) const INLINE: i32 = 0xff_ffff;

#[derive(Default)]
pub(crate) struct Solids {
    inline_models: i32,
    shapes: Vec<(i32, Shape)>,
}

impl Solids {
    pub fn of_map() -> Self {
        Self { inline_models: collision::inline_model_count(), shapes: Vec::new() }
    }

    #[doc(alias = "CG_BuildSolidList")]
    pub fn gather(&mut self, snapshot: &Snapshot) {
        self.shapes.clear();
        for state in &snapshot.entities {
            let is_trigger =
                matches!(state.kind(), EntityKind::Item | EntityKind::PushTrigger | EntityKind::TeleportTrigger);
            if !is_trigger && let Some(shape) = self.shape(state, snapshot.server_time) {
                self.shapes.push((state.number, shape));
            }
        }
    }

    pub fn shape(&self, state: &EntityState, time: i32) -> Option<Shape> {
        let origin = || state.pos.position_at(time);
        match state.solid {
            0 => None,
            INLINE => (1..self.inline_models).contains(&state.model_index).then(|| Shape::Inline {
                index: state.model_index,
                origin: origin(),
                angles: state.apos.position_at(time),
            }),
            packed => {
                let [half, down, up, _] = packed.to_le_bytes().map(f32::from);
                Some(Shape::Box {
                    mins: -Vec3::new(half, half, down),
                    maxs: Vec3::new(half, half, up - 32.0),
                    origin: origin(),
                })
            }
        }
    }

    #[doc(alias = "CG_Trace")]
    pub fn sweep(&self, start: Vec3, mins: Vec3, maxs: Vec3, end: Vec3, ignore: EntityNum, mask: Contents) -> Trace {
        let mut nearest = Shape::World.trace(start, mins, maxs, end, mask);
        nearest.entity = if nearest.fraction < 1.0 { EntityNum::WORLD } else { EntityNum::NONE }.raw();
        let low = start.min(end) + mins - 1.0;
        let high = start.max(end) + maxs + 1.0;
        let may_meet = |shape| match shape {
            Shape::Box { mins, maxs, origin } => (origin + mins).cmple(high).all() && (origin + maxs).cmpge(low).all(),
            _ => true,
        };
        for &(entity, shape) in self.shapes.iter().filter(|&&(entity, shape)| entity != ignore.raw() && may_meet(shape))
        {
            if nearest.all_solid != 0 {
                break;
            }
            let trace = shape.trace(start, mins, maxs, end, mask);
            if trace.all_solid != 0 || trace.fraction < nearest.fraction {
                nearest = Trace { entity, ..trace };
            } else {
                nearest.start_solid |= trace.start_solid;
            }
        }
        nearest
    }

    pub fn line(&self, start: Vec3, end: Vec3, ignore: EntityNum, mask: Contents) -> Trace {
        self.sweep(start, Vec3::ZERO, Vec3::ZERO, end, ignore, mask)
    }

    #[doc(alias = "CG_PointContents")]
    pub fn contents(&self, point: Vec3) -> Contents {
        let movers = self.shapes.iter().filter(|(_, shape)| matches!(shape, Shape::Inline { .. }));
        movers.fold(Shape::World.contents(point), |contents, (_, shape)| contents | shape.contents(point))
    }
}

/// Whether the map has a liquid there.
pub(crate) fn is_wet(point: Vec3) -> bool {
    Shape::World.contents(point).intersects(mask::LIQUID)
}

impl Collision for Solids {
    fn trace(&mut self, start: Vec3, mins: Vec3, maxs: Vec3, end: Vec3, ignore: EntityNum, mask: Contents) -> Trace {
        self.sweep(start, mins, maxs, end, ignore, mask)
    }

    fn point_contents(&mut self, point: Vec3, _ignore: EntityNum) -> Contents {
        self.contents(point)
    }
}
