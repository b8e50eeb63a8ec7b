//! A journal's bytes: a magic number and a version, then frames.
//!
//! A frame is its length and its CRC-32, four bytes each and little-endian, then a deflated run of bincode
//! records. A file that was cut off is good up to its last whole frame.

use std::io::{self, BufWriter, Read, Write};

use bincode::config::{Configuration, Limit, LittleEndian, Varint};
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use fragbox_hosting::LoadError;

use super::store::Storer;
use super::{Record, stored};

const MAGIC: &[u8; 16] = b"fragbox journal\n";
/// Each version only adds to [the types](stored) of the one before.
const VERSION: u32 = 2;
const MAX_FRAME_BYTES: usize = 1 << 30;
/// A frame that deflates to more is not held in memory, but deflated a second time on its way out.
const MAX_BUFFERED_BYTES: usize = 1 << 20;

pub(super) const ENCODING: Configuration<LittleEndian, Varint, Limit<MAX_FRAME_BYTES>> =
    bincode::config::standard().with_limit();

#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error("it is not a fragbox journal")]
    NotAJournal,
    #[error("its format is version {0}, and this fragbox reads versions 1 to {VERSION}")]
    Version(u32),
    #[error("it is corrupt: {0}")]
    Corrupt(Cause),
    #[error(transparent)]
    Module(#[from] LoadError),
    #[error("{0}; +set fs_basepath FOLDER says where the game data is")]
    NoMap(Cause),
    #[error("the map {0} here is not the one that was played")]
    OtherMap(String),
    #[error(
        "the file starts in mid-match, and one of the modules cannot save and restore its state; try the fix on a \
         journal from --record"
    )]
    NoHandover,
    #[error("the state does not fit: {0}")]
    StateRefused(bstr::BString),
    /// It holds the fault's report.
    #[error("{0}")]
    HandoverFault(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Writes a journal. It holds no secret of the operator's, but does hold what players said and their addresses.
pub struct Writer<W> {
    out: W,
    storer: Storer,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        out.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
        Ok(Self { out, storer: Storer::default() })
    }

    /// Writes records as one frame.
    pub fn write(&mut self, records: Vec<Record>) -> io::Result<()> {
        let mut memory = Vec::new();
        for record in records {
            self.storer.add(record.item);
            memory.push(record.memory);
        }
        let frame = std::mem::take(&mut self.storer.records);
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
}

fn deflate<W: Write>(frame: &[stored::Record], out: W) -> io::Result<W> {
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
            Some(1..=VERSION) => Ok(reader),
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
            return Err(JournalError::Corrupt("a frame has the wrong checksum".into()));
        }
        self.frame.clear();
        self.read = 0;
        let inflated = DeflateDecoder::new(&body[..]).take(MAX_FRAME_BYTES as u64).read_to_end(&mut self.frame);
        inflated.map(|_| true).map_err(|error| JournalError::Corrupt(error.into()))
    }

    pub fn next(&mut self) -> Result<Option<stored::Record>, JournalError> {
        while self.read == self.frame.len() {
            if !self.next_frame()? {
                return Ok(None);
            }
        }
        let decoded = bincode::serde::decode_from_slice(&self.frame[self.read..], ENCODING);
        let (stored, length) = decoded.map_err(|error| JournalError::Corrupt(error.into()))?;
        self.read += length;
        Ok(Some(stored))
    }
}
