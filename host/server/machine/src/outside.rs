//! What lies outside the match: the clock, the log, the disk and the budgets. A module learns of it only through a tape,
//! so the machine's owner may use and change it freely.

use std::sync::Arc;

use bstr::BString;
use fragbox_assets::SearchPath;
use fragbox_console::{Author, Cvars, ModuleName, Output};
use fragbox_hosting::disk::Disk;
use fragbox_hosting::files::{OpenFiles, Reach};
use fragbox_hosting::handover::Handover;
use fragbox_hosting::tape::TapeCursor;
use fragbox_hosting::{Account, Clock, Context, Purpose, Scope};
use fragbox_module::Profile;
use fragbox_sandbox::Limits;
use fragbox_sandbox::budgets::{MAX_OPEN_FILES, MODULE_CONFIGSTRING_BYTES, Resource, Usage};
use fragbox_sandbox::rights::NO_RIGHTS;
use fragbox_sandbox::secrets::Secrets;

use crate::serverinfo::Serverinfo;
use crate::store::Table;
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
    pub follows_play: bool,
    pub serverinfo: Serverinfo,
}

/// What is one module's own, for the length of a call.
pub(crate) struct Belongings<'a> {
    pub account: &'a mut Account,
    pub files: &'a mut OpenFiles,
    pub room_for_files: usize,
    pub handover: &'a mut Handover,
}

impl Outside {
    pub fn new(clock: Box<dyn Clock>) -> Self {
        Self {
            clock,
            clock_origin: 0,
            output: Output::default(),
            secrets: Secrets::default(),
            profile: None,
            follows_play: false,
            serverinfo: Serverinfo::default(),
        }
    }

    #[inline]
    pub fn context<'a>(&'a mut self, account: &'a mut Account, cvars: &'a mut Cvars) -> Context<'a> {
        account.context(cvars, &mut self.output, &self.secrets, Reach::Server)
    }

    /// What the traps that every host has work with.
    #[inline]
    pub fn scope<'a>(
        &'a mut self,
        cvars: &'a mut Cvars,
        tape: &'a mut TapeCursor,
        purpose: Purpose,
        words: &'a [BString],
        Belongings { account, files, room_for_files, handover }: Belongings<'a>,
    ) -> Scope<'a> {
        let mut context = account.context(cvars, &mut self.output, &self.secrets, Reach::Server);
        context.purpose = purpose;
        let (clock, clock_origin) = (&mut *self.clock, self.clock_origin);
        Scope { context, files, room_for_files, clock, clock_origin, tape, words, handover }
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

    /// Keeps text that is in no cvar from the modules, as the operator's passwords are kept.
    pub fn add_secret(&mut self, secret: &[u8]) {
        self.outside.secrets.add(secret, &mut self.state.cvars);
    }

    /// Whether to give [`Effect::Play`](crate::Effect::Play).
    pub fn follow_play(&mut self, follows: bool) {
        self.outside.follows_play = follows;
    }

    /// Gives the game a store, which lasts across its swaps.
    pub fn set_games_table(&mut self, table: Arc<dyn Table>) {
        self.modules.game_mut().store.table = Some(table);
    }

    /// How often a plugin has been called since it was last loaded or swapped.
    pub fn calls(&mut self, plugin: ModuleName) -> u64 {
        self.modules.named(plugin).map_or(0, |hosted| hosted.calls)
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
        let name = if let Author::Module(name) = author { name } else { ModuleName::GAME };
        let is_there = self.modules.named(name).is_some();
        let hosted =
            self.modules.named(if is_there { name } else { ModuleName::GAME }).expect("it has just been found");
        let mut context = self.outside.context(&mut hosted.account, &mut self.state.cvars);
        if !is_there {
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
        let hosted = self.modules.named(module)?;
        let configstring_bytes = self.state.configstrings.bytes_without(u16::MAX);
        let mut context = self.outside.context(&mut hosted.account, &mut self.state.cvars);
        context.measure_cvars();
        context.measure(Resource::FileHandles, hosted.files.count() as u64, Some(MAX_OPEN_FILES as u64));
        context.measure(Resource::Disk, context.disk.bytes_used(), Some(context.limits.disk_quota));
        context.measure(Resource::LogLines, 0, context.limits.log_lines_a_second());
        context.measure(Resource::LogFiles, 0, context.limits.log_burst_bytes());
        context.measure(Resource::Store, hosted.store.bytes(), Some(context.limits.store_quota()));
        context.measure(Resource::ServerCommands, 0, Some(context.usage.commands_a_second()));
        if module == ModuleName::GAME {
            context.measure(Resource::Configstrings, configstring_bytes as u64, Some(MODULE_CONFIGSTRING_BYTES as u64));
        }
        Some(&hosted.account.usage)
    }
}
