//! The commands that enter a plugin. Its traps are among [the game's](crate::game).
//!
//! A plugin is a module whose manifest has `kind = plugin`. It is called only for the [`Hooks`] that it listens to. Such a
//! call answers 0 to let a thing happen, or [`DENY`] to stop it. What the thing is comes from `trap_Payload` or `trap_Argv`,
//! and `trap_Reply` gives what it should be instead. Stopping or changing it needs the hook's [right](Right).

use core::fmt;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::{CallWords, ClientNum};

/// A hook's answer that stops what it was asked about.
pub const DENY: i32 = 1;
/// No plugin may have one of these names, which would make the engine's or a game's cvars, commands or service the plugin's own.
pub const TAKEN_NAMES: [&str; 16] = [
    "baseq3", "bot", "botlib", "cg", "cgame", "cl", "com", "fs", "g", "game", "map", "net", "pmove", "say", "sv", "ui",
];
/// A service numbers its hooks from 0 up to this.
pub const MAX_SERVICE_HOOKS: u32 = 32;

/// Whether a plugin may call the trap of this number. The others are for the game's entities and bots, or read its scripts.
#[inline]
pub const fn has_trap(number: u32) -> bool {
    matches!(number, 0..=14 | 16..=22 | 24..=27 | 36 | 38 | 41..=43 | 45 | 1000 | 1001 | 1009 | 1108 | 1109 | 1200..)
}

flag_word! {
    /// What a plugin listens to. Each stands for the [`PluginCall`] of the same name.
    Hooks {
        /// [`PluginCall::LevelStarted`] and [`PluginCall::LevelEnding`].
        LEVEL = 1;
        /// Each tic.
        FRAME = 2;
        /// A person asks for a slot.
        CONNECT = 4;
        /// A person enters the world.
        BEGIN = 8;
        /// A person's userinfo.
        USERINFO = 0x10;
        /// A person leaves.
        DISCONNECT = 0x20;
        /// A person's commands, chat among them.
        CLIENT_COMMAND = 0x40;
        /// A person's usercmds.
        INPUT = 0x80;
        /// What the game sends to clients.
        SERVER_COMMAND = 0x100;
        /// The game's configstrings.
        CONFIGSTRING = 0x200;
        /// The lines of the game's log.
        LOGGED = 0x400;
    }
}

flag_word! {
    /// What is in a client's slot. Empty for a free one.
    ClientFlags {
        /// Somebody has the slot.
        CONNECTED = 1;
        /// They have loaded the map.
        PLAYING = 2;
        /// They are a bot.
        BOT = 4;
    }
}

/// The rights that only plugins have. The others are `command:NAME`, `cvar:NAME`, `file:PATH`, `endpoint:NAME` and
/// `service:NAME`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Right {
    /// To refuse a connection.
    Connections,
    /// To drop a client.
    Kick,
    /// To change or swallow a client's commands and chat, and to have commands with no `!`.
    Commands,
    /// To change a userinfo, but for its address, GUID and password.
    Userinfo,
    /// To change or swallow usercmds.
    Input,
    /// To give the game commands in a client's name.
    Act,
    /// To send, change or swallow any server command or configstring.
    Messages,
    /// To have its store in common with the owner's other matches. A game may be given this too.
    SharedStore,
}

impl Right {
    /// Every one.
    pub const ALL: [Self; 8] = [
        Self::Connections,
        Self::Kick,
        Self::Commands,
        Self::Userinfo,
        Self::Input,
        Self::Act,
        Self::Messages,
        Self::SharedStore,
    ];

    /// As a manifest and an operator write it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Connections => "connections",
            Self::Kick => "kick",
            Self::Commands => "commands",
            Self::Userinfo => "userinfo",
            Self::Input => "input",
            Self::Act => "act",
            Self::Messages => "messages",
            Self::SharedStore => "shared-store",
        }
    }

    /// What it lets a module do, for an operator. It follows "may".
    pub const fn meaning(self) -> &'static str {
        match self {
            Self::Connections => "turn away players who connect",
            Self::Kick => "kick players",
            Self::Commands => "change or swallow players' chat and commands",
            Self::Userinfo => "change players' names and other settings",
            Self::Input => "change or swallow players' movement and aim",
            Self::Act => "give the game commands in a player's name, such as to change teams",
            Self::Messages => "send, change or swallow what the game tells clients",
            Self::SharedStore => "share its store with your other matches",
        }
    }
}

/// What any right lets a module do, in words that follow "may". `None` if there is no such right.
pub fn meaning(right: &str) -> Option<impl fmt::Display> {
    let (deed, name) = match right.split_once(':') {
        None => (Right::ALL.into_iter().find(|known| known.name() == right)?.meaning(), ""),
        Some((_, "")) => return None,
        Some(("command", name)) => ("run the console command ", name),
        Some(("cvar", name)) => ("read and set the cvar ", name),
        Some(("file", name)) => ("use the file ", name),
        Some(("endpoint", name)) => ("send whatever it knows to your endpoint ", name),
        Some(("service", name)) => ("use, and change the course of, the service ", name),
        Some(_) => return None,
    };
    Some(fmt::from_fn(move |f| write!(f, "{deed}{name}")))
}

/// One call into a plugin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PluginCall {
    /// As a game's.
    SaveState,
    /// As a game's, in place of `Start`.
    RestoreState,
    /// Follows a restore. It must listen, add its commands and subscribe again, as at `Start`.
    SwappedIn,
    /// As a game's.
    Answer {
        /// What the request was given.
        id: i32,
        /// HTTP's, or 0 if there was no answer.
        status: i32,
    },
    /// The first call, while a level is running. Its memory then lasts from map to map. Returns 0, or the address of
    /// the reason why it cannot run.
    Start,
    /// The last call, unless it is swapped or keeps faulting.
    Stop,
    /// One of its commands has been given, by a client or else by the operator. The words are in `trap_Argv`.
    Command(Option<ClientNum>),
    /// The time that it gave to `trap_WakeAt` has come.
    Wake,
    /// Another plugin calls this method of its service. Word 0 is that plugin's name, and the payload is the question.
    Asked(i32),
    /// A service has come to this hook. Word 0 is the service's name, and the payload is the service's to define.
    Consulted(i32),
    /// The game has started a level, which is a `map_restart` if this is true.
    LevelStarted(bool),
    /// The game is about to end a level, for a `map_restart` if this is true.
    LevelEnding(bool),
    /// The game has run the tic that ends at this level time.
    Frame(i32),
    /// Ahead of the game's. The reply is the reason for a refusal.
    Connect {
        /// Its slot.
        client: ClientNum,
        /// False if it was kept from the last level.
        first_time: bool,
    },
    /// After the game's, on each level.
    Begin(ClientNum),
    /// Ahead of the game's, and of a first `Connect`. The payload is the new userinfo.
    Userinfo(ClientNum),
    /// Ahead of the game's.
    Disconnect(ClientNum),
    /// Ahead of the game's. The words are in `trap_Argv`, and a reply is a whole line.
    ClientCommand(ClientNum),
    /// Ahead of the game's think. The payload is the usercmd.
    Input(ClientNum),
    /// The game is sending the payload to a client, or to all.
    ServerCommand(Option<ClientNum>),
    /// The game is changing this configstring to the payload.
    Configstring(i32),
    /// The game has logged the line in the payload.
    Logged,
}

impl PluginCall {
    /// The arguments of `vmMain`. A client that is `None` is -1.
    #[inline]
    pub fn to_words(self) -> CallWords {
        let or_nobody = |client: Option<ClientNum>| client.map_or(-1, ClientNum::raw);
        let head = match self {
            Self::SaveState => [1000, 0, 0],
            Self::RestoreState => [1001, 0, 0],
            Self::SwappedIn => [1002, 0, 0],
            Self::Answer { id, status } => [1003, id, status],
            Self::Start => [2000, 0, 0],
            Self::Stop => [2001, 0, 0],
            Self::Command(client) => [2002, or_nobody(client), 0],
            Self::Wake => [2003, 0, 0],
            Self::Asked(method) => [2004, method, 0],
            Self::Consulted(hook) => [2005, hook, 0],
            Self::LevelStarted(restart) => [2100, restart.into(), 0],
            Self::LevelEnding(restart) => [2101, restart.into(), 0],
            Self::Frame(time) => [2102, time, 0],
            Self::Connect { client, first_time } => [2103, client.raw(), first_time.into()],
            Self::Begin(client) => [2104, client.raw(), 0],
            Self::Userinfo(client) => [2105, client.raw(), 0],
            Self::Disconnect(client) => [2106, client.raw(), 0],
            Self::ClientCommand(client) => [2107, client.raw(), 0],
            Self::Input(client) => [2108, client.raw(), 0],
            Self::ServerCommand(client) => [2109, or_nobody(client), 0],
            Self::Configstring(index) => [2110, index, 0],
            Self::Logged => [2111, 0, 0],
        };
        let mut words = CallWords::default();
        words[..head.len()].copy_from_slice(&head);
        words
    }

    /// `None` for a command that this version does not know, to which a plugin answers 0.
    #[inline]
    pub fn from_words(&[command, a, b, ..]: &CallWords) -> Option<Self> {
        Some(match command {
            1000 => Self::SaveState,
            1001 => Self::RestoreState,
            1002 => Self::SwappedIn,
            1003 => Self::Answer { id: a, status: b },
            2000 => Self::Start,
            2001 => Self::Stop,
            2002 => Self::Command(ClientNum::new(a)),
            2003 => Self::Wake,
            2004 => Self::Asked(a),
            2005 => Self::Consulted(a),
            2100 => Self::LevelStarted(a != 0),
            2101 => Self::LevelEnding(a != 0),
            2102 => Self::Frame(a),
            2103 => Self::Connect { client: ClientNum::new(a)?, first_time: b != 0 },
            2104 => Self::Begin(ClientNum::new(a)?),
            2105 => Self::Userinfo(ClientNum::new(a)?),
            2106 => Self::Disconnect(ClientNum::new(a)?),
            2107 => Self::ClientCommand(ClientNum::new(a)?),
            2108 => Self::Input(ClientNum::new(a)?),
            2109 => Self::ServerCommand(ClientNum::new(a)),
            2110 => Self::Configstring(a),
            2111 => Self::Logged,
            _ => return None,
        })
    }
}
