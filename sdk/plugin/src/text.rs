//! Text on its way to players, and players' text on its way elsewhere.

pub use fragbox_guest::text::readable;

/// A name or a line as it reads on the screen, without codes such as `^1`.
pub fn without_colours(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        if letter != '^' || letters.next_if(char::is_ascii_alphanumeric).is_none() {
            plain.push(letter);
        }
    }
    plain
}

/// Text as one word of a command, for [`Server::run`](crate::Server::run) or [`Server::act_as`](crate::Server::act_as).
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", tamed(text).replace('\n', " "))
}

/// Text that can stand between quotes.
pub(crate) fn tamed(text: &str) -> String {
    let tame = |letter: char| match letter {
        '"' => '\'',
        '\0'..' ' if letter != '\n' => ' ',
        _ => letter,
    };
    text.chars().map(tame).collect()
}

/// Pieces of at most `most` letters, each of which ends after the last `gap` in it if it has to be cut.
pub(crate) fn pieces(mut text: &str, most: usize, gap: char) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = match text.char_indices().nth(most) {
            Some((limit, _)) => text[..limit].rfind(gap).map_or(limit, |at| at + gap.len_utf8()),
            None => text.len(),
        };
        let (piece, rest) = text.split_at(end);
        text = rest;
        (!piece.is_empty()).then_some(piece)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_players_text_stays_one_word() {
        assert_eq!(quoted("a\"; quit\nquit\0"), "\"a'; quit quit \"");
        assert_eq!(without_colours("^1A^^2n^n ^"), "A^n ^");
    }

    #[test]
    fn long_text_is_cut_at_gaps_and_nothing_is_lost() {
        assert_eq!(pieces("één twee driedubbel", 6, ' ').collect::<Vec<_>>(), ["één ", "twee ", "driedu", "bbel"]);
    }
}
