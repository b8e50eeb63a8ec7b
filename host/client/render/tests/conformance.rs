//! Every map of Debian's OpenArena.

mod support;

use std::collections::HashSet;

use fragbox_assets::{Roots, SearchPath};
use fragbox_render::{Renderer, Settings};

/// For each map, the shaders that the stock client cannot load either.
const MISSING: &str = include_str!("missing-shaders.txt");

#[test]
fn every_map_draws_with_only_the_stock_clients_placeholders() {
    let files =
        SearchPath::scan(Roots { base: "/usr/lib/openarena".into(), games: vec!["baseoa".into()], ..Roots::default() });
    let maps = files.list("maps", ".bsp");
    assert_eq!(maps.len(), 85, "this needs Debian's openarena and openarena-oacmp1");
    let mut renderer = Renderer::offscreen([160, 120], Settings::default()).unwrap();
    let mut missing = String::new();
    for map in maps {
        renderer.reset(files.clone());
        let path = format!("maps/{map}");
        renderer.load_world(path.as_bytes()).unwrap();
        let place = support::spawn_point(&files, &path).unwrap();
        renderer.render_scene(&support::view(&renderer, place));
        let picture = renderer.capture().unwrap();
        assert!(picture.pixels().collect::<HashSet<_>>().len() > 50, "{map} is blank");
        missing.extend(renderer.take_warnings().iter().map(|warning| format!("{map}: {warning}\n")));
    }
    assert!(missing == MISSING, "these are missing:\n{missing}");
}
