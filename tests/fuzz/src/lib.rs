//! An entry point for each parser that reads a stranger's bytes. Whatever they hold, it must return.
//!
//! `./x fuzz` runs them under libFuzzer. The test below runs each on seeded mutations of its well-formed inputs.

mod bots;
mod cfg;
mod code;
mod files;
mod journal;
mod network;
mod stage;

/// One kind of input.
pub struct Target {
    pub name: &'static str,
    /// Well-formed inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// True if the input was taken, and false if it was refused.
    pub run: fn(&[u8]) -> bool,
}

pub const TARGETS: &[Target] = &[
    Target { name: "requests", seeds: network::request_seeds, run: network::requests },
    Target { name: "packets", seeds: network::packet_seeds, run: network::packets },
    Target { name: "demo", seeds: network::demo_seeds, run: network::demo },
    Target { name: "bsp", seeds: files::bsp_seeds, run: files::bsp },
    Target { name: "md3", seeds: files::md3_seeds, run: files::md3 },
    Target { name: "shader", seeds: files::shader_seeds, run: files::shader },
    Target { name: "cfg", seeds: cfg::seeds, run: cfg::run },
    Target { name: "qvm", seeds: code::qvm_seeds, run: code::qvm },
    Target { name: "script", seeds: code::script_seeds, run: code::script },
    Target { name: "aas", seeds: bots::area_seeds, run: bots::areas },
    Target { name: "botfile", seeds: bots::file_seeds, run: bots::file },
    Target { name: "journal", seeds: journal::seeds, run: journal::run },
];

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

    #[test]
    fn seeds_are_taken_and_their_mutations_panic_nothing() {
        for target in super::TARGETS {
            let seeds = (target.seeds)();
            assert!(seeds.iter().all(|seed| (target.run)(seed)), "a seed of {} is refused", target.name);
            let config = Config { cases: 100, failure_persistence: None, ..Config::default() };
            let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
            let byte = prop_oneof![any::<u8>(), Just(0), Just(0x7F), Just(0xFF)];
            let damage = (any::<Index>(), vec((any::<Index>(), byte), 0..8), proptest::option::of(any::<Index>()));
            let outcome = runner.run(&damage, |(seed, changes, end)| {
                let mut input = seed.get(&seeds).clone();
                changes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut input) = byte);
                (target.run)(&input[..end.map_or(input.len(), |end| end.index(input.len()))]);
                Ok(())
            });
            outcome.unwrap_or_else(|failure| panic!("{}: {failure}", target.name));
        }
    }
}
