//! From the [`stored`] types to the live ones. A journal may be a stranger's, so what the machine counts on is checked.

use std::sync::Arc;
use std::time::Duration;

use fragbox_abi::MAX_CLIENTS;
use fragbox_console::{Author, Authored, Cvar, ModuleName};
use fragbox_hosting::Module;
use fragbox_hosting::files::{OpenFile, OpenFiles};
use fragbox_hosting::tape::Tape;
use fragbox_module::{Fault, StackFrame};
use fragbox_sandbox::Limits;
use fragbox_script::{Script, Token};

use super::{JournalError, stored};
use crate::configstrings::Configstrings;
use crate::registry::{Command, Member, Registry, Service};
use crate::tables::Tables;
use crate::{Answer, Companion, Input, Message, Slot, Slots, State};

type Restored<T> = Result<T, JournalError>;

/// With the game's files.
pub fn state(state: stored::State, registered: stored::Registry) -> Restored<(State, OpenFiles)> {
    if state.slots.len() != MAX_CLIENTS {
        return Err(JournalError::Corrupt("the wrong number of client slots".into()));
    }
    let cvars: Vec<Arc<Cvar>> = state.cvars.into_iter().map(cvar).collect::<Restored<_>>()?;
    let live = State {
        cvars: cvars.into(),
        configstrings: Configstrings(state.configstrings),
        slots: Slots(state.slots.into_iter().map(slot).collect()),
        max_clients: state.max_clients,
        time: state.time,
        world: state.world,
        tables: state.tables.map(tables),
        entity_text_read: state.entity_text_read,
        statics: state.statics,
        registry: registry(registered)?,
    };
    Ok((live, files(state.files)))
}

fn registry(registry: stored::Registry) -> Restored<Registry> {
    let command = |(usage, help, flags, level): (String, String, _, _)| {
        Command::new(&usage, &help, flags, level).map_err(|error| JournalError::Corrupt(Box::new(error)))
    };
    let subscription = |(name, version, hooks)| (Service { name, version }, hooks);
    let member = |stored::Member { name, hooks, wake_at, commands, offers, subscriptions }| {
        Ok(Member {
            name: module_name(&name)?,
            hooks,
            wake_at,
            commands: Arc::new(commands.into_iter().map(command).collect::<Restored<_>>()?),
            offers: offers.into_iter().map(|(name, version)| Service { name, version }).collect(),
            subscriptions: subscriptions.into_iter().map(subscription).collect(),
        })
    };
    Ok(Registry::new(
        registry.play_time,
        registry.changes,
        registry.members.into_iter().map(member).collect::<Restored<_>>()?,
    ))
}

pub fn module_name(name: &str) -> Restored<ModuleName> {
    name.parse().map_err(|error| JournalError::Corrupt(Box::new(error)))
}

pub fn companion(companion: stored::Companion, module: Module) -> Restored<Companion> {
    let stored::Companion {
        name,
        module: _,
        rights,
        call_budget_ms,
        memory_limit,
        disk_quota,
        log_quota,
        starts_afresh,
    } = companion;
    let call_budget = call_budget_ms.map(|ms| Duration::from_millis(ms.max(1).into()));
    let limits = Limits { call_budget, memory_limit: memory_limit.min(u32::MAX as usize), disk_quota, log_quota };
    Ok(Companion { name: module_name(&name)?, module, rights, limits, table: None, starts_afresh })
}

fn cvar(cvar: stored::Cvar) -> Restored<Arc<Cvar>> {
    let stored::Cvar { name, value, default, latched, flags, modification_count, guard, creator, quotes_secret } = cvar;
    Ok(Arc::new(Cvar {
        name,
        value: authored(value)?,
        default: authored(default)?,
        latched: latched.map(authored).transpose()?,
        flags,
        modification_count,
        guard: guard.into(),
        creator: author(creator)?,
        quotes_secret,
    }))
}

fn authored(held: stored::Authored) -> Restored<Authored> {
    Ok(Authored { text: held.text, author: author(held.author)? })
}

fn author(author: stored::Author) -> Restored<Author> {
    Ok(match author {
        stored::Author::Operator => Author::Operator,
        stored::Author::Game => Author::GAME,
        stored::Author::Several => Author::Module(ModuleName::SEVERAL),
        stored::Author::Companion(name) => Author::Module(module_name(&name)?),
    })
}

fn slot(stored::Slot { presence, is_bot, userinfo, usercmd, ping, inbox, in_view }: stored::Slot) -> Slot {
    Slot { presence: presence.into(), is_bot, userinfo, usercmd, ping, inbox: inbox.into(), in_view }
}

fn tables(stored::Tables { entities, entity_count, entity_stride, clients, client_stride }: stored::Tables) -> Tables {
    Tables { entities, entity_count, entity_stride, clients, client_stride }
}

pub fn files(files: stored::Files) -> OpenFiles {
    let token = |stored::Token { kind, text, line }| Token { kind: kind.into(), text, line };
    let file = |file: stored::OpenFile| match file {
        stored::OpenFile::Reading { data, packed, position } => OpenFile::Reading { data, packed, position },
        stored::OpenFile::Writing { path, position, length } => OpenFile::Writing { path, position, length },
        stored::OpenFile::Appending { path } => OpenFile::Appending { path },
        stored::OpenFile::Script { name, tokens, read, bytes } => {
            OpenFile::Script(Script { name, tokens: tokens.into_iter().map(token).collect(), read, bytes })
        }
        stored::OpenFile::Defines(all) => OpenFile::Defines(all),
    };
    OpenFiles(files.into_iter().map(|place| place.map(file)).collect())
}

pub fn input(input: stored::Input) -> Restored<Input> {
    Ok(match input {
        stored::Input::Cvar(changed) => Input::Cvar(cvar(*changed)?),
        stored::Input::Configstring(index, text) => Input::Configstring(index, text),
        stored::Input::Connect { client, userinfo } => Input::Connect { client, userinfo },
        stored::Input::Reconnect(client) => Input::Reconnect(client),
        stored::Input::Begin(client, usercmd) => Input::Begin(client, usercmd),
        stored::Input::Userinfo(client, userinfo) => Input::Userinfo(client, userinfo),
        stored::Input::Command(client, words) => Input::Command(client, words),
        stored::Input::Think(client, usercmd) => Input::Think(client, usercmd),
        stored::Input::Ping(client, ping) => Input::Ping(client, ping),
        stored::Input::Drop { client, reason, tell_game } => Input::Drop { client, reason, tell_game },
        stored::Input::Release(client) => Input::Release(client),
        stored::Input::BotFrame => Input::BotFrame,
        stored::Input::Frame(time) => Input::Frame(time),
        stored::Input::Console(words) => Input::Console(words),
        stored::Input::Shutdown { restart } => Input::Shutdown { restart },
        stored::Input::Save => Input::Save,
        stored::Input::Unload => Input::Unload,
        stored::Input::ActAs(client, words) => Input::ActAs(client, words),
        stored::Input::Rename(client, userinfo) => Input::Rename(client, userinfo),
        stored::Input::Message { service, method, data } => {
            Input::Message(Box::new(Message { service, method, data: data.into_vec() }))
        }
        stored::Input::Answer { to, id, status, body } => {
            Input::Answer(Box::new(Answer { to: module_name(&to)?, id, status, body: body.into_vec() }))
        }
    })
}

pub fn tape(stored::Tape { clock, calendar, files }: stored::Tape) -> Tape {
    let files = files.into_iter().map(|(question, answer)| (question.into(), answer.into())).collect();
    Tape { clock: clock.into(), calendar: calendar.into(), files }
}

pub fn fault(stored::Fault { kind, message, backtrace }: stored::Fault) -> Fault {
    let mut fault = Fault::new(kind.into(), message);
    fault.backtrace = backtrace.into_iter().map(|(function, place)| StackFrame { function, place }).collect();
    fault
}
