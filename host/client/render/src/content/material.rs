//! A script made ready to draw.

use std::f64::consts::TAU;

use fragbox_assets::script::{AlphaGen, ColourGen, Coordinates, Deform, Script, Stage, TextureMod, Wave};
use glam::{Affine2, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::Texture;
use crate::draw_list::{DrawList, LayerUniforms, Mesh, Uniforms};
use crate::pipeline::{MAX_LAYERS, PipelineId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MaterialId(pub u16);

impl MaterialId {
    pub const PLACEHOLDER: Self = Self(0);
    /// The vertices' own colours, added to what is there.
    pub const GLOW: Self = Self(1);

    pub fn handle(self) -> i32 {
        self.0.into()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Material {
    /// Without its stages, which the passes hold.
    pub script: Script,
    pub passes: Vec<Pass>,
    pub sort: f32,
    /// Lays fog over it.
    pub fog_pass: Option<PipelineId>,
    /// Lay an ordinary and an additive light over it.
    pub light_passes: Option<[PipelineId; 2]>,
    /// The faces of its sky's box, towards +x, -x, +y, -y, +z and -z.
    pub sky_box: Option<[MaterialId; 6]>,
    /// It looks different for entities of different colours or scrolls.
    pub follows_entity: bool,
    /// Nothing shows through its first stage.
    pub is_solid: bool,
    /// What is drawn in its place.
    pub remapped: Option<MaterialId>,
    /// When its clock starts, in seconds.
    pub time_offset: f32,
    pub identity_light: f32,
}

/// Stages that are drawn at once.
#[derive(Clone, Debug)]
pub struct Pass {
    pub pipeline: PipelineId,
    pub layers: Vec<Layer>,
}

#[derive(Clone, Debug, Default)]
pub struct Layer {
    pub stage: Stage,
    /// None for plain white, and several for an animation.
    pub textures: Vec<Texture>,
    /// Textures a second.
    pub rate: f32,
}

/// What a material's look depends on, other than the vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moment {
    pub seconds: f64,
    pub entity_colour: [u8; 4],
    pub entity_scroll: [f32; 2],
}

impl Material {
    /// The deform that turns its quads to the viewer, if it has one.
    pub fn turning(&self) -> Option<Deform> {
        self.script.deforms.iter().copied().find(|deform| matches!(deform, Deform::Sprite | Deform::AxialSprite))
    }

    /// From how far away a portal shows its camera's view.
    pub fn portal_range(&self) -> f32 {
        let mut alphas = self.passes.iter().flat_map(|pass| &pass.layers).map(|layer| layer.stage.alpha);
        alphas.find_map(|alpha| if let AlphaGen::Portal(range) = alpha { Some(range) } else { None }).unwrap_or(0.0)
    }

    /// Draws every pass. The deforms stay in `uniforms`, for what is laid over it.
    pub fn draw(&self, list: &mut DrawList, mesh: &Mesh, uniforms: &mut Uniforms, moment: Moment) {
        let moment = Moment { seconds: moment.seconds - f64::from(self.time_offset), ..moment };
        let deforms = self.script.deforms.iter().filter_map(|deform| deform_numbers(deform, moment.seconds));
        for (to, numbers) in uniforms.deforms.iter_mut().zip(deforms) {
            *to = numbers;
        }
        for pass in &self.passes {
            for (to, Layer { stage, .. }) in uniforms.layers.iter_mut().zip(&pass.layers) {
                *to = LayerUniforms { tint: self.tint(stage, moment), ..mapping(stage, moment) };
            }
            list.draw(pass.pipeline, pass.textures(moment.seconds), mesh, uniforms);
        }
    }

    fn tint(&self, stage: &Stage, moment: Moment) -> Vec4 {
        let entity = Vec4::from(moment.entity_colour.map(f32::from)) / 255.0;
        let colour = match stage.colour {
            ColourGen::Identity | ColourGen::ExactVertex | ColourGen::LightingDiffuse => Vec3::ONE,
            ColourGen::IdentityLighting | ColourGen::Vertex | ColourGen::OneMinusVertex => {
                Vec3::splat(self.identity_light)
            }
            ColourGen::Constant(colour) => colour,
            ColourGen::Wave(wave) => Vec3::splat(wave.at(moment.seconds) * self.identity_light),
            ColourGen::Entity => entity.xyz(),
            ColourGen::OneMinusEntity => 1.0 - entity.xyz(),
        };
        let alpha = match stage.alpha {
            AlphaGen::Identity | AlphaGen::Vertex | AlphaGen::OneMinusVertex | AlphaGen::LightingSpecular => 1.0,
            AlphaGen::Constant(alpha) => alpha,
            AlphaGen::Wave(wave) => wave.at(moment.seconds),
            AlphaGen::Entity => entity.w,
            AlphaGen::OneMinusEntity => 1.0 - entity.w,
            AlphaGen::Portal(range) => range.recip(),
        };
        colour.extend(alpha).max(Vec4::ZERO).min(Vec4::ONE)
    }
}

impl Pass {
    pub fn textures(&self, seconds: f64) -> [Option<Texture>; MAX_LAYERS] {
        let mut shown = self.layers.iter().filter_map(|layer| {
            let turn = (seconds * f64::from(layer.rate)) as usize;
            Some(layer.textures[turn.checked_rem(layer.textures.len())?])
        });
        std::array::from_fn(|_| shown.next())
    }
}

fn deform_numbers(deform: &Deform, seconds: f64) -> Option<Vec4> {
    Some(match *deform {
        Deform::Wave { wave, .. } if wave.frequency == 0.0 => Vec4::new(wave.at(seconds), 0.0, 0.0, 0.0),
        Deform::Wave { spread, wave } => Vec4::new(wave.base, wave.amplitude, wave.progress(seconds) as f32, spread),
        Deform::Bulge { width, height, speed } => {
            Vec4::new(width, height, (seconds * f64::from(speed) % TAU) as f32, 0.0)
        }
        Deform::Move(along, wave) => (along * wave.at(seconds)).extend(0.0),
        Deform::Normals { amplitude, frequency } => Vec4::new(
            amplitude,
            Wave { frequency: frequency / 2.0, ..Wave::default() }.progress(seconds) as f32,
            0.0,
            0.0,
        ),
        Deform::Sprite | Deform::AxialSprite => return None,
    })
}

/// Folds a stage's `tcGen` and `tcMod`s into one matrix, or with turbulence, one on each side of it.
fn mapping(stage: &Stage, Moment { seconds, entity_scroll, .. }: Moment) -> LayerUniforms {
    let about_middle =
        |change| Affine2::from_translation(Vec2::splat(0.5)) * change * Affine2::from_translation(Vec2::splat(-0.5));
    let scroll = |speed: [f32; 2]| {
        Affine2::from_translation(speed.map(|speed| (f64::from(speed) * seconds).rem_euclid(1.0) as f32).into())
    };
    let mut matrices = [Affine2::IDENTITY; 2];
    let mut turbulence = None;
    for &texture_mod in &stage.mods {
        let change = match texture_mod {
            TextureMod::Transform(change) => change,
            TextureMod::Scroll(speed) => scroll(speed),
            TextureMod::EntityScroll => scroll(entity_scroll),
            TextureMod::Rotate(speed) => {
                about_middle(Affine2::from_angle((f64::from(-speed) * seconds % 360.0).to_radians() as f32))
            }
            TextureMod::Stretch(wave) => about_middle(Affine2::from_scale(Vec2::splat(wave.at(seconds).recip()))),
            TextureMod::Turbulence(wave) => {
                turbulence = turbulence.or(Some([wave.amplitude, wave.progress(seconds) as f32]));
                continue;
            }
        };
        let matrix = &mut matrices[usize::from(turbulence.is_some())];
        *matrix = change * *matrix;
    }
    let [s, t] = if let Coordinates::Vector(axes) = stage.coordinates { axes } else { [Vec3::X, Vec3::Y] };
    let row = |matrix: Affine2, row: usize| Vec3::new(matrix.x_axis[row], matrix.y_axis[row], matrix.translation[row]);
    LayerUniforms {
        coordinates: [0, 1].map(|at| row(matrices[0], at)).map(|row| (s * row.x + t * row.y).extend(row.z)),
        turbulence: [0, 1].map(|at| row(matrices[1], at).extend(turbulence.unwrap_or_default()[at])),
        tint: Vec4::ONE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mapped(mods: Vec<TextureMod>, seconds: f64, point: Vec2) -> Vec2 {
        let rows = mapping(&Stage { mods, ..Stage::default() }, Moment { seconds, ..Moment::default() }).coordinates;
        rows.map(|row| row.dot(point.extend(0.0).extend(1.0))).into()
    }

    #[test]
    fn mods_apply_in_the_order_written() {
        let scale = TextureMod::Transform(Affine2::from_scale(Vec2::splat(2.0)));
        let scroll = TextureMod::Scroll([0.25, 0.0]);
        assert_eq!(mapped(vec![scale, scroll], 1.0, Vec2::ONE), Vec2::new(2.25, 2.0));
        assert_eq!(mapped(vec![scroll, scale], 1.0, Vec2::ONE), Vec2::new(2.5, 2.0));
    }

    #[test]
    fn a_turn_is_about_the_middle_and_stays_exact_after_days() {
        let turned = mapped(vec![TextureMod::Rotate(90.0)], 1_000_001.0, Vec2::new(1.0, 0.5));
        assert!(turned.abs_diff_eq(Vec2::new(0.5, 0.0), 1e-6), "{turned}");
    }
}
