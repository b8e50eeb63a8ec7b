//! The records of the item and weapon configs: `{ FIELD VALUE ... }`.

use fragbox_abi::Vec3;

use crate::host::to_field;
use crate::script::{Mistake, Parsed, Tokens};

pub type TextField = [u8; 80];

/// What a field can hold.
pub trait Field {
    fn read(&mut self, tokens: &mut Tokens) -> Parsed<()>;
}

/// A record whose fields come in any order. One that is left out is zero.
pub trait Record: bytemuck::Zeroable {
    fn field(&mut self, name: &[u8]) -> Option<&mut dyn Field>;

    fn parse(tokens: &mut Tokens) -> Parsed<Self> {
        let mut record = Self::zeroed();
        tokens.block(|tokens| {
            let name = tokens.name()?;
            record.field(name).ok_or_else(|| Mistake::UnknownField(name.into()))?.read(tokens)
        })?;
        Ok(record)
    }
}

impl Field for TextField {
    fn read(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        *self = to_field(tokens.string()?);
        Ok(())
    }
}

impl Field for i32 {
    fn read(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        let value = if tokens.accept("-") { tokens.integer()?.wrapping_neg() } else { tokens.integer()? };
        *self = i16::try_from(value).map_err(|_| Mistake::Invalid("an integer must be from -32768 to 32767"))?.into();
        Ok(())
    }
}

impl Field for f32 {
    fn read(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        *self = if tokens.accept("-") { -tokens.float()? } else { tokens.float()? };
        Ok(())
    }
}

impl Field for Vec3 {
    /// It may have fewer than three numbers.
    fn read(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        tokens.expect("{")?;
        for axis in 0..3 {
            if tokens.accept("}") {
                return Ok(());
            }
            self[axis].read(tokens)?;
            if !tokens.accept(",") {
                break;
            }
        }
        tokens.expect("}")
    }
}
