//! The back end that runs a module inside its own tests, with no wasm.
//!
//! The host expects a flat memory with 32-bit addresses. Here that is the arena of the module's tables, and whatever
//! else a trap points to is copied through the scratch area at its start.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::panic::{self, AssertUnwindSafe};
use std::ptr::{self, NonNull};
use std::time::Duration;
use std::{ffi, mem, slice};

use fragbox_abi::CallWords;
use fragbox_abi::game::{GameCall, TRAPS};
use fragbox_abi::param::{Kind, TrapInfo};
use fragbox_abi::plugin::has_trap;
use fragbox_module::{Caller, Fault, Image, Instance, Manifest, Memory, ModuleInfo, Program, Traps};

use super::{Arena, SharedArena, new_arena};
use crate::cgame::{self, CgameModule};
use crate::module::Slot;
use crate::plugin::{self, PluginModule};
use crate::text::CText;
use crate::{GameModule, deferred};

/// Room for the largest saved state. Only the pages that are used cost anything.
pub(super) const SCRATCH_BYTES: usize = 64 << 20;
/// The lowest address in use, since 0 is null.
const FIRST_ADDRESS: usize = 16;

/// A [`GameModule`] as a [`Program`]. [`export!`](crate::export) makes one.
///
/// It has no budgets and no checkpoints, and its panics are not caught: they fail the test.
pub struct Module<G> {
    info: ModuleInfo,
    game: PhantomData<fn() -> G>,
}

impl<G: GameModule> Module<G> {
    /// A module with this manifest.
    pub fn new(name: &str, version: &str, rights: &[&str]) -> Self {
        Self { info: describe(name, version, rights, TRAPS), game: PhantomData }
    }
}

fn describe(name: &str, version: &str, rights: &[&str], traps: &[TrapInfo]) -> ModuleInfo {
    let rights = rights.iter().map(|&right| right.to_owned()).collect();
    let manifest = Manifest { name: name.to_owned(), version: version.to_owned(), rights, ..Manifest::default() };
    let imports = traps.iter().map(|trap| trap.name.to_owned()).collect();
    ModuleInfo { manifest: Some(manifest), imports, ..ModuleInfo::default() }
}

impl<G: GameModule> Program for Module<G> {
    fn info(&self) -> &ModuleInfo {
        &self.info
    }

    fn instantiate(&self, _memory_limit: usize) -> Result<Box<dyn Instance>, Fault> {
        let slot = Slot::<G>::empty();
        let vm_main = move |words: &CallWords| match take_visitor(words) {
            Some(mut visitor) => {
                // SAFETY: `visit` is further up this thread's stack, and does not touch the visitor meanwhile.
                slot.with(|game| unsafe { visitor.as_mut() }(game));
                1
            }
            None => slot.enter(words),
        };
        Ok(NativeInstance::boxed(vm_main))
    }
}

/// As [`Module`], for a [`CgameModule`]. [`export_cgame!`](crate::export_cgame) makes one.
pub struct Cgame<C>(ModuleInfo, PhantomData<fn() -> C>);

impl<C: CgameModule> Cgame<C> {
    /// A module with this manifest.
    pub fn new(name: &str, version: &str, rights: &[&str]) -> Self {
        Self(describe(name, version, rights, fragbox_abi::cgame::TRAPS), PhantomData)
    }
}

impl<C: CgameModule> Program for Cgame<C> {
    fn info(&self) -> &ModuleInfo {
        &self.0
    }

    fn instantiate(&self, _memory_limit: usize) -> Result<Box<dyn Instance>, Fault> {
        let slot = cgame::module::Slot::<C>::empty();
        Ok(NativeInstance::boxed(move |words| slot.enter(words)))
    }
}

/// As [`Module`], for a [`PluginModule`].
pub struct Plugin<P>(ModuleInfo, PhantomData<fn() -> P>);

impl<P: PluginModule> Plugin<P> {
    /// A module with this manifest.
    pub fn new(name: &str, version: &str, rights: &[&str]) -> Self {
        let traps: Vec<_> = TRAPS.iter().copied().filter(|trap| has_trap(trap.number)).collect();
        let mut info = describe(name, version, rights, &traps);
        info.manifest.get_or_insert_default().is_plugin = true;
        Self(info, PhantomData)
    }
}

impl<P: PluginModule> Program for Plugin<P> {
    fn info(&self) -> &ModuleInfo {
        &self.0
    }

    fn instantiate(&self, _memory_limit: usize) -> Result<Box<dyn Instance>, Fault> {
        let slot = plugin::Slot::<P>::empty();
        Ok(NativeInstance::boxed(move |words| slot.enter(words)))
    }
}

type Visitor<'a> = dyn FnMut(&mut dyn Any) + 'a;

/// A call in progress.
#[derive(Clone, Copy)]
struct Call {
    instance: NonNull<NativeInstance>,
    host: NonNull<dyn Traps>,
}

thread_local! {
    static CALL: Cell<Option<Call>> = const { Cell::new(None) };
    static VISITOR: Cell<Option<NonNull<Visitor<'static>>>> = const { Cell::new(None) };
}

/// Gives `visitor` the module in place of the first console command that reaches one during `cause`.
///
/// Being inside a call, the visitor may use the whole API.
pub fn visit(visitor: &mut dyn FnMut(&mut dyn Any), cause: impl FnOnce()) {
    // SAFETY: only the lifetime changes, and the pointer is withdrawn below on every path.
    let visitor = unsafe { mem::transmute::<NonNull<Visitor<'_>>, NonNull<Visitor<'static>>>(visitor.into()) };
    VISITOR.set(Some(visitor));
    let outcome = panic::catch_unwind(AssertUnwindSafe(cause));
    VISITOR.set(None);
    outcome.unwrap_or_else(|panic| panic::resume_unwind(panic));
}

fn take_visitor(words: &CallWords) -> Option<NonNull<Visitor<'static>>> {
    if GameCall::from_words(words) == Some(GameCall::ConsoleCommand) { VISITOR.take() } else { None }
}

struct NativeInstance {
    vm_main: Box<dyn Fn(&CallWords) -> i32>,
    arena: RefCell<SharedArena>,
    scratch_top: Cell<usize>,
}

impl NativeInstance {
    fn boxed(vm_main: impl Fn(&CallWords) -> i32 + 'static) -> Box<dyn Instance> {
        let arena = RefCell::new(new_arena());
        Box::new(Self { vm_main: Box::new(vm_main), arena, scratch_top: Cell::new(FIRST_ADDRESS) })
    }

    fn base(&self) -> *mut u8 {
        self.arena.borrow().get().cast()
    }

    /// # Safety
    ///
    /// The view must be gone before the module runs again.
    unsafe fn view(&self) -> Memory<'_> {
        // SAFETY: the arena has no padding and any bytes are valid in it. The host uses the tables only between calls
        // and in traps for which `Tables` is borrowed.
        Memory::new(unsafe { slice::from_raw_parts_mut(self.base(), size_of::<Arena>()) })
    }

    fn enter(&self, host: &mut dyn Traps, words: &CallWords) -> Result<i32, Fault> {
        // SAFETY: only the lifetime changes, and the pointer is withdrawn below on every path.
        let host = unsafe { mem::transmute::<NonNull<dyn Traps + '_>, NonNull<dyn Traps>>(host.into()) };
        let outer = CALL.replace(Some(Call { instance: self.into(), host }));
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| (self.vm_main)(words)));
        CALL.set(outer);
        outcome.map_err(|panic| {
            deferred::take();
            *panic.downcast::<Fault>().unwrap_or_else(|panic| panic::resume_unwind(panic))
        })
    }

    /// The address of `length` fresh bytes of scratch.
    fn reserve(&self, length: usize) -> usize {
        let address = self.scratch_top.get();
        assert!(length <= SCRATCH_BYTES - address, "a trap's arguments take more than {SCRATCH_BYTES} bytes");
        self.scratch_top.set((address + length).next_multiple_of(8));
        address
    }
}

impl Instance for NativeInstance {
    fn call(&mut self, host: &mut dyn Traps, words: &CallWords, _budget: Option<Duration>) -> Result<i32, Fault> {
        self.scratch_top.set(FIRST_ADDRESS);
        self.enter(host, words)
    }

    fn memory(&mut self) -> Memory<'_> {
        // SAFETY: the view borrows the instance.
        unsafe { self.view() }
    }

    fn capture(&mut self, _image: &mut Image) -> bool {
        false
    }

    fn resume(&mut self, _image: &Image) -> Result<(), Fault> {
        Err(Fault::bad_argument("a native module cannot resume from an image"))
    }
}

impl Caller for &NativeInstance {
    fn memory(&mut self) -> Memory<'_> {
        // SAFETY: the view borrows the caller, which is the only way back into the module.
        unsafe { self.view() }
    }

    fn reenter(&mut self, host: &mut dyn Traps, words: &CallWords) -> Result<i32, Fault> {
        self.enter(host, words)
    }
}

fn with_call<R>(action: impl FnOnce(&NativeInstance, &mut dyn Traps) -> R) -> R {
    let mut call = CALL.get().expect("the host can be reached only during a call; in a test, use the testkit");
    // SAFETY: `enter` is further up this thread's stack and holds both borrows. A nested call has its own `Call`.
    unsafe { action(call.instance.as_ref(), call.host.as_mut()) }
}

pub(crate) fn start() {}

/// Makes this arena the memory that the host sees.
pub(crate) fn pin(arena: &SharedArena) {
    with_call(|instance, _| instance.arena.replace(arena.clone()));
}

/// The address of a text that outlives the call.
pub(crate) fn reply(text: &str) -> i32 {
    let text = CText::new(text);
    // SAFETY: it is a text.
    with_call(|instance, _| unsafe { copy_in(instance, Kind::Text, text.as_ptr() as usize, 0) }.word)
}

/// A trap's argument as one word.
pub(super) trait Word {
    fn word(self) -> usize;
}

macro_rules! words {
    ($($(<$generic:ident> for)? ($raw:ty) $convert:expr;)*) => {$(
        impl$(<$generic>)? Word for $raw {
            fn word(self) -> usize {
                $convert(self) as usize
            }
        }
    )*};
}

words! {
    (i32) i32::cast_unsigned;
    (u32) u32::from;
    (f32) f32::to_bits;
    <T> for (*const T) <*const T>::expose_provenance;
    <T> for (*mut T) <*mut T>::expose_provenance;
}

/// One argument as the host sees it.
#[derive(Clone, Copy, Default)]
struct Argument {
    word: i32,
    /// How many bytes to copy back afterwards.
    written: usize,
}

/// # Safety
///
/// `value` must be what `kind` says, with `count` elements if it is an array.
unsafe fn copy_in(instance: &NativeInstance, kind: Kind, value: usize, count: usize) -> Argument {
    let (read, written) = match kind {
        Kind::Int | Kind::Float => return Argument { word: value as i32, written: 0 },
        _ if value == 0 => return Argument::default(),
        Kind::InPlace => return Argument { word: value.wrapping_sub(instance.base() as usize) as i32, written: 0 },
        // SAFETY: the caller's promise.
        Kind::Text => (unsafe { ffi::CStr::from_ptr(value as *const _) }.count_bytes() + 1, 0),
        Kind::Read(size) => (size, 0),
        Kind::Write(size) => (size, size),
        Kind::ReadArray(size) | Kind::ReadCounted(size) => (size * count, 0),
        Kind::WriteArray(size) | Kind::WriteCounted(size) => (0, size * count),
    };
    let address = instance.reserve(read.max(written));
    // SAFETY: the caller vouches for the source, and `reserve` for the target.
    unsafe { ptr::copy_nonoverlapping(value as *const u8, instance.base().add(address), read) };
    Argument { word: address as i32, written }
}

/// Runs a trap. A fault unwinds to [`NativeInstance::enter`].
///
/// # Safety
///
/// Each value must be what its kind says.
pub(super) unsafe fn trap<const N: usize>(number: u32, values: &[(Kind, usize); N]) -> i32 {
    with_call(|mut instance, host| {
        let scratch_top = instance.scratch_top.get();
        let arguments: [Argument; N] = std::array::from_fn(|index| {
            let (kind, value) = values[index];
            let counted = matches!(kind, Kind::ReadCounted(_) | Kind::WriteCounted(_));
            let count = values.get(if counted { index - 1 } else { index + 1 }).map_or(0, |count| count.1);
            // SAFETY: the caller's promise.
            unsafe { copy_in(instance, kind, value, count) }
        });
        let result = host.trap(number, &arguments.map(|argument| argument.word), &mut instance);
        let result = result.unwrap_or_else(|fault| panic::resume_unwind(Box::new(fault)));
        for (argument, &(_, value)) in arguments.iter().zip(values).filter(|(argument, _)| argument.written > 0) {
            // SAFETY: the same two ranges as in `copy_in`.
            unsafe { ptr::copy(instance.base().add(argument.word as usize), value as *mut u8, argument.written) };
        }
        instance.scratch_top.set(scratch_top);
        result
    })
}
