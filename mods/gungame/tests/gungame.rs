use baseq3_testkit::prelude::*;
use mod_gungame::{GunGame, Progress, module};

fn slash(play: &mut impl Stage, killer: ClientNum, victim: ClientNum) {
    play.game(|game| {
        game.damage(Hit { attacker: Some(killer), ..Hit::fatal(victim.entity(), MeansOfDeath::Gauntlet) })
    });
}

#[test]
fn frags_climb_the_ladder_and_only_the_gauntlet_wins() {
    let mut play = setup(module()).cvar("fraglimit", 3).start();
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [200, 0]);
    let mut held = vec![play.player(ann).weapon()];
    for _ in 0..16 {
        play.frag(ann, bob);
        play.revive(bob);
        held.push(play.player(ann).weapon());
    }
    assert_eq!(held[..3], [Weapon::RocketLauncher, Weapon::RocketLauncher, Weapon::Lightning]);
    assert_eq!((held[14], held[16], play.score(ann)), (Weapon::Gauntlet, Weapon::Gauntlet, 7));
    assert!(!play.logged("Exit: Ladder climbed."));
    slash(&mut play, ann, bob);
    assert!(play.logged("Exit: Ladder climbed."));
}

#[test]
fn the_gauntlet_and_suicide_cost_a_rung_and_a_newcomer_starts_at_the_bottom() {
    let mut play = setup(module()).cvar("gungame_frags", 1).start();
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [200, 0]);
    for _ in 0..3 {
        play.frag(ann, bob);
        play.revive(bob);
    }
    slash(&mut play, bob, ann);
    play.revive(ann);
    assert_eq!((play.score(ann), play.player(ann).weapon(), play.score(bob)), (2, Weapon::Railgun, 1));
    play.command(ann, "kill");
    assert_eq!(play.score(ann), 1);
    play.assert_survives_swap();

    play.command(ann, "disconnect");
    play.tic();
    let cy = play.enter("Cy", [0, 0]);
    assert_eq!((cy, play.score(cy), play.player(cy).weapon()), (ann, 0, Weapon::RocketLauncher));
}

/// The mod as it was in version 0.
mod old {
    use std::collections::BTreeMap;

    use super::*;

    #[derive(Default, Serialize, Deserialize)]
    pub struct GunGame {
        levels: BTreeMap<ClientNum, u8>,
    }

    impl Mod for GunGame {
        fn after_death(&mut self, _: &mut Game, _: ClientNum, hit: &Hit) {
            if let Some(killer) = hit.attacker {
                *self.levels.entry(killer).or_default() += 1;
            }
        }
    }

    baseq3::export!(GunGame, name = "gungame");
}

#[test]
fn a_match_of_the_old_version_goes_on_with_the_weapons_that_were_earned() {
    let mut play = start(old::module());
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [200, 0]);
    play.frag(ann, bob);
    play.revive(bob);

    let mut play = play.swap_to(module());
    let progress = play.state(|new: &mut GunGame| new.players[ann]);
    assert_eq!(progress, Progress { weapon: Weapon::Shotgun, frags: 0 });
    assert_eq!((play.player(ann).weapon(), play.score(ann)), (Weapon::Shotgun, 4));
    assert_eq!(play.player(bob).weapon(), Weapon::RocketLauncher);
    play.assert_survives_swap();
}

#[test]
fn bots_climb_it() {
    let mut play = setup(module()).arena().cvar("gungame_frags", 1).cvar("bot_minplayers", 4).start();
    play.run_until(120_000, |play| play.clients().into_iter().any(|bot| play.score(bot) >= 3));
}
