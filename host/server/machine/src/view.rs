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

/// Every entity that anyone could be sent at one moment. All the snapshots of a tic share one.
#[derive(Default)]
pub struct Scene {
    states: Vec<EntityState>,
    /// By entity number, its place among the states.
    places: Vec<u16>,
    present: EntitySet,
    broadcast: EntitySet,
    portals: EntitySet,
    /// The few that are not for everyone.
    restricted: Vec<(EntityNum, Audience)>,
    /// The clients that see from a second point too. Mods put it where a lagging player is about to be.
    second_eyes: Vec<(i32, Vec3)>,
}

/// One player's part of a [`Scene`].
pub struct View {
    pub seen: EntitySet,
    pub area_mask: AreaMask,
}

impl Scene {
    pub(crate) fn gather(state: &State, memory: &Memory) -> Self {
        let mut scene = Self { states: Vec::with_capacity(state.world.linked().len()), ..Self::default() };
        let Some(tables) = state.tables else { return scene };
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
                    scene.second_eyes.push((number.raw(), eye));
                }
            }
            if linked == 0 || flags.contains(SvFlags::NO_CLIENT) {
                continue;
            }
            let Ok(entity) = memory.read_at(tables.entity_address(number, 0)) else { continue };
            scene.places.resize(number.index() + 1, scene.states.len() as u16);
            scene.states.push(EntityState { number: number.raw(), ..entity });
            scene.present.insert(number);
            for (flag, set) in [(SvFlags::BROADCAST, &mut scene.broadcast), (SvFlags::PORTAL, &mut scene.portals)] {
                if flags.contains(flag) {
                    set.insert(number);
                }
            }
            if flags.intersects(SvFlags::SINGLE_CLIENT | SvFlags::NOT_SINGLE_CLIENT | SvFlags::CLIENT_MASK) {
                scene.restricted.push((number, Audience { flags, single_client }));
            }
        }
        scene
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
        let in_both = EntitySet::combined([&self.present, &before.present], |[now, then]| now & then);
        let [now, then] = [self, before].map(|scene| |number| bytemuck::bytes_of(&scene.states[scene.place(number)]));
        in_both.filtered(|number| now(number) == then(number))
    }

    /// What a player's eye may see, and then what each portal camera among that may see in turn.
    #[doc(alias = "SV_AddEntitiesVisibleFromPoint", alias = "SV_BuildClientSnapshot")]
    pub(crate) fn view(&self, map: &Map, world: &mut World, player: &PlayerState) -> View {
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
            for number in self.portals.iter().filter(|&number| new.contains(number)) {
                let portal = &self.states[self.place(number)];
                let is_near = portal.generic1 == 0 || eyes[looked].distance(portal.origin) <= portal.generic1 as f32;
                if is_near && known < eyes.len() {
                    eyes[known] = portal.origin2;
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
        Some(scene.view(&self.map.as_ref()?.collision, &mut self.state.world, player))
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
