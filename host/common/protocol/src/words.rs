//! A command line, split into words.

use std::ops::Range;

use bstr::{BStr, BString, ByteSlice};

use crate::text;

/// A line and its words.
///
/// Words end at any byte up to 32. Double quotes group, and cannot be escaped. Outside quotes, `//` ends the line
/// and `/* */` is skipped. A zero byte ends the line anywhere.
#[doc(alias = "Cmd_TokenizeString")]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words {
    line: BString,
    spans: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Span {
    text: Range<usize>,
    quoted: bool,
}

impl Words {
    /// Splits a line.
    pub fn new(line: impl AsRef<[u8]>) -> Self {
        let line = line.as_ref();
        let line = &line[..line.find_byte(0).unwrap_or(line.len())];
        let mut spans = Vec::new();
        let mut at = 0;
        loop {
            match &line[at..] {
                [] | [b'/', b'/', ..] => break,
                [..=b' ', ..] => at += 1,
                [b'/', b'*', ..] => at = line[at + 1..].find("*/").map_or(line.len(), |end| at + end + 3),
                [b'"', rest @ ..] => {
                    let end = at + 1 + rest.find_byte(b'"').unwrap_or(rest.len());
                    spans.push(Span { text: at + 1..end, quoted: true });
                    at = line.len().min(end + 1);
                }
                _ => {
                    let end = (at..line.len()).find(|&end| ends_word(&line[end..])).unwrap_or(line.len());
                    spans.push(Span { text: at..end, quoted: false });
                    at = end;
                }
            }
        }
        Self { line: line.into(), spans }
    }

    /// How many words there are.
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// A word without its quotes, if there is one at this index.
    pub fn get(&self, index: usize) -> Option<&BStr> {
        self.spans.get(index).map(|span| self.text(span))
    }

    /// A word without its quotes; empty past the last.
    pub fn word(&self, index: usize) -> &BStr {
        self.get(index).unwrap_or_default()
    }

    /// A word as a [number](text::number).
    pub fn number(&self, index: usize) -> i32 {
        text::number(self.word(index))
    }

    /// Every word.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &BStr> + ExactSizeIterator + Clone {
        self.spans.iter().map(|span| self.text(span))
    }

    /// The words from this index on, with one space between them.
    pub fn join(&self, first: usize) -> BString {
        bstr::join(" ", self.iter().skip(first)).into()
    }

    /// The line as it was given, from this word on: quotes, spaces and comments included.
    pub fn rest(&self, first: usize) -> &BStr {
        let start = self.spans.get(first).map_or(self.line.len(), |span| span.text.start - usize::from(span.quoted));
        self.line[start..].as_bstr()
    }

    /// The whole line.
    pub fn line(&self) -> &BStr {
        self.line.as_bstr()
    }

    /// A client's command as a game is given it. The game can put any word in a console command without its becoming two.
    #[doc(alias = "Cmd_Args_Sanitize")]
    pub fn for_game(&self) -> Vec<BString> {
        const MAX_WORD_BYTES: usize = 255;
        let defused = |&byte: &u8| if b";\r\n".contains(&byte) { b' ' } else { byte };
        self.iter().map(|word| word.iter().take(MAX_WORD_BYTES).map(defused).collect()).collect()
    }

    fn text(&self, span: &Span) -> &BStr {
        self.line[span.text.clone()].as_bstr()
    }
}

fn ends_word(rest: &[u8]) -> bool {
    matches!(rest, [..=b' ' | b'"', ..] | [b'/', b'/' | b'*', ..])
}
