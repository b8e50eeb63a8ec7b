//! Finding and reading a cfg.

use std::path::Path;

use bstr::ByteSlice;
use fragbox_assets::{GameFile, GamePath, Origin, SearchPath};
use fragbox_console::Author;
use fragbox_storage::{WideText, cfg_text, open_comment_warning};

use crate::disk::Disk;

pub const MAX_CFG_BYTES: usize = 8 << 20;
/// Version 0.1.0 could save a configuration of 9 MiB. This still fits the console's queue.
const MAX_SAVED_BYTES: usize = 15 << 20;

/// A file for `exec`.
pub struct Cfg<'a> {
    pub path: GamePath,
    pub file: GameFile<'a>,
    pub text: Vec<u8>,
    /// Whose rights it has at most. Anyone may have made a pk3, so what is in one has a module's.
    pub author: Author,
    /// What the user should hear of, although the file runs.
    pub warnings: Vec<String>,
}

/// Why a cfg does not run.
#[derive(Debug, thiserror::Error)]
pub enum CfgError {
    #[error("couldn't exec {0}")]
    Absent(String),
    #[error("{0} is not run: a file of that name counts only outside a pk3")]
    Packed(String),
    #[error("couldn't exec {0}")]
    Unreadable(#[from] fragbox_assets::ReadError),
    #[error("couldn't exec {0}: {1}")]
    Wide(GamePath, WideText),
}

impl<'a> Cfg<'a> {
    /// Finds a file for someone with these rights. The name may leave `.cfg` out.
    pub fn read(content: &'a SearchPath, disk: &Disk, name: &[u8], rights: Author) -> Result<Self, CfgError> {
        let has_extension = name.rsplit_str("/").next().is_some_and(|last| last.contains(&b'.'));
        let name = [name, if has_extension { b"" } else { b".cfg" }].concat();
        let absent = || CfgError::Absent(name.escape_bytes().to_string());
        let path = GamePath::new(&name).map_err(|_| absent())?;
        let is_saved = path.key().starts_with("q3config") && path.extension() == Some("cfg");
        let is_personal = is_saved || path.key() == "autoexec.cfg";

        let mut warnings = Vec::new();
        let mut file = content.find(&path).ok_or_else(absent)?;
        // No pk3 gets to stand in for a file of the operator's, wherever it comes in the search path.
        if is_packed(&file, &path) && (is_personal || rights.is_operator()) {
            match content.find_all(&path).find(|other| !is_packed(other, &path)) {
                Some(own) => {
                    warnings.push(format!("{file} is passed over for {own}"));
                    file = own;
                }
                None if is_personal => return Err(CfgError::Packed(file.to_string())),
                None => {}
            }
        }
        let bytes = file.read(if is_saved { MAX_SAVED_BYTES } else { MAX_CFG_BYTES })?;
        let text = cfg_text(&bytes).map_err(|why| CfgError::Wide(path.clone(), why))?;
        warnings.extend(open_comment_warning(&path, &text));
        let author = if is_packed(&file, &path) { disk.main_module() } else { disk.author_of(&file) };
        Ok(Self { path, file, text, author, warnings })
    }

    /// Whether it is in a pk3 or a `.pk3dir`.
    pub fn is_packed(&self) -> bool {
        is_packed(&self.file, &self.path)
    }
}

fn is_packed(file: &GameFile, name: &GamePath) -> bool {
    match file.origin() {
        Origin::Pak(_) => true,
        Origin::Loose { path, .. } => {
            let folder = path.ancestors().nth(name.parts().count());
            folder.and_then(Path::extension).is_some_and(|extension| extension.eq_ignore_ascii_case("pk3dir"))
        }
        Origin::Memory => false,
    }
}
