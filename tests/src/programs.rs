//! Where real programs are, where they listen, and their command lines.

use std::ffi::OsStr;
use std::fs;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::Process;

/// A socket on a loopback address that no other test uses, so that neither ports nor rate limits are shared.
pub fn private_socket() -> UdpSocket {
    // Each process counts from a place of its own, through 127.1.0.0 and the 2^23 addresses after it.
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let number = (std::process::id() << 12).wrapping_add(TAKEN.fetch_add(1, Ordering::Relaxed)) % (1 << 23);
    let address = Ipv4Addr::from_bits(Ipv4Addr::new(127, 1, 0, 0).to_bits() + number);
    UdpSocket::bind((address, 0)).expect("loopback is up")
}

/// Such an address, with a free port.
pub fn private_address() -> SocketAddr {
    private_socket().local_addr().unwrap()
}

fn build_folder() -> PathBuf {
    std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned()
}

/// A folder beside the build's products, for what is worth keeping after a test.
pub fn kept_folder(name: &str) -> PathBuf {
    let folder = build_folder().join("test-output").join(name);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// The `fragbox` binary, living in `home`.
pub fn fragbox(home: &Path) -> Command {
    binary("fragbox-under-test", home)
}

/// `fragbox serve`, living in `home` and listening on this address alone.
pub fn serve_command(home: &Path, address: SocketAddr, arguments: &str) -> Command {
    let mut command = fragbox(home);
    command.arg("serve").args(server_arguments(address, home)).args(words(arguments));
    command
}

/// Starts that, and gives it once it has run its command line.
#[track_caller]
pub fn started_server(home: &Path, address: SocketAddr, arguments: &str) -> Process {
    let mut server = Process::spawn(&mut serve_command(home, address, arguments));
    server.console("");
    server
}

/// The `fragbox-client` binary, living in `home`, at 640 by 480. `./x conformance` builds it.
pub fn fragbox_client(home: &Path) -> Command {
    let mut command = binary("fragbox-client", home);
    command.args(words("+set r_width 640 +set r_height 480 +set s_initsound 0 +set fs_homepath")).arg(home);
    command
}

fn binary(name: &str, home: &Path) -> Command {
    program_in(build_folder().join(name), home)
}

/// The arguments that make a server, ours or the stock one, listen on this address alone and write to `home`.
pub fn server_arguments(address: SocketAddr, home: &Path) -> Vec<String> {
    let (enabled, suffix) = if address.is_ipv4() { (1, "") } else { (2, "6") };
    let mut arguments =
        words(&format!("+set dedicated 1 +set net_enabled {enabled} +set net_ip{suffix} {}", address.ip()));
    arguments.extend(words(&format!("+set net_port{suffix} {} +set fs_homepath", address.port())));
    arguments.push(home.display().to_string());
    arguments
}

/// A command line's arguments, where none holds a space.
pub fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(str::to_owned).collect()
}

/// A program that lives in `home`. All tests share one compile cache.
pub fn program_in(program: impl AsRef<OsStr>, home: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(home).env("HOME", home).env("XDG_CACHE_HOME", kept_folder("cache"));
    command.env_remove("XDG_CONFIG_HOME").env_remove("XDG_DATA_HOME").env_remove("XDG_STATE_HOME");
    command
}
