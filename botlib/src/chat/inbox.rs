//! The messages that a bot has yet to think about. The game fills and drains it.

use std::collections::VecDeque;

use bytemuck::{Pod, Zeroable};

use crate::host::to_field;

const MAX_MESSAGES: usize = 256;
const LAST_HANDLE: i32 = 8192;

#[doc(alias = "bot_consolemessage_t")]
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Message {
    pub handle: i32,
    time: f32,
    kind: i32,
    text: [u8; 256],
    unused_pointers: [u32; 2],
}

#[derive(Default)]
pub struct Inbox {
    messages: VecDeque<Message>,
    last_handle: i32,
}

impl Inbox {
    /// A message that finds it full is lost.
    pub fn push(&mut self, kind: i32, text: &[u8], time: f32) {
        if self.messages.len() < MAX_MESSAGES {
            self.last_handle = self.last_handle % LAST_HANDLE + 1;
            let text = to_field(text);
            self.messages.push_back(Message { handle: self.last_handle, time, kind, text, unused_pointers: [0; 2] });
        }
    }

    pub fn oldest(&self) -> Option<&Message> {
        self.messages.front()
    }

    pub fn remove(&mut self, handle: i32) {
        self.messages.retain(|message| message.handle != handle);
    }

    pub fn count(&self) -> usize {
        self.messages.len()
    }
}
