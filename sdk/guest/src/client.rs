//! The connections behind the players.

use fragbox_abi::{ClientNum, UserCmd};

use crate::deferred::{self, Request};
use crate::text::{self, CText};
use crate::{Info, sys};

/// What the client says of itself, with the `ip` key that the host adds.
pub fn userinfo(client: ClientNum) -> Info {
    // SAFETY: the buffer and its size belong together.
    Info::parse(&text::receive::<{ text::LINE }>(|out, size| unsafe { sys::get_userinfo(client.raw(), out, size) }))
}

/// Replaces the host's copy of a userinfo. No handler is called.
pub fn set_userinfo(client: ClientNum, info: &Info) {
    // SAFETY: it is a text.
    unsafe { sys::set_userinfo(client.raw(), CText::new(&info.to_string()).as_ptr()) }
}

/// The last input that the client sent.
pub fn latest_input(client: ClientNum) -> UserCmd {
    let mut input = UserCmd::default();
    // SAFETY: the pointer is to a live value.
    unsafe { sys::get_usercmd(client.raw(), &mut input) };
    input
}

/// Sends a reliable command, such as `print "text"`, to the client's cgame. One over 1022 bytes is discarded.
pub fn send(client: ClientNum, command: &str) {
    send_to(client.raw(), command);
}

/// As [`send`], to every client.
pub fn broadcast(command: &str) {
    send_to(-1, command);
}

fn send_to(receiver: i32, command: &str) {
    // SAFETY: it is a text.
    unsafe { sys::send_server_command(receiver, CText::new(command).as_ptr()) }
}

/// Drops a client, or a bot, once the present handler has returned.
/// [`client_disconnect`](crate::GameModule::client_disconnect) follows.
pub fn drop(client: ClientNum, reason: &str) {
    deferred::push(Request::Drop(client, CText::new(reason)));
}
