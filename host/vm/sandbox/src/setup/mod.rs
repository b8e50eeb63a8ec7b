//! What a server and a client do alike to get going.

mod cfg;
mod home;
mod modules;
mod settings;
mod text_file;

pub use cfg::{Cfg, CfgError, MAX_CFG_BYTES, archive_line, cfg_text, is_quotable, open_comment_warning, replace_file};
pub use fragbox_module::{MAX_MODULE_BYTES, NATIVE_STUB};
pub use home::XdgFolders;
pub use modules::{game_folder, read_module, read_module_on_disk, with_names};
pub use settings::{EngineCvar, default_paths, engine_cvars, force_all, publish, roots, split_sets};
pub use text_file::{WideText, text_file};
