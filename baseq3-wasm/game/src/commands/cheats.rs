//! The commands that need `devmap`.

use fragbox_guest::cvar;

use super::{Handled, Refusal};
use crate::prelude::*;
use crate::text;

impl Game {
    pub(super) fn cheat(&mut self, client: ClientNum, words: &Words) -> Handled {
        let name = &*words.word(0).to_ascii_lowercase();
        if cvar::integer("sv_cheats") == 0 {
            return Err(Refusal::CheatsAreOff);
        }
        if name == "setviewpos" {
            return self.set_view_position(client, words);
        }
        if self.tables[client].health() <= 0 {
            return Err(Refusal::NotAlive);
        }
        let life = &mut self.clients[client].life;
        let (label, switch) = match name {
            "god" => ("godmode", &mut life.god),
            "notarget" => ("notarget", &mut life.no_target),
            "noclip" => ("noclip", &mut life.noclip),
            "levelshot" => return self.take_level_shot(client),
            _ => return self.give(client, &words.rest(1).to_ascii_lowercase()),
        };
        *switch = !*switch;
        let state = if *switch { "ON" } else { "OFF" };
        self.print(client, &format!("{label} {state}"));
        Ok(())
    }

    fn set_view_position(&mut self, client: ClientNum, words: &Words) -> Handled {
        let [_, x, y, z, yaw] = &words[..] else { return Err(Refusal::Usage("usage: setviewpos x y z yaw")) };
        self.teleport(client, Vec3::from([x, y, z].map(|word| text::number(word))), Vec3::Y * text::number(yaw));
        Ok(())
    }

    fn take_level_shot(&mut self, client: ClientNum) -> Handled {
        if !self.clients[client].profile.is_local {
            return Err(Refusal::NotLocal);
        }
        self.move_to_intermission(client);
        self.send(client, "clientLevelShot");
        Ok(())
    }

    #[doc(alias = "Cmd_Give_f")]
    fn give(&mut self, client: ClientNum, wanted: &str) -> Handled {
        let dialect = self.dialect;
        let Some(player) = self.player_mut(client).map(|player| player.state) else { return Ok(()) };
        match wanted {
            "all" => {
                return ["health", "weapons", "ammo", "armor"].into_iter().try_for_each(|part| self.give(client, part));
            }
            "health" => player.set_health(player.max_health(dialect)),
            "weapons" => {
                let weapons = Weapon::all(dialect).filter(|&weapon| weapon != Weapon::GrapplingHook);
                *player.stat_mut(dialect, Stat::Weapons) = weapons.map(Weapon::bit).sum();
            }
            "ammo" => player.ammo.fill(999),
            "armor" => *player.stat_mut(dialect, Stat::Armor) = 200,
            "excellent" => *player.persistent_mut(Persistent::Excellent) += 1,
            "impressive" => *player.persistent_mut(Persistent::Impressive) += 1,
            "gauntletaward" => *player.persistent_mut(Persistent::GauntletFrags) += 1,
            "defend" => *player.persistent_mut(Persistent::Defends) += 1,
            "assist" => *player.persistent_mut(Persistent::Assists) += 1,
            name => self
                .give_item(client, Item::from_name(name, dialect).ok_or_else(|| Refusal::NoSuchItem(name.to_owned()))?),
        }
        Ok(())
    }
}
