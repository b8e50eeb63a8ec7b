//! Sights and sounds that every stock client can show.

use baseq3_rules::direction;
use fragbox_guest::StaticEntity;

use crate::prelude::*;

impl Game {
    /// Plays a sound file at a place.
    pub fn sound_at(&mut self, origin: Vec3, path: &str) {
        let sound = self.sound_index(path);
        self.event_at(origin, Event::GeneralSound, |entity| entity.state.event_parm = sound);
    }

    /// Plays a sound file in every player's head.
    pub fn sound_all(&mut self, path: &str) {
        let sound = self.sound_index(path);
        self.global_event(Vec3::ZERO, Event::GlobalSound, sound);
    }

    /// Plays a sound file in one player's head.
    pub fn sound_for(&mut self, client: ClientNum, path: &str) {
        let sound = self.sound_index(path);
        self.event_at(self.tables[client].origin, Event::GlobalSound, |entity| {
            entity.state.event_parm = sound;
            entity.shared.single_client = client.raw();
            entity.shared.sv_flags |= SvFlags::SINGLE_CLIENT | SvFlags::BROADCAST;
        });
    }

    /// Shows the explosion of a weapon's missile. It does no harm; [`Game::blast`] does.
    pub fn show_explosion(&mut self, origin: Vec3, weapon: Weapon) {
        if weapon.exists_in(self.dialect) {
            self.preload_weapon(weapon);
            self.event_at(origin, Event::MissileMiss, |entity| {
                entity.state.weapon = weapon.raw();
                entity.state.event_parm = direction::encode(Vec3::Z);
            });
        }
    }

    /// Shows a railgun's trail, in a player's colours.
    pub fn show_trail(&mut self, from: Vec3, to: Vec3, colours_of: ClientNum) {
        self.preload_weapon(Weapon::Railgun);
        self.event_at(to, Event::RailTrail, |entity| {
            entity.state.origin2 = from;
            entity.state.client_num = colours_of.raw();
            entity.state.event_parm = direction::NONE;
        });
    }

    /// Shows the flash of a teleporter.
    pub fn show_flash(&mut self, origin: Vec3) {
        self.event_at(origin, Event::TeleportIn, |_| {});
    }

    /// Stands a model file at each of `places`, given as origin and angles. `scale` is 1 for the model's own size.
    ///
    /// These are static entities: they take no slot and no room in a snapshot, and nothing collides with them. They
    /// stay until the level ends, whatever is swapped, and only fragbox's client shows them.
    pub fn add_scenery(&mut self, model: &str, scale: f32, places: &[(Vec3, Vec3)]) {
        let like = StaticEntity { model_index: self.model_index(model), scale, colour: [255; 4], ..Default::default() };
        for &(origin, angles) in places {
            fragbox_guest::map::spawn_static(&StaticEntity { origin, angles, ..like });
        }
    }
}
