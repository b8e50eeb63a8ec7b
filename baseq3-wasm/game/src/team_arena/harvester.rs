//! Harvester: each death puts a skull at the middle obelisk, and the other team scores by taking it to the dead
//! player's base. A player's `generic1` is the number carried.

use baseq3_rules::TeamSound;

use super::obelisk::CAPTURE_POINTS;
use crate::prelude::*;

/// The most that the player state can carry.
const MAX_SKULLS: i32 = 255;

/// The events of OpenArena's log, by their numbers there.
#[derive(Clone, Copy)]
enum Deed {
    Delivered,
    FraggedCarrier,
    Destroyed,
    PickedUp,
}

/// The team in the log is the victim's, if there is one.
fn log(game: &Game, client: ClientNum, deed: Deed, victim: Option<ClientNum>, skulls: i32, news: &str) {
    let team = game.team(victim.unwrap_or(client)).raw();
    let name = game.name(client);
    let deed = deed as i32;
    let victim = victim.map_or(-1, ClientNum::raw);
    game.log(format_args!("HARVESTER: {client} {team} {deed} {victim} {skulls}: {name} {news}"));
}

fn skulls_of(game: &Game, client: ClientNum) -> i32 {
    if game.game_type == GameType::Harvester { game.tables[client].generic1.clamp(0, MAX_SKULLS) } else { 0 }
}

/// The dead lose the skulls that they carried, and add their own.
pub(super) fn yield_skull(game: &mut Game, victim: ClientNum) {
    if game.game_type != GameType::Harvester {
        return;
    }
    game.tables[victim].generic1 = 0;
    let Some((skull, (source, _))) = Item::of_kind(ItemKind::Cube(game.team(victim))).zip(game.obelisk(Team::Free))
    else {
        return;
    };
    let heading = math::forward(Vec3::Y * game.rng.unit() * 360.0);
    let velocity = heading * 150.0 + Vec3::Z * (200.0 + game.rng.signed() * 50.0);
    if let Some(number) = game.launch_item(skull, None, game.origin(source) + Vec3::Z * 44.0, velocity) {
        game.entities[number].think_at = Some(game.after(game.team_arena.settings.skull_timeout.get()));
    }
}

/// Touching the skull of a team-mate keeps it from the enemy.
pub(super) fn take_skull(game: &mut Game, client: ClientNum, team: Team) {
    if team == game.team(client) {
        return log(game, client, Deed::Destroyed, None, 1, "destroyed a skull.");
    }
    game.tables[client].generic1 = (skulls_of(game, client) + 1).min(MAX_SKULLS);
    log(game, client, Deed::PickedUp, None, 1, "picked up a skull.");
}

/// A player has reached the obelisk of the team `base`.
pub(super) fn deliver(game: &mut Game, client: ClientNum, base: Team) {
    let skulls = skulls_of(game, client);
    let team = game.team(client);
    let origin = game.tables[client].origin;
    if skulls == 0 || team.opponent() != Some(base) || game.phase.is_over() {
        return;
    }
    game.tables[client].generic1 = 0;
    let news = format!("brought in {skulls} skull{}", if skulls > 1 { "s" } else { "" });
    game.print_all(&format!("{}^7 {news}.", game.name(client)));
    log(game, client, Deed::Delivered, None, skulls, &format!("{news} for {}", team.name()));
    game.add_team_score(team, origin, skulls);
    for _ in 0..skulls {
        game.award(client, Award::Capture);
    }
    game.announce(origin, if team == Team::Blue { TeamSound::BlueCapture } else { TeamSound::RedCapture });
    game.add_score(client, origin, CAPTURE_POINTS * skulls);
}

/// Gives the bonus for a frag if the victim carried skulls. Returns whether they did.
pub fn reward_carrier_frag(game: &mut Game, killer: ClientNum, victim: ClientNum) -> bool {
    let skulls = skulls_of(game, victim);
    let team = game.team(victim).name();
    if skulls > 0 {
        game.add_score(killer, game.tables[victim].origin, 2 * skulls * skulls);
        game.print_all(&format!("{}^7 fragged {team}'s skull carrier!", game.name(killer)));
        let news = format!("fragged {} ({team}) who had {skulls} skulls.", game.name(victim));
        log(game, killer, Deed::FraggedCarrier, Some(victim), skulls, &news);
    }
    skulls > 0
}
