//! The renderer, as a client's screen.

use std::path::Path;

use fragbox_abi::Vec3;
use fragbox_abi::cgame::{FontInfo, MarkFragment, Orientation, PolyVert, RefDef, RefEntity};
use fragbox_assets::SearchPath;
use fragbox_client::{DeviceError, Light, Screen, Setup};
use fragbox_render::{Renderer, Settings};

pub fn size(setup: &Setup) -> [u32; 2] {
    ["r_width", "r_height"].map(|name| setup.number(name).clamp(64.0, 8192.0) as u32)
}

pub fn settings(setup: &Setup) -> Settings {
    let bits = setup.number("r_overBrightBits");
    Settings {
        // The stock client has it only in full screen. Quake3e's way to ask for it in a window is a negative number.
        overbright: bits < 0.0 || (bits > 0.0 && setup.number("r_fullscreen") != 0.0),
        gamma: setup.number("r_gamma").clamp(0.5, 3.0),
        vsync: setup.number("r_swapInterval") != 0.0,
    }
}

pub struct Display(pub Renderer);

/// The methods that the renderer has under the same name and type.
macro_rules! forward {
    ($($name:ident($($param:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {$(
        fn $name(&mut self, $($param: $kind),*) $(-> $result)? {
            self.0.$name($($param),*)
        }
    )*};
}

impl Screen for Display {
    forward! {
        resize(size: [u32; 2]);
        reset(files: SearchPath);
        take_warnings() -> Vec<String>;
        register_model(path: &[u8]) -> i32;
        register_skin(path: &[u8]) -> i32;
        register_shader(name: &[u8]) -> i32;
        register_picture(name: &[u8]) -> i32;
        register_font(point_size: i32) -> Option<Box<FontInfo>>;
        remap_shader(old: &[u8], new: &[u8], time_offset: f32);
        begin_frame(milliseconds: i32);
        clear_scene();
        add_entity(entity: &RefEntity);
        add_static_entity(entity: &RefEntity);
        clear_static_entities();
        set_post_effects(flash: [f32; 4], wave: f32);
        render_scene(view: &RefDef);
        set_colour(colour: Option<[f32; 4]>);
        draw_picture(rect: [f32; 4], texture: [f32; 4], shader: i32);
    }

    fn size(&self) -> [u32; 2] {
        self.0.size()
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn load_world(&mut self, path: &[u8]) -> Result<(), DeviceError> {
        Ok(self.0.load_world(path)?)
    }

    fn model_bounds(&self, model: i32) -> [Vec3; 2] {
        self.0.model_bounds(model)
    }

    fn lerp_tag(&self, model: i32, [from, to]: [i32; 2], fraction: f32, name: &[u8]) -> Option<Orientation> {
        self.0.lerp_tag(model, from, to, fraction, name)
    }

    fn light_for_point(&self, point: Vec3) -> Option<[Vec3; 3]> {
        self.0.light_for_point(point).map(|light| [light.ambient, light.directed, light.direction])
    }

    fn mark_fragments(
        &mut self,
        corners: &[Vec3],
        projection: Vec3,
        [points, fragments]: [usize; 2],
    ) -> (&[Vec3], &[MarkFragment]) {
        self.0.mark_fragments(corners, projection, points, fragments)
    }

    fn add_polygon(&mut self, shader: i32, corners: &[PolyVert]) {
        self.0.add_polygon(shader, corners.iter().copied());
    }

    fn add_light(&mut self, Light { origin, radius, colour, is_additive }: Light) {
        self.0.add_light(fragbox_render::Light { origin, radius, colour, is_additive });
    }

    fn present(&mut self) -> Result<(), DeviceError> {
        Ok(self.0.present()?)
    }

    fn save(&mut self, path: &Path) -> Result<(), DeviceError> {
        let picture = self.0.capture()?;
        picture.save(path).map_err(|error| format!("can't write {}: {error}", path.display()).into())
    }
}
