//! The commands that call up more commands, from a file or a cvar, and the one that holds them back.

use bstr::ByteSlice;
use fragbox_console::{CommandBuffer, Provenance, Source};
use fragbox_protocol::Words;
use fragbox_sandbox::Refusal;

use super::Cfg;
use crate::Context;
use crate::files::Reach;

/// `exec` and `execq`.
#[doc(alias = "Cmd_Exec_f")]
pub fn exec(context: &mut Context, buffer: &mut CommandBuffer, words: &Words, from: Provenance) {
    if words.len() != 2 {
        return context.output.line("usage: exec FILE");
    }
    let content = context.disk.content.clone();
    let mut cfg = match Cfg::read(&content, context.disk, words.word(1), from.rights) {
        Ok(cfg) => cfg,
        Err(error) => return context.output.error(Source::Settings, error),
    };
    if let Err(refusal) = keep_secrets(context, &mut cfg, from) {
        return context.refuse(&refusal);
    }
    for warning in &cfg.warnings {
        context.output.warn(Source::Settings, warning);
    }
    let path = &cfg.path;
    if cfg.author.is_module() && from.rights.is_operator() {
        let why = if cfg.is_packed() { "it is in a pk3" } else { "a module wrote it" };
        context.output.line(format_args!("execing {path}, with a module's rights, since {why}"));
    } else if words.word(0).eq_ignore_ascii_case(b"exec") {
        context.output.line(format_args!("execing {path}"));
    }
    call(context, buffer, path.as_str().as_bytes(), &cfg.text, from.calling(cfg.author));
}

/// What the engine does not know goes to the module, so running a file is a way for a module to read it. This takes out
/// what it may not read.
fn keep_secrets(context: &mut Context, cfg: &mut Cfg, from: Provenance) -> Result<(), Refusal> {
    let is_client = matches!(context.reach, Reach::Client { .. });
    let player_chose_content = is_client && from.rights.is_operator() && cfg.is_packed();
    if from.rights.lesser(cfg.author).is_operator() || player_chose_content {
        return Ok(());
    }
    let Err(refusal) = context.vet(&cfg.path, &cfg.file, &cfg.text) else { return Ok(()) };
    if is_client {
        return Err(refusal);
    }
    cfg.text = context.disk.without_secrets(&cfg.path, &cfg.file, &cfg.text, context.secrets).ok_or(refusal)?;
    context.refuse(&Refusal(format!("run the lines of {} that hold a secret, so they are left out", cfg.path)));
    Ok(())
}

/// `vstr`.
#[doc(alias = "Cmd_Vstr_f")]
pub fn vstr(context: &mut Context, buffer: &mut CommandBuffer, words: &Words, from: Provenance) {
    if words.len() != 2 {
        return context.output.line("usage: vstr VARIABLE");
    }
    if let Some(author) = context.cvars.get(words.word(1)).map(|cvar| cvar.value.author) {
        run_cvar(context, buffer, words.word(1), from.calling(author));
    }
}

/// Queues a cvar's text ahead of all else. `from` is the provenance that the text gets.
pub fn run_cvar(context: &mut Context, buffer: &mut CommandBuffer, name: &[u8], from: Provenance) {
    if from.rights.is_module()
        && let Err(refusal) = context.rights.may_read_cvar(context.cvars, name)
    {
        return context.refuse(&refusal);
    }
    let text = context.cvars.text(name).to_owned();
    call(context, buffer, name, &text, from);
}

fn call(context: &mut Context, buffer: &mut CommandBuffer, name: &[u8], text: &[u8], from: Provenance) {
    if let Err(error) = buffer.call(name, text, from) {
        context.output.error(Source::Console, format_args!("{}: {error}", name.as_bstr()));
    }
}

/// `wait`. It holds only the commands of whoever set it going, so a module cannot hold the operator up.
#[doc(alias = "Cmd_Wait_f")]
pub fn wait(buffer: &mut CommandBuffer, words: &Words, from: Provenance) {
    let passes = words.get(1).map_or(1, |_| u32::try_from(words.number(1)).unwrap_or(1));
    buffer.wait(from.starter, passes);
}
