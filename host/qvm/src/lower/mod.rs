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

/// A function as it is written.
struct Source<'a> {
    flow: Flow<'a>,
    spans: Vec<Span>,
    plain: Function,
    is_exposed: bool,
}

impl<'a> Source<'a> {
    fn of(qvm: &'a Qvm, side: Side, flow: Flow<'a>, table_allowance: &mut usize) -> Result<Self, Malformed> {
        let spans = flow.blocks(table_allowance);
        let plain = function(Lowering::new(qvm, side, &flow, None), &spans)?;
        Ok(Self { is_exposed: plain.is_exposed(), flow, spans, plain })
    }
}

pub(crate) fn program(qvm: &Qvm, side: Side) -> Result<Program, Malformed> {
    let (switchboard, mut allowance) = (trap_switchboard(side), qvm.image.len() / 4);
    let mut source = |code, start| Source::of(qvm, side, Flow::of(qvm, code, start)?, &mut allowance);
    let sources = qvm.functions().map(|range| source(&qvm.code[range.clone()], range.start));
    let mut sources = sources.collect::<Result<Vec<_>, _>>()?;
    let calls_pointers = sources.iter().flat_map(|it| it.plain.ops()).any(|op| matches!(op, Op::CallPointer));
    if calls_pointers {
        sources.push(source(&switchboard, 0)?);
    }
    let simplified = |own| {
        let simplifier = Simplifier::new(&sources, own);
        function(Lowering::new(qvm, side, &own.flow, Some(simplifier)), &own.spans)
    };
    Ok(Program { side, functions: sources.iter().map(simplified).collect::<Result<_, _>>()? })
}

fn function(mut lowering: Lowering, spans: &[Span]) -> Result<Function, Malformed> {
    let blocks: Vec<Block> =
        (0..).zip(spans).map(|(index, span)| lowering.block(index, span)).collect::<Result<_, _>>()?;
    let structured = Layout::of(&blocks).map(|layout| (blocks, layout));
    let (flow, mut dispatched) = (lowering.flow, Vec::new());
    if flow.has_computed_jump || structured.is_none() {
        lowering.simplifier = None;
        dispatched = flow.statements().iter().map(|span| lowering.block(0, span)).collect::<Result<_, _>>()?;
    }
    Ok(Function { structured, dispatched, ..lowering.function })
}

/// A function with no frame of its own, which calls the trap whose address is in its caller's.
fn trap_switchboard(side: Side) -> Vec<Instruction> {
    use Opcode::*;
    let mut code = vec![(Enter, 0)];
    for number in 0..syscalls::FIRST_FOREIGN_NUMBER {
        let address = !number as i32;
        let answer: &[_] = match side.syscall(number) {
            Syscall::Unknown(_) => continue,
            // Only a direct call shows that a module wants the library.
            Syscall::BotLibrary => &[(Const, 0), (Leave, 0)],
            _ => &[(Const, address), (Call, 0), (Leave, 0)],
        };
        let next = code.len() + 4 + answer.len();
        code.extend([(Local, TRAP_ADDRESS), (Load4, 0), (Const, address), (Ne, next as i32)]);
        code.extend(answer);
    }
    code.extend([(Const, i32::MIN), (Call, 0), (Leave, 0)]);
    code.into_iter().map(|(opcode, operand)| Instruction { opcode, operand }).collect()
}
