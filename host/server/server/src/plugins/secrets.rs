//! Commands that take a secret. The host swaps it for a proof before it becomes part of a step, so no module, log, journal or
//! fault file holds it. A proof is a hash under a key that is in none of those, so it cannot be turned back or typed in.

use std::sync::Arc;

use bstr::BString;
use fragbox_abi::command::{MARK, SHORTEST_STRONG_SECRET, WEAK_PROOF};
use fragbox_console::ModuleName;
use fragbox_machine::registry::Order;
use fragbox_machine::store::{Changes, Table};

use super::Plugins;
use crate::TableName;

/// A plugin's key. It lasts if the `host`'s table does, and `fresh` is random.
pub(super) fn key_for(plugin: ModuleName, host: Option<&Arc<dyn Table>>, fresh: blake3::Hash) -> [u8; 32] {
    let kept = host.and_then(|table| table.rows().get(TableName::KEY_ROW));
    let root = kept.unwrap_or_else(|| {
        let root: Arc<str> = format!("\"{fresh}\"").into();
        if let Some(table) = host {
            table.commit(Changes::from([(TableName::KEY_ROW.to_owned(), Some(root.clone()))]));
        }
        root
    });
    blake3::hash(format!("{root} {plugin}").as_bytes()).into()
}

impl Plugins {
    /// The words that stand for a command with a secret, and that secret. `None` for any other command.
    pub fn conceal(&self, order: Order) -> Option<(Vec<BString>, BString)> {
        let Order { owner, mut words, secret_at, .. } = order;
        // Whoever leaves a word out has still typed the secret last.
        let start = secret_at?.min(words.len() - 1).max(1);
        let secret = BString::from(bstr::join(" ", words.split_off(start)));
        if !secret.is_empty() {
            let weakness = if secret.len() < SHORTEST_STRONG_SECRET { WEAK_PROOF } else { "" };
            let key = self.get(owner).map_or([0; 32], |plugin| plugin.key);
            words.push(format!("{weakness}{}", blake3::keyed_hash(&key, &secret)).into());
        }
        words[0].insert(0, MARK);
        Some((words, secret))
    }
}
