//! The command line.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::PathBuf;

use bstr::BString;
use clap::{Args, Parser};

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
    /// Swap the module in whenever its file changes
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

#[derive(Args)]
pub struct PlusCommands {
    /// Console commands, such as +set NAME VALUE, +exec FILE and +map NAME
    #[arg(value_name = "+COMMAND", allow_negative_numbers = true)]
    words: Vec<OsString>,
}

impl PlusCommands {
    pub fn lines(&self) -> anyhow::Result<Vec<BString>> {
        if let Some(stray) = self.words.first().filter(|word| !starts_with(word, b'+')) {
            anyhow::bail!("{} is neither an option nor part of a +command", stray.display());
        }
        Ok(fragbox_server::plus_commands(self.words.iter().map(|word| word.as_encoded_bytes())))
    }
}

fn starts_with(argument: &OsString, byte: u8) -> bool {
    argument.as_encoded_bytes().first() == Some(&byte)
}

impl Command {
    pub fn from_environment() -> Self {
        let mut arguments: Vec<OsString> = std::env::args_os().collect();
        if arguments.get(1).is_some_and(|first| starts_with(first, b'+')) {
            arguments.insert(1, "serve".into());
        }
        Self::parse_from(options_first(arguments, &["--game", "--record", "--http", "--http-token-file"]))
    }
}

/// Moves the long options ahead of the `+` commands, whose words may look like short ones, as in `+say -hello`.
pub fn options_first(mut arguments: Vec<OsString>, with_values: &[&str]) -> Vec<OsString> {
    let Some(first) = arguments.iter().position(|argument| starts_with(argument, b'+')) else { return arguments };
    let (mut words, mut tail) = (vec!["--".into()], arguments.split_off(first).into_iter());
    while let Some(argument) = tail.next() {
        let name = argument.to_str().and_then(|text| text.split('=').next()).unwrap_or("");
        if with_values.contains(&name) || ["--watch", "--verbose", "--play", "--release", "--help"].contains(&name) {
            let value = (argument == name && with_values.contains(&name)).then(|| tail.next()).flatten();
            arguments.extend([argument].into_iter().chain(value));
        } else {
            words.push(argument);
        }
    }
    [arguments, words].concat()
}
