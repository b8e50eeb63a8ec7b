//! Where Debian keeps its files, and how to start a server on them.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Command;

use fragbox_assets::{Roots, SearchPath};
use fragbox_tests::{Process, Sim, private_address, server_arguments, words};
use tempfile::TempDir;

/// The first file of a package whose path holds `part`.
pub fn packaged(package: &str, part: &str) -> PathBuf {
    let listing = Command::new("dpkg").args(["-L", package]).output().expect("this is Debian").stdout;
    let listing = String::from_utf8_lossy(&listing);
    let found = listing.lines().filter(|path| path.contains(part)).map(PathBuf::from).find(|path| path.is_file());
    found.unwrap_or_else(|| panic!("Debian's {package} is not installed"))
}

/// The folder above `baseoa`, as a package has it.
pub fn base_path(package: &str) -> PathBuf {
    packaged(package, "/baseoa/pak0.pk3").ancestors().nth(2).unwrap().to_owned()
}

pub fn content() -> SearchPath {
    SearchPath::scan(Roots { base: base_path("openarena-server"), games: vec!["baseoa".into()], ..Roots::default() })
}

/// Lays out a base path under `root` in which OpenArena's pk3s run ioquake3's baseq3 libraries.
///
/// Debian's pk3s hold no bytecode, only stubs that name a library in a folder called after the pk3. Filling that
/// folder changes the code and leaves every checksum alone.
pub fn baseq3_layout(root: &Path, package: &str, libraries: &[&str]) -> PathBuf {
    let game = root.join("base/baseoa");
    std::fs::create_dir_all(game.join("pak6-patch088")).unwrap();
    let link = |target: &Path, folder: &Path| {
        std::os::unix::fs::symlink(target, folder.join(target.file_name().unwrap())).unwrap()
    };
    content().paks().for_each(|pak| link(pak.path(), &game));
    for library in libraries {
        link(&packaged(package, &format!("ioquake3/baseq3/{library}")), &game.join("pak6-patch088"));
    }
    root.join("base")
}

/// A server, ours or the stock one, on OpenArena's data.
pub struct Server {
    pub process: Process,
    pub address: SocketAddr,
    pub home: TempDir,
}

impl Server {
    pub fn fragbox(arguments: &str) -> Self {
        let home = TempDir::new().unwrap();
        Self::start(fragbox_tests::fragbox(home.path()), &base_path("openarena-server"), home, arguments)
    }

    /// ioq3ded, with its baseq3 game.
    pub fn stock(arguments: &str) -> Self {
        let home = TempDir::new().unwrap();
        Self::start(ioq3ded(), &baseq3_layout(home.path(), "ioquake3-server", &["qagame"]), home, arguments)
    }

    /// ioq3ded, with OpenArena's game.
    pub fn stock_openarena(arguments: &str) -> Self {
        let arguments = format!("+set com_legacyprotocol 71 {arguments}");
        Self::start(ioq3ded(), &base_path("openarena-server"), TempDir::new().unwrap(), &arguments)
    }

    fn start(mut command: Command, base: &Path, home: TempDir, arguments: &str) -> Self {
        let address = private_address();
        let mut process = Process::spawn(on_openarena(&mut command, address, base, home.path()).args(words(arguments)));
        process.console("");
        Self { process, address, home }
    }
}

pub fn ioq3ded() -> Command {
    Command::new(packaged("ioquake3-server", "/ioq3ded"))
}

/// Adds the arguments for a server that reads `base` and tells no master about itself.
pub fn on_openarena<'a>(command: &'a mut Command, address: SocketAddr, base: &Path, home: &Path) -> &'a mut Command {
    command
        .args(server_arguments(address, home))
        .args(["+set", "com_basegame", "baseoa", "+set", "fs_basepath"])
        .arg(base)
}

/// Our server on OpenArena's data, in virtual time.
pub fn sim(commands: &str) -> Sim {
    Sim::configured(&format!("set com_basegame baseoa; {commands}"), |config| {
        config.base_path = base_path("openarena-server")
    })
}

/// Our client on OpenArena's data.
pub fn our_client(home: &Path) -> Command {
    let mut command = fragbox_tests::fragbox_client(home);
    command.args(words("+set com_basegame baseoa +set fs_basepath")).arg(base_path("openarena"));
    command
}

/// The part of two pictures' pixels in which they plainly differ.
pub fn share_that_differs(a: &Path, b: &Path) -> f64 {
    let measure = words("-compose difference -composite -colorspace gray -threshold 20% -format %[fx:mean] info:");
    let output = Command::new("convert").args([a, b]).args(measure).output().expect("ImageMagick is installed");
    String::from_utf8_lossy(&output.stdout).parse().unwrap()
}
