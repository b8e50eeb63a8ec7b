//! All that the library holds, and its life: set up, load a map, run frames, shut down.

use std::rc::Rc;

use bstr::{BString, ByteSlice};
use fragbox_abi::MAX_CLIENTS;
use fragbox_abi::bots::EntityUpdate;

use crate::actions::Input;
use crate::areas::{AreaFileError, Areas};
use crate::cache::Cache;
use crate::characters::Characters;
use crate::chat::{Chat, ChatState, Language};
use crate::goals::{GoalState, ItemKinds, Items};
use crate::handles::Handles;
use crate::host::Host;
use crate::level::{Level, World};
use crate::map_entities::{self, leading_integer};
use crate::movement::{MoveState, Tuning};
use crate::prediction::Physics;
use crate::random::Random;
use crate::routes::Routes;
use crate::script::Files;
use crate::variables::Variables;
use crate::weapons::Weapons;
use crate::weights::{PairedWeights, Weights};

const MAX_DEFINES: usize = 1024;
const MAX_WEAPON_SLOTS: usize = 1024;

/// What the game is told when something cannot be done. 0 is success.
#[doc(alias = "BLERR_NOERROR")]
#[derive(Clone, Copy)]
pub(crate) enum Failure {
    NotSetUp = 1,
    BadEntity = 2,
    NoMap = 3,
    NoAreaFile = 4,
    NotAnAreaFile = 5,
    WrongAreaFile = 6,
    DamagedAreaFile = 7,
    Chat = 8,
    ItemWeights = 9,
    ItemConfig = 10,
    WeaponWeights = 11,
    WeaponConfig = 12,
}

pub(crate) type Status = Result<(), Failure>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Down,
    SetUp,
    MapLoaded,
    /// From the first frame after the load. Only then does a game let bots join.
    Ready,
}

/// The bot library of one match. It outlives a `map_restart`, though the game's memory does not.
pub struct Library {
    pub(crate) phase: Phase,
    pub(crate) now: f32,
    pub(crate) random: Random,
    pub(crate) variables: Variables,
    pub(crate) tuning: Tuning,
    pub(crate) defines: Vec<BString>,

    pub(crate) weapons: Weapons,
    pub(crate) language: Language,
    pub(crate) characters: Characters,
    pub(crate) weights: Cache<Weights>,
    pub(crate) chats: Cache<Chat>,

    pub(crate) level: Level,
    pub(crate) routes: Routes,
    pub(crate) items: Items,

    pub(crate) inputs: [Input; MAX_CLIENTS],
    pub(crate) chat_states: Handles<ChatState>,
    pub(crate) goal_states: Handles<GoalState>,
    pub(crate) move_states: Handles<MoveState>,
    pub(crate) weapon_states: Handles<Option<PairedWeights>>,
}

impl Library {
    pub fn new(seed: u64) -> Self {
        let variables = Variables::default();
        Self {
            phase: Phase::Down,
            now: 0.0,
            random: Random::new(seed),
            tuning: Tuning::new(&variables),
            variables,
            defines: Vec::new(),
            weapons: Weapons::default(),
            language: Language::default(),
            characters: Characters::default(),
            weights: Cache::default(),
            chats: Cache::default(),
            level: Level::default(),
            routes: Routes::default(),
            items: Items::default(),
            inputs: [Input::default(); MAX_CLIENTS],
            chat_states: Handles::default(),
            goal_states: Handles::default(),
            move_states: Handles::default(),
            weapon_states: Handles::default(),
        }
    }

    pub(crate) fn world<'a>(&'a self, host: &'a dyn Host) -> World<'a> {
        World::new(host, &self.level, self.now)
    }

    pub(crate) fn set_variable(&mut self, name: BString, value: BString) {
        self.variables.set(name, value);
        self.tuning = Tuning::new(&self.variables);
    }

    pub(crate) fn define(&mut self, text: BString) -> bool {
        let is_taken = fragbox_script::is_definition(&text) && self.defines.len() < MAX_DEFINES;
        if is_taken {
            self.defines.push(text);
        }
        is_taken
    }

    #[doc(alias = "BotLibSetup")]
    pub(crate) fn set_up(&mut self, host: &dyn Host) -> Status {
        let (files, variables) = (Files { host, defines: &self.defines }, &self.variables);
        let slots = (variables.number("max_weaponinfo") as usize).min(MAX_WEAPON_SLOTS);
        let weapons = files.parse(variables.text("weaponconfig"), |tokens| Weapons::parse(tokens, slots));
        self.weapons = weapons.ok_or(Failure::WeaponConfig)?;
        self.items =
            Items::new(files.parse(variables.text("itemconfig"), ItemKinds::parse).ok_or(Failure::ItemConfig)?);
        self.language = Language::load(files, variables);
        self.phase = Phase::SetUp;
        Ok(())
    }

    fn require(&self, phase: Phase) -> Status {
        match self.phase {
            present if present >= phase => Ok(()),
            Phase::Down => Err(Failure::NotSetUp),
            _ => Err(Failure::NoMap),
        }
    }

    pub(crate) fn shut_down(&mut self) -> Status {
        self.require(Phase::SetUp)?;
        let random = std::mem::replace(&mut self.random, Random::new(0));
        *self = Self { random, ..Self::new(0) };
        Ok(())
    }

    #[doc(alias = "BotLibLoadMap")]
    pub(crate) fn load_map(&mut self, host: &dyn Host, name: &[u8]) -> Status {
        self.require(Phase::SetUp)?;
        let path = [b"maps/", name, b".aas"].concat();
        let checksum = leading_integer(self.variables.text("sv_mapChecksum"));
        let file = host.read_file(&path).ok_or(AreaFileError::Missing);
        let (areas, status) = match file.and_then(|file| Areas::parse(&file, checksum)) {
            Ok(areas) => (areas, Ok(())),
            Err(error) => {
                host.warn(format_args!("this map is played without bots, since {} {error}", path.escape_bytes()));
                (Areas::default(), Err(failure_of(&error)))
            }
        };
        let map_entities = map_entities::parse(&host.entity_text()).unwrap_or_else(|| {
            host.warn("the map's entity text cannot be read, so bots know of no items");
            Vec::new()
        });
        self.routes = Routes::new(&areas);
        self.level = Level::new(areas, map_entities, Physics::new(&self.variables));
        // They hold the numbers of the last map's links.
        self.move_states.values_mut().for_each(|state| *state = MoveState::default());
        self.phase = if status.is_ok() { Phase::MapLoaded } else { Phase::SetUp };
        self.find_items(host);
        status
    }

    pub(crate) fn find_items(&mut self, host: &dyn Host) {
        let game_type = self.variables.number("g_gametype") as i32;
        self.items.find_in_map(World::new(host, &self.level, self.now), game_type);
    }

    #[doc(alias = "BotLibStartFrame")]
    pub(crate) fn start_frame(&mut self, now: f32) -> Status {
        self.require(Phase::SetUp)?;
        self.now = now;
        self.level.entities.start_frame();
        if self.phase == Phase::MapLoaded {
            self.phase = Phase::Ready;
        }
        Ok(())
    }

    pub(crate) fn update_entity(&mut self, host: &dyn Host, update: &EntityUpdate) -> Status {
        self.require(Phase::MapLoaded)?;
        let is_known = self.level.entities.update(host, update.number, &bytemuck::cast(update.state), self.now);
        if is_known { Ok(()) } else { Err(Failure::BadEntity) }
    }

    /// Serves many calls of `trap_BotLibUpdateEntity` at once.
    pub fn update_entities(&mut self, host: &dyn Host, updates: &[EntityUpdate]) {
        for update in updates {
            _ = self.update_entity(host, update);
        }
    }

    /// Whether files are read once, and not for each bot.
    pub(crate) fn shares_files(&self) -> bool {
        !self.variables.is_on("bot_reloadcharacters")
    }

    pub(crate) fn load_weights(&mut self, host: &dyn Host, name: &[u8]) -> Option<Rc<Weights>> {
        if !self.shares_files() {
            self.weights.clear();
        }
        self.weights.get_or_load(name, || Files { host, defines: &self.defines }.parse(name, Weights::parse))
    }

    pub(crate) fn load_chat(&mut self, host: &dyn Host, file: &[u8], name: &[u8]) -> Option<Rc<Chat>> {
        if !self.shares_files() {
            self.chats.clear();
        }
        let load = || Files { host, defines: &self.defines }.parse(file, |tokens| Chat::parse(tokens, name));
        self.chats.get_or_load(&[file, b"\0", name].concat(), load)
    }
}

fn failure_of(error: &AreaFileError) -> Failure {
    match error {
        AreaFileError::Missing => Failure::NoAreaFile,
        AreaFileError::NotAreas => Failure::NotAnAreaFile,
        AreaFileError::Version(_) | AreaFileError::OtherMap => Failure::WrongAreaFile,
        AreaFileError::NoLinks | AreaFileError::Damaged(_) => Failure::DamagedAreaFile,
    }
}
