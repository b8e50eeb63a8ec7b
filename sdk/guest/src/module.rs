//! A game module, and the way from `vmMain` to its handlers.

use std::cell::RefCell;

use fragbox_abi::game::GameCall;
use fragbox_abi::{CallWords, ClientNum, UserCmd};

use crate::endpoint::Answer;
use crate::service::Message;
use crate::{Tables, Words, client, deferred, state, sys};

/// How a level begins.
#[derive(Clone, Copy, Debug)]
pub struct LevelStart {
    /// The level's clock, in milliseconds.
    pub time: i32,
    /// The only source of randomness that a replay repeats.
    pub seed: i32,
    /// Whether this is a `map_restart`.
    pub restart: bool,
}

/// The rules of a match. One value lives for one level. Times are level milliseconds.
#[allow(unused_variables)]
pub trait GameModule: Sized + 'static {
    /// Starts a level.
    fn init(start: LevelStart) -> Self;

    /// The entities and players that the host is to read.
    fn tables(&mut self) -> &mut Tables;

    /// The whole state, for a swap; see [`state::save`].
    fn save(&self) -> Vec<u8>;

    /// Takes a match over from what another module saved; see [`state::restore`]. An error refuses the swap.
    ///
    /// Only read here. The swap may yet fail, so act on it in [`GameModule::swapped_in`].
    fn restore(saved: &[u8]) -> Result<Self, state::Error>;

    /// This module has taken the match over.
    fn swapped_in(&mut self) {}

    /// Ends the level. `restart` tells whether a `map_restart` follows.
    fn shutdown(&mut self, restart: bool) {}

    /// A client asks to join, or with `first_time` false is kept from the last level. An error refuses it, and is
    /// shown to the player.
    fn client_connect(&mut self, client: ClientNum, first_time: bool, is_bot: bool) -> Result<(), String> {
        Ok(())
    }

    /// The client has loaded the map and enters the world.
    fn client_begin(&mut self, client: ClientNum) {}

    /// The client has sent a new [userinfo](client::userinfo).
    fn client_userinfo_changed(&mut self, client: ClientNum) {}

    /// The client is leaving. Its userinfo can still be read.
    fn client_disconnect(&mut self, client: ClientNum) {}

    /// The client has sent a command. It may do so before it has begun.
    fn client_command(&mut self, client: ClientNum, words: &Words) {}

    /// The client has sent one step of input.
    fn client_think(&mut self, client: ClientNum, input: UserCmd) {}

    /// One tic, which ends at `time`.
    fn run_frame(&mut self, time: i32) {}

    /// The bots' turn, ahead of a tic.
    fn bot_frame(&mut self, time: i32) {}

    /// A console line that the host does not know. Returns whether this module did.
    fn console_command(&mut self, words: &Words) -> bool {
        false
    }

    /// An endpoint has answered a [request](crate::endpoint::Request) of this level's, or failed to.
    fn answered(&mut self, answer: &Answer) {}

    /// A plugin has called a method of a [service](crate::service) that this module offers.
    fn asked(&mut self, message: &Message) {}
}

/// Where an instance keeps its module.
pub struct Slot<G>(RefCell<Option<G>>);

impl<G: GameModule> Slot<G> {
    /// Empty until a level starts or is restored.
    pub const fn empty() -> Self {
        Self(RefCell::new(None))
    }

    /// `vmMain`.
    pub fn enter(&self, words: &CallWords) -> i32 {
        let Some(call) = GameCall::from_words(words) else { return 0 };
        let answer = match call {
            GameCall::Init { time, seed, restart } => self.fill(|| Ok(G::init(LevelStart { time, seed, restart }))),
            GameCall::RestoreState => self.fill(|| G::restore(&state::fetch()).map_err(|error| error.to_string())),
            _ => self.with(|game| handle(game, call)),
        };
        answer.unwrap_or_else(|reason| sys::reply(&reason))
    }

    fn fill(&self, make: impl FnOnce() -> Result<G, String>) -> Result<i32, String> {
        sys::GAME.select();
        sys::start();
        self.0.replace(Some(make()?));
        self.with(|game| game.tables().locate());
        Ok(0)
    }

    /// Lends the module out, then does what had to wait for that borrow to end.
    pub(crate) fn with<R>(&self, handler: impl FnOnce(&mut G) -> R) -> R {
        sys::GAME.select();
        let result = handler(self.0.borrow_mut().as_mut().expect("the host called a module that has no level"));
        deferred::run();
        result
    }
}

/// The call's result, or the reason for a refusal.
fn handle(game: &mut impl GameModule, call: GameCall) -> Result<i32, String> {
    match call {
        GameCall::Init { .. } | GameCall::RestoreState => unreachable!("these make the module"),
        GameCall::Shutdown { restart } => game.shutdown(restart),
        GameCall::ClientConnect { client, first_time, is_bot } => game.client_connect(client, first_time, is_bot)?,
        GameCall::ClientBegin(client) => game.client_begin(client),
        GameCall::ClientUserinfoChanged(client) => game.client_userinfo_changed(client),
        GameCall::ClientDisconnect(client) => game.client_disconnect(client),
        GameCall::ClientCommand(client) => game.client_command(client, &Words::fetch()),
        GameCall::ClientThink(client) => game.client_think(client, client::latest_input(client)),
        GameCall::RunFrame(time) => game.run_frame(time),
        GameCall::ConsoleCommand => return Ok(game.console_command(&Words::fetch()).into()),
        GameCall::BotFrame(time) => game.bot_frame(time),
        GameCall::SaveState => state::hand_over(&game.save()),
        GameCall::SwappedIn => game.swapped_in(),
        GameCall::Answer { id, status } => game.answered(&Answer::fetch(id, status)),
        GameCall::Asked(method) => game.asked(&Message::fetch(method)),
    }
    Ok(0)
}

/// Makes a [`GameModule`] the crate's module.
///
/// For wasm this defines `vmMain` and the manifest. For any other target it defines `pub fn module()`, which the
/// testkit takes. The manifest's name and version are the Cargo package's, and `rights` are what the module would like
/// the operator to grant.
///
/// A module has one `vmMain`. So while the crate's Cargo feature `library` is on there is none, and another module may
/// depend on the crate.
///
/// ```ignore
/// fragbox_guest::export!(Race);
/// fragbox_guest::export!(Race, name = "race", rights = ["command:exec"]);
/// ```
#[macro_export]
macro_rules! export {
    ($game:ty $(, $($manifest:tt)*)?) => {
        $crate::export_as!($crate::private::Slot<$game>, $crate::native::Module<$game>, kind = "game", $($($manifest)*)?);
    };
}

/// What [`export!`] and [`export_cgame!`](crate::export_cgame) share.
#[doc(hidden)]
#[macro_export]
macro_rules! export_as {
    ($slot:ty, $native:ty, kind = $kind:literal, $(rights = [$($right:literal),* $(,)?] $(,)?)?) => {
        $crate::export_as!($slot, $native, kind = $kind, name = env!("CARGO_PKG_NAME") $(, rights = [$($right),*])?);
    };
    ($slot:ty, $native:ty, kind = $kind:literal, name = $name:expr $(, rights = [$($right:literal),* $(,)?])? $(,)?) => {
        /// This crate's module, for the testkit.
        #[cfg(not(target_arch = "wasm32"))]
        pub fn module() -> $native {
            <$native>::new($name, env!("CARGO_PKG_VERSION"), &[$($($right),*)?])
        }

        #[cfg(target_arch = "wasm32")]
        #[allow(unexpected_cfgs, reason = "a crate need not declare the feature")]
        const _: () = {
            #[cfg(not(feature = "library"))]
            const _: () = {
                const TEXT: &str = concat!(
                    "name = ", $name, "\nversion = ", env!("CARGO_PKG_VERSION"), "\nrights =" $($(, " ", $right)*)?,
                    "\nkind = ", $kind, "\nabout = ", env!("CARGO_PKG_DESCRIPTION"), "\n"
                );

                #[unsafe(link_section = "fragbox.manifest")]
                static MANIFEST: [u8; TEXT.len()] = *TEXT.as_bytes().first_chunk().unwrap();

                #[global_allocator]
                static ALLOCATOR: $crate::private::ReportingAllocator = $crate::private::ReportingAllocator;

                ::std::thread_local! {
                    static SLOT: $slot = const { <$slot>::empty() };
                }

                #[unsafe(export_name = "vmMain")]
                extern "C" fn vm_main(
                    command: i32, a: i32, b: i32, c: i32, d: i32, e: i32, f: i32,
                    g: i32, h: i32, i: i32, j: i32, k: i32, l: i32,
                ) -> i32 {
                    SLOT.with(|slot| slot.enter(&[command, a, b, c, d, e, f, g, h, i, j, k, l]))
                }
            };
        };
    };
}
