//! How often the machinery acts.

use crate::prelude::*;

/// A wait in seconds, give or take a random amount.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Interval {
    pub(super) wait: f32,
    spread: f32,
}

impl Interval {
    /// The spread is the key `random`. It is kept below the wait, so that some wait always remains.
    pub(super) fn new(wait: f32, default_spread: f32, args: &SpawnArgs) -> Self {
        Self { wait, spread: args.number("random").unwrap_or(default_spread).abs().min(wait - 0.1).max(0.0) }
    }

    /// When a wait that starts now ends.
    pub(super) fn end(self, game: &mut Game) -> i32 {
        let jitter = self.spread * game.rng.signed();
        game.after(self.wait + jitter)
    }
}

/// The players whom something must leave alone for now, and until when.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Respites(Vec<(ClientNum, i32)>);

impl Respites {
    /// Whether a player's respite is over. If it is, another of `millis` begins.
    pub(super) fn renew(&mut self, client: ClientNum, now: i32, millis: i32) -> bool {
        self.0.retain(|&(_, until)| until > now);
        let is_over = self.0.iter().all(|&(spared, _)| spared != client);
        if is_over {
            self.0.push((client, now.saturating_add(millis)));
        }
        is_over
    }
}
