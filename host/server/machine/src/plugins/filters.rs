//! The hooks in which plugins stand between the engine and the game. Each plugin sees what those before it have made of a
//! thing, and the first to deny it settles the matter.

use bstr::{BString, ByteSlice};
use fragbox_abi::command::Channel;
use fragbox_abi::game::GameCall;
use fragbox_abi::plugin::{DENY, Hooks, PluginCall, Right};
use fragbox_abi::{ClientNum, UserCmd};
use fragbox_hosting::handover::Reply;
use fragbox_hosting::text::quotable;
use fragbox_hosting::traps::{Guest, Trap};
use fragbox_protocol::{Info, MAX_BIG_STRING, MAX_COMMAND, Words};
use fragbox_sandbox::Refusal;
use fragbox_sandbox::rights::is_private;

use crate::call::Call;
use crate::{Effect, Play};

const MAX_REASON_BYTES: usize = 900;
/// The keys of a userinfo by which bans and admins go.
const IDENTITY: [&str; 2] = ["ip", "cl_guid"];
/// Besides chat, the client commands that any plugin sees whole. The arguments of others may be a mod's passwords.
const PUBLIC_COMMANDS: [&str; 5] = ["callvote", "vote", "callteamvote", "teamvote", "team"];

/// A userinfo as plugins see it.
pub(crate) fn without_passwords(userinfo: &[u8]) -> BString {
    let whole = Info::parse(userinfo);
    let mut shown = whole.clone();
    for (key, _) in whole.iter().filter(|(key, _)| is_private(key)) {
        shown.remove(key);
    }
    shown.into()
}

/// What a plugin wants a userinfo to be, with the identity and the passwords of the `old` one. `None` if that is too long.
pub(crate) fn keep_identity(old: &[u8], wanted: &[u8]) -> Option<BString> {
    let is_kept = |key: &[u8]| is_private(key) || IDENTITY.iter().any(|name| key.eq_ignore_ascii_case(name.as_bytes()));
    let (old, wanted) = (Info::parse(old), Info::parse(wanted));
    let mut merged = Info::new();
    for (key, value) in old.iter().filter(|(key, _)| is_kept(key)).chain(wanted.iter().filter(|(key, _)| !is_kept(key)))
    {
        merged.set(key, value).ok()?;
    }
    Some(merged.into())
}

/// Something that plugins are asked about.
trait Subject: Sized {
    const HOOK: Hooks;
    const RIGHT: Right;

    /// Enters a plugin with it.
    fn show(&self, inner: &mut Call, plugin: Guest) -> Trap<i32>;

    /// `None` if the reply is not one of these.
    fn changed_to(&self, reply: Vec<u8>) -> Option<Self>;
}

struct Userinfo(ClientNum, BString);

impl Subject for Userinfo {
    const HOOK: Hooks = Hooks::USERINFO;
    const RIGHT: Right = Right::Userinfo;

    fn show(&self, inner: &mut Call, plugin: Guest) -> Trap<i32> {
        inner.enter_plugin(plugin, PluginCall::Userinfo(self.0), &[], &without_passwords(&self.1))
    }

    fn changed_to(&self, reply: Vec<u8>) -> Option<Self> {
        Some(Self(self.0, keep_identity(&self.1, &text_of(reply, MAX_BIG_STRING)?)?))
    }
}

struct ClientCommand(ClientNum, Vec<BString>);

impl Subject for ClientCommand {
    const HOOK: Hooks = Hooks::CLIENT_COMMAND;
    const RIGHT: Right = Right::Commands;

    fn show(&self, inner: &mut Call, plugin: Guest) -> Trap<i32> {
        let is_public = |verb: &BString| {
            Channel::of(verb).is_some() || PUBLIC_COMMANDS.iter().any(|it| verb.eq_ignore_ascii_case(it.as_bytes()))
        };
        let sees_all =
            self.1.first().is_none_or(is_public) || inner.account.rights.may(&inner.state.cvars, Self::RIGHT).is_ok();
        let words = if sees_all { &self.1 } else { &self.1[..1] };
        inner.enter_plugin(plugin, PluginCall::ClientCommand(self.0), words, &[])
    }

    fn changed_to(&self, reply: Vec<u8>) -> Option<Self> {
        let words = Words::new(text_of(reply, MAX_COMMAND)?).for_game();
        (!words.is_empty()).then_some(Self(self.0, words))
    }
}

struct Usercmd(ClientNum, UserCmd);

impl Subject for Usercmd {
    const HOOK: Hooks = Hooks::INPUT;
    const RIGHT: Right = Right::Input;

    fn show(&self, inner: &mut Call, plugin: Guest) -> Trap<i32> {
        inner.enter_plugin(plugin, PluginCall::Input(self.0), &[], bytemuck::bytes_of(&self.1))
    }

    /// The server knows by a usercmd's time whether it has been run.
    fn changed_to(&self, reply: Vec<u8>) -> Option<Self> {
        let changed = bytemuck::try_pod_read_unaligned(&reply).ok()?;
        Some(Self(self.0, UserCmd { server_time: self.1.server_time, ..changed }))
    }
}

struct ServerCommand(Option<ClientNum>, Vec<u8>);

impl Subject for ServerCommand {
    const HOOK: Hooks = Hooks::SERVER_COMMAND;
    const RIGHT: Right = Right::Messages;

    fn show(&self, inner: &mut Call, plugin: Guest) -> Trap<i32> {
        inner.enter_plugin(plugin, PluginCall::ServerCommand(self.0), &[], &self.1)
    }

    fn changed_to(&self, reply: Vec<u8>) -> Option<Self> {
        Some(Self(self.0, text_of(reply, MAX_COMMAND)?))
    }
}

struct Configstring(u16, Vec<u8>);

impl Subject for Configstring {
    const HOOK: Hooks = Hooks::CONFIGSTRING;
    const RIGHT: Right = Right::Messages;

    fn show(&self, inner: &mut Call, plugin: Guest) -> Trap<i32> {
        inner.enter_plugin(plugin, PluginCall::Configstring(self.0.into()), &[], &self.1)
    }

    fn changed_to(&self, reply: Vec<u8>) -> Option<Self> {
        Some(Self(self.0, text_of(reply, MAX_BIG_STRING)?))
    }
}

fn text_of(reply: Vec<u8>, limit: usize) -> Option<Vec<u8>> {
    (reply.len() <= limit && !reply.contains(&0)).then_some(reply)
}

impl Call<'_> {
    /// `None` if a plugin denies it.
    #[inline]
    fn filter<S: Subject>(&mut self, guest: Guest, mut subject: S) -> Trap<Option<S>> {
        if !self.state.registry.wants(S::HOOK) {
            return Ok(Some(subject));
        }
        for place in self.listeners(S::HOOK) {
            let is_denied = self.call_plugin(guest, place, |inner, plugin| {
                let is_denied = subject.show(inner, plugin)? == DENY;
                if (!is_denied && inner.reply.is_none()) || !inner.has_right(S::RIGHT) {
                    return Ok(false);
                }
                inner.proceedings.note_change(inner.name());
                match inner.reply.take().map(|reply| subject.changed_to(reply)) {
                    Some(Some(changed)) => subject = changed,
                    Some(None) => inner.context().refuse(&Refusal("reply with what is too long or malformed".into())),
                    None => {}
                }
                Ok(is_denied)
            })?;
            if is_denied == Some(true) {
                return Ok(None);
            }
        }
        Ok(Some(subject))
    }

    pub fn filter_userinfo(&mut self, guest: Guest, client: ClientNum, userinfo: &BString) -> Trap<Option<BString>> {
        Ok(self.filter(guest, Userinfo(client, userinfo.clone()))?.map(|subject| subject.1))
    }

    #[inline]
    pub fn filter_usercmd(&mut self, guest: Guest, client: ClientNum, usercmd: UserCmd) -> Trap<Option<UserCmd>> {
        Ok(self.filter(guest, Usercmd(client, usercmd))?.map(|subject| subject.1))
    }

    pub fn filter_server_command(
        &mut self,
        guest: Guest,
        to: Option<ClientNum>,
        text: Vec<u8>,
    ) -> Trap<Option<Vec<u8>>> {
        Ok(self.filter(guest, ServerCommand(to, text))?.map(|subject| subject.1))
    }

    pub fn filter_configstring(&mut self, guest: Guest, index: u16, text: Vec<u8>) -> Trap<Option<Vec<u8>>> {
        Ok(self.filter(guest, Configstring(index, text))?.map(|subject| subject.1))
    }

    /// Gives the reason, if one of them turns the client away.
    pub fn ask_plugins_to_admit(&mut self, guest: Guest, client: ClientNum, first_time: bool) -> Trap<Option<BString>> {
        if self.state.slots[client].is_bot {
            return Ok(None);
        }
        for place in self.listeners(Hooks::CONNECT) {
            let refusal = self.call_plugin(guest, place, |inner, plugin| {
                let answer = inner.enter_plugin(plugin, PluginCall::Connect { client, first_time }, &[], &[])?;
                let reason = inner.reply.take().unwrap_or_else(|| b"You may not join this server.".to_vec());
                Ok((answer == DENY && inner.has_right(Right::Connections)).then_some(reason))
            })?;
            if let Some(reason) = refusal.flatten() {
                return Ok(Some(quotable(&reason, MAX_REASON_BYTES).into()));
            }
        }
        let given = self.state.slots[client].userinfo.clone();
        if first_time && let Some(userinfo) = self.filter_userinfo(guest, client, &given)? {
            self.state.slots[client].userinfo = userinfo;
        }
        Ok(None)
    }

    /// A plugin's command goes by what the player sent, so that no plugin can put one in an admin's mouth.
    pub fn client_command(&mut self, game: Guest, client: ClientNum, words: &[BString]) -> Trap<Reply> {
        let order = self.state.registry.players_order(words);
        let is_secret = order.as_ref().is_some_and(|order| order.secret_at.is_some());
        if !is_secret {
            let Some(ClientCommand(_, words)) = self.filter(game, ClientCommand(client, words.to_vec()))? else {
                return Ok(Reply::Done);
            };
            if order.as_ref().is_none_or(|order| order.is_chat) {
                self.note_chat(client, &words);
                self.words = words;
                self.enter(game, GameCall::ClientCommand(client))?;
            }
        }
        match order {
            Some(order) if self.state.slots[client].is_taken() => self.give_order(game, Some(client), order),
            _ => Ok(Reply::Done),
        }
    }

    fn note_chat(&mut self, client: ClientNum, words: &[BString]) {
        if self.outside.follows_play
            && let Some(channel) = words.first().and_then(|verb| Channel::of(verb))
        {
            let text = bstr::join(" ", words.iter().skip(channel.first_word())).as_bstr().to_owned();
            self.effects.push(Effect::Play(Play::Said { client, channel, text }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plugin_neither_sees_a_password_nor_changes_who_a_player_is() {
        let old = br"\name\Ann\ip\10.0.0.1\Password\hunter2\cl_guid\AA";
        assert!(!without_passwords(old).contains_str("hunter2"));
        let merged = Info::parse(&keep_identity(old, br"\name\Bob\IP\1.1.1.1\password\x\ref_pass\y").unwrap());
        let values = ["name", "ip", "password", "cl_guid", "ref_pass"].map(|key| merged.get(key).unwrap_or_default());
        assert_eq!(values, ["Bob", "10.0.0.1", "hunter2", "AA", ""]);
    }
}
