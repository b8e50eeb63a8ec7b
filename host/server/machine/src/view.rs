//! What each player can see.

use std::mem::offset_of;

use fragbox_abi::game::EXTENSIONS_CVAR;
use fragbox_abi::{ClientNum, EntityNum, EntityState, PlayerState, SharedEntity, SvFlags, Vec3};
use fragbox_module::Memory;
use fragbox_protocol::MAX_SNAPSHOT_ENTITIES;
use fragbox_world::{AreaMask, EntitySet, Map, World};

use crate::{Machine, State};

/// How many portal cameras one snapshot looks through.
const MAX_PORTALS: usize = 32;
/// Of `r.s.origin2`, in the second state that Quake III's entities have and do not use.
const SECOND_EYE_OFFSET: usize = size_of::<EntityState>() + offset_of!(EntityState, origin2);

#[derive(Clone, Copy)]
struct Audience {
    flags: SvFlags,
    single_client: i32,
}

impl Audience {
    fn includes(self, viewer: i32) -> bool {
        let has = |flag| self.flags.contains(flag);
        let in_mask = (0..32).contains(&viewer) && self.single_client & (1 << viewer) != 0;
        !(has(SvFlags::SINGLE_CLIENT) && self.single_client != viewer
            || has(SvFlags::NOT_SINGLE_CLIENT) && self.single_client == viewer
            || has(SvFlags::CLIENT_MASK) && !in_mask)
    }
}

/// A camera whose view is added to that of whoever sees its entity.
struct Portal {
    number: EntityNum,
    origin: Vec3,
    camera: Vec3,
    /// From how far off it works; 0 is from anywhere.
    range: i32,
}

/// Which entities could be sent at one moment, and to whom. That is all that a bot's view needs.
#[derive(Default)]
pub(crate) struct Roster {
    present: EntitySet,
    broadcast: EntitySet,
    portals: Vec<Portal>,
    /// The few that are not for everyone.
    restricted: Vec<(EntityNum, Audience)>,
    /// The clients that see from a second point too. Mods put it where a lagging player is about to be.
    second_eyes: Vec<(i32, Vec3)>,
}

/// Every entity that anyone could be sent at one moment. All the snapshots of a tic share one.
#[derive(Default)]
pub struct Scene {
    roster: Roster,
    states: Vec<EntityState>,
    /// By entity number, its place among the states.
    places: Vec<u16>,
}

/// One player's part of a [`Scene`].
pub struct View {
    pub seen: EntitySet,
    pub area_mask: AreaMask,
}

impl Scene {
    fn gather(state: &State, memory: &Memory) -> Self {
        let (roster, tables) = (Roster::gather(state, memory), state.tables.unwrap_or_default());
        let mut states = Vec::with_capacity(roster.present.len());
        let mut places = Vec::with_capacity(tables.entity_count());
        for number in roster.present.iter() {
            let entity = memory.read_at(tables.entity_address(number, 0)).unwrap_or_default();
            places.resize(number.index() + 1, states.len() as u16);
            states.push(EntityState { number: number.raw(), ..entity });
        }
        Self { roster, states, places }
    }

    pub fn states(&self) -> &[EntityState] {
        &self.states
    }

    /// The place in [`Scene::states`] of an entity that one of this scene's views has seen.
    #[inline]
    pub fn place(&self, number: EntityNum) -> usize {
        self.places[number.index()].into()
    }

    /// The entities that are in an earlier scene too, and just as they were.
    pub fn unchanged_since(&self, before: &Self) -> EntitySet {
        let in_both = EntitySet::combined([&self.roster.present, &before.roster.present], |[now, then]| now & then);
        let [now, then] = [self, before].map(|scene| |number| bytemuck::bytes_of(&scene.states[scene.place(number)]));
        in_both.filtered(|number| now(number) == then(number))
    }
}

impl Roster {
    pub fn gather(state: &State, memory: &Memory) -> Self {
        let mut roster = Self::default();
        let Some(tables) = state.tables else { return roster };
        for number in state.world.linked().iter().filter(|&number| tables.counts(number) && number != EntityNum::NONE) {
            let shared = memory.read_at(tables.entity_address(number, offset_of!(SharedEntity, shared)));
            let Ok([linked, _, flags, single_client]): Result<[i32; 4], _> = shared else { continue };
            let flags = SvFlags::from_bits_retain(flags as u32);
            // A match that was recorded before the flag was offered gave it no meaning.
            if flags.contains(SvFlags::SECOND_EYE) && state.cvars.get(EXTENSIONS_CVAR).is_some() {
                let eye = memory.read_at::<Vec3>(tables.entity_address(number, SECOND_EYE_OFFSET));
                if let Ok(eye) = eye
                    && eye.is_finite()
                {
                    roster.second_eyes.push((number.raw(), eye));
                }
            }
            let address = tables.entity_address(number, 0);
            if linked == 0 || flags.contains(SvFlags::NO_CLIENT) || address == 0 {
                continue;
            }
            roster.present.insert(number);
            if flags.contains(SvFlags::BROADCAST) {
                roster.broadcast.insert(number);
            }
            if flags.contains(SvFlags::PORTAL)
                && let Ok(EntityState { origin, origin2, generic1, .. }) = memory.read_at(address)
            {
                roster.portals.push(Portal { number, origin, camera: origin2, range: generic1 });
            }
            if flags.intersects(SvFlags::SINGLE_CLIENT | SvFlags::NOT_SINGLE_CLIENT | SvFlags::CLIENT_MASK) {
                roster.restricted.push((number, Audience { flags, single_client }));
            }
        }
        roster
    }

    /// What a player's eye may see, and then what each portal camera among that may see in turn.
    #[doc(alias = "SV_AddEntitiesVisibleFromPoint", alias = "SV_BuildClientSnapshot")]
    pub fn view(&self, map: &Map, world: &mut World, player: &PlayerState) -> View {
        let mut allowed = self.present.clone();
        for (number, audience) in &self.restricted {
            if !audience.includes(player.client_num) {
                allowed.remove(*number);
            }
        }
        // A client makes its own entity from the player state, which it predicts.
        if let Some(own) = EntityNum::new(player.client_num) {
            allowed.remove(own);
        }
        let mut seen = EntitySet::default();
        // Gives those of them that are newly taken.
        let mut take = |offered: &EntitySet| {
            let mut new = EntitySet::combined([offered, &allowed, &seen], |[offered, may, has]| offered & may & !has);
            let room = MAX_SNAPSHOT_ENTITIES - seen.len();
            if new.len() > room {
                new = new.iter().take(room).collect();
            }
            seen = EntitySet::combined([&seen, &new], |[seen, new]| seen | new);
            new
        };
        take(&self.broadcast);
        let mut eyes = [Vec3::ZERO; MAX_PORTALS + 1];
        eyes[0] = player.origin + Vec3::Z * player.view_height as f32;
        let mut looked = 0;
        let mut known = 1;
        if let Some(&(_, eye)) = self.second_eyes.iter().find(|&&(client, _)| client == player.client_num) {
            eyes[known] = eye;
            known += 1;
        }
        let mut viewpoint = world.viewpoint(map, eyes[0]);
        let mut area_mask = viewpoint.area_mask;
        loop {
            let new = take(&viewpoint.visible);
            for portal in self.portals.iter().filter(|portal| new.contains(portal.number)) {
                let is_near = portal.range == 0 || eyes[looked].distance(portal.origin) <= portal.range as f32;
                if is_near && known < eyes.len() {
                    eyes[known] = portal.camera;
                    known += 1;
                }
            }
            looked += 1;
            if looked == known {
                return View { seen, area_mask };
            }
            viewpoint = world.viewpoint(map, eyes[looked]);
            area_mask &= viewpoint.area_mask;
        }
    }
}

impl Machine {
    /// The game's memory, which holds the entities and the players.
    fn state_and_memory(&mut self) -> Option<(&State, Memory<'_>)> {
        Some((&self.state, self.modules.game_mut().running.as_mut()?.memory()))
    }

    pub fn scene(&mut self) -> Scene {
        self.state_and_memory().map_or_else(Scene::default, |(state, memory)| Scene::gather(state, &memory))
    }

    /// `None` with no map. The world only fills a cache for this, which is no part of its state.
    pub fn view(&mut self, scene: &Scene, player: &PlayerState) -> Option<View> {
        Some(scene.roster.view(&self.map.as_ref()?.collision, &mut self.state.world, player))
    }

    /// All zeros if the game has none for that client.
    pub fn player(&mut self, client: ClientNum) -> PlayerState {
        let player = self.state_and_memory().and_then(|(state, memory)| Some(state.tables?.player(&memory, client)));
        player.unwrap_or_default()
    }

    /// The number that `status` and server browsers show. Games keep it first among a player's lasting numbers.
    pub fn score(&mut self, client: ClientNum) -> i32 {
        self.player(client).persistent[0]
    }

    /// `None` past the count that the game has located.
    pub fn entity(&mut self, number: EntityNum) -> Option<SharedEntity> {
        let (state, memory) = self.state_and_memory()?;
        let tables = state.tables.filter(|tables| tables.counts(number))?;
        memory.read_at(tables.entity_address(number, 0)).ok()
    }
}
