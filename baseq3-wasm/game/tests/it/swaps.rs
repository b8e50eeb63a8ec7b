//! Changing the mod, or its version, in the middle of a match.

use crate::stage::*;

#[test]
fn instagib_comes_and_goes_and_the_match_carries_on() {
    let mut map = flag_room();
    map.entity("item_armor_body").at([0, 300, 24]);
    map.entity("weapon_shotgun").at([300, 300, 24]);
    let mut play = setup(Dialect::Baseq3, GameType::CaptureTheFlag).map(&map).start();
    let ann = play.enter_team("Ann", Team::Red, [0, 300]);
    let [bob, cy] = [0, 100].map(|x| play.enter_team("P", Team::Blue, [x, -700]));
    play.place(ann, [0, -300]);
    play.frag(ann, cy);

    let mut play = play.swap_to(mod_instagib::module());
    assert_eq!(play.visible_items(), [Item::RedFlag, Item::BlueFlag]);
    assert_eq!((play.player(ann).weapon(), play.player(ann).armor(Dialect::Baseq3)), (Weapon::Railgun, 0));
    play.fire_at(ann, bob);
    assert_eq!((play.score(ann), play.player(ann).ammo(Weapon::Railgun)), (2, 10));
    assert!(play.shows(Event::GibPlayer));
    play.revive(cy);
    assert_eq!((play.player(cy).weapon(), play.visible_items().len()), (Weapon::Railgun, 2));

    let mut play = play.swap_to(mod_baseq3::module());
    assert!(play.visible_items().contains(&Item::Shotgun));
    assert_eq!(play.score(ann), 2);
    let back_after = play.run_until(25_000, |play| play.visible_items().contains(&Item::HeavyArmor));
    assert!(back_after > 15_000, "the armor's timer has run on");
}

#[test]
fn a_rocket_a_vote_and_a_carried_flag_survive_swaps() {
    assert_swaps_change_nothing(8000, || {
        let mut play = setup(Dialect::Baseoa, GameType::CaptureTheFlag).map(&flag_room()).start();
        let ann = play.enter_team("Ann", Team::Red, [800, 500]);
        let bob = play.enter_team("Bob", Team::Blue, [-900, 0]);
        play.command(ann, "callvote fraglimit 3");
        play.arm(bob, Weapon::RocketLauncher);
        play.fire_at(bob, ann);
        play.input(bob).set_buttons(Buttons::ATTACK);
        play
    });
}

#[test]
fn bots_play_the_same_match_whether_or_not_it_is_swapped() {
    for dialect in Dialect::ALL {
        for &game_type in GameType::ALL.iter().filter(|game_type| game_type.exists_in(dialect)) {
            assert_swaps_change_nothing(20_000, || {
                let mut play = setup(dialect, game_type).arena().cvar("g_warmup", 2).start();
                for _ in 0..6 {
                    drop(play.console("addbot sarge 4"));
                }
                play.tic();
                assert_eq!(play.clients().len(), 6);
                play
            });
        }
    }
}

/// Declares a version of one mod, which tells its state when asked on the console.
macro_rules! version {
    ($module:ident { $($fields:tt)* } $($hooks:tt)*) => {
        mod $module {
            use super::*;

            #[derive(Debug, Default, Serialize, Deserialize)]
            pub struct Tally { $($fields)* }

            impl Mod for Tally {
                fn console_command(&mut self, _: &mut Game, _: &Words) -> bool {
                    baseq3::guest::log!("{self:?}");
                    true
                }

                $($hooks)*
            }

            baseq3::export!(Tally, name = "tally");
        }
    };
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Best {
    frags: u32,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Record {
    frags: u32,
    holder: String,
}

version! {
    first { pub deaths: u32, pub best: Best, pub gone: bool }

    fn after_death(&mut self, _: &mut Game, _: ClientNum, _: &Hit) {
        self.deaths += 1;
        self.best.frags = 9;
    }
}

version! { extended { deaths: u32, best: Record, added: u8 } }

version! { misfit { best: Vec<String> } }

version! {
    migrating { deaths: String }

    fn version() -> u32 {
        1
    }

    fn migrate(old: &OldState) -> Result<Self, baseq3::guest::state::Error> {
        match old.version() {
            0 => Ok(Self { deaths: "x".repeat(old.read::<first::Tally>()?.deaths as usize) }),
            _ => old.read(),
        }
    }
}

/// The first version, when it has counted a death.
fn tallied() -> fragbox_testkit::Match<baseq3::Module<first::Tally>> {
    let mut play = deathmatch().start().swap_to(first::module());
    let ann = play.join("Ann");
    play.command(ann, "kill");
    play
}

#[test]
fn a_new_version_may_add_and_remove_fields_at_any_depth() {
    let told = tallied().swap_to(extended::module()).console("tally");
    assert_eq!(told, "Tally { deaths: 1, best: Record { frags: 9, holder: \"\" }, added: 0 }\n");
}

#[test]
fn a_new_version_may_migrate() {
    let mut play = tallied().swap_to(migrating::module());
    play.swap();
    assert_eq!(play.console("tally"), "Tally { deaths: \"x\" }\n");
}

#[test]
fn state_that_does_not_fit_is_refused_with_its_path() {
    let mut play = tallied();
    let reason = play.refused_swap(misfit::module());
    assert!(reason.contains("mods.tally.best: "), "{reason}");
    assert!(play.console("tally").contains("deaths: 1"));
}

#[test]
fn a_mod_that_comes_back_finds_its_state() {
    let mut play = tallied().swap_to(mod_instagib::module()).swap_to(first::module());
    assert!(play.console("tally").contains("deaths: 1"));
}
