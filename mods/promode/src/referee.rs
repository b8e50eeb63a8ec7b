//! Ready-up, time-outs and overtime.

use baseq3::prelude::*;

const TIMEOUTS: Setting<i32> = Setting::new("promode_timeouts", 2).within(0, 100);
const TIMEOUT_SECONDS: Setting<i32> = Setting::new("promode_timeoutLength", 60).within(5, 3600);
/// With 0, a tie goes to sudden death.
const OVERTIME_SECONDS: Setting<i32> = Setting::new("promode_overtime", 120).within(0, 3600);
/// The warning that players get before the match starts or goes on.
const COUNTDOWN: i32 = 5000;
/// More names than this would not fit on the screen.
const NAMES_SHOWN: usize = 4;

#[derive(Default, Serialize, Deserialize)]
pub struct Referee {
    ready: ClientSet,
    /// Who called each time-out so far: a team, or in a game without teams a player.
    timeouts: Vec<Winner>,
}

impl Referee {
    /// Bots count as ready.
    fn not_ready(&self, game: &Game) -> ClientSet {
        game.clients.playing().filter(|&client| !game.clients[client].is_bot && !self.ready.contains(client)).collect()
    }

    fn set_ready(&mut self, game: &mut Game, client: ClientNum, is_ready: bool) -> Outcome {
        if !game.phase.is_warmup() || game.is_spectator(client) {
            return Err("That is for players, during the warm-up.".into());
        }
        if self.ready.contains(client) != is_ready {
            if is_ready {
                self.ready.insert(client)
            } else {
                self.ready.remove(client)
            }
            game.print_all(&format!("{}^7 is {}.", game.name(client), if is_ready { "ready" } else { "not ready" }));
        }
        Ok(())
    }

    fn ready(&mut self, game: &mut Game, call: &Call) -> Outcome {
        self.set_ready(game, call.player()?, true)
    }

    fn unready(&mut self, game: &mut Game, call: &Call) -> Outcome {
        self.set_ready(game, call.player()?, false)
    }

    fn call_timeout(&mut self, game: &mut Game, call: &Call) -> Outcome {
        let client = call.player()?;
        if game.phase.is_warmup() || game.phase.is_over() || game.is_spectator(client) {
            return Err("That is for players, during the match.".into());
        }
        if game.is_paused() {
            return Err("The match is paused already.".into());
        }
        let side = game.side_of(client);
        let left = TIMEOUTS.get() - self.timeouts.iter().filter(|&&caller| caller == side).count() as i32;
        if left <= 0 {
            return Err("You have no time-outs left.".into());
        }
        self.timeouts.push(side);
        game.pause();
        game.resume_in(TIMEOUT_SECONDS.get() * 1000);
        game.print_all(&format!("{}^7 calls a time-out, and has {} left.", game.name(client), left - 1));
        Ok(())
    }

    /// The operator may end anybody's.
    fn end_timeout(&mut self, game: &mut Game, call: &Call) -> Outcome {
        let left = game.pause_left().ok_or("There is no time-out.")?;
        if let Some(client) = call.client
            && (game.is_spectator(client) || self.timeouts.last() != Some(&game.side_of(client)))
        {
            return Err("Only the side that called the time-out can end it.".into());
        }
        game.resume_in(left.min(COUNTDOWN));
        Ok(())
    }
}

impl Mod for Referee {
    fn settings(&self) -> &[&dyn AnySetting] {
        &[&TIMEOUTS, &TIMEOUT_SECONDS, &OVERTIME_SECONDS]
    }

    fn rules(&self, rules: &mut Rules) {
        rules.warmup = true;
        rules.warmup_countdown = COUNTDOWN;
    }

    fn commands(&self, commands: &mut Commands<Self>) {
        commands.add("ready", "Says that you want the match to start.", Self::ready).players_only();
        commands.add("notready", "Says that you want the match to wait.", Self::unready).players_only();
        commands.add("timeout", "Pauses the match.", Self::call_timeout).players_only();
        commands.add("timein", "Ends your side's time-out.", Self::end_timeout);
    }

    /// Changing teams is entering again, and a player must then agree to the new teams.
    fn entered(&mut self, _: &mut Game, client: ClientNum) {
        self.ready.remove(client);
    }

    fn left(&mut self, _: &mut Game, client: ClientNum) {
        // Whoever gets the slot next has called none of them.
        for caller in self.timeouts.iter_mut().filter(|caller| **caller == Winner::Player(client)) {
            *caller = Winner::Nobody;
        }
    }

    fn may_start_match(&self, game: &Game) -> Verdict {
        Verdict::allow_if(self.not_ready(game).len() == 0)
    }

    /// Otherwise a player could get out of a tight spot while nobody can move.
    fn before_team_change(&mut self, game: &mut Game, client: ClientNum, _: Team) -> Verdict {
        if game.is_paused() && game.is_alive(client) {
            game.print(client, "You cannot leave your side during a time-out.");
            return Verdict::Deny;
        }
        Verdict::Allow
    }

    fn resumed(&mut self, game: &mut Game) {
        game.centre_print_all("FIGHT!");
    }

    fn overtime(&mut self, game: &mut Game) -> Overtime {
        let seconds = OVERTIME_SECONDS.get();
        if seconds == 0 {
            return Overtime::SuddenDeath;
        }
        game.centre_print_all(&format!("Overtime\n{}:{:02} more", seconds / 60, seconds % 60));
        game.log(format_args!("Overtime: {seconds}"));
        Overtime::Extend(seconds * 1000)
    }

    fn banner(&self, game: &Game, client: ClientNum) -> Option<String> {
        if let Some(left) = game.pause_left() {
            return Some(format!("Time-out\n{}", (left + 999) / 1000));
        }
        let waiting = self.not_ready(game);
        if !game.phase.is_warmup() || waiting.len() == 0 {
            return None;
        }
        if waiting.contains(client) {
            return Some("Type /ready to start".to_owned());
        }
        let names: Vec<&str> = waiting.take(NAMES_SHOWN).map(|other| game.name(other)).collect();
        Some(format!("Waiting for\n{}", names.join("\n")))
    }
}
