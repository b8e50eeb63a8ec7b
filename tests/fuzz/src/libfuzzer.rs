//! Runs the target that `FUZZ_TARGET` names, having written its seeds into the folder `FUZZ_CORPUS`.
#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};

use fragbox_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    let names: Vec<_> = TARGETS.iter().map(|target| target.name).collect();
    TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| panic!("the targets are {names:?}"))
});

fn sow() {
    let Some(corpus) = env::var_os("FUZZ_CORPUS").map(PathBuf::from) else { return };
    for (number, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).expect("the corpus is a folder");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |input: &[u8]| {
    (TARGET.run)(input);
});
