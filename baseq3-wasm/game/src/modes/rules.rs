//! The rules that a mod can change by setting a field.

use fragbox_guest::{configstring, cvar};

use crate::prelude::*;

/// What [`Mod::rules`] is given to change. It starts as baseq3's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Rules {
    /// The mode, which starts as `g_gametype` has it. A change counts only at the start of a level.
    pub game_type: GameType,
    /// Whether, and how, the match is played in rounds.
    pub rounds: Option<Rounds>,
    /// Whether a level starts with a warm-up, which starts as `g_doWarmup` has it. [`Mod::may_start_match`] says when
    /// that may end.
    pub warmup: bool,
    /// The milliseconds from then to the match, which start as `g_warmup` has them.
    pub warmup_countdown: i32,
    /// Milliseconds for which the dead must wait to respawn.
    pub respawn_delay: i32,
    /// Whether a frag gains a point, and a suicide loses one.
    pub frags_score: bool,
    /// Whether a player's points in team deathmatch are the team's as well. With rounds they never are.
    pub pooled_scores: bool,
    /// Whether the dying drop their weapon and powerups.
    pub drops: bool,
    /// Whether health and armor over the maximum wear off.
    pub decay: bool,
    /// Whether players block and telefrag each other. Shots hit them either way.
    pub solid_players: bool,
    /// How players move. Our cgame predicts with these; a stock one does not.
    pub physics: Physics,
    /// What each weapon does, as in `rules.weapons[Weapon::Railgun].damage = 80`. The same holds for their timing.
    pub weapons: Weapons,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            game_type: GameType::default(),
            rounds: None,
            warmup: false,
            warmup_countdown: 19_000,
            respawn_delay: 1700,
            frags_score: true,
            pooled_scores: true,
            drops: true,
            decay: true,
            solid_players: true,
            physics: Physics::default(),
            weapons: Weapons::default(),
        }
    }
}

impl Rules {
    /// What a living player is made of. Clients predict that they pass through a corpse.
    pub(crate) fn body_contents(&self) -> Contents {
        if self.solid_players { Contents::BODY } else { Contents::CORPSE }
    }
}

impl Game {
    /// The rules, as the mods had them at the start of this frame.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(crate) fn update_rules(&mut self) {
        let mut rules = Rules {
            game_type: self.game_type,
            warmup: self.settings.do_warmup.get(),
            warmup_countdown: (self.settings.warmup.get().max(1) - 1).saturating_mul(1000),
            weapons: Weapons::stock(self.game_type),
            ..Rules::default()
        };
        self.apply_elimination_rules(&mut rules);
        for (_, running) in self.hooks.free() {
            running.rules(&mut rules);
        }
        for fault in rules.physics.limit().into_iter().chain(rules.weapons.limit()) {
            if self.notices.is_new(&fault.to_string()) {
                log!("WARNING: in the mod's rules, {fault}");
            }
        }
        let before = std::mem::replace(&mut self.rules, rules);
        if before.physics != rules.physics || before.weapons != rules.weapons {
            self.publish_tables();
        }
        if before.solid_players != rules.solid_players {
            for client in self.living() {
                self.tables[client.entity()].shared.contents = rules.body_contents();
                self.tables.link(client.entity());
            }
        }
    }

    pub(crate) fn publish_tables(&mut self) {
        configstring::set(cs::PHYSICS, &self.rules.physics.to_text());
        configstring::set(cs::WEAPONS, &self.rules.weapons.to_text(self.game_type));
        self.warn_of_tables();
    }

    /// Clients learn the mode from the cvar.
    pub(crate) fn adopt_game_type(&mut self) {
        let wanted = self.rules.game_type;
        if !wanted.exists_in(self.dialect) {
            log!("WARNING: the mod asks for {wanted:?}, which the {} dialect lacks", self.dialect.name());
        } else if std::mem::replace(&mut self.game_type, wanted) != wanted {
            cvar::set("g_gametype", wanted.raw());
        }
    }
}
