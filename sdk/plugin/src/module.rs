//! From the host's calls to a plugin's hooks.

use fragbox_guest::command::CommandFlags;
use fragbox_guest::plugin::{self as host, DENY, Hooks, PluginCall, PluginModule};
use fragbox_guest::state::{self, OldState};
use fragbox_guest::{UserCmd, payload, text};
use serde::{Deserialize, Serialize};

use crate::events::{self, Observer};
use crate::interest::Interest;
use crate::registry::reply;
use crate::text::quoted;
use crate::timers::Timers;
use crate::{Answer, Call, Info, Outcome, Player, Plugin, Registry, Server, To, Verdict, Words};

/// A plugin, with all that is kept for it.
pub struct Module<P> {
    plugin: P,
    server: Server,
    registry: Registry<P>,
    observer: Observer,
    /// What the host was last told.
    hooks: Hooks,
    wake_at: Option<i32>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    plugin: OldState,
    timers: Timers,
}

impl<P: Plugin> Module<P> {
    fn new(plugin: P, timers: Timers) -> Self {
        let server = Server { timers, ..Server::default() };
        Self {
            plugin,
            server,
            registry: Registry::new(),
            observer: Observer::new(),
            hooks: Hooks::empty(),
            wake_at: None,
        }
    }

    fn register(&mut self) {
        self.registry = Registry::new();
        self.plugin.register(&mut self.registry);
        self.registry.announce();
    }

    /// Ends a call: tells the host of whatever has changed in what the plugin wants.
    fn settle(&mut self) {
        if std::mem::take(&mut self.server.wants_to_register) {
            self.register();
        }
        let Server { interests, timers, .. } = &self.server;
        let mut hooks = interests.hooks();
        if timers.has_any_for_players() {
            hooks |= Hooks::DISCONNECT;
        }
        if self.observer.awaits_votes_end() && interests.has(Interest::VoteEnded) {
            hooks |= Hooks::SERVER_COMMAND;
        }
        if std::mem::replace(&mut self.hooks, hooks) != hooks {
            host::listen(hooks);
        }
        let now = host::play_time();
        let wake_at = if self.observer.wants_a_look { Some(now) } else { timers.next_due(now) };
        if let Some(time) = wake_at.filter(|_| wake_at != self.wake_at) {
            self.wake_at = wake_at;
            host::wake_at(time);
        }
    }

    fn wake(&mut self) {
        self.wake_at = None;
        if self.observer.wants_a_look {
            self.observer.look(&mut self.plugin, &mut self.server);
        }
        while let Some(timer) = self.server.timers.take_due(host::play_time()) {
            self.plugin.timer(&mut self.server, &timer.name, timer.player);
        }
    }

    fn obey(&mut self, player: Option<Player>, words: &Words) -> Outcome {
        let giver = if player.is_some() { CommandFlags::PLAYERS } else { CommandFlags::OPERATOR };
        let (command, handler) = self.registry.commands.find(words.word(0), giver).ok_or("there is no such command")?;
        if command.level() > 0 && player.is_some_and(|player| self.plugin.level_of(player) < command.level()) {
            return Err("permission denied".into());
        }
        let call = Call { name: command.name().to_owned(), player, arguments: command.arguments(words)? };
        handler(&mut self.plugin, &mut self.server, &call)
    }

    fn dispatch(&mut self, call: PluginCall) -> Verdict {
        let Self { plugin, server, registry, observer, .. } = self;
        match call {
            PluginCall::Start | PluginCall::SaveState | PluginCall::RestoreState => {}
            PluginCall::SwappedIn => {
                self.register();
                self.plugin.swapped_in(&mut self.server);
            }
            PluginCall::Stop => plugin.stopping(server),
            PluginCall::Wake => self.wake(),
            PluginCall::Answer { id, status } => plugin.answered(server, &Answer::fetch(id, status)),
            PluginCall::Command(client) => {
                let (player, words) = (client.map(Player::from), host::words());
                if let Err(mistake) = self.obey(player, &words) {
                    reply(player, &format!("^3!{}: ^7{mistake}", words.word(0)));
                }
            }
            PluginCall::Asked(number) | PluginCall::Consulted(number) => {
                let words = host::words();
                let is_asked = matches!(call, PluginCall::Asked(_));
                let exchange = if is_asked { registry.method(number) } else { registry.hook(words.word(0), number) };
                if let Some(answer) = exchange.and_then(|it| it(plugin, server, words.word(0), &payload::bytes())) {
                    payload::reply(&answer);
                }
            }
            PluginCall::LevelStarted(restart) => {
                observer.level_started();
                plugin.level_started(server, restart);
            }
            PluginCall::LevelEnding(restart) => plugin.level_ending(server, restart),
            PluginCall::Frame(_) => {
                if server.interests.has(Interest::Spawned) {
                    observer.find_spawns(plugin, server);
                }
                plugin.frame(server);
            }
            PluginCall::Connect { client, first_time } => {
                if first_time {
                    plugin.arrived(server, client.into());
                }
                if let Err(reason) = plugin.connecting(server, client.into()) {
                    payload::reply(&text::encode(&reason));
                    return Verdict::Deny;
                }
            }
            PluginCall::Begin(client) => observer.began(plugin, server, client.into()),
            PluginCall::Disconnect(client) => {
                plugin.left(server, client.into());
                observer.left(client.into());
                server.timers.forget(client.into());
            }
            PluginCall::Logged => observer.logged(plugin, server, &payload::text()),
            PluginCall::Userinfo(client) => {
                let hook = |userinfo: &mut Info| plugin.userinfo(server, client.into(), userinfo);
                return filter(Info::parse(&payload::text()), hook, |userinfo| text::encode(&userinfo.to_string()));
            }
            PluginCall::ClientCommand(client) => {
                let hook = |words: &mut Words| match plugin.client_command(server, client.into(), words) {
                    Verdict::Allow => events::client_command(plugin, server, client.into(), words),
                    Verdict::Deny => Verdict::Deny,
                };
                let line =
                    |words: &Words| text::encode(&words.iter().map(|word| quoted(word) + " ").collect::<String>());
                return filter(host::words(), hook, line);
            }
            PluginCall::Input(client) => {
                let hook = |input: &mut UserCmd| plugin.input(server, client.into(), input);
                return filter(bytemuck::pod_read_unaligned(&payload::bytes()), hook, |it| {
                    bytemuck::bytes_of(it).to_vec()
                });
            }
            PluginCall::ServerCommand(client) => {
                let (to, command) = (client.map_or(To::Everyone, |client| To::Player(client.into())), payload::text());
                observer.server_command(plugin, server, to, &command);
                return filter(command, |command| plugin.server_command(server, to, command), |it| text::encode(it));
            }
            PluginCall::Configstring(index) => {
                let (index, value) = (index as usize, payload::text());
                observer.configstring(index, &value);
                return filter(value, |value| plugin.configstring(server, index, value), |it| text::encode(it));
            }
        }
        Verdict::Allow
    }
}

/// Replies only if the hook has changed the thing, since a reply needs a right.
fn filter<T: Clone + PartialEq>(
    shown: T,
    hook: impl FnOnce(&mut T) -> Verdict,
    encode: impl FnOnce(&T) -> Vec<u8>,
) -> Verdict {
    let mut thing = shown.clone();
    let verdict = hook(&mut thing);
    if thing != shown {
        payload::reply(&encode(&thing));
    }
    verdict
}

impl<P: Plugin> PluginModule for Module<P> {
    fn start() -> Result<Self, String> {
        let mut module = Self::new(P::default(), Timers::default());
        module.register();
        module.plugin.started(&mut module.server);
        module.settle();
        Ok(module)
    }

    fn save(&self) -> Vec<u8> {
        state::save(&Saved { plugin: OldState::new(P::version(), &self.plugin), timers: self.server.timers.clone() })
    }

    fn restore(saved: &[u8]) -> Result<Self, state::Error> {
        let Saved { plugin, timers } = state::restore(saved)?;
        Ok(Self::new(P::migrate(&plugin)?, timers))
    }

    fn handle(&mut self, call: PluginCall) -> i32 {
        let verdict = self.dispatch(call);
        self.settle();
        if verdict == Verdict::Deny { DENY } else { 0 }
    }
}
