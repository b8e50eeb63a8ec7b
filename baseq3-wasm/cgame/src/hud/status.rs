//! The status bar, the crosshair and the choice of weapons.

use super::MARGIN;
use super::colour::{GOLD, GREY, RED, WHITE, shade, team_colour};
use crate::prelude::*;
use crate::snapshots;
use crate::weapons::AmmoWarning;

/// The height of the status bar's figures.
const FIGURES: f32 = 32.0;
const GAUGE_WIDTH: f32 = 120.0;
const NAME_TIME: i32 = 1000;
const WEAPON_LIST_TIME: i32 = 1400;

impl Cgame {
    #[doc(alias = "CG_DrawStatusBar")]
    pub(super) fn draw_status(&self, canvas: &Canvas) {
        if !self.settings.status.get() {
            return;
        }
        let (player, media) = (&self.player, &self.media);
        let top = canvas.height - MARGIN - FIGURES;
        let gauge = |slot: f32, icon, value, colour| {
            let left = canvas.middle() + slot * (GAUGE_WIDTH + 8.0) - GAUGE_WIDTH / 2.0;
            canvas.fill([left, top - 4.0, GAUGE_WIDTH, FIGURES + 8.0], (team_colour(player.team()) * 0.4).with_w(0.6));
            canvas.icon(left + 4.0, top, FIGURES, icon);
            canvas.number(left + FIGURES + 10.0, top, FIGURES, colour, value);
        };
        let (weapon, health) = (player.weapon(), player.health());
        let ammo = player.ammo(weapon);
        if weapon != Weapon::None && ammo >= 0 {
            let own_icon = self.arm_in(weapon).new.and_then(|thing| self.things.get(thing)?.icon.found());
            let icon = own_icon.unwrap_or_else(|| media.icon(Item::of_kind(ItemKind::Ammo(weapon))));
            gauge(
                -1.0,
                icon,
                ammo,
                if ammo == 0 {
                    RED
                } else if player.weapon_time > 100 {
                    GREY
                } else {
                    GOLD
                },
            );
        }
        let colour = match health {
            101.. => WHITE,
            26.. => GOLD,
            _ => RED.with_w(0.75 + 0.25 * self.oscillation(500)),
        };
        gauge(0.0, self.profile(player.client_num).map_or(Shader::NONE, |profile| profile.figure.icon), health, colour);
        gauge(1.0, media.icon(Some(Item::Armor)), player.armor(self.level.dialect), GOLD);

        self.draw_weapon_list(canvas, top - 50.0);
        if let Some(warning) = self.hud.ammo_warning
            && self.settings.ammo_warning.get()
        {
            let text = if warning == AmmoWarning::Out { "Out of ammo" } else { "Low ammo" };
            canvas.text(canvas.middle(), canvas.height / 2.0 + 64.0, Pen::SMALL.centred().tinted(RED), text);
        }
    }

    #[doc(alias = "CG_DrawWeaponSelect")]
    fn draw_weapon_list(&self, canvas: &Canvas, top: f32) {
        const PITCH: f32 = 38.0;
        let Some(opacity) = self.hud.weapon_chosen.fade(self.time, WEAPON_LIST_TIME) else { return };
        let colour = WHITE.with_w(opacity);
        let pictures = &self.media.pictures;
        let arms = self.owned_arms();
        let left = canvas.middle() - arms.len() as f32 * PITCH / 2.0;
        for (index, arm) in arms.into_iter().enumerate() {
            let x = left + index as f32 * PITCH;
            let Some((picture, name)) = Item::for_weapon(arm.slot).map(|item| self.label(item, arm.new)) else {
                continue;
            };
            let frame = [x + 1.0, top, 36.0, 36.0];
            let icon = [x + 5.0, top + 4.0, 28.0, 28.0];
            canvas.fill(frame, shade(0.3 * opacity));
            canvas.picture(icon, picture, colour);
            if self.is_empty(arm) {
                canvas.picture(icon, pictures.no_ammo, colour);
            }
            if arm == self.selected_arm() {
                canvas.picture(frame, pictures.select, colour);
                canvas.text(canvas.middle(), top - 16.0, Pen::SMALL.centred().faded(opacity), name);
            }
        }
    }

    #[doc(alias = "CG_DrawCrosshair")]
    pub(super) fn draw_crosshair(&mut self, canvas: &Canvas) {
        let style = self.settings.crosshair.get();
        if style <= 0 || self.camera.third_person {
            return;
        }
        let size = self.settings.crosshair_size.get() * (1.0 + 0.5 * self.hud.picked_up.decay(self.time, 200));
        let x = canvas.middle() + self.settings.crosshair_x.get();
        let y = canvas.height / 2.0 + self.settings.crosshair_y.get();
        let picture = self.media.pictures.crosshairs[style as usize % 10];
        canvas.picture([x - size / 2.0, y - size / 2.0, size, size], picture, self.crosshair_colour());

        if let Some(client) = self.player_in_sights() {
            self.hud.aimed_at = Some(client);
            self.hud.aimed = self.now();
        }
        if let Some(opacity) = self.hud.aimed.fade(self.time, NAME_TIME)
            && self.settings.crosshair_names.get()
            && let Some(profile) = self.hud.aimed_at.and_then(|client| self.profile(client.raw()))
        {
            canvas.text(x, y - 44.0, Pen::SMALL.centred().faded(0.8 * opacity), &profile.name);
        }
    }

    /// From white through yellow to red, as the damage that the viewer can take runs out.
    fn crosshair_colour(&self) -> Vec4 {
        if !self.settings.crosshair_health.get() || !self.is_playing() {
            return WHITE;
        }
        let health = self.player.health() as f32;
        let stamina = health + (self.player.armor(self.level.dialect) as f32).min(2.0 * health);
        Vec4::new(1.0, (stamina - 30.0) / 30.0, (stamina - 66.0) / 33.0, 1.0).clamp(Vec4::ZERO, Vec4::ONE)
    }

    /// The player under the crosshair, unless they are invisible or in fog.
    fn player_in_sights(&self) -> Option<ClientNum> {
        let eye = self.camera.origin;
        let trace = self.trace(eye, eye + math::forward(self.camera.angles) * 8192.0);
        let client = ClientNum::new(trace.entity)?;
        let is_invisible = snapshots::find(self.snapshot(), client.raw())?.powerups & Powerup::Invisibility.bit() != 0;
        (!is_invisible && !self.solids.contents(trace.end_pos).contains(Contents::FOG)).then_some(client)
    }

    /// The client who has been under the crosshair in the last second.
    pub fn crosshair_player(&self) -> Option<ClientNum> {
        if self.hud.aimed.within(self.time, NAME_TIME) { self.hud.aimed_at } else { None }
    }
}
