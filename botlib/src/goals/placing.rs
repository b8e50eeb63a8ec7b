//! Where a bot must go to touch an item.

use fragbox_abi::{Contents, Vec3};

use crate::areas::{AreaContents, AreaFlags, AreaNum, Areas, Presence};
use crate::geometry::{BLOCKS_PLAYERS, Bounds, up};
use crate::level::World;
use crate::map_entities::MapEntity;
use crate::prediction::{Events, Move};

/// An item's place, and the point and area from which a player touches it.
#[derive(Clone, Copy)]
pub struct Place {
    pub origin: Vec3,
    pub goal_point: Vec3,
    pub area: AreaNum,
}

impl Place {
    #[doc(alias = "AAS_BestReachableArea")]
    pub fn at(areas: &Areas, origin: Vec3, bounds: Bounds) -> Self {
        if let Some(open) = offsets().map(|offset| origin + offset).find(|&point| areas.at(point) != AreaNum::NONE) {
            let fall = areas.trace_body(open + up(0.25), open - up(50.0), Presence::CROUCHING);
            let area = areas.at(if fall.starts_solid { open } else { fall.end });
            if area != AreaNum::NONE {
                return Self { origin, goal_point: fall.end, area };
            }
        }
        let touched = areas.in_box(bounds.at(origin).grown_by(Presence::CROUCHING.bounds()));
        let has_footing = |&&area: &&AreaNum| areas[area].info.flags.intersects(AreaFlags::GROUND | AreaFlags::LIQUID);
        let area = touched.iter().find(has_footing).or(touched.first());
        Self { origin, goal_point: origin, area: area.copied().unwrap_or(AreaNum::NONE) }
    }

    /// Of an item that falls to the floor when the map starts.
    pub fn dropped(world: World, origin: Vec3, bounds: Bounds) -> Self {
        let fall = world.host.trace(&bounds.sweep(origin, origin - up(100.0), Contents::SOLID), 0);
        Self::at(world.areas, if fall.start_solid == 0 { fall.end_pos } else { origin }, bounds)
    }

    /// Of an item that hangs. `None` if it is high in the air, and no jump pad leads through it.
    pub fn hanging(world: World, origin: Vec3, bounds: Bounds) -> Option<Self> {
        let is_in_water = world.host.point_contents(origin).contains(Contents::WATER);
        if is_in_water || world.host.trace(&bounds.sweep(origin, origin - up(32.0), BLOCKS_PLAYERS), -1).fraction < 1.0
        {
            return Some(Self::at(world.areas, origin, bounds));
        }
        let mut pads = world.level.map_entities.iter().filter(|entity| entity.class() == b"trigger_push");
        let area = pads.find_map(|pad| area_if_pad_reaches(world, pad, bounds.at(origin)))?;
        Some(Self { origin, goal_point: origin, area })
    }
}

/// Where to look for open space round a point in solid: all level directions and distances before each rise.
fn offsets() -> impl Iterator<Item = Vec3> {
    const DISTANCES: [f32; 5] = [0.0, 4.0, 8.0, 12.0, 16.0];
    const SIGNS: [f32; 3] = [-1.0, 0.0, 1.0];
    let ring =
        |rise: f32, far: f32| SIGNS.into_iter().flat_map(move |x| SIGNS.map(|y| Vec3::new(x * far, y * far, rise)));
    DISTANCES.into_iter().flat_map(move |rise| DISTANCES.into_iter().flat_map(move |far| ring(rise, far)))
}

#[doc(alias = "AAS_BestReachableFromJumpPadArea")]
fn area_if_pad_reaches(world: World, pad: &MapEntity, item: Bounds) -> Option<AreaNum> {
    let areas = world.areas;
    let trigger = world.host.model_bounds(pad.model()?);
    let target_name = pad.text("target")?;
    let target = world.level.map_entities.iter().find(|entity| entity.text("targetname") == Some(target_name))?;
    let offset = target.vector("origin")? - trigger.centre();
    let gravity = world.level.physics.gravity;
    let seconds = (offset.z / (0.5 * gravity)).sqrt();
    let velocity = (offset * 1.1 / seconds).with_z(gravity * seconds);
    if !velocity.is_finite() {
        return None;
    }
    let descent = areas.trace_body(trigger.centre() + up(64.0), trigger.centre(), Presence::CROUCHING);
    let launch = if descent.starts_solid { trigger.centre() } else { descent.end } + up(0.125);
    let flight = world.predict(&Move {
        is_on_ground: false,
        velocity,
        steps: 30,
        stop_at: Events::HITS_BOX,
        stop_box: Some(item),
        ..Move::standing_at(launch)
    })?;
    if flight.event != Events::HITS_BOX {
        return None;
    }
    let touched = areas.in_box(trigger.grown_by(Presence::CROUCHING.bounds()));
    let pad_areas = touched.into_iter().filter(|&area| areas[area].has(AreaContents::JUMP_PAD));
    pad_areas.max_by_key(|&area| (areas[area].has_links(), areas[area].info.bounds.volume() as u64))
}
