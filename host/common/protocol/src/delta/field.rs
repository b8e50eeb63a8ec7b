//! What entity and player states share: a table of fields over a structure's 32-bit words.

use crate::bits::Coded;
use crate::{BitReader, BitWriter, Malformed};

/// A float that holds a whole number from -4096 to 4095 is sent in this many bits, and not in 32. That is why the game
/// rounds positions and velocities.
const WHOLE_BITS: u32 = 13;
const WHOLE_BIAS: i32 = 1 << (WHOLE_BITS - 1);

/// How a word is sent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Float,
    /// Cut to this many bits.
    Unsigned(u8),
    /// Likewise, and read back with its sign.
    Signed(u8),
}

impl Kind {
    #[inline(always)]
    pub fn encode(self, word: u32) -> Coded {
        match self {
            Self::Float => {
                let float = f32::from_bits(word);
                let whole = float as i32;
                if whole as f32 == float && (-WHOLE_BIAS..WHOLE_BIAS).contains(&whole) {
                    Coded::raw(0, 1).then(Coded::value((whole + WHOLE_BIAS) as u32, WHOLE_BITS))
                } else {
                    Coded::raw(1, 1).then(Coded::value(word, 32))
                }
            }
            Self::Unsigned(width) | Self::Signed(width) => Coded::value(word, width.into()),
        }
    }

    #[inline]
    pub fn read(self, bits: &mut BitReader) -> Result<u32, Malformed> {
        match self {
            Self::Float if bits.flag()? => bits.read(32),
            Self::Float => Ok(((bits.read(WHOLE_BITS)? as i32 - WHOLE_BIAS) as f32).to_bits()),
            Self::Unsigned(width) => bits.read(width.into()),
            Self::Signed(width) => Ok(((bits.read(width.into())? << (32 - width)) as i32 >> (32 - width)) as u32),
        }
    }
}

#[doc(alias = "netField_t")]
#[derive(Clone, Copy)]
pub(super) struct Field {
    word: u8,
    kind: Kind,
}

impl Field {
    pub const fn new(offset: usize, element: usize, kind: Kind) -> Self {
        Self { word: (offset / 4 + element) as u8, kind }
    }
}

/// Lists a structure's fields in the order of the wire, as `path[element]: kind`.
macro_rules! fields {
    ($state:ty { $($($path:ident).+ $([$element:literal])? : $kind:expr,)* }) => {
        &[$(super::field::Field::new(std::mem::offset_of!($state, $($path).+), 0 $(+ $element)?, $kind),)*]
    };
}
pub(super) use fields;

/// The fields of a structure of `WORDS` words.
pub(super) struct Layout<const WORDS: usize> {
    fields: &'static [Field],
    /// For each word, a mask with the bit of its place among the fields; 0 if it is not one.
    places: [u64; WORDS],
}

impl<const WORDS: usize> Layout<WORDS> {
    pub const fn new(fields: &'static [Field]) -> Self {
        let mut places = [0; WORDS];
        let mut place = 0;
        while place < fields.len() {
            places[fields[place].word as usize] = 1 << place;
            place += 1;
        }
        Self { fields, places }
    }

    /// A bit for each field that differs. It has no branches, so that it compiles to vector code.
    #[inline(always)]
    pub fn changed(&self, from: &[u32; WORDS], to: &[u32; WORDS]) -> u64 {
        (0..WORDS).fold(0, |changed, word| changed | if from[word] == to[word] { 0 } else { self.places[word] })
    }

    /// Writes how many fields there are up to the last that changed. Then each of those has a bit for "changed", and
    /// after a set bit, its value.
    #[inline(always)]
    pub fn write(&self, out: &mut BitWriter, changed: u64, to: &[u32; WORDS], encode: impl Fn(Kind, u32) -> Coded) {
        out.byte((u64::BITS - changed.leading_zeros()) as u8);
        let mut next = 0;
        for place in set_bits(changed) {
            let Field { word, kind } = self.fields[place as usize];
            out.put(Coded::raw(0, place - next).then(Coded::raw(1, 1)));
            out.put(encode(kind, to[usize::from(word)]));
            next = place + 1;
        }
    }

    #[inline(always)]
    pub fn read(
        &self,
        bits: &mut BitReader,
        state: &mut [u32; WORDS],
        decode: impl Fn(Kind, &mut BitReader) -> Result<u32, Malformed>,
    ) -> Result<(), Malformed> {
        let count = Malformed::unless_within("the count of fields", bits.byte()?.into(), self.fields.len())?;
        for field in &self.fields[..count] {
            if bits.flag()? {
                state[usize::from(field.word)] = decode(field.kind, bits)?;
            }
        }
        Ok(())
    }
}

/// The positions of a mask's set bits, from the lowest.
#[inline(always)]
pub(super) fn set_bits(mut mask: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = (mask != 0).then(|| mask.trailing_zeros())?;
        mask &= mask - 1;
        Some(position)
    })
}
