//! The host's side of `botlib_v1`. Each trap that `fragbox_abi` declares is a method of [`Service`], by its Rust name.

use std::sync::Arc;

use bstr::BString;
use fragbox_abi::bots::types::*;
use fragbox_abi::bots::{BotTrap, EntityUpdate};
use fragbox_abi::param::Text;
use fragbox_abi::{ClientNum, EntityNum};
use fragbox_hosting::files::OpenFiles;
use fragbox_hosting::handover::Handover;
use fragbox_hosting::tape::TapeCursor;
use fragbox_hosting::traps::{Guest, Trap};
use fragbox_hosting::{Account, Purpose, Scope, dispatch_traps};
use fragbox_module::{Caller, Fault, FaultKind, Memory, Traps};
use fragbox_protocol::MAX_STRING;
use fragbox_world::{Shape, Sweep};

use crate::outside::{Belongings, Outside};
use crate::{LevelMap, State};

/// No trap has a bot send more than two.
const MAX_COMMANDS: usize = 8;
const MAX_PRINT_BYTES: usize = 1024;

/// What the library can reach while it serves one of the game's traps.
pub(super) struct Service<'a> {
    pub state: &'a mut State,
    pub outside: &'a mut Outside,
    pub map: &'a LevelMap,
    pub tape: &'a mut TapeCursor,
    pub purpose: Purpose,
    pub room_for_files: usize,

    // The library's own.
    pub account: &'a mut Account,
    pub files: &'a mut OpenFiles,
    pub handover: &'a mut Handover,

    // The game's trap.
    pub game: Memory<'a>,
    /// With its arguments.
    pub trap: Option<(BotTrap, &'a [i32])>,

    pub held: Held,
    pub commands: Vec<(ClientNum, BString)>,
    /// A pointer of the game's that led nowhere. The library goes on with zeros, since the fault is not its own.
    pub bad_argument: Option<Fault>,
}

/// What the library is about to take.
pub(super) enum Held {
    Nothing,
    Updates(Vec<EntityUpdate>),
    File(Arc<[u8]>),
    EntityText,
}

macro_rules! dispatch {
    ($($traps:tt)*) => {
        impl Traps for Service<'_> {
            fn trap(&mut self, number: u32, words: &[i32], library: &mut dyn Caller) -> Trap<i32> {
                dispatch_traps!(self, number, words, library; $($traps)*)
            }
        }
    };
}

fragbox_abi::botlib_traps!(dispatch);

fn miss(sweep: &BotSweep) -> Trace {
    Trace { fraction: 1.0, end_pos: sweep.end, entity: EntityNum::NONE.raw(), ..Trace::default() }
}

/// `None` if a vector is not finite. Games pass such on, and they then meet nothing.
fn checked(&BotSweep { start, end, mins, maxs, mask }: &BotSweep) -> Option<Sweep> {
    let is_finite = [start, end, mins, maxs].iter().all(|vector| vector.is_finite());
    is_finite.then_some(Sweep { start, end, mins, maxs, mask, shape: Shape::Box })
}

impl Service<'_> {
    fn scope(&mut self) -> Scope<'_> {
        let Self { account, files, handover, .. } = self;
        let own = Belongings { account, files, room_for_files: self.room_for_files, handover };
        self.outside.scope(&mut self.state.cvars, self.tape, self.purpose, &[], own)
    }

    fn print(&mut self, library: Guest, text: InArray<u8>, length: i32) -> Trap {
        self.scope().context.log(library.memory().array(text, length.min(MAX_PRINT_BYTES as i32))?);
        Ok(())
    }

    fn fail(&mut self, library: Guest, text: InArray<u8>, length: i32) -> Trap {
        let memory = library.memory();
        let text = memory.array(text, length.min(MAX_PRINT_BYTES as i32))?;
        Err(Fault::new(FaultKind::Error, String::from_utf8_lossy(text).replace('\n', " ")))
    }

    fn hold_file(&mut self, library: Guest, path: InArray<u8>, length: i32) -> Trap<i32> {
        let path = BString::from(library.memory().array(path, length.min(MAX_STRING as i32))?);
        let Some(file) = self.scope().read_whole(path) else { return Ok(-1) };
        let length = file.len() as i32;
        self.held = Held::File(file);
        Ok(length)
    }

    fn hold_entity_text(&mut self, _: Guest) -> Trap<i32> {
        self.held = Held::EntityText;
        Ok(self.map.collision.entity_text().len() as i32)
    }

    fn take(&mut self, library: Guest, out: OutArray<u8>, size: i32) -> Trap {
        let held = std::mem::replace(&mut self.held, Held::Nothing);
        let bytes: &[u8] = match &held {
            Held::Nothing => &[],
            Held::Updates(updates) => bytemuck::cast_slice(updates),
            Held::File(bytes) => bytes,
            Held::EntityText => self.map.collision.entity_text(),
        };
        library.memory().write_array(out, size, bytes).map(drop)
    }

    /// Where an argument points, if its parameter is of one of these kinds.
    fn address(&self, argument: i32, kinds: &[u8]) -> Trap<u32> {
        let (parameters, arguments) = self.trap.map_or(("", &[][..]), |(trap, given)| (trap.parameters(), given));
        match parameters.as_bytes().get(argument as usize).zip(arguments.get(argument as usize)) {
            Some((kind, &address)) if kinds.contains(kind) => Ok(address as u32),
            _ => Err(Fault::bad_argument(format!("the game's trap has no such argument {argument}"))),
        }
    }

    fn argument_text(&mut self, library: Guest, argument: i32, out: OutArray<u8>, size: i32) -> Trap<i32> {
        match self.game.text_or_empty(Text(self.address(argument, b"tw")?)) {
            Ok(text) => return Ok(library.memory().write_array(out, size, text)? as i32),
            Err(fault) => self.bad_argument = Some(fault),
        }
        Ok(0)
    }

    fn read_argument(&mut self, library: Guest, argument: i32, offset: i32, out: OutArray<u8>, length: i32) -> Trap {
        let address = self.address(argument, b"rw")?.saturating_add(offset as u32);
        match self.game.bytes_at(address, length as usize) {
            Ok(bytes) => _ = library.memory().write_array(out, length, bytes)?,
            Err(fault) => self.bad_argument = Some(fault),
        }
        Ok(())
    }

    fn write_argument(&mut self, library: Guest, argument: i32, data: InArray<u8>, length: i32) -> Trap {
        let memory = library.memory();
        let data = memory.array(data, length)?;
        match self.game.bytes_at(self.address(argument, b"w")?, data.len()) {
            Ok(room) => room.copy_from_slice(data),
            Err(fault) => self.bad_argument = Some(fault),
        }
        Ok(())
    }

    // In the queries, an entity that the game has spoilt counts as not there. The game's own next query will fault on it.

    fn trace(&mut self, library: Guest, out: Out<Trace>, sweep: In<BotSweep>, pass: i32) -> Trap {
        let mut memory = library.memory();
        let sweep = memory.read(sweep)?;
        let entities = self.state.tables.unwrap_or_default().entity_table(self.game.bytes());
        let trace =
            checked(&sweep).and_then(|sweep| self.state.world.trace(&self.map.collision, entities, &sweep, pass).ok());
        memory.write(out, &trace.unwrap_or_else(|| miss(&sweep)))
    }

    fn trace_entity(&mut self, library: Guest, out: Out<Trace>, sweep: In<BotSweep>, entity: i32) -> Trap {
        let mut memory = library.memory();
        let sweep = memory.read(sweep)?;
        let trace = || {
            let entity = self.state.tables?.entity_table(self.game.bytes()).get(EntityNum::new(entity)?).ok()?;
            if !entity.contents().intersects(sweep.mask) {
                return None;
            }
            self.map.collision.trace_entity(entity, &checked(&sweep)?).ok()
        };
        memory.write(out, &trace().unwrap_or_else(|| miss(&sweep)))
    }

    fn point_contents(&mut self, library: Guest, point: In<Vec3>) -> Trap<i32> {
        let point = library.memory().read(point)?;
        if !point.is_finite() {
            return Ok(0);
        }
        let entities = self.state.tables.unwrap_or_default().entity_table(self.game.bytes());
        let contents = self.state.world.point_contents(&self.map.collision, entities, point, -1);
        Ok(contents.map_or(0, |contents| contents.bits() as i32))
    }

    fn model_bounds(&mut self, library: Guest, model: i32, out: Out<[Vec3; 2]>) -> Trap {
        let bounds = self.map.collision.model(model).map(|model| self.map.collision.bounds(model));
        library.memory().write(out, &bounds.map_or([Vec3::ZERO; 2], |bounds| [bounds.mins, bounds.maxs]))
    }

    fn client_command(&mut self, library: Guest, client: i32, text: InArray<u8>, length: i32) -> Trap {
        let text = BString::from(library.memory().array(text, length.min(MAX_STRING as i32))?);
        if let Some(client) = ClientNum::new(client)
            && self.commands.len() < MAX_COMMANDS
        {
            self.commands.push((client, text));
        }
        Ok(())
    }
}
