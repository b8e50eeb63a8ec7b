//! Joins the game and a mod into a module. Only this file is compiled again for each mod, so it stays thin.

use std::marker::PhantomData;

use fragbox_guest::{GameModule, LevelStart, Tables, UserCmd, state};
use serde::de::DeserializeOwned;

use crate::prelude::*;
use crate::saved::{self, ModStates};

/// A mod with a name. [`export!`](crate::export) implements it.
pub trait Exported: Mod + Default + Serialize + DeserializeOwned {
    /// The name of its entry in the saved state.
    const NAME: &str;
}

/// baseq3, changed by the mod `M`.
pub struct Module<M> {
    /// The level being played.
    pub game: Game,
    departed: ModStates,
    previous: Previous,
    running: PhantomData<M>,
}

impl<M: Exported> GameModule for Module<M> {
    fn init(start: LevelStart) -> Self {
        let game = Game::start(start, Box::new(M::default()));
        Self { game, departed: ModStates::new(), previous: Previous::default(), running: PhantomData }
    }

    fn tables(&mut self) -> &mut Tables {
        &mut self.game.tables
    }

    fn save(&self) -> Vec<u8> {
        saved::save(&self.game, M::NAME, &self.departed)
    }

    fn restore(bytes: &[u8]) -> Result<Self, state::Error> {
        let mut saved = saved::restore(bytes)?;
        let running = match saved.mods.remove(M::NAME) {
            Some(old) => M::migrate(&old).map_err(|error| error.within(M::NAME).within("mods"))?,
            None => M::default(),
        };
        saved.game.hooks.running = Some(Box::new(running));
        let previous = if saved.saved_by == M::NAME { Previous::SameMod } else { Previous::OtherMod };
        Ok(Self { game: saved.game, departed: saved.mods, previous, running: PhantomData })
    }

    fn swapped_in(&mut self) {
        self.game.swapped_in(self.previous);
    }

    fn shutdown(&mut self, _restart: bool) {
        self.game.shut_down();
    }

    fn client_connect(&mut self, client: ClientNum, first_time: bool, is_bot: bool) -> Result<(), String> {
        self.game.connect(client, first_time, is_bot)
    }

    fn client_begin(&mut self, client: ClientNum) {
        self.game.begin(client);
    }

    fn client_userinfo_changed(&mut self, client: ClientNum) {
        self.game.read_userinfo(client);
    }

    fn client_disconnect(&mut self, client: ClientNum) {
        self.game.disconnect(client);
    }

    fn client_command(&mut self, client: ClientNum, words: &Words) {
        self.game.client_command(client, words);
    }

    fn client_think(&mut self, client: ClientNum, input: UserCmd) {
        self.game.receive_input(client, input);
    }

    fn run_frame(&mut self, time: i32) {
        self.game.run_frame(time);
    }

    fn bot_frame(&mut self, time: i32) {
        crate::bots::frame(&mut self.game, time);
    }

    fn console_command(&mut self, words: &Words) -> bool {
        self.game.console_command(words)
    }
}

/// Makes the crate a game module: baseq3, changed by this [`Mod`].
///
/// The name, under which the mod's state is saved, is the Cargo package's unless one is given. `rights` are what the
/// mod would like the operator to grant.
///
/// ```ignore
/// baseq3::export!(Vampire);
/// baseq3::export!(Vampire, name = "vampire", rights = ["command:exec"]);
/// ```
#[macro_export]
macro_rules! export {
    ($mod:ty $(, rights = [$($right:literal),* $(,)?])? $(,)?) => {
        $crate::export!($mod, name = env!("CARGO_PKG_NAME") $(, rights = [$($right),*])?);
    };
    ($mod:ty, name = $name:expr $(, rights = [$($right:literal),* $(,)?])? $(,)?) => {
        impl $crate::Exported for $mod {
            const NAME: &str = $name;
        }

        $crate::guest::export!($crate::Module<$mod>, name = $name $(, rights = [$($right),*])?);
    };
}
