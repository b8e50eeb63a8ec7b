//! Cgames as QVMs, and the traps that only they call.

use fragbox_tests::qvm::Assembly;

use super::*;

/// A QVM that gives `trap_S_StopLoopingSound` an entity that cannot exist, whenever it is entered.
fn qvm() -> Vec<u8> {
    let mut program = Assembly::new("enter 16 const -5 arg 8 const -82 call pop const 0 leave 16");
    program.zeros = 1 << 17;
    program.file(1)
}

/// Joins a pure server whose mod and base folders each hold a pk3 of these files.
fn join(of_mod: &[(&str, &[u8])], of_base: &[(&str, &[u8])], choice: Choice) -> Seat {
    let home = Rc::new(TempDir::new().unwrap());
    let mut sim = Sim::new("set fs_game old; set sv_pure 1");
    let map = room().build();
    for (folder, files) in [("old", of_mod), ("baseq3", of_base)] {
        let common = [("maps/first.bsp", &*map), (folder, folder.as_bytes())];
        for root in [sim.home.path(), home.path()] {
            fs::create_dir_all(root.join(folder)).unwrap();
            let pk3 = fragbox_assets::write_pk3(files.iter().copied().chain(common)).unwrap();
            fs::write(root.join(folder).join("pak.pk3"), pk3).unwrap();
        }
    }
    sim.console("map first");
    let mut seat = Seat::with_cgame(sim, home, choice);
    seat.join();
    seat.run(SECOND);
    assert!(seat.session.is_in_game(), "{}", seat.log);
    seat
}

#[test]
fn a_mods_wasm_goes_before_its_qvm_and_that_before_the_base_games_wasm() {
    let (wasm, qvm) = (cgame(&[]), qvm());
    let [wasm, qvm, broken] = [("vm/cgame.wasm", &*wasm), ("vm/cgame.qvm", &*qvm), ("vm/cgame.qvm", &qvm[..40])];
    for (of_mod, choice, file, folder) in [
        (&[wasm, qvm][..], Choice::Search, wasm, "old"),
        (&[qvm], Choice::Search, qvm, "old"),
        (&[broken], Choice::Search, wasm, "baseq3"),
        (&[], Choice::Search, wasm, "baseq3"),
        (&[], Choice::Named(qvm.0.into()), qvm, "baseq3"),
    ] {
        let mut seat = join(of_mod, &[wasm, qvm], choice);
        let running = seat.console("mod");
        assert!(running.contains(file.0) && running.contains(&format!("{folder}/pak.pk3")), "{running}");
        assert_eq!(seat.log.contains("is refused"), of_mod == [broken], "{}", seat.log);
        assert_eq!(seat.log.matches("a QVM is let off").count(), usize::from(file == qvm), "{}", seat.log);
    }
}

#[test]
fn a_script_is_read_with_its_includes_and_none_of_the_players_files() {
    let read = |path: &str| {
        format!(
            "(i32.store (i32.const 32768) (call $trap_PC_LoadSource '{path}'))
            (loop (if (call $trap_PC_ReadToken (i32.load (i32.const 32768)) (i32.const 40000)) (then
                (call $show (i32.load (i32.const 40008))) (br 1))))"
        )
    };
    let reads = ["ui/hud.menu", "ui/nosy.menu", "notes.txt"].map(read).concat();
    let files = [
        ("ui/hud.menu", "#include \"ui/sizes.h\"\n1 WIDTH GIVEN"),
        ("ui/sizes.h", "#define WIDTH 640\n"),
        ("ui/nosy.menu", "#include \"notes.txt\"\n"),
        ("notes.txt", "1234"),
    ];
    let seat =
        Seat::playing(&cgame(&[(INIT, &format!("(drop (call $trap_PC_AddGlobalDefine 'GIVEN 7')) {reads}"))]), &files);
    assert_eq!(seat.shown(), [1, 640, 7]);
}

#[test]
fn a_point_is_placed_in_the_last_view() {
    let store =
        |(address, value): (i32, f32)| format!("(f32.store (i32.const {}) (f32.const {value}))", 32768 + address);
    let view_and_point =
        [(16, 90.0), (20, 90.0), (36, 1.0), (52, 1.0), (68, 1.0), (1000, 100.0), (1004, 50.0), (1008, 50.0)];
    let wat = format!(
        "{} (i32.store (i32.const 32776) (i32.const 400)) (i32.store (i32.const 32780) (i32.const 400))
        (call $trap_R_RenderScene (i32.const 32768)) (call $trap_R_GetViewPosition (i32.const 33768)) {}",
        view_and_point.map(store).concat(),
        [33768, 33772]
            .map(|at| format!("(call $show (i32.trunc_f32_s (f32.nearest (f32.load (i32.const {at})))))"))
            .concat(),
    );
    assert_eq!(Seat::playing(&cgame(&[(INIT, &wat)]), &[]).shown(), [100, 300]);
}
