//! The bases, runes and gadgets that only baseoa has.

use crate::effects::Motion;
use crate::entities::number;
use crate::place::Look;
use crate::prelude::*;

/// The `frame` of an obelisk that has been destroyed.
const DESTROYED: i32 = 2;
const MOST_SKULLS: i32 = 10;

impl Cgame {
    /// An obelisk or a skull receptacle, whose `model_index` is its team.
    pub(crate) fn add_team_base(&self, state: &EntityState, origin: Vec3) {
        let arena = self.media.arena();
        let place = place::at(origin, state.angles);
        match self.level.game_type {
            GameType::Overload => {
                place::show(&place::model(arena.obelisk, place));
                if state.frame != DESTROYED {
                    let health = state.model_index2 as u8;
                    let target = place::model(arena.obelisk_target, place::at(origin + Vec3::Z * 56.0, state.angles));
                    for part in [place::model(arena.obelisk_lights, place), target] {
                        place::show(&RefEntity { colour: [255, health, health, 255], ..part });
                    }
                }
            }
            GameType::Harvester if state.model_index == Team::Free.raw() => {
                place::show(&place::model(arena.skull_source, place))
            }
            GameType::Harvester => place::show(&place::model(arena.receptacle, place)),
            _ => place::show(&place::model(
                arena.flag_bases.get(state.model_index as usize).copied().unwrap_or_default(),
                place,
            )),
        }
    }

    /// What a player wears or drags along.
    pub(crate) fn add_arena_gear(&self, state: &EntityState, torso: &RefEntity, origin: Vec3, team: Team) {
        let arena = self.media.arena();
        let has = |powerup: Powerup| state.powerups & powerup.bit() != 0;
        let runes = [Powerup::Scout, Powerup::Guard, Powerup::Doubler, Powerup::AmmoRegen];
        for (_, model) in runes.into_iter().zip(arena.runes).filter(|&(rune, _)| has(rune)) {
            place::show(&RefEntity { model: model.0, skin: 0, frame: 0, old_frame: 0, ..*torso });
        }
        if has(Powerup::Invulnerability) {
            place::show(&place::model(arena.shield, place::at(origin, Vec3::ZERO)));
        }
        let orbit = |item, turn: f32, radius: f32, height: f32| {
            let angles = Vec3::Y * 360.0 * (self.cycle(3000) + turn);
            let centre = origin + math::forward(angles) * radius + Vec3::Z * height;
            place::show(&place::part_of(
                torso,
                self.media.item(item).model,
                place::at(centre, angles) * place::scaled(0.6),
            ));
        };
        if state.flags().contains(EntityFlags::KAMIKAZE) {
            orbit(Item::Kamikaze, 0.0, 20.0, 30.0);
        }
        if self.level.game_type == GameType::Harvester {
            let skull = if team == Team::Blue { Item::RedCube } else { Item::BlueCube };
            let count = state.generic1.min(MOST_SKULLS);
            for index in 0..count {
                orbit(skull, index as f32 / count as f32, 28.0, 0.0);
            }
        }
        if state.flags().contains(EntityFlags::TICKING) {
            arena.mine_ticking.add_loop(number(state), origin, Vec3::ZERO);
        }
    }

    pub(crate) fn show_arena_event(&mut self, event: Event, state: &EntityState, origin: Vec3) {
        let at = |model, angles| place::model(model, place::at(origin, angles));
        match event {
            Event::Kamikaze => {
                let arena = *self.media.arena();
                self.add_effect(at(arena.kamikaze_blast, Vec3::ZERO), 2000, Motion::Swell(10.0)).light =
                    Some((900.0, Vec3::ONE));
                self.add_effect(at(arena.kamikaze_wave, Vec3::ZERO), 2000, Motion::Swell(15.0));
            }
            Event::ObeliskExplode => self.hit_wall(Weapon::RocketLauncher, origin + Vec3::Z * 64.0, Vec3::Z, None),
            Event::InvulnerabilityImpact => {
                self.add_effect(at(self.media.arena().shield_impact, state.angles), 1000, Motion::Still);
            }
            Event::Juiced => {
                self.add_effect(at(self.media.arena().juiced, Vec3::ZERO), 3000, Motion::Still);
                self.gib(origin);
            }
            Event::LightningBolt => {
                self.flash_beam(Look::Lightning, self.media.shaders.lightning, state.origin2, origin)
            }
            _ => {}
        }
    }
}
