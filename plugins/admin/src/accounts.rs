//! Who is an admin. An account is kept under a player's id, which is their GUID if they have one.

use fragbox_plugin::prelude::*;

use crate::rows::{self, StoreIsFull};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    pub name: String,
    pub level: i32,
    /// Its own, which count ahead of its level's.
    pub flags: String,
    /// What the host makes of the secret. Nobody can log in without one.
    pub proof: Option<String>,
    /// The network of the last login.
    pub home: Option<String>,
    /// The level and the flags that the file gave it when that was last read.
    pub in_file: Option<(i32, String)>,
}

impl Account {
    pub fn load(id: &str) -> Option<Self> {
        rows::get(format_args!("admin/{id}"))
    }

    pub fn save(&self, id: &str) -> Result<(), StoreIsFull> {
        rows::set(format_args!("admin/{id}"), self)
    }

    /// With their ids. Those that have been put back to level 0 are among them, so that the file does not raise them again.
    pub fn all() -> impl Iterator<Item = (String, Self)> {
        rows::list("admin")
    }

    pub fn is_admin(&self) -> bool {
        self.level > 0
    }
}
