//! Plugins in a match, the modules' stores, and their requests.

use std::sync::Arc;

use fragbox_guest::plugin::PluginModule;
use fragbox_guest::{GameModule, native};
use fragbox_module::Program;
use fragbox_server::{Module, Outgoing, PluginOrder, PluginSource, Response, Stores, TableName};
use serde::de::DeserializeOwned;

use crate::{Host, Match};

impl Host {
    #[track_caller]
    pub(crate) fn load_plugin(&mut self, program: Arc<dyn Program>, is_trusted: bool) -> Result<(), String> {
        let origin = program.info().manifest.as_ref().map_or("", |manifest| &manifest.name).into();
        let order = PluginOrder { is_trusted, ..PluginOrder::new(PluginSource::Compiled(Module { program, origin })) };
        let prepared = self.server.plugin_job(order).run();
        if let Ok(prepared) = &prepared {
            let mut terms = self.server.plugin_terms(prepared.name);
            // As for the game: a test must not depend on the machine, and native code has no memory of its own to measure.
            terms.limits.call_budget = None;
            terms.limits.memory_limit = usize::MAX >> 8;
            self.server.set_plugin_terms(prepared.name, terms);
        }
        let outcome = self.server.load_plugin(self.now, prepared);
        self.settle();
        outcome.map(drop).map_err(|why| why.to_string())
    }
}

impl<G: GameModule> Match<G> {
    /// Loads what the `module()` of a plugin's `export!` gives, with the rights that it asks for. If one of its name is loaded,
    /// this is a live swap. Panics if it is refused.
    #[track_caller]
    pub fn load_plugin<P: PluginModule>(&mut self, plugin: native::Plugin<P>) {
        if let Err(why) = self.host.load_plugin(Arc::new(plugin), true) {
            panic!("the plugin was refused: {why}");
        }
    }

    /// The same with only the rights that `plugin grant` has given it. The error is the reason for refusing.
    #[track_caller]
    pub fn try_load_plugin<P: PluginModule>(&mut self, plugin: native::Plugin<P>) -> Result<(), String> {
        self.host.load_plugin(Arc::new(plugin), false)
    }

    /// A value in the store of a plugin, or of `game`.
    #[track_caller]
    pub fn stored<T: DeserializeOwned>(&self, module: &str, key: &str) -> Option<T> {
        let name = TableName { folder: None, owner: module.to_owned(), is_shared: false };
        let json = self.host.stores.open(&name).expect("it is in memory").rows().get(key)?;
        Some(serde_json::from_str(&json).expect("the value is of that type"))
    }

    /// The requests that modules have sent since this was last asked. Nothing leaves the test. An endpoint is defined at the
    /// [console](Match::console): `endpoint NAME "https://example.test"`.
    pub fn requests(&mut self) -> Vec<Outgoing> {
        std::mem::take(&mut self.host.requests)
    }

    /// Answers one of those.
    #[track_caller]
    pub fn answer(&mut self, request: &Outgoing, status: u16, body: &str) {
        self.finish_request(request, Ok(Response { status, body: body.into() }));
    }

    /// Has one of those fail, as when the endpoint is down.
    #[track_caller]
    pub fn fail(&mut self, request: &Outgoing) {
        self.finish_request(request, Err("it cannot be reached"));
    }

    #[track_caller]
    fn finish_request(&mut self, request: &Outgoing, outcome: Result<Response, &str>) {
        self.host.server.handle_answer(self.host.now, request.ticket, outcome);
        self.host.settle();
    }

    /// Moves Unix time on, with no play in between. Otherwise it stands still, from 0.
    pub fn skip_seconds(&mut self, seconds: i32) {
        self.host.unix_time.set(self.host.unix_time.get() + seconds);
    }
}
