//! The traps by which a module registers, reads and sets cvars.

use bstr::BStr;
use bytemuck::Zeroable;
use fragbox_abi::param::{Out, Text};
use fragbox_abi::{CvarFlags, VmCvar};
use fragbox_console::{Author, Authored, Cvar, CvarError, CvarHandle, Cvars, Guard, leading_float, leading_integer};
use fragbox_module::{Fault, Memory};

use crate::{Refusal, rights};

/// A bad address is a fault. A refusal is only for the log.
type Verdict = Result<Result<(), Refusal>, Fault>;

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

fn admit(cvars: &mut Cvars, name: &[u8], default: &[u8], mut flags: CvarFlags) -> Result<CvarHandle, Refusal> {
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
    cvars.register(name, Authored::new(default, Author::Module), flags).map_err(refusal)
}

/// `trap_Cvar_Register`.
pub fn register(
    cvars: &mut Cvars,
    mut memory: Memory,
    out: Out<VmCvar>,
    name: Text,
    default: Text,
    flags: CvarFlags,
) -> Verdict {
    let verdict = admit(cvars, memory.text(name)?, memory.text_or_empty(default)?, flags);
    let copy = match verdict {
        Ok(handle) => copy_of(handle.raw(), cvars[handle].modification_count, cvars[handle].text()),
        Err(_) => copy_of(NO_CVAR, 1, b""),
    };
    if out.0 != 0 {
        memory.write(out, &copy)?;
    }
    Ok(verdict.map(drop))
}

/// `trap_Cvar_Update`.
pub fn update(cvars: &Cvars, mut memory: Memory, out: Out<VmCvar>) -> Result<(), Fault> {
    let [raw, seen_count]: [i32; 2] = memory.read_at(out.0)?;
    if raw == NO_CVAR {
        return Ok(());
    }
    let handle = cvars.handle(raw).ok_or_else(|| Fault::bad_argument(format!("no cvar has the handle {raw}")))?;
    let cvar = &cvars[handle];
    if cvar.modification_count == seen_count {
        return Ok(());
    }
    memory.write(out, &copy_of(raw, cvar.modification_count, visible_text(cvar)))
}

/// `trap_Cvar_Set`.
pub fn set(cvars: &mut Cvars, memory: Memory, name: Text, value: Text) -> Verdict {
    let name = memory.text(name)?;
    let known = cvars.find(name);
    let text = match (value.0, known) {
        (0, None) => return Ok(Ok(())),
        (0, Some(handle)) => &cvars[handle].default.text,
        _ => memory.text(value)?,
    };
    if rights::restates(cvars, name, text) {
        return Ok(Ok(()));
    }
    let verdict = rights::may_write_cvar(cvars, name, text).map(|()| Authored::new(text, Author::Module));
    Ok(verdict.and_then(|value| cvars.force(name, value, CvarFlags::empty()).map_err(refusal)).map(drop))
}
