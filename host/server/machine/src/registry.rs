//! What the modules have registered: hooks, timers, commands and services.

use std::fmt;
use std::sync::Arc;

use bstr::{BString, ByteSlice};
use fragbox_abi::command::{BadUsage, Channel, CommandFlags, MARK, Usage, is_printable};
use fragbox_abi::plugin::Hooks;
use fragbox_console::ModuleName;

#[derive(Clone, Default)]
pub struct Registry {
    /// It advances only while there are plugins.
    pub(crate) play_time: i32,
    /// How often a subscriber has come or gone.
    pub(crate) changes: i32,
    members: Vec<Member>,
    /// All the members' hooks together.
    wanted: Hooks,
}

/// One module's part.
#[derive(Clone)]
pub struct Member {
    pub name: ModuleName,
    pub hooks: Hooks,
    pub wake_at: Option<i32>,
    /// Checkpoints share it.
    pub commands: Arc<Vec<Command>>,
    pub offers: Vec<Service>,
    /// With a bit for each hook.
    pub subscriptions: Vec<(Service, u32)>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Service {
    pub name: String,
    pub version: i32,
}

#[derive(Clone)]
pub struct Command {
    usage: String,
    pub help: String,
    pub flags: CommandFlags,
    /// The admin level from which help shows it. Its owner enforces that.
    pub level: i32,
}

/// A plugin's command, as somebody has given it.
pub struct Order {
    pub owner: ModuleName,
    /// The first is its name, with no `!`.
    pub words: Vec<BString>,
    /// Which of those its secret starts at, if it takes one.
    pub secret_at: Option<usize>,
    /// Whether it is a line of chat too.
    pub is_chat: bool,
}

impl Command {
    pub fn new(usage: &str, help: &str, flags: CommandFlags, level: i32) -> Result<Self, BadUsage> {
        Usage::new(usage)?;
        if !is_printable(help) {
            return Err(BadUsage::Text);
        }
        Ok(Self { usage: usage.to_owned(), help: help.to_owned(), flags, level })
    }

    pub fn usage(&self) -> Usage<'_> {
        Usage::new(&self.usage).expect("it was checked as it was made")
    }

    pub fn is_named(&self, name: &[u8]) -> bool {
        self.usage.split(' ').next().is_some_and(|own| own.as_bytes().eq_ignore_ascii_case(name))
    }
}

impl Registry {
    pub(crate) fn new(play_time: i32, changes: i32, members: Vec<Member>) -> Self {
        let mut registry = Self { play_time, changes, members, wanted: Hooks::empty() };
        registry.gather_hooks();
        registry
    }

    /// Whether it is as in a match whose modules know nothing of it.
    pub(crate) fn is_empty(&self) -> bool {
        self.members.is_empty() && self.play_time == 0 && self.changes == 0
    }

    #[inline]
    pub(crate) fn wants(&self, hook: Hooks) -> bool {
        self.wanted.intersects(hook)
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.members.iter()
    }

    pub fn member(&self, name: ModuleName) -> Option<&Member> {
        self.members.iter().find(|member| member.name == name)
    }

    pub(crate) fn enrol(&mut self, name: ModuleName) -> &mut Member {
        let at = self.members.iter().position(|member| member.name == name).unwrap_or_else(|| {
            let (hooks, wake_at, commands, offers, subscriptions) = Default::default();
            self.members.push(Member { name, hooks, wake_at, commands, offers, subscriptions });
            self.members.len() - 1
        });
        &mut self.members[at]
    }

    pub(crate) fn listen(&mut self, name: ModuleName, hooks: Hooks) {
        self.enrol(name).hooks = hooks;
        self.gather_hooks();
    }

    pub(crate) fn note_change(&mut self) {
        self.changes = self.changes.wrapping_add(1);
    }

    pub(crate) fn remove(&mut self, name: ModuleName) {
        if self.member(name).is_some_and(|member| !member.subscriptions.is_empty()) {
            self.note_change();
        }
        self.members.retain(|member| member.name != name);
        self.gather_hooks();
    }

    fn gather_hooks(&mut self) {
        self.wanted = self.members.iter().map(|member| member.hooks).collect();
    }

    /// Who offers a service of that name, in any version.
    pub fn provider(&self, name: &str) -> Option<(ModuleName, &Service)> {
        let offers = self.members.iter().flat_map(|member| member.offers.iter().map(|service| (member.name, service)));
        offers.into_iter().find(|(_, service)| service.name == name)
    }

    /// What a plugin subscribes to and nobody offers, in words.
    pub fn lack(&self, plugin: ModuleName) -> Option<String> {
        self.member(plugin)?.subscriptions.iter().find_map(|(wanted, _)| match self.provider(&wanted.name) {
            Some((_, offered)) if offered == wanted => None,
            Some((_, offered)) => Some(format!("it needs {wanted}, and this match has version {}", offered.version)),
            None => Some(format!("it needs {wanted}, which neither the game nor another plugin offers")),
        })
    }

    /// Every module's, the game's too.
    pub fn commands(&self) -> impl Iterator<Item = (ModuleName, &Command)> {
        self.members.iter().flat_map(|member| member.commands.iter().map(|command| (member.name, command)))
    }

    /// The plugins' command of a name.
    pub fn plugins_command(&self, name: &[u8]) -> Option<(ModuleName, &Command)> {
        self.commands().find(|(owner, command)| *owner != ModuleName::GAME && command.is_named(name))
    }

    fn order(&self, words: &[BString], giver: CommandFlags) -> Option<Order> {
        let (verb, arguments) = words.split_first()?;
        let marked = verb.strip_prefix(&[MARK]);
        let (owner, command) = self.plugins_command(marked.unwrap_or(verb))?;
        if !command.flags.contains(giver) || (marked.is_none() && !command.flags.contains(CommandFlags::BARE)) {
            return None;
        }
        let usage = command.usage();
        let secret_at = usage.parameters().position(|parameter| parameter.is_secret()).map(|at| at + 1);
        let words = std::iter::once(usage.name().into()).chain(arguments.iter().cloned()).collect();
        Some(Order { owner, words, secret_at, is_chat: false })
    }

    /// `None` if a console command is no plugin's.
    pub fn operators_order(&self, words: &[BString]) -> Option<Order> {
        self.order(words, CommandFlags::OPERATOR)
    }

    /// The same for a client's, which may be chat that starts with a `!`.
    pub fn players_order(&self, words: &[BString]) -> Option<Order> {
        let Some(channel) = Channel::of(words.first()?) else { return self.order(words, CommandFlags::PLAYERS) };
        let text = words.get(channel.first_word()..)?;
        let text: Vec<BString> = text.iter().flat_map(|word| word.fields_with(|c| c == ' ')).map(Into::into).collect();
        if text.first()?.first() != Some(&MARK) {
            return None;
        }
        Some(Order { is_chat: true, ..self.order(&text, CommandFlags::PLAYERS)? })
    }
}

impl fmt::Display for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "version {} of the service {}", self.version, self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn registry() -> Registry {
        let anyone = CommandFlags::OPERATOR | CommandFlags::PLAYERS;
        let commands =
            [("rank", anyone), ("login SECRET", anyone | CommandFlags::BARE), ("wipe", CommandFlags::OPERATOR)];
        let mut registry = Registry::default();
        let commands = commands.map(|(usage, flags)| Command::new(usage, "", flags, 0).unwrap());
        registry.enrol("stats".parse().unwrap()).commands = Arc::new(commands.into());
        registry
    }

    #[test]
    fn a_player_reaches_a_command_only_by_the_ways_that_it_has() {
        let given = |words: &[&str]| {
            let order = registry().players_order(&words.iter().map(|&word| word.into()).collect::<Vec<_>>())?;
            Some((bstr::join("|", order.words).as_bstr().to_string(), order.is_chat))
        };
        assert_eq!(given(&["say", " !RANK  Ann", "Bob"]), Some(("rank|Ann|Bob".to_owned(), true)));
        assert_eq!(given(&["tell", "3", "!login x"]), Some(("login|x".to_owned(), true)));
        assert_eq!(given(&["!rank"]), Some(("rank".to_owned(), false)));
        assert_eq!(given(&["login", "x"]), Some(("login|x".to_owned(), false)));
        for words in [&["rank"][..], &["say", "login x"], &["say", "hi !rank"], &["!wipe"], &["say"], &["tell"], &[]] {
            assert_eq!(given(words), None, "{words:?}");
        }
    }
}
