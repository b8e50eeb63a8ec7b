//! Values that outlast the match.

use std::ffi::CString;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{log, payload, sys};

/// The module's own table of values by key. The host keeps it in SQLite, with each value as JSON.
///
/// A write is kept once the present call has succeeded, together with the call's other writes. A key has up to 256 bytes, and a
/// value up to 64 KiB.
///
/// ```ignore
/// let visits = Store.update(format!("visits/{id}"), |visits: u32| visits + 1);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Store;

/// A key may be a player's text, and no trap takes a NUL.
fn key_of(key: &str) -> CString {
    CString::new(key.replace('\0', " ")).unwrap_or_default()
}

fn fetch(key: &str) -> Option<Vec<u8>> {
    // SAFETY: it is a text.
    (unsafe { sys::store_get(key_of(key).as_ptr().cast()) } != 0).then(payload::bytes)
}

fn put(key: &str, value: Option<Vec<u8>>) -> bool {
    let value = value.and_then(|json| CString::new(json).ok());
    let address = value.as_ref().map_or(std::ptr::null(), |value| value.as_ptr().cast());
    // SAFETY: a text, and a text or null.
    unsafe { sys::store_set(key_of(key).as_ptr().cast(), address) != 0 }
}

fn read<T: DeserializeOwned>(key: &str, json: &[u8]) -> Option<T> {
    let value = serde_json::from_slice(json);
    if let Err(why) = &value {
        log!("the store's value for {key:?} is passed over: {why}");
    }
    value.ok()
}

impl Store {
    /// `None` if there is no such key. So it is, with a line in the log, if its value is no `T`.
    pub fn get<T: DeserializeOwned>(self, key: impl AsRef<str>) -> Option<T> {
        read(key.as_ref(), &fetch(key.as_ref())?)
    }

    /// Whether there is such a key, whatever its value.
    pub fn contains(self, key: impl AsRef<str>) -> bool {
        fetch(key.as_ref()).is_some()
    }

    /// False if the host refuses, as when the store is full. The log says why.
    ///
    /// # Panics
    ///
    /// If JSON cannot hold the value, as with a map whose keys are structs.
    pub fn set<T: Serialize + ?Sized>(self, key: impl AsRef<str>, value: &T) -> bool {
        put(key.as_ref(), Some(serde_json::to_vec(value).expect("the value can be written as JSON")))
    }

    /// Changes a value, which is the default if there is none, and gives the new one. A value that is no `T` is left as it is.
    pub fn update<T: Default + Serialize + DeserializeOwned>(
        self,
        key: impl AsRef<str>,
        change: impl FnOnce(T) -> T,
    ) -> T {
        let key = key.as_ref();
        let Some(old) = fetch(key).map_or(Some(T::default()), |json| read(key, &json)) else {
            return change(T::default());
        };
        let new = change(old);
        self.set(key, &new);
        new
    }

    /// Removes a key, if there is one.
    pub fn remove(self, key: impl AsRef<str>) {
        put(key.as_ref(), None);
    }

    /// The keys that start with `prefix`, in their order and without it, and their values. Rows are fetched as they are needed.
    pub fn list<T: DeserializeOwned>(self, prefix: &str) -> impl Iterator<Item = (String, T)> + use<T> {
        let (length, prefix) = (prefix.len(), prefix.to_owned());
        let pages = std::iter::successors(page(&prefix, ""), move |rows| page(&prefix, &rows.last()?.0));
        pages
            .flatten()
            .filter_map(move |(key, json)| Some((key.get(length..)?.to_owned(), read(&key, json.as_bytes())?)))
    }
}

fn page(prefix: &str, after: &str) -> Option<Vec<(String, String)>> {
    // SAFETY: two texts.
    if unsafe { sys::store_list(key_of(prefix).as_ptr().cast(), key_of(after).as_ptr().cast()) } == 0 {
        return None;
    }
    let page = String::from_utf8(payload::bytes()).ok()?;
    let mut texts = page.split_terminator('\0').map(str::to_owned);
    Some(std::iter::from_fn(|| texts.next().zip(texts.next())).collect())
}
