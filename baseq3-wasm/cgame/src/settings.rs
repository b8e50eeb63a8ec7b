//! The player's cvars.

use fragbox_guest::cvar;

use crate::prelude::*;

const MOST_NUDGE: i32 = 999;

fragbox_guest::cvars! {
    pub struct Settings {
        fov: f32 = ("cg_fov", "90", ARCHIVE),
        zoom_fov: f32 = ("cg_zoomFov", "22.5", ARCHIVE),
        /// Scales every sway that walking gives the view and the weapon.
        bob: f32 = ("cg_bob", "1", ARCHIVE),
        third_person: bool = ("cg_thirdPerson", "0"),
        third_person_range: f32 = ("cg_thirdPersonRange", "80", CHEAT),
        third_person_angle: f32 = ("cg_thirdPersonAngle", "0", CHEAT),
        /// Degrees by which the third-person camera circles in each `cg_cameraOrbitDelay` milliseconds.
        orbit: f32 = ("cg_cameraOrbit", "0", CHEAT),
        orbit_delay: i32 = ("cg_cameraOrbitDelay", "50", ARCHIVE),
        /// In per cent of the screen.
        view_size: i32 = ("cg_viewSize", "100", ARCHIVE),
        /// `timescale` moves towards this, by the next one's amount a second.
        timescale_goal: f32 = ("cg_timescaleFadeEnd", "1"),
        timescale_rate: f32 = ("cg_timescaleFadeSpeed", "0"),
        /// The flashes of damage and pickups, and the tint and ripple of liquids.
        post_effects: bool = ("cg_postEffects", "1", ARCHIVE),

        no_prediction: bool = ("cg_nopredict", "0"),
        predict_items: bool = ("cg_predictItems", "1", ARCHIVE | USERINFO),
        /// Milliseconds over which a misprediction is smoothed away.
        error_decay: i32 = ("cg_errorDecay", "100"),
        show_misses: bool = ("cg_showmiss", "0"),
        debug_events: bool = ("cg_debugEvents", "0"),
        /// Whether other players go on moving while a snapshot is late.
        smooth_clients: bool = ("cg_smoothClients", "1", ARCHIVE),
        /// The weapons for which the game should make up for lag: 1 for all, or else a mask.
        delag: i32 = ("cg_delag", "1", ARCHIVE | USERINFO),
        /// Milliseconds that the game adds to a command's time when it does so.
        command_nudge: i32 = ("cg_cmdTimeNudge", "0", ARCHIVE | USERINFO),
        auto_switch: bool = ("cg_autoswitch", "1", ARCHIVE),

        gun: bool = ("cg_drawGun", "1", ARCHIVE),
        gun_x: f32 = ("cg_gunX", "0", CHEAT),
        gun_y: f32 = ("cg_gunY", "0", CHEAT),
        gun_z: f32 = ("cg_gunZ", "0", CHEAT),
        /// Dresses everybody in the player's own model.
        force_model: bool = ("cg_forceModel", "0", ARCHIVE),
        own_body: String = ("model", "sarge"),
        own_head: String = ("headmodel", "sarge"),
        /// Leaves a newcomer's model until the scoreboard shows, so that loading it does not stall the play.
        defer_players: bool = ("cg_deferPlayers", "0", ARCHIVE),
        footsteps: bool = ("cg_footsteps", "1", CHEAT),
        marks: bool = ("cg_marks", "1", ARCHIVE),
        shadows: bool = ("cg_shadows", "1", ARCHIVE),
        gibs: bool = ("cg_gibs", "1", ARCHIVE),
        blood: bool = ("com_blood", "1", ARCHIVE),
        simple_items: bool = ("cg_simpleItems", "0", ARCHIVE),
        score_plums: bool = ("cg_scorePlums", "1", ARCHIVE | USERINFO),
        brass_time: i32 = ("cg_brassTime", "2500", ARCHIVE),
        rail_time: i32 = ("cg_railTrailTime", "600", ARCHIVE),

        hud: bool = ("cg_draw2D", "1", ARCHIVE),
        status: bool = ("cg_drawStatus", "1", ARCHIVE),
        crosshair: i32 = ("cg_drawCrosshair", "4", ARCHIVE),
        crosshair_size: f32 = ("cg_crosshairSize", "24", ARCHIVE),
        crosshair_x: f32 = ("cg_crosshairX", "0", ARCHIVE),
        crosshair_y: f32 = ("cg_crosshairY", "0", ARCHIVE),
        crosshair_health: bool = ("cg_crosshairHealth", "1", ARCHIVE),
        ammo_warning: bool = ("cg_drawAmmoWarning", "1", ARCHIVE),
        attacker: bool = ("cg_drawAttacker", "1", ARCHIVE),
        team_chats_only: bool = ("cg_teamChatsOnly", "0", ARCHIVE),
        snapshot: bool = ("cg_drawSnapshot", "0", ARCHIVE),
        stats: bool = ("cg_stats", "0"),
        crosshair_names: bool = ("cg_drawCrosshairNames", "1", ARCHIVE),
        rewards: bool = ("cg_drawRewards", "1", ARCHIVE),
        timer: bool = ("cg_drawTimer", "0", ARCHIVE),
        frame_rate: bool = ("cg_drawFPS", "0", ARCHIVE),
        lagometer: bool = ("cg_lagometer", "0", ARCHIVE),
        team_overlay: bool = ("cg_drawTeamOverlay", "1", ARCHIVE),
        /// Tells the game whether to send the overlay.
        wants_overlay: bool = ("teamoverlay", "1", USERINFO),
    }
}

impl Cgame {
    pub(crate) fn refresh_settings(&mut self) {
        let changes = self.settings.update();
        let Settings { force_model, own_body, own_head, .. } = &self.settings;
        let has_changed = |cvar: &str| changes.iter().any(|(name, _)| *name == cvar);
        if has_changed(force_model.name())
            || force_model.get() && (has_changed(own_body.name()) || has_changed(own_head.name()))
        {
            for client in ClientNum::all() {
                self.read_profile(client, false);
            }
        }
        let nudge = self.settings.command_nudge.get();
        if !(0..=MOST_NUDGE).contains(&nudge) {
            cvar::set(self.settings.command_nudge.name(), nudge.clamp(0, MOST_NUDGE));
        }
        let overlay = self.settings.team_overlay.get();
        if overlay != self.settings.wants_overlay.get() {
            cvar::set(self.settings.wants_overlay.name(), i32::from(overlay));
        }
    }

    pub(crate) fn fade_timescale(&self) {
        let step = self.settings.timescale_rate.get() * math::seconds(self.frame_time);
        if step > 0.0 {
            let scale: f32 = cvar::text("timescale").parse().unwrap_or(1.0);
            cvar::set("timescale", scale + (self.settings.timescale_goal.get() - scale).clamp(-step, step));
        }
    }
}
