//! Each kind of fault in each kind of call: the call is undone, and only the call.

use fragbox_abi::EntityNum;
use fragbox_connection::{Config, Dialect};

use super::*;
use crate::modules::WAYWARD;

/// Changes all that an undo must take back.
fn spoil() -> String {
    let entity = format!("(i32.const {})", ENTITIES + 99 * 516);
    format!(
        "(call $mark) (call $trap_Cvar_Set `spoiled` `1`) (call $trap_SetConfigstring (i32.const 700) `spoiled`)
        (call $tell `spoiled`) (call $run `set spoiled 2`) (call $trap_Print `spoiling\\n`)
        (i32.store {entity} (i32.const 99)) (call $trap_LinkEntity {entity})"
    )
}

fn assert_unspoiled(sim: &mut Sim) {
    assert_eq!(counter(sim, Counter::Marks), 0);
    assert_eq!(sim.server.entity(EntityNum::new(99).unwrap()).unwrap().shared.linked, 0);
    assert!(sim.server.cvar("spoiled").is_empty() && sim.server.configstring(700).is_empty());
    assert!(!sim.players.iter().any(|player| player.heard("spoiled")));
    let logged = sim.log.matches("spoiling").count() as u64;
    assert_eq!(logged, sim.server.fault_count(), "what was logged is neither undone nor repeated");
}

/// Makes the host enter the module with a command, and gives the words in which a report names that input.
fn provoke(sim: &mut Sim, call: On) -> &'static str {
    match call {
        On::Init | On::Shutdown => _ = sim.console("map_restart 0"),
        On::Connect | On::Begin => _ = sim.add(Config::new(Dialect::Ioquake3, "Cy", 1).unwrap()),
        On::Userinfo => sim.players[0].client.set_userinfo("model", "other").unwrap(),
        On::Disconnect => {
            sim.join("Cy");
            sim.console("kick Cy");
        }
        On::Command => sim.players[0].client.send_command("hello"),
        On::Console => _ = sim.console("hello"),
        On::Save | On::Restore | On::SwappedIn => assert_logged(&rcon(sim, "swap game.wasm"), "swap refused"),
        On::Think | On::Frame | On::BotFrame => {}
        _ => unreachable!("{call:?} needs a plugin or an endpoint"),
    }
    match call {
        On::Init => "the start of first",
        On::Shutdown => "the shutdown",
        On::Connect => "the connect of client 2",
        On::Begin => "the entry of client 2",
        On::Userinfo => "a new userinfo from client 0",
        On::Disconnect => "the disconnect of client 2",
        On::Command => "the command \"hello\" from client 0",
        On::Think => "UserCmd",
        On::Frame => "the frame at",
        On::Console => "the console command \"hello\"",
        On::BotFrame => "the bots' frame",
        On::Save => "the saving of its state",
        On::Restore | On::SwappedIn => "the swap to",
        _ => unreachable!(),
    }
}

fn check_in_every_call(misdeed: &str, report: &str) {
    use On::*;
    let module = Puppet::default().when_armed(&format!("{} {misdeed}", spoil())).build();
    let ordinary = [Init, Shutdown, Connect, Begin, Userinfo, Disconnect, Command, Think, Frame, Console, BotFrame];
    for call in ordinary.into_iter().chain([Save, Restore, SwappedIn]) {
        println!("in {call:?}");
        let mut sim = host_with("set sv_callBudget 20", &module);
        sim.run(MOMENT);
        let frames = counter(&mut sim, Counter::Frames);
        sim.console(&arming(call));
        let input = provoke(&mut sim, call);
        sim.run_until("fault", |sim| sim.server.fault_count() > 0);
        sim.console("set armed 0");

        assert_logged(&sim.log, &format!("fault: {report}"));
        assert_logged(&sim.log, &format!("while handling {input}"));
        assert!(call == Shutdown || counter(&mut sim, Counter::Frames) >= frames, "earlier calls were undone too");
        assert_unharmed(&mut sim);
        assert_unspoiled(&mut sim);
        assert_eq!(sim.players[0].gamestates(), 1);
    }
}

#[test]
fn trap_error() {
    check_in_every_call("(call $trap_Error `broken`)", "error: broken");
}

#[test]
fn a_wasm_trap() {
    check_in_every_call("(drop (i32.div_u (i32.const 1) (i32.const 0)))", "wasm trap: integer divide by zero");
}

#[test]
fn a_bad_trap_argument() {
    check_in_every_call("(call $trap_Print (i32.const -5))", "bad trap argument: trap_Print");
}

#[test]
fn an_endless_loop() {
    check_in_every_call("(loop (br 0))", "out of time");
}

#[test]
fn a_stack_overflow() {
    check_in_every_call("(call $dive)", "stack overflow");
}

#[test]
fn memory_exhaustion() {
    check_in_every_call("(loop (drop (memory.grow (i32.const 100))) (br 0))", "out of memory");
}

#[test]
fn a_fault_in_a_nested_call_undoes_the_outer_one() {
    let usercmd = format!("(call $trap_BotUserCommand (call $trap_BotAllocateClient) (i32.const {BUFFER}))");
    let is_inner = "(i32.eq (local.get $a) (i32.const 2))";
    for (request, inner, condition) in [
        ("(call $trap_DropClient (i32.const 1) `spoiled`)", On::Disconnect, "(i32.const 1)"),
        (&usercmd, On::Think, is_inner),
        ("(call $trap_SendConsoleCommand (i32.const 0) `inner`)", On::Console, "(i32.eqz (call $is_go))"),
    ] {
        let puppet = Puppet::default().on(inner, &format!("(if {condition} (then unreachable))"));
        let mut sim = host(&puppet.on_go(&format!("{} {request}", spoil())).build());
        assert_logged(&go(&mut sim), "while handling the console command \"go\"");
        assert_unharmed(&mut sim);
        assert_unspoiled(&mut sim);
        assert_eq!(sim.server.clients().count(), 2);
    }
}

#[test]
fn endless_nesting_is_a_stack_overflow() {
    let mut sim = host(&Puppet::doing("(call $trap_SendConsoleCommand (i32.const 0) `go`)"));
    assert_logged(&go(&mut sim), "fault: stack overflow");
    assert_unharmed(&mut sim);
}

#[test]
fn an_undo_neither_repeats_nor_loses_what_earlier_calls_did() {
    let deed = "(call $mark) (call $tell `once`) (call $write `notes.txt` (i32.const 2) `x`) (call $run `echo queued`)";
    let mut sim = host(&Puppet::default().on_go(deed).on(On::Command, "unreachable").build());
    go(&mut sim);
    sim.players[0].client.send_command("hello");
    assert_unharmed(&mut sim);
    let notes = std::fs::read_to_string(sim.home.path().join("baseq3/notes.txt")).unwrap();
    assert_eq!((sim.server.fault_count(), counter(&mut sim, Counter::Marks), &*notes), (1, 1, "x"));
    assert_eq!((sim.players[0].times_heard("once"), sim.log.matches("queued").count()), (1, 1));
}

#[test]
fn a_rust_panic_is_reported_with_its_place_and_input_and_undone() {
    let mut sim = host(WAYWARD);
    for (command, report) in
        [("panic", "error: panicked at"), ("recurse", "stack overflow"), ("hoard", "out of memory")]
    {
        let said = sim.console(command);
        assert_logged(&said, &format!("fault: {report}"));
        assert_logged(&said, " at tests/wayward/src/lib.rs:");
    }
    sim.players[1].client.send_command("panic now");
    assert_unharmed(&mut sim);
    assert_logged(&sim.log, "while handling the command \"panic now\" from client 1\n   0: look_up");
    assert!(!sim.players[1].heard("heard panic"));
    assert_eq!(sim.console("count"), "count 1\n");
}
