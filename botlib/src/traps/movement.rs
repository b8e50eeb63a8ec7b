//! Steering.

use fragbox_abi::bots::BotTrap;

use super::{Answer, DONE, flag};
use crate::host::{Arguments, Host};
use crate::level::World;
use crate::library::Library;
use crate::movement::{MoveKind, MoveState, Outcome, Pilot, first_sighting};

impl Library {
    fn pilot<'a>(&'a mut self, host: &'a dyn Host, handle: i32) -> Option<Pilot<'a>> {
        let state = self.move_states.get_mut(handle)?;
        Some(Pilot {
            world: World::new(host, &self.level, self.now),
            routes: &mut self.routes,
            random: &mut self.random,
            variables: &self.variables,
            tuning: self.tuning,
            input: self.inputs.get_mut(state.body.client as usize)?,
            state,
            outcome: Outcome::default(),
        })
    }

    pub(super) fn serve_movement(&mut self, host: &dyn Host, trap: BotTrap, args: &dyn Arguments) -> Answer {
        let states = &mut self.move_states;
        match trap {
            BotTrap::NewMoveState => return Some(states.insert(MoveState::default())),
            BotTrap::FreeMoveState => _ = states.remove(args.int(0)),
            BotTrap::ResetMoveState => *states.get_mut(args.int(0))? = MoveState::default(),
            BotTrap::InitMoveState => states.get_mut(args.int(0))?.body = args.read(1),
            BotTrap::ResetAvoidLink | BotTrap::ExpireAvoidLink => states.get_mut(args.int(0))?.forget_retries(),
            BotTrap::AddAvoidSpot if args.int(3) == 0 => states.get_mut(args.int(0))?.clear_avoid_spots(),
            BotTrap::AddAvoidSpot => states.get_mut(args.int(0))?.add_avoid_spot(args.read(1), args.float(2)),
            BotTrap::AreaToRouteFrom => {
                return Some(self.world(host).area_to_route_from(args.read(0), args.int(1)).0 as i32);
            }
            BotTrap::MoveToGoal => {
                let outcome = match (self.pilot(host, args.int(1)), args.read_unless_null(2)) {
                    (Some(pilot), Some(goal)) => pilot.move_to(&goal, args.word(3)),
                    _ => Outcome::failure(),
                };
                args.write(0, &outcome);
            }
            BotTrap::MoveInDirection => {
                let kind: MoveKind = args.word(3);
                return flag(self.pilot(host, args.int(0))?.move_in_direction(args.read(1), args.float(2), kind));
            }
            BotTrap::ViewTarget => {
                let (pilot, goal) = (self.pilot(host, args.int(0))?, args.read_unless_null(1)?);
                return Some(args.write_if_some(4, pilot.view_target(&goal, args.word(2), args.float(3))));
            }
            BotTrap::PredictVisiblePosition => {
                let (world, goal) = (World::new(host, &self.level, self.now), args.read_unless_null(2)?);
                let point = first_sighting(world, &mut self.routes, args.read(0), args.word(1), &goal, args.word(3));
                return Some(args.write_if_some(4, point));
            }
            _ => {}
        }
        DONE
    }
}
