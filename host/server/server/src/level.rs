//! Loading and restarting a map.

use std::collections::HashSet;
use std::sync::Arc;

use fragbox_abi::{ClientNum, CvarFlags};
use fragbox_protocol::configstring::MAX_TOTAL;
use fragbox_protocol::entity::Baselines;
use fragbox_protocol::{MAX_BIG_STRING, MAX_STRING};

use crate::Server;
use crate::content::{self, roots};
use crate::game::configstrings::{SERVERINFO, SYSTEMINFO};
use crate::game::step::{Input, Reply, Start, Step};
use crate::game::{LevelMap, Module};
use crate::net::paks::PakList;
use crate::published::{self, info_string};
use crate::rotation::NO_ROTATION;
use crate::sandbox::disk::Disk;
use crate::settings::{self, publish};
use crate::uptime::{Ageing, LATEST_MS};

/// A game settles for some frames of this length before anyone plays it.
const SETTLING_MS: i32 = 100;
/// Baselines only save bytes later. More than this could crowd the configstrings out of a gamestate.
const MAX_BASELINES: usize = 200;

/// The game type that only `spmap` starts, and that strangers cannot join.
pub(crate) const SINGLE_PLAYER: i32 = 2;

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

/// What the clients know of the map being played.
pub(crate) struct Round {
    /// The time of the last frame, whether or not it faulted.
    pub time: i32,
    /// Rises at each load and each restart.
    pub server_id: i32,
    /// The id of the last full load.
    pub load_id: i32,
    pub paks: PakList,
    pub baselines: Arc<Baselines>,
    /// Flips at each load and restart, so that clients do not interpolate across one.
    pub flipped: bool,
    pub bots_enabled: bool,
    pub restart_at: Option<i32>,
    /// The game has faulted too often, and is not being run.
    pub stopped: bool,
    pub ageing: Ageing,
    /// The generation of the cvars from which the info strings were last built.
    info_generation: Option<u64>,
}

impl Server {
    /// False if it fails.
    pub(crate) fn change_map(&mut self, name: &[u8], how: Load) -> bool {
        let outcome = match self.load_map(name, how) {
            Err(cause) if self.pass_over_upload(&cause) => self.load_map(name, how),
            outcome => outcome,
        };
        outcome.map_err(|cause| self.report_failed_map(cause)).is_ok()
    }

    /// Likewise.
    pub(crate) fn reload_map(&mut self) -> bool {
        self.map_name().map(str::to_owned).is_some_and(|name| self.change_map(name.as_bytes(), Load::Again))
    }

    /// If this fails, the running match is as it was.
    fn load_map(&mut self, name: &[u8], how: Load) -> Result<(), String> {
        let old_content = self.game.outside.disk.content.clone();
        let content = Arc::new(old_content.rescan(roots(&self.game.state.cvars)?));
        let known: HashSet<_> = old_content.skipped().iter().map(|old| &old.path).collect();
        content.skipped().iter().filter(|new| !known.contains(&new.path)).for_each(|skipped| self.say(skipped));
        let in_memory = self.game.level.as_ref().filter(|_| how == Load::Again).map(|level| level.map.clone());
        let map = self.maps.load(&content, name).or_else(|cause| in_memory.ok_or(cause))?;
        let starter = self.module_for_map(&content)?;

        self.say(format_args!("------ Server Initialization ------\nServer: {}", map.name));
        let was_running = self.module().map(|old| old.program.info().hash);
        self.end_demos_of_level(false);
        self.shut_game_down(false);
        let origin = self.next_clock_origin();
        let old_origin = std::mem::replace(&mut self.game.outside.clock_origin, origin);
        let time = self.round.as_ref().map_or(self.game.state.cvars.integer("sv_startTime").clamp(0, LATEST_MS), |_| 0);
        let old_disk = std::mem::replace(&mut self.game.outside.disk, Disk::new(content.clone()));
        let server_id = self.next_server_id();
        let feed = self.random.draw();
        self.prepare_cvars(&map, how);
        let paks = PakList::publish(&content, &content::map_path(name)?, feed, &mut self.game);
        if let Err(cause) = self.start_game(map, starter.chosen.module.clone(), time, false) {
            (self.game.outside.disk, self.game.outside.clock_origin) = (old_disk, old_origin);
            return Err(cause);
        }
        self.take_up(starter, was_running);
        let said = self.round.as_mut().map(|old| std::mem::take(&mut old.paks.warnings)).unwrap_or_default();
        paks.warnings.difference(&said).for_each(|warning| self.say(format_args!("warning: {warning}")));
        self.round = Some(Round {
            time,
            server_id,
            load_id: server_id,
            paks,
            baselines: Arc::default(),
            flipped: self.round.as_ref().is_some_and(|old| !old.flipped),
            bots_enabled: self.game.state.cvars.integer("bot_enable") != 0,
            restart_at: None,
            stopped: false,
            ageing: Ageing::default(),
            info_generation: None,
        });
        self.deliver_effects();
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
        self.say("-----------------------------------");
        self.masters.note_news();
        self.look_for_newer_module();
        Ok(())
    }

    /// Starts the same map again, with everyone still in it. If this fails, the running match is as it was.
    pub(crate) fn restart_map(&mut self, module: Module) -> Result<(), String> {
        let (Some(level), Some(round)) = (&self.game.level, &self.round) else {
            return Err("no map is running".to_owned());
        };
        let (map, time) = (level.map.clone(), round.time);
        self.shut_game_down(true);
        let server_id = self.next_server_id();
        self.start_game(map, module, time, true)?;
        if let Some(round) = &mut self.round {
            (round.server_id, round.flipped, round.restart_at, round.stopped) =
                (server_id, !round.flipped, None, false);
            round.bots_enabled = self.game.state.cvars.integer("bot_enable") != 0;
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
        let cvars = &self.game.state.cvars;
        let Some(level) = &self.game.level else { return };
        let is_pending = |name| cvars.get(name).is_some_and(|cvar| cvar.latched.is_some());
        if ["g_gametype", "sv_maxclients"].into_iter().any(is_pending) {
            self.say("variable change -- restarting.");
            self.reload_map();
        } else if self.is_level_old() {
            self.reload_map();
        } else if let Err(cause) = self.restart_map(level.module.clone()) {
            self.say(cause);
        }
    }

    /// What the shutdown asks for is held back, since a load that fails takes it back.
    fn shut_game_down(&mut self, restart: bool) {
        if let Err(incident) = self.game.apply(Step::Input(Input::Shutdown { restart })) {
            self.report_fault(*incident, "going on without it");
        }
    }

    fn start_game(&mut self, map: Arc<LevelMap>, module: Module, time: i32, restart: bool) -> Result<(), String> {
        let start = Start { time, seed: self.random.draw() & i32::MAX, restart };
        let heading = format!("Can't start {} with {}", map.name, module.origin);
        self.ladder.forget_frames();
        self.fit_bots_to(&module);
        let handover = self.begin_handover(&module);
        let Err(incident) = self.game.apply(Step::Load(map, module, start)) else {
            if let Some(handover) = handover {
                self.finish_handover(handover);
            }
            return Ok(());
        };
        self.module().cloned().inspect(|old| self.fit_bots_to(old));
        let cause = match incident.fault.reason_for_declining() {
            Some(reason) => format!("{heading}: {reason}"),
            None => {
                let cause = format!("{heading}: {}", incident.fault);
                self.report_fault(*incident, "the map does not change");
                cause
            }
        };
        // A waiting value may be the cause, and would then fail every later map too.
        let cvars = &mut self.game.state.cvars;
        for handle in cvars.handles().filter(|_| self.round.is_some()) {
            if cvars[handle].latched.is_some() {
                cvars.edit(handle, |cvar| cvar.latched = None);
                self.game.outside.output.line(format_args!("{} keeps its present value.", cvars[handle].name));
            }
        }
        Err(cause)
    }

    fn next_server_id(&mut self) -> i32 {
        // A client of an earlier run on this port must not find its old id current.
        let id = match &self.round {
            Some(round) => round.server_id + 1,
            None => self.game.state.cvars.integer("sv_serverid").max(self.random.draw() & 0xFF_FFFF) + 1,
        };
        publish(&mut self.game.state.cvars, "sv_serverid", id.to_string());
        id
    }

    fn prepare_cvars(&mut self, map: &LevelMap, how: Load) {
        let slots_in_use = self.game.state.slots.taken().last().map_or(0, |(client, _)| client.index() + 1);
        let cvars = &mut self.game.state.cvars;
        let cheats = match how {
            Load::Again => cvars.integer("sv_cheats") != 0,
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
            for (name, value) in [("g_gametype", SINGLE_PLAYER), ("g_doWarmup", 0), ("sv_maxclients", 8)] {
                publish(cvars, name, value.to_string());
            }
        } else if how != Load::Again && cvars.integer("g_gametype") == SINGLE_PLAYER {
            publish(cvars, "g_gametype", "0");
        }
        if how != Load::Again {
            publish(cvars, "nextmap", NO_ROTATION);
        }
        publish(cvars, "sv_maxclients", settings::max_clients(cvars).max(slots_in_use).to_string());
        publish(cvars, "sv_cheats", if cheats { "1" } else { "0" });
        publish(cvars, "mapname", &map.name);
        publish(cvars, "sv_mapChecksum", map.collision.checksum().to_string());
        publish(cvars, "sv_running", "1");
        if cvars.text("g_dialect").is_empty() {
            publish(cvars, "g_dialect", content::dialect(&self.game.outside.disk.content, cvars.text("com_basegame")));
        }
    }

    fn settle(&mut self, frames: usize, with_bots: bool) {
        for _ in 0..frames {
            let Some(round) = &mut self.round else { return };
            let (time, with_bots) = (round.time, with_bots && round.bots_enabled);
            round.time = time.wrapping_add(SETTLING_MS);
            self.step(Input::Frame(time));
            if with_bots {
                self.step(Input::BotFrame);
            }
        }
    }

    fn take_baselines(&mut self) {
        let scene = self.game.scene();
        let states = scene.states().iter().filter(|state| state.number != 0).take(MAX_BASELINES);
        self.round.iter_mut().for_each(|round| round.baselines = Arc::new(states.clone().copied().collect()));
    }

    /// The new game has not heard of them yet.
    fn forget_bots(&mut self) {
        let bots: Vec<_> = self.game.state.slots.taken().filter(|(_, slot)| slot.is_bot).map(|(bot, _)| bot).collect();
        for client in bots {
            self.step(Input::Drop { client, reason: "was kicked".into(), tell_game: false });
        }
    }

    /// Tells a fresh game of the clients that were kept.
    fn readmit_clients(&mut self, restart: bool) {
        for client in ClientNum::all() {
            if !self.game.state.slots[client].is_taken() {
                continue;
            }
            if restart {
                self.net.announce_restart(client);
            } else if self.net.connection(client).is_some() {
                self.offer_demo(client);
            }
            match self.step(Input::Reconnect(client)) {
                Some(Reply::Refused(reason)) => self.drop_client(client, &reason),
                None => self.drop_client(client, b"could not be taken into the new game"),
                Some(Reply::Done) if self.net.is_loading(client) => {}
                Some(Reply::Done) => {
                    if self.step(Input::Begin(client, self.game.state.slots[client].usercmd)).is_none() {
                        self.net.retry_entry(client);
                    }
                }
            }
        }
    }

    /// Brings configstrings 0 and 1 up to date with the cvars.
    pub(crate) fn refresh_info_strings(&mut self) {
        self.game.settle_cvars();
        let generation = Some(self.game.cvar_generation);
        let Some(round) = self.round.as_mut().filter(|round| round.info_generation != generation) else { return };
        round.info_generation = generation;
        let is_pure = round.paks.is_pure();
        self.prepare_info_strings();
        for (index, flag, limit) in
            [(SYSTEMINFO, CvarFlags::SYSTEMINFO, MAX_BIG_STRING), (SERVERINFO, CvarFlags::SERVERINFO, MAX_STRING)]
        {
            let state = &self.game.state;
            let room = MAX_TOTAL.saturating_sub(state.configstrings.bytes_without(index) + 1);
            let mut limit = limit.min(room);
            let info = loop {
                let mut info = info_string(&state.cvars, flag, limit);
                if index == SYSTEMINFO {
                    // A change of sv_pure waits for the next map, as the lists of pk3s do.
                    _ = info.set_display("sv_pure", i32::from(is_pure));
                }
                let is_unchanged = state.configstrings.get(index) == info.as_bstr();
                if is_unchanged
                    || index != SYSTEMINFO
                    || limit < MAX_STRING
                    || state.configstrings.would_fit_a_message(index, info.as_ref())
                {
                    break info;
                }
                limit = limit.min(info.as_bstr().len()) * 15 / 16;
            };
            let left_out = published::left_out(&state.cvars, flag, &info);
            if state.configstrings.get(index) != info.as_bstr() {
                self.step(Input::Configstring(index, info.into()));
            }
            left_out.into_iter().for_each(|line| self.note_once(line));
        }
    }
}
