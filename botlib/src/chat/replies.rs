//! The rules by which a bot answers what others say.

use bstr::BString;

use super::lines::Line;
use super::templates::{Match, Pattern};
use super::{ChatState, Gender, words};
use crate::script::{Parsed, Tokens};

enum Test {
    HasWord(BString),
    Fits(Pattern),
    NamesTheBot,
    BotIsOneOf(Vec<BString>),
    BotIs(Gender),
}

enum Role {
    /// At least one of these must hold.
    Any,
    Required,
    Forbidden,
}

#[doc(alias = "bot_replychat_t")]
struct Rule {
    keys: Vec<(Role, Test)>,
    priority: f32,
    lines: Vec<Line>,
}

#[derive(Default)]
pub struct Replies(Vec<Rule>);

impl Test {
    fn parse(tokens: &mut Tokens) -> Parsed<Self> {
        Ok(if tokens.accept("name") {
            Self::NamesTheBot
        } else if tokens.accept("female") {
            Self::BotIs(Gender::Female)
        } else if tokens.accept("male") {
            Self::BotIs(Gender::Male)
        } else if tokens.accept("it") {
            Self::BotIs(Gender::None)
        } else if tokens.accept("(") {
            Self::Fits(Pattern::parse(tokens, ")")?)
        } else if tokens.accept("<") {
            Self::BotIsOneOf(tokens.list(">", |tokens| Ok(tokens.string()?.into()))?)
        } else {
            Self::HasWord(tokens.string()?.into())
        })
    }

    fn holds(&self, message: &[u8], bot: &ChatState, found: &mut Match) -> bool {
        match self {
            Self::HasWord(word) => words::find_word(message, 0, word).is_some(),
            Self::Fits(pattern) => found.fit(pattern),
            Self::NamesTheBot => words::find(message, &bot.name).is_some(),
            Self::BotIsOneOf(names) => names.iter().any(|name| words::find(name, &bot.name).is_some()),
            Self::BotIs(gender) => bot.gender == *gender,
        }
    }
}

impl Rule {
    fn parse(tokens: &mut Tokens) -> Parsed<Self> {
        tokens.expect("[")?;
        let mut keys = Vec::new();
        while keys.is_empty() || !tokens.accept("]") {
            let role = if tokens.accept("&") {
                Role::Required
            } else if tokens.accept("!") {
                Role::Forbidden
            } else {
                Role::Any
            };
            keys.push((role, Test::parse(tokens)?));
            tokens.accept(",");
        }
        tokens.expect("=")?;
        Ok(Self { keys, priority: tokens.float()?, lines: tokens.block(Line::parse)? })
    }

    fn apply(&self, message: &[u8], bot: &ChatState) -> Option<Match> {
        let mut found = Match::new(message);
        let mut applies = false;
        // Backwards, so that the first template that fits has the last word on the variables.
        for (role, test) in self.keys.iter().rev() {
            match (role, test.holds(message, bot, &mut found)) {
                (Role::Required, false) | (Role::Forbidden, true) => return None,
                (Role::Any, true) => applies = true,
                _ => {}
            }
        }
        applies.then_some(found)
    }
}

impl Replies {
    pub fn parse(tokens: &mut Tokens) -> Parsed<Self> {
        tokens.all(Rule::parse).map(Self)
    }

    /// The lines of the rule of highest priority that applies, the last in the file on a tie.
    pub fn best(&self, message: &[u8], bot: &ChatState) -> Option<(&[Line], Match)> {
        let with_lines = self.0.iter().filter(|rule| !rule.lines.is_empty());
        let applying = with_lines.filter_map(|rule| Some((rule, rule.apply(message, bot)?)));
        let (rule, found) = applying.max_by(|a, b| a.0.priority.total_cmp(&b.0.priority))?;
        Some((&rule.lines, found))
    }
}
