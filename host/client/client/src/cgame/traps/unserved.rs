//! Films, and the particles of OpenArena's engine, which this client lacks.

use fragbox_abi::cgame::types::*;

use super::{Guest, Host, Trap};

const FILM_HAS_ENDED: i32 = 2;

macro_rules! answer {
    ($($name:ident($($kind:ty),*) -> $result:ty = $value:expr;)*) => {
        impl Host {$(
            pub(super) fn $name(&mut self, _: Guest, $(_: $kind),*) -> Trap<$result> {
                Ok($value)
            }
        )*}
    };
}

answer! {
    film_play(Text, i32, i32, i32, i32, i32) -> i32 = -1;
    film_stop(i32) -> i32 = FILM_HAS_ENDED;
    film_run(i32) -> i32 = FILM_HAS_ENDED;
    film_draw(i32) -> () = ();
    film_place(i32, i32, i32, i32, i32) -> () = ();
    particle_effect(i32, In<Vec3>, In<Vec3>) -> () = ();
}
