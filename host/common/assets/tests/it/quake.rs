use bytemuck::Zeroable;
use fragbox_assets::QuakeBsp;
use fragbox_assets::bsp::quake::{ClipNode, Filling, Leaf, Lumps, Model, Node, Plane, QUAKE};

const SOLID: u16 = Filling::SOLID.0 as u16;

/// One node, one clip node, and `open` leaves besides the solid one.
fn small_map(open: usize) -> Lumps {
    let leaf = |filling| Leaf { filling, ..Leaf::zeroed() };
    Lumps {
        version: QUAKE,
        entities: b"{}".into(),
        planes: vec![Plane::zeroed()],
        nodes: vec![Node { children: [!1, !0], ..Node::zeroed() }],
        clip_nodes: vec![ClipNode { plane: 0, children: [SOLID; 2] }],
        leaves: [vec![leaf(Filling::SOLID)], vec![leaf(Filling::EMPTY); open]].concat(),
        models: vec![Model { leaf_count: open as u32, ..Model::zeroed() }],
        visibility: Vec::new(),
    }
}

#[track_caller]
fn refused(damage: impl FnOnce(&mut Lumps), message: &str) {
    let mut map = small_map(1);
    damage(&mut map);
    assert_eq!(QuakeBsp::parse(&map.to_bytes()).unwrap_err().to_string(), message);
}

/// Each leads to the next: on one side, or on both.
fn chain(length: u16, is_doubled: bool) -> Vec<ClipNode> {
    let link = |next| ClipNode { plane: 0, children: [next, if is_doubled { next } else { SOLID }] };
    (1..length).chain([SOLID]).map(link).collect()
}

#[test]
fn runs_of_zeros_in_the_visibility_are_unpacked_and_what_is_missing_is_seen() {
    let mut map = Lumps { visibility: vec![5, 0, 2, 0, 200, 9], ..small_map(24) };
    [map.leaves[2].sight, map.leaves[3].sight, map.leaves[4].sight] = [3, 5, -1];
    let rows = QuakeBsp::parse(&map.to_bytes()).unwrap().layout.visibility.rows.clone();
    assert_eq!(rows[..12], [5, 0, 0, 0, 0, 0, 9, 255, 255, 255, 255, 255]);
}

#[test]
fn indexes_out_of_range_are_refused() {
    refused(|map| map.models.clear(), "it has no world that starts at node 0");
    refused(|map| map.clip_nodes[0].plane = 1, "a node names plane 1, of 1");
    refused(|map| map.nodes[0].children[0] = !2, "a node names leaf 2, of 2");
    refused(|map| map.clip_nodes[0].children[0] = 7, "a hull names clip node 7, of 1");
    refused(|map| map.models[0].roots[2] = 1 << 20, "a model's hull 2 starts at node 1048576");
    refused(|map| map.leaves[1].filling = Filling(3), "leaf 1 is made of 3, which means nothing");
    refused(|map| map.planes[0].plane.dist = f32::NAN, "plane 0 is not finite");
}

#[test]
fn a_hull_may_share_nodes_but_every_walk_of_it_is_bounded() {
    assert!(QuakeBsp::parse(&Lumps { clip_nodes: chain(20, true), ..small_map(1) }.to_bytes()).is_ok());
    refused(|map| map.nodes[0].children[0] = 0, "the nodes of a hull form a cycle");
    refused(|map| map.clip_nodes[0].children[1] = 0, "the nodes of a hull form a cycle");
    refused(|map| map.clip_nodes = chain(60_000, false), "a hull is over 1024 nodes deep");
    refused(
        |map| map.clip_nodes = chain(1000, true),
        "a hull has over 1048576 nodes, counting each as often as it is shared",
    );
    refused(
        |map| (map.clip_nodes, map.models) = (chain(20, true), vec![map.models[0]; 2]),
        "a hull of model 1 has over 65536 nodes",
    );
    refused(|map| map.leaves = vec![map.leaves[0]; 70_000], "it has 70000 leaves, and the limit is 65535");
    refused(|map| map.models = vec![map.models[0]; 257], "it has 257 models, and the limit is 256");
}
