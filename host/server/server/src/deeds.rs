//! What modules have asked for that takes a step of its own, and their requests to endpoints.
//!
//! Deeds wait for the console's turn. A kick in the middle of a connect or of a map's load would pull a slot from under it.

use std::collections::VecDeque;
use std::fmt::Display;
use std::time::Duration;

use fragbox_abi::ClientNum;
use fragbox_abi::plugin::Right;
use fragbox_console::{ModuleName, Source};
use fragbox_machine::{Answer, Input, Request, Step};
use fragbox_sandbox::Rights;

use crate::{BadEndpoint, Endpoint, Event, Module, Response, Server, TableName, Ticket};

/// Oldest first. The budget of each module bounds them.
#[derive(Default)]
pub(crate) struct Deeds(VecDeque<(ModuleName, Input)>);

impl Deeds {
    pub fn push(&mut self, from: ModuleName, input: Input) {
        self.0.push_back((from, input));
    }

    /// Somebody else may be about to get the slot.
    pub fn forget_client(&mut self, client: ClientNum) {
        self.0.retain(|(_, input)| input.target() != Some(client));
    }

    fn forget_module(&mut self, module: ModuleName) {
        self.0.retain(|(from, _)| *from != module);
    }
}

impl Server {
    /// Those that these lead to wait for the next time.
    pub(crate) fn run_deeds(&mut self) {
        for _ in 0..self.deeds.0.len() {
            let Some((from, input)) = self.deeds.0.pop_front() else { break };
            let is_there = |client| self.machine.state().slots[client].is_taken();
            match input {
                _ if !input.target().is_none_or(is_there) => {}
                Input::Drop { client, reason, .. } => self.drop_client(client, &reason),
                _ if !self.is_playing() => {}
                input => match self.apply(Step::Input(input)) {
                    Err(incident) if from != ModuleName::GAME => {
                        self.report_fault(*incident, &format!("going on without what the plugin {from} asked for"));
                        self.strike_plugin(from);
                    }
                    outcome => _ = self.follow_up(outcome),
                },
            }
        }
    }

    /// For when a module's memory has gone. Nothing that it has set going is to reach the next of its name.
    pub(crate) fn forget_deeds_of(&mut self, module: ModuleName) {
        self.deeds.forget_module(module);
        self.endpoints.forget(module);
    }

    pub(crate) fn send_request(&mut self, request: Request) {
        let (from, id) = (request.from, request.id);
        match self.endpoints.send(request) {
            Ok(outgoing) => self.events.push_back(Event::Request(outgoing)),
            Err(why) => self.deeds.push(from, Input::Answer(Box::new(Answer::failure(from, id, why)))),
        }
    }

    /// Takes what came of an [`Event::Request`]. The module is shown the cause of a failure.
    pub fn handle_answer(&mut self, now: Duration, ticket: Ticket, outcome: Result<Response, impl Display>) {
        self.advance_to(now);
        if let Some(answer) = self.endpoints.answer(ticket, outcome) {
            self.deeds.push(answer.to, Input::Answer(Box::new(answer)));
            self.run_commands();
        }
    }

    /// Defines an endpoint, or with `None` removes it.
    pub fn define_endpoint(&mut self, name: &str, endpoint: Option<Endpoint>) -> Result<(), BadEndpoint> {
        for secret in endpoint.iter().flat_map(Endpoint::secrets) {
            self.machine.add_secret(secret.as_bytes());
        }
        self.endpoints.define(name, endpoint)
    }

    /// Gives a game its store, if it uses one.
    pub(crate) fn open_games_store(&mut self, game: &Module) {
        if game.program.info().wants_store() {
            match self.stores.open(&self.games_table()) {
                Ok(table) => self.machine.set_games_table(table),
                Err(cause) => self.machine.output().warn(Source::Files, format_args!("the game has no store: {cause}")),
            }
        }
    }

    pub(crate) fn games_table(&self) -> TableName {
        let rights = Rights::usual(ModuleName::GAME);
        let is_shared = rights.may(self.machine.cvars(), Right::SharedStore).is_ok();
        TableName { folder: self.host_folder(), owner: ModuleName::GAME.to_string(), is_shared }
    }
}
