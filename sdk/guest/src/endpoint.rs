//! HTTP requests, to addresses that the operator has named.
//!
//! A module never knows a URL. It needs the right `endpoint:NAME`. A request leaves once the present call has succeeded, and
//! its [`Answer`] comes in a later call.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::text::CText;
use crate::{payload, sys};

/// A request that has yet to be [sent](Request::send). Its body has up to 64 KiB.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "it does nothing until it is sent"]
pub struct Request {
    endpoint: String,
    method: &'static str,
    path: String,
    content_type: &'static str,
    body: Vec<u8>,
    id: i32,
}

impl Request {
    /// With no body. The method is `GET`, `POST`, `PUT`, `PATCH` or `DELETE`.
    pub fn new(method: &'static str, endpoint: &str) -> Self {
        Self { endpoint: endpoint.to_owned(), method, path: String::new(), content_type: "", body: Vec::new(), id: 0 }
    }

    /// A `GET`.
    pub fn get(endpoint: &str) -> Self {
        Self::new("GET", endpoint)
    }

    /// A `POST`.
    pub fn post(endpoint: &str) -> Self {
        Self::new("POST", endpoint)
    }

    /// Goes to a path below the endpoint's, such as `/players?page=2`. Pass a player's text through [`escaped`].
    pub fn path(self, path: impl Into<String>) -> Self {
        Self { path: path.into(), ..self }
    }

    /// With a body.
    pub fn body(self, content_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { content_type, body: body.into(), ..self }
    }

    /// With a body of JSON.
    ///
    /// # Panics
    ///
    /// If JSON cannot hold the value.
    pub fn json<T: Serialize + ?Sized>(self, value: &T) -> Self {
        self.body("application/json", serde_json::to_vec(value).expect("the value can be written as JSON"))
    }

    /// Gives it a number by which to know its answer.
    pub fn id(self, id: i32) -> Self {
        Self { id, ..self }
    }

    /// Sends it.
    pub fn send(self) {
        let texts = [&self.endpoint, self.method, &self.path, self.content_type].map(CText::new);
        let [endpoint, method, path, content_type] = texts.each_ref().map(CText::as_ptr);
        // SAFETY: four texts, then the pointer and the length of one slice.
        unsafe {
            sys::request(self.id, endpoint, method, path, content_type, self.body.as_ptr(), self.body.len() as i32)
        }
    }
}

/// Text as a value in a query.
pub fn escaped(text: &str) -> String {
    let escape = |byte: u8| if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("%{byte:02X}") };
    text.bytes().map(escape).collect()
}

/// What came of a [`Request`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The request's.
    pub id: i32,
    /// HTTP's. It is 0 if the request was refused or got no answer, and the body then says why.
    pub status: i32,
    /// Up to 256 KiB.
    pub body: Vec<u8>,
}

impl Answer {
    /// The one that the present call brings.
    pub fn fetch(id: i32, status: i32) -> Self {
        Self { id, status, body: payload::bytes() }
    }

    /// Whether the status is from 200 to 299.
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The body, read as UTF-8.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    /// The body, read as JSON.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, serde_json::Error> {
        serde_json::from_slice(&self.body)
    }
}
