//! Refuses maps that would make their reader index out of range, loop, or work without bound.

use glam::Vec3;

use super::{BspError, Child, Lumps, Span, Surface, SurfaceKind, require};

/// The most models, the world included. An entity's model number is sent as one byte.
pub const MAX_MODELS: usize = 256;
/// The most areas. A snapshot's area mask has 32 bytes.
pub const MAX_AREAS: usize = 256;

/// The most nodes, leaves, brushes or surfaces.
pub(super) const MAX_RECORDS: usize = 1 << 20;
/// The most records that the spans into one lump may add up to. Spans can overlap, so the file's size is no bound.
const MAX_SPANNED: usize = 1 << 23;
pub(super) const MAX_TREE_DEPTH: usize = 1024;
const MAX_PATCH_SIDE: u32 = 129;
const MAX_PATCH_POINTS: u32 = 1024;
/// Beyond this, an `f32` cannot tell one unit from the next.
const MAX_COORDINATE: f32 = (1 << 24) as f32;

type Verdict = Result<(), BspError>;

pub(super) fn check(map: &Lumps) -> Verdict {
    check_counts(map)?;
    check_references(map)?;
    check_geometry(map)?;
    check_leaves(map)?;
    check_tree(map)?;
    map.surfaces.iter().enumerate().try_for_each(|(number, surface)| check_surface(map, number, surface))
}

fn check_counts(map: &Lumps) -> Verdict {
    let counts = [
        ("nodes", map.nodes.len(), 1, MAX_RECORDS),
        ("leaves", map.leaves.len(), 1, MAX_RECORDS),
        ("models", map.models.len(), 1, MAX_MODELS),
        ("brushes", map.brushes.len(), 0, MAX_RECORDS),
        ("surfaces", map.surfaces.len(), 0, MAX_RECORDS),
    ];
    for (name, count, least, most) in counts {
        require!(count >= least, "it has no {name}");
        require!(count <= most, "it has {count} {name}, and the limit is {most}");
    }
    Ok(())
}

fn check_references(map: &Lumps) -> Verdict {
    let (shaders, planes) = (("shader", map.shaders.len()), ("plane", map.planes.len()));
    let (brushes, surfaces) = (("brush", map.brushes.len()), ("surface", map.surfaces.len()));
    indexes("node", map.nodes.iter().map(|node| node.plane), planes)?;
    indexes("leaf surface", map.leaf_surfaces.iter().copied(), surfaces)?;
    indexes("leaf brush", map.leaf_brushes.iter().copied(), brushes)?;
    indexes("brush", map.brushes.iter().map(|brush| brush.shader), shaders)?;
    indexes("brush side", map.brush_sides.iter().map(|side| side.plane), planes)?;
    indexes("brush side", map.brush_sides.iter().map(|side| side.shader), shaders)?;
    indexes("surface", map.surfaces.iter().map(|surface| surface.shader), shaders)?;
    indexes("fog", map.fogs.iter().flat_map(|fog| u32::try_from(fog.brush)), brushes)?;
    spans("leaf", map.leaves.iter().map(|leaf| leaf.surfaces), ("leaf surface", map.leaf_surfaces.len()))?;
    spans("leaf", map.leaves.iter().map(|leaf| leaf.brushes), ("leaf brush", map.leaf_brushes.len()))?;
    spans("model", map.models.iter().map(|model| model.surfaces), surfaces)?;
    spans("model", map.models.iter().map(|model| model.brushes), brushes)?;
    spans("brush", map.brushes.iter().map(|brush| brush.sides), ("brush side", map.brush_sides.len()))?;
    spans("surface", map.surfaces.iter().map(|surface| surface.vertices), ("vertex", map.vertices.len()))?;
    spans("surface", map.surfaces.iter().map(|surface| surface.indexes), ("index", map.indexes.len()))
}

fn indexes(owner: &str, indexes: impl Iterator<Item = u32>, (target, count): (&str, usize)) -> Verdict {
    for (number, index) in indexes.enumerate() {
        require!((index as usize) < count, "{owner} {number} names {target} {index}, of {count}");
    }
    Ok(())
}

fn spans(owner: &str, spans: impl Iterator<Item = Span>, (target, count): (&str, usize)) -> Verdict {
    let mut total = 0;
    for (number, range) in spans.map(Span::range).enumerate() {
        require!(range.end <= count, "{owner} {number} names {target} {}, of {count}", range.end - 1);
        total += range.len();
        require!(total <= MAX_SPANNED, "its {owner} records name over {MAX_SPANNED} {target} records in all");
    }
    Ok(())
}

fn is_in_reach(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()
}

fn check_geometry(map: &Lumps) -> Verdict {
    for (number, plane) in map.planes.iter().enumerate() {
        require!(plane.normal.is_finite() && plane.dist.is_finite(), "plane {number} is not finite");
    }
    for (number, model) in map.models.iter().enumerate() {
        require!(model.mins.is_finite() && model.maxs.is_finite(), "the bounds of model {number} are not finite");
    }
    Ok(())
}

fn check_leaves(map: &Lumps) -> Verdict {
    let clusters = if map.visibility.clusters == 0 { MAX_RECORDS } else { map.visibility.clusters };
    for (number, leaf) in map.leaves.iter().enumerate() {
        require!(leaf.cluster < clusters as i32, "leaf {number} names cluster {}, of {clusters}", leaf.cluster);
        require!(leaf.area < MAX_AREAS as i32, "leaf {number} is in area {}, and the limit is {MAX_AREAS}", leaf.area);
    }
    Ok(())
}

fn check_tree(map: &Lumps) -> Verdict {
    let mut reached = vec![false; map.nodes.len()];
    let mut listed = 0;
    let mut pending = vec![(Child::Node(0), 1)];
    while let Some((child, depth)) = pending.pop() {
        match child {
            Child::Leaf(leaf) => {
                require!(leaf < map.leaves.len(), "a node names leaf {leaf}, of {}", map.leaves.len());
                listed += map.leaves[leaf].brushes.range().len() + map.leaves[leaf].surfaces.range().len();
                require!(listed <= MAX_SPANNED, "its tree lists over {MAX_SPANNED} brushes and surfaces");
            }
            Child::Node(node) => {
                require!(node < map.nodes.len(), "a node names node {node}, of {}", map.nodes.len());
                require!(!reached[node], "its nodes form a cycle, or share node {node}");
                require!(depth <= MAX_TREE_DEPTH, "its tree is over {MAX_TREE_DEPTH} nodes deep");
                reached[node] = true;
                pending.extend(map.nodes[node].children.map(|child| (child.into(), depth + 1)));
            }
        }
    }
    Ok(())
}

fn check_surface(map: &Lumps, number: usize, surface: &Surface) -> Verdict {
    let vertices = &map.vertices[surface.vertices.range()];
    if surface.kind != SurfaceKind::PATCH {
        let is_whole = map.indexes[surface.indexes.range()].iter().all(|&index| (index as usize) < vertices.len());
        require!(is_whole, "a triangle of surface {number} names a vertex that the surface does not have");
        return Ok(());
    }
    let [width, height] = surface.patch_size;
    let is_side = |side: u32| side % 2 == 1 && (3..=MAX_PATCH_SIDE).contains(&side);
    require!(
        is_side(width) && is_side(height) && width * height <= MAX_PATCH_POINTS.min(surface.vertices.count),
        "surface {number} cannot be a patch of {width} by {height} points"
    );
    let is_finite = vertices.iter().all(|vertex| is_in_reach(vertex.position));
    require!(is_finite, "a point of patch {number} is not finite, or is absurdly far away");
    Ok(())
}
