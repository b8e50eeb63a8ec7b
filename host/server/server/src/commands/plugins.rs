//! The commands for plugins and endpoints.

use std::time::Duration;

use bstr::ByteSlice;
use fragbox_abi::command::CommandFlags;
use fragbox_console::{ModuleName, Source};

use super::Invocation;
use crate::plugins::asked_for;
use crate::{BadEndpoint, Endpoint, PluginError, PluginOrder, PluginSource, Server, Terms};

const USAGE: &str = "usage: plugin load NAME|FILE [trust] [restart]
       plugin unload|rollback NAME
       plugin grant|revoke NAME RIGHT...
       plugin limit NAME time MS | memory MIB | store MIB";
const LONGEST_CALL_MS: u64 = 10_000;
const MOST_MIB: u64 = 4095;

fn texts(it: &Invocation) -> Vec<String> {
    it.words.iter().skip(1).map(|word| word.to_str_lossy().into_owned()).collect()
}

pub fn plugin(server: &mut Server, it: &Invocation) {
    let words = texts(it);
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let number = |word: &str, most: u64| word.parse().ok().filter(|number| (1..=most).contains(number));
    match words[..] {
        ["load", _, ref options @ ..] if options.iter().all(|option| ["trust", "restart"].contains(option)) => {
            load(server, it, options.contains(&"trust"), options.contains(&"restart"))
        }
        ["unload", name] => _ = server.unload_plugin(name),
        ["rollback", name] => _ = server.roll_back_plugin(name),
        ["grant", name, _, ..] => {
            change_terms(server, name, |terms| words[2..].iter().try_for_each(|it| terms.grant(it)))
        }
        ["revoke", name, _, ..] => {
            change_terms(server, name, |terms| words[2..].iter().try_for_each(|it| terms.revoke(it)))
        }
        ["limit", name, what @ ("time" | "memory" | "store"), amount] => {
            let most = if what == "time" { LONGEST_CALL_MS } else { MOST_MIB };
            let Some(amount) = number(amount, most) else {
                return server.say(format_args!("{what} is from 1 to {most}"));
            };
            change_terms(server, name, |Terms { limits, .. }| {
                match what {
                    "time" => limits.call_budget = Some(Duration::from_millis(amount)),
                    "memory" => limits.memory_limit = (amount << 20) as usize,
                    _ => limits.disk_quota = amount << 20,
                }
                Ok(())
            })
        }
        _ => server.say(USAGE),
    }
}

fn load(server: &mut Server, it: &Invocation, is_trusted: bool, starts_afresh: bool) {
    let mut path = it.words.word(2).to_path_lossy().into_owned();
    let is_its_own = server.plugin_files().iter().any(|(_, file)| *file == path);
    // A file on disk could be another match's.
    if server.is_confined && (is_trusted || (server.storage.is_file(&path) && !is_its_own)) {
        let deed = if is_trusted { "grants rights" } else { "loads a file from outside its search path" };
        _ = server.log_plugin(Err(PluginError::Confined(deed)));
        return;
    }
    // A plugin's name stands for the file that it came from.
    let mut name = None;
    if let Some((own, file)) = server.plugin_files().into_iter().find(|(name, _)| path.as_os_str() == name.as_str()) {
        name = Some(own);
        path = file;
    }
    server.request_plugin(PluginOrder { source: PluginSource::Named(path), name, is_trusted, starts_afresh }, it.asker);
}

fn change_terms(server: &mut Server, name: &str, change: impl FnOnce(&mut Terms) -> Result<(), PluginError>) {
    let changed = || {
        if server.is_confined {
            return Err(PluginError::Confined("sets rights and budgets"));
        }
        let name: ModuleName = name.parse().map_err(|_| PluginError::BadName(name.to_owned()))?;
        let mut terms = server.plugin_terms(name);
        change(&mut terms).map(|()| (name, terms))
    };
    match changed() {
        Ok((name, terms)) => server.set_plugin_terms(name, terms),
        Err(cause) => _ = server.log_plugin(Err(cause)),
    }
}

/// All of them in a line each, or one in full.
pub fn list(server: &mut Server, it: &Invocation) {
    let wanted = it.words.get(1);
    let overviews = server.plugin_overviews();
    let shown: Vec<_> = overviews.iter().filter(|plugin| wanted.is_none_or(|name| name == plugin.name)).collect();
    for plugin in &shown {
        let (name, version, module) = (&plugin.name, &plugin.version, &plugin.module);
        let state = plugin.waits_for.as_ref().map_or(String::new(), |lack| format!("; waiting, since {lack}"));
        let counts = format!("{} calls, {} faults", plugin.calls, plugin.faults);
        server.say(format_args!("{name} {version}: {} ({}), {counts}{state}", module.origin, module.hash));
    }
    match (wanted, shown.first().and_then(|plugin| plugin.name.parse().ok())) {
        (Some(_), Some(name)) => describe(server, name),
        (Some(name), None) => server.say(format_args!("no plugin {name:?} is loaded")),
        (None, _) => {
            for name in server.plugins.waiting().collect::<Vec<_>>() {
                server.say(format_args!("{name}: starts with the next map"));
            }
            let shipped: Vec<_> = server.plugins.shipped().collect();
            server.say(format_args!(
                "{} loaded; plugins NAME tells more. These ship: {}",
                shown.len(),
                shipped.join(" ")
            ));
        }
    }
}

fn describe(server: &mut Server, name: ModuleName) {
    let Some(plugin) = server.plugins.get(name).cloned() else { return };
    let previous = plugin.previous.map(|it| format!("{} ({})", it.module.origin, it.module.hash()));
    server.say(format_args!("previous: {}", previous.as_deref().unwrap_or("none")));
    let is_had = |right: &&String| plugin.rights.iter().any(|had| had.eq_ignore_ascii_case(right));
    let lacking = asked_for(&plugin.version.module).iter().filter(|right| !is_had(right));
    for (label, right) in
        plugin.rights.iter().map(|it| ("may", it)).chain(lacking.map(|it| ("asks to, and may not,", it)))
    {
        if let Some(meaning) = fragbox_abi::plugin::meaning(right) {
            server.say(format_args!("{label} {meaning} ({right})"));
        }
    }
    let (state, output) = server.machine.state_and_output();
    for (_, command) in state.registry.commands().filter(|(owner, _)| *owner == name) {
        let who = if command.flags.contains(CommandFlags::PLAYERS) { "" } else { " (operator)" };
        output.line(format_args!("!{}{who}: {}", command.usage(), command.help));
    }
    let usage = server.machine.usage(name).map(ToString::to_string).unwrap_or_default();
    server.say(format_args!("most used of each budget:\n{usage}"));
}

pub fn endpoint(server: &mut Server, it: &Invocation) {
    let words = texts(it);
    let [name, url, headers @ ..] = &words[..] else {
        let names: Vec<_> = server.endpoints.names().collect();
        let names = if names.is_empty() { "none".to_owned() } else { names.join(" ") };
        return server
            .say(format_args!("usage: endpoint NAME \"URL\" [\"HEADER: VALUE\"...] | NAME none\ndefined: {names}"));
    };
    if server.is_confined {
        return server.machine.output().error(Source::Settings, PluginError::Confined("defines endpoints"));
    }
    let header = |line: &String| {
        let (name, value) = line.split_once(':').ok_or(BadEndpoint::Header)?;
        Ok((name.trim().to_owned(), value.trim().to_owned()))
    };
    let endpoint = (url != "none").then(|| Endpoint::new(url, headers.iter().map(header).collect::<Result<_, _>>()?));
    if let Err(cause) = endpoint.transpose().and_then(|endpoint| server.define_endpoint(name, endpoint)) {
        server.machine.output().error(Source::Settings, format_args!("endpoint refused: {cause}"));
    }
}
