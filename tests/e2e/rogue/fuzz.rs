//! Every trap, with arbitrary arguments and arbitrary tables. The host must not panic.

use std::sync::LazyLock;

use fragbox_abi::game::TRAPS;
use fragbox_abi::param::{Kind, TrapInfo};
use fragbox_abi::plugin::{Right, has_trap};
use proptest::prelude::*;
use proptest::sample::select;

use super::*;

/// The operator hands the module its orders in a file: a trap's index, seven words, and a word to poke anywhere.
const ORDER: u32 = BUFFER + 0xf000;
const SAMPLE_TEXTS: &str = "|*0|*1|*99999|/|$modlist|maps|maps/first.bsp|own.txt|../x|g_speed|sv_fps|nextmap|\\\\name\\\\x|\
    print \\\"|map_restart 0|vstr nextmap|set a b;c|\\ff\\n";

static GAME: LazyLock<Vec<u8>> = LazyLock::new(|| obeying(On::Console, |_| true).build());
static PLUGIN: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let rights = Right::ALL.map(Right::name).join(" ") + " file:order service:maps endpoint:maps";
    obeying(On::Order, |trap| has_trap(trap.number)).build_plugin("maps", &rights)
});

fn obeying(call: On, imports: fn(&TrapInfo) -> bool) -> Puppet {
    let word = |index: usize| format!("(i32.load (i32.const {}))", ORDER as usize + 4 * index);
    let dispatch = TRAPS.iter().enumerate().filter(|(_, trap)| imports(trap)).map(|(index, trap)| {
        let call = format!("(call ${} {})", trap.name, (1..=trap.params.len()).map(word).collect::<String>());
        let call = if trap.returns { format!("(drop {call})") } else { call };
        format!("(if (i32.eq {} (i32.const {index})) (then {call}))", word(0))
    });
    let deed = format!(
        "(drop (call $trap_FS_FOpenFile `order` (i32.const 16) (i32.const 0)))
        (call $trap_FS_Read (i32.const {ORDER}) (i32.const 40) (i32.load (i32.const 16)))
        (call $trap_FS_FCloseFile (i32.load (i32.const 16)))
        (i32.store {} {}) {}",
        word(8),
        word(9),
        dispatch.collect::<String>()
    );
    let texts: String = SAMPLE_TEXTS.split('|').map(|text| format!("(drop `{text}`)")).collect();
    let puppet = Puppet::default().on(On::Init, &texts);
    if call == On::Console { puppet.on_go(&deed) } else { puppet.on(call, &deed) }
}

/// Numbers at and about the edges, and floats that are not ordinary.
fn number() -> impl Strategy<Value = u32> {
    let edges = [63, 64, 468, 516, 1021, 1022, 1023, 1024, 1 << 20, (1 << 20) - 1, i32::MAX as u32, 1 << 31, !1, !0];
    let floats = [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e-40, 1e9, -15.0, 100.0].map(f32::to_bits);
    prop_oneof![4 => 0..4_u32, 2 => select(edges.to_vec()), 2 => select(floats.to_vec()), 1 => any::<u32>()]
}

/// An entity or a player that is in use, or a word inside it.
fn record(inside: bool) -> impl Strategy<Value = u32> {
    (0..3_u32, 0..129_u32, 0..4).prop_map(move |(slot, word, table)| {
        let start = if inside && table == 0 { PLAYERS + slot * 468 } else { ENTITIES + slot * 516 };
        start + if inside { 4 * word } else { 0 }
    })
}

/// Mostly of the right kind, so that calls get past the first check.
fn argument(kind: Kind) -> BoxedStrategy<u32> {
    let fitting = match kind {
        Kind::Int => number().boxed(),
        Kind::Text => (0..24_u32).prop_map(|index| TEXTS + 256 * index).boxed(),
        Kind::InPlace => record(false).boxed(),
        _ => record(true).boxed(),
    };
    prop_oneof![9 => fitting, 1 => number()].boxed()
}

fn order(index: usize, trap: &TrapInfo) -> impl Strategy<Value = Vec<u32>> + use<> {
    let kinds = trap.params.iter().map(|&(_, kind)| kind).chain([Kind::Int; 7]).take(7);
    let words: Vec<_> = kinds.map(argument).chain([record(true).boxed(), number().boxed()]).collect();
    words.prop_map(move |words| [vec![index as u32], words].concat())
}

/// Each trap four times over, in any order.
fn orders() -> impl Strategy<Value = Vec<Vec<u32>>> {
    let all = TRAPS.iter().enumerate().cycle().take(4 * TRAPS.len());
    all.map(|(index, trap)| order(index, trap)).collect::<Vec<_>>().prop_shuffle()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn any_trap_with_any_arguments_leaves_the_host_standing(orders in orders().no_shrink()) {
        let mut sim = host_with("set sv_faultQuota 0", &GAME);
        // A module may drop its players, or send them what their clients refuse.
        sim.routes.iter_mut().for_each(|route| route.may_fail = true);
        for order in &orders {
            sim.add_file("order", &order.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
            sim.console("go");
            sim.run(Duration::from_millis(10));
        }
        // A cvar of that name hides the command, so no order after its making was run.
        prop_assume!(!sim.log.contains("\"go\" is:"));
        let faults = sim.server.fault_count() as usize;
        prop_assert!(faults > 0 && faults < orders.len(), "{} of the calls faulted", faults);
        assert_logged(&rcon(&mut sim, "status"), "map: first");
    }

    #[test]
    fn nor_does_a_plugins(orders in orders().no_shrink()) {
        let mut sim = host_with("set sv_faultQuota 0", &Puppet::default().build());
        sim.routes.iter_mut().for_each(|route| route.may_fail = true);
        for order in orders.iter().filter(|order| has_trap(TRAPS[order[0] as usize].number)) {
            if plugins::loaded(&mut sim).is_empty() {
                plugins::load_file(&mut sim, "maps", &PLUGIN, "trust");
            }
            sim.add_file("order", &order.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
            sim.console("!maps");
            sim.run(Duration::from_millis(10));
        }
        prop_assert!(sim.server.fault_count() > 0);
        prop_assert_eq!(sim.server.fault_count() as usize, sim.log.matches("in the module maps").count());
        assert_logged(&rcon(&mut sim, "status"), "map: first");
    }
}
