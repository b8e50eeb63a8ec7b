//! The lines that a bot can say, and the random strings that vary them.

use std::cell::Cell;

use bstr::BString;

use super::{MAX_TEXT_BYTES, VARIABLES};
use crate::host::Host;
use crate::random::Random;
use crate::script::{Mistake, Parsed, Tokens};

/// How long a line is left alone after it has been used.
const REST_SECONDS: f32 = 20.0;
const MAX_DEPTH: usize = 10;
/// Empty strings can multiply without ever filling a line.
const MAX_PARTS_EXPANDED: usize = 4096;
const MAX_TYPE_BYTES: usize = 31;

/// What a line's numbers stand for. They are players' text, and are never read as parts.
pub type LineVariables = [Option<BString>; VARIABLES];

enum Part {
    Text(BString),
    Variable(usize),
    Random(BString),
}

#[doc(alias = "bot_chatmessage_t")]
pub struct Line {
    parts: Box<[Part]>,
    /// Bots that share a chat share this.
    used_at: Cell<f32>,
}

impl Line {
    pub fn parse(tokens: &mut Tokens) -> Parsed<Self> {
        let mut bytes = 0;
        let parts = tokens.list(";", |tokens| {
            if let Some(text) = tokens.accept_string() {
                bytes += text.len();
                Ok(Part::Text(text.into()))
            } else if let Some(index) = tokens.accept_integer() {
                Ok(Part::Variable(index as usize))
            } else {
                let name = tokens.accept_name().ok_or_else(|| tokens.unexpected("a string, a variable or a name"))?;
                Ok(Part::Random(name.into()))
            }
        })?;
        if bytes > MAX_TEXT_BYTES {
            return Err(Mistake::Invalid("a line is longer than 255 bytes"));
        }
        Ok(Self { parts: parts.into(), used_at: Cell::new(f32::MIN) })
    }

    /// Any line that has rested, or else the one that has rested longest.
    pub fn draw<'a>(lines: &'a [Self], random: &mut Random, now: f32) -> Option<&'a Self> {
        let rested: Vec<_> = lines.iter().filter(|line| line.used_at.get() + REST_SECONDS <= now).collect();
        let oldest = || lines.iter().min_by(|a, b| a.used_at.get().total_cmp(&b.used_at.get()));
        let line = random.choose(&rested).copied().or_else(oldest)?;
        line.used_at.set(now);
        Some(line)
    }
}

#[doc(alias = "bot_randomlist_t")]
#[derive(Default)]
pub struct RandomStrings(Vec<(BString, Vec<Line>)>);

impl RandomStrings {
    pub fn parse(tokens: &mut Tokens) -> Parsed<Self> {
        let lists = tokens.all(|tokens| {
            let name = tokens.name()?.into();
            tokens.expect("=")?;
            Ok((name, tokens.block(Line::parse)?))
        })?;
        Ok(Self(lists))
    }

    #[doc(alias = "BotExpandChatMessage")]
    pub fn expand(&self, line: &Line, variables: &LineVariables, random: &mut Random, host: &dyn Host) -> BString {
        let mut text = BString::default();
        let mut open = vec![line.parts.iter()];
        for _ in 0..MAX_PARTS_EXPANDED {
            let Some(parts) = open.last_mut() else { break };
            match parts.next() {
                None => _ = open.pop(),
                Some(Part::Text(part)) => text.extend_from_slice(part),
                Some(&Part::Variable(index)) => {
                    text.extend_from_slice(variables.get(index).and_then(Option::as_ref).map_or(&[][..], |text| text));
                }
                Some(Part::Random(name)) => match self.0.iter().find(|(known, _)| known == name) {
                    Some((_, lines)) if open.len() <= MAX_DEPTH => {
                        open.extend(random.choose(lines).map(|line| line.parts.iter()));
                    }
                    Some(_) => {}
                    None => host.warn(format_args!("a chat line uses the random string {name}, which does not exist")),
                },
            }
            text.truncate(MAX_TEXT_BYTES);
        }
        text
    }
}

/// One character's lines, by the type of occasion.
#[doc(alias = "bot_chat_t")]
pub struct Chat(Vec<(BString, Vec<Line>)>);

impl Chat {
    pub fn parse(tokens: &mut Tokens, name: &[u8]) -> Parsed<Self> {
        let mut types = None;
        while !tokens.is_at_end() {
            tokens.expect("chat")?;
            if !tokens.string()?.eq_ignore_ascii_case(name) {
                tokens.expect("{")?;
                tokens.skip_block()?;
                continue;
            }
            types.get_or_insert_with(Vec::new).extend(tokens.block(|tokens| {
                tokens.expect("type")?;
                let name = tokens.string()?.iter().copied().take(MAX_TYPE_BYTES).collect();
                Ok((name, tokens.block(Line::parse)?))
            })?);
        }
        types.map(Self).ok_or_else(|| Mistake::UnknownChat(name.into()))
    }

    /// Of two types with one name, the later counts.
    pub fn lines(&self, line_type: &[u8]) -> &[Line] {
        self.0.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(line_type)).map_or(&[], |(_, lines)| lines)
    }
}
