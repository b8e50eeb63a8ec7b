//! Reading a level's files again.

use super::*;

#[test]
fn vid_restart_finds_a_sound_that_was_missing_and_keeps_the_connection() {
    let register = "(call $show (call $trap_S_RegisterSound 'horn.wav' (i32.const 0)))";
    let mut seat = Seat::playing(&cgame(&[(INIT, register)]), &[("other.wav", "")]);
    assert_eq!(seat.shown(), [0]);
    fs::write(seat.path("horn.wav"), "toot").unwrap();
    assert!(seat.console("vid_restart").contains("reloading"));
    assert_eq!(seat.shown(), [1]);
    assert!(seat.session.is_in_game());
}
