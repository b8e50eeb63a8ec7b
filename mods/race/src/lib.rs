//! A race through gates, against the clock. Racers pass through each other, and their rockets only push themselves.
//!
//! `kill` goes back to the start, and `top` lists the records. A stock client sees its time in a banner, and
//! `race-cgame` draws a timer and a speedometer.

mod course;
pub mod news;
mod records;

use baseq3::guest::cvar;
use baseq3::prelude::*;
use baseq3::rules::stopwatch;
use baseq3::text::uncoloured;

use self::course::Course;
use self::news::{HAS_HUD, PROGRESS, Progress};
use self::records::Records;

#[derive(Default, Serialize, Deserialize)]
struct Racer {
    /// The gate to go to. It is 0 until the start has been touched.
    next: usize,
    /// The `command_time` of the last move in the start, which is exact whatever the frame rate or the ping.
    in_start_at: i32,
    is_running: bool,
    last: Option<i32>,
    /// On this level.
    best: Option<i32>,
    /// Shows this racer alone the next gate.
    beacon: Option<Handle>,
    has_hud: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Race {
    course: Course,
    records: Records,
    racers: PerClient<Racer>,
    /// Static entities outlast a swap, so a mod that comes back must not add them again.
    is_decorated: bool,
}

impl Race {
    /// The middle of each gate, from the start to the finish.
    pub fn gates(&self) -> &[Vec3] {
        &self.course.gates
    }

    fn progress(&self, game: &Game, client: ClientNum) -> Progress {
        let racer = &self.racers[client];
        Progress {
            started_at: racer.is_running.then_some(racer.in_start_at),
            gates: (racer.next.saturating_sub(1), self.course.gates.len().saturating_sub(1)),
            last: racer.last,
            best: self.records.of(&uncoloured(game.name(client))).or(racer.best),
            record: self.records.best(),
            has_hud: racer.has_hud,
        }
    }

    fn report(&self, game: &Game, client: ClientNum) {
        PROGRESS.send(client, &self.progress(game, client));
    }

    fn remove_beacon(&mut self, game: &mut Game, client: ClientNum) {
        if let Some(beacon) = self.racers[client].beacon.take().and_then(|beacon| game.entities.resolve(beacon)) {
            game.free_entity(beacon);
        }
    }

    fn head_for(&mut self, game: &mut Game, client: ClientNum, next: usize) {
        self.remove_beacon(game, client);
        let beacon = self.course.gates.get(next).and_then(|&gate| {
            let plan = Blueprint::new("race_beacon", gate + Vec3::Z * 72.0).model("models/powerups/instant/quad.md3");
            game.spawn(plan.spin(180.0).light([0.2, 1.0, 0.2], 200.0).only_for(client))
        });
        let racer = &mut self.racers[client];
        racer.next = next;
        racer.beacon = beacon.map(|beacon| game.entities.handle(beacon));
        racer.is_running = next > 1;
        self.report(game, client);
    }

    fn finish(&mut self, game: &mut Game, client: ClientNum) {
        let racer = &mut self.racers[client];
        let time = game.player(client).command_time - racer.in_start_at;
        racer.last = Some(time);
        racer.best = Some(racer.best.map_or(time, |best| best.min(time)));
        let counts = !game.clients[client].is_bot && cvar::integer("sv_cheats") == 0;
        let remark = if counts && self.records.best().is_none_or(|best| time < best) { ", a ^2record" } else { "" };
        if counts {
            self.records.enter(time, &uncoloured(game.name(client)));
        }
        game.print_all(&format!("{}^7 finished in {}{remark}", game.name(client), stopwatch(time)));
        game.centre_print(client, &stopwatch(time));
        game.respawn(client);
        self.rank(game);
    }

    /// A finisher scores one for each player who is no faster, so that the scoreboard is in order of time.
    fn rank(&self, game: &mut Game) {
        let best = |client: ClientNum| self.racers[client].best;
        for client in game.clients.playing() {
            let no_faster = |own| game.clients.playing().filter(|&it| best(it).is_none_or(|time| time >= own)).count();
            let score = best(client).map_or(0, no_faster);
            game.set_score(client, score as i32);
        }
    }

    fn list_records(&mut self, game: &mut Game, call: &Call) -> Outcome {
        let lines = self.records.times.iter().zip(1..=10).map(|((time, name), place)| (place, stopwatch(*time), name));
        let lines: String = lines.map(|(place, time, name)| format!("\n{place:2}. {time} {name}")).collect();
        call.reply(game, &format!("Best times:{lines}"));
        Ok(())
    }
}

impl Mod for Race {
    fn rules(&self, rules: &mut Rules) {
        rules.game_type = GameType::FreeForAll;
        rules.solid_players = false;
        rules.frags_score = false;
        rules.drops = false;
        rules.respawn_delay = 0;
    }

    fn map_entity(&mut self, game: &mut Game, args: &SpawnArgs) -> bool {
        course::take_gate(game, args)
    }

    fn started(&mut self, game: &mut Game) {
        self.course = Course::lay_out(game);
        if self.course.gates.len() < 2 {
            log!("WARNING: the map has no course: it needs two of race_gate, or spawn points that are far apart");
        }
        self.records = Records::load(format!("race/{}-{:08x}.times", cvar::text("mapname"), self.course.fingerprint()));
        if !std::mem::replace(&mut self.is_decorated, true) {
            self.course.decorate(game);
        }
        game.preload_weapon(Weapon::RocketLauncher);
        for client in game.clients.playing() {
            game.respawn(client);
        }
        self.rank(game);
    }

    fn entered(&mut self, game: &mut Game, client: ClientNum) {
        if game.is_spectator(client) {
            self.remove_beacon(game, client);
        }
        self.rank(game);
    }

    fn left(&mut self, game: &mut Game, client: ClientNum) {
        self.remove_beacon(game, client);
        self.racers.reset(client);
        self.rank(game);
    }

    fn choose_spawn(&mut self, _: &mut Game, _: ClientNum, place: &mut Placement) {
        if let Some((start, &ahead)) = self.course.start.zip(self.course.gates.get(1)) {
            *place = Placement::new(start, Vec3::Y * math::angles_of(ahead - start).y);
        }
    }

    fn load_out(&mut self, game: &mut Game, client: ClientNum) {
        let Some(mut player) = game.player_mut(client) else { return };
        player.disarm();
        player.give_weapon(Weapon::RocketLauncher, -1);
    }

    fn spawned(&mut self, game: &mut Game, client: ClientNum) {
        self.head_for(game, client, 0);
    }

    fn item(&self, _: &Game, _: Item) -> Option<Item> {
        None
    }

    fn before_damage(&mut self, _: &mut Game, hit: &mut Hit) -> Verdict {
        let Some(victim) = hit.target.client() else { return Verdict::Allow };
        let by_weapon = hit.direction.is_some();
        if by_weapon || hit.means == MeansOfDeath::Falling {
            hit.flags |= DamageFlags::ONLY_PUSHES;
        }
        Verdict::allow_if(!by_weapon || hit.attacker.is_none_or(|attacker| attacker == victim))
    }

    fn entity_touched(&mut self, game: &mut Game, gate: EntityNum, client: ClientNum) {
        let (Some(index), racer) = (course::index_of(game, gate), &mut self.racers[client]) else { return };
        if index == 0 && racer.next <= 1 {
            racer.in_start_at = game.player(client).command_time;
            if racer.next == 0 || racer.is_running {
                self.head_for(game, client, 1);
            }
        } else if index == racer.next && index + 1 == self.course.gates.len() {
            self.finish(game, client);
        } else if index == racer.next {
            game.sound_for(client, "sound/misc/menu1.wav");
            self.head_for(game, client, index + 1);
        }
    }

    fn after_move(&mut self, game: &mut Game, client: ClientNum) {
        let racer = &mut self.racers[client];
        if racer.next == 1 && !racer.is_running && game.player(client).command_time > racer.in_start_at {
            racer.is_running = true;
            self.report(game, client);
        }
    }

    fn before_match_end(&mut self, _: &mut Game, limit: Limit) -> Verdict {
        Verdict::allow_if(limit == Limit::Time)
    }

    fn commands(&self, commands: &mut Commands<Self>) {
        commands.add("top", "Lists the best times.", Self::list_records);
    }

    fn client_command(&mut self, game: &mut Game, client: ClientNum, words: &Words) -> bool {
        if HAS_HUD.receive(words).is_none() {
            return false;
        }
        self.racers[client].has_hud = true;
        self.report(game, client);
        true
    }

    fn banner(&self, game: &Game, client: ClientNum) -> Option<String> {
        let Progress { started_at, gates: (passed, all), has_hud, .. } = self.progress(game, client);
        let elapsed = game.player(client).command_time - started_at?;
        if has_hud || !game.is_alive(client) {
            return None;
        }
        Some(format!("{passed}/{all}  {} s", elapsed / 1000))
    }

    fn bot_goal(&self, _: &Game, bot: ClientNum) -> Option<Vec3> {
        self.course.gates.get(self.racers[bot].next).copied()
    }

    /// Bots would fire at the other racers, and blow themselves off course.
    fn before_input(&mut self, game: &mut Game, client: ClientNum, input: &mut UserCmd) {
        if game.clients[client].is_bot && game.is_alive(client) {
            input.set_buttons(input.buttons() - Buttons::ATTACK);
        }
    }
}

baseq3::export!(Race, name = "race");
