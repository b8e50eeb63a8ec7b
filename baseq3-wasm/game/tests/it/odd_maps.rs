//! Maps and settings that a careless author or operator might give.

use crate::stage::*;

#[test]
fn a_game_type_that_is_not_built_is_refused_by_name() {
    for (dialect, number, name) in [
        ("baseq3", 8, "Elimination"),
        ("baseoa", 13, "unknown"),
        ("baseq3", 5, "One Flag CTF"),
        ("baseq3", -1, "unknown"),
    ] {
        let mut play = deathmatch().cvar("g_dialect", dialect).start();
        play.console(&format!("set g_gametype {number}"));
        play.console("map room");
        assert!(play.output().contains(&format!("g_gametype {number} ({name}) is not built")), "{}", play.output());
    }
}

#[test]
fn filters_choose_the_entities_of_a_game_type() {
    for (key, value, dialect, game_type, is_kept) in [
        ("notfree", "1", Dialect::Baseq3, GameType::Tournament, false),
        ("notfree", "1", Dialect::Baseq3, GameType::TeamDeathmatch, true),
        ("notteam", "1", Dialect::Baseq3, GameType::CaptureTheFlag, false),
        ("notsingle", "1", Dialect::Baseq3, GameType::FreeForAll, true),
        ("notq3a", "1", Dialect::Baseq3, GameType::FreeForAll, false),
        ("gametype", "ffa,cctf", Dialect::Baseq3, GameType::CaptureTheFlag, true),
        ("GameType", "tourney", Dialect::Baseq3, GameType::Tournament, false),
        ("!gametype", "ffa", Dialect::Baseq3, GameType::FreeForAll, true),
        ("!gametype", "ffa", Dialect::Baseoa, GameType::FreeForAll, false),
    ] {
        let mut map = room();
        map.entity("item_health").at([0, 0, 24]).set(key, value);
        assert_eq!(
            setup(dialect, game_type).map(&map).start().visible_items().len(),
            usize::from(is_kept),
            "{key} {value}"
        );
    }
}

#[test]
fn worldspawn_sets_title_music_and_gravity() {
    let mut map = room();
    map.worldspawn().set("message", "The Pit").set("music", "music/a.ogg").set("gravity", 400);
    let mut play = deathmatch().map(&map).start();
    let ann = play.enter("Ann", [0, 0]);
    assert_eq!([cs::MESSAGE, cs::MUSIC].map(|index| play.configstring(index)), ["The Pit", "music/a.ogg"]);
    assert_eq!(play.player(ann).gravity, 400);
}

#[test]
fn a_map_without_spawn_points_or_flags_can_be_entered() {
    let mut play = setup(Dialect::Baseq3, GameType::CaptureTheFlag).map(&fragbox_testkit::room()).start();
    let [ann, _] = [Team::Red, Team::Blue].map(|team| play.enter_team("P", team, [team.raw() * 100, 0]));
    assert!(play.health(ann) > 0 && play.output().contains("WARNING: the map has no RED flag"));
}

#[test]
fn nonsense_in_keys_and_cvars_does_no_harm() {
    for value in ["", "banana", "nan", "1e39", "-1e39", "2147483647", "-2147483648", "1 2", "0 0 0 0"] {
        let mut map = room();
        map.entity("thing_unheard_of");
        for class in ["item_quad", "weapon_shotgun", "item_health", "info_player_deathmatch", "target_location"] {
            let entity = map.entity(class).at([0, 0, 24]);
            for key in ["angle", "angles", "wait", "random", "count", "spawnflags", "target", "message"] {
                entity.set(key, value);
            }
            map.entity(class).set("origin", value);
        }
        let cvars = "g_speed g_knockback g_quadfactor g_weaponrespawn g_forcerespawn g_warmup g_spawnprotect \
                     pmove_msec pmove_fixed g_doWarmup dmflags g_podiumDist";
        let rules = setup(Dialect::Baseoa, GameType::FreeForAll).map(&map);
        let mut play = cvars.split_whitespace().fold(rules, |rules, name| rules.cvar(name, value)).start();
        let ann = play.enter("Ann", [0, 0]);
        let bob = play.enter("Bob", [100, 0]);
        play.game(|game| game.give_item(ann, Item::Quad));
        play.input(bob).forward = 127;
        play.fire_at(ann, bob);
        play.run(3000);
        assert!(play.output().contains("thing_unheard_of doesn't have a spawn function"), "{value}");
    }
}

#[test]
fn a_full_world_plays_on_and_recovers() {
    let mut map = room();
    for index in 0..1100 {
        map.entity("target_position").at([index - 550, 0, 100]);
    }
    let mut play = deathmatch().map(&map).start();
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [300, 0]);
    play.arm(ann, Weapon::RocketLauncher);
    play.fire_at(ann, bob);
    play.run(1000);
    assert_eq!(play.health(bob), 100, "there is no slot for a rocket");

    play.game(|game| {
        let marker = game.entities.matching(|entity| entity.classname == "target_position")[0];
        let handle = game.entities.handle(marker);
        game.free_entity(marker);
        assert_eq!(game.entities.resolve(handle), None);
    });
    play.fire_at(ann, bob);
    play.run(1000);
    assert_eq!(play.health(bob), 0);
}
