//! A module's store. What it learns there goes on the tape, so an undo and a replay neither read nor write the table.

use std::ops::Bound;
use std::sync::Arc;

use fragbox_abi::game::types::*;
use fragbox_hosting::tape::{FileAnswer, StoreQuestion};
use fragbox_hosting::{Context, Host};
use fragbox_module::{Fault, Memory};
use fragbox_sandbox::Refusal;
use fragbox_sandbox::budgets::Resource;

use super::{Call, Guest, Trap};
use crate::store::{MAX_KEY_BYTES, MAX_VALUE_BYTES, Store};

/// A listing ends with the row that takes it past this.
const PAGE_BYTES: usize = 16 << 10;

fn utf8<'a>(memory: &'a Memory, text: Text) -> Trap<&'a str> {
    str::from_utf8(memory.text_or_empty(text)?).map_err(|_| Fault::bad_argument("a store holds only UTF-8"))
}

fn key_at(memory: &Memory, key: Text) -> Trap<String> {
    match utf8(memory, key)? {
        key if key.len() <= MAX_KEY_BYTES => Ok(key.to_owned()),
        _ => Err(Fault::bad_argument(format!("a key is over the limit of {MAX_KEY_BYTES} bytes"))),
    }
}

fn contents(bytes: &[u8]) -> FileAnswer {
    FileAnswer::Contents { data: bytes.into(), packed: false }
}

impl Call<'_> {
    /// An answer that has contents becomes the payload.
    fn ask_store(
        &mut self,
        question: StoreQuestion,
        answer: impl FnOnce(&mut Store, &mut Context) -> FileAnswer,
    ) -> Trap<i32> {
        // The scope borrows all of the call.
        let mut store = std::mem::take(self.store);
        let answer = self.scope().ask_store(question, |context| answer(&mut store, context));
        *self.store = store;
        self.payload.clear();
        Ok(match answer? {
            FileAnswer::Contents { data, .. } => {
                self.payload.extend_from_slice(&data);
                1
            }
            other => matches!(other, FileAnswer::Yes).into(),
        })
    }

    pub(super) fn store_get(&mut self, guest: Guest, key: Text) -> Trap<i32> {
        let key = key_at(&guest.memory(), key)?;
        self.ask_store(StoreQuestion::Get(key.clone()), |store, _| {
            store.get(&key).map_or(FileAnswer::No, |value| contents(value.as_bytes()))
        })
    }

    pub(super) fn store_set(&mut self, guest: Guest, key: Text, value: Text) -> Trap<i32> {
        let memory = guest.memory();
        let key = key_at(&memory, key)?;
        let text = utf8(&memory, value)?;
        self.ask_store(StoreQuestion::Set(key.clone()), |store, context| {
            let quota = context.limits.store_quota();
            let why = if key.is_empty() || text.len() > MAX_VALUE_BYTES {
                format!("store a value of over {} KiB, or one with no key", MAX_VALUE_BYTES >> 10)
            } else if store.set(&key, (value.0 != 0).then(|| Arc::from(text)), quota) {
                context.measure(Resource::Store, store.bytes(), Some(quota));
                return FileAnswer::Yes;
            } else if store.table.is_none() {
                "write to its store, which is not open".to_owned()
            } else {
                format!("keep over {} MiB in its store", quota >> 20)
            };
            context.refuse(&Refusal(why));
            FileAnswer::No
        })
    }

    pub(super) fn store_list(&mut self, guest: Guest, prefix: Text, after: Text) -> Trap<i32> {
        let memory = guest.memory();
        let (prefix, after) = (key_at(&memory, prefix)?, key_at(&memory, after)?);
        self.ask_store(StoreQuestion::List { prefix: prefix.clone(), after: after.clone() }, |store, _| {
            let start = if after < prefix { Bound::Included(prefix.as_str()) } else { Bound::Excluded(after.as_str()) };
            let rows = std::iter::successors(store.next(start), |(key, _)| store.next(Bound::Excluded(key)));
            let mut page = Vec::new();
            for (key, value) in rows.take_while(|(key, _)| key.starts_with(&prefix)) {
                page.extend([key.as_bytes(), b"\0", value.as_bytes(), b"\0"].concat());
                if page.len() > PAGE_BYTES {
                    break;
                }
            }
            if page.is_empty() { FileAnswer::No } else { contents(&page) }
        })
    }
}
