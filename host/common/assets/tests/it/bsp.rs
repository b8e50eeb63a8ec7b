use bytemuck::Zeroable;
use fragbox_assets::Bsp;
use fragbox_assets::bsp::{Brush, Leaf, Lumps, Node, Span, Surface, SurfaceKind, Visibility};

fn zeroed<T: Zeroable + Clone>(count: usize) -> Vec<T> {
    vec![T::zeroed(); count]
}

/// One node, one leaf, one brush and one patch.
fn small_map() -> Lumps {
    let patch = Surface { kind: SurfaceKind::PATCH, vertices: (0..9).into(), patch_size: [3, 3], ..Surface::default() };
    Lumps {
        entities: b"{}".into(),
        shaders: zeroed(1),
        planes: zeroed(1),
        nodes: vec![Node { children: [-1, -1], ..Node::zeroed() }],
        leaves: vec![Leaf { brushes: (0..1).into(), surfaces: (0..1).into(), ..Leaf::zeroed() }],
        leaf_surfaces: vec![0],
        leaf_brushes: vec![0],
        models: zeroed(1),
        brushes: vec![Brush { sides: (0..6).into(), shader: 0 }],
        brush_sides: zeroed(6),
        vertices: zeroed(9),
        indexes: vec![9],
        surfaces: vec![patch],
        visibility: Visibility { clusters: 1, row_bytes: 1, rows: vec![1] },
        ..Lumps::default()
    }
}

#[track_caller]
fn refused(damage: impl FnOnce(&mut Lumps), message: &str) {
    let mut map = small_map();
    damage(&mut map);
    assert_eq!(Bsp::parse(&map.to_bytes()).unwrap_err().to_string(), message);
}

#[test]
fn what_is_written_is_read_back() {
    assert_eq!(*Bsp::parse(&small_map().to_bytes()).unwrap(), small_map());
}

#[test]
fn other_files_are_named_as_such() {
    let good = small_map().to_bytes();
    let error = |bytes: &[u8]| Bsp::parse(bytes).unwrap_err().to_string();
    assert_eq!(error(b""), "it is not a Quake III map: it does not start with IBSP");
    assert_eq!(error(&good[..100]), "it ends inside its header");
    assert_eq!(error(&good[..200]), "its shaders lump runs past the end of the file");
    assert_eq!(error(&[b"IBSP\x26", &good[5..]].concat()), "it is IBSP version 38, not 46");
    assert_eq!(error(&[&good[..20], &[71], &good[21..]].concat()), "its shaders lump ends inside a record");
}

#[test]
fn indexes_out_of_range_are_refused() {
    refused(|map| map.nodes[0].plane = 1, "node 0 names plane 1, of 1");
    refused(|map| map.nodes[0].children[1] = i32::MIN, "a node names leaf 2147483647, of 1");
    refused(|map| map.leaf_brushes[0] = 7, "leaf brush 0 names brush 7, of 1");
    refused(|map| map.brush_sides[5].shader = 1, "brush side 5 names shader 1, of 1");
    refused(
        |map| map.brushes[0].sides = Span { first: u32::MAX, count: 2 },
        "brush 0 names brush side 4294967296, of 6",
    );
    refused(|map| map.leaves[0].cluster = 1, "leaf 0 names cluster 1, of 1");
    refused(|map| map.leaves[0].area = 256, "leaf 0 is in area 256, and the limit is 256");
    refused(|map| map.visibility.clusters = 9, "its visibility lump is too short for 9 clusters");
    refused(
        |map| map.surfaces[0] = Surface { kind: SurfaceKind::PLANAR, indexes: (0..1).into(), ..map.surfaces[0] },
        "a triangle of surface 0 names a vertex that the surface does not have",
    );
}

#[test]
fn the_nodes_must_be_a_tree_of_bounded_depth() {
    refused(|map| map.nodes.clear(), "it has no nodes");
    refused(|map| map.nodes[0].children[0] = 0, "its nodes form a cycle, or share node 0");
    let chain = (1..2000).map(|next| Node { children: [-1, next], ..Node::zeroed() });
    refused(|map| map.nodes = chain.collect(), "its tree is over 1024 nodes deep");
}

#[test]
fn absurd_sizes_are_refused() {
    refused(|map| map.models = zeroed(257), "it has 257 models, and the limit is 256");
    refused(|map| map.surfaces[0].patch_size = [3, 5], "surface 0 cannot be a patch of 3 by 5 points");
    refused(|map| map.surfaces[0].patch_size = [4, 2], "surface 0 cannot be a patch of 4 by 2 points");
    refused(
        |map| (map.brush_sides, map.brushes) = (zeroed(3000), vec![Brush { sides: (0..3000).into(), shader: 0 }; 3000]),
        "its brush records name over 8388608 brush side records in all",
    );
}

#[test]
fn only_what_collides_must_be_finite() {
    refused(|map| map.planes[0].dist = f32::NAN, "plane 0 is not finite");
    refused(|map| map.models[0].maxs.z = f32::INFINITY, "the bounds of model 0 are not finite");
    refused(|map| map.vertices[8].position.x = 1e30, "a point of patch 0 is not finite, or is absurdly far away");
    let mut map = small_map();
    map.vertices[0].lightmap = [f32::NAN; 2];
    assert!(Bsp::parse(&map.to_bytes()).is_ok());
}
