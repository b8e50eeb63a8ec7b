//! The pk3s that a map is played with: which a client needs, and which it may use.

use fragbox_assets::{GamePath, Pak, SearchPath};
use fragbox_protocol::Words;
use fragbox_protocol::pure::{Claim, Unpure};

use crate::game::Game;
use crate::settings::publish;

/// How much of the systeminfo the lists may take. The gamestate has to hold them with all else.
const MAX_LIST_BYTES: usize = 6000;

/// The pure checksums that a client's claim is held to.
struct PureSet {
    cgame: i32,
    ui: i32,
    all: Vec<i32>,
}

pub struct PakList {
    /// Drawn for each map, so that a claim cannot be replayed.
    pub feed: i32,
    pub referenced: Vec<Pak>,
    pure: Option<PureSet>,
}

/// As systeminfo and downloads name a pk3.
pub fn public_name(pak: &Pak) -> String {
    format!("{}/{}", pak.game(), pak.name())
}

fn list<'a>(paks: impl IntoIterator<Item = &'a Pak>, describe: impl Fn(&Pak) -> String) -> String {
    paks.into_iter().map(describe).collect::<Vec<_>>().join(" ")
}

impl PakList {
    /// Works the lists out, and puts them in their cvars.
    pub fn publish(content: &SearchPath, map: &GamePath, feed: i32, game: &mut Game) -> Self {
        let holding = |path: &str| content.pak_with(&GamePath::new(path).ok()?);
        let wants_pure = game.state.cvars.integer("sv_pure") != 0;
        // With no client code in any pk3, there is nothing to hold clients to.
        let mut code = holding("vm/cgame.qvm").zip(holding("vm/ui.qvm")).filter(|_| wants_pure);

        let needed =
            [content.pak_with(map), code.map(|code| code.0), code.map(|code| code.1), holding("vm/cgame.wasm")];
        let is_mod =
            |pak: &Pak| content.roots().games.last().is_some_and(|base| !base.eq_ignore_ascii_case(pak.game()));
        let is_needed = |pak: &Pak| needed.iter().flatten().any(|it| it.path() == pak.path());
        let mut referenced: Vec<Pak> = content.paks().filter(|pak| is_mod(pak) || is_needed(pak)).cloned().collect();
        let checksum = |pak: &Pak| pak.checksum().to_string();
        let size = |paks: &[Pak]| list(paks, checksum).len() + list(paks, public_name).len();
        if size(&referenced) > MAX_LIST_BYTES / 2 {
            let count = referenced.len();
            game.outside.output.line(format_args!(
                "warning: the mod's {count} pk3s are too many to list, so only the map's and the code's are offered"
            ));
            referenced.retain(is_needed);
        }

        let room = MAX_LIST_BYTES - size(&referenced).min(MAX_LIST_BYTES);
        let (mut sums, mut names) = (list(content.paks(), checksum), list(content.paks(), |pak| pak.name().to_owned()));
        if code.is_some() && sums.len() > room {
            let (count, fit) = (content.paks().count(), sums[..room].matches(' ').count());
            game.outside.output.line(format_args!(
                "warning: there are {count} pk3s, and a pure server can list about {fit}, so this map is not pure. \
                 Merge or remove some, or set sv_pure 0"
            ));
            code = None;
        }
        // Clients go by the checksums alone.
        if code.is_none() || sums.len() + names.len() > room {
            names.clear();
        }
        if code.is_none() {
            sums.clear();
        }
        let cvars = &mut game.state.cvars;
        publish(cvars, "sv_paks", sums);
        publish(cvars, "sv_pakNames", names);
        // As ioq3ded does, it ends each with a space, which a cgame that searches the list may count on.
        publish(cvars, "sv_referencedPaks", referenced.iter().map(|pak| checksum(pak) + " ").collect::<String>());
        publish(cvars, "sv_referencedPakNames", list(&referenced, public_name));
        let pure = code.map(|(cgame, ui)| PureSet {
            cgame: cgame.pure_checksum(feed),
            ui: ui.pure_checksum(feed),
            all: content.paks().map(|pak| pak.pure_checksum(feed)).collect(),
        });
        Self { feed, referenced, pure }
    }

    pub fn is_pure(&self) -> bool {
        self.pure.is_some()
    }

    /// Judges a `cp` command.
    pub fn check(&self, claim: &Words) -> Result<(), Unpure> {
        self.pure.as_ref().map_or(Ok(()), |pure| Claim::parse(claim, self.feed)?.check(pure.cgame, pure.ui, &pure.all))
    }
}
