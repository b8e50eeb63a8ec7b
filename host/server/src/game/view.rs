//! What each player can see.

use std::mem::offset_of;

use fragbox_abi::{ClientNum, EntityNum, EntityState, MAX_ENTITIES, PlayerState, SharedEntity, SvFlags, Vec3};
use fragbox_module::Memory;
use fragbox_protocol::MAX_SNAPSHOT_ENTITIES;
use fragbox_world::{AreaMask, EntitySet, Map, World};

use super::Game;
use super::state::State;

/// How many portal cameras one snapshot looks through.
const MAX_PORTALS: usize = 32;
const ABSENT: u16 = u16::MAX;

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
pub struct Scene {
    states: Vec<EntityState>,
    audiences: Vec<Audience>,
    /// By entity number, its place in the lists above.
    places: Box<[u16; MAX_ENTITIES]>,
    broadcast: Vec<EntityNum>,
}

/// One player's part of a [`Scene`].
pub struct View {
    pub seen: EntitySet,
    pub area_mask: AreaMask,
}

impl Scene {
    pub fn gather(state: &State, memory: &Memory) -> Self {
        let room = state.world.linked().iter().count();
        let (states, audiences) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let mut scene = Self { states, audiences, places: Box::new([ABSENT; MAX_ENTITIES]), broadcast: Vec::new() };
        let Some(tables) = state.tables else { return scene };
        for number in state.world.linked().iter().filter(|&number| tables.counts(number) && number != EntityNum::NONE) {
            let shared = memory.read_at(tables.entity_address(number, offset_of!(SharedEntity, shared)));
            let Ok([linked, _, flags, single_client]): Result<[i32; 4], _> = shared else { continue };
            let flags = SvFlags::from_bits_retain(flags as u32);
            if linked == 0 || flags.contains(SvFlags::NO_CLIENT) {
                continue;
            }
            let Ok(entity) = memory.read_at(tables.entity_address(number, 0)) else { continue };
            scene.places[number.index()] = scene.states.len() as u16;
            scene.states.push(EntityState { number: number.raw(), ..entity });
            scene.audiences.push(Audience { flags, single_client });
            scene.broadcast.extend(flags.contains(SvFlags::BROADCAST).then_some(number));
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

    pub fn view(&self, map: &Map, world: &mut World, player: &PlayerState) -> View {
        let viewer = player.client_num;
        let (mut seen, mut count) = (EntitySet::default(), 0);
        // Gives the entity's flags if it is newly taken.
        let mut take = |number: EntityNum| {
            let audience = self.audiences.get(self.place(number))?;
            let wanted = number.raw() != viewer && !seen.contains(number) && audience.includes(viewer);
            (wanted && count < MAX_SNAPSHOT_ENTITIES).then(|| {
                seen.insert(number);
                count += 1;
                audience.flags
            })
        };
        self.broadcast.iter().for_each(|&number| _ = take(number));
        let mut eyes = [Vec3::ZERO; MAX_PORTALS + 1];
        eyes[0] = player.origin + Vec3::Z * player.view_height as f32;
        let (mut looked, mut known) = (0, 1);
        let mut viewpoint = world.viewpoint(map, eyes[0]);
        let mut area_mask = viewpoint.area_mask;
        loop {
            for number in viewpoint.visible.iter() {
                if take(number).is_some_and(|flags| flags.contains(SvFlags::PORTAL)) && known < eyes.len() {
                    let portal = &self.states[self.place(number)];
                    if portal.generic1 == 0 || eyes[looked].distance(portal.origin) <= portal.generic1 as f32 {
                        eyes[known] = portal.origin2;
                        known += 1;
                    }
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

impl Game {
    pub fn scene(&mut self) -> Scene {
        match &mut self.level {
            Some(level) => Scene::gather(&self.state, &level.instance.memory()),
            None => Scene::gather(&self.state, &Memory::new(&mut [])),
        }
    }

    pub fn view(&mut self, scene: &Scene, player: &PlayerState) -> Option<View> {
        Some(scene.view(&self.level.as_ref()?.map.collision, &mut self.state.world, player))
    }

    pub fn player(&mut self, client: ClientNum) -> PlayerState {
        let located = self.level.as_mut().zip(self.state.tables);
        located.map(|(level, tables)| tables.player(&level.instance.memory(), client)).unwrap_or_default()
    }

    pub fn entity(&mut self, number: EntityNum) -> Option<SharedEntity> {
        let tables = self.state.tables.filter(|tables| tables.counts(number))?;
        self.level.as_mut()?.instance.memory().read_at(tables.entity_address(number, 0)).ok()
    }
}
