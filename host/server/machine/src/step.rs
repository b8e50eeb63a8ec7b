//! What can happen to a match, and what its modules ask for in return.

use std::fmt;
use std::sync::Arc;

use bstr::{BString, ByteSlice};
use fragbox_abi::command::Channel;
use fragbox_abi::{ClientNum, UserCmd};
use fragbox_console::{Cvar, ModuleName};
use fragbox_hosting::Module;
use fragbox_hosting::tape::Tape;
use fragbox_module::Fault;

use crate::configstrings::Configstrings;
use crate::modules::ModuleSet;
use crate::{Companion, Incident, LevelMap};

/// One thing that happens to a running game.
#[derive(Clone, Debug)]
pub enum Input {
    /// A cvar was changed from outside the module.
    Cvar(Arc<Cvar>),
    Configstring(u16, BString),
    /// A person takes a slot.
    Connect {
        client: ClientNum,
        userinfo: BString,
    },
    /// A client was kept from the last level.
    Reconnect(ClientNum),
    Begin(ClientNum, UserCmd),
    Userinfo(ClientNum, BString),
    Command(ClientNum, Vec<BString>),
    Think(ClientNum, UserCmd),
    Ping(ClientNum, i32),
    /// `tell_game` is false once the game has faulted on being told.
    Drop {
        client: ClientNum,
        reason: BString,
        tell_game: bool,
    },
    /// A dropped person's slot is free again.
    Release(ClientNum),
    BotFrame,
    Frame(i32),
    Console(Vec<BString>),
    /// The level ends. If the load that follows fails, this is taken back too.
    Shutdown {
        restart: bool,
    },
    /// The game saves its state, for the swap that follows.
    Save,
    /// After a shutdown that no load follows: the module and the clients are forgotten.
    Unload,
    /// A plugin gives the game a command in a client's name. No plugin hears it.
    ActAs(ClientNum, Vec<BString>),
    /// A plugin changes a client's userinfo.
    Rename(ClientNum, BString),
    Message(Box<Message>),
    Answer(Box<Answer>),
}

/// From a plugin to the game's service.
#[derive(Clone, Debug)]
pub struct Message {
    pub service: String,
    pub method: i32,
    pub data: Vec<u8>,
}

/// What a module sends to an endpoint. Nothing in it has been checked but its size, and the module's right to the endpoint.
#[derive(Clone, Debug)]
pub struct Request {
    pub from: ModuleName,
    pub id: i32,
    pub endpoint: String,
    pub method: String,
    pub path: String,
    pub content_type: String,
    pub body: Vec<u8>,
}

/// What came of a [`Request`].
#[derive(Clone, Debug)]
pub struct Answer {
    pub to: ModuleName,
    pub id: i32,
    /// HTTP's. It is 0 if there was no answer, and the body then says why.
    pub status: i32,
    pub body: Vec<u8>,
}

impl Answer {
    pub fn failure(to: ModuleName, id: i32, cause: impl fmt::Display) -> Self {
        Self { to, id, status: 0, body: cause.to_string().into_bytes() }
    }
}

/// How a level begins.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    pub time: i32,
    pub seed: i32,
    pub restart: bool,
}

/// An input, or a change of module.
#[derive(Clone)]
pub enum Step {
    Input(Input),
    /// A fresh instance of a game starts a map.
    Load(Arc<LevelMap>, Module, Start),
    /// Other code takes the game over, with the state from [`Input::Save`].
    Swap(Module),
    /// A companion comes, or replaces the one of its name.
    Add(Box<Companion>),
    Remove(ModuleName),
}

/// A step as it went.
#[derive(Clone)]
pub(crate) struct Entry {
    pub step: Step,
    /// The companions that had faulted on it, and were not called this time.
    pub left_out: ModuleSet,
    pub tape: Option<Box<Tape>>,
    /// If this is set, the step was undone.
    pub failure: Option<Box<Failure>>,
}

impl Entry {
    pub fn of(step: Step) -> Self {
        Self { step, left_out: ModuleSet::default(), tape: None, failure: None }
    }
}

/// A fault, and whose it is.
#[derive(Clone)]
pub(crate) struct Failure {
    pub culprit: ModuleName,
    pub fault: Fault,
}

impl Failure {
    #[cold]
    pub fn of(culprit: ModuleName, fault: Fault) -> Box<Self> {
        Box::new(Self { culprit, fault })
    }
}

/// What a step does beyond the game. It is held back until the step is known not to fault.
pub enum Effect {
    /// To one person, or to all.
    Command {
        to: Option<ClientNum>,
        text: BString,
        from: ModuleName,
    },
    Configstring(u16),
    /// Of a person.
    Dropped(ClientNum, BString),
    BotLeft(ClientNum),
    /// Text for the command buffer, ahead of the rest or behind it.
    Console {
        text: BString,
        first: bool,
        from: ModuleName,
    },
    /// The module has written the serverinfo itself.
    Serverinfo,
    /// The step had to be taken again without a companion.
    CompanionFault(Box<Incident>),
    /// What a module has asked for that takes a step of its own.
    Deed {
        from: ModuleName,
        input: Input,
    },
    Request(Box<Request>),
    /// Only while the owner [follows the play](crate::Machine::follow_play).
    Play(Play),
}

/// What those who watch a match are told of it.
#[derive(Clone)]
pub enum Play {
    /// A line of the game's log, and the configstrings as they were then.
    Logged(BString, Configstrings),
    /// Chat from a person, which has reached the game.
    Said { client: ClientNum, channel: Channel, text: BString },
}

impl Input {
    /// Roughly what it holds outside itself.
    pub(crate) fn heap_bytes(&self) -> usize {
        match self {
            Self::Cvar(cvar) => size_of::<Cvar>() + cvar.texts().map(|held| held.text.len()).sum::<usize>(),
            Self::Configstring(_, text)
            | Self::Connect { userinfo: text, .. }
            | Self::Userinfo(_, text)
            | Self::Rename(_, text) => text.len(),
            Self::Message(message) => message.data.len(),
            Self::Answer(answer) => answer.body.len(),
            Self::Command(_, words) | Self::ActAs(_, words) | Self::Console(words) => {
                words.iter().map(|word| size_of::<BString>() + word.len()).sum()
            }
            _ => 0,
        }
    }

    /// The client that a module's deed is done to.
    pub fn target(&self) -> Option<ClientNum> {
        match *self {
            Self::Drop { client, .. } | Self::ActAs(client, _) | Self::Rename(client, _) => Some(client),
            _ => None,
        }
    }

    /// The client whose doing this is.
    pub fn sender(&self) -> Option<ClientNum> {
        match *self {
            Self::Begin(client, _) | Self::Userinfo(client, _) | Self::Command(client, _) | Self::Think(client, _) => {
                Some(client)
            }
            _ => None,
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |words: &[BString]| format!("{:?}", bstr::join(" ", words).as_bstr());
        let input = match self {
            Self::Load(map, ..) => return write!(f, "the start of {}", map.name),
            Self::Swap(module) => return write!(f, "the swap to {}", module.origin),
            Self::Add(companion) => return write!(f, "the start of the module {}", companion.name),
            Self::Remove(name) => return write!(f, "the end of the module {name}"),
            Self::Input(input) => input,
        };
        match input {
            Input::Cvar(cvar) => write!(f, "a change of {}", cvar.name),
            Input::Configstring(index, _) => write!(f, "a change of configstring {index}"),
            Input::Connect { client, .. } | Input::Reconnect(client) => write!(f, "the connect of client {client}"),
            Input::Begin(client, _) => write!(f, "the entry of client {client}"),
            Input::Userinfo(client, _) => write!(f, "a new userinfo from client {client}"),
            Input::Command(client, words) => write!(f, "the command {} from client {client}", line(words)),
            Input::Think(client, command) => write!(f, "{command:?} from client {client}"),
            Input::Ping(client, _) => write!(f, "the ping of client {client}"),
            Input::Drop { client, .. } | Input::Release(client) => write!(f, "the disconnect of client {client}"),
            Input::BotFrame => f.write_str("the bots' frame"),
            Input::Frame(time) => write!(f, "the frame at {time} ms"),
            Input::Console(words) => write!(f, "the console command {}", line(words)),
            Input::Shutdown { .. } | Input::Unload => f.write_str("the shutdown"),
            Input::ActAs(client, words) => write!(f, "a plugin's command {} for client {client}", line(words)),
            Input::Rename(client, _) => write!(f, "a plugin's userinfo for client {client}"),
            Input::Message(message) => write!(f, "a plugin's message to the service {}", message.service),
            Input::Answer(answer) => write!(f, "the answer to request {}", answer.id),
            Input::Save => f.write_str("the saving of its state"),
        }
    }
}
