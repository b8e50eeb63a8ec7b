use super::*;

#[derive(Default, Serialize, Deserialize)]
struct Greeter {
    greeted: u32,
}

impl Plugin for Greeter {
    fn entered(&mut self, server: &mut Server, player: Player) {
        self.greeted += 1;
        let visits = server.store().update(player.id(), |visits: u32| visits + 1);
        server.tell(player, format!("visit {visits}"));
        server.after_for(player, Duration::from_secs(2), "hint");
    }
}

#[derive(Default, Serialize, Deserialize)]
struct NewGreeter {
    greeted: u32,
    hints: u32,
}

impl Plugin for NewGreeter {
    fn timer(&mut self, _: &mut Server, name: &str, player: Option<Player>) {
        self.hints += 1;
        log!("{name} {} for {}, of {}", self.hints, player.unwrap().name(), self.greeted);
    }
}

#[test]
fn the_store_outlasts_the_server() {
    let mut first = setup().plugin(plugin::<Greeter>("greeter", &[])).start();
    first.join("Zoë");
    let mut second = setup().after(&first).plugin(plugin::<Greeter>("greeter", &[])).start();
    let zoe = second.join("Zoë");
    assert!(heard(&mut second, zoe).contains("visit 2"));
    assert_eq!(second.stored("greeter", "localhost/Zoë"), Some(2));
}

#[test]
fn state_and_timers_outlast_a_map_and_a_swap_and_a_leavers_timer_ends() {
    let mut play = setup().plugin(plugin::<Greeter>("greeter", &[])).start();
    let (_, bob) = (play.join("Ann"), play.join("Bob"));
    play.run(1000);
    play.console("map test");
    play.load_plugin(plugin::<NewGreeter>("greeter", &[]));
    play.command(bob, "disconnect");
    play.run(400);
    assert!(!play.output().contains("hint"));
    play.run(2000);
    assert_eq!(
        play.output().lines().filter(|line| line.starts_with("hint")).collect::<Vec<_>>(),
        ["hint 1 for Ann, of 2"]
    );
}

#[test]
fn a_listing_has_every_row_and_a_misfit_is_not_overwritten() {
    #[derive(Default, Serialize, Deserialize)]
    struct Lister;
    impl Plugin for Lister {
        fn started(&mut self, _: &mut Server) {
            for number in 0..3000_u32 {
                Store.set(format!("n/{number}"), &number);
            }
            Store.set("n/odd", "text");
            Store.set("o", &1);
            Store.remove("n/1");
            Store.update("n/odd", |number: u32| number + 1);
            let is_right = |(key, number): &(String, u32)| *key == number.to_string();
            log!("listed {}", Store.list("n/").filter(is_right).count());
        }
    }

    let play = setup().plugin(plugin::<Lister>("lister", &[])).start();
    assert!(play.output().contains("listed 2999") && play.output().contains("value for \"n/odd\" is passed over"));
    assert_eq!(play.stored("lister", "n/odd"), Some("text".to_owned()));
}

#[test]
fn a_request_is_answered_by_its_number() {
    #[derive(Default, Serialize, Deserialize)]
    struct Caller;
    impl Plugin for Caller {
        fn entered(&mut self, _: &mut Server, player: Player) {
            let path = format!("/seen?name={}", fragbox_plugin::guest::endpoint::escaped(&player.name()));
            Request::post("site").path(path).json(&[1, 2]).id(player.slot().raw()).send();
        }
        fn answered(&mut self, _: &mut Server, answer: &Answer) {
            log!("answer {} {} {}", answer.id, answer.status, answer.text());
        }
    }

    let mut play = setup().plugin(plugin::<Caller>("caller", &["endpoint:site"])).start();
    play.console("endpoint site \"https://example.test/api\"");
    play.join("A&b");
    play.join("Bob");
    let requests = play.requests();
    assert_eq!((&*requests[0].url, &*requests[0].body), ("https://example.test/api/seen?name=A%26b", &b"[1,2]"[..]));
    play.fail(&requests[1]);
    play.answer(&requests[0], 201, "fine");
    assert!(play.output().ends_with("answer 1 0 it cannot be reached\nanswer 0 201 fine\n"));
}

#[test]
fn a_chosen_map_comes_ahead_of_the_rotation_which_then_goes_on() {
    let room = baseq3_testkit::room().build();
    let setup = setup().file("maps/next.bsp", &room).file("maps/voted.bsp", &room).cvar("fraglimit", 1);
    let mut play = setup.start();
    play.console("set d2 \"map next\"; set nextmap vstr d2; map_next voted");
    for expected in ["voted", "next"] {
        let (ann, bob) = (play.enter("Ann", [0, 0]), play.enter("Bob", [200, 0]));
        play.frag(ann, bob);
        for client in [ann, bob] {
            play.command(client, "disconnect");
        }
        let before = play.cvar("mapname");
        play.run_until(30_000, |play| play.cvar("mapname") != before);
        assert_eq!(play.cvar("mapname"), expected);
    }
    assert!(play.console("map_next absent").contains("Can't find map absent"));
    play.console("set nextmap vstr d2; map_now voted");
    assert_eq!([play.cvar("mapname"), play.cvar("nextmap")], ["voted", "vstr d2"]);
}
