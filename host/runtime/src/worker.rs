//! Compiling in a child process.
//!
//! Cranelift cannot be interrupted, and a small file can cost it minutes and gigabytes. A process can be given limits.
//! It also takes its garbage with it, and its crashes are its own.

use std::io::{self, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{self, Command, Stdio};

use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};

use crate::limits::{COMPILE_MEMORY_BYTES, COMPILE_TIME};
use crate::{artifact, one_line, qvm};

const ARGUMENT: &str = "--compile-worker";
/// The exit code of a worker that has written the reason for a refusal.
const REFUSED: i32 = 3;

/// The means to start a copy of this program that compiles one module.
#[derive(Clone, Debug)]
pub struct Worker {
    program: PathBuf,
}

impl Worker {
    /// Call this first in `main`. In a process that was started as a worker it does the work, and does not return.
    pub fn enlist() -> Self {
        if std::env::args_os().nth(1).is_some_and(|argument| argument == ARGUMENT) {
            let Err(reason) = work() else { process::exit(0) };
            eprint!("{reason}");
            process::exit(REFUSED);
        }
        // This name stays with the running program when an upgrade replaces its file.
        let running = PathBuf::from("/proc/self/exe");
        Self { program: if running.exists() { running } else { std::env::current_exe().unwrap_or_default() } }
    }

    /// `abi` is what a QVM is translated for.
    pub(crate) fn build(&self, source: &[u8], abi: &str) -> Result<Vec<u8>, String> {
        let output = self.run(source, abi).map_err(|error| format!("cannot run the compiler's process: {error}"))?;
        let complaint = one_line(String::from_utf8_lossy(&output.stderr).trim());
        match output.status.code() {
            Some(0) => Ok(output.stdout),
            Some(REFUSED) => Err(complaint),
            _ if output.status.signal() == Some(Signal::XCPU.as_raw()) => {
                Err(format!("compiling it takes more than {} s of CPU time", COMPILE_TIME.as_secs()))
            }
            _ if complaint.starts_with("memory allocation") => {
                Err(format!("compiling it takes more than {} MiB of memory", COMPILE_MEMORY_BYTES >> 20))
            }
            _ => Err(format!("the compiler failed ({}) {complaint}", output.status)),
        }
    }

    fn run(&self, source: &[u8], abi: &str) -> io::Result<process::Output> {
        let mut command = Command::new(&self.program);
        command.args([ARGUMENT, abi]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn()?;
        // The worker reads everything before it writes. If it dies first, its status says more than this error.
        _ = child.stdin.take().map(|mut input| input.write_all(source));
        child.wait_with_output()
    }
}

fn work() -> Result<(), String> {
    confine().map_err(|error| format!("cannot limit the compiler's process: {error}"))?;
    let mut source = Vec::new();
    io::stdin().read_to_end(&mut source).map_err(one_line)?;
    let wasm = qvm::as_wasm(&source.into(), &std::env::args().nth(2).unwrap_or_default())?;
    let built = artifact::build(&crate::engine(crate::Tier::Optimising)?, &wasm)?;
    let mut output = io::stdout().lock();
    output.write_all(&built).and_then(|()| output.flush()).map_err(one_line)
}

fn confine() -> io::Result<()> {
    let limits =
        [(Resource::Cpu, COMPILE_TIME.as_secs()), (Resource::Data, COMPILE_MEMORY_BYTES as u64), (Resource::Core, 0)];
    for (resource, limit) in limits {
        let Rlimit { current, maximum } = getrlimit(resource);
        setrlimit(resource, Rlimit { current: Some(current.map_or(limit, |current| current.min(limit))), maximum })?;
    }
    #[cfg(target_os = "linux")]
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    // The matches come first. A system that forbids even this still gets its module.
    _ = rustix::process::nice(5);
    Ok(())
}
