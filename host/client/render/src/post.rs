//! What is done to a picture once it is drawn.

use std::f64::consts::TAU;

use glam::{UVec2, Vec4};

use crate::Settings;
use crate::content::{ImageId, Texture};
use crate::draw_list::{DrawList, LayerUniforms, Rect, Target};
use crate::pipeline::PipelineId;
use crate::view::View;

/// How far the strongest wave moves a pixel, in heights of the screen.
const RIPPLE_SIZE: f32 = 0.008;
/// In radians a second.
const RIPPLE_SPEED: f64 = 2.5;

/// The effects on one view of the map.
#[derive(Clone, Copy, Default)]
pub struct Effects {
    pub flash: Vec4,
    pub wave: f32,
}

impl Effects {
    /// Where the view is to be drawn.
    pub fn target(self) -> Target {
        if self.wave > 0.0 { Target::Aside } else { Target::Screen }
    }

    pub fn apply(self, list: &mut DrawList, view: &View, size: [u32; 2], identity_light: f32) {
        if std::mem::take(&mut list.target) == Target::Aside {
            let size = UVec2::from(size).as_vec2();
            let Rect { low, high } = view.scissor;
            let wave = size
                .extend((view.seconds * RIPPLE_SPEED % TAU) as f32)
                .extend(self.wave.min(1.0) * RIPPLE_SIZE * size.y);
            let layer = LayerUniforms {
                coordinates: [wave, (low.as_vec2(), high.as_vec2()).into()],
                ..LayerUniforms::default()
            };
            list.draw_cover(PipelineId::RIPPLE, Some(Texture::plain(ImageId::ASIDE)), view.scissor, layer);
        }
        if self.flash.w > 0.0 {
            let tint = (self.flash.truncate() * identity_light).extend(self.flash.w);
            list.draw_cover(PipelineId::FLASH, None, view.scissor, LayerUniforms { tint, ..LayerUniforms::default() });
        }
    }
}

/// Does what the stock client has the monitor's gamma table do. With the default settings there is nothing to do.
pub fn ramp(list: &mut DrawList, settings: Settings, size: [u32; 2]) {
    let gamma = if settings.gamma.is_nan() { 1.0 } else { settings.gamma.clamp(0.5, 3.0) };
    if settings.overbright || gamma != 1.0 {
        let tint = Vec4::new(if settings.overbright { 2.0 } else { 1.0 }, gamma.recip(), 0.0, 0.0);
        let coordinates = [UVec2::from(size).as_vec2().extend(0.0).extend(0.0); 2];
        list.target = Target::Ramped;
        let layer = LayerUniforms { coordinates, tint, ..LayerUniforms::default() };
        list.draw_cover(PipelineId::RAMP, Some(Texture::plain(ImageId::UNRAMPED)), Rect::of_size(size), layer);
        list.target = Target::Screen;
    }
}
