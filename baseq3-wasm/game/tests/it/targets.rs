//! The entities that act when they are set off.

use baseq3::rules::direction;

use crate::machinery::*;
use crate::stage::*;

#[test]
fn give_hands_out_items_that_are_never_seen() {
    let (mut play, ann) = scene(|map| {
        wired(map, "target_give").set("target", "kit");
        map.entity("weapon_railgun").at([0, 0, 24]).set("targetname", "kit").set("count", 3);
        map.entity("item_armor_combat").at([100, 0, 24]).set("targetname", "kit");
    });
    for armor in [50, 100] {
        tread(&mut play, ann);
        assert_eq!(play.player(ann).armor(Dialect::Baseq3), armor);
        play.run(500);
    }
    assert_eq!((play.player(ann).ammo(Weapon::Railgun), play.visible_items()), (4, vec![]));
}

#[test]
fn remove_powerups_also_sends_the_flag_home() {
    let mut map = flag_room();
    wired(&mut map, "target_remove_powerups");
    let mut play = setup(Dialect::Baseq3, GameType::CaptureTheFlag).map(&map).start();
    let ann = play.enter_team("Ann", Team::Red, [800, 500]);
    play.game(|game| game.give_item(ann, Item::Quad));
    assert_eq!(play.player(ann).powerup_mask(), Powerup::Quad.bit() | Powerup::BlueFlag.bit());
    tread(&mut play, ann);
    assert_eq!((play.player(ann).powerup_mask(), play.configstring(cs::FLAG_STATUS)), (0, "00".to_owned()));
}

#[test]
fn kill_and_teleport_act_on_whoever_set_them_off() {
    let (mut play, ann) = scene(|map| _ = wired(map, "target_kill"));
    play.place(ann, PLATE);
    assert!(play.logged("Kill: 1022 0 18: <world> killed Ann by MOD_TELEFRAG"));

    let (mut play, ann) = scene(|map| {
        wired(map, "target_teleporter").set("target", "exit");
        map.entity("target_position").at([10, 20, 30]).set("targetname", "exit");
    });
    play.place(ann, PLATE);
    assert_near(play.player(ann).origin, [10, 20, 31], 0.0);
}

#[test]
fn push_throws_along_its_angles_or_at_its_target() {
    for (key, value, velocity) in
        [("angle", "-1", [0, 0, 1000]), ("angle", "90", [0, 1000, 0]), ("target", "apex", [50, 0, 400])]
    {
        let (mut play, ann) = scene(|map| {
            wired(map, "target_push").at([0, 0, 50]).set(key, value);
            map.entity("target_position").at([25, 0, 150]).set("targetname", "apex");
        });
        play.place(ann, PLATE);
        assert_near(play.player(ann).velocity, velocity, 0.01);
        assert!(play.shows(Event::GeneralSound));
    }
}

#[test]
fn a_private_message_goes_to_one_player() {
    for (spawnflags, is_overheard) in [(0, true), (4, false)] {
        let (mut play, ann) =
            scene(|map| _ = wired(map, "target_print").set("message", "Hello").set("spawnflags", spawnflags));
        let bob = play.enter("Bob", [0, 0]);
        tread(&mut play, ann);
        assert_eq!([ann, bob].map(|client| play.hears(client, "cp \"Hello\"")), [true, is_overheard]);
    }
}

#[test]
fn a_delay_remembers_its_player_but_not_their_successor() {
    let (mut play, ann) = scene(|map| {
        wired(map, "target_delay").set("wait", 2).set("target", "prize");
        map.entity("target_score").set("targetname", "prize").set("count", 7);
    });
    tread(&mut play, ann);
    assert_eq!(play.run_until(3000, |play| play.score(ann) == 7), 1900);
    tread(&mut play, ann);
    play.command(ann, "disconnect");
    let bob = play.enter("Bob", [0, 0]);
    play.run(2000);
    assert_eq!(play.score(bob), 0);
}

#[test]
fn a_random_relay_picks_one_target_each_time() {
    let (mut play, ann) = scene(|map| {
        wired(map, "target_relay").set("spawnflags", 4).set("target", "prize");
        map.entity("target_score").set("targetname", "prize").set("count", 1);
        map.entity("target_score").set("targetname", "prize").set("count", 100);
    });
    play.console("fraglimit 0");
    play.tic();
    play.place(ann, PLATE);
    play.run(9900);
    let often = play.score(ann) / 100;
    let seldom = play.score(ann) % 100;
    assert!(often > 0 && seldom > 0 && often + seldom == 20, "{often} and {seldom}");
}

#[test]
fn a_timer_repeats_until_it_is_set_off_again() {
    let (mut play, ann) = scene(|map| {
        wired(map, "func_timer").set("random", 0).set("target", "prize");
        map.entity("target_score").set("targetname", "prize");
    });
    for _ in 0..2 {
        tread(&mut play, ann);
        play.run(3500);
        assert_eq!(play.score(ann), 4);
    }
}

#[test]
fn trigger_always_fires_at_the_start_and_can_replace_a_shader() {
    let (play, _) =
        scene(|map| _ = map.entity("trigger_always").set("targetShaderName", "off").set("targetShaderNewName", "on"));
    assert!(play.configstring(cs::SHADER_STATE).starts_with("off=on:"));
}

#[test]
fn speakers_loop_or_play_once() {
    let speaker = |spawnflags: i32| {
        let (mut play, ann) = scene(|map| {
            wired(map, "target_speaker")
                .at([0, 0, 50])
                .set("noise", "bell")
                .set("wait", 3)
                .set("spawnflags", spawnflags);
        });
        let before = first(&mut play, "target_speaker").state;
        assert_eq!(
            (play.configstring(cs::SOUNDS + before.event_parm as usize), before.frame),
            ("bell.wav".to_owned(), 30)
        );
        tread(&mut play, ann);
        let after = first(&mut play, "target_speaker").state;
        (
            [before.loop_sound != 0, after.loop_sound != 0],
            after.event(),
            Event::from_field(play.player(ann).external_event),
        )
    };
    assert_eq!(speaker(0), ([false; 2], Some(Event::GeneralSound), None));
    assert_eq!(speaker(1), ([true, false], None, None));
    assert_eq!(speaker(2), ([false, true], None, None));
    assert_eq!(speaker(4), ([false; 2], Some(Event::GlobalSound), None));
    assert_eq!(speaker(8), ([false; 2], None, Some(Event::GeneralSound)));
}

#[test]
fn shooters_fire_at_their_target_and_the_world_is_to_blame() {
    for (class, means) in [("shooter_rocket", "ROCKET"), ("shooter_grenade", "GRENADE"), ("shooter_plasma", "PLASMA")] {
        let (mut play, ann) = scene(|map| {
            wired(map, class).at([0, 0, 40]).set("target", "mark");
            map.entity("target_position").at([0, 100, 40]).set("targetname", "mark");
        });
        let bob = play.enter("Bob", [0, 120]);
        play.game(|game| game.tables[bob].set_health(10));
        tread(&mut play, ann);
        play.run(300);
        assert!(play.log().iter().any(|line| line.ends_with(&format!("<world> killed Bob by MOD_{means}"))), "{class}");
    }
}

#[test]
fn a_laser_burns_while_it_is_on() {
    let (mut play, ann) = scene(|map| _ = wired(map, "target_laser").at([0, 0, 40]).set("dmg", 3));
    let bob = play.enter("Bob", [300, 0]);
    tread(&mut play, ann);
    play.run(850);
    assert_near(first(&mut play, "target_laser").state.origin2, [285, 0, 40], 0.5);
    tread(&mut play, ann);
    play.run(500);
    assert_eq!((play.health(bob), first(&mut play, "target_laser").shared.linked), (70, 0));
}

#[test]
fn a_portal_shows_its_cameras_view_and_a_mirror_its_own() {
    let (mut play, _) = scene(|map| {
        map.entity("misc_portal_surface").at([0, 0, 50]).set("target", "camera");
        map.entity("misc_portal_camera")
            .at([1, 2, 3])
            .set("targetname", "camera")
            .set("angle", -1)
            .set("roll", 90)
            .set("spawnflags", 2);
        map.entity("misc_portal_surface").at([4, 5, 6]);
    });
    let portal = first(&mut play, "misc_portal_surface");
    assert_eq!((portal.state.kind(), portal.shared.sv_flags), (EntityKind::Portal, SvFlags::PORTAL));
    assert_eq!((portal.state.origin2, direction::decode(portal.state.event_parm)), (Vec3::new(1.0, 2.0, 3.0), Vec3::Z));
    assert_eq!((portal.state.client_num, portal.state.frame, portal.state.powerups), (64, 75, 1));
    let mirror = play.entities_of("misc_portal_surface")[1];
    assert_near(play.entity(mirror).state.origin2, [4, 5, 6], 0.0);
}
