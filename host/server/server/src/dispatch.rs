//! Giving the game an input, and acting on what it asks for.

use fragbox_abi::ClientNum;
use fragbox_console::{CommandBuffer, Provenance};

use crate::game::step::{Effect, Input, Reply, Step};
use crate::relay::Relayed;
use crate::sandbox::Refusal;
use crate::{Event, Server};

impl Server {
    /// `None` if the game faulted, in which case it is as if the input had never come.
    pub(crate) fn step(&mut self, input: Input) -> Option<Reply> {
        match self.game.apply(Step::Input(input)) {
            Ok(reply) => {
                self.deliver_effects();
                Some(reply)
            }
            Err(incident) => {
                self.handle_fault(*incident);
                None
            }
        }
    }

    pub(crate) fn deliver_effects(&mut self) {
        if self.game.effects.is_empty() {
            return;
        }
        let mut effects = std::mem::take(&mut self.game.effects);
        for effect in effects.drain(..) {
            match effect {
                Effect::Command(to, text) => match self.relay.pass(&self.game.state.cvars, to, &text) {
                    Ok(Relayed::AsItIs) => self.send_command(to, &text),
                    Ok(Relayed::Instead(commands)) => commands.iter().for_each(|text| self.send_command(to, text)),
                    Err(refusal) => self.refuse(&refusal),
                },
                Effect::Serverinfo => self.check_modules_serverinfo(),
                Effect::Configstring(index) => self.send_configstring(index),
                // Either way, somebody else may have the slot by the end of the tic.
                Effect::Dropped(client, reason) => {
                    self.stop_demo(client);
                    self.close_connection(client, &reason);
                }
                Effect::BotLeft(bot) => _ = self.stop_demo(bot),
                Effect::Console { text, first } => {
                    let queue = if first { CommandBuffer::insert } else { CommandBuffer::append };
                    if let Err(error) = queue(&mut self.buffer, &text, Provenance::MODULE) {
                        self.refuse(&Refusal(format!("queue more: {error}")));
                    }
                }
            }
        }
        self.game.effects = effects;
    }

    /// Drops a client, even if the game faults on hearing of it.
    pub(crate) fn drop_client(&mut self, client: ClientNum, reason: &[u8]) {
        let drop = |tell_game| Input::Drop { client, reason: reason.into(), tell_game };
        if !self.is_playing() || self.step(drop(true)).is_none() {
            self.step(drop(false));
        }
    }

    /// Whether there is a game that takes input.
    pub(crate) fn is_playing(&self) -> bool {
        self.round.as_ref().is_some_and(|round| !round.stopped)
    }

    pub(crate) fn refuse(&mut self, refusal: &Refusal) {
        self.game.outside.usage.refuse(refusal, &mut self.game.outside.output);
    }

    pub(crate) fn hand_over_journal(&mut self) {
        if let Some(records) = self.game.journal.as_mut().filter(|records| !records.is_empty()) {
            self.events.push_back(Event::Journal(std::mem::take(records)));
        }
    }
}
