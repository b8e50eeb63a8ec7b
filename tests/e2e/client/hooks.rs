//! Mods of the real cgame.

use fragbox_client::Key;

use super::baseq3::{HOOKED, seat};
use super::*;

#[test]
fn a_mod_hears_of_the_match_and_keeps_its_state_through_a_swap() {
    let mut seat = seat("set g_motd welcome", &room());
    seat.console("say one; set cg_meddle 1; wait 20; say two; cg_meddle 0");
    seat.sim.console("map_restart 0");
    seat.console("catch");
    seat.session.handle_key_down(Key::named("a"), "a");
    seat.session.handle_mouse(3.0, -4.0);
    seat.session.handle_key_down(Key::named("ESCAPE"), "");
    seat.run(SECOND);
    let before = seat.console("notes");
    for note in ["loaded, welcome, ", "chat", "restarted", "key 97 true, mouse 3 -4, released"] {
        assert!(before.contains(note), "{before}");
    }

    seat.console("sizedown; +zoom; weapon 1");
    seat.run(SECOND);
    let view = seat.screen.picture().view;
    let said = seat.console(&format!("swap \"{HOOKED}\""));
    assert!(said.contains("swapped the cgame") && !said.contains("afresh"), "{said}");
    assert_eq!(seat.console("notes"), format!("{}, loaded, welcome\n", before.trim_end()));
    let after = seat.screen.picture().view;
    assert_eq!((after.fov_x, after.origin, after.width), (22.5, view.origin, view.width));
    assert!(seat.console("disconnect").contains("ending after"));
}

#[test]
fn the_first_mod_draws_and_denies_and_the_second_is_then_not_asked() {
    let mut map = room();
    map.entity("item_armor_combat").at([600, 0, 25]);
    let mut seat = seat("", &map);
    assert!(seat.screen.has_flat("gfx/2d/numbers/one_32b") && !seat.screen.reads("speed"));
    seat.delay = SECOND / 5;
    seat.console("cg_meddle 1; say hushed; +forward");
    seat.run(SECOND);
    assert!(!seat.screen.has_flat("gfx/2d/numbers/one_32b") && seat.screen.reads("speed 320 aside 160 160"));
    assert!(!seat.log.contains("hushed") && !seat.console("notes").contains("chat") && seat.sim.log.contains("hushed"));
    seat.run_until("take the armor", |seat| seat.screen.entity("icons/iconr_yellow").is_none());
    assert!(seat.sim.log.contains("item_armor_combat"));
}
