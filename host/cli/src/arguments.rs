//! The command line.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Args, Parser};
use fragbox_native::{PlusCommands, log, options_first};

/// A Quake III server whose rules are WebAssembly.
///
/// A first argument that starts with + implies `serve`, so a command line for ioq3ded works as it is.
#[derive(Parser)]
#[command(name = "fragbox", version)]
pub enum Command {
    /// Run a match. With no map named and no game data, it is on the built-in arena
    Serve(Serve),
    /// Run the matches that a file lists, in one process, and follow changes to the file
    Host(Host),
    #[command(flatten)]
    Modding(crate::modding::Command),
    /// Say what a module is and whether it would load, without running it
    Inspect {
        /// The module, or the name of a built-in one
        file: PathBuf,
    },
    /// Write a QVM as the wasm module that it is run as
    Translate {
        /// The QVM. A .map file beside it names its functions
        input: PathBuf,
        /// Where to write the module
        output: PathBuf,
        /// Take it for a cgame, if it calls too few traps to tell
        #[arg(long)]
        cgame: bool,
    },
    /// Run a journal or a fault file again, and check that it goes the same way
    Replay(Replay),
    /// Write the built-in arena as a pk3, for stock clients
    Arena {
        /// Where to write it
        #[arg(default_value = "fragbox-arena.pk3")]
        file: PathBuf,
    },
    /// List the plugins that ship in this binary, or write their files to a folder
    Plugins {
        /// Where to write each as NAME.wasm
        folder: Option<PathBuf>,
    },
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, for `man -l -`
    Manual,
}

#[derive(Args)]
pub struct Serve {
    /// The game module: a path on disk or in the search path, or the name of a mod that comes with fragbox
    #[arg(long, value_name = "FILE")]
    pub game: Option<PathBuf>,
    /// Swap the game and each plugin in whenever its file changes
    #[arg(long)]
    pub watch: bool,
    /// Keep a journal of the match, for `fragbox replay`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Serve health, metrics, events, downloads and a page over HTTP, such as on 127.0.0.1:8080
    #[arg(long, value_name = "ADDRESS:PORT")]
    pub http: Option<SocketAddr>,
    /// A file that holds the token for commands, swaps and the log over HTTP
    #[arg(long, value_name = "FILE", requires = "http")]
    pub http_token_file: Option<PathBuf>,
    #[command(flatten)]
    pub log: log::Options,
    #[command(flatten)]
    pub plus: PlusCommands,
}

#[derive(Args)]
pub struct Host {
    /// The host file
    #[arg(value_name = "FILE.toml")]
    pub file: PathBuf,
    /// Only check the file, and show what it means
    #[arg(long)]
    pub check: bool,
    #[command(flatten)]
    pub log: log::Options,
}

#[derive(Args)]
pub struct Replay {
    /// A journal from --record, or a fault file
    pub file: PathBuf,
    /// Try this module in the place of the recorded one, and fail if it faults
    #[arg(long, value_name = "OTHER")]
    pub game: Option<PathBuf>,
    /// Show what the game prints, and not only its faults
    #[arg(long)]
    pub verbose: bool,
    #[command(flatten)]
    pub plus: PlusCommands,
}

impl Command {
    pub fn from_environment() -> Self {
        let mut arguments: Vec<OsString> = std::env::args_os().collect();
        if arguments.get(1).is_some_and(|first| first.as_encoded_bytes().starts_with(b"+")) {
            arguments.insert(1, "serve".into());
        }
        Self::parse_from(options_first(
            arguments,
            &["--game", "--record", "--http", "--http-token-file", "--log-format"],
        ))
    }

    /// `None` for a command that runs no match, and so has no log.
    pub fn log_options(&self) -> Option<&log::Options> {
        match self {
            Self::Serve(options) => Some(&options.log),
            Self::Host(options) => Some(&options.log),
            Self::Modding(crate::modding::Command::Dev(options)) => Some(&options.log),
            _ => None,
        }
    }
}
