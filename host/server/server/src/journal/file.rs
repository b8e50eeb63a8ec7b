//! A journal's bytes: a magic number and a version, then frames.
//!
//! A frame is its length and its CRC-32, four bytes each and little-endian, then a deflated run of bincode
//! records. A file that was cut off is good up to its last whole frame.

use std::collections::HashSet;
use std::io::{self, BufWriter, Read, Write};
use std::sync::Arc;

use bincode::config::{Configuration, Limit, LittleEndian, Varint};
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use fragbox_module::ModuleHash;
use serde::{Deserialize, Serialize};

use super::{Item, Record};
use crate::game::step::{Entry, Input, Step};
use crate::game::{Checkpoint, FrozenLevel, LevelMap, Module};

const MAGIC: &[u8; 16] = b"fragbox journal\n";
const VERSION: u32 = 1;
const MAX_FRAME_BYTES: usize = 1 << 30;
/// A frame that deflates to more is not held in memory, but deflated a second time on its way out.
const MAX_BUFFERED_BYTES: usize = 1 << 20;

pub(super) const ENCODING: Configuration<LittleEndian, Varint, Limit<MAX_FRAME_BYTES>> =
    bincode::config::standard().with_limit();

#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error("it is not a fragbox journal")]
    NotAJournal,
    #[error("its format is version {0}, and this fragbox reads version {VERSION}")]
    Version(u32),
    #[error("it is corrupt: {0}")]
    Corrupt(String),
    #[error("{0}")]
    Content(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct MapName {
    pub name: String,
    pub checksum: i32,
}

/// A record as it is stored. A module or a loose map is stored once, ahead of its first use.
#[derive(Serialize, Deserialize)]
pub(super) enum Stored {
    Module { hash: ModuleHash, origin: String, source: serde_bytes::ByteBuf },
    Map { name: MapName, file: serde_bytes::ByteBuf },
    Resume(Box<Checkpoint<MapName, ModuleHash>>),
    Entry(Entry<MapName, ModuleHash>),
    Digest([u8; 32]),
}

/// Writes a journal. It holds no secret of the operator's, but does hold what players said and their addresses.
pub struct Writer<W> {
    out: W,
    frame: Vec<Stored>,
    modules: HashSet<ModuleHash>,
    maps: HashSet<MapName>,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        out.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
        Ok(Self { out, frame: Vec::new(), modules: HashSet::new(), maps: HashSet::new() })
    }

    /// Writes records as one frame.
    pub fn write(&mut self, records: Vec<Record>) -> io::Result<()> {
        let mut memory = Vec::new();
        for record in records {
            let stored = self.store(record.item);
            self.frame.push(stored);
            memory.push(record.memory);
        }
        let frame = std::mem::take(&mut self.frame);
        let body = deflate(&frame, Measure::default())?;
        let length = u32::try_from(body.length).map_err(io::Error::other)?;
        let head = [length.to_le_bytes(), body.crc.sum().to_le_bytes()].concat();
        if body.length == body.start.len() {
            return self.out.write_all(&[head, body.start].concat());
        }
        self.out.write_all(&head)?;
        deflate(&frame, &mut self.out).map(drop)
    }

    pub fn into_inner(self) -> W {
        self.out
    }

    fn store(&mut self, item: Item) -> Stored {
        match item {
            Item::Digest(digest) => Stored::Digest(digest),
            Item::Resume(checkpoint) => {
                let level = checkpoint.level.map(|FrozenLevel { map, module, memory_limit, image }| FrozenLevel {
                    map: self.name_map(&map),
                    module: self.name_module(&module),
                    memory_limit,
                    image,
                });
                Stored::Resume(Box::new(Checkpoint { state: checkpoint.state.redacted(), level }))
            }
            Item::Entry(Entry { step, tape, fault }) => {
                let step = match step {
                    Step::Input(Input::Cvar(mut cvar)) => {
                        Arc::make_mut(&mut cvar).redact();
                        Step::Input(Input::Cvar(cvar))
                    }
                    Step::Input(input) => Step::Input(input),
                    Step::Load(map, module, start) => Step::Load(self.name_map(&map), self.name_module(&module), start),
                    Step::Swap(module) => Step::Swap(self.name_module(&module)),
                };
                Stored::Entry(Entry { step, tape, fault })
            }
        }
    }

    fn name_module(&mut self, module: &Module) -> ModuleHash {
        let hash = module.program.info().hash;
        if self.modules.insert(hash) {
            let (origin, source) = (module.origin.to_string(), module.program.lean_source().into());
            self.frame.push(Stored::Module { hash, origin, source });
        }
        hash
    }

    fn name_map(&mut self, map: &LevelMap) -> MapName {
        let name = MapName { name: map.name.clone(), checksum: map.collision.checksum() };
        if let Some(file) = &map.loose_file
            && self.maps.insert(name.clone())
        {
            self.frame.push(Stored::Map { name: name.clone(), file: file.to_vec().into() });
        }
        name
    }
}

fn deflate<W: Write>(frame: &[Stored], out: W) -> io::Result<W> {
    let mut deflated = BufWriter::new(DeflateEncoder::new(out, Compression::new(3)));
    for stored in frame {
        bincode::serde::encode_into_std_write(stored, &mut deflated, ENCODING).map_err(|error| match error {
            bincode::error::EncodeError::Io { inner, .. } => inner,
            other => io::Error::other(other),
        })?;
    }
    deflated.into_inner().map_err(io::IntoInnerError::into_error)?.finish()
}

/// Works out what goes ahead of a frame's body.
#[derive(Default)]
struct Measure {
    length: usize,
    crc: flate2::Crc,
    /// The body, if it is short.
    start: Vec<u8>,
}

impl Write for Measure {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.length += bytes.len();
        self.crc.update(bytes);
        if self.length <= MAX_BUFFERED_BYTES {
            self.start.extend_from_slice(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn crc(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

pub(super) struct Reader<R> {
    input: R,
    frame: Vec<u8>,
    read: usize,
    /// The file ended inside a frame.
    pub was_cut_off: bool,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R) -> Result<Self, JournalError> {
        let mut reader = Self { input, frame: Vec::new(), read: 0, was_cut_off: false };
        let header = reader.take(MAGIC.len() + 4)?;
        match header.strip_prefix(MAGIC).and_then(|rest| rest.try_into().ok()).map(u32::from_le_bytes) {
            Some(VERSION) => Ok(reader),
            Some(other) => Err(JournalError::Version(other)),
            None => Err(JournalError::NotAJournal),
        }
    }

    /// Fewer bytes at the end of the file.
    fn take(&mut self, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.input.by_ref().take(length as u64).read_to_end(&mut bytes).map(|_| bytes)
    }

    fn next_frame(&mut self) -> Result<bool, JournalError> {
        let header = self.take(8)?;
        let &[length, sum] = header.as_chunks().0 else {
            self.was_cut_off = !header.is_empty();
            return Ok(false);
        };
        let body = self.take(u32::from_le_bytes(length) as usize)?;
        self.was_cut_off = body.len() < u32::from_le_bytes(length) as usize;
        if self.was_cut_off {
            return Ok(false);
        } else if crc(&body) != u32::from_le_bytes(sum) {
            return Err(JournalError::Corrupt("a frame has the wrong checksum".to_owned()));
        }
        self.frame.clear();
        self.read = 0;
        let inflated = DeflateDecoder::new(&body[..]).take(MAX_FRAME_BYTES as u64).read_to_end(&mut self.frame);
        inflated.map(|_| true).map_err(|error| JournalError::Corrupt(error.to_string()))
    }

    pub fn next(&mut self) -> Result<Option<Stored>, JournalError> {
        while self.read == self.frame.len() {
            if !self.next_frame()? {
                return Ok(None);
            }
        }
        let decoded = bincode::serde::decode_from_slice(&self.frame[self.read..], ENCODING);
        let (stored, length) = decoded.map_err(|error| JournalError::Corrupt(error.to_string()))?;
        self.read += length;
        Ok(Some(stored))
    }
}
