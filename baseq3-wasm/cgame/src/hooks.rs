//! Where a mod changes what the player sees and hears.

use crate::prelude::*;

/// Whether the stock cgame goes on to do its part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    /// It does.
    #[default]
    Allow,
    /// It does not: the mod has dealt with the matter.
    Deny,
}

/// A change to the cgame. Every hook does nothing by default.
///
/// The value is the mod's own state. It starts from `Default` on each level, and outlives a swap to a mod of the
/// same name.
#[allow(unused_variables)]
pub trait Mod: 'static {
    /// The level has loaded, or the mod has been swapped in. This is the time to load models and sounds.
    fn loaded(&mut self, cgame: &mut Cgame) {}

    /// The server has sent a command.
    fn server_command(&mut self, cgame: &mut Cgame, words: &Words) -> Verdict {
        Verdict::Allow
    }

    /// The player has typed a command that the client does not know.
    fn console_command(&mut self, cgame: &mut Cgame, words: &Words) -> Verdict {
        Verdict::Allow
    }

    /// An event is about to be shown. The mod's own events arrive here too.
    fn event(&mut self, cgame: &mut Cgame, happening: &mut Happening) -> Verdict {
        Verdict::Allow
    }

    /// The camera has been placed, and may be moved.
    fn camera(&mut self, cgame: &Cgame, camera: &mut Camera) {}

    /// An entity is about to be added to the scene at `origin`.
    fn entity(&mut self, cgame: &mut Cgame, state: &EntityState, origin: Vec3) -> Verdict {
        Verdict::Allow
    }

    /// The scene is about to be drawn, and may be added to.
    fn frame(&mut self, cgame: &mut Cgame) {}

    /// The HUD is about to be drawn.
    fn before_hud(&mut self, cgame: &mut Cgame, canvas: &Canvas) -> Verdict {
        Verdict::Allow
    }

    /// The HUD has been drawn, or denied.
    fn after_hud(&mut self, cgame: &mut Cgame, canvas: &Canvas) {}
}
