//! Railguns that kill in one hit and never run dry, and nothing to pick up.

use baseq3_service::{Action, BEFORE_FIRE, ITEM, LOAD_OUT, PRELOAD, Weapon, act};
use fragbox_plugin::prelude::*;

#[derive(Default, Serialize, Deserialize)]
pub struct Instagib;

impl Plugin for Instagib {
    fn register(&self, registry: &mut Registry<Self>) {
        registry.on(&ITEM, |_, _, item| *item = None);
        registry.on(&BEFORE_FIRE, |_, _, shot| shot.strength = 1000.0);
        registry.on(&LOAD_OUT, |_, _, load_out| {
            load_out.armor = 0;
            load_out.weapons = vec![(Weapon::Railgun, -1)];
        });
    }

    fn started(&mut self, server: &mut Server) {
        PRELOAD.tell(&Weapon::Railgun);
        rearm_everybody(server);
    }

    fn level_started(&mut self, _: &mut Server, _restart: bool) {
        PRELOAD.tell(&Weapon::Railgun);
    }

    fn stopping(&mut self, server: &mut Server) {
        rearm_everybody(server);
    }
}

fn rearm_everybody(server: &Server) {
    act(server.players().into_iter().map(|player| (player, Action::Rearm)));
}

fragbox_plugin::export!(Instagib, name = "instagib", rights = ["service:baseq3"]);
