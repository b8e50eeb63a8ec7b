//! Joins the game and its mods into a module. This file is generic, and so is compiled again for each mod: keep it
//! small.

use std::marker::PhantomData;

use fragbox_guest::endpoint::Answer;
use fragbox_guest::service::Message;
use fragbox_guest::{GameModule, LevelStart, Tables, state};
use serde::de::DeserializeOwned;

use crate::prelude::*;
use crate::saved::{self, AnyLevel, Entry};

/// What [`export!`](crate::export) takes: a [`Mod`] that has `Default`, `Serialize` and `Deserialize`, or a tuple of
/// up to eight.
#[diagnostic::on_unimplemented(
    note = "a mod needs `impl Mod for {Self}` and `#[derive(Default, Serialize, Deserialize)]`"
)]
pub trait Lineup: 'static {
    #[doc(hidden)]
    fn entries() -> Vec<Entry>;
}

impl<M: Mod + Default + Serialize + DeserializeOwned> Lineup for M {
    fn entries() -> Vec<Entry> {
        vec![Entry {
            name: M::name(),
            fresh: || Box::new(M::default()),
            restored: |old| Ok(Box::new(M::migrate(old)?)),
        }]
    }
}

macro_rules! tuples {
    ($last:ident) => {};
    ($first:ident $($rest:ident)+) => {
        impl<$first: Lineup, $($rest: Lineup),+> Lineup for ($first, $($rest),+) {
            fn entries() -> Vec<Entry> {
                let mut entries = $first::entries();
                $(entries.append(&mut $rest::entries());)+
                entries
            }
        }

        tuples!($($rest)+);
    };
}

tuples!(A B C D E F G H);

/// baseq3, changed by the mods `M`.
pub struct Module<M> {
    level: Box<dyn AnyLevel>,
    running: PhantomData<M>,
}

impl<M> Module<M> {
    /// The level being played. After a pause, the host sees wrong times until the next call ends, which
    /// [`with_game`](Self::with_game) avoids.
    pub fn game(&mut self) -> &mut Game {
        let game = self.level.game();
        game.put_tables_on_game_clock();
        game
    }

    /// Lends the level being played, for one call from the host.
    pub fn with_game<R>(&mut self, call: impl FnOnce(&mut Game) -> R) -> R {
        let game = self.game();
        let result = call(game);
        game.put_tables_on_server_clock();
        result
    }
}

impl<M: Lineup> GameModule for Module<M> {
    fn init(start: LevelStart) -> Self {
        Self { level: saved::start(start, M::entries()), running: PhantomData }
    }

    fn tables(&mut self) -> &mut Tables {
        &mut self.level.game().tables
    }

    fn save(&self) -> Vec<u8> {
        self.level.save()
    }

    fn restore(bytes: &[u8]) -> Result<Self, state::Error> {
        saved::restore(bytes, M::entries()).map(|level| Self { level, running: PhantomData })
    }

    fn swapped_in(&mut self) {
        self.with_game(|game| game.swapped_in());
    }

    fn shutdown(&mut self, _restart: bool) {
        self.with_game(|game| game.shut_down());
    }

    fn client_connect(&mut self, client: ClientNum, first_time: bool, is_bot: bool) -> Result<(), String> {
        self.with_game(|game| game.connect(client, first_time, is_bot))
    }

    fn client_begin(&mut self, client: ClientNum) {
        self.with_game(|game| game.begin(client));
    }

    fn client_userinfo_changed(&mut self, client: ClientNum) {
        self.with_game(|game| game.userinfo_changed(client));
    }

    fn client_disconnect(&mut self, client: ClientNum) {
        self.with_game(|game| game.disconnect(client));
    }

    fn client_command(&mut self, client: ClientNum, words: &Words) {
        self.with_game(|game| game.client_command(client, words));
    }

    fn client_think(&mut self, client: ClientNum, input: UserCmd) {
        self.with_game(|game| game.receive_input(client, game.restamped(input)));
    }

    fn run_frame(&mut self, time: i32) {
        self.with_game(|game| game.run_frame(time));
    }

    fn bot_frame(&mut self, time: i32) {
        self.with_game(|game| game.run_bot_frame(time));
    }

    fn console_command(&mut self, words: &Words) -> bool {
        self.with_game(|game| game.console_command(words))
    }

    fn answered(&mut self, answer: &Answer) {
        self.with_game(|game| game.take_answer(answer.clone()));
    }

    fn asked(&mut self, message: &Message) {
        self.with_game(|game| game.obey_plugin(message));
    }
}

/// Makes the crate a game module: baseq3, changed by one [`Mod`] or by several, whose hooks run in this order.
///
/// The module's name is the Cargo package's unless one is given. `rights` are what it would like the operator to
/// grant. Built for the host, the crate gets `pub fn module()` instead, which the testkit takes.
///
/// ```ignore
/// baseq3::export!(Vampire);
/// baseq3::export!(Unlagged, Instagib, name = "unlagged", rights = ["command:exec"]);
/// ```
///
/// To use a mod from another crate, turn on that crate's feature `library`, which leaves its own module out.
#[macro_export]
macro_rules! export {
    (@listed [$only:ty] $($manifest:tt)*) => {
        $crate::guest::export!($crate::Module<$only>, $($manifest)*);
    };
    (@listed [$($mod:ty),+] $($manifest:tt)*) => {
        $crate::guest::export!($crate::Module<($($mod),+)>, $($manifest)*);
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
