//! The pk3s that a map is played with: which a client needs, and which it may use.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use fragbox_assets::{Bsp, GamePath, Pak, SearchPath, paks_needed_by};
use fragbox_console::Cvars;
use fragbox_protocol::Words;
use fragbox_protocol::pure::{Claim, Unpure};

use crate::settings::{PAK_NAMES, PAKS, PURE, REFERENCED_PAK_NAMES, REFERENCED_PAKS};

/// How much of the systeminfo the lists may take. The gamestate has to hold them with all else.
const MAX_LIST_BYTES: usize = 6000;
/// The most pk3s that count as the game's own by their names.
const MAX_GAME_PAKS: usize = 64;

/// The pure checksums that a client's claim is held to.
struct PureSet {
    cgame: i32,
    ui: i32,
    all: Vec<i32>,
}

pub struct PakList {
    /// Drawn for each map, so that a claim cannot be replayed.
    pub feed: i32,
    /// Those that a client needs, and may download.
    pub referenced: Arc<[Pak]>,
    pure: Option<PureSet>,
    /// What will keep stock clients from playing as the operator expects.
    pub warnings: BTreeSet<String>,
}

/// As systeminfo and downloads name a pk3.
pub fn public_name(pak: &Pak) -> String {
    format!("{}/{}", pak.game(), pak.listed_name())
}

fn checksum(pak: &Pak) -> String {
    pak.checksum().to_string()
}

fn list(paks: &[&Pak], describe: fn(&Pak) -> String) -> String {
    paks.iter().map(|pak| describe(pak)).collect::<Vec<_>>().join(" ")
}

fn referenced_bytes(paks: &[&Pak]) -> usize {
    list(paks, checksum).len() + list(paks, public_name).len()
}

fn paths<'a>(paks: &[&'a Pak]) -> HashSet<&'a Path> {
    paks.iter().map(|pak| pak.path()).collect()
}

/// `pak0`, `pak6-patch088` and the like, as id and OpenArena name their data.
fn is_games_own(pak: &Pak) -> bool {
    matches!(pak.name().to_ascii_lowercase().as_bytes(), [b'p', b'a', b'k', b'0'..=b'9', ..])
}

/// The pk3s that one map could be played with.
struct Candidates<'a> {
    content: &'a SearchPath,
    map: &'a GamePath,
    /// In the search order, which a pure client takes over.
    all: Vec<&'a Pak>,
    /// Those of the map and of the client code.
    essential: HashSet<&'a Path>,
}

impl<'a> Candidates<'a> {
    fn is_of_mod(&self, pak: &Pak) -> bool {
        self.content.roots().games.last().is_some_and(|base| !base.eq_ignore_ascii_case(pak.game()))
    }

    /// The essential ones and the mod's. If those are too many, the mod's other maps give way first.
    fn referenced(&self, warnings: &mut BTreeSet<String>) -> Vec<&'a Pak> {
        let is_essential = |pak: &Pak| self.essential.contains(pak.path());
        let mut referenced = self.all.clone();
        referenced.retain(|pak| is_essential(pak) || self.is_of_mod(pak));
        if referenced_bytes(&referenced) > MAX_LIST_BYTES / 2 {
            referenced.retain(|pak| is_essential(pak) || is_games_own(pak) || !pak.has_folder("maps"));
        }
        if referenced_bytes(&referenced) > MAX_LIST_BYTES / 2 {
            let count = referenced.len();
            warnings.insert(format!(
                "the mod's {count} pk3s are too many to list, so only the map's and the code's are offered"
            ));
            referenced.retain(|pak| is_essential(pak));
        }
        referenced
    }

    /// Those that a pure client may read, whose checksums take at most `room` bytes: all, if they fit.
    fn allowed(&self, referenced: &[&'a Pak], room: usize) -> Vec<&'a Pak> {
        if list(&self.all, checksum).len() <= room {
            return self.all.clone();
        }
        let mut wanted = referenced.to_vec();
        wanted.extend(self.all.iter().rev().filter(|pak| is_games_own(pak)).take(MAX_GAME_PAKS));
        let given = paths(&wanted);
        let others: Vec<&Pak> = self.all.iter().copied().filter(|pak| !given.contains(pak.path())).collect();
        if let Some(map) = self.read_map() {
            wanted.extend(paks_needed_by(&map, &wanted, &others));
        }
        // Players' models, skins and sounds take what room is left. Other maps are of no use on this one.
        wanted.extend(others.iter().filter(|pak| !pak.has_folder("maps")));

        let mut chosen = HashSet::new();
        let mut bytes = 0;
        for pak in wanted {
            let length = checksum(pak).len() + 1;
            if bytes + length <= room && chosen.insert(pak.path()) {
                bytes += length;
            }
        }
        self.all.iter().copied().filter(|pak| chosen.contains(pak.path())).collect()
    }

    fn read_map(&self) -> Option<Bsp> {
        Bsp::parse_shape(&self.content.find(self.map)?.read(Bsp::MAX_FILE_SIZE).ok()?).ok()
    }
}

impl PakList {
    /// Works the lists out, and puts them in their cvars.
    pub fn publish(content: &SearchPath, map: &GamePath, feed: i32, cvars: &mut Cvars) -> Self {
        let holding = |path: &str| content.pak_with(&GamePath::new(path).ok()?);
        let wants_pure = PURE.get(cvars);
        // With no client code in any pk3, there is nothing to hold clients to.
        let code = if wants_pure { holding("vm/cgame.qvm").zip(holding("vm/ui.qvm")) } else { None };
        let map_pak = content.pak_for_map(map);
        let essential = [map_pak.as_ref(), code.map(|code| code.0), code.map(|code| code.1), holding("vm/cgame.wasm")];
        let candidates = Candidates {
            content,
            map,
            all: content.paks().chain(map_pak.iter().filter(|pak| pak.built_in_bytes().is_some())).collect(),
            essential: essential.into_iter().flatten().map(Pak::path).collect(),
        };

        let flaw = |pak: &Pak| Some(format!("{} {}", pak.path().display(), pak.flaw()?));
        let mut warnings: BTreeSet<String> = content.paks().filter_map(flaw).collect();
        if code.is_some() && map_pak.is_none() {
            warnings.insert(format!("{map} is in no pk3, so stock clients cannot load it while sv_pure is 1"));
        }
        let referenced = candidates.referenced(&mut warnings);
        let room = MAX_LIST_BYTES.saturating_sub(referenced_bytes(&referenced));
        let allowed = if code.is_some() { candidates.allowed(&referenced, room) } else { Vec::new() };
        let sums = list(&allowed, checksum);
        let mut names = list(&allowed, Pak::listed_name);
        // Clients go by the checksums alone.
        if sums.len() + names.len() > room {
            names.clear();
        }
        PAKS.publish(cvars, sums);
        PAK_NAMES.publish(cvars, names);
        // As ioq3ded does, it ends each with a space, which a cgame that searches the list may count on.
        REFERENCED_PAKS.publish(cvars, referenced.iter().map(|pak| checksum(pak) + " ").collect::<String>());
        REFERENCED_PAK_NAMES.publish(cvars, list(&referenced, public_name));
        let pure = code.map(|(cgame, ui)| PureSet {
            cgame: cgame.pure_checksum(feed),
            ui: ui.pure_checksum(feed),
            all: candidates.all.iter().map(|pak| pak.pure_checksum(feed)).collect(),
        });
        Self { feed, referenced: referenced.into_iter().cloned().collect(), pure, warnings }
    }

    pub fn is_pure(&self) -> bool {
        self.pure.is_some()
    }

    /// Judges a `cp` command.
    #[doc(alias = "SV_VerifyPaks_f")]
    pub fn check(&self, claim: &Words) -> Result<(), Unpure> {
        self.pure.as_ref().map_or(Ok(()), |pure| Claim::parse(claim, self.feed)?.check(pure.cgame, pure.ui, &pure.all))
    }
}
