//! A running program and its console.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, prlimit};
use tempfile::NamedTempFile;

/// How long anything real may take before a test fails. It is generous, for the sake of a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(180);

/// The memory that a process has in use, shared or not.
pub fn resident_mib(id: u32) -> f64 {
    status_mib(id, "VmRSS:")
}

fn status_mib(id: u32, field: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    line.split_whitespace().next().unwrap().parse::<f64>().unwrap() / 1024.0
}

/// How many files and sockets a process has open.
pub fn open_files(id: u32) -> usize {
    fs::read_dir(format!("/proc/{id}/fd")).unwrap().count()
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

    /// Sends it SIGTERM.
    pub fn terminate(&self) {
        kill_process(Pid::from_child(&self.child), Signal::TERM).unwrap();
    }

    /// Caps its writable memory and its CPU time, and those of each process that it starts from now on.
    ///
    /// Address space is left alone, since wasmtime reserves gigabytes that it never uses.
    pub fn cap(&self, memory_bytes: u64, cpu_time: Duration) {
        let caps = [(Resource::Data, memory_bytes), (Resource::Cpu, cpu_time.as_secs()), (Resource::Core, 0)];
        for (resource, cap) in caps {
            let limit = Rlimit { current: Some(cap), ..getrlimit(resource) };
            prlimit(Some(Pid::from_child(&self.child)), resource, limit).unwrap();
        }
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

    /// The part of that which no other process could share, since it is not a file's.
    pub fn private_mib(&self) -> f64 {
        status_mib(self.id(), "RssAnon:")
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

/// Panics, with the end of the log, unless the log holds a text.
#[track_caller]
pub fn assert_logged(log: &str, text: &str) {
    assert!(log.contains(text), "no {text:?} in:\n{}", tail(log));
}
