//! The operations that instructions are lowered to.

use crate::Opcode;
use crate::flow::Exit;
use crate::layout::Layout;
use crate::syscalls::{Side, Syscall};

/// Where in a frame the arguments of its calls start.
pub(crate) const FIRST_ARGUMENT: i32 = 8;
/// Where in a frame a trap's address goes, when it is called through a pointer.
pub(crate) const TRAP_ADDRESS: i32 = 4;
/// How far above its own frame a function reaches without the mask. Memory has that much to spare at its top.
pub(crate) const REACH: i32 = 4096;

/// A function of up to this many operations is copied into any caller, and one of up to the next into a loop.
const TINY: usize = 16;
const SMALL: usize = 120;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    /// At this offset in the frame.
    Frame(i32),
    /// At this address, which is below the stack.
    Fixed(u32),
    /// At this offset in the frame of a callee that has been merged into the block. It is never in memory.
    Merged(i32),
    /// At an address on the operand stack.
    Pointer,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Op {
    /// What is left of an operation that another has taken in.
    Nothing,
    /// What is left of a load from the frame whose result was known.
    Recall(i32),
    Const(i32),
    /// An address in the frame that is not simply loaded from or stored to.
    Address(i32),
    /// The same in a merged callee's frame. Each is taken in by a load or a store.
    MergedAddress(i32),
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

#[derive(Default)]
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
        let nested = self.structured.iter().flat_map(|(blocks, layout)| layout.order.iter().map(|&it| &blocks[it]));
        nested.chain(&self.dispatched).flat_map(|block| &block.steps).map(|step| step.op)
    }

    /// Whether a pointer could lead into its frame.
    pub fn is_exposed(&self) -> bool {
        self.ops().any(|op| matches!(op, Op::Address(_)))
    }

    /// Its size, if it is worth copying into a caller at a place that `repeats` or does not. It would be missing from
    /// backtraces, so it may not be a function that can fault.
    pub fn inlined_size(&self, repeats: bool) -> Option<usize> {
        let (_, layout) = self.structured.as_ref()?;
        if !self.dispatched.is_empty() {
            return None;
        }
        let limit = if repeats { SMALL } else { TINY };
        let mut size = layout.order.len();
        let mut previous = Op::Nothing;
        if size > limit || !repeats && layout.order.iter().any(|&block| layout.repeats[block]) {
            return None;
        }
        for op in self.ops().take(limit) {
            match op {
                Op::Syscall(Syscall::Sqrt | Syscall::Floor | Syscall::Ceil) => {}
                Op::Call(_) | Op::CallPointer | Op::Syscall(_) | Op::Copy(_) => return None,
                Op::Arithmetic(Opcode::DivI | Opcode::DivU | Opcode::ModI | Opcode::ModU)
                    if !matches!(previous, Op::Const(1..)) =>
                {
                    return None;
                }
                _ => {}
            }
            size += 1;
            previous = op;
        }
        (size <= limit).then_some(size)
    }

    /// How many operations it may grow by, through copies of its loops and of its callees.
    pub fn room_to_grow(&self) -> usize {
        4 * SMALL + 2 * self.ops().count()
    }
}

pub(crate) struct Program {
    pub side: Side,
    /// The file's, and then the one that serves calls of traps through pointers, if there can be any.
    pub functions: Vec<Function>,
}
