use baseq3_rules::math::{self, Axes};
use baseq3_rules::prelude::*;
use baseq3_rules::{Event, TrajectoryKind, direction, jump_pad, shotgun};
use fragbox_abi::{EntityState, PlayerState, Trajectory, Vec3};

#[track_caller]
fn assert_near(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 1e-3), "{actual} is not {expected:?}");
}

#[test]
fn angles_and_axes() {
    let axes = Axes::from_angles(Vec3::new(30.0, 90.0, 0.0));
    assert_near(axes.forward, [0.0, 0.866, -0.5]);
    assert_near(axes.right, [1.0, 0.0, 0.0]);
    assert_near(axes.up, [0.0, 0.5, 0.866]);
    assert_near(math::angles_of(axes.forward), [-330.0, 90.0, 0.0]);
    assert_near(Axes::from_angles(Vec3::Y * 90.0).rotate(Vec3::new(1.0, 2.0, 3.0)), [-2.0, 1.0, 3.0]);
    assert_eq!((math::angle_to_short(-90.0), math::wrap_angle(270.0)), (49152, -90.0));
    assert_eq!(math::snap_towards(Vec3::new(1.5, -1.5, 2.0), Vec3::ZERO), Vec3::new(1.0, -1.0, 2.0));
}

#[test]
fn every_direction_is_a_unit_vector_with_its_own_number() {
    for number in 0..162 {
        assert!(direction::decode(number).is_normalized());
        assert_eq!(direction::encode(direction::decode(number)), number);
    }
    assert_eq!([Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::ZERO].map(direction::encode), [5, 84, 52, 0]);
    assert_eq!(direction::decode(direction::NONE), Vec3::ZERO);
}

#[test]
fn trajectories_after_half_a_second() {
    use TrajectoryKind::{Gravity, Linear, LinearStop, Sine, Stationary};
    let cases = [
        (Stationary, 0, 10.0, 0.0),
        (Linear, 0, 60.0, 100.0),
        (LinearStop, 200, 30.0, 0.0),
        (Sine, 2000, 110.0, 0.0),
        (Sine, 0, 10.0, 50.0),
        (Gravity, 0, -40.0, -300.0),
    ];
    for (kind, duration, height, speed) in cases {
        let trajectory = Trajectory { duration, ..kind.starting(1000, Vec3::Z * 10.0, Vec3::Z * 100.0) };
        assert_near(trajectory.position_at(1500), [0.0, 0.0, height]);
        assert_near(trajectory.velocity_at(1500), [0.0, 0.0, speed]);
    }
}

#[test]
fn the_first_pellet_of_seed_0() {
    // The generator gives 1 and then 69070, whose low half is 3534. Right is +y, and up is +z.
    let stray = |low_half: f32| (low_half / 32768.0 - 1.0) * 11200.0;
    assert_near(shotgun::pellet_ends(Vec3::ZERO, Vec3::X * 4096.0, 0)[0], [131_072.0, stray(1.0), stray(3534.0)]);
}

#[test]
fn a_jump_pad_aims_at_its_apex_and_sounds_once() {
    // Rising 400 takes one second.
    let velocity = jump_pad::launch_velocity(Vec3::ZERO, Vec3::new(300.0, 0.0, 400.0), 800.0).unwrap();
    assert_near(velocity, [300.0, 0.0, 800.0]);
    for (apex, gravity) in [(Vec3::X, 800.0), (Vec3::NEG_Z, 800.0), (Vec3::Z, 0.0)] {
        assert_eq!(jump_pad::launch_velocity(Vec3::ZERO, apex, gravity), None);
    }

    let pad = EntityState { number: 80, origin2: velocity, ..EntityState::default() };
    let mut player = PlayerState::default();
    jump_pad::touch(&mut player, &pad);
    jump_pad::touch(&mut player, &pad);
    assert_eq!((player.velocity, player.events_since(0).collect()), (velocity, vec![(Event::JumpPad, 1)]));
    player.pmove_frame_count += 1;
    jump_pad::forget_if_left(&mut player);
    jump_pad::touch(&mut player, &pad);
    assert_eq!(player.event_sequence, 2);
}
