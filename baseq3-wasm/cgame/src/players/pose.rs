//! How a player's legs, torso and head are turned. The head leads, and the rest follows when it has to.

use baseq3_rules::Animation;

use super::animation::{Config, Playhead};
use crate::place::shortest_turn;
use crate::prelude::*;

/// How far the legs turn from the view, for each direction of movement.
const STRAFE_YAW: [f32; 8] = [0.0, 22.0, 45.0, -22.0, 0.0, 22.0, -45.0, -22.0];

/// An angle that trails another.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Follower {
    angle: Option<f32>,
    catching_up: bool,
}

impl Follower {
    /// It rests until it is `slack` behind, and is never more than `limit` behind. `step` is its least movement.
    fn follow(&mut self, target: f32, slack: f32, limit: f32, step: f32) -> f32 {
        let mut behind = shortest_turn(target - self.angle.unwrap_or(target));
        if self.catching_up || behind.abs() > slack {
            let step = step * (1.0 + 3.0 * behind.abs() / limit);
            behind -= behind.signum() * step.min(behind.abs());
            self.catching_up = behind != 0.0;
        }
        *self.angle.insert(target - behind.clamp(-limit, limit))
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Pose {
    pub legs: Playhead,
    pub torso: Playhead,
    legs_yaw: Follower,
    torso_yaw: Follower,
    torso_pitch: Follower,
    hurt: Moment,
    flinches_left: bool,
}

impl Pose {
    /// Whether the last flinch is long enough ago for another.
    pub fn flinch(&mut self, time: i32) -> bool {
        let is_due = !self.hurt.within(time, 500);
        if is_due {
            self.hurt = Moment::at(time);
            self.flinches_left = !self.flinches_left;
        }
        is_due
    }

    /// The angles of the legs in the world, of the torso on the legs, and of the head on the torso.
    pub(super) fn turn(
        &mut self,
        config: &Config,
        state: &EntityState,
        view: Vec3,
        time: i32,
        seconds: f32,
    ) -> [Vec3; 3] {
        let is = |field, animation| Animation::from_field(field) == Some(animation);
        let at_ease = is(state.legs_anim, Animation::LegsIdle)
            && (is(state.torso_anim, Animation::TorsoStand) || is(state.torso_anim, Animation::TorsoStandGauntlet));
        let slack = f32::from(at_ease);
        let strafe =
            if state.flags().contains(EntityFlags::DEAD) { 0.0 } else { STRAFE_YAW[state.angles2.y as usize % 8] };

        let mut legs = Vec3::Y * self.legs_yaw.follow(view.y + strafe, 40.0 * slack, 90.0, 150.0 * seconds);
        let mut torso = Vec3::new(
            self.torso_pitch.follow(shortest_turn(view.x) * 0.75, 15.0 * slack, 30.0, 50.0 * seconds),
            self.torso_yaw.follow(view.y + strafe / 4.0, 25.0 * slack, 90.0, 150.0 * seconds),
            self.hurt.decay(time, 200) * if self.flinches_left { 20.0 } else { -20.0 },
        );
        if config.fixed_torso {
            torso.x = 0.0;
        }
        if config.fixed_legs {
            legs.y = torso.y;
        } else {
            let axes = math::Axes::from_angles(legs);
            legs += Vec3::new(state.pos.delta.dot(axes.forward), 0.0, state.pos.delta.dot(axes.right)) * 0.05;
        }
        [legs, torso - legs, view - torso]
    }

    /// The legs shuffle while they turn on the spot.
    pub(super) fn legs_animation(&self, state: &EntityState) -> i32 {
        let is_idle = Animation::from_field(state.legs_anim) == Some(Animation::LegsIdle);
        if is_idle && self.legs_yaw.catching_up { Animation::LegsTurn.raw() } else { state.legs_anim }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_follower_rests_within_its_slack_and_is_dragged_at_its_limit() {
        let mut legs = Follower::default();
        let angles = [0.0, 30.0, 170.0].map(|target| legs.follow(target, 40.0, 90.0, 1.0));
        assert_eq!(angles, [0.0, 0.0, 80.0]);
        assert_eq!(legs.follow(170.0, 40.0, 90.0, 100.0), 170.0);
    }
}
