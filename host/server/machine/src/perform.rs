//! What each step does, and which modules it calls.

use std::sync::Arc;

use fragbox_abi::UserCmd;
use fragbox_abi::game::GameCall;
use fragbox_abi::plugin::{Hooks, PluginCall};
use fragbox_console::ModuleName;
use fragbox_hosting::files::OpenFiles;
use fragbox_hosting::handover::Reply;
use fragbox_hosting::tape::TapeCursor;
use fragbox_hosting::{Module, Purpose, Running};
use fragbox_sandbox::Rights;
use fragbox_world::World;

use crate::call::Occasion;
use crate::configstrings::{SERVERINFO, SYSTEMINFO};
use crate::modules::{Hosted, ModuleSet, Place};
use crate::step::Failure;
use crate::{Companion, Input, LevelMap, MAX_PLUGINS, Machine, Presence, Start, State, Step, max_clients};

/// Starting, saving, restoring and shutting down may take this many times the usual budget.
const START_UP_FACTOR: u32 = 20;

type Outcome = Result<Reply, Box<Failure>>;

impl Machine {
    pub(crate) fn perform(
        &mut self,
        step: &Step,
        left_out: ModuleSet,
        tape: &mut TapeCursor,
        purpose: Purpose,
    ) -> Outcome {
        // It is lent to the calls, which borrow the rest of the machine.
        let present_map = self.map.take();
        let map = if let Step::Load(map, ..) = step { Some(map) } else { present_map.as_ref() };
        let time_factor = match step {
            Step::Input(Input::Save | Input::Shutdown { .. }) => START_UP_FACTOR,
            Step::Input(_) => 1,
            _ => START_UP_FACTOR,
        };
        // A swap that fails is dropped with no undo, so it must leave no trace in a plugin.
        let is_swap = matches!(step, Step::Swap(_) | Step::Input(Input::Save));
        self.proceedings.begin(if is_swap { left_out.with_every_plugin() } else { left_out }, time_factor);
        let mut occasion = map.map(|map| Occasion { map, tape, purpose });
        let outcome = match (step, &mut occasion) {
            (Step::Input(Input::Cvar(cvar)), _) => {
                self.state.cvars.put(cvar.clone());
                Ok(Reply::Done)
            }
            (Step::Input(Input::Unload), _) => Ok(self.unload()),
            (Step::Add(companion), occasion) => self.add(companion, occasion.as_mut()),
            (Step::Remove(name), occasion) => self.remove(*name, occasion.as_mut()),
            (Step::Input(input), Some(occasion)) => self.call(None, occasion, |call, game| call.input(game, input)),
            (Step::Load(_, module, start), Some(occasion)) => self.load(module, *start, occasion),
            (Step::Swap(module), Some(occasion)) => self.swap(module, occasion),
            (_, None) => Ok(Reply::Done),
        };
        self.map = match (step, &outcome) {
            (Step::Load(map, ..), Ok(_)) => Some(Arc::clone(map)),
            (Step::Input(Input::Unload), _) => None,
            _ => present_map,
        };
        self.changed_by_last_step.clear();
        if self.state.cvars.has_changes() {
            self.changed_by_last_step = self.take_cvar_changes();
        }
        outcome
    }

    fn start_game(&self, module: &Module) -> Result<Running, Box<Failure>> {
        Running::start(module, self.limits().memory_limit).map_err(|fault| Failure::of(ModuleName::GAME, fault))
    }

    fn load(&mut self, module: &Module, start: Start, occasion: &mut Occasion) -> Outcome {
        if self.recovery.has_image()
            && let Some(old) = &mut self.modules.game_mut().running
        {
            old.vacate();
        }
        let mut running = self.start_game(module)?;
        let game = self.modules.game_mut();
        game.files = OpenFiles::default();
        game.account.usage.reset();
        if occasion.purpose == Purpose::Live {
            game.account.disk.start_afresh(&mut self.outside.output);
            game.account.disk.list_inherited_files();
        }
        self.state.begin_level(occasion.map, start);
        let init = GameCall::Init { time: start.time, seed: start.seed, restart: start.restart };
        self.call(Some(&mut running), occasion, |call, guest| {
            if !start.restart {
                call.seed_library(guest, start.seed)?;
            }
            call.enter(guest, init)?;
            call.tell_plugins(guest, Hooks::LEVEL, PluginCall::LevelStarted(start.restart))?;
            Ok(Reply::Done)
        })?;
        self.modules.game_mut().running = Some(running);
        Ok(Reply::Done)
    }

    fn unload(&mut self) -> Reply {
        let game = self.modules.game_mut();
        game.running = None;
        game.files = OpenFiles::default();
        let registry = std::mem::take(&mut self.state.registry);
        self.state = State { registry, ..State::new(std::mem::take(&mut self.state.cvars)) };
        self.state.registry.remove(ModuleName::GAME);
        Reply::Done
    }

    /// Hands the saved state to a new module. Nothing is kept unless all of it succeeds.
    fn swap(&mut self, module: &Module, occasion: &mut Occasion) -> Outcome {
        let mut running = self.start_game(module)?;
        let state = self.state.clone();
        let effects = self.effects.len();
        let files = self.modules.game().files.clone();
        let usage = std::mem::take(&mut self.modules.game_mut().account.usage);
        let outcome = self.call(Some(&mut running), occasion, |call, guest| call.take_over(guest));
        let game = self.modules.game_mut();
        if matches!(outcome, Ok(Reply::Done)) {
            game.running = Some(running);
        } else {
            game.files = files;
            game.account.usage = usage;
            self.state = state;
            self.effects.truncate(effects);
            self.take_cvar_changes();
        }
        outcome
    }

    /// Nothing is kept unless all of it succeeds.
    fn add(&mut self, companion: &Companion, occasion: Option<&mut Occasion>) -> Outcome {
        let Companion { name, module, rights, limits, table, starts_afresh } = companion;
        let is_new = self.modules.place_of_companion(*name).is_none();
        let is_plugin = *name != ModuleName::BOT_LIBRARY;
        if *name == ModuleName::GAME {
            return Ok(Reply::Refused("that name is the game's".into()));
        } else if is_plugin && is_new && self.modules.plugins.count() == MAX_PLUGINS {
            return Ok(Reply::Refused(format!("a match has room for {MAX_PLUGINS} plugins").into()));
        }
        let mut hosted = Hosted::new(Rights::listed(*name, rights.clone()), *limits, self.content().clone());
        hosted.running = Some(Running::start(module, limits.memory_limit).map_err(|fault| Failure::of(*name, fault))?);
        hosted.store.table = table.clone();
        if !is_plugin {
            self.modules.push(hosted);
            return Ok(Reply::Done);
        }
        let Some(occasion) = occasion else { return Ok(Reply::Refused("no map is running".into())) };
        let state = self.state.clone();
        let effects = self.effects.len();
        let outcome = self.call(None, occasion, |call, game| call.seat_plugin(game, Box::new(hosted), *starts_afresh));
        if matches!(outcome, Ok(Reply::Refused(_))) {
            self.state = state;
            self.effects.truncate(effects);
            self.take_cvar_changes();
        }
        outcome
    }

    fn remove(&mut self, name: ModuleName, occasion: Option<&mut Occasion>) -> Outcome {
        let Some(place) = self.modules.place_of_companion(name) else {
            return Ok(Reply::Refused("there is no such module".into()));
        };
        if let (Some(occasion), true) = (occasion, place != Place::LIBRARY) {
            self.call(None, occasion, |call, game| call.stop_plugin(game, place))?;
        }
        if let Some(mut hosted) = self.modules.remove(place) {
            hosted.store.settle(true);
            hosted.account.disk.abandon_open_files(&mut self.outside.output);
        }
        self.state.registry.remove(name);
        Ok(Reply::Done)
    }
}

impl State {
    fn begin_level(&mut self, map: &LevelMap, start: Start) {
        self.time = start.time;
        self.tables = None;
        self.entity_text_read = 0;
        self.world = World::new(&map.collision);
        self.statics = Arc::default();
        self.registry.remove(ModuleName::GAME);
        if !start.restart {
            self.max_clients = max_clients(&self.cvars);
            let old = std::mem::take(&mut self.configstrings);
            // They are about to be rebuilt, and meanwhile keep their room.
            for index in [SERVERINFO, SYSTEMINFO] {
                self.configstrings.set(index, old.get(index));
            }
        }
        for slot in self.slots.iter_mut() {
            // Level time starts again on a new map, and a usercmd from the old one would seem newer than all that follow.
            if !start.restart {
                slot.usercmd = UserCmd::default();
            }
            if slot.is_taken() {
                slot.presence = Presence::Loading;
            }
        }
    }
}
