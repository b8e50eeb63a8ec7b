//! A look inside the match, for those who watch it, and players without a network, for a mod's tests.

use bstr::{BStr, BString, ByteSlice};
use fragbox_abi::{ClientNum, EntityNum, PlayerState, SharedEntity, UserCmd};
use fragbox_assets::Pak;
use fragbox_console::ModuleName;
use fragbox_hosting::text::quotable;
use fragbox_machine::Input;
use fragbox_protocol::{Info, Words};

use crate::net::{DownloadPolicy, Peer};
use crate::plugins::Loaded;
use crate::settings::{GAME_TYPE, HOSTNAME, SINGLE_PLAYER};
use crate::{Budgets, ModuleOverview, Overview, PlayerOverview, PluginOverview, Server};

const LONGEST_NAME: usize = 64;

impl Server {
    /// It is cheap enough to ask for at every frame.
    pub fn overview(&mut self) -> Overview {
        let clients: Vec<_> = self.clients().collect();
        let players = clients.into_iter().map(|client| self.player_overview(client)).collect();
        let state = self.machine.state();
        let game_type = GAME_TYPE.get(&state.cvars);
        Overview {
            players,
            hostname: quotable(HOSTNAME.get(&state.cvars), 2 * LONGEST_NAME).to_str_lossy().into_owned(),
            map: self.map_name().map(str::to_owned),
            game_type,
            slots: state.max_clients,
            module: self.module().map(ModuleOverview::of),
            previous_module: self.modules.previous().map(ModuleOverview::of),
            faults: self.fault_count(),
            frame_ms: self.settings.frame_ms as u32,
            level_time: self.level_time(),
            server_id: self.level.as_ref().map(|level| level.server_id),
            is_stopped: self.level.as_ref().is_some_and(|level| level.is_stopped),
            is_hidden: game_type == SINGLE_PLAYER,
            last_fault: self.ladder.last_report(),
        }
    }

    fn player_overview(&mut self, client: ClientNum) -> PlayerOverview {
        let score = self.machine.score(client);
        let slot = &self.machine.state().slots[client];
        let name = slot.name()[..slot.name().len().min(LONGEST_NAME)].to_str_lossy().into_owned();
        let ping = (!self.net.is_loading(client)).then_some(slot.ping);
        PlayerOverview { slot: client.index(), name, bot: slot.is_bot, score, ping }
    }

    /// The game's.
    pub fn budgets(&mut self) -> Budgets {
        self.budgets_of(ModuleName::GAME).unwrap_or_default()
    }

    /// `None` if the match has no module of that name.
    pub fn budgets_of(&mut self, module: ModuleName) -> Option<Budgets> {
        let usage = self.machine.usage(module)?;
        Some(Budgets { budgets: usage.budgets().collect(), refusals: usage.refusals() })
    }

    /// The modules that run beside the game: its bot library, and then the plugins.
    pub fn companions(&self) -> impl Iterator<Item = ModuleName> {
        self.machine.companions()
    }

    /// In their order.
    pub fn plugin_overviews(&mut self) -> Vec<PluginOverview> {
        let overview = |plugin: &Loaded| {
            let manifest = plugin.version.module.program.info().manifest.clone().unwrap_or_default();
            PluginOverview {
                name: plugin.name.to_string(),
                version: manifest.version,
                about: manifest.about,
                module: ModuleOverview::of(&plugin.version.module),
                previous_module: plugin.previous.as_ref().map(|previous| ModuleOverview::of(&previous.module)),
                rights: plugin.rights.clone(),
                asks_for: manifest.rights,
                waits_for: plugin.lack.clone(),
                calls: self.machine.calls(plugin.name),
                faults: plugin.faults,
            }
        };
        self.plugins.iter().map(overview).collect()
    }

    /// The pk3s that anyone may be given over HTTP.
    pub fn offered_over_http(&self) -> Vec<Pak> {
        let policy = DownloadPolicy::read(self.machine.cvars());
        let referenced = self.level.iter().flat_map(|level| level.paks.referenced.iter());
        referenced.filter(|pak| policy.offers_over_http(pak)).cloned().collect()
    }

    /// Connects a player and brings it into the world, or gives the reason why not.
    pub fn connect_local(&mut self, userinfo: &[u8]) -> Result<ClientNum, BString> {
        let mut info = Info::parse(userinfo);
        if info.get("ip").is_none() {
            info.set("ip", "localhost").map_err(|error| error.to_string())?;
        }
        let client = self.admit(info, Peer::Local(Vec::new()))?;
        self.step(Input::Begin(client, UserCmd::default()));
        Ok(client)
    }

    /// Whether a slot holds a player that [`Server::connect_local`] made.
    pub fn is_local(&self, client: ClientNum) -> bool {
        self.machine.state().slots[client].is_taken() && matches!(self.net.peers[client.index()], Some(Peer::Local(_)))
    }

    /// Runs one usercmd of a player that [`Server::connect_local`] made.
    pub fn local_usercmd(&mut self, client: ClientNum, usercmd: UserCmd) {
        if self.machine.state().slots[client].is_taken() {
            self.think(client, usercmd);
        }
    }

    /// Runs a client command, `userinfo` and `disconnect` included, with no flood protection.
    pub fn local_command(&mut self, client: ClientNum, line: &[u8]) {
        if self.machine.state().slots[client].is_taken() {
            self.run_client_command(client, &Words::new(line), true);
        }
    }

    /// The server commands that a local player has been sent since this was last asked, but for `cs`.
    pub fn take_local_commands(&mut self, client: ClientNum) -> Vec<BString> {
        match &mut self.net.peers[client.index()] {
            Some(Peer::Local(commands)) => std::mem::take(commands),
            _ => Vec::new(),
        }
    }

    /// The clients that are connected, bots included.
    pub fn clients(&self) -> impl Iterator<Item = ClientNum> {
        self.machine.state().slots.taken().map(|(client, _)| client)
    }

    pub fn userinfo(&self, client: ClientNum) -> &BStr {
        self.machine.state().slots[client].userinfo.as_ref()
    }

    pub fn configstring(&self, index: u16) -> &BStr {
        self.machine.state().configstrings.get(index)
    }

    pub fn player_state(&mut self, client: ClientNum) -> PlayerState {
        self.machine.player(client)
    }

    /// `None` past the count that the game has located.
    pub fn entity(&mut self, number: EntityNum) -> Option<SharedEntity> {
        self.machine.entity(number)
    }

    /// What the game would hand over in a swap. Two matches that give the same bytes are in the same state.
    pub fn saved_state(&mut self) -> Option<Vec<u8>> {
        if !self.module()?.swaps_live() {
            return None;
        }
        self.step(Input::Save)?;
        Some(self.machine.saved_state().to_vec())
    }
}
