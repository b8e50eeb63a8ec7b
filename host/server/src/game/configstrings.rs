//! The strings that every client holds a copy of.

use std::collections::BTreeMap;
use std::sync::Arc;

use bstr::BStr;
use fragbox_abi::MAX_CONFIGSTRINGS;
use fragbox_protocol::configstring::total_size;
use serde::{Deserialize, Serialize};

pub const SERVERINFO: u16 = 0;
pub const SYSTEMINFO: u16 = 1;
/// The engine announces a delayed `map_restart` here.
pub const WARMUP: u16 = 5;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Configstrings(Arc<BTreeMap<u16, Arc<[u8]>>>);

impl Configstrings {
    pub fn index(raw: i32) -> Option<u16> {
        u16::try_from(raw).ok().filter(|&index| usize::from(index) < MAX_CONFIGSTRINGS)
    }

    pub fn get(&self, index: u16) -> &BStr {
        BStr::new(self.0.get(&index).map_or(&[][..], |text| text))
    }

    pub fn set(&mut self, index: u16, text: &[u8]) {
        let strings = Arc::make_mut(&mut self.0);
        match text {
            [] => strings.remove(&index),
            _ => strings.insert(index, text.into()),
        };
    }

    /// Every one, from index 0.
    pub fn all(&self) -> impl Iterator<Item = &BStr> {
        (0..MAX_CONFIGSTRINGS as u16).map(|index| self.get(index))
    }

    /// The room that a client needs for all of them but `index`.
    pub fn bytes_without(&self, index: u16) -> usize {
        total_size(self.0.iter().filter(|&(&other, _)| other != index).map(|(_, text)| text))
    }
}
