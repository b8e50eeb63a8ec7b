//! Requests to the operator's endpoints.

use bstr::ByteSlice;
use fragbox_abi::game::types::*;
use fragbox_module::Fault;

use super::services::{message, name_at};
use super::{Call, Guest, Trap};
use crate::{Answer, Effect, Input, Request};

/// Of a method, a path and a content type.
const MAX_TEXT_BYTES: usize = 2048;

impl Call<'_> {
    #[expect(clippy::too_many_arguments, reason = "the ABI's")]
    pub(super) fn request(
        &mut self,
        guest: Guest,
        id: i32,
        endpoint: Text,
        method: Text,
        path: Text,
        content_type: Text,
        body: InArray<u8>,
        length: i32,
    ) -> Trap {
        let memory = guest.memory();
        let text = |text| match memory.text_or_empty(text)? {
            text if text.len() <= MAX_TEXT_BYTES => Ok(text.to_str_lossy().into_owned()),
            _ => Err(Fault::bad_argument(format!("a text is over the limit of {MAX_TEXT_BYTES} bytes"))),
        };
        let request = Request {
            from: self.name(),
            id,
            endpoint: name_at(&memory, endpoint)?.to_string(),
            method: text(method)?,
            path: text(path)?,
            content_type: text(content_type)?,
            body: message(&memory, body, length)?,
        };
        let mut context = self.context();
        let verdict =
            context.rights.require(context.cvars, "endpoint", request.endpoint.as_bytes(), "use the endpoint");
        if context.allowed(verdict).is_none() {
            let answer = Answer::failure(request.from, id, "it has not been granted that endpoint");
            self.ask_for_step(Input::Answer(Box::new(answer)));
        } else if self.may_send() {
            self.effects.push(Effect::Request(Box::new(request)));
        }
        Ok(())
    }
}
