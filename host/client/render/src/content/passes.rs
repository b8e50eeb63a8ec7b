//! Folds a script's stages into as few passes as give the same picture.
//!
//! A software driver pays for every pass with a triangle's set-up, a depth test and a blend at each pixel.

use fragbox_assets::script::{
    AlphaGen, Blend, ColourGen, Coordinates, Deform, Factor, Script, Sides, Stage, TextureMod, sort,
};

use super::material::{Layer, Material, Pass};
use crate::pipeline::{DepthTest, Fade, LayerKey, MAX_LAYERS, Motion, Paint, PipelineKey, Pipelines, Source, Varying};

const BRIGHTEN: Blend = Blend { source: Factor::Destination, destination: Factor::One };
/// For a colour that is already weighted, and an alpha that says how much of the background stays.
const OVER: Blend = Blend { source: Factor::One, destination: Factor::SourceAlpha };

/// `None` if there is no room for its pipelines.
pub fn plan(
    script: Script,
    mut layers: Vec<Layer>,
    depth_test: DepthTest,
    pipelines: &mut Pipelines,
) -> Option<Material> {
    for layer in layers.iter_mut() {
        layer.stage.blend = without_screen_alpha(layer.stage.blend);
    }
    let first = layers.first().map(|layer| &layer.stage);
    let sort = place_in_order(&script, first);
    let is_blended = first.is_some_and(|first| first.blend != Blend::REPLACE);
    let mut motions = script.deforms.iter().filter_map(motion);
    let shape = PipelineKey {
        deforms: std::array::from_fn(|_| motions.next()),
        depth_test,
        two_sided: script.sides == Sides::Both || script.sky.is_some(),
        polygon_offset: script.polygon_offset,
        ..PipelineKey::default()
    };
    let mut material = Material {
        sort,
        is_solid: first.is_some_and(covers_all),
        follows_entity: layers.iter().any(|layer| follows_entity(&layer.stage)),
        ..Material::default()
    };
    while let Some(first) = layers.first() {
        let joined =
            layers[1..].iter().take(MAX_LAYERS - 1).take_while(|later| joins(&first.stage, &later.stage)).count();
        let layers: Vec<_> = layers.drain(..=joined).collect();
        material.passes.push(Pass { pipeline: pipelines.id(pass_key(&layers, is_blended, shape))?, layers });
    }
    let is_opaque = sort <= sort::OPAQUE;
    let over = PipelineKey { depth_test: if is_opaque { DepthTest::Equal } else { DepthTest::NoFurther }, ..shape };
    if is_opaque || script.bounds_fog {
        material.fog_pass = Some(pipelines.id(PipelineKey { paint: Paint::Fog, blend: Blend::ALPHA, ..over })?);
    }
    if is_opaque && !script.unlit {
        let light = PipelineKey { paint: Paint::Light, blend: BRIGHTEN, ..over };
        material.light_passes = Some([pipelines.id(light)?, pipelines.id(PipelineKey { blend: Blend::ADD, ..light })?]);
    }
    Some(Material { script, ..material })
}

/// The stock client's window has no alpha channel, so OpenGL reads it as 1.
fn without_screen_alpha(blend: Blend) -> Blend {
    let [source, destination] = [blend.source, blend.destination].map(|factor| match factor {
        Factor::DestinationAlpha => Factor::One,
        Factor::OneMinusDestinationAlpha => Factor::Zero,
        factor => factor,
    });
    Blend { source, destination }
}

fn place_in_order(script: &Script, first: Option<&Stage>) -> f32 {
    match (script.sort, first) {
        _ if script.sky.is_some() => sort::SKY,
        (_, None) => sort::FOG,
        (Some(stated), _) => stated,
        _ if script.polygon_offset => sort::DECAL,
        (_, Some(first)) if first.blend == Blend::REPLACE => sort::OPAQUE,
        (_, Some(first)) if first.writes_depth => sort::SEE_THROUGH,
        _ => sort::BLENDED,
    }
}

fn motion(deform: &Deform) -> Option<Motion> {
    match deform {
        Deform::Wave { wave, .. } => Some(Motion::Wave(wave.shape)),
        Deform::Bulge { .. } => Some(Motion::Bulge),
        Deform::Move(..) => Some(Motion::Move),
        Deform::Normals { .. } => Some(Motion::Normals),
        Deform::Sprite | Deform::AxialSprite => None,
    }
}

fn follows_entity(stage: &Stage) -> bool {
    matches!(stage.colour, ColourGen::Entity | ColourGen::OneMinusEntity)
        || matches!(stage.alpha, AlphaGen::Entity | AlphaGen::OneMinusEntity)
        || stage.mods.contains(&TextureMod::EntityScroll)
}

fn covers_all(stage: &Stage) -> bool {
    stage.blend == Blend::REPLACE && stage.alpha_test.is_none() && !stage.equal_depth
}

/// Whether it adds a colour of its own to some fraction of the background, the same in each channel.
fn is_veil(stage: &Stage) -> bool {
    let is_scalar =
        |factor| matches!(factor, Factor::Zero | Factor::One | Factor::SourceAlpha | Factor::OneMinusSourceAlpha);
    is_scalar(stage.blend.source)
        && is_scalar(stage.blend.destination)
        && stage.alpha_test.is_none()
        && !stage.writes_depth
}

/// Whether a later stage can be worked out in the pass that `first` begins.
fn joins(first: &Stage, later: &Stage) -> bool {
    if first.blend == Blend::REPLACE {
        covers_all(first) || later.equal_depth
    } else {
        is_veil(first) && is_veil(later) && first.equal_depth == later.equal_depth
    }
}

fn pass_key(layers: &[Layer], fades_in_fog: bool, shape: PipelineKey) -> PipelineKey {
    let first = &layers[0].stage;
    let is_translucent = layers.len() > 1 && first.blend != Blend::REPLACE;
    let mut keys: [_; MAX_LAYERS] =
        std::array::from_fn(|at| layers.get(at).map(|layer| layer_key(layer, fades_in_fog)));
    if let ([Some(first), ..], false) = (&mut keys, is_translucent) {
        first.blend = Blend::REPLACE;
    }
    PipelineKey {
        paint: Paint::Layers { layers: keys, is_translucent },
        blend: if is_translucent { OVER } else { first.blend },
        depth_test: if first.equal_depth { DepthTest::Equal } else { shape.depth_test },
        writes_depth: first.writes_depth,
        ..shape
    }
}

fn layer_key(Layer { stage, textures, .. }: &Layer, fades_in_fog: bool) -> LayerKey {
    let source = match stage.coordinates {
        Coordinates::Texture => Source::Texture,
        Coordinates::Lightmap => Source::Lightmap,
        Coordinates::Environment => Source::Environment,
        Coordinates::Vector(_) => Source::Position,
    };
    LayerKey {
        source: (!textures.is_empty()).then_some(source),
        is_turbulent: stage.mods.iter().any(|change| matches!(change, TextureMod::Turbulence(_))),
        colour: match stage.colour {
            ColourGen::Vertex | ColourGen::ExactVertex => Varying::Vertex,
            ColourGen::OneMinusVertex => Varying::OneMinusVertex,
            ColourGen::LightingDiffuse => Varying::Diffuse,
            _ => Varying::None,
        },
        alpha: match stage.alpha {
            AlphaGen::Vertex => Varying::Vertex,
            AlphaGen::OneMinusVertex => Varying::OneMinusVertex,
            AlphaGen::LightingSpecular => Varying::Specular,
            AlphaGen::Portal(_) => Varying::Distance,
            _ => Varying::None,
        },
        fade: if fades_in_fog { fade(stage.blend) } else { Fade::default() },
        blend: stage.blend,
        alpha_test: stage.alpha_test,
    }
}

fn fade(blend: Blend) -> Fade {
    match (blend.source, blend.destination) {
        (Factor::One, Factor::One) | (Factor::Zero, Factor::OneMinusSource) => Fade { colour: true, alpha: false },
        (Factor::SourceAlpha, Factor::OneMinusSourceAlpha) => Fade { colour: false, alpha: true },
        (Factor::One, Factor::OneMinusSourceAlpha) => Fade { colour: true, alpha: true },
        _ => Fade::default(),
    }
}

#[cfg(test)]
mod tests {
    use fragbox_assets::script::ScriptLibrary;

    use super::*;

    /// Stages are separated by `|`, and their lines by `;`.
    fn check(stages: &str, passes: &[usize], sort: f32) {
        let stages: Vec<_> =
            stages.split('|').map(|stage| format!("{{\nmap x\n{}\n}}", stage.replace(';', "\n"))).collect();
        let mut library = ScriptLibrary::default();
        assert!(library.add(format!("m {{ {} }}", stages.join(" ")).as_bytes()));
        let script = library.find("m").unwrap().unwrap();
        let layers = script.stages.iter().map(|stage| Layer { stage: stage.clone(), ..Layer::default() }).collect();
        let material = plan(script, layers, DepthTest::NoFurther, &mut Pipelines::default()).unwrap();
        assert_eq!(material.passes.iter().map(|pass| pass.layers.len()).collect::<Vec<_>>(), passes, "{stages:?}");
        assert_eq!(material.sort, sort, "{stages:?}");
    }

    #[test]
    fn stages_share_a_pass_only_where_the_picture_is_the_same() {
        check("|blendfunc filter|blendfunc add", &[3], sort::OPAQUE);
        check("|blendfunc add|blendfunc add|blendfunc add|blendfunc add|blendfunc blend", &[4, 2], sort::OPAQUE);
        check("alphafunc ge128|blendfunc filter;depthfunc equal", &[2], sort::OPAQUE);
        check("alphafunc ge128|blendfunc add", &[1, 1], sort::OPAQUE);
        check("blendfunc add|blendfunc blend", &[2], sort::BLENDED);
        check("blendfunc blend|blendfunc filter", &[1, 1], sort::BLENDED);
        check("blendfunc blend;depthwrite|blendfunc add", &[1, 1], sort::SEE_THROUGH);
    }
}
