//! The commands that act on many cvars at once, or make waiting ones count.

use std::sync::Arc;

use bstr::ByteSlice;
use fragbox_abi::CvarFlags;
use fragbox_console::{Author, Authored, CvarHandle, Cvars, Guard, Source};
use fragbox_hosting::setup::{MOD_FOLDER, roots};

use super::{Invocation, queue_start_up_files};
use crate::confinement::BANDWIDTH;
use crate::{Event, Server};

/// A module may hold its handle, so it stays, empty and in no list.
fn unset(cvars: &mut Cvars, handle: CvarHandle) {
    cvars.edit(handle, |cvar| {
        cvar.flags = CvarFlags::USER_CREATED;
        cvar.default = Authored::new("", Author::GAME);
    });
    cvars.reset(handle);
}

pub fn unset_cvar(server: &mut Server, it: &Invocation) {
    let Some(name) = it.words.get(1) else { return server.say("usage: unset VARIABLE") };
    let cvars = server.machine.cvars_mut();
    match cvars.find(name) {
        Some(handle) if cvars[handle].flags.contains(CvarFlags::USER_CREATED) => {
            unset(cvars, handle);
            server.archive.choices.note(&cvars[handle]);
        }
        Some(_) => server.say(format_args!("Error: unset: Variable {name} is not user created.")),
        None => {}
    }
}

/// Passwords, addresses and limits stay, so that this neither locks the operator out nor lets a module loose.
#[doc(alias = "Cvar_Restart")]
pub fn reset_cvars(server: &mut Server) {
    let cvars = server.machine.cvars_mut();
    for handle in cvars.handles() {
        let cvar = &cvars[handle];
        if cvar.flags.intersects(CvarFlags::ROM | CvarFlags::INIT | CvarFlags::NO_RESTART)
            || matches!(cvar.guard, Guard::Locked | Guard::Secret)
            || BANDWIDTH.iter().any(|name| cvar.name == *name)
        {
            continue;
        } else if cvar.flags.contains(CvarFlags::USER_CREATED) {
            unset(cvars, handle);
        } else {
            let name = cvar.name.clone();
            let default = cvar.default.clone();
            _ = cvars.set(&name, default);
        }
        server.archive.choices.note(&cvars[handle]);
    }
}

/// Ends the match and starts afresh in another game folder, with no map.
#[doc(alias = "Com_GameRestart")]
pub fn restart_game(server: &mut Server, it: &Invocation) {
    if server.is_confined() && it.words.word(1) != MOD_FOLDER.get(server.machine.cvars()) {
        return server.say("fs_game is write protected.");
    }
    let mut wanted = server.machine.cvars().clone();
    MOD_FOLDER.publish(&mut wanted, it.words.word(1));
    let roots = match roots(&wanted) {
        Ok(roots) => roots,
        Err(cause) => return server.machine.output().error(Source::Settings, cause),
    };
    server.end_match("Game directory changed");
    server.write_archive();
    reset_cvars(server);
    MOD_FOLDER.publish(server.machine.cvars_mut(), it.words.word(1));
    server.machine.move_to(Arc::new(server.machine.content().rescan(roots)));
    queue_start_up_files(server, it.from.calling(Author::Operator));
}

pub fn restart_network(server: &mut Server, _: &Invocation) {
    let cvars = server.machine.cvars_mut();
    let is_waiting =
        |&handle: &CvarHandle| cvars[handle].name.starts_with_str("net_") && cvars[handle].latched.is_some();
    let waiting: Vec<_> = cvars.handles().filter(is_waiting).collect();
    if !waiting.is_empty() {
        let old = waiting.iter().map(|&handle| (cvars[handle].name.to_string(), cvars[handle].text().to_string()));
        server.events.push_back(Event::Rebind { before: old.collect() });
        for handle in waiting {
            cvars.apply_latched(handle);
        }
    }
}
