//! The gates, from the map's `race_gate` entities or else from where its weapons lie.

use baseq3::prelude::*;

const GATE: &str = "race_gate";
const GATE_RADIUS: f32 = 40.0;
/// How many gates a course has, the start included, when the map lays out none.
const MOST_GATES: usize = 6;
const LEAST_LEG: f32 = 256.0;
const TRAIL_SPACING: f32 = 48.0;
const RING_PIECES: usize = 12;

#[derive(Default, Serialize, Deserialize)]
pub struct Course {
    /// The middle of each gate, from the start to the finish.
    pub gates: Vec<Vec3>,
    /// Where the racers spawn, unless that is left to the map.
    pub start: Option<Vec3>,
}

fn gate(origin: Vec3) -> Blueprint {
    Blueprint::new(GATE, origin).model("models/flags/b_flag.md3").spin(90.0).size(GATE_RADIUS).trigger()
}

/// Takes a map's gate: a point or brushes, whose key `order` rises along the course.
pub fn take_gate(game: &mut Game, args: &SpawnArgs) -> bool {
    if args.classname() != GATE {
        return false;
    }
    let plan = if args.inline_model().is_some() { Blueprint::from_map(args).trigger() } else { gate(args.origin()) };
    game.spawn(plan.data(&args.integer("order").unwrap_or(0)));
    true
}

/// A gate's place in the course, once that is laid out.
pub fn index_of(game: &Game, gate: EntityNum) -> Option<usize> {
    game.data(gate)
}

/// From the first spawn point to the nearest weapon, to the nearest from there, and so on. A map puts its weapons where
/// players can go, which is not true of every spawn point, so those only make up the number.
fn tour(game: &Game) -> Vec<Vec3> {
    let spawns: Vec<Vec3> = game.spawn_places().iter().map(|place| place.origin).collect();
    let weapons = game.entities.matching(|entity| entity.classname.starts_with("weapon_") && entity.name.is_empty());
    let mut stops: Vec<Vec3> = weapons.into_iter().map(|weapon| game.tables[weapon].state.origin).collect();
    if stops.len() < 2 {
        stops.extend(&spawns);
    }
    let mut tour = Vec::from_iter(spawns.first().copied());
    while let Some(&here) = tour.last()
        && tour.len() < MOST_GATES
    {
        stops.retain(|stop| stop.distance(here) >= LEAST_LEG);
        let Some(&next) = stops.iter().min_by(|a, b| a.distance(here).total_cmp(&b.distance(here))) else { break };
        tour.push(next);
    }
    tour
}

/// The point `height` over the floor that is close below, if there is one.
fn over_floor(game: &Game, point: Vec3, height: f32) -> Option<Vec3> {
    let trace = game.tables.trace_line(point, point - Vec3::Z * 128.0, EntityNum::NONE, mask::SOLID);
    (trace.fraction < 1.0 && trace.start_solid == 0).then_some(trace.end_pos + Vec3::Z * height)
}

impl Course {
    pub fn lay_out(game: &mut Game) -> Self {
        let mut gates = game.entities_of(GATE);
        let mut start = None;
        gates.sort_by_key(|&gate| game.data::<i32>(gate));
        if gates.is_empty() {
            let tour = tour(game);
            start = tour.first().copied();
            for stop in tour {
                gates.extend(game.spawn(gate(over_floor(game, stop, 24.0).unwrap_or(stop))));
            }
        }
        for (index, &gate) in gates.iter().enumerate() {
            game.set_data(gate, &index);
        }
        Self { gates: gates.into_iter().map(|gate| game.centre(gate)).collect(), start }
    }

    /// Tells one course from another on the same map. Heights are left out, since a gate may stand on a lift.
    pub fn fingerprint(&self) -> u32 {
        let coordinates = self.gates.iter().flat_map(|gate| [gate.x, gate.y]);
        coordinates.fold(0, |hash: u32, value| hash.wrapping_mul(31).wrapping_add_signed(value.round() as i32))
    }

    /// Rings each gate with static entities, and lays a trail of them wherever the line to the next has a floor.
    pub fn decorate(&self, game: &mut Game) {
        let around = |piece| math::forward(Vec3::Y * (piece * 360 / RING_PIECES) as f32) * GATE_RADIUS;
        let rings = self.gates.iter().flat_map(|&gate| (0..RING_PIECES).map(move |piece| gate + around(piece)));
        let trails = self.gates.windows(2).flat_map(|leg| {
            let steps = (leg[0].distance(leg[1]) / TRAIL_SPACING) as usize;
            (1..steps).map(move |step| leg[0].lerp(leg[1], step as f32 / steps as f32))
        });
        let places = rings.chain(trails).filter_map(|point| Some((over_floor(game, point, 4.0)?, Vec3::ZERO)));
        let places: Vec<_> = places.collect();
        game.add_scenery("models/powerups/armor/shard.md3", 0.6, &places);
    }
}
