//! Reading a server's message.

use bstr::BString;
use fragbox_abi::{ClientNum, EntityState, MAX_CONFIGSTRINGS, PlayerState};

use super::{SnapshotFlags, SnapshotHeader, server_op as op};
use crate::entity::{self, Baselines};
use crate::{BitReader, MAX_AREA_MASK, MAX_BIG_STRING, MAX_MESSAGE, MAX_STRING, Malformed, configstring, player};

/// All that a client needs to load a map.
#[derive(Clone, Debug, PartialEq)]
pub struct Gamestate {
    /// The server's newest command, which counts as received.
    pub newest_command: i32,
    /// One for every index.
    pub configstrings: Vec<BString>,
    /// What arriving entities are coded against.
    pub baselines: Baselines,
    /// The client's own slot.
    pub client: ClientNum,
    /// The random number that pure checksums and usercmd keys are made with.
    pub checksum_feed: i32,
}

/// What a client sees at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    /// Its time, reference and flags.
    pub header: SnapshotHeader,
    /// A set bit hides that area.
    pub area_mask: Vec<u8>,
    /// The viewer.
    pub player: PlayerState,
    /// In rising order of number.
    pub entities: Vec<EntityState>,
}

/// A step of a download.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Download {
    /// A piece of the file. An empty one ends it.
    Block {
        /// Its number, cut to 16 bits.
        number: u16,
        /// Given with the first block.
        file_size: Option<u32>,
        /// Its bytes.
        data: Vec<u8>,
    },
    /// The server will not send the file, for this reason.
    Refused(BString),
}

/// One operation of a server's message.
#[doc(alias = "svc_ops_e")]
#[derive(Clone, Debug, PartialEq)]
pub enum ServerOp {
    /// A reliable command, and its number.
    Command(i32, BString),
    /// A map to load.
    Gamestate(Box<Gamestate>),
    /// A snapshot, made whole.
    Snapshot(Box<Snapshot>),
    /// A snapshot whose reference the client lacks. It should ask for a full one.
    UnusableSnapshot(SnapshotHeader),
    /// A step of a download.
    Download(Download),
}

/// What a client has kept, which the next operation may be coded against.
pub trait History {
    /// Those of the last gamestate.
    fn baselines(&self) -> &Baselines;

    /// The snapshot of the message this far before the one being read.
    fn snapshot(&self, distance: u8) -> Option<&Snapshot>;

    /// Whether a block 0 would be the first of a file, and not a number that has wrapped.
    fn awaits_first_block(&self) -> bool {
        true
    }
}

/// Reads one message from a server.
#[derive(Clone, Debug)]
pub struct ServerReader<'a> {
    bits: BitReader<'a>,
    command_ack: i32,
}

impl<'a> ServerReader<'a> {
    /// Starts on an unscrambled payload.
    pub fn new(payload: &'a [u8]) -> Result<Self, Malformed> {
        let mut bits = BitReader::new(payload);
        Ok(Self { command_ack: bits.long()?, bits })
    }

    /// The last of the client's commands that the server has run.
    pub fn command_ack(&self) -> i32 {
        self.command_ack
    }

    /// The next operation, skipping voice. `None` ends the message.
    pub fn next_op(&mut self, history: &impl History) -> Result<Option<ServerOp>, Malformed> {
        loop {
            return Ok(Some(match self.bits.byte()? {
                op::END => return Ok(None),
                op::NOP => continue,
                op::SPEEX | op::OPUS => {
                    self.skip_voice()?;
                    continue;
                }
                op::COMMAND => ServerOp::Command(self.bits.long()?, self.bits.string(MAX_STRING)?),
                op::GAMESTATE => ServerOp::Gamestate(Box::new(self.gamestate()?)),
                op::SNAPSHOT => self.snapshot(history)?,
                op::DOWNLOAD => ServerOp::Download(self.download(history.awaits_first_block())?),
                other => return Err(Malformed::Operation(other)),
            }));
        }
    }

    #[doc(alias = "CL_ParseGamestate")]
    fn gamestate(&mut self) -> Result<Gamestate, Malformed> {
        let bits = &mut self.bits;
        let newest_command = bits.long()?;
        let mut configstrings = vec![BString::default(); MAX_CONFIGSTRINGS];
        let mut baselines = Baselines::default();
        loop {
            match bits.byte()? {
                op::END => break,
                op::CONFIGSTRING => {
                    let index = configstring::checked_index(bits.short()?.into())?;
                    configstrings[index] = bits.string(MAX_BIG_STRING)?;
                }
                op::BASELINE => {
                    let number = entity::read_number(bits)?.ok_or(Malformed::Operation(op::BASELINE))?;
                    if let Some(state) = entity::read_record(bits, number, &EntityState::default())? {
                        baselines.insert(state);
                    }
                }
                other => return Err(Malformed::Operation(other)),
            }
        }
        let number = bits.long()?;
        let client = ClientNum::new(number)
            .ok_or(Malformed::OutOfRange { what: "the client's number", value: number.into() })?;
        Ok(Gamestate { newest_command, configstrings, baselines, client, checksum_feed: bits.long()? })
    }

    #[doc(alias = "CL_ParseSnapshot")]
    fn snapshot(&mut self, history: &impl History) -> Result<ServerOp, Malformed> {
        let bits = &mut self.bits;
        let header = SnapshotHeader {
            server_time: bits.long()?,
            distance: bits.byte()?,
            flags: SnapshotFlags::from_bits_retain(bits.byte()?),
        };
        let mask_length = Malformed::unless_within("the area mask's length", bits.byte()?.into(), MAX_AREA_MASK)?;
        let area_mask = bits.bytes(mask_length)?;
        let nothing = Snapshot::default();
        let reference = if header.distance == 0 { Some(&nothing) } else { history.snapshot(header.distance) };
        // The bits of a snapshot can be read without its reference, though the values are then wrong. So one whose
        // reference is missing is read to its end, and thrown away.
        let from = reference.unwrap_or(&nothing);
        let player = player::read(bits, &from.player)?;
        let entities = entity::read_list(bits, &from.entities, history.baselines())?;
        Ok(match reference {
            Some(_) => ServerOp::Snapshot(Box::new(Snapshot { header, area_mask, player, entities })),
            None => ServerOp::UnusableSnapshot(header),
        })
    }

    fn download(&mut self, awaits_first: bool) -> Result<Download, Malformed> {
        let number = self.bits.short()?;
        let mut file_size = None;
        if number == 0 && awaits_first {
            match u32::try_from(self.bits.long()?) {
                Ok(size) => file_size = Some(size),
                Err(_) => return Ok(Download::Refused(self.bits.string(MAX_STRING)?)),
            }
        }
        let length = Malformed::unless_within("a block's length", self.bits.short()?.into(), MAX_MESSAGE)?;
        Ok(Download::Block { number, file_size, data: self.bits.bytes(length)? })
    }

    fn skip_voice(&mut self) -> Result<(), Malformed> {
        // Sender, generation, sequence and count of frames.
        self.bits.bytes(2 + 1 + 4 + 1)?;
        let length = self.bits.short()?;
        self.bits.read(2)?;
        self.bits.bytes(length.into()).map(drop)
    }
}
