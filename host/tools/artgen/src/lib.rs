//! Makes the textures, font and models that the client uses when there is no game data.
//!
//! They are ordinary files under the paths that baseq3 uses, so a cgame needs no special case for them. A mod can
//! make art of its own with the same tools: start at [`Art::for_mod`].
#![warn(missing_docs)]

mod arena;
mod effects;
mod figure;
mod font;
mod hud;
mod items;
mod mesh;
mod picture;
mod player;
mod sound;
mod weapons;

use std::fmt::Write;
use std::sync::{Arc, LazyLock};

pub use figure::{Figure, Part};
use fragbox_assets::{GamePath, SearchPath};
pub use glam::{Affine3A, Vec2, Vec3};
pub use mesh::{Finish, Mesh};
pub use picture::{Colour, Picture};
pub use sound::{hiss, tone};

/// Every game has this picture, so its absence means that there is no game data.
const FONT: &str = "gfx/2d/bigchars";

type Files = Vec<(String, Arc<[u8]>)>;

// They take a tenth of a second to make, and a client asks for them several times on its way into each level.
static ARENA_ALONE: LazyLock<Files> = LazyLock::new(|| make(&[arena::add]));
static EVERYTHING: LazyLock<Files> = LazyLock::new(|| {
    make(&[arena::add, font::add, hud::add, effects::add, mesh::add, weapons::add, items::add, player::add])
});

/// Adds the built-in arena's textures and, if there is no game data, everything else that a match shows.
pub fn add_to(files: SearchPath) -> SearchPath {
    let path = |text: &str| GamePath::new(text).expect("our own paths are well formed");
    let has_game_data =
        ["tga", "png", "jpg"].iter().any(|format| files.find(&path(&format!("{FONT}.{format}"))).is_some());
    let made = if has_game_data { &*ARENA_ALONE } else { &*EVERYTHING };
    made.iter().fold(files, |files, (name, bytes)| files.with_file(path(name), Arc::clone(bytes)))
}

fn make(parts: &[fn(&mut Art)]) -> Files {
    let mut art = Art::default();
    for add in parts.iter() {
        add(&mut art);
    }
    art.into_files("fragbox").into_iter().map(|(name, bytes)| (name, bytes.into())).collect()
}

/// The files made so far. A name is a path in the game's folder, without its extension.
#[derive(Default)]
pub struct Art {
    files: Vec<(String, Vec<u8>)>,
    script: String,
}

impl Art {
    /// With only what every model needs, which a client that has real game data lacks.
    pub fn for_mod() -> Self {
        let mut art = Self::default();
        mesh::add(&mut art);
        art
    }

    /// Every file with its path. The shaders are in `scripts/NAME.shader`.
    pub fn into_files(mut self, name: &str) -> Vec<(String, Vec<u8>)> {
        self.files.push((format!("scripts/{name}.shader"), self.script.into_bytes()));
        self.files
    }

    /// A picture for the HUD that may also be a sprite in the world, where walls must hide it.
    pub fn icon(&mut self, name: &str, picture: &Picture) {
        self.picture(name, picture);
        self.shader(name, &format!("{{ clampMap {name}; blendFunc blend; rgbGen vertex }}"));
    }

    fn file(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.files.push((path.into(), bytes.into()));
    }

    fn picture(&mut self, name: &str, picture: &Picture) {
        self.file(format!("{name}.tga"), picture.to_tga());
    }

    /// Defines a shader. A semicolon stands for a line's end.
    fn shader(&mut self, name: &str, body: &str) {
        writeln!(self.script, "{name}\n{{\n{}\n}}", body.replace(';', "\n")).expect("a string takes any write");
    }
}

#[cfg(test)]
mod tests {
    use fragbox_assets::md3::Md3;
    use fragbox_assets::script::{Map, ScriptLibrary};

    use super::*;

    fn read(files: &SearchPath, path: &str) -> Option<Vec<u8>> {
        Some(files.find(&GamePath::new(path).unwrap())?.read(1 << 24).unwrap())
    }

    #[test]
    fn a_weapon_parses_and_its_materials_lead_to_pictures() {
        let files = add_to(SearchPath::default());
        let (scripts, problems) = ScriptLibrary::load(&files);
        assert_eq!(problems, [""; 0]);
        let model = Md3::parse(&read(&files, "models/weapons2/railgun/railgun.md3").unwrap()).unwrap();
        assert!(model.tag(0, b"tag_flash").unwrap().origin.x > 10.0);
        assert_eq!(model.surfaces.len(), 2);
        for surface in &model.surfaces {
            let script = scripts.find(str::from_utf8(surface.shaders[0].as_bytes()).unwrap()).unwrap().unwrap();
            let Map::Images { paths, .. } = &script.stages[0].map else { panic!("{script:?}") };
            assert!(read(&files, &format!("{}.tga", paths[0])).is_some(), "{paths:?}");
        }
    }

    #[test]
    fn a_large_model_is_cut_into_surfaces_that_a_stock_client_takes() {
        let mut mesh = Mesh::default();
        for index in 0..9 {
            mesh.ball([index as f32, 0.0, 0.0], 1.0);
        }
        let mut art = Art::default();
        art.model("beads", &mesh);
        let model = Md3::parse(&art.files[0].1).unwrap();
        let corners: Vec<_> = model.surfaces.iter().map(|surface| surface.texture.len()).collect();
        assert_eq!(corners, [996, 996, 9 * 240 - 2 * 996]);
    }

    #[test]
    fn with_game_data_only_the_arena_is_dressed() {
        let files = add_to(SearchPath::default().with_file(GamePath::new("gfx/2d/bigchars.tga").unwrap(), [0]));
        assert_eq!(read(&files, "models/players/sarge/head.md3"), None);
        let (scripts, _) = ScriptLibrary::load(&files);
        assert!(scripts.find("textures/fragbox/wall").is_some() && scripts.find("smokepuff").is_none());
    }
}
