//! The library as a wasm module: its `vmMain`, and the host's traps behind [`Host`] and [`Arguments`].
#![allow(unsafe_code, reason = "this is the module's side of the wasm boundary")]

use std::cell::RefCell;

use bstr::BString;
use bytemuck::Zeroable;
use fragbox_abi::bots::{BotSweep, BotTrap, EntityUpdate, SEED_COMMAND, UPDATES_COMMAND};
use fragbox_abi::{Contents, Trace, Vec3};

use crate::{Arguments, Bounds, Host, Library};

/// The longest text that is taken from the game.
const MAX_TEXT_BYTES: usize = 1023;

mod sys {
    use fragbox_abi::bots::types::*;

    macro_rules! declare {
        ($($(#[doc = $doc:literal])* $number:literal $import:ident
            fn $name:ident($($param:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
            #[link(wasm_import_module = "botlib_v1")]
            unsafe extern "C" {$(
                #[link_name = stringify!($import)]
                pub fn $name($($param: <$kind as fragbox_abi::param::Param>::Raw),*) $(-> $result)?;
            )*}
        };
    }

    fragbox_abi::botlib_traps!(declare);
}

thread_local! {
    static LIBRARY: RefCell<Option<Box<Library>>> = const { RefCell::new(None) };
}

struct Engine;

/// Fetches what the host holds.
fn take<T: bytemuck::Pod>(count: i32) -> Vec<T> {
    let mut values = vec![T::zeroed(); count as usize];
    // SAFETY: the pointer and the size are one slice's, and any bytes are a `Pod`.
    unsafe { sys::take(values.as_mut_ptr().cast(), size_of_val(&values[..]) as i32) };
    values
}

impl Host for Engine {
    fn print(&self, text: &str) {
        // SAFETY: the pointer and the length are one slice's.
        unsafe { sys::print(text.as_ptr(), text.len() as i32) }
    }

    fn read_file(&self, path: &[u8]) -> Option<Vec<u8>> {
        // SAFETY: the pointer and the length are one slice's.
        let length = unsafe { sys::hold_file(path.as_ptr(), path.len() as i32) };
        (length >= 0).then(|| take(length))
    }

    fn entity_text(&self) -> Vec<u8> {
        // SAFETY: it takes no pointer.
        take(unsafe { sys::hold_entity_text() })
    }

    fn model_bounds(&self, model: i32) -> Bounds {
        let mut corners = [Vec3::ZERO; 2];
        // SAFETY: a pointer to a live value.
        unsafe { sys::model_bounds(model, &mut corners) };
        Bounds::new(corners[0], corners[1])
    }

    fn trace(&self, sweep: &BotSweep, pass: i32) -> Trace {
        let mut trace = Trace::zeroed();
        // SAFETY: pointers to live values.
        unsafe { sys::trace(&mut trace, sweep, pass) };
        trace
    }

    fn trace_entity(&self, sweep: &BotSweep, entity: i32) -> Trace {
        let mut trace = Trace::zeroed();
        // SAFETY: pointers to live values.
        unsafe { sys::trace_entity(&mut trace, sweep, entity) };
        trace
    }

    fn point_contents(&self, point: Vec3) -> Contents {
        // SAFETY: a pointer to a live value.
        Contents::from_bits_retain(unsafe { sys::point_contents(&point) } as u32)
    }

    fn client_command(&self, client: i32, text: &[u8]) {
        // SAFETY: the pointer and the length are one slice's.
        unsafe { sys::client_command(client, text.as_ptr(), text.len() as i32) }
    }
}

struct Words([i32; 12]);

impl Arguments for Words {
    fn int(&self, argument: usize) -> i32 {
        self.0[argument]
    }

    fn text(&self, argument: usize) -> BString {
        let mut text = [0; MAX_TEXT_BYTES];
        // SAFETY: the pointer and the size are one array's.
        let length = unsafe { sys::argument_text(argument as i32, text.as_mut_ptr(), MAX_TEXT_BYTES as i32) };
        text[..length as usize].into()
    }

    fn read_bytes(&self, argument: usize, offset: usize, out: &mut [u8]) {
        // SAFETY: the pointer and the length are one slice's.
        unsafe { sys::read_argument(argument as i32, offset as i32, out.as_mut_ptr(), out.len() as i32) }
    }

    fn write_bytes(&self, argument: usize, data: &[u8]) {
        // SAFETY: the pointer and the length are one slice's.
        unsafe { sys::write_argument(argument as i32, data.as_ptr(), data.len() as i32) }
    }
}

fn report_panic(panic: &std::panic::PanicHookInfo) {
    let message = panic.to_string();
    // SAFETY: the pointer and the length are one slice's.
    unsafe { sys::fail(message.as_ptr(), message.len() as i32) }
}

#[unsafe(export_name = "vmMain")]
#[rustfmt::skip]
extern "C" fn vm_main(
    command: i32, a: i32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, i: i32, j: i32, k: i32, l: i32,
) -> i32 {
    LIBRARY.with_borrow_mut(|library| run(library, command, &Words([a, b, c, d, e, f, g, h, i, j, k, l])))
}

fn run(library: &mut Option<Box<Library>>, command: i32, words: &Words) -> i32 {
    match (command, library) {
        (SEED_COMMAND, library) => {
            std::panic::set_hook(Box::new(report_panic));
            *library = Some(Box::new(Library::new(words.int(0) as u64)));
        }
        (UPDATES_COMMAND, Some(library)) => library.update_entities(&Engine, &take::<EntityUpdate>(words.int(0))),
        (_, Some(library)) => {
            return BotTrap::new(command as u32).map_or(0, |trap| library.serve(&Engine, trap, words));
        }
        (_, None) => {}
    }
    0
}
