//! Reads what `rmp-serde` writes.
//!
//! Its own reader is compiled afresh, for every kind of token, for each type in a state, and once more to find the path
//! of an error: in baseq3 that was five times the size of the game. This one asks each type only for the shape that it
//! expects, and builds the path as an error travels outwards, so a state without errors pays nothing for it.

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};

use super::Error;
use super::tokens::{Token, Tokens};

type Result<T> = std::result::Result<T, Error>;

impl<'a> Deserializer<'a> for &mut Tokens<'a> {
    type Error = Error;

    fn is_human_readable(&self) -> bool {
        false
    }

    #[inline(never)]
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match self.next()? {
            Token::Nil => visitor.visit_unit(),
            Token::Bool(value) => visitor.visit_bool(value),
            Token::Unsigned(value) => visitor.visit_u64(value),
            Token::Signed(value) => visitor.visit_i64(value),
            Token::F32(value) => visitor.visit_f32(value),
            Token::F64(value) => visitor.visit_f64(value),
            Token::Text(text) => visitor.visit_borrowed_str(text),
            Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Token::Array(count) => Entries::new(self, count).read(|entries| visitor.visit_seq(entries)),
            Token::Map(count) => Entries::new(self, count).read(|entries| visitor.visit_map(entries)),
        }
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf
    }

    fn deserialize_i128<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_i128(i128::from_be_bytes(self.wide_integer()?))
    }

    fn deserialize_u128<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_u128(u128::from_be_bytes(self.wide_integer()?))
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if self.take_nil() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    /// Skips the saved value, whatever it is: a field that has become `()` no longer wants it.
    fn deserialize_unit<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.skip()?;
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        let count = self.array()?;
        Entries::new(self, count).read(|entries| visitor.visit_seq(entries))
    }

    fn deserialize_tuple<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(self, _: &str, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        let count = self.map()?;
        Entries::new(self, count).read(|entries| visitor.visit_map(entries))
    }

    fn deserialize_struct<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        let (name, has_value) = self.variant()?;
        visitor.visit_enum(Variant { tokens: self, name, has_value })
    }

    fn deserialize_identifier<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_str(self.name()?)
    }
}

/// The inside of an array or a map.
struct Entries<'t, 'a> {
    tokens: &'t mut Tokens<'a>,
    count: usize,
    begun: usize,
    /// Where the present key starts.
    key: Tokens<'a>,
}

impl<'t, 'a> Entries<'t, 'a> {
    fn new(tokens: &'t mut Tokens<'a>, count: usize) -> Self {
        Self { key: *tokens, tokens, count, begun: 0 }
    }

    fn read<T>(mut self, visit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let value = visit(&mut self)?;
        if self.begun == self.count { Ok(value) } else { Err(Error::new("it has more elements than fit")) }
    }

    fn begin(&mut self) -> bool {
        let has_more = self.begun < self.count;
        self.begun += usize::from(has_more);
        has_more
    }

    #[cold]
    fn at_index(&self, error: Error) -> Error {
        error.within(&format!("[{}]", self.begun - 1))
    }

    #[cold]
    fn at_key(&self, error: Error) -> Error {
        match { self.key }.next() {
            Ok(Token::Text(name)) => error.within(name),
            Ok(Token::Unsigned(number)) => error.within(&format!("[{number}]")),
            _ => error.within(&format!("[entry {}]", self.begun - 1)),
        }
    }
}

impl<'a> SeqAccess<'a> for Entries<'_, 'a> {
    type Error = Error;

    #[inline(never)]
    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if !self.begin() {
            return Ok(None);
        }
        seed.deserialize(&mut *self.tokens).map(Some).map_err(|error| self.at_index(error))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.count - self.begun)
    }
}

impl<'a> MapAccess<'a> for Entries<'_, 'a> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.key = *self.tokens;
        if !self.begin() {
            return Ok(None);
        }
        seed.deserialize(&mut *self.tokens).map(Some)
    }

    #[inline(never)]
    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(&mut *self.tokens).map_err(|error| self.at_key(error))
    }
}

struct Variant<'t, 'a> {
    tokens: &'t mut Tokens<'a>,
    name: &'a str,
    has_value: bool,
}

impl<'a> Variant<'_, 'a> {
    fn value<T>(self, read: impl FnOnce(&mut Tokens<'a>) -> Result<T>) -> Result<T> {
        let value = if self.has_value { read(self.tokens) } else { Err(Error::new("it was saved without a value")) };
        value.map_err(|error| error.within(self.name))
    }
}

impl<'a> EnumAccess<'a> for Variant<'_, 'a> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(BorrowedStrDeserializer::<Error>::new(self.name))?, self))
    }
}

impl<'a> VariantAccess<'a> for Variant<'_, 'a> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        if self.has_value { self.tokens.skip() } else { Ok(()) }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value> {
        self.value(|tokens| seed.deserialize(tokens))
    }

    fn tuple_variant<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.value(|tokens| tokens.deserialize_seq(visitor))
    }

    fn struct_variant<V: Visitor<'a>>(self, _: &[&str], visitor: V) -> Result<V::Value> {
        self.value(|tokens| tokens.deserialize_map(visitor))
    }
}
