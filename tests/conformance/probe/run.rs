//! Building the probe, as wasm and as a native library, and giving it a command.

use std::path::Path;
use std::process::Command;

use fragbox_tests::{Process, tail, words};

/// Puts both builds in the `probe` folder of a home path.
pub fn build(home: &Path) {
    build_with(home, &[]);
}

/// The same, with further arguments for the compiler.
pub fn build_with(home: &Path, options: &[&str]) {
    std::fs::create_dir_all(home.join("probe/vm")).unwrap();
    let wasm = "--target=wasm32 -ffreestanding -nostdlib -o vm/qagame.wasm \
        -Wl,--no-entry,--export=vmMain,--allow-undefined,-z,stack-size=131072";
    let native = format!("-shared -fPIC -fno-math-errno -o qagame{}.so -lm", std::env::consts::ARCH);
    for target in [wasm, &native] {
        let mut clang = Command::new("clang");
        clang.current_dir(home.join("probe")).arg(concat!(env!("CARGO_MANIFEST_DIR"), "/conformance/probe/probe.c"));
        clang.args(words("-std=gnu89 -O2 -w -fwrapv -fno-strict-aliasing -ffp-contract=off")).args(words(target));
        let (status, output) = Process::spawn(clang.args(options)).finish();
        assert!(status.success(), "{output}");
    }
}

/// The lines of the probe's answer, once sure that the intended build ran to its end.
pub fn ask(mut server: Command, build: &str, map: &str, command: &str) -> Vec<String> {
    server.args(words("+set fs_game probe +set sv_pure 0 +set bot_enable 0 +set sv_callBudget 0 +set vm_game 0"));
    let (status, output) = Process::spawn(server.args(words(&format!("+map {map} +{command} +quit")))).finish();
    let lines: Vec<String> = output.lines().filter(|line| line.starts_with('@')).map(str::to_owned).collect();
    match &lines[..] {
        [hello, answers @ .., done]
            if status.success() && hello.starts_with(&format!("@hello {build}")) && done == "@done" =>
        {
            answers.to_vec()
        }
        _ => panic!("the {build} probe did not finish {command}:\n{}", tail(&output)),
    }
}
