//! Two cgame mods in one, which report what their hooks are given. Left alone, they change nothing.

use baseq3_cgame::prelude::*;

cvars! {
    struct Settings {
        meddles: bool = ("cg_meddle", "0"),
    }
}

/// Goes first, and denies things while `cg_meddle` is set.
#[derive(Default, Serialize, Deserialize)]
pub struct Meddler {
    settings: Settings,
}

impl Meddler {
    fn deny_if(&self, applies: bool) -> Verdict {
        if applies && self.settings.meddles.get() { Verdict::Deny } else { Verdict::Allow }
    }
}

impl Mod for Meddler {
    fn update_cvars(&mut self) {
        self.settings.update();
    }

    fn server_command(&mut self, _: &mut Cgame, words: &Words) -> Verdict {
        self.deny_if(words.word(0) == "chat")
    }

    fn predict_pickup(&mut self, _: &Cgame, _: Item) -> Verdict {
        self.deny_if(true)
    }

    fn hud_part(&mut self, _: &mut Cgame, _: &Canvas, part: HudPart) -> Verdict {
        self.deny_if(part == HudPart::Status)
    }

    fn after_hud(&mut self, cgame: &mut Cgame, canvas: &Canvas) {
        if self.settings.meddles.get() {
            canvas.label(canvas.middle(), 300.0, Pen::BIG.centred(), &format!("speed {:.0}", cgame.speed()));
            let aside =
                place::at(cgame.camera.origin, cgame.camera.angles).transform_point3(Vec3::new(64.0, 32.0, 16.0));
            if let Some([x, y]) = canvas.project(&cgame.camera, aside) {
                canvas.text(0.0, 0.0, Pen::SMALL, &format!("aside {x:.0} {y:.0}"));
            }
            canvas.model(8.0, 200.0, 96.0, cgame.model_of(Item::Armor), Vec3::Y * 30.0);
            canvas.bar([8.0, 300.0, 96.0, 8.0], cgame.speed() / 640.0, colour::GREEN);
            canvas.outline([8.0, 200.0, 96.0, 96.0], 1.0, colour::GOLD);
        }
    }
}

/// Goes second, and takes notes. The command `notes` prints them.
#[derive(Default, Serialize, Deserialize)]
pub struct Witness {
    notes: Vec<String>,
}

impl Mod for Witness {
    fn loaded(&mut self, cgame: &mut Cgame) {
        cgame.offer_command("notes");
        self.notes.push("loaded".into());
    }

    fn restarted(&mut self, _: &mut Cgame) {
        self.notes.push("restarted".into());
    }

    fn level_ending(&mut self, _: &mut Cgame) {
        log!("ending after {} notes", self.notes.len());
    }

    fn configstring(&mut self, _: &mut Cgame, index: usize, text: &str) {
        if index == cs::MOTD || index == cs::VOTE_STRING {
            self.notes.extend((!text.is_empty()).then(|| text.to_owned()));
        }
    }

    fn server_command(&mut self, _: &mut Cgame, words: &Words) -> Verdict {
        self.notes.extend((words.word(0) == "chat").then(|| "chat".into()));
        Verdict::Allow
    }

    fn console_command(&mut self, _: &mut Cgame, words: &Words) -> Verdict {
        match words.word(0) {
            "notes" => log!("{}", self.notes.join(", ")),
            "catch" => input::catch_keys(true),
            _ => return Verdict::Allow,
        }
        Verdict::Deny
    }

    fn key(&mut self, _: &mut Cgame, key: i32, down: bool) {
        self.notes.push(format!("key {key} {down}"));
    }

    fn mouse(&mut self, _: &mut Cgame, dx: i32, dy: i32) {
        self.notes.push(format!("mouse {dx} {dy}"));
    }

    fn keys_released(&mut self, _: &mut Cgame) {
        self.notes.push("released".into());
    }
}

baseq3_cgame::export!((Meddler, Witness));
