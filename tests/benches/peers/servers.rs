//! The servers to compare, each with the baseq3 game on OpenArena's data.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Command;

use fragbox_tests::{Process, private_address, words};
use tempfile::TempDir;

use crate::debian;

const SETTINGS: &str = "+set sv_pure 0 +set bot_enable 0 +set fraglimit 0 +set timelimit 0 +set sv_maxRate 0 \
    +set sv_floodProtect 0 +set g_dialect baseq3 +set com_legacyprotocol 68";
const WITH_QVM: &str = "+set fs_game peer +set vm_game 2";

pub struct Contender {
    pub name: String,
    /// `None` for ours.
    program: Option<PathBuf>,
    pub home: TempDir,
    base: PathBuf,
    settings: &'static str,
}

pub struct Running {
    pub process: Process,
    pub address: SocketAddr,
}

impl Contender {
    fn new(name: &str, program: Option<PathBuf>, settings: &'static str) -> Self {
        let home = TempDir::new().unwrap();
        let base = debian::baseq3_layout(home.path(), "ioquake3-server", &["qagame"]);
        Self { name: name.to_owned(), program, home, base, settings }
    }

    pub fn ours() -> Self {
        Self::new("fragbox", None, "")
    }

    pub fn ioq3ded() -> Self {
        Self::new("ioq3ded", Some(debian::ioq3ded().get_program().into()), "")
    }

    pub fn ioq3ded_with(qvm: &Path) -> Self {
        let peer = Self::new("ioq3ded, QVM", Self::ioq3ded().program, WITH_QVM);
        peer.with_game(qvm, "vm/qagame.qvm")
    }

    pub fn other(program: &Path) -> Self {
        let name = program.file_name().unwrap().to_string_lossy();
        let library = debian::packaged("ioquake3-server", "ioquake3/baseq3/qagame");
        let peer =
            Self::new(&name, Some(program.to_owned()), "+set fs_basegame baseoa +set fs_game peer +set vm_game 0");
        peer.with_game(&library, &format!("qagame{}.so", std::env::consts::ARCH))
    }

    pub fn is_ours(&self) -> bool {
        self.program.is_none()
    }

    pub fn runs_qvm(&self) -> bool {
        self.settings == WITH_QVM
    }

    fn with_game(self, file: &Path, name: &str) -> Self {
        let copy = self.home.path().join("peer").join(name);
        std::fs::create_dir_all(copy.parent().unwrap()).and_then(|()| std::fs::copy(file, copy)).unwrap();
        self
    }

    pub fn command(&self, arguments: &str) -> (Command, SocketAddr) {
        let (home, address) = (self.home.path(), private_address());
        let mut command = self.program.as_ref().map_or_else(|| fragbox_tests::fragbox(home), Command::new);
        debian::on_openarena(&mut command, address, &self.base, home);
        command.args([SETTINGS, self.settings, arguments].map(words).concat());
        (command, address)
    }

    pub fn start(&self, arguments: &str) -> Running {
        let (mut command, address) = self.command(arguments);
        Running { process: Process::spawn(&mut command), address }
    }
}
