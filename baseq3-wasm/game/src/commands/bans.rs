//! Keeping addresses out. The list is the cvar `g_banIPs`, so that it is archived and can be set in a cfg.

use std::fmt;

use fragbox_guest::cvar;

use super::{Outcome, Refusal};
use crate::prelude::*;

/// An IPv4 address of which any part may be `*` or left off.
#[derive(Clone, Copy, PartialEq)]
struct Mask([Option<u8>; 4]);

impl Mask {
    fn parse(text: &str) -> Result<Self, Refusal> {
        let bad = || Refusal::BadAddress(text.to_owned());
        let mut parts = [None; 4];
        for (index, part) in text.split('.').enumerate() {
            *parts.get_mut(index).ok_or_else(bad)? =
                if part == "*" { None } else { Some(part.parse().map_err(|_| bad())?) };
        }
        Ok(Self(parts))
    }

    fn covers(self, address: Self) -> bool {
        self.0.iter().zip(address.0).all(|(wanted, part)| wanted.is_none() || *wanted == part)
    }
}

impl fmt::Display for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.map(|part| part.map_or("*".to_owned(), |part| part.to_string())).join("."))
    }
}

fn listed() -> Vec<Mask> {
    let mut masks = Vec::new();
    for word in cvar::text("g_banIPs").split_ascii_whitespace() {
        match Mask::parse(word) {
            Ok(mask) => masks.push(mask),
            Err(_) => fragbox_guest::log!("^3warning: g_banIPs: {word} is no address, and is left out"),
        }
    }
    masks
}

fn store(masks: &[Mask]) {
    cvar::set("g_banIPs", masks.iter().map(|mask| format!("{mask} ")).collect::<String>());
}

impl Game {
    /// Whether the list keeps out the `ip` of a userinfo.
    #[doc(alias = "G_FilterPacket")]
    pub(crate) fn is_banned(&self, ip: &str) -> bool {
        let address = Mask::parse(ip.split(':').next().unwrap_or_default());
        let is_listed = address.is_ok_and(|address| listed().iter().any(|mask| mask.covers(address)));
        ip != "localhost" && is_listed == self.settings.filter_bans.get()
    }
}

pub(super) fn add(words: &Words) -> Outcome {
    let mask = Mask::parse(words.get(1).ok_or(Refusal::Usage("Usage: addip <ip-mask>"))?)?;
    let mut masks = listed();
    if !masks.contains(&mask) {
        masks.push(mask);
        store(&masks);
    }
    Ok(())
}

pub(super) fn remove(words: &Words) -> Outcome {
    let mask = Mask::parse(words.get(1).ok_or(Refusal::Usage("Usage: removeip <ip-mask>"))?)?;
    let mut masks = listed();
    let index = masks.iter().position(|&other| other == mask);
    masks.remove(index.ok_or_else(|| Refusal::NotListed(words.word(1).to_owned()))?);
    store(&masks);
    fragbox_guest::log!("Removed.");
    Ok(())
}

pub(super) fn list() {
    for mask in listed().iter() {
        fragbox_guest::log!("{mask}");
    }
}
