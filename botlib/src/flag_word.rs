//! Sets of flags that cross to and from the game.

/// Declares a 32-bit flag word that keeps unknown bits.
macro_rules! flag_word {
    ($(#[$doc:meta])* $name:ident { $($(#[doc = $about:literal])* $flag:ident = $bit:expr;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        pub struct $name(u32);

        bitflags::bitflags! {
            impl $name: u32 {
                $($(#[doc = $about])* const $flag = $bit;)*
                const _ = !0;
            }
        }
    };
}
