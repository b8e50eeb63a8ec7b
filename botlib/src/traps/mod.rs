//! The game's traps: each takes its arguments apart, asks the library, and writes the answer back.
//!
//! A handle, client or entity that does not exist makes a trap do nothing.

mod actions;
mod areas;
mod characters;
mod chat;
mod goals;
mod movement;
mod routes;
mod weapons;

use fragbox_abi::bots::{BotTrap, EntityUpdate};

use crate::host::{Arguments, Host};
use crate::library::{Failure, Library, Status};

/// How many numbers an inventory has in id's headers.
const STOCK_INVENTORY: usize = 256;
/// The index past which one reads as 0. No game says how long its own is.
const MAX_INVENTORY: usize = 4096;

/// A trap's answer. `None` is 0.
type Answer = Option<i32>;

/// The answer of a trap that has no result.
const DONE: Answer = Some(0);

fn code(status: Status) -> Answer {
    status.err().map(|failure| failure as i32)
}

fn flag(is_so: bool) -> Answer {
    Some(is_so.into())
}

fn float(value: f32) -> Answer {
    Some(value.to_bits() as i32)
}

fn inventory(args: &dyn Arguments, argument: usize) -> impl Fn(i32) -> i32 {
    // One choice looks up scores of numbers, and each fetch is a call of the host.
    let stock: [i32; STOCK_INVENTORY] = args.read(argument);
    move |index| {
        if let Some(&number) = stock.get(index as usize) {
            return number;
        }
        let mut word = [0; 4];
        if (index as usize) < MAX_INVENTORY {
            args.read_bytes(argument, 4 * index as usize, &mut word);
        }
        i32::from_le_bytes(word)
    }
}

impl Library {
    /// Serves one trap. A float comes back as its bits.
    pub fn serve(&mut self, host: &dyn Host, trap: BotTrap, args: &dyn Arguments) -> i32 {
        let answer = match trap as u32 {
            ..300 => self.serve_life(host, trap, args),
            300 | 315 | 316 | 575 | 576 => self.serve_routes(trap, args),
            301..400 | 577 => self.serve_areas(host, trap, args),
            400..500 => self.serve_actions(host, trap, args),
            500..=506 => self.serve_characters(host, trap, args),
            507..=524 | 569 | 570 => self.serve_chat(host, trap, args),
            548..=557 | 572 | 574 => self.serve_movement(host, trap, args),
            558..=563 => self.serve_weapons(host, trap, args),
            _ => self.serve_goals(host, trap, args),
        };
        answer.unwrap_or(0)
    }

    fn serve_life(&mut self, host: &dyn Host, trap: BotTrap, args: &dyn Arguments) -> Answer {
        match trap {
            BotTrap::Setup => return code(self.set_up(host)),
            BotTrap::Shutdown => return code(self.shut_down()),
            BotTrap::SetVariable => self.set_variable(args.text(0), args.text(1)),
            BotTrap::GetVariable => args.write_text(1, self.variables.text(args.text(0))),
            BotTrap::Define => return flag(self.define(args.text(0))),
            BotTrap::StartFrame => return code(self.start_frame(args.float(0))),
            BotTrap::LoadMap => return code(self.load_map(host, &args.text(0))),
            BotTrap::UpdateEntity if args.is_null(1) => {
                return code(self.level.entities.get(args.int(0)).map(drop).ok_or(Failure::BadEntity));
            }
            BotTrap::UpdateEntity => {
                let update = EntityUpdate { number: args.int(0), state: args.read(1) };
                return code(self.update_entity(host, &update));
            }
            _ => {}
        }
        DONE
    }
}
