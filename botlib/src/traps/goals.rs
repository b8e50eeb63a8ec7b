//! Items and goals. Breeding weights, which serves only a cheat and saves nothing, is left out.

use fragbox_abi::bots::BotTrap;

use super::{Answer, DONE, code, flag, float, inventory};
use crate::goals::{Chooser, Goal, GoalState, Nearby};
use crate::host::{Arguments, Host};
use crate::level::World;
use crate::library::{Failure, Library, Status};

impl Library {
    pub(super) fn serve_goals(&mut self, host: &dyn Host, trap: BotTrap, args: &dyn Arguments) -> Answer {
        let world = World::new(host, &self.level, self.now);
        match trap {
            BotTrap::NewGoalState => return Some(self.goal_states.insert(GoalState::new(args.int(0)))),
            BotTrap::FreeGoalState => _ = self.goal_states.remove(args.int(0)),
            BotTrap::LoadItemWeights => return code(self.load_item_weights(host, args.int(0), &args.text(1))),
            BotTrap::FindLevelItems => self.find_items(host),
            BotTrap::UpdateItems => self.items.update(world),
            BotTrap::GoalName => args.write_text(1, self.items.kind_of(args.int(0)).map_or(&[], |kind| &kind.name)),
            BotTrap::IsTouchingGoal => return flag(args.read::<Goal>(1).is_touched_from(args.read(0))),
            BotTrap::IsItemMissing => {
                return flag(args.read::<Goal>(3).is_seen_missing(world, args.int(0), args.read(1)));
            }
            BotTrap::LocationGoal => return Some(args.write_if_some(1, world.location(&args.text(0)))),
            BotTrap::NextItemGoal => {
                let goal = self.items.next_named(args.int(0), &args.text(1));
                args.write_if_some(2, goal);
                return Some(goal.map_or(-1, |goal| goal.number));
            }
            BotTrap::NextCampSpot => {
                args.write(1, &world.camp_spots().nth(args.count(0))?);
                return Some(args.count(0) as i32 + 1);
            }
            BotTrap::ChooseParents => (2..=4).for_each(|argument| args.write(argument, &0)),
            _ => return self.serve_goal_state(host, trap, args),
        }
        DONE
    }

    fn load_item_weights(&mut self, host: &dyn Host, handle: i32, file: &[u8]) -> Status {
        let weights = self.load_weights(host, file).ok_or(Failure::ItemWeights)?;
        self.goal_states.get_mut(handle).ok_or(Failure::ItemWeights)?.weights = Some(self.items.kinds.pair(weights));
        Ok(())
    }

    /// The first argument is the goal state.
    fn serve_goal_state(&mut self, host: &dyn Host, trap: BotTrap, args: &dyn Arguments) -> Answer {
        let state = self.goal_states.get_mut(args.int(0))?;
        match trap {
            BotTrap::ResetGoalState => {
                state.stack.clear();
                state.avoided.clear();
            }
            BotTrap::FreeItemWeights => state.weights = None,
            BotTrap::PushGoal => state.push(args.read(1)),
            BotTrap::PopGoal => _ = state.stack.pop(),
            BotTrap::EmptyGoalStack => state.stack.clear(),
            BotTrap::TopGoal => return Some(args.write_if_some(1, state.stack.last().copied())),
            BotTrap::SecondGoal => return Some(args.write_if_some(1, state.stack.iter().nth_back(1).copied())),
            BotTrap::ResetAvoidGoals => state.avoided.clear(),
            BotTrap::StopAvoidingGoal => state.avoided.remove(args.int(1)),
            BotTrap::AvoidGoalTime => return float(state.avoided.seconds_left(args.int(1), self.now)),
            BotTrap::AvoidGoal => {
                let (number, seconds) = (args.int(1), args.float(2));
                let seconds = if seconds < 0.0 { self.items.kind_of(number)?.respawn_seconds } else { seconds };
                state.avoided.add(number, seconds, self.now);
            }
            BotTrap::ChooseLongTermGoal | BotTrap::ChooseNearbyGoal => {
                let nearby = (trap == BotTrap::ChooseNearbyGoal)
                    .then(|| Nearby { long_term: args.read_unless_null(4), time_limit: args.float(5) });
                let mut chooser = Chooser {
                    world: World::new(host, &self.level, self.now),
                    items: &self.items,
                    routes: &mut self.routes,
                    random: &mut self.random,
                    inventory: &inventory(args, 2),
                    origin: args.read(1),
                    flags: args.word(3),
                    dropped_bonus: self.variables.number("droppedweight"),
                };
                return flag(chooser.choose(state, nearby.as_ref()));
            }
            _ => {}
        }
        DONE
    }
}
