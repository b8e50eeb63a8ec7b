//! `fragbox replay`.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use bstr::{BStr, ByteSlice};
use fragbox_assets::SearchPath;
use fragbox_hosting::{Choice, Finder, Module, ModuleKind};
use fragbox_native::terminal::show;
use fragbox_protocol::Words;
use fragbox_server::journal::{self, Summary};
use fragbox_storage::FileSystem;
use fragbox_wasmtime::Runtime;

use crate::arguments::Replay;

/// A file, or the name of a module that comes with fragbox.
fn load(name: &Path, runtime: &Runtime) -> Result<Module> {
    let finder = Finder {
        kind: ModuleKind::Game,
        built_ins: fragbox_native::BUILT_INS.to_vec(),
        folder: fragbox_native::shipped_mods(),
        compiler: Some(Arc::new(runtime.clone())),
        storage: Arc::new(FileSystem),
    };
    let found = finder.find(&SearchPath::default(), &Choice::Named(name.to_owned()))?;
    Ok(finder.load(found, &[])?)
}

pub fn replay(options: Replay, runtime: &Runtime) -> Result<ExitCode> {
    let mut locations = Vec::new();
    for words in options.plus.lines()?.iter().map(Words::new) {
        if !words.word(0).eq_ignore_ascii_case(b"set") {
            bail!("a replay takes only +set, for saying where the game data is");
        }
        locations.push((words.word(1).into(), words.join(2)));
    }
    let mut output = |text: &BStr| match text.find("fault: ") {
        _ if options.verbose => show(text),
        Some(report) => show(&text[report..]),
        None => {}
    };
    let how = journal::Replay {
        compiler: runtime,
        other: options.game.as_deref().map(|name| load(name, runtime)).transpose()?,
        locations,
        output: &mut output,
    };
    let started = Instant::now();
    let name = || options.file.display().to_string();
    let summary =
        journal::replay(BufReader::new(File::open(&options.file).with_context(name)?), how).with_context(name)?;
    let Summary { frames, played_ms, swaps, checkpoints, recorded_faults, faults, .. } = summary;
    let played = played_ms as f64 / 1000.0;
    let took = started.elapsed().as_secs_f64();
    let mut report = format!("Replayed {frames} frames ({played:.1} s of play) and {swaps} swaps in {took:.2} s.\n");
    if summary.was_cut_off {
        report += "The file is cut off; it was replayed up to its last whole record.\n";
    }
    let (passed, verdict) = match (&options.game, &summary.divergence) {
        (Some(other), _) => (
            faults == 0,
            format!("With {}: {faults} faults, where the recording had {recorded_faults}.", other.display()),
        ),
        (None, Some(how)) => (false, format!("The replay diverged: {how}.")),
        (None, None) if checkpoints == 0 => {
            (true, format!("It went as recorded, and {faults} faults were reproduced."))
        }
        (None, None) => {
            (true, format!("The state matched at all {checkpoints} checkpoints, and {faults} faults were reproduced."))
        }
    };
    show(format!("{report}{verdict}\n").as_bytes());
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
