//! A pk3 as a zip file: finding its directory as a stock client does, and telling what such a client cannot read.

use std::fs::File;
use std::io;
use std::sync::Arc;

use rawzip::extra_fields::{ExtraFieldId, ExtraFields};
use rawzip::{FileReader, ReaderAt, ZipArchive, ZipLocator};

use crate::GamePath;

/// The record that ends a zip file, up to the length of its comment.
const END_RECORD_BYTES: u64 = 20;
/// In a zip64 file, a locator of this length stands right before that record.
const ZIP64_LOCATOR_BYTES: u64 = 20;
const ZIP64_LOCATOR_SIGNATURE: [u8; 4] = *b"PK\x06\x07";

/// What is wrong with a pk3 that can be read all the same. It displays as a sentence that follows the pk3's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// It uses the zip format's extension for large files.
    #[error("is in the zip64 format, which stock clients cannot read; pack it again without that (no zip -fz)")]
    Zip64,
    /// An entry's name has a `.` or an empty part, which stock clients take as written.
    #[error("holds {0:?}, which stock clients cannot find by that name; pack it again with plain paths")]
    UntidyName(String),
    /// An entry's own header disagrees with the directory.
    #[error("describes {0} in two ways, so stock clients cannot read that file; pack it again")]
    Headers(GamePath),
    /// An entry did not unpack to its CRC. Stock engines never look.
    #[error("holds a {0} that does not match its CRC, and may be damaged")]
    Crc(GamePath),
}

/// All the bytes of one pk3, on disk or in memory.
pub struct PakBytes {
    reader: Box<dyn ReaderAt + Send + Sync>,
    size: u64,
    /// Whether zeros follow the end, in the place of a comment that the file promises and lacks.
    is_padded: bool,
}

impl PakBytes {
    pub(crate) fn of_file(file: File, size: u64) -> Self {
        Self { reader: Box::new(FileReader::from(file)), size, is_padded: false }
    }

    pub(crate) fn in_memory(bytes: Arc<[u8]>) -> Self {
        Self { size: bytes.len() as u64, reader: Box::new(bytes), is_padded: false }
    }

    /// Fills `buffer` with the bytes from `offset` on.
    pub fn fill(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        self.read_exact_at(buffer, offset)
    }

    /// Stock engines never read the archive's comment, so its stated length may be anything.
    pub(crate) fn into_archive(self, buffer: &mut [u8]) -> io::Result<ZipArchive<Self>> {
        let size = self.size;
        let located = ZipLocator::new().locate_in_reader(Self { is_padded: true, ..self }, buffer, size);
        let mut archive = located.map_err(|(_, error)| io::Error::other(error))?;
        archive.get_mut().is_padded = false;
        if archive.eocd_offset() + END_RECORD_BYTES > size {
            return Err(io::Error::other("its end is cut off"));
        }
        Ok(archive)
    }
}

impl ReaderAt for PakBytes {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        if self.is_padded && offset >= self.size {
            buffer.fill(0);
            return Ok(buffer.len());
        }
        self.reader.read_at(buffer, offset)
    }
}

pub(crate) fn ends_as_zip64(archive: &ZipArchive<PakBytes>) -> bool {
    let Some(locator) = archive.eocd_offset().checked_sub(ZIP64_LOCATOR_BYTES) else { return false };
    let mut signature = [0; 4];
    archive.get_ref().fill(&mut signature, locator).is_ok() && signature == ZIP64_LOCATOR_SIGNATURE
}

pub(crate) fn has_zip64_field(mut fields: ExtraFields) -> bool {
    fields.any(|(id, _)| id == ExtraFieldId::ZIP64)
}

/// Stock clients take `\` for `/`, and tidy nothing else.
pub(crate) fn is_untidy(name: &[u8]) -> bool {
    name.split(|byte| b"/\\".contains(byte)).any(|part| matches!(part, b"" | b"."))
}
