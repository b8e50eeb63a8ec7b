//! The numbers by which a server tells this client from others.

use std::path::Path;

use fragbox_sandbox::disk::HOST_FOLDER;
use fragbox_sandbox::setup::replace_file;

const HEADING: &[u8] = b"fragbox player key 1\n";

pub(crate) struct Identity {
    pub qport: u16,
    pub nonce: i32,
    /// It outlives the process, where there is a home to keep it in.
    key: [u8; 32],
}

impl Identity {
    pub fn new(seed: [u8; 32], home: &Path) -> Self {
        let [a, b, c, d, e, f, ..] = blake3::derive_key("fragbox client handshake", &seed);
        let (fresh, path) =
            (blake3::derive_key("fragbox player key", &seed), home.join(HOST_FOLDER).join("player.key"));
        let stored = (!home.as_os_str().is_empty()).then(|| std::fs::read(&path));
        if stored.as_ref().is_some_and(|file| file.as_ref().is_err_and(|it| it.kind() == std::io::ErrorKind::NotFound))
        {
            // Without the file the player is a stranger again next time, and nothing worse.
            _ = replace_file(&path, &[HEADING, &fresh].concat());
        }
        let key = stored.and_then(|file| file.ok()?.strip_prefix(HEADING)?.try_into().ok()).unwrap_or(fresh);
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
        let home = tempfile::tempdir().unwrap();
        let [first, second] = [1, 2].map(|seed| Identity::new([seed; 32], home.path()));
        assert_eq!(first.guid("a"), second.guid("a"));
        assert_ne!(first.guid("a"), first.guid("b"));
    }
}
