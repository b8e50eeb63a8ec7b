//! Small things that both hosts do with text.

/// At most `limit` bytes that can stand between quotes, on one line.
pub fn quotable(text: &[u8], limit: usize) -> Vec<u8> {
    let tame = |&byte| match byte {
        b'"' => b'\'',
        0..b' ' => b' ',
        other => other,
    };
    text.iter().take(limit).map(tame).collect()
}

/// Whether text starts as a pattern says, in which `*` is any run of bytes and `?` any one. Case is ignored.
pub fn matches_pattern(pattern: &[u8], mut text: &[u8]) -> bool {
    pattern.split(|&byte| byte == b'*').enumerate().all(|(index, piece)| {
        let agrees = |(wanted, found): (&u8, &u8)| *wanted == b'?' || wanted.eq_ignore_ascii_case(found);
        let Some(slack) = text.len().checked_sub(piece.len()) else { return false };
        let start = (0..=if index == 0 { 0 } else { slack }).find(|&at| piece.iter().zip(&text[at..]).all(agrees));
        let Some(start) = start else { return false };
        text = &text[start + piece.len()..];
        true
    })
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

/// The start of a warning about `count` lines of a file, of which `first` is the number of the first.
pub fn lines_have(first: usize, count: usize) -> String {
    match count {
        1 => format!("line {first} has"),
        _ => format!("line {first} and {} more have", count - 1),
    }
}
