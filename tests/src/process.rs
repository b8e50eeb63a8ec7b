//! Real programs: the server binary, and its peers.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

/// How long anything real may take before a test fails. It is generous, for the sake of a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(180);

/// A socket on a loopback address that no other test uses, so that neither ports nor rate limits are shared.
pub fn private_socket() -> UdpSocket {
    static TAKEN: AtomicU8 = AtomicU8::new(0);
    let [low, high, ..] = std::process::id().to_le_bytes();
    let address = Ipv4Addr::new(127, high | 1, low, 1 + TAKEN.fetch_add(1, Ordering::Relaxed) % 254);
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

/// The `fragbox-client` binary, likewise, at 640 by 480. `./x conformance` builds it.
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

/// The memory that a process has in use, shared or not.
pub fn resident_mib(id: u32) -> f64 {
    let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.split_whitespace().next().unwrap().parse::<f64>().unwrap() / 1024.0
}

/// How many files and sockets a process has open.
pub fn open_files(id: u32) -> usize {
    fs::read_dir(format!("/proc/{id}/fd")).unwrap().count()
}

/// A program that lives in `home`. All tests share one compile cache.
pub fn program_in(program: impl AsRef<OsStr>, home: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(home).env("HOME", home).env("XDG_CACHE_HOME", kept_folder("cache")).env_remove("XDG_DATA_HOME");
    command
}

/// A running program, whose console can be typed into and read. Dropping it kills it.
pub struct Process {
    child: Child,
    output: NamedTempFile,
    marks: usize,
}

impl Process {
    /// Starts a program.
    #[track_caller]
    pub fn spawn(command: &mut Command) -> Self {
        let output = NamedTempFile::new().unwrap();
        let sink = || File::options().append(true).open(output.path()).unwrap();
        match command.stdin(Stdio::piped()).stdout(sink()).stderr(sink()).spawn() {
            Ok(child) => Self { child, output, marks: 0 },
            Err(error) => panic!("cannot start {:?}: {error}", command.get_program()),
        }
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// What its living threads have used.
    pub fn cpu_time(&self) -> Duration {
        let threads = fs::read_dir(format!("/proc/{}/task", self.id())).unwrap().flatten();
        let times = threads.filter_map(|thread| fs::read_to_string(thread.path().join("schedstat")).ok());
        Duration::from_nanos(times.filter_map(|times| times.split(' ').next()?.parse::<u64>().ok()).sum())
    }

    /// The memory that it has in use, shared or not.
    pub fn resident_mib(&self) -> f64 {
        resident_mib(self.id())
    }

    /// How many files and sockets it has open.
    pub fn open_files(&self) -> usize {
        open_files(self.id())
    }

    /// All that it has printed, on either stream.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.output.path()).unwrap()).into_owned()
    }

    /// Types a line.
    pub fn type_line(&mut self, line: &str) {
        // If it has died, whatever waits for it next says so, with its output.
        _ = self.child.stdin.as_mut().expect("its input is open").write_all(format!("{line}\n").as_bytes());
    }

    /// Ends its input.
    pub fn close_input(&mut self) {
        self.child.stdin = None;
    }

    /// Runs a console command, and gives what was printed until it had finished.
    #[track_caller]
    pub fn console(&mut self, command: &str) -> String {
        let start = self.output().len();
        self.marks += 1;
        let mark = format!("mark-{}.", self.marks);
        self.type_line(&format!("{command}\necho [skipnotify]{mark}"));
        self.wait_for(&mark)[start..].to_owned()
    }

    /// Waits until it has printed a text, and gives all of its output.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        self.wait_until(&format!("print {text:?}"), |process| {
            Some(process.output()).filter(|output| output.contains(text))
        })
    }

    /// Waits for it to end.
    #[track_caller]
    pub fn finish(mut self) -> (ExitStatus, String) {
        (self.wait_until("end", |process| process.child.try_wait().unwrap()), self.output())
    }

    /// Waits until `check` gives something. Panics if the program ends first, or takes too long.
    #[track_caller]
    pub fn wait_until<T>(&mut self, what: &str, mut check: impl FnMut(&mut Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let ended = self.child.try_wait().unwrap();
            if let Some(found) = check(self) {
                return found;
            }
            let hopeless = ended.is_some() || start.elapsed() > PATIENCE;
            assert!(!hopeless, "the program did not {what} (exit: {ended:?}):\n{}", tail(&self.output()));
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The end of a long output.
pub fn tail(output: &str) -> String {
    let lines: Vec<&str> = output.lines().collect();
    lines[lines.len().saturating_sub(40)..].join("\n")
}
