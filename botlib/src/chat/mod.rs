//! Chat: what bots say, and how they understand what is said to them.

mod inbox;
mod lines;
mod replies;
mod synonyms;
mod templates;
pub mod words;

use std::rc::Rc;

use bstr::BString;
pub use inbox::Inbox;
pub use lines::{Chat, LineVariables};
use lines::{Line, RandomStrings};
use replies::Replies;
use synonyms::Synonyms;
pub use templates::Match;
use templates::Templates;

use crate::host::Host;
use crate::random::Random;
use crate::script::Files;
use crate::variables::Variables;

/// The longest line or message.
pub const MAX_TEXT_BYTES: usize = 255;
const VARIABLES: usize = 8;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Gender {
    #[default]
    None,
    Female,
    Male,
}

#[doc(alias = "bot_chatstate_t")]
#[derive(Default)]
pub struct ChatState {
    pub name: BString,
    pub gender: Gender,
    pub client: i32,
    pub chat: Option<Rc<Chat>>,
    pub inbox: Inbox,
    /// What it is about to say.
    pub pending: BString,
}

impl ChatState {
    /// Writers put a `~` in a word to keep synonyms off it.
    pub fn take_pending(&mut self) -> BString {
        let mut line = std::mem::take(&mut self.pending);
        line.retain(|&byte| byte != b'~');
        line
    }
}

/// The four files that all bots share. One that cannot be read is empty.
#[derive(Default)]
pub struct Language {
    pub synonyms: Synonyms,
    pub templates: Templates,
    random_strings: RandomStrings,
    replies: Replies,
}

impl Language {
    pub fn load(files: Files, variables: &Variables) -> Self {
        let replies =
            if variables.is_on("nochat") { None } else { files.parse(variables.text("rchatfile"), Replies::parse) };
        Self {
            synonyms: files.parse(variables.text("synfile"), Synonyms::parse).unwrap_or_default(),
            random_strings: files.parse(variables.text("rndfile"), RandomStrings::parse).unwrap_or_default(),
            templates: files.parse(variables.text("matchfile"), Templates::parse).unwrap_or_default(),
            replies: replies.unwrap_or_default(),
        }
    }
}

/// What it takes to make a line.
pub struct Composer<'a> {
    pub host: &'a dyn Host,
    pub language: &'a Language,
    pub random: &'a mut Random,
    pub now: f32,
    /// Which synonyms the line may use.
    pub context: i32,
    pub variables: LineVariables,
}

impl Composer<'_> {
    /// An unknown or empty type leaves the pending line as it was.
    #[doc(alias = "BotInitialChat")]
    pub fn begin(mut self, state: &mut ChatState, line_type: &[u8]) {
        let lines = state.chat.as_ref().map_or(&[][..], |chat| chat.lines(line_type));
        if let Some(text) = self.compose(lines) {
            state.pending = text;
        }
    }

    /// False if no rule applies. `variable_context` is for the synonyms in the parts of the message that are quoted.
    #[doc(alias = "BotReplyChat")]
    pub fn reply(mut self, state: &mut ChatState, message: &[u8], variable_context: i32) -> bool {
        let language = self.language;
        let Some((lines, found)) = language.replies.best(message, state) else { return false };
        for (index, variable) in self.variables.iter_mut().enumerate() {
            let text = variable.as_ref().map_or(found.variable(index), |given| given);
            *variable = Some(language.synonyms.plain_word_by_word(text, variable_context));
        }
        state.pending = self.compose(lines).unwrap_or_default();
        true
    }

    fn compose(&mut self, lines: &[Line]) -> Option<BString> {
        let line = Line::draw(lines, self.random, self.now)?;
        let text = self.language.random_strings.expand(line, &self.variables, self.random, self.host);
        Some(self.language.synonyms.varied(text, self.context, self.random))
    }
}
