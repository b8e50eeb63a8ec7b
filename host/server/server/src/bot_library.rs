//! When a match has the bot library: from the start of a map whose game calls it, until the next map or a fault.

use std::sync::Arc;

use fragbox_abi::CvarFlags;
use fragbox_console::{Authored, Cvars, ModuleName, Source};
use fragbox_hosting::{BuiltIn, LoadError, Module};
use fragbox_machine::{Companion, Reply, Step};
use fragbox_module::{Compiler, Fault};
use fragbox_sandbox::Limits;

use crate::Server;
use crate::settings::BOTS_ENABLED;

/// It has less if `sv_memoryLimit` is lower.
const MEMORY_LIMIT: usize = 64 << 20;

#[derive(Debug, thiserror::Error)]
enum NoLibrary {
    #[error("this host has no bot library")]
    NotBuiltIn,
    #[error(transparent)]
    NotCompiled(#[from] LoadError),
    #[error("the bot library cannot start: {0}")]
    NotStarted(Fault),
    #[error("the match has no room for the bot library")]
    NoRoom,
    /// A game sets the library up as a map starts, and not at a restart.
    #[error("this module's bots can start only with a map")]
    InMidMap,
    #[error("the bot library has faulted")]
    Faulted,
}

pub struct BotLibrary {
    source: Option<BuiltIn>,
    compiler: Option<Arc<dyn Compiler>>,
    /// Most matches never need it.
    compiled: Option<Module>,
    /// What `bot_enable` was, while it is forced to 0.
    wanted: Option<Authored>,
}

impl BotLibrary {
    pub fn new(source: Option<BuiltIn>, compiler: Option<Arc<dyn Compiler>>) -> Self {
        Self { source, compiler, compiled: None, wanted: None }
    }

    fn companion(&mut self, games_limits: Limits) -> Result<Companion, NoLibrary> {
        let module = match (&self.compiled, &self.source, &self.compiler) {
            (Some(module), ..) => module.clone(),
            (None, Some(source), Some(compiler)) => self.compiled.insert(source.file().compile(&**compiler)?).clone(),
            _ => return Err(NoLibrary::NotBuiltIn),
        };
        let limits =
            Limits { memory_limit: games_limits.memory_limit.min(MEMORY_LIMIT), disk_quota: 0, ..games_limits };
        Ok(Companion {
            name: ModuleName::BOT_LIBRARY,
            module,
            rights: Vec::new(),
            limits,
            table: None,
            starts_afresh: true,
        })
    }

    /// False if bots had been forced off already.
    fn force_bots_off(&mut self, cvars: &mut Cvars) -> bool {
        let earlier = std::mem::replace(&mut self.wanted, BOTS_ENABLED.cvar(cvars).map(|cvar| cvar.value.clone()));
        BOTS_ENABLED.publish(cvars, false);
        earlier.is_none()
    }

    fn allow_bots_again(&mut self, cvars: &mut Cvars) {
        if let Some(wanted) = self.wanted.take() {
            _ = cvars.force(BOTS_ENABLED.name().as_bytes(), wanted, CvarFlags::empty());
        }
    }
}

impl Server {
    /// For between one map's shutdown and the next one's load. Each map gets a fresh instance, since memory cannot shrink.
    pub(crate) fn renew_bot_library(&mut self, game: &Module) {
        if self.has_bot_library() {
            self.remove_companion(ModuleName::BOT_LIBRARY);
        }
        self.bot_library.allow_bots_again(self.machine.cvars_mut());
        if game.program.info().wants_bot_library()
            && BOTS_ENABLED.get(self.machine.cvars())
            && let Err(cause) = self.add_bot_library()
        {
            self.go_without_bots(&cause);
        }
    }

    /// The shutdown's effects must stay where they are until the load has succeeded, so none is delivered here.
    fn add_bot_library(&mut self) -> Result<(), NoLibrary> {
        let companion = self.bot_library.companion(*self.machine.limits())?;
        match self.apply(Step::Add(Box::new(companion))) {
            Ok(Reply::Done) => Ok(()),
            Ok(Reply::Refused(_)) => Err(NoLibrary::NoRoom),
            Err(incident) => Err(NoLibrary::NotStarted(incident.fault)),
        }
    }

    /// For a game that takes over, or goes on, in the middle of a map.
    pub(crate) fn fit_bots_to(&mut self, game: &Module) {
        if !game.program.info().wants_bot_library() || self.has_bot_library() {
            self.bot_library.allow_bots_again(self.machine.cvars_mut());
        } else {
            self.go_without_bots(&NoLibrary::InMidMap);
        }
    }

    /// After a fault of the library. What it was asked once it would be asked again, so it gets no second try.
    pub(crate) fn lose_bot_library(&mut self) {
        if !self.remove_companion(ModuleName::BOT_LIBRARY) {
            return;
        }
        self.go_without_bots(&NoLibrary::Faulted);
        if let Some(level) = &mut self.level {
            level.bots_enabled = false;
        }
        let slots = &self.machine.state().slots;
        let bots: Vec<_> = slots.taken().filter(|(_, slot)| slot.is_bot).map(|(bot, _)| bot).collect();
        for bot in bots {
            self.drop_client(bot, b"was kicked");
        }
    }

    fn has_bot_library(&self) -> bool {
        self.machine.companions().any(|name| name == ModuleName::BOT_LIBRARY)
    }

    fn go_without_bots(&mut self, cause: &NoLibrary) {
        if BOTS_ENABLED.get(self.machine.cvars()) && self.bot_library.force_bots_off(self.machine.cvars_mut()) {
            let line = format_args!("bot_enable is forced to 0 until the next map: {cause}");
            self.machine.output().info(Source::Settings, line);
        }
    }
}
