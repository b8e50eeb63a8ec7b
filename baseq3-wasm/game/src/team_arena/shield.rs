//! Invulnerability: a sphere that holds a player still, and that shots bounce off.

use baseq3_rules::movement::INVULNERABILITY_RADIUS;
use baseq3_rules::{MoveFlags, direction};

use crate::prelude::*;

const DURATION: i32 = 10_000;

impl Game {
    /// Whether an entity is a player inside a sphere of invulnerability.
    pub fn is_invulnerable(&self, number: EntityNum) -> bool {
        number.client().is_some_and(|client| self.tables[client].has_powerup(Powerup::Invulnerability))
    }
}

pub(super) fn raise(game: &mut Game, client: ClientNum) {
    game.tables[client].set_powerup_end(Powerup::Invulnerability, game.time + DURATION);
}

/// A player's box grows to the size of the sphere as soon as that would trap nobody.
pub(super) fn expand(game: &mut Game) {
    for client in game.living() {
        if !game.is_invulnerable(client.entity()) {
            continue;
        }
        let origin = game.tables[client].origin;
        let near = game.tables.entities_in_box(origin - INVULNERABILITY_RADIUS, origin + INVULNERABILITY_RADIUS);
        if !near.iter().filter_map(|other| other.client()).any(|other| other != client && game.is_alive(other)) {
            game.tables[client].set_move_flag(MoveFlags::INVULNERABILITY_EXPANDED, true);
        }
    }
}

/// Whether a hit does nothing to a player: the sphere stops all but certain death, and one's own mines are harmless.
pub fn repels(game: &mut Game, victim: ClientNum, hit: &Hit) -> bool {
    if !game.is_invulnerable(hit.target) || hit.flags.contains(DamageFlags::IGNORES_PROTECTION) {
        return hit.means == MeansOfDeath::ProximityMine && hit.attacker == Some(victim);
    }
    let Some(heading) = hit.direction.map(math::normalize) else { return true };
    use MeansOfDeath::{Chaingun, Lightning, Machinegun, Railgun, Shotgun};
    match hit.attacker {
        Some(shooter) if matches!(hit.means, Machinegun | Chaingun | Shotgun | Lightning | Railgun) => {
            let normal = meet_sphere(game, victim, game.tables[shooter].eye(), heading);
            ricochet(game, victim, hit, normal, heading.reflect(normal));
        }
        _ => flash(game, victim, -heading),
    }
    true
}

/// Bounces a missile that has flown into a sphere. Returns whether it had.
pub fn deflects(game: &mut Game, missile: EntityNum, trace: &Trace) -> bool {
    let Some(client) = struck(trace).client().filter(|client| game.is_invulnerable(client.entity())) else {
        return false;
    };
    let heading = math::normalize(game.tables[missile].state.pos.velocity_at(game.time));
    let mut bounce = *trace;
    bounce.plane.normal = meet_sphere(game, client, trace.end_pos, heading);
    game.bounce(missile, &bounce, 1.0);
    // From here on it passes through the box around the sphere, and no longer through whoever fired it.
    game.tables[missile].shared.owner = client.raw();
    true
}

/// Shows a line's hit on a player's sphere, and gives the normal there. A near miss counts as grazing it.
fn meet_sphere(game: &mut Game, client: ClientNum, on_line: Vec3, heading: Vec3) -> Vec3 {
    let sideways = (on_line - game.tables[client].origin).reject_from_normalized(heading) / INVULNERABILITY_RADIUS;
    let normal = math::normalize(sideways - heading * (1.0 - sideways.length_squared()).max(0.0).sqrt());
    flash(game, client, normal);
    normal
}

fn flash(game: &mut Game, client: ClientNum, normal: Vec3) {
    let angles = math::angles_of(normal) + Vec3::X * 90.0;
    game.event_at(game.tables[client].origin, Event::InvulnerabilityImpact, |entity| entity.state.angles = angles);
}

/// Sends a bullet, slug or bolt on from the sphere, once.
fn ricochet(game: &mut Game, client: ClientNum, hit: &Hit, normal: Vec3, heading: Vec3) {
    let start = game.tables[client].origin + normal * INVULNERABILITY_RADIUS;
    let range = if hit.means == MeansOfDeath::Lightning { 768.0 } else { 8192.0 };
    let trace = game.tables.trace_line(start, start + heading * range, client.entity(), mask::SHOT);
    let trail = match hit.means {
        MeansOfDeath::Lightning => Some(Event::LightningBolt),
        MeansOfDeath::Railgun => Some(Event::RailTrail),
        _ => None,
    };
    if let Some(event) = trail {
        game.event_at(trace.end_pos, event, |entity| {
            entity.state.origin2 = start;
            entity.state.event_parm = direction::NONE;
            entity.state.client_num = hit.attacker.unwrap_or(client).raw();
        });
    }
    if !game.is_invulnerable(struck(&trace)) {
        game.damage(Hit { target: struck(&trace), direction: Some(heading), ..*hit });
    }
}
