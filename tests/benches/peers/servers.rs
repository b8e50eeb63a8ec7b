//! The servers to compare, each with the baseq3 game on OpenArena's data.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Command;

use fragbox_assets::write_pk3;
use fragbox_tests::{Process, private_address, words};
use tempfile::TempDir;

use crate::debian;

const SETTINGS: &str = "+set sv_pure 0 +set bot_enable 0 +set fraglimit 0 +set timelimit 0 +set sv_maxRate 0 \
    +set sv_floodProtect 0 +set g_dialect baseq3 +set com_legacyprotocol 68";
const WITH_QVM: &str = "+set fs_basegame baseoa +set fs_game peer +set vm_game 2";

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
        Self::new("ioq3ded, QVM", Self::ioq3ded().program, "").with_qvm(qvm)
    }

    pub fn with_qvm(self, qvm: &Path) -> Self {
        // Quake3e would take Debian's stub, which is in a pk3, ahead of a loose file.
        let pk3 = write_pk3([("vm/qagame.qvm", &std::fs::read(qvm).unwrap()[..])]).unwrap();
        Self { settings: WITH_QVM, ..self }.with_file("game.pk3", &pk3)
    }

    pub fn other(program: &Path) -> Self {
        let name = program.file_name().unwrap().to_string_lossy();
        let library = debian::packaged("ioquake3-server", "ioquake3/baseq3/qagame");
        let peer =
            Self::new(&name, Some(program.to_owned()), "+set fs_basegame baseoa +set fs_game peer +set vm_game 0");
        peer.with_file(&format!("qagame{}.so", std::env::consts::ARCH), &std::fs::read(library).unwrap())
    }

    pub fn is_ours(&self) -> bool {
        self.program.is_none()
    }

    pub fn runs_qvm(&self) -> bool {
        self.settings == WITH_QVM
    }

    fn with_file(self, name: &str, bytes: &[u8]) -> Self {
        let file = self.home.path().join("peer").join(name);
        std::fs::create_dir_all(file.parent().unwrap()).and_then(|()| std::fs::write(file, bytes)).unwrap();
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
