//! What a connected client sends.

use std::net::SocketAddr;
use std::ops::ControlFlow;
use std::time::Duration;

use bstr::{BString, ByteSlice};
use fragbox_abi::{ClientNum, UserCmd};
use fragbox_machine::Input;
use fragbox_protocol::usercmd::Key;
use fragbox_protocol::{ClientHeader, ClientOp, ClientReader, Info, Words, info, oob, qport_of};

use super::allowance::Work;
use super::connection::Stage;
use super::download::{Download, DownloadPolicy, Progress};
use super::gamestate::Gamestate;
use crate::Server;

const FLOOD_INTERVAL: Duration = Duration::from_secs(1);

/// How much of a message is acted on.
#[derive(Clone, Copy)]
enum Reading {
    Whole,
    /// It was written for an earlier map or before a restart. The client will repeat its commands.
    Outdated,
}

impl Server {
    pub(crate) fn receive(&mut self, from: SocketAddr, datagram: &[u8]) {
        if oob::body(datagram).is_some() {
            self.answer_request(from, datagram);
        } else if let Some(&client) = qport_of(datagram).and_then(|qport| self.net.routes.get(&(from.ip(), qport))) {
            self.receive_message(client, from, datagram);
        }
    }

    fn receive_message(&mut self, client: ClientNum, from: SocketAddr, datagram: &[u8]) {
        let mut payload = std::mem::take(&mut self.net.payload);
        if let Some(connection) = self.net.connection_mut(client)
            && let Ok(Some(message)) = connection.channel.receive(datagram, |number| connection.reliable.text(number))
        {
            payload.clear();
            payload.extend_from_slice(message.payload);
            connection.address = from;
            if let Ok(reader) = ClientReader::new(&payload) {
                self.read_message(client, reader);
            }
        }
        self.net.payload = payload;
    }

    #[doc(alias = "SV_ExecuteClientMessage")]
    fn read_message(&mut self, client: ClientNum, mut reader: ClientReader) {
        let header = reader.header();
        let Some((reading, key)) = self.accept_header(client, header) else { return };
        while let Ok(Some(operation)) = reader.next_op(key) {
            match (operation, reading) {
                (ClientOp::Command(number, text), Reading::Whole) => {
                    if self.receive_command(client, number, text).is_break() {
                        return;
                    }
                }
                (ClientOp::Move { delta, usercmds }, Reading::Whole) => {
                    self.receive_move(client, delta.then_some(header.message_ack), usercmds)
                }
                // A client says this once and is gone, so it cannot wait until the client has caught up.
                (ClientOp::Command(_, text), Reading::Outdated) if text == "disconnect" => {
                    self.drop_client(client, b"disconnected")
                }
                (_, Reading::Outdated) => {}
            }
            if !self.machine.state().slots[client].is_taken() {
                return;
            }
        }
    }

    /// Gives how much of the message counts and the key for its usercmds, or `None` if it is to be ignored.
    fn accept_header(&mut self, client: ClientNum, header: ClientHeader) -> Option<(Reading, Key)> {
        let level = self.level.as_ref()?;
        let connection = self.net.connection_mut(client)?;
        let is_honest = (0..connection.channel.next_sequence()).contains(&header.message_ack)
            && connection.reliable.acknowledge(header.command_ack, self.now);
        if !is_honest || connection.stage == Stage::Zombie {
            return None;
        }
        connection.patience.note_message(self.now);
        connection.note_acknowledged(header.message_ack, self.now);
        connection.gamestate.note_acknowledged(header.message_ack, connection.channel.has_waiting(), self.now);
        let key = Key::new(level.paks.feed, header.message_ack, connection.reliable.text(header.command_ack));
        let has_this_map = (level.load_id..=level.server_id).contains(&header.server_id);
        let reading = match connection.stage {
            Stage::Active if header.server_id == level.server_id => Reading::Whole,
            // Its input is from before a restart, of which a command is about to tell it.
            Stage::Active => Reading::Outdated,
            // A download outlives the map that it began on, so its commands count whatever their id.
            _ if connection.is_downloading() => Reading::Whole,
            _ if connection.gamestate.is_due(header.message_ack, has_this_map) => {
                self.send_gamestate(client);
                Reading::Outdated
            }
            // An id from before a restart will do: it cannot run the command with the new one before it has entered.
            Stage::Primed if has_this_map => Reading::Whole,
            _ => Reading::Outdated,
        };
        Some((reading, key))
    }

    /// Breaks if the rest of the message has to wait. The client repeats whatever is not acknowledged.
    #[doc(alias = "SV_ClientCommand")]
    fn receive_command(&mut self, client: ClientNum, number: i32, text: BString) -> ControlFlow<()> {
        let Some(connection) = self.net.connection_mut(client) else { return ControlFlow::Break(()) };
        if number <= connection.last_command.0 {
            return ControlFlow::Continue(());
        } else if number - 1 > connection.last_command.0 {
            self.drop_client(client, b"Lost reliable commands");
            return ControlFlow::Break(());
        }
        let words = Words::new(&text);
        if matches!(words.word(0).as_bytes(), b"download" | b"cp")
            && !connection.allowances.take(Work::Request, self.now)
        {
            return ControlFlow::Break(());
        }
        // As on ioq3ded, a command of any kind starts the wait again, even one that is discarded.
        let is_flood =
            connection.last_command_at.replace(self.now).is_some_and(|last| self.now < last + FLOOD_INTERVAL);
        let may_reach_game = match connection.stage {
            Stage::Active => !(is_flood && self.settings.flood_protect),
            stage => stage == Stage::Primed,
        };
        connection.last_command = (number, text);
        self.run_client_command(client, &words, may_reach_game);
        ControlFlow::Continue(())
    }

    #[doc(alias = "SV_ExecuteClientCommand")]
    pub(crate) fn run_client_command(&mut self, client: ClientNum, words: &Words, may_reach_game: bool) {
        match words.word(0).as_bytes() {
            b"userinfo" => self.change_userinfo(client, words.word(1)),
            b"disconnect" => self.drop_client(client, b"disconnected"),
            b"cp" => self.judge_purity(client, words),
            b"vdr" => self.net.update(client, |it| it.is_pure = false),
            b"download" => self.start_download(client, words.word(1)),
            b"nextdl" => self.acknowledge_block(client, words.number(1)),
            b"stopdl" => self.net.update(client, |it| it.download = None),
            b"donedl" if self.net.is_loading(client) => self.finish_downloads(client),
            b"donedl" | b"voip" | b"" => {}
            _ if may_reach_game && self.takes_input() && self.allows_command(client) => {
                let words = words.for_game();
                let concealed =
                    self.machine.state().registry.players_order(&words).and_then(|it| self.plugins.conceal(it));
                self.step(Input::Command(client, concealed.map_or(words, |(words, _)| words)));
            }
            _ => {}
        }
    }

    fn start_download(&mut self, client: ClientNum, name: &[u8]) {
        if let Some(connection) = self.net.connection_mut(client).filter(|it| it.stage != Stage::Active) {
            let policy = DownloadPolicy::read(self.machine.cvars());
            connection.download = Some(Download::begin(name, &connection.offered, policy, self.now));
        }
    }

    fn acknowledge_block(&mut self, client: ClientNum, block: i32) {
        let Some(connection) = self.net.connection_mut(client) else { return };
        let Some(Download::Sending(transfer)) = &mut connection.download else { return };
        match transfer.window.acknowledge(block, self.now) {
            Progress::OutOfOrder => return self.drop_client(client, b"broken download"),
            Progress::Finished => connection.download = None,
            Progress::Further => {}
        }
        connection.patience.note_progress(self.now);
        self.net.send_blocks(client, self.settings.download_rate, self.now);
    }

    #[doc(alias = "SV_DoneDownload_f")]
    fn finish_downloads(&mut self, client: ClientNum) {
        self.net.update(client, |it| {
            it.download = None;
            it.gamestate = Gamestate::OwedAgain;
        });
        self.send_gamestate(client);
    }

    /// Spends from a client's allowance. A local player has no limits.
    fn allows(&mut self, client: ClientNum, work: Work) -> bool {
        self.net.connection_mut(client).is_none_or(|it| it.allowances.take(work, self.now))
    }

    fn allows_command(&mut self, client: ClientNum) -> bool {
        self.allows(client, if self.net.is_loading(client) { Work::EarlyCommand } else { Work::Command })
    }

    #[doc(alias = "SV_UpdateUserinfo_f")]
    fn change_userinfo(&mut self, client: ClientNum, text: &[u8]) {
        let mut userinfo = Info::parse(text);
        let address = match self.net.connection(client) {
            Some(connection) => connection.address.ip().to_canonical().to_string().into(),
            None => BString::from(info::get(&self.machine.state().slots[client].userinfo, "ip").unwrap_or_default()),
        };
        let handicap_is_bad = userinfo.number("handicap").is_some_and(|handicap| !(1..=100).contains(&handicap));
        if userinfo.set("ip", address).is_err() || (handicap_is_bad && userinfo.set("handicap", "100").is_err()) {
            return self.drop_client(client, b"userinfo string length exceeded");
        }
        self.hide_passwords(&mut userinfo);
        if let Some(connection) = self.net.connection_mut(client) {
            connection.read_userinfo(&userinfo);
            connection.held_userinfo = Some(userinfo);
            self.pass_userinfo_on(client);
        } else if self.takes_input() {
            self.step(Input::Userinfo(client, userinfo.into()));
        }
    }

    /// Gives the game a client's latest userinfo, once it may have it. Each replaces the last, so none need be queued.
    pub(super) fn pass_userinfo_on(&mut self, client: ClientNum) {
        let is_held = self.net.connection(client).is_some_and(|it| it.held_userinfo.is_some());
        if is_held
            && self.takes_input()
            && self.allows(client, Work::Userinfo)
            && let Some(userinfo) = self.net.connection_mut(client).and_then(|it| it.held_userinfo.take())
        {
            self.step(Input::Userinfo(client, userinfo.into()));
        }
    }

    fn judge_purity(&mut self, client: ClientNum, claim: &Words) {
        let Some(level) = self.level.as_ref().filter(|level| claim.number(1) >= level.load_id) else { return };
        // It has loaded this map. A `download` just before was for the last, and has been waiting to be read since.
        self.net.update(client, |it| it.download = None);
        match level.paks.check(claim) {
            Ok(()) => self.net.update(client, |it| it.is_pure = true),
            Err(why) => self.drop_client(client, format!("Unpure client detected: {why}").as_bytes()),
        }
    }

    #[doc(alias = "SV_UserMove", alias = "SV_ClientEnterWorld")]
    fn receive_move(&mut self, client: ClientNum, reference: Option<i32>, usercmds: &[UserCmd]) {
        let takes_input = self.takes_input();
        let (Some(level), Some(connection)) = (&self.level, self.net.connection_mut(client)) else { return };
        let (Some(first), Some(last)) = (usercmds.first(), usercmds.last()) else { return };
        connection.reference = reference;
        match connection.stage {
            // It has restarted its renderer, and its new claim has not come.
            Stage::Active if level.paks.is_pure() && !connection.is_pure => return self.send_gamestate(client),
            Stage::Primed if takes_input && (connection.is_pure || !level.paks.is_pure()) => {
                connection.stage = Stage::Active;
                connection.download = None;
                connection.patience.note_playing(self.now);
                connection.reliable.enter_world();
                if self.step(Input::Begin(client, *first)).is_none() {
                    return self.net.retry_entry(client);
                }
            }
            Stage::Active => {}
            _ => return,
        }
        for usercmd in usercmds.iter().filter(|usercmd| usercmd.server_time <= last.server_time) {
            self.think(client, *usercmd);
        }
    }

    /// Runs a usercmd, unless it has been run or has faulted before: a client repeats each in its next packet.
    #[doc(alias = "SV_ClientThink")]
    pub(crate) fn think(&mut self, client: ClientNum, usercmd: UserCmd) {
        let slot = &self.machine.state().slots[client];
        let faulted = self.net.connection(client).and_then(|it| it.faulted_usercmd).unwrap_or(i32::MIN);
        let is_new = slot.is_taken() && usercmd.server_time > slot.usercmd.server_time.max(faulted);
        let may_run = is_new && self.takes_input() && self.allows(client, Work::Usercmd);
        if may_run && self.step(Input::Think(client, usercmd)).is_none() {
            self.net.update(client, |it| it.faulted_usercmd = Some(usercmd.server_time));
        }
    }
}
