//! The numbers by which the game knows what the library keeps for it.

/// Values under handles from 1 to `LIMIT`.
pub struct Handles<T, const LIMIT: usize = 64>(Vec<Option<T>>);

impl<T, const LIMIT: usize> Default for Handles<T, LIMIT> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

fn index_of(handle: i32) -> usize {
    (handle as usize).wrapping_sub(1)
}

impl<T, const LIMIT: usize> Handles<T, LIMIT> {
    /// Gives the lowest free handle, or 0 if there is none.
    pub fn insert(&mut self, value: T) -> i32 {
        let index = self.0.iter().position(Option::is_none).unwrap_or(self.0.len());
        if index == LIMIT {
            return 0;
        } else if index == self.0.len() {
            self.0.push(None);
        }
        self.0[index] = Some(value);
        index as i32 + 1
    }

    pub fn get(&self, handle: i32) -> Option<&T> {
        self.0.get(index_of(handle))?.as_ref()
    }

    pub fn get_mut(&mut self, handle: i32) -> Option<&mut T> {
        self.0.get_mut(index_of(handle))?.as_mut()
    }

    pub fn remove(&mut self, handle: i32) -> Option<T> {
        self.0.get_mut(index_of(handle))?.take()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().flatten()
    }

    pub fn iter(&self) -> impl Iterator<Item = (i32, &T)> {
        (1..).zip(&self.0).filter_map(|(handle, value)| Some((handle, value.as_ref()?)))
    }
}
