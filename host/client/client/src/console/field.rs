//! One line that is being typed.

const MAX_BYTES: usize = 255;
const MAX_HISTORY: usize = 100;

#[derive(Default)]
pub(crate) struct Field {
    pub text: Vec<u8>,
    pub cursor: usize,
    history: Vec<Vec<u8>>,
    /// How many lines back the one shown is.
    recalled: usize,
}

impl Field {
    pub fn replace(&mut self, text: Vec<u8>) {
        self.cursor = text.len();
        self.text = text;
    }

    /// Acts on a key by its name, or else types its text. Gives the line once it is entered.
    pub fn edit(&mut self, key: &str, text: &str) -> Option<Vec<u8>> {
        match key {
            "ENTER" | "KP_ENTER" => return Some(self.take()),
            "LEFTARROW" => self.cursor = self.cursor.saturating_sub(1),
            "RIGHTARROW" => self.cursor = self.text.len().min(self.cursor + 1),
            "HOME" => self.cursor = 0,
            "END" => self.cursor = self.text.len(),
            "BACKSPACE" if self.cursor > 0 => {
                self.cursor -= 1;
                self.text.remove(self.cursor);
            }
            "DEL" if self.cursor < self.text.len() => _ = self.text.remove(self.cursor),
            "UPARROW" => self.recall(self.history.len().min(self.recalled + 1)),
            "DOWNARROW" => self.recall(self.recalled.saturating_sub(1)),
            _ => {
                // The font and the protocol have nothing else.
                for byte in text
                    .bytes()
                    .filter(|byte| (b' '..=b'~').contains(byte))
                    .take(MAX_BYTES.saturating_sub(self.text.len()))
                {
                    self.text.insert(self.cursor, byte);
                    self.cursor += 1;
                }
            }
        }
        None
    }

    fn recall(&mut self, back: usize) {
        self.recalled = back;
        self.replace(self.history.get(self.history.len() - back).cloned().unwrap_or_default());
    }

    fn take(&mut self) -> Vec<u8> {
        let line = std::mem::take(&mut self.text);
        if !line.is_empty() && self.history.last() != Some(&line) {
            self.history.push(line.clone());
            self.history.drain(..self.history.len().saturating_sub(MAX_HISTORY));
        }
        self.recall(0);
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lines that come of some keys, where a word in capitals is a key's name.
    fn entered(keys: &str) -> Vec<String> {
        let mut field = Field::default();
        let lines = keys.split(' ').filter_map(|key| field.edit(key, if key == key.to_uppercase() { "" } else { key }));
        lines.map(|line| String::from_utf8(line).unwrap()).collect()
    }

    #[test]
    fn a_line_can_be_edited_anywhere() {
        assert_eq!(entered("BACKSPACE xmpq DEL BACKSPACE LEFTARROW a HOME DEL ENTER"), ["map"]);
    }

    #[test]
    fn the_arrows_go_through_the_history() {
        let keys = "one ENTER two ENTER UPARROW UPARROW UPARROW ENTER UPARROW UPARROW DOWNARROW DOWNARROW ENTER";
        assert_eq!(entered(keys), ["one", "two", "one", ""]);
    }
}
