//! Finishing a word that the operator has begun.

use bstr::ByteSlice;
use fragbox_abi::command::{CommandFlags, Parameter};
use fragbox_console::ModuleName;
use fragbox_hosting::disk::PLUGINS_FOLDER;
use fragbox_hosting::text::without_colours;
use fragbox_machine::registry::{Command, Registry};

use super::table::names;
use crate::Server;

/// The modules' commands for the operator, as they are typed.
pub fn registered(registry: &Registry) -> impl Iterator<Item = (String, &Command)> {
    let for_operator = registry.commands().filter(|(_, command)| command.flags.contains(CommandFlags::OPERATOR));
    for_operator.flat_map(|(owner, command)| {
        let name = command.usage().name();
        let is_games = owner == ModuleName::GAME;
        let bare = (is_games || command.flags.contains(CommandFlags::BARE)).then(|| name.to_owned());
        bare.into_iter().chain((!is_games).then(|| format!("!{name}"))).map(move |name| (name, command))
    })
}

pub fn completions(server: &Server, line: &str) -> (usize, Vec<String>) {
    let command = line.rsplit(';').next().unwrap_or(line);
    let begun = command.rsplit(' ').next().unwrap_or(command);
    let before = command[..command.len() - begun.len()].to_ascii_lowercase();
    let content = server.machine.content();
    let cvars = || server.machine.cvars().iter().map(|cvar| cvar.name.to_string());
    let registry = &server.machine.state().registry;
    let maps =
        || content.list("maps", ".bsp").iter().map(|name| name[..name.len() - ".bsp".len()].to_owned()).collect();
    let players = || {
        let slots = server.machine.state().slots.taken();
        slots.map(|(_, slot)| without_colours(slot.name()).as_bstr().to_string()).collect()
    };
    let plugins = || server.plugins.iter().map(|plugin| plugin.name.to_string());
    let mut found: Vec<String> = match before.trim() {
        "" => names().map(str::to_owned).chain(registered(registry).map(|(name, _)| name)).chain(cvars()).collect(),
        "plugin" => ["load", "unload", "rollback", "grant", "revoke", "limit"].map(str::to_owned).into(),
        "plugin load" => {
            let own = content.list(PLUGINS_FOLDER, ".wasm").into_iter().map(|name| name.replace(".wasm", ""));
            own.chain(server.plugins.shipped().map(str::to_owned)).collect()
        }
        "plugins" | "plugin unload" | "plugin rollback" | "plugin grant" | "plugin revoke" | "plugin limit" => {
            plugins().collect()
        }
        "set" | "seta" | "sets" | "setu" | "unset" | "toggle" | "reset" | "print" | "vstr" => cvars().collect(),
        "map" | "devmap" | "spmap" | "spdevmap" | "map_next" | "map_now" => maps(),
        "exec" | "execq" => {
            let folder = &begun[..begun.rfind('/').map_or(0, |slash| slash + 1)];
            content.list(folder, ".cfg").iter().map(|name| format!("{folder}{name}")).collect()
        }
        "kick" | "dumpuser" | "sayto" | "startserverdemo" | "stopserverdemo" => players(),
        given => {
            let mut given = given.split_ascii_whitespace();
            let command = given.next().and_then(|verb| registered(registry).find(|(name, _)| name == verb));
            match command.and_then(|(_, command)| command.usage().parameters().nth(given.count())) {
                Some(Parameter { name: "PLAYER", .. }) => players(),
                Some(Parameter { name: "MAP", .. }) => maps(),
                parameter => parameter.and_then(Parameter::choices).into_iter().flatten().map(str::to_owned).collect(),
            }
        }
    };
    let folded = begun.trim_start_matches('"').to_ascii_lowercase();
    // Players and modules choose some of these, and must not type for the operator.
    let is_plain = |word: &str| word.bytes().all(|byte| (b' '..=b'~').contains(&byte) && byte != b'"');
    found.retain(|word| is_plain(word) && word.to_ascii_lowercase().starts_with(&folded));
    found.sort_by_cached_key(|word| word.to_ascii_lowercase());
    found.dedup();
    let needs_quotes = |word: &str| word.contains([' ', ';']) || word.contains("//") || word.contains("/*");
    let quoted = |word: String| if needs_quotes(&word) { format!("\"{word}\"") } else { word };
    (line.len() - begun.len(), found.into_iter().map(quoted).collect())
}
