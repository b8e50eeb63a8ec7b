//! The one reader of the text files that people write.

use bstr::ByteSlice;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// DOS ends a file with it.
const END_OF_FILE_MARK: &[u8] = b"\x1a";

/// A file in UTF-16 or UTF-32, which no Quake III engine reads. The caller puts the file's name ahead of this.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is in UTF-16 or UTF-32; save it as UTF-8")]
pub struct WideText;

/// What a text file holds, however it was saved: each line ends in `\n` alone, and has no byte-order mark.
///
/// Lines keep their numbers. The text stays bytes, since names in the game may be in UTF-8 or in Latin-1.
pub fn text_file(file: &[u8]) -> Result<Vec<u8>, WideText> {
    if matches!(file, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, ..] | [_, 0, ..]) {
        return Err(WideText);
    }
    let file = file.strip_suffix(END_OF_FILE_MARK).unwrap_or(file).replace("\r\n", "\n");
    let mut text = Vec::with_capacity(file.len() + 1);
    for line in file.split_inclusive(|byte| b"\r\n".contains(byte)) {
        // Files that were joined have a mark for each part.
        let mut line = line.strip_suffix(b"\n").or(line.strip_suffix(b"\r")).unwrap_or(line);
        while let Some(rest) = line.strip_prefix(BYTE_ORDER_MARK) {
            line = rest;
        }
        // A zero would hide the rest of its line from the console.
        text.extend(line.iter().map(|&byte| if byte == 0 { b' ' } else { byte }));
        text.push(b'\n');
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_ends_and_marks_make_no_difference() {
        for saved in ["a b\n\nc\n", "a b\r\n\r\nc", "a b\r\rc\r", "\u{feff}a b\n\n\u{feff}c\n\x1a", "a b\n\r\nc"] {
            assert_eq!(text_file(saved.as_bytes()).unwrap().as_bstr(), "a b\n\nc\n", "{saved:?}");
        }
        assert_eq!(text_file(b"caf\xe9\0x").unwrap(), b"caf\xe9 x\n");
        assert_eq!(text_file(b"").unwrap(), b"");
    }

    #[test]
    fn wide_text_is_refused_with_or_without_its_mark() {
        for text in ["\u{feff}map x", "map x"] {
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                assert_eq!(text_file(&text.encode_utf16().flat_map(order).collect::<Vec<_>>()), Err(WideText));
            }
        }
    }
}
