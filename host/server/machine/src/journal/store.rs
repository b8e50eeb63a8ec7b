//! From the live types to the [`stored`] ones. No secret gets past this.

use std::collections::HashSet;

use fragbox_console::{Author, Authored, Cvar, ModuleName};
use fragbox_hosting::Module;
use fragbox_hosting::files::{OpenFile, OpenFiles};
use fragbox_hosting::tape::Tape;
use fragbox_module::Fault;
use fragbox_sandbox::Limits;
use fragbox_script::{Script, Token};

use super::file::ENCODING;
use super::{Item, stored};
use crate::checkpoint::{Checkpoint, FrozenCompanion};
use crate::modules::ModuleSet;
use crate::registry::{Member, Registry};
use crate::step::Entry;
use crate::tables::Tables;
use crate::{Answer, Companion, Input, LevelMap, Message, Slot, Start, State, Step};

/// A hash of all that the modules can observe, and of their memory.
pub(crate) fn digest(checkpoint: &Checkpoint) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new();
    let image = checkpoint.level.as_ref().map(|level| stored::Image(level.game.image.clone()));
    // Writing to a hasher cannot fail.
    _ = bincode::serde::encode_into_std_write((state(checkpoint), image), &mut hasher, ENCODING);
    for FrozenCompanion { files: open, instance, .. } in &checkpoint.companions {
        let whole = (files(open), stored::Image(instance.image.clone()));
        _ = bincode::serde::encode_into_std_write(whole, &mut hasher, ENCODING);
    }
    if !checkpoint.state.registry.is_empty() {
        _ = bincode::serde::encode_into_std_write(registry(&checkpoint.state.registry), &mut hasher, ENCODING);
    }
    hasher.finalize().into()
}

/// Turns items into records, and puts each module and loose map ahead of the first that names it.
#[derive(Default)]
pub(super) struct Storer {
    pub records: Vec<stored::Record>,
    modules: HashSet<stored::Hash>,
    maps: HashSet<stored::MapName>,
}

impl Storer {
    pub fn add(&mut self, item: Item) {
        let record = match item {
            Item::Digest(digest) => stored::Record::Digest(digest),
            Item::Resume(checkpoint) => self.checkpoint(&checkpoint),
            Item::Entry(entry) => self.entry(entry),
        };
        self.records.push(record);
    }

    fn checkpoint(&mut self, checkpoint: &Checkpoint) -> stored::Record {
        let level = checkpoint.level.as_ref().map(|level| stored::FrozenLevel {
            map: self.map(&level.map),
            module: self.module(&level.game.module),
            memory_limit: level.game.memory_limit,
            image: stored::Image(level.game.image.clone()),
        });
        let main = Box::new(stored::Checkpoint { state: state(checkpoint), level });
        if checkpoint.companions.is_empty() && checkpoint.state.registry.is_empty() {
            return stored::Record::Resume(main);
        }
        let companion =
            |FrozenCompanion { rights, limits, files: open, instance }: &FrozenCompanion| stored::FrozenCompanion {
                companion: self.companion(rights.module(), &instance.module, rights.list(), limits),
                files: files(open),
                image: stored::Image(instance.image.clone()),
            };
        let companions = checkpoint.companions.iter().map(companion).collect();
        stored::Record::ResumeWithCompanions(main, companions, registry(&checkpoint.state.registry))
    }

    fn entry(&mut self, Entry { step, left_out, tape: recorded, failure }: Entry) -> stored::Record {
        let step = match step {
            Step::Input(given) => stored::Step::Input(input(given)),
            Step::Load(map, module, Start { time, seed, restart }) => {
                stored::Step::Load { map: self.map(&map), module: self.module(&module), time, seed, restart }
            }
            Step::Swap(module) => stored::Step::Swap(self.module(&module)),
            Step::Add(companion) => {
                let Companion { name, module, rights, limits, table: _, starts_afresh } = *companion;
                let companion = self.companion(name, &module, &rights, &limits);
                stored::Step::Add(Box::new(stored::Companion { starts_afresh, ..companion }))
            }
            Step::Remove(name) => stored::Step::Remove(name.to_string()),
        };
        let culprit = failure.as_ref().map_or(ModuleName::GAME, |failure| failure.culprit);
        let entry = stored::Entry {
            step,
            tape: recorded.map(|recorded| Box::new(tape(*recorded))),
            fault: failure.map(|failure| Box::new(fault(&failure.fault))),
        };
        if culprit == ModuleName::GAME && left_out == ModuleSet::default() {
            return stored::Record::Entry(entry);
        }
        stored::Record::EntryWithCompanions { entry, left_out: left_out.0, culprit: culprit.to_string() }
    }

    fn companion(
        &mut self,
        name: ModuleName,
        module: &Module,
        rights: &[String],
        limits: &Limits,
    ) -> stored::Companion {
        stored::Companion {
            name: name.to_string(),
            module: self.module(module),
            rights: rights.to_vec(),
            call_budget_ms: limits.call_budget.map(|budget| budget.as_millis().try_into().unwrap_or(u32::MAX)),
            memory_limit: limits.memory_limit,
            disk_quota: limits.disk_quota,
            log_quota: limits.log_quota,
            starts_afresh: false,
        }
    }

    fn module(&mut self, module: &Module) -> stored::Hash {
        let hash = module.hash().0;
        if self.modules.insert(hash) {
            let source = module.program.lean_source().into();
            self.records.push(stored::Record::Module { hash, origin: module.origin.to_string(), source });
        }
        hash
    }

    fn map(&mut self, map: &LevelMap) -> stored::MapName {
        let name = stored::MapName { name: map.name.clone(), checksum: map.collision.checksum() };
        if let Some(file) = &map.loose_file
            && self.maps.insert(name.clone())
        {
            self.records.push(stored::Record::Map { name: name.clone(), file: file.to_vec().into() });
        }
        name
    }
}

fn state(checkpoint: &Checkpoint) -> stored::State {
    let State {
        cvars,
        configstrings,
        slots,
        max_clients,
        time,
        world,
        tables: located,
        entity_text_read,
        statics,
        registry: _,
    } = &checkpoint.state;
    stored::State {
        cvars: cvars.iter().map(cvar).collect(),
        configstrings: configstrings.0.clone(),
        slots: slots.0.iter().cloned().map(slot).collect(),
        max_clients: *max_clients,
        time: *time,
        world: world.clone(),
        tables: located.map(tables),
        entity_text_read: *entity_text_read,
        files: files(&checkpoint.games_files),
        statics: statics.clone(),
    }
}

fn registry(registry: &Registry) -> stored::Registry {
    let member = |Member { name, hooks, wake_at, commands, offers, subscriptions }: Member| stored::Member {
        name: name.to_string(),
        hooks,
        wake_at,
        commands: commands.iter().map(|it| (it.usage().to_string(), it.help.clone(), it.flags, it.level)).collect(),
        offers: offers.into_iter().map(|service| (service.name, service.version)).collect(),
        subscriptions: subscriptions
            .into_iter()
            .map(|(service, hooks)| (service.name, service.version, hooks))
            .collect(),
    };
    stored::Registry {
        play_time: registry.play_time,
        changes: registry.changes,
        members: registry.members().cloned().map(member).collect(),
    }
}

fn cvar(cvar: &Cvar) -> stored::Cvar {
    let mut cvar = cvar.clone();
    cvar.redact();
    let Cvar { name, value, default, latched, flags, modification_count, guard, creator, quotes_secret } = cvar;
    let authored = |held: Authored| stored::Authored { text: held.text, author: author(held.author) };
    stored::Cvar {
        name,
        value: authored(value),
        default: authored(default),
        latched: latched.map(authored),
        flags,
        modification_count,
        guard: guard.into(),
        creator: author(creator),
        quotes_secret,
    }
}

fn author(author: Author) -> stored::Author {
    match author {
        Author::Operator => stored::Author::Operator,
        Author::Module(ModuleName::GAME) => stored::Author::Game,
        Author::Module(ModuleName::SEVERAL) => stored::Author::Several,
        Author::Module(name) => stored::Author::Companion(name.to_string()),
    }
}

fn slot(Slot { presence, is_bot, userinfo, usercmd, ping, inbox, in_view }: Slot) -> stored::Slot {
    stored::Slot { presence: presence.into(), is_bot, userinfo, usercmd, ping, inbox: inbox.into(), in_view }
}

fn tables(Tables { entities, entity_count, entity_stride, clients, client_stride }: Tables) -> stored::Tables {
    stored::Tables { entities, entity_count, entity_stride, clients, client_stride }
}

fn files(files: &OpenFiles) -> stored::Files {
    let token = |Token { kind, text, line }: Token| stored::Token { kind: kind.into(), text, line };
    let file = |file: OpenFile| match file {
        OpenFile::Reading { data, packed, position } => stored::OpenFile::Reading { data, packed, position },
        OpenFile::Writing { path, position, length } => stored::OpenFile::Writing { path, position, length },
        OpenFile::Appending { path } => stored::OpenFile::Appending { path },
        OpenFile::Script(Script { name, tokens, read, bytes }) => {
            stored::OpenFile::Script { name, tokens: tokens.iter().cloned().map(token).collect(), read, bytes }
        }
        OpenFile::Defines(all) => stored::OpenFile::Defines(all),
    };
    files.0.iter().map(|place| place.clone().map(file)).collect()
}

fn input(input: Input) -> stored::Input {
    match input {
        Input::Cvar(changed) => stored::Input::Cvar(Box::new(cvar(&changed))),
        Input::Configstring(index, text) => stored::Input::Configstring(index, text),
        Input::Connect { client, userinfo } => stored::Input::Connect { client, userinfo },
        Input::Reconnect(client) => stored::Input::Reconnect(client),
        Input::Begin(client, usercmd) => stored::Input::Begin(client, usercmd),
        Input::Userinfo(client, userinfo) => stored::Input::Userinfo(client, userinfo),
        Input::Command(client, words) => stored::Input::Command(client, words),
        Input::Think(client, usercmd) => stored::Input::Think(client, usercmd),
        Input::Ping(client, ping) => stored::Input::Ping(client, ping),
        Input::Drop { client, reason, tell_game } => stored::Input::Drop { client, reason, tell_game },
        Input::Release(client) => stored::Input::Release(client),
        Input::BotFrame => stored::Input::BotFrame,
        Input::Frame(time) => stored::Input::Frame(time),
        Input::Console(words) => stored::Input::Console(words),
        Input::Shutdown { restart } => stored::Input::Shutdown { restart },
        Input::Save => stored::Input::Save,
        Input::Unload => stored::Input::Unload,
        Input::ActAs(client, words) => stored::Input::ActAs(client, words),
        Input::Rename(client, userinfo) => stored::Input::Rename(client, userinfo),
        Input::Message(message) => {
            let Message { service, method, data } = *message;
            stored::Input::Message { service, method, data: data.into() }
        }
        Input::Answer(answer) => {
            let Answer { to, id, status, body } = *answer;
            stored::Input::Answer { to: to.to_string(), id, status, body: body.into() }
        }
    }
}

fn tape(Tape { clock, calendar, files }: Tape) -> stored::Tape {
    let files = files.into_iter().map(|(question, answer)| (question.into(), answer.into())).collect();
    stored::Tape { clock: clock.into(), calendar: calendar.into(), files }
}

fn fault(fault: &Fault) -> stored::Fault {
    let backtrace = fault.backtrace.iter().map(|frame| (frame.function.clone(), frame.place.clone())).collect();
    stored::Fault { kind: fault.kind.into(), message: fault.message.clone(), backtrace }
}
