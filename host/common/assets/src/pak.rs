//! pk3 archives: their indexes, checksums and contents.

use std::fs::{File, Metadata};
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use flate2::Crc;
use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchiveEntryWayfinder};

use crate::archive::{Flaw, PakBytes, ends_as_zip64, has_zip64_field, is_untidy};
use crate::checksum::folded_md4;
use crate::{Cache, GamePath};

/// The most entries in one pk3, which is all that a stock client can read.
const MAX_ENTRIES: usize = 65_535;

/// A pk3 that was left out of the search path.
#[derive(Debug, thiserror::Error)]
#[error("skipped {path:?}, which is not a readable pk3: {cause}")]
pub struct SkippedPak {
    /// Where it is.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: io::Error,
}

/// A pk3 in the search path. A clone shares the index.
///
/// It holds no file open, so the number of pk3s is not bound by the limit on descriptors.
#[derive(Clone, Debug)]
pub struct Pak(Arc<Index>);

#[derive(Debug)]
struct Index {
    path: PathBuf,
    game: String,
    name: String,
    stamp: Stamp,
    /// Sorted by key, with no key twice.
    entries: Vec<Entry>,
    /// The CRC-32 of each entry that is not empty, in the archive's own order.
    crcs: Vec<u8>,
    checksum: i32,
    /// The whole archive, if it is built in.
    memory: Option<Arc<[u8]>>,
    /// The first that was found, in indexing it or in reading from it since.
    flaw: OnceLock<Flaw>,
}

#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) path: GamePath,
    method: CompressionMethod,
    crc: u32,
    place: ZipArchiveEntryWayfinder,
}

impl Entry {
    pub(crate) fn size(&self) -> u64 {
        self.place.uncompressed_size_hint()
    }
}

/// Tells whether a file has changed, without reading it.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
}

impl From<Metadata> for Stamp {
    fn from(metadata: Metadata) -> Self {
        Self { size: metadata.len(), modified: metadata.modified().ok() }
    }
}

/// The indexes that are in use, by path and game folder.
#[derive(Clone, Debug, Default)]
pub(crate) struct Indexes(Cache<(PathBuf, String, Stamp), Index>);

impl Indexes {
    pub(crate) fn open(&self, path: &Path, game: &str) -> io::Result<Pak> {
        let key = (path.to_owned(), game.to_owned(), path.metadata()?.into());
        self.0.get_or_make(key, || Pak::open(path, game).map(|pak| pak.0)).map(Pak)
    }
}

impl Index {
    fn read(bytes: PakBytes, path: &Path, game: &str, stamp: Stamp) -> io::Result<Self> {
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let archive = bytes.into_archive(&mut buffer)?;
        if archive.entries_hint() > MAX_ENTRIES as u64 {
            return Err(io::Error::other(format!("it has over {MAX_ENTRIES} entries")));
        }
        let (mut entries, mut crcs, flaw) = (Vec::new(), Vec::new(), OnceLock::new());
        if ends_as_zip64(&archive) {
            _ = flaw.set(Flaw::Zip64);
        }
        let mut records = archive.entries(&mut buffer);
        // A stock client reads as many as the archive says that it has, and the checksum must be the same as its own.
        for _ in 0..archive.entries_hint() {
            let Some(record) = records.next_entry().map_err(io::Error::other)? else { break };
            if record.uncompressed_size_hint() != 0 {
                crcs.extend(record.crc32().to_le_bytes());
            }
            let name = record.file_path();
            let (false, Ok(path)) = (record.is_dir(), GamePath::new(name.as_bytes())) else { continue };
            if has_zip64_field(record.extra_fields()) {
                _ = flaw.set(Flaw::Zip64);
            } else if path.as_str().as_bytes() != name.as_bytes() && is_untidy(name.as_bytes()) {
                _ = flaw.set(Flaw::UntidyName(String::from_utf8_lossy(name.as_bytes()).into_owned()));
            }
            let (method, crc) = (record.compression_method(), record.crc32());
            entries.push(Entry { path, method, crc, place: record.wayfinder() });
        }
        // Of two entries with one name, a stock client reads the later.
        entries.reverse();
        entries.sort_by(|a, b| a.path.key().cmp(b.path.key()));
        entries.dedup_by(|a, b| a.path == b.path);
        entries.shrink_to_fit();
        Ok(Self {
            path: path.to_owned(),
            game: game.to_owned(),
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            checksum: folded_md4(&[&crcs]),
            stamp,
            entries,
            crcs,
            memory: None,
            flaw,
        })
    }
}

impl Pak {
    /// Indexes a file, as a pk3 of the game folder `game`.
    pub fn open(path: &Path, game: &str) -> io::Result<Self> {
        let (bytes, stamp) = open_file(path)?;
        Index::read(bytes, path, game, stamp).map(|index| Self(Arc::new(index)))
    }

    /// Indexes an archive in memory, which goes by `NAME.pk3`.
    pub(crate) fn built_in(name: &str, game: &str, bytes: Arc<[u8]>) -> io::Result<Self> {
        let (path, stamp) = (format!("{name}.pk3"), Stamp { size: bytes.len() as u64, modified: None });
        let index = Index::read(PakBytes::in_memory(bytes.clone()), path.as_ref(), game, stamp)?;
        Ok(Self(Arc::new(Index { memory: Some(bytes), ..index })))
    }

    /// Where it is on disk. For one that is built in, only a file's name.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The game folder that it lies in, such as `baseoa`.
    pub fn game(&self) -> &str {
        &self.0.game
    }

    /// Its name without folder or extension, such as `pak0`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// That name as clients are told it. A space would split it in two, `@` separates a stock client's downloads, and
    /// no info string holds `;`, `"` or `\`.
    pub fn listed_name(&self) -> String {
        self.name().replace(|character: char| character <= ' ' || "@;\"\\".contains(character), "_")
    }

    /// Its length in bytes.
    pub fn size(&self) -> u64 {
        self.0.stamp.size
    }

    /// How many files it holds.
    pub fn file_count(&self) -> usize {
        self.0.entries.len()
    }

    /// What is known to be wrong with it. Some flaws show only when a file is read from it.
    pub fn flaw(&self) -> Option<&Flaw> {
        self.0.flaw.get()
    }

    /// The whole archive, if it is built in and so has no file.
    pub fn built_in_bytes(&self) -> Option<&[u8]> {
        self.0.memory.as_deref()
    }

    /// Opens the archive itself, unless it is no longer the one that was indexed.
    pub fn bytes(&self) -> io::Result<PakBytes> {
        if let Some(bytes) = &self.0.memory {
            return Ok(PakBytes::in_memory(bytes.clone()));
        }
        let (bytes, stamp) = open_file(&self.0.path)?;
        if stamp != self.0.stamp {
            return Err(io::Error::other("the pk3 has changed since the last map was loaded"));
        }
        Ok(bytes)
    }

    /// The checksum by which `sv_paks` names it.
    pub fn checksum(&self) -> i32 {
        self.0.checksum
    }

    /// The checksum by which a client proves that it has the pk3, for one checksum feed.
    pub fn pure_checksum(&self, feed: i32) -> i32 {
        folded_md4(&[&feed.to_le_bytes(), &self.0.crcs])
    }

    /// Whether it holds a file.
    pub fn contains(&self, path: &GamePath) -> bool {
        self.entry(path).is_some()
    }

    /// Whether it holds any file under a folder, whose name is in lower case.
    pub fn has_folder(&self, folder: &str) -> bool {
        self.paths_from(&format!("{folder}/")).next().is_some()
    }

    pub(crate) fn entry(&self, path: &GamePath) -> Option<&Entry> {
        let entries = &self.0.entries;
        entries.binary_search_by(|entry| entry.path.key().cmp(path.key())).ok().map(|index| &entries[index])
    }

    /// The files whose keys start with `prefix`.
    pub(crate) fn paths_from<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a GamePath> {
        let first = self.0.entries.partition_point(|entry| entry.path.key() < prefix);
        self.0.entries[first..].iter().map(|entry| &entry.path).take_while(move |path| path.key().starts_with(prefix))
    }

    /// Unpacks an entry. It must come to its stated size, so that size bounds the work.
    pub(crate) fn read(&self, entry: &Entry) -> io::Result<Vec<u8>> {
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let archive = self.bytes()?.into_archive(&mut buffer)?;
        let packed = archive.get_entry(entry.place).map_err(io::Error::other)?;
        let mut unpacked: Box<dyn Read> = match entry.method {
            CompressionMethod::STORE => Box::new(packed.reader()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(packed.reader())),
            other => return Err(io::Error::other(format!("it is compressed by {other}, not by deflate"))),
        };
        // Zeroed pages cost nothing until they are written, and the inflater is quickest with all the room at once.
        let mut bytes = bytemuck::try_zeroed_vec(entry.size() as usize).map_err(|()| io::ErrorKind::OutOfMemory)?;
        unpacked.read_exact(&mut bytes)?;
        if unpacked.read(&mut [0])? != 0 {
            return Err(io::Error::other("it unpacks to more than its stated size"));
        }
        let mut crc = Crc::new();
        crc.update(&bytes);
        if crc.sum() != entry.crc {
            _ = self.0.flaw.set(Flaw::Crc(entry.path.clone()));
        }
        if let Ok(header) = packed.local_header(&mut buffer)
            && !header.flags().has_data_descriptor()
        {
            if has_zip64_field(header.extra_fields()) {
                _ = self.0.flaw.set(Flaw::Zip64);
            } else if (header.crc32(), header.uncompressed_size_hint()) != (entry.crc, entry.size()) {
                _ = self.0.flaw.set(Flaw::Headers(entry.path.clone()));
            }
        }
        Ok(bytes)
    }
}

fn open_file(path: &Path) -> io::Result<(PakBytes, Stamp)> {
    let metadata = path.metadata()?;
    // Opening a named pipe would block.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    Ok((PakBytes::of_file(File::open(path)?, metadata.len()), metadata.into()))
}

/// Packs files into a pk3. The same files in the same order always give the same bytes.
pub fn write_pk3<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> io::Result<Vec<u8>> {
    let options = zip::write::SimpleFileOptions::default()
        .compression_method(zip::CompressionMethod::Deflated)
        .last_modified_time(zip::DateTime::default());
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (count, (name, bytes)) in files.into_iter().enumerate() {
        // The library would go over to zip64, which no stock client reads.
        if count == MAX_ENTRIES {
            return Err(io::Error::other(format!("a pk3 holds at most {MAX_ENTRIES} files")));
        }
        archive.start_file(name, options)?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}
