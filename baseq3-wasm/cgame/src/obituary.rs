//! Who killed whom.

use baseq3_rules::{MeansOfDeath, RANK_TIED};

use crate::prelude::*;

fn accident(means: MeansOfDeath) -> &'static str {
    use MeansOfDeath::*;
    match means {
        Water => "drowned",
        Slime => "dissolved in slime",
        Lava => "burned in lava",
        Crush => "was crushed",
        Falling => "hit the ground too hard",
        Suicide => "gave up",
        TargetLaser => "walked into a laser",
        TriggerHurt => "went too far",
        GrenadeSplash => "stood too near their own grenade",
        RocketSplash => "stood too near their own rocket",
        PlasmaSplash | BfgSplash => "was caught in their own blast",
        ProximityMine => "found their own mine",
        Kamikaze => "went out with a bang",
        _ => "died",
    }
}

fn deed(means: MeansOfDeath) -> &'static str {
    use MeansOfDeath::*;
    match means {
        Gauntlet => "was sawn up by",
        Machinegun | Chaingun => "was riddled by",
        Shotgun => "was peppered by",
        Grenade | GrenadeSplash => "caught a grenade from",
        Rocket | RocketSplash => "took a rocket from",
        Plasma | PlasmaSplash => "was scorched by",
        Railgun => "was railed by",
        Lightning => "was shocked by",
        Bfg | BfgSplash => "was vaporised by",
        Nail => "was nailed by",
        ProximityMine | Juiced => "was mined by",
        Kamikaze => "was taken along by",
        Grapple => "was hooked by",
        Telefrag => "was telefragged by",
        Water | Slime | Lava | Crush | Falling | TriggerHurt => "was pushed to their death by",
        Unknown | Suicide | TargetLaser => "was killed by",
    }
}

/// A player state's rank, as in "Tied for 2nd".
fn placing(rank: i32) -> String {
    let place = (rank & (RANK_TIED - 1)) + 1;
    let suffix = match (place % 100, place % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{}{place}{suffix}", if rank & RANK_TIED == 0 { "" } else { "Tied for " })
}

impl Cgame {
    /// Where the viewer stands, in a game without teams.
    pub(crate) fn standing(&self) -> String {
        format!(
            "{} place with {}",
            placing(self.player.persistent(Persistent::Rank)),
            self.player.persistent(Persistent::Score)
        )
    }

    #[doc(alias = "CG_Obituary")]
    pub(crate) fn show_obituary(&mut self, state: &EntityState) {
        let name = |client| self.profile(client).map(|profile| format!("{}^7", profile.name));
        let means = MeansOfDeath::from_raw(state.event_parm, self.level.dialect).unwrap_or(MeansOfDeath::Unknown);
        let Some(victim) = name(state.other_entity) else { return };
        let killer = if state.other_entity2 != state.other_entity { name(state.other_entity2) } else { None };
        let [weapon, own_means] = [true, false].map(|is_weapon| {
            state
                .things()
                .iter()
                .filter(|thing| thing.is_weapon() == is_weapon)
                .find_map(|thing| self.things.get(thing))
        });
        let own_deed = own_means.map(|means| &*means.deed).filter(|words| !words.is_empty());
        let own_accident = own_means.map(|means| &*means.accident).filter(|words| !words.is_empty());
        let is_team_kill =
            self.level.dialect == Dialect::Baseoa && self.level.game_type.has_teams() && state.generic1 == 1;
        match (&killer, weapon) {
            (Some(killer), _) if is_team_kill => log!("{victim} was killed by ^1teammate^7 {killer}."),
            (Some(killer), Some(weapon)) if own_deed.is_none() => {
                log!("{victim} was killed by {killer}'s {}.", weapon.name)
            }
            (Some(killer), _) => log!("{victim} {} {killer}.", own_deed.unwrap_or(deed(means))),
            (None, Some(weapon)) if own_accident.is_none() => log!("{victim} was killed by their own {}.", weapon.name),
            (None, _) => log!("{victim} {}.", own_accident.unwrap_or(accident(means))),
        }
        if let Some(means) = own_means {
            means.sound.play(Some(state.pos.base), EntityNum::WORLD, Channel::Auto);
        }
        if let Some(icon) = own_means.into_iter().chain(weapon).find_map(|thing| thing.icon.found()) {
            self.hud.kill_feed.add(self.now(), killer.clone().unwrap_or_default(), icon, victim.clone());
        }
        if state.other_entity == self.player.client_num {
            self.hud.killer = killer;
        } else if state.other_entity2 == self.player.client_num {
            let standing = if self.level.game_type.has_teams() { String::new() } else { self.standing() };
            let relation = if is_team_kill { "your ^1teammate^7 " } else { "" };
            self.centre_print(&format!("You fragged {relation}{victim}\n{standing}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_count_from_first() {
        assert_eq!(
            [0, 1 | RANK_TIED, 2, 10, 12, 21].map(placing),
            ["1st", "Tied for 2nd", "3rd", "11th", "13th", "22nd"]
        );
    }
}
