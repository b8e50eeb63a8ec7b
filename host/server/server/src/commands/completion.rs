//! Finishing a word that the operator has begun.

use bstr::ByteSlice;
use fragbox_hosting::text::without_colours;

use super::table::names;
use crate::Server;

pub fn completions(server: &Server, line: &str) -> (usize, Vec<String>) {
    let command = line.rsplit(';').next().unwrap_or(line);
    let begun = command.rsplit(' ').next().unwrap_or(command);
    let before = command[..command.len() - begun.len()].to_ascii_lowercase();
    let content = server.machine.content();
    let cvars = || server.machine.cvars().iter().map(|cvar| cvar.name.to_string());
    let mut found: Vec<String> = match before.trim() {
        "" => names().map(str::to_owned).chain(cvars()).collect(),
        "set" | "seta" | "sets" | "setu" | "unset" | "toggle" | "reset" | "print" | "vstr" => cvars().collect(),
        "map" | "devmap" | "spmap" | "spdevmap" => {
            content.list("maps", ".bsp").iter().map(|name| name[..name.len() - ".bsp".len()].to_owned()).collect()
        }
        "exec" | "execq" => {
            let folder = &begun[..begun.rfind('/').map_or(0, |slash| slash + 1)];
            content.list(folder, ".cfg").iter().map(|name| format!("{folder}{name}")).collect()
        }
        "kick" | "dumpuser" | "sayto" | "startserverdemo" | "stopserverdemo" => {
            let slots = server.machine.state().slots.taken();
            slots.map(|(_, slot)| without_colours(slot.name()).as_bstr().to_string()).collect()
        }
        _ => Vec::new(),
    };
    let folded = begun.trim_start_matches('"').to_ascii_lowercase();
    // Players and modules choose some of these, and must not type for the operator.
    let is_plain = |word: &str| word.bytes().all(|byte| (b' '..=b'~').contains(&byte) && byte != b'"');
    found.retain(|word| is_plain(word) && word.to_ascii_lowercase().starts_with(&folded));
    found.sort_by_cached_key(|word| word.to_ascii_lowercase());
    let needs_quotes = |word: &str| word.contains([' ', ';']) || word.contains("//") || word.contains("/*");
    let quoted = |word: String| if needs_quotes(&word) { format!("\"{word}\"") } else { word };
    (line.len() - begun.len(), found.into_iter().map(quoted).collect())
}
