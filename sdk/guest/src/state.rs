//! A module's state as bytes that another version of it can read.
//!
//! The format is a version byte, then MessagePack with field names. So a field that has gone is skipped, a new one
//! needs `#[serde(default)]`, and a renamed one `#[serde(alias = "old")]`.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::sys;

const FORMAT: u8 = 1;

/// Why a saved state does not fit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    path: String,
    reason: String,
}

impl Error {
    /// A refusal of the module's own.
    pub fn new(reason: impl ToString) -> Self {
        Self { path: String::new(), reason: reason.to_string() }
    }

    /// The same error, for a state that was nested in `field` of another.
    pub fn within(self, field: &str) -> Self {
        let path = if self.path.is_empty() { field.to_owned() } else { format!("{field}.{}", self.path) };
        Self { path, ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.is_empty() { f.write_str(&self.reason) } else { write!(f, "{}: {}", self.path, self.reason) }
    }
}

impl std::error::Error for Error {}

/// The bytes of a state. Equal states give equal bytes, provided that they hold no `HashMap` or `HashSet`.
///
/// # Panics
///
/// If the value's own `Serialize` fails.
pub fn save<T: Serialize + ?Sized>(state: &T) -> Vec<u8> {
    let mut bytes = vec![FORMAT];
    if let Err(error) = rmp_serde::encode::write_named(&mut bytes, state) {
        panic!("the state cannot be saved: {error}");
    }
    bytes
}

/// The reverse of [`save`]. The error has the path of the field that does not fit.
pub fn restore<'a, T: Deserialize<'a>>(saved: &'a [u8]) -> Result<T, Error> {
    let Some((&FORMAT, body)) = saved.split_first() else {
        return Err(Error::new("the state is in a format that this module does not know"));
    };
    // Keeping track of the path is slow, and the match waits, so that is left to a second attempt.
    rmp_serde::from_slice(body).or_else(|_| {
        serde_path_to_error::deserialize(&mut rmp_serde::Deserializer::from_read_ref(body)).map_err(|error| {
            let path = if error.path().iter().len() == 0 { String::new() } else { error.path().to_string() };
            Error { path, reason: error.inner().to_string() }
        })
    })
}

pub(crate) fn hand_over(saved: &[u8]) {
    // SAFETY: the pointer and the length are one slice's.
    unsafe { sys::save_state(saved.as_ptr(), saved.len() as i32) }
}

pub(crate) fn fetch() -> Vec<u8> {
    // SAFETY: the pointer and the length are one slice's.
    let load = |buffer: &mut [u8]| unsafe { sys::load_state(buffer.as_mut_ptr(), buffer.len() as i32) };
    let mut saved = vec![0; load(&mut []).max(0) as usize];
    load(&mut saved);
    saved
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Serialize)]
    struct Old {
        gone: bool,
        score: i32,
        players: Vec<Named<&'static str>>,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Named<T> {
        name: T,
    }

    #[derive(Debug, PartialEq, Deserialize)]
    struct New<T> {
        #[serde(alias = "score")]
        frags: i32,
        #[serde(default)]
        added: u8,
        players: Vec<Named<T>>,
    }

    fn old() -> Vec<u8> {
        save(&Old { gone: true, score: 7, players: vec![Named { name: "Ann" }] })
    }

    #[test]
    fn fields_may_be_added_removed_and_renamed() {
        let players = vec![Named { name: "Ann".to_owned() }];
        assert_eq!(restore(&old()), Ok(New { frags: 7, added: 0, players }));
    }

    #[test]
    fn a_misfit_is_named_by_its_path() {
        let error = restore::<New<i32>>(&old()).unwrap_err().within("mods.race").to_string();
        assert!(error.starts_with("mods.race.players[0].name: "), "{error}");
    }

    #[test]
    fn another_format_is_refused() {
        assert!(restore::<i32>(&[]).is_err() && restore::<i32>(&[FORMAT + 1, 0]).is_err());
    }
}
