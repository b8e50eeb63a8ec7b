//! A new user, with the archive from `./x dist` and no checkout in reach.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fragbox_tests::{Process, kept_folder, tail, words};
use tempfile::TempDir;

/// A home with the archive unpacked in it.
pub struct User {
    pub home: TempDir,
    pub unpacked: PathBuf,
}

impl User {
    pub fn new() -> Self {
        let archives = fs::read_dir(kept_folder("").join("../../dist")).expect("`./x dist` has run");
        let archive = archives.map(|entry| entry.unwrap().path()).next().unwrap();
        let home = TempDir::new().unwrap();
        assert!(Command::new("tar").arg("xf").arg(archive).current_dir(&home).status().unwrap().success());
        let unpacked = fs::read_dir(&home).unwrap().next().unwrap().unwrap().path();
        Self { home, unpacked }
    }

    /// A program for which an empty file system covers the checkout. The mod is not optimised, to save minutes.
    pub fn command(&self, folder: &Path, line: &str) -> Command {
        let mut command = Command::new("unshare");
        command.args(["-rm", "sh", "-c", r#"mount -t tmpfs none "$0" && exec "$@""#]);
        command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()).args(words(line));
        command.current_dir(self.home.path().join(folder)).env_remove("CARGO_TARGET_DIR").env_remove("LD_LIBRARY_PATH");
        command.env("PATH", format!("{}:{}", self.unpacked.join("bin").display(), std::env::var("PATH").unwrap()));
        command.env("XDG_CACHE_HOME", self.home.path().join("cache"));
        command.envs([("CARGO_NET_OFFLINE", "true"), ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")]);
        command
    }

    /// One of the archive's docs.
    pub fn page(&self, name: &str) -> Page {
        Page(fs::read_to_string(self.unpacked.join("docs").join(name)).unwrap())
    }

    #[track_caller]
    pub fn run(&self, folder: &Path, line: &str) -> String {
        let output = self.command(folder, line).output().unwrap();
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success() && !printed.contains("warning"), "{line}:\n{}", tail(&printed));
        printed
    }
}

/// A tutorial.
pub struct Page(String);

/// A block of code that names a file.
pub struct Edit<'a> {
    pub file: &'a str,
    is_diff: bool,
    code: &'a str,
}

impl Page {
    pub fn edits(&self) -> impl Iterator<Item = Edit<'_>> {
        self.0.split("```").skip(1).step_by(2).filter_map(|block| {
            let (heading, code) = block.split_once('\n')?;
            heading.split_once(' ').map(|(language, file)| Edit { file, is_diff: language == "diff", code })
        })
    }
}

impl Edit<'_> {
    /// What its file in a project's folder is to become.
    pub fn apply(&self, folder: &Path) -> String {
        if self.is_diff {
            patched(&fs::read_to_string(folder.join(self.file)).unwrap(), self.code)
        } else {
            self.code.into()
        }
    }
}

fn patched(source: &str, diff: &str) -> String {
    let side =
        |other| diff.split_inclusive('\n').filter(|line| !line.starts_with(other)).map(|line| &line[1..]).collect();
    let (old, new): (String, String) = (side('+'), side('-'));
    assert_eq!(source.matches(&old).count(), 1, "the tutorial's change does not fit:\n{diff}");
    source.replace(&old, &new)
}

/// By whole words, since a profile may name `core::default::Default`.
pub fn tells_of_a_fault(log: &str) -> bool {
    log.split_whitespace().any(|word| word == "fault:")
}

/// Saves a file, and gives what a program printed from then until a text.
#[track_caller]
pub fn save(file: &Path, source: &str, program: &mut Process, awaited: &str) -> String {
    let start = program.output().len();
    fs::write(file, source).unwrap();
    program.wait_until(&format!("print {awaited:?}"), |program| {
        let news = program.output().split_off(start);
        assert!(news.contains(awaited) || !news.contains("The match goes on"), "{news}");
        news.contains(awaited).then_some(news)
    })
}
