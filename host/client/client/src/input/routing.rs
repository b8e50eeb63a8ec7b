//! Who gets a key: the console, the chat line, the cgame or its binding.

use bstr::{BString, ByteSlice};
use fragbox_abi::cgame::{Catcher, CgameCall};

use crate::{Client, Key};

const TYPING: Catcher = Catcher::CONSOLE.union(Catcher::CHAT);
/// No binding and no cgame can take it.
const CONSOLE_KEY: Key = Key(b'`');

impl Client {
    /// Whether keys go to the console or the chat line. Outside a level the console fills the screen.
    pub(crate) fn is_typing(&self) -> bool {
        self.host.catcher.intersects(TYPING) || !self.cgame.is_running()
    }

    /// Whether the mouse steers, and so should be held inside the window.
    pub fn wants_mouse(&self) -> bool {
        self.cgame.is_running() && !self.host.catcher.contains(Catcher::CONSOLE) && !self.is_playing_demo()
    }

    /// A key has gone down, or repeats. `text` is what it types.
    #[doc(alias = "CL_KeyEvent")]
    pub fn handle_key_down(&mut self, key: Option<Key>, text: &str) {
        self.cgame.time_spent.note_key(self.now);
        let is_repeat = key.is_some_and(|key| self.host.input.held.contains_key(&key));
        if let Some(key) = key {
            self.host.input.held.entry(key).or_default();
        }
        match key {
            Some(CONSOLE_KEY) if is_repeat => {}
            Some(CONSOLE_KEY) => self.toggle_console(),
            Some(key) if key.name() == "ESCAPE" => self.escape(),
            _ if self.is_typing() => self.edit_line(key, text),
            Some(key) if self.host.catcher.contains(Catcher::CGAME) => {
                self.call_cgame(CgameCall::Key { key: key.0.into(), down: true });
            }
            Some(key) if !is_repeat => self.run_binding(key),
            _ => {}
        }
    }

    pub fn handle_key_up(&mut self, key: Key) {
        let Some(release) = self.host.input.held.remove(&key) else { return };
        self.host.queue_line(&release);
        if self.host.catcher == Catcher::CGAME {
            self.call_cgame(CgameCall::Key { key: key.0.into(), down: false });
        }
    }

    /// Lets every key go, as when the window loses the keyboard.
    #[doc(alias = "Key_ClearStates")]
    pub fn release_keys(&mut self) {
        let held: Vec<_> = self.host.input.held.keys().copied().collect();
        for key in held {
            self.handle_key_up(key);
        }
    }

    /// The mouse has moved to the right and downwards, in its own counts.
    #[doc(alias = "CL_MouseEvent")]
    pub fn handle_mouse(&mut self, dx: f32, dy: f32) {
        if self.host.catcher == Catcher::CGAME {
            self.call_cgame(CgameCall::Mouse { dx: dx as i32, dy: dy as i32 });
        } else if self.wants_mouse() {
            let [x, y] = self.host.input.mouse;
            self.host.input.mouse = [x + dx, y + dy];
        }
    }

    #[doc(alias = "Con_ToggleConsole_f")]
    pub(crate) fn toggle_console(&mut self) {
        self.host.catcher.remove(Catcher::CHAT);
        self.host.catcher.toggle(Catcher::CONSOLE);
    }

    fn escape(&mut self) {
        if self.host.catcher.contains(Catcher::CHAT) {
            self.host.catcher.remove(Catcher::CHAT);
        } else if self.host.catcher == Catcher::CGAME {
            self.host.catcher.remove(Catcher::CGAME);
            self.call_cgame(CgameCall::EventHandling(0));
        } else {
            self.toggle_console();
        }
    }

    /// A `+command` is told which key holds it, and its `-command` runs when that key comes up.
    fn run_binding(&mut self, key: Key) {
        let binding = self.host.input.bindings.get(key).to_owned();
        let mut release = BString::default();
        for command in binding.split_str(";").map(<[u8]>::trim_ascii) {
            if let Some(name) = command.strip_prefix(b"+") {
                let held = [name, format!(" {}\n", key.0).as_bytes()].concat();
                self.host.queue_line(&[b"+", &*held].concat());
                release.extend([b"-", &*held].concat());
            } else {
                self.host.queue_line(command);
            }
        }
        self.host.input.held.insert(key, release);
    }
}
