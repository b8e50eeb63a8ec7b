//! Orders from the operator whose outcome goes back to the sender, as well as to the log.

use std::time::Duration;

use bstr::BString;
use fragbox_console::Provenance;
use fragbox_module::Source;
use fragbox_protocol::Words;

use crate::choice::{Chosen, Reason};
use crate::swap::{Asker, Manner};
use crate::{Module, Server};

impl Server {
    /// Runs one command at once, ahead of any that wait, and gives what it printed. The log names the `sender`.
    pub fn run_for(&mut self, now: Duration, sender: &str, line: &[u8]) -> BString {
        self.advance_to(now);
        self.start_order(sender, line, Asker::Console);
        self.run_commands();
        self.game.outside.output.finish_capture()
    }

    /// Logs a command, less any secret, and runs it with its output being captured.
    pub(crate) fn start_order(&mut self, sender: &str, line: &[u8], asker: Asker) {
        let command = Words::new(line);
        self.game.settle_cvars();
        let shown = if self.game.outside.secrets.are_in(command.line()) { command.word(0) } else { command.line() };
        self.game.outside.output.parts(&[sender.as_bytes(), b": ", shown]);
        self.game.outside.output.start_capture();
        self.execute(&command, Provenance::OPERATOR, asker);
    }

    /// Swaps to a module that has no file on this machine, and may have been refused already. With
    /// [`Server::keep_uploads_in`] it outlasts the match. Either outcome is the line that was logged.
    pub fn swap_to_upload(
        &mut self,
        now: Duration,
        module: Result<Module, String>,
        source: Source,
        by_restart: bool,
    ) -> Result<String, String> {
        self.advance_to(now);
        let chosen = module.map(|module| Chosen { module, reason: Reason::Uploaded(source) });
        let outcome = chosen.and_then(|chosen| self.swap_now(chosen, Manner::asked(by_restart)));
        self.log_swap(outcome)
    }

    /// Swaps to the previous module. Either outcome is the line that was logged.
    pub fn swap_to_previous(&mut self, now: Duration) -> Result<String, String> {
        self.advance_to(now);
        let outcome = self.roll_back();
        self.log_swap(outcome)
    }

    fn log_swap(&mut self, outcome: Result<String, String>) -> Result<String, String> {
        let line = self.swap_report(outcome.clone());
        self.say(&line);
        outcome.map_err(|_| line)
    }
}
