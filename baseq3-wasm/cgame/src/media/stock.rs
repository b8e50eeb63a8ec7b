//! The names of the stock files.

use super::{ItemMedia, Takes, model, shader, sound};
use crate::prelude::*;

/// Declares a struct together with how each field is loaded.
macro_rules! loaded {
    ($($set:ident { $($(#[$doc:meta])* $field:ident: $kind:ty = $load:expr,)* })*) => {$(
        #[derive(Clone, Copy, Default)]
        pub(crate) struct $set {
            $($(#[$doc])* pub $field: $kind,)*
        }

        impl $set {
            pub(super) fn load() -> Self {
                Self { $($field: $load,)* }
            }
        }
    )*};
}

pub(crate) struct Award {
    pub count: Persistent,
    pub flag: EntityFlags,
    pub(super) medal: &'static str,
    pub(super) sound: &'static str,
}

const fn award(count: Persistent, flag: EntityFlags, medal: &'static str, sound: &'static str) -> Award {
    Award { count, flag, medal, sound }
}

pub(crate) const AWARDS: [Award; 6] = [
    award(Persistent::Captures, EntityFlags::AWARD_CAPTURE, "medal_capture", ""),
    award(Persistent::Impressive, EntityFlags::AWARD_IMPRESSIVE, "medal_impressive", "feedback/impressive"),
    award(Persistent::Excellent, EntityFlags::AWARD_EXCELLENT, "medal_excellent", "feedback/excellent"),
    award(Persistent::GauntletFrags, EntityFlags::AWARD_GAUNTLET, "medal_gauntlet", "feedback/humiliation"),
    award(Persistent::Defends, EntityFlags::AWARD_DEFEND, "medal_defend", "feedback/defense"),
    award(Persistent::Assists, EntityFlags::AWARD_ASSIST, "medal_assist", "feedback/assist"),
];

/// For the viewer's team, and for the other.
fn team_signal(what: &str) -> [Sound; 2] {
    ["yourteam", "opponent"].map(|side| sound(&format!("teamplay/flag{what}_{side}")))
}

const BORDER: &str = "gfx/2d/backtile";
const DIGITS: [&str; 11] = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "minus"];
const GIBS: [&str; 10] = ["skull", "abdomen", "arm", "chest", "fist", "foot", "forearm", "intestine", "leg", "leg"];

loaded! {
    Sounds {
        clank: Takes = Takes::load("player/footsteps/clank#"),
        splash: Takes = Takes::load("player/footsteps/splash#"),
        land: Sound = sound("player/land1"),
        water_in: Sound = sound("player/watr_in"),
        water_out: Sound = sound("player/watr_out"),
        water_under: Sound = sound("player/watr_un"),
        gib: Sound = sound("player/gibsplt1"),
        gib_bounce: Takes = Takes::load("player/gibimp#"),
        talk: Sound = sound("player/talk"),
        jump_pad: Sound = sound("world/jumppad"),
        teleport_in: Sound = sound("world/telein"),
        teleport_out: Sound = sound("world/teleout"),
        change_weapon: Sound = sound("weapons/change"),
        no_ammo: Sound = sound("weapons/noammo"),
        grenade_bounce: Takes = Takes::load("weapons/grenade/hgrenb#a"),
        tracer: Sound = sound("weapons/machinegun/buletby1"),
        item_respawn: Sound = sound("items/respawn1"),
        use_nothing: Sound = sound("items/use_nothing"),
        use_medkit: Sound = sound("items/use_medkit"),
        wear_off: Sound = sound("items/wearoff"),
        quad: Sound = sound("items/damage3"),
        battle_suit: Sound = sound("items/protect3"),
        regeneration: Sound = sound("items/regen"),
        flight: Sound = sound("items/flight"),
        hit: Sound = sound("feedback/hit"),
        hit_teammate: Sound = sound("feedback/hit_teammate"),
        denied: Sound = sound("feedback/denied"),
        humiliation: Sound = sound("feedback/humiliation"),
        near_capture: Sound = sound("feedback/voc_holyshit"),
        took_lead: Sound = sound("feedback/takenlead"),
        tied_lead: Sound = sound("feedback/tiedlead"),
        lost_lead: Sound = sound("feedback/lostlead"),
        prepare: Sound = sound("feedback/prepare"),
        count: [Sound; 3] = ["feedback/one", "feedback/two", "feedback/three"].map(sound),
        fight: Sound = sound("feedback/fight"),
        frags_left: [Sound; 3] = ["feedback/1_frag", "feedback/2_frags", "feedback/3_frags"].map(sound),
        five_minutes: Sound = sound("feedback/5_minute"),
        one_minute: Sound = sound("feedback/1_minute"),
        sudden_death: Sound = sound("feedback/sudden_death"),
        red_leads: Sound = sound("feedback/redleads"),
        blue_leads: Sound = sound("feedback/blueleads"),
        teams_tied: Sound = sound("feedback/teamstied"),
        red_scores: Sound = sound("teamplay/voc_red_scores"),
        blue_scores: Sound = sound("teamplay/voc_blue_scores"),
        red_flag_returned: Sound = sound("teamplay/voc_red_returned"),
        blue_flag_returned: Sound = sound("teamplay/voc_blue_returned"),
        you_have_flag: Sound = sound("teamplay/voc_you_flag"),
        base_attacked: Sound = sound("teamplay/voc_base_attack"),
        has_flag: [Sound; 2] = ["teamplay/voc_team_flag", "teamplay/voc_enemy_flag"].map(sound),
        has_one_flag: [Sound; 2] = ["teamplay/voc_team_1flag", "teamplay/voc_enemy_1flag"].map(sound),
        flag_captured: [Sound; 2] = team_signal("capture"),
        flag_returned: [Sound; 2] = team_signal("return"),
        flag_taken: [Sound; 2] = team_signal("taken"),
    }

    Shaders {
        smoke: Shader = shader("smokePuff"),
        bubble: Shader = shader("waterBubble"),
        blood_trail: Shader = shader("bloodTrail"),
        blood_burst: Shader = shader("bloodExplosion"),
        blood_mark: Shader = shader("bloodMark"),
        view_blood: Shader = shader("viewBloodBlend"),
        shadow: Shader = shader("markShadow"),
        wake: Shader = shader("wake"),
        tracer: Shader = shader("gfx/misc/tracer"),
        plasma: Shader = shader("sprites/plasma1"),
        rail_core: Shader = shader("railCore"),
        lightning: Shader = shader("lightningBoltNew"),
        teleport: Shader = shader("teleportEffect"),
        /// On a player, and on a weapon.
        quad: [Shader; 2] = ["powerups/quad", "powerups/quadWeapon"].map(shader),
        battle_suit: [Shader; 2] = ["powerups/battleSuit", "powerups/battleWeapon"].map(shader),
        regeneration: Shader = shader("powerups/regen"),
        invisibility: Shader = shader("powerups/invisibility"),
        talking: Shader = shader("sprites/balloon3"),
        disconnected: Shader = shader("disconnected"),
        friend: Shader = shader("sprites/foe"),
    }

    Pictures {
        /// 0 to 9, and a minus.
        digits: [Shader; 11] = DIGITS.map(|digit| Shader::load_picture(&format!("gfx/2d/numbers/{digit}_32b"))),
        crosshairs: [Shader; 10] = b"abcdefghij".map(|letter| Shader::load_picture(&format!("gfx/2d/crosshair{}", letter as char))),
        border: Shader = if super::has_image(BORDER) { shader(BORDER) } else { Shader::NONE },
        select: Shader = Shader::load_picture("gfx/2d/select"),
        no_ammo: Shader = Shader::load_picture("icons/noammo"),
        /// By team: at home, carried and dropped.
        flags: [[Shader; 3]; 3] = ["neutral", "red", "blu"].map(|team| [1, 2, 3].map(|state| flag_icon(team, state))),
    }

    Models {
        gibs: [Model; 10] = GIBS.map(|part| model(&format!("gibs/{part}"))),
        teleport: Model = model("misc/telep"),
        crackle: Model = model("weaphits/crackle"),
    }

    PointMedia {
        /// A and B, by owner.
        letters: [[ItemMedia; 3]; 2] = ["a", "b"].map(|point| ["white", "red", "blue"].map(|colour| letter(point, colour))),
        both_taken: Sound = sound("items/cl_doubler"),
    }

    Arena {
        obelisk: Model = model("powerups/overload_base"),
        obelisk_lights: Model = model("powerups/overload_lights"),
        obelisk_target: Model = model("powerups/overload_target"),
        obelisk_hit: Takes = Takes::load("items/obelisk_hit_0#"),
        receptacle: Model = model("powerups/harvester/harvester"),
        skull_source: Model = model("powerups/obelisk/obelisk"),
        flag_bases: [Model; 3] = ["ntrl", "red", "blue"].map(|team| model(&format!("mapobjects/flagbase/{team}_base"))),
        runes: [Model; 4] = ["scout", "guard", "doubler", "ammo"].map(|rune| model(&format!("powerups/{rune}_player"))),
        shield: Model = model("powerups/shield/shield"),
        shield_impact: Model = model("powerups/shield/impact"),
        shield_up: Sound = sound("items/invul_activate"),
        shield_hit: Takes = Takes::load("items/invul_impact_0#"),
        juiced: Model = model("powerups/shield/juicer"),
        juiced_sound: Sound = sound("items/invul_juiced"),
        kamikaze_blast: Model = model("weaphits/kamboom2"),
        kamikaze_wave: Model = model("weaphits/kamwave"),
        kamikaze_sound: Sound = sound("items/kam_explode"),
        distant_kamikaze: Sound = sound("items/kam_explode_far"),
        blue_mine: Model = model("weaphits/proxmineb"),
        mine_stick: Sound = sound("weapons/proxmine/wstbimpl"),
        mine_trigger: Sound = sound("weapons/proxmine/wstbactv"),
        mine_ticking: Sound = sound("weapons/proxmine/wstbtick"),
    }
}

fn letter(point: &str, colour: &str) -> ItemMedia {
    let icon = Shader::load_picture(&format!("icons/icon{point}_{colour}"));
    ItemMedia { model: model(&format!("dpoints/{point}_{colour}")), icon, ..ItemMedia::default() }
}

/// Quake III's own data has no neutral flag.
fn flag_icon(team: &str, state: i32) -> Shader {
    let name = format!("icons/iconf_{team}{state}");
    if super::has_image(&name) { Shader::load_picture(&name) } else { Shader::NONE }
}
