//! From keys and the mouse to usercmds.

mod keys;
mod routing;

use std::collections::BTreeSet;
use std::time::Duration;

use bstr::BString;
use fragbox_abi::UserCmd;
use fragbox_console::Cvars;
pub(crate) use keys::Bindings;
pub use keys::Key;

use crate::settings;

/// What `+NAME` holds down. Those from `button0` on are the bits of a usercmd's buttons.
pub(crate) const BUTTONS: [&str; 28] = [
    "button0",
    "button1",
    "button2",
    "button3",
    "button4",
    "button5",
    "button6",
    "button7",
    "button8",
    "button9",
    "button10",
    "button11",
    "button12",
    "button13",
    "button14",
    "attack",
    "forward",
    "back",
    "moveleft",
    "moveright",
    "moveup",
    "movedown",
    "left",
    "right",
    "lookup",
    "lookdown",
    "speed",
    "strafe",
];
const ATTACK: i32 = 1;
const TALK: i32 = 2;
const WALKING: i32 = 16;
const ANY: i32 = 2048;

#[derive(Default)]
struct Button {
    /// The keys that hold it; 0 for the console.
    holders: BTreeSet<i32>,
    /// So that a tap between two tics still counts.
    was_pressed: bool,
}

#[derive(Default)]
pub(crate) struct Input {
    pub bindings: Bindings,
    /// The keys that are down, each with what is to run when it comes up.
    pub held: std::collections::BTreeMap<Key, BString>,
    buttons: [Button; BUTTONS.len()],
    /// Counts of the mouse since the last tic.
    pub mouse: [f32; 2],
    /// Pitch and yaw, in degrees.
    pub angles: [f32; 2],
    /// The cgame's choices.
    pub weapon: u8,
    pub zoom_factor: Option<f32>,
}

impl Input {
    /// Runs `+NAME` or `-NAME` for a key. False if it is no button's command.
    pub fn press(&mut self, command: &[u8], key: i32) -> bool {
        let Some((sign @ (b'+' | b'-'), name)) = command.split_first() else { return false };
        let Some(index) = BUTTONS.iter().position(|known| name.eq_ignore_ascii_case(known.as_bytes())) else {
            return false;
        };
        let button = &mut self.buttons[index];
        match (sign, key.clamp(0, u8::MAX.into())) {
            (b'+', key) => button.was_pressed |= button.holders.insert(key),
            (_, 0) => button.holders.clear(),
            (_, key) => _ = button.holders.remove(&key),
        }
        true
    }

    /// For a new level.
    pub fn reset_view(&mut self) {
        self.angles = [0.0; 2];
        self.weapon = 0;
        self.zoom_factor = None;
    }

    pub fn release_buttons(&mut self) {
        self.buttons = Default::default();
    }

    /// The input of one tic.
    #[doc(alias = "CL_CreateCmd")]
    pub fn usercmd(&mut self, server_time: i32, length: Duration, is_typing: bool, cvars: &Cvars) -> UserCmd {
        let down = self.buttons.each_mut().map(|it| std::mem::take(&mut it.was_pressed) || !it.holders.is_empty());
        let is = |name: &str| BUTTONS.iter().position(|known| *known == name).is_some_and(|index| down[index]);
        let axis = |plus, minus| i32::from(is(plus)) - i32::from(is(minus));

        let (turn, strafe) = if is("strafe") { (0, axis("right", "left")) } else { (axis("left", "right"), 0) };
        let scale = settings::SENSITIVITY.get(cvars) * self.zoom_factor.unwrap_or(1.0);
        let [dx, dy] = std::mem::take(&mut self.mouse).map(|counts| counts * scale);
        let seconds = length.as_secs_f32();
        let pitch = axis("lookdown", "lookup") as f32 * settings::PITCH_SPEED.get(cvars) * seconds
            + dy * settings::MOUSE_PITCH.get(cvars);
        let yaw = turn as f32 * settings::YAW_SPEED.get(cvars) * seconds - dx * settings::MOUSE_YAW.get(cvars);
        // A larger step would wrap round before the game could stop it at straight up.
        for (angle, change) in self.angles.iter_mut().zip([pitch.clamp(-90.0, 90.0), yaw]) {
            if change.is_finite() {
                *angle = (*angle + change) % 360.0;
            }
        }

        let is_running = is("speed") != settings::ALWAYS_RUN.get(cvars);
        let speed = |direction: i32| (direction.signum() * if is_running { 127 } else { 64 }) as i8;
        let flags = [
            (is("attack"), ATTACK),
            (is_typing, TALK),
            (!is_running, WALKING),
            (!is_typing && !self.held.is_empty(), ANY),
        ];
        let numbered = (0..15).map(|bit| (down[bit], 1 << bit));
        // The protocol sends an angle as 16 bits of a full turn.
        let [pitch, yaw] = self.angles.map(|degrees| (degrees * 65536.0 / 360.0) as i32 & 0xFFFF);
        UserCmd {
            server_time,
            angles: [pitch, yaw, 0],
            buttons: numbered.chain(flags).fold(0, |bits, (is_set, bit)| if is_set { bits | bit } else { bits }),
            weapon: self.weapon,
            forward: speed(axis("forward", "back")),
            right: speed(axis("moveright", "moveleft") + strafe),
            up: speed(axis("moveup", "movedown")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn next(input: &mut Input) -> UserCmd {
        input.usercmd(0, Duration::from_millis(8), false, &settings::engine_cvars())
    }

    #[test]
    fn a_tap_between_two_tics_counts_for_one() {
        let mut input = Input::default();
        assert!(input.press(b"+attack", 1) && input.press(b"-attack", 1));
        assert_eq!([next(&mut input).buttons, next(&mut input).buttons], [ATTACK, 0]);
    }

    #[test]
    fn a_button_is_held_until_its_last_key_comes_up() {
        let mut input = Input::default();
        let mut after = |command: &[u8], key| input.press(command, key).then(|| next(&mut input).forward).unwrap();
        assert_eq!(
            [after(b"+forward", 1), after(b"+forward", 2), after(b"-forward", 1), after(b"-forward", 2)],
            [127, 127, 127, 0]
        );
    }

    #[test]
    fn the_mouse_turns_as_far_as_in_the_stock_client() {
        let mut input = Input { mouse: [-1000.0, 100.0], ..Input::default() };
        assert_eq!(next(&mut input).angles, [2002, 20024, 0]);
    }
}
