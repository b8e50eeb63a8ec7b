//! The list of a match's modules: the game, and then its companions in order.

use std::sync::Arc;

use fragbox_assets::SearchPath;
use fragbox_console::ModuleName;
use fragbox_hosting::files::OpenFiles;
use fragbox_hosting::handover::Handover;
use fragbox_hosting::{Account, Module, Running};
use fragbox_sandbox::{Limits, Rights};

/// The game included.
pub const MAX_MODULES: usize = 64;

/// A module to run beside the game, with a name, rights and budgets of its own.
///
/// It has the game's ABI, less the traps that act on clients and entities. It is called after the game to start a level
/// and to run a frame, and before the game to shut a level down. Its memory lasts from map to map.
///
/// Its name, and names that go on from that with `_`, are its console commands and its cvars. Its files are under
/// `companions/NAME`.
///
/// The one named [`ModuleName::BOT_LIBRARY`] is different: it has an ABI of its own, and only the game's bot traps call it.
#[derive(Clone)]
pub struct Companion {
    pub name: ModuleName,
    pub module: Module,
    /// Such as `command:kick` and `cvar:g_speed`.
    pub rights: Vec<String>,
    pub limits: Limits,
}

/// One place in the list.
pub(crate) struct Hosted {
    pub account: Account,
    /// Only the game's is ever `None`: between matches.
    pub running: Option<Running>,
    pub files: OpenFiles,
    pub handover: Handover,
}

impl Hosted {
    pub fn new(rights: Rights, limits: Limits, content: Arc<SearchPath>) -> Self {
        Self {
            account: Account::new(rights, limits, content),
            running: None,
            files: OpenFiles::default(),
            handover: Handover::default(),
        }
    }

    pub fn name(&self) -> ModuleName {
        self.account.rights.module()
    }
}

/// Some places in the list.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct ModuleSet(pub u64);

impl ModuleSet {
    pub fn insert(&mut self, place: usize) {
        self.0 |= 1 << place;
    }

    pub fn contains(self, place: usize) -> bool {
        self.0 & (1 << place) != 0
    }
}

/// The game's place, which is never empty, is [`Modules::GAME`].
pub(crate) struct Modules(Vec<Hosted>);

impl Modules {
    pub const GAME: usize = 0;

    pub fn new(limits: Limits, content: Arc<SearchPath>) -> Self {
        Self(vec![Hosted::new(Rights::usual(ModuleName::GAME), limits, content)])
    }

    #[inline]
    pub fn game(&self) -> &Hosted {
        &self.0[Self::GAME]
    }

    #[inline]
    pub fn game_mut(&mut self) -> &mut Hosted {
        &mut self.0[Self::GAME]
    }

    #[inline]
    pub fn companions(&self) -> &[Hosted] {
        &self.0[Self::GAME + 1..]
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn at(&mut self, place: usize) -> &mut Hosted {
        &mut self.0[place]
    }

    /// The module at a place. With the game comes the bot library and its place, if the match has one.
    #[inline]
    pub fn with_library(&mut self, place: usize) -> (&mut Hosted, Option<(usize, &mut Hosted)>) {
        if place != Self::GAME {
            return (&mut self.0[place], None);
        }
        let (game, companions) = self.0.split_first_mut().expect("the game's place is never empty");
        let mut companions = (Self::GAME + 1..).zip(companions);
        (game, companions.find(|(_, hosted)| hosted.name() == ModuleName::BOT_LIBRARY))
    }

    pub fn place_of(&self, name: ModuleName) -> Option<usize> {
        self.0.iter().position(|hosted| hosted.name() == name)
    }

    pub fn place_of_companion(&self, name: ModuleName) -> Option<usize> {
        self.place_of(name).filter(|&place| place != Self::GAME)
    }

    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Hosted> {
        self.0.iter_mut()
    }

    pub fn push(&mut self, companion: Hosted) {
        self.0.push(companion);
    }

    pub fn remove(&mut self, name: ModuleName) -> Option<Hosted> {
        Some(self.0.remove(self.place_of_companion(name)?))
    }

    pub fn take_companions(&mut self) -> Vec<Hosted> {
        self.0.split_off(Self::GAME + 1)
    }
}
