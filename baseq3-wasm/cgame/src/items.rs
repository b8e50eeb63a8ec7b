//! Items as they lie in the map, and picking them up.

use baseq3_rules::things::ThingSet;
use baseq3_rules::{Holdable, PointMarker};

use crate::entities::number;
use crate::prelude::*;

/// Milliseconds in which an item grows back.
const RESPAWN_TIME: i32 = 1000;
/// Prediction is a snapshot ahead of the scene, so an item stays hidden for that long after it has ended.
const TAKEN_TIME: i32 = 120;
const TURN_TIME: i32 = 2048;

impl Cgame {
    #[doc(alias = "CG_Item")]
    pub(crate) fn add_item(&mut self, state: &EntityState, origin: Vec3) {
        let entity = self.entities.of(state);
        let is_there = !entity.taken.within(self.time, TAKEN_TIME) && !state.flags().contains(EntityFlags::NO_DRAW);
        if !is_there {
            return;
        }
        let size = entity.respawned.progress(self.time, RESPAWN_TIME).unwrap_or(1.0).max(0.01);
        let (media, kind) = match (PointMarker::from_raw(state.model_index), Item::from_raw(state.model_index)) {
            (Some(marker), _) => (self.media.marker(marker), ItemKind::Flag(Team::Free)),
            (None, Some(item)) => (self.item_media(item, state.things()), item.kind()),
            (None, None) => return,
        };
        if media.model == Model::NONE || (self.settings.simple_items.get() && !matches!(kind, ItemKind::Flag(_))) {
            return place::show(&place::sprite(media.icon, origin, 14.0));
        }

        // Each bobs at a pace of its own, so that a row of them does not move as one.
        let origin = origin + Vec3::Z * (4.0 + 4.0 * self.oscillation(1250 - (state.number & 255) * 2));
        let turn = |period| Vec3::Y * 360.0 * self.cycle(period);
        let place = place::at(origin, turn(if kind == ItemKind::Health { TURN_TIME / 2 } else { TURN_TIME }))
            * place::scaled(size);
        match kind {
            ItemKind::Weapon(weapon) => {
                let weapon = self.weapon_media(&EntityState { weapon: weapon.raw(), ..*state });
                let centred = place::Place::from_translation(Vec3::Z * 8.0 - weapon.middle) * place::scaled(1.5);
                let gun = RefEntity { flags: RenderFlags::MIN_LIGHT, ..place::model(media.model, place * centred) };
                place::show(&gun);
                if weapon.barrel != Model::NONE {
                    place::show(&place::part_of(&gun, weapon.barrel, place::of_tag(&gun, "tag_barrel")));
                }
            }
            ItemKind::Armor => {
                place::show(&RefEntity { flags: RenderFlags::MIN_LIGHT, ..place::model(media.model, place) })
            }
            ItemKind::Holdable(Holdable::Kamikaze) => {
                place::show(&place::model(media.model, place * place::scaled(2.0)))
            }
            _ => place::show(&place::model(media.model, place)),
        }
        if media.shell != Model::NONE {
            let is_ring = matches!(kind, ItemKind::Powerup(_));
            let place = if is_ring {
                place::at(origin + Vec3::Z * 12.0, turn(TURN_TIME / 2))
            } else {
                place::at(origin, Vec3::ZERO)
            };
            place::show(&place::model(media.shell, place * place::scaled(size)));
        }
    }

    /// Everybody hears of a powerup or a flag being taken, in an event of its own.
    pub(crate) fn show_pickup(&mut self, state: &EntityState, item: Item, is_global: bool) {
        // In a player's own event, the things are the weapons that they carry.
        let is_new_thing = state.flags().contains(EntityFlags::PLAYER_EVENT) && state.model_index == item.raw();
        let things = if is_new_thing { state.things() } else { ThingSet::default() };
        let media = self.item_media(item, things);
        let sound = match item.kind() {
            ItemKind::Powerup(_) | ItemKind::Flag(_) if !is_global && !is_new_thing => {
                self.media.item(Item::Health).sound
            }
            _ => media.sound,
        };
        sound.play(None, if is_global { self.viewer() } else { number(state) }, Channel::Auto);
        if number(state) != self.viewer() {
            return;
        }
        self.hud.pickup = item;
        self.hud.new_pickup = things.iter().next();
        self.hud.picked_up = self.now();
        if let ItemKind::Weapon(weapon) = item.kind()
            && (is_new_thing || weapon != Weapon::Machinegun)
            && self.settings.auto_switch.get()
        {
            self.choose_weapon(weapon);
        }
    }
}
