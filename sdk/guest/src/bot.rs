//! Client slots that the module plays itself.

use fragbox_abi::{ClientNum, UserCmd};

use crate::deferred::{self, Request};
use crate::{Tables, sys};

/// Takes the lowest free slot; `None` if the server is full. The host calls no connect or begin handler for it.
///
/// The host may write to the slot's entity, hence the borrow.
pub fn allocate(_tables: &mut Tables) -> Option<ClientNum> {
    // SAFETY: it takes no pointer.
    ClientNum::new(unsafe { sys::bot_allocate_client() })
}

/// Gives a slot back with no disconnect handler, and clears its entity's `BOT` flag. To remove a bot that has joined,
/// use [`client::drop`](crate::client::drop).
pub fn free(_tables: &mut Tables, bot: ClientNum) {
    // SAFETY: it takes no pointer.
    unsafe { sys::bot_free_client(bot.raw()) }
}

/// Gives a bot's input once the present handler has returned. [`client_think`](crate::GameModule::client_think)
/// follows.
pub fn command(bot: ClientNum, input: UserCmd) {
    deferred::push(Request::BotCommand(bot, input));
}
