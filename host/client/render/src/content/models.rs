//! Models and skins.

use std::collections::{HashMap, HashSet};
use std::f32::consts::TAU;
use std::sync::LazyLock;

use fragbox_abi::cgame::{Orientation, RefEntity, RenderFlags};
use fragbox_assets::bsp::Vertex;
use fragbox_assets::md3::{self, Md3};
use fragbox_assets::parse_skin;
use fragbox_assets::script::material_name;
use glam::{Vec2, Vec3, Vec3A};

use super::registry::Found;
use super::{Content, LoadError, MAX_NAMES, MaterialId, Usage, is_name, read, require};
use crate::draw_list::DrawList;

/// Of all model files together.
const MAX_BYTES: usize = 512 << 20;
const MAX_SKIN_SIZE: usize = 32 << 10;
const MAX_SKINS: usize = 4096;
const DETAIL_SUFFIXES: [&str; 3] = ["", "_1", "_2"];

type Circle = [Vec2; 256];

static CIRCLE: LazyLock<Circle> =
    LazyLock::new(|| std::array::from_fn(|step| Vec2::from_angle(step as f32 * TAU / 256.0)));

/// The unit vector that two bytes of a model or of the light grid stand for.
#[inline]
pub fn direction(angles: [u8; 2]) -> Vec3 {
    direction_on(&CIRCLE, angles).into()
}

#[inline]
fn direction_on(circle: &Circle, [from_up, around]: [u8; 2]) -> Vec3A {
    let (tilt, turn) = (circle[usize::from(from_up)], circle[usize::from(around)]);
    Vec3A::new(turn.x, turn.y, 1.0) * Vec3A::new(tilt.y, tilt.y, tilt.x)
}

pub enum Model {
    /// One of the map's, by number.
    Inline(usize),
    /// At least one level of detail, the finest first.
    Animated(Vec<Animated>),
}

pub struct Animated {
    /// Without its surfaces, which the parts hold.
    pub md3: Md3,
    pub parts: Vec<Part>,
}

pub struct Part {
    surface: md3::Surface,
    /// As skins spell it.
    name: String,
    materials: Vec<Found>,
}

/// The material for each part. With no name, it is for all.
type Skin = Vec<(String, Found)>;

/// A handle is an index plus one.
#[derive(Default)]
pub struct Models {
    all: Vec<Model>,
    known: HashMap<Vec<u8>, i32>,
    bytes: usize,
    skins: Vec<Skin>,
    known_skins: HashMap<Vec<u8>, i32>,
    /// Each model and skin that have been shown together.
    shown: HashSet<(i32, i32)>,
}

fn index_of(handle: i32) -> Option<usize> {
    usize::try_from(handle).ok()?.checked_sub(1)
}

impl Models {
    pub fn get(&self, handle: i32) -> Option<&Model> {
        self.all.get(index_of(handle)?)
    }

    /// The material that an entity's skin, or else the model itself, gives a part.
    pub fn material(&self, part: &Part, entity: &RefEntity) -> MaterialId {
        self.choice(part, entity).and_then(|found| found.as_ref().ok().copied()).unwrap_or_default()
    }

    fn choice<'a>(&'a self, part: &'a Part, entity: &RefEntity) -> Option<&'a Found> {
        match index_of(entity.skin).and_then(|at| self.skins.get(at)) {
            Some(skin) => skin.iter().find(|(name, _)| name.is_empty() || *name == part.name).map(|(_, found)| found),
            None => (entity.skin_number as usize).checked_rem(part.materials.len()).map(|at| &part.materials[at]),
        }
    }

    pub fn lerp_tag(&self, handle: i32, frames: [i32; 2], fraction: f32, name: &[u8]) -> Option<Orientation> {
        let Model::Animated(levels) = self.get(handle)? else { return None };
        let [from, to] = frames.map(|frame| levels[0].md3.tag(frame.max(0) as usize, name));
        let from = from?;
        let to = to?;
        Some(Orientation {
            origin: from.origin.lerp(to.origin, fraction),
            axis: [0, 1, 2].map(|axis| from.axis[axis].lerp(to.axis[axis], fraction).normalize_or_zero()),
        })
    }
}

impl Animated {
    /// An entity's frame and old frame. If the model lacks either, both are the first.
    pub fn frames(&self, entity: &RefEntity) -> [usize; 2] {
        let count = self.md3.frames.len();
        let wraps = entity.flags.contains(RenderFlags::WRAP_FRAMES);
        let frames =
            [entity.frame, entity.old_frame].map(|frame| if wraps { frame % count as i32 } else { frame } as usize);
        if frames.iter().all(|&frame| frame < count) { frames } else { [0; 2] }
    }
}

impl Part {
    /// Adds its triangles, posed between a frame and an old one.
    pub fn add_to(&self, list: &mut DrawList, frames: [usize; 2], back_lerp: f32) {
        let [new, old] = frames.map(|frame| self.surface.frame(frame));
        let is_still = frames[0] == frames[1] || back_lerp == 0.0;
        let circle = &*CIRCLE;
        let vertices = new.iter().zip(old).zip(&self.surface.texture).map(|((new, old), &texture)| {
            let mut position = Vec3A::from(new.position());
            let mut normal = direction_on(circle, new.normal);
            if !is_still {
                position = position.lerp(old.position().into(), back_lerp);
                normal = normal.lerp(direction_on(circle, old.normal), back_lerp).normalize_or_zero();
            }
            Vertex { position: position.into(), texture, lightmap: [0.0; 2], normal: normal.into(), colour: [255; 4] }
        });
        list.add(vertices, self.surface.triangles.as_flattened().iter().copied());
    }
}

impl Content {
    /// 0, after one warning, if it cannot be loaded. `inline_models` counts the map's.
    pub fn register_model(&mut self, path: &[u8], inline_models: usize) -> i32 {
        let key = path.to_ascii_lowercase();
        if let Some(&known) = self.models.known.get(&key) {
            return known;
        }
        if !is_name(path) || self.models.known.len() >= MAX_NAMES {
            return 0;
        }
        let path = String::from_utf8_lossy(path);
        let model = match path.strip_prefix('*').map(str::parse) {
            Some(Ok(number)) if number < inline_models => Ok(Model::Inline(number)),
            // Not remembered, since the map may be yet to come.
            Some(_) => return 0,
            None => self.load_levels(&material_name(&key)).map(Model::Animated),
        };
        let handle = self.keep(model, format_args!("model {path}"), |models| &mut models.all);
        self.models.known.insert(key, handle);
        handle
    }

    /// 0, after one warning, if it cannot be loaded. A name that is not a `.skin` file's is a shader for every part.
    pub fn register_skin(&mut self, path: &[u8]) -> i32 {
        let key = path.to_ascii_lowercase();
        if let Some(&known) = self.models.known_skins.get(&key) {
            return known;
        }
        if !is_name(path) || self.models.known_skins.len() >= MAX_SKINS {
            return 0;
        }
        let skin = if key.ends_with(b".skin") {
            self.load_skin(path)
        } else {
            Ok(vec![(String::new(), self.find_material(path, Usage::Model))])
        };
        let handle =
            self.keep(skin, format_args!("skin {}", String::from_utf8_lossy(path)), |models| &mut models.skins);
        self.models.known_skins.insert(key, handle);
        handle
    }

    /// Warns of the missing materials that an entity shows. Models and skins name many that are never drawn.
    pub fn note_use(&mut self, entity: &RefEntity) {
        let models = &mut self.models;
        if entity.shader != 0
            || models.get(entity.model).is_none()
            || models.shown.len() >= MAX_NAMES
            || !models.shown.insert((entity.model, entity.skin))
        {
            return;
        }
        let Some(Model::Animated(levels)) = models.get(entity.model) else { return };
        for part in levels.iter().flat_map(|level| &level.parts) {
            if let Some(Err(warning)) = models.choice(part, entity) {
                self.warnings.add(warning.to_string());
            }
        }
    }

    fn keep<T>(
        &mut self,
        loaded: Result<T, LoadError>,
        what: std::fmt::Arguments,
        list: fn(&mut Models) -> &mut Vec<T>,
    ) -> i32 {
        let Ok(loaded) = loaded.map_err(|why| self.warnings.add(format!("{what}: {why}"))) else { return 0 };
        let list = list(&mut self.models);
        list.push(loaded);
        list.len() as i32
    }

    fn load_skin(&mut self, path: &[u8]) -> Result<Skin, LoadError> {
        let pairs = parse_skin(&require(&self.files, path, MAX_SKIN_SIZE)?).into_iter();
        let skin: Skin = pairs.map(|(part, name)| (part, self.find_material(name.as_bytes(), Usage::Model))).collect();
        if skin.is_empty() { Err(LoadError::NoSurface) } else { Ok(skin) }
    }

    fn load_levels(&mut self, stem: &str) -> Result<Vec<Animated>, LoadError> {
        let mut levels = Vec::new();
        for suffix in DETAIL_SUFFIXES {
            let limit = Md3::MAX_FILE_SIZE.min(MAX_BYTES - self.models.bytes);
            let Some(file) = read(&self.files, format!("{stem}{suffix}.md3"), limit) else { continue };
            match file.and_then(|file| self.load_level(&file)) {
                Ok(level) => levels.push(level),
                Err(why) if levels.is_empty() => return Err(why),
                Err(why) => self.warnings.add(format!("model {stem}{suffix}.md3: {why}")),
            }
        }
        if levels.is_empty() { Err(LoadError::NoFile) } else { Ok(levels) }
    }

    fn load_level(&mut self, file: &[u8]) -> Result<Animated, LoadError> {
        let mut md3 = Md3::parse(file).map_err(LoadError::unreadable)?;
        self.models.bytes += file.len();
        let parts = std::mem::take(&mut md3.surfaces).into_iter().map(|surface| self.part(surface)).collect();
        Ok(Animated { md3, parts })
    }

    fn part(&mut self, surface: md3::Surface) -> Part {
        // Exporters number the parts of each level of detail, and skins leave the number out.
        let name = match surface.name.as_bytes() {
            [name @ .., b'_', _] if !name.is_empty() => name,
            name => name,
        };
        let name = String::from_utf8_lossy(name).to_ascii_lowercase();
        let materials = surface.shaders.iter().map(|shader| self.find_material(shader.as_bytes(), Usage::Model));
        Part { name, materials: materials.collect(), surface }
    }
}
