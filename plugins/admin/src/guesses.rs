//! The limits on wrong secrets.

use fragbox_plugin::prelude::*;

use crate::span::Span;

const WINDOW_SECONDS: i64 = 600;
const MOST_FROM_A_NETWORK: usize = 5;
/// From all networks together. The admin's own is spared this, or strangers could lock them out.
const MOST_FOR_AN_ACCOUNT: usize = 20;

#[derive(Default, Serialize, Deserialize)]
pub struct Guesses(Vec<(Guess, i64)>);

#[derive(Serialize, Deserialize)]
pub struct Guess {
    pub account: String,
    pub network: Option<String>,
}

impl Guesses {
    /// How long it is until this guess may be made, if it may not be now.
    pub fn wait(&mut self, guess: &Guess, is_from_home: bool, now: i64) -> Option<Span> {
        self.0.retain(|(_, time)| now - time < WINDOW_SECONDS);
        let latest = || self.0.iter().rev();
        let by_network = latest().filter(|(it, _)| it.network == guess.network).nth(MOST_FROM_A_NETWORK - 1);
        let by_account =
            latest().filter(|(it, _)| !is_from_home && it.account == guess.account).nth(MOST_FOR_AN_ACCOUNT - 1);
        by_network.into_iter().chain(by_account).map(|(_, time)| Span(time + WINDOW_SECONDS - now)).max()
    }

    pub fn note_wrong(&mut self, guess: Guess, now: i64) {
        self.0.push((guess, now));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_networks_lock_an_account_to_all_but_its_home() {
        let from = |network: usize| Guess { account: "ann".to_owned(), network: Some(network.to_string()) };
        let mut guesses = Guesses::default();
        for network in 0..MOST_FOR_AN_ACCOUNT {
            assert_eq!(guesses.wait(&from(network), false, 0), None);
            guesses.note_wrong(from(network), 0);
        }
        assert_eq!(guesses.wait(&from(99), false, 100), Some(Span(500)));
        assert_eq!(guesses.wait(&from(99), true, 100), None);
        assert_eq!(guesses.wait(&from(99), false, 600), None);
    }
}
