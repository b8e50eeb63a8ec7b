//! The map's entity text: what the mapper placed, as keys and values.

use bstr::{BString, ByteSlice};
use fragbox_abi::Vec3;

const MAX_MAP_ENTITIES: usize = 2047;

#[doc(alias = "bsp_entity_t")]
#[derive(Default)]
pub struct MapEntity(Vec<(BString, BString)>);

impl MapEntity {
    /// Keys are case-sensitive, and the last of a name counts.
    pub fn text(&self, key: impl AsRef<[u8]>) -> Option<&[u8]> {
        self.0.iter().rfind(|(known, _)| known == key.as_ref()).map(|(_, value)| value.as_slice())
    }

    pub fn class(&self) -> &[u8] {
        self.text("classname").unwrap_or_default()
    }

    /// Up to three numbers, the rest being 0.
    pub fn vector(&self, key: impl AsRef<[u8]>) -> Option<Vec3> {
        let mut numbers = self.text(key)?.fields_with(|it| it.is_ascii_whitespace()).map_while(leading_float);
        let mut numbers = numbers.by_ref().fuse();
        Some(Vec3::from_array(std::array::from_fn(|_| numbers.next().unwrap_or(0.0))))
    }

    pub fn float(&self, key: impl AsRef<[u8]>) -> Option<f32> {
        self.text(key).map(|text| leading_float(text).unwrap_or(0.0))
    }

    pub fn integer(&self, key: impl AsRef<[u8]>) -> Option<i32> {
        self.text(key).map(leading_integer)
    }

    /// The number in a `model` of the form `*N`.
    pub fn model(&self) -> Option<i32> {
        self.text("model")?.strip_prefix(b"*").map(leading_integer)
    }
}

/// The longest start of a text that is a number.
fn leading<T: std::str::FromStr>(text: &[u8], marks: &[u8]) -> Option<T> {
    let text = text.trim_ascii_start();
    let length = text.iter().take(127).take_while(|byte| byte.is_ascii_digit() || marks.contains(byte)).count();
    (1..=length).rev().find_map(|length| text[..length].to_str().ok()?.parse().ok())
}

fn leading_float(text: &[u8]) -> Option<f32> {
    leading(text, b"+-.eE")
}

pub fn leading_integer(text: &[u8]) -> i32 {
    leading::<i64>(text, b"+-").unwrap_or(0) as i32
}

/// `None` if there is a syntax error.
pub fn parse(text: &[u8]) -> Option<Vec<MapEntity>> {
    let mut rest = crate::host::from_field(text);
    let mut entities = Vec::new();
    while !skip_space(&mut rest).is_empty() && entities.len() < MAX_MAP_ENTITIES {
        rest = rest.strip_prefix(b"{")?;
        let mut entity = MapEntity::default();
        while !skip_space(&mut rest).starts_with(b"}") {
            entity.0.push((quoted(&mut rest)?, quoted(&mut rest)?));
        }
        rest = &rest[1..];
        entities.push(entity);
    }
    Some(entities)
}

fn skip_space<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    loop {
        *rest = match *rest {
            [..=b' ', after @ ..] => after,
            [b'/', b'/', after @ ..] => after.split_once_str("\n").unwrap_or_default().1,
            [b'/', b'*', after @ ..] => after.split_once_str("*/").unwrap_or_default().1,
            _ => return rest,
        };
    }
}

fn quoted(rest: &mut &[u8]) -> Option<BString> {
    let (text, after) = skip_space(rest).strip_prefix(b"\"")?.split_once_str("\"")?;
    *rest = after;
    Some(text.into())
}
