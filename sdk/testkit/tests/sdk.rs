//! A module that uses `fragbox-guest` alone, with none of baseq3, on the real server through the testkit.

mod world;

use fragbox_guest::{
    AnySetting, ClientNum, Contents, CvarFlags, EntityNum, File, GameModule, Info, LevelStart, Setting, Tables, Topic,
    UserCmd, Vec3, Words, bot, client, configstring, console, cvar, cvars, files, log, map, native, state,
};
use fragbox_testkit::{Match, Setup, assert_swaps_change_nothing, room};
use serde::{Deserialize, Serialize};

cvars! {
    struct Settings {
        speed: f32 = ("g_speed", "1.5"),
        mode: i32 = ("g_mode", "0", LATCH | SERVERINFO),
    }
}

/// Keeps a record of its calls, and slides players along x.
#[derive(Default, Serialize, Deserialize)]
struct Toy {
    tables: Tables,
    settings: Settings,
    entities: Vec<Info>,
    log: Option<File>,
    calls: Vec<String>,
    frames: u32,
    #[serde(skip)]
    unsaved_step: u32,
}

impl GameModule for Toy {
    fn init(_: LevelStart) -> Self {
        let settings = Settings::register();
        let entities = map::entities().unwrap();
        let log = File::append("toy.log");
        Self { settings, entities, log, ..Self::default() }
    }

    fn tables(&mut self) -> &mut Tables {
        &mut self.tables
    }

    fn save(&self) -> Vec<u8> {
        state::save(self)
    }

    fn restore(saved: &[u8]) -> Result<Self, state::Error> {
        state::restore(saved)
    }

    fn client_connect(&mut self, client: ClientNum, _first_time: bool, _is_bot: bool) -> Result<(), String> {
        let name = client::userinfo(client).value("name").to_owned();
        if name.starts_with('M') { Err(format!("not you, {name}")) } else { Ok(()) }
    }

    fn client_disconnect(&mut self, client: ClientNum) {
        self.calls.push(format!("disconnect {client}"));
    }

    fn client_command(&mut self, client: ClientNum, words: &Words) {
        client::broadcast(&format!("chat \"{client} {}\"", words.rest(1)));
    }

    fn client_think(&mut self, client: ClientNum, input: UserCmd) {
        self.tables[client].origin.x += f32::from(input.forward) * self.settings.speed.get();
    }

    fn run_frame(&mut self, _time: i32) {
        self.frames += 1 + self.unsaved_step;
        for (name, value) in self.settings.update().iter() {
            log!("{name} is now {value}");
        }
    }

    fn console_command(&mut self, words: &Words) -> bool {
        self.calls.push(words.rest(0));
        true
    }
}

fragbox_guest::export!(Toy);

fn start() -> Match<Toy> {
    Setup::new(module()).start()
}

#[test]
fn held_input_is_sent_every_tic_and_cvars_follow_the_console() {
    let mut play = start();
    let ann = play.join("Ann");
    play.input(ann).forward = 10;
    play.run(200);
    assert_eq!(play.player(ann).origin.x, 60.0);
    play.console("g_speed 3");
    assert_eq!(play.run_until(1000, |play| play.player(ann).origin.x >= 135.0), 150);
    assert!(play.output().contains("g_speed is now 3\n"));
}

#[test]
fn any_text_goes_round() {
    let mut play = Setup::new(module()).file("scripts/a.txt", b"caf\xe9").start();
    assert_eq!(play.try_join("\\name\\Ma\u{ef}"), Err("not you, Ma\u{ef}".to_owned()));
    let ann = play.join("Ann");
    play.command(ann, "say ol\u{e9} \"a b\"");
    assert_eq!(play.heard(ann), ["chat \"0 ol\u{e9} a b\""]);
    play.with(|_| {
        configstring::set(700, &"\u{ff}".repeat(3000));
        assert_eq!(configstring::get(700), "\u{ff}".repeat(3000));
        assert_eq!(files::list("scripts", ".txt"), ["a.txt"]);
        assert_eq!(files::read_text("scripts/a.txt").unwrap(), "caf\u{e9}");
        assert!(files::exists("scripts/a.txt") && files::read("scripts/b.txt").is_none());
        assert_eq!(cvar::serverinfo().value("mapname"), "test");
    });
}

#[test]
fn queries_see_the_map_and_what_is_linked_also_after_a_swap() {
    let mut map = room();
    map.entity("func_wall").block([100, -50, 0], [120, 50, 100]);
    let mut play = Setup::new(module()).map(&map).start();
    let wall = EntityNum::new(200).unwrap();
    play.with(|toy| toy.tables.set_brush_model(wall, toy.entities[1].value("model")));
    play.assert_survives_swap();
    assert_eq!(play.linked_entities().iter().map(|it| it.state.number).collect::<Vec<_>>(), [200]);

    play.with(|Toy { tables, .. }| {
        let (eye, inside) = (Vec3::new(0.0, 0.0, 50.0), Vec3::new(110.0, 0.0, 50.0));
        let hit = |tables: &Tables| tables.trace_line(eye, eye + Vec3::X * 2000.0, EntityNum::NONE, Contents::SOLID);
        assert_eq!((hit(tables).entity, hit(tables).end_pos.x.round()), (200, 100.0));
        assert_eq!(tables.entities_in_box(eye, inside), [wall]);
        assert!(tables.touches(eye, inside, wall) && tables.point_contents(inside, wall).is_empty());
        tables.unlink(wall);
        assert_eq!((hit(tables).entity, tables.is_linked(wall)), (EntityNum::WORLD.raw(), false));
    });
}

#[test]
fn the_last_map_that_is_given_is_played() {
    let mut map = room();
    map.entity("info_null");
    let mut play = Setup::new(module()).map(&room()).map(&map).start();
    assert_eq!(play.with(|toy| toy.entities[1].value("classname").to_owned()), "info_null");
}

#[test]
fn a_setting_has_a_type_a_default_and_bounds() {
    const LIVES: Setting<i32> = Setting::new("lives", 3).within(1, 9);
    const HARD: Setting<bool> = Setting::new("hard", true).flagged(CvarFlags::LATCH);
    let mut play = start();
    assert_eq!(play.with(|_| (LIVES.get(), HARD.get())), (3, true));
    play.with(|_| [&LIVES as &dyn AnySetting, &HARD].map(AnySetting::register));
    for (typed, read) in [("5", 5), ("2.9", 2), ("1e30", 9), ("-4", 1), ("many", 3), ("nan", 3)] {
        play.console(&format!("lives {typed}"));
        assert_eq!(play.with(|_| LIVES.get()), read, "{typed}");
    }
    play.console("hard 0");
    play.with(|_| HARD.register_late());
    assert_eq!(play.cvar("hard"), "1");
    play.with(|_| HARD.register());
    assert!(!play.with(|_| HARD.get()));
}

#[test]
fn values_go_into_files_and_to_a_cgame() {
    const LAPS: Topic<Vec<String>> = Topic::new("laps");
    let mut play = start();
    let laps = vec!["50% \"done\"; // \u{e9}".to_owned()];
    let ann = play.join("Ann");
    play.with(|_| {
        assert_eq!(files::load("toy/laps.dat"), Ok(Vec::<String>::new()));
        assert!(files::save("toy/laps.dat", &laps) && !files::save("toy.pk3", &laps));
        assert!(files::load::<bool>("toy/laps.dat").is_err());
        LAPS.send(ann, &files::load("toy/laps.dat").unwrap());
    });
    assert_eq!(play.messages(ann, &LAPS), [laps]);
}

#[test]
fn a_save_that_does_not_fit_says_so_and_leaves_the_old_file() {
    let mut play = Setup::new(module()).cvar("sv_diskQuota", 1).start();
    play.with(|_| assert!(files::save("best.dat", &"old") && files::write("other.dat", &vec![0; 1_000_000])));
    play.with(|_| assert!(!files::save("best.dat", &"x".repeat(100_000))));
    play.with(|_| assert_eq!(files::load("best.dat"), Ok("old".to_owned())));
}

#[test]
fn a_file_that_may_not_be_read_is_not_taken_for_a_missing_one() {
    let mut play = Setup::new(module()).file("secret.cfg", "set rconPassword x").start();
    play.with(|_| assert!(files::load::<String>("secret.cfg").is_err()));
}

#[test]
fn requests_that_enter_again_wait_for_the_handler_and_keep_their_order() {
    let mut play = start();
    let ann = play.join("Ann");
    let robot = play.with(|toy| {
        let robot = bot::allocate(&mut toy.tables).unwrap();
        bot::command(robot, UserCmd { forward: 2, ..UserCmd::default() });
        client::drop(ann, "was tested");
        console::run_now("ping 1");
        toy.calls.push("handler ends".to_owned());
        robot
    });
    assert_eq!(play.with(|toy| toy.calls.clone()), ["handler ends", "disconnect 0", "ping 1"]);
    assert_eq!((play.clients(), play.player(robot).origin.x), (vec![robot], 3.0));
}

#[test]
fn handles_outlive_a_swap_and_a_latched_value_waits() {
    let mut play = start();
    play.with(|toy| toy.log.as_ref().unwrap().write_text("before "));
    play.console("g_mode 4; g_speed 2");
    play.swap();
    play.tic();
    play.with(|toy| toy.log.as_ref().unwrap().write_text("after"));
    assert_eq!(play.with(|toy| (toy.settings.mode.get(), toy.settings.speed.get())), (0, 2.0));
    assert_eq!(play.file("toy.log"), "before after");
    play.console("map_restart 0");
    assert_eq!(play.with(|toy| toy.settings.mode.get()), 4);
}

/// Another version, with `frames` of the type `T`.
#[derive(Default, Serialize, Deserialize)]
struct Later<T> {
    tables: Tables,
    frames: T,
}

impl<T: Default + Serialize + serde::de::DeserializeOwned + 'static> GameModule for Later<T> {
    fn init(_: LevelStart) -> Self {
        Self::default()
    }

    fn tables(&mut self) -> &mut Tables {
        &mut self.tables
    }

    fn save(&self) -> Vec<u8> {
        state::save(self)
    }

    fn restore(saved: &[u8]) -> Result<Self, state::Error> {
        state::restore(saved)
    }
}

#[test]
fn another_version_takes_over_only_if_the_state_fits() {
    let mut play = start();
    let reason = play.refused_swap(native::Module::<Later<bool>>::new("later", "2", &[]));
    assert!(reason.contains("frames: "), "{reason}");
    play.tic();
    let frames = play.with(|toy| toy.frames);
    let mut play = play.swap_to(native::Module::<Later<u64>>::new("later", "2", &[]));
    assert_eq!(play.with(|later| later.frames), u64::from(frames));
}

#[test]
fn swaps_change_nothing_that_is_saved() {
    assert_swaps_change_nothing(2000, || {
        let mut play = start();
        let ann = play.join("Ann");
        play.input(ann).forward = 1;
        play
    });
}

#[test]
#[should_panic(expected = "swaps have changed the match")]
fn a_field_that_is_not_saved_is_found() {
    assert_swaps_change_nothing(2000, || {
        let mut play = start();
        play.with(|toy| toy.unsaved_step = 1);
        play
    });
}

#[test]
#[should_panic(expected = "trap_SetConfigstring: there is no configstring 5000")]
fn a_fault_fails_the_test() {
    start().with(|_| configstring::set(5000, ""));
}

#[test]
#[should_panic(expected = "the module's own words")]
fn a_panic_fails_the_test() {
    start().with(|_| panic!("the module's own words"))
}
