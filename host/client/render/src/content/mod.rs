//! Everything that is registered: images, materials, models and skins.

mod error;
mod font;
mod images;
mod material;
mod models;
mod passes;
mod registry;

use std::collections::HashSet;

pub use error::LoadError;
use fragbox_assets::script::ScriptLibrary;
use fragbox_assets::{GamePath, SearchPath};
pub use images::{ImageId, Images, Texture, Upload};
pub use material::{Material, MaterialId, Moment};
pub use models::{Model, Models, direction};
pub use registry::{Materials, Usage};

use crate::pipeline::Pipelines;

/// The most names of one kind that are remembered, whether or not their files exist.
const MAX_NAMES: usize = 1 << 14;
/// The longest name. The stock client stops at 63 bytes.
const MAX_NAME_LENGTH: usize = 255;
const MAX_WARNINGS: usize = 1024;

pub struct Content {
    pub files: SearchPath,
    scripts: ScriptLibrary,
    pub images: Images,
    pub pipelines: Pipelines,
    pub materials: Materials,
    pub models: Models,
    pub warnings: Warnings,
    /// What full light is drawn as. Under 1, it leaves room for brighter things.
    pub identity_light: f32,
}

impl Content {
    pub fn new(files: SearchPath, overbright: bool) -> Self {
        let (scripts, problems) = ScriptLibrary::load(&files);
        let mut content = Self {
            files,
            scripts,
            images: Images::default(),
            pipelines: Pipelines::default(),
            materials: Materials::default(),
            models: Models::default(),
            warnings: Warnings::default(),
            identity_light: if overbright { 0.5 } else { 1.0 },
        };
        for problem in problems {
            content.warnings.add(problem);
        }
        content.add_built_in_materials();
        content
    }
}

/// Says each thing once.
#[derive(Default)]
pub struct Warnings {
    said: HashSet<String>,
    pub fresh: Vec<String>,
}

impl Warnings {
    pub fn add(&mut self, text: String) {
        if self.said.len() < MAX_WARNINGS && self.said.insert(text.clone()) {
            self.fresh.push(text);
        }
    }
}

/// A file's bytes; `None` if there is no such file.
pub fn read(files: &SearchPath, path: impl AsRef<[u8]>, limit: usize) -> Option<Result<Vec<u8>, LoadError>> {
    Some(files.find(&GamePath::new(path).ok()?)?.read(limit).map_err(LoadError::unreadable))
}

/// As [`read`], where a missing file is an error like any other.
pub fn require(files: &SearchPath, path: impl AsRef<[u8]>, limit: usize) -> Result<Vec<u8>, LoadError> {
    read(files, path, limit).unwrap_or_else(|| Err(LoadError::NoFile))
}

fn is_name(name: &[u8]) -> bool {
    (1..=MAX_NAME_LENGTH).contains(&name.len())
}
