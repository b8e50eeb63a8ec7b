//! What a journal holds. These types are the format: bincode writes their fields in order, and a variant by its place.
//!
//! Change nothing here. A new version may add variants at the end of an enum, and then reads every older file as it is.
//! A checkpoint's hash is taken over these types too, so a match that uses nothing new must be stored as it always was.
//!
//! Besides its own types the format has those of `fragbox_abi`, which compiled modules fix, and the world's saved form.

use std::collections::BTreeMap;
use std::sync::Arc;

use bstr::BString;
use fragbox_abi::command::CommandFlags;
use fragbox_abi::plugin::Hooks;
use fragbox_abi::{CalendarTime, ClientNum, CvarFlags, EntityNum, StaticEntity, UserCmd};
use fragbox_world::World;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

/// Of a module's file.
pub type Hash = [u8; 32];

/// A module or a loose map is stored once, ahead of its first use.
#[derive(Serialize, Deserialize)]
pub enum Record {
    Module {
        hash: Hash,
        origin: String,
        source: ByteBuf,
    },
    Map {
        name: MapName,
        file: ByteBuf,
    },
    Resume(Box<Checkpoint>),
    Entry(Entry),
    Digest([u8; 32]),
    /// Since version 2.
    ResumeWithCompanions(Box<Checkpoint>, Vec<FrozenCompanion>, Registry),
    /// Since version 2. `left_out` has a bit for each place in the list of modules, and `culprit` goes with the fault.
    EntryWithCompanions {
        entry: Entry,
        left_out: u64,
        culprit: String,
    },
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MapName {
    pub name: String,
    pub checksum: i32,
}

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    pub state: State,
    pub level: Option<FrozenLevel>,
}

#[derive(Serialize, Deserialize)]
pub struct FrozenLevel {
    pub map: MapName,
    pub module: Hash,
    pub memory_limit: usize,
    pub image: Image,
}

#[derive(Serialize, Deserialize)]
pub struct FrozenCompanion {
    pub companion: Companion,
    pub files: Files,
    pub image: Image,
}

#[derive(Serialize, Deserialize)]
pub struct Companion {
    pub name: String,
    pub module: Hash,
    pub rights: Vec<String>,
    pub call_budget_ms: Option<u32>,
    pub memory_limit: usize,
    pub disk_quota: u64,
    pub log_quota: Option<u64>,
    pub starts_afresh: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Registry {
    pub play_time: i32,
    pub changes: i32,
    pub members: Vec<Member>,
}

#[derive(Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    pub hooks: Hooks,
    pub wake_at: Option<i32>,
    /// Each one's usage, help, flags and level.
    pub commands: Vec<(String, String, CommandFlags, i32)>,
    /// Each one's name and version.
    pub offers: Vec<(String, i32)>,
    /// The same, and the hooks.
    pub subscriptions: Vec<(String, i32, u32)>,
}

/// Its memory as bytes, then its globals. It is shared with the checkpoint, since it is too large to copy.
#[derive(Deserialize)]
#[serde(from = "(ByteBuf, Vec<u128>)")]
pub struct Image(pub Arc<fragbox_module::Image>);

impl Serialize for Image {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (serde_bytes::Bytes::new(&self.0.memory), &self.0.globals).serialize(serializer)
    }
}

impl From<(ByteBuf, Vec<u128>)> for Image {
    fn from((memory, globals): (ByteBuf, Vec<u128>)) -> Self {
        Self(Arc::new(fragbox_module::Image { memory: memory.into_vec(), globals }))
    }
}

#[derive(Serialize, Deserialize)]
pub struct State {
    pub cvars: Vec<Cvar>,
    pub configstrings: Arc<BTreeMap<u16, Arc<[u8]>>>,
    pub slots: Vec<Slot>,
    pub max_clients: usize,
    pub time: i32,
    pub world: World,
    pub tables: Option<Tables>,
    pub entity_text_read: usize,
    /// The game's.
    pub files: Files,
    pub statics: Arc<Vec<StaticEntity>>,
}

/// A secret one is stored with no text.
#[derive(Serialize, Deserialize)]
pub struct Cvar {
    pub name: BString,
    pub value: Authored,
    pub default: Authored,
    pub latched: Option<Authored>,
    pub flags: CvarFlags,
    pub modification_count: i32,
    pub guard: Guard,
    pub creator: Author,
    pub quotes_secret: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Authored {
    pub text: BString,
    pub author: Author,
}

#[derive(Serialize, Deserialize)]
pub enum Author {
    Game,
    Operator,
    /// Since version 2.
    Companion(String),
    /// Since version 2.
    Several,
}

#[derive(Serialize, Deserialize)]
pub enum Guard {
    Game,
    Shared,
    Locked,
    Secret,
}

#[derive(Serialize, Deserialize)]
pub struct Slot {
    pub presence: Presence,
    pub is_bot: bool,
    pub userinfo: BString,
    pub usercmd: UserCmd,
    pub ping: i32,
    pub inbox: Vec<BString>,
    pub in_view: Vec<EntityNum>,
}

#[derive(Serialize, Deserialize)]
pub enum Presence {
    Free,
    Loading,
    Playing,
    Leaving,
    Gone,
}

#[derive(Serialize, Deserialize)]
pub struct Tables {
    pub entities: u32,
    pub entity_count: u32,
    pub entity_stride: u32,
    pub clients: u32,
    pub client_stride: u32,
}

/// By handle, from 1.
pub type Files = Vec<Option<OpenFile>>;

#[derive(Serialize, Deserialize)]
pub enum OpenFile {
    Reading { data: Arc<[u8]>, packed: bool, position: u64 },
    Writing { path: BString, position: u64, length: u64 },
    Appending { path: BString },
    Script { name: BString, tokens: Vec<Token>, read: usize, bytes: usize },
    Defines(Vec<BString>),
}

#[derive(Serialize, Deserialize)]
pub struct Token {
    pub kind: TokenKind,
    pub text: BString,
    pub line: i32,
}

#[derive(Serialize, Deserialize)]
pub enum TokenKind {
    String,
    Literal,
    Number { subtype: i32, value: f64 },
    Name,
    Punctuation(u8),
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub step: Step,
    pub tape: Option<Box<Tape>>,
    pub fault: Option<Box<Fault>>,
}

#[derive(Serialize, Deserialize)]
pub enum Step {
    Input(Input),
    Load {
        map: MapName,
        module: Hash,
        time: i32,
        seed: i32,
        restart: bool,
    },
    Swap(Hash),
    /// Since version 2.
    Add(Box<Companion>),
    /// Since version 2.
    Remove(String),
}

#[derive(Serialize, Deserialize)]
pub enum Input {
    Cvar(Box<Cvar>),
    Configstring(u16, BString),
    Connect { client: ClientNum, userinfo: BString },
    Reconnect(ClientNum),
    Begin(ClientNum, UserCmd),
    Userinfo(ClientNum, BString),
    Command(ClientNum, Vec<BString>),
    Think(ClientNum, UserCmd),
    Ping(ClientNum, i32),
    Drop { client: ClientNum, reason: BString, tell_game: bool },
    Release(ClientNum),
    BotFrame,
    Frame(i32),
    Console(Vec<BString>),
    Shutdown { restart: bool },
    Save,
    Unload,
    // Since version 2.
    ActAs(ClientNum, Vec<BString>),
    Rename(ClientNum, BString),
    Message { service: String, method: i32, data: ByteBuf },
    Answer { to: String, id: i32, status: i32, body: ByteBuf },
}

#[derive(Serialize, Deserialize)]
pub struct Tape {
    /// Each reading, and how often it came in a row.
    pub clock: Vec<(i32, u32)>,
    pub calendar: Vec<((i32, CalendarTime), u32)>,
    pub files: Vec<(FileQuestion, FileAnswer)>,
}

#[derive(Serialize, Deserialize)]
pub enum FileQuestion {
    Exists(BString),
    Read(BString),
    Write {
        path: BString,
        append: bool,
    },
    List {
        folder: BString,
        suffix: BString,
    },
    /// Since version 2.
    Finish(i32),
    /// Since version 2.
    Store(StoreQuestion),
}

#[derive(Serialize, Deserialize)]
pub enum StoreQuestion {
    Get(String),
    Set(String),
    List { prefix: String, after: String },
}

#[derive(Serialize, Deserialize)]
pub enum FileAnswer {
    No,
    Yes,
    Contents { data: Arc<[u8]>, packed: bool },
    Names(Vec<BString>),
}

#[derive(Serialize, Deserialize)]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
    /// Each function, with its file and line if they are known.
    pub backtrace: Vec<(String, Option<(String, u32)>)>,
}

#[derive(Serialize, Deserialize)]
pub enum FaultKind {
    Error,
    Trap,
    BadArgument,
    OutOfTime,
    OutOfMemory,
    StackOverflow,
}

/// Converts between a live enum and its stored twin, whose variants have the same names and fields. The compiler checks
/// that each direction covers every variant, so a change to the live one cannot slip into the format.
macro_rules! twins {
    ($stored:ident = $live:ty: $($variant:ident $(($($item:ident),*))? $({$($field:ident),*})?),* $(,)?) => {
        #[allow(clippy::useless_conversion, reason = "only some fields have twins of their own")]
        const _: () = {
            type Live = $live;

            impl From<Live> for $stored {
                fn from(live: Live) -> Self {
                    match live {
                        $(Live::$variant $(($($item),*))? $({$($field),*})? => Self::$variant $(($($item.into()),*))? $({$($field),*})?),*
                    }
                }
            }

            impl From<$stored> for Live {
                fn from(stored: $stored) -> Self {
                    match stored {
                        $($stored::$variant $(($($item),*))? $({$($field),*})? => Self::$variant $(($($item.into()),*))? $({$($field),*})?),*
                    }
                }
            }
        };
    };
}

twins!(Guard = fragbox_console::Guard: Game, Shared, Locked, Secret);
twins!(Presence = crate::Presence: Free, Loading, Playing, Leaving, Gone);
twins!(TokenKind = fragbox_script::Kind: String, Literal, Number { subtype, value }, Name, Punctuation(number));
twins!(FaultKind = fragbox_module::FaultKind: Error, Trap, BadArgument, OutOfTime, OutOfMemory, StackOverflow);
twins!(FileAnswer = fragbox_hosting::tape::FileAnswer: No, Yes, Contents { data, packed }, Names(names));
twins!(
    FileQuestion = fragbox_hosting::tape::FileQuestion:
    Exists(path), Read(path), Write { path, append }, List { folder, suffix }, Finish(handle), Store(question)
);
twins!(StoreQuestion = fragbox_hosting::tape::StoreQuestion: Get(key), Set(key), List { prefix, after });
