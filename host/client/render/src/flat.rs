//! Pictures that lie flat on the screen.

use fragbox_assets::bsp::Vertex;
use glam::{Mat4, Vec3};

use crate::content::{MaterialId, Materials, Moment};
use crate::draw_list::{DrawList, Mesh, Rect, Uniforms};

/// Gathers pictures of one material, such as a line of text, into one draw.
pub struct Flat {
    pub colour: [u8; 4],
    size: [u32; 2],
    seconds: f64,
    /// The material and first index of those not yet drawn.
    open: Option<(MaterialId, u32)>,
}

impl Flat {
    pub fn new(size: [u32; 2], seconds: f64) -> Self {
        Self { colour: [255; 4], size, seconds, open: None }
    }

    pub fn add(
        &mut self,
        list: &mut DrawList,
        materials: &Materials,
        material: MaterialId,
        rect: [f32; 4],
        texture: [f32; 4],
    ) {
        if self.open.is_none_or(|(open, _)| open != material) {
            self.flush(list, materials);
            self.open = Some((material, list.next_index()));
        }
        let [x, y, width, height] = rect;
        let [s1, t1, s2, t2] = texture;
        let mut corners =
            [(x, y, s1, t1), (x + width, y, s2, t1), (x + width, y + height, s2, t2), (x, y + height, s1, t2)];
        if width * height < 0.0 {
            corners.reverse();
        }
        let vertex = |(x, y, s, t)| Vertex {
            position: Vec3::new(x, y, 0.0),
            texture: [s, t],
            colour: self.colour,
            ..Vertex::default()
        };
        list.add_quad(corners.map(vertex));
    }

    /// Draws what has been gathered. It must come before anything else is added to the list.
    pub fn flush(&mut self, list: &mut DrawList, materials: &Materials) {
        let Some((material, first)) = self.open.take() else { return };
        let [width, height] = self.size.map(|side| side as f32);
        let clip_from_world = Mat4::orthographic_lh(0.0, width, height, 0.0, 0.0, 1.0);
        let mesh = Mesh { indices: first..list.next_index(), ..DrawList::cover(Rect::of_size(self.size)) };
        let moment = Moment { seconds: self.seconds, entity_colour: self.colour, ..Moment::default() };
        materials.get(material).draw(list, &mesh, &mut Uniforms { clip_from_world, ..Uniforms::default() }, moment);
    }
}
