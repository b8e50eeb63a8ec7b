//! Joins the cgame and a mod into a module. Only this file is compiled again for each mod, so it stays thin.

use fragbox_guest::cgame::{CgameModule, Frame, Start};
use fragbox_guest::state;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;

use crate::prelude::*;

/// A mod with a name. [`export!`](crate::export) implements it.
pub trait Exported: Mod + Default + Serialize + DeserializeOwned {
    /// The name under which its state is saved.
    const NAME: &str;
}

/// baseq3's cgame, changed by the mod `M`.
pub struct Module<M> {
    cgame: Cgame,
    running: M,
}

#[derive(Serialize, Deserialize)]
struct Saved<C> {
    cgame: C,
    saved_by: String,
    mod_state: ByteBuf,
}

impl<M: Exported> CgameModule for Module<M> {
    fn init(start: Start) -> Self {
        let mut module = Self { cgame: Cgame::start(start), running: M::default() };
        module.running.loaded(&mut module.cgame);
        module
    }

    fn save(&self) -> Vec<u8> {
        let mod_state = ByteBuf::from(state::save(&self.running));
        state::save(&Saved { cgame: &self.cgame, saved_by: M::NAME.to_owned(), mod_state })
    }

    fn restore(bytes: &[u8]) -> Result<Self, state::Error> {
        let saved: Saved<Cgame> = state::restore(bytes)?;
        let running = if saved.saved_by == M::NAME { state::restore(&saved.mod_state)? } else { M::default() };
        Ok(Self { cgame: saved.cgame, running })
    }

    fn swapped_in(&mut self) {
        self.cgame.load_assets(&mut |_, _| {});
        self.running.loaded(&mut self.cgame);
    }

    fn draw_frame(&mut self, frame: Frame) {
        self.cgame.draw_frame(frame, &mut self.running);
    }

    fn console_command(&mut self, words: &Words) -> bool {
        self.running.console_command(&mut self.cgame, words) == Verdict::Deny || self.cgame.console_command(words)
    }

    fn crosshair_player(&self) -> Option<ClientNum> {
        self.cgame.crosshair_player()
    }

    fn last_attacker(&self) -> Option<ClientNum> {
        self.cgame.last_attacker()
    }
}

/// Makes the crate a cgame module: baseq3's, changed by this [`Mod`].
///
/// The name, under which the mod's state is saved, is the Cargo package's unless one is given.
#[macro_export]
macro_rules! export {
    ($mod:ty $(,)?) => {
        $crate::export!($mod, name = env!("CARGO_PKG_NAME"));
    };
    ($mod:ty, name = $name:expr $(,)?) => {
        impl $crate::Exported for $mod {
            const NAME: &str = $name;
        }

        $crate::guest::export_cgame!($crate::Module<$mod>, name = $name);
    };
}
