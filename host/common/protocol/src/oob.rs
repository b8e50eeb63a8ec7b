//! Out-of-band datagrams, which belong to no connection: four 0xFF bytes, then text.

use bstr::{BStr, ByteSlice};

use crate::{MAX_STRING, Words, adaptive, text};

const MARKER: &[u8] = &[0xFF; 4];
const CONNECT: &[u8] = b"connect ";

/// The most text that one `print` in answer to `rcon` carries.
pub const MAX_PRINT: usize = 1007;

/// All that follows the marker. `None` if the datagram is not out of band.
pub fn body(datagram: &[u8]) -> Option<&BStr> {
    datagram.strip_prefix(MARKER).map(BStr::new)
}

/// The words of the first line, cleaned, and with `connect` expanded.
///
/// `None` if the datagram is not out of band. One that cannot be expanded has no words.
pub fn words(datagram: &[u8]) -> Option<Words> {
    let body = body(datagram)?;
    Some(match body.strip_prefix(CONNECT) {
        Some(packed) => adaptive::expand(packed, MAX_STRING)
            .map_or_else(Words::default, |userinfo| first_line(&[CONNECT, &userinfo].concat())),
        None => first_line(body),
    })
}

fn first_line(body: &[u8]) -> Words {
    Words::new(text::cleaned(body).take_while(|&byte| byte != b'\n').take(MAX_STRING).collect::<Vec<u8>>())
}

/// What follows the first line: the text of a `print`, the keys of an `infoResponse`.
pub fn after_first_line(datagram: &[u8]) -> Option<&BStr> {
    body(datagram)?.split_once_str("\n").map(|(_, rest)| rest.as_bstr())
}

/// The datagram that carries a text.
pub fn datagram(text: impl AsRef<[u8]>) -> Vec<u8> {
    [MARKER, text.as_ref()].concat()
}

/// The datagram that shows a text to a client, or answers `rcon`.
#[doc(alias = "NET_OutOfBandPrint")]
pub fn print(text: impl AsRef<[u8]>) -> Vec<u8> {
    [MARKER, b"print\n", text.as_ref()].concat()
}

/// The `connect` datagram for a userinfo, which has to hold `protocol`, `challenge` and `qport`.
pub fn connect(userinfo: impl AsRef<[u8]>) -> Vec<u8> {
    [MARKER, CONNECT, &adaptive::compress(&[b"\"", userinfo.as_ref(), b"\""].concat())].concat()
}
