//! What each item looks and sounds like.

use baseq3_rules::Holdable;

use super::{model, sound, weapons};
use crate::prelude::*;

#[derive(Clone, Copy, Default)]
pub(crate) struct ItemMedia {
    pub model: Model,
    /// The sphere or ring around it.
    pub shell: Model,
    pub icon: Shader,
    pub sound: Sound,
}

impl ItemMedia {
    pub(super) fn load(item: Item) -> Self {
        let from = |[body, shell, icon, pickup]: [&str; 4]| Self {
            model: model(body),
            shell: if shell.is_empty() { Model::NONE } else { model(shell) },
            icon: Shader::load_picture(&format!("icons/{icon}")),
            sound: sound(pickup),
        };
        let plain = |body: &str, icon: &str, pickup: &str| from([&format!("powerups/{body}"), "", icon, pickup]);
        let health = |size: &str, icon: &str, pickup: &str| {
            let [cross, sphere] = ["cross", "sphere"].map(|part| format!("powerups/health/{size}_{part}"));
            from([&cross, &sphere, icon, pickup])
        };
        match item.kind() {
            ItemKind::Weapon(weapon) => {
                let names = weapons::names(weapon);
                from([names.model, "", &format!("iconw_{}", names.icon), "misc/w_pkup"])
            }
            ItemKind::Ammo(weapon) => {
                let names = weapons::names(weapon);
                let stem = if weapon == Weapon::ProxLauncher { "proxmine" } else { names.icon };
                plain(&format!("ammo/{stem}am"), &format!("icona_{}", names.icon), "misc/am_pkup")
            }
            ItemKind::Armor => match item {
                Item::ArmorShard => plain("armor/shard", "iconr_shard", "misc/ar1_pkup"),
                Item::Armor => plain("armor/armor_yel", "iconr_yellow", "misc/ar2_pkup"),
                _ => plain("armor/armor_red", "iconr_red", "misc/ar2_pkup"),
            },
            ItemKind::Health => match item {
                Item::SmallHealth => health("small", "iconh_green", "items/s_health"),
                Item::Health => health("medium", "iconh_yellow", "items/n_health"),
                Item::LargeHealth => health("large", "iconh_red", "items/l_health"),
                _ => health("mega", "iconh_mega", "items/m_health"),
            },
            ItemKind::Powerup(powerup) => {
                let [body, icon, pickup] = match powerup {
                    Powerup::Quad => ["quad", "quad", "items/quaddamage"],
                    Powerup::BattleSuit => ["enviro", "envirosuit", "items/protect"],
                    Powerup::Haste => ["haste", "haste", "items/haste"],
                    Powerup::Invisibility => ["invis", "invis", "items/invisibility"],
                    Powerup::Regeneration => ["regen", "regen", "items/regeneration"],
                    _ => ["flight", "flight", "items/flight"],
                };
                from([&format!("powerups/instant/{body}"), &format!("powerups/instant/{body}_ring"), icon, pickup])
            }
            ItemKind::Holdable(holdable) => {
                let [body, icon] = match holdable {
                    Holdable::Teleporter => ["holdable/teleporter", "teleporter"],
                    Holdable::Medkit => ["holdable/medkit", "medkit"],
                    Holdable::Kamikaze => ["kamikazi", "kamikaze"],
                    Holdable::Portal => ["holdable/porter", "portal"],
                    Holdable::Invulnerability => ["holdable/invulnerability", "invulnerability"],
                };
                plain(body, icon, "items/holdable")
            }
            ItemKind::Rune(Powerup::Scout) => plain("scout", "scout", "items/scout"),
            ItemKind::Rune(Powerup::Guard) => plain("guard", "guard", "items/guard"),
            ItemKind::Rune(Powerup::Doubler) => plain("doubler", "doubler", "items/doubler"),
            ItemKind::Rune(_) => plain("ammo", "ammo_regen", "items/ammoregen"),
            ItemKind::Flag(Team::Red) => from(["flags/r_flag", "", "iconf_red1", ""]),
            ItemKind::Flag(Team::Blue) => from(["flags/b_flag", "", "iconf_blu1", ""]),
            ItemKind::Flag(_) => from(["flags/n_flag", "", "iconf_neutral1", ""]),
            ItemKind::Cube(Team::Red) => plain("orb/r_orb", "iconh_rorb", "misc/am_pkup"),
            ItemKind::Cube(_) => plain("orb/b_orb", "iconh_borb", "misc/am_pkup"),
        }
    }
}
