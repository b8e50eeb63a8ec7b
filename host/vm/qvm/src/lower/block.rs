//! Lowering one block.
//!
//! Each value on the operand stack has one use. So it can be given the right type where it is made, and stay on
//! wasm's own stack.

use std::collections::HashMap;

use fragbox_abi::bots::BotTrap;
use fragbox_abi::param::Kind;

use super::simplify::{Simplifier, fold};
use crate::file::Instruction;
use crate::flow::{Exit, Flow, Span};
use crate::ir::{Block, FIRST_ARGUMENT, Function, Op, Place, REACH, Step, Use, Width};
use crate::syscalls::{self, Routine, Side, Syscall};
use crate::{Malformed, Opcode, Qvm};

pub(super) struct Lowering<'a> {
    qvm: &'a Qvm<'a>,
    side: Side,
    pub flow: &'a Flow<'a>,
    /// The callee whose instructions are being merged into the block.
    pub callee: Option<&'a Flow<'a>>,
    pub simplifier: Option<Simplifier<'a>>,
    /// All but its blocks.
    pub function: Function,
    pub steps: Vec<Step>,
    /// The step that made each value on the operand stack. The flow's checks keep it from running out.
    pub stack: Vec<usize>,
    /// The step that made what this block last stored in each word of a frame.
    pub stored: HashMap<Place, usize>,
}

impl<'a> Lowering<'a> {
    pub fn new(qvm: &'a Qvm, side: Side, flow: &'a Flow, simplifier: Option<Simplifier<'a>>) -> Self {
        let function = Function {
            frame: flow.frame,
            has_computed_jump: flow.has_computed_jump,
            outgoing: FIRST_ARGUMENT,
            lowest_load: i32::MAX,
            incoming: FIRST_ARGUMENT,
            ..Function::default()
        };
        let (steps, stack, stored) = Default::default();
        Self { qvm, side, flow, callee: None, simplifier, function, steps, stack, stored }
    }

    /// `index` is its place among the function's blocks.
    pub fn block(&mut self, index: usize, span: &Span) -> Result<Block, Malformed> {
        self.stored = HashMap::new();
        if let Some(simplifier) = &mut self.simplifier {
            simplifier.start(index);
        }
        for depth in 0..span.depth {
            self.push(Op::Carried(depth));
        }
        self.run(span)?;
        let mut exit = span.exit.clone();
        match &mut exit {
            Exit::Goto(next) => {
                while let Some(after) = self.unroll(*next) {
                    *next = after;
                }
            }
            Exit::Branch { test, .. } => self.take_operands(*test),
            Exit::Return | Exit::Computed | Exit::Switch(_) => self.take(Use::Int),
        }
        let carries = self.stack.len() as u16;
        for _ in 0..carries {
            self.take(Use::Int);
        }
        let mut steps = std::mem::take(&mut self.steps);
        steps.retain(|step| !matches!(step.op, Op::Nothing));
        steps.shrink_to_fit();
        Ok(Block { first: self.flow.start + span.instructions.start, steps, carries, exit })
    }

    /// Adds the instructions of a span, up to its exit.
    pub fn run(&mut self, Span { instructions, .. }: &Span) -> Result<(), Malformed> {
        let code = &self.callee.unwrap_or(self.flow).code[..instructions.end];
        for at in instructions.clone() {
            let follows = |opcode| at > instructions.start && code[at - 1].opcode == opcode;
            match code[at].opcode {
                // A function that forgets to return the result of its last call returns it all the same.
                Opcode::Pop if code.get(at + 1).is_some_and(|next| next.opcode == Opcode::Push) => {}
                Opcode::Push if follows(Opcode::Pop) => {}
                Opcode::Call => self.call(at)?,
                _ => self.instruction(code[at]),
            }
        }
        Ok(())
    }

    fn perform(&mut self, op: Op) {
        if let Some(simplifier) = &mut self.simplifier {
            simplifier.note(op);
        }
        self.steps.push(Step { op, result: Use::Bits });
    }

    fn push(&mut self, op: Op) {
        self.stack.push(self.steps.len());
        self.perform(op);
    }

    /// How the value at a distance from the top of the stack was made.
    pub fn peek(&self, distance: usize) -> Op {
        self.steps[self.stack[self.stack.len() - 1 - distance]].op
    }

    fn pop(&mut self) -> usize {
        self.stack.pop().expect("the depths have been checked")
    }

    fn take(&mut self, purpose: Use) {
        let maker = self.pop();
        self.steps[maker].result = purpose;
        // What was copied into the frame just now had best be loaded as what it turns out to be.
        if let (Op::Load(Width::Word, place), Use::Float) = (self.steps[maker].op, purpose)
            && let Some(source) = self.stored.get(&place).and_then(|&source| self.steps.get_mut(source))
            && matches!(source, Step { op: Op::Const(_) | Op::Load(Width::Word, _), result: Use::Bits })
        {
            source.result = Use::FloatBits;
        }
    }

    fn take_operands(&mut self, opcode: Opcode) {
        let purpose = if opcode.takes_floats() { Use::Float } else { Use::Int };
        for _ in 0..opcode.stack_effect().0 {
            self.take(purpose);
        }
    }

    /// Takes a constant or an address in a frame, which then need not be made.
    pub fn absorb(&mut self) {
        let maker = self.pop();
        self.steps[maker].op = Op::Nothing;
    }

    /// The address of an offset in the frame of the function whose instructions these are.
    fn push_address(&mut self, offset: i32) {
        self.push(self.callee.map_or(Op::Address(offset), |_| Op::MergedAddress(offset)));
    }

    fn take_place(&mut self, width: Width) -> Place {
        let callee_frame = self.callee.map_or(0, |callee| callee.frame);
        let place = match self.peek(0) {
            Op::Address(offset) if (0..self.flow.frame + REACH).contains(&offset) => Place::Frame(offset),
            Op::MergedAddress(offset) if offset < callee_frame => Place::Merged(offset),
            Op::MergedAddress(offset) => Place::Frame(offset - callee_frame),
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

    fn load(&mut self, width: Width) -> Place {
        let place = self.take_place(width);
        match self.simplifier.as_ref().and_then(|it| it.value_in(place)) {
            Some(known) if width == Width::Word => {
                if let Place::Frame(offset) = place {
                    self.perform(Op::Recall(offset));
                }
                self.push(known);
            }
            _ => self.push(Op::Load(width, place)),
        }
        place
    }

    /// With an `argument`, it goes to that offset in the frame, and otherwise to the address under it.
    fn store(&mut self, width: Width, argument: Option<i32>) {
        let value = self.pop();
        if let Some(offset) = argument {
            self.push_address(offset);
        }
        let place = self.take_place(width);
        self.perform(Op::Store(width, place));
        match (width, place) {
            (Width::Word, Place::Frame(_) | Place::Merged(_)) => {
                self.stored.insert(place, value);
                if let Some(simplifier) = &mut self.simplifier {
                    simplifier.learn(place, self.steps[value].op);
                }
            }
            (Width::Word, _) => {}
            _ => self.steps[value].result = Use::Int,
        }
    }

    fn note_outgoing(&mut self, offset: i32) {
        if self.callee.is_none() {
            self.function.outgoing = self.function.outgoing.max(offset + 4);
        }
    }

    fn instruction(&mut self, Instruction { opcode, operand }: Instruction) {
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
                let above = operand.wrapping_sub(self.callee.unwrap_or(self.flow).frame);
                match self.callee {
                    _ if !(0..REACH).contains(&above) => {}
                    Some(_) => self.function.outgoing = self.function.outgoing.max(above + 4),
                    None => self.function.incoming = self.function.incoming.max(above + 4),
                }
                self.push_address(operand);
            }
            Opcode::Pop => {
                self.take(Use::Bits);
                self.perform(Op::Drop);
            }
            Opcode::Load1 | Opcode::Load2 | Opcode::Load4 => {
                if let (Place::Frame(offset @ FIRST_ARGUMENT..), None) = (self.load(width), self.callee) {
                    self.function.lowest_load = self.function.lowest_load.min(offset);
                }
            }
            Opcode::Store1 | Opcode::Store2 | Opcode::Store4 => self.store(width, None),
            Opcode::Arg => {
                self.note_outgoing(operand);
                self.store(width, Some(operand));
            }
            Opcode::BlockCopy => {
                for _ in 0..2 {
                    self.take(Use::Pointer);
                }
                self.perform(Op::Copy(operand));
            }
            _ => self.arithmetic(opcode),
        }
    }

    fn arithmetic(&mut self, opcode: Opcode) {
        match (opcode.stack_effect().0 == 2).then(|| fold(opcode, self.peek(1), self.peek(0))).flatten() {
            Some(folded) => {
                for _ in 0..2 {
                    self.absorb();
                }
                self.push(folded);
            }
            None => {
                self.take_operands(opcode);
                self.push(Op::Arithmetic(opcode));
            }
        }
    }

    fn call(&mut self, at: usize) -> Result<(), Malformed> {
        // A bad address that is only worked out to be constant may never be called, so it is no reason to refuse.
        let target = match self.peek(0) {
            Op::Const(address) => Some((address, self.qvm.function_at(address))),
            _ => None,
        };
        match target.filter(|&(address, function)| address < 0 || function.is_some() || self.simplifier.is_none()) {
            None => {
                self.take(Use::Int);
                self.push(Op::CallPointer);
            }
            Some((address @ ..0, _)) => {
                self.absorb();
                self.syscall(syscalls::number_at(address));
            }
            Some((_, Some(function))) => {
                self.absorb();
                if self.merge(function).is_none() {
                    self.push(Op::Call(function));
                }
            }
            Some((address, None)) => {
                return Err(self.flow.blame(at, &format!("calls {address}, where no function starts")));
            }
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
            // It must fill its buffer even in a match that has no library.
            Syscall::BotLibrary(BotTrap::GetVariable) => {
                self.push_argument(1);
                self.push(Op::Const(0));
                self.store(Width::Byte, None);
                Vec::new()
            }
            // Loading them here would change which words stay in memory, and journals hold hashes of that memory.
            Syscall::BotLibrary(_) | Syscall::Unknown(_) => Vec::new(),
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
        self.note_outgoing(offset);
        self.push_address(offset);
        self.load(Width::Word);
    }
}
