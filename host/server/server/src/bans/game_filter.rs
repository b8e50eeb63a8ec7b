//! What the game's own ban list, which `addip` fills, means for IPv6.
//!
//! Most players have an address of each kind, and nothing ties the two together. So a list of IPv4 addresses keeps
//! nobody out while IPv6 is open, and old games even read an IPv6 address as some unrelated IPv4 one.

use bstr::ByteSlice;
use fragbox_console::Cvars;

use crate::settings::{GAME_BANS, GAME_BANS_KEEP_OUT, NET_ENABLED};

const IPV4_ENABLED: i32 = 1;

/// Whether the list can only be enforced by having everyone connect over IPv4.
pub fn needs_ipv4(cvars: &Cvars) -> bool {
    let has_ipv4 = NET_ENABLED.get(cvars) & IPV4_ENABLED != 0;
    let lists_the_banned = GAME_BANS_KEEP_OUT.cvar(cvars).is_none() || GAME_BANS_KEEP_OUT.get(cvars);
    has_ipv4 && is_open_to_ipv6(GAME_BANS.get(cvars), lists_the_banned)
}

fn is_open_to_ipv6(list: &[u8], lists_the_banned: bool) -> bool {
    let is_ipv6 = |mask: &[u8]| mask.contains(&b':');
    let masks = || list.fields_with(char::is_whitespace);
    let has_ipv4 = masks().any(|mask| !is_ipv6(mask));
    // A list of the only ones let in is safe with a game that knows IPv6, as it must if the list names some.
    has_ipv4 && (lists_the_banned || !masks().any(is_ipv6))
}

/// The engine's command to run in the place of an `addip` or `removeip` that an old game would misread.
pub fn engine_command_for(verb: &[u8], address: &[u8]) -> Option<String> {
    let verb = match verb.to_ascii_lowercase().as_slice() {
        b"addip" => "banaddr",
        b"removeip" => "bandel",
        _ => return None,
    };
    let text = address.to_str().ok()?;
    let range = super::parse_range(text).filter(|range| range.addr().is_ipv6())?;
    let range = if text.contains('/') { range } else { super::owned_range(range.addr()) };
    Some(format!("{verb} {range}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_ipv4_entries_close_ipv6() {
        let cases = [
            (" ", true, false),
            ("10.*.*.* ", true, true),
            ("2001:db8::/64 ", true, false),
            ("10.*.*.* 2001:db8::/64 ", true, true),
            ("10.*.*.* ", false, true),
            ("10.*.*.* 2001:db8::/64 ", false, false),
        ];
        for (list, lists_the_banned, is_open) in cases {
            assert_eq!(is_open_to_ipv6(list.as_bytes(), lists_the_banned), is_open, "{list}");
        }
    }

    #[test]
    fn an_ipv6_address_goes_to_the_engines_list() {
        assert_eq!(engine_command_for(b"AddIP", b"2001:db8::7").unwrap(), "banaddr 2001:db8::/64");
        assert_eq!(engine_command_for(b"removeip", b"2001:db8::/32").unwrap(), "bandel 2001:db8::/32");
        assert_eq!(engine_command_for(b"addip", b"10.0.0.1"), None);
    }
}
