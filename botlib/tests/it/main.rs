//! The library through its traps, as a game sees it. Offsets are those of id's structures.

mod areas;
mod chat;
mod files;
mod goals;
mod movement;
mod routes;

use fragbox_abi::Vec3;
use fragbox_botlib::call;
use fragbox_botlib::testing::{Argument, Bench, Corridor};

fn started(corridor: &Corridor) -> Bench {
    start(Bench::default(), corridor)
}

fn start(mut bench: Bench, corridor: &Corridor) -> Bench {
    assert_eq!(bench.start(corridor.build(0)), 0);
    assert_eq!(bench.take_log(), "");
    bench
}

/// A structure of so many words, with values at byte offsets.
fn structure(words: usize, fields: &[(usize, Argument)]) -> Argument {
    let mut bytes = vec![0; 4 * words];
    for (offset, value) in fields {
        let value = match value {
            Argument::Word(word) => &word.to_le_bytes()[..],
            Argument::Bytes(bytes) => bytes,
        };
        bytes[*offset..][..value.len()].copy_from_slice(value);
    }
    Argument::Bytes(bytes)
}

fn inventory(values: &[(usize, i32)]) -> Argument {
    structure(256, &values.iter().map(|&(index, value)| (4 * index, value.into())).collect::<Vec<_>>())
}

fn update_entity(bench: &mut Bench, number: i32, kind: i32, solid: i32, model: i32, origin: Vec3) {
    let state = structure(28, &[(0, kind.into()), (8, origin.into()), (72, solid.into()), (76, model.into())]);
    assert_eq!(call!(bench, UpdateEntity(number, state)).answer, 0);
}
