//! The scripts that `trap_PC_*` reads: menus and mods' own tables, as C's tokens after C's preprocessor.
//!
//! A script is read to its end when it is opened, so that no later trap touches a file.

mod expression;
mod lexer;
mod mistake;
mod preprocessor;

use std::rc::Rc;
use std::sync::Arc;

use bstr::BString;
pub use lexer::{Kind, Token, number};
use preprocessor::Preprocessor;
pub use preprocessor::is_definition;

/// Gives a file of the search path, if the module may read it.
pub type Reader<'a> = &'a mut dyn FnMut(&[u8]) -> Option<Arc<[u8]>>;

/// A script's tokens, and the files that they came from.
#[derive(Default)]
pub struct Preprocessed {
    pub tokens: Vec<Token>,
    /// Each run of tokens from one file: where it starts, and that file's name.
    runs: Vec<(usize, Rc<BString>)>,
}

impl Preprocessed {
    /// As [`Script::load`].
    pub fn load(name: &[u8], defines: &[BString], read: Reader) -> Option<(Self, Option<String>)> {
        let mut preprocessor = Preprocessor::open(name, read)?;
        let mut script = Self::default();
        let outcome = preprocessor.run(defines, &mut script);
        Some((script, outcome.err().map(|mistake| format!("{}: {mistake}\n", preprocessor.place()))))
    }

    fn push(&mut self, token: Token, file: Rc<BString>) {
        if self.runs.last().is_none_or(|(_, last)| !Rc::ptr_eq(last, &file)) {
            self.runs.push((self.tokens.len(), file));
        }
        self.tokens.push(token);
    }

    /// The file and the line of the token at an index.
    pub fn place(&self, index: usize) -> Option<(&[u8], i32)> {
        let (_, file) = self.runs.iter().rfind(|&&(start, _)| start <= index)?;
        Some((file, self.tokens.get(index)?.line))
    }
}

/// A script, and how far it has been read.
#[derive(Clone)]
#[doc(alias = "source_t")]
pub struct Script {
    pub name: BString,
    pub tokens: Arc<[Token]>,
    /// How many of the tokens have been given out.
    pub read: usize,
    /// Roughly what the tokens take in memory.
    pub bytes: usize,
}

impl Script {
    /// `None` if there is no such file. A mistake in it ends its tokens early, and comes with them as a line for the log.
    #[doc(alias = "LoadSourceFile")]
    pub fn load(name: &[u8], defines: &[BString], read: Reader) -> Option<(Self, Option<String>)> {
        let (Preprocessed { tokens, .. }, complaint) = Preprocessed::load(name, defines, read)?;
        let bytes = tokens.iter().map(Token::cost).sum();
        Some((Self { name: name.into(), tokens: tokens.into(), read: 0, bytes }, complaint))
    }

    #[doc(alias = "PC_ReadToken")]
    pub fn next_token(&mut self) -> Option<&Token> {
        let token = self.tokens.get(self.read)?;
        self.read += 1;
        Some(token)
    }

    /// The line of the last token that was given out.
    pub fn line(&self) -> i32 {
        let last = self.read.checked_sub(1).and_then(|last| self.tokens.get(last));
        last.map_or(1, |token| token.line)
    }
}

#[cfg(test)]
mod tests;
