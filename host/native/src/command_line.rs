//! Quake III's `+` commands, beside ordinary options.

use std::ffi::OsString;

use bstr::BString;
use clap::Args;

/// The options that take no value, of either binary.
const FLAGS: [&str; 5] = ["--watch", "--verbose", "--play", "--release", "--help"];

#[derive(Args)]
pub struct PlusCommands {
    /// Console commands, such as +set NAME VALUE, +exec FILE and +map NAME
    #[arg(value_name = "+COMMAND", allow_negative_numbers = true)]
    words: Vec<OsString>,
}

impl PlusCommands {
    pub fn lines(&self) -> anyhow::Result<Vec<BString>> {
        if let Some(stray) = self.words.first()
            && !starts_command(stray)
        {
            anyhow::bail!("{} is neither an option nor part of a +command", stray.display());
        }
        Ok(fragbox_server::plus_commands(self.words.iter().map(|word| word.as_encoded_bytes())))
    }
}

fn starts_command(argument: &OsString) -> bool {
    argument.as_encoded_bytes().starts_with(b"+")
}

/// Moves the long options ahead of the `+` commands, whose words may look like short ones, as in `+say -hello`.
pub fn options_first(mut arguments: Vec<OsString>, with_values: &[&str]) -> Vec<OsString> {
    let Some(first) = arguments.iter().position(starts_command) else { return arguments };
    let mut words = vec!["--".into()];
    let mut tail = arguments.split_off(first).into_iter();
    while let Some(argument) = tail.next() {
        let name = argument.to_str().and_then(|text| text.split('=').next()).unwrap_or("");
        let takes_value = with_values.contains(&name);
        if takes_value && argument == name {
            arguments.push(argument);
            arguments.extend(tail.next());
        } else if takes_value || FLAGS.contains(&name) {
            arguments.push(argument);
        } else {
            words.push(argument);
        }
    }
    [arguments, words].concat()
}
