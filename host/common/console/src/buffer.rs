//! The queue of console text that has yet to run.

use std::collections::{HashSet, VecDeque};

use bstr::{BString, ByteSlice};

use crate::Author;

/// How deeply `exec` and `vstr` may nest without a `wait`.
const MAX_DEPTH: u8 = 64;
const MODULE_LANE: usize = Author::Module as usize;
/// What earlier modules have left waits apart, so that it cannot hold their successor up.
const INHERITED_LANE: usize = 2;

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
    pub const MODULE: Self = Self::of(Author::Module);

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
        Self { rights: self.rights.min(author), starter: self.starter.min(author), depth, ..self }
    }

    fn lane(self) -> usize {
        if self.is_inherited { INHERITED_LANE } else { self.starter as usize }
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

#[derive(Default)]
struct Lane {
    passes_to_wait: u32,
    /// Of its segments, which are held whole until they are finished.
    bytes: usize,
}

#[derive(Default)]
pub struct CommandBuffer {
    segments: VecDeque<Segment>,
    lanes: [Lane; 3],
    /// Whether the last command that was given out is inherited, and so which lane a `wait` in it holds.
    is_running_inherited: bool,
    /// The cvars and files that have been run with a module's rights, since modules last had nothing queued.
    called: HashSet<Vec<u8>>,
}

impl CommandBuffer {
    /// Queues text behind all the rest.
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
    pub fn insert(&mut self, text: &[u8], from: Provenance) -> Result<(), BufferError> {
        let text = [text, b"\n"].concat();
        self.admit(&text, from)?;
        self.segments.push_front(Segment { text, read: 0, from });
        Ok(())
    }

    /// As [`CommandBuffer::insert`], for the text of the cvar or file of this name.
    pub fn call(&mut self, name: &[u8], text: &[u8], from: Provenance) -> Result<(), BufferError> {
        let is_repeat = from.rights == Author::Module && !self.called.insert(name.to_ascii_lowercase());
        if is_repeat && from.is_inherited {
            return Err(BufferError::InheritedLoop);
        }
        self.insert(text, from)
    }

    /// For when a module has handed its match to another. What it has queued runs to its end, but cannot loop.
    pub fn bequeath(&mut self) {
        let left = std::mem::take(&mut self.lanes[MODULE_LANE]);
        let inherited = &mut self.lanes[INHERITED_LANE];
        if inherited.bytes == 0 {
            inherited.passes_to_wait = 0;
        }
        if left.bytes > 0 {
            inherited.bytes += left.bytes;
            inherited.passes_to_wait = inherited.passes_to_wait.max(left.passes_to_wait);
        }
        for segment in &mut self.segments {
            segment.from.is_inherited = segment.from.starter == Author::Module;
        }
    }

    /// For when a module has gone, with its state. The operator's rotation stays, even if that module moved it on.
    pub fn drop_module_text(&mut self) {
        self.discard(|from| from.rights == Author::Module);
        self.bequeath();
    }

    fn admit(&mut self, text: &[u8], from: Provenance) -> Result<(), BufferError> {
        let limit = match from.starter {
            Author::Module => 256 << 10,
            Author::Operator => 16 << 20,
        };
        let lane = &mut self.lanes[from.lane()];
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
        let lanes = &mut self.lanes;
        self.segments.retain(|segment| {
            if unwanted(segment.from) {
                lanes[segment.from.lane()].bytes -= segment.text.len();
            }
            !unwanted(segment.from)
        });
    }

    /// Holds all that `starter` set going for some passes.
    pub fn wait(&mut self, starter: Author, passes: u32) {
        let is_inherited = starter == Author::Module && self.is_running_inherited;
        let lane = Provenance { is_inherited, ..Provenance::of(starter) }.lane();
        self.lanes[lane].passes_to_wait = passes;
        // A loop with a wait in it is how a cfg repeats something, and is no runaway.
        self.segments.iter_mut().filter(|it| passes > 0 && it.from.lane() == lane).for_each(|it| it.from.depth = 0);
    }

    /// Counts one pass of the main loop.
    pub fn pass(&mut self) {
        self.lanes.iter_mut().for_each(|lane| lane.passes_to_wait = lane.passes_to_wait.saturating_sub(1));
        if !self.has_text_from(Author::Module) {
            self.called.clear();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lanes.iter().all(|lane| lane.bytes == 0)
    }

    pub fn has_text_from(&self, starter: Author) -> bool {
        self.lanes[starter as usize].bytes > 0 || (starter == Author::Module && self.lanes[INHERITED_LANE].bytes > 0)
    }

    /// Whether the text that held a command has run to its end, with all that it called.
    pub fn has_returned_from(&self, command: Provenance) -> bool {
        let next = self.segments.iter().find(|segment| segment.from.starter == command.starter);
        next.is_none_or(|segment| segment.from.depth < command.depth)
    }

    /// The next command whose starter is neither waiting nor `held`.
    pub fn pop(&mut self, held: impl Fn(Author) -> bool) -> Option<Command> {
        loop {
            let ready = |from: Provenance| self.lanes[from.lane()].passes_to_wait == 0 && !held(from.starter);
            let at = self.segments.iter().position(|segment| ready(segment.from))?;
            let segment = &mut self.segments[at];
            let rest = &segment.text[segment.read..];
            let length = command_length(rest);
            let command = Command { line: rest[..length].trim_ascii().into(), from: segment.from };
            // With the blank lines gone, text that ends by calling itself is finished before the call.
            segment.read = segment.text.len() - rest[rest.len().min(length + 1)..].trim_ascii_start().len();
            if segment.read == segment.text.len() {
                self.lanes[command.from.lane()].bytes -= segment.text.len();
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
        buffer.append(b"set loot ", Provenance::MODULE).unwrap();
        buffer.append(b"mine ", Provenance::MODULE).unwrap();
        buffer.append(b"rconPassword new\n", Provenance::OPERATOR).unwrap();
        assert_eq!(drain(&mut buffer), ["set loot mine", "rconPassword new"]);
    }

    #[test]
    fn a_modules_wait_does_not_hold_the_operator() {
        let mut buffer = CommandBuffer::default();
        buffer.append(b"later\n", Provenance::MODULE).unwrap();
        buffer.append(b"now\n", Provenance::OPERATOR).unwrap();
        buffer.wait(Author::Module, 2);
        assert_eq!(drain(&mut buffer), ["now"]);
        buffer.pass();
        assert!(drain(&mut buffer).is_empty());
        buffer.pass();
        assert_eq!(drain(&mut buffer), ["later"]);
    }

    #[test]
    fn inherited_text_runs_in_its_time_and_holds_up_no_successor() {
        let mut buffer = CommandBuffer::default();
        buffer.append(b"old\n", Provenance::MODULE).unwrap();
        buffer.wait(Author::Module, 1);
        buffer.bequeath();
        buffer.append(b"new\n", Provenance::MODULE).unwrap();
        assert_eq!(drain(&mut buffer), ["new"]);
        buffer.pass();
        let from = buffer.pop(|_| false).unwrap().from.calling(Author::Module);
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
