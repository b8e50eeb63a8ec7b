//! The engine's list of banned addresses, in `ioq3ded`'s file: `0` for a ban or `1` for an exception, an address, and
//! the length of its prefix, on each line.

pub mod game_filter;
mod rules;

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::{BString, ByteSlice};
use fragbox_assets::{GamePath, Roots};
use fragbox_console::{Cvars, Output, Source};
use fragbox_hosting::setup::{BAN_FILE, home_file};
use fragbox_hosting::text::lines_have;
use fragbox_storage::{Storage, cfg_text, is_absent};
use ipnet::IpNet;
use rules::Rules;
pub use rules::{Kind, Rule};

const MAX_RULES: usize = 16_384;
const MAX_FILE_BYTES: usize = 4 << 20;

/// Why a command does not change the list. Admin tools read these, so they are worded as `ioq3ded`'s.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BanError {
    #[error("Invalid address {0}")]
    BadAddress(String),
    #[error("Invalid subnet")]
    BadSubnet,
    #[error("Invalid ban number given")]
    BadNumber,
    #[error("Playernum {0} does not exist.")]
    NoSuchPlayer(String),
    #[error("Can ban players connected via the internet only.")]
    NotRemote,
    #[error("{} {} supersedes {} {}", old.kind.title(), old.range, new.kind.noun(), new.range)]
    Superseded { old: Rule, new: Rule },
    #[error("Exception {exception} supersedes already existing ban {ban}")]
    WouldHideBan { exception: IpNet, ban: IpNet },
    #[error("Maximum number of bans/exceptions exceeded ({MAX_RULES}).")]
    Full,
}

/// Where the list lies, by `sv_banFile` and the mod's folder.
#[derive(Default, PartialEq, Eq)]
pub struct BanFile {
    in_home: Option<PathBuf>,
    /// As on `ioq3ded`, a list under `fs_basepath` holds until a change has written one in the home.
    in_base: Option<PathBuf>,
}

impl BanFile {
    pub fn of(roots: &Roots, cvars: &Cvars) -> Self {
        let name = BAN_FILE.get(cvars);
        let in_base = match (roots.games.first(), GamePath::new(name)) {
            (Some(game), Ok(name)) if !roots.base.as_os_str().is_empty() => {
                Some(roots.base.join(game).join(name.as_str()))
            }
            _ => None,
        };
        Self { in_home: home_file(roots, name).ok(), in_base }
    }
}

/// What the file holds.
#[derive(Default)]
struct List {
    rules: Rules,
    /// What the operator has written after a rule, which stays with it.
    remarks: HashMap<IpNet, String>,
    /// The lines that gave no rule, which are written back as they were.
    other_lines: Vec<BString>,
}

pub struct Bans {
    storage: Arc<dyn Storage>,
    file: BanFile,
    list: List,
    /// The file is there but could not be read, so writing it would lose what it holds.
    is_unread: bool,
    /// The list has changes that the file lacks.
    is_unsaved: bool,
    /// Some of those are new since the last attempt to write it.
    wants_writing: bool,
}

/// `ADDRESS` or `ADDRESS/PREFIX`. A port is ignored.
pub fn parse_range(text: &str) -> Option<IpNet> {
    let (address, prefix) = text.split_once('/').map_or((text, None), |(address, prefix)| (address, Some(prefix)));
    let plain = address.trim_matches(['[', ']']).parse().ok();
    range(plain.or_else(|| Some(address.parse::<SocketAddr>().ok()?.ip()))?, prefix)
}

/// A prefix of 0 would be everyone, and is more likely a slip.
pub fn range(address: IpAddr, prefix: Option<&str>) -> Option<IpNet> {
    match prefix {
        Some(prefix) => IpNet::new(address, prefix.parse().ok().filter(|&length| length > 0)?).ok(),
        None => Some(address.to_canonical().into()),
    }
}

/// The addresses that belong to whoever has this one.
pub fn owned_range(address: IpAddr) -> IpNet {
    match crate::net::limiter::owner(address) {
        network @ IpAddr::V6(_) => IpNet::new_assert(network, 64),
        single => single.into(),
    }
}

/// The rule, and the remark that follows it.
fn parse_line(line: &[u8]) -> Option<(Rule, String)> {
    let line = line.to_str_lossy();
    let mut fields = line.split_whitespace();
    let kind = match fields.next()? {
        "0" => Kind::Ban,
        "1" => Kind::Exception,
        _ => return None,
    };
    let named = parse_range(fields.next()?)?;
    let range = fields.next().map_or(Some(named), |prefix| range(named.addr(), Some(prefix)))?;
    Some((Rule { kind, range }, fields.collect::<Vec<_>>().join(" ")))
}

/// Whether a command's word is meant as an address, and not as a number.
pub fn names_address(word: &str) -> bool {
    word.contains(['.', ':'])
}

impl List {
    /// The lines that do not do what they seem to are reported, if there is an `output`.
    fn parse(text: &[u8], file: &Path, mut output: Option<&mut Output>) -> Self {
        let mut list = Self::default();
        let mut first_unread = None;
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim_ascii().is_empty()) {
            let (Some((rule, remark)), true) = (parse_line(line), list.rules.len() < MAX_RULES) else {
                first_unread.get_or_insert(number);
                list.other_lines.push(line.into());
                continue;
            };
            list.rules.push(rule);
            if let Some(output) = &mut output
                && remark.split(' ').any(|word| parse_range(word).is_some())
            {
                let note = format_args!("{}: line {number}: only its first address counts", file.display());
                output.note_once(Source::Files, note);
            }
            if !remark.is_empty() {
                list.remarks.insert(rule.range, format!(" {remark}"));
            }
        }
        if let (Some(number), Some(output)) = (first_unread, output) {
            let warning = format!(
                "{}: {} no effect; each of up to {MAX_RULES} should be like \"0 192.0.2.0 24\"",
                file.display(),
                lines_have(number, list.other_lines.len())
            );
            output.warn(Source::Files, warning);
        }
        list
    }

    fn text(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for Rule { kind, range } in self.rules.iter() {
            let remark = self.remarks.get(range).map_or("", String::as_str);
            text.extend(format!("{} {} {}{remark}\n", *kind as u8, range.addr(), range.prefix_len()).bytes());
        }
        for line in &self.other_lines {
            text.extend(line.iter().chain(b"\n"));
        }
        text
    }
}

impl Bans {
    pub fn new(storage: Arc<dyn Storage>) -> Self {
        Self {
            storage,
            file: BanFile::default(),
            list: List::default(),
            is_unread: false,
            is_unsaved: false,
            wants_writing: false,
        }
    }

    #[doc(alias = "SV_IsBanned")]
    pub fn keeps_out(&self, address: IpAddr) -> bool {
        self.list.rules.covers(Kind::Ban, address.to_canonical()) && !self.excepts(address)
    }

    pub fn excepts(&self, address: IpAddr) -> bool {
        self.list.rules.covers(Kind::Exception, address.to_canonical())
    }

    /// In their order, which is how the commands number them.
    pub fn ranges(&self, kind: Kind) -> impl Iterator<Item = IpNet> {
        self.list.rules.iter().filter(move |rule| rule.kind == kind).map(|rule| rule.range)
    }

    /// Reads the list if it lies somewhere else than before.
    pub fn follow(&mut self, file: BanFile, output: &mut Output) {
        if file.in_home != self.file.in_home {
            self.read(file, output);
        }
    }

    #[doc(alias = "SV_RehashBans_f")]
    pub fn read(&mut self, file: BanFile, output: &mut Output) {
        self.write(output);
        self.file = file;
        self.load(output, true);
    }

    /// Before a change, takes in what others have written: several servers may share one list.
    fn refresh(&mut self, output: &mut Output) {
        if !self.is_unsaved && self.file.in_home.is_some() {
            self.load(output, false);
        }
    }

    fn load(&mut self, output: &mut Output, reports_lines: bool) {
        self.list = List::default();
        self.is_unread = false;
        self.is_unsaved = false;
        let file = match &self.file {
            BanFile { in_home: None, .. } => return,
            BanFile { in_home: Some(home), in_base: Some(base) }
                if !self.storage.exists(home) && self.storage.is_file(base) =>
            {
                base
            }
            BanFile { in_home: Some(home), .. } => home,
        };
        match self.storage.read(file, MAX_FILE_BYTES).and_then(|bytes| cfg_text(&bytes).map_err(io::Error::other)) {
            Ok(text) => self.list = List::parse(&text, file, reports_lines.then_some(output)),
            Err(error) if is_absent(&error) => {}
            Err(error) => {
                self.is_unread = true;
                output.warn(Source::Files, format_args!("can't read {}: {error}", file.display()));
            }
        }
    }

    #[doc(alias = "SV_AddBanToList")]
    pub fn add(&mut self, new: Rule, output: &mut Output) -> Result<(), BanError> {
        self.refresh(output);
        let rules = &mut self.list.rules;
        // An exception leaves any rule inside it with nothing to do, and a ban only another ban.
        if let Some(old) = rules.around(Kind::Exception, new.range).or_else(|| rules.around(new.kind, new.range)) {
            return Err(BanError::Superseded { old, new });
        } else if let (Kind::Exception, Some(old)) = (new.kind, rules.within(Kind::Ban, new.range)) {
            return Err(BanError::WouldHideBan { exception: new.range, ban: old.range });
        }
        rules.remove(new.kind, new.range, |_| true);
        if rules.len() >= MAX_RULES {
            return Err(BanError::Full);
        }
        rules.push(new);
        self.note_change();
        Ok(())
    }

    /// `which` is a rule's number, or a range with all the rules inside it. Gives those that have gone.
    #[doc(alias = "SV_DelBanFromList")]
    pub fn remove(&mut self, kind: Kind, which: &str, output: &mut Output) -> Result<Vec<Rule>, BanError> {
        // A number means the list as it was last shown, whatever others have written since.
        let numbered = which.parse::<usize>().ok().and_then(|number| self.ranges(kind).nth(number.checked_sub(1)?));
        let range = match numbered.or_else(|| parse_range(which)) {
            Some(range) => range,
            None if names_address(which) => return Err(BanError::BadAddress(which.to_owned())),
            None => return Err(BanError::BadNumber),
        };
        self.refresh(output);
        self.note_change();
        Ok(self.list.rules.remove(kind, range, |rule| numbered.is_none() || rule.range == range.trunc()))
    }

    /// Forgets the lines that gave no rule too.
    pub fn clear(&mut self) {
        self.list = List::default();
        self.note_change();
    }

    fn note_change(&mut self) {
        self.is_unsaved = true;
        self.wants_writing = true;
    }

    /// Call it once the commands that are waiting have run, so that a cfg of many bans writes the file once.
    #[doc(alias = "SV_WriteBans")]
    pub fn write(&mut self, output: &mut Output) {
        let (true, Some(file)) = (std::mem::take(&mut self.wants_writing), &self.file.in_home) else { return };
        let outcome = if self.is_unread {
            Err(io::Error::other("it was not read"))
        } else {
            self.storage.replace(file, &self.list.text())
        };
        self.is_unsaved = outcome.is_err();
        if let Err(error) = outcome {
            let warning = format_args!("can't write {}: {error}; the change lasts for this run", file.display());
            output.warn(Source::Files, warning);
        }
    }
}

#[cfg(test)]
mod tests {
    use fragbox_storage::InMemory;

    use super::*;
    use crate::settings::engine_cvars;
    use crate::testing::roots;

    const HOME: &str = "/nowhere/home/baseq3/serverbans.dat";

    fn opened(storage: &InMemory) -> (Bans, Output) {
        let (mut bans, mut output) = (Bans::new(Arc::new(storage.clone())), Output::default());
        bans.follow(BanFile::of(&roots(), &engine_cvars()), &mut output);
        (bans, output)
    }

    fn ban(range: &str) -> Rule {
        Rule { kind: Kind::Ban, range: range.parse().unwrap() }
    }

    #[test]
    fn a_list_in_the_base_moves_to_the_home_with_its_remarks_and_odd_lines() {
        let storage = InMemory::default();
        storage
            .replace("/nowhere/base/baseq3/serverbans.dat".as_ref(), b"0 10.0.0.0 8 spam\r\nwhat\n1 10.1.0.0 16")
            .unwrap();
        let (mut bans, mut output) = opened(&storage);
        assert!(output.take_text().contains_str("line 2 has no effect"));
        assert_eq!(["10.2.0.1", "10.1.0.1"].map(|it| bans.keeps_out(it.parse().unwrap())), [true, false]);
        assert!(matches!(bans.add(ban("10.9.0.0/16"), &mut output), Err(BanError::Superseded { .. })));
        bans.add(ban("192.0.2.7/32"), &mut output).unwrap();
        bans.write(&mut output);
        let written = storage.read(HOME.as_ref(), 1000).unwrap();
        assert_eq!(written.as_bstr(), "0 10.0.0.0 8 spam\n1 10.1.0.0 16\n0 192.0.2.7 32\nwhat\n");
    }

    #[test]
    fn servers_that_share_a_list_keep_each_others_bans() {
        let storage = InMemory::default();
        let [(mut first, mut output), (mut second, _)] = [opened(&storage), opened(&storage)];
        for (bans, range) in [(&mut first, "10.0.0.1/32"), (&mut second, "10.0.0.2/32")] {
            bans.add(ban(range), &mut output).unwrap();
            bans.write(&mut output);
        }
        assert_eq!(first.remove(Kind::Ban, "2", &mut output), Err(BanError::BadNumber));
        assert_eq!(first.remove(Kind::Ban, "1", &mut output).unwrap(), [ban("10.0.0.1/32")]);
        first.write(&mut output);
        assert_eq!(storage.read(HOME.as_ref(), 1000).unwrap(), b"0 10.0.0.2 32\n");
    }
}
