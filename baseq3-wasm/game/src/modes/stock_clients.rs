//! Telling a modder which of their changes a stock client will get wrong.

use std::collections::BTreeSet;

use baseq3_rules::movement::Settings;

use crate::prelude::*;

/// What the console has been told since the module was loaded, so that it is told each thing once.
#[derive(Default)]
pub(crate) struct Notices(BTreeSet<String>);

impl Notices {
    pub fn is_new(&mut self, notice: &str) -> bool {
        self.0.insert(notice.to_owned())
    }
}

impl Game {
    /// The changes that the mods make to a player's movement and weapons, and that a stock client will mispredict or
    /// draw wrongly, such as `physics.jump_speed`. The console is told of each when it is first seen.
    pub fn mispredicted_by_stock_clients(&self, client: ClientNum) -> Vec<String> {
        let settings = self.move_settings(client);
        let mut changes = changes_in(&settings);
        if settings.mask != self.clip_mask(client.entity()) {
            changes.push("mask".to_owned());
        }
        changes
    }

    pub(super) fn warn_of_tables(&mut self) {
        let settings =
            Settings { physics: self.rules.physics, weapons: self.rules.weapons, ..Settings::new(self.dialect) };
        self.warn_of(changes_in(&settings));
    }

    pub(crate) fn warn_of_movement(&mut self, client: ClientNum) {
        self.warn_of(self.mispredicted_by_stock_clients(client));
    }

    fn warn_of(&mut self, mut changes: Vec<String>) {
        changes.retain(|change| self.notices.is_new(change));
        if !changes.is_empty() {
            log!("Stock clients will mispredict {}.", changes.join(", "));
        }
    }
}

fn changes_in(settings: &Settings) -> Vec<String> {
    let physics = settings.physics.unknown_to_stock_clients().into_iter().map(|name| format!("physics.{name}"));
    let weapons = settings.weapons.unknown_to_stock_clients().into_iter().map(|name| format!("weapons.{name}"));
    let mut changes: Vec<String> = physics.chain(weapons).collect();
    if !settings.hooks.is_empty() {
        changes.push("hooks".to_owned());
    }
    changes
}
