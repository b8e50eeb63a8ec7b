//! All that the library needs from outside itself.

use std::fmt::Display;

use bstr::BString;
use bytemuck::Pod;
use fragbox_abi::bots::BotSweep;
use fragbox_abi::{Contents, Trace, Vec3};

use crate::geometry::Bounds;

/// The engine's services.
#[doc(alias = "botlib_import_t")]
pub trait Host {
    /// Writes to the console. No newline is added.
    fn print(&self, text: &str);
    /// A whole file from the search path.
    fn read_file(&self, path: &[u8]) -> Option<Vec<u8>>;
    /// The entity text of the map that is being played.
    fn entity_text(&self) -> Vec<u8>;
    /// The bounds of an inline model; zero if there is no such model.
    fn model_bounds(&self, model: i32) -> Bounds;
    /// Sweeps a box through the world and every live entity but `pass`.
    fn trace(&self, sweep: &BotSweep, pass: i32) -> Trace;
    /// Sweeps a box against one live entity.
    fn trace_entity(&self, sweep: &BotSweep, entity: i32) -> Trace;
    fn point_contents(&self, point: Vec3) -> Contents;
    /// Has a bot send a command, once the library has returned.
    fn client_command(&self, client: i32, text: &[u8]);
}

impl dyn Host + '_ {
    pub(crate) fn warn(&self, message: impl Display) {
        self.print(&format!("bots: {message}\n"));
    }
}

/// The arguments of the game's trap, counted from 0, and the memory that they point to.
pub trait Arguments {
    /// An argument as it was passed. A null pointer is 0.
    fn int(&self, argument: usize) -> i32;
    /// The text that an argument points to; empty for null.
    fn text(&self, argument: usize) -> BString;
    fn read_bytes(&self, argument: usize, offset: usize, out: &mut [u8]);
    fn write_bytes(&self, argument: usize, data: &[u8]);
}

impl dyn Arguments + '_ {
    pub(crate) fn float(&self, argument: usize) -> f32 {
        self.word(argument)
    }

    /// An argument as a type of one word, such as an area's number or a set of flags.
    pub(crate) fn word<T: Pod>(&self, argument: usize) -> T {
        bytemuck::cast(self.int(argument))
    }

    /// A count, with 0 for a negative one.
    pub(crate) fn count(&self, argument: usize) -> usize {
        self.int(argument).max(0) as usize
    }

    pub(crate) fn is_null(&self, argument: usize) -> bool {
        self.int(argument) == 0
    }

    pub(crate) fn read<T: Pod>(&self, argument: usize) -> T {
        let mut value = T::zeroed();
        self.read_bytes(argument, 0, bytemuck::bytes_of_mut(&mut value));
        value
    }

    pub(crate) fn read_unless_null<T: Pod>(&self, argument: usize) -> Option<T> {
        (!self.is_null(argument)).then(|| self.read(argument))
    }

    pub(crate) fn write<T: Pod>(&self, argument: usize, value: &T) {
        self.write_bytes(argument, bytemuck::bytes_of(value));
    }

    /// Gives 1 if there was a value to write, and otherwise 0.
    pub(crate) fn write_if_some<T: Pod>(&self, argument: usize, value: Option<T>) -> i32 {
        let Some(value) = value else { return 0 };
        self.write(argument, &value);
        1
    }

    /// Gives their count.
    pub(crate) fn write_all<T: Pod>(&self, argument: usize, values: &[T]) -> i32 {
        self.write_bytes(argument, bytemuck::cast_slice(values));
        values.len() as i32
    }

    /// Fills a buffer whose size is the next argument.
    pub(crate) fn write_text(&self, argument: usize, text: &[u8]) {
        if let Some(room) = self.count(argument + 1).checked_sub(1) {
            self.write_bytes(argument, &[&text[..text.len().min(room)], b"\0"].concat());
        }
    }
}

/// As much of a text as fits in a field with a NUL after it.
pub fn to_field<const SIZE: usize>(text: &[u8]) -> [u8; SIZE] {
    let mut field = [0; SIZE];
    let length = text.len().min(SIZE - 1);
    field[..length].copy_from_slice(&text[..length]);
    field
}

/// A field's text, up to its NUL.
pub fn from_field(field: &[u8]) -> &[u8] {
    field.split(|&byte| byte == 0).next().unwrap_or_default()
}
