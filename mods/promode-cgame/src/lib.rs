//! The client side of promode: it predicts the movement and the pickups of armor, and shows the tier and the speed.

use baseq3_cgame::prelude::*;
use baseq3_cgame::rules::movement;
use mod_promode_shared::{Armor, Moves, Tier};

const SHOWS_SPEED: Setting<bool> = Setting::new("cg_drawSpeed", true);

#[derive(Default, Serialize, Deserialize)]
pub struct Promode;

impl Mod for Promode {
    fn settings(&self) -> &[&dyn AnySetting] {
        &[&SHOWS_SPEED]
    }

    fn movement(&mut self, _: &Cgame, settings: &mut movement::Settings) {
        settings.hooks.add(&Moves);
    }

    fn predict_pickup(&mut self, cgame: &Cgame, item: Item) -> Verdict {
        let is_useless = Armor::of(&cgame.player, cgame.level.dialect).with(item).is_none();
        if item.kind() == ItemKind::Armor && is_useless { Verdict::Deny } else { Verdict::Allow }
    }

    fn hud_part(&mut self, cgame: &mut Cgame, canvas: &Canvas, part: HudPart) -> Verdict {
        if part != HudPart::Status || !cgame.is_playing() {
            return Verdict::Allow;
        }
        if SHOWS_SPEED.get() {
            canvas.text(canvas.middle(), 280.0, Pen::SMALL.centred(), &format!("{:.0} ups", cgame.speed()));
        }
        let armor = Armor::of(&cgame.player, cgame.level.dialect);
        if armor.points > 0 {
            let tint = match armor.tier {
                Tier::Green => colour::GREEN,
                Tier::Yellow => colour::GOLD,
                Tier::Red => colour::RED,
            };
            let text = format!("{}%", armor.tier.protection());
            canvas.label(canvas.middle() + 200.0, canvas.height - 32.0, Pen::BIG.tinted(tint), &text);
        }
        Verdict::Allow
    }
}

baseq3_cgame::export!(Promode, name = "promode-cgame");
