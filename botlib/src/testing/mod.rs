//! For tests: a library with a made-up host, a made-up area file, and a small set of bot files.

mod corridor;
mod files;

use std::cell::RefCell;
use std::collections::BTreeMap;

use bstr::BString;
use bytemuck::Pod;
pub use corridor::Corridor;
pub use files::BOT_FILES;
use fragbox_abi::bots::{BotSweep, BotTrap};
use fragbox_abi::{Contents, EntityNum, Plane, Trace, Vec3};

use crate::host::from_field;
use crate::{Arguments, Bounds, Host, Library};

/// The travel flags that the stock game routes with.
pub const STOCK_FLAGS: i32 = 0x11C_0FBE;

/// A world with nothing solid in it but `obstacle`.
#[derive(Default)]
pub struct Stage {
    pub files: BTreeMap<BString, Vec<u8>>,
    pub entity_text: String,
    /// The bounds of inline model 1.
    pub model: Bounds,
    /// An entity, and its bounds in the world.
    pub obstacle: Option<(i32, Bounds)>,
    pub liquid: Option<(Contents, Bounds)>,
    pub log: RefCell<String>,
    /// What bots have sent, each as `CLIENT: TEXT`.
    pub commands: RefCell<Vec<String>>,
}

impl Host for Stage {
    fn print(&self, text: &str) {
        self.log.borrow_mut().push_str(text);
    }

    fn read_file(&self, path: &[u8]) -> Option<Vec<u8>> {
        self.files.get(bstr::BStr::new(path)).cloned()
    }

    fn entity_text(&self) -> Vec<u8> {
        self.entity_text.clone().into_bytes()
    }

    fn model_bounds(&self, model: i32) -> Bounds {
        if model == 1 { self.model } else { Bounds::POINT }
    }

    fn trace(&self, sweep: &BotSweep, _pass: i32) -> Trace {
        let body = Bounds::new(sweep.mins, sweep.maxs);
        let hit = self
            .obstacle
            .and_then(|(entity, bounds)| Some((entity, bounds.grown_by(body).entry(sweep.start, sweep.end)?)));
        let (entity, end_pos) = hit.unwrap_or((EntityNum::NONE.raw(), sweep.end));
        let fraction =
            if hit.is_some() { end_pos.distance(sweep.start) / sweep.end.distance(sweep.start) } else { 1.0 };
        let plane = Plane { normal: (sweep.start - sweep.end).normalize_or_zero(), ..Plane::default() };
        Trace { fraction, end_pos, plane, entity, ..Trace::default() }
    }

    fn trace_entity(&self, sweep: &BotSweep, _entity: i32) -> Trace {
        self.trace(sweep, -1)
    }

    fn point_contents(&self, point: Vec3) -> Contents {
        self.liquid.filter(|(_, bounds)| bounds.contains(point)).map_or(Contents::empty(), |(contents, _)| contents)
    }

    fn client_command(&self, client: i32, text: &[u8]) {
        self.commands.borrow_mut().push(format!("{client}: {}", bstr::BStr::new(text)));
    }
}

/// An argument of a trap.
#[derive(Clone)]
pub enum Argument {
    Word(i32),
    /// What a pointer points to.
    Bytes(Vec<u8>),
}

impl Argument {
    pub const NULL: Self = Self::Word(0);

    pub fn to<T: Pod>(value: &T) -> Self {
        Self::Bytes(bytemuck::bytes_of(value).to_vec())
    }

    /// Room to write in. It is filled with 0xEE, and writing past its end panics.
    pub fn room(bytes: usize) -> Self {
        Self::Bytes(vec![0xEE; bytes])
    }
}

impl From<i32> for Argument {
    fn from(word: i32) -> Self {
        Self::Word(word)
    }
}

impl From<f32> for Argument {
    fn from(value: f32) -> Self {
        Self::Word(value.to_bits() as i32)
    }
}

impl From<Vec3> for Argument {
    fn from(vector: Vec3) -> Self {
        Self::to(&vector)
    }
}

impl From<&str> for Argument {
    /// The text lies in 256 bytes or more, as a game's does.
    fn from(text: &str) -> Self {
        let mut bytes = text.as_bytes().to_vec();
        bytes.resize(256.max(text.len() + 1), 0);
        Self::Bytes(bytes)
    }
}

/// A trap's answer, and its arguments afterwards.
pub struct Reply {
    pub answer: i32,
    arguments: RefCell<Vec<Argument>>,
}

impl Reply {
    pub fn float(&self) -> f32 {
        f32::from_bits(self.answer as u32)
    }

    pub fn argument(&self, argument: usize) -> Argument {
        self.arguments.borrow()[argument].clone()
    }

    /// The value at an offset past where an argument points.
    pub fn field<T: Pod>(&self, argument: usize, offset: usize) -> T {
        let mut value = T::zeroed();
        self.read_bytes(argument, offset, bytemuck::bytes_of_mut(&mut value));
        value
    }
}

impl Arguments for Reply {
    fn int(&self, argument: usize) -> i32 {
        match self.arguments.borrow().get(argument) {
            Some(&Argument::Word(word)) => word,
            Some(Argument::Bytes(_)) => 1,
            None => 0,
        }
    }

    fn text(&self, argument: usize) -> BString {
        match &self.arguments.borrow()[argument] {
            Argument::Bytes(bytes) => from_field(bytes).into(),
            Argument::Word(_) => BString::default(),
        }
    }

    fn read_bytes(&self, argument: usize, offset: usize, out: &mut [u8]) {
        if let Argument::Bytes(bytes) = &self.arguments.borrow()[argument] {
            out.iter_mut().zip(bytes.iter().skip(offset)).for_each(|(to, from)| *to = *from);
        }
    }

    fn write_bytes(&self, argument: usize, data: &[u8]) {
        match &mut self.arguments.borrow_mut()[argument] {
            Argument::Bytes(bytes) => bytes[..data.len()].copy_from_slice(data),
            Argument::Word(_) => panic!("argument {argument} is written through, and is no pointer"),
        }
    }
}

/// A library, and its host.
pub struct Bench {
    pub library: Library,
    pub stage: Stage,
}

/// Calls a trap on a [`Bench`]: `call!(bench, PointArea(origin))`.
#[macro_export]
macro_rules! call {
    ($bench:expr, $trap:ident($($argument:expr),*)) => {
        $bench.call(fragbox_abi::bots::BotTrap::$trap, vec![$($argument.into()),*])
    };
}

impl Default for Bench {
    /// It has [`BOT_FILES`], and is not set up.
    fn default() -> Self {
        let files = BOT_FILES.iter().map(|&(path, text)| (path.into(), text.into())).collect();
        Self { library: Library::new(1), stage: Stage { files, ..Stage::default() } }
    }
}

impl Bench {
    pub fn call(&mut self, trap: BotTrap, arguments: Vec<Argument>) -> Reply {
        let reply = Reply { answer: 0, arguments: arguments.into() };
        Reply { answer: self.library.serve(&self.stage, trap, &reply), ..reply }
    }

    /// Adds or replaces a file under `botfiles/`.
    pub fn with_file(mut self, name: &str, text: impl Into<Vec<u8>>) -> Self {
        self.stage.files.insert(format!("botfiles/{name}").into(), text.into());
        self
    }

    /// Sets up, loads an area file for a map whose checksum is 0, and starts a frame. Gives the load's error code.
    pub fn start(&mut self, area_file: Vec<u8>) -> i32 {
        self.stage.files.insert("maps/test.aas".into(), area_file);
        call!(self, Setup());
        let code = call!(self, LoadMap("test")).answer;
        call!(self, StartFrame(1.0));
        code
    }

    pub fn take_log(&self) -> String {
        self.stage.log.take()
    }
}
