//! The console's commands that a server and a client both have.
//!
//! Each is given the [`Context`](crate::Context) of the module whose rights the command has. For the operator's own
//! commands that is the game's or the cgame's, whose rights are then not asked.

mod archive;
mod cfg;
mod cvars;
mod scripts;

pub use archive::{archive_line, is_quotable};
pub use cfg::{Cfg, CfgError, MAX_CFG_BYTES};
pub use cvars::{CVAR_COMMANDS, CvarCommand};
pub use scripts::{exec, run_cvar, vstr, wait};
