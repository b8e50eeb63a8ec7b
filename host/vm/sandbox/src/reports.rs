//! The rate of what the host logs about a module.

use std::collections::HashMap;

use fragbox_console::{Output, Source};

const REPORTS_A_SECOND: u32 = 50;

/// An allowance for each kind of report, apart from the module's own budget for the log. So a flood of one kind hides
/// no other, and hides nothing for longer than it lasts.
#[derive(Default)]
pub struct Reports {
    this_second: HashMap<String, u32>,
    left_out: u64,
}

impl Reports {
    /// Whether one more of a kind may be logged. Kinds are the host's words, so they are few.
    pub fn admit(&mut self, kind: &str) -> bool {
        let count = self.this_second.entry(kind.to_owned()).or_default();
        if *count == REPORTS_A_SECOND {
            self.left_out += 1;
            return false;
        }
        *count += 1;
        true
    }

    /// Renews the allowances, and says how much was left out.
    pub fn start_second(&mut self, output: &mut Output) {
        let Self { left_out, .. } = std::mem::take(self);
        if left_out > 0 {
            output.notice(Source::Sandbox, format_args!(
                "sandbox: {left_out} more reports about the module are not shown, past {REPORTS_A_SECOND} of a kind in a second"
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;

    use super::*;

    #[test]
    fn a_flood_is_counted_and_hides_no_other_kind() {
        let (mut reports, mut output) = (Reports::default(), Output::default());
        assert_eq!((0..60).filter(|_| reports.admit("set")).count(), 50);
        assert!(reports.admit("run"));
        reports.start_second(&mut output);
        assert!(output.take_text().starts_with_str("sandbox: 10 more reports") && reports.admit("set"));
    }
}
