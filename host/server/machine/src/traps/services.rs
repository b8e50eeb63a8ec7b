//! Bytes between modules: payloads, replies and services. The host carries them, and knows nothing of what they mean.

use bstr::BString;
use fragbox_abi::game::types::*;
use fragbox_abi::plugin::{MAX_SERVICE_HOOKS, PluginCall};
use fragbox_console::ModuleName;
use fragbox_module::{Fault, Memory};
use fragbox_sandbox::Refusal;

use super::{Call, Guest, Trap};
use crate::modules::Place;
use crate::registry::{Member, Service};
use crate::{Input, Message};

const MAX_MESSAGE_BYTES: usize = 64 << 10;
/// Of one module's offers, and of its subscriptions.
const MAX_SERVICES: usize = 16;
/// How many plugins may be in a call at once. Each may use as much of the thread's stack as the game may.
const MAX_DEPTH: u8 = 2;

pub(super) fn message(memory: &Memory, data: InArray<u8>, length: i32) -> Trap<Vec<u8>> {
    match memory.array(data, length)? {
        data if data.len() <= MAX_MESSAGE_BYTES => Ok(data.to_vec()),
        _ => Err(Fault::bad_argument(format!("{length} bytes are over the limit of {MAX_MESSAGE_BYTES}"))),
    }
}

/// Services and endpoints are named as modules are.
pub(super) fn name_at(memory: &Memory, name: Text) -> Trap<ModuleName> {
    let name = str::from_utf8(memory.text(name)?).unwrap_or_default();
    name.parse().map_err(|_| Fault::bad_argument("a name is 1 to 31 small letters, digits, - and _"))
}

fn hooks_of(member: &Member, service: &Service) -> u32 {
    member.subscriptions.iter().find(|(wanted, _)| wanted == service).map_or(0, |&(_, hooks)| hooks)
}

impl Call<'_> {
    pub(super) fn payload(&mut self, guest: Guest, out: OutArray<u8>, size: i32) -> Trap<i32> {
        guest.memory().write_array(out, size, &self.payload)?;
        Ok(self.payload.len() as i32)
    }

    pub(super) fn set_reply(&mut self, guest: Guest, data: InArray<u8>, length: i32) -> Trap {
        self.reply = Some(message(&guest.memory(), data, length)?);
        Ok(())
    }

    pub(super) fn offer(&mut self, guest: Guest, service: Text, version: i32) -> Trap {
        let (name, own) = (name_at(&guest.memory(), service)?, self.name());
        let is_anothers = self.state.registry.provider(name.as_str()).is_some_and(|(provider, _)| provider != own);
        if is_anothers || (!self.is_game() && name != own) {
            self.context().refuse(&Refusal(format!("offer the service {name}, since that name is not its own")));
            return Ok(());
        }
        let offers = &mut self.state.registry.enrol(own).offers;
        offers.retain(|earlier| earlier.name != name.as_str());
        if offers.len() == MAX_SERVICES {
            return Err(Fault::bad_argument(format!("a module may offer {MAX_SERVICES} services")));
        }
        offers.push(Service { name: name.to_string(), version });
        Ok(())
    }

    fn own_service(&self, memory: &Memory, name: Text) -> Trap<Option<&Service>> {
        let name = memory.text(name)?;
        let mut offers = self.state.registry.member(self.name()).into_iter().flat_map(|member| &member.offers);
        Ok(offers.find(|service| service.name.as_bytes() == name))
    }

    pub(super) fn subscribed(&mut self, guest: Guest, service: Text, changes: Out<i32>) -> Trap<i32> {
        guest.memory().write(changes, &self.state.registry.changes)?;
        let Some(service) = self.own_service(&guest.memory(), service)? else { return Ok(0) };
        Ok(self.state.registry.members().fold(0, |all, member| all | hooks_of(member, service)) as i32)
    }

    pub(super) fn consult(
        &mut self,
        guest: Guest,
        service: Text,
        hook: i32,
        after: i32,
        data: InArray<u8>,
        length: i32,
    ) -> Trap<i32> {
        let memory = guest.memory();
        if hook as u32 >= MAX_SERVICE_HOOKS {
            return Err(Fault::bad_argument(format!("a service has no hook {hook}")));
        }
        let Some(service) = self.own_service(&memory, service)? else { return Ok(0) };
        let subscribers = self.plugins_where(&|member| hooks_of(member, service) & (1 << hook) != 0);
        let left_out = self.proceedings.left_out;
        let next = subscribers.into_iter().find(|&place| place > Place(after as u32) && !left_out.contains(place));
        let Some(place) = next else { return Ok(0) };
        let (word, data) = (service.name.as_str().into(), message(&memory, data, length)?);
        let has_run = self.exchange(guest, place, PluginCall::Consulted(hook), word, &data)?;
        Ok(if has_run { place.0 as i32 } else { 0 })
    }

    /// Calls a plugin, and makes its reply the payload. False if it cannot be called.
    fn exchange(&mut self, guest: Guest, place: Place, call: PluginCall, word: BString, data: &[u8]) -> Trap<bool> {
        self.payload.clear();
        if self.depth == MAX_DEPTH {
            self.context().refuse(&Refusal("call another plugin while a third has called it".to_owned()));
            return Ok(false);
        }
        let reply = self.call_plugin(guest, place, |inner, plugin| {
            inner.enter_plugin(plugin, call, &[word], data)?;
            if inner.reply.is_some() {
                inner.proceedings.note_change(inner.name());
            }
            Ok(inner.reply.take().unwrap_or_default())
        })?;
        let has_run = reply.is_some();
        self.payload = reply.unwrap_or_default();
        Ok(has_run)
    }

    fn may_use(&self, service: ModuleName) -> Result<(), Refusal> {
        self.account.rights.require(&self.state.cvars, "service", service.as_str().as_bytes(), "use the service")
    }

    pub(super) fn subscribe(&mut self, guest: Guest, service: Text, version: i32, hooks: i32) -> Trap {
        let name = name_at(&guest.memory(), service)?;
        if let Err(refusal) = self.may_use(name) {
            self.proceedings.objection = Some(format!("it may not {refusal}"));
            return Ok(());
        }
        let subscriptions = &mut self.state.registry.enrol(self.name()).subscriptions;
        subscriptions.retain(|(earlier, _)| earlier.name != name.as_str());
        if subscriptions.len() == MAX_SERVICES {
            return Err(Fault::bad_argument(format!("a plugin may subscribe to {MAX_SERVICES} services")));
        }
        subscriptions.push((Service { name: name.to_string(), version }, hooks as u32));
        self.state.registry.note_change();
        Ok(())
    }

    pub(super) fn ask(
        &mut self,
        guest: Guest,
        service: Text,
        version: i32,
        method: i32,
        data: InArray<u8>,
        length: i32,
    ) -> Trap<i32> {
        let memory = guest.memory();
        let (name, data) = (name_at(&memory, service)?, message(&memory, data, length)?);
        self.payload.clear();
        let Some((provider, offered)) = self.state.registry.provider(name.as_str()) else { return Ok(0) };
        let verdict = match self.may_use(name) {
            Ok(()) if offered.version != version => {
                Err(Refusal(format!("use version {version} of the service {name}; this match has {}", offered.version)))
            }
            verdict => verdict,
        };
        if self.context().allowed(verdict).is_none() {
            return Ok(0);
        } else if provider == ModuleName::GAME {
            self.ask_for_step(Input::Message(Box::new(Message { service: name.to_string(), method, data })));
            return Ok(1);
        }
        let Some(place) = self.plugins.place_of(provider) else { return Ok(0) };
        let asker = self.name().as_str().into();
        Ok(self.exchange(guest, place, PluginCall::Asked(method), asker, &data)?.into())
    }
}
