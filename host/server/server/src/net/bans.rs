//! The engine's list of banned addresses, in `ioq3ded`'s file: `0` for a ban or `1` for an exception, an address, and
//! the length of its prefix, on each line.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};

use bstr::{BString, ByteSlice};
use fragbox_assets::GamePath;
use fragbox_sandbox::setup::{cfg_text, replace_file};
use ipnet::IpNet;

use super::ban_rules::Rules;
pub use super::ban_rules::{Kind, Rule};
use crate::Server;

pub const MAX_RULES: usize = 16_384;
const MAX_FILE_BYTES: u64 = 4 << 20;

#[derive(Default)]
pub struct Bans {
    pub rules: Rules,
    /// What the operator has written after a rule, which stays with it.
    remarks: HashMap<IpNet, String>,
    /// The lines that gave no rule, which are written back as they were.
    other_lines: Vec<BString>,
    file: Option<PathBuf>,
    /// The file is there but could not be read, so writing it would lose what it holds.
    is_unread: bool,
    /// The rules have changes that the file lacks.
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
    match super::limiter::owner(address) {
        network @ IpAddr::V6(_) => IpNet::new_assert(network, 64),
        single => single.into(),
    }
}

/// The rule, and the remark that follows it.
fn parse_line(line: &[u8]) -> Option<(Rule, String)> {
    let line = line.to_str_lossy();
    let mut fields = line.split_whitespace();
    let kind = [("0", Kind::Ban), ("1", Kind::Exception)];
    let (number, address) = (fields.next()?, fields.next()?);
    let (_, kind) = kind.into_iter().find(|(known, _)| *known == number)?;
    let named = parse_range(address)?;
    let range = fields.next().map_or(Some(named), |prefix| range(named.addr(), Some(prefix)))?;
    Some((Rule { kind, range }, fields.collect::<Vec<_>>().join(" ")))
}

fn read(file: &Path) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    File::open(file)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut text)?;
    if text.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other("it is over 4 MiB"));
    }
    cfg_text(&text).map_err(io::Error::other)
}

impl Bans {
    pub fn keeps_out(&self, address: IpAddr) -> bool {
        let address = address.to_canonical();
        self.rules.covers(Kind::Ban, address) && !self.rules.covers(Kind::Exception, address)
    }

    /// The file is written once the commands that are waiting have run, so that a cfg of many bans writes it once.
    pub fn note_change(&mut self) {
        self.is_unsaved = true;
        self.wants_writing = true;
    }

    /// Forgets the lines that gave no rule too.
    pub fn clear(&mut self) {
        self.rules.clear();
        self.remarks.clear();
        self.other_lines.clear();
    }
}

impl Server {
    /// Reads the list if `sv_banFile` or `fs_game` has changed.
    pub(crate) fn follow_ban_file(&mut self) {
        if self.home_file(self.cvar("sv_banFile")).ok() != self.bans.file {
            self.read_bans(true);
        }
    }

    /// Before a change, takes in what others have written: several servers may share one list.
    pub(crate) fn refresh_bans(&mut self) {
        self.follow_ban_file();
        if !self.bans.is_unsaved && self.bans.file.is_some() {
            self.read_bans(false);
        }
    }

    /// As on `ioq3ded`, a list under `fs_basepath` holds until a change has written one in the home.
    fn ban_file_in_base(&self) -> Option<PathBuf> {
        let roots = self.game.outside.disk.content.roots();
        let name = GamePath::new(self.cvar("sv_banFile")).ok()?;
        let file = roots.base.join(roots.games.first()?).join(name.as_str());
        (!roots.base.as_os_str().is_empty() && file.is_file()).then_some(file)
    }

    pub(crate) fn read_bans(&mut self, reports_lines: bool) {
        self.write_bans();
        self.bans = Bans { file: self.home_file(self.cvar("sv_banFile")).ok(), ..Bans::default() };
        let Some(file) = self.bans.file.clone() else { return };
        let file = if file.exists() { file } else { self.ban_file_in_base().unwrap_or(file) };
        let text = match read(&file) {
            Ok(text) => text,
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => return,
            Err(error) => {
                self.bans.is_unread = true;
                return self.say(format_args!("warning: can't read {}: {error}", file.display()));
            }
        };
        let mut first_unread = None;
        for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim_ascii().is_empty()) {
            match parse_line(line).filter(|_| self.bans.rules.len() < MAX_RULES) {
                Some((rule, remark)) => {
                    self.bans.rules.push(rule);
                    if reports_lines && remark.split(' ').any(|word| parse_range(word).is_some()) {
                        self.note_once(format!(
                            "{}: line {}: only its first address counts",
                            file.display(),
                            index + 1
                        ));
                    }
                    if !remark.is_empty() {
                        self.bans.remarks.insert(rule.range, format!(" {remark}"));
                    }
                }
                None => {
                    first_unread.get_or_insert(index + 1);
                    self.bans.other_lines.push(line.into());
                }
            }
        }
        if let Some(number) = first_unread.filter(|_| reports_lines) {
            self.say(format_args!(
                "warning: {}: line {number} and {} more have no effect; each of up to {MAX_RULES} should be like \
                 \"0 192.0.2.0 24\"",
                file.display(),
                self.bans.other_lines.len() - 1
            ));
        }
    }

    pub(crate) fn write_bans(&mut self) {
        let bans = &mut self.bans;
        let (true, Some(file)) = (std::mem::take(&mut bans.wants_writing), &bans.file) else { return };
        let line = |Rule { kind, range }: &Rule| {
            let remark = bans.remarks.get(range).map_or("", String::as_str);
            format!("{} {} {}{remark}\n", *kind as u8, range.addr(), range.prefix_len())
        };
        let mut text: Vec<u8> = bans.rules.iter().map(line).collect::<String>().into();
        bans.other_lines.iter().for_each(|line| text.extend([line, &b"\n"[..]].concat()));
        let outcome = if bans.is_unread { Err(io::Error::other("it was not read")) } else { replace_file(file, &text) };
        bans.is_unsaved = outcome.is_err();
        if let Err(error) = outcome {
            let warning = format!("warning: can't write {}: {error}; the change lasts for this run", file.display());
            self.say(warning);
        }
    }
}
