//! Which areas are joined by open doors.

use std::collections::BTreeMap;
use std::ops::BitAndAssign;

use fragbox_assets::bsp::MAX_AREAS;

use super::WorldError;

/// For each pair of areas, lower first, how many doors between them are open.
pub(super) type OpenCounts = BTreeMap<(u8, u8), u32>;

#[derive(Clone, Debug)]
pub(super) struct Portals {
    open: OpenCounts,
    /// Areas are connected if they have the same number here.
    groups: [u8; MAX_AREAS],
}

impl Default for Portals {
    fn default() -> Self {
        Self::new(OpenCounts::new())
    }
}

impl Portals {
    pub fn new(open: OpenCounts) -> Self {
        let mut groups = std::array::from_fn(|area| area as u8);
        for (&(a, b), _) in open.iter().filter(|&(_, &count)| count > 0) {
            let (kept, merged) = (groups[usize::from(a)], groups[usize::from(b)]);
            groups = groups.map(|group| if group == merged { kept } else { group });
        }
        Self { open, groups }
    }

    pub fn open_counts(&self) -> &OpenCounts {
        &self.open
    }

    #[doc(alias = "CM_AdjustAreaPortalState")]
    pub fn adjust(&mut self, a: u8, b: u8, open: bool) -> Result<(), WorldError> {
        let count = self.open.entry((a.min(b), a.max(b))).or_default();
        *count = if open {
            count.saturating_add(1)
        } else {
            count.checked_sub(1).ok_or(WorldError::PortalClosedTwice(a, b))?
        };
        *self = Self::new(std::mem::take(&mut self.open));
        Ok(())
    }

    /// What is in no area is connected to nothing.
    #[inline]
    pub fn connect(&self, a: Option<u8>, b: Option<u8>) -> bool {
        a.zip(b).is_some_and(|(a, b)| self.groups[usize::from(a)] == self.groups[usize::from(b)])
    }

    pub fn hidden_from(&self, eye: Option<u8>, area_count: usize) -> AreaMask {
        let mut mask = AreaMask { bytes: [0; MAX_AREAS / 8], length: area_count.div_ceil(8) };
        if eye.is_some() {
            for area in (0..mask.length * 8).filter(|&area| !self.connect(eye, Some(area as u8))) {
                mask.bytes[area / 8] |= 1 << (area % 8);
            }
        }
        mask
    }
}

/// The areas that a snapshot tells a client not to draw. `&=` reveals what another viewpoint sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AreaMask {
    bytes: [u8; MAX_AREAS / 8],
    length: usize,
}

impl AreaMask {
    /// As it is sent: a set bit hides an area.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

impl BitAndAssign for AreaMask {
    fn bitand_assign(&mut self, other: Self) {
        for (byte, other) in self.bytes.iter_mut().zip(other.bytes) {
            *byte &= other;
        }
    }
}
