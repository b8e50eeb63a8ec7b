//! The game's side of [its service](baseq3_service): a mod, last in every module, that passes hooks on to plugins.
//!
//! A plugin is another sandbox's code, so only what a hook lets it change is taken from its reply, and within limits.

use baseq3_service as service;
use baseq3_service::{Action, MAX_ACTIONS, Moment, SERVICE};
use fragbox_guest::service::{Hook, Message, Subscriptions};
use fragbox_plugin::Player;
use serde::de::DeserializeOwned;

use crate::prelude::*;

const MOST_DAMAGE: i32 = 100_000;
const MOST_POINTS: i32 = 10_000;
const MOST_STRENGTH: f32 = 10_000.0;
const MOST_AMMO: i32 = 999;
/// Of a position or a velocity. No map reaches further.
const FARTHEST: f32 = 65_536.0;

/// It keeps nothing: what the plugins subscribe to is asked afresh in each frame.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Plugins;

impl Game {
    /// Finds out whether a plugin has come or gone.
    pub(crate) fn follow_plugins(&mut self) {
        let before = std::mem::replace(&mut self.subscriptions, SERVICE.subscriptions());
        let concerns_items = |it: Subscriptions| it.has(&service::ITEM);
        if before != self.subscriptions && (concerns_items(before) || concerns_items(self.subscriptions)) {
            self.review_items();
        }
    }

    pub(crate) fn obey_plugin(&mut self, message: &Message) {
        self.follow_plugins();
        if let Some(actions) = message.read(&service::ACT) {
            self.perform(actions);
        } else if let Some(weapon) = message.read(&service::PRELOAD).filter(|weapon| weapon.exists_in(self.dialect)) {
            self.preload_weapon(weapon);
        }
    }

    /// Shows the plugins a value, and does what they ask. `accept` takes over what they may change of it. `None` if one denies it.
    fn ask_plugins<V: Serialize + DeserializeOwned>(
        &mut self,
        hook: &Hook<Moment<V>>,
        value: V,
        accept: impl Fn(&mut V, V),
    ) -> Option<V> {
        let mut moment = Moment::new(value);
        let mut actions = Vec::new();
        let mut is_denied = false;
        hook.consult(&mut moment, |moment, reply| {
            let (changed, denies, asked) = reply.into_parts();
            accept(moment, changed);
            actions.extend(asked.into_iter().take(MAX_ACTIONS));
            is_denied = denies;
            !denies
        });
        self.perform(actions);
        (!is_denied).then(|| moment.into_parts().0)
    }

    /// The same for a hook whose value cannot be changed. That is made only if any plugin subscribes.
    fn plugins_allow<V: Serialize + DeserializeOwned>(
        &mut self,
        hook: &Hook<Moment<V>>,
        value: impl FnOnce(&Self) -> Option<V>,
    ) -> Verdict {
        let value = if self.subscriptions.has(hook) { value(self) } else { None };
        Verdict::allow_if(value.is_none_or(|value| self.ask_plugins(hook, value, |_, _| {}).is_some()))
    }

    fn perform(&mut self, actions: Vec<(Player, Action)>) {
        for (player, action) in actions.into_iter().take(MAX_ACTIONS) {
            if self.clients.playing().contains(player.slot()) {
                self.perform_one(player.slot(), action);
            }
        }
    }

    fn perform_one(&mut self, client: ClientNum, action: Action) {
        let is_near = |vector: Vec3| vector.abs().cmple(Vec3::splat(FARTHEST)).all();
        match action {
            Action::Score(points) => {
                self.add_score(client, self.tables[client].origin, points.clamp(-MOST_POINTS, MOST_POINTS))
            }
            Action::Respawn => self.respawn(client),
            _ if !self.is_alive(client) => {}
            Action::Hurt(damage) => {
                self.damage(Hit::new(client.entity(), damage.clamp(0, MOST_DAMAGE), MeansOfDeath::Unknown))
            }
            Action::Give(item) if !is_for_teams(item) => self.give_item(client, item),
            Action::Rearm => self.rearm(client),
            Action::Teleport(origin, angles) if is_near(origin) && is_near(angles) => {
                self.teleport(client, origin, angles)
            }
            _ => {
                let Some(mut player) = self.player_mut(client) else { return };
                match action {
                    Action::Heal(points) => player.heal(points),
                    Action::SetHealth(points) => player.set_health(points),
                    Action::SetArmor(points) => player.set_armor(points),
                    Action::GiveWeapon(weapon, ammo) => player.give_weapon(weapon, ammo.clamp(-1, MOST_AMMO)),
                    Action::TakeWeapon(weapon) => player.take_weapon(weapon),
                    Action::GivePowerup(powerup, millis) if is_timed(powerup) => player.give_powerup(powerup, millis),
                    Action::Push(velocity) if is_near(velocity) => player.push(velocity),
                    _ => {}
                }
            }
        }
    }

    /// `None` if it is no player that is hit.
    fn shown_hit(&self, hit: &Hit) -> Option<service::Hit> {
        Some(service::Hit {
            victim: hit.target.client()?.into(),
            attacker: hit.attacker.map(Player::from),
            is_by_enemy: hit.attacker.is_some_and(|attacker| self.is_enemy(hit.target, attacker)),
            damage: hit.damage,
            means: hit.means,
        })
    }

    fn shown_round(&self, winner: Winner) -> Option<service::Round> {
        Some(service::Round {
            number: self.round.number,
            winning_team: if let Winner::Team(team) = winner { Some(shown_team(team)) } else { None },
            winning_player: if let Winner::Player(client) = winner { Some(client.into()) } else { None },
        })
    }

    fn shown_load_out(&self, client: ClientNum) -> service::LoadOut {
        let state = &self.tables[client];
        let owned = Weapon::all(self.dialect).filter(|&weapon| state.has_weapon(self.dialect, weapon));
        let is_endless = |weapon: Weapon| self.clients[client].life.endless_weapons & weapon.bit() != 0;
        service::LoadOut {
            player: client.into(),
            health: state.health(),
            armor: state.stat(self.dialect, Stat::Armor),
            weapons: owned.map(|weapon| (weapon, if is_endless(weapon) { -1 } else { state.ammo(weapon) })).collect(),
        }
    }
}

/// The game modes keep count of flags and skulls.
fn is_for_teams(item: Item) -> bool {
    matches!(item.kind(), ItemKind::Flag(_) | ItemKind::Cube(_))
}

fn is_timed(powerup: Powerup) -> bool {
    Item::for_powerup(powerup).is_some_and(|item| matches!(item.kind(), ItemKind::Powerup(_)))
}

fn shown_team(team: Team) -> fragbox_plugin::Team {
    match team {
        Team::Free => fragbox_plugin::Team::Free,
        Team::Red => fragbox_plugin::Team::Red,
        Team::Blue => fragbox_plugin::Team::Blue,
        Team::Spectator => fragbox_plugin::Team::Spectator,
    }
}

impl Mod for Plugins {
    fn name() -> String {
        "(plugins)".to_owned()
    }

    fn before_damage(&mut self, game: &mut Game, hit: &mut Hit) -> Verdict {
        let (true, Some(shown)) = (game.subscriptions.has(&service::BEFORE_DAMAGE), game.shown_hit(hit)) else {
            return Verdict::Allow;
        };
        let accept = |hit: &mut service::Hit, changed: service::Hit| hit.damage = changed.damage.clamp(0, MOST_DAMAGE);
        let Some(changed) = game.ask_plugins(&service::BEFORE_DAMAGE, shown, accept) else { return Verdict::Deny };
        hit.damage = changed.damage;
        Verdict::Allow
    }

    fn after_damage(&mut self, game: &mut Game, hit: &Hit) {
        game.plugins_allow(&service::AFTER_DAMAGE, |game| game.shown_hit(hit));
    }

    fn before_death(&mut self, game: &mut Game, _: ClientNum, hit: &Hit) -> Verdict {
        game.plugins_allow(&service::BEFORE_DEATH, |game| game.shown_hit(hit))
    }

    fn after_death(&mut self, game: &mut Game, _: ClientNum, hit: &Hit) {
        game.plugins_allow(&service::AFTER_DEATH, |game| game.shown_hit(hit));
    }

    fn before_fire(&mut self, game: &mut Game, shot: &mut Shot) -> Verdict {
        if !game.subscriptions.has(&service::BEFORE_FIRE) {
            return Verdict::Allow;
        }
        let shown = service::Shot { shooter: shot.shooter.into(), weapon: shot.weapon, strength: shot.strength };
        let accept = |shot: &mut service::Shot, changed: service::Shot| {
            if !changed.strength.is_nan() {
                shot.strength = changed.strength.clamp(0.0, MOST_STRENGTH);
            }
        };
        let Some(changed) = game.ask_plugins(&service::BEFORE_FIRE, shown, accept) else { return Verdict::Deny };
        shot.strength = changed.strength;
        Verdict::Allow
    }

    fn load_out(&mut self, game: &mut Game, client: ClientNum) {
        if !game.subscriptions.has(&service::LOAD_OUT) {
            return;
        }
        let usual = game.shown_load_out(client);
        let accept = |load_out: &mut service::LoadOut, changed| {
            *load_out = service::LoadOut { player: client.into(), ..changed }
        };
        let Some(wanted) = game.ask_plugins(&service::LOAD_OUT, usual.clone(), accept) else { return };
        let Some(mut player) = game.player_mut(client) else { return };
        // What is left as it was stays as the plugins' actions have made it.
        if wanted.health != usual.health {
            player.set_health(wanted.health);
        }
        if wanted.armor != usual.armor {
            player.set_armor(wanted.armor);
        }
        if wanted.weapons != usual.weapons {
            player.disarm();
            for (weapon, ammo) in wanted.weapons {
                player.give_weapon(weapon, ammo.clamp(-1, MOST_AMMO));
            }
        }
    }

    fn spawned(&mut self, game: &mut Game, client: ClientNum) {
        game.plugins_allow(&service::SPAWNED, |_| Some(client.into()));
    }

    fn item(&self, game: &Game, item: Item) -> Option<Item> {
        let mut offered = Some(item);
        if game.subscriptions.has(&service::ITEM) {
            service::ITEM.consult(&mut offered, |offered, changed| {
                if changed.is_none_or(|item| item.exists_in(game.dialect) && !is_for_teams(item)) {
                    *offered = changed;
                }
                offered.is_some()
            });
        }
        offered
    }

    fn before_pickup(&mut self, game: &mut Game, client: ClientNum, item: Item) -> Verdict {
        game.plugins_allow(&service::BEFORE_PICKUP, |_| Some(service::Pickup { player: client.into(), item }))
    }

    fn score(&mut self, game: &mut Game, client: ClientNum, points: i32) -> i32 {
        if !game.subscriptions.has(&service::SCORE) {
            return points;
        }
        let accept = |score: &mut service::Score, changed: service::Score| {
            score.points = changed.points.clamp(-MOST_POINTS, MOST_POINTS);
        };
        game.ask_plugins(&service::SCORE, service::Score { player: client.into(), points }, accept)
            .map_or(0, |it| it.points)
    }

    fn before_team_change(&mut self, game: &mut Game, client: ClientNum, team: Team) -> Verdict {
        let change = service::TeamChange { player: client.into(), team: shown_team(team) };
        game.plugins_allow(&service::BEFORE_TEAM_CHANGE, |_| Some(change))
    }

    fn holdable_used(&mut self, game: &mut Game, client: ClientNum, holdable: Holdable) {
        game.plugins_allow(&service::HOLDABLE_USED, |_| Some(service::HoldableUse { player: client.into(), holdable }));
    }

    fn kamikaze_exploded(&mut self, game: &mut Game, bearer: Option<ClientNum>, origin: Vec3) {
        let explosion = service::Explosion { bearer: bearer.map(Player::from), origin };
        game.plugins_allow(&service::KAMIKAZE_EXPLODED, |_| Some(explosion));
    }

    fn round_started(&mut self, game: &mut Game) {
        game.plugins_allow(&service::ROUND_COUNTDOWN, |game| game.shown_round(Winner::Nobody));
    }

    fn round_went_live(&mut self, game: &mut Game) {
        game.plugins_allow(&service::ROUND_STARTED, |game| game.shown_round(Winner::Nobody));
    }

    fn round_ended(&mut self, game: &mut Game, winner: Winner) {
        game.plugins_allow(&service::ROUND_ENDED, |game| game.shown_round(winner));
    }

    fn before_match_end(&mut self, game: &mut Game, _: Limit) -> Verdict {
        game.plugins_allow(&service::BEFORE_MATCH_END, |_| Some(()))
    }
}
