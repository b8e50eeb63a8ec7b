//! Players without a network, and a look inside the match: what a mod's tests need.

use bstr::{BStr, BString};
use fragbox_abi::{ClientNum, EntityNum, PlayerState, SharedEntity, UserCmd};
use fragbox_protocol::{Info, Words};

use crate::Server;
use crate::game::step::Input;
use crate::net::Peer;

impl Server {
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
        self.game.state.slots[client].is_taken() && matches!(self.net.peers[client.index()], Some(Peer::Local(_)))
    }

    /// Runs one usercmd of a player that [`Server::connect_local`] made.
    pub fn local_usercmd(&mut self, client: ClientNum, usercmd: UserCmd) {
        if self.game.state.slots[client].is_taken() {
            self.think(client, usercmd);
        }
    }

    /// Runs a client command, `userinfo` and `disconnect` included, with no flood protection.
    pub fn local_command(&mut self, client: ClientNum, line: &[u8]) {
        if self.game.state.slots[client].is_taken() {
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
        self.game.state.slots.taken().map(|(client, _)| client)
    }

    pub fn userinfo(&self, client: ClientNum) -> &BStr {
        self.game.state.slots[client].userinfo.as_ref()
    }

    pub fn configstring(&self, index: u16) -> &BStr {
        self.game.state.configstrings.get(index)
    }

    pub fn player_state(&mut self, client: ClientNum) -> PlayerState {
        self.game.player(client)
    }

    /// `None` past the count that the game has located.
    pub fn entity(&mut self, number: EntityNum) -> Option<SharedEntity> {
        self.game.entity(number)
    }

    /// What the game would hand over in a swap. Two matches that give the same bytes are in the same state.
    pub fn saved_state(&mut self) -> Option<Vec<u8>> {
        self.module().filter(|module| module.program.info().swaps_live())?;
        self.step(Input::Save).map(|_| self.game.saved.clone())
    }
}
