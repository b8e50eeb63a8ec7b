//! Drawing in three dimensions: add what a scene holds, then [`render`] a view of it.

use fragbox_abi::Vec3;
use fragbox_abi::cgame::{MarkFragment, Orientation, PolyVert, RefDef, RefEntity};

use crate::sys::cgame as sys;
use crate::text::CText;

handle! {
    /// An MD3, or a part of the map.
    Model
}

handle! {
    /// A shader for each of a model's surfaces.
    Skin
}

handle! {
    /// A shader script, or a plain image.
    Shader
}

impl Model {
    /// Loads a file, or the inline model `*N`.
    pub fn load(path: &str) -> Self {
        // SAFETY: it is a text.
        Self(unsafe { sys::register_model(CText::new(path).as_ptr()) })
    }

    /// The low and high corners of its first frame.
    pub fn bounds(self) -> (Vec3, Vec3) {
        let (mut mins, mut maxs) = (Vec3::ZERO, Vec3::ZERO);
        // SAFETY: the pointers are to live values.
        unsafe { sys::model_bounds(self.0, &mut mins, &mut maxs) };
        (mins, maxs)
    }

    /// A tag, `fraction` of the way from one frame to another.
    pub fn tag(self, name: &str, from: i32, to: i32, fraction: f32) -> Option<Orientation> {
        let mut tag = Orientation::default();
        // SAFETY: a pointer to a live value, and a text.
        (unsafe { sys::lerp_tag(&mut tag, self.0, from, to, fraction, CText::new(name).as_ptr()) } != 0).then_some(tag)
    }
}

impl Skin {
    /// Loads a `.skin` file.
    pub fn load(path: &str) -> Self {
        // SAFETY: it is a text.
        Self(unsafe { sys::register_skin(CText::new(path).as_ptr()) })
    }
}

impl Shader {
    /// Loads one for the world.
    pub fn load(name: &str) -> Self {
        // SAFETY: it is a text.
        Self(unsafe { sys::register_shader(CText::new(name).as_ptr()) })
    }

    /// Loads one for the screen, where it stays sharp.
    pub fn load_picture(name: &str) -> Self {
        // SAFETY: it is a text.
        Self(unsafe { sys::register_picture(CText::new(name).as_ptr()) })
    }

    /// Draws `new` wherever `old` is asked for. Its time counts from `offset`, in seconds.
    pub fn remap(old: &str, new: &str, offset: f32) {
        let [old, new, offset] = [old, new, &offset.to_string()].map(CText::new);
        // SAFETY: three texts.
        unsafe { sys::remap_shader(old.as_ptr(), new.as_ptr(), offset.as_ptr()) }
    }
}

/// Loads `maps/NAME.bsp` for drawing.
pub fn load_map(path: &str) {
    // SAFETY: it is a text.
    unsafe { sys::load_world_map(CText::new(path).as_ptr()) }
}

/// Forgets what has been added since the last [`render`].
pub fn clear() {
    // SAFETY: it takes no pointer.
    unsafe { sys::clear_scene() }
}

/// Adds a model, sprite or beam.
pub fn add_entity(entity: &RefEntity) {
    // SAFETY: the pointer is to a live value.
    unsafe { sys::add_entity(entity) }
}

/// Adds a convex polygon.
pub fn add_polygon(shader: Shader, corners: &[PolyVert]) {
    // SAFETY: the length and the pointer are one slice's.
    unsafe { sys::add_polygon(shader.0, corners.len() as i32, corners.as_ptr()) }
}

/// Adds a light, with red, green and blue from 0 to 1.
pub fn add_light(origin: Vec3, radius: f32, colour: Vec3) {
    // SAFETY: the pointer is to a live value.
    unsafe { sys::add_light(&origin, radius, colour.x, colour.y, colour.z) }
}

/// Adds a model to every view of the world from now on. It costs time only while it is in view.
pub fn add_static(entity: &RefEntity) {
    // SAFETY: the pointer is to a live value.
    unsafe { sys::add_static_entity(entity) }
}

/// Undoes every [`add_static`].
pub fn clear_static() {
    // SAFETY: it takes no pointer.
    unsafe { sys::clear_static_entities() }
}

/// Blends `flash` over this frame's view of the world, and makes it ripple by `wave`, from 0 to 1. Call it before that
/// view's [`render`].
pub fn set_post_effects(flash: [f32; 4], wave: f32) {
    // SAFETY: the pointer is to a live value.
    unsafe { sys::set_post_effects(&flash, wave) }
}

/// Draws the scene, and starts another.
pub fn render(view: &RefDef) {
    // SAFETY: the pointer is to a live value.
    unsafe { sys::render_scene(view) }
}

/// How a model is lit at some point. Colours go up to 255.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lighting {
    /// From all sides.
    pub ambient: Vec3,
    /// From `direction`.
    pub directed: Vec3,
    /// Towards the light.
    pub direction: Vec3,
}

/// `None` if the map has no light grid.
pub fn lighting(point: Vec3) -> Option<Lighting> {
    let mut light = Lighting::default();
    // SAFETY: the pointers are to live values.
    let found = unsafe { sys::light_for_point(&point, &mut light.ambient, &mut light.directed, &mut light.direction) };
    (found != 0).then_some(light)
}

/// Whether `to` may be seen from `from`. It errs towards yes.
pub fn in_pvs(from: Vec3, to: Vec3) -> bool {
    // SAFETY: the pointers are to live values.
    unsafe { sys::in_pvs(&from, &to) != 0 }
}

/// Projects a convex polygon along `projection` onto the map, and hands each piece that lands to `each`.
pub fn mark_fragments(corners: &[Vec3], projection: Vec3, mut each: impl FnMut(&[Vec3])) {
    let mut points = [Vec3::ZERO; 384];
    let mut fragments = [MarkFragment::default(); 128];
    // SAFETY: each length and the pointer after it are one slice's.
    let count = unsafe {
        sys::mark_fragments(
            corners.len() as i32,
            corners.as_ptr(),
            &projection,
            points.len() as i32,
            points.as_mut_ptr(),
            fragments.len() as i32,
            fragments.as_mut_ptr(),
        )
    };
    for fragment in &fragments[..count as usize] {
        each(&points[fragment.first_point as usize..][..fragment.point_count as usize]);
    }
}
