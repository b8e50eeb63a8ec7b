//! What is kept of each player. This is a stored format: a change that an older reader would misread needs new key prefixes.

use fragbox_plugin::prelude::*;

/// Then a player's id. The value is a [`Record`].
const RECORDS: &str = "v1/player/";
/// Then a number that is less for a better rating, `/` and a person's id. So the store's own order is the ranking.
const RANKING: &str = "v1/rank/";
/// Places are counted one by one, so there is a last.
pub const LAST_PLACE: usize = 1000;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub name: String,
    pub is_bot: bool,
    pub rating: f64,
    pub kills: u32,
    pub deaths: u32,
    pub captures: u32,
    pub matches: u32,
    pub wins: u32,
    pub best_score: i32,
    pub best_streak: u32,
}

/// The store has refused a write.
pub struct StoreIsFull;

impl Record {
    pub fn load(id: &str) -> Option<Self> {
        Store.get(format!("{RECORDS}{id}"))
    }

    /// Adds what has happened between `before` and `after` to the stored record. Another match may have changed that meanwhile.
    pub fn save_change(id: &str, before: &Self, after: &Self) -> Result<(), StoreIsFull> {
        let stored = Self::load(id);
        let old = stored.as_ref().unwrap_or(before);
        let new = Self {
            name: after.name.clone(),
            is_bot: after.is_bot,
            rating: old.rating + (after.rating - before.rating),
            kills: old.kills + (after.kills - before.kills),
            deaths: old.deaths + (after.deaths - before.deaths),
            captures: old.captures + (after.captures - before.captures),
            matches: old.matches + (after.matches - before.matches),
            wins: old.wins + (after.wins - before.wins),
            best_score: old.best_score.max(after.best_score),
            best_streak: old.best_streak.max(after.best_streak),
        };
        let (old_place, new_place) = (stored.as_ref().map(|stored| stored.ranking_key(id)), new.ranking_key(id));
        let has_moved = !new.is_bot && old_place.as_ref() != Some(&new_place);
        if has_moved && !Store.set(&new_place, &()) {
            return Err(StoreIsFull);
        }
        let is_saved = Store.set(format!("{RECORDS}{id}"), &new);
        let stale_place = if is_saved { old_place } else { Some(new_place) };
        if let (true, Some(key)) = (has_moved, stale_place) {
            Store.remove(key);
        }
        if is_saved { Ok(()) } else { Err(StoreIsFull) }
    }

    fn ranking_key(&self, id: &str) -> String {
        format!("{RANKING}{:06}/{id}", (999_999 - (self.rating * 100.0) as i64).clamp(0, 999_999))
    }
}

/// People's ids, the best first.
pub fn ranking() -> impl Iterator<Item = String> {
    Store.list::<()>(RANKING).filter_map(|(key, ())| Some(key.split_once('/')?.1.to_owned())).take(LAST_PLACE)
}
