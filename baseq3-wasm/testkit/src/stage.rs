//! Setting a scene, and looking at what came of it.

use baseq3::prelude::*;
use baseq3::{Lineup, Module};
use fragbox_testkit::Match;

/// What tests often do to a match of baseq3, and ask of it. [`Match`] has the rest: time, input, the console, swaps.
pub trait Stage {
    /// Lends the game, as a hook of the first mod has it.
    fn game<R>(&mut self, visitor: impl FnOnce(&mut Game) -> R) -> R;
    /// Lends a mod, as in `play.state(|vampire: &mut Vampire| vampire.drained)`. Panics if the module has no such mod.
    fn state<T: Mod, R>(&mut self, visitor: impl FnOnce(&mut T) -> R) -> R;
    /// Stands a player on the floor, and lets one tic pass.
    fn place(&mut self, client: ClientNum, spot: [i32; 2]);
    /// Puts a player at rest anywhere, and lets no time pass.
    fn put(&mut self, client: ClientNum, origin: [i32; 3]);
    /// Brings in a player who stands at a spot with 100 health. It takes 600 ms, to outlast spawn protection.
    fn enter(&mut self, name: &str, spot: [i32; 2]) -> ClientNum;
    /// As `enter`, on a team.
    fn enter_team(&mut self, name: &str, team: Team, spot: [i32; 2]) -> ClientNum;
    /// Puts a weapon with 100 rounds into a player's hand.
    fn arm(&mut self, client: ClientNum, weapon: Weapon);
    /// Holds buttons down for one tic.
    fn press(&mut self, client: ClientNum, buttons: Buttons);
    /// Fires once at the middle of another player.
    fn fire_at(&mut self, shooter: ClientNum, target: ClientNum);
    /// Has one player kill another with a railgun, wherever they are.
    fn frag(&mut self, killer: ClientNum, victim: ClientNum);
    /// Waits until a dead player may respawn, and does.
    fn revive(&mut self, client: ClientNum);
    /// A player's health.
    fn health(&mut self, client: ClientNum) -> i32;
    /// Whether a player has health and does not sit out.
    fn is_alive(&mut self, client: ClientNum) -> bool {
        self.game(|game| game.is_alive(client))
    }
    /// A player's score.
    fn score(&mut self, client: ClientNum) -> i32;
    /// A team's score.
    fn team_score(&mut self, team: Team) -> i32 {
        self.game(|game| game.standings.of(team))
    }
    /// The entities of a class.
    fn entities_of(&mut self, class: &str) -> Vec<EntityNum> {
        self.game(|game| game.entities_of(class))
    }
    /// A client's team, as the others are told it.
    fn team(&mut self, client: ClientNum) -> Team;
    /// The items that clients are sent.
    fn visible_items(&mut self) -> Vec<Item>;
    /// Whether any entity in the world carries an event.
    fn shows(&mut self, event: Event) -> bool;
    /// Whether a player has been sent a command that holds `text`, since this was last asked.
    fn hears(&mut self, client: ClientNum, text: &str) -> bool;
    /// The lines of `games.log`, without their times.
    fn log(&self) -> Vec<String>;
    /// Whether the log has exactly this line.
    fn logged(&self, line: &str) -> bool {
        self.log().iter().any(|logged| logged == line)
    }
}

impl<M: Lineup> Stage for Match<Module<M>> {
    fn game<R>(&mut self, visitor: impl FnOnce(&mut Game) -> R) -> R {
        self.with(|module| module.with_game(visitor))
    }

    #[track_caller]
    fn state<T: Mod, R>(&mut self, visitor: impl FnOnce(&mut T) -> R) -> R {
        self.game(|game| game.with_mod(|found, _| visitor(found))).expect("the module has a mod of that type")
    }

    fn place(&mut self, client: ClientNum, [x, y]: [i32; 2]) {
        self.game(|game| rest_at(game, client, Vec3::new(x as f32, y as f32, 24.125)));
        self.tic();
    }

    fn put(&mut self, client: ClientNum, origin: [i32; 3]) {
        self.game(|game| rest_at(game, client, Vec3::from(origin.map(|axis| axis as f32))));
    }

    fn enter(&mut self, name: &str, spot: [i32; 2]) -> ClientNum {
        self.enter_team(name, Team::Free, spot)
    }

    fn enter_team(&mut self, name: &str, team: Team, spot: [i32; 2]) -> ClientNum {
        let client = self.join(name);
        if team != Team::Free {
            self.console(&format!("forceteam {client} {}", team.name()));
        }
        self.run(550);
        self.game(|game| {
            if let Some(mut player) = game.player_mut(client) {
                player.set_health(100);
            }
        });
        self.place(client, spot);
        client
    }

    fn arm(&mut self, client: ClientNum, weapon: Weapon) {
        self.game(|game| {
            let mut player = game.player_mut(client).expect("the player is alive");
            player.give_weapon(weapon, 100);
            player.state.set_weapon(weapon);
            player.state.weapon_time = 0;
        });
    }

    fn press(&mut self, client: ClientNum, buttons: Buttons) {
        self.input(client).set_buttons(buttons);
        self.tic();
        self.input(client).set_buttons(Buttons::empty());
    }

    fn fire_at(&mut self, shooter: ClientNum, target: ClientNum) {
        let middle = self.player(target).origin + Vec3::Z * 10.0;
        self.look_at(shooter, middle);
        self.tic();
        self.press(shooter, Buttons::ATTACK);
    }

    fn frag(&mut self, killer: ClientNum, victim: ClientNum) {
        self.game(|game| {
            let fatal = Hit::fatal(victim.entity(), MeansOfDeath::Railgun);
            game.damage(Hit { attacker: Some(killer), damage: game.tables[victim].health(), ..fatal });
        });
    }

    #[track_caller]
    fn revive(&mut self, client: ClientNum) {
        let delay = self.game(|game| game.rules().respawn_delay);
        self.run(delay + 50);
        self.press(client, Buttons::ATTACK);
        self.tic();
        assert!(self.is_alive(client), "the player has respawned");
    }

    fn health(&mut self, client: ClientNum) -> i32 {
        self.player(client).health()
    }

    fn score(&mut self, client: ClientNum) -> i32 {
        self.player(client).persistent(Persistent::Score)
    }

    fn team(&mut self, client: ClientNum) -> Team {
        let info = Info::parse(&self.configstring(cs::PLAYERS + client.index()));
        Team::from_raw(info.value("t").parse().expect("the client is published")).expect("it is a team")
    }

    fn visible_items(&mut self) -> Vec<Item> {
        let sent =
            self.linked_entities().into_iter().filter(|entity| !entity.shared.sv_flags.contains(SvFlags::NO_CLIENT));
        let items = sent.filter(|entity| entity.state.kind() == EntityKind::Item);
        items.map(|entity| Item::from_raw(entity.state.model_index).expect("it is an item")).collect()
    }

    fn shows(&mut self, event: Event) -> bool {
        let carried = |state: &baseq3::guest::EntityState| [state.temporary_event(), state.event()];
        self.linked_entities().iter().any(|entity| carried(&entity.state).contains(&Some(event)))
    }

    fn hears(&mut self, client: ClientNum, text: &str) -> bool {
        self.heard(client).iter().any(|command| command.contains(text))
    }

    fn log(&self) -> Vec<String> {
        self.file("games.log").lines().map(|line| line[7..].to_owned()).collect()
    }
}

fn rest_at(game: &mut Game, client: ClientNum, origin: Vec3) {
    game.tables[client].origin = origin;
    game.tables[client].velocity = Vec3::ZERO;
    game.place_entity(client);
}
