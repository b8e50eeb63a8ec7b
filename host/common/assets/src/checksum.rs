//! The 32-bit checksum by which clients and servers compare maps and pk3s.

use md4::{Digest, Md4};

/// The MD4 of `parts`, one after another, with its four words XORed.
pub(crate) fn folded_md4(parts: &[&[u8]]) -> i32 {
    let digest = parts.iter().fold(Md4::new(), |hash, part| hash.chain_update(part)).finalize();
    digest.as_chunks().0.iter().fold(0, |sum, word| sum ^ i32::from_le_bytes(*word))
}
