//! Even teams, by the ratings of the `stats` plugin, or without that by scores and bots' skill.

mod plan;

use fragbox_plugin::prelude::*;
use fragbox_plugin::stats::{RATING_OF, first_rating};
use plan::{Member, Teams};

/// Whether it evens ratings as a match starts, and sizes all the time.
const IS_AUTOMATIC: Setting<bool> = Setting::new("balance_auto", true);

const RATINGS_TIMER: &str = "even the ratings";
const SIZES_TIMER: &str = "even the sizes";
/// Time for players to load the map, or to put things right themselves.
const GRACE: Duration = Duration::from_secs(10);
/// With no ratings, this is what a point of score is taken to be worth.
const RATING_A_POINT: i32 = 10;
/// Among a player's powerups: the red, the blue and the white flag.
const FLAGS: std::ops::RangeInclusive<usize> = 7..=9;

#[derive(Default, Serialize, Deserialize)]
pub struct Balance {
    is_check_planned: bool,
    has_match_ended: bool,
}

impl Plugin for Balance {
    fn register(&self, registry: &mut Registry<Self>) {
        registry.setting(&IS_AUTOMATIC);
        registry.command("teams", "Shows how even the teams are.", Self::show);
        registry.command("balance", "Evens the teams now.", Self::balance).from_level(2);
    }

    fn started(&mut self, server: &mut Server) {
        self.plan_check(server);
    }

    fn level_started(&mut self, _: &mut Server, _restart: bool) {
        self.has_match_ended = false;
    }

    fn match_started(&mut self, server: &mut Server) {
        server.after(GRACE, RATINGS_TIMER);
    }

    fn match_ended(&mut self, _: &mut Server, _reason: &str) {
        self.has_match_ended = true;
    }

    fn team_changed(&mut self, server: &mut Server, _: Player, _from: Option<Team>, _to: Team) {
        self.plan_check(server);
    }

    fn left(&mut self, server: &mut Server, _: Player) {
        self.plan_check(server);
    }

    fn timer(&mut self, server: &mut Server, name: &str, _player: Option<Player>) {
        if name == SIZES_TIMER {
            self.is_check_planned = false;
        }
        if !IS_AUTOMATIC.get() || !server.has_teams() || self.has_match_ended {
            return;
        }
        let mut teams = present_teams(server);
        teams.even_sizes();
        if name == RATINGS_TIMER {
            teams.even_ratings();
        }
        carry_out(server, &teams);
    }
}

impl Balance {
    fn plan_check(&mut self, server: &mut Server) {
        if server.has_teams() && !self.is_check_planned {
            self.is_check_planned = true;
            server.after(GRACE, SIZES_TIMER);
        }
    }

    fn show(&mut self, server: &mut Server, call: &Call) -> Outcome {
        require_teams(server)?;
        call.reply(summary(&present_teams(server)));
        Ok(())
    }

    fn balance(&mut self, server: &mut Server, call: &Call) -> Outcome {
        require_teams(server)?;
        let mut teams = present_teams(server);
        teams.even_sizes();
        teams.even_ratings();
        let verdict = if carry_out(server, &teams) { "Done." } else { "No move would help." };
        call.reply(format_args!("{verdict} {}", summary(&teams)));
        Ok(())
    }
}

fn require_teams(server: &Server) -> Outcome {
    if server.has_teams() { Ok(()) } else { Err("this game type has no teams".into()) }
}

fn present_teams(server: &Server) -> Teams {
    let member = |player: Player| Member {
        player,
        team: player.team(),
        rating: RATING_OF
            .ask(&player)
            .unwrap_or_else(|| first_rating(player) + RATING_A_POINT * player.score().clamp(-50, 50)),
        is_bot: player.is_bot(),
        may_move: player.is_in_game() && player.state().powerups[FLAGS].iter().all(|&flag| flag == 0),
    };
    let is_on_a_side = |player: &Player| matches!(player.team(), Team::Red | Team::Blue);
    Teams(server.players().into_iter().filter(is_on_a_side).map(member).collect())
}

/// False if everybody is where they should be.
fn carry_out(server: &mut Server, teams: &Teams) -> bool {
    let movers: Vec<_> = teams.0.iter().filter(|member| member.team != member.player.team()).collect();
    for Member { player, team, .. } in &movers {
        server.put_on_team(*player, *team);
        server.announce(format_args!("{player} goes to {team}, to even the teams."));
    }
    !movers.is_empty()
}

fn summary(teams: &Teams) -> String {
    let side = |team| {
        let size = teams.of(team).count() as i32;
        let total: i32 = teams.of(team).map(|member| member.rating).sum();
        format!("{size}, rated {}", total / size.max(1))
    };
    format!("^1Red^7 has {}. ^4Blue^7 has {}.", side(Team::Red), side(Team::Blue))
}

fragbox_plugin::export!(Balance, name = "balance", rights = ["command:forceteam", "service:admin", "service:stats"]);
