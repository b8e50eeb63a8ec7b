//! Compiling in a child process.
//!
//! Cranelift cannot be interrupted, and a small file can cost it minutes and gigabytes. A process can be given limits.
//! Its memory is also freed when it ends, and a crash in it leaves the matches running.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{self, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;

use fragbox_module::{CompileError, ModuleHash, Source};
use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};

use crate::error::failure;
use crate::limits::{COMPILE_MEMORY_BYTES, COMPILE_TIME};
use crate::queue::{Attempt, Place, Queue, lock};
use crate::{artifact, one_line, qvm};

const ARGUMENT: &str = "--compile-worker";
/// The exit code of a worker that has written the reason for a refusal.
const REFUSED: i32 = 3;
const REFUSALS_KEPT: usize = 1024;

/// The means to start a copy of this program that compiles one module. Its clones share one queue.
#[derive(Clone, Debug)]
pub struct Worker {
    program: PathBuf,
    queue: Arc<Queue>,
    /// Refusals are remembered, since reaching one can take all the time that compiling is allowed.
    refusals: Arc<Mutex<VecDeque<Refusal>>>,
}

#[derive(Debug)]
struct Refusal {
    module: ModuleHash,
    abi: &'static str,
    reason: CompileError,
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
        let program = if running.exists() { running } else { std::env::current_exe().unwrap_or_default() };
        Self { program, queue: Arc::default(), refusals: Arc::default() }
    }

    /// `abi` is what a QVM is translated for.
    pub(crate) fn build(&self, source: &Source, abi: &'static str) -> Result<Vec<u8>, CompileError> {
        let module = source.hash();
        if let Some(known) = lock(&self.refusals).iter().find(|known| known.module == module && known.abi == abi) {
            return Err(known.reason.clone());
        }
        let output = self
            .run_in_turn(source, abi)
            .map_err(|error| failure(format!("cannot run the compiler's process: {error}")))?;
        let complaint = one_line(String::from_utf8_lossy(&output.stderr).trim());
        let reason = match output.status.code() {
            Some(0) => return Ok(output.stdout),
            Some(REFUSED) => CompileError::Refused(complaint),
            _ if output.status.signal() == Some(Signal::XCPU.as_raw()) => CompileError::OutOfTime(COMPILE_TIME),
            _ if complaint.starts_with("memory allocation") => {
                CompileError::OutOfMemory { limit_bytes: COMPILE_MEMORY_BYTES }
            }
            // Something else may have ended it, so this says nothing of the module.
            _ => return Err(CompileError::Failed(format!("the compiler failed ({}) {complaint}", output.status))),
        };
        let mut refusals = lock(&self.refusals);
        refusals.truncate(REFUSALS_KEPT - 1);
        refusals.push_front(Refusal { module, abi, reason: reason.clone() });
        Err(reason)
    }

    fn run_in_turn(&self, source: &[u8], abi: &str) -> io::Result<process::Output> {
        let mut attempt = Attempt::First;
        loop {
            let place = self.queue.wait_for_place(attempt);
            let output = self.run(source, abi, &place)?;
            if output.status.success() || !place.has_given_way() {
                return Ok(output);
            }
            attempt = Attempt::Again;
        }
    }

    fn run(&self, source: &[u8], abi: &str, place: &Place) -> io::Result<process::Output> {
        let mut command = Command::new(&self.program);
        command.args([ARGUMENT, abi]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn()?;
        let input = child.stdin.take();
        let output = child.stdout.take();
        let errors = child.stderr.take();
        let child = Arc::new(Mutex::new(child));
        place.fill(child.clone());
        // The worker reads everything before it writes. If it dies first, its status says more than this error.
        if let Some(mut input) = input {
            _ = input.write_all(source);
        }
        let (stdout, stderr) = thread::scope(|scope| {
            let stderr = scope.spawn(|| read_all(errors));
            (read_all(output), stderr.join().unwrap_or_else(|_| Ok(Vec::new())))
        });
        // Its streams have closed, so it has all but ended, and the queue is not kept waiting for the lock.
        let status = lock(&child).wait()?;
        Ok(process::Output { status, stdout: stdout?, stderr: stderr? })
    }
}

fn read_all(stream: Option<impl Read>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if let Some(mut stream) = stream {
        stream.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn work() -> Result<(), CompileError> {
    confine().map_err(|error| failure(format!("cannot limit the compiler's process: {error}")))?;
    let mut source = Vec::new();
    io::stdin().read_to_end(&mut source).map_err(failure)?;
    let wasm = qvm::as_wasm(&source.into(), &std::env::args().nth(2).unwrap_or_default())?;
    let built = artifact::build(&crate::engine(crate::Tier::Optimising).map_err(failure)?, &wasm)?;
    let mut output = io::stdout().lock();
    output.write_all(&built).and_then(|()| output.flush()).map_err(failure)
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
