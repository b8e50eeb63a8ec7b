//! A module's writes. They belong to its call: they reach their files when that has returned, and never if it faults.

use std::path::Path;
use std::{fs, io};

use fragbox_assets::GamePath;
use fragbox_console::{Output, Source};
use fragbox_sandbox::Refusal;
use fragbox_sandbox::budgets::{Limits, Resource, Usage};

use super::claim::{Access, Claim, Rules};
use super::draft::{self, Draft};
use super::ledger::Mark;
use super::{Disk, counts_as_data, logs, overhead};

const MAX_OPENED_IN_A_CALL: usize = 1024;
/// What one call adds to the ends of files waits in memory.
const MAX_ADDED_IN_A_CALL: usize = 16 << 20;
/// Logs have no quota, so this bounds what a module can make of the ledger and of the disk's inodes.
const MAX_LOGS: usize = 100_000;

/// The budgets that a write draws on, and where their warnings go.
pub struct Budgets<'a> {
    pub limits: Limits,
    pub usage: &'a mut Usage,
    pub output: &'a mut Output,
}

impl Budgets<'_> {
    fn spend_on_log(&mut self, bytes: u64) -> bool {
        let limit = self.limits.log_burst_bytes();
        self.usage.spend(Resource::LogFiles, bytes, limit, self.output)
    }
}

/// A handle that is open for writing, or that the present call has closed.
pub struct Writing {
    handle: i32,
    path: GamePath,
    claim: Claim,
    body: Body,
    /// What the quota has counted for this file, and gets back when it is replaced.
    counted: u64,
    /// Whether there is an old file to lose.
    replaces: bool,
    /// Whether the present call opened it.
    is_new: bool,
    is_closed: bool,
    /// A write was refused, so a draft is not whole.
    has_failed: bool,
    /// The same as the present call began.
    had_failed: bool,
}

enum Body {
    Rewrite(Draft),
    /// What the present call has added.
    Append(Vec<u8>),
}

impl Writing {
    /// How much more of the quota it will take than has been counted.
    fn growth(&self) -> u64 {
        let cost = match &self.body {
            Body::Rewrite(draft) => draft.length() + overhead(&self.claim.name),
            Body::Append(added) if self.claim.mark == Mark::Data => self.counted + added.len() as u64,
            Body::Append(_) => 0,
        };
        cost.saturating_sub(self.counted)
    }

    /// Whether the file will hold this draft once the present call has returned. With nothing to lose it need not be
    /// closed, so that a new file can be followed as it grows.
    fn is_due(&self) -> bool {
        !self.has_failed && (self.is_closed || !self.replaces)
    }
}

impl Disk {
    /// Opens a file in the module's own folder, under the handle that the module is about to be given.
    pub fn open(
        &mut self,
        handle: i32,
        path: &GamePath,
        access: Access,
        rules: Rules,
        budgets: &mut Budgets,
    ) -> Result<(), Refusal> {
        if self.writings.iter().filter(|writing| writing.is_new).count() >= MAX_OPENED_IN_A_CALL {
            return Err(Refusal(format!("write over {MAX_OPENED_IN_A_CALL} files in one call, which is fixed")));
        }
        self.refresh_ledger();
        let mut claim = self.claim(path, access, rules)?;
        let rewrites =
            self.writings.iter().filter(|other| other.path == *path && matches!(other.body, Body::Rewrite(_)));
        let is_being_rewritten = rewrites.clone().any(|other| !other.is_closed);
        let is_about_to_be_replaced = rewrites.clone().any(|other| other.is_due());
        if is_about_to_be_replaced && claim.mark == Mark::Log {
            claim.mark = Mark::Data;
        }
        let old_length = fs::metadata(&claim.place).map(|old| old.len()).ok();
        let body = match access {
            Access::Rewrite => Body::Rewrite(self.begin_draft(&claim.place).map_err(|error| failure(path, &error))?),
            Access::Append => {
                self.admit_log(&claim, old_length.is_some(), budgets).map_err(|error| failure(path, &error))?;
                Body::Append(Vec::new())
            }
        };
        let writing = Writing {
            handle,
            path: path.clone(),
            // Only one draft at a time may use the room that the old file will give back.
            counted: if is_being_rewritten { 0 } else { self.data_cost(&claim.name) },
            claim,
            body,
            replaces: is_about_to_be_replaced || old_length.is_some_and(|length| length > 0),
            is_new: true,
            is_closed: false,
            has_failed: false,
            had_failed: false,
        };
        if !self.has_room(writing.growth(), budgets.limits) {
            return Err(Usage::exhausted(Resource::Disk));
        }
        self.writings.push(writing);
        self.has_changes = true;
        Ok(())
    }

    fn begin_draft(&mut self, place: &Path) -> io::Result<Draft> {
        let draft = Draft::begin(place)?;
        let folder = draft.path().parent().unwrap_or(place);
        if self.swept_folders.insert(folder.to_owned()) {
            draft::sweep(folder);
        }
        Ok(draft)
    }

    /// Finds out now whether it can be written, since the module is told only as it opens the file.
    fn admit_log(&mut self, claim: &Claim, exists: bool, budgets: &mut Budgets) -> io::Result<()> {
        if exists {
            return fs::File::options().append(true).open(&claim.place).map(drop);
        }
        self.begin_draft(&claim.place)?;
        let Ok(ledger) = &self.ledger else { return Ok(()) };
        if ledger.mark_of(&claim.name) == Some(claim.mark) {
            return Ok(());
        }
        let logs = ledger.entries().filter(|(_, mark)| *mark == Mark::Log);
        if ledger.len() >= MAX_LOGS && logs.filter(|(name, _)| self.home().join(name).exists()).count() >= MAX_LOGS {
            return Err(io::Error::other(format!("there are {MAX_LOGS} logs; deleting some would allow it")));
        }
        if !budgets.spend_on_log(overhead(&claim.name)) {
            return Err(io::Error::other("it makes logs too fast"));
        }
        Ok(())
    }

    fn has_room(&mut self, growth: u64, limits: Limits) -> bool {
        let wanted = growth + self.writings.iter().map(Writing::growth).sum::<u64>();
        // The operator may have made room. Once a call is often enough to look.
        if growth > 0 && self.used + wanted > limits.disk_quota && !self.has_measured {
            self.has_measured = true;
            self.has_changes = true;
            self.measure();
        }
        growth == 0 || self.used + wanted <= limits.disk_quota
    }

    fn find_open(&self, handle: i32) -> Option<usize> {
        self.writings.iter().position(|writing| writing.handle == handle && !writing.is_closed)
    }

    pub fn is_open(&self, handle: i32) -> bool {
        self.find_open(handle).is_some()
    }

    /// Writes at a position, or else at the end. After a refusal, a file that is being rewritten stays the old one.
    pub fn write(&mut self, handle: i32, at: Option<u64>, data: &[u8], budgets: &mut Budgets) -> Result<(), Refusal> {
        let index = self.find_open(handle).ok_or_else(|| Refusal("write to a file that has been closed".to_owned()))?;
        self.has_changes = true;
        let outcome = self.write_within_budgets(index, at, data, budgets);
        self.writings[index].has_failed |= outcome.is_err();
        outcome
    }

    fn write_within_budgets(
        &mut self,
        index: usize,
        at: Option<u64>,
        data: &[u8],
        budgets: &mut Budgets,
    ) -> Result<(), Refusal> {
        let (writing, length) = (&self.writings[index], data.len() as u64);
        let growth = match &writing.body {
            Body::Rewrite(_) if writing.has_failed => return Ok(()),
            Body::Rewrite(draft) => {
                let cost = draft.length().max(at.unwrap_or(0) + length) + overhead(&writing.claim.name);
                cost.saturating_sub(writing.counted) - writing.growth()
            }
            Body::Append(_) if self.bytes_added() + data.len() > MAX_ADDED_IN_A_CALL => {
                return Err(Refusal("add over 16 MiB to files in one call, which is fixed".to_owned()));
            }
            Body::Append(_) if writing.claim.mark == Mark::Data => length,
            Body::Append(_) if budgets.spend_on_log(length) => 0,
            Body::Append(_) => {
                // Spending has logged the refusal.
                self.writings[index].has_failed = true;
                return Ok(());
            }
        };
        if !self.has_room(growth, budgets.limits) {
            return Err(Usage::exhausted(Resource::Disk));
        }
        let Writing { body, path, .. } = &mut self.writings[index];
        match body {
            Body::Rewrite(draft) => draft.write(at.unwrap_or(0), data).map_err(|error| failure(path, &error)),
            Body::Append(added) => {
                added.extend_from_slice(data);
                Ok(())
            }
        }
    }

    fn bytes_added(&self) -> usize {
        let added = |writing: &Writing| if let Body::Append(added) = &writing.body { added.len() } else { 0 };
        self.writings.iter().map(added).sum()
    }

    /// Whether all that was written to it is kept, provided that the call returns.
    pub fn close(&mut self, handle: i32) -> bool {
        let Some(index) = self.find_open(handle) else { return false };
        self.has_changes = true;
        let mut writing = self.writings.remove(index);
        writing.is_closed = true;
        let is_whole = !writing.has_failed;
        if let Body::Rewrite(draft) = &mut writing.body {
            if writing.is_new {
                draft.release_handle();
            }
            if writing.is_new && !is_whole {
                return false;
            }
            // What this call wrote there earlier would only be replaced, and meanwhile takes room.
            if is_whole {
                self.writings.retain(|other| !(other.is_new && other.is_closed && other.path == writing.path));
            }
        }
        // Files change in the order in which they were closed.
        self.writings.push(writing);
        is_whole
    }

    /// The files that the present call has made or changed.
    pub fn changed_paths(&self) -> impl Iterator<Item = &GamePath> {
        let changes = |writing: &&Writing| match &writing.body {
            Body::Rewrite(draft) => writing.is_due() && !draft.is_in_place(),
            Body::Append(added) => writing.is_new || !added.is_empty(),
        };
        self.writings.iter().filter(changes).map(|writing| &writing.path)
    }

    /// As [`fragbox_assets::SearchPath::list`], with the files that the present call has made and without drafts.
    pub fn list(&self, folder: &[u8], suffix: &[u8]) -> Vec<String> {
        let mut names = self.content.list(folder, suffix);
        names.retain(|name| !name.starts_with(draft::DRAFT_PREFIX));
        let prefix = GamePath::new(folder).map_or(String::new(), |folder| format!("{}/", folder.key()));
        let suffix = suffix.to_ascii_lowercase();
        for path in self.changed_paths().filter(|path| path.key().starts_with(&prefix)) {
            let below = &path.as_str()[prefix.len()..];
            match below.split_once('/') {
                Some((subfolder, _)) if suffix == b"/" => names.push(subfolder.to_owned()),
                None if path.key().as_bytes().ends_with(&suffix) => names.push(below.to_owned()),
                _ => {}
            }
        }
        names.sort_by_cached_key(|name| name.to_ascii_lowercase());
        names.dedup_by(|next, first| next.eq_ignore_ascii_case(first));
        names
    }

    /// What a file will hold once the present call has returned, if that call has changed it and a module may read it.
    pub fn read_changed(&self, path: &GamePath, limit: usize) -> Option<Result<Vec<u8>, Refusal>> {
        self.changed_paths().find(|changed| *changed == path)?;
        let writings: Vec<&Writing> = self.writings.iter().filter(|writing| writing.path == *path).collect();
        if writings.iter().any(|writing| writing.claim.mark == Mark::Sealed) {
            return Some(Err(super::holds_secret(path)));
        }
        let mut start = writings[0].claim.place.as_path();
        let mut added = Vec::new();
        for writing in writings {
            match &writing.body {
                Body::Rewrite(draft) if writing.is_due() => {
                    start = draft.path();
                    added.clear();
                }
                Body::Rewrite(_) => {}
                Body::Append(bytes) => added.extend_from_slice(bytes),
            }
        }
        let length = fs::metadata(start).map_or(0, |metadata| metadata.len());
        if length + added.len() as u64 > limit as u64 {
            return Some(Err(Refusal(format!("read {path}: it has over {limit} bytes"))));
        }
        let start = if length == 0 { Ok(Vec::new()) } else { fs::read(start) };
        let whole = start.map(|mut bytes| {
            bytes.append(&mut added);
            bytes
        });
        Some(whole.map_err(|error| Refusal(format!("read {path}: {error}"))))
    }

    /// For when a call has returned: its writes reach their files.
    #[inline]
    pub fn keep_changes(&mut self, budgets: &mut Budgets) {
        if self.has_changes {
            self.settle(budgets);
        }
    }

    fn settle(&mut self, budgets: &mut Budgets) {
        self.has_changes = false;
        self.has_measured = false;
        for mut writing in std::mem::take(&mut self.writings) {
            if let Err(error) = self.store(&mut writing, budgets) {
                writing.has_failed = true;
                budgets.usage.refuse(&failure(&writing.path, &error), budgets.output);
            }
            writing.is_new = false;
            writing.had_failed = writing.has_failed;
            if !writing.is_closed {
                self.writings.push(writing);
            }
        }
        budgets.usage.note(Resource::Disk, self.used, Some(budgets.limits.disk_quota), budgets.output);
    }

    fn store(&mut self, writing: &mut Writing, budgets: &mut Budgets) -> io::Result<()> {
        let is_due = writing.is_due();
        // After a failure, the ledger may still lack the file.
        let is_listed = !writing.is_new && !writing.has_failed;
        let Writing { claim, body, counted, is_new, .. } = writing;
        match body {
            Body::Rewrite(draft) if draft.is_in_place() => {
                draft.keep();
                let cost = draft.length() + overhead(&claim.name);
                self.used = (self.used + cost).saturating_sub(*counted);
                *counted = cost;
                Ok(())
            }
            Body::Rewrite(draft) => {
                draft.keep();
                if is_due {
                    *counted = self.change_file(claim, budgets.output, |_| draft.take_place())?;
                }
                Ok(())
            }
            Body::Append(added) if added.is_empty() && !*is_new => Ok(()),
            Body::Append(added) => {
                let added = std::mem::take(added);
                let (file, cap) = (self.home().join(&claim.name), budgets.limits.log_quota);
                let is_log = claim.mark != Mark::Data;
                let append = |disk: &mut Self| {
                    if let (true, Some(cap), Ok(ledger)) = (is_log, cap, &mut disk.ledger) {
                        disk.rotation.make_room(added.len() as u64, cap, ledger, &disk.content.roots().home)?;
                    }
                    logs::append(&file, &added)
                };
                if is_log && is_listed {
                    return append(self);
                }
                *counted = self.change_file(claim, budgets.output, append)?;
                Ok(())
            }
        }
    }

    /// Keeps the ledger and the quota true around a change. Gives what the file then costs.
    fn change_file(
        &mut self,
        claim: &mut Claim,
        output: &mut Output,
        change: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<u64> {
        let before = self.data_cost(&claim.name);
        if let Some(copy) = self.record(claim)? {
            output.info(
                Source::Files,
                format_args!("note: a module now writes {}; what it held is in {}", claim.name, copy.display()),
            );
        }
        let outcome = change(self);
        let after = self.data_cost(&claim.name);
        self.used = (self.used + after).saturating_sub(before);
        outcome.map(|()| after)
    }

    /// What a file takes of the quota as it lies on the disk.
    pub(super) fn data_cost(&self, name: &str) -> u64 {
        let mark = self.ledger.as_ref().ok().and_then(|ledger| ledger.mark_of(name));
        if !mark.is_some_and(|mark| counts_as_data(name, mark)) {
            return 0;
        }
        fs::metadata(self.home().join(name)).map_or(0, |metadata| metadata.len() + overhead(name))
    }

    /// For when a call has faulted, or a swap is refused: its files are as they were before it.
    pub fn undo_changes(&mut self) {
        self.has_changes = false;
        self.has_measured = false;
        self.writings.retain(|writing| !writing.is_new);
        for writing in &mut self.writings {
            writing.is_closed = false;
            writing.has_failed = writing.had_failed;
            match &mut writing.body {
                Body::Rewrite(draft) => writing.has_failed |= !draft.undo(),
                Body::Append(added) => *added = Vec::new(),
            }
            writing.had_failed = writing.has_failed;
        }
    }

    /// For when a module has gone. A rewrite that it has not closed may be cut short, so the old file stays.
    pub fn abandon_open_files(&mut self, output: &mut Output) {
        for writing in std::mem::take(&mut self.writings) {
            if matches!(&writing.body, Body::Rewrite(draft) if !draft.is_in_place()) {
                output.warn(
                    Source::Files,
                    format_args!("the module left {} unfinished, so the old one stays", writing.path),
                );
            }
        }
    }
}

fn failure(path: &GamePath, error: &io::Error) -> Refusal {
    Refusal(format!("write {path}: {error}"))
}
