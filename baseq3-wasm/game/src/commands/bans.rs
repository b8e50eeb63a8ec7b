//! Keeping addresses out. The list is the cvar `g_banIPs`, so that it is archived and can be set in a cfg.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use fragbox_guest::cvar;

use super::{Handled, Refusal};
use crate::prelude::*;

/// The most that a cvar holds.
const MAX_LIST_BYTES: usize = 4095;
/// Whoever has one IPv6 address has all those that share this many bits with it.
const OWNED_PREFIX: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
enum Mask {
    /// Any part may be `*` or left off.
    V4([Option<u8>; 4]),
    /// `ADDRESS` or `ADDRESS/PREFIX`. The bits beyond the prefix are zero.
    V6 { network: Ipv6Addr, prefix: u32 },
}

fn network_of(address: Ipv6Addr, prefix: u32) -> Ipv6Addr {
    Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << (128 - prefix)))
}

impl Mask {
    fn parse(text: &str) -> Result<Self, Refusal> {
        let mask = if text.contains(':') { Self::parse_v6(text) } else { Self::parse_v4(text) };
        mask.ok_or_else(|| Refusal::BadAddress(text.to_owned()))
    }

    fn parse_v4(text: &str) -> Option<Self> {
        let mut parts = [None; 4];
        for (index, part) in text.split('.').enumerate() {
            *parts.get_mut(index)? = if part == "*" { None } else { Some(part.parse().ok()?) };
        }
        Some(Self::V4(parts))
    }

    fn parse_v6(text: &str) -> Option<Self> {
        let (address, prefix) = match text.split_once('/') {
            Some((address, prefix)) => (address, prefix.parse().ok().filter(|bits| (1..=128).contains(bits))?),
            None => (text, OWNED_PREFIX),
        };
        Some(match parse_address(address)? {
            IpAddr::V4(address) => Self::V4(address.octets().map(Some)),
            IpAddr::V6(address) => Self::V6 { network: network_of(address, prefix), prefix },
        })
    }

    fn covers(self, address: IpAddr) -> bool {
        match (self, address) {
            (Self::V4(parts), IpAddr::V4(address)) => {
                parts.iter().zip(address.octets()).all(|(wanted, part)| wanted.is_none_or(|wanted| wanted == part))
            }
            (Self::V6 { network, prefix }, IpAddr::V6(address)) => network_of(address, prefix) == network,
            _ => false,
        }
    }
}

impl fmt::Display for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::V4(parts) => {
                f.write_str(&parts.map(|part| part.map_or("*".to_owned(), |part| part.to_string())).join("."))
            }
            Self::V6 { network, prefix } => write!(f, "{network}/{prefix}"),
        }
    }
}

/// With or without a port, as a userinfo or `status` gives it.
fn parse_address(text: &str) -> Option<IpAddr> {
    let plain = text.trim_matches(['[', ']']).parse::<IpAddr>();
    let address = plain.or_else(|_| text.parse::<SocketAddr>().map(|with_port| with_port.ip()));
    address.ok().map(|address| address.to_canonical())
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

fn store(masks: &[Mask]) -> Handled {
    let list: String = masks.iter().map(|mask| format!("{mask} ")).collect();
    if list.len() > MAX_LIST_BYTES {
        return Err(Refusal::BanListFull);
    }
    cvar::set("g_banIPs", list);
    Ok(())
}

impl Game {
    /// Whether the list keeps out the `ip` of a userinfo.
    #[doc(alias = "G_FilterPacket")]
    pub(crate) fn is_banned(&self, ip: &str) -> bool {
        let is_listed = parse_address(ip).is_some_and(|address| listed().iter().any(|mask| mask.covers(address)));
        ip != "localhost" && is_listed == self.settings.filter_bans.get()
    }
}

pub(super) fn add(words: &Words) -> Handled {
    let mask = Mask::parse(words.get(1).ok_or(Refusal::Usage("Usage: addip <ip-mask>"))?)?;
    let mut masks = listed();
    if !masks.contains(&mask) {
        masks.push(mask);
        store(&masks)?;
    }
    Ok(())
}

pub(super) fn remove(words: &Words) -> Handled {
    let mask = Mask::parse(words.get(1).ok_or(Refusal::Usage("Usage: removeip <ip-mask>"))?)?;
    let mut masks = listed();
    let index = masks.iter().position(|&other| other == mask);
    masks.remove(index.ok_or_else(|| Refusal::NotListed(words.word(1).to_owned()))?);
    store(&masks)?;
    fragbox_guest::log!("Removed.");
    Ok(())
}

pub(super) fn list() {
    for mask in listed().iter() {
        fragbox_guest::log!("{mask}");
    }
}
