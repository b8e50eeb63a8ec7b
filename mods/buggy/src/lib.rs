//! A mod with a bug in it, for `./x demo`: its console command `average` forgets that a count can be zero.

use baseq3::prelude::*;

#[derive(Default, Serialize, Deserialize)]
pub struct Buggy {
    gauntlet_hits: i32,
    gauntlet_damage: i32,
}

impl Mod for Buggy {
    fn after_damage(&mut self, _: &mut Game, hit: &Hit) {
        if hit.means == MeansOfDeath::Gauntlet {
            self.gauntlet_hits += 1;
            self.gauntlet_damage += hit.damage;
        }
    }

    fn console_command(&mut self, game: &mut Game, words: &Words) -> bool {
        if words.word(0) == "average" {
            game.print_all(&format!("A gauntlet hit does {} damage.", self.gauntlet_damage / self.gauntlet_hits));
        }
        words.word(0) == "average"
    }
}

baseq3::export!(Buggy, name = "buggy");
