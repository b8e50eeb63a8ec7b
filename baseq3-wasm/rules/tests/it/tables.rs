use baseq3_rules::movement::{Medium, MoveHooks, Push, Step};
use baseq3_rules::prelude::*;
use baseq3_rules::{Dialect, Event, GameType, ModStat, Physics, Weapon, Weapons};
use glam::Vec3;

use crate::room::{Room, assert_near};

#[test]
fn only_what_differs_is_sent_and_it_arrives_to_the_bit() {
    let mode = GameType::TeamDeathmatch;
    let (mut physics, mut weapons) = (Physics::default(), Weapons::stock(mode));
    assert_eq!((physics.to_text(), weapons.to_text(mode)), (String::new(), String::new()));
    physics.air_acceleration = 1.0 / 3.0;
    weapons[Weapon::Railgun].refire = 1250;
    weapons[Weapon::Shotgun].spread = 0.1;
    assert_eq!(weapons.to_text(mode), "3.spread=0.1 7.refire=1250");
    assert_eq!(Physics::from_text(&physics.to_text()), physics);
    assert_eq!(Weapons::from_text(&weapons.to_text(mode), mode), weapons);
}

#[test]
fn no_text_takes_a_number_past_its_limits() {
    let physics = Physics::from_text("jump_speed=1e30 stop_speed=NaN swim_speed=-4 future=1 = ground_friction=x");
    assert_eq!(physics.to_text(), "stop_speed=0 swim_speed=0 jump_speed=10000");
    let weapons = Weapons::from_text("3.pellets=999999 99.refire=1 -1.refire=1 . 7.", GameType::FreeForAll);
    assert_eq!(weapons.to_text(GameType::FreeForAll), "3.pellets=64");
}

#[test]
fn a_stock_client_knows_of_timing_and_patterns_but_not_of_damage() {
    let mut weapons = Weapons::stock(GameType::TeamDeathmatch);
    weapons[Weapon::Railgun].damage = 80;
    weapons[Weapon::Machinegun].spread = 0.0;
    weapons[Weapon::RocketLauncher].speed = 1000.0;
    assert_eq!(weapons.unknown_to_stock_clients(), [""; 0]);
    weapons[Weapon::Shotgun].pellets = 16;
    weapons.iter_mut().for_each(|weapon| weapon.raise_time = 0);
    assert_eq!(weapons.unknown_to_stock_clients(), ["raise_time", "pellets"]);
}

#[test]
fn a_move_follows_the_tables() {
    let mut room = Room::new(Dialect::Baseoa);
    room.settings.physics.jump_speed = 400.0;
    room.settings.physics.air_acceleration = 2.0;
    room.settings.weapons[Weapon::Machinegun].refire = 250;
    room.command.set_buttons(baseq3_rules::Buttons::ATTACK);
    room.steer(0, 0, 127).step(10);
    assert_near(room.player.velocity.z, 392.0, 0.01);
    room.steer(127, 0, 0).play(250);
    assert_near(room.player.velocity.x, 160.0, 0.01);
    room.play(730);
    assert_eq!(room.count(Event::FireWeapon), 4);
}

const STEPS: ModStat = ModStat::new(7);

/// Uses every hook.
struct Skates;

impl MoveHooks for Skates {
    fn before_step(&self, step: &mut Step) {
        let has_room_above = step.trace(step.player.origin + Vec3::Z * 100.0).fraction == 1.0;
        if step.command.up < 0 && step.ground.is_some() && has_room_above {
            step.player.velocity.z = 108.0;
            step.leave_ground();
        }
    }

    fn jump(&self, _: &mut Step, speed: &mut f32) {
        *speed *= 2.0;
    }

    fn friction(&self, _: &mut Step, loss: &mut f32) {
        *loss = 0.0;
    }

    fn accelerate(&self, _: &mut Step, push: &mut Push) {
        if push.medium == Medium::Ground {
            push.speed /= 2.0;
        }
    }

    fn steer(&self, step: &mut Step, push: &Push) {
        if push.medium == Medium::Air {
            step.player.velocity.x = 0.0;
        }
    }

    fn after_step(&self, step: &mut Step) {
        STEPS.set(step.player, STEPS.get(step.player) + 1);
    }
}

#[test]
fn each_hook_changes_its_part_of_a_step() {
    let mut room = Room::new(Dialect::Baseoa);
    room.settings.hooks.add(&Skates);
    room.steer(127, 0, 0).play(500);
    room.steer(0, 0, 0).play(500);
    assert_near(room.player.velocity.x, 160.0, 0.01);
    room.steer(0, 0, 127).step(10);
    assert_eq!((room.player.velocity, STEPS.get(&room.player)), (Vec3::Z * 532.0, 101));

    let mut room = Room::new(Dialect::Baseoa);
    room.settings.hooks.add(&Skates);
    room.steer(0, 0, -127).step(10);
    assert_near(room.player.velocity.z, 100.0, 0.01);
}

#[test]
fn hooks_run_in_the_order_in_which_they_were_added() {
    struct Boost;
    impl MoveHooks for Boost {
        fn jump(&self, _: &mut Step, speed: &mut f32) {
            *speed += 30.0;
        }
    }
    let mut room = Room::new(Dialect::Baseoa);
    room.settings.hooks.add(&Boost);
    room.settings.hooks.add(&Skates);
    room.steer(0, 0, 127).step(10);
    assert_near(room.player.velocity.z, 592.0, 0.01);
}
