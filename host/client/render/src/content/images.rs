//! Finds and decodes pictures, and makes their smaller copies.

use std::collections::HashMap;
use std::io::Cursor;
use std::iter::successors;

use fragbox_assets::SearchPath;
use fragbox_assets::script::material_name;
use image::imageops::{FilterType, resize};
use image::{ImageFormat, ImageReader, Limits, Rgba, RgbaImage};

use super::{LoadError, MAX_NAMES, read};

const MAX_FILE_SIZE: usize = 64 << 20;
const MAX_SIDE: u32 = 4096;
/// Of all textures together. One counts as the size of its file, if that is more.
pub(super) const MAX_BYTES: usize = 1 << 30;
/// Unreadable images need a limit of their own: each takes time but no memory, and one map or model can name thousands.
pub(super) const MAX_UNREADABLE: usize = 64;
/// In the order in which they stand in for one another.
const FORMATS: [(&str, ImageFormat); 4] =
    [("tga", ImageFormat::Tga), ("jpg", ImageFormat::Jpeg), ("jpeg", ImageFormat::Jpeg), ("png", ImageFormat::Png)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageId(pub u16);

impl ImageId {
    pub const PLACEHOLDER: Self = Self(0);
    /// All of the map's lightmaps, side by side.
    pub const LIGHTMAPS: Self = Self(1);
    /// What was drawn to [`Target::Aside`](crate::draw_list::Target::Aside).
    pub const ASIDE: Self = Self(2);
    /// What was drawn to [`Target::Screen`](crate::draw_list::Target::Screen), if that is not the screen itself.
    pub const UNRAMPED: Self = Self(3);
    const FIRST_LOADED: usize = 4;
}

/// An image, and how it is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    pub image: ImageId,
    pub is_clamped: bool,
    pub has_mipmaps: bool,
}

impl Texture {
    pub const PLACEHOLDER: Self = Self { image: ImageId::PLACEHOLDER, is_clamped: false, has_mipmaps: true };

    pub const fn plain(image: ImageId) -> Self {
        Self { image, is_clamped: true, has_mipmaps: false }
    }
}

/// Pixels on their way to the GPU, largest level first.
pub struct Upload {
    pub image: ImageId,
    pub levels: Vec<RgbaImage>,
}

pub struct Images {
    /// By path, and whether it has mipmaps.
    known: HashMap<(String, bool), Result<ImageId, LoadError>>,
    bytes: usize,
    unreadable: usize,
    pub uploads: Vec<Upload>,
}

impl Default for Images {
    fn default() -> Self {
        let framed = |x, y| if x % 15 == 0 || y % 15 == 0 { Rgba([255; 4]) } else { Rgba([32; 4]) };
        let uploads = vec![Upload { image: ImageId::PLACEHOLDER, levels: mipmaps(RgbaImage::from_fn(16, 16, framed)) }];
        Self { known: HashMap::new(), bytes: 0, unreadable: 0, uploads }
    }
}

impl Images {
    /// The error is a clause that names the file.
    pub fn load(&mut self, files: &SearchPath, path: &str, has_mipmaps: bool) -> Result<ImageId, LoadError> {
        let key = (path.to_ascii_lowercase(), has_mipmaps);
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        if self.known.len() >= MAX_NAMES || self.bytes >= MAX_BYTES {
            return Err(LoadError::TooManyImages(path.to_owned()));
        }
        if self.unreadable >= MAX_UNREADABLE {
            return Err(LoadError::TooManyBadImages(path.to_owned()));
        }
        let image = ImageId((ImageId::FIRST_LOADED + self.known.len()) as u16);
        let loaded = self.find(files, &key.0).map(|(pixels, file_size)| {
            let pixels = power_of_two(pixels);
            let levels = if has_mipmaps { mipmaps(pixels) } else { vec![pixels] };
            self.bytes += levels.iter().map(|level| level.len()).sum::<usize>().max(file_size);
            self.uploads.push(Upload { image, levels });
            image
        });
        self.known.insert(key, loaded.clone());
        loaded
    }

    /// The picture at a path, or else one that differs only in its format, and the size of its file.
    fn find(&mut self, files: &SearchPath, path: &str) -> Result<(RgbaImage, usize), LoadError> {
        let stem = material_name(path.as_bytes());
        let mut formats = FORMATS;
        formats.sort_by_key(|(extension, _)| path.rsplit('.').next() != Some(extension));
        let mut problem = None;
        for (extension, format) in formats {
            let candidate = format!("{stem}.{extension}");
            let Some(file) = read(files, &candidate, MAX_FILE_SIZE) else { continue };
            let file_size = file.as_ref().map_or(0, Vec::len);
            match file.and_then(|file| decode(file, format)) {
                Ok(pixels) => return Ok((pixels, file_size)),
                Err(why) => problem = problem.or(Some(LoadError::BadImage { path: candidate, why: Box::new(why) })),
            }
            self.unreadable += 1;
        }
        Err(problem.unwrap_or_else(|| LoadError::NoImage(path.to_owned())))
    }
}

fn decode(mut file: Vec<u8>, format: ImageFormat) -> Result<RgbaImage, LoadError> {
    if let (ImageFormat::Tga, Some(descriptor)) = (format, file.get_mut(17)) {
        // The stock client reads every TGA from the bottom up, and art is made to look right there.
        *descriptor &= !0x30;
    }
    let mut limits = Limits::default();
    limits.max_image_width = Some(MAX_SIDE);
    limits.max_image_height = Some(MAX_SIDE);
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    reader.limits(limits);
    let pixels = reader.decode().map_err(LoadError::unreadable)?.into_rgba8();
    if pixels.is_empty() { Err(LoadError::NoPixels) } else { Ok(pixels) }
}

/// Software drivers wrap such textures with a mask, and compile a second shader for any others.
fn power_of_two(pixels: RgbaImage) -> RgbaImage {
    let size = (pixels.width().next_power_of_two(), pixels.height().next_power_of_two());
    if size == pixels.dimensions() { pixels } else { resize(&pixels, size.0, size.1, FilterType::Triangle) }
}

fn mipmaps(largest: RgbaImage) -> Vec<RgbaImage> {
    successors(Some(largest), |level| (level.dimensions() != (1, 1)).then(|| halve(level))).collect()
}

fn halve(level: &RgbaImage) -> RgbaImage {
    let (width, height) = level.dimensions();
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let right = (2 * x + 1).min(width - 1);
        let below = (2 * y + 1).min(height - 1);
        let block = [(2 * x, 2 * y), (right, 2 * y), (2 * x, below), (right, below)].map(|at| level[at].0);
        Rgba([0, 1, 2, 3].map(|channel| (block.iter().map(|texel| u16::from(texel[channel])).sum::<u16>() / 4) as u8))
    })
}

#[cfg(test)]
mod tests {
    use fragbox_assets::GamePath;

    use super::*;

    fn encoded(size: [u32; 2], format: ImageFormat) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        image::RgbImage::from_fn(size[0], size[1], |x, y| [x as u8, y as u8, 9].into())
            .write_to(&mut file, format)
            .unwrap();
        file.into_inner()
    }

    fn holding(path: &str, file: Vec<u8>) -> SearchPath {
        SearchPath::default().with_file(GamePath::new(path).unwrap(), file)
    }

    #[test]
    fn another_format_stands_in_and_is_loaded_once() {
        let files = holding("a/b.png", encoded([6, 2], ImageFormat::Png));
        let mut images = Images::default();
        let image = images.load(&files, "A/b.tga", true).unwrap();
        assert_eq!(images.load(&files, "a/B.tga", true).unwrap(), image);
        let [_, upload] = images.uploads.as_slice() else { panic!("the placeholder and one more") };
        assert_eq!(
            upload.levels.iter().map(RgbaImage::dimensions).collect::<Vec<_>>(),
            [(8, 2), (4, 1), (2, 1), (1, 1)]
        );
    }

    #[test]
    fn a_picture_past_the_limit_is_refused_by_name() {
        let files = holding("wide.png", encoded([MAX_SIDE + 1, 1], ImageFormat::Png));
        assert!(
            Images::default().load(&files, "wide", true).unwrap_err().to_string().starts_with("wide.png is unreadable")
        );
    }

    #[test]
    fn one_bad_file_under_many_names_is_read_only_so_often() {
        let files = holding("bad.png", b"junk".into());
        let mut images = Images::default();
        let errors = (0..1000).map(|number| images.load(&files, &format!("bad.{number}"), true).unwrap_err());
        assert_eq!(
            errors.filter(|error| error.to_string().starts_with("bad.png is unreadable")).count(),
            MAX_UNREADABLE
        );
    }

    #[test]
    fn a_padded_file_counts_for_its_whole_size() {
        let mut file = encoded([1, 1], ImageFormat::Tga);
        let mut images = Images::default();
        file.resize(5000, 0);
        images.load(&holding("a.tga", file), "a", false).unwrap();
        assert_eq!(images.bytes, 5000);
    }

    #[test]
    fn a_file_damaged_at_any_byte_is_refused_or_stays_within_the_limit() {
        for format in [ImageFormat::Tga, ImageFormat::Jpeg, ImageFormat::Png] {
            let whole = encoded([8, 8], format);
            for (at, flip) in (0..whole.len()).flat_map(|at| [(at, 0x01), (at, 0xff)]) {
                let mut file = whole.clone();
                file[at] ^= flip;
                let side = decode(file, format).map_or(1, |pixels| pixels.width().max(pixels.height()));
                assert!((1..=MAX_SIDE).contains(&side), "{format:?}, byte {at}");
            }
        }
    }
}
