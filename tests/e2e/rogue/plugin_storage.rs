//! Stores and endpoints, through faults and in replays.

use std::sync::Arc;

use fragbox_server::{Event, Outgoing, Response, Stores, StoresInMemory, TableName};

use super::plugins::add;
use super::replay::{journal_of, replay};
use super::*;

/// Adds an `x` to the value of `row`.
fn lengthen() -> String {
    format!(
        "(memory.fill (i32.const {BUFFER}) (i32.const 0) (i32.const 100)) (drop (call $trap_StoreGet `row`))
        (i32.store8 offset={BUFFER} (call $trap_Payload (i32.const {BUFFER}) (i32.const 90)) (i32.const 120))
        (drop (call $trap_StoreSet `row` (i32.const {BUFFER})))"
    )
}

fn request(path: &str) -> String {
    format!("(call $trap_Request (i32.const 5) `hook` `POST` `{path}` `text/plain` `hi` (i32.const 2))")
}

/// Keeps an answer's body in the row `answer`.
fn keep_answer() -> String {
    format!(
        "(memory.fill (i32.const {BUFFER}) (i32.const 0) (i32.const 200)) (drop (call $trap_Payload (i32.const {BUFFER}) (i32.const 190)))
        (drop (call $trap_StoreSet `answer` (i32.const {BUFFER})))"
    )
}

fn stored(stores: &StoresInMemory, owner: &str, key: &str) -> String {
    let table = stores.open(&TableName { folder: None, owner: owner.to_owned(), is_shared: false }).unwrap();
    table.rows().get(key).as_deref().unwrap_or_default().to_owned()
}

fn take_requests(sim: &mut Sim) -> Vec<Outgoing> {
    let requests = sim.events.extract_if(.., |event| matches!(event, Event::Request(_)));
    requests.filter_map(|event| if let Event::Request(request) = event { Some(request) } else { None }).collect()
}

fn host_with_stores(commands: &str, game: Puppet) -> (Sim, Arc<StoresInMemory>) {
    let stores = Arc::new(StoresInMemory::default());
    let mut sim = host_configured(commands, &game.build(), |config| {
        config.record = true;
        config.stores = stores.clone();
    });
    sim.console("endpoint hook \"https://a.test/hooks/a-very-secret-token\"");
    (sim, stores)
}

#[test]
fn a_write_and_a_request_happen_once_whatever_is_undone_or_replayed() {
    let deeds = lengthen() + &request("/x");
    let game = Puppet::default().on(On::Command, &deeds).on(On::Answer, &keep_answer()).when_armed("unreachable");
    let (mut sim, stores) = host_with_stores("set sv_grant endpoint:hook", game);
    add(
        &mut sim,
        "keeper",
        "endpoint:hook",
        Puppet::default().on(On::ClientCommand, &deeds).on(On::Answer, &keep_answer()),
    );
    add(&mut sim, "faulty", "endpoint:hook", Puppet::default().on(On::ClientCommand, &deeds).when_armed("unreachable"));
    // The last plugin faults on the second command, and the game on the third.
    for armed in ["set armed 0".to_owned(), arming(On::ClientCommand), arming(On::Command)] {
        sim.console(&armed);
        sim.players[0].client.send_command("act");
        sim.run(MOMENT / 2);
    }
    sim.console("set armed 0");
    let rows = || ["game", "keeper", "faulty"].map(|owner| stored(&stores, owner, "row"));
    assert_eq!((rows(), sim.server.fault_count()), (["xx", "xx", "x"].map(String::from), 2));
    let requests = take_requests(&mut sim);
    assert!(
        requests.len() == 5
            && requests.iter().all(|it| it.url == "https://a.test/hooks/a-very-secret-token/x" && it.body == b"hi")
    );
    for request in requests {
        let response = Response { status: 200, body: b"thanks, a-very-secret-token".to_vec() };
        sim.server.handle_answer(sim.now, request.ticket, Ok::<_, &str>(response));
    }
    sim.run(Duration::from_secs(3));
    assert_eq!(["game", "keeper"].map(|owner| stored(&stores, owner, "answer")), ["thanks, (secret)"; 2]);

    assert!(take_requests(&mut sim).is_empty());
    let journal = journal_of(&mut sim);
    let (summary, _) = replay(&journal, None).unwrap();
    assert!(summary.divergence.is_none() && summary.faults == 2 && summary.checkpoints >= 3, "{summary:?}");
    assert_eq!(rows()[0], "xx");
    assert!(!String::from_utf8_lossy(&super::replay::inflated(&journal)).contains("a-very-secret-token"));
}

#[test]
fn a_request_that_may_not_leave_is_answered_with_the_reason() {
    for (rights, path, reason) in [("", "", "not been granted"), ("endpoint:hook", "/../admin", "does not stay below")]
    {
        let (mut sim, stores) = host_with_stores("", Puppet::default());
        add(&mut sim, "rogue", rights, Puppet::default().on(On::Order, &request(path)).on(On::Answer, &keep_answer()));
        sim.console("!rogue");
        sim.run(MOMENT);
        assert!(stored(&stores, "rogue", "answer").contains(reason) && take_requests(&mut sim).is_empty(), "{reason}");
    }
}

#[test]
fn a_cfg_that_defines_an_endpoint_is_kept_from_the_game() {
    let (mut sim, _) = host_with_stores("", Puppet::default().on_go("(call $tell_file `hooks.cfg`)"));
    sim.add_file("hooks.cfg", b"endpoint other \"https://a.test/x\" \"Authorization: Bearer a-header-token\"\n");
    sim.console("exec hooks.cfg");
    assert_logged(&go(&mut sim), "may not read hooks.cfg, which holds a secret");
    rcon(&mut sim, "endpoint third \"https://a.test/yet-another-token\"");
    assert!(!sim.log.contains("-token"));
}

#[test]
fn a_full_store_refuses_and_keeps_what_it_has() {
    let fill = format!(
        "(memory.fill (i32.const {BUFFER}) (i32.const 120) (i32.const 60000)) {}",
        repeat(
            26,
            &format!(
                "(i32.store (i32.const 48) (i32.add (local.get $i) (i32.const 97))) (drop (call $trap_StoreSet (i32.const 48) (i32.const {BUFFER})))"
            )
        )
    );
    let (mut sim, stores) = host_with_stores("", Puppet::default());
    sim.console("plugin limit greedy store 1");
    add(&mut sim, "greedy", "", Puppet::default().on(On::Order, &fill));
    assert_logged(&sim.console("!greedy"), "the module greedy may not keep over 1 MiB in its store");
    assert_eq!(["a", "q", "r"].map(|key| stored(&stores, "greedy", key).len()), [60000, 60000, 0]);
    assert_unharmed(&mut sim);
}
