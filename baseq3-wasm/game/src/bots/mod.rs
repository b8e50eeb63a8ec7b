//! The players that the game plays itself. Their decisions are made in the crate `baseq3-bots`. This gives them client
//! slots, shows them the match and runs what they decide. Monsters think there too.

mod layout;
mod roster;
mod seats;
mod view;

use baseq3_bots::{Hunter, Instinct, Order, Scene, Skill};
use fragbox_guest::{PlayerState, client, cvars};

pub(crate) use self::layout::effect as trigger_effect;
pub(crate) use self::roster::print as print_roster;
pub(crate) use self::seats::add_on_command;
use self::view::View;
use crate::prelude::*;
use crate::text;

/// Bots think about twenty times a second, whatever `sv_fps` is. In between they hold their keys.
pub(crate) const THINK_INTERVAL: i32 = 40;
/// By this time items lie on the floor, and jump pads have been aimed.
const MAP_SETTLED: i32 = 300;

cvars! {
    /// The cvars about bots.
    pub struct BotSettings {
        /// Whether bots may be added.
        enabled: bool = ("bot_enable", "1"),
        /// Bots come and go to keep this many players in the game, or on each team.
        min_players: i32 = ("bot_minplayers", "0", SERVERINFO),
        /// The skill of those, and of a single-player arena's.
        skill: f32 = ("g_spSkill", "2"),
        /// Makes bots stand still.
        paused: bool = ("bot_pause", "0", CHEAT),
        /// Replaces `scripts/bots.txt`.
        bots_file: String = ("g_botsFile", "", INIT),
        /// Replaces `scripts/arenas.txt`.
        arenas_file: String = ("g_arenasFile", "", INIT),
    }
}

/// What the bots know and intend.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Bots {
    /// The bots themselves, and their knowledge of the map.
    pub minds: baseq3_bots::Bots,
    /// The cvars about them.
    pub settings: BotSettings,
    seats: seats::Seats,
    thought_at: i32,
    /// The entities that the survey of the map must not see, since they move.
    moving_parts: Vec<Handle>,
}

pub(crate) fn level_started(game: &mut Game) {
    game.bots.settings.update();
    seats::open(game);
}

/// A bot has connected, for the first time or again after a change of level.
pub(crate) fn connected(game: &mut Game, bot: ClientNum) {
    game.bots.minds.add(bot, Skill::from(text::number(client::userinfo(bot).value("skill"))));
}

pub(crate) fn disconnected(game: &mut Game, bot: ClientNum) {
    game.bots.minds.remove(bot);
    game.bots.seats.vacate(bot);
}

pub(crate) fn frame(game: &mut Game, time: i32) {
    let elapsed = time.saturating_sub(game.bots.thought_at);
    if elapsed >= THINK_INTERVAL {
        game.bots.thought_at = time;
        seats::update(game);
        if are_thinking(game) {
            survey(game);
            with_scene(game, time, |minds, scene| minds.think(scene, elapsed.min(200)));
        }
    }
    let orders: Vec<_> = game.bots.minds.orders().collect();
    for (bot, order) in orders {
        match order {
            Order::Move(input) if game.bots.settings.paused.get() => {
                game.receive_input(bot, UserCmd { server_time: time, angles: input.angles, ..UserCmd::default() });
            }
            Order::Move(input) => run(game, bot, input, time),
            Order::GiveUp if game.is_alive(bot) => game.kill(bot, Hit::fatal(bot.entity(), MeansOfDeath::Suicide)),
            Order::GiveUp => {}
        }
    }
}

fn are_thinking(game: &Game) -> bool {
    !game.bots.minds.is_empty() && !game.bots.settings.paused.get()
}

/// Has monsters decide what to do for the next `millis`. If no bot is surveying the map, they do.
pub(crate) fn hunt(game: &mut Game, millis: i32, pack: &mut [(EntityNum, Hunter, Instinct)]) {
    if !are_thinking(game) {
        survey(game);
    }
    if !pack.is_empty() {
        with_scene(game, game.time, |minds, scene| minds.hunt(scene, millis, pack));
    }
}

/// A whole frame of ground friction at once would stop a body that a jump pad throws along the floor, so at such speeds
/// the frame is cut into 8 ms steps, as a person's input is.
pub(crate) fn needs_short_steps(body: &PlayerState) -> bool {
    body.ground().is_some() && body.velocity.length() > 600.0
}

/// Runs a bot's input up to `time`.
fn run(game: &mut Game, bot: ClientNum, input: UserCmd, time: i32) {
    for server_time in (1..=6).rev().map(|steps| time - steps * 8) {
        let player = &game.tables[bot];
        if needs_short_steps(player) && server_time > player.command_time {
            game.receive_input(bot, UserCmd { server_time, ..input });
        }
    }
    game.receive_input(bot, UserCmd { server_time: time, ..input });
}

fn survey(game: &mut Game) {
    // The survey starts again when gravity changes, since every jump that it found is then wrong. Before the first
    // survey the layout's gravity is 0, so the same test starts that one.
    let outdated = game.bots.minds.layout().gravity != layout::gravity(game);
    if outdated && game.time - game.start_time >= MAP_SETTLED {
        let layout = layout::describe(game);
        let seed = game.rng.next_u32();
        game.bots.minds.set_map(layout, seed.into());
        game.bots.moving_parts = layout::moving_parts(game);
    }
    if game.bots.minds.coverage().complete {
        return;
    }
    // Traces read an entity's contents as they go, so it need not be unlinked to be left out.
    let parts = game.bots.moving_parts.iter().filter_map(|&part| game.entities.resolve(part));
    let hidden: Vec<_> = parts.map(|part| (part, std::mem::take(&mut game.tables[part].shared.contents))).collect();
    with_minds(game, |minds, game| minds.survey(&View::of(game)));
    for (part, contents) in hidden {
        game.tables[part].shared.contents = contents;
    }
}

fn with_scene(game: &mut Game, time: i32, turn: impl FnOnce(&mut baseq3_bots::Bots, &Scene)) {
    with_minds(game, |minds, game| {
        let on_field = game.clients.playing().filter(|&client| game.is_on_field(client));
        let ignored = on_field.clone().filter(|&client| game.clients[client].life.no_target);
        let players = on_field.map(|client| (client.entity(), &game.tables[client]));
        let scene = Scene {
            time,
            dialect: game.dialect,
            game_type: game.game_type,
            players: &players.chain(game.monster_bodies()).collect::<Vec<_>>(),
            ignored: &ignored.map(ClientNum::entity).collect::<Vec<_>>(),
            united: game.are_players_united(),
            arena: &View::of(game),
        };
        turn(minds, &scene);
    });
}

/// Lets the bots change while they look at the game that they are part of.
fn with_minds(game: &mut Game, turn: impl FnOnce(&mut baseq3_bots::Bots, &Game)) {
    let mut minds = std::mem::take(&mut game.bots.minds);
    turn(&mut minds, game);
    game.bots.minds = minds;
}
