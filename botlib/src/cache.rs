//! Files that have been read, so that bots share them and a restart does not read them again.

use std::rc::Rc;

use bstr::BString;

/// The oldest is forgotten to make room. Bots that have it keep it.
const MAX_ENTRIES: usize = 128;

pub struct Cache<T>(Vec<(BString, Rc<T>)>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Cache<T> {
    pub fn get_or_load(&mut self, name: &[u8], load: impl FnOnce() -> Option<T>) -> Option<Rc<T>> {
        if let Some((_, known)) = self.0.iter().find(|(known, _)| known == name) {
            return Some(known.clone());
        }
        let loaded = Rc::new(load()?);
        if self.0.len() == MAX_ENTRIES {
            self.0.remove(0);
        }
        self.0.push((name.into(), loaded.clone()));
        Some(loaded)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
