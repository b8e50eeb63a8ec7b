//! What a plugin has besides its hooks: cvars, commands and services.

use std::fmt::Display;
use std::ops::Deref;

use fragbox_guest::command::{Arguments, Commands};
use fragbox_guest::{AnySetting, log, state};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Command, Hook, Method, Mistake, Player, Server, Service, To};

/// What a command's handler gives. A mistake is shown to whoever gave the command.
pub type Outcome = Result<(), Mistake>;

type CommandHandler<P> = fn(&mut P, &mut Server, &Call) -> Outcome;
/// From the word and the payload of a service's call to the reply, if there is one.
type Exchange<P> = Box<dyn Fn(&mut P, &mut Server, &str, &[u8]) -> Option<Vec<u8>>>;

/// Filled in by [`Plugin::register`](crate::Plugin::register).
///
/// ```ignore
/// fn register(&self, registry: &mut Registry<Self>) {
///     registry.setting(&LIMIT);
///     registry.command("slap PLAYER [DAMAGE]", "Hurts a player.", Self::slap).from_level(3);
///     registry.on(&baseq3_service::AFTER_DAMAGE, Self::drink);
/// }
/// ```
pub struct Registry<P> {
    pub(crate) commands: Commands<CommandHandler<P>>,
    hooks: Vec<(Service, u32, Exchange<P>)>,
    methods: Vec<(i32, Exchange<P>)>,
}

impl<P: 'static> Registry<P> {
    pub(crate) fn new() -> Self {
        Self { commands: Commands::default(), hooks: Vec::new(), methods: Vec::new() }
    }

    /// Creates a cvar, whose name must start with the plugin's and `_`.
    pub fn setting(&mut self, setting: &dyn AnySetting) {
        setting.register_late();
    }

    /// Adds a command, by a [usage](fragbox_guest::command::Usage) such as `ban PLAYER [TIME] [REASON...]`. It is given with a
    /// `!` ahead of it: in chat, at a client's console, or at the server's.
    ///
    /// If its last parameter is `SECRET`, no other player, module, log or journal sees the command, and the handler gets a proof in
    /// the secret's place. The same secret always gives the same proof, so that is the thing to store and compare.
    #[track_caller]
    pub fn command(&mut self, usage: &str, help: &str, handler: CommandHandler<P>) -> &mut Command {
        self.commands.add(usage, help, handler)
    }

    /// Subscribes to a hook of the game's service or of another plugin's, with the right `service:NAME`. The plugin then loads only
    /// where that service is offered.
    pub fn on<V: Serialize + DeserializeOwned + 'static>(
        &mut self,
        hook: &Hook<V>,
        handler: fn(&mut P, &mut Server, &mut V),
    ) {
        let exchange = move |plugin: &mut P, server: &mut Server, _: &str, shown: &[u8]| {
            let mut value = state::restore(shown).ok()?;
            handler(plugin, server, &mut value);
            Some(state::save(&value)).filter(|changed| changed != shown)
        };
        self.hooks.push((hook.service, hook.bit(), Box::new(exchange)));
    }

    /// Offers a service, which must have the plugin's name. [`Registry::answer`] does so too.
    pub fn offer(&mut self, service: Service) {
        service.offer();
    }

    /// Answers a method of its own service. The handler is told the name of the plugin that asks.
    pub fn answer<Q: DeserializeOwned + 'static, A: Serialize + 'static>(
        &mut self,
        method: &Method<Q, A>,
        handler: fn(&mut P, &mut Server, &str, Q) -> A,
    ) {
        let exchange = move |plugin: &mut P, server: &mut Server, asker: &str, question: &[u8]| {
            Some(state::save(&handler(plugin, server, asker, state::restore(question).ok()?)))
        };
        self.offer(method.service);
        self.methods.push((method.number, Box::new(exchange)));
    }

    /// Tells the host of what has been filled in.
    pub(crate) fn announce(&self) {
        for (command, _) in self.commands.iter() {
            command.announce();
        }
        for (service, ..) in &self.hooks {
            let of_service = self.hooks.iter().filter(|(other, ..)| other == service);
            service.subscribe(of_service.fold(0, |all, (_, bit, _)| all | bit));
        }
    }

    pub(crate) fn hook(&self, service: &str, number: i32) -> Option<&Exchange<P>> {
        let is_it = |(own, bit, _): &&(Service, u32, _)| own.name == service && bit.trailing_zeros() as i32 == number;
        self.hooks.iter().find(is_it).map(|(.., exchange)| exchange)
    }

    pub(crate) fn method(&self, number: i32) -> Option<&Exchange<P>> {
        self.methods.iter().find(|(own, _)| *own == number).map(|(_, exchange)| exchange)
    }
}

/// One use of a command. It has the methods of its [`Arguments`] too.
pub struct Call {
    /// The command's name, without its `!`.
    pub name: String,
    /// Who gave it; `None` for the operator.
    pub player: Option<Player>,
    pub(crate) arguments: Arguments,
}

impl Call {
    /// The player who gave it, for a command that makes no sense from the operator.
    pub fn giver(&self) -> Result<Player, Mistake> {
        self.player.ok_or_else(|| "that is for players".into())
    }

    /// Answers at the console of whoever gave it.
    pub fn reply(&self, text: impl Display) {
        reply(self.player, &text.to_string());
    }
}

pub(crate) fn reply(to: Option<Player>, text: &str) {
    match to {
        Some(player) => To::from(player).print(text),
        None => crate::text::without_colours(text).lines().for_each(|line| log!("{line}")),
    }
}

impl Deref for Call {
    type Target = Arguments;

    fn deref(&self) -> &Arguments {
        &self.arguments
    }
}
