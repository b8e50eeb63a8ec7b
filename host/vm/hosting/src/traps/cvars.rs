//! The traps by which a module registers, reads and sets cvars.

use bstr::BStr;
use bytemuck::Zeroable;
use fragbox_abi::param::{Out, OutArray, Text};
use fragbox_abi::{CvarFlags, VmCvar};
use fragbox_console::{Authored, CvarError, CvarHandle, Guard, leading_float, leading_integer};
use fragbox_module::Fault;
use fragbox_sandbox::budgets::Resource;
use fragbox_sandbox::{Refusal, rights};

use super::{Guest, Trap};
use crate::{Context, Host};

/// The handle of a cvar that was refused. Its copy never changes.
const NO_CVAR: i32 = -1;

/// All that a module can add to one of the engine's cvars. The others would take it from the operator.
const PUBLISHING: CvarFlags = CvarFlags::ARCHIVE.union(CvarFlags::SERVERINFO).union(CvarFlags::SYSTEMINFO);
const HOST_ONLY: CvarFlags = CvarFlags::USER_CREATED.union(CvarFlags::SERVER_CREATED).union(CvarFlags::PROTECTED);

fn copy_of(handle: i32, modification_count: i32, text: &[u8]) -> VmCvar {
    let (value, integer) = (leading_float(text), leading_integer(text));
    let mut copy = VmCvar { handle, modification_count, value, integer, ..VmCvar::zeroed() };
    let length = text.len().min(copy.string.len() - 1);
    copy.string[..length].copy_from_slice(&text[..length]);
    copy
}

fn refusal(error: CvarError) -> Refusal {
    Refusal(format!("create a cvar: {error}"))
}

impl Context<'_> {
    fn register(&mut self, name: &[u8], default: &[u8], mut flags: CvarFlags) -> Result<CvarHandle, Refusal> {
        let known = self.cvars.find(name);
        if let Err(refusal) = self.rights.may_write_cvar(self.cvars, name, default) {
            self.rights.may_read_cvar(self.cvars, name)?;
            // Registering is also how a module gets to read a cvar that is not its own.
            return known.ok_or(refusal);
        }
        flags -= HOST_ONLY;
        // These go to every client, where room is short.
        if self.rights.is_plugin() && !self.rights.is_granted(self.cvars, &[b"cvar:", name].concat()) {
            flags -= CvarFlags::SERVERINFO | CvarFlags::SYSTEMINFO;
        }
        if flags.contains(CvarFlags::ARCHIVE) {
            flags -= CvarFlags::ROM;
        }
        if known.is_some_and(|handle| self.cvars[handle].guard != Guard::Game) {
            flags &= PUBLISHING;
        }
        let handle = self.cvars.register(name, Authored::new(default, self.rights.author()), flags).map_err(refusal)?;
        if known.is_none() {
            self.measure_cvars();
        }
        Ok(handle)
    }

    fn set(&mut self, name: &[u8], text: &[u8]) -> Result<(), Refusal> {
        if rights::restates(self.cvars, name, text) {
            return Ok(());
        }
        self.rights.may_write_cvar(self.cvars, name, text)?;
        let is_new = self.cvars.find(name).is_none();
        self.cvars.force(name, Authored::new(text, self.rights.author()), CvarFlags::empty()).map_err(refusal)?;
        if is_new {
            self.measure_cvars();
        }
        Ok(())
    }

    /// Notes how many cvars the module has created.
    pub fn measure_cvars(&mut self) {
        let created = self.rights.cvars_created(self.cvars);
        self.measure(Resource::Cvars, created as u64, Some(rights::MAX_MODULE_CVARS as u64));
    }

    /// Empty for a secret.
    fn readable(&mut self, name: &[u8]) -> &BStr {
        match self.allowed(self.rights.may_read_cvar(self.cvars, name)) {
            Some(()) => self.cvars.text(name),
            None => BStr::new(""),
        }
    }
}

pub trait CvarTraps: Host {
    #[doc(alias = "Cvar_Register")]
    fn cvar_register(&mut self, guest: Guest, out: Out<VmCvar>, name: Text, default: Text, flags: CvarFlags) -> Trap {
        let mut context = self.scope().context;
        let mut memory = guest.memory();
        let verdict = context.register(memory.text(name)?, memory.text_or_empty(default)?, flags);
        let copy = match context.allowed(verdict) {
            Some(handle) => {
                copy_of(handle.raw(), context.cvars[handle].modification_count, context.cvars[handle].text())
            }
            None => copy_of(NO_CVAR, 1, b""),
        };
        if out.0 != 0 {
            memory.write(out, &copy)?;
        }
        Ok(())
    }

    #[doc(alias = "Cvar_Update")]
    fn cvar_update(&mut self, guest: Guest, out: Out<VmCvar>) -> Trap {
        let Context { cvars, rights, .. } = self.scope().context;
        let mut memory = guest.memory();
        let [raw, seen_count]: [i32; 2] = memory.read_at(out.0)?;
        if raw == NO_CVAR {
            return Ok(());
        }
        let handle = cvars.handle(raw).ok_or_else(|| Fault::bad_argument(format!("no cvar has the handle {raw}")))?;
        let cvar = &cvars[handle];
        if cvar.modification_count == seen_count {
            return Ok(());
        }
        let text = if rights.may_read_cvar(cvars, &cvar.name).is_ok() { cvar.text() } else { BStr::new("") };
        memory.write(out, &copy_of(raw, cvar.modification_count, text))
    }

    /// A null value stands for the default.
    fn cvar_set(&mut self, guest: Guest, name: Text, value: Text) -> Trap {
        let mut context = self.scope().context;
        let memory = guest.memory();
        let name = memory.text(name)?;
        let verdict = if value.0 != 0 {
            context.set(name, memory.text(value)?)
        } else if let Some(default) = context.cvars.get(name).map(|cvar| cvar.default.text.clone()) {
            context.set(name, &default)
        } else {
            Ok(())
        };
        context.allowed(verdict);
        Ok(())
    }

    fn cvar_integer(&mut self, guest: Guest, name: Text) -> Trap<i32> {
        Ok(leading_integer(self.scope().context.readable(guest.memory().text(name)?)))
    }

    fn cvar_string(&mut self, guest: Guest, name: Text, out: OutArray<u8>, size: i32) -> Trap {
        let mut context = self.scope().context;
        let mut memory = guest.memory();
        let text = context.readable(memory.text(name)?);
        memory.write_text(out, size, text)
    }
}

impl<T: Host> CvarTraps for T {}
