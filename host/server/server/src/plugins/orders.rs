//! Loading, swapping and unloading plugins in a running match.

use std::path::PathBuf;
use std::time::Duration;

use fragbox_abi::plugin::Right;
use fragbox_console::{ModuleName, Source};
use fragbox_hosting::{Choice, Workshop};
use fragbox_machine::{Companion, Reply, Step};

use super::kept::Kept;
use super::{Loaded, PluginError, PluginJob, PluginOrder, PluginSource, PreparedPlugin, Terms, asked_for, secrets};
use crate::startup::Phase;
use crate::swap::{Asker, Compiled, Product};
use crate::{CompileJob, Event, Server};

const MAX_COMPILING: usize = 64;

/// What an order has done, in the line that is logged.
type Outcome = Result<String, PluginError>;

impl Server {
    /// The slow half of an order. Run it on another thread, and give the result to [`Server::load_plugin`].
    pub fn plugin_job(&self, order: PluginOrder) -> PluginJob {
        let plugins = &self.plugins;
        let versions = plugins.iter().flat_map(|plugin| plugin.previous.iter().chain([&plugin.version]));
        let loaded = versions.map(|version| version.module.clone()).collect();
        let shares = |terms: &Terms| terms.rights(&[]).iter().any(|right| right == Right::SharedStore.name());
        PluginJob {
            order,
            workshop: Workshop { finder: plugins.finder.clone(), content: self.machine.content().clone(), loaded },
            stores: self.stores.clone(),
            folder: self.host_folder(),
            sharing: plugins.terms.iter().filter(|(_, terms)| shares(terms)).map(|(name, _)| *name).collect(),
        }
    }

    /// Starts a plugin, or swaps the one of its name. With no map running, it waits for the next. Either outcome is logged.
    pub fn load_plugin(&mut self, now: Duration, prepared: Result<PreparedPlugin, PluginError>) -> Outcome {
        self.advance_to(now);
        self.take_prepared(prepared)
    }

    /// Both halves of an order, by way of an [`Event::Compile`]. The outcome is only logged.
    pub fn order_plugin(&mut self, order: PluginOrder) {
        self.request_plugin(order, Asker::Host);
    }

    /// Either outcome is logged.
    pub fn unload_plugin(&mut self, name: &str) -> Outcome {
        let waiting = self.plugins.waiting_for_map.extract_if(.., |prepared| prepared.name.as_str() == name).count();
        let outcome = match self.plugins.named(name).map(|plugin| plugin.name) {
            Ok(name) => {
                self.unseat(name);
                Ok(())
            }
            Err(_) if waiting > 0 => Ok(()),
            Err(cause) => {
                // Its upload may be one that would not start.
                if let Ok(name) = name.parse() {
                    self.store_plugin_upload(name);
                }
                Err(cause)
            }
        };
        self.log_plugin(outcome.map(|()| format!("unloaded the plugin {name}")))
    }

    /// Swaps a plugin to the version that it had before. Either outcome is logged.
    pub fn roll_back_plugin(&mut self, name: &str) -> Outcome {
        let outcome = self.plugins.named(name).cloned().and_then(|plugin| {
            let version = plugin.previous.clone().ok_or(PluginError::NoPrevious(plugin.name))?;
            self.seat(Loaded { previous: Some(plugin.version.clone()), version, ..plugin }, false)
        });
        self.log_plugin(outcome)
    }

    pub fn plugin_terms(&self, name: ModuleName) -> Terms {
        self.plugins.terms(name)
    }

    /// They count at once, but for a shared store, which counts from its next load. A plugin that cannot go on under them is
    /// unloaded.
    pub fn set_plugin_terms(&mut self, name: ModuleName, terms: Terms) {
        if self.plugins.terms(name) == terms {
            return;
        }
        self.plugins.terms.insert(name, terms);
        if let Some(plugin) = self.plugins.get(name).cloned()
            && let Err(cause) = self.seat(plugin, false)
        {
            self.machine.output().error(Source::Swap, format_args!("{cause}; so it is unloaded"));
            self.unseat(name);
        }
    }

    /// The files on disk that the plugins were loaded from, for whoever watches them. Each comes with the plugin's name.
    pub fn plugin_files(&self) -> Vec<(ModuleName, PathBuf)> {
        let file = |choice: &Choice| self.plugins.finder.file_on_disk(self.machine.content(), choice);
        self.plugins.iter().filter_map(|plugin| Some((plugin.name, file(plugin.version.choice.as_ref()?)?))).collect()
    }

    pub(crate) fn request_plugin(&mut self, order: PluginOrder, asker: Asker) {
        let job = self.plugin_job(order);
        // Nobody is playing yet, and a ban must be in force before anyone is.
        if self.level.is_none() || !matches!(self.phase, Phase::Running) {
            _ = self.take_prepared(job.run());
        } else if self.plugins.compiling == MAX_COMPILING {
            _ = self.log_plugin(Err(PluginError::Busy(MAX_COMPILING)));
        } else {
            self.plugins.compiling += 1;
            self.plugins.holding_console += usize::from(asker == Asker::Console);
            self.pass.reply_later = matches!(asker, Asker::Rcon(_));
            let job = CompileJob::new(move || Compiled(Product::Plugin(asker, job.run())));
            self.events.push_back(Event::Compile(job));
        }
    }

    pub(crate) fn take_compiled_plugin(&mut self, asker: Asker, prepared: Result<PreparedPlugin, PluginError>) {
        self.plugins.compiling -= 1;
        self.plugins.holding_console -= usize::from(asker == Asker::Console);
        let outcome = self.take_prepared(prepared);
        if let Asker::Rcon(address) = asker {
            let line = outcome.unwrap_or_else(|cause| format!("plugin refused: {cause}"));
            self.net.outbox.print(address, format!("{line}\n").as_bytes());
        }
    }

    pub(crate) fn log_plugin(&mut self, outcome: Outcome) -> Outcome {
        match &outcome {
            Ok(news) => self.machine.output().info(Source::Swap, news),
            Err(cause) => self.machine.output().error(Source::Swap, format_args!("plugin refused: {cause}")),
        }
        outcome
    }

    fn take_prepared(&mut self, prepared: Result<PreparedPlugin, PluginError>) -> Outcome {
        let outcome = prepared.and_then(|prepared| {
            if self.level.is_some() {
                return self.install_plugin(prepared);
            }
            let news = format!("the plugin {} will start with the next map", prepared.name);
            match self.plugins.waiting_for_map.iter_mut().find(|earlier| earlier.name == prepared.name) {
                Some(earlier) => *earlier = prepared,
                None => self.plugins.waiting_for_map.push(prepared),
            }
            Ok(news)
        });
        self.log_plugin(outcome)
    }

    fn install_plugin(&mut self, prepared: PreparedPlugin) -> Outcome {
        let PreparedPlugin { name, mut version, is_trusted, starts_afresh, tables } = prepared;
        if let Some(upload) = &mut version.upload {
            if let Some(old) = self.plugins.get(name) {
                upload.take_place_of(&old.version);
                version.choice = old.version.choice.clone();
            }
            if is_trusted {
                upload.trusted.extend_from_slice(asked_for(&version.module));
            }
            upload.trusted.sort();
            upload.trusted.dedup();
        }
        let terms_before = self.plugins.terms(name);
        if is_trusted {
            let terms = self.plugins.terms.entry(name).or_default();
            for right in asked_for(&version.module) {
                // What is no right gives nothing, and `seat` says so.
                _ = terms.grant(right);
            }
        }
        let (table, hosts_table) = tables.map(|[own, hosts]| (own, hosts)).unzip();
        let fresh = blake3::hash(&[(); 8].map(|()| self.random.draw().to_le_bytes()).concat());
        let key = secrets::key_for(name, hosts_table.as_ref(), fresh);
        let old = self.plugins.get(name);
        // Loading the same code again must not lose the way back.
        let previous = old.and_then(|old| {
            let is_same = old.version.module.hash() == version.module.hash() && old.previous.is_some();
            if is_same { old.previous.clone() } else { Some(old.version.clone()) }
        });
        let table = table.or_else(|| old?.table.clone());
        let key = old.filter(|_| hosts_table.is_none()).map_or(key, |old| old.key);
        let faults = old.map_or(0, |old| old.faults);
        let plugin = Loaded { name, version, previous, rights: Vec::new(), table, key, faults, lack: None };
        let outcome = self.seat(plugin, starts_afresh);
        if outcome.is_err() {
            self.plugins.terms.insert(name, terms_before);
        }
        outcome
    }

    /// Makes this the plugin of its name. If that fails, the one that is there plays on.
    fn seat(&mut self, plugin: Loaded, starts_afresh: bool) -> Outcome {
        let (name, module) = (plugin.name, plugin.version.module.clone());
        let old = self.plugins.get(name).map(|old| old.version.module.swaps_live());
        let is_live = !starts_afresh && old == Some(true) && module.swaps_live();
        let rights = self.plugins.rights_of(name, &module);
        let companion = Companion {
            name,
            module: module.clone(),
            rights: rights.clone(),
            limits: self.plugins.terms(name).limits,
            table: plugin.table.clone(),
            starts_afresh: !is_live,
        };
        match self.apply(Step::Add(Box::new(companion))) {
            Ok(Reply::Done) => {}
            Ok(Reply::Refused(reason)) => return Err(PluginError::Refused { name, reason: reason.to_string() }),
            Err(incident) => {
                let fault = incident.fault.clone();
                self.report_fault(*incident, "the plugins stay as they were");
                return Err(PluginError::Fault { name, fault });
            }
        }
        let lacks = |right: &&String| !rights.iter().any(|had| had.eq_ignore_ascii_case(right));
        let lacking: Vec<_> = asked_for(&module).iter().filter(lacks).map(String::as_str).collect();
        let plugin = Loaded { rights, lack: None, ..plugin };
        match self.plugins.get_mut(name) {
            Some(place) => {
                let retired = std::mem::replace(place, plugin).previous;
                self.events.extend(retired.map(|version| Event::Retired(version.module)));
            }
            None => self.plugins.loaded.push(plugin),
        }
        if !is_live {
            self.forget_text_and_deeds_of(name);
        }
        self.ladder.forget_companion(name);
        self.deliver_effects();
        self.note_lacking_services();
        let what = format!("{} ({})", module.origin, module.hash());
        let mut news = match old {
            None => format!("loaded the plugin {name} from {what}"),
            Some(_) => {
                format!("swapped the plugin {name} to {what}, {}", if is_live { "live" } else { "from its start" })
            }
        };
        if !lacking.is_empty() {
            news +=
                &format!("; it asks for more rights, which this would give: plugin grant {name} {}", lacking.join(" "));
        }
        if let Some(warning) = self.plugins.uploads.store(name, &self.plugins.loaded, &*self.storage) {
            news += &format!("; warning: {warning}");
        }
        Ok(news)
    }

    fn store_plugin_upload(&mut self, name: ModuleName) {
        if let Some(warning) = self.plugins.uploads.store(name, &self.plugins.loaded, &*self.storage) {
            self.machine.output().warn(Source::Swap, warning);
        }
    }

    /// For when the match has its own plugins and a map, and nobody is playing yet. Only the first call does anything.
    pub(crate) fn start_kept_plugins(&mut self) {
        let plugins = &mut self.plugins;
        for Kept { name, file, rights } in plugins.uploads.take(&plugins.loaded, &plugins.finder, self.machine.output())
        {
            let terms_before = self.plugins.terms(name);
            let terms = self.plugins.terms.entry(name).or_default();
            for right in &rights {
                _ = terms.grant(right);
            }
            let order =
                PluginOrder { name: Some(name), starts_afresh: true, ..PluginOrder::new(PluginSource::Upload(file)) };
            let outcome = self.plugin_job(order).run().and_then(|mut prepared| {
                if let Some(upload) = &mut prepared.version.upload {
                    upload.trusted = rights;
                }
                Ok(self.install_plugin(prepared)?
                    + "; it was uploaded before this start, and runs until another is chosen")
            });
            if self.log_plugin(outcome).is_err() {
                self.plugins.terms.insert(name, terms_before);
            }
        }
    }

    fn unseat(&mut self, name: ModuleName) {
        self.remove_companion(name);
        let gone = self.plugins.loaded.extract_if(.., |plugin| plugin.name == name);
        let versions = gone.flat_map(|plugin| plugin.previous.into_iter().chain([plugin.version]));
        self.events.extend(versions.map(|version| Event::Retired(version.module)));
        self.store_plugin_upload(name);
        self.deliver_effects();
        self.note_lacking_services();
    }

    /// For a fault that a plugin is to answer for. One that keeps faulting goes back to its previous version, or else goes.
    pub(crate) fn strike_plugin(&mut self, name: ModuleName) {
        self.plugins.note_fault(name);
        let (true, Some(plugin)) = (self.ladder.gives_up_companion(name, self.now), self.plugins.get(name).cloned())
        else {
            return;
        };
        let is_other = |version: &super::Version| version.module.hash() != plugin.version.module.hash();
        if let Some(version) = plugin.previous.clone().filter(is_other) {
            let line = format_args!("fault: the plugin {name} keeps faulting; going back to {}", version.module.origin);
            self.machine.output().error(Source::Fault, line);
            let older = Loaded { version, previous: None, ..plugin };
            let outcome = self.seat(older.clone(), false).or_else(|_| self.seat(older, true));
            if self.log_plugin(outcome).is_ok() {
                return;
            }
        }
        self.machine
            .output()
            .error(Source::Fault, format_args!("fault: the plugin {name} keeps faulting, so it is unloaded"));
        self.unseat(name);
    }

    /// For when a map has loaded, ahead of its clients.
    pub(crate) fn start_waiting_plugins(&mut self) {
        // An upload came while the match was up, so it is later than any that was kept.
        let waiting = std::mem::take(&mut self.plugins.waiting_for_map);
        let (uploads, others): (Vec<_>, Vec<_>) = waiting.into_iter().partition(|it| it.version.upload.is_some());
        for prepared in others {
            _ = self.take_prepared(Ok(prepared));
        }
        if matches!(self.phase, Phase::Running) {
            self.start_kept_plugins();
        }
        for prepared in uploads {
            _ = self.take_prepared(Ok(prepared));
        }
    }

    /// For when a service may have come or gone. A plugin outlasts one, and takes it up again when it is back.
    pub(crate) fn note_lacking_services(&mut self) {
        let (state, output) = self.machine.state_and_output();
        for plugin in &mut self.plugins.loaded {
            let lack = state.registry.lack(plugin.name);
            if let Some(lack) = lack.as_ref().filter(|_| plugin.lack != lack) {
                output.warn(Source::Swap, format_args!("the plugin {} waits: {lack}", plugin.name));
            }
            plugin.lack = lack;
        }
    }
}
