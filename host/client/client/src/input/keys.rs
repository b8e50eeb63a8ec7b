//! Keys, by Quake III's numbers and names, and what they are bound to.

use std::collections::BTreeMap;
use std::fmt;

use bstr::{BStr, BString, ByteSlice};

/// A key, a mouse button or a click of the wheel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(pub(crate) u8);

const LOW_NAMES: [(u8, &str); 5] = [(9, "TAB"), (13, "ENTER"), (27, "ESCAPE"), (b' ', "SPACE"), (b';', "SEMICOLON")];
const FIRST_HIGH: u8 = 127;
const HIGH_NAMES: &str = "BACKSPACE COMMAND CAPSLOCK POWER PAUSE UPARROW DOWNARROW LEFTARROW RIGHTARROW ALT CTRL SHIFT \
    INS DEL PGDN PGUP HOME END F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 F13 F14 F15 KP_HOME KP_UPARROW KP_PGUP \
    KP_LEFTARROW KP_5 KP_RIGHTARROW KP_END KP_DOWNARROW KP_PGDN KP_ENTER KP_INS KP_DEL KP_SLASH KP_MINUS KP_PLUS \
    KP_NUMLOCK KP_STAR KP_EQUALS MOUSE1 MOUSE2 MOUSE3 MOUSE4 MOUSE5 MWHEELDOWN MWHEELUP";

const DEFAULTS: &str = "w +forward,s +back,a +moveleft,d +moveright,SPACE +moveup,c +movedown,CTRL +movedown,\
    SHIFT +speed,UPARROW +forward,DOWNARROW +back,LEFTARROW +left,RIGHTARROW +right,PGUP +lookup,PGDN +lookdown,\
    END centerview,MOUSE1 +attack,MOUSE2 +zoom,MOUSE3 +button2,e +button2,ENTER +button2,g +button3,TAB +scores,\
    MWHEELUP weapnext,MWHEELDOWN weapprev,] weapnext,[ weapprev,1 weapon 1,2 weapon 2,3 weapon 3,4 weapon 4,\
    5 weapon 5,6 weapon 6,7 weapon 7,8 weapon 8,9 weapon 9,t messagemode,y messagemode2,F1 vote yes,F2 vote no,\
    F11 toggle r_fullscreen,F12 screenshot";

fn names() -> impl Iterator<Item = (u8, &'static str)> {
    LOW_NAMES.into_iter().chain(HIGH_NAMES.split(' ').zip(FIRST_HIGH..).map(|(name, number)| (number, name)))
}

impl Key {
    /// By a name such as `SPACE` or `MOUSE1`, or by the character that it has on a US keyboard.
    #[doc(alias = "Key_StringToKeynum")]
    pub fn named(name: impl AsRef<[u8]>) -> Option<Self> {
        match name.as_ref() {
            [char @ b'!'..=b'~'] if *char != b'"' => Some(Self(char.to_ascii_lowercase())),
            name => {
                names().find(|(_, known)| name.eq_ignore_ascii_case(known.as_bytes())).map(|(number, _)| Self(number))
            }
        }
    }

    /// Empty for a character's key.
    pub(crate) fn name(self) -> &'static str {
        names().find(|&(number, _)| number == self.0).map_or("", |(_, name)| name)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.name().is_empty() { char::from(self.0).fmt(f) } else { self.name().fmt(f) }
    }
}

/// Only the player can change these, so they run with the player's rights.
pub(crate) struct Bindings(pub BTreeMap<Key, BString>);

impl Default for Bindings {
    fn default() -> Self {
        let pairs = DEFAULTS.split(',').filter_map(|pair| pair.split_once(' '));
        Self(pairs.map(|(name, text)| (Key::named(name).expect("the default keys exist"), text.into())).collect())
    }
}

impl Bindings {
    pub fn get(&self, key: Key) -> &BStr {
        self.0.get(&key).map(|text| text.as_bstr()).unwrap_or_default()
    }

    /// What turns the defaults into these. So a later version's new defaults still reach an old configuration.
    #[doc(alias = "Key_WriteBindings")]
    pub fn as_commands(&self) -> Vec<u8> {
        let defaults = Self::default();
        let changed = (0..=u8::MAX).map(Key).filter(|&key| self.get(key) != defaults.get(key));
        changed.flat_map(|key| [format!("bind \"{key}\" \"").as_bytes(), self.get(key), b"\"\n"].concat()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_have_the_numbers_that_old_cgames_know() {
        let numbers =
            ["W", "space", "UPARROW", "F1", "KP_ENTER", "MOUSE1", "MWHEELUP"].map(|name| Key::named(name).unwrap().0);
        assert_eq!(numbers, [b'w', 32, 132, 145, 169, 178, 184]);
    }
}
