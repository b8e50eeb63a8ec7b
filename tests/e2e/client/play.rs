//! Joining, downloading, input, swapping, demos and static entities.

use bstr::ByteSlice;
use fragbox_client::Key;

use super::*;

/// Shows the newest snapshot's time, and the player's x in it.
const SHOW_SNAPSHOT: &str = "(call $trap_GetCurrentSnapshotNumber (i32.const 32768) (i32.const 32772))
    (if (call $trap_GetSnapshot (i32.load (i32.const 32768)) (i32.const 40000)) (then
        (call $show (i32.load (i32.const 40008))) (call $show (i32.trunc_f32_s (f32.load (i32.const 40064))))))";

/// Shows the frame of each static entity, once.
const SHOW_STATICS: &str = "(if (i32.ne (call $trap_StaticEntitySeries) (i32.load (i32.const 32772))) (then
        (i32.store (i32.const 32772) (call $trap_StaticEntitySeries)) (i32.store (i32.const 32768) (i32.const 0))))
    (loop (if (call $trap_GetStaticEntities (i32.load (i32.const 32768)) (i32.const 40000) (i32.const 1)) (then
        (call $show (i32.load (i32.const 40004)))
        (i32.store (i32.const 32768) (i32.add (i32.load (i32.const 32768)) (i32.const 1))) (br 1))))";

fn snapshots(seat: &Seat) -> Vec<[i32; 2]> {
    let mut pairs = seat.shown().as_chunks().0.to_vec();
    pairs.dedup();
    pairs
}

#[test]
fn a_download_is_kept_apart_and_fetched_once() {
    let mut seat = Seat::new(server(&cgame(&[]), &fragbox_mapgen::arena()), Rc::new(TempDir::new().unwrap()));
    seat.loss = 9;
    seat.join();
    assert!(seat.session.is_in_game() && seat.log.contains("Downloading baseq3/first.pk3"), "{}", seat.log);
    assert!(!seat.path("").exists());
    let mut seat = seat.restarted();
    seat.join();
    assert!(seat.session.is_in_game() && !seat.log.contains("Downloading"), "{}", seat.log);
}

#[test]
fn a_download_that_is_not_the_named_pk3_is_thrown_away() {
    let sim = server(&cgame(&[]), &room().build());
    let length = fs::metadata(sim.home.path().join("baseq3/first.pk3")).unwrap().len();
    sim.add_file("first.pk3", &vec![7; length as usize]);
    let mut seat = Seat::new(sim, Rc::new(TempDir::new().unwrap()));
    seat.join();
    assert!(seat.failure.is_some() && !seat.session.is_in_game(), "{}", seat.log);
    assert_eq!(fs::read_dir(seat.home.path().join(".fragbox/downloads")).unwrap().count(), 0);
}

#[test]
fn failing_to_join_names_the_cause() {
    for (server_line, own_line, cause) in [
        ("killserver", "", "can't join server: there is no answer"),
        ("set g_password secret", "", "can't join server: it refuses: Invalid password"),
        ("", "cl_allowDownload 0", "can't find maps/first.bsp; the server uses baseq3/first.pk3, which you lack"),
        ("", "cl_downloadLimit 0", "can't download baseq3/first.pk3: it is more than cl_downloadLimit allows"),
    ] {
        let mut seat = Seat::new(server(&cgame(&[]), &room().build()), Rc::new(TempDir::new().unwrap()));
        seat.sim.console(server_line);
        seat.console(own_line);
        seat.join();
        assert_eq!(seat.failure.as_deref(), Some(cause));
    }
}

#[test]
fn a_wrong_guess_at_the_framing_is_mended() {
    for legacy in [68, 71] {
        let mut sim = Sim::new(&format!("set com_legacyprotocol {legacy}; set sv_allowDownload 1"));
        sim.add_file(
            "first.pk3",
            &fragbox_assets::write_pk3([("maps/first.bsp", &*room().build()), ("vm/cgame.wasm", &cgame(&[]))]).unwrap(),
        );
        sim.console("map first");
        let mut seat = Seat::new(sim, Rc::new(TempDir::new().unwrap()));
        seat.console(&format!("com_legacyprotocol {}", 68 + 71 - legacy));
        seat.join();
        assert!(seat.session.is_in_game(), "{legacy}: {}", seat.log);
    }
}

#[test]
fn input_runs_at_one_rate_whatever_the_frame_rate() {
    for frame in [5, 40, 160] {
        let wat = format!("(call $show (call $trap_GetCurrentCmdNumber)) {SHOW_SNAPSHOT}");
        let mut seat = Seat::playing(&cgame(&[(CONSOLE_COMMAND, &format!("{wat} (return (i32.const 1))"))]), &[]);
        seat.frame = Duration::from_millis(frame);
        seat.run(2 * SECOND);
        seat.session.handle_key_down(Key::named("w"), "w");
        seat.console("wait 250; probe; wait 500; probe");
        seat.run(7 * SECOND);
        let [first, time, x, last, later, further] = seat.shown()[..] else { panic!("{}", seat.log) };
        assert_eq!(last - first, 500);
        assert!(
            (later - time - 4000).abs() <= 200 && (further - x - 4 * 320).abs() <= 80,
            "{frame}: {time} {later} {x} {further}"
        );
    }
}

#[test]
fn a_swap_keeps_the_state_and_the_connection_and_a_bad_one_is_undone() {
    let counting = |step: i32| {
        let count = format!("(i32.store (i32.const 32768) (i32.add (i32.load (i32.const 32768)) (i32.const {step})))");
        let ask = format!("{count} (call $show (i32.load (i32.const 32768))) (return (i32.const 1))");
        let (save, load) = (
            "(call $trap_SaveState (i32.const 32768) (i32.const 4))",
            "(drop (call $trap_LoadState (i32.const 32768) (i32.const 4)))",
        );
        cgame(&[(CONSOLE_COMMAND, &ask), (1000, save), (1001, load)])
    };
    let mut seat = Seat::playing(&counting(1), &[]);
    let mut count_after = |module: &[u8]| {
        let file = seat.home.path().join("next.wasm");
        fs::write(&file, module).unwrap();
        seat.console(&format!("swap \"{}\"", file.display()));
        seat.console("count");
        seat.shown()
    };
    assert_eq!(count_after(b"not wasm"), [1]);
    assert_eq!(count_after(fragbox_native::BUILT_INS[0].source), [2]);
    assert_eq!(count_after(&counting(10)), [12]);
    assert_eq!(count_after(&cgame(&[(FRAME, "unreachable")])), [10]);
    assert!(seat.log.contains("it imports from game_v1") && seat.log.contains("going back"), "{}", seat.log);
    assert_eq!(seat.sim.log.matches("ClientBegin").count(), 1);
}

#[test]
fn one_that_asks_for_the_display_only_once_is_started_again_for_a_new_size() {
    let width = "(call $trap_GetGlconfig (i32.const 32768)) (call $show (i32.load (i32.const 44072)))";
    let following = (FRAME, "(call $trap_R_GetScreenSize (i32.const 32768))");
    for (handlers, widths) in [(&[(INIT, width)][..], &[640, 900][..]), (&[(INIT, width), following], &[640])] {
        let mut seat = Seat::playing(&cgame(handlers), &[]);
        for width in [700, 800, 900] {
            seat.session.resize([width, 480]);
            seat.run(SECOND / 10);
        }
        seat.run(SECOND);
        assert_eq!(seat.shown(), widths);
    }
}

#[test]
fn a_demo_shows_what_was_played() {
    let mut seat = Seat::playing(&cgame(&[(FRAME, SHOW_SNAPSHOT)]), &[]);
    seat.loss = 7;
    seat.console("record walk; +forward");
    seat.shown();
    seat.run(2 * SECOND);
    seat.sim.console("map_restart 0");
    seat.run(2 * SECOND);
    let played = snapshots(&seat);
    seat.console("stoprecord");
    let mut seat = seat.restarted();
    seat.console("timedemo 1; demo walk");
    seat.run_until("end the demo", |seat| seat.log.contains(" fps, "));
    let shown = snapshots(&seat);
    assert!(played.len() > 50 && played[2..].iter().all(|pair| shown.contains(pair)), "{played:?}\n{shown:?}");

    let mut bytes = fs::read(seat.path("demos/walk.dm_68")).unwrap();
    bytes[4..8].fill(0x7F);
    fs::write(seat.path("demos/walk.dm_68"), bytes).unwrap();
    assert!(seat.console("demo walk").contains("the demo is damaged at byte 0"));
}

#[test]
fn static_entities_reach_our_client_once_and_no_other() {
    let (mut map, all): (_, Vec<i32>) = (room(), (0..20_000).collect());
    for &frame in &all {
        map.entity("misc_static").at([frame % 200 * 16, frame / 200 * 16, 0]).set("model", "a.md3").set("frame", frame);
    }
    let mut seat = Seat::new(server(&cgame(&[(FRAME, SHOW_STATICS)]), &map.build()), Rc::new(TempDir::new().unwrap()));
    let stock = seat.sim.join("Stock");
    seat.join();
    seat.loss = 20;
    seat.console("record scenery");
    seat.run(20 * SECOND);
    assert!(seat.shown() == all);
    seat.sim.console("map_restart 0");
    seat.run(20 * SECOND);
    assert!(seat.shown() == all);

    let level = seat.sim.players[stock].client.level().unwrap();
    assert!(level.snapshot().unwrap().entities.len() <= 2 && !seat.sim.players[stock].heard("statics"));
    assert!(!seat.sim.routes[stock].received.iter().any(|datagram| datagram.contains_str("statics")));
    seat.console("demo scenery");
    assert!(seat.shown() == all);
}
