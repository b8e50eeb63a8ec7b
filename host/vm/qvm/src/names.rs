//! The `.map` file that the assembler writes beside a QVM: on each line a segment, a value in hexadecimal, and a name.

use std::collections::BTreeMap;

use crate::Qvm;

const CODE_SEGMENT: &str = "0";
const MAX_NAME_BYTES: usize = 200;

/// Names by function number.
pub(crate) type Names<'a> = BTreeMap<usize, &'a str>;

/// Empty if the map is of another build, since wrong names would be worse than none.
pub(crate) fn of<'a>(qvm: &Qvm, map: &'a [u8]) -> Names<'a> {
    let symbols = map.split(|&byte| byte == b'\n').filter_map(|line| {
        let mut words = str::from_utf8(line).ok()?.split_whitespace();
        let (segment, value, name) = (words.next()?, words.next()?, words.next()?);
        // Traps are listed too, with negative values.
        let instruction = i32::from_str_radix(value, 16).ok()?;
        (segment == CODE_SEGMENT && instruction >= 0 && name.len() <= MAX_NAME_BYTES).then_some((instruction, name))
    });
    let symbols: Vec<_> = symbols.collect();
    let names: Names = symbols.iter().filter_map(|&(at, name)| Some((qvm.function_at(at)?, name))).collect();
    if names.len() * 10 >= symbols.len() * 9 { names } else { Names::new() }
}
