//! The wasm that leads from block to block.

use wasm_encoder::{BlockType, ValType};

use super::{Activation, Body, Type, at};
use crate::flow::{Exit, Table};
use crate::ir::Block;
use crate::layout::{Item, Layout};

/// A wasm block or loop, by how many were open around it.
#[derive(Clone, Copy, Default)]
struct Label(u32);

impl Body<'_> {
    fn open(&mut self, is_loop: bool, kind: BlockType) -> Label {
        if is_loop {
            self.sink().loop_(kind);
        } else {
            self.sink().block(kind);
        }
        self.nesting += 1;
        Label(self.nesting - 1)
    }

    fn close(&mut self) {
        self.sink().end();
        self.nesting -= 1;
    }

    fn distance(&self, Label(level): Label) -> u32 {
        self.nesting - 1 - level
    }

    fn jump(&mut self, label: Label) {
        let distance = self.distance(label);
        self.sink().br(distance);
    }

    fn jump_if(&mut self, label: Label) {
        let distance = self.distance(label);
        self.sink().br_if(distance);
    }

    /// A block's code. What its exit takes is left on the stack, a comparison as its outcome.
    fn block(&mut self, own: &mut Activation, block: &Block, repeats: bool) {
        self.steps(own, block, repeats);
        let keeps_top = match block.exit {
            Exit::Branch { test, .. } => {
                self.compare(test);
                true
            }
            Exit::Goto(_) => false,
            // Leaving a wasm block drops whatever is under its result.
            _ => return,
        };
        let top = if keeps_top && block.carries > 0 { Some(self.scratch[Type::Int as usize]) } else { None };
        if let Some(top) = top {
            self.sink().local_set(top);
        }
        for depth in (0..block.carries).rev() {
            let local = self.carried(own, depth);
            self.sink().local_set(local);
        }
        if let Some(top) = top {
            self.sink().local_get(top);
        }
    }

    /// A whole function, as a wasm block that gives its result.
    pub(super) fn structured(&mut self, own: &mut Activation, blocks: &[Block], layout: &Layout) {
        let done = self.open(false, BlockType::Result(ValType::I32));
        // A block's label is first the wasm block that ends ahead of it, and later its loop.
        let mut labels = vec![Label::default(); blocks.len()];
        for (place, &item) in layout.items.iter().enumerate() {
            let index = match item {
                Item::Code(index) => index,
                Item::Before(index) | Item::Loop(index) => {
                    labels[index] = self.open(item == Item::Loop(index), BlockType::Empty);
                    continue;
                }
                Item::Arrive(_) | Item::EndLoop => {
                    self.close();
                    continue;
                }
            };
            own.held = own.slots.held_at(index);
            self.block(own, &blocks[index], layout.repeats[index]);
            let next = match &blocks[index].exit {
                Exit::Goto(next) => *next,
                Exit::Branch { taken, otherwise, .. } => {
                    self.jump_if(labels[*taken]);
                    *otherwise
                }
                exit => {
                    if let Exit::Switch(table) = exit {
                        self.switch(table, blocks, &labels);
                    }
                    if !matches!(exit, Exit::Return) {
                        self.hand_over(own);
                    }
                    self.jump(done);
                    continue;
                }
            };
            if layout.items.get(place + 1) != Some(&Item::Arrive(next)) {
                self.jump(labels[next]);
            }
        }
        self.sink().unreachable();
        self.close();
    }

    /// Jumps by the place of an address in a table, if the word there is still what the file had. Otherwise it leaves
    /// the word on the stack.
    fn switch(&mut self, table: &Table, blocks: &[Block], labels: &[Label]) {
        let words: Vec<_> =
            table.targets.iter().flat_map(|&block| (blocks[block].first as u32).to_le_bytes()).collect();
        let original = self.linkage.constant(&words);
        let mask = self.linkage.mask as i32;
        let (address, index) = (self.scratch[Type::Int as usize], self.spare[Type::Int as usize]);
        self.sink().local_set(address);
        let astray = self.open(false, BlockType::Empty);
        // Rotating puts an address between two entries far out of range.
        self.sink().local_get(address).i32_const(table.address as i32).i32_sub().i32_const(2).i32_rotr();
        self.sink().local_tee(index).i32_const(table.targets.len() as i32).i32_ge_u();
        self.jump_if(astray);
        self.sink().local_get(address).i32_load(at(0));
        self.sink().local_get(address).i32_load(at(original - table.address)).i32_ne();
        self.jump_if(astray);
        let distances: Vec<_> = table.targets.iter().map(|&block| self.distance(labels[block])).collect();
        let last = distances[distances.len() - 1];
        self.sink().local_get(index).br_table(distances, last);
        self.close();
        self.sink().local_get(address).i32_const(mask).i32_and().i32_load(at(0));
    }

    /// Runs the rest of the function from the instruction on the stack, and leaves its result.
    fn hand_over(&mut self, own: &Activation) {
        let target = self.scratch[Type::Int as usize];
        let dispatched = self.linkage.dispatched(self.number);
        self.sink().local_set(target).local_get(own.frame_pointer).local_get(target).call(dispatched);
    }

    /// A whole function as a loop around one jump table, which any control flow fits. `target` is the local that says
    /// where to start.
    pub(super) fn dispatch(&mut self, own: &mut Activation, blocks: &[Block], target: u32) {
        let again = self.open(true, BlockType::Empty);
        let nowhere = self.open(false, BlockType::Empty);
        let mut labels: Vec<_> = blocks.iter().map(|_| self.open(false, BlockType::Empty)).collect();
        labels.reverse();
        let first = blocks[0].first;
        let nowhere = self.distance(nowhere);
        let mut distances = vec![nowhere; blocks[blocks.len() - 1].first - first + 1];
        for (block, &label) in blocks.iter().zip(&labels) {
            distances[block.first - first] = self.distance(label);
        }
        self.sink().local_get(target).i32_const(first as i32).i32_sub().br_table(distances, nowhere);
        for (index, block) in blocks.iter().enumerate() {
            self.close();
            self.block(own, block, false);
            let label_of = |body: &mut Self, next: usize| {
                if next > index {
                    return labels[next];
                }
                body.sink().i32_const(blocks[next].first as i32).local_set(target);
                again
            };
            match block.exit {
                Exit::Return => _ = self.sink().return_(),
                Exit::Goto(next) if next == index + 1 => {}
                Exit::Goto(next) => {
                    let label = label_of(self, next);
                    self.jump(label);
                }
                Exit::Branch { taken, .. } => {
                    let label = label_of(self, taken);
                    self.jump_if(label);
                }
                Exit::Computed | Exit::Switch(_) => {
                    self.sink().local_set(target);
                    self.jump(again);
                }
            }
        }
        self.close();
        self.fault("a computed jump leads to no statement of its function");
        self.close();
        self.sink().unreachable();
    }
}
