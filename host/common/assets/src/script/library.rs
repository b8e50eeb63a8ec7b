//! Finds definitions by name among all script files.

use std::collections::HashMap;

use bstr::ByteSlice;

use super::words::Words;
use super::{Script, ScriptError, parse};
use crate::{GamePath, Origin, SearchPath};

/// The most text in all script files together.
const MAX_TEXT: usize = 32 << 20;
/// The most text in one definition.
pub(super) const MAX_DEFINITION: usize = 32 << 10;
const MAX_DEFINITIONS: usize = 1 << 17;

/// The form in which materials' names are compared: lower case, with forward slashes and no extension.
pub fn material_name(name: &[u8]) -> String {
    let mut name = name.to_str_lossy().to_ascii_lowercase().replace('\\', "/");
    if let Some(dot) = name.rfind(['.', '/']).filter(|&last| name.as_bytes()[last] == b'.') {
        name.truncate(dot);
    }
    name
}

/// The name and the text of each definition in a script, as far as it makes sense.
pub(crate) fn definitions(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut words = Words { text, offset: 0 };
    std::iter::from_fn(move || {
        let (name, opening, start) = (words.next()?, words.next()?, words.offset);
        (opening == b"{" && words.close_brace()).then(|| (name, &text[start..words.offset]))
    })
}

/// Every definition in `scripts/*.shader`. Each is parsed when it is asked for.
#[derive(Debug, Default)]
pub struct ScriptLibrary {
    /// From after the opening brace to after the closing one; `None` if that is too long.
    bodies: HashMap<String, Option<Box<[u8]>>>,
}

impl ScriptLibrary {
    /// Indexes the scripts, and says what was wrong with any.
    ///
    /// As in the stock client, a name that two files define belongs to the one that comes *later* in the search order.
    /// The program's own files yield to all others.
    pub fn load(files: &SearchPath) -> (Self, Vec<String>) {
        let names = files.list("scripts", ".shader");
        let paths = names.iter().flat_map(|name| GamePath::new(format!("scripts/{name}")));
        let mut found: Vec<_> = paths.filter_map(|path| files.find(&path)).collect();
        found.sort_by_cached_key(|file| match file.origin() {
            Origin::Memory => (0, None),
            Origin::Pak(own) => (1, files.paks().position(|pak| pak.path() == own.path())),
            Origin::Loose { .. } => (2, None),
        });
        let (mut library, mut problems, mut room) = (Self::default(), Vec::new(), MAX_TEXT);
        for file in found.iter().rev() {
            let text = file.read(room);
            // One that does not fit was not unpacked, and leaves the room to the others.
            room = room.checked_sub(file.size() as usize).unwrap_or(room);
            match text {
                Ok(text) if library.add(&text) => {}
                Ok(_) => problems.push(format!("{file} has a misplaced brace, and what follows it is ignored")),
                Err(error) => problems.push(error.to_string()),
            }
        }
        if library.bodies.len() == MAX_DEFINITIONS {
            problems.push(format!("only the scripts' first {MAX_DEFINITIONS} definitions are used"));
        }
        (library, problems)
    }

    /// Adds the definitions of names that are new. False if the text stops making sense.
    pub fn add(&mut self, text: &[u8]) -> bool {
        let mut words = Words { text, offset: 0 };
        while let Some(name) = words.next() {
            let (opening, start) = (words.next(), words.offset);
            if opening != Some(b"{") || !words.close_brace() {
                return false;
            }
            if self.bodies.len() < MAX_DEFINITIONS {
                let body = Some(&text[start..words.offset]).filter(|body| body.len() <= MAX_DEFINITION);
                self.bodies.entry(name.to_str_lossy().to_ascii_lowercase()).or_insert_with(|| body.map(Box::from));
            }
        }
        true
    }

    /// The definition of a [`material_name`], if there is one.
    pub fn find(&self, name: &str) -> Option<Result<Script, ScriptError>> {
        let body = self.bodies.get(name)?.as_deref().ok_or(ScriptError::TooLong);
        Some(body.and_then(|text| parse::script(&mut Words { text, offset: 0 })))
    }
}
