//! The manual page and shell completions, from the command line's own definition.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::arguments::Command;

pub fn completions(shell: Shell) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "fragbox", &mut script);
    print(&script)
}

/// One page, with a section for each command.
pub fn page() -> Result<ExitCode> {
    let mut root = Command::command().disable_help_subcommand(true);
    root.build();
    let mut page = Vec::new();
    let whole = Man::new(root.clone());
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    whole.render_description_section(&mut page)?;
    for command in root.get_subcommands() {
        let mut section = Vec::new();
        let part = Man::new(command.clone());
        part.render_synopsis_section(&mut section)?;
        part.render_description_section(&mut section)?;
        part.render_options_section(&mut section)?;
        writeln!(page, ".SH \"FRAGBOX {}\"", command.get_name().to_uppercase())?;
        for line in String::from_utf8(section)?.lines() {
            writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
    }
    page.extend(b".SH \"SEE ALSO\"\nThe pages in the docs folder that came with fragbox.\n");
    print(&page)
}

fn print(text: &[u8]) -> Result<ExitCode> {
    io::stdout().write_all(text)?;
    Ok(ExitCode::SUCCESS)
}
