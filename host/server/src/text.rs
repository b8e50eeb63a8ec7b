//! Keeping text that came from outside from turning into anything else.

/// At most `limit` bytes that can stand between quotes, on one line.
pub fn quotable(text: &[u8], limit: usize) -> Vec<u8> {
    let tame = |&byte| match byte {
        b'"' => b'\'',
        0..b' ' => b' ',
        other => other,
    };
    text.iter().take(limit).map(tame).collect()
}

/// A name as it reads on the screen.
pub fn without_colours(mut text: &[u8]) -> Vec<u8> {
    let mut plain = Vec::new();
    while let [first, rest @ ..] = text {
        text = match rest {
            [colour, after @ ..] if *first == b'^' && colour.is_ascii_alphanumeric() => after,
            _ => {
                plain.push(*first);
                rest
            }
        };
    }
    plain
}
