//! The rules of the ban list, in their order, and indexed so that no use of one has to look at all the others.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::ops::Deref;

use ipnet::IpNet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Ban,
    /// It lets its addresses in, whatever bans them.
    Exception,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        if self == Self::Ban { "ban" } else { "exception" }
    }

    pub fn title(self) -> &'static str {
        if self == Self::Ban { "Ban" } else { "Exception" }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[doc(alias = "serverBan_t")]
pub struct Rule {
    pub kind: Kind,
    pub range: IpNet,
}

impl Rule {
    /// With the address's bits beyond the prefix cleared. Such rules sort with each right before those inside it.
    fn key(self) -> Self {
        Self { range: self.range.trunc(), ..self }
    }
}

#[derive(Default)]
pub struct Rules {
    list: Vec<Rule>,
    keys: BTreeSet<Rule>,
}

impl Deref for Rules {
    type Target = [Rule];

    fn deref(&self) -> &[Rule] {
        &self.list
    }
}

impl Rules {
    pub fn push(&mut self, rule: Rule) {
        self.keys.insert(rule.key());
        self.list.push(rule);
    }

    pub fn covers(&self, kind: Kind, address: IpAddr) -> bool {
        self.around(kind, address.into()).is_some()
    }

    /// The narrowest rule of a kind that holds all of a range.
    pub fn around(&self, kind: Kind, range: IpNet) -> Option<Rule> {
        let wider = std::iter::successors(Some(range.trunc()), IpNet::supernet);
        wider.map(|range| Rule { kind, range }).find(|rule| self.keys.contains(rule))
    }

    /// The first rule of a kind that lies within a range.
    pub fn within(&self, kind: Kind, range: IpNet) -> Option<Rule> {
        let next = self.keys.range(Rule { kind, range }.key()..).next();
        next.copied().filter(|rule| rule.kind == kind && range.contains(&rule.range))
    }

    /// Removes those rules of a kind within a range that are `meant`, and gives them.
    pub fn remove(&mut self, kind: Kind, range: IpNet, meant: impl Fn(&Rule) -> bool) -> Vec<Rule> {
        if self.within(kind, range).is_none() {
            return Vec::new();
        }
        // Rules with one key cover the same addresses, so they go together.
        let inside = self.keys.range(Rule { kind, range }.key()..);
        let inside = inside.take_while(|rule| rule.kind == kind && range.contains(&rule.range));
        let doomed: BTreeSet<Rule> = inside.copied().filter(meant).collect();
        for key in &doomed {
            self.keys.remove(key);
        }
        self.list.extract_if(.., |rule| range.contains(&rule.range) && doomed.contains(&rule.key())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_found_around_and_within_a_range() {
        let range = |text: &str| text.parse::<IpNet>().unwrap();
        let mut rules = Rules::default();
        for text in ["10.1.2.3/16", "10.0.0.0/24", "11.0.0.0/8", "2001:db8::/32"] {
            rules.push(Rule { kind: Kind::Ban, range: range(text) });
        }
        assert_eq!(rules.around(Kind::Ban, range("10.1.9.0/24")).unwrap().range, range("10.1.0.0/16"));
        assert_eq!(rules.around(Kind::Ban, range("10.0.0.0/16")), None);
        assert_eq!(rules.within(Kind::Ban, range("11.0.0.0/16")), None);
        assert_eq!(rules.within(Kind::Exception, range("10.0.0.0/8")), None);
        assert_eq!(rules.remove(Kind::Ban, range("10.9.0.0/8"), |_| true).len(), 2);
        let covers = |address: &str| rules.covers(Kind::Ban, address.parse().unwrap());
        assert_eq!(["10.0.0.1", "11.0.0.1", "2001:db8::1"].map(covers), [false, true, true]);
    }
}
