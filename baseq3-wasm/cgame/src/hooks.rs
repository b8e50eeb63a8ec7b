//! Where a mod changes what the player sees and hears.

use std::any::type_name;

use baseq3_rules::movement;
use fragbox_guest::command::Command;
use fragbox_guest::state;
use serde::de::DeserializeOwned;

use crate::prelude::*;
use crate::registry;
use crate::saved::ModStates;

/// Whether the stock cgame goes on to do its part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    /// It does.
    #[default]
    Allow,
    /// It does not: the mod has dealt with the matter.
    Deny,
}

/// What [`export!`](crate::export) takes: a [`Mod`] that has `Default`, `Serialize` and `Deserialize`, or a tuple of
/// up to eight.
#[diagnostic::on_unimplemented(
    note = "a mod needs `impl Mod for {Self}` and `#[derive(Default, Serialize, Deserialize)]`"
)]
pub trait Lineup: Mod + Default + Serialize + DeserializeOwned {}

impl<M: Mod + Default + Serialize + DeserializeOwned> Lineup for M {}

/// Declares [`Mod`] and its tuples from one list, so that no hook can be left out of a combination.
macro_rules! hooks {
    ($(#[$about:meta])* pub trait Mod { $($hooks:tt)* }) => {
        hooks!(@trait $(#[$about])* { $($hooks)* });
        hooks!(@tuples [A a B b C c D d E e F f G g H h] { $($hooks)* });
    };
    (@trait $(#[$about:meta])* {
        $($(#[$doc:meta])* fn $hook:ident(&mut self $(, $argument:ident: $kind:ty)*) $(-> $answer:ty)?;)*
    }) => {
        $(#[$about])*
        #[allow(unused_variables)]
        pub trait Mod: 'static {
            /// The name under which its state is saved, and by which a swap knows it: the type's own, in lower case.
            fn name() -> String
            where
                Self: Sized,
            {
                state::short_name(type_name::<Self>())
            }

            /// The version of its state. Raise it when [`migrate`](Self::migrate) must tell the old from the new.
            fn version() -> u32
            where
                Self: Sized,
            {
                0
            }

            /// Makes the mod from what this or another version of it saved. After an error it starts from `Default`.
            ///
            /// By default, fields that have gone are skipped, and new ones take their value from `Default`.
            fn migrate(old: &OldState) -> Result<Self, state::Error>
            where
                Self: Sized + Default + Serialize + DeserializeOwned,
            {
                old.read()
            }

            /// Its cvars, as in `&[&SIZE, &COLOUR]`. They are registered ahead of every other hook.
            fn settings(&self) -> &[&dyn AnySetting] {
                &[]
            }

            /// Adds its commands, each by a [usage](crate::guest::command::Usage) from which checks, help and completion
            /// come, as in `commands.add("mark [LABEL...]", "Marks the spot.", Self::mark)`.
            fn commands(&self, commands: &mut Commands<Self>)
            where
                Self: Sized,
            {
            }

            $($(#[$doc])* fn $hook(&mut self $(, $argument: $kind)*) $(-> $answer)? { $(<$answer>::default())? })*

            // A tuple overrides the rest, to treat each of its members as a mod of its own.

            #[doc(hidden)]
            fn register_settings(&self) {
                for setting in self.settings() {
                    setting.register();
                }
            }

            #[doc(hidden)]
            fn describe_commands(&self, all: &mut Vec<Command>)
            where
                Self: Sized,
            {
                registry::describe(self, all);
            }

            #[doc(hidden)]
            fn run_registered_command(&mut self, cgame: &mut Cgame, words: &Words) -> bool
            where
                Self: Sized,
            {
                registry::run(self, cgame, words)
            }

            #[doc(hidden)]
            fn save_into(&self, states: &mut ModStates)
            where
                Self: Sized + Serialize,
            {
                states.add(<Self as Mod>::name(), OldState::new(<Self as Mod>::version(), self));
            }

            #[doc(hidden)]
            fn restore_from(states: &mut ModStates) -> Self
            where
                Self: Sized + Default + Serialize + DeserializeOwned,
            {
                states.take(&<Self as Mod>::name(), <Self as Mod>::migrate)
            }
        }
    };
    (@tuples [$Last:ident $last:ident] $hooks:tt) => {};
    (@tuples [$First:ident $first:ident $($rest:ident)+] $hooks:tt) => {
        hooks!(@tuple [$First $first $($rest)+] [$First $first $($rest)+] $hooks);
        hooks!(@tuples [$($rest)+] $hooks);
    };
    (@tuple [$($Member:ident $member:ident)+] $members:tt {
        $($(#[$doc:meta])* fn $hook:ident(&mut self $(, $argument:ident: $kind:ty)*) $(-> $answer:ty)?;)*
    }) => {
        impl<$($Member: Lineup),+> Mod for ($($Member),+) {
            $(fn $hook(&mut self $(, $argument: $kind)*) $(-> $answer)? {
                hooks!(@in_turn self $members $hook ($($argument),*))
            })*

            fn register_settings(&self) {
                let ($($member),+) = self;
                $($member.register_settings();)+
            }

            fn describe_commands(&self, all: &mut Vec<Command>) {
                let ($($member),+) = self;
                $($member.describe_commands(all);)+
            }

            fn run_registered_command(&mut self, cgame: &mut Cgame, words: &Words) -> bool {
                let ($($member),+) = self;
                $($member.run_registered_command(cgame, words))||+
            }

            fn save_into(&self, states: &mut ModStates) {
                let ($($member),+) = self;
                $($member.save_into(states);)+
            }

            fn restore_from(states: &mut ModStates) -> Self {
                ($($Member::restore_from(states)),+)
            }
        }
    };
    (@in_turn $tuple:ident [$First:ident $first:ident $($Member:ident $member:ident)+] $hook:ident $arguments:tt) => {{
        let ($first, $($member),+) = $tuple;
        $first.$hook $arguments $(.followed_by(|| $member.$hook $arguments))+
    }};
}

/// What a hook gives, and so whether the next mod has its turn.
trait Answer: Sized {
    fn followed_by(self, next: impl FnOnce() -> Self) -> Self;
}

impl Answer for () {
    fn followed_by(self, next: impl FnOnce()) {
        next();
    }
}

impl Answer for Verdict {
    fn followed_by(self, next: impl FnOnce() -> Self) -> Self {
        if self == Self::Deny { self } else { next() }
    }
}

hooks! {
    /// A change to the cgame. Every hook does nothing by default, or allows.
    ///
    /// The value is the mod's own state. It starts from `Default` on each level, and outlives a swap to any module that
    /// has a mod of its [name](Self::name). If the mod is swapped out, its state is kept for its return.
    ///
    /// Mods that share a module are called in the order in which [`export!`](crate::export) lists them, so the last
    /// draws on top and has the last word on what it may change. After a [`Verdict::Deny`] the rest are not asked.
    /// A tuple of up to eight mods is a mod that does the same.
    pub trait Mod {
        /// Comes before [`loaded`](Self::loaded) and before each frame. Call `update` on the mod's
        /// [`cvars!`](crate::guest::cvars) here.
        fn update_cvars(&mut self);

        /// The level has loaded, or the mod has been swapped in. This is the time to load models and sounds, and for
        /// [`Cgame::offer_command`].
        fn loaded(&mut self, cgame: &mut Cgame);

        /// The game has restarted the map, as it does when the warm-up ends.
        fn restarted(&mut self, cgame: &mut Cgame);

        /// The level is about to end, and the mod's state with it.
        fn level_ending(&mut self, cgame: &mut Cgame);

        /// A configstring has changed. Just after [`loaded`](Self::loaded) this is also called for each that is not
        /// empty, so a player who joins late takes the same path. A mod's own start at
        /// [`cs::FIRST_FREE`](crate::rules::cs::FIRST_FREE).
        fn configstring(&mut self, cgame: &mut Cgame, index: usize, text: &str);

        /// The game has sent a command. The stock cgame ignores those that it does not know.
        fn server_command(&mut self, cgame: &mut Cgame, words: &Words) -> Verdict;

        /// The player has typed a command that the client does not know. If it is allowed, it goes to the stock cgame
        /// and then to the game. This is for a pair such as `+dash` and `-dash`: register any other in
        /// [`commands`](Self::commands).
        fn console_command(&mut self, cgame: &mut Cgame, words: &Words) -> Verdict;

        /// A key has gone down or up, after [`input::catch_keys`].
        fn key(&mut self, cgame: &mut Cgame, key: i32, down: bool);

        /// The mouse has moved right and down by so many counts, likewise.
        fn mouse(&mut self, cgame: &mut Cgame, dx: i32, dy: i32);

        /// Escape has taken the keys back.
        fn keys_released(&mut self, cgame: &mut Cgame);

        /// The viewer's movement is about to be predicted. Change here what the mod's game changes.
        fn movement(&mut self, cgame: &Cgame, settings: &mut movement::Settings);

        /// The viewer is about to be shown taking an item, ahead of the game's word. Deny what the mod's game would.
        /// It is asked in every frame until the game has answered.
        fn predict_pickup(&mut self, cgame: &Cgame, item: Item) -> Verdict;

        /// An event is about to be shown. The mod's own events arrive here too.
        fn event(&mut self, cgame: &mut Cgame, happening: &mut Happening) -> Verdict;

        /// The camera has been placed, and may be moved.
        fn camera(&mut self, cgame: &Cgame, camera: &mut Camera);

        /// An entity is about to be added to the scene at `origin`.
        fn entity(&mut self, cgame: &mut Cgame, state: &EntityState, origin: Vec3) -> Verdict;

        /// The scene is about to be drawn, and may be added to with [`place`].
        fn frame(&mut self, cgame: &mut Cgame);

        /// The HUD is about to be drawn. What the mod draws now lies under it.
        fn before_hud(&mut self, cgame: &mut Cgame, canvas: &Canvas) -> Verdict;

        /// One part of the HUD has its turn. Deny it to hide it, or to draw another in its place.
        fn hud_part(&mut self, cgame: &mut Cgame, canvas: &Canvas, part: HudPart) -> Verdict;

        /// The HUD has been drawn, or denied. None of the HUD's hooks runs while `cg_draw2D` is 0.
        fn after_hud(&mut self, cgame: &mut Cgame, canvas: &Canvas);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Appends its digit to the field of view, and denies commands that name it.
    #[derive(Default, Serialize, Deserialize)]
    struct Digit(u8);

    impl Mod for Digit {
        fn camera(&mut self, _: &Cgame, camera: &mut Camera) {
            camera.fov = camera.fov * 10.0 + f32::from(self.0);
        }

        fn console_command(&mut self, cgame: &mut Cgame, words: &Words) -> Verdict {
            cgame.time = cgame.time * 10 + i32::from(self.0);
            if words.word(0) == self.0.to_string() { Verdict::Deny } else { Verdict::Allow }
        }
    }

    #[test]
    fn combined_mods_run_from_left_to_right_until_one_denies() {
        let mut mods = (Digit(1), (Digit(2), Digit(3)), Digit(4));
        let mut camera = Camera::default();
        mods.camera(&Cgame::default(), &mut camera);
        assert_eq!(camera.fov, 1234.0);
        for (command, verdict, asked) in [("2", Verdict::Deny, 12), ("5", Verdict::Allow, 1234)] {
            let mut cgame = Cgame::default();
            let answer = mods.console_command(&mut cgame, &[command].into_iter().collect());
            assert_eq!((answer, cgame.time), (verdict, asked));
        }
    }
}
