//! Team Arena's menu scripts and films, which this client lacks. A cgame is told that none was found.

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
    script_define(Text) -> i32 = 0;
    script_open(Text) -> i32 = 0;
    script_close(i32) -> i32 = 0;
    script_token(i32, Out<ScriptToken>) -> i32 = 0;
    script_place(i32, Out<[u8; 128]>, Out<i32>) -> i32 = 0;
    film_play(Text, i32, i32, i32, i32, i32) -> i32 = -1;
    film_stop(i32) -> i32 = FILM_HAS_ENDED;
    film_run(i32) -> i32 = FILM_HAS_ENDED;
    film_draw(i32) -> () = ();
    film_place(i32, i32, i32, i32, i32) -> () = ();
}
