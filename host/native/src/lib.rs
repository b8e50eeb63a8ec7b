//! What `fragbox` and `fragbox-client` both need of the system. The server and the client themselves touch none of it.

mod clock;
mod command_line;
mod defaults;
pub mod log;
mod store;
pub mod terminal;
mod watch;
mod watch_folder;

pub use command_line::{PlusCommands, options_first};
pub use defaults::{BOT_LIBRARY, BUILT_INS, PLUGINS, config, runtime, shipped_mods};
pub use store::{STORE_FILE, StoreFiles};
pub use watch::watch_file;
pub use watch_folder::watch_folder;
