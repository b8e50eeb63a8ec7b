//! Following a block onwards with the constants that it has stored.
//!
//! The compiler of QVMs does not optimise, and Quake's code is full of loops over three axes and of small functions on
//! vectors. Where every branch of one can be decided, it is merged into the block. Indexes and pointers then turn into
//! plain offsets in the frame, whose words can stay in registers.

use std::collections::HashMap;

use super::Source;
use super::block::Lowering;
use crate::Opcode;
use crate::flow::{Exit, Span};
use crate::ir::{Op, Place, Width};
use crate::syscalls::Syscall;

/// How many instructions one loop or one call may come to.
const MAX_MERGED: usize = 256;
const MAX_KNOWN: usize = 48;

pub(super) struct Simplifier<'a> {
    sources: &'a [Source<'a>],
    own: &'a Source<'a>,
    /// Whether the block may run more than once in a call.
    repeats: bool,
    /// How many more instructions may be merged. Attempts that fail count too, which bounds the work.
    allowance: usize,
    /// The words of frames that hold a constant, or an address in the function's own frame.
    known: HashMap<Place, Op>,
}

/// The outcome of arithmetic on two values that are known.
pub(super) fn fold(opcode: Opcode, a: Op, b: Op) -> Option<Op> {
    Some(match (opcode, a, b) {
        (Opcode::Add, Op::Const(a), Op::Const(b)) => Op::Const(a.wrapping_add(b)),
        (Opcode::Sub, Op::Const(a), Op::Const(b)) => Op::Const(a.wrapping_sub(b)),
        (Opcode::MulI | Opcode::MulU, Op::Const(a), Op::Const(b)) => Op::Const(a.wrapping_mul(b)),
        (Opcode::Lsh, Op::Const(a), Op::Const(b)) => Op::Const(a.wrapping_shl(b as u32)),
        (Opcode::Add, Op::Address(a), Op::Const(b)) | (Opcode::Add, Op::Const(b), Op::Address(a)) => {
            Op::Address(a.wrapping_add(b))
        }
        (Opcode::Add, Op::MergedAddress(a), Op::Const(b)) | (Opcode::Add, Op::Const(b), Op::MergedAddress(a)) => {
            Op::MergedAddress(a.wrapping_add(b))
        }
        _ => return None,
    })
}

impl<'a> Simplifier<'a> {
    pub fn new(sources: &'a [Source], own: &'a Source) -> Self {
        Self { sources, own, repeats: false, allowance: 2 * own.plain.room_to_grow(), known: HashMap::new() }
    }

    pub fn start(&mut self, block: usize) {
        self.repeats = self.own.plain.structured.as_ref().is_some_and(|(_, layout)| layout.repeats[block]);
        self.known.clear();
    }

    pub fn value_in(&self, place: Place) -> Option<Op> {
        self.known.get(&place).copied()
    }

    pub fn learn(&mut self, place: Place, value: Op) {
        if matches!(value, Op::Const(_) | Op::Address(_)) && self.known.len() < MAX_KNOWN {
            self.known.insert(place, value);
        }
    }

    /// Forgets whatever an operation might change.
    pub fn note(&mut self, op: Op) {
        let in_frame = |place: &Place| if let Place::Frame(offset) = *place { Some(offset) } else { None };
        match op {
            Op::Store(_, Place::Frame(changed)) => {
                self.known.retain(|place, _| in_frame(place).is_none_or(|offset| offset.abs_diff(changed) >= 4));
            }
            Op::Store(_, place @ Place::Merged(_)) => _ = self.known.remove(&place),
            Op::Store(_, Place::Pointer) | Op::Copy(_) if self.own.is_exposed => {
                self.known.retain(|place, _| in_frame(place).is_none());
            }
            Op::Syscall(Syscall::Math(_) | Syscall::Sqrt | Syscall::Floor | Syscall::Ceil) => {}
            Op::Call(_) | Op::CallPointer | Op::Syscall(_) => self.known.clear(),
            _ => {}
        }
    }
}

impl Lowering<'_> {
    /// Takes back all that `work` added, unless it succeeds. It may not touch the values that are on the stack.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let steps = self.steps.len();
        let depth = self.stack.len();
        let known = self.simplifier.as_ref()?.known.clone();
        let outcome = work(self);
        if outcome.is_none() {
            self.steps.truncate(steps);
            self.stack.truncate(depth);
            self.simplifier.as_mut()?.known = known;
        }
        outcome
    }

    /// Adds a span, and says which comes next. `room` is what is left of [`MAX_MERGED`].
    fn follow(&mut self, span: &Span, room: &mut usize) -> Option<Option<usize>> {
        let size = span.instructions.len() + 1;
        let allowance = &mut self.simplifier.as_mut()?.allowance;
        *room = room.checked_sub(size)?;
        *allowance = allowance.checked_sub(size)?;
        self.run(span).ok()?;
        match span.exit {
            Exit::Return => Some(None),
            Exit::Goto(next) => Some(Some(next)),
            Exit::Branch { test, taken, otherwise } => Some(Some(if self.decide(test)? { taken } else { otherwise })),
            Exit::Computed | Exit::Switch(_) => None,
        }
    }

    fn decide(&mut self, test: Opcode) -> Option<bool> {
        let (Op::Const(a), Op::Const(b)) = (self.peek(1), self.peek(0)) else { return None };
        for _ in 0..2 {
            self.absorb();
        }
        Some(match test {
            Opcode::Eq => a == b,
            Opcode::Ne => a != b,
            Opcode::LtI => a < b,
            Opcode::LeI => a <= b,
            Opcode::GtI => a > b,
            Opcode::GeI => a >= b,
            _ => return None,
        })
    }

    /// Adds every turn of a loop that is one block, and gives the block after it.
    pub(super) fn unroll(&mut self, head: usize) -> Option<usize> {
        let span = &self.simplifier.as_ref()?.own.spans[head];
        if span.depth > 0 || !matches!(span.exit, Exit::Branch { taken, .. } if taken == head) {
            return None;
        }
        let mut room = MAX_MERGED;
        self.attempt(|lowering| {
            loop {
                let next = lowering.follow(span, &mut room)??;
                if next != head {
                    return Some(next);
                }
            }
        })
    }

    /// Adds all that a call would run, and leaves its result.
    pub(super) fn merge(&mut self, function: usize) -> Option<()> {
        let simplifier = self.simplifier.as_ref()?;
        if self.callee.is_some() {
            return None;
        }
        let callee = &simplifier.sources[function];
        if callee.is_exposed {
            return None;
        }
        callee.plain.inlined_size(simplifier.repeats)?;
        let start = self.steps.len();
        let depth = self.stack.len();
        let mut room = MAX_MERGED;
        self.callee = Some(&callee.flow);
        let outcome = self.attempt(|lowering| {
            let mut next = Some(0);
            while let Some(block) = next {
                next = lowering.follow(&callee.spans[block], &mut room)?;
            }
            (lowering.stack.len() == depth + 1 && lowering.needs_no_frame(start)).then_some(())
        });
        self.callee = None;
        self.simplifier.as_mut()?.known.retain(|place, _| matches!(place, Place::Frame(_)));
        outcome
    }

    /// Whether the callee that was merged from a step on uses its frame only as whole words, written before they are
    /// read.
    fn needs_no_frame(&self, start: usize) -> bool {
        let mut written = Vec::new();
        self.steps[start..].iter().all(|step| match step.op {
            Op::Store(width, Place::Merged(offset)) => {
                written.push(offset);
                width == Width::Word && offset % 4 == 0
            }
            Op::Load(width, Place::Merged(offset)) => width == Width::Word && written.contains(&offset),
            op => !matches!(op, Op::MergedAddress(_)),
        })
    }
}
