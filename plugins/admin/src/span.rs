//! Lengths of time, as admins type and read them.

use std::fmt;
use std::str::FromStr;

const UNITS: [(char, i64); 5] = [('w', 604_800), ('d', 86_400), ('h', 3600), ('m', 60), ('s', 1)];
/// About a hundred years.
const LONGEST: i64 = 5200 * 604_800;

/// Seconds. It is written as `1h30m`, and a bare number is seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span(pub i64);

#[derive(Debug, PartialEq, Eq)]
pub struct NotASpan;

impl fmt::Display for NotASpan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a time is as 90s, 10m, 1h30m, 2d or 1w, up to 5200w")
    }
}

impl FromStr for Span {
    type Err = NotASpan;

    fn from_str(text: &str) -> Result<Self, NotASpan> {
        let mut seconds = 0;
        for part in text.to_ascii_lowercase().split_inclusive(|letter: char| !letter.is_ascii_digit()) {
            let with_unit = UNITS.iter().find_map(|&(unit, length)| Some((part.strip_suffix(unit)?, length)));
            let (count, length) = with_unit.unwrap_or((part, 1));
            seconds += i64::from(count.parse::<u32>().map_err(|_| NotASpan)?) * length;
            if seconds > LONGEST {
                return Err(NotASpan);
            }
        }
        if text.is_empty() { Err(NotASpan) } else { Ok(Self(seconds)) }
    }
}

/// In its two largest units.
impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut left = self.0;
        if left <= 0 {
            return f.write_str("0s");
        }
        for (unit, length) in UNITS.into_iter().skip_while(|&(_, length)| length > self.0).take(2) {
            if left >= length {
                write!(f, "{}{unit}", left / length)?;
            }
            left %= length;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_and_shown() {
        for (typed, seconds, shown) in
            [("90", 90, "1m30s"), ("1H30m", 5400, "1h30m"), ("1w5s", 604_805, "1w"), ("0", 0, "0s")]
        {
            assert_eq!((typed.parse(), Span(seconds).to_string().as_str()), (Ok(Span(seconds)), shown));
        }
        for typed in ["", "m", "5x", "-5m", "+5", "1.5h", "5min", "99999999999w", "5201w"] {
            assert_eq!(typed.parse::<Span>(), Err(NotASpan), "{typed}");
        }
    }
}
