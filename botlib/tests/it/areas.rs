use fragbox_abi::Vec3;
use fragbox_abi::bots::BotTrap;
use fragbox_botlib::testing::{Argument, Bench, Corridor, Reply};
use fragbox_botlib::{Arguments, Bounds, call};

use crate::{start, started, update_entity};

#[test]
fn the_library_is_ready_from_the_first_frame_and_forgets_all_at_shutdown() {
    let mut bench = Bench::default();
    bench.stage.files.insert("maps/test.aas".into(), Corridor::level(2).build(-5));
    assert_eq!(call!(bench, StartFrame(1.0)).answer, 1);
    call!(bench, SetVariable("SV_MAPCHECKSUM", "-5"));
    assert_eq!(call!(bench, Setup()).answer, 0);
    assert_eq!(call!(bench, LoadMap("test")).answer, 0);
    assert_eq!(call!(bench, IsReady()).answer, 0);
    call!(bench, StartFrame(2.5));
    assert_eq!((call!(bench, IsReady()).answer, call!(bench, Time()).float()), (1, 2.5));
    assert_eq!([0, 1].map(|_| call!(bench, Shutdown()).answer), [0, 1]);
    assert_eq!(call!(bench, GetVariable("sv_mapChecksum", Argument::room(8), 8)).text(1), "");
}

#[test]
fn an_area_file_that_will_not_do_gets_one_line() {
    let good = Corridor::level(2).build(0);
    let changed = |offset: usize, byte: u8| {
        let mut file = good.clone();
        file[offset] = byte;
        file
    };
    // The last node's front child, which becomes the root.
    let mut cyclic = good.clone();
    let child = good.len() - 2 * 16 - 8;
    cyclic[child..child + 4].copy_from_slice(&1_i32.to_le_bytes());
    let cases = [
        (changed(0, b'X'), 5, "is not an area file"),
        (changed(4, 3), 6, "is of version 3"),
        (Corridor::level(2).build(9), 6, "was made for another version of the map"),
        (good[..200].to_vec(), 7, "is damaged in its lump of Planes"),
        (cyclic, 7, "is damaged in its lump of Nodes"),
    ];
    for (file, code, words) in cases {
        let mut bench = Bench::default();
        assert_eq!(bench.start(file), code, "{words}");
        let log = bench.take_log();
        assert!(log.lines().count() == 1 && log.contains(&format!("maps/test.aas {words}")), "{log}");
        assert_eq!(call!(bench, IsReady()).answer, 0);
        assert_eq!(call!(bench, LoadMap("other")).answer, 4);
    }
}

#[test]
fn points_segments_and_boxes_find_their_areas() {
    let mut bench = started(&Corridor::new(&[0.0, 50.0, 0.0]).link(1, 3, 5, 400).contents(3, 0x400));
    let at = |x, z| Vec3::new(x, 0.0, z);
    let areas = [at(50.0, 1.0), at(50.0, 0.0), at(150.0, 10.0), at(250.0, 10.0)];
    assert_eq!(areas.map(|point| call!(bench, PointArea(point)).answer), [1, 0, 0, 3]);

    let passed = call!(bench, SegmentAreas(at(250.0, 10.0), at(50.0, 10.0), Argument::room(16), Argument::room(48), 4));
    assert_eq!((passed.answer, passed.field(2, 0), passed.field(3, 12)), (2, [3, 1], at(100.0, 10.0)));
    let boxed = call!(bench, BoxAreas(at(50.0, 40.0), at(250.0, 60.0), Argument::room(8), 2));
    assert_eq!((boxed.answer, boxed.field(2, 0)), (2, [3, 2]));

    let info = call!(bench, AreaInfo(3, Argument::room(52)));
    assert_eq!(
        (info.answer, info.field(1, 0), info.field(1, 16)),
        (52, [0x400, 1, 6, 1], Vec3::new(200.0, -100.0, 0.0))
    );
    assert_eq!([0, 4, -1].map(|area| call!(bench, AreaInfo(area, Argument::room(0))).answer), [0; 3]);
    assert_eq!([1, 2, 99].map(|area| call!(bench, LinkCount(area)).answer), [1, 0, 0]);
}

#[test]
fn an_entity_is_valid_for_a_frame_and_its_last_state_stays() {
    let mut bench = started(&Corridor::level(2));
    bench.stage.model = Bounds::cube(20.0);
    update_entity(&mut bench, 7, 4, 3, 1, Vec3::X);
    call!(bench, StartFrame(1.25));
    update_entity(&mut bench, 7, 4, 3, 1, Vec3::Y);
    let info = call!(bench, EntityInfo(7, Argument::room(140)));
    assert_eq!((info.field(1, 0), info.field(1, 12), info.field(1, 20)), (1, [1.25_f32, 0.25], 7));
    assert_eq!((info.field(1, 24), info.field(1, 60), info.field(1, 84)), (Vec3::Y, Vec3::X, Vec3::splat(20.0)));
    call!(bench, StartFrame(1.5));
    let info = call!(bench, EntityInfo(7, Argument::room(140)));
    assert_eq!((info.field(1, 0), info.field(1, 24)), (0, Vec3::Y));
    assert_eq!(call!(bench, UpdateEntity(1024, Argument::room(112))).answer, 2);
}

#[test]
fn the_maps_text_is_read_by_key() {
    let mut bench = Bench::default();
    bench.stage.entity_text = r#"{ "classname" "worldspawn" } { "a" "1" "a" "-2.5x" "origin" "1 2" }"#.into();
    let mut bench = start(bench, &Corridor::level(2));
    assert_eq!([0, 1, 2].map(|index| call!(bench, NextMapEntity(index)).answer), [1, 2, 0]);
    assert_eq!(call!(bench, KeyText(1, "classname", Argument::room(6), 6)).text(2), "world");
    assert_eq!(call!(bench, KeyFloat(2, "a", Argument::room(4))).field::<f32>(2, 0), -2.5);
    assert_eq!(call!(bench, KeyInteger(2, "a", Argument::room(4))).field::<i32>(2, 0), -2);
    assert_eq!(call!(bench, KeyVector(2, "origin", Argument::room(12))).field::<[f32; 3]>(2, 0), [1.0, 2.0, 0.0]);
    assert_eq!(call!(bench, KeyInteger(2, "A", Argument::room(4))).answer, 0);
}

fn predict(bench: &mut Bench, origin: Vec3, velocity: Vec3, command: Vec3, steps: i32, events: i32) -> Reply {
    call!(bench, PredictMovement(Argument::room(84), -1, origin, 2, 1, velocity, command, 1, steps, 0.1, events, 0))
}

#[test]
fn prediction_slides_jumps_climbs_and_falls() {
    let corridor = Corridor::new(&[0.0, 16.0, -400.0]).link(1, 2, 2, 1);
    let (mut bench, start) = (started(&corridor), corridor.centre(1));
    let slid = predict(&mut bench, start, Vec3::X * 320.0, Vec3::ZERO, 1, 0);
    assert!(slid.field::<Vec3>(0, 16).abs_diff_eq(Vec3::X * 128.0, 0.01));
    let jumped = predict(&mut bench, start, Vec3::ZERO, Vec3::Z * 400.0, 30, 1);
    assert_eq!((jumped.field(0, 68), jumped.field(0, 80), jumped.field(0, 24)), (1, 6, -240.0_f32));
    let climbed = predict(&mut bench, start.with_x(90.0), Vec3::ZERO, Vec3::X * 400.0, 1, 0);
    assert_eq!(climbed.field::<i32>(0, 12), 2);
    let fell = predict(&mut bench, corridor.centre(2).with_x(195.0), Vec3::ZERO, Vec3::X * 100.0, 30, 32);
    assert_eq!((fell.field(0, 68), fell.field(0, 12)), (32, 3));
}

#[test]
fn no_argument_panics_a_trap() {
    for word in [0, 1, 2, -1, i32::MAX, i32::MIN, f32::NAN.to_bits() as i32, f32::INFINITY.to_bits() as i32] {
        let mut bench = started(&Corridor::level(3));
        for new in [BotTrap::NewChatState, BotTrap::NewGoalState, BotTrap::NewMoveState, BotTrap::NewWeaponState] {
            bench.call(new, Vec::new());
        }
        let keeps_state = |trap: &&BotTrap| !trap.name().contains("Free") && **trap as u32 > 206;
        for &trap in BotTrap::ALL.iter().filter(keeps_state) {
            for handle in [word, 1] {
                let argument = |(place, letter)| match letter {
                    'i' | 'f' => Argument::Word(if place == 0 { handle } else { word }),
                    _ => Argument::Bytes([bytemuck::bytes_of(&[word; 256]), &[0; 1024]].concat()),
                };
                bench.call(trap, trap.parameters().chars().enumerate().map(argument).collect());
            }
        }
        assert_eq!(call!(bench, IsReady()).answer, 1);
    }
}
