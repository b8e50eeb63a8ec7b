//! Finding matches that would get in each other's way, in time that grows only with their number.

use std::collections::{HashMap, HashSet};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use super::spec::Spec;
use crate::paths::real;

/// Something that one match could do to another. Each is a place in the list of matches.
pub enum Clash {
    Port { first: usize, second: usize },
    Folder { reader: usize, owner: usize },
    Cfg { reader: usize, owner: usize },
}

/// Where one match is, through all links.
struct Places {
    address: SocketAddr,
    own: PathBuf,
    /// The game folders under its `base`.
    shared: Vec<PathBuf>,
    cfg: Option<PathBuf>,
}

impl Places {
    fn readable(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.own).chain(&self.shared)
    }
}

/// The matches that have each folder.
#[derive(Default)]
struct Index(HashMap<PathBuf, Vec<usize>>);

impl Index {
    fn add(&mut self, folder: &Path, number: usize) {
        self.0.entry(folder.to_owned()).or_default().push(number);
    }

    /// The matches with a folder that holds this path.
    fn around<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = usize> + 'a {
        path.ancestors().filter_map(|folder| self.0.get(folder)).flatten().copied()
    }
}

pub struct Layout {
    matches: Vec<Places>,
    owners: Index,
    readers: Index,
}

impl Layout {
    pub fn of<'a>(specs: impl Iterator<Item = &'a Spec>) -> Self {
        let places = |spec: &Spec| Places {
            address: spec.start.address,
            own: real(&spec.start.folder),
            shared: spec.shared_folders().map(|folder| real(&folder)).collect(),
            cfg: spec.start.cfg.as_deref().map(real),
        };
        let matches: Vec<_> = specs.map(places).collect();
        let mut owners = Index::default();
        let mut readers = Index::default();
        for (number, places) in matches.iter().enumerate() {
            owners.add(&places.own, number);
            for folder in places.readable() {
                readers.add(folder, number);
            }
        }
        Self { matches, owners, readers }
    }

    pub fn folder_of(&self, number: usize) -> &Path {
        &self.matches[number].own
    }

    /// The first match that could read this file.
    pub fn reader_of(&self, file: &Path) -> Option<usize> {
        self.readers.around(&real(file)).min()
    }

    pub fn clash(&self) -> Option<Clash> {
        self.shared_port().or_else(|| self.exposed_folder()).or_else(|| self.exposed_cfg())
    }

    fn shared_port(&self) -> Option<Clash> {
        let mut by_address = HashMap::new();
        let mut by_port = HashMap::new();
        let mut on_every_address = HashMap::new();
        for (second, Places { address, .. }) in self.matches.iter().enumerate() {
            let is_any = address.ip().is_unspecified();
            let rivals = if is_any { &by_port } else { &on_every_address };
            if let Some(&first) = by_address.get(address).or(rivals.get(&address.port())) {
                return Some(Clash::Port { first, second });
            }
            by_address.insert(*address, second);
            by_port.entry(address.port()).or_insert(second);
            if is_any {
                on_every_address.insert(address.port(), second);
            }
        }
        None
    }

    fn exposed_folder(&self) -> Option<Clash> {
        let inside_a_readable_one = self.matches.iter().enumerate().find_map(|(owner, places)| {
            let reader = self.readers.around(&places.own).find(|&reader| reader != owner)?;
            Some(Clash::Folder { reader, owner })
        });
        inside_a_readable_one.or_else(|| {
            self.matches.iter().enumerate().find_map(|(reader, places)| {
                let mut owners = places.shared.iter().flat_map(|folder| self.owners.around(folder));
                Some(Clash::Folder { reader, owner: owners.find(|&owner| owner != reader)? })
            })
        })
    }

    /// A match may read a cfg only if it runs that cfg too. No match may be able to write another's.
    fn exposed_cfg(&self) -> Option<Clash> {
        let mut checked = HashSet::new();
        self.matches.iter().enumerate().find_map(|(owner, places)| {
            let cfg = places.cfg.as_deref()?;
            let mut reader = self.owners.around(cfg).find(|&writer| writer != owner);
            if reader.is_none() && checked.insert(cfg) {
                reader = self.readers.around(cfg).find(|&reader| self.matches[reader].cfg.as_deref() != Some(cfg));
            }
            Some(Clash::Cfg { reader: reader?, owner })
        })
    }
}
