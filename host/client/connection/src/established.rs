//! All that lasts while a client has a slot: the channel, and the reliable commands both ways.

use std::collections::VecDeque;
use std::time::Duration;

use bstr::ByteSlice;
use fragbox_abi::UserCmd;
use fragbox_protocol::configstring::{Assembler, Update};
use fragbox_protocol::entity::Baselines;
use fragbox_protocol::pure::Claim;
use fragbox_protocol::usercmd::Key;
use fragbox_protocol::{
    BitWriter, COMMAND_WINDOW, Channel, ClientHeader, ClientWriter, CommandRing, Download, Framing, History,
    MAX_COMMAND, MAX_MESSAGE, ServerOp, ServerReader, Snapshot, Words,
};

use crate::{Error, Event, Level, PakChecksums, Stage};

/// Past this length a message takes no more commands, so that the longest one and the usercmds still fit.
const ROOM_FOR_COMMANDS: usize = MAX_MESSAGE - 4096;
/// A cgame reaches a snapshot within this time of its arrival, even if no other follows.
const LONGEST_CGAME_LAG: Duration = Duration::from_millis(200);

#[derive(Debug)]
pub(crate) struct Established {
    channel: Channel,
    buffer: BitWriter,
    sent: CommandRing,
    acknowledged: i32,
    received: CommandRing,
    /// The last server command that has been run.
    ran: i32,
    /// The last that a stock client is sure to have run: it shows each snapshot about when the next arrives.
    surely_ran: i32,
    assembler: Assembler,
    level: Option<Level>,
    /// The block that is due, while a file is being downloaded.
    next_block: Option<u32>,
}

/// What the message with this number may be coded against.
struct DeltaBases<'a> {
    level: Option<&'a Level>,
    message: i32,
    no_baselines: Baselines,
    next_block: Option<u32>,
}

impl History for DeltaBases<'_> {
    fn baselines(&self) -> &Baselines {
        self.level.map_or(&self.no_baselines, Level::baselines)
    }

    fn snapshot(&self, distance: u8) -> Option<&Snapshot> {
        self.level?.snapshot_of(self.message.wrapping_sub(distance.into()))
    }

    fn awaits_first_block(&self) -> bool {
        // A late repeat of the first block has its size too, and comes long before the numbers wrap.
        self.next_block.is_none_or(|block| block < 1 << 15)
    }
}

impl Established {
    pub fn new(framing: Framing, challenge: i32, qport: u16) -> Self {
        Self {
            channel: Channel::client(framing, challenge, qport),
            buffer: BitWriter::default(),
            sent: CommandRing::default(),
            acknowledged: 0,
            received: CommandRing::default(),
            ran: 0,
            surely_ran: 0,
            assembler: Assembler::default(),
            level: None,
            next_block: None,
        }
    }

    pub fn level(&self) -> Option<&Level> {
        self.level.as_ref()
    }

    /// Gives whether the channel took the datagram.
    pub fn handle_datagram(
        &mut self,
        now: Duration,
        datagram: &[u8],
        events: &mut VecDeque<Event>,
    ) -> Result<bool, Error> {
        let (message, payload) = match self.channel.receive(datagram, |number| self.sent.get(number)) {
            Ok(Some(received)) => (received.sequence, received.payload.to_vec()),
            other => return Ok(other.is_ok()),
        };
        let mut reader = ServerReader::new(&payload)?;
        if reader.command_ack() > self.sent.newest() {
            return Err(Error::FalseAck(reader.command_ack()));
        }
        self.acknowledged = self.acknowledged.max(reader.command_ack());
        self.read_message(now, message, &mut reader, events)?;
        Ok(true)
    }

    /// Takes a message from a demo. There is nothing to load or answer, and no earlier command to run.
    pub fn play_message(&mut self, message: i32, payload: &[u8], events: &mut VecDeque<Event>) -> Result<(), Error> {
        self.read_message(Duration::ZERO, message, &mut ServerReader::new(payload)?, events)?;
        self.acknowledged = self.sent.newest();
        if let Some(level) = self.level.as_mut().filter(|level| level.stage() == Stage::Loading) {
            level.finish_loading();
            self.ran = self.received.newest();
        }
        Ok(())
    }

    #[doc(alias = "CL_ParseServerMessage")]
    fn read_message(
        &mut self,
        now: Duration,
        message: i32,
        reader: &mut ServerReader,
        events: &mut VecDeque<Event>,
    ) -> Result<(), Error> {
        let mut has_gamestate = false;
        loop {
            let level = self.level();
            let next_block = self.next_block;
            let bases = DeltaBases { level, message, no_baselines: Baselines::default(), next_block };
            let Some(op) = reader.next_op(&bases)? else { return Ok(()) };
            match op {
                ServerOp::Command(number, text) => {
                    self.store_command(number, &text)?;
                    self.leave_if_dropped_early(&text)?;
                }
                ServerOp::Gamestate(gamestate) => {
                    self.received.skip_to(gamestate.newest_command);
                    self.level = Some(Level::new(*gamestate)?);
                    // A message has room for hundreds, and each event has the caller load a level.
                    if !std::mem::replace(&mut has_gamestate, true) {
                        events.push_back(Event::Gamestate);
                    }
                }
                ServerOp::Snapshot(snapshot) => self.handle_snapshot(now, message, snapshot, events)?,
                // The next message asks for a full snapshot, as it acknowledges one that has none.
                ServerOp::UnusableSnapshot(_) => {}
                ServerOp::Download(step) => self.handle_download(step, events)?,
            }
        }
    }

    pub fn start_download(&mut self, name: &str) -> Result<(), Error> {
        self.next_block = Some(0);
        self.queue_command(format!("download {name}").as_bytes())
    }

    fn handle_download(&mut self, step: Download, events: &mut VecDeque<Event>) -> Result<(), Error> {
        // Blocks that were under way when the file ended need no answer.
        let Some(due) = self.next_block else { return Ok(()) };
        self.next_block = match &step {
            Download::Block { number, .. } if *number != due as u16 => return Ok(()),
            Download::Block { data, .. } => {
                self.queue_command(format!("nextdl {due}").as_bytes())?;
                (!data.is_empty()).then_some(due.wrapping_add(1))
            }
            Download::Refused(_) => None,
        };
        events.push_back(Event::Download(step));
        Ok(())
    }

    #[doc(alias = "CL_ParseCommandString")]
    fn store_command(&mut self, number: i32, text: &[u8]) -> Result<(), Error> {
        let expected = self.received.newest().wrapping_add(1);
        if number > expected {
            return Err(Error::CommandGap { expected, got: number });
        }
        if number == expected {
            self.received.push(text);
        }
        Ok(())
    }

    /// Commands are run in the game. A client that is still loading or downloading would wait for that for ever.
    fn leave_if_dropped_early(&self, command: &[u8]) -> Result<(), Error> {
        let is_early = self.level().is_none_or(|level| level.stage() == Stage::Loading);
        if is_early && command.starts_with(b"disconnect ") {
            return Err(Error::Dropped(Words::new(command).word(1).into()));
        }
        Ok(())
    }

    #[doc(alias = "CL_ParseSnapshot")]
    fn handle_snapshot(
        &mut self,
        now: Duration,
        message: i32,
        snapshot: Box<Snapshot>,
        events: &mut VecDeque<Event>,
    ) -> Result<(), Error> {
        let Some(level) = &mut self.level else { return Ok(()) };
        let header = snapshot.header;
        let entering = level.stage() != Stage::Active;
        let has_caught_up = entering || level.snapshot_age(now) >= LONGEST_CGAME_LAG;
        level.add_snapshot(now, message, snapshot)?;
        if level.stage() != Stage::Active {
            return Ok(());
        }
        let oldest_needed = if has_caught_up { self.ran } else { self.surely_ran };
        if self.received.newest().saturating_sub(oldest_needed) > COMMAND_WINDOW as i32 {
            return Err(Error::CommandCycledOut);
        }
        for (_, text) in self.received.after(self.ran) {
            events.extend(run_command(Words::new(text), level, &mut self.assembler)?);
        }
        // The first snapshot is shown at once.
        self.surely_ran = if entering { self.received.newest() } else { self.ran };
        self.ran = self.received.newest();
        events.push_back(Event::Snapshot(header));
        Ok(())
    }

    pub fn finish_loading(&mut self, PakChecksums { cgame, ui, read }: PakChecksums) -> Result<(), Error> {
        let Some(level) = &mut self.level else { return Ok(()) };
        level.finish_loading();
        let command = Claim { server_id: level.server_id(), cgame, ui, paks: read }.command(level.checksum_feed());
        self.queue_command(&command)
    }

    #[doc(alias = "CL_AddReliableCommand")]
    pub fn queue_command(&mut self, text: &[u8]) -> Result<(), Error> {
        // One place stays taken, by the acknowledged command that the server scrambles with.
        if self.sent.newest() - self.acknowledged >= COMMAND_WINDOW as i32 - 1 {
            return Err(Error::CommandOverflow);
        }
        self.sent.push(&text[..text.len().min(MAX_COMMAND)]);
        Ok(())
    }

    pub fn queue_usercmd(&mut self, usercmd: UserCmd) {
        if let Some(level) = &mut self.level {
            level.queue_usercmd(usercmd);
        }
    }

    /// Nothing waits for an answer, so it is said three times.
    pub fn say_goodbye(&mut self) {
        self.sent.push(b"disconnect");
        for _ in 0..3 {
            self.send_message();
        }
    }

    #[doc(alias = "CL_WritePacket")]
    pub fn send_message(&mut self) {
        let header = ClientHeader {
            server_id: self.level().map_or(0, Level::server_id),
            message_ack: self.channel.last_received(),
            command_ack: self.received.newest(),
        };
        let key_text = self.received.get(header.command_ack);
        let mut writer = ClientWriter::new(&mut self.buffer, header);
        for (number, text) in self.sent.after(self.acknowledged) {
            if writer.byte_len() > ROOM_FOR_COMMANDS {
                break;
            }
            writer.command(number, text);
        }
        if let Some(level) = &mut self.level {
            let delta = level.snapshot_of(header.message_ack).is_some();
            let key = Key::new(level.checksum_feed(), header.message_ack, key_text);
            level.send_usercmds(|usercmds| writer.usercmds(delta, key, usercmds));
        }
        self.channel.send(writer.finish().expect("the commands leave room for the rest"), key_text);
    }

    pub fn poll_datagram(&mut self) -> Option<Vec<u8>> {
        let mut datagram = Vec::new();
        self.channel.poll_datagram(&mut datagram).then_some(datagram)
    }
}

fn run_command(command: Words, level: &mut Level, assembler: &mut Assembler) -> Result<Option<Event>, Error> {
    Ok(match (assembler.feed(&command)?, command.word(0).as_bytes()) {
        (Update::Partial, _) => None,
        (Update::Complete(index, text), _) => {
            level.set_configstring(index, text)?;
            Some(Event::Configstring(index))
        }
        (_, b"disconnect") => return Err(Error::Dropped(command.word(1).into())),
        (_, b"map_restart") => {
            level.forget_usercmds();
            Some(Event::MapRestart)
        }
        _ => Some(Event::Command(command)),
    })
}
