//! The game's clock and the server's, which differ by the length of the pauses so far.
//!
//! While the game runs, every time in it is on its own clock. But the host reads the tables in place between calls,
//! and sends the times in them to clients. So those are put on the server's clock as each call ends, and are put back
//! as the next begins. On a level that has had no pause, neither does anything.

use fragbox_guest::Trajectory;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Clock {
    /// How far the game's is behind.
    paused_for: i32,
    /// Between calls: what the tables held before they were put on the server's clock.
    originals: Vec<Original>,
}

#[derive(Serialize, Deserialize)]
enum Original {
    Entity { number: EntityNum, pos: Trajectory, apos: Trajectory },
    Player { client: ClientNum, command_time: i32, pm_type: i32, powerups: [i32; 16] },
}

impl Clock {
    /// Lets time pass on the server's clock alone.
    pub fn stand_still(&mut self, millis: i32) {
        self.paused_for += millis;
    }
}

fn moves(trajectory: &Trajectory) -> bool {
    !matches!(trajectory.kind(), TrajectoryKind::Stationary | TrajectoryKind::Interpolate)
}

impl Game {
    /// The time on the server's clock, which clients share and no [pause](Game::pause) stops.
    pub fn server_time(&self) -> i32 {
        self.to_server_time(self.time)
    }

    /// A time on the game's clock as a cgame must be told it. They are the same until there has been a pause.
    pub fn to_server_time(&self, time: i32) -> i32 {
        time.saturating_add(self.clock.paused_for)
    }

    pub(crate) fn to_game_time(&self, server_time: i32) -> i32 {
        server_time.saturating_sub(self.clock.paused_for)
    }

    /// A client's command, with its stamp on the game's clock.
    pub(crate) fn restamped(&self, input: UserCmd) -> UserCmd {
        UserCmd { server_time: self.to_game_time(input.server_time), ..input }
    }

    /// As [`Game::within`], for a time on the server's clock.
    pub(crate) fn within_server_time(&self, millis: i32, then: Option<i32>) -> bool {
        self.within(millis, then.map(|then| self.to_game_time(then)))
    }

    /// Ends a call. During a pause, clients are also shown everything at rest, or they would move it on by themselves.
    pub(crate) fn put_tables_on_server_clock(&mut self) {
        if self.clock.paused_for == 0 && !self.is_paused() {
            return;
        }
        let (now, is_paused, paused_for) = (self.time, self.is_paused(), self.clock.paused_for);
        let convert = |trajectory: &mut Trajectory| {
            if moves(trajectory) && is_paused {
                // The velocity stays, since clients point a missile along it.
                *trajectory = TrajectoryKind::Stationary.starting(0, trajectory.position_at(now), trajectory.delta);
            } else if moves(trajectory) {
                trajectory.time = trajectory.time.saturating_add(paused_for);
            }
        };
        for (number, _) in self.entities.iter() {
            let state = &mut self.tables[number].state;
            if moves(&state.pos) || moves(&state.apos) {
                self.clock.originals.push(Original::Entity { number, pos: state.pos, apos: state.apos });
                convert(&mut state.pos);
                convert(&mut state.apos);
            }
        }
        for client in self.clients.in_game() {
            let is_frozen = is_paused && self.is_on_field(client);
            let player = &mut self.tables[client];
            let (command_time, pm_type, powerups) = (player.command_time, player.pm_type, player.powerups);
            self.clock.originals.push(Original::Player { client, command_time, pm_type, powerups });
            player.command_time = command_time.saturating_add(paused_for);
            player.powerups = powerups.map(|end| if end > 0 { end.saturating_add(paused_for) } else { end });
            if is_frozen {
                player.set_move_type(MoveType::Freeze);
            }
        }
    }

    /// Begins a call.
    pub(crate) fn put_tables_on_game_clock(&mut self) {
        for original in self.clock.originals.drain(..) {
            match original {
                Original::Entity { number, pos, apos } => {
                    let state = &mut self.tables[number].state;
                    state.pos = pos;
                    state.apos = apos;
                }
                Original::Player { client, command_time, pm_type, powerups } => {
                    let player = &mut self.tables[client];
                    player.command_time = command_time;
                    player.pm_type = pm_type;
                    player.powerups = powerups;
                }
            }
        }
    }
}
