//! The commands that only show something.

use std::collections::BTreeMap;

use fragbox_plugin::guest::command::CommandFlags;
use fragbox_plugin::guest::{CalendarTime, clock};
use fragbox_plugin::prelude::*;
use fragbox_plugin::{Command, parse_guid};

use super::{Order, folded};
use crate::Admin;
use crate::accounts::Account;
use crate::audit::Entry;
use crate::config::INCOGNITO;
use crate::identity::guid_end;
use crate::sanctions::{Kind, Sanctions};
use crate::span::Span;

const PAGE_LINES: usize = 20;

pub fn help(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let giver = if order.is_operators() { CommandFlags::OPERATOR } else { CommandFlags::PLAYERS };
    let is_open = |(owner, command): &(String, Command)| match owner.as_str() {
        "game" => false,
        "admin" => order.may_give(&admin.config, command.name()),
        _ => command.flags().contains(giver) && command.level() <= order.level(),
    };
    let mut commands = server.commands().into_iter().filter(is_open);
    let wanted = order.text("COMMAND").trim_start_matches('!').to_ascii_lowercase();
    if !wanted.is_empty() {
        let (_, command) = commands.find(|(_, command)| command.name() == wanted).ok_or("you have no such command")?;
        order.reply(format_args!("^3!{}^7: {}", command.usage(), command.help()));
        return Ok(());
    }
    let mut by_owner = BTreeMap::<String, String>::new();
    for (owner, command) in commands {
        *by_owner.entry(owner).or_default() += &format!(" !{}", command.name());
    }
    let lines: String = by_owner.iter().map(|(owner, names)| format!("^3{owner}:^7{names}\n")).collect();
    order.reply(format_args!("{lines}!help COMMAND explains one."));
    Ok(())
}

pub fn admin_test(admin: &mut Admin, _: &mut Server, order: &Order) -> Outcome {
    let player = order.call.giver()?;
    order.reply(format_args!("{player} is at {}.", admin.config.title(order.level())));
    Ok(())
}

pub fn time(_: &mut Admin, _: &mut Server, order: &Order) -> Outcome {
    let (_, CalendarTime { year, month, day, hour, minute, .. }) = clock::now();
    order.reply(format_args!("It is {}-{:02}-{day:02} {hour:02}:{minute:02} here.", year + 1900, month + 1));
    Ok(())
}

pub fn players(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let mut lines = vec!["^3slot team      level GUID     name".to_owned()];
    for player in server.players() {
        let is_hidden = !order.is_operators() && admin.has_flag(player, INCOGNITO);
        let level = if is_hidden { 0 } else { admin.level_of(player) };
        let guid = admin.visit(player).and_then(|visit| visit.identity.guid.clone()).unwrap_or_default();
        let guid = if player.is_bot() { "bot" } else { guid_end(&guid) };
        let mute = if admin.is_muted(server, player) { " (muted)" } else { "" };
        lines.push(format!(
            "{:4} {:9} {level:5} {guid:8} {player}{mute}",
            player.slot().raw(),
            player.team().to_string()
        ));
    }
    order.reply(lines.join("\n"));
    Ok(())
}

pub fn admins(admin: &mut Admin, _: &mut Server, order: &Order) -> Outcome {
    let line = |(id, account): (String, Account)| {
        let guid = parse_guid(&id).unwrap_or_default();
        // With the whole of it, the operator can name one of two admins who are called alike.
        let guid = if order.is_operators() { &guid } else { guid_end(&guid) };
        let note = if account.proof.is_none() { ", has no secret" } else { "" };
        format!("{}^7 {guid}, {}{note}", account.name, admin.config.title(account.level))
    };
    show_page(order, (1..).zip(Account::all().filter(|(_, account)| account.is_admin()).map(line)))
}

pub fn name_log(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let here = server.people().into_iter().filter_map(|player| Some((player, admin.visit(player)?)));
    let here = here.map(|(player, visit)| format!("{player} {}, in slot {}", visit.identity, player.slot()));
    let gone = admin.departed.iter().map(|visit| format!("{}^7 {}, has left", visit.name, visit.identity));
    show_page(order, (1..).zip(here.chain(gone)))
}

pub fn bans(_: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let now = server.unix_time();
    let bans = Sanctions::new(server, Kind::Ban).all();
    show_page(
        order,
        bans.map(|ban| (ban.number, format!("{}^7 {}, by {}^7 {}", ban.name, ban.identity, ban.admin, ban.terms(now)))),
    )
}

/// Shows numbered lines: from the number that `FIND` gives, or else those that hold it.
fn show_page(order: &Order, lines: impl Iterator<Item = (u32, String)>) -> Outcome {
    let wanted = folded(order.text("FIND"));
    let mut found = lines.filter(|(number, line)| match wanted.parse() {
        Ok(first) => *number >= first,
        Err(_) => folded(line).contains(&wanted),
    });
    let mut page: Vec<_> = found.by_ref().take(PAGE_LINES).map(|(number, line)| format!("{number:4} {line}")).collect();
    if page.is_empty() {
        return Err("there are none".into());
    } else if let Some((next, _)) = found.next() {
        page.push(format!("!{} {next} shows more.", order.name));
    }
    order.reply(page.join("\n"));
    Ok(())
}

pub fn audit(_: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let line = |(number, entry): (u32, Entry)| {
        let guid = entry.id.as_deref().and_then(parse_guid).unwrap_or_default();
        let proof = if entry.id.is_some() { format!(" (*{})", guid_end(&guid)) } else { String::new() };
        format!("{number:4} {} ago: {}{proof} {}", Span(server.unix_time() - entry.unix_time), entry.admin, entry.deed)
    };
    let mut lines: Vec<_> = Entry::back_from(order.optional("NUMBER")?).take(PAGE_LINES).map(line).collect();
    if lines.is_empty() {
        return Err("there are no such entries".into());
    }
    lines.reverse();
    order.reply(lines.join("\n"));
    Ok(())
}
