//! Which mods have run on this level, and what happens when they come and go.

use crate::prelude::*;

/// A mod's place in the [`Roster`], which is the same in every module that takes the level over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct ModId(usize);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Member {
    name: String,
    is_running: bool,
    /// Who has left the server while the mod was swapped out.
    missed: ClientSet,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Roster(Vec<Member>);

impl Roster {
    pub fn enrol(&mut self, name: &str) -> ModId {
        ModId(self.0.iter().position(|member| member.name == name).unwrap_or_else(|| {
            self.0.push(Member { name: name.to_owned(), ..Member::default() });
            self.0.len() - 1
        }))
    }

    pub fn name(&self, ModId(index): ModId) -> &str {
        &self.0[index].name
    }

    pub fn note_leaver(&mut self, client: ClientNum) {
        for member in self.0.iter_mut().filter(|member| !member.is_running) {
            member.missed.insert(client);
        }
    }
}

impl Game {
    /// Whether a mod of this [name](Mod::name) is in the module.
    pub fn has_mod(&self, name: &str) -> bool {
        self.roster.0.iter().any(|member| member.is_running && member.name == name)
    }

    /// Brings the roster in line with this module, and clears up after the mods that it lacks. Gives those that are new.
    pub(crate) fn update_roster(&mut self) -> Vec<ModId> {
        let running: Vec<ModId> = self.hooks.free().map(|(id, _)| id).collect();
        let arrivals = running.iter().copied().filter(|id| !self.roster.0[id.0].is_running).collect();
        for id in (0..self.roster.0.len()).map(ModId) {
            let is_running = running.contains(&id);
            if std::mem::replace(&mut self.roster.0[id.0].is_running, is_running) && !is_running {
                self.timers.remove_those_of(id);
                self.remove_entities_of(id);
                self.release_hooks_of(id);
                self.end_pause_by(id);
            }
        }
        arrivals
    }

    pub(crate) fn start_mod(&mut self, id: ModId) {
        for client in std::mem::take(&mut self.roster.0[id.0].missed) {
            self.tell_mod(id, move |running, game| running.left(game, client));
        }
        self.tell_mod(id, |running, game| running.started(game));
    }
}
