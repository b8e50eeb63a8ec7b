//! Turns a material's name into a material.

use std::collections::{HashMap, HashSet};
use std::mem::take;
use std::rc::Rc;

use fragbox_assets::script::{AlphaGen, Blend, ColourGen, Coordinates, Map, Script, Sides, Stage, material_name};

use super::material::{Layer, Material, MaterialId};
use super::{Content, ImageId, LoadError, MAX_NAMES, Texture, is_name, passes};
use crate::draw_list::{DrawList, Uniforms};
use crate::pipeline::{DepthTest, MAX_LAYERS, PipelineId};

/// The endings of a sky box's pictures, towards +x, -x, +y, -y, +z and -z.
const SKY_FACES: [&str; 6] = ["rt", "lf", "bk", "ft", "up", "dn"];
/// Old scripts say how far the clouds reach in the place where a box is now named.
const NO_BOX: [&str; 2] = ["full", "half"];

/// What a material is for, which says how a bare image is lit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    Lightmapped,
    VertexLit,
    Model,
    Picture,
    SharpPicture,
}

impl Usage {
    const ALL: [Self; 5] = [Self::Lightmapped, Self::VertexLit, Self::Model, Self::Picture, Self::SharpPicture];

    fn is_picture(self) -> bool {
        matches!(self, Self::Picture | Self::SharpPicture)
    }
}

/// A material, or the warning for it.
pub(super) type Found = Result<MaterialId, Rc<str>>;

#[derive(Default)]
pub struct Materials {
    all: Vec<Material>,
    known: HashMap<(String, Usage), Found>,
    /// How many of them have been precompiled, and with what that the driver would compile for.
    precompiled: usize,
    variants: HashSet<(PipelineId, [Option<Texture>; MAX_LAYERS])>,
}

impl Materials {
    /// The placeholder, if the handle means nothing.
    pub fn of_handle(&self, handle: i32) -> MaterialId {
        let id = u16::try_from(handle).ok().filter(|&id| usize::from(id) < self.all.len());
        id.map_or(MaterialId::PLACEHOLDER, MaterialId)
    }

    /// What is drawn for it.
    pub fn get(&self, id: MaterialId) -> &Material {
        let own = &self.all[usize::from(id.0)];
        own.remapped.map_or(own, |other| &self.all[usize::from(other.0)])
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// Draws nothing with each new material, so that drivers that compile at the first draw do so while loading.
    pub fn precompile(&mut self, list: &mut DrawList, has_fog: bool) {
        for material in &self.all[self.precompiled..] {
            let own = material.passes.iter().map(|pass| (pass.pipeline, pass.textures(0.0)));
            let fog = if has_fog { material.fog_pass } else { None };
            let overlays = [fog, material.light_passes.map(|passes| passes[0])];
            let overlays = overlays.into_iter().flatten().chain([PipelineId::CLEAR_DEPTH, PipelineId::FLASH]);
            let ripple = (PipelineId::RIPPLE, [Some(Texture::plain(ImageId::ASIDE)), None, None, None]);
            for (pipeline, textures) in
                own.chain(overlays.map(|pipeline| (pipeline, [None; MAX_LAYERS]))).chain([ripple])
            {
                let samplers = textures.map(|texture| Some(Texture { image: ImageId::PLACEHOLDER, ..texture? }));
                if self.variants.insert((pipeline, samplers)) {
                    list.draw(pipeline, textures, &DrawList::nothing(), &Uniforms::default());
                }
            }
        }
        self.precompiled = self.all.len();
    }
}

impl Content {
    pub(super) fn add_built_in_materials(&mut self) {
        let placeholder = Layer { stage: opaque(Map::White), textures: vec![Texture::PLACEHOLDER], rate: 0.0 };
        let glow = Layer {
            stage: Stage { blend: Blend::ADD, colour: ColourGen::ExactVertex, ..Stage::default() },
            ..Layer::default()
        };
        for (layer, sides) in [(placeholder, Sides::Front), (glow, Sides::Both)] {
            let added = self.add(Script { sides, ..Script::default() }, vec![layer], DepthTest::NoFurther);
            added.expect("there is room for the first two materials");
        }
    }

    /// The placeholder, after one warning, if it cannot be made.
    pub fn register_material(&mut self, name: &[u8], usage: Usage) -> MaterialId {
        self.find_material(name, usage).map_err(|warning| self.warnings.add(warning.to_string())).unwrap_or_default()
    }

    pub(super) fn find_material(&mut self, name: &[u8], usage: Usage) -> Found {
        if !is_name(name) {
            return Ok(MaterialId::PLACEHOLDER);
        }
        let key = (material_name(name), usage);
        if let Some(known) = self.materials.known.get(&key) {
            return known.clone();
        }
        if self.materials.known.len() >= MAX_NAMES {
            return Err(format!("there are over {MAX_NAMES} shaders, and the rest are placeholders").into());
        }
        let made = match self.scripts.find(&key.0) {
            Some(Ok(script)) => self.add_script(script, usage, DepthTest::NoFurther),
            Some(Err(error)) => Err(LoadError::unreadable(error)),
            None => {
                let depth_test = if usage.is_picture() { DepthTest::Always } else { DepthTest::NoFurther };
                self.add_script(bare_image(&String::from_utf8_lossy(name), usage), usage, depth_test)
            }
        };
        let found = made.map_err(|why| format!("shader {}: {why}", key.0).into());
        self.materials.known.insert(key, found.clone());
        found
    }

    /// Has one material drawn in place of another, or of itself again.
    pub fn remap(&mut self, old: &[u8], new: &[u8], time_offset: f32) {
        let is_known = Usage::ALL.map(|usage| self.materials.known.contains_key(&(material_name(old), usage)));
        for (usage, known) in Usage::ALL.into_iter().zip(is_known) {
            if !known && (is_known.contains(&true) || usage != Usage::Lightmapped) {
                continue;
            }
            let [old, new] = [old, new].map(|name| self.register_material(name, usage));
            if old != MaterialId::PLACEHOLDER && new != MaterialId::PLACEHOLDER {
                self.materials.all[usize::from(old.0)].remapped = Some(new);
                self.materials.all[usize::from(new.0)].time_offset = time_offset;
            }
        }
    }

    fn add_script(&mut self, mut script: Script, usage: Usage, depth_test: DepthTest) -> Result<MaterialId, LoadError> {
        let has_mipmaps = !script.no_mipmaps;
        let layers = take(&mut script.stages).into_iter().map(|stage| self.layer(stage, usage, has_mipmaps));
        let layers = layers.collect::<Result<_, _>>()?;
        let box_name =
            script.sky.as_ref().and_then(|sky| sky.box_name.as_deref()).filter(|name| !NO_BOX.contains(name));
        let sky_box = box_name.and_then(|name| self.sky_box(name));
        let id = self.add(script, layers, depth_test)?;
        self.materials.all[usize::from(id.0)].sky_box = sky_box;
        Ok(id)
    }

    /// A box that lacks its first face is left out, as in the stock client.
    fn sky_box(&mut self, name: &str) -> Option<[MaterialId; 6]> {
        Some(SKY_FACES.map(|face| self.sky_face(name, face))).filter(|faces| faces[0] != MaterialId::PLACEHOLDER)
    }

    fn sky_face(&mut self, name: &str, face: &str) -> MaterialId {
        let stage = opaque(Map::Images { paths: vec![format!("{name}_{face}.tga")], rate: 0.0, clamped: true });
        let script = Script { stages: vec![stage], sides: Sides::Both, unlit: true, ..Script::default() };
        let face = self.add_script(script, Usage::Model, DepthTest::NoFurther);
        face.map_err(|_| self.warnings.add(format!("sky box {name}: a face is missing or unreadable")))
            .unwrap_or_default()
    }

    fn layer(&mut self, mut stage: Stage, usage: Usage, has_mipmaps: bool) -> Result<Layer, LoadError> {
        let (textures, rate) = match take(&mut stage.map) {
            Map::Lightmap if usage == Usage::Lightmapped => (vec![Texture::plain(ImageId::LIGHTMAPS)], 0.0),
            Map::Lightmap | Map::White => (Vec::new(), 0.0),
            Map::Images { paths, rate, clamped } => {
                let images = paths.iter().map(|path| self.images.load(&self.files, path, has_mipmaps));
                let textures = images.map(|image| Ok(Texture { image: image?, is_clamped: clamped, has_mipmaps }));
                (textures.collect::<Result<_, LoadError>>()?, rate)
            }
        };
        Ok(Layer { stage, textures, rate })
    }

    fn add(&mut self, script: Script, layers: Vec<Layer>, depth_test: DepthTest) -> Result<MaterialId, LoadError> {
        let id = u16::try_from(self.materials.all.len()).map_err(|_| LoadError::TooManyMaterials)?;
        let material =
            passes::plan(script, layers, depth_test, &mut self.pipelines).ok_or(LoadError::TooManyPipelines)?;
        self.materials.all.push(Material { identity_light: self.identity_light, ..material });
        Ok(MaterialId(id))
    }
}

fn opaque(map: Map) -> Stage {
    Stage { map, writes_depth: true, ..Stage::default() }
}

/// The script that an image without one is taken to have.
fn bare_image(path: &str, usage: Usage) -> Script {
    let is_sharp = usage == Usage::SharpPicture;
    let map = match path {
        "white" | "*white" => Map::White,
        _ => Map::Images { paths: vec![path.into()], rate: 0.0, clamped: is_sharp },
    };
    let stages = match usage {
        Usage::Lightmapped => vec![
            Stage { coordinates: Coordinates::Lightmap, colour: ColourGen::Identity, ..opaque(Map::Lightmap) },
            Stage { map, blend: Blend::FILTER, colour: ColourGen::Identity, ..Stage::default() },
        ],
        Usage::VertexLit => vec![Stage { colour: ColourGen::ExactVertex, ..opaque(map) }],
        Usage::Model => vec![Stage { colour: ColourGen::LightingDiffuse, ..opaque(map) }],
        Usage::Picture | Usage::SharpPicture => {
            vec![Stage {
                map,
                blend: Blend::ALPHA,
                colour: ColourGen::Vertex,
                alpha: AlphaGen::Vertex,
                ..Stage::default()
            }]
        }
    };
    Script { stages, no_mipmaps: is_sharp, ..Script::default() }
}
