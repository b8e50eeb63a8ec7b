//! In baseoa, a player who changes teams, or drops out and comes back on the same level, keeps their score.

use std::collections::VecDeque;

use crate::prelude::*;

const MAX_REMEMBERED: usize = 32;
const GUID_LENGTH: usize = 32;

/// The `persistent` numbers of those who have left, each under the client's GUID, oldest first.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Departed(VecDeque<(String, [i32; 16])>);

impl Game {
    /// The client's GUID if it has a usable one, which it never does in baseq3.
    fn guid_to(&self, action: &str, client: ClientNum) -> Option<String> {
        let guid = &self.clients[client].profile.guid;
        if guid.len() < GUID_LENGTH {
            self.log_openarena(format_args!("Playerstore: Failed to {action} player. Invalid guid: {guid}"));
        }
        Some(guid.clone()).filter(|guid| self.is_openarena() && guid.len() >= GUID_LENGTH)
    }

    pub(crate) fn remember_departed(&mut self, client: ClientNum) {
        // A spectator's numbers are those of whoever it follows.
        if !self.clients[client].is_playing() {
            return;
        }
        let Some(guid) = self.guid_to("store", client) else { return };
        let departed = &mut self.departed.0;
        departed.retain(|(other, _)| *other != guid);
        if departed.len() == MAX_REMEMBERED {
            departed.pop_front();
        }
        let place = departed.len();
        departed.push_back((guid.clone(), self.tables[client].persistent));
        self.log(format_args!("Playerstore: Stored player with guid: {guid} in {place}"));
    }

    pub(super) fn restore_departed(&mut self, client: ClientNum) {
        if self.is_spectator(client) {
            return;
        }
        let Some(guid) = self.guid_to("restore", client) else { return };
        let place = self.departed.0.iter().position(|(other, _)| *other == guid);
        let Some((_, numbers)) = place.and_then(|place| self.departed.0.remove(place)) else {
            return self.log(format_args!("Playerstore: Nothing to restore. Guid: {guid}"));
        };
        self.tables[client].persistent = numbers;
        let score = self.tables[client].persistent_mut(Persistent::Score);
        *score = (*score).max(0);
        self.log(format_args!("Restored player with guid: {guid}"));
    }
}
