//! The window system's keys as Quake III's. They go by place, so that WASD is where it belongs on any layout.

use fragbox_client::Key;
use winit::event::MouseButton;
use winit::keyboard::KeyCode::{self, *};

#[rustfmt::skip]
const RENAMED: [(KeyCode, &str); 45] = [
    (Backquote, "`"), (Minus, "-"), (Equal, "="), (BracketLeft, "["), (BracketRight, "]"), (Backslash, "\\"),
    (Quote, "'"), (Comma, ","), (Period, "."), (Slash, "/"),
    (ArrowUp, "UPARROW"), (ArrowDown, "DOWNARROW"), (ArrowLeft, "LEFTARROW"), (ArrowRight, "RIGHTARROW"),
    (AltLeft, "ALT"), (AltRight, "ALT"), (ControlLeft, "CTRL"), (ControlRight, "CTRL"),
    (ShiftLeft, "SHIFT"), (ShiftRight, "SHIFT"), (SuperLeft, "COMMAND"), (SuperRight, "COMMAND"),
    (Insert, "INS"), (Delete, "DEL"), (PageUp, "PGUP"), (PageDown, "PGDN"),
    (Numpad0, "KP_INS"), (Numpad1, "KP_END"), (Numpad2, "KP_DOWNARROW"), (Numpad3, "KP_PGDN"),
    (Numpad4, "KP_LEFTARROW"), (Numpad5, "KP_5"), (Numpad6, "KP_RIGHTARROW"), (Numpad7, "KP_HOME"),
    (Numpad8, "KP_UPARROW"), (Numpad9, "KP_PGUP"), (NumpadDecimal, "KP_DEL"), (NumpadEnter, "KP_ENTER"),
    (NumpadDivide, "KP_SLASH"), (NumpadMultiply, "KP_STAR"), (NumpadSubtract, "KP_MINUS"), (NumpadAdd, "KP_PLUS"),
    (NumpadEqual, "KP_EQUALS"), (NumLock, "KP_NUMLOCK"), (Semicolon, "SEMICOLON"),
];

pub fn key(code: KeyCode) -> Option<Key> {
    match RENAMED.iter().find(|(known, _)| *known == code) {
        Some((_, name)) => Key::named(name),
        // winit's names are the web's: `KeyW`, `Digit1`, `F5`, `Space`.
        None => Key::named(format!("{code:?}").trim_start_matches("Key").trim_start_matches("Digit")),
    }
}

pub fn button(button: MouseButton) -> Option<Key> {
    let all = [MouseButton::Left, MouseButton::Right, MouseButton::Middle, MouseButton::Back, MouseButton::Forward];
    Key::named(format!("MOUSE{}", all.iter().position(|known| *known == button)? + 1))
}
