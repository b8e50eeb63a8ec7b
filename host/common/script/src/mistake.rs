//! What can be wrong with a script.

use bstr::{BString, ByteSlice};

use crate::expression::MAX_NESTING;
use crate::lexer::MAX_TOKEN_BYTES;
use crate::preprocessor::{MAX_FILES, MAX_INCLUDE_DEPTH, MAX_WORK_BYTES};

/// The texts go to a module's log, whose bytes its budget counts. So journals depend on them.
#[derive(Debug, thiserror::Error)]
pub enum Mistake {
    #[error("no token starts with {}", [*.0].escape_bytes())]
    StrayByte(u8),
    #[error("a token is longer than {MAX_TOKEN_BYTES} bytes")]
    LongToken,
    #[error("a quote is not closed on its line")]
    OpenQuote,
    #[error("\\{} is no escape", [*.0].escape_bytes())]
    BadEscape(u8),

    #[error("{0:?} does not belong in this expression")]
    StrayToken(BString),
    #[error("an expression lacks a {0}")]
    MissingPunctuation(&'static str),
    #[error("an expression is nested more than {MAX_NESTING} deep")]
    DeepExpression,
    #[error("an expression ends too soon")]
    ShortExpression,
    #[error("{0:?} is no value")]
    NoValue(BString),
    #[error("an expression divides by zero")]
    DivisionByZero,

    #[error("a # has no directive")]
    MissingDirective,
    #[error("#{} is no directive", .0.escape_bytes())]
    UnknownDirective(BString),
    #[error("#{0} needs a name")]
    MissingName(BString),
    #[error("#{0} has no #if")]
    MissingIf(BString),
    #[error("an #if has no #endif")]
    MissingEndif,
    #[error("#error {}", .0.escape_bytes())]
    ErrorDirective(Vec<u8>),
    #[error("#include needs a file's name")]
    MissingPath,
    #[error("file {} not found", .0.escape_bytes())]
    MissingFile(BString),
    #[error("it includes more than {MAX_FILES} files, or more than {MAX_INCLUDE_DEPTH} deep")]
    TooManyIncludes,
    #[error("the script grows to more than {} MiB", MAX_WORK_BYTES >> 20)]
    TooLarge,
    #[error("a macro's parameters are too many, or lack their )")]
    BadParameters,
    #[error("a ( has no )")]
    OpenParenthesis,
    #[error("a # has no parameter")]
    MissingParameter,
    #[error("{0:?} and {1:?} cannot be joined")]
    CannotPaste(BString, BString),
    #[error("a $ must start $evalint(...) or $evalfloat(...)")]
    StrayDollar,
}
