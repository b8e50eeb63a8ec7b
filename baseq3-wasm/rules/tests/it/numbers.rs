use baseq3_rules::Dialect::{Baseoa, Baseq3};
use baseq3_rules::prelude::*;
use baseq3_rules::{Animation, EntityKind, Event, Item, MeansOfDeath, Powerup, Rng, Stat, Weapon};
use fragbox_abi::{EntityState, PlayerState, Vec3};

#[test]
fn the_ends_of_each_run_of_numbers() {
    let events = [Event::FireWeapon, Event::UseInvulnerability, Event::Shotgun, Event::ScorePlum, Event::Taunt];
    assert_eq!(events.map(Event::raw), [23, 29, 54, 65, 76]);
    assert_eq!(
        [Animation::LegsTurn, Animation::TorsoNegative, Animation::FlagStandToRun].map(Animation::raw),
        [24, 30, 36]
    );
    assert_eq!((Weapon::Chaingun.raw(), Powerup::Invulnerability.raw()), (13, 14));
}

#[test]
fn where_the_dialects_differ() {
    let each = |number: fn(_) -> usize| [number(Baseq3), number(Baseoa)];
    assert_eq!(each(|dialect| Stat::Weapons.index(dialect)), [2, 3]);
    assert_eq!(each(|dialect| Stat::MaxHealth.index(dialect)), [6, 7]);
    assert_eq!(each(|dialect| MeansOfDeath::Grapple.raw(dialect) as usize), [23, 28]);
    assert_eq!(each(|dialect| MeansOfDeath::Kamikaze.raw(dialect) as usize), [0, 26]);
    assert_eq!(each(|dialect| Weapon::all(dialect).count()), [10, 13]);
    assert_eq!(each(|dialect| Item::all(dialect).count()), [35, 51]);
    assert_eq!(each(|dialect| Event::Juiced.exists_in(dialect).into()), [0, 1]);
    assert_eq!(MeansOfDeath::from_raw(23, Baseq3), Some(MeansOfDeath::Grapple));
}

#[test]
fn items_are_found_by_every_key() {
    assert_eq!(Item::from_classname("weapon_railgun", Baseq3).map(Item::raw), Some(14));
    assert_eq!(Item::from_classname("weapon_nailgun", Baseq3), None);
    assert_eq!(Item::from_name("quad damage", Baseq3), Item::for_powerup(Powerup::Quad));
    assert_eq!(Item::for_powerup(Powerup::NeutralFlag).map(Item::classname), Some("team_CTF_neutralflag"));
    assert_eq!(Item::for_weapon(Weapon::Chaingun).map(Item::quantity), Some(80));
}

#[test]
fn a_repeated_event_or_animation_looks_new() {
    let mut entity = EntityState::default();
    let fields = [(); 5].map(|()| {
        entity.add_event(Event::Pain, 0);
        entity.event
    });
    assert_eq!(fields, [0x138, 0x238, 0x338, 0x38, 0x138]);
    assert_eq!((Animation::LegsJump.after(18), Animation::LegsJump.after(146)), (146, 18));
}

#[test]
fn others_see_a_players_last_two_events_one_at_a_time() {
    let mut player = PlayerState { client_num: 3, origin: Vec3::new(1.9, -1.9, 0.0), ..PlayerState::default() };
    player.set_health(1);
    player.set_powerup_end(Powerup::Haste, 5000);
    for event in [Event::Footstep, Event::Jump, Event::FireWeapon] {
        player.add_predictable_event(event, 0);
    }
    let mut entity = EntityState::default();
    let shown = [(); 3].map(|()| {
        entity.show_player(&mut player, true);
        entity.event
    });
    assert_eq!(shown, [0x100 | 14, 0x200 | 23, 0x200 | 23]);
    assert_eq!((entity.kind(), entity.number, entity.powerups), (EntityKind::Player, 3, 8));
    assert_eq!(entity.pos.base, Vec3::new(1.0, -1.0, 0.0));
    player.set_health(-40);
    entity.show_player(&mut player, true);
    assert_eq!((entity.kind(), entity.flags), (EntityKind::Invisible, 1));
}

#[test]
fn the_generator_is_splitmix64() {
    let mut rng = Rng::new(0);
    assert_eq!([rng.next_u32(), rng.next_u32()], [0xe220_a839, 0x6e78_9e6a]);
    assert!((0..1000).all(|_| rng.below(3) < 3 && rng.signed().abs() <= 1.0));
    assert_eq!(rng.pick::<u8>(&[]), None);
}
