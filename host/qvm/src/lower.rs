//! From instructions to operations that know their addresses, their callees, and what their results are for.
//!
//! Each value on the operand stack has one use. So it can be given the right type where it is made, and stay on
//! wasm's own stack.

use std::collections::HashMap;

use fragbox_abi::param::Kind;

use crate::file::Instruction;
use crate::flow::{Exit, Flow, Span};
use crate::layout::Layout;
use crate::syscalls::{self, Routine, Side, Syscall};
use crate::{Malformed, Opcode, Qvm};

/// Where in a frame the arguments of its calls start.
pub(crate) const FIRST_ARGUMENT: i32 = 8;
/// Where in a frame a trap's address goes, when it is called through a pointer.
pub(crate) const TRAP_ADDRESS: i32 = 4;
/// How far above its own frame a function reaches without the mask. Memory has that much to spare at its top.
pub(crate) const REACH: i32 = 4096;

/// What a value is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Int,
    Float,
    /// An address, to be masked.
    Pointer,
    /// It is stored or dropped, so either type will do.
    Bits,
    /// The same, but it will be read back as a float.
    FloatBits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// At this offset in the frame.
    Frame(i32),
    /// At this address, which is below the stack.
    Fixed(u32),
    /// At an address on the operand stack.
    Pointer,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Op {
    /// What is left of an operation that another has taken in.
    Nothing,
    Const(i32),
    /// An address in the frame that is not simply loaded from or stored to.
    Address(i32),
    /// The value at this depth that an earlier block left on the operand stack.
    Carried(u16),
    Load(Width, Place),
    Store(Width, Place),
    Copy(i32),
    Drop,
    Arithmetic(Opcode),
    Call(usize),
    CallPointer,
    /// Its arguments are on the operand stack.
    Syscall(Syscall),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Width {
    Byte = 1,
    Half = 2,
    Word = 4,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub op: Op,
    pub result: Use,
}

pub(crate) struct Block {
    /// The instruction of the file that it starts at.
    pub first: usize,
    pub steps: Vec<Step>,
    /// How many values are left on the operand stack, under those that its exit takes.
    pub carries: u16,
    pub exit: Exit,
}

pub(crate) struct Function {
    pub frame: i32,
    /// Its blocks with their nesting, unless a loop has two ways in.
    pub structured: Option<(Vec<Block>, Layout)>,
    /// Its blocks again, if any of them may have to be entered by number. Otherwise empty.
    pub dispatched: Vec<Block>,
    pub has_computed_jump: bool,
    /// The end of the arguments that it writes with ARG or gives to traps.
    pub outgoing: i32,
    /// The lowest offset from the first argument up that it names in a load.
    pub lowest_load: i32,
    /// The end of the arguments that it names, as an offset in its caller's frame.
    pub incoming: i32,
}

impl Function {
    /// All of its operations that can run.
    pub fn ops(&self) -> impl Iterator<Item = Op> {
        let blocks = match &self.structured {
            Some((blocks, _)) if self.dispatched.is_empty() => blocks,
            _ => &self.dispatched,
        };
        blocks.iter().flat_map(|block| &block.steps).map(|step| step.op)
    }
}

pub(crate) struct Program {
    pub side: Side,
    /// The file's, and then the one that serves calls of traps through pointers, if there can be any.
    pub functions: Vec<Function>,
}

impl Program {
    pub fn of(qvm: &Qvm, side: Side) -> Result<Self, Malformed> {
        let mut allowance = qvm.image.len() / 4;
        let mut lower = |code, start| function(qvm, side, &Flow::of(qvm, code, start)?, &mut allowance);
        let functions = qvm.functions().map(|range| lower(&qvm.code[range.clone()], range.start));
        let mut functions = functions.collect::<Result<Vec<_>, _>>()?;
        let switchboard = trap_switchboard(side);
        if functions.iter().flat_map(Function::ops).any(|op| matches!(op, Op::CallPointer)) {
            functions.push(lower(&switchboard, 0)?);
        }
        Ok(Self { side, functions })
    }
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

fn function(qvm: &Qvm, side: Side, flow: &Flow, allowance: &mut usize) -> Result<Function, Malformed> {
    let mut lowering = Lowering {
        qvm,
        side,
        flow,
        steps: Vec::new(),
        stack: Vec::new(),
        stored: HashMap::new(),
        outgoing: FIRST_ARGUMENT,
        lowest_load: i32::MAX,
        incoming: FIRST_ARGUMENT,
    };
    let mut lower = |spans: Vec<Span>| spans.into_iter().map(|span| lowering.block(span)).collect::<Result<_, _>>();
    let blocks: Vec<Block> = lower(flow.blocks(allowance))?;
    let structured = Layout::of(&blocks).map(|layout| (blocks, layout));
    let has_computed_jump = flow.has_computed_jump;
    let dispatched = if has_computed_jump || structured.is_none() { lower(flow.statements())? } else { Vec::new() };
    let Lowering { outgoing, lowest_load, incoming, .. } = lowering;
    Ok(Function { frame: flow.frame, structured, dispatched, has_computed_jump, outgoing, lowest_load, incoming })
}

struct Lowering<'a> {
    qvm: &'a Qvm<'a>,
    side: Side,
    flow: &'a Flow<'a>,
    steps: Vec<Step>,
    /// The step that made each value on the operand stack. The flow's checks keep it from running out.
    stack: Vec<usize>,
    /// The step that made what this block last stored at each offset in the frame.
    stored: HashMap<i32, usize>,
    outgoing: i32,
    lowest_load: i32,
    incoming: i32,
}

impl Lowering<'_> {
    fn block(&mut self, Span { instructions, depth, exit }: Span) -> Result<Block, Malformed> {
        let first = self.flow.start + instructions.start;
        self.stored = HashMap::new();
        (0..depth).for_each(|depth| self.push(Op::Carried(depth)));
        let code = &self.flow.code[..instructions.end];
        for at in instructions.clone() {
            let follows = |opcode| at > instructions.start && code[at - 1].opcode == opcode;
            match code[at].opcode {
                // A function that forgets to return the result of its last call returns it all the same.
                Opcode::Pop if code.get(at + 1).is_some_and(|next| next.opcode == Opcode::Push) => {}
                Opcode::Push if follows(Opcode::Pop) => {}
                _ => self.instruction(at)?,
            }
        }
        match exit {
            Exit::Goto(_) => {}
            Exit::Branch { test, .. } => self.take_operands(test),
            Exit::Return | Exit::Computed | Exit::Switch(_) => self.take(Use::Int),
        }
        let carries = self.stack.len() as u16;
        (0..carries).for_each(|_| self.take(Use::Int));
        let mut steps = std::mem::take(&mut self.steps);
        steps.retain(|step| !matches!(step.op, Op::Nothing));
        Ok(Block { first, steps, carries, exit })
    }

    fn perform(&mut self, op: Op) {
        self.steps.push(Step { op, result: Use::Bits });
    }

    fn push(&mut self, op: Op) {
        self.stack.push(self.steps.len());
        self.perform(op);
    }

    /// How the value at a distance from the top of the stack was made.
    fn peek(&self, distance: usize) -> Op {
        self.steps[self.stack[self.stack.len() - 1 - distance]].op
    }

    fn pop(&mut self) -> usize {
        self.stack.pop().expect("the depths have been checked")
    }

    fn take(&mut self, purpose: Use) {
        let maker = self.pop();
        self.steps[maker].result = purpose;
        // What was copied into the frame just now had best be loaded as what it turns out to be.
        if let (Op::Load(Width::Word, Place::Frame(offset)), Use::Float) = (self.steps[maker].op, purpose)
            && let Some(&source) = self.stored.get(&offset)
            && matches!(self.steps[source].op, Op::Const(_) | Op::Load(Width::Word, _))
        {
            self.steps[source].result = Use::FloatBits;
        }
    }

    fn take_operands(&mut self, opcode: Opcode) {
        let purpose = if opcode.takes_floats() { Use::Float } else { Use::Int };
        (0..opcode.stack_effect().0).for_each(|_| self.take(purpose));
    }

    /// Takes a constant or an address in the frame, which then need not be made.
    fn absorb(&mut self) {
        let maker = self.pop();
        self.steps[maker].op = Op::Nothing;
    }

    fn take_place(&mut self, width: Width) -> Place {
        let place = match self.peek(0) {
            Op::Address(offset) if (0..self.flow.frame + REACH).contains(&offset) => Place::Frame(offset),
            Op::Const(address) if (address as u32 & self.qvm.mask()) + width as u32 <= self.qvm.stack_floor => {
                Place::Fixed(address as u32 & self.qvm.mask())
            }
            _ => Place::Pointer,
        };
        if place == Place::Pointer {
            self.take(Use::Pointer)
        } else {
            self.absorb()
        }
        place
    }

    fn load(&mut self, width: Width) {
        let place = self.take_place(width);
        if let Place::Frame(offset @ FIRST_ARGUMENT..) = place {
            self.lowest_load = self.lowest_load.min(offset);
        }
        self.push(Op::Load(width, place));
    }

    fn store(&mut self, width: Width, place: impl FnOnce(&mut Self) -> Place) {
        let value = self.pop();
        let place = place(self);
        match (width, place) {
            (Width::Word, Place::Frame(offset)) => _ = self.stored.insert(offset, value),
            (Width::Word, _) => {}
            _ => self.steps[value].result = Use::Int,
        }
        self.perform(Op::Store(width, place));
    }

    fn instruction(&mut self, at: usize) -> Result<(), Malformed> {
        let Instruction { opcode, operand } = self.flow.code[at];
        let width = match opcode {
            Opcode::Load1 | Opcode::Store1 => Width::Byte,
            Opcode::Load2 | Opcode::Store2 => Width::Half,
            _ => Width::Word,
        };
        match opcode {
            Opcode::Enter | Opcode::Ignore | Opcode::Break => {}
            Opcode::Push => self.push(Op::Const(0)),
            Opcode::Const => self.push(Op::Const(operand)),
            Opcode::Local => {
                if (0..REACH).contains(&operand.wrapping_sub(self.flow.frame)) {
                    self.incoming = self.incoming.max(operand - self.flow.frame + 4);
                }
                self.push(Op::Address(operand));
            }
            Opcode::Pop => {
                self.take(Use::Bits);
                self.perform(Op::Drop);
            }
            Opcode::Load1 | Opcode::Load2 | Opcode::Load4 => self.load(width),
            Opcode::Store1 | Opcode::Store2 | Opcode::Store4 => self.store(width, |it| it.take_place(width)),
            Opcode::Arg => {
                self.outgoing = self.outgoing.max(operand + 4);
                self.store(width, |_| Place::Frame(operand));
            }
            Opcode::BlockCopy => {
                (0..2).for_each(|_| self.take(Use::Pointer));
                self.perform(Op::Copy(operand));
            }
            Opcode::Call => return self.call(at),
            _ => self.arithmetic(opcode),
        }
        Ok(())
    }

    fn arithmetic(&mut self, opcode: Opcode) {
        let folded = match (opcode == Opcode::Add).then(|| (self.peek(1), self.peek(0))) {
            Some((Op::Address(base), Op::Const(offset))) => Op::Address(base.wrapping_add(offset)),
            Some((Op::Const(base), Op::Const(offset))) => Op::Const(base.wrapping_add(offset)),
            _ => {
                self.take_operands(opcode);
                return self.push(Op::Arithmetic(opcode));
            }
        };
        (0..2).for_each(|_| self.absorb());
        self.push(folded);
    }

    fn call(&mut self, at: usize) -> Result<(), Malformed> {
        let Op::Const(address) = self.peek(0) else {
            self.take(Use::Int);
            self.push(Op::CallPointer);
            return Ok(());
        };
        self.absorb();
        if address < 0 {
            self.syscall(syscalls::number_at(address));
        } else {
            let complaint = || self.flow.blame(at, &format!("calls {address}, where no function starts"));
            self.push(Op::Call(self.qvm.function_at(address).ok_or_else(complaint)?));
        }
        Ok(())
    }

    fn syscall(&mut self, number: u32) {
        use Use::{Float, Int, Pointer};
        let syscall = self.side.syscall(number);
        let purpose = |&(_, kind): &(_, Kind)| match kind {
            Kind::Int => Int,
            Kind::Float => Float,
            _ => Pointer,
        };
        let parameters = match syscall {
            Syscall::Host(trap) => trap.params.iter().map(purpose).collect(),
            Syscall::Math(function) => vec![Float; function.arity()],
            Syscall::Sqrt | Syscall::Floor | Syscall::Ceil => vec![Float],
            Syscall::Memset => vec![Pointer, Int, Int],
            Syscall::Memcpy | Syscall::Routine(Routine::Strncpy) => vec![Pointer, Pointer, Int],
            Syscall::Routine(routine) => vec![Pointer; routine.arity()],
            Syscall::BotLibrary if number == syscalls::BOT_VARIABLE => {
                self.push_argument(1);
                self.push(Op::Const(0));
                self.store(Width::Byte, |it| it.take_place(Width::Byte));
                Vec::new()
            }
            Syscall::BotLibrary | Syscall::Unknown(_) => Vec::new(),
        };
        // These give their destination back as they got it, unmasked.
        let gives_destination =
            matches!(syscall, Syscall::Memset | Syscall::Memcpy | Syscall::Routine(Routine::Strncpy));
        if gives_destination {
            self.push_argument(0);
        }
        for (index, purpose) in (0..).zip(parameters) {
            self.push_argument(index);
            self.take(purpose);
        }
        if gives_destination { self.perform(Op::Syscall(syscall)) } else { self.push(Op::Syscall(syscall)) }
    }

    fn push_argument(&mut self, index: i32) {
        let offset = FIRST_ARGUMENT + 4 * index;
        self.outgoing = self.outgoing.max(offset + 4);
        self.push(Op::Load(Width::Word, Place::Frame(offset)));
    }
}
