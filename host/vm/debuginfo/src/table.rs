//! The table, and its bytes: a version, then names, frames and rows, each a counted list of LEB128 numbers.

use wasm_encoder::Encode;
use wasmparser::BinaryReader;

const VERSION: u32 = 1;
/// How many functions, inlined into each other, one instruction can belong to.
pub(crate) const MAX_INLINING: usize = 48;

/// Counts from 1, with 0 for none.
pub(crate) type Reference = u32;

/// Which source each offset in a module's code section came from.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct LineTable {
    pub(crate) names: Vec<Box<str>>,
    pub(crate) frames: Vec<Frame>,
    /// By rising offset: the innermost frame of the code from there on.
    pub(crate) rows: Vec<(u32, Reference)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Frame {
    pub function: Reference,
    pub file: Reference,
    pub line: u32,
    /// The frame into which this one was inlined.
    pub caller: Reference,
}

/// A place in the source. Its texts are the module's own, so they may hold anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    /// The function's name.
    pub function: Option<&'a str>,
    /// The file's path.
    pub file: Option<&'a str>,
    /// From 1; 0 for code that has no one line.
    pub line: u32,
}

fn follow<T>(list: &[T], reference: Reference) -> Option<&T> {
    list.get((reference as usize).checked_sub(1)?)
}

impl LineTable {
    /// Where the code at an offset in the code section came from, innermost first. All but the last were inlined.
    pub fn places_at(&self, offset: usize) -> impl Iterator<Item = Place<'_>> {
        let rows = &self.rows[..self.rows.partition_point(|&(start, _)| start as usize <= offset)];
        let innermost = rows.last().and_then(|&(_, frame)| follow(&self.frames, frame));
        let name = |name| follow(&self.names, name).map(AsRef::as_ref);
        std::iter::successors(innermost, |inner| follow(&self.frames, inner.caller))
            .take(MAX_INLINING)
            .map(move |frame| Place { function: name(frame.function), file: name(frame.file), line: frame.line })
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let out = &mut bytes;
        VERSION.encode(out);
        self.names.len().encode(out);
        for name in &self.names {
            name.encode(out);
        }
        self.frames.len().encode(out);
        for (own, frame) in (1_u32..).zip(&self.frames) {
            // Frames that are near each other in the code are near each other here, so differences are short.
            for it in [frame.function, frame.file, frame.line, own.wrapping_sub(frame.caller)].iter() {
                it.encode(out);
            }
        }
        self.rows.len().encode(out);
        for (&(offset, frame), &(last_offset, last_frame)) in self.rows.iter().zip([(0, 0)].iter().chain(&self.rows)) {
            offset.wrapping_sub(last_offset).encode(out);
            (frame.wrapping_sub(last_frame) as i32).encode(out);
        }
        bytes
    }

    /// Reads what [`digest`](crate::digest) gives. `None` if it is damaged, or of another version.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        Self::read(&mut BinaryReader::new(bytes, 0)).ok()?
    }

    fn read(reader: &mut BinaryReader<'_>) -> wasmparser::Result<Option<Self>> {
        if reader.read_var_u32()? != VERSION {
            return Ok(None);
        }
        let mut table = Self::default();
        for _ in 0..reader.read_var_u32()? {
            table.names.push(reader.read_string()?.into());
        }
        for own in 1..=reader.read_var_u32()? {
            let mut next = || reader.read_var_u32();
            table.frames.push(Frame {
                function: next()?,
                file: next()?,
                line: next()?,
                caller: own.wrapping_sub(next()?),
            });
        }
        let (mut offset, mut frame) = (0_u32, 0_u32);
        for _ in 0..reader.read_var_u32()? {
            offset = offset.wrapping_add(reader.read_var_u32()?);
            frame = frame.wrapping_add_signed(reader.read_var_i32()?);
            table.rows.push((offset, frame));
        }
        Ok(Some(table))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(outer_caller: Reference) -> LineTable {
        let outer = Frame { function: 1, file: 3, line: 10, caller: outer_caller };
        let inner = Frame { function: 2, file: 0, line: 500, caller: 1 };
        let names = ["outer", "inner", "a.rs"].map(Into::into).into();
        LineTable { names, frames: vec![outer, inner], rows: vec![(5, 2), (300, 1), (310, 0)] }
    }

    #[test]
    fn an_offset_gives_its_chain_of_inlined_places() {
        let table = LineTable::decode(&table(0).encode()).unwrap();
        let lines = |offset| table.places_at(offset).map(|place| place.line).collect::<Vec<_>>();
        assert_eq!([4, 5, 299, 300, 310].map(lines), [vec![], vec![500, 10], vec![500, 10], vec![10], vec![]]);
        assert_eq!(table.places_at(5).last(), Some(Place { function: Some("outer"), file: Some("a.rs"), line: 10 }));
    }

    #[test]
    fn a_hostile_table_is_harmless() {
        assert_eq!(table(2).places_at(5).count(), MAX_INLINING);
        let whole = table(0).encode();
        for at in 0..whole.len() {
            assert_eq!(LineTable::decode(&whole[..at]), None);
            for byte in 0..=255 {
                let damaged = LineTable::decode(&[&whole[..at], &[byte], &whole[at + 1..]].concat());
                assert!(damaged.is_none_or(|table| table.places_at(5).count() <= MAX_INLINING));
            }
        }
    }
}
