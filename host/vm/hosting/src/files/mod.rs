//! A module's files: the handles that it holds, and the answers that it gets from the disk.

mod answers;
mod handles;
mod reach;

use fragbox_assets::GamePath;
use fragbox_sandbox::Refusal;
pub use handles::{OpenFile, OpenFiles};
pub use reach::Reach;

fn checked_path(path: &[u8]) -> Result<GamePath, Refusal> {
    GamePath::new(path).map_err(|why| Refusal(format!("open {:?}: {why}", bstr::BStr::new(path))))
}
