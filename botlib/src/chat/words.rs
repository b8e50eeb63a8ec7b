//! Finding words in text. Case never matters.

pub fn starts_with(text: &[u8], start: &[u8]) -> bool {
    text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
}

pub fn find(text: &[u8], part: &[u8]) -> Option<usize> {
    if part.is_empty() { Some(0) } else { text.windows(part.len()).position(|here| here.eq_ignore_ascii_case(part)) }
}

fn is_boundary(byte: Option<&u8>) -> bool {
    matches!(byte, None | Some(b' ' | b'.' | b',' | b'!'))
}

/// Whether a phrase stands at a place, with an end of the text, a space or a stop on each side.
pub fn is_word_at(text: &[u8], place: usize, phrase: &[u8]) -> bool {
    is_boundary(text[..place].last())
        && is_boundary(text.get(place + phrase.len()))
        && starts_with(&text[place..], phrase)
}

pub fn find_word(text: &[u8], from: usize, phrase: &[u8]) -> Option<usize> {
    (from..text.len()).find(|&place| is_word_at(text, place, phrase))
}

/// Makes one space of each run of what is not part of a word, and drops those at the ends.
#[doc(alias = "UnifyWhiteSpaces")]
pub fn unify_spaces(text: &[u8]) -> Vec<u8> {
    let words = text.split(|byte| !byte.is_ascii_alphanumeric() && !b"()?:'/,.[]-_+=".contains(byte));
    bstr::join(" ", words.filter(|word| !word.is_empty()))
}
