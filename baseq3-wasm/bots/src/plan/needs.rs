//! What an item is worth to a bot, as it stands.

use baseq3_rules::prelude::*;
use baseq3_rules::{Holdable, Item, ItemKind, Pickup, Powerup, Weapon};

use crate::body::Body;
use crate::fight::arsenal::traits;

/// On this scale a first rocket launcher is 150. Flags and skulls are left to the bot's duty.
pub(super) fn worth(body: &Body, pickup: Pickup, firepower: f32) -> f32 {
    let state = body.state;
    let dialect = body.scene.dialect;
    let item = pickup.item;
    if !pickup.can_be_taken_by(state, dialect, body.scene.game_type) {
        return 0.0;
    }
    let gain = |have: i32| item.quantity().min(item.limit(state, dialect) - have) as f32;
    match item.kind() {
        ItemKind::Weapon(weapon) if !state.has_weapon(dialect, weapon) => arming(weapon, firepower),
        ItemKind::Weapon(weapon) if state.ammo(weapon) >= item.quantity() / 2 => 0.0,
        ItemKind::Weapon(weapon) | ItemKind::Ammo(weapon) => reloading(body, weapon, firepower),
        ItemKind::Armor => gain(state.armor(dialect)) * 0.7 + 4.0,
        ItemKind::Health => {
            gain(state.health()) * health_point_worth(body) + if item == Item::MegaHealth { 20.0 } else { 2.0 }
        }
        // Flight takes away the jump pads that routes rely on.
        ItemKind::Powerup(Powerup::Flight) => 0.0,
        ItemKind::Powerup(Powerup::Quad) => 180.0,
        ItemKind::Powerup(_) | ItemKind::Rune(_) => 110.0,
        ItemKind::Holdable(Holdable::Medkit | Holdable::Teleporter | Holdable::Invulnerability) => 30.0,
        ItemKind::Holdable(_) | ItemKind::Flag(_) | ItemKind::Cube(_) => 0.0,
    }
}

fn arming(weapon: Weapon, firepower: f32) -> f32 {
    let worth = traits(weapon).worth();
    worth * 0.4 + (worth - firepower).max(0.0) * 1.65
}

fn reloading(body: &Body, weapon: Weapon, firepower: f32) -> f32 {
    let traits = traits(weapon);
    let ammo = body.state.ammo(weapon);
    if !body.state.has_weapon(body.scene.dialect, weapon) || ammo < 0 || ammo >= traits.plenty {
        0.0
    } else if ammo == 0 {
        arming(weapon, firepower)
    } else {
        traits.worth() * 0.35 * (1.0 - ammo as f32 / traits.plenty as f32)
    }
}

/// The worth of one point of health.
fn health_point_worth(body: &Body) -> f32 {
    match health_share(body) {
        ..0.35 => 3.0,
        ..0.7 => 1.4,
        _ => 0.6,
    }
}

/// Health as a part of the bot's maximum.
pub(crate) fn health_share(body: &Body) -> f32 {
    body.state.health() as f32 / body.state.max_health(body.scene.dialect).max(1) as f32
}
