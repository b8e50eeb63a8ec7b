//! Splits a map's entity text, as `trap_GetEntityToken` does.

use bstr::ByteSlice;

/// The most of a token that is kept.
const MAX_TOKEN: usize = 1023;

/// The first token at or after `offset`, and the offset at which to go on. `None` at the end of the text.
///
/// A token is a run of bytes above 32, or whatever stands between two quotes. `//` and `/* */` comments between
/// tokens are skipped.
pub fn next_entity_token(text: &[u8], offset: usize) -> Option<(&[u8], usize)> {
    let rest = skip_blanks(text.get(offset..)?);
    let (token, rest) = match rest {
        [] => return None,
        [b'"', quoted @ ..] => quoted.split_once_str("\"").unwrap_or((quoted, &[])),
        _ => rest.split_at(rest.iter().position(|&byte| byte <= b' ').unwrap_or(rest.len())),
    };
    Some((&token[..token.len().min(MAX_TOKEN)], text.len() - rest.len()))
}

fn skip_blanks(mut text: &[u8]) -> &[u8] {
    loop {
        let (comment, end) = match text {
            [0..=b' ', rest @ ..] => {
                text = rest;
                continue;
            }
            [b'/', b'/', comment @ ..] => (comment, "\n"),
            [b'/', b'*', comment @ ..] => (comment, "*/"),
            _ => return text,
        };
        text = comment.split_once_str(end).map_or(&[], |(_, rest)| rest);
    }
}
