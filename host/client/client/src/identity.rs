//! The numbers by which a server tells this client from others.

use std::path::Path;

use fragbox_hosting::disk::HOST_FOLDER;
use fragbox_storage::{Storage, is_absent};

const HEADING: &[u8] = b"fragbox player key 1\n";

pub(crate) struct Identity {
    pub qport: u16,
    pub nonce: i32,
    /// It outlives the process, where there is a home to keep it in.
    key: [u8; 32],
}

/// The key of an earlier run. If there is no file, `fresh` is stored for the next.
fn stored_key(storage: &dyn Storage, home: &Path, fresh: &[u8; 32]) -> Option<[u8; 32]> {
    if home.as_os_str().is_empty() {
        return None;
    }
    let path = home.join(HOST_FOLDER).join("player.key");
    let file = storage.read(&path, HEADING.len() + fresh.len());
    if file.as_ref().is_err_and(is_absent) {
        // Without the file the player is a stranger again next time, and nothing worse.
        _ = storage.replace(&path, &[HEADING, fresh].concat());
    }
    file.ok()?.strip_prefix(HEADING)?.try_into().ok()
}

impl Identity {
    pub fn new(seed: [u8; 32], storage: &dyn Storage, home: &Path) -> Self {
        let [a, b, c, d, e, f, ..] = blake3::derive_key("fragbox client handshake", &seed);
        let fresh = blake3::derive_key("fragbox player key", &seed);
        let key = stored_key(storage, home, &fresh).unwrap_or(fresh);
        Self { qport: u16::from_le_bytes([a, b]), nonce: i32::from_le_bytes([c, d, e, f & 0x7F]), key }
    }

    /// `cl_guid`, which OpenArena insists on. Each server sees another, so none can pose as the player elsewhere.
    pub fn guid(&self, server: &str) -> String {
        blake3::keyed_hash(&self.key, server.as_bytes()).to_hex()[..32].to_ascii_uppercase()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guid_lasts_from_run_to_run_and_differs_from_server_to_server() {
        let storage = fragbox_storage::InMemory::default();
        let [first, second] = [1, 2].map(|seed| Identity::new([seed; 32], &storage, Path::new("home")));
        assert_eq!(first.guid("a"), second.guid("a"));
        assert_ne!(first.guid("a"), first.guid("b"));
    }
}
