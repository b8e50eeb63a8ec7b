//! Reading numbers as leniently as maps and players expect, and keeping players' text harmless.

use std::str::FromStr;

/// The most bytes in a player's name.
const MAX_NAME: usize = 35;

/// The longest start of `text` that is a number.
fn leading<T: FromStr>(text: &str) -> Option<T> {
    let text = text.trim_start();
    let length = text.bytes().take(64).take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)).count();
    (1..=length).rev().find_map(|end| text[..end].parse().ok())
}

/// The integer that `text` starts with; 0 if there is none.
pub fn integer(text: &str) -> i32 {
    leading::<i128>(text).map_or(0, |number| number.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

/// The number that `text` starts with; 0 if there is none. It is kept small enough for sums and products to be finite.
pub fn number(text: &str) -> f32 {
    leading::<f32>(text).map_or(0.0, |number| number.clamp(-1e7, 1e7))
}

/// Text that can stand between quotes in a command, and on one line of a log.
pub fn plain(text: &str) -> String {
    text.chars().filter(|char| !char.is_ascii_control()).map(|char| if char == '"' { '\'' } else { char }).collect()
}

/// Text without its colour codes.
pub fn uncoloured(text: &str) -> String {
    let mut chars = text.chars().peekable();
    let mut kept = String::new();
    while let Some(char) = chars.next() {
        if char != '^' || chars.next_if(char::is_ascii_alphanumeric).is_none() {
            kept.push(char);
        }
    }
    kept
}

/// What a player who asks for `wanted` is called: something short and visible that cannot end a key or a command.
pub(crate) fn player_name(wanted: &str) -> String {
    let mut name = String::new();
    for char in
        wanted.trim_start_matches(' ').chars().filter(|&char| !char.is_ascii_control() && !"\\\";".contains(char))
    {
        let is_black = name.ends_with('^') && matches!(char, '0' | '8');
        if is_black {
            name.pop();
        } else if char != ' ' || !name.ends_with("   ") {
            name.push(char);
        }
    }
    let name: String = name.chars().take(MAX_NAME).collect();
    if uncoloured(&name).trim().is_empty() { "UnnamedPlayer".to_owned() } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_up_to_the_first_thing_that_is_not_one() {
        for (text, expected) in
            [("12", 12), (" -3x", -3), ("1.9", 1), ("banana", 0), ("", 0), ("99999999999", i32::MAX)]
        {
            assert_eq!(integer(text), expected, "{text}");
        }
        for (text, expected) in [("-1.5e1 2", -15.0), ("2e", 2.0), ("nan", 0.0), ("1e99", 1e7), (".5s", 0.5)] {
            assert_eq!(number(text), expected, "{text}");
        }
    }

    #[test]
    fn names_are_short_visible_and_harmless() {
        let long = "x".repeat(50);
        for (wanted, name) in [
            ("  ^1Ann", "^1Ann"),
            ("^0Shade", "Shade"),
            ("a      b", "a   b"),
            ("^1^2 ", "UnnamedPlayer"),
            ("a\\t\\1\";quit\n", "at1quit"),
            (&long, &long[..MAX_NAME]),
        ] {
            assert_eq!(player_name(wanted), name);
        }
    }
}
