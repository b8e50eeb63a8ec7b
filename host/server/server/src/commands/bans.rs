//! The commands for the ban list. Admin tools read their replies, so those are worded as `ioq3ded`'s.

use ipnet::IpNet;

use super::Invocation;
use crate::Server;
use crate::net::bans::{Kind, MAX_RULES, Rule, owned_range, parse_range, range};

impl Kind {
    fn noun(self) -> &'static str {
        if self == Self::Ban { "ban" } else { "exception" }
    }

    fn title(self) -> &'static str {
        if self == Self::Ban { "Ban" } else { "Exception" }
    }
}

fn names_address(word: &str) -> bool {
    word.contains(['.', ':'])
}

impl Server {
    fn range_to_add(&mut self, it: &Invocation) -> Result<IpNet, String> {
        let (word, prefix) = (it.words.word(1).to_string(), it.words.get(2).map(ToString::to_string));
        if names_address(&word) {
            let text = prefix.map_or(word.clone(), |prefix| format!("{word}/{prefix}"));
            return parse_range(&text).ok_or_else(|| format!("Invalid address {text}"));
        }
        let client =
            self.client_by_number(word.as_bytes()).ok_or_else(|| format!("Playernum {word} does not exist."))?;
        let connection = self.net.connection(client).ok_or("Can ban players connected via the internet only.")?;
        let address = connection.address.ip().to_canonical();
        match prefix {
            Some(prefix) => range(address, Some(&prefix)).ok_or_else(|| "Invalid subnet".to_owned()),
            None => Ok(owned_range(address)),
        }
    }

    fn add_rule(&mut self, new: Rule) -> Result<(), String> {
        self.refresh_bans();
        let rules = &mut self.bans.rules;
        // An exception leaves any rule inside it with nothing to do, and a ban only another ban.
        if let Some(old) = rules.around(Kind::Exception, new.range).or_else(|| rules.around(new.kind, new.range)) {
            return Err(format!("{} {} supersedes {} {}", old.kind.title(), old.range, new.kind.noun(), new.range));
        } else if let (Kind::Exception, Some(old)) = (new.kind, rules.within(Kind::Ban, new.range)) {
            return Err(format!("Exception {} supersedes already existing ban {}", new.range, old.range));
        }
        rules.remove(new.kind, new.range, |_| true);
        if rules.len() >= MAX_RULES {
            return Err(format!("Maximum number of bans/exceptions exceeded ({MAX_RULES})."));
        }
        rules.push(new);
        self.say(format_args!("Added {}: {}", if new.kind == Kind::Ban { "ban" } else { "ban exception" }, new.range));
        self.bans.note_change();
        Ok(())
    }

    pub(super) fn add_ban(&mut self, it: &Invocation, kind: Kind) {
        if !(2..=3).contains(&it.words.len()) {
            return self.say(format_args!("Usage: {} (ip[/subnet] | clientnum [subnet])", it.words.word(0)));
        }
        if let Err(error) = self.range_to_add(it).and_then(|range| self.add_rule(Rule { kind, range })) {
            self.say(format_args!("Error: {error}"));
        }
    }

    pub(super) fn delete_ban(&mut self, it: &Invocation, kind: Kind) {
        if it.words.len() != 2 {
            return self.say(format_args!("Usage: {} (ip[/subnet] | num)", it.words.word(0)));
        }
        let word = it.words.word(1).to_string();
        // A number means the list as it was last shown, whatever others have written since.
        let numbered = word.parse::<usize>().ok().and_then(|number| {
            self.bans.rules.iter().filter(|rule| rule.kind == kind).nth(number.checked_sub(1)?).map(|rule| rule.range)
        });
        let range = match numbered.or_else(|| parse_range(&word)) {
            Some(range) => range,
            None if names_address(&word) => return self.say(format_args!("Error: Invalid address {word}")),
            None => return self.say("Error: Invalid ban number given"),
        };
        self.refresh_bans();
        let is_meant = |rule: &Rule| numbered.is_none() || rule.range == range.trunc();
        for rule in self.bans.rules.remove(kind, range, is_meant) {
            self.game.outside.output.line(format_args!("Deleting {} {}", kind.noun(), rule.range));
        }
        self.bans.note_change();
    }

    pub(super) fn list_bans(&mut self, _: &Invocation) {
        self.follow_ban_file();
        for (kind, title) in [(Kind::Ban, "Ban"), (Kind::Exception, "Except")] {
            for (index, rule) in self.bans.rules.iter().filter(|rule| rule.kind == kind).enumerate() {
                self.game.outside.output.line(format_args!("{title} #{}: {}", index + 1, rule.range));
            }
        }
    }

    pub(super) fn flush_bans(&mut self, _: &Invocation) {
        self.follow_ban_file();
        self.bans.clear();
        self.say("All bans and exceptions have been deleted.");
        self.bans.note_change();
    }
}
