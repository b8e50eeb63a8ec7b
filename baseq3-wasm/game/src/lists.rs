//! Reading the lists that operators write, such as `bots.txt` and `votemaps.cfg`.

use std::collections::BTreeMap;

use crate::prelude::*;

/// UTF-8's, as the bytes of a file are decoded.
const BYTE_ORDER_MARK: &str = "\u{ef}\u{bb}\u{bf}";

/// The text of a file that an operator has saved, with plain line ends. `None` if there is no such file.
pub(crate) fn text_in(path: &str) -> Option<String> {
    let text = Some(path).filter(|path| !path.is_empty()).and_then(files::read_text)?;
    if text.trim_end_matches('\0').contains('\0') {
        log!("^3warning: {path}: it is in UTF-16; save it as UTF-8");
        return Some(String::new());
    }
    Some(text.replace(BYTE_ORDER_MARK, "").replace("\r\n", "\n").replace('\r', "\n"))
}

/// Its words.
pub(crate) fn words_in(path: &str) -> Option<Vec<String>> {
    Some(Words::of(&text_in(path)?).map(|(_, word)| word.to_owned()).collect())
}

/// The lines that have words, each with its number.
pub(crate) fn lines_in(path: &str) -> BTreeMap<usize, Vec<String>> {
    let mut lines = BTreeMap::<usize, Vec<String>>::new();
    for (line, word) in Words::of(&text_in(path).unwrap_or_default()) {
        lines.entry(line).or_default().push(word.to_owned());
    }
    lines
}

/// Its blocks in braces, which hold keys, each with its value on the same line. What cannot be read is logged.
pub(crate) fn entries_in(path: &str) -> Option<Vec<Info>> {
    let list = List::parse(&text_in(path)?);
    if let Some(flaw) = list.flaw {
        log!("^3warning: {path}: {flaw}");
    }
    Some(list.entries)
}

/// The entries of one main file, then of each file in `scripts` with this suffix.
pub(crate) fn read(chosen: &str, usual: &str, suffix: &str) -> Vec<Info> {
    let main = entries_in(if chosen.is_empty() { usual } else { chosen });
    if main.is_none() && !chosen.is_empty() {
        log!("^3warning: {chosen}: there is no such file");
    }
    let others = files::list("scripts", suffix).into_iter().filter_map(|name| entries_in(&format!("scripts/{name}")));
    main.into_iter().chain(others).flatten().collect()
}

#[derive(Default)]
struct List {
    entries: Vec<Info>,
    /// The first thing in the file that is left out.
    flaw: Option<String>,
}

impl List {
    fn parse(text: &str) -> Self {
        let mut list = Self::default();
        let mut words = Words::of(text).peekable();
        let mut open: Option<(usize, Info)> = None;
        while let Some((line, word)) = words.next() {
            match (word, &mut open) {
                ("{", _) => {
                    list.close_unfinished(open.take());
                    open = Some((line, Info::default()));
                }
                ("}", Some(_)) => list.entries.extend(open.take().map(|(_, entry)| entry)),
                (key, Some((_, entry))) => {
                    if let Some((_, value)) = words.next_if(|&(next_line, value)| next_line == line && value != "}") {
                        entry.set(key, value);
                    }
                }
                (_, None) => list.note(line, "is outside all braces, and has no effect"),
            }
        }
        list.close_unfinished(open);
        list
    }

    fn close_unfinished(&mut self, open: Option<(usize, Info)>) {
        if let Some((line, entry)) = open
            && entry.iter().next().is_some()
        {
            self.note(line, "opens an entry that has no }, and is left out");
        }
    }

    fn note(&mut self, line: usize, what: &str) {
        self.flaw.get_or_insert_with(|| format!("line {line} {what}"));
    }
}

/// The words outside comments, each with the number of its line. Quotes keep one together.
struct Words<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Words<'a> {
    fn of(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    fn take_bytes(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.line += taken.matches('\n').count();
        taken
    }

    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        self.take_bytes(self.rest.find(is_end).unwrap_or(self.rest.len()))
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = (usize, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.take_until(|character| character > ' ');
            if self.rest.starts_with("//") {
                self.take_until(|character| character == '\n');
            } else if let Some(end) = self.rest.strip_prefix("/*").and_then(|comment| comment.find("*/")) {
                self.take_bytes(end + "/**/".len());
            } else {
                break;
            }
        }
        let line = self.line;
        match self.rest.chars().next()? {
            '"' => {
                self.take_bytes(1);
                let word = self.take_until(|character| character == '"' || character == '\n');
                self.take_bytes(usize::from(self.rest.starts_with('"')));
                Some((line, word))
            }
            _ => Some((line, self.take_until(|character| character <= ' '))),
        }
    }
}
