//! Runs the commands that the server has yet to answer, with the game's own movement.

use std::mem;
use std::rc::Rc;

use baseq3_rules::movement::{self, Outcome};
use baseq3_rules::{Pickup, jump_pad, touches_item};
use fragbox_guest::UserCmd;
use fragbox_guest::cgame::COMMAND_BACKUP;

use crate::prelude::*;

/// A smaller difference from the last frame's prediction is rounding.
const TOLERANCE: f32 = 0.1;
/// How far up or down a player can look.
const PITCH_LIMIT: f32 = 87.89;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Prediction {
    /// The viewer has been moved by force since the last frame, so a difference is no miss.
    pub jumped: bool,
    /// The viewer has touched a teleporter, and the server has yet to say where it leads.
    pub in_teleporter: bool,
    /// The server has left more commands unanswered than the client keeps.
    pub stalled: bool,
    /// The time of the snapshot that the last frame was predicted from.
    based_on: i32,
    error: Vec3,
    missed: Moment,
}

/// The commands that follow `time`, oldest first; `None` if they do not reach back that far.
fn commands_after(time: i32) -> Option<Vec<UserCmd>> {
    let latest = server::latest_usercmd();
    let mut commands: Vec<UserCmd> = Vec::new();
    for age in 0..COMMAND_BACKUP {
        // Those from before a restart may have later times than the newest.
        let is_pending = |command: &UserCmd| {
            command.server_time > time
                && commands.first().is_none_or(|newest| command.server_time <= newest.server_time)
        };
        let Some(command) = server::usercmd(latest.saturating_sub(age)).filter(is_pending) else {
            commands.reverse();
            return Some(commands);
        };
        commands.push(command);
    }
    None
}

impl Cgame {
    /// Brings `player` up to the time, and reacts to what has changed in it.
    #[doc(alias = "CG_PredictPlayerState")]
    pub(crate) fn predict(&mut self, hooks: &mut dyn Mod) {
        let before = self.player;
        let base = Rc::clone(self.snapshots.newest_continuous());
        self.solids.gather(&base);
        self.prediction.in_teleporter = false;
        self.prediction.stalled = false;

        // The game runs no commands in the intermission, so they would pile up as if the connection had stalled.
        let is_over = base.player.move_type() >= MoveType::Intermission;
        if self.demo || is_over || base.player.move_flags().contains(MoveFlags::FOLLOW) {
            self.player = self.snapshots.player_at(self.time);
        } else if self.settings.no_prediction.get() || self.level.moves.synchronous {
            self.player = self.snapshots.player_at(self.time);
            self.look_at_once();
        } else if let Some(commands) = commands_after(base.player.command_time) {
            self.replay(&base, &commands, &before, hooks);
        } else {
            self.prediction.stalled = true;
            self.player = self.snapshots.player_at(self.time);
        }
        self.prediction.based_on = base.server_time;
        if mem::take(&mut self.prediction.jumped) {
            self.prediction.error = Vec3::ZERO;
        }
        self.react_to_changes(&before);
    }

    /// Turns the view by the newest command, which needs no word from the server.
    fn look_at_once(&mut self) {
        if let Some(command) = server::usercmd(server::latest_usercmd())
            && (self.player.health() > 0 || self.is_eliminated())
            && !self.is_intermission()
        {
            let angles = command.view_angles(&self.player);
            self.player.view_angles = angles.with_x(angles.x.clamp(-PITCH_LIMIT, PITCH_LIMIT));
        }
    }

    /// Starts from the player state in `base`, and runs every command that the server had not yet run for it.
    fn replay(&mut self, base: &Snapshot, commands: &[UserCmd], before: &PlayerState, hooks: &mut dyn Mod) {
        self.player = base.player;
        let mut settings = self.move_settings();
        hooks.movement(self, &mut settings);
        let mut taken = Vec::new();
        self.compare_with(before, base);
        for mut command in commands.iter().copied() {
            if let Some(step) = settings.fixed_step {
                command.server_time = command.server_time.saturating_add(step - 1) / step * step;
            }
            if command.server_time > self.player.command_time {
                let outcome = movement::run(&mut self.player, &command, &settings, &mut self.solids);
                self.touch_triggers(base, &outcome, &mut taken, hooks);
                self.compare_with(before, base);
            }
        }
        if settings.fixed_step.is_some() {
            self.look_at_once();
        }
        self.player.origin += self.snapshots.carried(self.player.ground_entity, base.server_time, self.time);
    }

    fn move_settings(&self) -> movement::Settings {
        let passes_bodies =
            self.player.move_type() == MoveType::Dead || self.player.team() == Team::Spectator || self.is_eliminated();
        movement::Settings {
            mask: if passes_bodies { mask::DEAD } else { mask::PLAYER },
            dm_flags: self.level.dm_flags,
            fixed_step: self.level.moves.fixed_step,
            float_velocity: self.level.moves.float_velocity,
            physics: self.level.physics,
            weapons: self.level.weapons,
            ..movement::Settings::new(self.level.dialect)
        }
    }

    /// Measures a misprediction. When the replay reaches the command that the last frame ended with, the player should
    /// be where that frame showed them. Any difference is kept, to be smoothed away.
    fn compare_with(&mut self, before: &PlayerState, base: &Snapshot) {
        if self.prediction.jumped || self.player.command_time != before.command_time {
            return;
        }
        let last_frame = self.time.saturating_sub(self.frame_time);
        let carried = self.snapshots.carried(self.player.ground_entity, base.server_time, last_frame);
        let miss = before.origin - (self.player.origin + carried);
        if miss.length() > TOLERANCE {
            if self.settings.show_misses.get() {
                let from = self.prediction.based_on;
                let to = base.server_time;
                log!("Prediction miss: {:.3} between the snapshots {from} and {to}", miss.length());
            }
            self.prediction.error = self.prediction_error() + miss;
            self.prediction.missed = self.now();
        }
    }

    /// What is left of recent mispredictions. The camera adds it, so that it glides to the corrected place and does not
    /// jump.
    pub(crate) fn prediction_error(&self) -> Vec3 {
        self.prediction.error * self.prediction.missed.decay(self.time, self.settings.error_decay.get())
    }

    #[doc(alias = "CG_TouchTriggerPrediction")]
    fn touch_triggers(&mut self, base: &Snapshot, outcome: &Outcome, taken: &mut Vec<i32>, hooks: &mut dyn Mod) {
        let on_foot = self.player.move_type() == MoveType::Normal;
        if self.player.health() <= 0 || !(on_foot || self.player.move_type() == MoveType::Spectator) {
            return;
        }
        let origin = self.player.origin;
        for state in &base.entities {
            let is_inside = || {
                let shape = self.solids.shape(state, base.server_time);
                shape.is_some_and(|shape| {
                    shape.trace(origin, outcome.mins, outcome.maxs, origin, Contents::all()).start_solid != 0
                })
            };
            match state.kind() {
                EntityKind::Item if on_foot && !taken.contains(&state.number) => {
                    self.touch_point(state);
                    taken.extend(self.touch_item(state, hooks))
                }
                EntityKind::PushTrigger if is_inside() => jump_pad::touch(&mut self.player, state),
                EntityKind::TeleportTrigger if is_inside() => self.prediction.in_teleporter = true,
                _ => {}
            }
        }
        jump_pad::forget_if_left(&mut self.player);
    }

    /// The item's number, if the player takes it.
    #[doc(alias = "CG_TouchItem")]
    fn touch_item(&mut self, state: &EntityState, hooks: &mut dyn Mod) -> Option<i32> {
        let (dialect, game_type) = (self.level.dialect, self.level.game_type);
        if !touches_item(self.player.origin, state.pos.position_at(self.time))
            || state.flags().contains(EntityFlags::NO_DRAW)
            || !self.settings.predict_items.get()
        {
            return None;
        }
        let item = Pickup::of(state).filter(|pickup| pickup.can_be_taken_by(&self.player, dialect, game_type))?.item;
        if !self.is_sure_to_get(item) || hooks.predict_pickup(self, item) == Verdict::Deny {
            return None;
        }
        take(&mut self.player, item, dialect, self.time);
        self.entities.of(state).taken = self.now();
        Some(state.number)
    }
}

/// Gives the player as much of an item as bears on what they see and how they move.
fn take(player: &mut PlayerState, item: Item, dialect: Dialect, time: i32) {
    match (item.kind(), item.powerup()) {
        (ItemKind::Powerup(powerup), _) => {
            let start = player.powerup_end(powerup).max(time - time % 1000);
            // The game raises this event outside the player's sequence, so predicting it would sound it twice.
            return player.set_powerup_end(powerup, start.saturating_add(item.quantity() * 1000));
        }
        (ItemKind::Flag(_), Some(flag)) => player.set_powerup_end(flag, i32::MAX),
        (ItemKind::Weapon(weapon), _) => {
            player.give_weapon(dialect, weapon);
            // With no ammunition, switching to it would click and switch away again before the server's word comes.
            if player.ammo(weapon) == 0 {
                *player.ammo_mut(weapon) = 1;
            }
        }
        _ => {}
    }
    player.add_predictable_event(Event::ItemPickup, item.raw());
}
