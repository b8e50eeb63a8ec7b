//! Loading and restarting a map.

use std::collections::HashSet;
use std::sync::Arc;

use fragbox_abi::{ClientNum, CvarFlags};
use fragbox_assets::SearchPath;
use fragbox_console::{Author, Cvars, ModuleName, Source};
use fragbox_hosting::setup::{BASE_FOLDER, BadFolder, roots};
use fragbox_hosting::{LoadError, Module};
use fragbox_machine::configstrings::{SERVERINFO, SYSTEMINFO};
use fragbox_machine::{Input, LevelMap, MapError, Reply, Start, Step, max_clients};
use fragbox_module::Fault;
use fragbox_protocol::SnapshotFlags;
use fragbox_protocol::entity::Baselines;

use crate::modules::note_need_of_rcon_password;
use crate::modules::note_wanted_rights;
use crate::net::paks::PakList;
use crate::rotation::NO_ROTATION;
use crate::settings::{
    BOTS_ENABLED, CHEATS, DIALECT, DO_WARMUP, GAME_TYPE, MAP_CHECKSUM, MAP_NAME, MAX_CLIENTS, NEXT_MAP, RUNNING,
    SERVER_ID, SINGLE_PLAYER, START_TIME,
};
use crate::uptime::{Ageing, LATEST_MS, OLD_MS};
use crate::{Event, Server, dialect, published};

/// A game settles for some frames of this length before anyone plays it.
const SETTLING_MS: i32 = 100;
/// Baselines only save bytes later. More than this could crowd the configstrings out of a gamestate.
const MAX_BASELINES: usize = 200;

/// The ways to load a map.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Load {
    Plain,
    WithCheats,
    SinglePlayer {
        cheats: bool,
    },
    /// The running map, which to the players is a restart: the cheats and the rotation stay as they are.
    Again,
}

/// Why a map did not start. The running match is then as it was.
#[derive(Debug, thiserror::Error)]
pub enum LevelError {
    #[error(transparent)]
    Folder(#[from] BadFolder),
    #[error(transparent)]
    Map(#[from] MapError),
    #[error("Can't load the game: {0}")]
    Game(#[from] LoadError),
    #[error("Can't start {map} with {origin}: {}", fault.reason_for_declining().map_or(fault.to_string(), str::to_owned))]
    Start { map: String, origin: Arc<str>, fault: Fault },
    #[error("no map is running")]
    NoMap,
}

/// What the clients know of the map being played.
pub(crate) struct LoadedLevel {
    /// The time of the last frame, whether or not it faulted.
    pub time: i32,
    /// Rises at each load and each restart. Clients repeat it, which shows whether their input is for this level.
    pub server_id: i32,
    /// The id of the last full load.
    pub load_id: i32,
    pub paks: PakList,
    pub baselines: Arc<Baselines>,
    /// Flips at each load and restart, so that clients do not interpolate across one.
    flipped: bool,
    pub bots_enabled: bool,
    pub restart_at: Option<i32>,
    /// The game has faulted too often, and is not being run.
    pub is_stopped: bool,
    pub ageing: Ageing,
    /// The generation of the cvars from which the info strings were last built.
    info_generation: Option<u64>,
}

impl LoadedLevel {
    pub fn new(time: i32, server_id: i32, paks: PakList) -> Self {
        Self {
            time,
            server_id,
            load_id: server_id,
            paks,
            baselines: Arc::default(),
            flipped: false,
            bots_enabled: false,
            restart_at: None,
            is_stopped: false,
            ageing: Ageing::default(),
            info_generation: None,
        }
    }

    pub fn snapshot_flags(&self) -> SnapshotFlags {
        if self.flipped { SnapshotFlags::SERVER_COUNT } else { SnapshotFlags::empty() }
    }
}

/// Makes the waiting values count, and sets what a new map sets.
fn prepare_cvars(cvars: &mut Cvars, map: &LevelMap, how: Load, slots_in_use: usize) {
    let cheats = match how {
        Load::Again => CHEATS.get(cvars),
        _ => matches!(how, Load::WithCheats | Load::SinglePlayer { cheats: true }),
    };
    for handle in cvars.handles() {
        if !cvars[handle].name.starts_with(b"net_") {
            cvars.apply_latched(handle);
        }
        if !cheats && cvars[handle].flags.contains(CvarFlags::CHEAT) {
            cvars.reset(handle);
        }
    }
    if let Load::SinglePlayer { .. } = how {
        GAME_TYPE.publish(cvars, SINGLE_PLAYER);
        DO_WARMUP.publish(cvars, false);
        MAX_CLIENTS.publish(cvars, 8);
    } else if how != Load::Again && GAME_TYPE.get(cvars) == SINGLE_PLAYER {
        GAME_TYPE.publish(cvars, 0);
    }
    if how != Load::Again {
        NEXT_MAP.publish(cvars, NO_ROTATION);
    }
    MAX_CLIENTS.publish(cvars, max_clients(cvars).max(slots_in_use) as i32);
    CHEATS.publish(cvars, cheats);
    MAP_NAME.publish(cvars, &map.name);
    MAP_CHECKSUM.publish(cvars, map.collision.checksum());
    RUNNING.publish(cvars, true);
}

impl Server {
    /// False if it fails.
    pub(crate) fn change_map(&mut self, name: &[u8], how: Load) -> bool {
        let mut outcome = self.load_map(name, how);
        if let Err(cause) = &outcome
            && self.modules.pass_over_upload()
        {
            self.machine.output().warn(Source::Swap, format_args!("{cause}; trying without the upload"));
            outcome = self.load_map(name, how);
        }
        let Err(cause) = outcome else { return true };
        self.report_failed_map(cause);
        false
    }

    /// Likewise.
    pub(crate) fn reload_map(&mut self) -> bool {
        self.map_name().map(str::to_owned).is_some_and(|name| self.change_map(name.as_bytes(), Load::Again))
    }

    /// Looks at the game folders again, since the operator may have added pk3s or named another mod.
    fn rescan(&mut self) -> Result<Arc<SearchPath>, BadFolder> {
        let old = self.machine.content().clone();
        let content = old.rescan(roots(self.machine.cvars())?);
        let known: HashSet<_> = old.skipped().iter().map(|skipped| &skipped.path).collect();
        for skipped in content.skipped().iter().filter(|skipped| !known.contains(&skipped.path)) {
            self.report(crate::Level::Warning, Source::Files, skipped);
        }
        Ok(Arc::new(content))
    }

    #[doc(alias = "SV_SpawnServer")]
    fn load_map(&mut self, name: &[u8], how: Load) -> Result<(), LevelError> {
        let content = self.rescan()?;
        let map = match (self.maps.load(&content, name), self.machine.map()) {
            (Err(_), Some(in_memory)) if how == Load::Again => in_memory.clone(),
            (loaded, _) => loaded?,
        };
        let was_running = self.module().map(Module::hash);
        let starter = self.modules.starter(&content, was_running.is_some(), self.machine.output())?;
        let module = starter.chosen.module.clone();
        if module.program.info().is_plugin() {
            return Err(LoadError::Plugin(module.origin).into());
        }
        let map_path = LevelMap::path(name)?;

        self.machine
            .output()
            .info(Source::Map, format_args!("------ Server Initialization ------\nServer: {}", map.name));
        self.demos.end_level(&mut self.machine);
        self.shut_game_down(false);
        let old_surroundings = self.machine.move_to(content.clone());
        let time = if self.level.is_some() { 0 } else { START_TIME.get(self.machine.cvars()).clamp(0, LATEST_MS) };
        let server_id = self.next_server_id();
        let slots_in_use = self.clients().last().map_or(0, |client| client.index() + 1);
        let cvars = self.machine.cvars_mut();
        prepare_cvars(cvars, &map, how, slots_in_use);
        if DIALECT.get(cvars).is_empty() {
            DIALECT.publish(cvars, dialect::of(&content, &*self.storage, BASE_FOLDER.get(cvars)));
        }
        let paks = PakList::publish(&content, &map_path, self.random.draw(), cvars);
        if let Err(cause) = self.start_game(map, module.clone(), time, false) {
            self.machine.move_back(old_surroundings);
            return Err(cause);
        }

        let (state, output) = self.machine.state_and_output();
        if was_running != Some(module.hash()) {
            output.info(Source::Swap, format_args!("Game module: {} ({})", module.origin, module.hash()));
            note_wanted_rights(&module, &state.cvars, output);
        }
        self.events.extend(self.modules.take_up(starter, &content, self.now, output).map(Event::Retired));
        let old = self.level.take();
        for warning in &paks.warnings {
            if !old.as_ref().is_some_and(|old| old.paks.warnings.contains(warning)) {
                output.warn(Source::Files, warning);
            }
        }
        self.level = Some(LoadedLevel {
            flipped: old.is_some_and(|old| !old.flipped),
            bots_enabled: BOTS_ENABLED.get(&state.cvars),
            ..LoadedLevel::new(time, server_id, paks)
        });
        self.begin_play(how);
        Ok(())
    }

    /// Takes a game that has just loaded a map to where the clients can come in.
    fn begin_play(&mut self, how: Load) {
        self.deliver_effects();
        self.rotation.chosen_next = None;
        self.start_waiting_plugins();
        self.settle(3, true);
        // Only now, so that what the old game said in parting and the new one in starting reaches the clients.
        self.net.leave_level(self.now);
        self.take_baselines();
        if !matches!(how, Load::Plain | Load::Again) {
            self.forget_bots();
        }
        self.readmit_clients(false);
        self.settle(1, true);
        self.refresh_info_strings();
        self.machine.output().info(Source::Map, "-----------------------------------");
        self.masters.note_news();
        self.look_for_newer_module();
    }

    /// Starts the same map again, with everyone still in it. No client needs a gamestate for that, or loads anything.
    #[doc(alias = "SV_MapRestart_f")]
    pub(crate) fn restart_map(&mut self, module: Module) -> Result<(), LevelError> {
        let map = self.machine.map().cloned().ok_or(LevelError::NoMap)?;
        self.shut_game_down(true);
        let server_id = self.next_server_id();
        self.start_game(map, module, self.level_time(), true)?;
        if let Some(level) = &mut self.level {
            level.server_id = server_id;
            level.flipped = !level.flipped;
            level.restart_at = None;
            level.is_stopped = false;
            level.bots_enabled = BOTS_ENABLED.get(self.machine.cvars());
        }
        // Until a client hears of the new id, its input is ignored.
        self.refresh_info_strings();
        self.deliver_effects();
        self.settle(3, false);
        self.demos.push_command(None, b"map_restart\n");
        self.readmit_clients(true);
        self.settle(1, false);
        Ok(())
    }

    /// The `map_restart` that players and operators ask for.
    pub(crate) fn restart_as_asked(&mut self) {
        let Some(module) = self.module().cloned() else { return };
        let needing_a_load = [GAME_TYPE, MAX_CLIENTS].map(|setting| setting.cvar(self.machine.cvars()));
        if needing_a_load.into_iter().flatten().any(|cvar| cvar.latched.is_some()) {
            self.machine.output().info(Source::Map, "variable change -- restarting.");
            self.reload_map();
        } else if self.level_time() >= OLD_MS {
            self.reload_map();
        } else if let Err(cause) = self.restart_map(module) {
            self.machine.output().error(Source::Map, cause);
        }
    }

    /// What the shutdown asks for is held back, since a load that fails takes it back.
    fn shut_game_down(&mut self, restart: bool) {
        if let Err(incident) = self.apply(Step::Input(Input::Shutdown { restart })) {
            self.report_fault(*incident, "going on without it");
        }
    }

    fn start_game(&mut self, map: Arc<LevelMap>, module: Module, time: i32, restart: bool) -> Result<(), LevelError> {
        let start = Start { time, seed: self.random.draw() & i32::MAX, restart };
        self.ladder.forget_frames();
        if restart {
            self.fit_bots_to(&module);
        } else {
            self.renew_bot_library(&module);
        }
        let old = self.module().cloned();
        let is_newcomer = self.modules.is_swapping || old.as_ref().is_none_or(|old| old.hash() != module.hash());
        let replaces_old = is_newcomer && old.is_some();
        // This comes between the shutdown and the load, so that a load that fails takes it back.
        if replaces_old {
            self.planted_in_rotation().take_back(self.machine.cvars_mut());
        }
        self.open_games_store(&module);
        let old_effects = self.machine.effects().len();
        let cvars_before = self.machine.cvars().clone();
        let Err(incident) = self.apply(Step::Load(map.clone(), module.clone(), start)) else {
            if is_newcomer {
                self.modules.cvars_at_arrival = cvars_before;
                let context = self.machine.context(Author::Operator);
                note_need_of_rcon_password(&module, context.cvars, context.output);
            }
            if replaces_old {
                self.machine.drop_games_commands_among_first(old_effects);
                self.drop_games_commands();
            }
            self.forget_deeds_of(ModuleName::GAME);
            self.note_lacking_services();
            return Ok(());
        };
        if let Some(old) = &old {
            self.fit_bots_to(old);
        }
        let fault = incident.fault.clone();
        if fault.reason_for_declining().is_none() {
            self.report_fault(*incident, "the map does not change");
        }
        if self.level.is_some() {
            self.drop_latched_values();
        }
        Err(LevelError::Start { map: map.name.clone(), origin: module.origin, fault })
    }

    /// For when the game has gone, with its state.
    pub(crate) fn drop_games_commands(&mut self) {
        self.buffer.drop_text_of(Author::GAME);
        self.rotation.settle();
    }

    /// A waiting value may be why a map has failed, and would then fail every later map too.
    fn drop_latched_values(&mut self) {
        let context = self.machine.context(Author::Operator);
        for handle in context.cvars.handles() {
            if context.cvars[handle].latched.is_some() {
                context.cvars.edit(handle, |cvar| cvar.latched = None);
                context
                    .output
                    .info(Source::Settings, format_args!("{} keeps its present value.", context.cvars[handle].name));
            }
        }
    }

    fn next_server_id(&mut self) -> i32 {
        // A client of an earlier run on this port must not find its old id current.
        let id = match &self.level {
            Some(level) => level.server_id + 1,
            None => SERVER_ID.get(self.machine.cvars()).max(self.random.draw() & 0xFF_FFFF) + 1,
        };
        SERVER_ID.publish(self.machine.cvars_mut(), id);
        id
    }

    /// Runs frames with nobody there, in which items fall to the floor and doors find their places.
    fn settle(&mut self, frames: usize, with_bots: bool) {
        for _ in 0..frames {
            let Some(level) = &mut self.level else { return };
            let time = level.time;
            let with_bots = with_bots && level.bots_enabled;
            level.time = time.wrapping_add(SETTLING_MS);
            self.step(Input::Frame(time));
            if with_bots {
                self.step(Input::BotFrame);
            }
        }
    }

    #[doc(alias = "SV_CreateBaseline")]
    fn take_baselines(&mut self) {
        let scene = self.machine.scene();
        if let Some(level) = &mut self.level {
            let states = scene.states().iter().filter(|state| state.number != 0).take(MAX_BASELINES);
            level.baselines = Arc::new(states.copied().collect());
        }
    }

    /// The new game has not heard of them yet.
    fn forget_bots(&mut self) {
        let bots: Vec<_> =
            self.machine.state().slots.taken().filter(|(_, slot)| slot.is_bot).map(|(bot, _)| bot).collect();
        for client in bots {
            self.step(Input::Drop { client, reason: "was kicked".into(), tell_game: false });
        }
    }

    /// Tells a fresh game of the clients that were kept.
    fn readmit_clients(&mut self, restart: bool) {
        for client in ClientNum::all() {
            if !self.machine.state().slots[client].is_taken() {
                continue;
            }
            if restart {
                self.net.announce_restart(client);
            } else if self.net.connection(client).is_some() {
                self.demos.offer(client, self.machine.cvars());
            }
            match self.step(Input::Reconnect(client)) {
                Some(Reply::Refused(reason)) => self.drop_client(client, &reason),
                None => self.drop_client(client, b"could not be taken into the new game"),
                Some(Reply::Done) if self.net.is_loading(client) => {}
                Some(Reply::Done) => {
                    if self.step(Input::Begin(client, self.machine.state().slots[client].usercmd)).is_none() {
                        self.net.retry_entry(client);
                    }
                }
            }
        }
    }

    /// Brings configstrings 0 and 1 up to date, if a cvar has changed.
    pub(crate) fn refresh_info_strings(&mut self) {
        self.settle_cvars();
        if self.level.as_ref().is_some_and(|level| level.info_generation != Some(self.machine.cvar_generation())) {
            self.rebuild_info_strings();
        }
    }

    pub(crate) fn rebuild_info_strings(&mut self) {
        self.settle_cvars();
        let Some(level) = &mut self.level else { return };
        level.info_generation = Some(self.machine.cvar_generation());
        let is_pure = level.paks.is_pure();
        let preparation = published::prepare(self.machine.state());
        for refusal in &preparation.refusals {
            self.refuse_game(refusal);
        }
        for (index, text) in preparation.changes {
            self.step(Input::Configstring(index, text));
        }
        for index in [SYSTEMINFO, SERVERINFO] {
            let (info, notes) = published::build(self.machine.state(), index, is_pure);
            if self.machine.state().configstrings.get(index) != info.as_bstr() {
                self.step(Input::Configstring(index, info.into()));
            }
            for note in notes {
                self.machine.output().note_once(Source::Settings, note);
            }
        }
    }
}
