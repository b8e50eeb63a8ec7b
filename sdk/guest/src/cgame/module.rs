//! A cgame module, and the way from `vmMain` to its handlers.

use std::cell::RefCell;

use fragbox_abi::cgame::CgameCall;
use fragbox_abi::{CallWords, ClientNum};

use crate::{Words, state, sys};

/// How a level begins.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    /// The level's snapshots have higher numbers than this.
    pub message: i32,
    /// The configstrings already reflect the server commands up to this one.
    pub command: i32,
    /// The player's own slot.
    pub client: ClientNum,
}

/// One picture to draw.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// The level time to show, in milliseconds.
    pub time: i32,
    /// Whether a demo is playing.
    pub demo: bool,
}

/// What a player sees and hears of a match. One value lives for one gamestate, through any `map_restart`.
#[allow(unused_variables)]
pub trait CgameModule: Sized + 'static {
    /// Loads the level. [`screen::present`](super::screen::present) shows how far it has come.
    fn init(start: Start) -> Self;

    /// The whole state, for a swap; see [`state::save`].
    fn save(&self) -> Vec<u8>;

    /// Takes a level over from what another module saved. After an error the host starts this module with
    /// [`CgameModule::init`] instead, on the same connection.
    fn restore(saved: &[u8]) -> Result<Self, state::Error>;

    /// This module has taken the level over.
    fn swapped_in(&mut self) {}

    /// Ends the level.
    fn shutdown(&mut self) {}

    /// Draws one picture.
    fn draw_frame(&mut self, frame: Frame);

    /// A console line that the host does not know. Returns whether this module did; if not, the game gets it.
    fn console_command(&mut self, words: &Words) -> bool {
        false
    }

    /// Whom `messagemode3` writes to.
    fn crosshair_player(&self) -> Option<ClientNum> {
        None
    }

    /// Whom `messagemode4` writes to.
    fn last_attacker(&self) -> Option<ClientNum> {
        None
    }

    /// A key has gone down or up, after [`input::catch_keys`](super::input::catch_keys).
    fn key(&mut self, key: i32, down: bool) {}

    /// The mouse has moved, likewise.
    fn mouse(&mut self, dx: i32, dy: i32) {}

    /// Escape has taken the keys away.
    fn keys_released(&mut self) {}
}

/// Where an instance keeps its module.
pub struct Slot<C>(RefCell<Option<C>>);

impl<C: CgameModule> Slot<C> {
    /// Empty until a level starts or is restored.
    pub const fn empty() -> Self {
        Self(RefCell::new(None))
    }

    /// `vmMain`.
    pub fn enter(&self, words: &CallWords) -> i32 {
        sys::CGAME.select();
        // The only nested call is the frame that presenting asks for, and the module has drawn that already.
        let (Some(call), Ok(mut slot)) = (CgameCall::from_words(words), self.0.try_borrow_mut()) else { return 0 };
        if let Some(cgame) = slot.as_mut() {
            return handle(cgame, call);
        }
        sys::start();
        match call {
            CgameCall::Init { message, command, client } => *slot = Some(C::init(Start { message, command, client })),
            CgameCall::RestoreState => match C::restore(&state::fetch()) {
                Ok(cgame) => *slot = Some(cgame),
                Err(error) => return sys::reply(&error.to_string()),
            },
            _ => panic!("the host called a module that has no level"),
        }
        0
    }
}

fn handle(cgame: &mut impl CgameModule, call: CgameCall) -> i32 {
    match call {
        CgameCall::Init { .. } | CgameCall::RestoreState => panic!("the host started a module twice"),
        CgameCall::Shutdown => cgame.shutdown(),
        CgameCall::ConsoleCommand => return cgame.console_command(&Words::fetch()).into(),
        CgameCall::DrawFrame { time, demo } => cgame.draw_frame(Frame { time, demo }),
        CgameCall::CrosshairPlayer => return cgame.crosshair_player().map_or(-1, ClientNum::raw),
        CgameCall::LastAttacker => return cgame.last_attacker().map_or(-1, ClientNum::raw),
        CgameCall::Key { key, down } => cgame.key(key, down),
        CgameCall::Mouse { dx, dy } => cgame.mouse(dx, dy),
        CgameCall::EventHandling(_) => cgame.keys_released(),
        CgameCall::SaveState => state::hand_over(&cgame.save()),
        CgameCall::SwappedIn => cgame.swapped_in(),
    }
    0
}

/// Makes a [`CgameModule`] the crate's module, as [`export!`](crate::export) does a game.
#[macro_export]
macro_rules! export_cgame {
    ($cgame:ty $(, $($manifest:tt)*)?) => {
        $crate::export_as!($crate::private::CgameSlot<$cgame>, $crate::native::Cgame<$cgame>, kind = "cgame", $($($manifest)*)?);
    };
}
