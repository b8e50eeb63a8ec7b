//! Questions about routes.

use fragbox_abi::bots::BotTrap;

use super::{Answer, flag};
use crate::areas::AreaNum;
use crate::host::Arguments;
use crate::library::{Library, Phase};
use crate::routes::RouteQuery;

impl Library {
    pub(super) fn serve_routes(&mut self, trap: BotTrap, args: &dyn Arguments) -> Answer {
        let (areas, routes) = (&mut self.level.areas, &mut self.routes);
        match trap {
            BotTrap::LinkCount => Some(areas[args.word::<AreaNum>(0)].link_count() as i32),
            BotTrap::EnableArea if areas.exists(args.word(0)) => {
                let (area, mode): (AreaNum, _) = (args.word(0), args.int(1));
                let was_enabled = !areas[area].is_disabled();
                if mode >= 0 && (mode > 0) != was_enabled {
                    areas.set_disabled(area, was_enabled);
                    routes.forget();
                }
                flag(was_enabled)
            }
            BotTrap::TravelTime if self.phase == Phase::Ready => {
                let origin = args.read_unless_null(1);
                Some(routes.time_for_game(areas, args.word(0), origin, args.word(2), args.word(3)).into())
            }
            BotTrap::AlternativeRoutes => {
                let mut waypoints =
                    routes.waypoints(areas, args.word(1), args.read(0), args.word(3), args.word(4), args.word(7));
                waypoints.truncate(args.count(6));
                Some(args.write_all(5, &waypoints))
            }
            BotTrap::FollowRoute => {
                let query = RouteQuery {
                    from: args.word(1),
                    origin: args.read(2),
                    goal: args.word(3),
                    flags: args.word(4),
                    most_links: args.count(5),
                    most_time: args.int(6),
                    stop_at: args.word(7),
                    stop_contents: args.word(8),
                    stop_travel: args.word(9),
                    stop_area: args.word(10),
                };
                let (end, is_complete) = routes.follow(areas, &query);
                args.write(0, &end);
                flag(is_complete)
            }
            _ => None,
        }
    }
}
