//! Runes: powerups that last until death, and then go back to their places.
//!
//! A scout's speed, a doubler's damage and a guard's regeneration are applied where those are worked out.

use crate::prelude::*;

/// For each weapon, what the ammo regenerator fills it up to, by how much at a time, and every how many milliseconds.
const REFILLS: [(Weapon, i32, i32, i32); 11] = [
    (Weapon::Machinegun, 50, 4, 1000),
    (Weapon::Shotgun, 10, 1, 1500),
    (Weapon::GrenadeLauncher, 10, 1, 2000),
    (Weapon::RocketLauncher, 10, 1, 1750),
    (Weapon::Lightning, 50, 5, 1500),
    (Weapon::Railgun, 10, 1, 1750),
    (Weapon::Plasmagun, 50, 5, 1500),
    (Weapon::Bfg, 10, 1, 4000),
    (Weapon::Nailgun, 10, 1, 1250),
    (Weapon::ProxLauncher, 5, 1, 2000),
    (Weapon::Chaingun, 100, 5, 1000),
];

/// A rune that is with a player.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Loan {
    bearer: ClientNum,
    rune: Powerup,
    /// Its entity in the map, unless it was given by a cheat or a mod.
    source: Option<Handle>,
}

pub(super) fn take(game: &mut Game, bearer: ClientNum, item: Item, source: Option<EntityNum>) {
    let Some(rune) = item.powerup() else { return };
    // A target_give hands out copies of a rune that is never there itself.
    let source = source.filter(|&source| game.item_at(source).is_some_and(|item| item.available().is_some()));
    game.team_arena.runes.push(Loan { bearer, rune, source: source.map(|source| game.entities.handle(source)) });
    let dialect = game.dialect;
    let doubled = game.clients[bearer].profile.handicap * 2;
    let player = &mut game.tables[bearer];
    *player.stat_mut(dialect, Stat::Rune) = item.raw();
    player.set_powerup_end(rune, i32::MAX);
    match rune {
        Powerup::Guard => [Stat::Health, Stat::MaxHealth, Stat::Armor]
            .into_iter()
            .for_each(|stat| *player.stat_mut(dialect, stat) = doubled),
        Powerup::Scout => *player.stat_mut(dialect, Stat::Armor) = 0,
        _ => {}
    }
}

/// Looking each frame covers every way of losing a rune: death, a change of team, leaving, or a mod's doing.
pub(super) fn frame(game: &mut Game) {
    let mut loans = std::mem::take(&mut game.team_arena.runes);
    loans.retain(|loan| {
        let is_kept = game.is_alive(loan.bearer) && game.tables[loan.bearer].rune(game.dialect) == Some(loan.rune);
        if is_kept {
            sustain(game, loan);
        } else if let Some(source) = loan.source.and_then(|source| game.entities.resolve(source)) {
            game.respawn_item(source);
        }
        is_kept
    });
    game.team_arena.runes = loans;
}

fn sustain(game: &mut Game, loan: &Loan) {
    let player = &mut game.tables[loan.bearer];
    match loan.rune {
        Powerup::Guard => {
            *player.stat_mut(game.dialect, Stat::MaxHealth) = game.clients[loan.bearer].profile.handicap * 2
        }
        Powerup::AmmoRegen => {
            for (weapon, full, rounds, period) in REFILLS {
                let ammo = player.ammo_mut(weapon);
                if (0..full).contains(ammo) && game.time / period != game.previous_time / period {
                    *ammo = (*ammo + rounds).min(full);
                }
            }
        }
        _ => {}
    }
}
