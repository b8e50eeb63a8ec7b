//! Giving the machine a step, and acting on what comes of it: its effects, or a fault.

use fragbox_abi::ClientNum;
use fragbox_console::{Author, CommandBuffer, ModuleName, Provenance, Source};
use fragbox_machine::configstrings::SERVERINFO;
use fragbox_machine::{Effect, Incident, Input, Reply, Reproduction, Step};
use fragbox_sandbox::Refusal;

use crate::published::vet_serverinfo;
use crate::relay::Relayed;
use crate::settings::{FAULT_QUOTA_MIB, Settings};
use crate::{Event, Server};

impl Server {
    /// `None` if the game faulted, in which case it is as if the input had never come.
    pub(crate) fn step(&mut self, input: Input) -> Option<Reply> {
        let outcome = self.apply(Step::Input(input));
        self.follow_up(outcome)
    }

    /// Takes a step, and leaves its effects or its fault to the caller.
    pub(crate) fn apply(&mut self, step: Step) -> Result<Reply, Box<Incident>> {
        let outcome = self.machine.apply(step);
        self.settle_cvars();
        outcome
    }

    pub(crate) fn follow_up(&mut self, outcome: Result<Reply, Box<Incident>>) -> Option<Reply> {
        match outcome {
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

    /// Makes the latest changes of the cvars count.
    pub(crate) fn settle_cvars(&mut self) {
        self.machine.settle_cvars();
        if self.settings_generation != self.machine.cvar_generation() {
            self.settings_generation = self.machine.cvar_generation();
            self.settings = Settings::read(self.machine.cvars());
        }
    }

    pub(crate) fn deliver_effects(&mut self) {
        if self.machine.effects().is_empty() {
            return;
        }
        let mut at_fault = Vec::new();
        for effect in self.machine.take_effects() {
            match effect {
                Effect::Command { to, text, from } => self.relay_command(to, &text, from),
                Effect::Serverinfo => self.check_games_serverinfo(),
                Effect::Configstring(index) => self.send_configstring(index),
                // Either way, somebody else may have the slot by the end of the tic.
                Effect::Dropped(client, reason) => {
                    self.demos.stop(client, &mut self.machine);
                    self.deeds.forget_client(client);
                    self.close_connection(client, &reason);
                }
                Effect::BotLeft(bot) => {
                    self.demos.stop(bot, &mut self.machine);
                    self.deeds.forget_client(bot);
                }
                Effect::Deed { from, input } => self.deeds.push(from, input),
                Effect::Request(request) => self.send_request(*request),
                Effect::Play(play) => self.events.push_back(Event::Play(play)),
                Effect::Console { text, first, from } => {
                    let queue = if first { CommandBuffer::insert } else { CommandBuffer::append };
                    if let Err(error) = queue(&mut self.buffer, &text, Provenance::of(Author::Module(from))) {
                        self.machine.context(Author::Module(from)).refuse(&Refusal(format!("queue more: {error}")));
                    }
                }
                Effect::CompanionFault(incident) => {
                    let name = incident.blamed();
                    self.report_fault(*incident, &format!("it is taken again without the module {name}"));
                    at_fault.push(name);
                }
            }
        }
        for name in at_fault {
            match name {
                ModuleName::BOT_LIBRARY => self.lose_bot_library(),
                plugin => self.strike_plugin(plugin),
            }
        }
    }

    fn relay_command(&mut self, to: Option<ClientNum>, text: &[u8], from: ModuleName) {
        match self.relay.pass(self.machine.cvars(), to, text) {
            Ok(Relayed::AsItIs) => self.send_modules_command(to, text, from),
            Ok(Relayed::Instead(commands)) => {
                for command in &commands {
                    self.send_modules_command(to, command, from);
                }
            }
            Err(refusal) => self.machine.context(Author::Module(from)).refuse(&refusal),
        }
    }

    /// Puts the engine's serverinfo back, if the one that the game has just written may not stand.
    fn check_games_serverinfo(&mut self) {
        let state = self.machine.state();
        if let Err(refusal) = vet_serverinfo(&state.cvars, state.configstrings.get(SERVERINFO)) {
            self.refuse_game(&refusal);
            self.rebuild_info_strings();
        }
    }

    pub(crate) fn refuse_game(&mut self, refusal: &Refusal) {
        self.machine.context(Author::GAME).refuse(refusal);
    }

    /// Drops a client, even if the game faults on hearing of it.
    pub(crate) fn drop_client(&mut self, client: ClientNum, reason: &[u8]) {
        let drop = |tell_game| Input::Drop { client, reason: reason.into(), tell_game };
        if !self.is_playing() || self.step(drop(true)).is_none() {
            self.step(drop(false));
        }
    }

    /// Whether there is a game that is being run.
    pub(crate) fn is_playing(&self) -> bool {
        self.level.as_ref().is_some_and(|level| !level.is_stopped)
    }

    /// Whether it is also well enough for clients' input.
    pub(crate) fn takes_input(&self) -> bool {
        self.is_playing() && !self.ladder.is_failing()
    }

    /// Logs a fault with its backtrace, and asks for the file that reproduces it to be kept.
    pub(crate) fn report_fault(&mut self, incident: Incident, consequence: &str) {
        let report = incident.report();
        self.ladder.note_report(&report);
        self.machine.output().error(Source::Fault, report);
        if !self.machine.is_lost() {
            self.machine.output().info(Source::Fault, format_args!("fault: the call is undone; {consequence}"));
        }
        let quota = FAULT_QUOTA_MIB.get(self.machine.cvars()) << 20;
        let (Some(folder), 1..) = (self.host_folder(), quota) else { return };
        match incident.reproduction {
            Reproduction::Journal(journal) => {
                self.events.push_back(Event::Fault { journal, folder: folder.join("faults"), quota })
            }
            Reproduction::NoRoom => self
                .machine
                .output()
                .error(Source::Fault, "fault: no file is kept for it, since there is no memory to spare"),
            Reproduction::Impossible => {}
        }
    }

    /// The [ladder](crate::faults)'s first rung. The others wait for the end of the frame.
    fn handle_fault(&mut self, incident: Incident) {
        let sender = if let Step::Input(input) = &incident.step { input.sender() } else { None };
        if matches!(incident.step, Step::Input(Input::Frame(_) | Input::BotFrame)) {
            self.ladder.note_frame_fault(self.level_time());
        }
        self.report_fault(incident, "going on without that input");
        let Some(client) = sender else { return };
        let people: Vec<_> = self.machine.state().slots.people().collect();
        if self.ladder.blames_client(client, &people, self.modules.is_on_probation(self.now), self.now) {
            let line = format_args!("fault: the input of client {client} keeps faulting, so it is dropped");
            self.machine.output().error(Source::Fault, line);
            self.drop_client(client, b"was dropped because its input keeps faulting the game");
        }
    }

    /// Takes the ladder's further rungs, if undoing was not enough.
    pub(crate) fn climb_ladder(&mut self) {
        if !self.ladder.is_failing() && !self.machine.is_lost() {
            return;
        }
        self.ladder.forget_faults();
        // What it has queued would set the same faults off again, or start a game that is stopped.
        self.buffer.discard(|from| from.starter == Author::GAME);
        if self.go_back_after_faults() {
            return;
        }
        while let Some(module) = self.module().cloned() {
            if !self.ladder.may_restart(self.now) {
                return self.stop_game();
            }
            let line = "fault: it keeps faulting; restarting the map with everyone connected";
            self.machine.output().error(Source::Fault, line);
            match self.restart_map(module) {
                Ok(()) => return,
                Err(cause) => self.machine.output().error(Source::Map, cause),
            }
        }
    }

    fn stop_game(&mut self) {
        let line = "fault: three restarts in a minute; the game is stopped. Mend it with: swap FILE";
        self.machine.output().error(Source::Fault, line);
        if let Some(level) = &mut self.level {
            level.is_stopped = true;
        }
        self.send_command(None, b"print \"The game has stopped on an error, and waits for the operator.\n\"");
    }
}
