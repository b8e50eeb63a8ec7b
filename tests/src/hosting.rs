//! `fragbox host` in a folder of its own.

use std::fs;
use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::{Process, Web, fragbox, private_address};

/// What [`Site`] keeps in the file `token`.
pub const TOKEN: &str = "correct-horse-battery";

/// A folder for a host file, and a loopback address for all that it starts.
pub struct Site {
    folder: TempDir,
    ip: IpAddr,
}

impl Default for Site {
    fn default() -> Self {
        let site = Self { folder: TempDir::new().unwrap(), ip: private_address().ip() };
        site.write("token", format!("{TOKEN}\r\n"));
        site
    }
}

impl Site {
    /// Where a file is.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file, with its folders.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// One of its ports.
    pub fn address(&self, port: u16) -> SocketAddr {
        (self.ip, port).into()
    }

    /// Its HTTP listener, for a stranger.
    pub fn web(&self) -> Web {
        Web::new(self.address(8080))
    }

    /// The same for the operator.
    pub fn operator(&self) -> Web {
        self.web().with_token(TOKEN)
    }

    /// Writes `host.toml`. The text goes on from its sixth line, in the table `defaults`.
    pub fn plan(&self, text: &str) {
        let head = format!("version = 1\n[http]\nlisten = \"{}\"\ntoken_file = \"token\"", self.web().address);
        self.write("host.toml", format!("{head}\n[defaults]\naddress = \"{}\"\n{text}", self.ip));
    }

    /// The binary, living here.
    pub fn fragbox(&self) -> Command {
        fragbox(self.folder.path())
    }

    /// Starts a host, and gives it once every match has started or failed.
    #[track_caller]
    pub fn host(&self, text: &str) -> Process {
        self.plan(text);
        let mut host = Process::spawn(self.fragbox().args(["host", "host.toml"]));
        host.wait_for(" added, ");
        self.settle(&mut host);
        host
    }

    /// Writes the file anew, and gives what the host says of it.
    #[track_caller]
    pub fn replan(&self, host: &mut Process, text: &str) -> String {
        let start = host.output().len();
        self.plan(text);
        host.wait_until("read its file", |host| {
            host.output()[start..].lines().find(|line| line.starts_with("host.toml")).map(str::to_owned)
        })
    }

    /// Waits until no match is starting.
    #[track_caller]
    pub fn settle(&self, host: &mut Process) {
        host.wait_until("start its matches", |_| {
            self.matches().iter().all(|it| it["state"] != "starting").then_some(())
        });
    }

    /// As the HTTP listener lists them.
    #[track_caller]
    pub fn matches(&self) -> Vec<Value> {
        self.web().json("/api/matches")["matches"].as_array().unwrap().clone()
    }

    /// Waits until something holds of a match, and gives all that the operator can see of it.
    #[track_caller]
    pub fn wait_until(&self, host: &mut Process, name: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let path = format!("/api/matches/{name}");
        host.wait_until(&format!("bring {name} to what is expected"), |_| {
            Some(self.operator().json(&path)).filter(&holds)
        })
    }

    /// Runs a command in a match, and gives its output.
    #[track_caller]
    pub fn console(&self, name: &str, command: &str) -> String {
        let (status, answer) = self.operator().post(&format!("/api/matches/{name}/console"), command);
        assert_eq!(status, 200, "{answer}");
        answer["output"].as_str().unwrap().to_owned()
    }
}
