//! Joins the cgame and its mods into a module. This file is generic, and so is compiled again for each mod: keep it
//! small.

use fragbox_guest::cgame::{CgameModule, Frame, Start};
use fragbox_guest::state;

use crate::Lineup;
use crate::prelude::*;
use crate::saved::{self, ModStates};

/// baseq3's cgame, changed by the mods `M`.
pub struct Module<M> {
    cgame: Cgame,
    running: M,
    /// The states of the mods that have been swapped out.
    departed: ModStates,
}

impl<M: Lineup> Module<M> {
    fn introduce_mods(&mut self) {
        self.running.register_settings();
        let mut commands = Vec::new();
        self.running.describe_commands(&mut commands);
        self.cgame.offer_mods_commands(commands);
        self.cgame.brief_mod(&mut self.running);
    }
}

impl<M: Lineup> CgameModule for Module<M> {
    fn init(start: Start) -> Self {
        let mut module = Self { cgame: Cgame::start(start), running: M::default(), departed: ModStates::default() };
        module.introduce_mods();
        module
    }

    fn save(&self) -> Vec<u8> {
        let mut states = ModStates::default();
        self.running.save_into(&mut states);
        saved::save(&self.cgame, states, &self.departed)
    }

    fn restore(bytes: &[u8]) -> Result<Self, state::Error> {
        let (cgame, mut states) = saved::restore(bytes)?;
        let running = M::restore_from(&mut states);
        states.report_misfits();
        Ok(Self { cgame, running, departed: states })
    }

    fn swapped_in(&mut self) {
        self.cgame.load_assets(&mut |_, _| {});
        self.introduce_mods();
    }

    fn shutdown(&mut self) {
        self.running.level_ending(&mut self.cgame);
    }

    fn draw_frame(&mut self, frame: Frame) {
        self.cgame.draw_frame(frame, &mut self.running);
    }

    fn console_command(&mut self, words: &Words) -> bool {
        self.running.console_command(&mut self.cgame, words) == Verdict::Deny
            || self.running.run_registered_command(&mut self.cgame, words)
            || self.cgame.console_command(words)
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

/// Makes the crate a cgame module: baseq3's, changed by one [`Mod`] or by up to eight, whose hooks run in this order.
///
/// The name in its manifest is the Cargo package's unless one is given.
///
/// ```ignore
/// baseq3_cgame::export!(Speedometer);
/// baseq3_cgame::export!(Speedometer, Stopwatch, name = "race");
/// ```
///
/// To use a mod from another crate, turn on that crate's feature `library`, which leaves its own module out.
#[macro_export]
macro_rules! export {
    (@listed [$only:ty] $($manifest:tt)*) => {
        $crate::guest::export_cgame!($crate::Module<$only>, $($manifest)*);
    };
    (@listed [$($mod:ty),+] $($manifest:tt)*) => {
        $crate::guest::export_cgame!($crate::Module<($($mod),+)>, $($manifest)*);
    };
    (@listing $mods:tt $($key:ident = $($manifest:tt)*)?) => {
        $crate::export!(@listed $mods $($key = $($manifest)*)?);
    };
    (@listing [$($mod:ty),*] $next:ty $(, $($rest:tt)*)?) => {
        $crate::export!(@listing [$($mod,)* $next] $($($rest)*)?);
    };
    ($first:ty $(, $($rest:tt)*)?) => {
        $crate::export!(@listing [$first] $($($rest)*)?);
    };
}
