//! Baked light, and the grid of it by which models are lit.

use fragbox_assets::Bsp;
use fragbox_assets::bsp::GridLight;
use glam::{UVec3, Vec3};

use super::worldspawn_value;
use crate::PointLight;
use crate::content::direction;

const DEFAULT_SPACING: Vec3 = Vec3::new(64.0, 64.0, 128.0);
/// `r_ambientScale`.
const AMBIENT_SCALE: f32 = 0.6;

/// Maps store a quarter of their light. What would pass white keeps its hue.
pub fn brighten(stored: [u8; 3], identity_light: f32) -> [u8; 3] {
    let [red, green, blue] = stored.map(|channel| u32::from(channel) * (4.0 * identity_light) as u32);
    let brightest = red.max(green).max(blue).max(255);
    [red, green, blue].map(|channel| (channel * 255 / brightest) as u8)
}

pub struct LightGrid {
    origin: Vec3,
    spacing: Vec3,
    size: UVec3,
    /// None, if the map's do not fit its bounds.
    points: Vec<GridLight>,
}

impl LightGrid {
    pub fn new(bsp: &Bsp, identity_light: f32) -> Self {
        let spacing = stated_spacing(bsp).unwrap_or(DEFAULT_SPACING);
        let first = (bsp.models[0].mins / spacing).ceil();
        let last = (bsp.models[0].maxs / spacing).floor();
        let size = (last - first + 1.0).as_uvec3();
        let fits = size.as_dvec3().element_product() == bsp.light_grid.len() as f64;
        let brightened = |point: &GridLight| GridLight {
            ambient: brighten(point.ambient, identity_light),
            directed: brighten(point.directed, identity_light),
            ..*point
        };
        let points = if fits { bsp.light_grid.iter().map(brightened).collect() } else { Vec::new() };
        Self { origin: first * spacing, spacing, size, points }
    }

    /// Blends the eight points around, less those that lie in walls.
    pub fn at(&self, point: Vec3) -> Option<PointLight> {
        if self.points.is_empty() {
            return None;
        }
        let place = (point - self.origin) / self.spacing;
        let cell = place.as_uvec3().min(self.size - 1);
        let within = place - place.floor();
        let mut ambient = Vec3::ZERO;
        let mut directed = Vec3::ZERO;
        let mut towards = Vec3::ZERO;
        let mut total = 0.0;
        for step in (0..8).map(|corner| UVec3::new(corner & 1, corner >> 1 & 1, corner >> 2)) {
            let at = cell + step;
            let inside = at
                .cmplt(self.size)
                .all()
                .then(|| self.points[(at.x + self.size.x * (at.y + self.size.y * at.z)) as usize]);
            let Some(sample) = inside.filter(|sample| sample.ambient != [0; 3]) else { continue };
            let weight = Vec3::select(step.cmpeq(UVec3::ONE), within, 1.0 - within).element_product();
            ambient += Vec3::from(sample.ambient.map(f32::from)) * weight;
            directed += Vec3::from(sample.directed.map(f32::from)) * weight;
            towards += direction(sample.direction) * weight;
            total += weight;
        }
        let scale = if total > 0.0 { total.recip() } else { 0.0 };
        Some(PointLight {
            ambient: ambient * scale * AMBIENT_SCALE,
            directed: directed * scale,
            direction: towards.normalize_or_zero(),
        })
    }
}

fn stated_spacing(bsp: &Bsp) -> Option<Vec3> {
    let mut numbers =
        str::from_utf8(worldspawn_value(bsp, "gridsize")?).ok()?.split_whitespace().map(|word| word.parse().ok());
    Some(Vec3::new(numbers.next()??, numbers.next()??, numbers.next()??))
        .filter(|spacing| spacing.cmpge(Vec3::ONE).all())
}

#[cfg(test)]
mod tests {
    use super::brighten;

    #[test]
    fn light_past_white_keeps_its_hue() {
        assert_eq!(brighten([10, 20, 60], 1.0), [40, 80, 240]);
        assert_eq!(brighten([200, 100, 0], 1.0), [255, 127, 0]);
        assert_eq!(brighten([100, 50, 0], 0.5), [200, 100, 0]);
    }
}
