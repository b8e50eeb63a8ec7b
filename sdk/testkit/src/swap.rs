//! Swapping the module, and checking that its state survives.

use std::marker::PhantomData;
use std::sync::Arc;

use fragbox_guest::{GameModule, native};
use fragbox_module::Program;
use fragbox_server::Module;

use crate::Match;

impl<G: GameModule> Match<G> {
    /// What the module would hand over in a swap. Two matches that give the same bytes are in the same state.
    #[track_caller]
    pub fn saved_state(&mut self) -> Vec<u8> {
        let saved = self.host.server.saved_state();
        self.host.settle();
        saved.expect("a module is running")
    }

    /// Swaps to a fresh instance of the same module.
    #[track_caller]
    pub fn swap(&mut self) {
        self.swap_program(self.host.program.clone()).expect("a module takes over from itself");
    }

    /// Swaps to another module. Panics if that is refused.
    #[track_caller]
    pub fn swap_to<H: GameModule>(mut self, module: native::Module<H>) -> Match<H> {
        self.swap_program(Arc::new(module)).expect("the swap succeeds");
        Match { host: self.host, game: PhantomData }
    }

    /// The reason for which a swap to another module is refused. Panics if it is not.
    #[track_caller]
    pub fn refused_swap<H: GameModule>(&mut self, module: native::Module<H>) -> String {
        self.swap_program(Arc::new(module)).expect_err("the swap is refused")
    }

    /// Swaps to the same module, and checks that it then saves what it was given.
    ///
    /// A field that is not saved at all escapes this; [`assert_swaps_change_nothing`] finds those.
    #[track_caller]
    pub fn assert_survives_swap(&mut self) {
        let before = self.saved_state();
        self.swap();
        assert_same_state(&before, &self.saved_state(), "a swap has changed the state");
    }

    #[track_caller]
    fn swap_program(&mut self, program: Arc<dyn Program>) -> Result<(), String> {
        let origin = program.info().manifest.as_ref().map_or("", |manifest| &manifest.name).into();
        let outcome = self.host.server.swap(Module { program: program.clone(), origin }, false);
        self.host.settle();
        outcome.map_err(|why| why.to_string())?;
        self.host.program = program;
        Ok(())
    }
}

/// Plays what `start` gives twice for `milliseconds`, one of them swapped every few tics, and checks that they stay
/// the same.
#[track_caller]
pub fn assert_swaps_change_nothing<G: GameModule>(milliseconds: i32, start: impl Fn() -> Match<G>) {
    const TICS_BETWEEN_SWAPS: i32 = 7;
    let (mut steady, mut swapped) = (start(), start());
    let stretch = TICS_BETWEEN_SWAPS * steady.tic_length();
    for _ in (0..milliseconds).step_by(stretch as usize) {
        swapped.swap();
        steady.run(stretch);
        swapped.run(stretch);
        let complaint = format!("by time {}, swaps have changed the match", steady.time());
        assert_same_state(&steady.saved_state(), &swapped.saved_state(), &complaint);
    }
}

/// The bytes before the difference are shown, since they hold the names of the fields.
#[track_caller]
fn assert_same_state(expected: &[u8], found: &[u8], complaint: &str) {
    let same = expected.iter().zip(found).take_while(|(a, b)| a == b).count();
    let around = |state: &[u8]| state[same.saturating_sub(100)..state.len().min(same + 20)].escape_ascii().to_string();
    assert!(expected == found, "{complaint}, at byte {same}:\n  {}\n  {}", around(expected), around(found));
}
