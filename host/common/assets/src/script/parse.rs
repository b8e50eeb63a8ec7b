//! Reads the body of one definition.

use glam::{Affine2, Vec2};

use super::words::{Words, number};
use super::*;

/// Reads from just after the opening brace.
pub(super) fn script(words: &mut Words) -> Result<Script, ScriptError> {
    let mut script = Script::default();
    loop {
        match words.next().ok_or(ScriptError::Unclosed)? {
            b"}" if script.stages.is_empty() && script.sky.is_none() && !script.bounds_fog => {
                return Err(ScriptError::Empty);
            }
            b"}" => return Ok(script),
            b"{" if script.stages.len() == MAX_STAGES => return Err(ScriptError::TooManyStages),
            b"{" => script.stages.extend(stage(words)?),
            keyword => directive(&mut script, &keyword.to_ascii_lowercase(), words),
        }
    }
}

fn directive(script: &mut Script, keyword: &[u8], words: &mut Words) {
    match keyword {
        b"cull" => {
            script.sides = match words.keyword().as_slice() {
                b"none" | b"twosided" | b"disable" => Sides::Both,
                b"back" | b"backside" | b"backsided" => Sides::Back,
                _ => Sides::Front,
            }
        }
        b"surfaceparm" => match words.keyword().as_slice() {
            b"fog" => script.bounds_fog = true,
            b"nodlight" | b"sky" => script.unlit = true,
            _ => {}
        },
        b"deformvertexes" if script.deforms.len() < MAX_DEFORMS => script.deforms.extend(deform(words)),
        b"nomipmaps" => script.no_mipmaps = true,
        b"polygonoffset" => script.polygon_offset = true,
        b"portal" => script.sort = Some(sort::PORTAL),
        b"sort" => script.sort = Some(place_in_order(&words.keyword())).filter(|&sort| sort != 0.0),
        b"fogparms" => script.fog = Some(Fog { colour: words.vector(), opaque_depth: words.number() }),
        b"skyparms" => {
            let box_name = words.path().filter(|name| name != "-");
            let cloud_height = Some(words.number()).filter(|&height| height != 0.0).unwrap_or(512.0);
            script.sky = Some(Sky { box_name, cloud_height });
        }
        _ => words.skip_arguments(),
    }
}

fn place_in_order(word: &[u8]) -> f32 {
    match word {
        b"portal" => sort::PORTAL,
        b"sky" => sort::SKY,
        b"opaque" => sort::OPAQUE,
        b"decal" => sort::DECAL,
        b"seethrough" => sort::SEE_THROUGH,
        b"banner" => sort::BANNER,
        b"underwater" => sort::UNDERWATER,
        b"additive" => sort::ADDITIVE,
        b"nearest" => sort::NEAREST,
        _ => number(word),
    }
}

fn deform(words: &mut Words) -> Option<Deform> {
    Some(match words.keyword().as_slice() {
        b"autosprite" => Deform::Sprite,
        b"autosprite2" => Deform::AxialSprite,
        b"bulge" => Deform::Bulge { width: words.number(), height: words.number(), speed: words.number() },
        b"move" => Deform::Move(words.vector(), wave(words)),
        b"normal" => Deform::Normals { amplitude: words.number(), frequency: words.number() },
        b"wave" => {
            let length = words.number();
            Deform::Wave { spread: if length == 0.0 { 100.0 } else { length.recip() }, wave: wave(words) }
        }
        _ => return None,
    })
}

/// What a stage has said so far, where silence has a meaning of its own.
#[derive(Default)]
struct Stated {
    map: Option<Map>,
    colour: Option<ColourGen>,
    coordinates: Option<Coordinates>,
}

/// `None` for a stage that has nothing to show.
fn stage(words: &mut Words) -> Result<Option<Stage>, ScriptError> {
    let (mut stage, mut stated) = (Stage::default(), Stated::default());
    loop {
        match words.next().ok_or(ScriptError::Unclosed)?.to_ascii_lowercase().as_slice() {
            b"}" => return Ok(with_defaults(stage, stated)),
            b"map" => stated.map = words.path().map(|path| map(path, false)),
            b"clampmap" => stated.map = words.path().map(|path| map(path, true)),
            b"animmap" => stated.map = animation(words),
            b"blendfunc" => stage.blend = blend(words),
            b"alphafunc" => stage.alpha_test = alpha_test(&words.keyword()),
            b"depthfunc" => stage.equal_depth = words.keyword() == b"equal",
            b"depthwrite" => stage.writes_depth = true,
            b"rgbgen" => {
                stated.colour = colour(words);
                if stated.colour == Some(ColourGen::Vertex) && stage.alpha == AlphaGen::Identity {
                    stage.alpha = AlphaGen::Vertex;
                }
            }
            b"alphagen" => stage.alpha = alpha(words),
            b"tcgen" | b"texgen" => stated.coordinates = coordinates(words),
            b"tcmod" if stage.mods.len() < MAX_TEXTURE_MODS => stage.mods.extend(texture_mod(words)),
            _ => words.skip_arguments(),
        }
    }
}

fn with_defaults(stage: Stage, stated: Stated) -> Option<Stage> {
    let map = stated.map?;
    let adds_light = matches!(stage.blend.source, Factor::One | Factor::SourceAlpha);
    let own_coordinates = if map == Map::Lightmap { Coordinates::Lightmap } else { Coordinates::Texture };
    Some(Stage {
        map,
        writes_depth: stage.writes_depth || stage.blend == Blend::REPLACE,
        colour: stated.colour.unwrap_or(if adds_light { ColourGen::IdentityLighting } else { ColourGen::Identity }),
        coordinates: stated.coordinates.unwrap_or(own_coordinates),
        ..stage
    })
}

fn map(path: String, clamped: bool) -> Map {
    match path.to_ascii_lowercase().as_str() {
        "$whiteimage" | "*white" => Map::White,
        "$lightmap" => Map::Lightmap,
        _ => Map::Images { paths: vec![path], rate: 0.0, clamped },
    }
}

fn animation(words: &mut Words) -> Option<Map> {
    let rate = words.number();
    let paths: Vec<_> = std::iter::from_fn(|| words.path()).take(MAX_STAGES).collect();
    (!paths.is_empty()).then_some(Map::Images { paths, rate, clamped: false })
}

fn blend(words: &mut Words) -> Blend {
    match words.keyword().as_slice() {
        b"add" => Blend::ADD,
        b"filter" => Blend::FILTER,
        b"blend" => Blend::ALPHA,
        source => {
            // Neither side may be scaled by its own colour; the stock client reads that as one.
            let source = match factor(source) {
                Factor::Source | Factor::OneMinusSource => Factor::One,
                source => source,
            };
            match words.argument().map(|word| factor(&word.to_ascii_lowercase())) {
                None => Blend::REPLACE,
                Some(Factor::Destination | Factor::OneMinusDestination) => Blend { source, destination: Factor::One },
                Some(destination) => Blend { source, destination },
            }
        }
    }
}

fn factor(word: &[u8]) -> Factor {
    match word {
        b"gl_zero" => Factor::Zero,
        b"gl_src_color" => Factor::Source,
        b"gl_one_minus_src_color" => Factor::OneMinusSource,
        b"gl_src_alpha" => Factor::SourceAlpha,
        b"gl_one_minus_src_alpha" => Factor::OneMinusSourceAlpha,
        b"gl_dst_color" => Factor::Destination,
        b"gl_one_minus_dst_color" => Factor::OneMinusDestination,
        b"gl_dst_alpha" => Factor::DestinationAlpha,
        b"gl_one_minus_dst_alpha" => Factor::OneMinusDestinationAlpha,
        _ => Factor::One,
    }
}

fn alpha_test(word: &[u8]) -> Option<AlphaTest> {
    match word {
        b"gt0" => Some(AlphaTest::AboveZero),
        b"lt128" => Some(AlphaTest::BelowHalf),
        b"ge128" => Some(AlphaTest::AtLeastHalf),
        _ => None,
    }
}

fn colour(words: &mut Words) -> Option<ColourGen> {
    Some(match words.keyword().as_slice() {
        b"identity" => ColourGen::Identity,
        b"identitylighting" => ColourGen::IdentityLighting,
        b"const" => ColourGen::Constant(words.vector()),
        b"wave" => ColourGen::Wave(wave(words)),
        b"entity" => ColourGen::Entity,
        b"oneminusentity" => ColourGen::OneMinusEntity,
        b"vertex" => ColourGen::Vertex,
        b"exactvertex" => ColourGen::ExactVertex,
        b"oneminusvertex" => ColourGen::OneMinusVertex,
        b"lightingdiffuse" => ColourGen::LightingDiffuse,
        _ => return None,
    })
}

fn alpha(words: &mut Words) -> AlphaGen {
    match words.keyword().as_slice() {
        b"const" => AlphaGen::Constant(words.number()),
        b"wave" => AlphaGen::Wave(wave(words)),
        b"entity" => AlphaGen::Entity,
        b"oneminusentity" => AlphaGen::OneMinusEntity,
        b"vertex" => AlphaGen::Vertex,
        b"oneminusvertex" => AlphaGen::OneMinusVertex,
        b"lightingspecular" => AlphaGen::LightingSpecular,
        b"portal" => AlphaGen::Portal(words.optional_number().unwrap_or(256.0)),
        _ => AlphaGen::Identity,
    }
}

fn coordinates(words: &mut Words) -> Option<Coordinates> {
    Some(match words.keyword().as_slice() {
        b"texture" | b"base" => Coordinates::Texture,
        b"lightmap" => Coordinates::Lightmap,
        b"environment" => Coordinates::Environment,
        b"vector" => Coordinates::Vector([words.vector(), words.vector()]),
        _ => return None,
    })
}

fn texture_mod(words: &mut Words) -> Option<TextureMod> {
    Some(match words.keyword().as_slice() {
        b"scale" => TextureMod::Transform(Affine2::from_scale(Vec2::from(words.numbers()))),
        b"transform" => TextureMod::Transform(Affine2::from_cols_array(&words.numbers())),
        b"scroll" => TextureMod::Scroll(words.numbers()),
        b"entitytranslate" => TextureMod::EntityScroll,
        b"rotate" => TextureMod::Rotate(words.number()),
        b"stretch" => TextureMod::Stretch(wave(words)),
        b"turb" => TextureMod::Turbulence(wave_of(Shape::Sine, words)),
        _ => return None,
    })
}

fn wave(words: &mut Words) -> Wave {
    let shape = match words.keyword().as_slice() {
        b"triangle" => Shape::Triangle,
        b"square" => Shape::Square,
        b"sawtooth" => Shape::Sawtooth,
        b"inversesawtooth" => Shape::InverseSawtooth,
        b"noise" => Shape::Noise,
        _ => Shape::Sine,
    };
    wave_of(shape, words)
}

fn wave_of(shape: Shape, words: &mut Words) -> Wave {
    let [base, amplitude, phase, frequency] = words.numbers();
    Wave { shape, base, amplitude, phase, frequency }
}
