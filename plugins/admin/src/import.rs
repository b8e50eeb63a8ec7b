//! Brings the store up to date with `admin.dat`, which is only ever read.
//!
//! Just what has changed in the file since the last reading is applied. So an `!unban` or a `!setlevel` lasts, and an edit counts.

use std::collections::{BTreeMap, BTreeSet};

use fragbox_plugin::guest::files;
use fragbox_plugin::prelude::*;

use crate::accounts::Account;
use crate::config::{Config, CustomCommand};
use crate::dat::{self, Contents, Problem};
use crate::rows::{self, StoreIsFull};
use crate::sanctions::{Kind, Sanctions};
use crate::{Admin, commands};

pub const FILE: Setting<&str> = Setting::new("admin_file", "admin.dat");

const MAX_PROBLEMS_SHOWN: usize = 20;
const MAX_CUSTOM_COMMANDS: usize = 64;

impl Admin {
    /// Gives a report, which is empty if there is no file.
    pub(crate) fn read_file(&mut self, server: &mut Server) -> Vec<String> {
        let path = FILE.get();
        let mut report = Vec::new();
        if let Some(text) = files::read_text(&path) {
            let mut contents = dat::read(&text);
            // A file in which nothing can be understood is not one from which all has been struck out.
            let summary = if contents.is_empty() {
                "nothing is taken from it".to_owned()
            } else {
                self.take_over(server, &mut contents).unwrap_or_else(|full| full.to_string())
            };
            contents.problems.sort();
            let shown = contents.problems.iter().take(MAX_PROBLEMS_SHOWN);
            report.extend(shown.map(|Problem { line, cause }| format!("{path}, line {line}: {cause}")));
            if let more @ 1.. = contents.problems.len() - report.len() {
                report.push(format!("{path}: and {more} more such lines"));
            }
            report.push(format!("{path}: {summary}"));
        }
        self.config.commands.retain(|command| !is_taken(server, &command.name));
        server.register_again();
        self.drop_the_banned(server);
        report
    }

    fn take_over(&mut self, server: &Server, contents: &mut Contents) -> Result<String, StoreIsFull> {
        let levels = std::mem::take(&mut contents.levels);
        let levels = if levels.is_empty() { Config::default().levels } else { levels };
        self.config = Config { levels, commands: usable_commands(server, contents) };
        take_admins(&contents.admins)?;
        let bans = take_sanctions(server, Kind::Ban, contents)?;
        let warnings = take_sanctions(server, Kind::Warning, contents)?;
        self.config.save()?;
        let Config { levels, commands } = &self.config;
        let mut summary = format!(
            "levels {}, admins {}, bans {bans}, warnings {warnings}, commands {}",
            levels.len(),
            contents.admins.len(),
            commands.len()
        );
        if let count @ 1.. = Account::all().filter(|(_, account)| account.is_admin() && account.proof.is_none()).count()
        {
            summary += &format!("; admins who cannot log in until !setsecret gives them a secret: {count}");
        }
        Ok(summary)
    }
}

fn is_taken(server: &Server, name: &str) -> bool {
    let is_anothers = |(owner, command): &(String, fragbox_plugin::Command)| {
        !["admin", "game"].contains(&owner.as_str()) && command.name() == name
    };
    commands::is_built_in(name) || server.commands().iter().any(is_anothers)
}

fn usable_commands(server: &Server, contents: &mut Contents) -> Vec<CustomCommand> {
    let mut usable: Vec<CustomCommand> = Vec::new();
    for (line, command) in std::mem::take(&mut contents.commands) {
        if usable.len() == MAX_CUSTOM_COMMANDS {
            contents.complain(line, format!("there is room for {MAX_CUSTOM_COMMANDS} commands, so this is left out"));
        } else if is_taken(server, &command.name) || usable.iter().any(|earlier| earlier.name == command.name) {
            contents.complain(line, format!("there is a !{} already, so this one is left out", command.name));
        } else {
            usable.push(command);
        }
    }
    usable
}

fn take_admins(listed: &BTreeMap<String, Account>) -> Result<(), StoreIsFull> {
    let mut stored: BTreeMap<_, _> = Account::all().collect();
    for (id, account) in &stored {
        if account.in_file.is_some() && !listed.contains_key(id) {
            // The secret stays, in case the record was only mistyped.
            Account { level: 0, flags: String::new(), in_file: None, ..account.clone() }.save(id)?;
        }
    }
    for (guid, Account { name, level, flags, .. }) in listed {
        let old = stored.remove(guid).unwrap_or_default();
        let in_file = Some((*level, flags.clone()));
        if old.in_file != in_file {
            Account { name: name.clone(), level: *level, flags: flags.clone(), in_file, ..old }.save(guid)?;
        }
    }
    Ok(())
}

/// Gives how many of the file's have not run out.
fn take_sanctions(server: &Server, kind: Kind, contents: &Contents) -> Result<usize, StoreIsFull> {
    let sanctions = Sanctions::new(server, kind);
    let folder = format!("{kind}-from-file");
    let listed =
        contents.sanctions.iter().filter(|(its, sanction)| *its == kind && !sanction.is_over(server.unix_time()));
    let mut gone: BTreeMap<String, u32> = rows::list(&folder).collect();
    let mut seen = BTreeSet::new();
    for (_, sanction) in listed {
        let mark =
            format!("{}/{}", sanction.identity.marks().collect::<Vec<_>>().join("+"), sanction.expires.unwrap_or(0));
        if seen.insert(mark.clone()) && gone.remove(&mark).is_none() {
            let mut sanction = sanction.clone();
            sanctions.add(&mut sanction)?;
            rows::set(format_args!("{folder}/{mark}"), &sanction.number).inspect_err(|_| sanctions.lift(&sanction))?;
        }
    }
    // While the file has a bad line, one that is missing may only be mistyped.
    if contents.problems.is_empty() {
        for (mark, number) in gone {
            // One that an admin has given another time is no longer the file's.
            let is_as_listed = |expires: Option<i64>| mark.ends_with(&format!("/{}", expires.unwrap_or(0)));
            if let Some(sanction) = sanctions.numbered(number).filter(|sanction| is_as_listed(sanction.expires)) {
                sanctions.lift(&sanction);
            }
            rows::remove(format_args!("{folder}/{mark}"));
        }
    }
    Ok(seen.len())
}
