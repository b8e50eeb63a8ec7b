//! Reading a `.qvm` file.

use std::ops::Range;

use crate::Opcode;

/// How many instructions a file may have. The largest mods known have a third of a million.
pub const MAX_INSTRUCTIONS: usize = 1 << 21;
/// The size of its data, literals and zeros together.
const MAX_MEMORY_BYTES: usize = 1 << 30;
/// The stack that the assembler adds to the zeros.
const NOMINAL_STACK_BYTES: u32 = 1 << 16;

const MAGIC_OF_VERSION_1: usize = 0x1272_1444;

/// Why a file cannot be translated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is a malformed QVM: at offset {offset}, {reason}")]
pub struct Malformed {
    /// Where in the file, in bytes.
    pub offset: usize,
    /// What is wrong there.
    pub reason: String,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub opcode: Opcode,
    pub operand: i32,
}

/// A file whose header is sound and whose instructions decode.
pub struct Qvm<'a> {
    /// 1 or 2. Version 2 adds a list of jump targets, which is often wrong and so goes unread.
    pub version: u32,
    /// The size of its address space, which is a power of two.
    pub memory_bytes: u32,
    /// What memory starts with. The rest is zeros.
    pub(crate) image: &'a [u8],
    /// Below this are its variables, and above it the stack.
    pub(crate) stack_floor: u32,
    pub(crate) code: Vec<Instruction>,
    /// The first instruction of each function, in order.
    pub(crate) entries: Vec<usize>,
    code_offset: usize,
}

fn malformed<T>(offset: usize, reason: String) -> Result<T, Malformed> {
    Err(Malformed { offset, reason })
}

struct Header<'a>(&'a [u8]);

impl<'a> Header<'a> {
    fn field(&self, offset: usize, name: &str) -> Result<usize, Malformed> {
        let Some(&bytes) = self.0.get(offset..).and_then(<[u8]>::first_chunk) else {
            return malformed(self.0.len(), format!("the file is truncated: it ends before the header's {name}"));
        };
        let value = i32::from_le_bytes(bytes);
        usize::try_from(value).or_else(|_| malformed(offset, format!("the {name} is negative ({value})")))
    }

    /// `field` is where the header places it.
    fn segment(&self, field: usize, name: &str, start: usize, length: usize) -> Result<&'a [u8], Malformed> {
        let end = start + length;
        let size = self.0.len();
        match self.0.get(start..end) {
            Some(bytes) => Ok(bytes),
            None => malformed(
                field,
                format!("the header puts the {name} at bytes {start} to {end}, but the file is truncated to {size}"),
            ),
        }
    }
}

impl<'a> Qvm<'a> {
    /// Takes time and memory in proportion to the file's size.
    pub fn parse(file: &'a [u8]) -> Result<Self, Malformed> {
        let header = Header(file);
        let version = match header.field(0, "magic number")?.checked_sub(MAGIC_OF_VERSION_1) {
            Some(later @ (0 | 1)) => 1 + later as u32,
            _ => return malformed(0, "the magic number is not a QVM's".to_owned()),
        };
        let count = header.field(4, "instruction count")?;
        let code_offset = header.field(8, "code offset")?;
        let code_length = header.field(12, "code length")?;
        let data_offset = header.field(16, "data offset")?;
        let image_length = header.field(20, "data length")? + header.field(24, "literal length")?;
        let total = image_length + header.field(28, "bss length")?;
        let code = header.segment(8, "code", code_offset, code_length)?;
        let image = header.segment(16, "data", data_offset, image_length)?;
        if version == 2 {
            let length = header.field(32, "jump target length")?;
            header.segment(32, "jump targets", data_offset + image_length, length)?;
        }
        if total > MAX_MEMORY_BYTES {
            return malformed(28, format!("it asks for {total} bytes of memory, and the limit is {MAX_MEMORY_BYTES}"));
        } else if count == 0 || count > code.len() {
            return malformed(4, format!("{count} instructions cannot be what {code_length} bytes of code hold"));
        } else if count > MAX_INSTRUCTIONS {
            return malformed(4, format!("it has {count} instructions, and the limit is {MAX_INSTRUCTIONS}"));
        }
        let code = decode(code, code_offset, count)?;
        let entries: Vec<_> = (0..count).filter(|&index| code[index].opcode == Opcode::Enter).collect();
        if entries.first() != Some(&0) {
            return malformed(code_offset, "the code does not start with ENTER, so it has no vmMain".to_owned());
        }
        let memory_bytes = total.next_power_of_two() as u32;
        let stack_floor = (total as u32).saturating_sub(NOMINAL_STACK_BYTES);
        Ok(Self { version, memory_bytes, image, stack_floor, code, entries, code_offset })
    }

    /// How many instructions it has.
    pub fn instruction_count(&self) -> usize {
        self.code.len()
    }

    /// How many functions it has.
    pub fn function_count(&self) -> usize {
        self.entries.len()
    }

    /// What every address is ANDed with.
    pub(crate) fn mask(&self) -> u32 {
        self.memory_bytes - 1
    }

    /// The instructions of each function.
    pub(crate) fn functions(&self) -> impl Iterator<Item = Range<usize>> {
        let ends = self.entries.iter().copied().skip(1).chain([self.code.len()]);
        self.entries.iter().zip(ends).map(|(&start, end)| start..end)
    }

    /// The number of the function that starts at an instruction.
    pub(crate) fn function_at(&self, instruction: i32) -> Option<usize> {
        self.entries.binary_search(&usize::try_from(instruction).ok()?).ok()
    }

    /// The word that memory starts with at an address, if the file gives one.
    pub(crate) fn initial_word(&self, address: u32) -> Option<i32> {
        self.image.get(address as usize..)?.first_chunk().copied().map(i32::from_le_bytes)
    }

    /// A refusal on account of one instruction.
    pub(crate) fn blame(&self, index: usize, reason: &str) -> Malformed {
        let before: usize = self.code.iter().take(index).map(|it| 1 + it.opcode.operand_bytes()).sum();
        Malformed { offset: self.code_offset + before, reason: format!("instruction {index} {reason}") }
    }
}

fn decode(bytes: &[u8], offset: usize, count: usize) -> Result<Vec<Instruction>, Malformed> {
    let mut code = Vec::with_capacity(count);
    let mut at = 0;
    for index in 0..count {
        let cut_off = || malformed(offset + at, format!("the code is truncated in instruction {index} of {count}"));
        let Some(&number) = bytes.get(at) else { return cut_off() };
        let Some(&opcode) = Opcode::ALL.get(usize::from(number)) else {
            return malformed(offset + at, format!("instruction {index} has the unknown opcode {number}"));
        };
        let operand = match bytes.get(at + 1..at + 1 + opcode.operand_bytes()) {
            Some(&[a, b, c, d]) => i32::from_le_bytes([a, b, c, d]),
            Some(&[byte]) => byte.into(),
            Some(_) => 0,
            None => return cut_off(),
        };
        code.push(Instruction { opcode, operand });
        at += 1 + opcode.operand_bytes();
    }
    Ok(code)
}
