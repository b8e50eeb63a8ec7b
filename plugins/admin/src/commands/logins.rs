//! Becoming an admin, and proving it. A `SECRET` arrives as a proof, which the host has put in its place.

use fragbox_plugin::guest::command::WEAK_PROOF;
use fragbox_plugin::parse_guid;
use fragbox_plugin::prelude::*;

use super::{Giver, Order, folded};
use crate::accounts::Account;
use crate::guesses::Guess;
use crate::identity::{Identity, guid_end};
use crate::sanctions::{Kind, Sanctions};
use crate::{Admin, import};

pub fn log_in(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let player = order.call.giver()?;
    let visit = admin.visits.get_mut(&player).ok_or("connect again first")?;
    let account = Account::load(&visit.id).filter(Account::is_admin).ok_or("you are no admin")?;
    let proof = account.proof.as_deref().ok_or("you have no secret yet; the operator gives one with !setsecret")?;
    let (now, guess) = (server.unix_time(), Guess { account: visit.id.clone(), network: player.network() });
    if let Some(wait) = admin.guesses.wait(&guess, account.home == guess.network, now) {
        return Err(format!("too many wrong secrets; try in {wait}").into());
    } else if proof != order.text("SECRET") {
        log!("admin: a wrong secret for {}, from {}", folded(&account.name), visit.identity);
        admin.guesses.note_wrong(guess, now);
        return Err("that is not your secret".into());
    }
    visit.is_logged_in = true;
    if visit.identity.guid.is_some() {
        // A mute of somebody else at their address is not meant for them.
        let own = Identity { address: None, ..visit.identity.clone() };
        visit.may_be_muted = !Sanctions::new(server, Kind::Mute).on(&own).is_empty();
    }
    let account = Account { home: guess.network, ..account };
    // A full store must keep no admin out. The audit trail's line tells of it.
    _ = account.save(&visit.id);
    order.reply(format_args!("You are logged in at {}.", admin.config.title(account.level)));
    let proved = Order { call: order.call, giver: Giver::Admin { id: visit.id.clone(), account } };
    proved.record(server, format_args!("logged in as {player}, {}", visit.identity));
    Ok(())
}

pub fn log_out(admin: &mut Admin, _: &mut Server, order: &Order) -> Outcome {
    if let Some(visit) = admin.visits.get_mut(&order.call.giver()?) {
        visit.is_logged_in = false;
    }
    order.reply("You are logged out.");
    Ok(())
}

pub fn change_own_secret(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let Giver::Admin { id, account } = &order.giver else { return Err("log in first".into()) };
    keep_secret(admin, order, id, account)?;
    order.record(server, "chose a new secret");
    order.reply("From now on, log in with that.");
    Ok(())
}

pub fn set_secret(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let wanted = order.text("ADMIN");
    let Found { id, account, .. } = find(admin, server, order, wanted)?;
    if !account.is_admin() {
        return Err("that is no admin; !setlevel makes one".into());
    } else if account.proof.as_deref() == Some(order.text("SECRET")) {
        // A cfg gives the same at each start.
        return Ok(());
    }
    keep_secret(admin, order, &id, &account)?;
    order.record(server, format_args!("gave {} a secret", account.name));
    order.reply(format_args!("{}^7 can now log in with that.", account.name));
    Ok(())
}

/// Whoever else has logged in with the old one is logged out.
fn keep_secret(admin: &mut Admin, order: &Order, id: &str, account: &Account) -> Outcome {
    let proof = order.text("SECRET");
    if proof.starts_with(WEAK_PROOF) {
        return Err("a secret has at least 8 letters".into());
    }
    Account { proof: Some(proof.to_owned()), ..account.clone() }.save(id)?;
    log_out_of(admin, id, order.player);
    Ok(())
}

fn log_out_of(admin: &mut Admin, id: &str, spared: Option<Player>) {
    for (player, visit) in &mut admin.visits {
        if visit.id == id && Some(*player) != spared {
            visit.is_logged_in = false;
        }
    }
}

pub fn set_level(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let level: i32 = order.get("LEVEL")?;
    if level != 0 && !admin.config.levels.contains_key(&level) {
        return Err(format!("there is no level {level}").into());
    } else if level > order.level() {
        return Err("that is above your own level".into());
    }
    let Found { id, mut account, player } = find(admin, server, order, order.text("PLAYER"))?;
    let is_new = !account.is_admin();
    if is_new || level <= 0 {
        account = Account { name: account.name, in_file: account.in_file, ..Account::default() };
    }
    account.level = level;
    account.save(&id)?;
    order.announce(server, format_args!("gave {}^7 {}", account.name, admin.config.title(level)));
    if is_new && account.is_admin() {
        log_out_of(admin, &id, None);
        // The giver has picked this very person. That is never enough for an account that exists, whose GUID may be a copy.
        match player.and_then(|player| Some((player, admin.visits.get_mut(&player)?))) {
            Some((player, visit)) => {
                visit.is_logged_in = true;
                server.tell(player, "To keep your level, type ^3/!password SECRET^7 at your console before you leave.");
            }
            None => order.reply("They can log in once !setsecret has given them a secret."),
        }
    }
    Ok(())
}

struct Found {
    id: String,
    /// At level 0 if there is none.
    account: Account,
    player: Option<Player>,
}

/// By a GUID, a slot, an admin's whole name, or else a player's name. It fails unless the giver may change that account.
fn find(admin: &Admin, server: &Server, order: &Order, wanted: &str) -> Result<Found, Mistake> {
    let is_slot = wanted.parse::<u8>().is_ok();
    let is_called_so = |account: &Account| !is_slot && account.is_admin() && folded(&account.name) == folded(wanted);
    let mut namesakes: Vec<_> = Account::all().filter(|(_, account)| is_called_so(account)).map(|(id, _)| id).collect();
    let (id, player) = match (parse_guid(wanted), namesakes.pop()) {
        (Some(guid), _) => (guid, None),
        (None, Some(_)) if !namesakes.is_empty() => {
            return Err("several admins have that name; give a GUID or a slot".into());
        }
        (None, Some(id)) => (id, None),
        (None, None) => {
            let player = server.find_player(wanted)?;
            (admin.visit(player).ok_or("a bot cannot be an admin")?.id.clone(), Some(player))
        }
    };
    let mut account = Account::load(&id).unwrap_or_default();
    if !account.is_admin() {
        account.name = player.map_or_else(|| guid_end(&id).to_owned(), Player::name);
    } else if !order.may_act_on(&admin.config, &account) {
        return Err(format!("{}^7 outranks you", account.name).into());
    } else if !account.flags.is_empty() && !order.is_operators() {
        // Whoever can set its secret could use those flags.
        return Err(format!("{}^7 has flags of their own, so that is for the operator", account.name).into());
    }
    Ok(Found { id, account, player })
}

pub fn read_config(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let report = admin.read_file(server);
    if report.is_empty() {
        return Err(format!("{} cannot be read", import::FILE.get()).into());
    }
    order.reply(report.join("\n"));
    order.record(server, format_args!("read {}", import::FILE.get()));
    Ok(())
}
