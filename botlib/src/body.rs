//! Questions about a player's body that need both the areas and the live entities.

use fragbox_abi::{EntityNum, Trace, Vec3};

use crate::areas::{AreaNum, BodyTrace, Presence};
use crate::geometry::{BLOCKS_PLAYERS, Bounds, LIQUIDS, up};
use crate::level::{ModelKind, World};

/// As the entity to pass, has a trace ignore all entities.
pub const NO_ENTITIES: i32 = -1;

/// The entity that stopped a trace, if it was not the world and the trace did not start inside it.
pub fn entity_hit(trace: &Trace) -> Option<i32> {
    (trace.start_solid == 0 && (0..EntityNum::WORLD.raw()).contains(&trace.entity)).then_some(trace.entity)
}

impl World<'_> {
    /// Moves a body through the areas. Movers stop it, and players do not.
    pub fn trace_body(self, start: Vec3, end: Vec3, presence: Presence, pass: i32) -> BodyTrace {
        let mut trace = self.areas.trace_body(start, end, presence);
        if pass < 0 || trace.starts_solid {
            return trace;
        }
        let body = presence.bounds();
        let path = Bounds::around(start, trace.end);
        let space = Bounds::new(path.mins + body.mins - 1.0, path.maxs + body.maxs + 1.0);
        for entity in self.level.entities.obstacles_in(space).filter(|&entity| entity != pass) {
            let hit = self.host.trace_entity(&body.sweep(start, end, BLOCKS_PLAYERS), entity);
            if hit.fraction < trace.fraction {
                trace = BodyTrace {
                    starts_solid: hit.start_solid != 0,
                    fraction: hit.fraction,
                    end: hit.end_pos,
                    normal: hit.plane.normal,
                    entity,
                    last_area: self.areas.at(hit.end_pos),
                    ..BodyTrace::default()
                };
            }
        }
        trace
    }

    #[doc(alias = "AAS_OnGround")]
    pub fn is_on_ground(self, origin: Vec3, presence: Presence, pass: i32) -> bool {
        let trace = self.trace_body(origin, origin - up(10.0), presence, pass);
        !trace.starts_solid && trace.is_hit() && trace.normal.z >= self.level.physics.steepest_floor
    }

    #[doc(alias = "AAS_Swimming")]
    pub fn is_swimming(self, origin: Vec3) -> bool {
        self.host.point_contents(origin - up(2.0)).intersects(LIQUIDS)
    }

    /// The entity that a body stands on, unless that is the world.
    pub fn entity_below(self, origin: Vec3, presence: Presence, pass: i32) -> Option<i32> {
        entity_hit(&self.host.trace(&presence.bounds().sweep(origin, origin - up(3.0), BLOCKS_PLAYERS), pass))
    }

    /// The area that routes start in, which for a bot on a platform is where the platform leads.
    #[doc(alias = "BotReachabilityArea")]
    pub fn area_to_route_from(self, origin: Vec3, client: i32) -> AreaNum {
        let nearby = self.areas.nearby(origin);
        let Some(entity) = self.entity_below(origin, Presence::CROUCHING, client) else { return nearby };
        if let (_, ModelKind::Platform(Some(link))) = self.level.model_of(entity) {
            return self.areas[link].to;
        } else if self.areas[nearby].has_links() || self.is_swimming(origin) {
            return nearby;
        }
        self.areas.nearby(self.areas.trace_body(origin, origin - up(800.0), Presence::CROUCHING).end)
    }
}
