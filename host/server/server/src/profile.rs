//! The `profile` command: where the module's time goes, for some seconds of the match.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;
use fragbox_assets::Roots;
use fragbox_console::{Output, Source};
use fragbox_hosting::setup::host_folder;
use fragbox_module::{Profile, ProfileSummary};
use fragbox_protocol::Words;
use fragbox_storage::Storage;

const DEFAULT_SECONDS: u64 = 10;
const MAX_SECONDS: u64 = 600;
const MAX_NAME: usize = 64;
/// How many functions, and how many traps, the console shows.
const SHOWN: usize = 6;

#[derive(Debug, thiserror::Error)]
pub enum ProfileError {
    #[error("say profile [SECONDS [NAME]], with 1 to {MAX_SECONDS} seconds, or profile stop")]
    Usage,
    #[error("a name is up to {MAX_NAME} letters, digits, - and _")]
    BadName,
    #[error("there is no fs_homepath to write it in")]
    NoHome,
}

/// A profile that is being taken.
pub struct Profiling {
    pub profile: Arc<Profile>,
    pub until: Duration,
    pub file: PathBuf,
}

impl Profiling {
    /// `words` are the command's.
    pub fn plan(words: &Words, roots: &Roots, now: Duration) -> Result<Self, ProfileError> {
        let seconds = words.get(1).map_or(Some(DEFAULT_SECONDS), |word| word.to_str().ok()?.parse().ok());
        let (Some(seconds @ 1..=MAX_SECONDS), ..=3) = (seconds, words.len()) else { return Err(ProfileError::Usage) };
        let name = words.get(2).map_or("profile".into(), |name| name.to_str_lossy());
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
        if !(1..=MAX_NAME).contains(&name.len()) || !name.chars().all(is_plain) {
            return Err(ProfileError::BadName);
        }
        let file = host_folder(roots).map_err(|_| ProfileError::NoHome)?.join(format!("profiles/{name}.folded"));
        Ok(Self { profile: Arc::default(), until: now + Duration::from_secs(seconds), file })
    }

    /// Shows it, and writes its file.
    pub fn finish(self, storage: &dyn Storage, output: &mut Output) {
        let summary = self.profile.summary();
        if summary.samples == 0 {
            return output.line("profile: the module ran too little to be sampled, so nothing is written");
        }
        show(&summary, output);
        let file = self.file.display();
        match storage.replace(&self.file, self.profile.folded().as_bytes()) {
            Ok(()) => output.line(format_args!("profile: wrote {file}")),
            Err(error) => output.error(Source::Files, format_args!("profile: can't write {file}: {error}")),
        }
    }
}

fn show(ProfileSummary { time, samples, functions, traps }: &ProfileSummary, output: &mut Output) {
    let share = |part: Duration| 100.0 * part.div_duration_f64(*time);
    let in_traps = share(traps.iter().map(|(_, cost)| cost.time).sum());
    output.line(format_args!("profile: {time:.1?} of CPU time in {samples} samples, {in_traps:.0} % of it in traps"));
    for (name, own) in functions.iter().take(SHOWN) {
        output.line(format_args!("{:6.1} %  {name}", share(*own)));
    }
    for (name, cost) in traps.iter().take(SHOWN) {
        output.line(format_args!("{:6.1} %  {name}, {} calls", share(cost.time), cost.calls));
    }
}
