//! A function's blocks as wasm's nested blocks and loops.
//!
//! Each block's code is followed by all that it dominates. A wasm block ends just ahead of each of those, so that a
//! forward jump leaves one, and a loop surrounds the lot if any of them jumps back.

use crate::ir::Block;

/// A piece of a function's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    /// Opens the wasm block that ends where this block starts.
    Before(usize),
    /// Opens the loop that starts at this block.
    Loop(usize),
    Code(usize),
    /// Closes the innermost that was opened by `Before`.
    Arrive(usize),
    EndLoop,
}

pub(crate) struct Layout {
    pub items: Vec<Item>,
    /// The blocks that can be reached, each after all that lead to it other than by a loop.
    pub order: Vec<usize>,
    /// For each block, whether it may run more than once in a call.
    pub repeats: Vec<bool>,
}

/// A block's place in the tree of dominators.
#[derive(Clone, Copy)]
struct Node {
    parent: usize,
    /// A further ancestor, chosen so that any can be reached in a logarithmic number of steps.
    skip: usize,
    depth: usize,
}

struct Dominators(Vec<Node>);

impl Dominators {
    fn attach(&mut self, block: usize, parent: usize) {
        let above = self.0[parent];
        let further = self.0[above.skip];
        let is_even = above.depth - further.depth == further.depth - self.0[further.skip].depth;
        self.0[block] = Node { parent, skip: if is_even { further.skip } else { parent }, depth: above.depth + 1 };
    }

    fn ancestor(&self, mut block: usize, depth: usize) -> usize {
        while self.0[block].depth > depth {
            let node = self.0[block];
            block = if self.0[node.skip].depth >= depth { node.skip } else { node.parent };
        }
        block
    }

    fn common(&self, a: usize, b: usize) -> usize {
        let depth = self.0[a].depth.min(self.0[b].depth);
        let (mut a, mut b) = (self.ancestor(a, depth), self.ancestor(b, depth));
        while a != b {
            let (x, y) = (self.0[a], self.0[b]);
            (a, b) = if x.skip == y.skip { (x.parent, y.parent) } else { (x.skip, y.skip) };
        }
        a
    }
}

fn reverse_postorder(blocks: &[Block]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut seen = vec![false; blocks.len()];
    let mut path = vec![(0, blocks[0].exit.successors())];
    while let Some((block, successors)) = path.last_mut() {
        match successors.find(|&next| !seen[next]) {
            Some(next) => {
                seen[next] = true;
                path.push((next, blocks[next].exit.successors()));
            }
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

impl Layout {
    /// `None` if some loop has more than one way in. Nothing may jump to the first block.
    pub fn of(blocks: &[Block]) -> Option<Self> {
        let order = reverse_postorder(blocks);
        let mut rank = vec![0; blocks.len()];
        for (place, &block) in order.iter().enumerate() {
            rank[block] = place;
        }

        let mut dominators = Dominators(vec![Node { parent: 0, skip: 0, depth: 0 }; blocks.len()]);
        let mut parents = vec![None; blocks.len()];
        let mut children = vec![Vec::new(); blocks.len()];
        let mut sources = vec![Vec::new(); blocks.len()];
        let mut heads_loop = vec![false; blocks.len()];
        let mut latches = Vec::new();
        for &block in &order {
            if let Some(parent) = parents[block] {
                dominators.attach(block, parent);
                children[parent].push(block);
            }
            for next in blocks[block].exit.successors() {
                if rank[next] > rank[block] {
                    parents[next] = Some(parents[next].map_or(block, |known| dominators.common(known, block)));
                    sources[next].push(block);
                } else if dominators.common(next, block) == next {
                    heads_loop[next] = true;
                    latches.push((block, next));
                } else {
                    return None;
                }
            }
        }

        // Outer loops come first, so that an inner one never hides a part of them.
        latches.sort_by_key(|&(_, head)| rank[head]);
        let mut repeats = vec![false; blocks.len()];
        for (latch, head) in latches {
            repeats[head] = true;
            let mut waiting = vec![latch];
            while let Some(block) = waiting.pop() {
                if !std::mem::replace(&mut repeats[block], true) {
                    waiting.extend(&sources[block]);
                }
            }
        }

        let mut items = Vec::new();
        let mut waiting = vec![Item::Code(0)];
        while let Some(item) = waiting.pop() {
            if let Item::Code(block) = item {
                if heads_loop[block] {
                    items.push(Item::Loop(block));
                    waiting.push(Item::EndLoop);
                }
                for &child in children[block].iter().rev() {
                    items.push(Item::Before(child));
                    waiting.extend([Item::Code(child), Item::Arrive(child)]);
                }
            }
            items.push(item);
        }
        Some(Self { items, order, repeats })
    }
}
