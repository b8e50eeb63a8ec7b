//! A team mode in rounds. Whoever is fragged freezes, until a team-mate has stood beside them for long enough. A team
//! wins the round by freezing all of the other.
//!
//! The mod has no state of its own: a frozen player is one who sits out and owns a statue.

use baseq3::prelude::*;
use baseq3::rules::movement::{MAXS, MINS};

/// Seconds for which a team-mate must stand by.
const THAW_TIME: Setting<f32> = Setting::new("freeze_thawTime", 3.0).within(0.1, 600.0);
/// Seconds after which the frozen thaw unaided.
const MELT_TIME: Setting<i32> = Setting::new("freeze_meltTime", 60).within(1, 3600);
/// Seconds after which the team with more players left wins; 0 for no limit.
const ROUND_TIME: Setting<i32> = Setting::new("freeze_roundTime", 180).within(0, 3600);

const STATUE: &str = "freeze_statue";
const REACH: f32 = 100.0;
/// The milliseconds between looks at the statues.
const STEP: i32 = 100;
/// The milliseconds in which a statue melts where nobody could get to it.
const QUICK_MELT: i32 = 5000;

#[derive(Default, Serialize, Deserialize)]
pub struct FreezeTag;

/// Each statue, with the player inside it.
fn statues(game: &Game) -> Vec<(EntityNum, ClientNum)> {
    game.entities_of(STATUE).into_iter().filter_map(|statue| Some((statue, game.owner(statue)?))).collect()
}

/// The living team-mate who is nearest to a statue, and how near.
fn nearest_friend(game: &Game, (statue, frozen): (EntityNum, ClientNum)) -> Option<(ClientNum, f32)> {
    let friends = game.living().filter(|&other| game.same_team(other, frozen));
    let distances = friends.map(|friend| (friend, game.player(friend).origin.distance(game.origin(statue))));
    distances.min_by(|a, b| a.1.total_cmp(&b.1))
}

fn helper(game: &Game, statue: (EntityNum, ClientNum)) -> Option<ClientNum> {
    nearest_friend(game, statue).filter(|&(_, distance)| distance <= REACH).map(|(friend, _)| friend)
}

/// A statue carries the milliseconds for which it has been warmed without a break.
fn warmth(game: &Game, statue: EntityNum) -> i32 {
    game.data(statue).unwrap_or(0)
}

fn percent_thawed(game: &Game, statue: EntityNum) -> i32 {
    (warmth(game, statue) as f32 / (THAW_TIME.get() * 10.0)) as i32
}

fn thaw(game: &mut Game, statue: EntityNum) {
    if let Some(frozen) = game.owner(statue)
        && game.round.is_live()
    {
        game.show_flash(game.origin(statue));
        game.respawn(frozen);
    }
}

/// Removes a client's statue, and any whose player has gone.
fn remove_statue(game: &mut Game, client: ClientNum) {
    for statue in game.entities_of(STATUE) {
        if game.owner(statue).is_none_or(|frozen| frozen == client) {
            game.free_entity(statue);
        }
    }
}

impl Mod for FreezeTag {
    fn settings(&self) -> &[&dyn AnySetting] {
        &[&THAW_TIME, &MELT_TIME, &ROUND_TIME]
    }

    fn rules(&self, rules: &mut Rules) {
        let time_limit = Some(ROUND_TIME.get() * 1000).filter(|&limit| limit > 0);
        rules.game_type = GameType::TeamDeathmatch;
        rules.rounds = Some(Rounds { time_limit, ..Rounds::default() });
    }

    fn started(&mut self, game: &mut Game) {
        game.repeat_timer("warm", None, STEP);
    }

    fn after_death(&mut self, game: &mut Game, victim: ClientNum, hit: &Hit) {
        use MeansOfDeath::{Crush, Lava, Slime, TriggerHurt};
        if !game.round.is_live() {
            return;
        }
        let is_out_of_reach = matches!(hit.means, Crush | Lava | Slime | TriggerHurt);
        let player = game.player(victim);
        let statue = Blueprint::new(STATUE, player.origin)
            .angles(Vec3::Y * player.view_angles.y)
            .likeness(victim, Some(Powerup::Quad))
            .owner(victim)
            .bounds(MINS, MAXS.with_z(0.0))
            .trigger()
            .thrown(Vec3::ZERO, 0.0)
            .think_in(if is_out_of_reach { QUICK_MELT } else { MELT_TIME.get() * 1000 });
        game.spawn(statue);
        game.sit_out(victim);
    }

    fn entity_collided(&mut self, game: &mut Game, statue: EntityNum, trace: &Trace) {
        let hazards = Contents::NO_DROP | Contents::LAVA | Contents::SLIME;
        if game.tables.point_contents(trace.end_pos, statue).intersects(hazards) {
            game.think_in(statue, QUICK_MELT);
        }
    }

    fn entity_think(&mut self, game: &mut Game, statue: EntityNum) {
        thaw(game, statue);
    }

    fn timer(&mut self, game: &mut Game, _: &str, _: Option<ClientNum>) {
        for (statue, frozen) in statues(game) {
            let helper = if game.round.is_live() { helper(game, (statue, frozen)) } else { None };
            game.set_data(statue, &helper.map_or(0, |_| warmth(game, statue) + STEP));
            if let Some(helper) = helper
                && percent_thawed(game, statue) >= 100
            {
                game.print_all(&format!("{}^7 thawed {}^7.", game.name(helper), game.name(frozen)));
                game.add_score(helper, game.origin(statue), 1);
                game.award(helper, Award::Assist);
                thaw(game, statue);
            }
        }
    }

    fn spawned(&mut self, game: &mut Game, client: ClientNum) {
        remove_statue(game, client);
    }

    fn entered(&mut self, game: &mut Game, client: ClientNum) {
        remove_statue(game, client);
    }

    fn left(&mut self, game: &mut Game, client: ClientNum) {
        remove_statue(game, client);
    }

    fn banner(&self, game: &Game, client: ClientNum) -> Option<String> {
        if !game.round.is_live() {
            return None;
        }
        statues(game).into_iter().find_map(|(statue, frozen)| {
            let percent = percent_thawed(game, statue);
            match helper(game, (statue, frozen)) {
                Some(_) if frozen == client => Some(format!("^5Thawing {percent}/100")),
                None if frozen == client => Some("^5You are frozen".to_owned()),
                Some(helper) if helper == client => Some(format!("Thawing {}^7 {percent}/100", game.name(frozen))),
                _ => None,
            }
        })
    }

    /// Each statue is the business of the team-mate who is nearest to it.
    fn bot_goal(&self, game: &Game, bot: ClientNum) -> Option<Vec3> {
        let charges = statues(game).into_iter().filter_map(|statue| {
            let (_, distance) = nearest_friend(game, statue).filter(|&(friend, _)| friend == bot)?;
            Some((game.origin(statue.0), distance))
        });
        charges.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
    }
}

baseq3::export!(FreezeTag, name = "freezetag");
