//! Typed messages between a game and its own cgame.

use std::fmt::Write;
use std::marker::PhantomData;

use fragbox_abi::ClientNum;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Words, cgame, client, state};

/// The most bytes in a command.
const MAX_COMMAND: usize = 1022;
/// A stock cgame complains of a command that it does not know, but prints this one's empty text and reads no further.
const TO_CGAME: &str = "print \"\" ";

/// One kind of reliable message between a game and its cgame. Declare it as a constant that both crates see.
///
/// A message is encoded as a [saved state](state) is, so the two sides may differ by a field. Stock clients ignore it.
///
/// # Panics
///
/// Sending does, if the message does not fit in a command of 1022 bytes. A field takes its name and about 10 more.
pub struct Topic<T> {
    name: &'static str,
    message: PhantomData<fn(T) -> T>,
}

impl<T> Topic<T> {
    /// `name` is one word, which no other topic or command has.
    pub const fn new(name: &'static str) -> Self {
        Self { name, message: PhantomData }
    }
}

impl<T: Serialize> Topic<T> {
    /// In the game: sends a message to one client's cgame.
    pub fn send(&self, client: ClientNum, message: &T) {
        client::send(client, &command(TO_CGAME, self.name, &state::save(message)));
    }

    /// In the game: sends a message to every cgame.
    pub fn broadcast(&self, message: &T) {
        client::broadcast(&command(TO_CGAME, self.name, &state::save(message)));
    }

    /// In the cgame: sends a message to the game. Flood protection may discard it, like any client's command.
    pub fn send_to_game(&self, message: &T) {
        cgame::server::send_command(&command("", self.name, &state::save(message)));
    }
}

impl<T: DeserializeOwned> Topic<T> {
    /// On either side: the message in a command, if it is one of this topic's. A player can forge what the game gets.
    pub fn receive(&self, words: &Words) -> Option<T> {
        state::restore(&payload(self.name, words)?).ok()
    }
}

/// Each byte that a command could not carry goes as `~` and two hexadecimal digits.
fn command(heading: &str, name: &str, payload: &[u8]) -> String {
    let mut command = format!("{heading}{name} ");
    for &byte in payload {
        match byte {
            b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' => command.push(byte.into()),
            _ => _ = write!(command, "~{byte:02x}"),
        }
    }
    assert!(command.len() <= MAX_COMMAND, "a message on {name} takes {} bytes, and {MAX_COMMAND} fit", command.len());
    command
}

fn payload(name: &str, words: &Words) -> Option<Vec<u8>> {
    let first = if words.word(0) == "print" && words.word(1).is_empty() { 2 } else { 0 };
    let mut runs = (words.word(first) == name).then(|| words.word(first + 1).split('~'))?;
    let mut bytes = runs.next()?.as_bytes().to_vec();
    for run in runs {
        let (digits, plain) = run.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(plain.bytes());
    }
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(command: &str) -> Words {
        command.split(' ').map(|word| word.trim_matches('"')).collect()
    }

    #[test]
    fn every_byte_gets_through_in_either_direction() {
        let bytes: Vec<u8> = (0..=255).collect();
        for heading in [TO_CGAME, ""] {
            let words = split(&command(heading, "lap", &bytes));
            assert_eq!((payload("lap", &words), payload("other", &words)), (Some(bytes.clone()), None));
        }
    }

    #[test]
    fn what_is_forged_badly_is_no_message() {
        for command in ["lap", "lap ~", "lap ~0", "lap ~zz", "lap ~\u{e9}\u{e9}", "lap ~01~c1", "print x lap ~015"] {
            assert_eq!(Topic::<u8>::new("lap").receive(&split(command)), None, "{command}");
        }
        assert_eq!(Topic::<u8>::new("lap").receive(&split("lap ~01A")), Some(65));
    }
}
