//! Orders from the operator whose outcome goes back to the sender, as well as to the log.

use std::time::Duration;

use bstr::BString;
use fragbox_console::Provenance;
use fragbox_protocol::Words;

use crate::swap::Asker;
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

    /// What a rollback swaps to.
    pub fn previous_module(&self) -> Result<Module, String> {
        self.modules.previous.clone().ok_or_else(|| "there is no previous module".to_owned())
    }

    /// As [`Server::swap`], for a module that may have been refused already. Either outcome is the line that was logged.
    pub fn swap_for(
        &mut self,
        now: Duration,
        module: Result<Module, String>,
        by_restart: bool,
    ) -> Result<String, String> {
        self.advance_to(now);
        let outcome = module.and_then(|module| self.swap(module, by_restart));
        let line = self.swap_report(outcome.clone());
        self.say(&line);
        outcome.map_err(|_| line)
    }
}
