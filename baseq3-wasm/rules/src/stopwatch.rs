//! Times as players read them.

/// A time in milliseconds as a stopwatch shows it: `1:07.250`, or `-0:00.400`.
pub fn stopwatch(millis: i32) -> String {
    let sign = if millis < 0 { "-" } else { "" };
    let size = millis.unsigned_abs();
    format!("{sign}{}:{:02}.{:03}", size / 60_000, size / 1000 % 60, size % 1000)
}
