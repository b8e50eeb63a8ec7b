//! The part of a level that never changes.

mod bvh;
mod cells;
mod hull;
mod patch;
mod placed;
mod quake;
mod sight;
mod solids;
mod trace;
mod tree;

use std::ops::ControlFlow;
use std::thread;

use fragbox_abi::{Contents, EntityNum, Hull, Trace};
use fragbox_assets::bsp::{self, Child, Span};
use fragbox_assets::{Bsp, BspError, QuakeBsp};
use glam::Vec3;
pub use placed::Placement;

use self::bvh::{Bvh, Item, MAX_ITEMS};
use self::cells::Cells;
use self::quake::QuakeShape;
pub(crate) use self::sight::Clusters;
use self::sight::{Sight, Sights};
use self::solids::{Inventory, Solids};
pub(crate) use self::tree::Leaf;
use self::tree::Tree;
use crate::lanes::{Lanes, Wide, with_lanes};
use crate::sweep::Motion;
use crate::{Bounds, Sweep};

/// These two bound the time of one trace, which may walk every leaf, and meet a model in each of a thousand entities.
const MAX_LISTED_SOLIDS: usize = 1 << 25;
const MAX_INLINE_SIDES: usize = 1 << 18;

/// Why a map cannot be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MapError(String);

impl From<BspError> for MapError {
    fn from(error: BspError) -> Self {
        Self(error.to_string())
    }
}

/// One of a map's models. It means nothing to another map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModelId(u8);

impl ModelId {
    /// All that is not an inline model.
    pub const WORLD: Self = Self(0);

    /// The N of its name `*N`.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[doc(alias = "cmodel_t")]
#[derive(Debug)]
struct Model {
    bounds: Bounds,
    brushes: Span,
    bvh: Bvh,
}

/// A level's shape, visibility and entity text.
#[doc(alias = "clipMap_t")]
#[derive(Debug)]
pub struct Map {
    solids: Solids,
    /// A Quake map has this in place of solids.
    quake: Option<QuakeShape>,
    models: Vec<Model>,
    cells: Cells,
    pub(crate) wide: Option<Wide>,
    tree: Tree,
    sights: Sights,
    area_count: usize,
    entity_text: Vec<u8>,
    checksum: i32,
}

impl Map {
    /// Reads a `.bsp` file, of Quake III or of Quake.
    #[doc(alias = "CM_LoadMap")]
    pub fn parse(file: &[u8]) -> Result<Self, MapError> {
        thread::scope(|scope| {
            // The checksum takes a third of the time, and nothing waits for it.
            let helper = thread::Builder::new().spawn_scoped(scope, || bsp::checksum(file));
            let map = Self::parse_shape(file)?;
            let checksum = helper.ok().and_then(|helper| helper.join().ok());
            Ok(Self { checksum: checksum.unwrap_or_else(|| bsp::checksum(file)), ..map })
        })
    }

    fn parse_shape(file: &[u8]) -> Result<Self, MapError> {
        if !QuakeBsp::is_format_of(file) {
            return Self::new(&Bsp::parse_shape(file)?);
        }
        let QuakeBsp { layout, hulls } = QuakeBsp::parse(file)?;
        Ok(Self { quake: Some(QuakeShape(hulls)), cells: Cells::default(), ..Self::new(&layout)? })
    }

    /// Fails only if the map is too intricate.
    fn new(bsp: &Bsp) -> Result<Self, MapError> {
        let (solids, inventory) = Solids::new(bsp)?;
        let tree = Tree::new(bsp, &inventory.facets, solids.len());
        if tree.listed_solids() > MAX_LISTED_SOLIDS {
            return Err(MapError(format!("its leaves list over {MAX_LISTED_SOLIDS} brushes and facets in all")));
        }
        let is_listed = |&solid: &usize| tree.leaf_range(solid as u32).is_some();
        let world: Vec<_> = (0..solids.len()).filter(is_listed).map(|solid| inventory.items[solid]).collect();
        Ok(Self {
            cells: Cells::new(Bounds::new(bsp.models[0].mins, bsp.models[0].maxs), &world),
            wide: Wide::detect(),
            models: build_models(bsp, &solids, &inventory, world)?,
            solids,
            quake: None,
            tree,
            sights: Sights::new(&bsp.visibility),
            area_count: bsp.leaves.iter().fold(0, |count, leaf| count.max(leaf.area + 1)) as usize,
            entity_text: bsp.entities.clone(),
            checksum: 0,
        })
    }

    /// The same map without the cells' lists and without AVX2. Tests compare the two, to show that neither changes a
    /// result.
    #[doc(hidden)]
    pub fn without_shortcuts(self) -> Self {
        Self { cells: Cells::default(), wide: None, ..self }
    }

    /// The value of `sv_mapChecksum`.
    pub fn checksum(&self) -> i32 {
        self.checksum
    }

    /// The entities that the map asks for, as [`fragbox_assets::next_entity_token`] splits them.
    #[doc(alias = "CM_EntityString")]
    pub fn entity_text(&self) -> &[u8] {
        &self.entity_text
    }

    /// How many regions doors can divide it into.
    pub fn area_count(&self) -> usize {
        self.area_count
    }

    /// How many models it has, the world included.
    #[doc(alias = "CM_NumInlineModels")]
    pub fn model_count(&self) -> usize {
        self.models.len()
    }

    /// The model `*index`, if there is one.
    #[doc(alias = "CM_InlineModel")]
    #[inline]
    pub fn model(&self, index: i32) -> Option<ModelId> {
        u8::try_from(index).ok().map(ModelId).filter(|model| model.index() < self.models.len())
    }

    /// A model's bounds, which are one unit larger than the model on every side.
    #[doc(alias = "CM_ModelBounds")]
    pub fn bounds(&self, model: ModelId) -> Bounds {
        self.models[model.index()].bounds
    }

    /// Traces against the world alone.
    #[doc(alias = "CM_BoxTrace")]
    pub fn trace(&self, sweep: &Sweep) -> Trace {
        with_lanes!(self.wide, |lanes| self.trace_with(lanes, sweep))
    }

    #[inline(always)]
    pub(crate) fn trace_with(&self, lanes: impl Lanes, sweep: &Sweep) -> Trace {
        let mut trace = self.trace_motion(lanes, ModelId::WORLD, &Motion::new(sweep));
        if trace.fraction < 1.0 {
            trace.end_pos = sweep.position_at(trace.fraction);
            trace.entity = EntityNum::WORLD.raw();
        } else {
            trace.end_pos = sweep.end;
            trace.entity = EntityNum::NONE.raw();
        }
        trace
    }

    /// The contents of the world alone at a point.
    #[doc(alias = "CM_PointContents")]
    pub fn contents(&self, point: Vec3) -> Contents {
        with_lanes!(self.wide, |lanes| self.contents_with(lanes, point))
    }

    #[inline(always)]
    pub(crate) fn contents_with(&self, lanes: impl Lanes, point: Vec3) -> Contents {
        // Most points are in no brush at all, which is quicker to learn than their leaf.
        if let Some(near) = self.near(point.into(), point.into()) {
            let mut is_held = false;
            near.for_each(lanes, |solid| is_held |= self.solids.holds(solid, point.into()));
            if !is_held {
                return Contents::empty();
            }
        }
        self.leaf_contents(point)
    }

    #[inline(never)]
    fn leaf_contents(&self, point: Vec3) -> Contents {
        if let Some(quake) = &self.quake {
            return quake.contents(ModelId::WORLD, Bounds::point(point));
        }
        let brushes = self.tree.brushes(self.tree.leaf_at(point));
        brushes.iter().map(|brush| self.solids.contents_at(brush.range(), point)).collect()
    }

    /// The contents of all of the world that a box at `origin` overlaps. Patches have none.
    pub fn box_contents(&self, origin: Vec3, Bounds { mins, maxs }: Bounds) -> Contents {
        let still = Sweep { mins, maxs, ..Sweep::ray(origin, origin, Contents::all()) };
        match &self.quake {
            Some(quake) => quake.contents(ModelId::WORLD, still.bounds()),
            None => self.brush_contents(&Motion::new(&still)),
        }
    }

    /// The hull that a box of this size moves through, if this is a Quake map.
    pub fn choose_hull(&self, size: Vec3) -> Option<Hull> {
        self.quake.as_ref().map(|quake| quake.choose_hull(size))
    }

    /// The area that a point is in; `None` in solid.
    pub fn area_at(&self, point: Vec3) -> Option<u8> {
        self.leaf_at(point).area
    }

    /// Whether anything at `to` may be visible from `from` when every door is open: `trap_InPVSIgnorePortals`.
    pub fn in_pvs(&self, from: Vec3, to: Vec3) -> bool {
        self.may_see(self.leaf_at(from), self.leaf_at(to))
    }

    pub(crate) fn may_see(&self, from: &Leaf, to: &Leaf) -> bool {
        to.cluster.is_some_and(|cluster| self.sight_from(from).includes(cluster))
    }

    #[doc(alias = "CM_PointLeafnum")]
    #[inline]
    pub(crate) fn leaf_at(&self, point: Vec3) -> &Leaf {
        self.tree.leaf_at(point)
    }

    /// Visits the leaves that a box touches, until `visit` breaks off.
    #[doc(alias = "CM_BoxLeafnums")]
    pub(crate) fn visit_leaves(
        &self,
        bounds: Bounds,
        mut visit: impl FnMut(&Leaf) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.tree.visit_leaves(Child::Node(0), &bounds, &mut visit)
    }

    /// A leaf in solid has the sight of cluster 0, as it has in ioquake3.
    #[inline]
    pub(crate) fn sight_from(&self, leaf: &Leaf) -> Sight<'_> {
        self.sights.from(leaf.cluster.unwrap_or(0))
    }
}

fn build_models(
    bsp: &Bsp,
    solids: &Solids,
    Inventory { items, facets }: &Inventory,
    mut world: Vec<Item>,
) -> Result<Vec<Model>, MapError> {
    let mut room = MAX_ITEMS;
    let build = |(number, model): (usize, &bsp::Model)| {
        let own: Vec<_> = if number == ModelId::WORLD.index() {
            std::mem::take(&mut world)
        } else {
            let spans = [model.brushes].into_iter().chain(facets[model.surfaces.range()].iter().copied());
            let own = spans.flat_map(Span::range);
            if own.clone().map(|solid| solids.side_count(solid)).sum::<usize>() > MAX_INLINE_SIDES {
                return Err(MapError(format!("its model {number} has over {MAX_INLINE_SIDES} sides")));
            }
            own.map(|solid| items[solid]).collect()
        };
        let too_many = || MapError(format!("its models have over {MAX_ITEMS} brushes and facets in all"));
        room = room.checked_sub(own.len()).ok_or_else(too_many)?;
        Ok(Model { bounds: Bounds::new(model.mins, model.maxs).grown(1.0), brushes: model.brushes, bvh: Bvh::new(own) })
    };
    bsp.models.iter().enumerate().map(build).collect()
}
