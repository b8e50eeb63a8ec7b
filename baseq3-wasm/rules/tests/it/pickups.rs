use baseq3_rules::prelude::*;
use baseq3_rules::{Dialect, GameType, Holdable, Item, Persistent, Pickup, Powerup, Stat, Team, Weapon, touches_item};
use fragbox_abi::{PlayerState, Vec3};

const OA: Dialect = Dialect::Baseoa;

fn player(team: Team) -> PlayerState {
    let mut player = PlayerState::default();
    *player.stat_mut(OA, Stat::MaxHealth) = 100;
    *player.persistent_mut(Persistent::Team) = team.raw();
    player
}

fn placed(item: Item) -> Pickup {
    Pickup { item, dropped: false, team_bits: 0 }
}

fn takes(player: &PlayerState, item: Item) -> bool {
    placed(item).can_be_taken_by(player, OA, GameType::FreeForAll)
}

#[test]
fn the_reach_is_lopsided_in_x() {
    for (offset, touches) in
        [([44.0, 36.0, -36.0], true), ([-50.0, 0.0, 0.0], true), ([45.0, 0.0, 0.0], false), ([0.0, 0.0, 37.0], false)]
    {
        assert_eq!(touches_item(Vec3::from(offset) + 100.0, Vec3::splat(100.0)), touches);
    }
}

#[test]
fn the_full_leave_items_lying() {
    let mut player = player(Team::Free);
    player.set_health(100);
    player.set_holdable(Some(Holdable::Medkit));
    *player.ammo_mut(Weapon::Railgun) = 200;
    *player.stat_mut(OA, Stat::Armor) = 199;
    let wanted = [Item::SmallHealth, Item::MegaHealth, Item::ArmorShard, Item::Railgun, Item::Rockets, Item::Scout];
    assert!(wanted.iter().all(|&item| takes(&player, item)));
    assert!(![Item::Health, Item::LargeHealth, Item::Slugs, Item::Teleporter].iter().any(|&item| takes(&player, item)));

    *player.stat_mut(OA, Stat::Rune) = Item::Guard.raw();
    assert!(![Item::MegaHealth, Item::ArmorShard, Item::Scout].iter().any(|&item| takes(&player, item)));
    *player.stat_mut(OA, Stat::Rune) = Item::Scout.raw();
    *player.stat_mut(OA, Stat::Armor) = 0;
    assert!(!takes(&player, Item::HeavyArmor));
}

#[test]
fn a_rune_can_be_one_teams() {
    let reds = Pickup { team_bits: 2, ..placed(Item::Guard) };
    assert_eq!(Team::SIDES.map(|team| reds.can_be_taken_by(&player(team), OA, GameType::Harvester)), [true, false]);
}

#[test]
fn which_flags_a_red_player_touches() {
    let touched = |game_type, carried: Option<Powerup>, dropped| {
        let mut red = player(Team::Red);
        if let Some(flag) = carried {
            red.set_powerup_end(flag, i32::MAX);
        }
        [Item::RedFlag, Item::BlueFlag, Item::NeutralFlag]
            .map(|item| Pickup { dropped, ..placed(item) }.can_be_taken_by(&red, OA, game_type))
    };
    assert_eq!(touched(GameType::CaptureTheFlag, None, false), [false, true, false]);
    assert_eq!(touched(GameType::CaptureTheFlag, None, true), [true, true, false]);
    assert_eq!(touched(GameType::CaptureTheFlag, Some(Powerup::BlueFlag), false), [true, true, false]);
    assert_eq!(touched(GameType::OneFlag, None, false), [false, false, true]);
    assert_eq!(touched(GameType::OneFlag, Some(Powerup::NeutralFlag), false), [false, true, true]);
    assert_eq!(touched(GameType::TeamDeathmatch, None, false), [false; 3]);
}
