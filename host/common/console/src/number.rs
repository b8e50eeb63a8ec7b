//! Numbers as the console reads them: whatever leads the text, and otherwise zero.

/// The leading decimal integer, held to the range of an `i32`.
pub fn leading_integer(text: &[u8]) -> i32 {
    let (negative, digits) = match text.trim_ascii_start() {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] | rest => (false, rest),
    };
    digits.iter().take_while(|byte| byte.is_ascii_digit()).fold(0i32, |value, digit| {
        let digit = i32::from(digit - b'0');
        value.saturating_mul(10).saturating_add(if negative { -digit } else { digit })
    })
}

/// The longest leading decimal number that is finite.
pub fn leading_float(text: &[u8]) -> f32 {
    const LONGEST: usize = 48;
    let text = text.trim_ascii_start();
    let length = text.iter().take(LONGEST).take_while(|byte| b"0123456789+-.eE".contains(byte)).count();
    (1..=length)
        .rev()
        .find_map(|end| str::from_utf8(&text[..end]).ok()?.parse().ok().filter(|value: &f32| value.is_finite()))
        .unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_leniently() {
        let cases: [(&str, i32, f32); 8] = [
            ("20", 20, 20.0),
            (" -3 apples", -3, -3.0),
            ("1.9", 1, 1.9),
            ("0x10", 0, 0.0),
            ("banana", 0, 0.0),
            ("2e", 2, 2.0),
            ("nan", 0, 0.0),
            ("99999999999", i32::MAX, 1e11),
        ];
        for (text, integer, float) in cases {
            assert_eq!((leading_integer(text.as_bytes()), leading_float(text.as_bytes())), (integer, float), "{text}");
        }
    }
}
