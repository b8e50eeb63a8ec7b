//! One function as wasm. Each takes the frame pointer of its caller, and returns a word.

mod control;
mod operations;

use std::collections::HashMap;

use wasm_encoder::{InstructionSink, MemArg, ValType};

use crate::ir::{Block, Function, Place, Step, Use, Width};
use crate::module::Linkage;
use crate::slots::{Set, Slot, Slots};

const MAX_INLINED_CALLS: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Type {
    Int,
    Float,
}

/// The locals of one run of a function: the wasm function's own, or one that is copied into it.
struct Activation<'a> {
    slots: &'a Slots,
    /// The local that holds its frame pointer.
    frame_pointer: u32,
    /// For each slot, its locals by [`Type`].
    slot_locals: Vec<[Option<u32>; 2]>,
    held: Set,
    /// For each depth, the local for an operand that outlives its block.
    carried: Vec<u32>,
}

pub(crate) struct Body<'a> {
    linkage: &'a mut Linkage,
    functions: &'a [Function],
    plans: &'a [Slots],
    /// The function being written.
    number: usize,
    code: Vec<u8>,
    parameters: u32,
    locals: Vec<ValType>,
    /// A local of each [`Type`] for passing use, and a second.
    scratch: [u32; 2],
    spare: [u32; 2],
    /// The types of the values on the stack that wait to be stored or dropped.
    untyped: Vec<Type>,
    /// By offset in a merged callee's frame: a local of each [`Type`], and which of them was stored last.
    merged: HashMap<i32, ([u32; 2], Type)>,
    /// How many wasm blocks are open.
    nesting: u32,
    inlining_allowance: usize,
    inlined_calls: usize,
}

pub(crate) fn at(offset: u32) -> MemArg {
    MemArg { offset: offset.into(), align: 0, memory_index: 0 }
}

impl<'a> Body<'a> {
    fn new(
        linkage: &'a mut Linkage,
        functions: &'a [Function],
        plans: &'a [Slots],
        number: usize,
        parameters: u32,
    ) -> Self {
        Self {
            linkage,
            functions,
            plans,
            number,
            code: Vec::new(),
            parameters,
            locals: vec![ValType::I32, ValType::F32, ValType::I32, ValType::F32],
            scratch: [parameters, parameters + 1],
            spare: [parameters + 2, parameters + 3],
            untyped: Vec::new(),
            merged: HashMap::new(),
            nesting: 0,
            inlining_allowance: 0,
            inlined_calls: 0,
        }
    }

    /// The function as others call it.
    pub fn entry(
        linkage: &'a mut Linkage,
        functions: &'a [Function],
        plans: &'a [Slots],
        number: usize,
    ) -> wasm_encoder::Function {
        let mut body = Self::new(linkage, functions, plans, number, 1);
        let function = &functions[number];
        body.inlining_allowance = function.room_to_grow();
        body.sink().local_get(0).i32_const(function.frame).i32_sub().local_set(0);
        match &function.structured {
            Some((blocks, layout)) => {
                let mut activation = body.activate(&plans[number], 0);
                body.preload(&mut activation, |body, own, slot| body.load_from_frame(own, slot.offset, slot.home()));
                body.structured(&mut activation, blocks, layout);
            }
            None => {
                let dispatched = body.linkage.dispatched(number);
                body.sink().local_get(0).i32_const(function.dispatched[0].first as i32).call(dispatched);
            }
        }
        body.finish()
    }

    /// The function as it is entered at any statement: it takes its own frame pointer, and an instruction.
    pub fn dispatched(linkage: &'a mut Linkage, functions: &'a [Function], number: usize) -> wasm_encoder::Function {
        let mut body = Body::new(linkage, functions, &[], number, 2);
        let none = Slots::default();
        let mut activation = body.activate(&none, 0);
        body.dispatch(&mut activation, &functions[number].dispatched, 1);
        body.finish()
    }

    fn finish(mut self) -> wasm_encoder::Function {
        self.sink().end();
        let mut function = wasm_encoder::Function::new_with_locals_types(self.locals);
        function.raw(self.code);
        function
    }

    fn sink(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.code)
    }

    fn new_local(&mut self, kind: Type) -> u32 {
        self.locals.push(if kind == Type::Int { ValType::I32 } else { ValType::F32 });
        self.parameters + self.locals.len() as u32 - 1
    }

    fn activate<'s>(&mut self, slots: &'s Slots, frame_pointer: u32) -> Activation<'s> {
        let locals = |slot: &Slot| {
            [(slot.as_int, Type::Int), (slot.as_float, Type::Float)]
                .map(|(kept, kind)| kept.then(|| self.new_local(kind)))
        };
        let slot_locals = slots.slots.iter().map(locals).collect();
        Activation { slots, frame_pointer, slot_locals, held: 0, carried: Vec::new() }
    }

    fn preload(&mut self, own: &mut Activation, mut fetch: impl FnMut(&mut Self, &Activation, Slot) -> Type) {
        for (index, &slot) in own.slots.slots.iter().enumerate() {
            if own.slots.preloaded >> index & 1 != 0 {
                let kind = fetch(self, own, slot);
                self.set_slot(own, index, kind);
            }
        }
    }

    fn carried(&mut self, own: &mut Activation, depth: u16) -> u32 {
        while own.carried.len() <= depth.into() {
            own.carried.push(self.new_local(Type::Int));
        }
        own.carried[usize::from(depth)]
    }

    /// A block's code up to its exit, whose operands it leaves on the stack.
    fn steps(&mut self, own: &mut Activation, block: &Block, repeats: bool) {
        for &Step { op, result } in &block.steps {
            if let Some(kind) = self.operation(own, op, result, repeats) {
                self.fit(kind, result);
            }
            own.held = own.slots.after(op, own.held);
        }
    }

    /// Makes the value on top of the stack what its use needs.
    fn fit(&mut self, kind: Type, purpose: Use) {
        match purpose {
            Use::Bits | Use::FloatBits => self.untyped.push(kind),
            Use::Float => self.convert(kind, Type::Float),
            Use::Int => self.convert(kind, Type::Int),
            Use::Pointer => {
                self.convert(kind, Type::Int);
                let mask = self.linkage.mask as i32;
                self.sink().i32_const(mask).i32_and();
            }
        }
    }

    fn convert(&mut self, from: Type, to: Type) {
        match (from, to) {
            (Type::Int, Type::Float) => _ = self.sink().f32_reinterpret_i32(),
            (Type::Float, Type::Int) => _ = self.sink().i32_reinterpret_f32(),
            _ => {}
        }
    }

    fn load(&mut self, width: Width, kind: Type, offset: u32) -> Type {
        match (width, kind) {
            (Width::Byte, _) => self.sink().i32_load8_u(at(offset)),
            (Width::Half, _) => self.sink().i32_load16_u(at(offset)),
            (Width::Word, Type::Int) => self.sink().i32_load(at(offset)),
            (Width::Word, Type::Float) => self.sink().f32_load(at(offset)),
        };
        if width == Width::Word { kind } else { Type::Int }
    }

    fn load_from_frame(&mut self, own: &Activation, offset: i32, kind: Type) -> Type {
        self.sink().local_get(own.frame_pointer);
        self.load(Width::Word, kind, offset as u32)
    }

    /// Takes the value on top of the stack into a slot's locals.
    fn set_slot(&mut self, own: &Activation, index: usize, kind: Type) {
        let scratch = self.scratch[kind as usize];
        self.sink().local_set(scratch);
        for wanted in [Type::Int, Type::Float] {
            if let Some(local) = own.slot_locals[index][wanted as usize] {
                self.sink().local_get(scratch);
                self.convert(kind, wanted);
                self.sink().local_set(local);
            }
        }
    }

    /// A word of the frame from its local, if that is right, in the type that is wanted if it is kept in that.
    fn get_held(&mut self, own: &Activation, offset: i32, wanted: Type) -> Option<Type> {
        let index = own.slots.find(Place::Frame(offset)).filter(|index| own.held >> index & 1 != 0)?;
        let kind =
            if own.slot_locals[index][wanted as usize].is_some() { wanted } else { own.slots.slots[index].home() };
        self.sink().local_get(own.slot_locals[index][kind as usize]?);
        Some(kind)
    }

    /// Writes a small function in the place of a call to it, if that is worth its room.
    fn inline(&mut self, caller: &Activation, callee: usize, repeats: bool) -> Option<()> {
        let function = &self.functions[callee];
        let slots = self.plans.get(callee)?;
        let (blocks, layout) = function.structured.as_ref()?;
        let size = function.inlined_size(repeats)?;
        if self.inlined_calls >= MAX_INLINED_CALLS {
            return None;
        }
        self.inlining_allowance = self.inlining_allowance.checked_sub(size)?;
        self.inlined_calls += 1;
        let frame_pointer = self.new_local(Type::Int);
        self.sink().local_get(caller.frame_pointer).i32_const(function.frame).i32_sub().local_set(frame_pointer);
        let mut activation = self.activate(slots, frame_pointer);
        self.preload(&mut activation, |body, own, slot| {
            let passed = body.get_held(caller, slot.offset - function.frame, slot.home());
            passed.unwrap_or_else(|| body.load_from_frame(own, slot.offset, slot.home()))
        });
        self.structured(&mut activation, blocks, layout);
        Some(())
    }
}

impl Slot {
    /// The type that it is loaded in when nothing says which.
    fn home(self) -> Type {
        if self.as_int { Type::Int } else { Type::Float }
    }
}
