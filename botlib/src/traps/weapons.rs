//! Weapons. The first argument is the weapon state.

use fragbox_abi::bots::BotTrap;

use super::{Answer, DONE, code, inventory};
use crate::host::{Arguments, Host};
use crate::library::{Failure, Library, Status};

impl Library {
    pub(super) fn serve_weapons(&mut self, host: &dyn Host, trap: BotTrap, args: &dyn Arguments) -> Answer {
        match trap {
            BotTrap::NewWeaponState => return Some(self.weapon_states.insert(None)),
            BotTrap::FreeWeaponState => _ = self.weapon_states.remove(args.int(0)),
            BotTrap::LoadWeaponWeights => return code(self.load_weapon_weights(host, args.int(0), &args.text(1))),
            BotTrap::WeaponInfo => {
                self.weapon_states.get(args.int(0))?;
                args.write(2, &self.weapons.get(args.int(1))?);
            }
            BotTrap::ChooseWeapon => {
                let weights = self.weapon_states.get(args.int(0))?.as_ref()?;
                return Some(self.weapons.choose(weights, &inventory(args, 1)));
            }
            _ => {}
        }
        DONE
    }

    fn load_weapon_weights(&mut self, host: &dyn Host, handle: i32, file: &[u8]) -> Status {
        let weights = self.load_weights(host, file).ok_or(Failure::WeaponWeights)?;
        *self.weapon_states.get_mut(handle).ok_or(Failure::WeaponWeights)? = Some(self.weapons.pair(weights));
        Ok(())
    }
}
