//! Loading a level, and the screen that shows how far it has come.

use baseq3_rules::Rng;
use baseq3_rules::things::ThingNum;
use fragbox_guest::cgame::{Start, collision, screen, sound};

use crate::collision::Solids;
use crate::colour::{GOLD, WHITE, shade};
use crate::media::{self, Media};
use crate::prelude::*;
use crate::snapshots::Snapshots;
use crate::{commands, level};

impl Cgame {
    pub(crate) fn start(start: Start) -> Self {
        let mut cgame =
            Self { snapshots: Snapshots::after(start), rng: Rng::new(start.message as u64), ..Self::default() };
        cgame.level.read_rules();
        let version = server::configstring(cs::GAME_VERSION);
        if version != cgame.level.dialect.game_version() {
            log!("warning: the server's game is {version:?}, which this cgame plays as baseq3");
        }
        cgame.media.load_screen(&cgame.level);
        let mut report = |cgame: &Self, (progress, what): (f32, &str)| {
            cgame.draw_loading(progress, what);
            screen::present();
        };
        report(&cgame, (0.0, "Loading the map"));
        let map = format!("maps/{}.bsp", cgame.level.info.value("mapname"));
        collision::load_map(&map);
        scene::load_map(&map);
        cgame.load_assets(&mut report);
        level::start_music();
        level::remap_shaders();
        sound::clear_loops(true);
        cgame
    }

    /// Fills in all that a swap does not carry over. The host remembers what it has loaded, so then it is quick.
    pub(crate) fn load_assets(&mut self, report: &mut dyn FnMut(&Self, (f32, &str))) {
        self.refresh_settings();
        commands::names().for_each(input::add_command);
        self.level.read_rules();
        report(self, (0.5, "Loading sounds and effects"));
        self.media = Media::load(&self.level);
        self.level.load_resources();
        self.solids = Solids::of_map();

        let present = server::configstring(cs::ITEMS);
        for item in Item::all(self.level.dialect).filter(|item| present.as_bytes().get(item.index()) == Some(&b'1')) {
            self.media.item(item);
            if let ItemKind::Weapon(weapon) = item.kind() {
                self.media.weapon(weapon);
            }
            report(self, (0.65, item.name()));
        }
        ThingNum::all().for_each(|thing| self.things.read(thing));
        for client in ClientNum::all() {
            self.read_profile(client, false);
            if let Some(profile) = self.profile(client.raw()) {
                report(self, (0.85, &profile.name));
            }
        }
    }

    pub(crate) fn draw_loading(&self, progress: f32, what: &str) {
        let canvas = self.canvas();
        let level = &self.level;
        let (width, height) = (canvas.width, canvas.height);
        canvas.fill([0.0, 0.0, width, height], shade(1.0));
        canvas.picture([0.0, 0.0, width, height], self.media.level_shot, WHITE);
        canvas.fill([0.0, height - 130.0, width, 130.0], shade(0.7));
        let icons = self.media.item_icons().chain(self.players.all().map(|profile| profile.figure.icon));
        let columns = ((width - 48.0) / 28.0) as usize;
        for (index, icon) in icons.enumerate() {
            let [column, row] = [index % columns, index / columns].map(|steps| steps as f32 * 28.0);
            canvas.icon(24.0 + column, height - 162.0 - row, 24.0, icon);
        }

        let title = Some(server::configstring(cs::MESSAGE)).filter(|title| !title.is_empty());
        let title = title.as_deref().unwrap_or(level.info.value("mapname"));
        canvas.text(24.0, height - 118.0, Pen::BIG.within(width - 48.0), title);
        let server = format!("{} on {}", media::mode_name(level.game_type), level.info.value("sv_hostname"));
        let pen = Pen::SMALL.within(width - 48.0);
        canvas.text(24.0, height - 90.0, pen, &server);
        canvas.text(24.0, height - 74.0, pen, &server::configstring(cs::MOTD));
        canvas.text(24.0, height - 44.0, pen.tinted(GOLD), what);
        canvas.fill([24.0, height - 24.0, width - 48.0, 4.0], WHITE.with_w(0.2));
        canvas.fill([24.0, height - 24.0, (width - 48.0) * progress, 4.0], GOLD);
    }
}
