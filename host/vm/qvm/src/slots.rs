//! Which words of a function's frame are kept in wasm locals.
//!
//! A QVM has no types, so an address in a frame may lead to any part of that frame. A function that takes none has its
//! words to itself, and they need never be in memory. In any other function every store goes to memory too, and a local
//! is only a copy, which is forgotten wherever a pointer might be written through.

use std::collections::{BTreeMap, BTreeSet};

use crate::ir::{Block, FIRST_ARGUMENT, Function, Op, Place, Program, TRAP_ADDRESS, Use, Width};
use crate::layout::Layout;
use crate::syscalls::Syscall;

/// Some of a function's slots, a bit for each.
pub(crate) type Set = u64;

/// The types in which a slot is kept. The compiler uses one word for many temporaries, so it may be both.
#[derive(Clone, Copy, Default)]
pub(crate) struct Slot {
    pub offset: i32,
    pub as_int: bool,
    pub as_float: bool,
}

#[derive(Default)]
pub(crate) struct Slots {
    /// In order of offset.
    pub slots: Vec<Slot>,
    /// Those that others can read, so that a store goes to memory as well.
    pub shared: Set,
    /// Those that are loaded on entry, since they may be read before they are written.
    pub preloaded: Set,
    lost_by_calls: Set,
    lost_by_pointers: Set,
    /// For each block, those whose locals are right at its start.
    held: Vec<Set>,
}

/// What is known of a whole program's calls.
pub(crate) struct Calls<'a> {
    program: &'a Program,
    /// Some function reads back the arguments that it passed, which C never does.
    return_through_arguments: bool,
}

impl<'a> Calls<'a> {
    pub fn of(program: &'a Program) -> Self {
        let calls = Self { program, return_through_arguments: false };
        let reads_back = |function: &Function| function.lowest_load < calls.outgoing(function).min(function.frame);
        Self { return_through_arguments: program.functions.iter().any(reads_back), ..calls }
    }

    /// The end of the part of a function's frame that its callees use.
    fn outgoing(&self, function: &Function) -> i32 {
        let named = function.ops().map(|op| match op {
            Op::Call(callee) => self.program.functions[callee].incoming,
            _ => FIRST_ARGUMENT,
        });
        named.fold(function.outgoing, i32::max)
    }
}

/// The words that are read, and only ever as whole words: as many of the busiest as a [`Set`] holds.
fn candidates(blocks: &[Block], layout: &Layout) -> Vec<Slot> {
    const LOOP_WEIGHT: usize = 8;
    let mut words = BTreeMap::<i32, (usize, Slot)>::new();
    let mut broken = BTreeSet::new();
    for &block in &layout.order {
        for step in &blocks[block].steps {
            match step.op {
                Op::Load(width, Place::Frame(offset)) | Op::Store(width, Place::Frame(offset))
                    if width != Width::Word || offset % 4 != 0 =>
                {
                    broken.extend([offset & !3, (offset + width as i32 - 1) & !3]);
                }
                Op::CallPointer => _ = broken.insert(TRAP_ADDRESS),
                Op::Recall(offset) if offset % 4 == 0 => {
                    _ = words.entry(offset).or_insert((0, Slot { offset, ..Slot::default() }))
                }
                Op::Load(_, Place::Frame(offset)) => {
                    let (weight, slot) = words.entry(offset).or_insert((0, Slot { offset, ..Slot::default() }));
                    *weight += if layout.repeats[block] { LOOP_WEIGHT } else { 1 };
                    slot.as_float |= matches!(step.result, Use::Float | Use::FloatBits);
                    slot.as_int |= matches!(step.result, Use::Int | Use::Pointer);
                }
                _ => {}
            }
        }
    }
    let mut words: Vec<_> = words.into_values().filter(|(_, slot)| !broken.contains(&slot.offset)).collect();
    words.sort_by_key(|&(weight, _)| std::cmp::Reverse(weight));
    words.truncate(Set::BITS as usize);
    words.sort_by_key(|(_, slot)| slot.offset);
    words.into_iter().map(|(_, slot)| Slot { as_int: slot.as_int || !slot.as_float, ..slot }).collect()
}

impl Slots {
    /// With no slots, the whole frame is in memory.
    pub fn of(function: &Function, calls: &Calls) -> Self {
        let Some((blocks, layout)) = &function.structured else { return Self::default() };
        let mut plan = Self { slots: candidates(blocks, layout), ..Self::default() };
        let below = |end: i32| -> Set {
            plan.slots.iter().enumerate().filter(|(_, slot)| slot.offset < end).map(|(index, _)| 1 << index).sum()
        };
        let all = below(i32::MAX);
        let locals = below(function.frame);
        let outgoing = below(calls.outgoing(function));
        plan.lost_by_pointers = if function.is_exposed() { all } else { 0 };
        plan.lost_by_calls = plan.lost_by_pointers | outgoing;

        plan.held = vec![Set::MAX; blocks.len()];
        plan.held[0] = 0;
        let mut missed = 0;
        // A block's set only shrinks, so it comes back here at most once for each bit.
        let mut waiting: Vec<_> = layout.order.iter().rev().copied().collect();
        while let Some(index) = waiting.pop() {
            let mut held = plan.held[index];
            for step in &blocks[index].steps {
                if let Op::Load(Width::Word, place) = step.op {
                    missed |= plan.bit(place) & !held;
                }
                held = plan.after(step.op, held);
            }
            for next in blocks[index].exit.successors() {
                if plan.held[next] & !held != 0 {
                    plan.held[next] &= held;
                    waiting.push(next);
                }
            }
        }

        plan.preloaded = missed & !plan.lost_by_calls;
        // A local that is read before it is written may be counting on what the last call left in it.
        plan.shared = plan.lost_by_calls | (missed & locals);
        if calls.return_through_arguments {
            plan.shared |= all & !locals;
        }
        // A jump that goes astray of its table carries on in code that keeps nothing in locals.
        if function.has_computed_jump {
            plan.shared = all;
        }
        plan
    }

    /// The slot that a word is kept in.
    pub fn find(&self, place: Place) -> Option<usize> {
        let Place::Frame(offset) = place else { return None };
        self.slots.binary_search_by_key(&offset, |slot| slot.offset).ok()
    }

    fn bit(&self, place: Place) -> Set {
        self.find(place).map_or(0, |index| 1 << index)
    }

    /// The slots whose locals are right at the start of a block.
    pub fn held_at(&self, block: usize) -> Set {
        self.held.get(block).map_or(0, |held| held | self.preloaded)
    }

    /// The slots whose locals are right after an operation.
    pub fn after(&self, op: Op, held: Set) -> Set {
        match op {
            Op::Store(_, Place::Pointer) | Op::Copy(_) => held & !self.lost_by_pointers,
            Op::Load(Width::Word, place) | Op::Store(Width::Word, place) => held | self.bit(place),
            Op::Syscall(Syscall::Math(_) | Syscall::Sqrt | Syscall::Floor | Syscall::Ceil) => held,
            Op::Call(_) | Op::CallPointer | Op::Syscall(_) => held & !self.lost_by_calls,
            _ => held,
        }
    }
}
