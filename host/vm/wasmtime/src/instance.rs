//! A running module: calls in, traps out, and checkpoints.

use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use fragbox_abi::CallWords;
use fragbox_module::{Caller, Fault, FaultKind, Image, Instance, Memory, ModuleInfo, Program, Source, Traps};
use wasmtime::{
    AsContextMut, Global, InstancePre, ResourceLimiter, Store, StoreContextMut, Trap, TypedFunc, UpdateDeadline, Val,
    ValType, WasmBacktrace,
};

use crate::backtrace::Lines;
use crate::budget::{Budget, Ticks};
use crate::limits::{MAX_REENTRIES, MAX_TABLE_ENTRIES};
use crate::one_line;
use crate::rewrite::GLOBAL_PREFIX;
use crate::sampler::Sampler;

pub(crate) const PAGE: usize = 1 << 16;

pub(crate) struct WasmProgram {
    pub info: ModuleInfo,
    pub source: Source,
    pub prepared: InstancePre<Context>,
    pub lines: Arc<Lines>,
    pub ticks: Ticks,
}

/// What a store holds.
pub(crate) struct Context {
    exports: Option<Rc<Exports>>,
    /// The host of the innermost call in progress.
    host: Option<NonNull<dyn Traps>>,
    depth: usize,
    budget: Budget,
    /// While a call is being profiled.
    sampler: Option<Sampler>,
    limiter: Limiter,
    lines: Arc<Lines>,
}

struct Exports {
    memory: wasmtime::Memory,
    vm_main: VmMain,
    globals: Vec<Global>,
}

type VmMain = TypedFunc<(i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32), i32>;

impl Context {
    #[inline]
    fn exports(&self) -> &Rc<Exports> {
        self.exports.as_ref().expect("a module has no start function, so it calls no trap while it is instantiated")
    }
}

impl Program for WasmProgram {
    fn info(&self) -> &ModuleInfo {
        &self.info
    }

    fn lean_source(&self) -> Vec<u8> {
        if fragbox_module::is_qvm(&self.source) {
            return self.source.to_vec();
        }
        fragbox_debuginfo::with_table(&self.source, self.lines.encoded()).unwrap_or_else(|_| self.source.to_vec())
    }

    fn instantiate(&self, memory_limit: usize) -> Result<Box<dyn Instance>, Fault> {
        let context = Context {
            exports: None,
            host: None,
            depth: 0,
            budget: Budget::new(self.ticks.clone()),
            sampler: None,
            limiter: Limiter { memory_limit, known_memory: None },
            lines: Arc::clone(&self.lines),
        };
        let mut store = Store::new(self.prepared.module().engine(), context);
        store.limiter(|context| &mut context.limiter);
        store.epoch_deadline_callback(|mut store| {
            store.data_mut().budget.check()?;
            sample_if_due(store, None);
            Ok(UpdateDeadline::Continue(1))
        });
        let exports = self.exports(&mut store).map_err(|error| to_fault(error, &self.lines))?;
        store.data_mut().exports = Some(Rc::new(exports));
        Ok(Box::new(WasmInstance(store)))
    }
}

impl WasmProgram {
    fn exports(&self, store: &mut Store<Context>) -> wasmtime::Result<Exports> {
        let instance = self.prepared.instantiate(&mut *store)?;
        let memory = instance.get_memory(&mut *store, "memory").ok_or_else(|| wasmtime::format_err!("no memory"))?;
        let vm_main = instance.get_typed_func(&mut *store, "vmMain")?;
        let globals = (0..).map_while(|number| instance.get_global(&mut *store, &format!("{GLOBAL_PREFIX}{number}")));
        Ok(Exports { memory, vm_main, globals: globals.collect() })
    }
}

struct WasmInstance(Store<Context>);

impl Instance for WasmInstance {
    fn call(&mut self, host: &mut dyn Traps, words: &CallWords, budget: Option<Duration>) -> Result<i32, Fault> {
        let context = self.0.data_mut();
        if let Some(profile) = host.profile() {
            context.sampler = Some(Sampler::start(profile, &context.budget.ticks));
        }
        context.budget.begin(budget);
        self.0.set_epoch_deadline(1);
        let result = enter(self.0.as_context_mut(), host, words);
        let context = self.0.data_mut();
        // Dropping even `None` is a call, and the bot library is entered thousands of times a second.
        if context.sampler.is_some() {
            context.sampler = None;
        }
        let answer = result?;
        context.budget.check_if_ticked()?;
        Ok(answer)
    }

    fn time_used(&self) -> Duration {
        self.0.data().budget.used
    }

    #[inline]
    fn memory(&mut self) -> Memory<'_> {
        memory(self.0.as_context_mut())
    }

    fn capture(&mut self, image: &mut Image) -> bool {
        let exports = Rc::clone(self.0.data().exports());
        let memory = exports.memory.data(&self.0);
        if image.memory.len() != memory.len() {
            // The old copy goes first, so that there are never two.
            image.memory = Vec::new();
            image.memory = vec![0; memory.len()];
        }
        copy_changed_pages(memory, &mut image.memory);
        image.globals.clear();
        image.globals.extend(exports.globals.iter().map(|global| to_bits(&global.get(&mut self.0))));
        true
    }

    fn resume(&mut self, image: &Image) -> Result<(), Fault> {
        let misfit = || Fault::bad_argument("the checkpoint is not of this module");
        let exports = Rc::clone(self.0.data().exports());
        let growth = image.memory.len().checked_sub(exports.memory.data_size(&self.0)).ok_or_else(misfit)?;
        if growth % PAGE != 0 || image.globals.len() != exports.globals.len() {
            return Err(misfit());
        }
        let grown = exports.memory.grow(&mut self.0, (growth / PAGE) as u64);
        grown.map_err(|error| error.downcast().unwrap_or_else(|_| misfit()))?;
        copy_changed_pages(&image.memory, exports.memory.data_mut(&mut self.0));
        for (global, &bits) in exports.globals.iter().zip(&image.globals) {
            let value = from_bits(global.ty(&self.0).content(), bits);
            global.set(&mut self.0, value).map_err(|_| misfit())?;
        }
        Ok(())
    }
}

/// Most of a module's memory is never used. A page that is only ever read costs the system nothing.
fn copy_changed_pages(from: &[u8], to: &mut [u8]) {
    const SYSTEM_PAGE: usize = 4096;
    for (from, to) in from.chunks(SYSTEM_PAGE).zip(to.chunks_mut(SYSTEM_PAGE)).filter(|(from, to)| from != to) {
        to.copy_from_slice(from);
    }
}

fn to_bits(value: &Val) -> u128 {
    match *value {
        Val::I32(word) => (word as u32).into(),
        Val::I64(word) => (word as u64).into(),
        Val::F32(bits) => bits.into(),
        Val::F64(bits) => bits.into(),
        Val::V128(bits) => bits.into(),
        _ => unreachable!("a module with a mutable reference is refused"),
    }
}

fn from_bits(kind: &ValType, bits: u128) -> Val {
    match kind {
        ValType::I32 => Val::I32(bits as i32),
        ValType::I64 => Val::I64(bits as i64),
        ValType::F32 => Val::F32(bits as u32),
        ValType::F64 => Val::F64(bits as u64),
        _ => Val::V128(bits.into()),
    }
}

/// Nearly every trap needs this, and asking wasmtime is a long chain of loads.
#[allow(unsafe_code)]
#[inline]
fn memory(store: StoreContextMut<'_, Context>) -> Memory<'_> {
    match store.data().limiter.known_memory {
        // SAFETY: the memory has not grown since, so it is where it was. The view borrows the store uniquely.
        Some((address, length)) => Memory::new(unsafe { std::slice::from_raw_parts_mut(address as *mut u8, length) }),
        None => find_memory(store),
    }
}

#[cold]
fn find_memory(mut store: StoreContextMut<'_, Context>) -> Memory<'_> {
    let found = store.data().exports().memory;
    let place = (found.data_ptr(&store).expose_provenance(), found.data_size(&store));
    store.data_mut().limiter.known_memory = Some(place);
    memory(store)
}

#[allow(unsafe_code)]
#[inline]
fn enter(mut store: StoreContextMut<'_, Context>, host: &mut dyn Traps, words: &CallWords) -> Result<i32, Fault> {
    let context = store.data_mut();
    if context.depth > MAX_REENTRIES {
        return Err(Fault::new(FaultKind::StackOverflow, format!("vmMain is nested {MAX_REENTRIES} deep in traps")));
    }
    // SAFETY: only the lifetime changes. The pointer is used only by this call's traps, since every way into wasm
    // comes through here and replaces it.
    let host = unsafe { std::mem::transmute::<NonNull<dyn Traps + '_>, NonNull<dyn Traps>>(host.into()) };
    let outer = context.host.replace(host);
    context.depth += 1;
    let exports = Rc::clone(context.exports());
    let [command, a, b, c, d, e, f, g, h, i, j, k, l] = *words;
    let result = exports.vm_main.call(&mut store, (command, a, b, c, d, e, f, g, h, i, j, k, l));
    let context = store.data_mut();
    context.host = outer;
    context.depth -= 1;
    result.map_err(|error| explain(error, store))
}

/// Hands a trap to the host. The caller is borrowed, since copying it just after it was written stalls the processor.
#[allow(unsafe_code)]
#[inline(always)]
pub(crate) fn trap(
    caller: &mut wasmtime::Caller<'_, Context>,
    number: u32,
    name: &'static str,
    words: &[i32],
) -> wasmtime::Result<i32> {
    let context = caller.data_mut();
    context.budget.check_if_ticked()?;
    let mut host = context.host.expect("a trap runs only during a call");
    // SAFETY: `enter` is further up the stack, holds the host's borrow, and does not use it meanwhile.
    let host = unsafe { host.as_mut() };
    if context.sampler.is_some() {
        return profiled_trap(caller, host, number, name, words);
    }
    Ok(host.trap(number, words, &mut InTrap(caller))?)
}

#[cold]
fn profiled_trap(
    caller: &mut wasmtime::Caller<'_, Context>,
    host: &mut dyn Traps,
    number: u32,
    name: &'static str,
    words: &[i32],
) -> wasmtime::Result<i32> {
    if let Some(sampler) = &caller.data().sampler {
        sampler.profile.count_call(name);
    }
    sample_if_due(caller.as_context_mut(), None);
    let result = host.trap(number, words, &mut InTrap(caller));
    sample_if_due(caller.as_context_mut(), Some(name));
    Ok(result?)
}

#[cold]
fn sample_if_due(mut store: StoreContextMut<'_, Context>, trap: Option<&'static str>) {
    if store.data_mut().sampler.as_mut().is_some_and(Sampler::pause_if_due) {
        let stack = WasmBacktrace::force_capture(&store);
        let Context { sampler, budget, lines, .. } = store.data_mut();
        if let Some(sampler) = sampler {
            budget.excuse(sampler.record(&stack, lines, trap));
        }
    }
}

struct InTrap<'a, 'b>(&'a mut wasmtime::Caller<'b, Context>);

impl Caller for InTrap<'_, '_> {
    #[inline]
    fn memory(&mut self) -> Memory<'_> {
        memory(self.0.as_context_mut())
    }

    fn reenter(&mut self, host: &mut dyn Traps, words: &CallWords) -> Result<i32, Fault> {
        enter(self.0.as_context_mut(), host, words)
    }
}

/// C and Rust keep a second stack at the bottom of their memory, with its pointer in the first global. Running off it
/// looks like any other access out of bounds, but for that pointer.
#[cold]
fn explain(error: wasmtime::Error, mut store: StoreContextMut<'_, Context>) -> Fault {
    let stack_pointer = store.data().exports().globals.first().copied().and_then(|global| global.get(&mut store).i32());
    let overflowed = error.downcast_ref() == Some(&Trap::MemoryOutOfBounds)
        && stack_pointer.is_some_and(|pointer| (-(64 << 20)..-1).contains(&pointer));
    let mut fault = to_fault(error, &store.data().lines);
    if overflowed {
        fault.kind = FaultKind::StackOverflow;
        fault.message = "the stack in its memory is exhausted".to_owned();
    }
    fault
}

fn to_fault(error: wasmtime::Error, lines: &Lines) -> Fault {
    let mut fault = match (error.downcast_ref::<Fault>(), error.downcast_ref::<Trap>()) {
        (Some(fault), _) => fault.clone(),
        (_, Some(Trap::StackOverflow)) => Fault::new(FaultKind::StackOverflow, "its calls are nested too deeply"),
        (_, Some(trap @ (Trap::IndirectCallToNull | Trap::TableOutOfBounds))) => {
            let cause = trap.to_string();
            Fault::new(FaultKind::Trap, format!("a bad function pointer: {}", cause.trim_start_matches("wasm trap: ")))
        }
        (_, Some(trap)) => Fault::new(FaultKind::Trap, trap.to_string().trim_start_matches("wasm trap: ")),
        // All that is left is the system's refusing wasmtime memory.
        _ => Fault::new(FaultKind::OutOfMemory, one_line(error.root_cause())),
    };
    // A fault from a nested call has the whole stack already.
    if fault.backtrace.is_empty()
        && let Some(stack) = error.downcast_ref::<WasmBacktrace>()
    {
        fault.backtrace = lines.describe(stack);
    }
    fault
}

struct Limiter {
    memory_limit: usize,
    /// The memory's address and length. It can move or lengthen only by growing, which asks the limiter first.
    known_memory: Option<(usize, usize)>,
}

impl ResourceLimiter for Limiter {
    fn memory_growing(&mut self, _current: usize, desired: usize, _maximum: Option<usize>) -> wasmtime::Result<bool> {
        self.known_memory = None;
        if desired <= self.memory_limit {
            return Ok(true);
        }
        let desired = desired.div_ceil(1 << 20);
        let limit = self.memory_limit >> 20;
        Err(Fault::new(FaultKind::OutOfMemory, format!("it asks for {desired} MiB, and the limit is {limit}")).into())
    }

    fn table_growing(&mut self, _current: usize, desired: usize, _maximum: Option<usize>) -> wasmtime::Result<bool> {
        Ok(desired <= MAX_TABLE_ENTRIES)
    }
}
