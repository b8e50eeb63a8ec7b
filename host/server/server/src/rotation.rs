//! Keeping a map rotation going.
//!
//! A rotation is only a custom: each entry is console text that loads a map and puts the next entry in `nextmap`.
//! So the host follows what that text does, and steps in when it ends without a map.

use bstr::{BString, ByteSlice};
use fragbox_console::{Author, Authored, Provenance};

use crate::Server;
use crate::settings::publish;

/// What loading a map leaves in `nextmap`.
pub(crate) const NO_ROTATION: &str = "map_restart 0";
/// How many entries in a row may fail.
const MAX_TRIED: usize = 256;

#[derive(Default)]
pub(crate) struct Rotation {
    /// What the operator last put in `nextmap`. A vote saves that and puts it back, and it is still the operator's.
    operators_next: Option<BString>,
    /// The command with which the operator started it.
    first: Option<BString>,
    /// What becomes that, if it gets as far as a `map`.
    maybe_first: Option<BString>,
    attempt: Option<Attempt>,
    /// The values of `nextmap` that have failed since the last map.
    tried: Vec<BString>,
    /// What `nextmap` held when a `map` overwrote it.
    displaced: Option<BString>,
}

/// An entry that is running, and has not started a map yet.
struct Attempt {
    starter: Author,
    /// As it was beforehand.
    nextmap: BString,
    /// Whether `vstr nextmap` began it. Otherwise it may be any script with a `map` in it.
    is_next: bool,
    /// The `map` command that failed.
    failed: Option<Provenance>,
}

impl Rotation {
    /// Notes a `vstr`, and gives the author that its text counts as having.
    pub fn note_vstr(&mut self, name: &[u8], value: &Authored, from: Provenance) -> Author {
        if name.eq_ignore_ascii_case(b"nextmap") {
            let nextmap = value.text.clone();
            self.maybe_first = None;
            self.attempt = Some(Attempt { starter: from.starter, nextmap, is_next: true, failed: None });
            return if self.operators_next.as_ref() == Some(&value.text) { Author::Operator } else { value.author };
        }
        let is_entry = value.text.to_ascii_lowercase().contains_str("nextmap");
        if is_entry && self.attempt.is_none() && from.rights.min(value.author) == Author::Operator {
            self.maybe_first = Some([b"vstr ", name].concat().into());
        }
        value.author
    }

    pub fn note_operators_next(&mut self, value: &Authored) {
        if value.author == Author::Operator {
            self.operators_next = Some(value.text.clone());
        }
    }

    /// What `nextmap` would hold, had no module written it.
    pub fn operators_next(&self) -> &[u8] {
        self.operators_next.as_ref().map_or(NO_ROTATION.as_bytes(), |text| text)
    }

    /// Notes how a `map` command went. `nextmap` is as it was before.
    pub fn note_map(&mut self, from: Provenance, nextmap: BString, has_loaded: bool) {
        if let Some(first) = self.maybe_first.take().filter(|_| from.is_called() && from.rights == Author::Operator) {
            self.first = Some(first);
        }
        if has_loaded {
            let was_followed = self.attempt.as_ref().is_some_and(|it| it.is_next && it.nextmap == nextmap);
            if !was_followed && !nextmap.is_empty() && nextmap != NO_ROTATION {
                self.displaced = Some(nextmap);
            }
            self.operators_next.take_if(|_| from.rights == Author::Operator);
            self.settle();
        } else if self.attempt.is_some() || from.is_called() {
            let attempt = Attempt { starter: from.starter, nextmap, is_next: false, failed: None };
            self.attempt.get_or_insert(attempt).failed = Some(from);
        }
    }

    /// For when the match has moved on, by whatever means.
    pub fn settle(&mut self) {
        self.attempt = None;
        self.tried.clear();
    }
}

impl Server {
    /// Looks at what the last command has done to the rotation.
    pub(crate) fn follow_rotation(&mut self) {
        let Some(attempt) = &self.rotation.attempt else { return self.report_displaced_rotation() };
        let has_moved = self.cvar("nextmap") != attempt.nextmap;
        let is_idle = ![attempt.starter, Author::Module].into_iter().any(|lane| self.buffer.has_text_from(lane));
        // The rest of a cfg may need the map, so it is not waited for once the entry has named the next.
        let has_failed = has_moved && attempt.failed.is_some_and(|from| self.buffer.has_returned_from(from));
        if !is_idle && !has_failed {
            return;
        }
        let Some(attempt) = self.rotation.attempt.take().filter(|attempt| attempt.is_next || has_moved) else { return };
        let position = self.game.outside.output.position();
        let command = self.skip_entry(attempt.nextmap, attempt.starter);
        if attempt.starter == Author::Module {
            self.charge_report("rotation", position);
        }
        self.insert(command.as_bytes(), Provenance::of(attempt.starter));
    }

    /// Gives what to run in the place of an entry that started no map.
    fn skip_entry(&mut self, entry: BString, starter: Author) -> &'static str {
        let next = self.cvar("nextmap").to_owned();
        let Rotation { tried, first, .. } = &mut self.rotation;
        tried.push(entry);
        let is_untried = |entry: &BString| tried.len() < MAX_TRIED && !entry.is_empty() && !tried.contains(entry);
        let way_on = if is_untried(&next) {
            format!("going on with: {next}")
        } else if let Some(first) = first.clone().filter(is_untried) {
            publish(&mut self.game.state.cvars, "nextmap", &first);
            format!("it leads no further, so starting again with: {first}")
        } else {
            self.rotation.settle();
            // A game that has asked for the next map may be waiting for it.
            let restarts = starter == Author::Module && self.round.is_some();
            let outcome = if restarts { "this map is played again" } else { "nothing changes" };
            self.say(format_args!("rotation: no entry starts a map, so {outcome}"));
            return if restarts { NO_ROTATION } else { "" };
        };
        self.release_held_failure();
        self.say(format_args!("rotation: an entry started no map; {way_on}"));
        "vstr nextmap"
    }

    fn report_displaced_rotation(&mut self) {
        // What is still queued may yet set `nextmap`.
        let is_settled =
            self.rotation.displaced.is_some() && (self.buffer.is_empty() || self.cvar("nextmap") != NO_ROTATION);
        if let Some(old) =
            self.rotation.displaced.take_if(|_| is_settled).filter(|_| self.cvar("nextmap") == NO_ROTATION)
        {
            self.rotation.first = None;
            let map = self.cvar("mapname").to_owned();
            self.say(format_args!("rotation: map {map} has replaced the rotation; to take it up again: {old}"));
        }
    }
}
