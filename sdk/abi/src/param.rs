//! The kinds of parameter that a trap is declared with.
//!
//! Each is one 32-bit word. To the host a pointer kind is an address that has yet to be checked; to a
//! guest it is [`Param::Raw`].

use core::marker::PhantomData;

use crate::{Contents, CvarFlags};

/// What a trap does with one of its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A number.
    Int,
    /// An `f32`. In the host's words it travels as its bits.
    Float,
    /// Bytes that end in a NUL.
    Text,
    /// A value of this many bytes, which is read.
    Read(usize),
    /// A value of this many bytes, which is written, and perhaps read first.
    Write(usize),
    /// Elements of this many bytes, which are read. The next parameter counts them.
    ReadArray(usize),
    /// Elements of this many bytes, which are written. The next parameter counts them.
    WriteArray(usize),
    /// As `ReadArray`, counted by the previous parameter.
    ReadCounted(usize),
    /// As `WriteArray`, counted by the previous parameter.
    WriteCounted(usize),
    /// An address in the tables that the host reads in place.
    InPlace,
}

/// A type that a trap's parameter can be declared with.
pub trait Param {
    /// What the trap does with it.
    const KIND: Kind;
    /// What a guest passes.
    type Raw;
    /// Gives meaning to a word from a guest.
    fn from_word(word: i32) -> Self;
}

impl Param for i32 {
    const KIND: Kind = Kind::Int;
    type Raw = i32;

    #[inline]
    fn from_word(word: i32) -> Self {
        word
    }
}

impl Param for f32 {
    const KIND: Kind = Kind::Float;
    type Raw = f32;

    #[inline]
    fn from_word(word: i32) -> Self {
        Self::from_bits(word as u32)
    }
}

macro_rules! flag_params {
    ($($flags:ty),*) => {$(
        impl Param for $flags {
            const KIND: Kind = Kind::Int;
            type Raw = u32;

            #[inline]
            fn from_word(word: i32) -> Self {
                Self::from_bits_retain(word as u32)
            }
        }
    )*};
}

flag_params!(Contents, CvarFlags);

/// The address of bytes that end in a NUL.
#[derive(Clone, Copy, Debug)]
pub struct Text(pub u32);

impl Param for Text {
    const KIND: Kind = Kind::Text;
    type Raw = *const u8;

    #[inline]
    fn from_word(word: i32) -> Self {
        Self(word as u32)
    }
}

macro_rules! pointer_params {
    ($($(#[$doc:meta])* $name:ident: $raw:ty = $kind:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<T>(pub u32, PhantomData<T>);

        impl<T> Param for $name<T> {
            const KIND: Kind = $kind;
            type Raw = $raw;

            #[inline]
            fn from_word(word: i32) -> Self {
                Self(word as u32, PhantomData)
            }
        }
    )*};
}

pointer_params! {
    /// The address of a value that the trap reads.
    In: *const T = Kind::Read(size_of::<T>());
    /// The address of a value that the trap writes.
    Out: *mut T = Kind::Write(size_of::<T>());
    /// The address of an array that the trap reads. The next parameter is its length.
    InArray: *const T = Kind::ReadArray(size_of::<T>());
    /// The address of an array that the trap writes. The next parameter is its length.
    OutArray: *mut T = Kind::WriteArray(size_of::<T>());
    /// The address of an array that the trap reads. The previous parameter is its length.
    InCounted: *const T = Kind::ReadCounted(size_of::<T>());
    /// The address of an array that the trap writes. The previous parameter is its length.
    OutCounted: *mut T = Kind::WriteCounted(size_of::<T>());
    /// An address in the tables of entities and clients.
    InPlace: *mut T = Kind::InPlace;
}

/// One trap's declaration, as data.
#[derive(Clone, Copy, Debug)]
pub struct TrapInfo {
    /// The number by which a QVM calls it. Numbers from 1000 are fragbox's own.
    pub number: u32,
    /// The name under which a wasm module imports it.
    pub name: &'static str,
    /// What it does.
    pub doc: &'static str,
    /// Its parameters' names and kinds.
    pub params: &'static [(&'static str, Kind)],
    /// Whether it returns an `i32`.
    pub returns: bool,
}
