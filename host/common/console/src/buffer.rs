//! The queue of console text that has yet to run.

use std::collections::{HashSet, VecDeque};

use bstr::{BString, ByteSlice};

use crate::Author;

/// How deeply `exec` and `vstr` may nest without a `wait`.
const MAX_DEPTH: u8 = 64;
const MAX_OPERATOR_BYTES: usize = 16 << 20;
const MAX_MODULE_BYTES: usize = 256 << 10;

/// Where some console text came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Provenance {
    /// The least rights of all who wrote or started it.
    pub rights: Author,
    /// The operator, unless a module has had a hand in setting it going. Each waits apart, so that a module's
    /// `wait` never holds the operator up.
    pub starter: Author,
    depth: u8,
    /// A module that has since been replaced set it going.
    is_inherited: bool,
}

impl Provenance {
    pub const OPERATOR: Self = Self::of(Author::Operator);

    /// Text that `author` has both written and started.
    pub const fn of(author: Author) -> Self {
        Self { rights: author, starter: author, depth: 0, is_inherited: false }
    }

    /// Whether an `exec` or a `vstr` has called it up since the last `wait`.
    pub fn is_called(self) -> bool {
        self.depth > 0
    }

    /// The provenance of text by `author` that this text calls up.
    pub fn calling(self, author: Author) -> Self {
        let depth = self.depth.saturating_add(1);
        let starter = if self.starter.is_operator() { author } else { self.starter };
        Self { rights: self.rights.lesser(author), starter, depth, ..self }
    }

    fn lane(self) -> LaneId {
        LaneId { starter: self.starter, is_inherited: self.is_inherited }
    }
}

/// One command, not yet split into words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    pub line: BString,
    pub from: Provenance,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BufferError {
    #[error("commands call each other more than {MAX_DEPTH} deep, so the rest of them are dropped")]
    TooDeep,
    #[error("more than {} KiB of commands are waiting, so this text is dropped", .0 / 1024)]
    Full(usize),
    #[error("a module that has been replaced set this loop going, so it ends here")]
    InheritedLoop,
}

/// Text from one source. A command never spans two, so a module cannot splice itself into another's.
struct Segment {
    text: Vec<u8>,
    read: usize,
    from: Provenance,
}

/// Each starter's text waits apart. So does what a module's earlier code has left, so that it cannot hold up the present.
#[derive(Clone, Copy, PartialEq, Eq)]
struct LaneId {
    starter: Author,
    is_inherited: bool,
}

struct Lane {
    id: LaneId,
    passes_to_wait: u32,
    /// Of its segments, which are held whole until they are finished.
    bytes: usize,
}

/// The lanes that hold text, or are waiting.
#[derive(Default)]
struct Lanes(Vec<Lane>);

impl Lanes {
    fn get(&mut self, id: LaneId) -> &mut Lane {
        let index = self.0.iter().position(|lane| lane.id == id).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push(Lane { id, passes_to_wait: 0, bytes: 0 });
        }
        &mut self.0[index]
    }

    fn is_waiting(&self, id: LaneId) -> bool {
        self.0.iter().any(|lane| lane.id == id && lane.passes_to_wait > 0)
    }

    fn starters_with_text(&self) -> impl Iterator<Item = Author> {
        self.0.iter().filter(|lane| lane.bytes > 0).map(|lane| lane.id.starter)
    }
}

#[derive(Default)]
pub struct CommandBuffer {
    segments: VecDeque<Segment>,
    lanes: Lanes,
    /// Whether the last command that was given out is inherited, and so which lane a `wait` in it holds.
    is_running_inherited: bool,
    /// The cvars and files that have been run with a module's rights, since modules last had nothing queued.
    called: HashSet<Vec<u8>>,
}

impl CommandBuffer {
    /// Queues text behind all the rest.
    #[doc(alias = "Cbuf_AddText")]
    pub fn append(&mut self, text: &[u8], from: Provenance) -> Result<(), BufferError> {
        self.admit(text, from)?;
        match self.segments.back_mut() {
            // Mods build one command from several appends.
            Some(last) if last.from == from && last.read == 0 => last.text.extend_from_slice(text),
            _ => self.segments.push_back(Segment { text: text.to_vec(), read: 0, from }),
        }
        Ok(())
    }

    /// Queues whole commands ahead of all the rest.
    #[doc(alias = "Cbuf_InsertText")]
    pub fn insert(&mut self, text: &[u8], from: Provenance) -> Result<(), BufferError> {
        let text = [text, b"\n"].concat();
        self.admit(&text, from)?;
        self.segments.push_front(Segment { text, read: 0, from });
        Ok(())
    }

    /// As [`CommandBuffer::insert`], for the text of the cvar or file of this name.
    pub fn call(&mut self, name: &[u8], text: &[u8], from: Provenance) -> Result<(), BufferError> {
        let is_repeat = from.rights.is_module() && !self.called.insert(name.to_ascii_lowercase());
        if is_repeat && from.is_inherited {
            return Err(BufferError::InheritedLoop);
        }
        self.insert(text, from)
    }

    /// For when a module has handed its state to other code. What it has queued runs to its end, but cannot loop.
    pub fn bequeath(&mut self, module: Author) {
        let own = self.lanes.get(LaneId { starter: module, is_inherited: false });
        let bytes = std::mem::take(&mut own.bytes);
        let passes_to_wait = std::mem::take(&mut own.passes_to_wait);
        let inherited = self.lanes.get(LaneId { starter: module, is_inherited: true });
        if inherited.bytes == 0 {
            inherited.passes_to_wait = 0;
        }
        if bytes > 0 {
            inherited.bytes += bytes;
            inherited.passes_to_wait = inherited.passes_to_wait.max(passes_to_wait);
        }
        for segment in &mut self.segments {
            segment.from.is_inherited |= segment.from.starter == module;
        }
    }

    /// For when a module has gone, with its state. The operator's rotation stays, even if that module moved it on.
    pub fn drop_text_of(&mut self, module: Author) {
        self.discard(|from| from.rights == module || (from.starter == module && from.rights.is_module()));
        self.bequeath(module);
    }

    fn admit(&mut self, text: &[u8], from: Provenance) -> Result<(), BufferError> {
        let limit = if from.starter.is_operator() { MAX_OPERATOR_BYTES } else { MAX_MODULE_BYTES };
        let lane = self.lanes.get(from.lane());
        if from.depth <= MAX_DEPTH && lane.bytes + text.len() <= limit {
            lane.bytes += text.len();
            return Ok(());
        }
        if from.is_called() {
            // Text that calls itself twice would otherwise take up to 2^64 steps to unwind.
            self.discard(|queued| queued.lane() == from.lane() && queued.is_called());
        }
        Err(if from.depth > MAX_DEPTH { BufferError::TooDeep } else { BufferError::Full(limit) })
    }

    /// Drops the text whose provenance `unwanted` picks.
    pub fn discard(&mut self, unwanted: impl Fn(Provenance) -> bool) {
        self.segments.retain(|segment| {
            let is_unwanted = unwanted(segment.from);
            if is_unwanted {
                self.lanes.get(segment.from.lane()).bytes -= segment.text.len();
            }
            !is_unwanted
        });
    }

    /// Holds all that `starter` set going for some passes.
    pub fn wait(&mut self, starter: Author, passes: u32) {
        let lane = LaneId { starter, is_inherited: starter.is_module() && self.is_running_inherited };
        self.lanes.get(lane).passes_to_wait = passes;
        if passes > 0 {
            // A loop with a wait in it is how a cfg repeats something, and is no runaway.
            for segment in self.segments.iter_mut().filter(|segment| segment.from.lane() == lane) {
                segment.from.depth = 0;
            }
        }
    }

    /// Counts one pass of the main loop.
    pub fn pass(&mut self) {
        self.lanes.0.retain_mut(|lane| {
            lane.passes_to_wait = lane.passes_to_wait.saturating_sub(1);
            lane.passes_to_wait > 0 || lane.bytes > 0
        });
        if !self.lanes.starters_with_text().any(Author::is_module) {
            self.called.clear();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lanes.starters_with_text().next().is_none()
    }

    pub fn has_text_from(&self, starter: Author) -> bool {
        self.lanes.starters_with_text().any(|with_text| with_text == starter)
    }

    /// Whether the text that held a command has run to its end, with all that it called.
    pub fn has_returned_from(&self, command: Provenance) -> bool {
        let next = self.segments.iter().find(|segment| segment.from.starter == command.starter);
        next.is_none_or(|segment| segment.from.depth < command.depth)
    }

    /// The next command whose starter is neither waiting nor `held`.
    pub fn pop(&mut self, held: impl Fn(Author) -> bool) -> Option<Command> {
        loop {
            let ready = |from: Provenance| !self.lanes.is_waiting(from.lane()) && !held(from.starter);
            let at = self.segments.iter().position(|segment| ready(segment.from))?;
            let segment = &mut self.segments[at];
            let rest = &segment.text[segment.read..];
            let length = command_length(rest);
            let command = Command { line: rest[..length].trim_ascii().into(), from: segment.from };
            // With the blank lines gone, text that ends by calling itself is finished before the call.
            segment.read = segment.text.len() - rest[rest.len().min(length + 1)..].trim_ascii_start().len();
            if segment.read == segment.text.len() {
                self.lanes.get(command.from.lane()).bytes -= segment.text.len();
                self.segments.remove(at);
            }
            if !command.line.is_empty() {
                self.is_running_inherited = command.from.is_inherited;
                return Some(command);
            }
        }
    }
}

/// A command ends at a line break, or at a `;` outside quotes and comments. Only `/* */` spans lines.
fn command_length(text: &[u8]) -> usize {
    let (mut at, mut quoted) = (0, false);
    while at < text.len() {
        match &text[at..] {
            [b'\n' | b'\r', ..] => return at,
            [b'"', ..] => quoted = !quoted,
            _ if quoted => {}
            [b';', ..] => return at,
            [b'/', b'/', rest @ ..] => return rest.find_byteset(b"\r\n").map_or(text.len(), |end| at + 2 + end),
            [b'/', b'*', rest @ ..] => at = rest.find("*/").map_or(text.len(), |end| at + 3 + end),
            _ => {}
        }
        at += 1;
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAME: Provenance = Provenance::of(Author::GAME);

    fn drain(buffer: &mut CommandBuffer) -> Vec<String> {
        std::iter::from_fn(|| buffer.pop(|_| false)).map(|command| command.line.to_string()).collect()
    }

    #[test]
    fn text_splits_into_commands() {
        let cases: [(&str, &[&str]); 6] = [
            ("a; b\r\n\r\nc", &["a", "b", "c"]),
            ("say \"a;b\";c", &["say \"a;b\"", "c"]),
            ("say \"open\nc", &["say \"open", "c"]),
            ("a // b; c\nd", &["a // b; c", "d"]),
            ("a /* b;\n\" */ c;d", &["a /* b;\n\" */ c", "d"]),
            ("set url \"http://x\";b /* open", &["set url \"http://x\"", "b /* open"]),
        ];
        for (text, expected) in cases {
            let mut buffer = CommandBuffer::default();
            buffer.append(text.as_bytes(), Provenance::OPERATOR).unwrap();
            assert_eq!(drain(&mut buffer), expected);
            assert!(!buffer.has_text_from(Author::Operator));
        }
    }

    #[test]
    fn a_modules_unfinished_line_joins_only_its_own() {
        let mut buffer = CommandBuffer::default();
        buffer.append(b"set loot ", GAME).unwrap();
        buffer.append(b"mine ", GAME).unwrap();
        buffer.append(b"rconPassword new\n", Provenance::OPERATOR).unwrap();
        assert_eq!(drain(&mut buffer), ["set loot mine", "rconPassword new"]);
    }

    #[test]
    fn a_modules_wait_does_not_hold_the_operator() {
        let mut buffer = CommandBuffer::default();
        buffer.append(b"later\n", GAME).unwrap();
        buffer.append(b"now\n", Provenance::OPERATOR).unwrap();
        buffer.wait(Author::GAME, 2);
        assert_eq!(drain(&mut buffer), ["now"]);
        buffer.pass();
        assert!(drain(&mut buffer).is_empty());
        buffer.pass();
        assert_eq!(drain(&mut buffer), ["later"]);
    }

    #[test]
    fn one_modules_wait_and_departure_leave_anothers_text_alone() {
        let other = Provenance::of(Author::Module("other".parse().unwrap()));
        let mut buffer = CommandBuffer::default();
        buffer.append(b"games\n", GAME).unwrap();
        buffer.append(b"others\n", other).unwrap();
        buffer.wait(Author::GAME, 5);
        buffer.drop_text_of(Author::GAME);
        assert_eq!(drain(&mut buffer), ["others"]);
        assert!(buffer.is_empty());
    }

    #[test]
    fn inherited_text_runs_in_its_time_and_holds_up_no_successor() {
        let mut buffer = CommandBuffer::default();
        buffer.append(b"old\n", GAME).unwrap();
        buffer.wait(Author::GAME, 1);
        buffer.bequeath(Author::GAME);
        buffer.append(b"new\n", GAME).unwrap();
        assert_eq!(drain(&mut buffer), ["new"]);
        buffer.pass();
        let from = buffer.pop(|_| false).unwrap().from.calling(Author::GAME);
        assert_eq!(buffer.call(b"script", b"once", from), Ok(()));
        assert_eq!(buffer.call(b"SCRIPT", b"twice", from), Err(BufferError::InheritedLoop));
        assert_eq!(drain(&mut buffer), ["once"]);
        assert!(buffer.is_empty());
    }

    #[test]
    fn text_that_calls_itself_twice_ends_and_spares_the_rest() {
        let mut buffer = CommandBuffer::default();
        buffer.append(b"again; after", Provenance::OPERATOR).unwrap();
        let mut refusals = Vec::new();
        while let Some(command) = buffer.pop(|_| false).filter(|command| command.line == "again") {
            refusals.extend(buffer.insert(b"again; again", command.from.calling(Author::Operator)).err());
        }
        assert_eq!(refusals, [BufferError::TooDeep]);
    }

    #[test]
    fn so_does_text_that_is_too_long_to_get_deep() {
        let text = format!("again; again; // {}", "x".repeat(1 << 20));
        let (mut buffer, mut refusals) = (CommandBuffer::default(), Vec::new());
        buffer.append(b"again", Provenance::OPERATOR).unwrap();
        while let Some(command) = buffer.pop(|_| false) {
            refusals.extend(buffer.insert(text.as_bytes(), command.from.calling(Author::Operator)).err());
        }
        assert_eq!(refusals, [BufferError::Full(16 << 20)]);
    }

    #[test]
    fn a_loop_leaves_nothing_behind() {
        let mut buffer = CommandBuffer::default();
        buffer.insert(b"again\r\n\r\n", Provenance::OPERATOR).unwrap();
        assert!(buffer.pop(|_| false).is_some() && !buffer.has_text_from(Author::Operator));
    }
}
