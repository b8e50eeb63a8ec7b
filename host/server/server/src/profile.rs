//! The `profile` command: where the module's time goes, for some seconds of the match.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;
use fragbox_module::{Profile, ProfileSummary};
use fragbox_protocol::Words;
use fragbox_sandbox::setup::replace_file;

use crate::Server;

const DEFAULT_SECONDS: u64 = 10;
const MAX_SECONDS: u64 = 600;
const MAX_NAME: usize = 64;
/// How many functions, and how many traps, the console shows.
const SHOWN: usize = 6;

/// A profile that is being taken.
pub struct Profiling {
    pub profile: Arc<Profile>,
    until: Duration,
    file: PathBuf,
}

impl Server {
    pub(crate) fn profile_command(&mut self, words: &Words) {
        let outcome = match (words.word(1).as_bytes(), self.game.outside.profiling.is_some()) {
            (b"stop", true) => return self.finish_profile(),
            (b"stop", false) => Err("none is being taken".to_owned()),
            (_, true) => Err("one is being taken; profile stop ends it".to_owned()),
            (_, false) => self.start_profile(words),
        };
        self.say(format_args!("profile: {}", outcome.unwrap_or_else(|refusal| refusal)));
    }

    fn start_profile(&mut self, words: &Words) -> Result<String, String> {
        let seconds = words.get(1).map_or(Some(DEFAULT_SECONDS), |word| word.to_str().ok()?.parse().ok());
        let seconds = seconds
            .filter(|seconds| (1..=MAX_SECONDS).contains(seconds) && words.len() <= 3)
            .ok_or(format!("say profile [SECONDS [NAME]], with 1 to {MAX_SECONDS} seconds, or profile stop"))?;
        let name = words.get(2).map_or("profile".into(), |name| name.to_str_lossy());
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
        if !(1..=MAX_NAME).contains(&name.len()) || !name.chars().all(is_plain) {
            return Err(format!("a name is up to {MAX_NAME} letters, digits, - and _"));
        }
        let home = &self.game.outside.disk.content.roots().home;
        if home.as_os_str().is_empty() {
            return Err("there is no fs_homepath to write it in".to_owned());
        } else if !self.is_playing() {
            return Err("no game is running".to_owned());
        }
        let file = home.join(format!(".fragbox/profiles/{name}.folded"));
        let news = format!("sampling for {seconds} s, into {}", file.display());
        let until = self.now + Duration::from_secs(seconds);
        self.game.outside.profiling = Some(Profiling { profile: Arc::default(), until, file });
        Ok(news)
    }

    pub(crate) fn finish_profile_if_due(&mut self) {
        if self.game.outside.profiling.as_ref().is_some_and(|profiling| profiling.until <= self.now) {
            self.finish_profile();
        }
    }

    pub(crate) fn finish_profile(&mut self) {
        let Some(Profiling { profile, file, .. }) = self.game.outside.profiling.take() else { return };
        let summary = profile.summary();
        if summary.samples == 0 {
            return self.say("profile: the module ran too little to be sampled, so nothing is written");
        }
        self.show_profile(&summary);
        match replace_file(&file, profile.folded().as_bytes()) {
            Ok(()) => self.say(format_args!("profile: wrote {}", file.display())),
            Err(error) => self.say(format_args!("profile: can't write {}: {error}", file.display())),
        }
    }

    fn show_profile(&mut self, ProfileSummary { time, samples, functions, traps }: &ProfileSummary) {
        let share = |part: Duration| 100.0 * part.div_duration_f64(*time);
        let in_traps = share(traps.iter().map(|(_, cost)| cost.time).sum());
        self.say(format_args!("profile: {time:.1?} of CPU time in {samples} samples, {in_traps:.0} % of it in traps"));
        for (name, own) in functions.iter().take(SHOWN) {
            self.say(format_args!("{:6.1} %  {name}", share(*own)));
        }
        for (name, cost) in traps.iter().take(SHOWN) {
            self.say(format_args!("{:6.1} %  {name}, {} calls", share(cost.time), cost.calls));
        }
    }
}
