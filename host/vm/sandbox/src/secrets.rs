//! Recognising the operator's secrets outside their own cvars.

use bstr::{BString, ByteSlice};
use fragbox_console::{Cvar, CvarHandle, Cvars, Guard};

/// Shorter passwords would be found in too much innocent text.
const SHORTEST_TRACED: usize = 4;

/// The names of the secret cvars, and every value that they have had.
#[derive(Default)]
pub struct Secrets {
    names: Vec<Vec<u8>>,
    values: Vec<BString>,
}

impl Secrets {
    /// Learns the present secrets, and marks the cvars in which the operator has quoted one.
    ///
    /// Only the operator's text counts. If a module's did, it could test guesses by storing them.
    pub fn mark(&mut self, cvars: &mut Cvars) -> Vec<BString> {
        let secret_cvars = || cvars.iter().filter(|cvar| cvar.guard == Guard::Secret);
        self.names = secret_cvars().map(|cvar| cvar.name.to_ascii_lowercase()).collect();
        for value in secret_cvars().map(|cvar| &cvar.value.text).filter(|value| value.len() >= SHORTEST_TRACED) {
            if !self.values.contains(value) {
                self.values.push(value.clone());
            }
        }
        self.mark_among(cvars.handles(), cvars)
    }

    /// Learns a secret that is in no cvar.
    pub fn add(&mut self, value: &[u8], cvars: &mut Cvars) {
        if value.len() >= SHORTEST_TRACED && !self.values.iter().any(|known| known == value) {
            self.values.push(value.into());
            self.mark(cvars);
        }
    }

    /// As [`Secrets::mark`], for an owner that calls this before it takes the operator's changes. Unless a secret is
    /// among them, only they are looked at.
    pub fn mark_changes(&mut self, cvars: &mut Cvars) -> Vec<BString> {
        let changed = cvars.changed();
        if self.names.is_empty() || changed.iter().any(|&handle| cvars[handle].guard == Guard::Secret) {
            return self.mark(cvars);
        }
        self.mark_among(changed.into_iter(), cvars)
    }

    fn mark_among(&self, handles: impl Iterator<Item = CvarHandle>, cvars: &mut Cvars) -> Vec<BString> {
        let mut newly_hidden = Vec::new();
        for handle in handles {
            let quotes = self.is_quoted_in(&cvars[handle]);
            if quotes != cvars[handle].quotes_secret {
                cvars.edit(handle, |cvar| cvar.quotes_secret = quotes);
                if quotes {
                    newly_hidden.push(cvars[handle].name.clone());
                }
            }
        }
        newly_hidden
    }

    fn is_quoted_in(&self, cvar: &Cvar) -> bool {
        // The engine's other cvars are public or numbers. A private slot on a server with a password needs
        // the two to be equal, and hiding the game's password from the game would let everyone in.
        let is = |name: &[u8]| cvar.name.eq_ignore_ascii_case(name);
        if is(b"g_password") || !(cvar.guard == Guard::Game || is(b"nextmap")) {
            return false;
        }
        cvar.texts().any(|held| held.author.is_operator() && self.are_in(&held.text))
    }

    /// Whether text names a secret cvar or holds a secret as a whole word.
    pub fn are_in(&self, text: &[u8]) -> bool {
        self.are_named_in(text) || self.values.iter().any(|value| holds_word(text, value))
    }

    pub fn are_named_in(&self, text: &[u8]) -> bool {
        text.len() >= SHORTEST_TRACED && {
            let folded = text.to_ascii_lowercase();
            self.names.iter().any(|name| folded.contains_str(name))
        }
    }
}

fn holds_word(text: &[u8], word: &[u8]) -> bool {
    let joins = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    text.find_iter(word).any(|at| !joins(text[..at].last()) && !joins(text.get(at + word.len())))
}
