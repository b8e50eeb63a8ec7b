//! The console on a terminal: a line to edit, with history and completion, below the output.
//!
//! Output does not go through rustyline's `ExternalPrinter`. That makes the match wait while the editor asks a
//! question, and leaves keys unread that arrive together, as those of `tmux send-keys` do.

mod keyboard;
pub mod system;

use std::io::{ErrorKind, IsTerminal};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use bstr::ByteSlice;
use fragbox_native::log::{self, Diversion};
use fragbox_native::terminal::write_out;
use fragbox_server::Server;
use keyboard::Gate;
pub use keyboard::Keyboard;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::Validator;
use rustyline::{ColorMode, CompletionType, Config, Context, Editor, Helper};

use crate::runner::Control;

const PROMPT: &str = "] ";
const HISTORY_LINES: usize = 1000;
/// A match that is loading a map takes a moment to answer.
const PATIENCE: Duration = Duration::from_secs(2);
/// Output that ends no line waits for the rest of it, up to this.
const MAX_UNFINISHED_BYTES: usize = 4096;

/// Where in a line its last word starts, and the words that could stand there.
pub type Completions = (usize, Vec<String>);

/// Whom the prompt speaks to, from its own thread.
pub trait Addressee: Clone + Send + 'static {
    /// Asks for the ways to go on from `head`.
    fn complete(&self, head: String, reply: Sender<Completions>);
    /// Asks whether a line may be kept in the history. Several may answer, and all who do must agree.
    fn vet(&self, line: String, reply: Sender<bool>);
    fn obey(&self, line: Vec<u8>);
    /// Ctrl-C.
    fn interrupt(&self);
}

impl Addressee for Control {
    fn complete(&self, head: String, reply: Sender<Completions>) {
        self.run(move |running| _ = reply.send(running.server.completions(&head)));
    }

    fn vet(&self, line: String, reply: Sender<bool>) {
        self.run(move |running| _ = reply.send(may_be_remembered(&mut running.server, &line)));
    }

    fn obey(&self, line: Vec<u8>) {
        self.type_line(line);
    }

    fn interrupt(&self) {
        self.quit();
    }
}

/// Whether none of a line's commands holds a secret.
pub fn may_be_remembered(server: &mut Server, line: &str) -> bool {
    !line.split(';').chain([line]).any(|command| server.holds_secret(command.as_bytes()))
}

/// With no answer in time, it is not.
fn is_vetted(addressee: &impl Addressee, line: &str) -> bool {
    let (reply, answers) = mpsc::channel();
    addressee.vet(line.to_owned(), reply);
    let mut has_passed = false;
    loop {
        match answers.recv_timeout(PATIENCE) {
            Ok(true) => has_passed = true,
            Err(RecvTimeoutError::Disconnected) => return has_passed,
            Ok(false) | Err(RecvTimeoutError::Timeout) => return false,
        }
    }
}

/// The line as the editor has drawn it.
#[derive(Default)]
struct Draft {
    line: String,
    cursor: usize,
}

impl Draft {
    /// What takes it off the screen, and what draws it again with the cursor where the editor believes it to be.
    fn erase_and_redraw(&self) -> (String, String) {
        let (head, tail) = self.line.split_at(self.cursor);
        let width = PROMPT.len() + head.chars().count();
        let columns = system::columns();
        let erase = format!("{}\r\x1b[J", "\x1b[A".repeat(width / columns));
        let wrap = if width.is_multiple_of(columns) { "\n" } else { "" };
        (erase, format!("{PROMPT}{head}{wrap}\x1b7{tail}\x1b8"))
    }
}

#[derive(Clone, Default)]
struct SharedDraft(Arc<Mutex<Draft>>);

impl SharedDraft {
    fn lock(&self) -> MutexGuard<'_, Draft> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What the editor calls back.
#[derive(Clone)]
struct Assistant<A> {
    addressee: A,
    draft: SharedDraft,
    gate: Arc<Gate>,
}

impl<A: Addressee> Completer for Assistant<A> {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<Completions> {
        let (reply, answer) = mpsc::channel();
        self.addressee.complete(line[..cursor].to_owned(), reply);
        let (start, mut words) = answer.recv_timeout(PATIENCE).unwrap_or_default();
        if let [only] = &mut words[..] {
            only.push(' ');
        }
        Ok((start, words))
    }
}

impl<A> Highlighter for Assistant<A> {
    /// The editor asks this as it first draws a line, and at every change of the line or the cursor.
    fn highlight_char(&self, line: &str, cursor: usize, _: CmdKind) -> bool {
        *self.draft.lock() = Draft { line: line.to_owned(), cursor };
        self.gate.modes_are_set();
        false
    }
}

impl<A> Hinter for Assistant<A> {
    type Hint = String;
}

impl<A> Validator for Assistant<A> {}
impl<A: Addressee> Helper for Assistant<A> {}

/// Dropping it gives the terminal back as it was.
pub struct Prompt {
    pub keyboard: Keyboard,
    /// While this lasts, the log is shown above the line that is being edited.
    pub diversion: Diversion,
}

impl Prompt {
    /// `None` if the terminal is not this process's to edit on.
    ///
    /// Call it before signals are caught: the editor takes SIGINT from whoever had it.
    pub fn open(addressee: impl Addressee, history: Option<PathBuf>) -> Option<Self> {
        if !std::io::stdout().is_terminal() {
            return None;
        }
        let modes = system::SavedModes::of_foreground_terminal()?;
        let config = Config::builder().completion_type(CompletionType::List).color_mode(ColorMode::Forced);
        let config = config.bracketed_paste(false).max_history_size(HISTORY_LINES).ok()?;
        let mut editor = Editor::with_config(config.build()).ok()?;
        let assistant = Assistant { addressee, draft: SharedDraft::default(), gate: Arc::default() };
        editor.set_helper(Some(assistant.clone()));
        let keyboard = Keyboard::new(assistant.gate.clone(), modes);
        let screen = AbovePrompt { draft: assistant.draft.clone(), unfinished: Vec::new() };
        // Dropping the editor would put back the handler that SIGINT had before it.
        let work = move || edit(&mut ManuallyDrop::new(editor), history, &assistant);
        thread::Builder::new().name("console".to_owned()).spawn(work).ok()?;
        Some(Self { keyboard, diversion: log::divert(screen) })
    }
}

struct AbovePrompt {
    draft: SharedDraft,
    unfinished: Vec<u8>,
}

impl log::Screen for AbovePrompt {
    fn show(&mut self, text: &[u8]) {
        self.unfinished.extend(text);
        if self.unfinished.len() > MAX_UNFINISHED_BYTES && !self.unfinished.ends_with(b"\n") {
            self.unfinished.push(b'\n');
        }
        if let Some(last) = self.unfinished.rfind_byte(b'\n') {
            let draft = self.draft.lock();
            let (erase, redraw) = draft.erase_and_redraw();
            write_out(&[erase.as_bytes(), self.unfinished.drain(..=last).as_slice(), redraw.as_bytes()].concat());
        }
    }
}

fn edit<A: Addressee>(
    editor: &mut Editor<Assistant<A>, FileHistory>,
    history: Option<PathBuf>,
    assistant: &Assistant<A>,
) {
    let Assistant { addressee, draft, gate } = assistant;
    if let Some(file) = &history {
        _ = editor.load_history(file);
    }
    while gate.enter() {
        let typed = editor.readline(PROMPT);
        // It may have failed before it drew anything.
        gate.modes_are_set();
        *draft.lock() = Draft::default();
        match typed {
            Ok(line) => {
                if is_vetted(addressee, &line) {
                    remember(editor, &line, history.as_deref());
                }
                addressee.obey(line.into_bytes());
            }
            Err(ReadlineError::Interrupted) => return addressee.interrupt(),
            // Ctrl-D, or a key that is no UTF-8. A terminal that has hung up fails this test.
            Err(ReadlineError::Eof) if std::io::stdin().is_terminal() => {}
            Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {}
            Err(_) => return,
        }
    }
}

/// Without a home to write in, the history lasts for this run.
fn remember<H: Helper>(editor: &mut Editor<H, FileHistory>, line: &str, history: Option<&Path>) {
    _ = editor.add_history_entry(line);
    if let Some(file) = history
        && let Some(folder) = file.parent()
    {
        _ = std::fs::create_dir_all(folder);
        _ = editor.append_history(file);
    }
}

impl Drop for AbovePrompt {
    fn drop(&mut self) {
        write_out(&[self.draft.lock().erase_and_redraw().0.as_bytes(), &self.unfinished].concat());
    }
}
