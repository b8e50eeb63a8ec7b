//! Frags carry you along a ladder of weapons, and a frag with the last, the gauntlet, wins.
//!
//! Being gauntleted, or dying by your own hand, costs a rung.

use std::collections::BTreeMap;

use baseq3::guest::state;
use baseq3::prelude::*;

/// How many frags it takes to climb a rung.
const FRAGS: Setting<i32> = Setting::new("gungame_frags", 2).within(1, 100);

const LADDER: [Weapon; 8] = [
    Weapon::RocketLauncher,
    Weapon::Lightning,
    Weapon::Railgun,
    Weapon::Plasmagun,
    Weapon::Shotgun,
    Weapon::Machinegun,
    Weapon::GrenadeLauncher,
    Weapon::Gauntlet,
];

/// How far a player has come. It names the weapon, so that a swap may change the ladder.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub weapon: Weapon,
    /// With that weapon.
    pub frags: i32,
}

impl Default for Progress {
    fn default() -> Self {
        Self { weapon: LADDER[0], frags: 0 }
    }
}

impl Progress {
    fn rung(self) -> usize {
        LADDER.iter().position(|&weapon| weapon == self.weapon).unwrap_or(0)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct GunGame {
    pub players: PerClient<Progress>,
}

/// The state of version 0, in which a player's level was the number of a weapon, from the machinegun up.
#[derive(Default, Serialize, Deserialize)]
struct Version0 {
    levels: BTreeMap<ClientNum, u8>,
}

impl From<Version0> for GunGame {
    fn from(old: Version0) -> Self {
        let mut new = Self::default();
        for (client, level) in old.levels {
            let held = Weapon::from_raw(Weapon::Machinegun.raw() + i32::from(level));
            new.players[client].weapon = held.filter(|weapon| LADDER.contains(weapon)).unwrap_or(Weapon::Gauntlet);
        }
        new
    }
}

impl GunGame {
    fn move_to(&mut self, game: &mut Game, client: ClientNum, rung: usize) {
        self.players[client] = Progress { weapon: LADDER[rung], frags: 0 };
        game.set_score(client, rung as i32);
        game.rearm(client);
    }

    fn credit(&mut self, game: &mut Game, killer: ClientNum, by_gauntlet: bool) {
        let progress = &mut self.players[killer];
        let next = progress.rung() + 1;
        if next < LADDER.len() {
            progress.frags += 1;
            if progress.frags >= FRAGS.get() {
                self.move_to(game, killer, next);
                game.centre_print(killer, &format!("Weapon {} of {}", next + 1, LADDER.len()));
            }
        } else if by_gauntlet && !game.phase.is_warmup() {
            game.set_score(killer, next as i32);
            game.print_all(&format!("{}^7 has climbed the ladder.", game.name(killer)));
            game.end_match("Ladder climbed.");
        }
    }
}

impl Mod for GunGame {
    fn version() -> u32 {
        1
    }

    fn migrate(old: &OldState) -> Result<Self, state::Error> {
        match old.version() {
            0 => old.read::<Version0>().map(Self::from),
            _ => old.read(),
        }
    }

    fn settings(&self) -> &[&dyn AnySetting] {
        &[&FRAGS]
    }

    fn rules(&self, rules: &mut Rules) {
        rules.frags_score = false;
        rules.drops = false;
        if rules.game_type.has_teams() {
            rules.game_type = GameType::FreeForAll;
        }
    }

    fn started(&mut self, game: &mut Game) {
        for weapon in LADDER {
            game.preload_weapon(weapon);
        }
    }

    fn swapped_in(&mut self, game: &mut Game, previous: Previous) {
        for client in game.clients.playing() {
            self.entered(game, client);
            let has_weapon = game.player(client).has_weapon(game.dialect, self.players[client].weapon);
            if previous == Previous::OtherMod || !has_weapon {
                game.rearm(client);
            }
        }
    }

    fn entered(&mut self, game: &mut Game, client: ClientNum) {
        game.set_score(client, self.players[client].rung() as i32);
    }

    fn left(&mut self, _: &mut Game, client: ClientNum) {
        self.players.reset(client);
    }

    fn item(&self, _: &Game, item: Item) -> Option<Item> {
        matches!(item.kind(), ItemKind::Health | ItemKind::Armor).then_some(item)
    }

    fn load_out(&mut self, game: &mut Game, client: ClientNum) {
        let Some(mut player) = game.player_mut(client) else { return };
        player.disarm();
        player.give_weapon(Weapon::Gauntlet, -1);
        player.give_weapon(self.players[client].weapon, -1);
    }

    fn after_death(&mut self, game: &mut Game, victim: ClientNum, hit: &Hit) {
        let killer = hit.attacker.filter(|&it| it != victim);
        let by_gauntlet = hit.means == MeansOfDeath::Gauntlet;
        if killer.is_none() || by_gauntlet {
            self.move_to(game, victim, self.players[victim].rung().saturating_sub(1));
        }
        if let Some(killer) = killer {
            self.credit(game, killer, by_gauntlet);
        }
    }

    fn before_match_end(&mut self, _: &mut Game, limit: Limit) -> Verdict {
        Verdict::allow_if(limit == Limit::Time)
    }
}

baseq3::export!(GunGame, name = "gungame");
