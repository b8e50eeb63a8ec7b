//! Match templates, by which a game understands orders, obituaries and chat.

use bstr::BString;
use bytemuck::{Pod, Zeroable};

use super::{VARIABLES, words};
use crate::host::{from_field, to_field};
use crate::script::{Mistake, Parsed, Tokens};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Span {
    offset: u8,
    padding: [u8; 3],
    length: i32,
}

impl Span {
    const UNSET: Self = Self { offset: u8::MAX, padding: [0; 3], length: 0 };

    fn new(start: usize, end: usize) -> Self {
        Self { offset: start as u8, padding: [0; 3], length: (end - start) as i32 }
    }
}

/// A text, and the parts of it that a template's variables stood for.
#[doc(alias = "bot_match_t")]
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Match {
    text: [u8; 256],
    kind: i32,
    subkind: i32,
    variables: [Span; VARIABLES],
}

const _: () = assert!(size_of::<Match>() == 328);

impl Match {
    pub fn new(mut text: &[u8]) -> Self {
        while let Some(shorter) = text.strip_suffix(b"\n") {
            text = shorter;
        }
        Self { text: to_field(text), kind: 0, subkind: 0, variables: [Span::UNSET; VARIABLES] }
    }

    /// Empty if it is unset. The game hands matches back, so a span may be anything.
    pub fn variable(&self, index: usize) -> &[u8] {
        let Some(span) = self.variables.get(index) else { return &[] };
        let rest = from_field(&self.text).get(span.offset.into()..).unwrap_or_default();
        &rest[..rest.len().min(span.length.max(0) as usize)]
    }

    /// Sets the variables if the pattern fits.
    pub fn fit(&mut self, pattern: &Pattern) -> bool {
        let Some(variables) = pattern.spans(from_field(&self.text)) else { return false };
        self.variables = variables;
        true
    }
}

enum Piece {
    Variable(usize),
    AnyOf(Vec<BString>),
}

#[doc(alias = "bot_matchpiece_t")]
pub struct Pattern(Vec<Piece>);

impl Pattern {
    /// Reads up to and including `end`.
    pub fn parse(tokens: &mut Tokens, end: &str) -> Parsed<Self> {
        let mut may_be_open = false;
        let pieces = tokens.list(end, |tokens| {
            if let Some(index) = tokens.accept_integer() {
                if index as usize >= VARIABLES {
                    return Err(Mistake::Invalid("a variable must be from 0 to 7"));
                } else if std::mem::replace(&mut may_be_open, true) {
                    return Err(Mistake::Invalid("two variables need text between them"));
                }
                return Ok(Piece::Variable(index as usize));
            }
            let mut choices = vec![BString::from(tokens.string()?)];
            while tokens.accept("|") {
                choices.push(tokens.string()?.into());
            }
            may_be_open &= choices.iter().any(|choice| choice.is_empty());
            Ok(Piece::AnyOf(choices))
        })?;
        Ok(Self(pieces))
    }

    /// It goes from left to right and never backtracks. Mods' templates were written for that.
    fn spans(&self, text: &[u8]) -> Option<[Span; VARIABLES]> {
        let mut spans = [Span::UNSET; VARIABLES];
        let mut open = None;
        let mut place = 0;
        for piece in &self.0 {
            match piece {
                Piece::Variable(index) => open = Some(*index),
                Piece::AnyOf(choices) => {
                    let rest = &text[place..];
                    let (skipped, length) = choices.iter().find_map(|choice| match open {
                        Some(_) => Some((words::find(rest, choice)?, choice.len())),
                        None => words::starts_with(rest, choice).then_some((0, choice.len())),
                    })?;
                    if length > 0
                        && let Some(index) = open.take()
                    {
                        spans[index] = Span::new(place, place + skipped);
                    }
                    place += skipped + length;
                }
            }
        }
        match open {
            Some(index) => spans[index] = Span::new(place, text.len()),
            None if place < text.len() => return None,
            None => {}
        }
        Some(spans)
    }
}

struct Template {
    context: i32,
    pattern: Pattern,
    kind: i32,
    subkind: i32,
}

#[doc(alias = "bot_matchtemplate_t")]
#[derive(Default)]
pub struct Templates(Vec<Template>);

impl Templates {
    pub fn parse(tokens: &mut Tokens) -> Parsed<Self> {
        let mut templates = Vec::new();
        while !tokens.is_at_end() {
            let context = tokens.integer()?;
            tokens.expect("{")?;
            // The last block need not be closed.
            while !tokens.accept("}") && !tokens.is_at_end() {
                let pattern = Pattern::parse(tokens, "=")?;
                tokens.expect("(")?;
                let kind = tokens.integer()?;
                tokens.expect(",")?;
                let subkind = tokens.integer()?;
                tokens.expect(")")?;
                tokens.expect(";")?;
                templates.push(Template { context, pattern, kind, subkind });
            }
        }
        Ok(Self(templates))
    }

    /// Fills a match in from the first template that fits its text. False if none does.
    #[doc(alias = "BotFindMatch")]
    pub fn find(&self, found: &mut Match, context: i32) -> bool {
        let text = from_field(&found.text);
        let mut in_context = self.0.iter().filter(|template| template.context & context != 0);
        let fitting = in_context.find_map(|template| Some((template, template.pattern.spans(text)?)));
        let Some((&Template { kind, subkind, .. }, variables)) = fitting else { return false };
        *found = Match { kind, subkind, variables, ..*found };
        true
    }
}
