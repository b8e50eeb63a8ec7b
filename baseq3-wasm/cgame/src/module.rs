//! Joins the cgame and a mod into a module. This file is generic, and so is compiled again for each mod: keep it small.

use std::any::type_name;

use fragbox_guest::cgame::{CgameModule, Frame, Start};
use fragbox_guest::state;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;

use crate::prelude::*;

/// baseq3's cgame, changed by the mod `M`.
pub struct Module<M> {
    cgame: Cgame,
    running: M,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    cgame: ByteBuf,
    saved_by: String,
    mod_state: ByteBuf,
}

// These are not generic, so that the cgame's large encoder and decoder are compiled with the cgame.
impl Saved {
    fn encode(cgame: &Cgame, saved_by: &str, mod_state: Vec<u8>) -> Vec<u8> {
        state::save(&Self { cgame: state::save(cgame).into(), saved_by: saved_by.into(), mod_state: mod_state.into() })
    }

    /// The cgame, and the state of the mod if it was this one.
    fn decode(bytes: &[u8], name: &str) -> Result<(Cgame, Option<ByteBuf>), state::Error> {
        let saved: Self = state::restore(bytes)?;
        Ok((state::restore(&saved.cgame)?, (saved.saved_by == name).then_some(saved.mod_state)))
    }
}

impl<M: Mod + Default + Serialize + DeserializeOwned> CgameModule for Module<M> {
    fn init(start: Start) -> Self {
        let mut module = Self { cgame: Cgame::start(start), running: M::default() };
        module.cgame.brief_mod(&mut module.running);
        module
    }

    fn save(&self) -> Vec<u8> {
        Saved::encode(&self.cgame, type_name::<M>(), state::save(&self.running))
    }

    fn restore(bytes: &[u8]) -> Result<Self, state::Error> {
        let (cgame, own) = Saved::decode(bytes, type_name::<M>())?;
        let misfit = |error| log!("The mod starts from its defaults, since its state does not fit: {error}");
        let running = own.and_then(|own| state::restore(&own).map_err(misfit).ok());
        Ok(Self { cgame, running: running.unwrap_or_default() })
    }

    fn swapped_in(&mut self) {
        self.cgame.load_assets(&mut |_, _| {});
        self.cgame.brief_mod(&mut self.running);
    }

    fn shutdown(&mut self) {
        self.running.level_ending(&mut self.cgame);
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

    fn key(&mut self, key: i32, down: bool) {
        self.running.key(&mut self.cgame, key, down);
    }

    fn mouse(&mut self, dx: i32, dy: i32) {
        self.running.mouse(&mut self.cgame, dx, dy);
    }

    fn keys_released(&mut self) {
        self.running.keys_released(&mut self.cgame);
    }
}

/// Makes the crate a cgame module: baseq3's, changed by this [`Mod`], or by a tuple of them from left to right.
///
/// The name in its manifest is the Cargo package's unless one is given.
///
/// ```ignore
/// baseq3_cgame::export!(Speedometer);
/// baseq3_cgame::export!((Speedometer, Stopwatch), name = "race");
/// ```
#[macro_export]
macro_rules! export {
    ($mod:ty $(, $($manifest:tt)*)?) => {
        $crate::guest::export_cgame!($crate::Module<$mod> $(, $($manifest)*)?);
    };
}
