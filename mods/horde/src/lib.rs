//! Waves of monsters against the players together, who share a few spare lives in each wave.
//!
//! Its models, icons and sounds are made by the crate in `mods/horde-art`.

pub mod bestiary;
pub mod flak;

use baseq3::prelude::*;

/// How many monsters the first wave has. Each later one has half as many more again as that.
const SIZE: Setting<i32> = Setting::new("horde_size", 8).within(1, 200);
/// How many waves the players must clear to win; 0 for no end.
const WAVES: Setting<i32> = Setting::new("horde_waves", 10).within(0, 1000).flagged(CvarFlags::SERVERINFO);
/// Seconds before each wave.
const REST: Setting<i32> = Setting::new("horde_rest", 10).within(1, 600);
/// How many deaths a wave may cost before the dead sit the rest of it out.
const LIVES: Setting<i32> = Setting::new("horde_lives", 3).within(0, 1000);

/// The milliseconds between two monsters' arrivals.
const STEP: i32 = 250;
const MOST_AT_ONCE: usize = 24;
/// No monster appears nearer to a player than this, if the map allows.
const CLEARANCE: f32 = 600.0;
/// A monster that is further than that from everybody is moved this often, so that a lost one cannot hold a wave up.
const PATIENCE: i32 = 45_000;
const SHELLS_CHANCE: f32 = 0.4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    /// Nobody plays.
    #[default]
    Waiting,
    Resting {
        until: i32,
    },
    Fighting {
        arrived: i32,
        size: i32,
    },
    Over,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Horde {
    /// How many waves the players have beaten.
    pub cleared: i32,
    pub stage: Stage,
    spare_lives: i32,
    /// Those who sit the rest of the wave out.
    fallen: ClientSet,
}

fn distance_to_players(game: &Game, place: Vec3) -> f32 {
    game.living().map(|client| game.player(client).origin.distance(place)).fold(f32::MAX, f32::min)
}

/// One of the four spawn points that are nearest to the players but not too near; on a small map, the furthest.
fn entrance(game: &mut Game) -> Option<Placement> {
    let mut places = game.spawn_places();
    places.sort_by_cached_key(|place| distance_to_players(game, place.origin) as i32);
    let too_near = places.partition_point(|place| distance_to_players(game, place.origin) < CLEARANCE);
    let first = too_near.min(places.len().checked_sub(1)?);
    game.rng.pick(&places[first..places.len().min(first + 4)]).copied()
}

impl Horde {
    fn wave(&self) -> i32 {
        self.cleared + 1
    }

    fn rest(&mut self, game: &mut Game) {
        self.stage = Stage::Resting { until: game.time + REST.get() * 1000 };
        self.fallen = ClientSet::default();
    }

    fn start_wave(&mut self, game: &mut Game) {
        let size = SIZE.get() + self.cleared * SIZE.get() / 2;
        self.stage = Stage::Fighting { arrived: 0, size };
        self.spare_lives = LIVES.get();
        game.log(format_args!("HordeWave: {} {size}", self.wave()));
        game.centre_print_all(&format!("^1Wave {}", self.wave()));
        game.sound_all("sound/feedback/fight.wav");
    }

    /// Returns whether there was room for it.
    fn let_in(&self, game: &mut Game, place_in_wave: i32) -> bool {
        let species = bestiary::in_wave(self.wave(), place_in_wave);
        let Some(place) = entrance(game) else { return false };
        let plan = Blueprint::new(species.class, place.origin).angles(place.angles).monster(&species.breed);
        let Some(monster) = game.spawn(plan.think_in(PATIENCE)) else { return false };
        game.show_flash(game.origin(monster));
        true
    }

    fn clear_wave(&mut self, game: &mut Game) {
        self.cleared += 1;
        game.log(format_args!("HordeCleared: {}", self.cleared));
        if WAVES.get() > 0 && self.cleared >= WAVES.get() {
            self.finish(game, "The horde is beaten.");
        } else {
            self.rest(game);
        }
    }

    fn finish(&mut self, game: &mut Game, result: &str) {
        self.stage = Stage::Over;
        game.print_all(result);
        game.centre_print_all(result);
        game.end_match(result);
    }

    fn monsters_left(&self, game: &Game) -> i32 {
        let Stage::Fighting { arrived, size } = self.stage else { return 0 };
        size - arrived + game.monsters().len() as i32
    }
}

fn preload(game: &mut Game) {
    flak::preload(game);
    for species in bestiary::ALL {
        game.preload_breed(&species.breed);
    }
}

impl Mod for Horde {
    fn settings(&self) -> &[&dyn AnySetting] {
        &[&SIZE, &WAVES, &REST, &LIVES]
    }

    fn rules(&self, rules: &mut Rules) {
        rules.game_type = GameType::FreeForAll;
        rules.frags_score = false;
    }

    /// A wave that a swap has cut short is fought again.
    fn started(&mut self, game: &mut Game) {
        *self = Self { cleared: self.cleared, ..Self::default() };
        preload(game);
        game.unite_players(true);
        game.repeat_timer("step", None, STEP);
        for client in game.living() {
            flak::issue(game, client);
        }
    }

    fn swapped_in(&mut self, game: &mut Game, _: Previous) {
        preload(game);
    }

    fn timer(&mut self, game: &mut Game, _: &str, _: Option<ClientNum>) {
        let is_empty = game.clients.playing().len() == 0;
        match self.stage {
            Stage::Over => {}
            _ if is_empty => {
                *self = Self::default();
                for monster in game.monsters() {
                    game.free_entity(monster);
                }
            }
            Stage::Waiting => self.rest(game),
            Stage::Resting { until } if game.time >= until => self.start_wave(game),
            Stage::Resting { .. } => {}
            Stage::Fighting { .. } if self.monsters_left(game) == 0 => self.clear_wave(game),
            Stage::Fighting { .. } if game.clients.playing().all(|client| self.fallen.contains(client)) => {
                self.finish(game, &format!("The horde has won, in wave {}.", self.wave()));
            }
            Stage::Fighting { arrived, size } => {
                if arrived < size && game.monsters().len() < MOST_AT_ONCE && self.let_in(game, arrived) {
                    self.stage = Stage::Fighting { arrived: arrived + 1, size };
                }
            }
        }
    }

    fn load_out(&mut self, game: &mut Game, client: ClientNum) {
        flak::issue(game, client);
    }

    fn after_death(&mut self, game: &mut Game, victim: ClientNum, _: &Hit) {
        if !matches!(self.stage, Stage::Fighting { .. }) {
            return;
        }
        if self.spare_lives > 0 {
            self.spare_lives -= 1;
            game.print_all(&format!("Spare lives: {}.", self.spare_lives));
        } else {
            self.fallen.insert(victim);
        }
    }

    fn may_respawn(&self, _: &Game, client: ClientNum) -> Verdict {
        Verdict::allow_if(!self.fallen.contains(client))
    }

    fn left(&mut self, _: &mut Game, client: ClientNum) {
        self.fallen.remove(client);
    }

    fn entity_damaged(&mut self, game: &mut Game, monster: EntityNum, hit: &Hit) {
        let species = bestiary::ALL.into_iter().find(|species| species.class == game.class(monster));
        let Some(species) = species.filter(|_| !game.is_living_monster(monster)) else { return };
        let origin = game.origin(monster);
        if let Some(killer) = hit.attacker {
            game.add_score(killer, origin, species.points);
        }
        if game.rng.chance(SHELLS_CHANCE) {
            flak::drop_shells(game, origin);
        }
        if let left @ (1..=3 | 5 | 10) = self.monsters_left(game) {
            game.centre_print_all(&format!("{left} left"));
        }
    }

    fn entity_touched(&mut self, game: &mut Game, entity: EntityNum, client: ClientNum) {
        if game.class(entity) == flak::SHELLS.class {
            flak::take_shells(game, entity, client);
        }
    }

    fn entity_think(&mut self, game: &mut Game, monster: EntityNum) {
        if distance_to_players(game, game.origin(monster)) > CLEARANCE
            && let Some(place) = entrance(game)
        {
            game.move_entity(monster, place.origin);
        }
        game.think_in(monster, PATIENCE);
    }

    /// Points are no way to win.
    fn before_match_end(&mut self, _: &mut Game, limit: Limit) -> Verdict {
        Verdict::allow_if(limit != Limit::Score)
    }

    fn match_ended(&mut self, _: &mut Game) {
        self.stage = Stage::Over;
    }

    fn banner(&self, game: &Game, client: ClientNum) -> Option<String> {
        match self.stage {
            Stage::Resting { until } => {
                Some(format!("Wave {} in {}", self.wave(), (until - game.time + 999).max(0) / 1000))
            }
            Stage::Fighting { .. } if self.fallen.contains(client) => Some("You are back after this wave".to_owned()),
            _ => None,
        }
    }
}

baseq3::export!(Horde, name = "horde");
