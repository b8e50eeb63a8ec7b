//! A QVM's `.map` file travels at the end of its source, as DWARF does in wasm. So journals and the cache have it too.

const MARK: &[u8] = b"fragbox.map";

/// Whether a file starts as Quake III's bytecode does.
pub fn is_qvm(file: &[u8]) -> bool {
    matches!(file, [0x44 | 0x45, 0x14, 0x72, 0x12, ..])
}

/// A QVM with its map.
pub fn attach_names(qvm: &[u8], map: &[u8]) -> Vec<u8> {
    [qvm, map, &(map.len() as u32).to_le_bytes(), MARK].concat()
}

/// The QVM, and its map or else nothing.
pub fn split_names(source: &[u8]) -> (&[u8], &[u8]) {
    let parts = source
        .strip_suffix(MARK)
        .and_then(<[u8]>::split_last_chunk)
        .and_then(|(both, &length)| Some(both.split_at(both.len().checked_sub(u32::from_le_bytes(length) as usize)?)));
    parts.unwrap_or((source, &[]))
}
