//! Keys with values, as in a userinfo or an entity of the map.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Keys with values, in order. Keys match without regard to case, and the first match counts.
///
/// It is displayed as an info string, `\key\value\key\value`, without the characters that would add a key or end a
/// command: `\`, `"`, `;` and line ends. So a player's text is safe in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Info(Vec<(String, String)>);

impl Info {
    /// Reads an info string. The first backslash is optional.
    pub fn parse(text: &str) -> Self {
        let mut parts = text.strip_prefix('\\').unwrap_or(text).split('\\');
        std::iter::from_fn(|| parts.next().zip(parts.next())).collect()
    }

    /// A key's value.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value)
    }

    /// A key's value; empty if it has none.
    pub fn value(&self, key: &str) -> &str {
        self.get(key).unwrap_or_default()
    }

    /// Replaces a key's value, or adds the key at the end.
    pub fn set(&mut self, key: &str, value: impl ToString) {
        match self.0.iter_mut().find(|(name, _)| name.eq_ignore_ascii_case(key)) {
            Some((_, old)) => *old = value.to_string(),
            None => self.0.push((key.to_owned(), value.to_string())),
        }
    }

    /// Removes a key, however often it occurs.
    pub fn remove(&mut self, key: &str) {
        self.0.retain(|(name, _)| !name.eq_ignore_ascii_case(key));
    }

    /// Every key with its value.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }
}

impl<K: Into<String>, V: Into<String>> FromIterator<(K, V)> for Info {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in self.iter().flat_map(|(key, value)| [key, value]) {
            f.write_str("\\")?;
            part.split(['\\', '"', ';', '\n', '\r', '\0']).try_for_each(|piece| f.write_str(piece))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_match_in_any_case_and_the_first_counts() {
        let info = Info::parse(r"\Name\Ann\empty\\name\Bob\dangling");
        assert_eq!((info.get("name"), info.get("empty"), info.get("dangling")), (Some("Ann"), Some(""), None));
        assert_eq!(Info::parse(r"n\Ann").value("n"), "Ann");
    }

    #[test]
    fn a_value_cannot_add_a_key_or_end_a_command() {
        let mut info = Info::default();
        info.set("n", "a\\t\\1\";quit\n");
        assert_eq!(info.to_string(), r"\n\at1quit");
    }
}
