//! Calling the plugins. A plugin is always called from inside a [`Call`] into the game, and never calls the game itself.

mod filters;
mod seating;

use bstr::BString;
pub(crate) use filters::{keep_identity, without_passwords};
use fragbox_abi::plugin::{Hooks, PluginCall, Right};
use fragbox_abi::{CallWords, ClientNum};
use fragbox_hosting::handover::Reply;
use fragbox_hosting::traps::{Guest, Trap};
use fragbox_module::{Caller, Memory, Traps};

use crate::Answer;
use crate::call::Call;
use crate::modules::{ModuleSet, Place};
use crate::registry::{Member, Order};

/// Stands for a game that is not to be entered or looked at.
pub(crate) struct NoGame;

impl Caller for NoGame {
    fn memory(&mut self) -> Memory<'_> {
        Memory::new(&mut [])
    }

    fn reenter(&mut self, _: &mut dyn Traps, _: &CallWords) -> Trap<i32> {
        Ok(0)
    }
}

impl Call<'_> {
    /// For a plugin's own call: enters it with these words and this payload.
    pub fn enter_plugin(&mut self, plugin: Guest, call: PluginCall, words: &[BString], payload: &[u8]) -> Trap<i32> {
        self.words = words.to_vec();
        self.payload = payload.to_vec();
        plugin.reenter(self, &call.to_words())
    }

    /// For a plugin's own call. A refusal is logged.
    pub fn has_right(&mut self, right: Right) -> bool {
        let mut context = self.context();
        context.allowed(context.rights.may(context.cvars, right)).is_some()
    }

    pub fn plugins_where(&self, condition: &dyn Fn(&Member) -> bool) -> impl Iterator<Item = Place> + use<> {
        let mut set = ModuleSet::default();
        for (place, hosted) in self.plugins.free() {
            if self.state.registry.member(hosted.name()).is_some_and(condition) {
                set.insert(place);
            }
        }
        set.places()
    }

    fn listeners(&self, hook: Hooks) -> impl Iterator<Item = Place> + use<> {
        let places = self.state.registry.wants(hook).then(|| self.plugins_where(&|member| member.hooks.contains(hook)));
        places.into_iter().flatten()
    }

    fn tell_plugin(&mut self, guest: Guest, place: Place, call: PluginCall, words: &[BString], payload: &[u8]) -> Trap {
        self.call_plugin(guest, place, |inner, plugin| inner.enter_plugin(plugin, call, words, payload)).map(drop)
    }

    pub fn tell_plugins(&mut self, guest: Guest, hook: Hooks, call: PluginCall) -> Trap {
        self.listeners(hook).try_for_each(|place| self.tell_plugin(guest, place, call, &[], &[]))
    }

    /// The same, unless the client is a bot. A game brings those in by itself, so the host could not tell of them all.
    pub fn tell_plugins_of(&mut self, guest: Guest, client: ClientNum, hook: Hooks, call: PluginCall) -> Trap {
        if self.state.slots[client].is_bot { Ok(()) } else { self.tell_plugins(guest, hook, call) }
    }

    pub fn tell_plugins_of_line(&mut self, guest: Guest, line: &[u8]) -> Trap {
        self.listeners(Hooks::LOGGED)
            .try_for_each(|place| self.tell_plugin(guest, place, PluginCall::Logged, &[], line))
    }

    /// After the game's frame, which was `length` milliseconds.
    #[inline]
    pub fn run_plugins_frame(&mut self, guest: Guest, length: i32) -> Trap {
        if self.plugins.count() == 0 {
            return Ok(());
        }
        let now = self.state.registry.play_time.wrapping_add(length.max(0));
        self.state.registry.play_time = now;
        let is_due = |member: &Member| member.wake_at.is_some_and(|due| now.wrapping_sub(due) >= 0);
        if self.state.registry.members().any(is_due) {
            for place in self.plugins_where(&is_due) {
                self.call_plugin(guest, place, |inner, plugin| {
                    inner.state.registry.enrol(inner.name()).wake_at = None;
                    inner.enter_plugin(plugin, PluginCall::Wake, &[], &[])
                })?;
            }
        }
        self.tell_plugins(guest, Hooks::FRAME, PluginCall::Frame(self.state.time))
    }

    /// `giver` is `None` for the operator.
    pub fn give_order(&mut self, guest: Guest, giver: Option<ClientNum>, order: Order) -> Trap<Reply> {
        if let Some(place) = self.plugins.place_of(order.owner) {
            self.tell_plugin(guest, place, PluginCall::Command(giver), &order.words, &[])?;
        }
        Ok(Reply::Done)
    }

    pub fn answer_plugin(&mut self, guest: Guest, &Answer { to, id, status, ref body }: &Answer) -> Trap<Reply> {
        if let Some(place) = self.plugins.place_of(to) {
            self.tell_plugin(guest, place, PluginCall::Answer { id, status }, &[], body)?;
        }
        Ok(Reply::Done)
    }
}
