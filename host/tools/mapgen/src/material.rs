//! What things are made of.

use fragbox_abi::{Contents, SurfaceFlags};
use fragbox_assets::bsp::Shader;

const TEXTURE_SIZE: u8 = 64;

/// How a brush or patch collides and looks. Vary one with `Material { contents, ..Material::WALL }`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Material {
    /// Its texture's name under `textures/fragbox/`.
    pub name: &'static str,
    /// The colour of that texture.
    pub colour: [u8; 3],
    /// What it is made of.
    pub contents: Contents,
    /// What its faces are like.
    pub surface: SurfaceFlags,
}

impl Material {
    /// Plain and solid, and what everything is made of unless it says otherwise.
    pub const WALL: Self = Self::solid("wall", [176, 168, 152], SurfaceFlags::empty());
    /// As [`Material::WALL`], and darker.
    pub const FLOOR: Self = Self::solid("floor", [120, 128, 136], SurfaceFlags::empty());
    /// Solid, in the red team's colour.
    pub const RED: Self = Self::solid("red", [200, 56, 48], SurfaceFlags::empty());
    /// Solid, in the blue team's colour.
    pub const BLUE: Self = Self::solid("blue", [56, 96, 208], SurfaceFlags::empty());
    /// Solid, and bright enough to mark a jump pad or teleporter.
    pub const SIGNAL: Self = Self::solid("signal", [96, 255, 160], SurfaceFlags::empty());
    /// Clanks underfoot.
    pub const METAL: Self = Self::solid("metal", [192, 136, 64], SurfaceFlags::METAL_STEPS);
    /// Has no friction.
    pub const SLICK: Self = Self::solid("ice", [184, 224, 240], SurfaceFlags::SLICK);
    /// Swallows missiles.
    pub const SKY: Self = Self::solid("sky", [120, 168, 232], SurfaceFlags::SKY.union(SurfaceFlags::NO_IMPACT));
    /// Water.
    pub const WATER: Self = Self::liquid("water", [48, 104, 168], Contents::WATER);
    /// Slime.
    pub const SLIME: Self = Self::liquid("slime", [96, 168, 32], Contents::SLIME);
    /// Lava.
    pub const LAVA: Self = Self::liquid("lava", [248, 96, 16], Contents::LAVA);
    /// Unseen; stops players and not shots.
    pub const PLAYER_CLIP: Self = Self::unseen("clip", Contents::PLAYER_CLIP);
    /// Unseen; the shape of a trigger.
    pub const TRIGGER: Self = Self::unseen("trigger", Contents::TRIGGER);
    /// Unseen; removes what is dropped into it.
    pub const NO_DROP: Self = Self::unseen("nodrop", Contents::NO_DROP);
    pub(crate) const AREA_PORTAL: Self = Self::unseen("areaportal", Contents::AREA_PORTAL);

    const fn solid(name: &'static str, colour: [u8; 3], surface: SurfaceFlags) -> Self {
        Self { name, colour, contents: Contents::SOLID, surface }
    }

    const fn liquid(name: &'static str, colour: [u8; 3], contents: Contents) -> Self {
        Self { name, colour, contents, surface: SurfaceFlags::NOT_SOLID }
    }

    const fn unseen(name: &'static str, contents: Contents) -> Self {
        Self { name, colour: [0; 3], contents, surface: SurfaceFlags::NO_DRAW.union(SurfaceFlags::NOT_SOLID) }
    }

    pub(crate) fn is_drawn(self) -> bool {
        !self.surface.contains(SurfaceFlags::NO_DRAW)
    }

    pub(crate) fn texture_name(self) -> String {
        format!("textures/fragbox/{}", self.name)
    }

    pub(crate) fn shader(self) -> Shader {
        let mut name = [0; 64];
        for (to, byte) in name[..63].iter_mut().zip(self.texture_name().bytes()) {
            *to = byte;
        }
        Shader { name, surface_flags: self.surface, contents: self.contents }
    }

    /// A bevelled tile with some grain, as an uncompressed TGA file.
    pub(crate) fn texture(self) -> Vec<u8> {
        let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, TEXTURE_SIZE, 0, TEXTURE_SIZE, 0, 24, 0];
        let texel = |x: u8, y: u8| {
            let grain = (u32::from(x) * 73 + u32::from(y) * 151).pow(2) % 251 % 3 * 2;
            let percent = match x.min(y) {
                0 => 55,
                1 => 100,
                _ if x.max(y) == TEXTURE_SIZE - 1 => 72,
                _ => 86 + grain,
            };
            self.colour.into_iter().rev().map(move |channel| (u32::from(channel) * percent / 100) as u8)
        };
        let texels = (0..TEXTURE_SIZE).flat_map(|y| (0..TEXTURE_SIZE).flat_map(move |x| texel(x, y)));
        header.into_iter().chain(texels).collect()
    }
}
