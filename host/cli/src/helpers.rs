//! The threads that do what a match must not wait for.

use std::io::BufRead;
use std::sync::mpsc;
use std::thread;

use fragbox_server::{CompileJob, Compiled};
use tokio::sync::mpsc::Sender;

/// What other threads tell the match.
pub enum Notice {
    Typed(Vec<u8>),
    Compiled(Compiled),
    ModuleChanged,
}

/// Passes on the lines of standard input. Its end is not the server's: a service has none.
pub fn read_console(notices: Sender<Notice>) {
    thread::spawn(move || {
        std::io::stdin()
            .lock()
            .split(b'\n')
            .map_while(Result::ok)
            .try_for_each(|line| notices.blocking_send(Notice::Typed(line)).ok())
    });
}

/// Runs compile jobs in the order given.
pub fn start_compiler(notices: Sender<Notice>) -> mpsc::Sender<CompileJob> {
    let (jobs, queue) = mpsc::channel::<CompileJob>();
    thread::spawn(move || {
        queue.into_iter().try_for_each(|job| notices.blocking_send(Notice::Compiled(job.run())).ok())
    });
    jobs
}
