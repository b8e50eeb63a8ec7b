//! Which host a QVM is for. A file does not say, so this goes by how many arguments it passes to each trap.

use std::collections::{BTreeMap, BTreeSet};

use crate::syscalls::{FIRST_FOREIGN_NUMBER, Side, Syscall, number_at};
use crate::{Opcode, Qvm};

/// Each trap's number that is called, with each count of arguments that it is given.
struct TrapCalls(BTreeSet<(u32, usize)>);

impl TrapCalls {
    fn of(qvm: &Qvm) -> Self {
        let mut calls = BTreeSet::new();
        let mut passed = 0;
        for pair in qvm.code.windows(2) {
            match (pair[0].opcode, pair[1].opcode) {
                (Opcode::Arg, _) => passed += 1,
                (Opcode::Const, Opcode::Call) if pair[0].operand < 0 => {
                    calls.insert((number_at(pair[0].operand).min(FIRST_FOREIGN_NUMBER), passed));
                }
                (Opcode::Call, _) => passed = 0,
                _ => {}
            }
        }
        Self(calls)
    }

    /// How many traps are never given all of their arguments.
    fn starved(&self, side: Side) -> usize {
        let most_passed: BTreeMap<u32, usize> = self.0.iter().copied().collect();
        let is_starved = |&(&number, &passed): &(&u32, &usize)| matches!(side.syscall(number), Syscall::Host(trap) if passed < trap.params.len());
        most_passed.iter().filter(is_starved).count()
    }

    fn misfits(&self, side: Side) -> usize {
        let fits = |&(number, passed): &(u32, usize)| match side.syscall(number) {
            Syscall::Host(trap) => trap.params.len() == passed,
            other => !matches!(other, Syscall::Unknown(_)),
        };
        self.0.iter().filter(|call| !fits(call)).count()
    }
}

impl Qvm<'_> {
    /// The side whose traps take the arguments that it passes. `None` if it makes too few calls to tell.
    pub fn side(&self) -> Option<Side> {
        const CLEAR_MARGIN: usize = 3;
        let calls = TrapCalls::of(self);
        match (calls.misfits(Side::Game), calls.misfits(Side::Cgame)) {
            (game, cgame) if 2 * game + CLEAR_MARGIN <= cgame => Some(Side::Game),
            (game, cgame) if 2 * cgame + CLEAR_MARGIN <= game => Some(Side::Cgame),
            _ => None,
        }
    }

    /// Whether it numbers its traps in some third way. A menu misfits in over a third of its calls. Another game on this
    /// engine, such as Tremulous, starts with the same traps, and then passes several the wrong number of arguments.
    pub fn fits_neither_side(&self) -> bool {
        /// A mod may call a few traps of other engines, once it has found that it runs on one.
        const FEW: usize = 7;
        /// A careless mod may leave an argument out here and there.
        const FEW_STARVED: usize = 3;
        let calls = TrapCalls::of(self);
        let is_foreign = |side| calls.misfits(side) > FEW.max(calls.0.len() / 3) || calls.starved(side) > FEW_STARVED;
        is_foreign(Side::Game) && is_foreign(Side::Cgame)
    }
}
