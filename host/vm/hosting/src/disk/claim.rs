//! Whether a module may write a file, which goes by who made it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use fragbox_assets::{GamePath, Origin};
use fragbox_console::Cvars;
use fragbox_sandbox::secrets::Secrets;
use fragbox_sandbox::{Refusal, Rights};

use super::ledger::{Ledger, Mark};
use super::{Disk, HOST_FOLDER, MAX_FILE_BYTES, PLUGINS_FOLDER, inherited, names};

/// The cvars that name a file which the host obeys, and what it is.
const OBEYED_FILES: [(&str, &str); 2] = [("sv_banFile", "the ban list"), ("com_pipefile", "the command pipe")];
const MAX_LINKS: u32 = 16;

/// How a file is opened for writing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// From empty.
    Rewrite,
    Append,
}

/// What the operator has said that bears on a module's files.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub cvars: &'a Cvars,
    pub secrets: &'a Secrets,
    pub rights: &'a Rights,
}

/// Leave to write one file. Nothing on the disk has changed yet.
pub struct Claim {
    /// From the home folder, as the ledger spells it.
    pub name: String,
    /// With its links followed.
    pub place: PathBuf,
    pub is_linked: bool,
    /// The mark that it gets.
    pub mark: Mark,
    /// No module made what it holds now, so a copy is kept before it changes.
    pub keeps_original: bool,
}

/// Where a path leads, whether or not its end exists, or the end of a link.
fn followed(path: &Path, links_left: u32) -> io::Result<PathBuf> {
    if let Ok(real) = path.canonicalize() {
        return Ok(real);
    }
    let circle = || io::Error::other("its links lead nowhere");
    let (parent, name) = path.parent().zip(path.file_name()).ok_or_else(circle)?;
    match path.read_link() {
        Ok(next) => followed(&parent.join(next), links_left.checked_sub(1).ok_or_else(circle)?),
        Err(_) => Ok(followed(parent, links_left)?.join(name)),
    }
}

/// Containers link their logs to `/dev/stdout`, and those who want none link them to `/dev/null`.
fn is_link_to_device(path: &Path) -> bool {
    let is_device = |to: PathBuf| (to.starts_with("/dev") && !to.starts_with("/dev/shm")) || to.starts_with("/proc");
    path.read_link().is_ok_and(is_device)
}

impl Rules<'_> {
    fn cvar_names(&self, cvar: &str, path: &GamePath) -> bool {
        GamePath::new(self.cvars.text(cvar)).is_ok_and(|named| named == *path)
    }

    /// A module can set `g_log` too, and must not make a log of any file that way.
    fn is_log(&self, path: &GamePath) -> bool {
        let is_operators = self.cvars.get("g_log").is_some_and(|cvar| cvar.value.author.is_operator());
        names::is_log(path.key()) || (is_operators && self.cvar_names("g_log", path))
    }
}

impl Disk {
    pub(super) fn claim(&self, path: &GamePath, access: Access, rules: Rules) -> Result<Claim, Refusal> {
        let refuse = |why: &str| Refusal(format!("write {path}: {why}"));
        let right = format!("file:{path}");
        let is_granted = rules.rights.is_granted(rules.cvars, right.as_bytes());
        let not_its_own = |why: &str| refuse(&format!("{why}; {}", rules.rights.remedy(&right)));
        if !rules.rights.are_usual() {
            let own_folder = format!("{PLUGINS_FOLDER}/{}/", rules.rights.module());
            if !path.key().starts_with(&own_folder) {
                return Err(refuse(&format!("it may only write under {own_folder}")));
            } else if !is_granted {
                return Err(not_its_own("it has no right to"));
            }
        }
        if names::is_loaded_by_host(path.key()) {
            return Err(refuse("the host loads such files itself; another name would allow it"));
        }
        if let Some((_, what)) = OBEYED_FILES.iter().find(|(cvar, _)| rules.cvar_names(cvar, path)) {
            return Err(refuse(&format!("it is {what}; another name would allow it")));
        }
        if names::is_rotated_log(path.key()) {
            return Err(refuse("it is the name of a rotated log; another name would allow it"));
        }
        let ledger = self.ledger.as_ref().map_err(|error| refuse(&error.to_string()))?;
        let name = self.spelling(path, ledger);
        let is_log = rules.is_log(path);
        let file = self.home().join(&name);
        if is_log && access == Access::Append && is_link_to_device(&file) {
            // Standard output may be a file, which then holds the operator's commands.
            return Ok(Claim { name, place: file, is_linked: false, mark: Mark::Sealed, keeps_original: false });
        }
        let (place, is_linked) = self.follow_links(path, &name).map_err(|error| refuse(&error.to_string()))?;
        let old = fs::metadata(&place).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(refuse("it is not a plain file"));
        }
        let is_empty = old.is_none_or(|old| old.len() == 0);
        let new_mark = if access == Access::Append { Mark::Log } else { Mark::Data };
        let mut claim = Claim { name, place, is_linked, mark: new_mark, keeps_original: false };

        match (ledger.mark_of(&claim.name), access) {
            (Some(Mark::Rotated | Mark::Linked), _) => return Err(refuse("it is a rotated log")),
            (Some(Mark::Sealed), Access::Append) => claim.mark = Mark::Sealed,
            (Some(Mark::Sealed), Access::Rewrite) => {
                return Err(refuse("it holds a secret; another name would allow it"));
            }
            (Some(Mark::Log), Access::Rewrite) if is_log && !is_empty && !is_granted => {
                return Err(not_its_own("it is a log, which may only be added to"));
            }
            // Were data to become a log by being added to, the quota would hold nothing back.
            (Some(Mark::Data), Access::Append) if !rules.cvar_names("g_log", path) || !is_log => {
                claim.mark = Mark::Data
            }
            (Some(Mark::Written | Mark::Data | Mark::Log), _) => {}
            (listed @ (Some(Mark::Inherited) | None), _) => {
                // A cfg in the home folder would hide the operator's in the base folder.
                if path.extension() == Some("cfg") && !is_granted && self.is_loose_anywhere(path) {
                    return Err(not_its_own("it is the operator's"));
                }
                if is_empty {
                    return Ok(claim);
                }
                let adds_to_log = is_log && access == Access::Append;
                let is_inherited = listed.is_some() && !inherited::is_evidently_anothers(&claim.place);
                if !adds_to_log && !is_inherited && !is_granted {
                    return Err(not_its_own("no module made it"));
                }
                if may_hold_secret(&claim.place, rules.secrets) {
                    if access == Access::Rewrite {
                        return Err(refuse("it holds a secret; another name would allow it"));
                    }
                    claim.mark = Mark::Sealed;
                }
                claim.keeps_original = !adds_to_log && claim.mark != Mark::Sealed;
            }
        }
        Ok(claim)
    }

    fn is_loose_anywhere(&self, path: &GamePath) -> bool {
        self.content.find_all(path).any(|file| matches!(file.origin(), Origin::Loose { .. }))
    }

    /// Names ignore case, so another spelling must mean the file that is there, and not one beside it.
    fn spelling(&self, path: &GamePath, ledger: &Ledger) -> String {
        let wanted = format!("{}/{path}", self.own_folder());
        if let Some((listed, _)) = ledger.entry(&wanted) {
            return listed.to_owned();
        }
        let existing = self.content.find_all(path).find_map(|file| {
            let Origin::Loose { path, .. } = file.origin() else { return None };
            let name = path.strip_prefix(self.home()).ok()?.to_str()?;
            name.eq_ignore_ascii_case(&wanted).then(|| name.to_owned())
        });
        existing.unwrap_or(wanted)
    }

    /// Gives the real place, and whether a link below the game folder has led there. A module cannot make a link, so
    /// each is the operator's, but it may lead further than the operator had in mind.
    fn follow_links(&self, path: &GamePath, name: &str) -> io::Result<(PathBuf, bool)> {
        let home = std::path::absolute(self.home())?;
        let place = followed(&home.join(name), MAX_LINKS)?;
        let (game, below) = name.split_once('/').unwrap_or((name, ""));
        let folder = followed(&home.join(game), MAX_LINKS)?;
        if place == folder.join(below) {
            return Ok((place, false));
        }
        let shared = place.components().zip(folder.components()).take_while(|(ours, theirs)| ours == theirs).count();
        let beyond = place.components().skip(shared).collect::<PathBuf>().to_string_lossy().to_ascii_lowercase();
        // Whoever else uses the folder that it leads to has no way of knowing that a module wrote there.
        let is_run = beyond.ends_with(".cfg") || path.parts().any(|part| part.starts_with('.'));
        if is_run || names::is_loaded_by_host(&beyond) {
            return Err(io::Error::other("a link leads to where cfgs, hidden files and what a host loads are refused"));
        }
        Ok((place, true))
    }

    /// Makes the ledger say what a claim does, and keeps the file's original. Gives where that is kept.
    pub(super) fn record(&mut self, claim: &mut Claim) -> io::Result<Option<PathBuf>> {
        let home = self.home().to_owned();
        let own_folder = self.own_folder().to_owned();
        let mut original = None;
        if claim.keeps_original {
            let copy = home.join(HOST_FOLDER).join("originals").join(&claim.name);
            fs::create_dir_all(copy.parent().unwrap_or(&home))?;
            fs::copy(&claim.place, &copy)?;
            claim.keeps_original = false;
            original = Some(copy);
        }
        let ledger = self.ledger.as_mut().map_err(|error| io::Error::other(error.to_string()))?;
        if !ledger.has_moved(&own_folder) {
            ledger.note_move(&own_folder, &[])?;
        }
        if claim.is_linked {
            ledger.mark(&claim.place.to_string_lossy(), Mark::Linked)?;
        }
        ledger.mark(&claim.name, claim.mark)?;
        Ok(original)
    }
}

/// One that is too large to look through may.
fn may_hold_secret(file: &Path, secrets: &Secrets) -> bool {
    let is_small = fs::metadata(file).is_ok_and(|metadata| metadata.len() <= MAX_FILE_BYTES as u64);
    !is_small || fs::read(file).map_or(true, |data| secrets.are_in(&data))
}
