//! A plugin's side of the boundary. The crate `fragbox-plugin` is the API to write one with, and is built on this.

use std::cell::RefCell;

pub use fragbox_abi::plugin::{ClientFlags, DENY, Hooks, PluginCall};
use fragbox_abi::{CallWords, ClientNum, Contents, EntityNum, PlayerState, SharedEntity, Trace, Vec3};

use crate::text::CText;
use crate::{Words, state, sys};

/// What the host calls. One value lives from the plugin's load to its unload.
pub trait PluginModule: Sized + 'static {
    /// An error refuses the load, and is shown to the operator.
    fn start() -> Result<Self, String>;

    /// The whole state, for a swap.
    fn save(&self) -> Vec<u8>;

    /// An error refuses the swap. [`PluginCall::SwappedIn`] follows.
    fn restore(saved: &[u8]) -> Result<Self, state::Error>;

    /// Every other call. Gives what `vmMain` returns.
    fn handle(&mut self, call: PluginCall) -> i32;
}

/// Where an instance keeps its module.
pub struct Slot<P>(RefCell<Option<P>>);

impl<P: PluginModule> Slot<P> {
    /// Empty until the plugin starts or is restored.
    pub const fn empty() -> Self {
        Self(RefCell::new(None))
    }

    /// `vmMain`. The host never enters a plugin twice.
    pub fn enter(&self, words: &CallWords) -> i32 {
        sys::GAME.select();
        let mut slot = self.0.borrow_mut();
        let made = match (PluginCall::from_words(words), slot.as_mut()) {
            (Some(PluginCall::SaveState), Some(plugin)) => {
                state::hand_over(&plugin.save());
                return 0;
            }
            (Some(call), Some(plugin)) => return plugin.handle(call),
            (Some(PluginCall::Start), None) => {
                sys::start();
                P::start()
            }
            (Some(PluginCall::RestoreState), None) => {
                sys::start();
                P::restore(&state::fetch()).map_err(|error| error.to_string())
            }
            _ => return 0,
        };
        match made {
            Ok(plugin) => *slot = Some(plugin),
            Err(reason) => return sys::reply(&reason),
        }
        0
    }
}

/// The words that came with the present call.
pub fn words() -> Words {
    Words::fetch()
}

/// Says which calls are wanted from now on.
pub fn listen(hooks: Hooks) {
    // SAFETY: it takes no pointer.
    unsafe { sys::listen(hooks.bits() as i32) }
}

/// Milliseconds of play, which go on from map to map, and wrap around.
pub fn play_time() -> i32 {
    // SAFETY: it takes no pointer.
    unsafe { sys::play_time() }
}

/// Asks for one [`PluginCall::Wake`], in place of any other.
pub fn wake_at(play_time: i32) {
    // SAFETY: it takes no pointer.
    unsafe { sys::wake_at(play_time) }
}

/// What is in a slot.
pub fn client_flags(client: ClientNum) -> ClientFlags {
    // SAFETY: it takes no pointer.
    ClientFlags::from_bits_retain(unsafe { sys::client_flags(client.raw()) } as u32)
}

/// A copy of a client's state.
pub fn player_state(client: ClientNum) -> PlayerState {
    let mut state = PlayerState::default();
    // SAFETY: the pointer is to a live value.
    unsafe { sys::player_state(client.raw(), &mut state) };
    state
}

/// A copy of an entity, if it is in the world.
pub fn entity(number: EntityNum) -> Option<SharedEntity> {
    let mut entity = SharedEntity::default();
    // SAFETY: the pointer is to a live value.
    (unsafe { sys::entity(number.raw(), &mut entity) } != 0).then_some(entity)
}

/// Sweeps a box from `mins` to `maxs` through the world and every entity but `pass`.
pub fn trace(start: Vec3, [mins, maxs]: [Vec3; 2], end: Vec3, pass: EntityNum, mask: Contents) -> Trace {
    let mut trace = Trace::default();
    // SAFETY: the pointers are to live values.
    unsafe { sys::trace(&mut trace, &start, &mins, &maxs, &end, pass.raw(), mask.bits()) };
    trace
}

/// Drops a client, after the present step.
pub fn kick(client: ClientNum, reason: &str) {
    // SAFETY: it is a text. A plugin is not entered again.
    unsafe { sys::drop_client(client.raw(), CText::new(reason).as_ptr()) }
}

/// Gives the game a command in a client's name, after the present step.
pub fn act_as(client: ClientNum, command: &str) {
    // SAFETY: it is a text.
    unsafe { sys::act_as(client.raw(), CText::new(command).as_ptr()) }
}
