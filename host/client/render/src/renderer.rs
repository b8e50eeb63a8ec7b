//! The renderer's interface.

use std::mem::take;

use fragbox_abi::cgame::{FontInfo, MarkFragment, Orientation, PolyVert, RefDef, RefEntity, ViewFlags};
use fragbox_assets::{Bsp, SearchPath};
use glam::{Vec3, Vec4};

use crate::content::{Content, LoadError, Model, Usage, require};
use crate::draw_list::DrawList;
use crate::flat::Flat;
use crate::gpu::Gpu;
use crate::pipeline::Pipelines;
use crate::post::{self, Effects};
use crate::scene::{Canvas, MAX_STATICS, Painter, Scene, Statics};
use crate::view::View;
use crate::world::{Marks, World};
use crate::{Light, Picture, PointLight, RenderError, Settings, Workload};

/// Serves a cgame's drawing traps.
///
/// A frame is [`begin_frame`](Self::begin_frame), any scenes and pictures, and [`present`](Self::present) or
/// [`capture`](Self::capture). Registering gives a handle, which is 0 for what is missing or corrupt, and is the same
/// each time for the same name.
pub struct Renderer {
    gpu: Gpu,
    settings: Settings,
    content: Content,
    /// With the path that it was loaded from.
    world: Option<(Vec<u8>, World)>,
    marks: Marks,
    scene: Scene,
    canvas: Canvas,
    flat: Flat,
    /// For this frame's view of the map; `None` once that has been drawn with them.
    effects: Option<Effects>,
}

impl Renderer {
    /// Draws to a window.
    pub fn for_window(
        window: impl Into<wgpu::SurfaceTarget<'static>>,
        size: [u32; 2],
        settings: Settings,
    ) -> Result<Self, RenderError> {
        Ok(Self::new(Gpu::new(Some(window.into()), size, settings.vsync)?, settings))
    }

    /// Draws with no window.
    pub fn offscreen(size: [u32; 2], settings: Settings) -> Result<Self, RenderError> {
        Ok(Self::new(Gpu::new(None, size, false)?, settings))
    }

    fn new(gpu: Gpu, settings: Settings) -> Self {
        let mut renderer = Self {
            flat: Flat::new(gpu.size, 0.0),
            gpu,
            settings,
            content: Content::new(SearchPath::default(), settings.overbright),
            world: None,
            marks: Marks::default(),
            scene: Scene::default(),
            canvas: Canvas::default(),
            effects: None,
        };
        renderer.begin_frame(0);
        renderer
    }

    /// The graphics adapter's name.
    pub fn name(&self) -> &str {
        &self.gpu.name
    }

    /// In pixels.
    pub fn size(&self) -> [u32; 2] {
        self.gpu.size
    }

    /// Changes the size, to at most 8192 pixels a side. A frame that was begun is dropped.
    pub fn resize(&mut self, size: [u32; 2]) {
        self.gpu.resize(size);
        self.begin_frame(0);
    }

    /// Forgets the map and every handle, and takes content from these files from now on.
    pub fn reset(&mut self, files: SearchPath) {
        self.gpu.clear();
        self.content = Content::new(files, self.settings.overbright);
        self.world = None;
        self.canvas = Canvas::default();
        self.begin_frame(0);
    }

    /// What has been found missing or corrupt since the last call. Nothing is said twice.
    pub fn take_warnings(&mut self) -> Vec<String> {
        take(&mut self.content.warnings.fresh)
    }

    fn world(&self) -> Option<&World> {
        self.world.as_ref().map(|(_, world)| world)
    }

    /// Loads a map. It costs nothing if that map is loaded already.
    #[doc(alias = "RE_LoadWorldMap")]
    pub fn load_world(&mut self, path: &[u8]) -> Result<(), RenderError> {
        if self.world.as_ref().is_some_and(|(loaded, _)| loaded == path) {
            return Ok(());
        }
        let world = require(&self.content.files, path, Bsp::MAX_FILE_SIZE)
            .and_then(|file| Bsp::parse(&file).map_err(LoadError::unreadable))
            .and_then(|bsp| self.register(|content| World::new(bsp, content)))
            .map_err(|cause| RenderError::Map {
                path: String::from_utf8_lossy(path).into(),
                cause: cause.to_string(),
            })?;
        self.gpu.set_resident(&world.vertices);
        self.world = Some((path.into(), world));
        self.canvas = Canvas::default();
        self.begin_frame(0);
        Ok(())
    }

    fn register<T>(&mut self, load: impl FnOnce(&mut Content) -> T) -> T {
        let loaded = load(&mut self.content);
        self.gpu.upload(&mut self.content.images.uploads);
        loaded
    }

    /// An MD3 with its coarser levels of detail, or `*N` for one of the map's models.
    #[doc(alias = "RE_RegisterModel")]
    pub fn register_model(&mut self, path: &[u8]) -> i32 {
        let inline_models = self.world().map_or(0, |world| world.bsp.models.len());
        self.register(|content| content.register_model(path, inline_models))
    }

    /// A `.skin` file.
    #[doc(alias = "RE_RegisterSkin")]
    pub fn register_skin(&mut self, path: &[u8]) -> i32 {
        self.register(|content| content.register_skin(path))
    }

    /// A shader script, or else an image. `white` always exists.
    #[doc(alias = "RE_RegisterShader")]
    pub fn register_shader(&mut self, name: &[u8]) -> i32 {
        self.register(|content| content.register_material(name, Usage::Picture)).handle()
    }

    /// As [`Self::register_shader`], but a bare image is clamped and has no mipmaps.
    #[doc(alias = "RE_RegisterShaderNoMip")]
    pub fn register_picture(&mut self, name: &[u8]) -> i32 {
        self.register(|content| content.register_material(name, Usage::SharpPicture)).handle()
    }

    /// The ready-made font `fonts/fontImage_N.dat`.
    #[doc(alias = "RE_RegisterFont")]
    pub fn register_font(&mut self, point_size: i32) -> Option<Box<FontInfo>> {
        self.register(|content| content.register_font(point_size))
    }

    /// Has one shader drawn in place of another, with its clock starting at `time_offset` seconds.
    #[doc(alias = "R_RemapShader")]
    pub fn remap_shader(&mut self, old: &[u8], new: &[u8], time_offset: f32) {
        self.register(|content| content.remap(old, new, time_offset));
    }

    /// The low and high corner of a model's first frame; zero for no model.
    #[doc(alias = "R_ModelBounds")]
    pub fn model_bounds(&self, model: i32) -> [Vec3; 2] {
        let inline = |number: usize| self.world()?.bsp.models.get(number).map(|model| [model.mins, model.maxs]);
        match self.content.models.get(model) {
            Some(Model::Animated(levels)) => levels[0].md3.frames[0].bounds,
            Some(&Model::Inline(number)) => inline(number).unwrap_or_default(),
            None => Default::default(),
        }
    }

    /// A model's tag, a fraction of the way from one frame to another.
    #[doc(alias = "R_LerpTag")]
    pub fn lerp_tag(&self, model: i32, from: i32, to: i32, fraction: f32, name: &[u8]) -> Option<Orientation> {
        self.content.models.lerp_tag(model, [from, to], fraction, name)
    }

    /// `None` without a light grid.
    #[doc(alias = "R_LightForPoint")]
    pub fn light_for_point(&self, point: Vec3) -> Option<PointLight> {
        self.world()?.grid.at(point)
    }

    /// Projects an outline onto the map, and gives the polygons that it covers there.
    #[doc(alias = "R_MarkFragments")]
    pub fn mark_fragments(
        &mut self,
        corners: &[Vec3],
        projection: Vec3,
        max_points: usize,
        max_fragments: usize,
    ) -> (&[Vec3], &[MarkFragment]) {
        self.marks.project(
            self.world.as_ref().map(|(_, world)| world),
            corners,
            projection,
            [max_points, max_fragments],
        );
        (&self.marks.points, &self.marks.fragments)
    }

    /// Starts a frame, and drops one that was not finished. Flat pictures are animated by this clock.
    #[doc(alias = "RE_BeginFrame")]
    pub fn begin_frame(&mut self, milliseconds: i32) {
        self.canvas.list.clear();
        self.scene.clear();
        self.flat = Flat::new(self.gpu.size, f64::from(milliseconds) / 1000.0);
        self.effects = Some(Effects::default());
    }

    /// Empties the scene.
    #[doc(alias = "RE_ClearScene")]
    pub fn clear_scene(&mut self) {
        self.scene.clear();
    }

    /// Adds a model, sprite or beam to the scene.
    #[doc(alias = "RE_AddRefEntityToScene")]
    pub fn add_entity(&mut self, entity: &RefEntity) {
        self.content.note_use(entity);
        self.scene.add_entity(entity);
    }

    /// Adds a convex polygon to the scene. With shader 0 it is not drawn.
    #[doc(alias = "RE_AddPolyToScene")]
    pub fn add_polygon(&mut self, shader: i32, corners: impl IntoIterator<Item = PolyVert>) {
        if shader != 0 {
            self.scene.add_polygon(self.content.materials.of_handle(shader), corners);
        }
    }

    /// Adds a light to the scene.
    #[doc(alias = "RE_AddLightToScene")]
    pub fn add_light(&mut self, light: Light) {
        self.scene.add_light(light);
    }

    /// Adds an entity to every view of the loaded map from now on.
    pub fn add_static_entity(&mut self, entity: &RefEntity) {
        self.content.note_use(entity);
        if !self.canvas.statics.add(entity) {
            self.content
                .warnings
                .add(format!("there are over {MAX_STATICS} static entities, and the rest are not drawn"));
        }
    }

    /// Removes all of those.
    pub fn clear_static_entities(&mut self) {
        self.canvas.statics = Statics::default();
    }

    /// Blends a colour over this frame's next view of the map, and ripples it by `wave`, from 0 to 1.
    pub fn set_post_effects(&mut self, flash: [f32; 4], wave: f32) {
        self.effects = self.effects.map(|_| Effects { flash: flash.into(), wave });
    }

    /// Draws the scene, and empties it.
    #[doc(alias = "RE_RenderScene")]
    pub fn render_scene(&mut self, given: &RefDef) {
        self.flat.flush(&mut self.canvas.list, &self.content.materials);
        if let Some(view) = &View::new(given, self.gpu.size)
            && !self.canvas.list.is_full()
        {
            let world = if !given.flags.contains(ViewFlags::NO_WORLD) {
                self.world.as_ref().map(|(_, world)| world)
            } else {
                None
            };
            let mut effects = self.effects.take_if(|_| world.is_some()).unwrap_or_default();
            if given.flags.contains(ViewFlags::HYPERSPACE) {
                effects = Effects { flash: Vec3::splat(f32::from(given.time as u8) / 255.0).extend(1.0), wave: 0.0 };
            }
            self.canvas.list.target = effects.target();
            Painter { content: &self.content, world, scene: &self.scene, view }.paint(&mut self.canvas);
            effects.apply(&mut self.canvas.list, view, self.gpu.size, self.content.identity_light);
        }
        self.scene.clear();
    }

    /// Tints the flat pictures that follow. `None` is white.
    #[doc(alias = "RE_SetColor")]
    pub fn set_colour(&mut self, colour: Option<[f32; 4]>) {
        self.flat.colour = (colour.map_or(Vec4::ONE, Vec4::from) * 255.0).as_u8vec4().into();
    }

    /// Draws a flat picture at x, y, width and height in pixels, from between two corners of its texture.
    #[doc(alias = "RE_StretchPic")]
    pub fn draw_picture(&mut self, rect: [f32; 4], texture: [f32; 4], shader: i32) {
        let materials = &self.content.materials;
        self.flat.add(&mut self.canvas.list, materials, materials.of_handle(shader), rect, texture);
    }

    /// How much this frame has to draw so far.
    pub fn workload(&self) -> Workload {
        let draws = &self.canvas.list.draws;
        let triangles = draws.iter().map(|draw| draw.mesh.indices.len() / 3 * draw.mesh.instances.len()).sum();
        Workload { draws: draws.len(), triangles }
    }

    /// Shows the frame. With no window it is drawn all the same.
    #[doc(alias = "RE_EndFrame")]
    pub fn present(&mut self) -> Result<(), RenderError> {
        self.finish(Gpu::present)
    }

    /// Draws the frame and reads it back. It may still be presented.
    pub fn capture(&mut self) -> Result<Picture, RenderError> {
        self.finish(Gpu::capture)
    }

    fn finish<T>(&mut self, show: fn(&mut Gpu, &DrawList, &Pipelines) -> T) -> T {
        let has_fog = self.world().is_some_and(World::has_fog);
        let list = &mut self.canvas.list;
        let content = &mut self.content;
        self.flat.flush(list, &content.materials);
        let drawn = list.draws.len();
        content.materials.precompile(list, has_fog);
        post::ramp(list, self.settings, self.gpu.size);
        self.gpu.upload(&mut content.images.uploads);
        let shown = show(&mut self.gpu, list, &content.pipelines);
        list.draws.truncate(drawn);
        list.uniforms.truncate(drawn);
        shown
    }
}
