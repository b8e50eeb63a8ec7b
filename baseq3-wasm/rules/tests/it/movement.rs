use baseq3_rules::movement::WaterLevel;
use baseq3_rules::prelude::*;
use baseq3_rules::{Buttons, Dialect, DmFlags, Event, MoveFlags, MoveType, Powerup, Rng};
use fragbox_abi::{EntityNum, SurfaceFlags, Vec3};

use crate::room::{Block, Room, STANDING, assert_near};

fn floor() -> Room {
    Room::new(Dialect::Baseq3)
}

/// A room whose velocities are not rounded, so that school physics gives the answers.
fn smooth() -> Room {
    Room::new(Dialect::Baseoa)
}

#[test]
fn only_baseq3_rounds_the_velocity() {
    // 10 x 0.008 s x 320 = 25.6.
    for (mut room, speed) in [(floor(), 26.0), (smooth(), 25.6)] {
        room.steer(127, 0, 0).step(8);
        assert_near(room.player.velocity.x, speed, 1e-4);
        assert_near(room.player.origin.x, 25.6 * 0.008, 1e-5);
    }
    let mut room = smooth();
    room.settings.float_velocity = false;
    room.steer(127, 0, 0).step(8);
    assert_eq!(room.player.velocity.x, 26.0);
}

#[test]
fn top_speeds() {
    let cases = [((127, 0, 0), None, 320.0), ((127, 127, 0), None, 320.0), ((127, 0, -127), None, 80.0)];
    let wet = [((127, 0, 0), Some(10.0), 320.0 * 5.0 / 6.0), ((127, 0, 0), Some(500.0), 160.0)];
    for ((forward, right, up), water, speed) in cases.into_iter().chain(wet) {
        let mut room = smooth();
        room.world.0.extend(water.map(Block::water));
        room.steer(forward, right, up).play(2000);
        assert_near(room.player.velocity.length(), speed, 0.01);
    }
}

#[test]
fn friction_stops_a_player_except_on_ice_or_when_knocked_back() {
    let coast = |prepare: fn(&mut Room)| {
        let mut room = floor();
        room.player.velocity.x = 300.0;
        prepare(&mut room);
        room.step(10);
        room.player.velocity.x
    };
    assert_eq!(coast(|_| {}), 300.0 - 300.0 * 6.0 * 0.01);
    assert_eq!(coast(|room| room.world.0[0].surface = SurfaceFlags::SLICK), 300.0);
    assert_eq!(coast(|room| room.player.start_move_timer(MoveFlags::TIME_KNOCKBACK, 100)), 300.0);
}

fn jump_height(mut room: Room, millis: i32) -> f32 {
    room.steer(0, 0, 127);
    let heights = (0..2000 / millis).map(|_| {
        room.step(millis);
        room.player.origin.z - STANDING
    });
    let highest = heights.fold(0.0, f32::max);
    assert_eq!(room.count(Event::Jump), 1, "a held key jumps once");
    highest
}

#[test]
fn rounding_makes_jumps_higher_at_125_frames_a_second() {
    assert_near(jump_height(smooth(), 8), 270.0 * 270.0 / 1600.0, 0.01);
    // Each step takes 6 from the speed, not 6.4: 0.008 x the sum of (270 - 6 n - 3.2) for n below 45.
    assert_near(jump_height(floor(), 8), 48.528, 0.01);
}

#[test]
fn falls_by_height() {
    // The severity is 0.16 for each unit fallen.
    for (height, event) in
        [(20.0, Event::Footstep), (100.0, Event::FallShort), (300.0, Event::FallMedium), (400.0, Event::FallFar)]
    {
        for (surface, events) in [(SurfaceFlags::empty(), vec![event]), (SurfaceFlags::NO_DAMAGE, vec![])] {
            let mut room = smooth();
            room.world.0[0].surface = surface;
            room.player.origin.z += height;
            room.play(1500);
            assert_eq!(room.events, events, "from {height}");
        }
    }
}

#[test]
fn stairs_up_to_18_units_are_climbed() {
    for (height, event) in [(4.0, Event::Step4), (8.0, Event::Step8), (12.0, Event::Step12), (18.0, Event::Step16)] {
        let mut room = Room::with(Block::ledge(50.0, height));
        room.steer(127, 0, 0).play(500);
        assert_near(room.player.origin.z, STANDING + height, 0.01);
        assert_eq!(room.count(event), 1);
    }
    let mut room = Room::with(Block { entity: 70, ..Block::ledge(50.0, 19.0) });
    room.steer(127, 0, 0).play(500);
    assert_near(room.player.origin.x, 34.875, 0.01);
    assert_eq!(room.outcome.touched, [EntityNum::new(70).unwrap()]);
}

#[test]
fn a_wall_deflects_and_a_corner_stops() {
    let mut room = Room::with(Block::behind(Vec3::NEG_X, -20.0));
    room.world.0.push(Block::behind(Vec3::NEG_Y, -300.0));
    room.steer(127, -127, 0).play(500);
    assert!(room.player.velocity.x == 0.0 && room.player.velocity.y > 200.0);
    room.play(2000);
    assert!(room.player.origin.abs_diff_eq(Vec3::new(4.875, 284.875, STANDING), 0.01));
}

#[test]
fn only_gentle_slopes_are_stood_on() {
    for (normal, stands) in [(Vec3::new(0.6, 0.0, 0.8), true), (Vec3::new(0.8, 0.0, 0.6), false)] {
        let mut room = floor();
        room.world.0 = vec![Block::behind(normal, 0.0)];
        room.player.origin.z = 60.0;
        room.play(2000);
        assert_eq!(room.player.ground().is_some(), stands);
        assert_eq!(room.player.origin.x < 50.0, stands);
    }
}

#[test]
fn standing_up_needs_room() {
    let mut room = floor();
    room.steer(0, 0, -127).step(10);
    room.world.0.push(Block::behind(Vec3::NEG_Z, -48.0));
    room.steer(0, 0, 0).step(10);
    assert_eq!((room.outcome.maxs.z, room.player.view_height), (16.0, 12));
    room.world.0.pop();
    room.step(10);
    assert_eq!((room.outcome.maxs.z, room.player.view_height), (32.0, 26));
}

#[test]
fn a_swimmer_sinks_and_leaps_onto_a_bank() {
    let mut room = Room::with(Block::water(200.0));
    room.world.0.push(Block::ledge(60.0, 208.0));
    room.player.origin.z = 260.0;
    room.play(1500);
    assert_eq!(room.events, [Event::WaterTouch, Event::WaterUnder]);
    assert_eq!(room.outcome.water_level, WaterLevel::Submerged);
    assert!(room.player.velocity.z < 0.0);
    room.steer(127, 0, 127).play(4000);
    assert_eq!(room.outcome.water_level, WaterLevel::Dry);
    assert_near(room.player.origin.z, 208.0 + STANDING, 0.2);
}

#[test]
fn footsteps_follow_the_surface_and_the_gait() {
    // 0.4 a millisecond for 1280 ms goes twice round 256, with two footfalls each time.
    let steps = |prepare: fn(&mut Room)| {
        let mut room = floor();
        prepare(room.steer(64, 0, 0));
        room.play(1280);
        (room.events, room.player.event_sequence)
    };
    assert_eq!(steps(|_| {}), (vec![Event::Footstep; 4], 4));
    assert_eq!(steps(|room| room.world.0[0].surface = SurfaceFlags::METAL_STEPS), (vec![Event::FootstepMetal; 4], 4));
    assert_eq!(steps(|room| room.world.0[0].surface = SurfaceFlags::NO_STEPS), (vec![], 4));
    assert_eq!(steps(|room| room.command.set_buttons(Buttons::WALKING)), (vec![], 0));
    assert_eq!(steps(|room| room.settings.dm_flags = DmFlags::NO_FOOTSTEPS), (vec![], 0));
}

#[test]
fn strafing_gains_speed_unless_baseoa_forbids_it() {
    for (dialect, gains) in [(Dialect::Baseq3, true), (Dialect::Baseoa, false)] {
        let mut room = Room::new(dialect);
        room.settings.dm_flags = DmFlags::NO_STRAFE_JUMPING;
        room.player.origin.z = 1000.0;
        room.player.velocity.x = 320.0;
        room.steer(0, 127, 0).play(200);
        assert_eq!(room.player.velocity.truncate().length() > 320.0, gains);
    }
}

#[test]
fn the_pitch_is_limited_by_rewriting_the_offset() {
    let mut room = floor();
    room.command.angles[0] = 20000;
    room.step(10);
    assert_eq!((room.player.view_angles.x, room.player.delta_angles[0]), (16000.0 * 360.0 / 65536.0, -4000));
}

#[test]
fn who_passes_walls_and_who_stays_put() {
    use MoveType::{Dead, Freeze, Intermission, Noclip, Spectator};
    for (move_type, reach) in [
        (Noclip, 200.0..320.0),
        (Spectator, 84.0..85.0),
        (Dead, 0.0..0.1),
        (Freeze, 0.0..0.1),
        (Intermission, 0.0..0.1),
    ] {
        let mut room = Room::with(Block::behind(Vec3::NEG_X, -100.0));
        room.player.set_move_type(move_type);
        room.steer(127, 0, 0).play(1000);
        assert!(reach.contains(&room.player.origin.x), "{move_type:?} reached {}", room.player.origin.x);
    }
}

#[test]
fn flight_the_grapple_and_invulnerability_override_walking() {
    let mut room = smooth();
    room.player.set_powerup_end(Powerup::Flight, i32::MAX);
    room.steer(0, 0, 127).play(1000);
    assert_near(room.player.velocity.z, 320.0, 0.01);

    room.player.set_powerup_end(Powerup::Flight, 0);
    room.player.set_move_flag(MoveFlags::GRAPPLE_PULL, true);
    room.player.grapple_point = room.player.origin + Vec3::X * 500.0;
    room.steer(0, 0, 0).step(10);
    assert!(room.player.velocity.abs_diff_eq(Vec3::new(800.0, 0.0, -8.0), 0.01));

    let origin = room.player.origin;
    room.player.set_powerup_end(Powerup::Invulnerability, i32::MAX);
    room.player.set_move_flag(MoveFlags::INVULNERABILITY_EXPANDED, true);
    room.steer(127, 0, 0).play(100);
    assert_eq!((room.player.origin, room.outcome.maxs), (origin, Vec3::splat(42.0)));
}

#[test]
fn a_long_command_is_cut_into_steps_and_covers_a_second_at_most() {
    let (mut whole, mut parts) = (floor(), floor());
    whole.settings.fixed_step = Some(10);
    whole.steer(127, 30, 0).step(5000);
    parts.steer(127, 30, 0).play(1000);
    assert_eq!((whole.player.origin, whole.player.command_time), (parts.player.origin, 5000));
    whole.step(-100);
    assert_eq!(whole.player.command_time, 5000);
}

#[test]
fn no_input_or_setting_breaks_a_move() {
    let mut rng = Rng::new(1);
    for round in 0..200 {
        let mut room = Room::with(Block::ledge(40.0, 30.0));
        room.world.0.push(Block::water(rng.unit() * 60.0));
        room.settings.dialect = Dialect::ALL[round % 2];
        room.player.gravity = *rng.pick(&[0, -800, 800, i32::MAX]).unwrap();
        room.player.speed = *rng.pick(&[0, -320, 320, i32::MAX]).unwrap();
        room.player.origin.z -= rng.unit() * 2.0;
        for _ in 0..50 {
            let mut any = || rng.next_u32() as i32;
            room.command.angles = [any(), any(), any()];
            room.command.buttons = any();
            room.command.weapon = any() as u8;
            room.steer(any() as i8, any() as i8, any() as i8).step(any() % 300);
            assert!(room.player.origin.is_finite() && room.player.velocity.is_finite());
        }
    }
}
