//! Names of files in the search path.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

/// The longest path, in bytes.
const MAX_LENGTH: usize = 255;

/// Why a text is no [`GamePath`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadPath {
    /// It names nothing.
    #[error("the path is empty")]
    Empty,
    /// It has over 255 bytes.
    #[error("the path is longer than {MAX_LENGTH} bytes")]
    TooLong,
    /// It starts with a slash.
    #[error("the path is absolute")]
    Absolute,
    /// It has a `..` part.
    #[error("the path climbs out of its folder with `..`")]
    Climbs,
    /// It has a control character or a colon.
    #[error("the path holds the character {0:?}")]
    Forbidden(char),
}

/// A relative path that cannot leave the folder it is joined to.
///
/// Its parts are separated by single `/`s. It keeps its spelling, and compares without regard to ASCII case.
#[derive(Clone, Debug)]
pub struct GamePath {
    spelled: Box<str>,
    /// `None` if it is the same. Most are, and a server indexes thousands.
    lower_case: Option<Box<str>>,
}

impl GamePath {
    /// Checks and tidies a path: `\` becomes `/`, and empty and `.` parts go.
    pub fn new(text: impl AsRef<[u8]>) -> Result<Self, BadPath> {
        let text = text.as_ref();
        if text.len() > MAX_LENGTH {
            return Err(BadPath::TooLong);
        }
        if is_plainly_tidy(text)
            && let Ok(tidy) = str::from_utf8(text)
        {
            return Ok(Self::from_tidy(tidy.into()));
        }
        let text = String::from_utf8_lossy(text);
        if let Some(forbidden) = text.chars().find(|&c| c.is_control() || c == ':') {
            return Err(BadPath::Forbidden(forbidden));
        }
        if text.starts_with(['/', '\\']) {
            return Err(BadPath::Absolute);
        }
        let mut spelled = String::with_capacity(text.len());
        for part in text.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." {
                return Err(BadPath::Climbs);
            }
            if !spelled.is_empty() {
                spelled.push('/');
            }
            spelled.push_str(part);
        }
        if spelled.is_empty() {
            return Err(BadPath::Empty);
        }
        Ok(Self::from_tidy(spelled.into()))
    }

    fn from_tidy(spelled: Box<str>) -> Self {
        let has_capitals = spelled.bytes().fold(false, |any, byte| any | byte.is_ascii_uppercase());
        Self { lower_case: has_capitals.then(|| spelled.to_ascii_lowercase().into()), spelled }
    }

    /// The path as it was spelled.
    pub fn as_str(&self) -> &str {
        &self.spelled
    }

    /// The path in lower case, by which it is compared.
    pub fn key(&self) -> &str {
        self.lower_case.as_deref().unwrap_or(&self.spelled)
    }

    /// What follows the last dot of the last part, in lower case.
    pub fn extension(&self) -> Option<&str> {
        self.key().rsplit_once('.').map(|(_, extension)| extension).filter(|extension| !extension.contains('/'))
    }

    /// The folders and then the file's name.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.spelled.split('/')
    }
}

/// A quick test that nearly every name in a pk3 passes. It has no branch for each byte.
fn is_plainly_tidy(text: &[u8]) -> bool {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') & (byte != b':') & (byte != b'\\');
    let pairs = text.iter().zip(text.get(1..).unwrap_or_default());
    let has_odd_part = pairs.fold(false, |any, (&byte, &next)| any | ((byte == b'/') & matches!(next, b'/' | b'.')));
    let has_plain_ends = !matches!(text, [] | [b'/' | b'.', ..] | [.., b'/']);
    has_plain_ends && !has_odd_part && text.iter().fold(true, |all, &byte| all & is_plain(byte))
}

impl PartialEq for GamePath {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for GamePath {}

impl Hash for GamePath {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl FromStr for GamePath {
    type Err = BadPath;

    fn from_str(text: &str) -> Result<Self, BadPath> {
        Self::new(text)
    }
}

impl fmt::Display for GamePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spelled.fmt(f)
    }
}
