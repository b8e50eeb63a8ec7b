//! OpenArena's challenges: feats against other people, which its client counts in a file of its own.

use crate::prelude::*;

const FRAG: i32 = 1;
const DEATH: i32 = 2;
const FRAG_WITH_SEVERAL_POWERUPS: i32 = 405;
const FRAG_AGAINST_SEVERAL_POWERUPS: i32 = 412;

/// For each powerup, the challenge for a frag with it, and that for fragging somebody who has it.
const POWERUPS: [(Powerup, Option<i32>, i32); 6] = [
    (Powerup::Quad, Some(401), 406),
    (Powerup::Haste, Some(402), 407),
    (Powerup::Invisibility, Some(404), 409),
    (Powerup::Flight, Some(403), 408),
    (Powerup::BattleSuit, None, 410),
    (Powerup::Regeneration, None, 411),
];

fn for_means(means: MeansOfDeath) -> Option<i32> {
    use MeansOfDeath as Means;
    Some(match means {
        Means::Gauntlet => 201,
        Means::Machinegun => 202,
        Means::Shotgun => 203,
        Means::Grenade | Means::GrenadeSplash => 204,
        Means::Rocket | Means::RocketSplash => 205,
        Means::Lightning => 206,
        Means::Plasma | Means::PlasmaSplash => 207,
        Means::Railgun => 208,
        Means::Bfg | Means::BfgSplash => 209,
        Means::Grapple => 210,
        Means::Chaingun => 211,
        Means::Nail => 212,
        Means::ProximityMine => 213,
        Means::Lava | Means::Slime | Means::TriggerHurt | Means::Falling => 214,
        Means::Telefrag => 216,
        Means::Crush => 217,
        _ => return None,
    })
}

impl Game {
    pub(super) fn credit_challenge(&self, client: ClientNum, challenge: i32) {
        if self.is_openarena() && !self.phase.is_warmup() {
            self.send(client, &format!("ch {challenge}"));
            self.log(format_args!("Challenge: {client} {challenge} 1: Client {client} got award {challenge}"));
        }
    }

    pub(super) fn credit_frag_challenges(&self, killer: ClientNum, victim: ClientNum, means: MeansOfDeath) {
        if self.clients[killer].is_bot || self.clients[victim].is_bot {
            return;
        }
        for challenge in for_means(means).into_iter().chain([FRAG]) {
            self.credit_challenge(killer, challenge);
        }
        self.credit_challenge(victim, DEATH);

        let held_by = |client: ClientNum| POWERUPS.iter().filter(move |row| self.tables[client].has_powerup(row.0));
        let with = held_by(killer).filter_map(|row| row.1);
        let against = held_by(victim).map(|row| row.2);
        let several = [(victim, FRAG_AGAINST_SEVERAL_POWERUPS), (killer, FRAG_WITH_SEVERAL_POWERUPS)];
        let several = several.into_iter().filter(|&(client, _)| held_by(client).count() > 1).map(|row| row.1);
        for challenge in with.chain(against).chain(several) {
            self.credit_challenge(killer, challenge);
        }
    }
}
