//! The lines of a saved configuration.

use bstr::ByteSlice;
use fragbox_abi::CvarFlags;
use fragbox_console::{Author, Authored, Cvar};

/// Whether a value is what the cvar would have with no line in a saved configuration.
fn goes_without_saying(cvar: &Cvar, value: &Authored) -> bool {
    // A module chooses its defaults, and the next one may choose others. So they say nothing of the user's values.
    value.text == cvar.default.text
        && !cvar.flags.contains(CvarFlags::USER_CREATED)
        && (cvar.default.author.is_operator() || value.author.is_module())
}

/// Whether the console could read a value back from between quotes.
pub fn is_quotable(value: &[u8]) -> bool {
    value.find_byteset(b"\"\r\n").is_none()
}

/// The command that gives a cvar this value at the next start, if there is one and it is needed.
pub fn archive_line(cvar: &Cvar, value: &Authored) -> Option<Vec<u8>> {
    if !cvar.flags.contains(CvarFlags::ARCHIVE) || goes_without_saying(cvar, value) || !is_quotable(&value.text) {
        return None;
    }
    let verb: &[u8] = match value.author {
        Author::Operator => b"seta ",
        // What the game wrote must come back with the game's rights.
        Author::GAME => b"asmodule seta ",
        // No command could bring it back with that module's.
        Author::Module(_) => return None,
    };
    let quote: &[u8] =
        if cvar.name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') { b"" } else { b"\"" };
    Some([verb, quote, &cvar.name, quote, b" \"", &value.text, b"\"\n"].concat())
}
