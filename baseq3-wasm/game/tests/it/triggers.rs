//! Volumes, and maps whose machinery makes no sense.

use baseq3::rules::Rng;

use crate::machinery::*;
use crate::stage::*;

fn volume<'a>(map: &'a mut MapBuilder, class: &str) -> &'a mut fragbox_testkit::mapgen::Entity {
    map.entity(class).block([-64, -64, 0], [64, 64, 16])
}

#[test]
fn a_jump_pad_is_sent_to_clients_and_throws_a_player_at_its_target() {
    let (mut play, ann) = scene(|map| {
        // As in oacmpdm7, the apex is an entity that cannot work itself.
        map.entity("target_push").at([300, 0, 408]).set("targetname", "apex").set("target", "nothing");
        volume(map, "trigger_push").set("target", "apex");
    });
    let pad = first(&mut play, "trigger_push");
    assert_eq!((pad.state.kind(), pad.shared.sv_flags), (EntityKind::PushTrigger, SvFlags::empty()));
    assert_near(pad.state.origin2, [300, 0, 800], 0.01);
    play.place(ann, [0, 0]);
    play.run(1000);
    assert_near(play.player(ann).origin, [300, 0, 424], 1.0);
}

#[test]
fn a_teleporter_moves_turns_and_telefrags() {
    let (mut play, ann) = scene(|map| {
        volume(map, "trigger_teleport").set("target", "exit");
        map.entity("misc_teleporter_dest").at([500, 0, 24]).set("targetname", "exit").set("angle", 90);
    });
    play.enter("Bob", [500, 0]);
    play.place(ann, [0, 0]);
    let player = play.player(ann);
    assert_near(player.origin, [500, 0, 25], 0.0);
    assert_near(player.velocity, [0, 400, 0], 0.01);
    assert_eq!(player.view_angles.y, 90.0);
    assert!(play.shows(Event::TeleportOut) && play.logged("Kill: 0 1 18: Ann killed Bob by MOD_TELEFRAG"));
}

#[test]
fn spectators_use_only_teleporters_and_some_are_theirs_alone() {
    let (mut play, ann) = scene(|map| {
        wired(map, "target_print").set("message", "Click");
        volume(map, "trigger_teleport").set("target", "exit").set("spawnflags", 1);
        map.entity("misc_teleporter_dest").at([500, 0, 24]).set("targetname", "exit");
    });
    play.place(ann, [0, 0]);
    assert_eq!(play.player(ann).origin.x, 0.0);
    play.console("forceteam 0 spectator");
    tread(&mut play, ann);
    play.place(ann, [0, 0]);
    assert_eq!(play.player(ann).origin.x, 500.0);
    assert!(!play.hears(ann, "Click"));
}

#[test]
fn a_hazard_hurts_everybody_in_it_at_its_own_pace() {
    for (spawnflags, health) in [(0, 50), (16, 95), (1, 100)] {
        let (mut play, ann) = scene(|map| _ = volume(map, "trigger_hurt").set("spawnflags", spawnflags));
        let bob = play.enter("Bob", [500, 0]);
        play.put(ann, [-30, 0, 25]);
        play.put(bob, [30, 0, 25]);
        play.run(1000);
        assert_eq!([play.health(ann), play.health(bob)], [health; 2]);
    }
}

#[test]
fn a_hazard_can_be_switched_on_and_can_kill_a_god() {
    let (mut play, ann) = scene(|map| {
        plate(map);
        volume(map, "trigger_hurt").set("spawnflags", 1 | 8).set("dmg", 999).set("targetname", "it");
    });
    play.game(|game| game.clients[ann].life.god = true);
    tread(&mut play, ann);
    play.place(ann, [0, 0]);
    assert!(play.logged("Kill: 1022 0 22: <world> killed Ann by MOD_TRIGGER_HURT"));
}

#[test]
fn a_switch_rests_between_uses_or_for_good() {
    for (wait, uses) in [(0.5, 4), (1.0, 2), (-1.0, 1)] {
        let (mut play, ann) = scene(|map| {
            plate(map).set("wait", wait);
            map.entity("target_score").set("targetname", "it");
        });
        play.place(ann, PLATE);
        play.run(1900);
        assert_eq!(play.score(ann), uses);
    }
}

#[test]
fn switches_relays_and_messages_can_be_for_one_team() {
    for (switch, relay, scores) in [(1, 0, [1, 0]), (0, 2, [0, 1]), (0, 0, [1, 1])] {
        let mut map = room();
        plate(&mut map).set("spawnflags", switch).set("wait", 0.05);
        map.entity("target_relay").set("targetname", "it").set("target", "prize").set("spawnflags", relay);
        map.entity("target_score").set("targetname", "prize");
        map.entity("target_print").set("targetname", "it").set("message", "Alarm").set("spawnflags", 2);
        let mut play = setup(Dialect::Baseq3, GameType::TeamDeathmatch).map(&map).start();
        let players = [play.enter_team("Ann", Team::Red, [0, 0]), play.enter_team("Bob", Team::Blue, [100, 0])];
        for client in players {
            play.place(client, PLATE);
            play.place(client, [client.raw() * 100, 0]);
        }
        assert_eq!(players.map(|client| play.score(client)), scores);
        assert_eq!(players.map(|client| play.hears(client, "Alarm")), [false, true]);
    }
}

#[test]
fn what_cannot_work_is_reported_and_left_out() {
    let (mut play, _) = scene(|map| {
        volume(map, "trigger_push").set("target", "nothing");
        volume(map, "trigger_push").set("target", "below");
        map.entity("target_position").at([0, 0, -50]).set("targetname", "below");
        map.entity("func_door").at([1, 2, 3]).set("model", "door.md3");
        map.entity("target_speaker").set("noise", "*yodel.wav");
    });
    for flaw in ["has no target", "cannot throw", "func_door at [1, 2, 3] has no brushes", "players do not have"] {
        assert!(play.output().contains(flaw), "{flaw}");
    }
    assert!(["trigger_push", "func_door", "target_speaker"].iter().all(|class| play.entities_of(class).is_empty()));
}

#[test]
fn a_branching_ring_of_relays_is_cut_short() {
    let (mut play, ann) = scene(|map| {
        wired(map, "target_score");
        for spawnflags in [0, 4].repeat(15) {
            map.entity("target_relay").set("targetname", "it").set("target", "it").set("spawnflags", spawnflags);
        }
    });
    tread(&mut play, ann);
    assert!((1..=1024).contains(&play.score(ann)));
}

#[test]
fn machinery_with_random_keys_never_faults() {
    let shaped = "func_door func_plat func_button func_train func_static func_rotating func_bobbing func_pendulum \
                  trigger_multiple trigger_push trigger_teleport trigger_hurt";
    let pointlike = "path_corner path_corner func_timer trigger_always target_give target_remove_powerups target_delay \
                     target_score target_print target_speaker target_laser target_teleporter target_relay target_kill \
                     target_push shooter_rocket shooter_grenade shooter_plasma misc_portal_surface misc_portal_camera \
                     item_quad";
    let numbers = ["0", "-1", "1", "0.0001", "37", "1e38", "-1e38", "nan", "inf", "2147483647", "-2147483648", "x"];
    for seed in 0..12 {
        let mut rng = Rng::new(seed);
        let (mut play, ann) = scene(|map| {
            map.worldspawn().set("gravity", ["800", "800", "0", "-5"][seed as usize % 4]);
            for class in shaped.split(' ').chain(pointlike.split(' ')) {
                let entity = map.entity(class).set("noise", "hum").at([(); 3].map(|()| rng.below(300) as i32));
                if shaped.contains(class) {
                    entity.block([-40, -40, -40], [40, 40, 40]);
                }
                for key in
                    "speed wait random lip dmg height phase angle count health spawnflags light roll delay".split(' ')
                {
                    if rng.chance(0.5) {
                        entity.set(key, numbers[rng.below(numbers.len())]);
                    }
                }
                for key in ["target", "targetname", "team"] {
                    if rng.chance(0.6) {
                        entity.set(key, rng.below(5));
                    }
                }
            }
        });
        for _ in 0..60 {
            play.put(ann, [(); 3].map(|()| rng.below(300) as i32 + 25));
            play.press(ann, Buttons::ATTACK);
            play.run(100);
        }
        let finite = |entity: &baseq3::guest::SharedEntity| {
            entity.state.pos.delta.is_finite() && entity.state.origin2.is_finite()
        };
        assert!(play.linked_entities().iter().all(finite), "seed {seed}");
        play.assert_survives_swap();
    }
}
