//! The ready-made fonts of Team Arena's menus.

use fragbox_abi::cgame::FontInfo;

use super::{Content, LoadError, Usage, require};

/// Where a glyph keeps its shader, which its shader's name follows.
const SHADER_FIELD: usize = 11;

impl Content {
    pub fn register_font(&mut self, point_size: i32) -> Option<Box<FontInfo>> {
        let path = format!("fonts/fontImage_{}.dat", if point_size > 0 { point_size } else { 12 });
        let font = require(&self.files, &path, size_of::<FontInfo>())
            .and_then(|file| bytemuck::try_pod_read_unaligned(&file).map_err(|_| LoadError::TooShort));
        let mut font: Box<FontInfo> =
            Box::new(font.map_err(|why| self.warnings.add(format!("font {path}: {why}"))).ok()?);
        for glyph in &mut font.glyphs {
            let name = bytemuck::cast_slice::<_, u8>(&glyph[SHADER_FIELD + 1..]).split(|&byte| byte == 0).next()?;
            glyph[SHADER_FIELD] = self.register_material(name, Usage::SharpPicture).handle();
        }
        font.name = fragbox_assets::md3::Name::new(&path).0;
        Some(font)
    }
}
