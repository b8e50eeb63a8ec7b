//! The bot library on Debian's own bot files, against what `ioq3ded` makes of them.

use fragbox_abi::Vec3;
use fragbox_assets::GamePath;
use fragbox_botlib::testing::{Argument, Bench};
use fragbox_botlib::{Arguments, call};

use crate::debian;

/// It is set up, and knows the names of the characters' files.
fn debians() -> (Bench, Vec<String>) {
    let (mut bench, content) = (Bench::default(), debian::content());
    bench.stage.files.clear();
    for folder in ["botfiles", "botfiles/bots"] {
        for name in [".c", ".h"].into_iter().flat_map(|suffix| content.list(folder, suffix)) {
            let path = format!("{folder}/{name}");
            let file = content.find(&GamePath::new(&path).unwrap()).unwrap().read(1 << 20).unwrap();
            bench.stage.files.insert(path.to_lowercase().into(), file);
        }
    }
    assert_eq!(call!(bench, Setup()).answer, 0);
    (bench, content.list("botfiles/bots", "_c.c"))
}

#[test]
fn every_character_loads_with_its_weights_and_chat() {
    let (mut bench, characters) = debians();
    assert!(characters.len() >= 24);
    call!(bench, NewGoalState(0));
    call!(bench, NewWeaponState());
    call!(bench, NewChatState());
    for file in characters.iter().filter(|file| *file != "default_c.c") {
        let character = call!(bench, LoadCharacter(format!("bots/{file}").to_lowercase().as_str(), 3.0)).answer;
        let [items, weapons, chat, name] = [40, 3, 21, 22].map(|index| {
            let text = call!(bench, CharacterText(character, index, Argument::room(64), 64)).text(2);
            Argument::from(text.to_string().to_lowercase().as_str())
        });
        let codes = [
            call!(bench, LoadItemWeights(1, items)).answer,
            call!(bench, LoadWeaponWeights(1, weapons)).answer,
            call!(bench, LoadChat(1, chat, name)).answer,
        ];
        assert_eq!((codes, bench.take_log().as_str()), ([0; 3], ""), "{file}");
    }
}

#[test]
fn traits_weapons_and_orders_are_read_as_on_ioq3ded() {
    let (mut bench, _) = debians();
    let reaction_times = [1.0, 2.5, 4.0, 4.5, 5.0].map(|skill| {
        let sarge = call!(bench, LoadCharacter("bots/sarge_c.c", skill)).answer;
        call!(bench, CharacterFloat(sarge, 6)).float()
    });
    assert_eq!(reaction_times, [2.0, 1.625, 1.25, 0.625, 0.0]);

    call!(bench, NewWeaponState());
    let launcher = call!(bench, WeaponInfo(1, 5, Argument::room(552)));
    assert_eq!(
        (launcher.field(2, 8), launcher.field(2, 272), launcher.field(2, 280)),
        (*b"Rocket", 900.0_f32, Vec3::ZERO)
    );

    let order = call!(bench, FindMatch("\x19(Sarge\x19)\x19: Grunt defend the red flag", Argument::room(328), 0xFF7F));
    assert_eq!((order.answer, order.field(1, 256)), (1, [5, 2]));
    let variables =
        [0, 2, 5].map(|index| call!(bench, MatchVariable(order.argument(1), index, Argument::room(32), 32)).text(2));
    assert_eq!(variables, ["Sarge", "Grunt", "red flag"]);
}
