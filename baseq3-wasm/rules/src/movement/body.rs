//! The player's box, and how deep it is in a liquid.

use fragbox_abi::{Contents, Vec3};

use super::step::Stepper;
use super::{CROUCHED_TOP, Collision, DEAD_TOP, INVULNERABILITY_RADIUS, MAXS, MINS, VIEW_HEIGHT, WaterLevel};
use crate::prelude::*;
use crate::{Event, MoveFlags, mask};

const CROUCHED_VIEW_HEIGHT: i32 = 12;
const DEAD_VIEW_HEIGHT: i32 = -16;

impl<W: Collision> Stepper<'_, W> {
    /// Sets the box and the height of the eye.
    #[doc(alias = "PM_CheckDuck")]
    pub(super) fn fit_box(&mut self) {
        self.outcome.mins = MINS;
        self.outcome.maxs = MAXS;
        if self.is_invulnerable() {
            self.player.set_move_flag(MoveFlags::DUCKED, true);
        } else {
            self.player.set_move_flag(MoveFlags::INVULNERABILITY_EXPANDED, false);
            if self.is_corpse() {
                self.outcome.maxs.z = DEAD_TOP;
                self.player.view_height = DEAD_VIEW_HEIGHT;
                return;
            }
            let ducked = self.command.up < 0 || (self.has(MoveFlags::DUCKED) && !self.has_headroom());
            self.player.set_move_flag(MoveFlags::DUCKED, ducked);
        }
        if self.has(MoveFlags::DUCKED) {
            self.outcome.maxs.z = CROUCHED_TOP;
            self.player.view_height = CROUCHED_VIEW_HEIGHT;
        } else {
            self.outcome.maxs.z = MAXS.z;
            self.player.view_height = VIEW_HEIGHT;
        }
        if self.has(MoveFlags::INVULNERABILITY_EXPANDED) {
            self.outcome.maxs = Vec3::splat(INVULNERABILITY_RADIUS);
            self.outcome.mins = -self.outcome.maxs;
        }
    }

    fn has_headroom(&mut self) -> bool {
        self.trace(self.player.origin, self.player.origin).all_solid == 0
    }

    /// Finds the water level by testing three points: at the feet, at the waist and at the eyes.
    #[doc(alias = "PM_SetWaterLevel")]
    pub(super) fn measure_water(&mut self) {
        let feet = self.player.origin.z + MINS.z;
        let eye = self.player.view_height.saturating_sub(MINS.z as i32);
        self.outcome.water_level = WaterLevel::Dry;
        self.outcome.water_type = Contents::empty();
        for (level, height) in [(WaterLevel::Feet, 1), (WaterLevel::Waist, eye / 2), (WaterLevel::Submerged, eye)] {
            let contents = self.contents_at(self.player.origin.with_z(feet + height as f32));
            if !contents.intersects(mask::LIQUID) {
                break;
            }
            self.outcome.water_level = level;
            if level == WaterLevel::Feet {
                self.outcome.water_type = contents;
            }
        }
    }

    /// Raises the events for the feet or the head having entered or left a liquid in this step.
    #[doc(alias = "PM_WaterEvents")]
    pub(super) fn raise_water_events(&mut self, former_depth: WaterLevel) {
        for (level, entering, leaving) in [
            (WaterLevel::Feet, Event::WaterTouch, Event::WaterLeave),
            (WaterLevel::Submerged, Event::WaterUnder, Event::WaterClear),
        ] {
            match (former_depth >= level, self.outcome.water_level >= level) {
                (false, true) => self.raise(entering),
                (true, false) => self.raise(leaving),
                _ => {}
            }
        }
    }
}
