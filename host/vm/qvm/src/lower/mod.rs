//! From instructions to operations that know their addresses, their callees, and what their results are for.
//!
//! Each function is lowered twice. The first time shows which frames are private and which functions are small, and the
//! second uses that to simplify.

mod block;
mod simplify;

use block::Lowering;
use simplify::Simplifier;

use crate::file::Instruction;
use crate::flow::{Flow, Span};
use crate::ir::{Block, Function, Op, Program, TRAP_ADDRESS};
use crate::layout::Layout;
use crate::syscalls::{self, Side, Syscall};
use crate::{Malformed, Opcode, Qvm};
use fragbox_abi::bots::BotTrap;

/// How many operations a file may be lowered to, both times together. An instruction can become hundreds, so it is this
/// that bounds the translator's memory.
const MAX_OPERATIONS: usize = 1 << 24;
/// What a block and a function count as, for the memory that they take besides their operations.
const BLOCK_WEIGHT: usize = 12;
const FUNCTION_WEIGHT: usize = 256;

/// What is left of [`MAX_OPERATIONS`].
struct Room(usize);

impl Room {
    fn take(&mut self, amount: usize, flow: &Flow) -> Result<(), Malformed> {
        let reason = || format!("starts the function that takes the translation past {MAX_OPERATIONS} operations");
        self.0 = self.0.checked_sub(amount).ok_or_else(|| flow.blame(0, &reason()))?;
        Ok(())
    }

    fn admit(&mut self, block: Block, flow: &Flow) -> Result<Block, Malformed> {
        self.take(BLOCK_WEIGHT + block.steps.len() + block.exit.successors().count(), flow).map(|()| block)
    }
}

/// A function as it is written.
struct Source<'a> {
    flow: Flow<'a>,
    spans: Vec<Span>,
    plain: Function,
    is_exposed: bool,
}

pub(crate) fn program(qvm: &Qvm, side: Side) -> Result<Program, Malformed> {
    let is_setup = |word: &Instruction| word.opcode == Opcode::Const && word.operand == !(BotTrap::Setup as i32);
    let sets_library_up = qvm.code.windows(2).any(|pair| is_setup(&pair[0]) && pair[1].opcode == Opcode::Call);
    let switchboard = trap_switchboard(side, sets_library_up);
    let mut table_allowance = qvm.image.len() / 4;
    let mut room = Room(MAX_OPERATIONS);
    let mut source = |code, start| {
        let flow = Flow::of(qvm, code, start)?;
        let spans = flow.blocks(&mut table_allowance);
        let plain = function(Lowering::new(qvm, side, &flow, None), &spans, &mut room)?;
        Ok(Source { is_exposed: plain.is_exposed(), flow, spans, plain })
    };
    let sources = qvm.functions().map(|range| source(&qvm.code[range.clone()], range.start));
    let mut sources = sources.collect::<Result<Vec<_>, Malformed>>()?;
    let calls_pointers = sources.iter().flat_map(|it| it.plain.ops()).any(|op| matches!(op, Op::CallPointer));
    if calls_pointers {
        sources.push(source(&switchboard, 0)?);
    }
    let simplified = |own| {
        let simplifier = Simplifier::new(&sources, own);
        function(Lowering::new(qvm, side, &own.flow, Some(simplifier)), &own.spans, &mut room)
    };
    Ok(Program { side, functions: sources.iter().map(simplified).collect::<Result<_, _>>()? })
}

fn function(mut lowering: Lowering, spans: &[Span], room: &mut Room) -> Result<Function, Malformed> {
    let flow = lowering.flow;
    let mut dispatched = Vec::new();
    room.take(FUNCTION_WEIGHT, flow)?;
    let blocks = (0..).zip(spans).map(|(index, span)| room.admit(lowering.block(index, span)?, flow));
    let blocks = blocks.collect::<Result<Vec<_>, _>>()?;
    let structured = Layout::of(&blocks).map(|layout| (blocks, layout));
    if flow.has_computed_jump || structured.is_none() {
        lowering.simplifier = None;
        let lower = |span: Span| room.admit(lowering.block(0, &span)?, flow);
        dispatched = flow.statements().into_iter().map(lower).collect::<Result<_, _>>()?;
    }
    Ok(Function { structured, dispatched, ..lowering.function })
}

/// A function with no frame of its own, which calls the trap whose address is in its caller's.
fn trap_switchboard(side: Side, sets_library_up: bool) -> Vec<Instruction> {
    use Opcode::*;
    let mut code = vec![(Enter, 0)];
    for number in 0..syscalls::FIRST_FOREIGN_NUMBER {
        let address = !number as i32;
        let answer: &[_] = match side.syscall(number) {
            Syscall::Unknown(_) => continue,
            // Only a direct call shows that a module wants the library.
            Syscall::BotLibrary(_) if !sets_library_up => &[(Const, 0), (Leave, 0)],
            _ => &[(Const, address), (Call, 0), (Leave, 0)],
        };
        let next = code.len() + 4 + answer.len();
        code.extend([(Local, TRAP_ADDRESS), (Load4, 0), (Const, address), (Ne, next as i32)]);
        code.extend(answer);
    }
    code.extend([(Const, i32::MIN), (Call, 0), (Leave, 0)]);
    code.into_iter().map(|(opcode, operand)| Instruction { opcode, operand }).collect()
}
