//! How control passes through one function: its checks, its jump tables and its blocks.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::file::Instruction;
use crate::{Malformed, Opcode, Qvm};

/// What the real operand stack holds, for all frames together.
const MAX_DEPTH: u16 = 256;
/// How many operands a function may carry from block to block, for each of its instructions. Each takes code on both
/// sides of the jump, and the compiler carries none.
const MAX_CARRIED_EACH: usize = 4;
const MAX_FRAME_BYTES: i32 = 1 << 28;
/// How far ahead of its jump a `switch` checks its range.
const RANGE_CHECK_REACH: usize = 24;

/// The table that a computed jump seems to go through. It is only a guess, which the translation checks at each jump.
#[derive(Clone)]
pub(crate) struct Table {
    pub address: u32,
    /// Instructions at first, and blocks in an [`Exit`].
    pub targets: Vec<usize>,
}

/// How a block ends. Blocks are known by their place in their function's list.
#[derive(Clone)]
pub(crate) enum Exit {
    Return,
    Goto(usize),
    Branch {
        test: Opcode,
        taken: usize,
        otherwise: usize,
    },
    /// To the instruction that is on the operand stack.
    Computed,
    /// To the instruction that is stored at the address on the operand stack.
    Switch(Table),
}

impl Exit {
    /// The last is the one that is best placed next.
    pub fn successors(&self) -> impl Iterator<Item = usize> {
        let (fixed, table) = match self {
            Self::Return | Self::Computed => ([None, None], &[][..]),
            Self::Goto(next) => ([Some(*next), None], &[][..]),
            Self::Branch { taken, otherwise, .. } => ([Some(*taken), Some(*otherwise)], &[][..]),
            Self::Switch(table) => ([None, None], &table.targets[..]),
        };
        fixed.into_iter().flatten().chain(table.iter().rev().copied())
    }
}

/// A run of instructions with one way in.
pub(crate) struct Span {
    /// Without those that make the exit.
    pub instructions: Range<usize>,
    /// Of the operand stack, at its start.
    pub depth: u16,
    pub exit: Exit,
}

/// A function that has been checked. Instructions count from its ENTER.
pub(crate) struct Flow<'a> {
    qvm: &'a Qvm<'a>,
    pub code: &'a [Instruction],
    /// Where it is in the file's code.
    pub start: usize,
    pub frame: i32,
    pub has_computed_jump: bool,
    /// `None` for an instruction that cannot be reached.
    depths: Vec<Option<u16>>,
    /// Whether a branch or a plain jump names it.
    is_label: Vec<bool>,
}

impl<'a> Flow<'a> {
    pub fn of(qvm: &'a Qvm, code: &'a [Instruction], start: usize) -> Result<Self, Malformed> {
        let (depths, is_label) = (vec![None; code.len()], vec![false; code.len()]);
        let mut flow = Self { qvm, code, start, frame: code[0].operand, has_computed_jump: false, depths, is_label };
        if !(0..MAX_FRAME_BYTES).contains(&flow.frame) {
            return Err(flow.blame(0, &format!("makes a frame of {} bytes", flow.frame)));
        }
        for (at, it) in code.iter().enumerate() {
            let is_goto = it.opcode == Opcode::Const && code.get(at + 1).is_some_and(|it| it.opcode == Opcode::Jump);
            if let Some(target) = flow.own(it.operand)
                && (is_goto || it.opcode.is_branch())
            {
                flow.is_label[target] = true;
            }
        }
        flow.walk(0)?;
        // A computed jump may lead to any of the rest.
        for at in 1..code.len() {
            if flow.has_computed_jump && flow.depths[at].is_none() && !flow.is_padding(at) {
                flow.walk(at)?;
            }
        }
        let joins = (1..code.len()).filter(|&at| flow.is_label[at] || code[at - 1].opcode.is_branch());
        let carried: usize = joins.filter_map(|at| flow.depths[at]).map(usize::from).sum();
        if carried > MAX_CARRIED_EACH * code.len() {
            let reason =
                format!("starts a function that carries {carried} operands across its jumps, which is too many");
            return Err(flow.blame(0, &reason));
        }
        Ok(flow)
    }

    pub fn blame(&self, at: usize, reason: &str) -> Malformed {
        self.qvm.blame(self.start + at, reason)
    }

    fn is_padding(&self, at: usize) -> bool {
        matches!(self.code[at].opcode, Opcode::Undefined | Opcode::Ignore | Opcode::Break)
    }

    /// An instruction of the file's code as one of this function's, which a jump may lead to.
    fn own(&self, instruction: i32) -> Option<usize> {
        (instruction as usize).checked_sub(self.start).filter(|at| (1..self.code.len()).contains(at))
    }

    /// The instruction before one, if it is of that kind and is the only way there.
    fn after(&self, opcode: Opcode, at: usize) -> Option<i32> {
        let before = self.code[at.checked_sub(1)?];
        (before.opcode == opcode && !self.is_label[at]).then_some(before.operand)
    }

    /// Finds the depths of all that can be reached from an instruction with an empty operand stack.
    fn walk(&mut self, first: usize) -> Result<(), Malformed> {
        self.depths[first] = Some(0);
        let mut waiting = vec![(first, 0_u16)];
        while let Some((at, depth)) = waiting.pop() {
            let Instruction { opcode, operand } = self.code[at];
            let (pops, pushes) = opcode.stack_effect();
            let depth = match depth.checked_sub(pops).map(|depth| depth + pushes) {
                Some(depth @ ..=MAX_DEPTH) => depth,
                Some(_) => return Err(self.blame(at, "overflows the operand stack")),
                None => return Err(self.blame(at, "underflows the operand stack")),
            };
            let own = |target| {
                self.own(target).ok_or_else(|| self.blame(at, &format!("jumps to {target}, outside its function")))
            };
            let next = match (opcode, self.after(Opcode::Const, at)) {
                (Opcode::Undefined, _) => return Err(self.blame(at, "has the opcode 0, which is undefined")),
                (Opcode::Leave, _) if operand != self.frame => {
                    return Err(self.blame(at, &format!("leaves a frame of {} bytes by {operand}", self.frame)));
                }
                (Opcode::Leave, _) => [None, None],
                (Opcode::Jump, Some(target)) => [Some(own(target)?), None],
                (Opcode::Jump, None) if depth > 0 => {
                    return Err(self.blame(at, "is a computed jump with values left on the operand stack"));
                }
                (Opcode::Jump, None) => {
                    self.has_computed_jump = true;
                    [None, None]
                }
                _ => [opcode.is_branch().then(|| own(operand)).transpose()?, Some(at + 1)],
            };
            for next in next.into_iter().flatten() {
                match self.depths.get(next) {
                    None => return Err(self.blame(at, "is its function's last, and neither returns nor jumps")),
                    Some(None) => {
                        self.depths[next] = Some(depth);
                        waiting.push((next, depth));
                    }
                    Some(Some(known)) if *known == depth => {}
                    Some(Some(_)) => return Err(self.blame(next, "is reached with two depths of operand stack")),
                }
            }
        }
        Ok(())
    }

    /// Recognises a `switch`: two range checks, then an index times four plus a constant, LOAD4 and JUMP.
    ///
    /// `allowance` is how many more entries the file's tables may have, since honest ones do not overlap.
    fn table(&self, jump: usize, allowance: &mut usize) -> Option<Table> {
        self.after(Opcode::Load4, jump)?;
        self.after(Opcode::Add, jump - 1)?;
        let base = self.after(Opcode::Const, jump - 2)?;
        let nearby = jump.saturating_sub(RANGE_CHECK_REACH)..jump;
        let bound = |tests: [Opcode; 2]| {
            let check = nearby.clone().rev().find(|&at| tests.contains(&self.code[at].opcode))?;
            self.constant_before(check)
        };
        let lowest = bound([Opcode::LtI, Opcode::LtU]).unwrap_or(0);
        let highest = bound([Opcode::GtI, Opcode::GtU]);
        let count = highest.map_or(usize::MAX, |highest| highest.wrapping_sub(lowest) as u32 as usize + 1);
        let address = base.wrapping_add(lowest.wrapping_mul(4)) as u32;
        let entries = (address..=u32::MAX).step_by(4).take(count.min(*allowance)).map_while(|entry| {
            self.own(self.qvm.initial_word(entry)?).filter(|&target| self.depths[target] == Some(0))
        });
        let targets: Vec<_> = entries.collect();
        *allowance -= targets.len();
        (!targets.is_empty()).then_some(Table { address, targets })
    }

    /// A constant that is on the operand stack at an instruction, even by way of a temporary that was set nearby.
    fn constant_before(&self, at: usize) -> Option<i32> {
        self.after(Opcode::Const, at).or_else(|| {
            self.after(Opcode::Load4, at)?;
            let slot = self.after(Opcode::Local, at - 1)?;
            let sets_it = |&store: &usize| {
                self.code[store].opcode == Opcode::Store4
                    && self.after(Opcode::Const, store).is_some()
                    && self.after(Opcode::Local, store - 1) == Some(slot)
            };
            self.after(Opcode::Const, (at.saturating_sub(RANGE_CHECK_REACH)..at).rev().find(sets_it)?)
        })
    }

    /// Its blocks, with computed jumps going through the tables that can be recognised. The first is the entry.
    pub fn blocks(&self, allowance: &mut usize) -> Vec<Span> {
        let jumps =
            (0..self.code.len()).filter(|&at| self.code[at].opcode == Opcode::Jump && self.depths[at].is_some());
        let tables: BTreeMap<_, _> = jumps.filter_map(|at| Some((at, self.table(at, allowance)?))).collect();
        let mut starts = self.is_label.clone();
        for &target in tables.values().flat_map(|table| &table.targets) {
            starts[target] = true;
        }
        self.split(&starts, &tables)
    }

    /// Its blocks, with one for each place that a computed jump could lead to.
    pub fn statements(&self) -> Vec<Span> {
        let may_be_target = |at: usize| self.has_computed_jump && self.depths[at] == Some(0);
        let starts: Vec<_> = (0..self.code.len()).map(|at| self.is_label[at] || may_be_target(at)).collect();
        self.split(&starts, &BTreeMap::new())
    }

    fn split(&self, starts: &[bool], tables: &BTreeMap<usize, Table>) -> Vec<Span> {
        let ends_block = |at: usize| {
            let opcode = self.code[at].opcode;
            opcode.is_branch() || matches!(opcode, Opcode::Enter | Opcode::Jump | Opcode::Leave)
        };
        let is_start = |at: usize| at == 0 || starts[at] || ends_block(at - 1) || self.depths[at - 1].is_none();
        let firsts: Vec<_> = (0..self.code.len()).filter(|&at| self.depths[at].is_some() && is_start(at)).collect();
        let block_at = |at: usize| firsts.partition_point(|&first| first < at);
        let block_named = |instruction: i32| block_at(instruction as usize - self.start);
        let span = |&first: &usize| {
            let mut last = first;
            while !ends_block(last) && !starts[last + 1] {
                last += 1;
            }
            let Instruction { opcode, operand } = self.code[last];
            let (end, exit) = match (opcode, self.after(Opcode::Const, last), tables.get(&last)) {
                (Opcode::Leave, ..) => (last, Exit::Return),
                (Opcode::Jump, Some(target), _) => (last - 1, Exit::Goto(block_named(target))),
                (Opcode::Jump, _, Some(table)) => {
                    let targets = table.targets.iter().copied().map(block_at).collect();
                    (last - 1, Exit::Switch(Table { address: table.address, targets }))
                }
                (Opcode::Jump, ..) => (last, Exit::Computed),
                (test, ..) if test.is_branch() => {
                    (last, Exit::Branch { test, taken: block_named(operand), otherwise: block_at(last + 1) })
                }
                _ => (last + 1, Exit::Goto(block_at(last + 1))),
            };
            Span { instructions: first..end, depth: self.depths[first].unwrap_or(0), exit }
        };
        firsts.iter().map(span).collect()
    }
}
