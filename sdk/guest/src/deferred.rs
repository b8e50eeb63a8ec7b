//! Requests that make the host enter the module again, and so wait until no handler holds its state.

use std::cell::RefCell;

use fragbox_abi::game::ExecWhen;
use fragbox_abi::{ClientNum, UserCmd};

use crate::sys;
use crate::text::CText;

pub(crate) enum Request {
    Drop(ClientNum, CText),
    BotCommand(ClientNum, UserCmd),
    RunNow(CText),
}

thread_local! {
    static QUEUE: RefCell<Vec<Request>> = const { RefCell::new(Vec::new()) };
}

pub(crate) fn push(request: Request) {
    QUEUE.with_borrow_mut(|queue| queue.push(request));
}

/// Empties the queue. Instances that share a thread share it, so a failed call must leave nothing behind.
pub(crate) fn take() -> Vec<Request> {
    QUEUE.take()
}

/// The calls that these cause start with an empty queue, and run their own requests before they return.
pub(crate) fn run() {
    for request in take() {
        // SAFETY: every pointer is to a value that outlives the trap, and the module is not borrowed.
        unsafe {
            match request {
                Request::Drop(client, reason) => sys::drop_client(client.raw(), reason.as_ptr()),
                Request::BotCommand(client, input) => sys::bot_user_command(client.raw(), &input),
                Request::RunNow(line) => sys::send_console_command(ExecWhen::Now as i32, line.as_ptr()),
            }
        }
    }
}
