//! Making long functions check the time as they return.
//!
//! wasmtime checks on entering a function and at the head of a loop. The way out of a deep recursion passes neither,
//! and could run one long body thousands of times over. An empty loop before each exit is a check there.

use wasm_encoder::Encode;
use wasmparser::{CodeSectionReader, FunctionBody, Operator};

/// A body of up to this size is left alone. A stack that is full of them holds about as much code as a module may.
const SHORT_BYTES: usize = 1024;
/// `loop end`
const CHECK: [u8; 3] = [0x03, 0x40, 0x0b];

/// For each stretch of a code section that has moved, in order: where it starts now, and where it did.
#[derive(Default)]
pub(crate) struct Moves(Vec<[u32; 2]>);

impl Moves {
    /// Where the operator at `offset` was, as line tables know it. A check counts as the exit that follows it.
    pub fn origin(&self, offset: usize) -> usize {
        let earlier = &self.0[..self.0.partition_point(|&[now, _]| now as usize <= offset)];
        earlier.last().map_or(offset, |&[now, before]| before as usize + (offset - now as usize))
    }

    fn note(&mut self, now: usize, before: usize) {
        if self.origin(now) != before {
            self.0.push([now as u32, before as u32]);
        }
    }

    pub fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytemuck::pod_collect_to_vec(bytes))
    }
}

/// The new contents for the code section of `source`, which must be valid.
pub(crate) fn add_checks(source: &[u8], section: CodeSectionReader<'_>) -> wasmparser::Result<(Vec<u8>, Moves)> {
    let mut code = Vec::new();
    let mut moves = Moves::default();
    let section_start = section.range().start;
    section.count().encode(&mut code);
    for body in section {
        let body = body?;
        let whole = body.range();
        let exits = exits_to_check(&body)?;
        (whole.len() + exits.len() * CHECK.len()).encode(&mut code);
        let mut from = whole.start;
        for to in exits.into_iter().chain([whole.end]) {
            moves.note(code.len(), from - section_start);
            code.extend(&source[from..to]);
            if to != whole.end {
                code.extend(CHECK);
            }
            from = to;
        }
    }
    Ok((code, moves))
}

/// Every exit counts, however little lies between it and a call: Cranelift puts arithmetic off until it is needed.
fn exits_to_check(body: &FunctionBody<'_>) -> wasmparser::Result<Vec<usize>> {
    if body.range().len() <= SHORT_BYTES {
        return Ok(Vec::new());
    }
    let mut exits = Vec::new();
    let mut open_blocks = 0_u32;
    let mut calls = false;
    for operator in body.get_operators_reader()?.into_iter_with_offsets() {
        let (operator, offset) = operator?;
        let may_leave = match &operator {
            Operator::Return | Operator::ReturnCall { .. } | Operator::ReturnCallIndirect { .. } => true,
            Operator::End => open_blocks == 0,
            Operator::Br { relative_depth } | Operator::BrIf { relative_depth } => *relative_depth == open_blocks,
            Operator::BrTable { targets } => {
                targets.targets().flatten().chain([targets.default()]).any(|depth| depth == open_blocks)
            }
            _ => false,
        };
        if may_leave {
            exits.push(offset);
        }
        match operator {
            Operator::Block { .. } | Operator::Loop { .. } | Operator::If { .. } => open_blocks += 1,
            Operator::End => open_blocks = open_blocks.saturating_sub(1),
            Operator::Call { .. } | Operator::CallIndirect { .. } => calls = true,
            _ => {}
        }
    }
    Ok(if calls { exits } else { Vec::new() })
}
