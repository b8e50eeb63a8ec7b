//! What the real cgame shows of the real game.

use fragbox_abi::Vec3;
use fragbox_abi::cgame::EntityKind;
use fragbox_mapgen::{Brush, MapBuilder, Material};

use super::*;

/// baseq3's cgame, with two mods that change nothing unless they are told to.
pub const HOOKED: &str = env!("HOOKED_WASM");

/// Plays on a map with cheats. The player starts at the middle of [`room`], and looks along x.
pub fn seat(settings: &str, map: &MapBuilder) -> Seat {
    let mut sim = Sim::new(&format!("set sv_allowDownload 1; set sv_floodProtect 0; set g_doWarmup 0; {settings}"));
    let files = [("maps/first.bsp", &*map.build()), ("maps/second.bsp", &room().build())];
    sim.add_file("first.pk3", &fragbox_assets::write_pk3(files).unwrap());
    sim.console("devmap first");
    let mut seat = Seat::with_cgame(sim, Rc::new(TempDir::new().unwrap()), Choice::Named(HOOKED.into()));
    seat.console("sv_callBudget 1000; con_notifytime 0; set cg_showmiss 1");
    seat.join();
    seat.run(2 * SECOND);
    assert!(seat.session.is_in_game(), "{}", seat.log);
    seat
}

fn eye(seat: &Seat) -> Vec3 {
    seat.screen.picture().view.origin
}

#[track_caller]
fn assert_no_miss(seat: &Seat) {
    assert!(!seat.log.contains("Prediction miss") && !seat.log.contains("fault"), "{}", tail(&seat.log));
}

#[test]
fn a_mover_moves_in_every_frame_and_carries_the_view_with_it() {
    let mut map = room();
    map.entity("func_bobbing").set("height", 40).set("speed", 3).block([256, -64, 48], [1024, 64, 64]);
    let mut seat = seat("", &map);
    seat.console("setviewpos 240 0 150 0");
    seat.run(2 * SECOND);
    seat.delay = SECOND / 20;
    seat.log = String::new();
    let heights = [(); 150].map(|()| {
        seat.step();
        (seat.screen.entity("*1").unwrap().origin.z, eye(&seat).z)
    });
    assert!(heights.windows(2).all(|pair| (pair[0].0 - pair[1].0).abs() < 2.5 && pair[0] != pair[1]), "{heights:?}");
    assert!(heights.iter().any(|(mover, _)| *mover > 39.0) && heights.iter().any(|(mover, _)| *mover < -39.0));
    assert!(heights.iter().all(|(mover, eye)| (eye - mover - (64.0 + 24.0 + 26.0)).abs() < 0.5), "{heights:?}");
    assert_no_miss(&seat);
}

#[test]
fn a_portal_is_given_its_camera() {
    let mut map = room();
    map.entity("misc_portal_surface").at([200, 0, 64]).set("target", "camera");
    map.entity("misc_portal_camera").at([-500, 300, 100]).set("targetname", "camera").set("target", "sight");
    map.entity("target_position").at([-500, 900, 100]).set("targetname", "sight");
    let seat = seat("", &map);
    let picture = seat.screen.picture();
    let portal = picture.entities.iter().find(|entity| entity.kind == EntityKind::PortalSurface as i32).unwrap();
    assert_eq!((portal.origin, portal.old_origin), (Vec3::new(200.0, 0.0, 64.0), Vec3::new(-500.0, 300.0, 100.0)));
    assert!(portal.axis[0].abs_diff_eq(Vec3::Y, 0.01), "{:?}", portal.axis);
}

/// The player, who looks at another from 100 units away.
fn facing_a_rival() -> (Seat, usize) {
    let mut seat = seat("", &room());
    seat.console("setviewpos -180 0 25 0");
    seat.run(SECOND);
    let rival = seat.sim.join("Rival");
    seat.run(SECOND);
    (seat, rival)
}

#[test]
fn a_vote_shows_until_it_is_decided() {
    let (mut seat, rival) = facing_a_rival();
    seat.console("callvote fraglimit 7");
    assert!(seat.screen.reads("Vote (29s) yes 1 no 0 fraglimit"), "{}", seat.log);
    seat.sim.players[rival].client.send_command("vote yes");
    seat.run(SECOND);
    assert!(!seat.screen.reads("Vote") && seat.log.contains("Vote passed"), "{}", seat.log);
}

#[test]
fn the_crosshair_names_a_player_and_a_gauntlet_frag_earns_a_medal() {
    let (mut seat, _) = facing_a_rival();
    assert!(seat.screen.reads("Rival"));
    seat.console("tell_target hello; +left; wait 30; -left");
    seat.run(2 * SECOND);
    assert!(!seat.screen.reads("Rival") && seat.sim.log.contains("to Rival: hello"), "{}", seat.sim.log);
    seat.console("+right; wait 30; -right; weapon 1; wait 100; +attack; +forward");
    seat.run_until("show the medal", |seat| seat.screen.has_flat("medal_gauntlet"));
    seat.run(SECOND / 5);
    assert!(seat.screen.reads("x1") && seat.screen.reads("You fragged Rival"));
}

#[test]
fn water_waves_and_a_hit_flashes_and_names_its_source() {
    let mut map = room();
    map.add(Brush::block([-4096, 512, 0], [4096, 4096, 200]).of(Material::WATER));
    let mut seat = seat("", &map);
    let effects = |seat: &Seat| (seat.screen.picture().flash, seat.screen.picture().wave);
    assert_eq!(effects(&seat), ([0.0; 4], 0.0));
    seat.console("setviewpos -400 1024 25 0");
    seat.run(SECOND);
    let ([red, _, blue, alpha], wave) = effects(&seat);
    assert!(blue > red && alpha > 0.0 && wave == 1.0);

    seat.console("setviewpos -400 0 25 0");
    let rival = seat.sim.join("Rival");
    seat.sim.players[rival].pilot = fragbox_tests::Pilot::Fighter;
    seat.run_until("be hit", |seat| seat.screen.entity("viewBloodBlend").is_some());
    let ([red, _, blue, alpha], wave) = effects(&seat);
    assert!(red > blue && alpha > 0.1 && wave == 0.0 && seat.screen.reads("Rival"));
}

#[test]
fn a_powerup_and_a_flag_are_taken_before_the_server_knows() {
    let mut map = room();
    map.entity("team_CTF_blueflag").at([300, 0, 25]);
    map.entity("team_CTF_redflag").at([-2000, 0, 25]);
    map.entity("item_quad").at([900, 0, 25]);
    let mut seat = seat("set g_gametype 4", &map);
    seat.console("team red");
    seat.run_until("show the quad", |seat| seat.screen.entity("icons/quad").is_some());
    seat.delay = SECOND / 5;
    seat.log = String::new();
    seat.console("+forward");
    for (item, icon, name) in [("team_CTF_blueflag", "icons/iconf_blu1", "Blue Flag"), ("item_quad", "icons/quad", "")]
    {
        seat.run_until("take it", |seat| seat.screen.entity(icon).is_none());
        assert!(!seat.sim.log.contains(item) && seat.screen.has_flat(icon) && seat.screen.reads(name), "{item}");
        for _ in 0..30 {
            seat.step();
            assert!(seat.screen.entity(icon).is_none() && seat.screen.has_flat(icon), "{item} is back");
        }
        assert!(seat.sim.log.contains(item));
    }
    assert_no_miss(&seat);
}

#[test]
fn prediction_holds_with_fixed_steps_and_through_a_restart_and_a_new_map() {
    for settings in ["", "set pmove_fixed 1; set pmove_msec 8", "set pmove_fixed 1; set pmove_msec 20"] {
        for dialect in ["baseq3", "baseoa"] {
            let mut seat = seat(&format!("set g_dialect {dialect}; {settings}"), &room());
            seat.delay = SECOND / 20;
            for change in ["", "map_restart 0", "devmap second"] {
                seat.sim.console(change);
                seat.run(2 * SECOND);
                // A game gives a newcomer no gravity until their first move, so that one is always a miss.
                let (start, entered) = (eye(&seat), std::mem::take(&mut seat.log));
                assert_eq!(entered.contains("cgame: "), change != "map_restart 0", "{entered}");
                assert!(start.truncate().length() < 1.0, "{dialect}, {settings}, {change}: {start}");
                seat.console("+forward; +moveright; +left; +moveup; wait 30; -moveup; wait 90; +moveup; wait 30");
                seat.console("-forward; -moveright; -left; -moveup");
                seat.run(2 * SECOND);
                assert!(eye(&seat).distance(start) > 100.0, "{dialect}, {settings}, {change}");
                assert!(!seat.log.contains("Prediction miss"), "{dialect}, {settings}, {change}: {}", tail(&seat.log));
            }
        }
    }
}

#[test]
fn the_view_shrinks_inside_a_border() {
    let mut seat = seat("", &room());
    seat.console("sizedown; sizedown; sizedown; sizedown; sizedown; sizedown; sizeup");
    let view = seat.screen.picture().view;
    assert_eq!([view.x, view.y, view.width, view.height], [160, 120, 320, 240]);
}
