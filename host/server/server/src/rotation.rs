//! Keeping a map rotation going.
//!
//! A rotation is only a custom: each entry is console text that loads a map and puts the next entry in `nextmap`.
//! So the host follows what that text does, and steps in when it ends without a map.

use bstr::{BString, ByteSlice};
use fragbox_console::{Author, Authored, CommandBuffer, Cvars, Output, Provenance, Source};

use crate::settings::{MAP_NAME, NEXT_MAP};

/// What loading a map leaves in `nextmap`.
pub const NO_ROTATION: &str = "map_restart 0";
/// How many entries in a row may fail.
const MAX_TRIED: usize = 256;

#[derive(Default)]
pub struct Rotation {
    /// The map that `map_next` has put ahead of the rotation.
    pub chosen_next: Option<BString>,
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

/// What to do about an entry that has started no map.
pub struct WayOn {
    /// To run ahead of all else, for the entry's starter.
    pub command: &'static str,
    pub starter: Author,
    /// For the log.
    pub line: String,
    pub tries_another: bool,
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
        if is_entry && self.attempt.is_none() && from.rights.lesser(value.author).is_operator() {
            self.maybe_first = Some([b"vstr ", name].concat().into());
        }
        value.author
    }

    pub fn note_operators_next(&mut self, value: &Authored) {
        if value.author.is_operator() {
            self.operators_next = Some(value.text.clone());
        }
    }

    /// What `nextmap` would hold, had no module written it.
    pub fn operators_next(&self) -> &[u8] {
        self.operators_next.as_ref().map_or(NO_ROTATION.as_bytes(), |text| text)
    }

    /// Notes how a `map` command went. `nextmap` is as it was before.
    pub fn note_map(&mut self, from: Provenance, nextmap: BString, has_loaded: bool) {
        if let Some(first) = self.maybe_first.take()
            && from.is_called()
            && from.rights.is_operator()
        {
            self.first = Some(first);
        }
        if has_loaded {
            let was_followed = self.attempt.as_ref().is_some_and(|it| it.is_next && it.nextmap == nextmap);
            if !was_followed && !nextmap.is_empty() && nextmap != NO_ROTATION {
                self.displaced = Some(nextmap);
            }
            if from.rights.is_operator() {
                self.operators_next = None;
            }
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

    /// Looks at what the last command has done to the rotation. `has_level` is whether there is a map to play again.
    pub fn follow(
        &mut self,
        cvars: &mut Cvars,
        output: &mut Output,
        buffer: &CommandBuffer,
        has_level: bool,
    ) -> Option<WayOn> {
        let Some(attempt) = &self.attempt else {
            self.report_displacement(cvars, output, buffer);
            return None;
        };
        let has_moved = NEXT_MAP.get(cvars) != attempt.nextmap;
        let is_idle = !buffer.has_text_from(attempt.starter) && !buffer.has_text_from(Author::GAME);
        // The rest of a cfg may need the map, so it is not waited for once the entry has named the next.
        let has_failed = has_moved && attempt.failed.is_some_and(|from| buffer.has_returned_from(from));
        if !is_idle && !has_failed {
            return None;
        }
        let attempt = self.attempt.take()?;
        (attempt.is_next || has_moved).then(|| self.skip(attempt, cvars, has_level))
    }

    fn skip(&mut self, Attempt { starter, nextmap: entry, .. }: Attempt, cvars: &mut Cvars, has_level: bool) -> WayOn {
        self.tried.push(entry);
        let is_untried =
            |entry: &BString| self.tried.len() < MAX_TRIED && !entry.is_empty() && !self.tried.contains(entry);
        let next = NEXT_MAP.get(cvars).to_owned();
        let way_on = if is_untried(&next) {
            format!("going on with: {next}")
        } else if let Some(first) = self.first.clone().filter(is_untried) {
            NEXT_MAP.publish(cvars, &first);
            format!("it leads no further, so starting again with: {first}")
        } else {
            self.settle();
            // A game that has asked for the next map may be waiting for it.
            let restarts = starter.is_module() && has_level;
            let (command, outcome) =
                if restarts { (NO_ROTATION, "this map is played again") } else { ("", "nothing changes") };
            let line = format!("rotation: no entry starts a map, so {outcome}");
            return WayOn { command, starter, line, tries_another: false };
        };
        let line = format!("rotation: an entry started no map; {way_on}");
        WayOn { command: "vstr nextmap", starter, line, tries_another: true }
    }

    fn report_displacement(&mut self, cvars: &Cvars, output: &mut Output, buffer: &CommandBuffer) {
        let Some(old) = &self.displaced else { return };
        if NEXT_MAP.get(cvars) == NO_ROTATION {
            // What is still queued may yet set `nextmap`.
            if !buffer.is_empty() {
                return;
            }
            let map = MAP_NAME.get(cvars);
            output.info(
                Source::Map,
                format_args!("rotation: map {map} has replaced the rotation; to take it up again: {old}"),
            );
            self.first = None;
        }
        self.displaced = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::engine_cvars;

    /// The game runs `vstr nextmap`, whose map is missing and which leaves `next` in `nextmap`.
    fn fail(rotation: &mut Rotation, cvars: &mut Cvars, next: &str) -> &'static str {
        let (from, entry) = (Provenance::of(Author::GAME), NEXT_MAP.cvar(cvars).unwrap().value.clone());
        rotation.note_vstr(b"nextmap", &entry, from);
        rotation.note_map(from.calling(Author::Operator), entry.text, false);
        NEXT_MAP.publish(cvars, next);
        rotation.follow(cvars, &mut Output::default(), &CommandBuffer::default(), true).unwrap().command
    }

    #[test]
    fn bad_entries_are_skipped_until_they_come_round_again() {
        let (mut rotation, mut cvars) = (Rotation::default(), engine_cvars());
        NEXT_MAP.publish(&mut cvars, "vstr a");
        let commands = ["vstr b", "vstr a"].map(|next| fail(&mut rotation, &mut cvars, next));
        assert_eq!(commands, ["vstr nextmap", NO_ROTATION]);
    }

    #[test]
    fn the_operators_entry_keeps_its_author_when_a_vote_puts_it_back() {
        let mut rotation = Rotation::default();
        rotation.note_operators_next(&Authored::new("vstr a", Author::Operator));
        let mut author =
            |text| rotation.note_vstr(b"nextmap", &Authored::new(text, Author::GAME), Provenance::of(Author::GAME));
        assert_eq!([author("vstr a"), author("quit")], [Author::Operator, Author::GAME]);
    }
}
