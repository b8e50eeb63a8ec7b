//! A module's file in memory.

use std::ops::Deref;
use std::sync::Arc;

use crate::ModuleHash;

/// A module's file with its hash, which is worked out once. It is cheap to clone.
#[derive(Clone)]
pub struct Source {
    bytes: Bytes,
    hash: ModuleHash,
}

#[derive(Clone)]
enum Bytes {
    Embedded(&'static [u8]),
    Read(Arc<[u8]>),
}

impl Source {
    /// For a file that ships in the binary, and was hashed as that was built. While its compiled code is cached, it
    /// is then never copied and hardly read, and so takes no memory.
    pub const fn embedded(bytes: &'static [u8], hash: ModuleHash) -> Self {
        Self { bytes: Bytes::Embedded(bytes), hash }
    }

    pub fn hash(&self) -> ModuleHash {
        self.hash
    }
}

impl<T: Into<Arc<[u8]>>> From<T> for Source {
    fn from(bytes: T) -> Self {
        let bytes = bytes.into();
        Self { hash: ModuleHash::of(&bytes), bytes: Bytes::Read(bytes) }
    }
}

impl Deref for Source {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.bytes {
            Bytes::Embedded(bytes) => bytes,
            Bytes::Read(bytes) => bytes,
        }
    }
}
