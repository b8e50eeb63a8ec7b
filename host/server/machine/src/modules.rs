//! A match's modules: the game, its bot library if it has one, and the plugins in their order.

use std::sync::Arc;

use fragbox_assets::SearchPath;
use fragbox_console::ModuleName;
use fragbox_hosting::files::OpenFiles;
use fragbox_hosting::handover::Handover;
use fragbox_hosting::{Account, Module, Running};
use fragbox_sandbox::{Limits, Rights};

use crate::store::{Store, Table};

/// With the game and the bot library, as many as a [`ModuleSet`] holds.
pub const MAX_PLUGINS: usize = 62;

/// A module to run beside the game, with a name, rights and budgets of its own. Its memory lasts from map to map.
///
/// The one named [`ModuleName::BOT_LIBRARY`] has an ABI of its own, and only the game's bot traps call it. Any other is a
/// [plugin](fragbox_abi::plugin).
#[derive(Clone)]
pub struct Companion {
    pub name: ModuleName,
    pub module: Module,
    /// Such as `kick` and `cvar:g_speed`.
    pub rights: Vec<String>,
    pub limits: Limits,
    /// Without one, its store is empty and takes no write.
    pub table: Option<Arc<dyn Table>>,
    /// Whether it does without the state of the plugin that it replaces.
    pub starts_afresh: bool,
}

/// One module, and all that is its own.
pub(crate) struct Hosted {
    pub account: Account,
    /// Only the game's is ever `None`: between matches.
    pub running: Option<Running>,
    pub files: OpenFiles,
    pub handover: Handover,
    pub store: Store,
    /// How often it has been called, if it is a plugin.
    pub calls: u64,
}

impl Hosted {
    pub fn new(rights: Rights, limits: Limits, content: Arc<SearchPath>) -> Self {
        Self {
            account: Account::new(rights, limits, content),
            running: None,
            files: OpenFiles::default(),
            handover: Handover::default(),
            store: Store::default(),
            calls: 0,
        }
    }

    pub fn name(&self) -> ModuleName {
        self.account.rights.module()
    }
}

/// Where a companion is in the order of the modules.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place(pub u32);

impl Place {
    pub const LIBRARY: Self = Self(1);
    const FIRST_PLUGIN: u32 = 2;

    fn index(self) -> usize {
        (self.0 - Self::FIRST_PLUGIN) as usize
    }
}

/// Some places.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct ModuleSet(pub u64);

impl ModuleSet {
    pub fn insert(&mut self, place: Place) {
        self.0 |= 1 << place.0;
    }

    #[inline]
    pub fn contains(self, place: Place) -> bool {
        self.0 & (1 << place.0) != 0
    }

    pub fn with_every_plugin(self) -> Self {
        Self(self.0 | u64::MAX << Place::FIRST_PLUGIN)
    }

    /// In their order.
    pub fn places(self) -> impl Iterator<Item = Place> {
        (0..u64::BITS - self.0.leading_zeros()).map(Place).filter(move |&place| self.contains(place))
    }
}

/// A plugin is taken out for the length of a call, so that its traps can call the others, and nobody can call it.
#[derive(Default)]
pub(crate) struct Plugins(Vec<Option<Box<Hosted>>>);

impl Plugins {
    #[inline]
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Those that are not in a call.
    pub fn free(&self) -> impl Iterator<Item = (Place, &Hosted)> {
        (Place::FIRST_PLUGIN..).zip(&self.0).filter_map(|(place, hosted)| Some((Place(place), hosted.as_deref()?)))
    }

    pub fn place_of(&self, name: ModuleName) -> Option<Place> {
        self.free().find(|(_, hosted)| hosted.name() == name).map(|(place, _)| place)
    }

    pub fn take_out(&mut self, place: Place) -> Option<Box<Hosted>> {
        self.0[place.index()].take()
    }

    pub fn put_back(&mut self, place: Place, hosted: Box<Hosted>) {
        self.0[place.index()] = Some(hosted);
    }

    pub fn push(&mut self, hosted: Box<Hosted>) {
        self.0.push(Some(hosted));
    }
}

pub(crate) struct Modules {
    pub game: Hosted,
    pub library: Option<Hosted>,
    pub plugins: Plugins,
}

impl Modules {
    pub fn new(limits: Limits, content: Arc<SearchPath>) -> Self {
        let game = Hosted::new(Rights::usual(ModuleName::GAME), limits, content);
        Self { game, library: None, plugins: Plugins::default() }
    }

    #[inline]
    pub fn game(&self) -> &Hosted {
        &self.game
    }

    #[inline]
    pub fn game_mut(&mut self) -> &mut Hosted {
        &mut self.game
    }

    pub fn companions(&self) -> impl Iterator<Item = &Hosted> {
        self.library.iter().chain(self.plugins.free().map(|(_, hosted)| hosted))
    }

    pub fn place_of_companion(&self, name: ModuleName) -> Option<Place> {
        match name {
            ModuleName::BOT_LIBRARY => self.library.as_ref().and(Some(Place::LIBRARY)),
            _ => self.plugins.place_of(name),
        }
    }

    pub fn named(&mut self, name: ModuleName) -> Option<&mut Hosted> {
        self.iter_mut().find(|hosted| hosted.name() == name)
    }

    /// The game first.
    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Hosted> {
        let plugins = self.plugins.0.iter_mut().filter_map(Option::as_deref_mut);
        std::iter::once(&mut self.game).chain(&mut self.library).chain(plugins)
    }

    pub fn push(&mut self, companion: Hosted) {
        match companion.name() {
            ModuleName::BOT_LIBRARY => self.library = Some(companion),
            _ => self.plugins.push(Box::new(companion)),
        }
    }

    pub fn remove(&mut self, place: Place) -> Option<Hosted> {
        match place {
            Place::LIBRARY => self.library.take(),
            _ => self.plugins.0.remove(place.index()).map(|hosted| *hosted),
        }
    }

    pub fn take_companions(&mut self) -> Vec<Hosted> {
        let plugins = self.plugins.0.drain(..).flatten().map(|hosted| *hosted);
        self.library.take().into_iter().chain(plugins).collect()
    }
}
