use fragbox_abi::Vec3;
use fragbox_botlib::testing::{Argument, Bench, Corridor};
use fragbox_botlib::{Arguments, call};

use crate::{inventory, start, started};

#[test]
fn characters_blend_floats_and_fall_back_on_the_default() {
    let mut bench = started(&Corridor::level(2));
    let mut float = |file: &str, skill: f32, index: i32| {
        let character = call!(bench, LoadCharacter(file, skill)).answer;
        call!(bench, CharacterFloat(character, index)).float()
    };
    assert_eq!([0.0, 2.5, 4.0, 4.5, 9.0].map(|skill| float("bots/ann_c.c", skill, 6)), [2.0, 1.625, 1.25, 0.625, 0.0]);
    assert_eq!(float("bots/ann_c.c", 3.0, 5), 90.0, "an integer is the lower block's");
    assert_eq!(float("bots/ann_c.c", 4.0, 9), 0.5, "a gap is the default's");
    assert_eq!(float("bots/nobody_c.c", 1.0, 6), 3.0);
    assert_eq!(bench.take_log(), "bots: there is no botfiles/bots/nobody_c.c\n");

    let ann = call!(bench, LoadCharacter("bots/ann_c.c", 4.0)).answer;
    assert_eq!(call!(bench, LoadCharacter("bots/ann_c.c", 4.001)).answer, ann);
    assert_eq!(call!(bench, CharacterText(ann, 0, Argument::room(16), 16)).text(2), "Ann");
    assert_eq!(call!(bench, CharacterBoundedInteger(ann, 5, 0, 100)).answer, 100);
    assert_eq!(call!(bench, CharacterBoundedFloat(ann, 6, 2.0, 1.0)).float(), 0.0);
}

fn choose_weapon(bench: &mut Bench, values: &[(usize, i32)]) -> i32 {
    let state = call!(bench, NewWeaponState()).answer;
    assert_eq!(call!(bench, LoadWeaponWeights(state, "bots/ann_w.c")).answer, 0);
    call!(bench, ChooseWeapon(state, inventory(values))).answer
}

#[test]
fn a_case_is_an_upper_bound_and_blends_with_the_one_before() {
    let mut bench = started(&Corridor::level(2));
    assert_eq!(choose_weapon(&mut bench, &[(200, 15)]), 2);
    assert_eq!([9, 12, 13, 19, 20].map(|far| choose_weapon(&mut bench, &[(5, 1), (200, far)])), [2, 2, 5, 5, 2]);
    let info = call!(bench, WeaponInfo(1, 5, Argument::room(552)));
    assert_eq!((info.field(2, 0), info.field(2, 272), info.field(2, 344 + 168)), ([1, 5], 900.0_f32, 100));
    assert_eq!(info.field::<Vec3>(2, 292), Vec3::new(1.0, -2.5, 0.0));
    call!(bench, WeaponInfo(1, 0, Argument::room(0)));
}

#[test]
fn evalfloat_keeps_its_full_value_and_evalint_truncates_each_operand() {
    let choice = |gun: &str, launcher: &str| {
        let weights = format!(r#"weight "Gun" return {gun}; weight "Launcher" return {launcher};"#);
        choose_weapon(&mut start(Bench::default().with_file("bots/ann_w.c", weights), &Corridor::level(2)), &[])
    };
    assert_eq!(choice("$evalfloat(0.001)", "$evalfloat(0.002)"), 5);
    assert_eq!(choice("0", "$evalint(365 * 0.1)"), 0);
}

#[test]
fn a_mistake_is_named_with_its_line_and_costs_only_its_file() {
    let cases = [
        ("weapons.c", "weaponinfo {\n speed 1\n colour 2 }", 12, "weapons.c, line 3: there is no field colour"),
        ("items.c", "iteminfo \"a\" {\n type 1.5 }", 10, "items.c, line 2: expected an integer, but found \"1.5\""),
        ("syn.c", "1 {\n [(\"a\", 1)] }", 0, "syn.c, line 2: a group of synonyms needs two phrases"),
        ("match.c", "1 {\n\n 0, \"\", 1 = (1, 1); }", 0, "match.c, line 3: two variables need text between them"),
        ("rnd.c", "A = { \"a\"; }\n#oops", 0, "rnd.c, line 2: #oops is no directive"),
        ("rchat.c", "[\"a\"] = 1 {", 0, "rchat.c, line 1: expected a string, a variable or a name, but found the end"),
    ];
    for (file, text, code, words) in cases {
        let mut bench = Bench::default().with_file(file, text);
        assert_eq!(call!(bench, Setup()).answer, code, "{file}");
        assert_eq!(bench.take_log(), format!("bots: file {words}\n"));
    }
}

#[test]
fn a_mistake_is_named_with_the_file_that_it_is_in() {
    let complaint = |outer: &str, inner: &str| {
        let mut bench = Bench::default().with_file("weapons.c", outer).with_file("inner.h", inner);
        assert_eq!(call!(bench, Setup()).answer, 12);
        bench.take_log().strip_prefix("bots: file ").unwrap().split(':').next().unwrap().to_owned()
    };
    let including = |rest: &str| format!("weaponinfo {{\n#include \"inner.h\"\n{rest} }}");
    assert_eq!(complaint(&including(""), "speed 1\n\n\n\ncolour 2"), "inner.h, line 5");
    assert_eq!(complaint(&including("colour 2"), "speed 1"), "weapons.c, line 3");
    assert_eq!(complaint(&including("BAD"), "#define BAD colour 2"), "weapons.c, line 3", "where a macro is used");
    assert_eq!(complaint(&including("level 1"), "#define F(x) x\nspeed F"), "inner.h, line 2", "its last token");
}

#[test]
fn the_games_defines_reach_every_file() {
    let mut bench = Bench::default().with_file("bots/ann_c.c", "skill 1 { 2 LEVEL }");
    assert_eq!(call!(bench, Define("LEVEL 7")).answer, 1);
    let character = call!(bench, LoadCharacter("bots/ann_c.c", 1.0)).answer;
    assert_eq!(call!(bench, CharacterInteger(character, 2)).answer, 7);
}

#[test]
fn handles_are_the_lowest_free_and_run_out_at_64() {
    let mut bench = Bench::default();
    assert!((1..=64).chain([0]).all(|handle| call!(bench, NewMoveState()).answer == handle));
    call!(bench, FreeMoveState(9));
    assert_eq!(call!(bench, NewMoveState()).answer, 9);
}
