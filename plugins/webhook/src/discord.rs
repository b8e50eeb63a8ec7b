//! The body of Discord's "Execute Webhook".

use fragbox_plugin::prelude::*;
use fragbox_plugin::text::{readable, without_colours};

/// Of a message's content.
const MAX_LETTERS: usize = 2000;
/// The flag that keeps a link from growing a preview.
const SUPPRESS_EMBEDS: u32 = 1 << 2;
const ZERO_WIDTH_SPACE: char = '\u{200b}';

#[derive(Serialize)]
pub struct Message {
    content: String,
    allowed_mentions: AllowedMentions,
    flags: u32,
}

#[derive(Serialize)]
struct AllowedMentions {
    /// The kinds of mention that notify anybody.
    parse: [&'static str; 0],
}

impl Message {
    /// Of as many of these lines of markdown as fit.
    pub fn new(lines: impl IntoIterator<Item = String>) -> Self {
        let mut letters = 0;
        let fits = |line: &String| {
            letters += line.encode_utf16().count() + 1;
            letters <= MAX_LETTERS
        };
        let content = lines.into_iter().take_while(fits).collect::<Vec<_>>().join("\n");
        Self { content, allowed_mentions: AllowedMentions { parse: [] }, flags: SUPPRESS_EMBEDS }
    }
}

/// Markdown that shows up to `most` letters of the game's text as they are: with no style, link, emoji or mention.
pub fn literal(text: &str, most: usize) -> String {
    let turns_text_round = |letter| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_shown = |&letter: &char| !letter.is_control() && !turns_text_round(letter);
    let mut markdown = String::new();
    for letter in readable(&without_colours(text)).chars().filter(is_shown).take(most) {
        if letter.is_ascii_punctuation() {
            markdown.push('\\');
        }
        markdown.push(letter);
        // Other services take this format too, and may not heed `allowed_mentions`.
        if letter == '@' {
            markdown.push(ZERO_WIDTH_SPACE);
        }
    }
    markdown
}
