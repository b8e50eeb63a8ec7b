//! Small frames whose pixels can be worked out. They need an adapter, such as Mesa's software one, and no game data.

mod content;
mod scenes;
#[path = "../support/mod.rs"]
mod support;

use fragbox_assets::{GamePath, SearchPath};
use fragbox_mapgen::{Brush, MapBuilder, Material};
use fragbox_render::{Renderer, Settings};

const SIZE: u32 = 64;
/// In the middle of the room, facing the east wall, which is 256 away.
const EAST: [f32; 5] = [0.0, 0.0, 128.0, 0.0, 0.0];

const SCRIPT: &str = "
    textures/fragbox/wall { { map $whiteimage\n rgbGen const ( .2 .2 .2 ) } }
    textures/fragbox/floor { { map $whiteimage\n rgbGen const ( .2 .2 .2 ) } }
    textures/fragbox/mirror { portal\n { map $whiteimage\n blendFunc filter\n depthWrite } }
    textures/fragbox/mist { surfaceParm fog\n fogParms ( 1 0 0 ) 1024 }
    textures/fragbox/torch { { map $whiteimage\n rgbGen lightingDiffuse } }
    solid { { map $whiteimage\n rgbGen vertex } }
    veil { { map $whiteimage\n blendFunc blend\n rgbGen vertex } }
    other_veil { { map $whiteimage\n blendFunc blend\n rgbGen vertex } }";

fn room() -> MapBuilder {
    let mut map = MapBuilder::new();
    map.room([-256, -256, 0], [256, 256, 256]);
    map
}

/// A panel of some material just before the east wall.
fn room_with(material: Material) -> Vec<u8> {
    let mut map = room();
    map.add(Brush::block([240, -96, 32], [256, 96, 224]).of(material));
    map.build()
}

/// A renderer with a map loaded, and with some files beside the generated art.
fn renderer_with(settings: Settings, map: Vec<u8>, files: &[(&str, &[u8])]) -> Renderer {
    let files = [("scripts/tests.shader", SCRIPT.as_bytes())].into_iter().chain(files.iter().copied());
    let files =
        files.fold(SearchPath::default(), |files, (path, bytes)| files.with_file(GamePath::new(path).unwrap(), bytes));
    let mut renderer = Renderer::offscreen([SIZE; 2], settings).unwrap();
    renderer.reset(support::with_art(files, map));
    renderer.load_world(b"maps/arena.bsp").unwrap();
    renderer
}

fn renderer(map: Vec<u8>) -> Renderer {
    renderer_with(Settings::default(), map, &[])
}

/// Finishes the frame, checks pixels at x and y, and begins the next.
#[track_caller]
fn check(renderer: &mut Renderer, expected: &[((u32, u32), [u8; 3])]) {
    let picture = renderer.capture().unwrap();
    for &(at, colour) in expected {
        let is_close = picture[at].0.into_iter().zip(colour).all(|(drawn, expected)| drawn.abs_diff(expected) <= 2);
        assert!(is_close, "{at:?} is {:?}, not {colour:?}", picture[at].0);
    }
    renderer.begin_frame(0);
}
