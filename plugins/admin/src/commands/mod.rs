//! The `!` commands: which flag each takes, and what they all need. The names and the flags are OpenArena's.

mod discipline;
mod game;
mod lists;
mod logins;

use std::fmt::Display;
use std::ops::Deref;

use fragbox_plugin::prelude::*;
use fragbox_plugin::text::without_colours;

use crate::Admin;
use crate::accounts::Account;
use crate::audit::Entry;
use crate::config::{Config, IMMUNE};

type Handler = fn(&mut Admin, &mut Server, &Order) -> Outcome;

/// The usage, the flag if it takes one, and the help.
#[rustfmt::skip]
const BUILT_IN: &[(&str, Option<char>, &str, Handler)] = &[
    ("login SECRET", None, "Proves that you are an admin, until you disconnect.", logins::log_in),
    ("logout", None, "Gives up your level until you log in again.", logins::log_out),
    ("password SECRET", None, "Changes your secret, once you are logged in.", logins::change_own_secret),
    ("setlevel PLAYER LEVEL", Some('s'), "Sets the level of a player, or of an admin who is away.", logins::set_level),
    ("setsecret ADMIN SECRET", Some('s'), "Gives an admin a secret to log in with.", logins::set_secret),
    ("readconfig", Some('G'), "Reads admin.dat again.", logins::read_config),

    ("help [COMMAND]", Some('h'), "Lists your commands, or explains one.", lists::help),
    ("admintest", Some('a'), "Shows your level.", lists::admin_test),
    ("time", Some('C'), "Shows the server's clock.", lists::time),
    ("listplayers", Some('i'), "Lists slots, teams and levels.", lists::players),
    ("listadmins [FIND]", Some('D'), "Lists the admins, from a number or by name.", lists::admins),
    ("namelog [FIND]", Some('e'), "Lists who is and was here, with their addresses.", lists::name_log),
    ("showbans [FIND]", Some('B'), "Lists the bans, from a number or by name or address.", lists::bans),
    ("audit [NUMBER]", Some('e'), "Lists what admins have done, up to that entry.", lists::audit),

    ("kick PLAYER [REASON...]", Some('k'), "Drops a player.", discipline::kick),
    ("ban PLAYER [TIME] [REASON...]", Some('b'), "Bans a player, one who has left, an address or a GUID.", discipline::ban),
    ("unban NUMBER", Some('b'), "Ends a ban.", discipline::unban),
    ("adjustban NUMBER [TIME] [REASON...]", Some('b'), "Sets a ban's time, or shifts it with + or -.", discipline::adjust_ban),
    ("mute PLAYER [TIME] [REASON...]", Some('m'), "Stops a player's chat, votes and new names.", discipline::mute),
    ("unmute PLAYER", Some('m'), "Ends a mute.", discipline::unmute),
    ("warn PLAYER [REASON...]", Some('w'), "Warns a player. Too many warnings are a ban.", discipline::warn),

    ("rename PLAYER NAME...", Some('N'), "Renames a player.", game::rename),
    ("putteam PLAYER TEAM", Some('p'), "Moves a player to r, b, f or s.", game::put_team),
    ("lock TEAM", Some('K'), "Closes r, b or f until the map ends.", game::lock),
    ("unlock TEAM", Some('K'), "Opens a team again.", game::unlock),
    ("spec999", Some('P'), "Makes spectators of those whose ping is 999.", game::bench_the_lagging),
    ("shuffle", Some('f'), "Deals the players out by score, and restarts.", game::shuffle),
    ("restart", Some('r'), "Restarts the match.", game::restart),
    ("map MAP", Some('M'), "Plays a map now. The rotation goes on after it.", game::map),
    ("nextmap", Some('n'), "Goes on to the next map.", game::next_map),
    ("passvote", Some('V'), "Has all who have not voted say yes.", game::pass_vote),
    ("cancelvote", Some('c'), "Has all who have not voted say no.", game::cancel_vote),
];

pub fn register(registry: &mut Registry<Admin>, config: &Config) {
    discipline::register_settings(registry);
    for (usage, _, help, _) in BUILT_IN {
        registry.command(usage, help, obey);
    }
    for command in &config.commands {
        registry.command(&command.name, &command.help, obey);
    }
}

fn built_in(name: &str) -> Option<(Option<char>, Handler)> {
    let found = BUILT_IN.iter().find(|(usage, ..)| usage.split(' ').next() == Some(name));
    found.map(|&(_, flag, _, handler)| (flag, handler))
}

pub fn is_built_in(name: &str) -> bool {
    built_in(name).is_some()
}

/// Every command comes through here. `from_level` would not do, since an admin may have flags of their own.
fn obey(admin: &mut Admin, server: &mut Server, call: &Call) -> Outcome {
    let giver = match call.player {
        None => Giver::Operator,
        Some(player) => match admin.account_of(player) {
            Some(account) => Giver::Admin { id: admin.visits[&player].id.clone(), account },
            None => Giver::Stranger,
        },
    };
    let order = Order { call, giver };
    if !order.may_give(&admin.config, &call.name) {
        if let Some(player) = call.player {
            log!("admin: refused !{} to slot {}, {}", call.name, player.slot(), player.plain_name());
        }
        return Err("permission denied".into());
    }
    if let Some((_, handler)) = built_in(&call.name) {
        return handler(admin, server, &order);
    }
    if let Some(command) = admin.config.commands.iter().find(|command| command.name == call.name) {
        server.run(&command.line);
        order.record(server, format_args!("ran !{}", command.name));
    }
    Ok(())
}

enum Giver {
    Operator,
    Admin {
        id: String,
        account: Account,
    },
    /// A player who has not logged in.
    Stranger,
}

/// A call, with who has been proved to give it.
struct Order<'a> {
    call: &'a Call,
    giver: Giver,
}

impl Deref for Order<'_> {
    type Target = Call;

    fn deref(&self) -> &Call {
        self.call
    }
}

impl Order<'_> {
    fn is_operators(&self) -> bool {
        matches!(self.giver, Giver::Operator)
    }

    fn level(&self) -> i32 {
        match &self.giver {
            Giver::Operator => i32::MAX,
            Giver::Admin { account, .. } => account.level,
            Giver::Stranger => 0,
        }
    }

    fn has_flag(&self, config: &Config, flag: char) -> bool {
        match &self.giver {
            Giver::Operator => true,
            Giver::Admin { account, .. } => config.grants(account, flag),
            Giver::Stranger => config.grants(&Account::default(), flag),
        }
    }

    /// For one of this plugin's commands.
    fn may_give(&self, config: &Config, name: &str) -> bool {
        if let Some((flag, _)) = built_in(name) {
            return flag.is_none_or(|flag| self.has_flag(config, flag));
        }
        let custom = config.commands.iter().find(|command| command.name == name);
        custom.is_some_and(|command| self.is_operators() || command.levels.contains(&self.level()))
    }

    fn may_act_on(&self, config: &Config, account: &Account) -> bool {
        self.is_operators() || (account.level <= self.level() && !config.grants(account, IMMUNE))
    }

    /// The player whom the command names, if the giver may act on them.
    fn target(&self, admin: &Admin, server: &Server) -> Result<Player, Mistake> {
        let player = server.find_player(self.text("PLAYER"))?;
        match admin.account_of(player) {
            Some(account) if !self.may_act_on(&admin.config, &account) => Err(format!("{player} outranks you").into()),
            _ => Ok(player),
        }
    }

    /// An admin goes by the name of the account, which no other player can take.
    fn givers_name(&self) -> String {
        match &self.giver {
            Giver::Operator => "the operator".to_owned(),
            Giver::Admin { account, .. } => account.name.clone(),
            Giver::Stranger => format!("the player {}", self.player.map(Player::name).unwrap_or_default()),
        }
    }

    /// Puts a deed, such as `kicked Bob`, into the log and the audit trail.
    fn record(&self, server: &Server, deed: impl Display) {
        let (admin, deed) = (without_colours(&self.givers_name()), without_colours(&deed.to_string()));
        log!("admin: {admin} {deed}");
        let id = match &self.giver {
            Giver::Operator => None,
            Giver::Admin { id, .. } => Some(id.clone()),
            Giver::Stranger => return,
        };
        if (Entry { unix_time: server.unix_time(), admin, id, deed }).add().is_err() {
            self.reply("The store is full, so the audit trail lacks this. The server's log has it.");
        }
    }

    /// The same, and tells everybody.
    fn announce(&self, server: &mut Server, deed: impl Display) {
        server.announce(format_args!("^3!{}: ^7{}^7 {deed}", self.name, self.givers_name()));
        self.record(server, deed);
    }
}

/// A name as it is compared.
fn folded(name: &str) -> String {
    without_colours(name).to_lowercase()
}
