//! What lies outside the match: the clock, the log, the disk and the budgets. A module learns of it only through a tape,
//! so the machine's owner may use and change it freely.

use std::sync::Arc;

use fragbox_assets::SearchPath;
use fragbox_console::{Author, Cvars, ModuleName, Output};
use fragbox_hosting::disk::Disk;
use fragbox_hosting::files::Reach;
use fragbox_hosting::{Account, Clock, Context};
use fragbox_module::Profile;
use fragbox_sandbox::Limits;
use fragbox_sandbox::budgets::{MAX_OPEN_FILES, MODULE_CONFIGSTRING_BYTES, Resource, SERVER_COMMANDS_A_SECOND, Usage};
use fragbox_sandbox::rights::NO_RIGHTS;
use fragbox_sandbox::secrets::Secrets;

use crate::modules::Modules;
use crate::{Machine, State};

/// A module's real-time clock starts again at the first map after this (37 hours), so that no level outlasts its 32 bits.
const OLD_REAL_MS: u32 = 0x0800_0000;

pub(crate) struct Outside {
    pub clock: Box<dyn Clock>,
    /// The reading of the clock that a module sees as 0.
    pub clock_origin: i32,
    pub output: Output,
    pub secrets: Secrets,
    pub profile: Option<Arc<Profile>>,
}

impl Outside {
    pub fn new(clock: Box<dyn Clock>) -> Self {
        Self { clock, clock_origin: 0, output: Output::default(), secrets: Secrets::default(), profile: None }
    }

    #[inline]
    pub fn context<'a>(&'a mut self, account: &'a mut Account, cvars: &'a mut Cvars) -> Context<'a> {
        account.context(cvars, &mut self.output, &self.secrets, Reach::Server)
    }
}

/// The files and the clock of one level, kept for the case that the next fails to load.
pub struct Surroundings {
    disk: Disk,
    clock_origin: i32,
}

impl Machine {
    #[inline]
    pub fn output(&mut self) -> &mut Output {
        &mut self.outside.output
    }

    pub fn state_and_output(&mut self) -> (&State, &mut Output) {
        (&self.state, &mut self.outside.output)
    }

    #[inline]
    pub fn clock(&mut self) -> &mut dyn Clock {
        &mut *self.outside.clock
    }

    pub fn secrets(&self) -> &Secrets {
        &self.outside.secrets
    }

    /// The game's.
    pub fn disk(&self) -> &Disk {
        &self.modules.game().account.disk
    }

    pub fn content(&self) -> &Arc<SearchPath> {
        &self.disk().content
    }

    /// The game's.
    pub fn limits(&self) -> &Limits {
        &self.modules.game().account.limits
    }

    /// What a command with an author's rights works with. The operator's commands are lent the game's account. So are
    /// those of a module that is not in the match, but with no rights.
    pub fn context(&mut self, author: Author) -> Context<'_> {
        let place = match author {
            Author::Operator => Some(Modules::GAME),
            Author::Module(name) => self.modules.place_of(name),
        };
        let account = &mut self.modules.at(place.unwrap_or(Modules::GAME)).account;
        let mut context = self.outside.context(account, &mut self.state.cvars);
        if place.is_none() {
            context.rights = &NO_RIGHTS;
        }
        context
    }

    /// Gives the modules other content, for the level that is about to load.
    pub fn move_to(&mut self, content: Arc<SearchPath>) -> Surroundings {
        let now = self.outside.clock.milliseconds();
        let is_old = now.wrapping_sub(self.outside.clock_origin) as u32 > OLD_REAL_MS;
        let clock_origin = if is_old { now } else { self.outside.clock_origin };
        self.move_back(Surroundings { disk: Disk::new(content, ModuleName::GAME), clock_origin })
    }

    /// Undoes [`Machine::move_to`], and gives what that had put in place.
    pub fn move_back(&mut self, to: Surroundings) -> Surroundings {
        let content = to.disk.content.clone();
        let left = Surroundings {
            disk: std::mem::replace(&mut self.modules.game_mut().account.disk, to.disk),
            clock_origin: std::mem::replace(&mut self.outside.clock_origin, to.clock_origin),
        };
        // A companion's open files last from map to map, as it does.
        for hosted in self.modules.iter_mut() {
            hosted.account.disk.content = content.clone();
        }
        left
    }

    /// Has the calls into modules sampled, or no longer.
    pub fn set_profile(&mut self, profile: Option<Arc<Profile>>) {
        self.outside.profile = profile;
    }

    /// Renews the budgets that are counted by the second.
    pub fn start_second(&mut self) {
        for hosted in self.modules.iter_mut() {
            hosted.account.usage.start_second(&mut self.outside.output);
        }
    }

    /// How much of its budgets a module has used, with what it holds now brought up to date.
    pub fn usage(&mut self, module: ModuleName) -> Option<&Usage> {
        let hosted = self.modules.at(self.modules.place_of(module)?);
        let configstring_bytes = self.state.configstrings.bytes_without(u16::MAX);
        let mut context = self.outside.context(&mut hosted.account, &mut self.state.cvars);
        context.measure_cvars();
        context.measure(Resource::FileHandles, hosted.files.count() as u64, Some(MAX_OPEN_FILES as u64));
        context.measure(Resource::Disk, context.disk.bytes_used(), Some(context.limits.disk_quota));
        context.measure(Resource::LogLines, 0, context.limits.log_lines_a_second());
        context.measure(Resource::LogFiles, 0, context.limits.log_burst_bytes());
        if module == ModuleName::GAME {
            context.measure(Resource::Configstrings, configstring_bytes as u64, Some(MODULE_CONFIGSTRING_BYTES as u64));
            context.measure(Resource::ServerCommands, 0, Some(SERVER_COMMANDS_A_SECOND));
        }
        Some(&hosted.account.usage)
    }
}
