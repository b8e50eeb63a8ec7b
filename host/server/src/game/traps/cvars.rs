//! Cvars, as a module may see them.

use bstr::BStr;
use bytemuck::Zeroable;
use fragbox_abi::game::types::*;
use fragbox_console::{Author, Authored, Cvar, CvarError, CvarHandle, Guard, leading_float, leading_integer};
use fragbox_module::Fault;
use fragbox_protocol::MAX_STRING;

use super::{Call, Guest, Trap};
use crate::sandbox::budgets::Resource;
use crate::sandbox::{Refusal, rights};
use crate::settings::info_string;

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

fn visible_text(cvar: &Cvar) -> &BStr {
    if cvar.is_hidden() { BStr::new("") } else { cvar.text() }
}

fn refusal(error: CvarError) -> Refusal {
    Refusal(format!("create a cvar: {error}"))
}

impl Call<'_> {
    fn readable(&mut self, name: &[u8]) -> &BStr {
        match self.allowed(rights::may_read_cvar(&self.state.cvars, name)) {
            Some(()) => self.state.cvars.text(name),
            None => BStr::new(""),
        }
    }

    fn register(&mut self, name: &[u8], default: &[u8], mut flags: CvarFlags) -> Result<CvarHandle, Refusal> {
        let cvars = &mut self.state.cvars;
        let known = cvars.find(name);
        if let Err(refusal) = rights::may_write_cvar(cvars, name, default) {
            rights::may_read_cvar(cvars, name)?;
            // Registering is also how a module gets to read a cvar that is not its own.
            return known.ok_or(refusal);
        }
        flags -= HOST_ONLY;
        if flags.contains(CvarFlags::ARCHIVE) {
            flags -= CvarFlags::ROM;
        }
        if known.is_some_and(|handle| cvars[handle].guard != Guard::Game) {
            flags &= PUBLISHING;
        }
        let handle = cvars.register(name, Authored::new(default, Author::Module), flags).map_err(refusal)?;
        self.count_cvars(known);
        Ok(handle)
    }

    fn count_cvars(&mut self, known: Option<CvarHandle>) {
        if known.is_none() {
            let created = rights::module_cvars(&self.state.cvars);
            self.measure(Resource::Cvars, created as u64, Some(rights::MAX_MODULE_CVARS as u64));
        }
    }

    pub(super) fn cvar_register(
        &mut self,
        guest: Guest,
        out: Out<VmCvar>,
        name: Text,
        default: Text,
        flags: CvarFlags,
    ) -> Trap {
        let mut memory = guest.memory();
        let default = memory.text_or_empty(default)?;
        let verdict = self.register(memory.text(name)?, default, flags);
        let copy = match self.allowed(verdict) {
            Some(handle) => {
                let cvar = &self.state.cvars[handle];
                copy_of(handle.raw(), cvar.modification_count, cvar.text())
            }
            None => copy_of(NO_CVAR, 1, b""),
        };
        if out.0 == 0 { Ok(()) } else { memory.write(out, &copy) }
    }

    pub(super) fn cvar_update(&mut self, guest: Guest, out: Out<VmCvar>) -> Trap {
        let mut memory = guest.memory();
        let [raw, seen_count]: [i32; 2] = memory.read_at(out.0)?;
        if raw == NO_CVAR {
            return Ok(());
        }
        let handle =
            self.state.cvars.handle(raw).ok_or_else(|| Fault::bad_argument(format!("no cvar has the handle {raw}")))?;
        let cvar = &self.state.cvars[handle];
        if cvar.modification_count == seen_count {
            return Ok(());
        }
        memory.write(out, &copy_of(raw, cvar.modification_count, visible_text(cvar)))
    }

    pub(super) fn cvar_set(&mut self, guest: Guest, name: Text, value: Text) -> Trap {
        let memory = guest.memory();
        let name = memory.text(name)?;
        let cvars = &mut self.state.cvars;
        let known = cvars.find(name);
        let text = match (value.0, known) {
            (0, None) => return Ok(()),
            (0, Some(handle)) => &cvars[handle].default.text,
            _ => memory.text(value)?,
        };
        let verdict = rights::may_write_cvar(cvars, name, text).map(|()| Authored::new(text, Author::Module));
        let verdict = verdict.and_then(|value| cvars.force(name, value, CvarFlags::empty()).map_err(refusal));
        self.allowed(verdict);
        self.count_cvars(known);
        Ok(())
    }

    pub(super) fn cvar_integer(&mut self, guest: Guest, name: Text) -> Trap<i32> {
        Ok(leading_integer(self.readable(guest.memory().text(name)?)))
    }

    pub(super) fn cvar_string(&mut self, guest: Guest, name: Text, out: OutArray<u8>, size: i32) -> Trap {
        let mut memory = guest.memory();
        let text = self.readable(memory.text(name)?);
        memory.write_text(out, size, text)
    }

    pub(super) fn get_serverinfo(&mut self, guest: Guest, out: OutArray<u8>, size: i32) -> Trap {
        guest.memory().write_text(out, size, info_string(&self.state.cvars, CvarFlags::SERVERINFO, MAX_STRING).as_ref())
    }
}
