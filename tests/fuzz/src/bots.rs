//! The bot library's files. Whatever is taken must also stand being used.

use fragbox_abi::Vec3;
use fragbox_botlib::call;
use fragbox_botlib::testing::{Argument, BOT_FILES, Bench, Corridor, STOCK_FLAGS};

const ITEMS: &str = r#"{ "classname" "item_health" "origin" "250 0 40" } { "classname" "item_botroam" "origin" "50 0 40" "weight" "1" }
    { "classname" "func_plat" "model" "*1" }"#;

pub fn area_seeds() -> Vec<Vec<u8>> {
    let varied = (2..=19).fold(Corridor::new(&[0.0, 30.0, -50.0, 0.0]), |corridor, kind| {
        corridor.link(kind % 4 + 1, (kind + 1) % 4 + 1, kind as u32, 100)
    });
    vec![Corridor::level(3).build(0), varied.contents(1, 0x88).crouching_only(3).build(0)]
}

pub fn areas(input: &[u8]) -> bool {
    let mut bench = Bench::default();
    bench.stage.entity_text = ITEMS.to_owned();
    if bench.start(input.to_vec()) != 0 {
        return false;
    }
    call!(bench, NewMoveState());
    for (area, x) in [(1, 50.0), (2, 150.0), (3, 250.0), (4, 350.0)] {
        let (here, there) = (Vec3::new(x, 0.0, 30.25), Vec3::new(400.0 - x, 9.0, 0.25));
        call!(bench, SegmentAreas(here, there, Argument::room(64), Argument::NULL, 16));
        call!(bench, BoxAreas(here - 200.0, here + 200.0, Argument::room(64), 16));
        call!(bench, PredictMovement(Argument::room(84), -1, here, 2, 1, there, there, 2, 20, 0.1, 0x1FE0, 0));
        call!(bench, FollowRoute(Argument::room(36), area, here, 5 - area, -1, 0, 0, 14, 0x400, 0, 0));
        call!(bench, AlternativeRoutes(here, area, there, 5 - area, -1, Argument::room(96), 4, 1));
        let mut body = [0.0_f32; 17];
        here.write_to_slice(&mut body);
        body[12] = f32::from_bits(2);
        body[16] = f32::from_bits(2);
        let mut goal = [0; 14];
        goal[3] = 5 - area;
        call!(bench, InitMoveState(1, Argument::to(&body)));
        call!(bench, MoveToGoal(Argument::room(52), 1, Argument::to(&goal), -1));
        call!(bench, ViewTarget(1, Argument::to(&goal), -1, 300.0, Argument::room(12)));
    }
    choose_item(&mut bench);
    true
}

fn choose_item(bench: &mut Bench) {
    call!(bench, NewGoalState(0));
    call!(bench, LoadItemWeights(1, "bots/ann_i.c"));
    call!(bench, ChooseLongTermGoal(1, Vec3::new(150.0, 0.0, 31.0), Argument::to(&[15; 256]), STOCK_FLAGS));
}

/// The first byte says which of the files the rest replaces.
pub fn file_seeds() -> Vec<Vec<u8>> {
    (0..).zip(BOT_FILES).map(|(index, (_, text))| [&[index], text.as_bytes()].concat()).collect()
}

pub fn file(input: &[u8]) -> bool {
    let Some((&index, text)) = input.split_first() else { return false };
    let mut bench = Bench::default();
    bench.stage.entity_text = ITEMS.to_owned();
    bench.stage.files.insert(BOT_FILES[usize::from(index) % BOT_FILES.len()].0.into(), text.to_vec());
    bench.start(Corridor::level(3).build(0));
    choose_item(&mut bench);
    call!(bench, LoadCharacter("bots/ann_c.c", 2.5));
    call!(bench, NewWeaponState());
    call!(bench, LoadWeaponWeights(1, "bots/ann_w.c"));
    call!(bench, ChooseWeapon(1, Argument::to(&[15; 256])));
    call!(bench, NewChatState());
    call!(bench, LoadChat(1, "bots/ann_t.c", "ann"));
    for line_type in ["enter", "taunt", "loop"] {
        call!(bench, ComposeChat(1, line_type, -1, "the rl"));
    }
    for message in ["\x19(Bob\x19)\x19: Ann guard the flag", "hello, i like our flag", "don't"] {
        call!(bench, FindMatch(message, Argument::room(328), -1));
        call!(bench, ReplaceSynonyms(message, -1));
        call!(bench, ComposeReply(1, message, -1, -1));
    }
    bench.take_log().is_empty()
}
