//! Unseen entities that act when they are set off, mostly on the player who began it.

use super::pace::{Interval, Respites};
use super::{MapEntity, TeamFilter, get, heading, trigger};
use crate::prelude::*;

/// What a target does.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Target {
    /// `target_give` gives the items that it targets.
    Give,
    /// `target_remove_powerups`, which also sends a carried flag home.
    RemovePowerups,
    /// `target_score` gives these points.
    Score(i32),
    /// `target_kill`.
    Kill,
    /// `target_teleporter` sends the player to its own target.
    Teleport,
    /// `target_push` throws the player with the velocity in its `origin2`.
    Push {
        /// The file that it plays.
        sound: String,
        /// Who has just heard it.
        respites: Respites,
    },
    /// `target_print` shows a message in the centre of the screen.
    Print {
        /// The message.
        text: String,
        /// Whether only the player sees it.
        private: bool,
        /// Otherwise the teams that do; none stands for everybody.
        teams: Vec<Team>,
    },
    /// `target_relay` sets off its own targets.
    Relay {
        /// For whom it does.
        teams: TeamFilter,
        /// Whether it picks just one.
        random: bool,
    },
    /// `target_delay` and `trigger_always` set off their own targets later, and `func_timer` again and again.
    Timer {
        /// How much later.
        interval: Interval,
        /// Whether it repeats, until it is set off again.
        repeats: bool,
        /// Who started it.
        activator: Option<Handle>,
    },
    /// `path_corner` is a point on a train's way, and does nothing itself.
    Corner {
        /// The train's speed from here, unless it is 0.
        speed: f32,
        /// Seconds for which the train stops here.
        wait: f32,
    },
}

pub(super) fn spawn(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Option<Target> {
    let timer =
        |wait, spread, repeats| Target::Timer { interval: Interval::new(wait, spread, args), repeats, activator: None };
    Some(match args.classname() {
        "target_give" => Target::Give,
        "target_remove_powerups" => Target::RemovePowerups,
        "target_score" => Target::Score(args.integer("count").filter(|&points| points != 0).unwrap_or(1)),
        "target_kill" => Target::Kill,
        "target_teleporter" => Target::Teleport,
        "target_push" => {
            game.tables[number].state.origin2 = heading(args.angles()) * args.number_or("speed", 1000.0);
            let sound = if args.has_flag(1) { trigger::JUMP_PAD_SOUND } else { "sound/misc/windfly.wav" };
            game.sound_index(sound);
            Target::Push { sound: sound.to_owned(), respites: Respites::default() }
        }
        "target_print" => {
            let teams = Team::SIDES.into_iter().filter(|team| args.has_flag(team.raw())).collect();
            Target::Print { text: args.text("message"), private: args.has_flag(4), teams }
        }
        "target_relay" => Target::Relay { teams: TeamFilter::from_map(args), random: args.has_flag(4) },
        "target_delay" => {
            timer(args.number_or(if args.get("delay").is_some() { "delay" } else { "wait" }, 1.0), 0.0, false)
        }
        "trigger_always" => {
            game.entities[number].think_at = Some(game.after(0.3));
            timer(0.0, 0.0, false)
        }
        "func_timer" => {
            game.entities[number].think_at = args.has_flag(1).then(|| game.after(0.1));
            timer(args.number("wait").unwrap_or(1.0), 1.0, true)
        }
        "path_corner" => Target::Corner { speed: args.number_or("speed", 0.0), wait: args.number_or("wait", 0.0) },
        _ => return None,
    })
}

pub(super) fn activate(game: &mut Game, number: EntityNum, activator: EntityNum) {
    let now = game.time;
    let handle = game.entities.handle(activator);
    let player = activator.client().filter(|&client| game.clients[client].is_playing());
    let can_be_thrown = |client: ClientNum| {
        game.tables[client].move_type() == MoveType::Normal && !game.tables[client].has_powerup(Powerup::Flight)
    };
    let can_be_thrown = player.is_some_and(can_be_thrown);
    let is_by_monster = game.is_monster(activator);
    let Some(MapEntity::Target(target)) = get(game, number) else { return };
    match (target, player) {
        (Target::Give, Some(client)) => give(game, number, client),
        (Target::RemovePowerups, Some(client)) => remove_powerups(game, client),
        (&mut Target::Score(points), Some(client)) => game.add_score(client, game.origin(number), points),
        (Target::Kill, Some(_)) => game.damage(Hit::fatal(activator, MeansOfDeath::Telefrag)),
        (Target::Teleport, Some(client)) => trigger::teleport(game, number, client),
        (Target::Push { sound, respites }, Some(client)) if can_be_thrown => {
            if respites.renew(client, now, 1500) {
                let sound = sound.clone();
                game.sound_at(game.origin(activator), &sound);
            }
            game.tables[client].velocity = game.tables[number].state.origin2;
        }
        (Target::Print { text, private, teams }, _) if !is_by_monster => {
            let text = text.clone();
            let reader = if *private { player } else { None };
            let teams = teams.clone();
            show(game, &text, reader, &teams);
        }
        (&mut Target::Relay { teams, random }, _) => match (teams.admits(game, activator), random) {
            (true, true) => {
                let chosen = game.pick_target(number);
                game.activate_each(chosen, activator);
            }
            (true, false) => game.activate_targets(number, activator),
            (false, _) => {}
        },
        (&mut Target::Timer { interval, repeats, activator: ref mut started_by }, _) => {
            *started_by = Some(handle);
            if !repeats {
                game.entities[number].think_at = Some(interval.end(game));
            } else if game.entities[number].think_at.take().is_none() {
                think(game, number);
            }
        }
        _ => {}
    }
}

/// A timer is due.
pub(super) fn think(game: &mut Game, number: EntityNum) {
    if let Some(&mut MapEntity::Target(Target::Timer { interval, repeats, activator })) = get(game, number) {
        if repeats {
            game.entities[number].think_at = Some(interval.end(game));
        }
        let activator = activator.and_then(|handle| game.entities.resolve(handle));
        game.activate_targets(number, activator.unwrap_or(number));
    }
}

fn give(game: &mut Game, number: EntityNum, client: ClientNum) {
    for target in game.entities.targets_of(number) {
        game.give_from(target, client);
    }
}

fn remove_powerups(game: &mut Game, client: ClientNum) {
    game.return_carried_flag(client);
    let rune = game.tables[client].rune(game.dialect);
    for &powerup in Powerup::ALL.iter().filter(|&&powerup| Some(powerup) != rune) {
        game.tables[client].set_powerup_end(powerup, 0);
    }
}

fn show(game: &Game, text: &str, only_reader: Option<ClientNum>, teams: &[Team]) {
    let on_teams = |client| teams.is_empty() || teams.contains(&game.team(client));
    for client in
        game.clients.in_game().filter(|&client| only_reader.map_or(on_teams(client), |reader| reader == client))
    {
        game.centre_print(client, text);
    }
}
