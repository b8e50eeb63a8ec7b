//! The bit stream. A value of n bits goes as its lowest n mod 8 bits, uncoded, and then a Huffman code for each byte
//! that is left. So compression is part of each write, and there is no pass over the whole message.

use bstr::BString;

use crate::huffman::{DECODE, ENCODE, LONGEST};
use crate::{Malformed, text};

/// Bits as they go on the wire, gathered in a register so that a field and its flags cost one write.
#[derive(Clone, Copy)]
pub(crate) struct Coded {
    bits: u64,
    length: u32,
}

impl Coded {
    #[inline(always)]
    pub fn raw(bits: u32, length: u32) -> Self {
        Self { bits: bits.into(), length }
    }

    /// The lowest `width` bits of `value`. The result is at most 44 bits long.
    #[inline(always)]
    pub fn value(value: u32, width: u32) -> Self {
        let plain = width % 8;
        let mut coded = Self::raw(value & ((1 << plain) - 1), plain);
        for &byte in (value >> plain).to_le_bytes().iter().take(width as usize / 8) {
            let code = ENCODE[usize::from(byte)];
            coded = coded.then(Self::raw(code.bits(), code.length()));
        }
        coded
    }

    #[inline(always)]
    pub fn then(self, next: Self) -> Self {
        Self { bits: self.bits | next.bits << self.length, length: self.length + next.length }
    }
}

/// Writes a bit stream. It keeps its buffer when cleared, so one that is reused does not allocate.
#[doc(alias = "msg_t")]
#[derive(Clone, Debug, Default)]
pub struct BitWriter {
    /// Little-endian, so that they can be viewed as the stream's bytes.
    words: Vec<u64>,
    partial: u64,
    /// How many bits of `partial` are in use; below 64.
    filled: u32,
}

impl BitWriter {
    /// Starts again from nothing.
    pub fn clear(&mut self) {
        self.words.clear();
        self.partial = 0;
        self.filled = 0;
    }

    /// How many bits have been written.
    pub fn bit_len(&self) -> usize {
        self.words.len() * 64 + self.filled as usize
    }

    /// The length of the payload so far. A stream that ends on a byte boundary needs one more byte.
    pub fn byte_len(&self) -> usize {
        self.bit_len() / 8 + 1
    }

    /// Takes back all that was written after the first `bit_len` bits.
    pub fn truncate(&mut self, bit_len: usize) {
        if bit_len < self.bit_len() {
            let word = self.words.get(bit_len / 64).map_or(self.partial, |&word| u64::from_le(word));
            self.words.truncate(bit_len / 64);
            self.filled = (bit_len % 64) as u32;
            self.partial = word & ((1 << self.filled) - 1);
        }
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, Coded { bits, length }: Coded) {
        self.partial |= bits << self.filled;
        let total = self.filled + length;
        if total >= 64 {
            self.words.push(self.partial.to_le());
            // In two steps, since the whole shift may be 64.
            self.partial = bits >> 1 >> (63 - self.filled);
        }
        self.filled = total % 64;
    }

    /// Writes the lowest `width` bits of `value`, for a width of up to 32.
    #[doc(alias = "MSG_WriteBits")]
    #[inline(always)]
    pub fn write(&mut self, value: u32, width: u32) {
        self.put(Coded::value(value, width));
    }

    /// Writes one bit.
    #[inline]
    pub fn flag(&mut self, set: bool) {
        self.write(set.into(), 1);
    }

    /// Writes 8 bits.
    #[inline]
    pub fn byte(&mut self, value: u8) {
        self.write(value.into(), 8);
    }

    /// Writes 16 bits.
    #[inline]
    pub fn short(&mut self, value: u16) {
        self.write(value.into(), 16);
    }

    /// Writes 32 bits.
    #[inline]
    pub fn long(&mut self, value: i32) {
        self.write(value as u32, 32);
    }

    /// Writes bytes, with no length and no terminator.
    pub fn bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes.iter() {
            self.byte(byte);
        }
    }

    /// Writes at most `limit` bytes of a text, [cleaned](text::cleaned), and a terminator.
    #[doc(alias = "MSG_WriteString")]
    pub fn string(&mut self, text: &[u8], limit: usize) {
        for byte in text::cleaned(text).take(limit) {
            self.byte(byte);
        }
        self.byte(0);
    }

    /// Appends bits that were encoded before, a word at a time.
    #[inline]
    pub fn splice(&mut self, pool: &BitPool, run: BitRun) {
        let words = &pool.writer.words[run.first_word as usize..][..run.length.div_ceil(64) as usize];
        let mut left = run.length;
        for &word in words {
            self.put(Coded { bits: u64::from_le(word), length: left.min(64) });
            left = left.saturating_sub(64);
        }
    }

    /// Ends the stream, and gives the payload. [Clear](Self::clear) the writer before writing again.
    pub fn finish(&mut self) -> &[u8] {
        let length = self.byte_len();
        self.pad();
        &bytemuck::cast_slice(&self.words)[..length]
    }

    fn pad(&mut self) {
        self.put(Coded::raw(0, 64 - self.filled));
    }
}

/// Holds runs of bits that are encoded once and [spliced](BitWriter::splice) into many messages.
#[derive(Clone, Debug, Default)]
pub struct BitPool {
    writer: BitWriter,
}

/// A run of bits in a [`BitPool`], good until that is cleared. The default one is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BitRun {
    first_word: u32,
    length: u32,
}

impl BitRun {
    /// How many bits it has.
    pub fn bit_len(self) -> usize {
        self.length as usize
    }
}

impl BitPool {
    /// Forgets every run, and keeps the buffer.
    pub fn clear(&mut self) {
        self.writer.clear();
    }

    /// Keeps what `write` writes as a new run.
    #[inline]
    pub fn record(&mut self, write: impl FnOnce(&mut BitWriter)) -> BitRun {
        let start = self.writer.bit_len();
        write(&mut self.writer);
        let run = BitRun { first_word: (start / 64) as u32, length: (self.writer.bit_len() - start) as u32 };
        if self.writer.filled != 0 {
            self.writer.pad();
        }
        run
    }
}

/// Reads a bit stream. Like a stock reader, it needs the payload to go on past the last bit read.
#[derive(Clone, Debug)]
pub struct BitReader<'a> {
    payload: &'a [u8],
    position: usize,
}

impl<'a> BitReader<'a> {
    /// Starts at a payload's first bit.
    pub fn new(payload: &'a [u8]) -> Self {
        Self { payload, position: 0 }
    }

    /// How many bits have been read.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The next 57 bits or more, with zeros past the end.
    #[inline(always)]
    fn window(&self) -> u64 {
        let rest = &self.payload[self.position / 8..];
        let word = match rest.first_chunk() {
            Some(&chunk) => u64::from_le_bytes(chunk),
            None => rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        word >> (self.position % 8)
    }

    /// Reads a value of `width` bits, up to 32.
    #[doc(alias = "MSG_ReadBits")]
    #[inline(always)]
    pub fn read(&mut self, width: u32) -> Result<u32, Malformed> {
        let window = self.window();
        let plain = width % 8;
        let mut value = window as u32 & ((1 << plain) - 1);
        let mut used = plain;
        for byte in 0..width / 8 {
            let entry = DECODE[(window >> used) as usize % (1 << LONGEST)];
            if entry.length() == 0 {
                return Err(Malformed::UnusedCode);
            }
            value |= entry.bits() << (plain + 8 * byte);
            used += entry.length();
        }
        let end = self.position + used as usize;
        if end / 8 >= self.payload.len() {
            return Err(Malformed::Truncated);
        }
        self.position = end;
        Ok(value)
    }

    /// Reads one bit.
    #[inline]
    pub fn flag(&mut self) -> Result<bool, Malformed> {
        Ok(self.read(1)? != 0)
    }

    /// Reads 8 bits.
    #[inline]
    pub fn byte(&mut self) -> Result<u8, Malformed> {
        Ok(self.read(8)? as u8)
    }

    /// Reads 16 bits.
    #[inline]
    pub fn short(&mut self) -> Result<u16, Malformed> {
        Ok(self.read(16)? as u16)
    }

    /// Reads 32 bits.
    #[inline]
    pub fn long(&mut self) -> Result<i32, Malformed> {
        Ok(self.read(32)? as i32)
    }

    /// Reads `count` bytes.
    pub fn bytes(&mut self, count: usize) -> Result<Vec<u8>, Malformed> {
        (0..count).map(|_| self.byte()).collect()
    }

    /// Reads a text of at most `limit` bytes and its terminator, and cleans it.
    #[doc(alias = "MSG_ReadString")]
    pub fn string(&mut self, limit: usize) -> Result<BString, Malformed> {
        let mut string = BString::default();
        while let byte @ 1.. = self.byte()? {
            string.push(text::clean(byte));
            Malformed::unless_within("a string's length", string.len(), limit)?;
        }
        Ok(string)
    }
}
