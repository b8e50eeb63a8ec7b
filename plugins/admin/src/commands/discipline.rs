//! Kicks, bans, mutes and warnings.

use fragbox_plugin::parse_guid;
use fragbox_plugin::prelude::*;

use super::{Order, folded};
use crate::accounts::Account;
use crate::identity::{Identity, guid_end};
use crate::sanctions::{Kind, Sanction, Sanctions, because};
use crate::span::Span;
use crate::{Admin, Visit};

/// For an admin without the flag [`BANS_FOR_GOOD`].
const LONGEST_BAN: Setting<&str> = Setting::new("admin_max_ban", "2w");
const MUTE_TIME: Setting<&str> = Setting::new("admin_mute_time", "30m");
/// How long a warning stands, and how long too many of them ban.
const WARNING_TIME: Setting<&str> = Setting::new("admin_warning_time", "1h");
/// With 0, warnings never ban.
const MAX_WARNINGS: Setting<i32> = Setting::new("admin_max_warnings", 3).within(0, 100);

const BANS_FOR_GOOD: char = '8';
const MAX_REASON_LETTERS: usize = 120;

pub fn register_settings(registry: &mut Registry<Admin>) {
    registry.setting(&LONGEST_BAN);
    registry.setting(&MUTE_TIME);
    registry.setting(&WARNING_TIME);
    registry.setting(&MAX_WARNINGS);
}

pub fn kick(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let (player, reason) = (order.target(admin, server)?, because(&shortened(order.text("REASON"))));
    order.announce(server, format_args!("kicked {player}{reason}"));
    server.kick(player, format_args!("was kicked{reason}"));
    Ok(())
}

pub fn ban(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let (time, reason) = time_and_reason(order);
    let length = match time {
        Some(time) => length(time)?,
        None => longest_allowed(admin, order)?,
    };
    check_length(admin, order, length)?;
    let (player, ban) = whom_to_ban(admin, server, order)?;
    let expires = length.map(|length| server.unix_time() + length.0);
    impose_ban(admin, server, order, player, Sanction { reason, expires, ..ban })
}

fn impose_ban(admin: &Admin, server: &mut Server, order: &Order, player: Option<Player>, mut ban: Sanction) -> Outcome {
    Sanctions::new(server, Kind::Ban).add(&mut ban)?;
    let terms = ban.terms(server.unix_time());
    server.announce(format_args!("^3!ban: ^7{}^7 banned {}^7 {terms}", ban.admin, ban.name));
    order.record(server, format_args!("banned {} ({}, ban {}) {terms}", ban.name, ban.identity, ban.number));
    if let Some(player) = player {
        server.kick(player, format_args!("was banned {terms}"));
    }
    admin.drop_the_banned(server);
    Ok(())
}

/// By an address, a GUID, a player, or else the name of one who has left.
fn whom_to_ban(admin: &Admin, server: &Server, order: &Order) -> Result<(Option<Player>, Sanction), Mistake> {
    let wanted = order.text("PLAYER");
    let given = Identity { guid: parse_guid(wanted), address: wanted.parse().ok() };
    if !given.is_empty() {
        let name = given.guid.as_deref().map_or("an address", guid_end).to_owned();
        return Ok((None, sanction(admin, order, name, given)?));
    }
    // A whole name is meant, even if it is also a part of the name of somebody who is here.
    let is_called_so = |name: &str| wanted.parse::<u8>().is_err() && folded(name) == folded(wanted);
    let is_here = server.players().iter().any(|player| is_called_so(&player.name()));
    let departed: Vec<_> = admin.departed.iter().filter(|visit| !is_here && is_called_so(&visit.name)).collect();
    match departed[..] {
        [] => sanction_player(admin, server, order).map(|(player, ban)| (Some(player), ban)),
        [Visit { name, identity, .. }] => Ok((None, sanction(admin, order, name.clone(), identity.clone())?)),
        _ => Err(format!("several have been called {wanted}; !namelog shows their addresses").into()),
    }
}

fn sanction_player(admin: &Admin, server: &Server, order: &Order) -> Result<(Player, Sanction), Mistake> {
    let player = order.target(admin, server)?;
    let visit = admin.visit(player).ok_or("that is a bot")?;
    Ok((player, sanction(admin, order, player.name(), visit.identity.clone())?))
}

fn sanction(admin: &Admin, order: &Order, name: String, mut identity: Identity) -> Result<Sanction, Mistake> {
    // The GUID may be a copy of a higher admin's, who is not to suffer for it.
    let is_protected = |guid: &mut String| Account::load(guid).is_some_and(|it| !order.may_act_on(&admin.config, &it));
    let was_protected = identity.guid.take_if(is_protected).is_some();
    match (identity.is_empty(), was_protected) {
        (true, true) => Err("that GUID's admin outranks you".into()),
        (true, false) => Err(format!("{name}^7 has neither a GUID nor an address to go by").into()),
        (false, _) => Ok(Sanction { name, identity, admin: order.givers_name(), ..Sanction::default() }),
    }
}

pub fn unban(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let ban = numbered_ban(admin, server, order)?;
    Sanctions::new(server, Kind::Ban).lift(&ban);
    order.announce(server, format_args!("lifted ban {}, of {}^7", ban.number, ban.name));
    Ok(())
}

pub fn adjust_ban(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let (mut ban, now) = (numbered_ban(admin, server, order)?, server.unix_time());
    let (time, reason) = time_and_reason(order);
    if let Some(time) = time {
        let length = match (time.split_at(1), ban.expires) {
            (("+" | "-", _), None) => return Err("that ban is for good; give it a time first".into()),
            (("+", shift), Some(expires)) => Some(Span(expires - now + span(shift)?.0)),
            (("-", shift), Some(expires)) => Some(Span(expires - now - span(shift)?.0)),
            _ => length(time)?,
        };
        check_length(admin, order, length)?;
        ban.expires = length.map(|length| now + length.0);
    }
    if !reason.is_empty() {
        ban.reason = reason;
    }
    Sanctions::new(server, Kind::Ban).save(&ban)?;
    order.announce(server, format_args!("changed ban {}, of {}^7, to be {}", ban.number, ban.name, ban.terms(now)));
    Ok(())
}

/// Nobody may change a ban that is longer than they could give.
fn numbered_ban(admin: &Admin, server: &Server, order: &Order) -> Result<Sanction, Mistake> {
    let ban = Sanctions::new(server, Kind::Ban)
        .numbered(order.get("NUMBER")?)
        .ok_or("there is no such ban; see !showbans")?;
    check_length(admin, order, ban.expires.map(|expires| Span(expires - server.unix_time())))?;
    Ok(ban)
}

pub fn mute(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let (time, reason) = time_and_reason(order);
    let length = match time {
        Some(time) => length(time)?,
        None => Some(setting(&MUTE_TIME)?),
    };
    check_length(admin, order, length)?;
    let (player, mute) = sanction_player(admin, server, order)?;
    let mut mute = Sanction { reason, expires: length.map(|length| server.unix_time() + length.0), ..mute };
    Sanctions::new(server, Kind::Mute).add(&mut mute)?;
    // Others who are here from the same address are left their voice.
    admin.visits.entry(player).and_modify(|visit| visit.may_be_muted = true);
    order.announce(server, format_args!("muted {player} {}", mute.terms(server.unix_time())));
    Ok(())
}

pub fn unmute(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let player = order.target(admin, server)?;
    if !admin.is_muted(server, player) {
        return Err(format!("{player} is not muted").into());
    } else if order.player == Some(player) {
        return Err("that is for another admin".into());
    }
    let mutes = Sanctions::new(server, Kind::Mute);
    for mute in mutes.on(&admin.visits[&player].identity) {
        mutes.lift(&mute);
    }
    order.announce(server, format_args!("unmuted {player}"));
    Ok(())
}

pub fn warn(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let (player, warning) = sanction_player(admin, server, order)?;
    let expires = Some(server.unix_time() + setting(&WARNING_TIME)?.0);
    let mut warning = Sanction { reason: shortened(order.text("REASON")), expires, ..warning };
    let warnings = Sanctions::new(server, Kind::Warning);
    warnings.add(&mut warning)?;
    let (count, reason) = (warnings.on(&warning.identity).len(), because(&warning.reason));
    server.centre_print(player, format_args!("^1Warning {count}^7\n{}", warning.reason));
    order.announce(server, format_args!("gave {player} warning {count}{reason}"));
    if (1..=count).contains(&(MAX_WARNINGS.get() as usize)) {
        let ban = Sanction { reason: format!("{count} warnings"), ..warning };
        impose_ban(admin, server, order, Some(player), ban)?;
    }
    Ok(())
}

/// A word that does not start as a time does is the reason's first.
fn time_and_reason<'a>(order: &'a Order) -> (Option<&'a str>, String) {
    let (first, rest) = (order.text("TIME"), order.text("REASON"));
    if first.starts_with(|letter: char| letter.is_ascii_digit() || "+-".contains(letter)) {
        (Some(first), shortened(rest))
    } else {
        (None, shortened(&format!("{first} {rest}")))
    }
}

fn shortened(reason: &str) -> String {
    reason.trim_ascii().chars().take(MAX_REASON_LETTERS).collect()
}

fn span(text: &str) -> Result<Span, Mistake> {
    text.parse().map_err(|why| format!("{why}").into())
}

/// `None` is for good, which is typed as 0.
fn length(text: &str) -> Result<Option<Span>, Mistake> {
    Ok(Some(span(text)?).filter(|length| length.0 > 0))
}

fn setting(setting: &Setting<&'static str>) -> Result<Span, Mistake> {
    span(&setting.get()).map_err(|why| format!("{}: {why}", setting.name()).into())
}

fn longest_allowed(admin: &Admin, order: &Order) -> Result<Option<Span>, Mistake> {
    if order.has_flag(&admin.config, BANS_FOR_GOOD) { Ok(None) } else { setting(&LONGEST_BAN).map(Some) }
}

fn check_length(admin: &Admin, order: &Order, length: Option<Span>) -> Outcome {
    match longest_allowed(admin, order)? {
        Some(longest) if length.is_none_or(|length| length > longest) => Err(format!("your limit is {longest}").into()),
        _ => Ok(()),
    }
}
