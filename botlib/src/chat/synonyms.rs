//! Synonyms. What a bot hears is reduced to the first phrase of each group, and what it says is varied.

use bstr::BString;

use super::{MAX_TEXT_BYTES, words};
use crate::random::Random;
use crate::script::{Mistake, Parsed, Tokens};

const MAX_NESTING: usize = 31;
/// The game gives no size for a text that is to be reduced in place. The stock game's lies somewhere in 256 bytes.
const MAX_REDUCED_BYTES: usize = 192;

struct Phrase {
    text: BString,
    weight: f32,
}

/// Two phrases or more.
struct Group {
    context: i32,
    phrases: Vec<Phrase>,
}

#[doc(alias = "bot_synonymlist_t")]
#[derive(Default)]
pub struct Synonyms(Vec<Group>);

fn parse_phrase(tokens: &mut Tokens) -> Parsed<Phrase> {
    tokens.expect("(")?;
    let text = BString::from(tokens.string()?);
    tokens.expect(",")?;
    let weight = tokens.float()?;
    tokens.expect(")")?;
    if text.is_empty() { Err(Mistake::Invalid("a synonym is empty")) } else { Ok(Phrase { text, weight }) }
}

impl Synonyms {
    pub fn parse(tokens: &mut Tokens) -> Parsed<Self> {
        let mut groups = Vec::new();
        let mut contexts = Vec::new();
        while !tokens.is_at_end() || !contexts.is_empty() {
            if let Some(context) = tokens.accept_integer() {
                tokens.expect("{")?;
                contexts.push(context);
                if contexts.len() > MAX_NESTING {
                    return Err(Mistake::Invalid("contexts are nested more than 31 deep"));
                }
            } else if tokens.accept("[") {
                let phrases = tokens.list("]", parse_phrase)?;
                if phrases.len() < 2 {
                    return Err(Mistake::Invalid("a group of synonyms needs two phrases"));
                }
                groups.push(Group { context: contexts.iter().fold(0, |all, context| all | context), phrases });
            } else if contexts.pop().is_none() || !tokens.accept("}") {
                return Err(tokens.unexpected("a context, a group or the } of a context"));
            }
        }
        Ok(Self(groups))
    }

    fn groups(&self, context: i32) -> impl Iterator<Item = &Group> {
        self.0.iter().filter(move |group| group.context & context != 0)
    }

    #[doc(alias = "BotReplaceSynonyms")]
    pub fn plain(&self, mut text: BString, context: i32) -> BString {
        let limit = text.len().max(MAX_REDUCED_BYTES);
        for group in self.groups(context) {
            group.replace_all(&mut text, &group.phrases[0].text, limit);
        }
        text
    }

    /// As [`Synonyms::plain`], but what has been replaced is not replaced again.
    #[doc(alias = "BotReplaceReplySynonyms")]
    pub fn plain_word_by_word(&self, text: &[u8], context: i32) -> BString {
        let mut result = BString::default();
        let mut place = 0;
        while place < text.len() && result.len() < MAX_TEXT_BYTES {
            let stands_here = |phrase: &&Phrase| words::is_word_at(text, place, &phrase.text);
            let starts_word = place == 0 || !text[place - 1].is_ascii_alphanumeric();
            let mut groups = self.groups(if starts_word { context } else { 0 });
            let (old, new) = groups
                .find_map(|group| Some((&group.phrases.iter().find(stands_here)?.text[..], &group.phrases[0].text[..])))
                .unwrap_or((&text[place..=place], &text[place..=place]));
            result.extend_from_slice(new);
            place += old.len();
        }
        result
    }

    #[doc(alias = "BotReplaceWeightedSynonyms")]
    pub fn varied(&self, mut text: BString, context: i32, random: &mut Random) -> BString {
        for group in self.groups(context) {
            let mut draw = random.between(0.0, group.phrases.iter().map(|phrase| phrase.weight).sum());
            let chosen = group.phrases.iter().find(|phrase| {
                draw -= phrase.weight;
                draw < 0.0
            });
            if let Some(chosen) = chosen {
                group.replace_all(&mut text, &chosen.text, MAX_TEXT_BYTES);
            }
        }
        text
    }
}

impl Group {
    /// Turns each of its other phrases into `new`, as long as the text stays within `limit` bytes.
    fn replace_all(&self, text: &mut BString, new: &[u8], limit: usize) {
        for old in self.phrases.iter().map(|phrase| &phrase.text).filter(|&old| old != new) {
            let mut from = 0;
            while let Some(place) = words::find_word(text, from, old) {
                // A short form must not grow inside the long one.
                let mut starts = (place + 1).saturating_sub(new.len())..=place;
                let is_inside_new = old.len() <= new.len() && starts.any(|start| words::is_word_at(text, start, new));
                if is_inside_new || text.len() - old.len() + new.len() > limit {
                    from = place + old.len();
                } else {
                    text.splice(place..place + old.len(), new.iter().copied());
                    from = place + new.len();
                }
            }
        }
    }
}
