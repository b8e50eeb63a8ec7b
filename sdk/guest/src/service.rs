//! Typed values between modules. The game, or a plugin, offers a [`Service`]; plugins subscribe to its [`Hook`]s and call its
//! [`Method`]s, with the right `service:NAME`.
//!
//! Declare them as constants in a crate that both sides use. Values travel as [saved state](crate::state) does, so one version
//! of a service can gain fields that have `#[serde(default)]`.

use std::marker::PhantomData;

use fragbox_abi::plugin::MAX_SERVICE_HOOKS;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::text::CText;
use crate::{Words, payload, state, sys};

/// A name and a version. Modules of different versions do not meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Service {
    /// A plugin's service has the plugin's name.
    pub name: &'static str,
    /// Raise it for a change that the other side could not read.
    pub version: i32,
}

impl Service {
    /// Its hook of a number, from 0 to 31.
    pub const fn hook<V>(self, number: u32) -> Hook<V> {
        assert!(number < MAX_SERVICE_HOOKS, "a service has 32 hooks");
        Hook { service: self, number, value: PhantomData }
    }

    /// Its method of a number.
    pub const fn method<Q, A>(self, number: i32) -> Method<Q, A> {
        Method { service: self, number, types: PhantomData }
    }

    /// Offers it. A game does so at each start of a level, and when it has been swapped in.
    pub fn offer(self) {
        // SAFETY: it is a text.
        unsafe { sys::offer(CText::new(self.name).as_ptr(), self.version) }
    }

    /// For its provider: what plugins subscribe to.
    pub fn subscriptions(self) -> Subscriptions {
        let mut changes = 0;
        // SAFETY: a text, and a pointer to a live value.
        let hooks = unsafe { sys::subscribed(CText::new(self.name).as_ptr(), &mut changes) } as u32;
        Subscriptions { hooks, changes }
    }

    /// For a plugin: subscribes to these hooks, in place of any others.
    pub fn subscribe(self, hooks: u32) {
        // SAFETY: it is a text.
        unsafe { sys::subscribe(CText::new(self.name).as_ptr(), self.version, hooks as i32) }
    }
}

/// The hooks of a service that any plugin subscribes to. Two differ if a subscriber has come or gone between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Subscriptions {
    hooks: u32,
    changes: i32,
}

impl Subscriptions {
    /// Whether a hook is worth consulting.
    #[inline]
    pub fn has<V>(self, hook: &Hook<V>) -> bool {
        self.hooks & hook.bit() != 0
    }
}

/// A point at which a service shows its subscribers a `V`, which they may change.
#[derive(Debug)]
pub struct Hook<V> {
    /// Whose it is.
    pub service: Service,
    /// Which it is.
    pub number: u32,
    value: PhantomData<fn(V) -> V>,
}

impl<V> Hook<V> {
    /// Its place in a set of hooks.
    pub const fn bit(&self) -> u32 {
        1 << self.number
    }
}

impl<V: Serialize + DeserializeOwned> Hook<V> {
    /// For the provider: shows `value` to each subscriber in turn. `merge` gets what one has made of it, takes over what it
    /// accepts of that, and tells whether to go on to the next. A reply that is no `V` counts as no change.
    pub fn consult(&self, value: &mut V, mut merge: impl FnMut(&mut V, V) -> bool) {
        let name = CText::new(self.service.name);
        let mut shown = state::save(value);
        let mut place = 0;
        loop {
            // SAFETY: a text, then the pointer and the length of one slice.
            place =
                unsafe { sys::consult(name.as_ptr(), self.number as i32, place, shown.as_ptr(), shown.len() as i32) };
            if place == 0 {
                return;
            }
            if let Ok(changed) = state::restore(&payload::bytes()) {
                if !merge(value, changed) {
                    return;
                }
                shown = state::save(value);
            }
        }
    }
}

/// A question `Q` that plugins can put to a service, for an answer `A`.
#[derive(Debug)]
pub struct Method<Q, A> {
    /// Whose it is.
    pub service: Service,
    /// Which it is.
    pub number: i32,
    types: PhantomData<fn(Q) -> A>,
}

impl<Q: Serialize, A> Method<Q, A> {
    /// For a plugin: calls it, and wants no answer. False if the service is not there. The game is called after the present
    /// call, and never answers.
    pub fn tell(&self, question: &Q) -> bool {
        let (name, data) = (CText::new(self.service.name), state::save(question));
        // SAFETY: a text, then the pointer and the length of one slice.
        unsafe { sys::ask(name.as_ptr(), self.service.version, self.number, data.as_ptr(), data.len() as i32) != 0 }
    }
}

impl<Q: Serialize, A: DeserializeOwned> Method<Q, A> {
    /// For a plugin: asks another. `None` if that is not loaded, or is itself waiting for this one.
    pub fn ask(&self, question: &Q) -> Option<A> {
        if self.tell(question) { state::restore(&payload::bytes()).ok() } else { None }
    }
}

/// A plugin's call of a method of the game's service.
#[derive(Clone, Debug)]
pub struct Message {
    service: String,
    method: i32,
    data: Vec<u8>,
}

impl Message {
    pub(crate) fn fetch(method: i32) -> Self {
        Self { service: Words::fetch().word(0).to_owned(), method, data: payload::bytes() }
    }

    /// `None` if it is for another method, or is no `Q`.
    pub fn read<Q: DeserializeOwned, A>(&self, method: &Method<Q, A>) -> Option<Q> {
        let is_for_it = self.service == method.service.name && self.method == method.number;
        if is_for_it { state::restore(&self.data).ok() } else { None }
    }
}
