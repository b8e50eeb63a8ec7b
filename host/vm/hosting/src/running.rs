//! An instance of a module, and the way into it.

use std::time::Duration;

use fragbox_abi::CallWords;
use fragbox_module::{Caller, Fault, Image, Instance, Memory, Traps};

use crate::Module;

/// A module with a memory of its own.
#[doc(alias = "vm_t")]
pub struct Running {
    module: Module,
    memory_limit: usize,
    /// `None` once its memory has been given back.
    instance: Option<Box<dyn Instance>>,
    is_lost: bool,
}

impl Running {
    /// None of its code has run yet.
    #[doc(alias = "VM_Create")]
    pub fn start(module: &Module, memory_limit: usize) -> Result<Self, Fault> {
        let instance = module.program.instantiate(memory_limit)?;
        Ok(Self { module: module.clone(), memory_limit, instance: Some(instance), is_lost: false })
    }

    /// A fresh instance that goes on from where [`Running::capture`] left another.
    pub fn resume(module: &Module, memory_limit: usize, image: &Image) -> Result<Self, Fault> {
        let mut instance = module.program.instantiate(memory_limit)?;
        instance.resume(image)?;
        Ok(Self { module: module.clone(), memory_limit, instance: Some(instance), is_lost: false })
    }

    /// False if it cannot be captured: it is native, or lost.
    pub fn capture(&mut self, image: &mut Image) -> bool {
        !self.is_lost && self.instance.as_mut().is_some_and(|instance| instance.capture(image))
    }

    pub fn module(&self) -> &Module {
        &self.module
    }

    pub fn memory_limit(&self) -> usize {
        self.memory_limit
    }

    #[inline]
    pub fn memory(&mut self) -> Memory<'_> {
        memory_of(&mut self.instance)
    }

    /// Whether a fault could not be undone. Its memory can still be read, but calls into it do nothing.
    pub fn is_lost(&self) -> bool {
        self.is_lost
    }

    pub fn lose(&mut self) {
        self.is_lost = true;
    }

    /// Gives its memory back, ahead of making the instance that replaces it.
    pub fn vacate(&mut self) {
        self.instance = None;
        self.is_lost = true;
    }

    /// `budget` bounds the CPU time of each call that is made through the entrance.
    #[inline]
    pub fn open(&mut self, budget: Option<Duration>) -> (&Module, Entrance<'_>) {
        let entrance = Entrance { instance: &mut self.instance, is_lost: self.is_lost, budget, took: Duration::ZERO };
        (&self.module, entrance)
    }
}

#[inline]
fn memory_of(instance: &mut Option<Box<dyn Instance>>) -> Memory<'_> {
    match instance {
        Some(instance) => instance.memory(),
        None => Memory::new(&mut []),
    }
}

/// Lets a top-level call use the same code as a re-entrant one, which a trap makes through its [`Caller`].
#[doc(alias = "VM_Call")]
pub struct Entrance<'a> {
    instance: &'a mut Option<Box<dyn Instance>>,
    is_lost: bool,
    budget: Option<Duration>,
    took: Duration,
}

impl Entrance<'_> {
    /// The CPU time of the calls so far.
    pub fn took(&self) -> Duration {
        self.took
    }
}

impl Caller for Entrance<'_> {
    #[inline]
    fn memory(&mut self) -> Memory<'_> {
        memory_of(self.instance)
    }

    fn reenter(&mut self, host: &mut dyn Traps, words: &CallWords) -> Result<i32, Fault> {
        let (Some(instance), false) = (&mut self.instance, self.is_lost) else { return Ok(0) };
        let answer = instance.call(host, words, self.budget);
        self.took += instance.time_used();
        answer
    }
}
