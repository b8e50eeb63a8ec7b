//! What carries a mod's new things to the cgame.

use baseq3_rules::Weapon;
use baseq3_rules::prelude::*;
use baseq3_rules::things::{Arm, Holster, ThingNum, ThingSet};
use fragbox_abi::{PlayerState, UserCmd};

fn weapons() -> impl Iterator<Item = ThingNum> + Clone {
    ThingNum::all().filter(|thing| thing.is_weapon())
}

#[test]
fn a_holster_survives_the_sixteen_bits_that_are_sent() {
    let all: ThingSet = weapons().collect();
    for some in [all, weapons().step_by(3).collect(), ThingSet::default()] {
        let holster = Holster { owned: all, in_slots: some, covering: some };
        let mut player = PlayerState::default();
        holster.store(&mut player);
        player.ammo = player.ammo.map(|count| i32::from(count as i16));
        assert_eq!(Holster::of(&player), holster);
        assert!(Weapon::ALL.iter().all(|&weapon| player.ammo(weapon) == 0));
    }
}

#[test]
fn a_command_for_a_new_weapon_moves_as_one_for_its_slot() {
    for new in weapons().map(Some).chain([None]) {
        let arm = Arm { slot: Weapon::Bfg, new };
        let command = UserCmd { weapon: arm.to_command(), ..UserCmd::default() };
        assert_eq!((Arm::from_command(command.weapon), command.weapon()), (Some(arm), Some(Weapon::Bfg)));
    }
    assert_eq!(Arm::from_command(Weapon::Bfg as u8), None);
}

#[test]
fn full_ammunition_is_no_holster() {
    for rounds in (-1..1000).filter(|&rounds| rounds != 0) {
        assert_eq!(Holster::read(&PlayerState { ammo: [rounds; 16], ..PlayerState::default() }), None, "{rounds}");
    }
}
