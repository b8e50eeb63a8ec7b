use std::collections::HashMap;

use fragbox_abi::Contents;
use fragbox_assets::{Bsp, Roots, SearchPath, next_entity_token};
use fragbox_mapgen::{arena, arena_pk3};
use fragbox_world::{Map, Sweep};
use glam::Vec3;

use crate::move_player;

type Keys<'a> = HashMap<&'a str, &'a str>;

fn entities(map: &Map) -> Vec<Keys<'_>> {
    let next = |offset| next_entity_token(map.entity_text(), offset);
    let tokens = std::iter::successors(next(0), |&(_, offset)| next(offset));
    let tokens: Vec<_> =
        tokens.map(|(token, _)| str::from_utf8(token).unwrap()).filter(|&token| token != "{").collect();
    let blocks = tokens.split_inclusive(|&token| token == "}");
    blocks.map(|block| block.as_chunks().0.iter().map(|&[key, value]| (key, value)).collect()).collect()
}

fn origin(entity: &Keys) -> Vec3 {
    Vec3::from_slice(&entity["origin"].split(' ').map(|part| part.parse().unwrap()).collect::<Vec<_>>())
}

#[test]
fn it_has_what_every_mode_needs() {
    let map = Map::parse(&arena()).unwrap();
    let entities = entities(&map);
    let count = |class: &str| entities.iter().filter(|entity| entity["classname"] == class).count();
    assert!(count("info_player_deathmatch") >= 8);
    for weapon in ["shotgun", "grenadelauncher", "rocketlauncher", "lightning", "railgun", "plasmagun", "bfg"] {
        assert!(count(&format!("weapon_{weapon}")) > 0, "{weapon}");
    }
    for team in ["red", "blue"] {
        assert_eq!(["flag", "player", "spawn"].map(|part| count(&format!("team_CTF_{team}{part}"))), [1, 4, 6]);
    }
    for target in entities.iter().filter_map(|entity| entity.get("target")) {
        assert_eq!(entities.iter().filter(|entity| entity.get("targetname") == Some(target)).count(), 1, "{target}");
    }
}

#[test]
fn every_spawn_point_and_item_is_free_and_just_above_a_floor() {
    let map = Map::parse(&arena()).unwrap();
    let prefixes = ["info_player_deathmatch", "team_", "item_", "weapon_", "ammo_", "misc_teleporter_dest"];
    for entity in entities(&map).iter().filter(|keys| prefixes.iter().any(|start| keys["classname"].starts_with(start)))
    {
        let start = origin(entity) + Vec3::Z * 9.0;
        let fall = move_player(&map, start, start - Vec3::Z * 20.0);
        assert!(fall.start_solid == 0 && fall.fraction < 1.0 && fall.plane.normal == Vec3::Z, "{entity:?}");
    }
}

#[test]
fn a_jump_pad_lands_a_player_on_the_bridge() {
    const GRAVITY: f32 = 800.0;
    let map = Map::parse(&arena()).unwrap();
    let entities = entities(&map);
    for pad in entities.iter().filter(|entity| entity["classname"] == "trigger_push") {
        let bounds = map.bounds(map.model(pad["model"][1..].parse().unwrap()).unwrap());
        let apex = origin(entities.iter().find(|entity| entity.get("targetname") == pad.get("target")).unwrap());
        let rise = apex - bounds.centre();
        let climb = (2.0 * rise.z / GRAVITY).sqrt();
        for edge in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
            let start = (bounds.centre() + edge * 39.0).with_z(28.125);
            let place = |tick: u8| {
                let time = f32::from(tick) / 100.0;
                start + (rise / climb).with_z(GRAVITY * (climb - time / 2.0)) * time
            };
            let mut moves = (0..200).map(|tick| move_player(&map, place(tick), place(tick + 1)));
            let landing = moves.find(|trace| trace.fraction < 1.0).unwrap();
            assert_eq!((landing.plane.normal, landing.plane.dist), (Vec3::Z, 160.0), "from {start}");
        }
    }
}

#[test]
fn whatever_is_in_a_line_of_sight_is_in_the_pvs() {
    let map = Map::parse(&arena()).unwrap();
    let points: Vec<_> = entities(&map).iter().filter(|entity| entity.contains_key("origin")).map(origin).collect();
    for (&a, &b) in points.iter().flat_map(|a| points.iter().map(move |b| (a, b))) {
        assert!(map.in_pvs(a, b) || map.trace(&Sweep::ray(a, b, Contents::SOLID)).fraction < 1.0, "{a} to {b}");
    }
}

#[test]
fn the_pk3_is_always_the_same_and_holds_the_map_and_its_textures() {
    let (home, pk3) = (tempfile::tempdir().unwrap(), arena_pk3());
    assert_eq!(pk3, arena_pk3());
    std::fs::create_dir(home.path().join("baseq3")).unwrap();
    std::fs::write(home.path().join("baseq3/arena.pk3"), pk3).unwrap();
    let search = SearchPath::scan(Roots { home: home.path().into(), games: vec!["baseq3".into()], ..Roots::default() });
    let read = |name: &str| search.find(&name.parse().unwrap()).unwrap().read(1 << 20).unwrap();
    assert_eq!(read("maps/arena.bsp"), arena());
    let bsp = Bsp::parse(&arena()).unwrap();
    for surface in &bsp.surfaces {
        let name = str::from_utf8(&bsp.shaders[surface.shader as usize].name).unwrap().trim_end_matches('\0');
        assert_eq!(read(&format!("{name}.tga")).len(), 18 + 64 * 64 * 3);
    }
}
