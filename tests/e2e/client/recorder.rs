//! A screen that draws nothing, and keeps what it was asked to.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use fragbox_abi::cgame::{RefDef, RefEntity, ViewFlags};
use fragbox_client::Screen;

#[derive(Clone, Default)]
pub struct Recorder(pub Rc<RefCell<Record>>);

#[derive(Default)]
pub struct Record {
    /// What a cgame in WAT has shown.
    pub numbers: Vec<i32>,
    /// A handle is an index plus one.
    names: Vec<String>,
    size: Option<[u32; 2]>,
    is_shadow: bool,
    picture: Picture,
}

/// What has been drawn since the last picture began.
#[derive(Default)]
pub struct Picture {
    /// Of the world.
    pub view: RefDef,
    pub entities: Vec<RefEntity>,
    pub flash: [f32; 4],
    pub wave: f32,
    /// The handles of what is flat.
    flat: Vec<i32>,
    /// Without spaces, since they are not drawn.
    letters: String,
}

impl Recorder {
    pub fn picture(&self) -> Ref<'_, Picture> {
        Ref::map(self.0.borrow(), |record| &record.picture)
    }

    pub fn handle(&self, name: impl AsRef<[u8]>) -> i32 {
        let (names, name) = (&mut self.0.borrow_mut().names, String::from_utf8_lossy(name.as_ref()));
        let known = names.iter().position(|known| *known == name);
        1 + known.unwrap_or_else(|| {
            names.push(name.into());
            names.len() - 1
        }) as i32
    }

    /// Whether the picture holds this text.
    pub fn reads(&self, text: &str) -> bool {
        self.picture().letters.contains(&text.replace(' ', ""))
    }

    /// Whether it holds this flat picture.
    pub fn has_flat(&self, name: &str) -> bool {
        let handle = self.handle(name);
        self.picture().flat.contains(&handle)
    }

    /// The first entity that has this model or shader.
    pub fn entity(&self, name: &str) -> Option<RefEntity> {
        let handle = self.handle(name);
        self.picture().entities.iter().copied().find(|entity| entity.model == handle || entity.shader == handle)
    }
}

impl Screen for Recorder {
    fn size(&self) -> [u32; 2] {
        self.0.borrow().size.unwrap_or([640, 480])
    }

    fn resize(&mut self, size: [u32; 2]) {
        self.0.borrow_mut().size = Some(size);
    }

    fn register_model(&mut self, path: &[u8]) -> i32 {
        self.handle(path)
    }

    fn register_shader(&mut self, name: &[u8]) -> i32 {
        self.handle(name)
    }

    fn register_picture(&mut self, name: &[u8]) -> i32 {
        self.handle(name)
    }

    fn begin_frame(&mut self, _: i32) {
        self.0.borrow_mut().picture = Picture::default();
    }

    fn add_entity(&mut self, entity: &RefEntity) {
        self.0.borrow_mut().picture.entities.push(*entity);
    }

    fn set_post_effects(&mut self, flash: [f32; 4], wave: f32) {
        let picture = &mut self.0.borrow_mut().picture;
        picture.flash = flash;
        picture.wave = wave;
    }

    fn render_scene(&mut self, view: &RefDef) {
        if !view.flags.contains(ViewFlags::NO_WORLD) {
            self.0.borrow_mut().picture.view = *view;
        }
    }

    fn set_colour(&mut self, colour: Option<[f32; 4]>) {
        self.0.borrow_mut().is_shadow = colour.is_some_and(|colour| colour[..3] == [0.0; 3]);
    }

    fn draw_picture(&mut self, rect: [f32; 4], [s, t, ..]: [f32; 4], shader: i32) {
        let font = self.handle("gfx/2d/bigchars");
        let record = &mut *self.0.borrow_mut();
        if rect == [-1.0; 4] {
            record.numbers.push(shader);
        } else if shader != font {
            record.picture.flat.push(shader);
        } else if !record.is_shadow {
            record.picture.letters.push(char::from((t * 256.0 + s * 16.0) as u8));
        }
    }
}
