//! Bad arguments that the original engine lets pass. Nobody can mend an old mod, so for a QVM they are no fault.

use fragbox_abi::param::{Kind, TrapInfo};
use fragbox_abi::{EntityNum, Trace, Vec3};
use fragbox_module::{Fault, FaultKind, Memory};

/// The traps whose bad arguments stop a module in the original engine too.
const STRICT: [&str; 19] = [
    "trap_BotFreeClient",
    "trap_CM_InlineModel",
    "trap_CM_LoadMap",
    "trap_Cvar_Register",
    "trap_Cvar_Set",
    "trap_Cvar_Update",
    "trap_Error",
    "trap_FS_FOpenFile",
    "trap_GetConfigstring",
    "trap_GetServerCommand",
    "trap_GetSnapshot",
    "trap_GetUserCmd",
    "trap_GetUsercmd",
    "trap_GetUserinfo",
    "trap_LocateGameData",
    "trap_R_LoadWorldMap",
    "trap_SetBrushModel",
    "trap_SetConfigstring",
    "trap_SetUserinfo",
];

/// Decides whether a QVM's trap that failed is to do nothing and answer 0 instead, and if so names it. A trace then
/// meets nothing, as one with a NaN in it does in the original.
#[cold]
pub fn excuse(
    traps: &[TrapInfo],
    number: u32,
    words: &[i32],
    mut memory: Memory,
    fault: &Fault,
) -> Option<&'static str> {
    // One with a backtrace comes from a call that the trap made.
    let is_own = fault.kind == FaultKind::BadArgument && fault.backtrace.is_empty();
    let trap = traps.iter().find(|trap| trap.number == number && is_own && !STRICT.contains(&trap.name))?;
    let argument = |wanted: &str| trap.params.iter().zip(words).find(|((name, _), _)| *name == wanted);
    if let (Some(((_, Kind::Write(_)), &out)), Some((_, &end))) = (argument("out"), argument("end")) {
        let end_pos: Vec3 = memory.read_at(end as u32).ok()?;
        let entity = if argument("pass").is_some() { EntityNum::NONE.raw() } else { 0 };
        memory.write_at(out as u32, &Trace { fraction: 1.0, end_pos, entity, ..Trace::default() }).ok()?;
    }
    Some(trap.name)
}
