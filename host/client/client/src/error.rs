//! What can go wrong, in the words that the player is shown.

use std::io;
use std::path::PathBuf;

use bstr::BString;
use fragbox_assets::ReadError;
use fragbox_console::CvarError;
use fragbox_hosting::LoadError;
use fragbox_hosting::setup::{BadFolder, HomeError};
use thiserror::Error;

/// Why a command line gives no client.
#[derive(Debug, Error)]
pub enum StartError {
    #[error(transparent)]
    Cvar(#[from] CvarError),
    #[error(transparent)]
    Folder(#[from] BadFolder),
}

/// Why a console command has done nothing.
#[derive(Debug, Error)]
pub(crate) enum CommandError {
    #[error("usage: {name} {arguments}")]
    Usage { name: &'static str, arguments: &'static str },
    #[error("Unknown command {0:?}")]
    Unknown(BString),
    #[error("{0:?} is not the name of a key")]
    NoSuchKey(BString),
    #[error("No local match is running. Start one with: map NAME")]
    NoLocalMatch,
    #[error("There has been no connect yet")]
    NeverConnected,
    #[error("rcon needs a server, and rconPassword")]
    NoRcon,
    #[error("record needs a game that is not being recorded")]
    CannotRecord,
    #[error("Nothing is being recorded")]
    NotRecording,
    #[error("{0:?} is not a plain name")]
    BadFileName(BString),
    #[error("{} is full", .0.display())]
    FolderFull(PathBuf),
    #[error("{}: {}", .0.display(), .1)]
    Folder(PathBuf, io::Error),
    #[error("can't write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
    #[error(transparent)]
    Home(#[from] HomeError),
    #[error(transparent)]
    Cgame(#[from] LoadError),
}

/// Why a game or a demo ends, or cannot begin.
#[derive(Debug, Error)]
#[doc(alias = "ERR_DROP")]
pub(crate) enum Failure {
    #[error("can't join {0}: {1}")]
    NotJoined(String, ServerError),
    #[error("disconnected from {0}: {1}")]
    Disconnected(String, ServerError),
    #[error("the server's {0}")]
    ServersFolder(BadFolder),
    /// `lacking` is empty, or names the server's pk3s that the player lacks.
    #[error("can't find {map}{lacking}")]
    NoMap { map: String, lacking: String },
    #[error(transparent)]
    Cgame(#[from] LoadError),
    #[error("the download of {0} has stalled")]
    DownloadStalled(String),
    #[error("can't download into {}: {}", .0.display(), .1)]
    DownloadFolder(PathBuf, io::Error),
    #[error("can't download {0}: {1}")]
    Download(String, DownloadError),
    #[error("can't find the demo {0}")]
    NoDemo(BString),
    #[error("can't read {0}: {1}")]
    UnreadableDemo(BString, io::Error),
    #[error(transparent)]
    UnreadableContent(#[from] ReadError),
    #[error("can't play the demo: {0}")]
    DamagedDemo(fragbox_connection::Error),
    #[error("the demo holds no game")]
    EmptyDemo,
}

#[derive(Debug, Error)]
pub(crate) enum ServerError {
    #[error(transparent)]
    Closed(fragbox_connection::Error),
    #[error("there is no answer")]
    Silent,
    #[error("it refuses: {0}")]
    Refuses(BString),
    #[error("it does not let the client into the game")]
    NeverAdmits,
}

#[derive(Debug, Error)]
pub(crate) enum DownloadError {
    #[error("it is not the pk3 that the server named")]
    WrongChecksum,
    #[error("it is more than cl_downloadLimit allows")]
    OverLimit,
    #[error("it is longer than the server said")]
    TooLong,
    #[error(transparent)]
    Write(#[from] io::Error),
}
