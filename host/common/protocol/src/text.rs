//! Text as the protocol carries it.

/// Turns what no string may hold, `%` and the bytes above 127, into `.`.
///
/// Stock engines do the same, because `%` once reached C's `printf` as a format. Scrambling depends on both ends having
/// the same text.
#[inline]
pub fn clean(byte: u8) -> u8 {
    if byte == b'%' || !byte.is_ascii() { b'.' } else { byte }
}

/// What the other end would receive of a text: its bytes up to the first zero, each [clean].
pub fn cleaned(text: &[u8]) -> impl Iterator<Item = u8> + Clone {
    text.iter().take_while(|&&byte| byte != 0).map(|&byte| clean(byte))
}

/// The decimal number that a text starts with, or 0. Like the stock engine's, it wraps at 32 bits.
pub fn number(text: &[u8]) -> i32 {
    let (sign, digits) = match text.trim_ascii_start() {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let digits = digits.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold(0i32, |sum, digit| sum.wrapping_mul(10).wrapping_add(sign * i32::from(digit - b'0')))
}
