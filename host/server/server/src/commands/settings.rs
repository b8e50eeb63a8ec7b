//! The commands that act on many cvars at once, or make waiting ones count.

use std::sync::Arc;

use bstr::ByteSlice;
use fragbox_abi::CvarFlags;
use fragbox_console::{Author, Authored, CvarHandle, Cvars, Guard};

use super::Invocation;
use crate::confinement::BANDWIDTH;
use crate::content::roots;
use crate::sandbox::disk::Disk;
use crate::settings::publish;
use crate::{Event, Server};

/// A module may hold its handle, so it stays, empty and in no list.
fn unset(cvars: &mut Cvars, handle: CvarHandle) {
    cvars
        .edit(handle, |cvar| (cvar.flags, cvar.default) = (CvarFlags::USER_CREATED, Authored::new("", Author::Module)));
    cvars.reset(handle);
}

impl Server {
    pub(super) fn unset_cvar(&mut self, it: &Invocation) {
        let Some(name) = it.words.get(1) else { return self.say("usage: unset VARIABLE") };
        let cvars = &mut self.game.state.cvars;
        match cvars.find(name) {
            Some(handle) if cvars[handle].flags.contains(CvarFlags::USER_CREATED) => {
                unset(cvars, handle);
                self.choices.note(&cvars[handle]);
            }
            Some(_) => self.say(format_args!("Error: unset: Variable {name} is not user created.")),
            None => {}
        }
    }

    /// Passwords, addresses and limits stay, so that this neither locks the operator out nor lets a module loose.
    pub(super) fn reset_cvars(&mut self) {
        let cvars = &mut self.game.state.cvars;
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
                let (name, default) = (cvar.name.clone(), cvar.default.clone());
                _ = cvars.set(&name, default);
            }
            self.choices.note(&cvars[handle]);
        }
    }

    /// Ends the match and starts afresh in another game folder, with no map.
    pub(super) fn restart_game(&mut self, it: &Invocation) {
        if self.is_confined() && it.words.word(1) != self.cvar("fs_game") {
            return self.say("fs_game is write protected.");
        }
        let mut wanted = self.game.state.cvars.clone();
        publish(&mut wanted, "fs_game", it.words.word(1));
        let roots = match roots(&wanted) {
            Ok(roots) => roots,
            Err(cause) => return self.say(cause),
        };
        self.end_match("Game directory changed");
        self.write_archive();
        self.reset_cvars();
        publish(&mut self.game.state.cvars, "fs_game", it.words.word(1));
        self.game.outside.disk = Disk::new(Arc::new(self.game.outside.disk.content.rescan(roots)));
        self.queue_start_up_files(it.from.calling(Author::Operator));
    }

    pub(super) fn restart_network(&mut self, _: &Invocation) {
        let cvars = &mut self.game.state.cvars;
        let is_waiting =
            |&handle: &CvarHandle| cvars[handle].name.starts_with_str("net_") && cvars[handle].latched.is_some();
        let waiting: Vec<_> = cvars.handles().filter(is_waiting).collect();
        if !waiting.is_empty() {
            let old = waiting.iter().map(|&handle| (cvars[handle].name.to_string(), cvars[handle].text().to_string()));
            self.events.push_back(Event::Rebind { before: old.collect() });
            waiting.into_iter().for_each(|handle| cvars.apply_latched(handle));
        }
    }
}
