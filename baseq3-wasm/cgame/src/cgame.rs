//! The cgame's state, and one frame.

use baseq3_rules::Rng;
use baseq3_rules::things::Arm;
use fragbox_guest::Trace;
use fragbox_guest::cgame::{Frame, sound};
use fragbox_guest::command::Command;

use crate::announcer::Announcer;
use crate::collision::Solids;
use crate::effects::Effects;
use crate::entities::Entities;
use crate::hud::Hud;
use crate::level::Level;
use crate::media::Media;
use crate::modes::Modes;
use crate::players::Players;
use crate::prediction::Prediction;
use crate::prelude::*;
use crate::scenery::Scenery;
use crate::scores::Scores;
use crate::settings::Settings;
use crate::snapshots::Snapshots;
use crate::test_model::TestModel;
use crate::things::Things;
use crate::view::Sway;

/// All that the cgame knows. What is skipped in a swap is made again from the configstrings and the snapshot.
#[doc(alias = "cg_t")]
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cgame {
    /// The level time being shown, in milliseconds.
    pub time: i32,
    /// Milliseconds since the last frame.
    pub frame_time: i32,
    /// Whether a demo is playing.
    pub demo: bool,
    /// The viewer at [`time`](Self::time), predicted or interpolated.
    pub player: PlayerState,
    /// The weapon that the player has asked for.
    pub selected: Weapon,
    /// Where the scene is seen from.
    #[serde(skip)]
    pub camera: Camera,
    /// What the configstrings say.
    #[serde(skip)]
    pub level: Level,
    /// For effects. It has no bearing on the match.
    pub rng: Rng,
    /// The one of that slot's weapons that the player has asked for, until the game has put it there.
    pub(crate) wanted_arm: Option<Arm>,
    pub(crate) settings: Settings,
    pub(crate) snapshots: Snapshots,
    pub(crate) prediction: Prediction,
    pub(crate) entities: Entities,
    pub(crate) effects: Effects,
    pub(crate) scenery: Scenery,
    pub(crate) sway: Sway,
    pub(crate) announcer: Announcer,
    pub(crate) scores: Scores,
    pub(crate) modes: Modes,
    pub(crate) hud: Hud,
    pub(crate) test_model: Option<TestModel>,
    pub(crate) frames: u32,
    #[serde(skip)]
    pub(crate) solids: Solids,
    #[serde(skip)]
    pub(crate) players: Players,
    #[serde(skip)]
    pub(crate) media: Media,
    #[serde(skip)]
    pub(crate) things: Things,
    #[serde(skip)]
    pub(crate) happenings: Vec<Happening>,
    #[serde(skip)]
    pub(crate) mods_commands: Vec<Command>,
}

impl Cgame {
    #[doc(alias = "CG_DrawActiveFrame")]
    pub(crate) fn draw_frame(&mut self, frame: Frame, hooks: &mut dyn Mod) {
        self.frame_time = frame.time.saturating_sub(self.time).clamp(0, 1000);
        self.time = frame.time;
        self.demo = frame.demo;
        self.refresh_settings();
        hooks.update_cvars();
        sound::clear_loops(false);
        scene::clear();

        self.advance_snapshots(hooks);
        self.take_scores_of_rounds();
        self.scenery.receive(&self.level);
        if !self.snapshots.started {
            return self.draw_loading(1.0, "Waiting for the server");
        }
        self.predict_with_own_weapons(hooks);
        self.show_happenings(hooks);

        let mut camera = self.place_camera();
        hooks.camera(self, &mut camera);
        self.camera = camera;
        input::select(self.weapon_to_ask_for(), self.mouse_scale());

        self.add_entities(hooks);
        self.add_effects();
        self.add_view_weapon();
        self.add_damage_blob();
        self.add_test_model();
        hooks.frame(self);
        self.draw_border();
        self.render_view();
        self.announce();
        self.draw_hud(hooks);

        if self.shows_scoreboard() {
            self.players.load_deferred();
        }
        self.fade_timescale();
        self.frames = self.frames.wrapping_add(1);
        if self.settings.stats.get() {
            log!("frame {}", self.frames);
        }
    }

    /// The viewer's speed over the ground, in units a second.
    pub fn speed(&self) -> f32 {
        self.player.velocity.truncate().length()
    }

    /// What a shot would meet on this line, of the map and of the entities other than the viewer.
    pub fn trace(&self, from: Vec3, to: Vec3) -> Trace {
        self.solids.line(from, to, self.viewer(), mask::SHOT)
    }

    /// An item's picture, for [`Canvas::icon`].
    pub fn icon_of(&self, item: Item) -> Shader {
        self.media.item(item).icon
    }

    /// An item's model.
    pub fn model_of(&self, item: Item) -> Model {
        self.media.item(item).model
    }

    /// The entity whose eyes the scene is seen through; for a spectator who follows, the one followed.
    pub fn viewer(&self) -> EntityNum {
        ClientNum::new(self.player.client_num).map_or(EntityNum::NONE, ClientNum::entity)
    }

    /// This frame's time, to remember.
    pub fn now(&self) -> Moment {
        Moment::at(self.time)
    }

    /// Whether the player watches through the eyes of another.
    pub fn is_following(&self) -> bool {
        self.player.move_flags().contains(MoveFlags::FOLLOW)
    }

    /// Whether the match is over.
    pub fn is_intermission(&self) -> bool {
        matches!(self.player.move_type(), MoveType::Intermission | MoveType::SinglePlayerIntermission)
    }

    /// Whether the viewer is alive and in the match.
    pub fn is_playing(&self) -> bool {
        self.player.health() > 0 && self.player.team() != Team::Spectator && !self.is_intermission()
    }

    /// A sine of the time, from -1 to 1, with a period in milliseconds.
    pub(crate) fn oscillation(&self, period: i32) -> f32 {
        (self.cycle(period) * std::f32::consts::TAU).sin()
    }

    /// How far the time is through a period, from 0 to 1.
    pub(crate) fn cycle(&self, period: i32) -> f32 {
        self.time.rem_euclid(period) as f32 / period as f32
    }
}
