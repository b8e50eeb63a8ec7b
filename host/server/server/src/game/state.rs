//! All that a module can observe or change outside its own memory.

use std::collections::VecDeque;
use std::sync::Arc;

use bstr::{BStr, BString};
use fragbox_abi::{ClientNum, EntityNum, MAX_CLIENTS, StaticEntity, UserCmd};
use fragbox_console::Cvars;
use fragbox_protocol::info;
use fragbox_sandbox::files::OpenFiles;
use fragbox_world::World;
use serde::{Deserialize, Serialize};

use super::configstrings::Configstrings;
use super::tables::Tables;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    #[default]
    Free,
    /// Connected, but not in the world.
    Loading,
    Playing,
    /// The game is being told of its drop.
    Leaving,
    /// A dropped person, whose connection is still being told.
    Gone,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Slot {
    pub presence: Presence,
    pub is_bot: bool,
    pub userinfo: BString,
    pub usercmd: UserCmd,
    pub ping: i32,
    /// A bot's unread server commands, if its module ever reads them.
    pub inbox: VecDeque<BString>,
    /// What a bot saw when its module last began to ask.
    pub in_view: Vec<EntityNum>,
}

impl Slot {
    pub fn is_taken(&self) -> bool {
        matches!(self.presence, Presence::Loading | Presence::Playing)
    }

    pub fn name(&self) -> &BStr {
        info::get(&self.userinfo, "name").unwrap_or_default()
    }
}

/// With a module's own memory, this is the whole of a match. It is cloned for each checkpoint.
#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub cvars: Cvars,
    pub configstrings: Configstrings,
    pub slots: Slots,
    pub max_clients: usize,
    /// Level time, in milliseconds.
    pub time: i32,
    pub world: World,
    pub tables: Option<Tables>,
    /// How much of the map's entity text has been read.
    pub entity_text_read: usize,
    pub files: OpenFiles,
    /// Checkpoints share it until it grows.
    pub statics: Arc<Vec<StaticEntity>>,
}

impl State {
    pub fn new(cvars: Cvars) -> Self {
        Self {
            cvars,
            configstrings: Configstrings::default(),
            slots: Slots(vec![Slot::default(); MAX_CLIENTS]),
            max_clients: 0,
            time: 0,
            world: World::default(),
            tables: None,
            entity_text_read: 0,
            files: OpenFiles::default(),
            statics: Arc::default(),
        }
    }

    /// A copy that is fit for a journal.
    pub fn redacted(&self) -> Self {
        let mut state = self.clone();
        for handle in state.cvars.handles().filter(|&handle| self.cvars[handle].is_hidden()) {
            state.cvars.edit(handle, |cvar| cvar.redact());
        }
        state
    }
}

/// A slot for every client number.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Vec<Slot>")]
pub struct Slots(Vec<Slot>);

impl TryFrom<Vec<Slot>> for Slots {
    type Error = &'static str;

    fn try_from(slots: Vec<Slot>) -> Result<Self, Self::Error> {
        if slots.len() == MAX_CLIENTS { Ok(Self(slots)) } else { Err("the wrong number of client slots") }
    }
}

impl Slots {
    /// The clients that are loading or playing.
    pub fn taken(&self) -> impl Iterator<Item = (ClientNum, &Slot)> {
        ClientNum::all().zip(&self.0).filter(|(_, slot)| slot.is_taken())
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Slot> {
        self.0.iter_mut()
    }

    /// The lowest free slot in a range.
    pub fn first_free(&self, among: std::ops::Range<usize>) -> Option<ClientNum> {
        ClientNum::all().find(|&client| among.contains(&client.index()) && self[client].presence == Presence::Free)
    }
}

impl std::ops::Index<ClientNum> for Slots {
    type Output = Slot;

    fn index(&self, client: ClientNum) -> &Slot {
        &self.0[client.index()]
    }
}

impl std::ops::IndexMut<ClientNum> for Slots {
    fn index_mut(&mut self, client: ClientNum) -> &mut Slot {
        &mut self.0[client.index()]
    }
}
