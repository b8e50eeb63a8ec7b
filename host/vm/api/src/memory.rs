//! The one place where a guest's pointers and lengths are checked.

use bstr::ByteSlice;
use bytemuck::Pod;
use fragbox_abi::Vec3;
use fragbox_abi::param::{In, InArray, InCounted, Out, OutArray, Text};

use crate::Fault;

/// A checked view of a guest's memory. A bad address is that guest's fault.
pub struct Memory<'a>(&'a mut [u8]);

impl<'a> Memory<'a> {
    #[inline]
    pub fn new(bytes: &'a mut [u8]) -> Self {
        Self(bytes)
    }

    /// All of it.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.0
    }

    /// All of it, for the world's own checked views of entities.
    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.0
    }

    #[inline]
    fn range(&self, address: u32, length: usize) -> Result<std::ops::Range<usize>, Fault> {
        let start = address as usize;
        match start.checked_add(length) {
            Some(end) if end <= self.0.len() && (address != 0 || length == 0) => Ok(start..end),
            _ => Err(outside(address, length)),
        }
    }

    /// The value at an address, which need not be aligned.
    #[inline]
    pub fn read_at<T: Pod>(&self, address: u32) -> Result<T, Fault> {
        Ok(bytemuck::pod_read_unaligned(&self.0[self.range(address, size_of::<T>())?]))
    }

    #[inline]
    pub fn write_at<T: Pod>(&mut self, address: u32, value: &T) -> Result<(), Fault> {
        let range = self.range(address, size_of::<T>())?;
        self.0[range].copy_from_slice(bytemuck::bytes_of(value));
        Ok(())
    }

    #[inline]
    pub fn read<T: Pod>(&self, from: In<T>) -> Result<T, Fault> {
        self.read_at(from.0)
    }

    #[inline]
    pub fn write<T: Pod>(&mut self, to: Out<T>, value: &T) -> Result<(), Fault> {
        self.write_at(to.0, value)
    }

    /// A vector with no infinity or NaN in it.
    #[inline]
    pub fn vector(&self, from: In<Vec3>) -> Result<Vec3, Fault> {
        let vector = self.read(from)?;
        if vector.is_finite() { Ok(vector) } else { Err(not_finite(vector)) }
    }

    /// As [`Memory::vector`], with null for zero.
    #[inline]
    pub fn vector_or_zero(&self, from: In<Vec3>) -> Result<Vec3, Fault> {
        if from.0 == 0 { Ok(Vec3::ZERO) } else { self.vector(from) }
    }

    /// The bytes before the NUL.
    pub fn text(&self, text: Text) -> Result<&[u8], Fault> {
        let rest = &self.0[self.range(text.0, 1)?.start..];
        match rest.find_byte(0) {
            Some(length) => Ok(&rest[..length]),
            None => Err(Fault::bad_argument(format!("the text at {:#x} has no end", text.0))),
        }
    }

    /// As [`Memory::text`], with null for empty.
    pub fn text_or_empty(&self, text: Text) -> Result<&[u8], Fault> {
        if text.0 == 0 { Ok(&[]) } else { self.text(text) }
    }

    pub fn array(&self, from: InArray<u8>, length: i32) -> Result<&[u8], Fault> {
        Ok(&self.0[self.range(from.0, count(length)?)?])
    }

    /// The elements of an array, which need not be aligned.
    pub fn counted<T: Pod>(&self, from: InCounted<T>, length: i32) -> Result<impl ExactSizeIterator<Item = T>, Fault> {
        let bytes = &self.0[self.range(from.0, count(length)?.saturating_mul(size_of::<T>()))?];
        Ok(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned))
    }

    /// Room to write in.
    pub fn bytes_at(&mut self, address: u32, length: usize) -> Result<&mut [u8], Fault> {
        let range = self.range(address, length)?;
        Ok(&mut self.0[range])
    }

    /// Writes as many of `values` as `capacity` allows, and counts them. Only what is written is checked,
    /// since old mods claim more room than they have.
    #[inline]
    pub fn write_array<T: Pod>(&mut self, to: OutArray<T>, capacity: i32, values: &[T]) -> Result<usize, Fault> {
        let values = &values[..values.len().min(count(capacity)?)];
        let range = self.range(to.0, size_of_val(values))?;
        self.0[range].copy_from_slice(bytemuck::cast_slice(values));
        Ok(values.len())
    }

    /// Writes at most `size - 1` bytes of `text`, and a NUL.
    pub fn write_text(&mut self, to: OutArray<u8>, size: i32, text: &[u8]) -> Result<(), Fault> {
        let Some(room) = count(size)?.checked_sub(1) else {
            return Err(Fault::bad_argument("a buffer of no bytes cannot hold a text"));
        };
        let text = &text[..text.len().min(room)];
        let range = self.range(to.0, text.len() + 1)?;
        self.0[range.start..range.end - 1].copy_from_slice(text);
        self.0[range.end - 1] = 0;
        Ok(())
    }
}

#[inline]
fn count(length: i32) -> Result<usize, Fault> {
    usize::try_from(length).map_err(|_| Fault::bad_argument(format!("the length {length} is negative")))
}

#[cold]
fn outside(address: u32, length: usize) -> Fault {
    Fault::bad_argument(match address {
        0 => "a pointer is null".to_owned(),
        _ => format!("{length} bytes at {address:#x} are outside the module's memory"),
    })
}

#[cold]
fn not_finite(vector: Vec3) -> Fault {
    Fault::bad_argument(format!("the vector {vector} is not finite"))
}
