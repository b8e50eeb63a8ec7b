//! Compiled modules on disk. An entry is machine code, so it is believed only if it is whole and this user's alone.

use std::fs::{self, DirBuilder, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::PathBuf;
use std::time::SystemTime;

use wasmtime::Engine;

use crate::artifact;

/// The entries that were used longest ago are removed to stay within this.
const MAX_BYTES: u64 = 256 << 20;
const SUFFIX: &str = ".compiled";

/// An entry is an artifact, then a checksum. It is only ever replaced whole, since it may be mapped.
#[derive(Clone)]
pub(crate) struct Cache {
    folder: PathBuf,
    /// Stands for all that decides an artifact, apart from the module.
    settings: u64,
}

impl Cache {
    pub fn new(folder: PathBuf, engine: &Engine) -> Self {
        let mut hasher = DefaultHasher::new();
        (engine.precompile_compatibility_hash(), artifact::FORMAT, env!("CARGO_PKG_VERSION")).hash(&mut hasher);
        Self { folder, settings: hasher.finish() }
    }

    fn path(&self, module: &[u8; 32]) -> PathBuf {
        self.folder.join(format!("{}-{:016x}{SUFFIX}", blake3::Hash::from_bytes(*module), self.settings))
    }

    /// Gives the entry, and the length of its artifact.
    pub fn open(&self, module: &[u8; 32]) -> Option<(File, usize)> {
        let mut file = File::open(self.path(module)).ok()?;
        let metadata = file.metadata().ok()?;
        let private = metadata.uid() == rustix::process::geteuid().as_raw() && metadata.mode() & 0o022 == 0;
        if !private || metadata.len() > MAX_BYTES {
            return None;
        }
        let length = metadata.len().checked_sub(blake3::OUT_LEN as u64)?;
        let mut hasher = blake3::Hasher::new_keyed(module);
        let mut checksum = [0; blake3::OUT_LEN];
        hasher.update_reader((&file).take(length)).ok()?;
        file.read_exact(&mut checksum).ok()?;
        _ = file.set_modified(SystemTime::now());
        (hasher.finalize() == checksum).then_some((file, length as usize))
    }

    pub fn write(&self, module: &[u8; 32], artifact: &[u8]) -> io::Result<()> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.folder)?;
        // With the suffix, what a killed process leaves behind is evicted in its turn.
        let mut file = tempfile::Builder::new().suffix(SUFFIX).tempfile_in(&self.folder)?;
        file.write_all(artifact)?;
        file.write_all(blake3::keyed_hash(module, artifact).as_bytes())?;
        file.persist(self.path(module))?;
        self.evict()
    }

    fn evict(&self) -> io::Result<()> {
        let mut entries: Vec<_> = fs::read_dir(&self.folder)?
            .filter_map(|entry| {
                let entry = entry.ok().filter(|entry| entry.file_name().to_string_lossy().ends_with(SUFFIX))?;
                let metadata = entry.metadata().ok()?;
                Some((metadata.modified().ok()?, metadata.len(), entry.path()))
            })
            .collect();
        entries.sort_unstable();
        let mut total = 0;
        for (_, size, path) in entries.iter().rev() {
            total += size;
            if total > MAX_BYTES {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}
