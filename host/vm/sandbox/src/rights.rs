//! Which commands a module may run, and which cvars it may write.

use bstr::ByteSlice;
use fragbox_console::{Author, Cvar, Cvars, Guard};

use super::Refusal;

/// How many cvars modules may create in one match.
pub const MAX_MODULE_CVARS: usize = 2048;
const MAX_VALUE_BYTES: usize = 4095;

/// Names that belong to the engine even where it has not registered them.
const ENGINE_PREFIXES: [&str; 3] = ["fs_", "net_", "sv_master"];

/// Whether the operator has put a right, such as `command:quit` or `cvar:sv_pure`, in `sv_grant`.
pub fn is_granted(cvars: &Cvars, right: &[u8]) -> bool {
    cvars.text("sv_grant").fields_with(|c| c == ' ' || c == ',').any(|granted| granted.eq_ignore_ascii_case(right))
}

fn require_grant(cvars: &Cvars, kind: &str, name: &[u8], deed: &str) -> Result<(), Refusal> {
    let right = format!("{kind}:{}", name.escape_bytes());
    match is_granted(cvars, right.as_bytes()) {
        true => Ok(()),
        false => Err(Refusal(format!("{deed} {}; adding {right} to sv_grant would allow it", name.escape_bytes()))),
    }
}

/// For a command that is not part of running a match.
pub fn may_run(cvars: &Cvars, command: &[u8]) -> Result<(), Refusal> {
    require_grant(cvars, "command", command, "run")
}

pub fn may_read_cvar(cvars: &Cvars, name: &[u8]) -> Result<(), Refusal> {
    match cvars.get(name) {
        Some(cvar) if cvar.guard == Guard::Secret => Err(Refusal(format!("use {}; nothing allows that", cvar.name))),
        Some(cvar) if cvar.is_hidden() => {
            Err(Refusal(format!("use {}, which quotes a secret; taking the secret out would allow it", cvar.name)))
        }
        _ => Ok(()),
    }
}

/// Whether a write would leave one of the engine's locked cvars as it is. Mods' cfgs restate many, and that needs no right.
pub fn restates(cvars: &Cvars, name: &[u8], value: &[u8]) -> bool {
    let is_same = |cvar: &Cvar| cvar.guard == Guard::Locked && !cvar.is_hidden() && cvar.text() == value;
    cvars.get(name).is_some_and(is_same)
}

fn needs_grant(cvars: &Cvars, name: &[u8]) -> bool {
    let folded = name.to_ascii_lowercase();
    cvars.get(name).is_some_and(|cvar| cvar.guard == Guard::Locked)
        || ENGINE_PREFIXES.iter().any(|it| folded.starts_with_str(it))
}

/// Whether a name is a module's to give a value to, budgets aside.
pub fn may_set(cvars: &Cvars, name: &[u8]) -> bool {
    !needs_grant(cvars, name) || is_granted(cvars, &[b"cvar:", name].concat())
}

/// Covers the value, the flags and creating the cvar.
pub fn may_write_cvar(cvars: &Cvars, name: &[u8], value: &[u8]) -> Result<(), Refusal> {
    may_read_cvar(cvars, name)?;
    if value.len() > MAX_VALUE_BYTES {
        return Err(Refusal(format!("store over {MAX_VALUE_BYTES} bytes in a cvar; a file can hold more")));
    }
    if name.eq_ignore_ascii_case(b"sv_grant") {
        return Err(Refusal("set sv_grant; nothing allows that".to_owned()));
    }
    if needs_grant(cvars, name) {
        return require_grant(cvars, "cvar", &name[..name.len().min(64)], "set");
    }
    if cvars.find(name).is_none() && module_cvars(cvars) >= MAX_MODULE_CVARS {
        return Err(Refusal(format!(
            "create over {MAX_MODULE_CVARS} cvars; one that the operator sets is not counted"
        )));
    }
    Ok(())
}

pub fn module_cvars(cvars: &Cvars) -> usize {
    cvars.iter().filter(|cvar| cvar.creator == Author::Module).count()
}
