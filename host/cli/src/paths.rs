//! Comparing paths that may lead through links.

use std::path::{Component, Path, PathBuf};

/// Where a path leads, whether or not its end exists yet.
pub fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    path.components().fold(PathBuf::new(), |mut so_far, part| {
        match part {
            Component::ParentDir => _ = so_far.pop(),
            _ => so_far.push(part),
        }
        so_far.canonicalize().unwrap_or(so_far)
    })
}
