//! A screen and speakers that only take notes.

use std::cell::RefCell;
use std::rc::Rc;

use fragbox_abi::Vec3;
use fragbox_abi::cgame::RefEntity;
use fragbox_client::{DeviceError, Mix, Screen, Speakers, Voice};

/// What the cgame drew in one frame.
#[derive(Clone, Default)]
pub struct Picture {
    /// The things in the scene, each with the name of its model.
    pub entities: Vec<(String, RefEntity)>,
    /// The shaders of its 2D pictures.
    pub shaders: Vec<String>,
    /// Without spaces, since they are not drawn.
    letters: String,
}

impl Picture {
    /// Whether this text was drawn. Spaces do not count.
    pub fn reads(&self, text: &str) -> bool {
        self.letters.contains(&text.replace(' ', ""))
    }
}

#[derive(Default)]
pub(crate) struct Recorder {
    /// A handle is an index plus one.
    names: Vec<String>,
    is_shadow: bool,
    pub picture: Rc<RefCell<Picture>>,
}

impl Recorder {
    fn name_of(&self, handle: i32) -> &str {
        self.names.get((handle as usize).wrapping_sub(1)).map_or("", String::as_str)
    }
}

impl Screen for Recorder {
    fn size(&self) -> [u32; 2] {
        [640, 480]
    }

    fn register_model(&mut self, path: &[u8]) -> i32 {
        self.names.push(String::from_utf8_lossy(path).into());
        self.names.len() as i32
    }

    fn register_picture(&mut self, name: &[u8]) -> i32 {
        self.register_model(name)
    }

    /// The ambient light is the point itself.
    fn light_for_point(&self, point: Vec3) -> Option<[Vec3; 3]> {
        Some([point, Vec3::splat(200.0), Vec3::Z])
    }

    fn begin_frame(&mut self, _: i32) {
        self.picture.take();
    }

    fn add_entity(&mut self, entity: &RefEntity) {
        self.picture.borrow_mut().entities.push((self.name_of(entity.model).to_owned(), *entity));
    }

    fn set_colour(&mut self, colour: Option<[f32; 4]>) {
        self.is_shadow = colour.is_some_and(|colour| colour[..3] == [0.0; 3]);
    }

    fn draw_picture(&mut self, _: [f32; 4], [s, t, ..]: [f32; 4], shader: i32) {
        self.picture.borrow_mut().shaders.push(self.name_of(shader).to_owned());
        if !self.is_shadow && self.name_of(shader) == "gfx/2d/bigchars" {
            self.picture.borrow_mut().letters.push(char::from((t * 256.0 + s * 16.0) as u8));
        }
    }
}

/// Speakers that note the text of each sound's file as it starts to play.
#[derive(Default)]
pub(crate) struct Ear {
    files: Vec<String>,
    pub heard: Rc<RefCell<Vec<String>>>,
}

impl Speakers for Ear {
    fn load(&mut self, file: Vec<u8>) -> Result<usize, DeviceError> {
        self.files.push(String::from_utf8_lossy(&file).into());
        Ok(self.files.len() - 1)
    }

    fn reset(&mut self) {
        self.files.clear();
    }

    fn play(&mut self, clip: usize, _: bool, _: Mix) -> Option<Box<dyn Voice>> {
        self.heard.borrow_mut().push(self.files[clip].clone());
        None
    }

    fn stream(&mut self, _: Vec<u8>, _: bool, _: Mix) -> Result<Box<dyn Voice>, DeviceError> {
        Err("it plays no music".into())
    }
}
