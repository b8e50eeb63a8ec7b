//! What each step does, and which modules it calls.

use std::sync::Arc;

use fragbox_abi::UserCmd;
use fragbox_abi::game::GameCall;
use fragbox_console::ModuleName;
use fragbox_hosting::files::OpenFiles;
use fragbox_hosting::handover::Reply;
use fragbox_hosting::tape::TapeCursor;
use fragbox_hosting::{Module, Purpose, Running};
use fragbox_module::Image;
use fragbox_sandbox::Rights;
use fragbox_world::World;

use crate::call::Occasion;
use crate::configstrings::{SERVERINFO, SYSTEMINFO};
use crate::modules::{Hosted, ModuleSet, Modules};
use crate::step::Failure;
use crate::{Companion, Input, LevelMap, MAX_MODULES, Machine, Presence, Start, State, Step, max_clients};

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
        let mut occasion = map.map(|map| Occasion { map, tape, purpose, time_factor, left_out });
        let outcome = match (step, &mut occasion) {
            (Step::Input(Input::Cvar(cvar)), _) => {
                self.state.cvars.put(cvar.clone());
                Ok(Reply::Done)
            }
            (Step::Input(Input::Unload), _) => Ok(self.unload()),
            (Step::Add(companion), occasion) => self.add(companion, occasion.as_mut()),
            (Step::Remove(name), _) => Ok(self.remove(*name)),
            (Step::Input(input), Some(occasion)) => self.input(input, left_out, occasion),
            (Step::Load(_, module, start), Some(occasion)) => self.load(module, *start, left_out, occasion),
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

    /// The places of the companions that a step calls.
    fn companions_but(&self, left_out: ModuleSet) -> impl Iterator<Item = usize> + use<> {
        let library = self.modules.place_of(ModuleName::BOT_LIBRARY);
        (Modules::GAME + 1..self.modules.count())
            .filter(move |&place| !left_out.contains(place) && Some(place) != library)
    }

    fn tell_companions(&mut self, command: GameCall, left_out: ModuleSet, occasion: &mut Occasion) -> Outcome {
        for place in self.companions_but(left_out) {
            self.call(place, None, occasion, |call, guest| call.tell(guest, command))?;
        }
        Ok(Reply::Done)
    }

    fn input(&mut self, input: &Input, left_out: ModuleSet, occasion: &mut Occasion) -> Outcome {
        match *input {
            Input::Console(ref words) => {
                let owner = words.first().and_then(|verb| self.modules.place_of(self.owner_of_command(verb)?));
                match owner {
                    Some(place) if left_out.contains(place) => return Ok(Reply::Done),
                    Some(place) => return self.call(place, None, occasion, |call, guest| call.input(guest, input)),
                    None => {}
                }
            }
            Input::Shutdown { restart } => {
                _ = self.tell_companions(GameCall::Shutdown { restart }, left_out, occasion)?
            }
            _ => {}
        }
        let reply = self.call(Modules::GAME, None, occasion, |call, guest| call.input(guest, input))?;
        if let Input::Frame(time) = *input {
            self.tell_companions(GameCall::RunFrame(time), left_out, occasion)?;
        }
        Ok(reply)
    }

    fn start_game(&self, module: &Module) -> Result<Running, Box<Failure>> {
        Running::start(module, self.limits().memory_limit).map_err(|fault| Failure::of(ModuleName::GAME, fault))
    }

    fn load(&mut self, module: &Module, start: Start, left_out: ModuleSet, occasion: &mut Occasion) -> Outcome {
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
        self.call(Modules::GAME, Some(&mut running), occasion, |call, guest| {
            if !start.restart {
                call.seed_library(guest, start.seed)?;
            }
            call.tell(guest, init)
        })?;
        self.tell_companions(init, left_out, occasion)?;
        self.modules.game_mut().running = Some(running);
        Ok(Reply::Done)
    }

    fn unload(&mut self) -> Reply {
        let game = self.modules.game_mut();
        game.running = None;
        game.files = OpenFiles::default();
        self.state = State::new(std::mem::take(&mut self.state.cvars));
        Reply::Done
    }

    /// Hands the saved state to a new module. Nothing is kept unless all of it succeeds.
    fn swap(&mut self, module: &Module, occasion: &mut Occasion) -> Outcome {
        let mut running = self.start_game(module)?;
        let state = self.state.clone();
        let effects = self.effects.len();
        let files = self.modules.game().files.clone();
        let usage = std::mem::take(&mut self.modules.game_mut().account.usage);
        let outcome = self.call(Modules::GAME, Some(&mut running), occasion, |call, guest| call.take_over(guest));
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

    /// With no level to join, the module is first called as the next one starts.
    fn add(&mut self, companion: &Companion, occasion: Option<&mut Occasion>) -> Outcome {
        let Companion { name, module, rights, limits } = companion;
        if self.modules.place_of(*name).is_some() {
            return Ok(Reply::Refused("that name is taken".into()));
        } else if occasion.is_some() && !self.recovery.has_image() {
            return Ok(Reply::Refused("the game's memory cannot be captured, so no fault could be undone".into()));
        } else if self.modules.count() == MAX_MODULES {
            return Ok(Reply::Refused(format!("a match has room for {MAX_MODULES} modules").into()));
        }
        let mut running = Running::start(module, limits.memory_limit).map_err(|fault| Failure::of(*name, fault))?;
        if !running.capture(&mut Image::default()) {
            return Ok(Reply::Refused("its memory cannot be captured, so no fault could be undone".into()));
        }
        let mut hosted = Hosted::new(Rights::listed(*name, rights.clone()), *limits, self.content().clone());
        hosted.running = Some(running);
        self.modules.push(hosted);
        let (Some(occasion), false) = (occasion, *name == ModuleName::BOT_LIBRARY) else { return Ok(Reply::Done) };
        let init = GameCall::Init { time: self.state.time, seed: self.state.time, restart: false };
        let outcome = self.call(self.modules.count() - 1, None, occasion, |call, guest| call.tell(guest, init));
        if outcome.is_err() {
            self.modules.remove(*name);
        }
        outcome
    }

    fn remove(&mut self, name: ModuleName) -> Reply {
        let Some(mut hosted) = self.modules.remove(name) else {
            return Reply::Refused("there is no such module".into());
        };
        hosted.account.disk.abandon_open_files(&mut self.outside.output);
        Reply::Done
    }
}

impl State {
    fn begin_level(&mut self, map: &LevelMap, start: Start) {
        self.time = start.time;
        self.tables = None;
        self.entity_text_read = 0;
        self.world = World::new(&map.collision);
        self.statics = Arc::default();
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
