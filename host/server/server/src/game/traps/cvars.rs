//! Cvars, as a module may see them.

use bstr::BStr;
use fragbox_abi::game::types::*;
use fragbox_console::{Cvars, leading_integer};

use super::{Call, Guest, Trap};
use crate::published::serverinfo_for_module;
use crate::sandbox::budgets::Resource;
use crate::sandbox::{Refusal, cvars, rights};

impl Call<'_> {
    fn readable(&mut self, name: &[u8]) -> &BStr {
        match self.allowed(rights::may_read_cvar(&self.state.cvars, name)) {
            Some(()) => self.state.cvars.text(name),
            None => BStr::new(""),
        }
    }

    /// Runs a trap that may create a cvar.
    fn change_cvars(&mut self, change: impl FnOnce(&mut Cvars) -> Trap<Result<(), Refusal>>) -> Trap {
        let before = self.state.cvars.handles().count();
        let verdict = change(&mut self.state.cvars)?;
        self.allowed(verdict);
        if self.state.cvars.handles().count() > before {
            let created = rights::module_cvars(&self.state.cvars);
            self.measure(Resource::Cvars, created as u64, Some(rights::MAX_MODULE_CVARS as u64));
        }
        Ok(())
    }

    pub(super) fn cvar_register(
        &mut self,
        guest: Guest,
        out: Out<VmCvar>,
        name: Text,
        default: Text,
        flags: CvarFlags,
    ) -> Trap {
        self.change_cvars(|table| cvars::register(table, guest.memory(), out, name, default, flags))
    }

    pub(super) fn cvar_update(&mut self, guest: Guest, out: Out<VmCvar>) -> Trap {
        cvars::update(&self.state.cvars, guest.memory(), out)
    }

    pub(super) fn cvar_set(&mut self, guest: Guest, name: Text, value: Text) -> Trap {
        self.change_cvars(|table| cvars::set(table, guest.memory(), name, value))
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
        guest.memory().write_text(out, size, serverinfo_for_module(&self.state.cvars).as_ref())
    }
}
