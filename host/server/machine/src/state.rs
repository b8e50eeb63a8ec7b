//! All that a module can observe or change outside its own memory.

use std::collections::VecDeque;
use std::sync::Arc;

use bstr::{BStr, BString};
use fragbox_abi::{ClientNum, EntityNum, MAX_CLIENTS, StaticEntity, UserCmd};
use fragbox_console::{Cvars, Setting};
use fragbox_protocol::info;
use fragbox_world::World;

use crate::configstrings::Configstrings;
use crate::registry::Registry;
use crate::tables::Tables;

const MAX_CLIENTS_SETTING: Setting<i32> = Setting::named("sv_maxclients");

/// How many slots a level that starts now would have.
pub fn max_clients(cvars: &Cvars) -> usize {
    MAX_CLIENTS_SETTING.get(cvars).clamp(1, MAX_CLIENTS as i32) as usize
}

/// How far a client is in the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

/// The part of a client that the game can see. The rest is its connection, in the server.
#[derive(Clone, Default)]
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

/// With the modules' own memory and open files, this is the whole of a match. It is cloned for each checkpoint.
#[derive(Clone)]
#[doc(alias = "server_t")]
pub struct State {
    pub cvars: Cvars,
    pub configstrings: Configstrings,
    pub slots: Slots,
    pub max_clients: usize,
    /// Level time, in milliseconds.
    pub time: i32,
    pub world: World,
    pub(crate) tables: Option<Tables>,
    /// How much of the map's entity text has been read.
    pub(crate) entity_text_read: usize,
    /// Checkpoints share it until it grows.
    pub statics: Arc<Vec<StaticEntity>>,
    pub registry: Registry,
}

impl State {
    pub(crate) fn new(cvars: Cvars) -> Self {
        Self {
            cvars,
            configstrings: Configstrings::default(),
            slots: Slots(vec![Slot::default(); MAX_CLIENTS]),
            max_clients: 0,
            time: 0,
            world: World::default(),
            tables: None,
            entity_text_read: 0,
            statics: Arc::default(),
            registry: Registry::default(),
        }
    }
}

/// A slot for every client number.
#[derive(Clone)]
pub struct Slots(pub(crate) Vec<Slot>);

impl Slots {
    /// The clients that are loading or playing.
    pub fn taken(&self) -> impl Iterator<Item = (ClientNum, &Slot)> {
        ClientNum::all().zip(&self.0).filter(|(_, slot)| slot.is_taken())
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Slot> {
        self.0.iter_mut()
    }

    /// Those of them that are no bots.
    pub fn people(&self) -> impl Iterator<Item = ClientNum> {
        self.taken().filter(|(_, slot)| !slot.is_bot).map(|(client, _)| client)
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
