//! Characters and their traits.

use fragbox_abi::bots::BotTrap;

use super::{Answer, DONE, float};
use crate::host::{Arguments, Host};
use crate::library::Library;
use crate::script::Files;

impl Library {
    pub(super) fn serve_characters(&mut self, host: &dyn Host, trap: BotTrap, args: &dyn Arguments) -> Answer {
        if trap == BotTrap::LoadCharacter {
            let (share, files) = (self.shares_files(), Files { host, defines: &self.defines });
            return Some(self.characters.load(files, args.text(0), args.float(1), share));
        }
        let (character, index) = (self.characters.get(args.int(0))?, args.int(1));
        match trap {
            BotTrap::CharacterFloat => return float(character.float(index)),
            BotTrap::CharacterInteger => return Some(character.integer(index)),
            BotTrap::CharacterBoundedFloat if args.float(2) <= args.float(3) => {
                return float(character.float(index).clamp(args.float(2), args.float(3)));
            }
            BotTrap::CharacterBoundedInteger if args.int(2) <= args.int(3) => {
                return Some(character.integer(index).clamp(args.int(2), args.int(3)));
            }
            BotTrap::CharacterText => args.write_text(2, character.text(index)?),
            BotTrap::FreeCharacter if !self.shares_files() => self.characters.free(args.int(0)),
            _ => {}
        }
        DONE
    }
}
