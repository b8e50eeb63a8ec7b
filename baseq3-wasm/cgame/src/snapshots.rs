//! The two snapshots between which the time lies.

use std::mem;
use std::rc::Rc;

use fragbox_guest::cgame::{SNAPSHOT_BACKUP, SnapFlags, Start};

use crate::prelude::*;

/// Further out than any map, and small enough for products to stay finite.
const FARTHEST: f32 = 1e7;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Snapshots {
    /// Whether there is a `current` yet.
    pub started: bool,
    pub current: Rc<Snapshot>,
    next: Option<Rc<Snapshot>>,
    /// The number of the last that was fetched.
    fetched: i32,
    /// The last server command that has run.
    command: i32,
}

pub(crate) fn find(snapshot: &Snapshot, number: i32) -> Option<&EntityState> {
    let index = snapshot.entities.binary_search_by_key(&number, |entity| entity.number).ok()?;
    snapshot.entities.get(index)
}

fn teleported(from_flags: i32, to_flags: i32) -> bool {
    (from_flags ^ to_flags) & EntityFlags::TELEPORT_BIT.bits() != 0
}

/// The same entity in another snapshot, unless it has jumped between the two.
pub(crate) fn counterpart<'a>(other: &'a Snapshot, state: &EntityState) -> Option<&'a EntityState> {
    find(other, state.number).filter(|found| !teleported(found.flags, state.flags))
}

fn viewer_jumps(from: &Snapshot, to: &Snapshot) -> bool {
    teleported(from.player.flags, to.player.flags)
        || from.player.client_num != to.player.client_num
        || (from.flags ^ to.flags).contains(SnapFlags::SERVER_COUNT)
}

/// Blends angles the short way round.
fn blend_angles(from: Vec3, to: Vec3, fraction: f32) -> Vec3 {
    from + (to - from).map(place::shortest_turn) * fraction
}

/// Zeroes each coordinate that is huge or NaN, since a server can send any bits for a float.
fn zero_wild_floats(snapshot: &mut Snapshot) {
    let zero_wild_floats =
        |vector: &mut Vec3| *vector = vector.map(|value| if value.abs() < FARTHEST { value } else { 0.0 });
    let PlayerState { origin, velocity, view_angles, grapple_point, .. } = &mut snapshot.player;
    [origin, velocity, view_angles, grapple_point].into_iter().for_each(zero_wild_floats);
    for EntityState { pos, apos, origin, origin2, angles, angles2, .. } in &mut snapshot.entities {
        [&mut pos.base, &mut pos.delta, &mut apos.base, &mut apos.delta].into_iter().for_each(zero_wild_floats);
        [origin, origin2, angles, angles2].into_iter().for_each(zero_wild_floats);
    }
}

impl Snapshots {
    pub fn after(start: Start) -> Self {
        Self { fetched: start.message, command: start.command, ..Self::default() }
    }

    /// For `cg_drawSnapshot`.
    pub fn describe(&self) -> String {
        format!("time {} snap {} cmd {}", self.current.server_time, self.fetched, self.command)
    }

    /// The time up to which entities need not be extrapolated.
    pub fn newest_time(&self) -> i32 {
        self.next.as_ref().unwrap_or(&self.current).server_time
    }

    /// The newest that the viewer reaches without a jump.
    pub fn newest_continuous(&self) -> &Rc<Snapshot> {
        self.next.as_ref().filter(|next| !viewer_jumps(&self.current, next)).unwrap_or(&self.current)
    }

    fn fraction(&self, next: &Snapshot, time: i32) -> f32 {
        let since = |time: i32| time.saturating_sub(self.current.server_time) as f32;
        (since(time) / since(next.server_time).max(1.0)).clamp(0.0, 1.0)
    }

    /// The origin and angles of an entity of `current`: blended if it moves freely, else along its trajectory.
    #[doc(alias = "CG_CalcEntityLerpPositions")]
    pub fn entity_at(&self, state: &EntityState, time: i32) -> (Vec3, Vec3) {
        let moves_freely = state.pos.kind() == TrajectoryKind::Interpolate || state.kind() == EntityKind::Player;
        if moves_freely
            && let Some(next) = &self.next
            && let Some(later) = counterpart(next, state)
        {
            let fraction = self.fraction(next, time);
            let from = self.current.server_time;
            let to = next.server_time;
            let origin = state.pos.position_at(from).lerp(later.pos.position_at(to), fraction);
            return (origin, blend_angles(state.apos.position_at(from), later.apos.position_at(to), fraction));
        }
        let origin = state.pos.position_at(time) + self.carried(state.ground_entity, self.current.server_time, time);
        (origin, state.apos.position_at(time))
    }

    /// How far what stands on `ground` is moved by it between two times.
    #[doc(alias = "CG_AdjustPositionForMover")]
    pub fn carried(&self, ground: i32, from: i32, to: i32) -> Vec3 {
        let mover = find(&self.current, ground).filter(|ground| ground.kind() == EntityKind::Mover);
        mover.map_or(Vec3::ZERO, |mover| mover.pos.position_at(to) - mover.pos.position_at(from))
    }

    /// The viewer, without prediction.
    #[doc(alias = "CG_InterpolatePlayerState")]
    pub fn player_at(&self, time: i32) -> PlayerState {
        let next = self.newest_continuous();
        let from = &self.current.player;
        let to = &next.player;
        let fraction = self.fraction(next, time);
        let steps = to.bob_cycle.wrapping_sub(from.bob_cycle) & 255;
        PlayerState {
            origin: from.origin.lerp(to.origin, fraction),
            velocity: from.velocity.lerp(to.velocity, fraction),
            view_angles: blend_angles(from.view_angles, to.view_angles, fraction),
            bob_cycle: from.bob_cycle.wrapping_add((steps as f32 * fraction) as i32) & 255,
            ..*from
        }
    }
}

impl Cgame {
    /// The last snapshot before the time being shown.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshots.current
    }

    #[doc(alias = "CG_ProcessSnapshots")]
    pub(crate) fn advance_snapshots(&mut self, hooks: &mut dyn Mod) {
        let (latest, latest_time) = server::latest_snapshot();
        self.hud.lagometer.note_frame(self.time.saturating_sub(latest_time));
        while let Some(next) = self.snapshots.next.take().or_else(|| self.fetch_snapshot(latest)) {
            if self.snapshots.started && self.time < next.server_time {
                self.snapshots.next = Some(next);
                break;
            }
            self.enter_snapshot(next, hooks);
        }
        self.time = self.time.max(self.snapshots.current.server_time);
    }

    #[doc(alias = "CG_ReadNextSnapshot")]
    fn fetch_snapshot(&mut self, latest: i32) -> Option<Rc<Snapshot>> {
        let fetched = &mut self.snapshots.fetched;
        *fetched = latest.saturating_sub(SNAPSHOT_BACKUP).max(*fetched);
        while *fetched < latest {
            *fetched += 1;
            let snapshot = server::snapshot(*fetched);
            self.hud.lagometer.note_snapshot(snapshot.as_ref());
            if let Some(mut snapshot) = snapshot.filter(|snapshot| !snapshot.flags.contains(SnapFlags::NOT_ACTIVE)) {
                zero_wild_floats(&mut snapshot);
                return Some(Rc::new(snapshot));
            }
        }
        None
    }

    #[doc(alias = "CG_TransitionSnapshot")]
    fn enter_snapshot(&mut self, snapshot: Rc<Snapshot>, hooks: &mut dyn Mod) {
        // No server can have more commands on their way than this, whatever number it gives.
        const COMMAND_WINDOW: i32 = 1024;
        let first = self.snapshots.command.max(snapshot.command_sequence.saturating_sub(COMMAND_WINDOW));
        for before in first..snapshot.command_sequence {
            self.snapshots.command = before + 1;
            if let Some(words) = server::command(before + 1)
                && hooks.server_command(self, &words) == Verdict::Allow
            {
                self.server_command(&words, hooks);
            }
        }

        let previous = mem::replace(&mut self.snapshots.current, Rc::clone(&snapshot));
        let is_first = !mem::replace(&mut self.snapshots.started, true);
        self.prediction.jumped |= is_first || viewer_jumps(&previous, &snapshot);
        if is_first {
            self.player = snapshot.player;
            self.respawned();
        }
        for state in &snapshot.entities {
            self.enter_entity(state, counterpart(&previous, state).is_some());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runner(x: f32, yaw: f32) -> EntityState {
        let at = |base| TrajectoryKind::Interpolate.starting(0, base, Vec3::ZERO);
        EntityState { number: 3, pos: at(Vec3::X * x), apos: at(Vec3::Y * yaw), ..EntityState::default() }
    }

    fn between(from: Vec<EntityState>, to: Vec<EntityState>) -> Snapshots {
        let at = |server_time, entities| Rc::new(Snapshot { server_time, entities, ..Snapshot::default() });
        Snapshots { current: at(1000, from), next: Some(at(1040, to)), ..Snapshots::default() }
    }

    #[test]
    fn an_entity_is_blended_and_turns_the_short_way() {
        let snapshots = between(vec![runner(100.0, 350.0)], vec![runner(120.0, 30.0)]);
        assert_eq!(snapshots.entity_at(&runner(100.0, 350.0), 1010), (Vec3::X * 105.0, Vec3::Y * 360.0));
    }

    #[test]
    fn a_teleport_is_not_blended() {
        let arrived = EntityState { flags: EntityFlags::TELEPORT_BIT.bits(), ..runner(900.0, 0.0) };
        let snapshots = between(vec![runner(100.0, 0.0)], vec![arrived]);
        assert_eq!(snapshots.entity_at(&runner(100.0, 0.0), 1030).0, Vec3::X * 100.0);
    }

    #[test]
    fn an_item_rides_its_lift() {
        let pos = TrajectoryKind::Linear.starting(0, Vec3::ZERO, Vec3::Z * 200.0);
        let lift = EntityState { number: 70, kind: EntityKind::Mover.raw(), pos, ..EntityState::default() };
        let item = EntityState { number: 80, ground_entity: 70, ..EntityState::default() };
        assert!(between(vec![lift, item], vec![]).entity_at(&item, 1025).0.abs_diff_eq(Vec3::Z * 5.0, 1e-3));
    }

    #[test]
    fn numbers_that_are_not_finite_become_zero() {
        let mut snapshot = Snapshot { entities: vec![runner(f32::INFINITY, 45.0)], ..Snapshot::default() };
        snapshot.player.origin = Vec3::new(f32::NAN, 1e30, 8.0);
        zero_wild_floats(&mut snapshot);
        assert_eq!((snapshot.player.origin, snapshot.entities[0]), (Vec3::Z * 8.0, runner(0.0, 45.0)));
    }
}
