//! The votes that an operator defines in `votecustom.cfg`.

use crate::prelude::*;
use crate::{lists, text};

/// The client's menu has room for no more.
const SHOWN: usize = 12;
const MAX_NAME: usize = 31;
const MAX_QUESTION: usize = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CustomVote {
    name: String,
    pub question: String,
    /// Console text, which the operator wrote.
    pub command: String,
}

impl CustomVote {
    fn read(entry: &Info) -> Option<Self> {
        let (name, command) = (entry.get("votecommand")?, entry.get("command")?);
        let is_word = name.len() <= MAX_NAME && name.chars().all(|char| char.is_ascii_graphic() && char != '"');
        let question = format!("{:.MAX_QUESTION$}", text::plain(entry.get("displayname").unwrap_or(command)));
        is_word.then(|| Self { name: name.to_owned(), question, command: command.to_owned() })
    }

    /// The file is read each time, so that a change to it needs no new level.
    fn all(game: &Game) -> Vec<Self> {
        let path = game.policies.custom_votes_file.get();
        let read = |entry: &Info| {
            let vote = Self::read(entry);
            if vote.is_none() {
                log!("^3warning: {path}: a vote needs a votecommand of one short word, and a command");
            }
            vote
        };
        lists::entries_in(path).unwrap_or_default().iter().filter_map(read).collect()
    }

    pub fn named(game: &Game, name: &str) -> Option<Self> {
        Self::all(game).into_iter().find(|vote| vote.name.eq_ignore_ascii_case(name))
    }

    /// The names for the menu, each with a space after it.
    pub fn menu(game: &Game) -> String {
        Self::all(game).into_iter().take(SHOWN).map(|vote| vote.name + " ").collect()
    }
}
