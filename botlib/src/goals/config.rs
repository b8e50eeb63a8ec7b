//! The item config: the kinds of thing that bots go for.

use std::rc::Rc;

use bstr::BString;
use bytemuck::Zeroable;

use crate::fields::{Field, Record, TextField};
use crate::geometry::Bounds;
use crate::host::from_field;
use crate::script::{Mistake, Parsed, Tokens};
use crate::weights::{PairedWeights, Weights};

const MAX_KINDS: usize = 4096;
const MAX_CLASS_BYTES: usize = 31;

#[derive(Zeroable)]
struct Fields {
    name: TextField,
    model_index: i32,
    respawn_seconds: f32,
    bounds: Bounds,
    unused_text: TextField,
    unused_integer: i32,
}

impl Record for Fields {
    fn field(&mut self, name: &[u8]) -> Option<&mut dyn Field> {
        Some(match name {
            b"name" => &mut self.name,
            b"modelindex" => &mut self.model_index,
            b"respawntime" => &mut self.respawn_seconds,
            b"mins" => &mut self.bounds.mins,
            b"maxs" => &mut self.bounds.maxs,
            b"model" => &mut self.unused_text,
            b"type" | b"index" => &mut self.unused_integer,
            _ => return None,
        })
    }
}

#[doc(alias = "iteminfo_t")]
pub struct ItemKind {
    /// Ties it to the map's entities, and to its weight.
    pub class: BString,
    pub name: BString,
    /// Ties it to the game's entities.
    pub model_index: i32,
    pub respawn_seconds: f32,
    pub bounds: Bounds,
}

#[doc(alias = "itemconfig_t")]
#[derive(Default)]
pub struct ItemKinds(pub Vec<ItemKind>);

impl ItemKinds {
    pub fn parse(tokens: &mut Tokens) -> Parsed<Self> {
        let kinds = tokens.all(|tokens| {
            tokens.expect("iteminfo")?;
            let class = tokens.string()?.iter().copied().take(MAX_CLASS_BYTES).collect();
            let Fields { name, model_index, respawn_seconds, bounds, .. } = Fields::parse(tokens)?;
            let respawn_seconds = if respawn_seconds == 0.0 { 30.0 } else { respawn_seconds.max(10.0) };
            Ok(ItemKind { class, name: from_field(&name).into(), model_index, respawn_seconds, bounds })
        })?;
        if kinds.len() > MAX_KINDS { Err(Mistake::Invalid("there are more than 4096 items")) } else { Ok(Self(kinds)) }
    }

    pub fn pair(&self, weights: Rc<Weights>) -> PairedWeights {
        PairedWeights::new(weights, self.0.iter().map(|kind| kind.class.as_slice()))
    }
}
