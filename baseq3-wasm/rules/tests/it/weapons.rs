use baseq3_rules::prelude::*;
use baseq3_rules::{Buttons, Dialect, DmFlags, Event, Holdable, Item, MoveFlags, Powerup, Stat, Weapon, WeaponState};

use crate::room::Room;

fn firing(dialect: Dialect, weapon: Weapon, ammo: i32) -> Room {
    let mut room = Room::new(dialect);
    room.wield(weapon, ammo);
    room.command.set_buttons(Buttons::ATTACK);
    room
}

#[test]
fn shots_in_three_seconds() {
    let shots = |weapon, prepare: fn(&mut Room)| {
        let mut room = firing(Dialect::Baseoa, weapon, 200);
        prepare(&mut room);
        room.play(3000);
        assert_eq!(room.count(Event::FireWeapon) as i32, 200 - room.player.ammo(weapon));
        room.count(Event::FireWeapon)
    };
    assert_eq!(shots(Weapon::Railgun, |_| {}), 2);
    assert_eq!(shots(Weapon::Chaingun, |_| {}), 100);
    assert_eq!(shots(Weapon::Machinegun, |_| {}), 30);
    // Every 76 ms, and every 66.
    assert_eq!(shots(Weapon::Machinegun, |room| room.player.set_powerup_end(Powerup::Haste, i32::MAX)), 40);
    assert_eq!(
        shots(Weapon::Machinegun, |room| *room.player.stat_mut(Dialect::Baseoa, Stat::Rune) = Item::Scout.raw()),
        46
    );
    assert_eq!(shots(Weapon::Gauntlet, |_| {}), 0);
    assert_eq!(shots(Weapon::Gauntlet, |room| room.settings.gauntlet_hit = true), 8);
    assert_eq!(shots(Weapon::Machinegun, |room| room.player.set_move_flag(MoveFlags::RESPAWNED, true)), 0);
    assert_eq!(shots(Weapon::Machinegun, |room| room.command.set_buttons(Buttons::ATTACK | Buttons::TALK)), 0);
}

#[test]
fn ammunition_that_lasts_and_that_runs_out() {
    for (dialect, before, after) in
        [(Dialect::Baseq3, -1, -1), (Dialect::Baseq3, 999, 998), (Dialect::Baseoa, 999, 999)]
    {
        let mut room = firing(dialect, Weapon::Railgun, before);
        room.play(100);
        assert_eq!(room.player.ammo(Weapon::Railgun), after);
    }
    let mut room = firing(Dialect::Baseq3, Weapon::Machinegun, 1);
    room.play(700);
    assert_eq!(room.events, [Event::FireWeapon, Event::NoAmmo, Event::NoAmmo]);
}

#[test]
fn changing_weapon_takes_450_ms_unless_baseoa_makes_it_instant() {
    for (dialect, millis, events) in [(Dialect::Baseq3, 460, 1), (Dialect::Baseoa, 20, 0)] {
        let mut room = Room::new(dialect);
        room.settings.dm_flags = DmFlags::INSTANT_WEAPON_CHANGE;
        room.command.set_weapon(Weapon::Railgun);
        room.play(100);
        assert_eq!(room.player.weapon_state(), WeaponState::Ready, "it is not owned yet");
        room.player.give_weapon(dialect, Weapon::Railgun);
        room.play(millis - 10);
        assert_eq!((room.player.weapon(), room.player.weapon_state()), (Weapon::Railgun, WeaponState::Raising));
        room.play(10);
        assert_eq!((room.player.weapon_state(), room.count(Event::ChangeWeapon)), (WeaponState::Ready, events));
    }
}

#[test]
fn a_medkit_is_kept_until_it_would_help() {
    let mut room = Room::new(Dialect::Baseq3);
    room.player.set_holdable(Some(Holdable::Medkit));
    room.player.set_health(125);
    room.command.set_buttons(Buttons::USE_HOLDABLE);
    room.play(100);
    assert_eq!(room.player.holdable(), Some(Holdable::Medkit));
    room.player.set_health(124);
    room.play(100);
    assert_eq!((room.player.holdable(), room.events), (None, vec![Event::UseMedkit]));
}
