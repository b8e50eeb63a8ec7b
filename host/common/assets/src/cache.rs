//! Sharing what is costly to make among all who use it at the same time.

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError, Weak};

type Place<V> = Arc<Mutex<Option<Weak<V>>>>;

/// Finds a value for as long as somebody else holds it. A clone is the same cache.
pub struct Cache<K, V: ?Sized>(Arc<Mutex<HashMap<K, Place<V>>>>);

impl<K: Eq + Hash, V: ?Sized> Cache<K, V> {
    /// Whoever asks for the same key meanwhile waits for `make`, and nobody else does.
    pub fn get_or_make<E>(&self, key: K, make: impl FnOnce() -> Result<Arc<V>, E>) -> Result<Arc<V>, E> {
        let place = {
            let mut places = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if places.len() == places.capacity() {
                let is_held = |value: &Option<Weak<V>>| value.as_ref().is_some_and(|it| it.strong_count() > 0);
                places.retain(|_, place| Arc::strong_count(place) > 1 || place.lock().is_ok_and(|it| is_held(&it)));
            }
            places.entry(key).or_default().clone()
        };
        let mut place = place.lock().unwrap_or_else(PoisonError::into_inner);
        let value = place.as_ref().and_then(Weak::upgrade).map_or_else(make, Ok)?;
        *place = Some(Arc::downgrade(&value));
        Ok(value)
    }
}

impl<K, V: ?Sized> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<K, V: ?Sized> Clone for Cache<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K, V: ?Sized> fmt::Debug for Cache<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Cache")
    }
}
