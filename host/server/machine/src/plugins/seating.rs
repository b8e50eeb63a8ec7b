//! A plugin's coming and going.

use fragbox_abi::plugin::PluginCall;
use fragbox_hosting::handover::{self, Reply};
use fragbox_hosting::traps::{Guest, Trap};

use crate::call::Call;
use crate::modules::{Hosted, Place};

impl Call<'_> {
    /// Starts a plugin, after the others or in the place of the one of its name. Unless that succeeds, the old one stays.
    pub fn seat_plugin(&mut self, game: Guest, mut newcomer: Box<Hosted>, starts_afresh: bool) -> Trap<Reply> {
        let place = self.plugins.place_of(newcomer.name());
        let mut old = place.and_then(|place| self.plugins.take_out(place));
        let outcome = self.start_plugin(game, &mut newcomer, old.as_deref_mut().filter(|_| !starts_afresh));
        let has_started = matches!(outcome, Ok(Reply::Done));
        match (place.zip(old), has_started) {
            (Some((place, mut old)), true) => {
                old.account.disk.abandon_open_files(&mut self.outside.output);
                self.plugins.put_back(place, newcomer);
            }
            (Some((place, old)), false) => self.plugins.put_back(place, old),
            (None, true) => self.plugins.push(newcomer),
            (None, false) => {}
        }
        outcome
    }

    fn start_plugin(&mut self, game: Guest, newcomer: &mut Hosted, predecessor: Option<&mut Hosted>) -> Trap<Reply> {
        let name = newcomer.name();
        let takes_over = predecessor.is_some();
        if let Some(old) = predecessor {
            let save = PluginCall::SaveState.to_words();
            self.call_hosted(game, old, |inner, plugin| handover::save(inner, plugin, &save))?;
            newcomer.handover = std::mem::take(&mut old.handover);
        }
        self.state.registry.remove(name);
        self.proceedings.objection = None;
        let reply = self.call_hosted(game, newcomer, |inner, plugin| {
            if takes_over {
                let calls = [&PluginCall::RestoreState.to_words(), &PluginCall::SwappedIn.to_words()];
                return handover::take_over(inner, plugin, calls, |_, _| Ok(()));
            }
            let answer = inner.enter_plugin(plugin, PluginCall::Start, &[], &[])?;
            Reply::from_answer(plugin, answer)
        })?;
        let objection = self.proceedings.objection.take().or_else(|| self.state.registry.lack(name));
        Ok(objection.map_or(reply, |reason| Reply::Refused(reason.into())))
    }

    pub fn stop_plugin(&mut self, game: Guest, place: Place) -> Trap<Reply> {
        self.tell_plugin(game, place, PluginCall::Stop, &[], &[])?;
        Ok(Reply::Done)
    }
}
