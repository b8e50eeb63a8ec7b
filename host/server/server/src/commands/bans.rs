//! The commands for the ban list. Admin tools read their replies, so those are worded as `ioq3ded`'s.

use ipnet::IpNet;

use super::Invocation;
use super::players::client_by_number;
use crate::Server;
use crate::bans::{BanError, BanFile, Kind, Rule, names_address, owned_range, parse_range, range};

fn range_to_add(server: &mut Server, it: &Invocation) -> Result<IpNet, BanError> {
    let word = it.words.word(1).to_string();
    let prefix = it.words.get(2).map(ToString::to_string);
    if names_address(&word) {
        let text = prefix.map_or(word.clone(), |prefix| format!("{word}/{prefix}"));
        return parse_range(&text).ok_or(BanError::BadAddress(text));
    }
    let client = client_by_number(server, word.as_bytes()).ok_or(BanError::NoSuchPlayer(word))?;
    let address = server.net.connection(client).ok_or(BanError::NotRemote)?.address.ip().to_canonical();
    match prefix {
        Some(prefix) => range(address, Some(&prefix)).ok_or(BanError::BadSubnet),
        None => Ok(owned_range(address)),
    }
}

pub fn add(server: &mut Server, it: &Invocation, kind: Kind) {
    if !(2..=3).contains(&it.words.len()) {
        return server.say(format_args!("Usage: {} (ip[/subnet] | clientnum [subnet])", it.words.word(0)));
    }
    server.follow_ban_file();
    let added = range_to_add(server, it).and_then(|range| {
        server.bans.add(Rule { kind, range }, server.machine.output())?;
        Ok(range)
    });
    match added {
        Ok(range) => {
            server.say(format_args!("Added {}: {range}", if kind == Kind::Ban { "ban" } else { "ban exception" }))
        }
        Err(error) => server.say(format_args!("Error: {error}")),
    }
}

pub fn delete(server: &mut Server, it: &Invocation, kind: Kind) {
    if it.words.len() != 2 {
        return server.say(format_args!("Usage: {} (ip[/subnet] | num)", it.words.word(0)));
    }
    server.follow_ban_file();
    match server.bans.remove(kind, &it.words.word(1).to_string(), server.machine.output()) {
        Ok(rules) => {
            for rule in rules {
                server.say(format_args!("Deleting {} {}", kind.noun(), rule.range));
            }
        }
        Err(error) => server.say(format_args!("Error: {error}")),
    }
}

pub fn list(server: &mut Server, _: &Invocation) {
    server.follow_ban_file();
    for (kind, title) in [(Kind::Ban, "Ban"), (Kind::Exception, "Except")] {
        for (number, range) in (1..).zip(server.bans.ranges(kind)) {
            server.machine.output().line(format_args!("{title} #{number}: {range}"));
        }
    }
}

pub fn flush(server: &mut Server, _: &Invocation) {
    server.follow_ban_file();
    server.bans.clear();
    server.say("All bans and exceptions have been deleted.");
}

pub fn reread(server: &mut Server, _: &Invocation) {
    let file = BanFile::of(server.machine.content().roots(), server.machine.cvars());
    server.bans.read(file, server.machine.output());
}
