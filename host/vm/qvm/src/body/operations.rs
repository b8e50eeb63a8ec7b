//! The wasm for each operation within a block.

use fragbox_abi::MAX_ENTITIES;
use fragbox_abi::bots::BotTrap;
use wasm_encoder::{BlockType, ValType};

use super::{Activation, Body, Type, at};
use crate::Opcode;
use crate::ir::{FIRST_ARGUMENT, Op, Place, TRAP_ADDRESS, Use, Width};
use crate::module::{FRAME_POINTER, FUNCTION_TYPE};
use crate::syscalls::{Routine, Syscall};

impl Body<'_> {
    /// Gives the type of the value that it leaves, if it leaves one.
    pub(super) fn operation(&mut self, own: &mut Activation, op: Op, result: Use, repeats: bool) -> Option<Type> {
        let wanted = if matches!(result, Use::Float | Use::FloatBits) { Type::Float } else { Type::Int };
        match op {
            Op::Const(bits) if wanted == Type::Float => {
                self.sink().f32_const(wasm_encoder::Ieee32::new(bits as u32));
                return Some(wanted);
            }
            Op::Const(value) => _ = self.sink().i32_const(value),
            Op::Address(offset) => _ = self.sink().local_get(own.frame_pointer).i32_const(offset).i32_add(),
            Op::Carried(depth) => {
                let local = self.carried(own, depth);
                self.sink().local_get(local);
            }
            Op::Load(_, Place::Merged(offset)) => {
                let (locals, kind) = self.merged[&offset];
                self.sink().local_get(locals[kind as usize]);
                return Some(kind);
            }
            Op::Store(width, Place::Merged(offset)) => {
                let kind = self.stored_type(width);
                let known = self.merged.get(&offset).map(|&(locals, _)| locals);
                let locals = known.unwrap_or_else(|| [Type::Int, Type::Float].map(|kind| self.new_local(kind)));
                self.merged.insert(offset, (locals, kind));
                self.sink().local_set(locals[kind as usize]);
                return None;
            }
            Op::Load(width, place) => return Some(self.load_from(own, width, place, wanted)),
            Op::Arithmetic(opcode) => return Some(self.arithmetic(opcode)),
            Op::Syscall(syscall) => return self.syscall(own, syscall),
            Op::Call(callee) => {
                if self.inline(own, callee, repeats).is_none() {
                    let index = self.linkage.function(callee);
                    self.sink().local_get(own.frame_pointer).call(index);
                }
            }
            Op::CallPointer => self.call_pointer(own),
            Op::Store(width, place) => {
                self.store(own, width, place);
                return None;
            }
            Op::Copy(length) => {
                self.sink().i32_const(length).memory_copy(0, 0);
                return None;
            }
            Op::Drop => {
                self.untyped.pop();
                self.sink().drop();
                return None;
            }
            Op::Nothing | Op::Recall(_) | Op::MergedAddress(_) => return None,
        }
        Some(Type::Int)
    }

    /// Puts the base of an address on the stack, unless it is there, and gives the offset.
    fn address(&mut self, own: &Activation, place: Place) -> u32 {
        match place {
            Place::Pointer | Place::Merged(_) => 0,
            Place::Frame(offset) => {
                self.sink().local_get(own.frame_pointer);
                offset as u32
            }
            Place::Fixed(address) => {
                self.sink().i32_const(0);
                address
            }
        }
    }

    fn load_from(&mut self, own: &mut Activation, width: Width, place: Place, wanted: Type) -> Type {
        let (Some(index), Place::Frame(offset)) = (own.slots.find(place), place) else {
            let offset = self.address(own, place);
            return self.load(width, wanted, offset);
        };
        if own.held >> index & 1 == 0 {
            let kind = if own.slot_locals[index][wanted as usize].is_some() { wanted } else { Type::Float };
            self.load_from_frame(own, offset, kind);
            self.set_slot(own, index, kind);
            own.held |= 1 << index;
        }
        self.get_held(own, offset, wanted).expect("the slot is held")
    }

    fn store(&mut self, own: &Activation, width: Width, place: Place) {
        let stored = self.stored_type(width);
        let scratch = self.scratch[stored as usize];
        match own.slots.find(place) {
            Some(index) => {
                // This leaves the value in the scratch local too.
                self.set_slot(own, index, stored);
                if own.slots.shared >> index & 1 == 0 {
                    return;
                }
            }
            None => _ = self.sink().local_set(scratch),
        }
        let offset = at(self.address(own, place));
        self.sink().local_get(scratch);
        match (width, stored) {
            (Width::Byte, _) => self.sink().i32_store8(offset),
            (Width::Half, _) => self.sink().i32_store16(offset),
            (Width::Word, Type::Int) => self.sink().i32_store(offset),
            (Width::Word, Type::Float) => self.sink().f32_store(offset),
        };
    }

    fn stored_type(&mut self, width: Width) -> Type {
        if width == Width::Word { self.untyped.pop().expect("a stored word is untyped") } else { Type::Int }
    }

    fn call_pointer(&mut self, own: &Activation) {
        let target = self.scratch[Type::Int as usize];
        let switchboard = self.linkage.function(self.functions.len() - 1);
        let mut sink = self.sink();
        sink.local_tee(target).i32_const(0).i32_ge_s().if_(BlockType::Result(ValType::I32));
        sink.local_get(own.frame_pointer).local_get(target).call_indirect(0, FUNCTION_TYPE);
        sink.else_().local_get(own.frame_pointer).local_get(target).i32_store(at(TRAP_ADDRESS as u32));
        sink.local_get(own.frame_pointer).call(switchboard).end();
    }

    fn syscall(&mut self, own: &Activation, syscall: Syscall) -> Option<Type> {
        match syscall {
            Syscall::Host(trap) => {
                // The host may enter vmMain again, which has to start below this frame.
                let index = self.linkage.trap(trap);
                self.sink().local_get(own.frame_pointer).global_set(FRAME_POINTER).call(index);
                if trap.returns {
                    return Some(Type::Int);
                }
            }
            Syscall::Routine(routine) => {
                let index = self.linkage.routine(routine);
                self.sink().call(index);
                if routine == Routine::Strncpy {
                    return None;
                }
            }
            Syscall::Memset => {
                self.sink().memory_fill(0);
                return None;
            }
            Syscall::Memcpy => {
                self.sink().memory_copy(0, 0);
                return None;
            }
            Syscall::Math(_) | Syscall::Sqrt | Syscall::Floor | Syscall::Ceil => {
                match syscall {
                    Syscall::Math(function) => {
                        let index = self.linkage.math(function);
                        self.sink().call(index);
                    }
                    Syscall::Sqrt => _ = self.sink().f32_sqrt(),
                    Syscall::Floor => _ = self.sink().f32_floor(),
                    _ => _ = self.sink().f32_ceil(),
                }
                return Some(Type::Float);
            }
            Syscall::BotLibrary(trap) => {
                if trap == BotTrap::UpdateEntity {
                    self.update_entity(own);
                } else {
                    self.bot_trap(own, trap);
                }
                return Some(Type::Int);
            }
            Syscall::Unknown(number) if number == i32::MAX as u32 => self.fault("Bad system trap, through a pointer"),
            Syscall::Unknown(number) => self.fault(&format!("Bad system trap: {number}")),
        }
        self.sink().i32_const(0);
        Some(Type::Int)
    }

    fn bot_trap(&mut self, own: &Activation, trap: BotTrap) {
        let (index, mask) = (self.linkage.bot_trap(trap), self.linkage.mask as i32);
        for (offset, kind) in (FIRST_ARGUMENT..).step_by(4).zip(trap.parameters().chars()) {
            self.load_from_frame(own, offset, Type::Int);
            if !matches!(kind, 'i' | 'f') {
                self.sink().i32_const(mask).i32_and();
            }
        }
        // A bot's command enters vmMain again.
        self.sink().local_get(own.frame_pointer).global_set(FRAME_POINTER).call(index);
    }

    /// Ten thousand times a second, a game says that an entity is not there. The host would do nothing, and answer 0.
    fn update_entity(&mut self, own: &Activation) {
        self.load_from_frame(own, FIRST_ARGUMENT, Type::Int);
        self.sink().i32_const(MAX_ENTITIES as i32).i32_ge_u();
        self.load_from_frame(own, FIRST_ARGUMENT + 4, Type::Int);
        self.sink().i32_or().if_(BlockType::Result(ValType::I32));
        self.bot_trap(own, BotTrap::UpdateEntity);
        self.sink().else_().i32_const(0).end();
    }

    pub(super) fn fault(&mut self, message: &str) {
        let (address, error) = self.linkage.complaint(message);
        self.sink().i32_const(address as i32).call(error).unreachable();
    }

    fn arithmetic(&mut self, opcode: Opcode) -> Type {
        let float = self.scratch[Type::Float as usize];
        let mut sink = self.sink();
        match opcode {
            Opcode::Sex8 => sink.i32_extend8_s(),
            Opcode::Sex16 => sink.i32_extend16_s(),
            Opcode::NegI => sink.i32_const(-1).i32_mul(),
            Opcode::Add => sink.i32_add(),
            Opcode::Sub => sink.i32_sub(),
            Opcode::DivI => sink.i32_div_s(),
            Opcode::DivU => sink.i32_div_u(),
            Opcode::ModI => sink.i32_rem_s(),
            Opcode::ModU => sink.i32_rem_u(),
            Opcode::MulI | Opcode::MulU => sink.i32_mul(),
            Opcode::And => sink.i32_and(),
            Opcode::Or => sink.i32_or(),
            Opcode::Xor => sink.i32_xor(),
            Opcode::Not => sink.i32_const(-1).i32_xor(),
            Opcode::Lsh => sink.i32_shl(),
            Opcode::RshI => sink.i32_shr_s(),
            Opcode::RshU => sink.i32_shr_u(),
            Opcode::NegF => sink.f32_neg(),
            Opcode::AddF => sink.f32_add(),
            Opcode::SubF => sink.f32_sub(),
            Opcode::DivF => sink.f32_div(),
            Opcode::MulF => sink.f32_mul(),
            Opcode::IntToFloat => sink.f32_convert_i32_s(),
            // As on x86, whatever does not fit becomes the lowest integer. Saturating gets only the low side right.
            Opcode::FloatToInt => {
                sink.local_tee(float).i32_trunc_sat_f32_s().i32_const(i32::MIN);
                sink.local_get(float).f32_const((-(i32::MIN as f32)).into()).f32_lt().select()
            }
            _ => unreachable!("{opcode:?} is not arithmetic"),
        };
        if opcode.gives_a_float() { Type::Float } else { Type::Int }
    }

    /// Leaves whether a branch is taken.
    ///
    /// A NaN is both equal to and less than anything, as in the x86 compiler that mods were tested on.
    pub(super) fn compare(&mut self, test: Opcode) {
        let [a, b] = [self.spare, self.scratch].map(|locals| locals[Type::Float as usize]);
        let mut sink = self.sink();
        match test {
            Opcode::Eq => sink.i32_eq(),
            Opcode::Ne => sink.i32_ne(),
            Opcode::LtI => sink.i32_lt_s(),
            Opcode::LeI => sink.i32_le_s(),
            Opcode::GtI => sink.i32_gt_s(),
            Opcode::GeI => sink.i32_ge_s(),
            Opcode::LtU => sink.i32_lt_u(),
            Opcode::LeU => sink.i32_le_u(),
            Opcode::GtU => sink.i32_gt_u(),
            Opcode::GeU => sink.i32_ge_u(),
            Opcode::LtF => sink.f32_ge().i32_eqz(),
            Opcode::LeF => sink.f32_gt().i32_eqz(),
            Opcode::GtF => sink.f32_gt(),
            Opcode::GeF => sink.f32_ge(),
            Opcode::EqF | Opcode::NeF => {
                sink.local_set(b).local_tee(a).local_get(b).f32_lt().local_get(a).local_get(b).f32_gt().i32_or();
                if test == Opcode::EqF { sink.i32_eqz() } else { &mut sink }
            }
            _ => unreachable!("{test:?} is no branch"),
        };
    }
}
