//! A client for an HTTP server on loopback.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;

use serde_json::Value;
use ureq::http::{Request, Response};

use crate::PATIENCE;

/// Makes requests, with a bearer token or without.
#[derive(Clone)]
pub struct Web {
    /// The server's.
    pub address: SocketAddr,
    token: Option<String>,
}

impl Web {
    /// With no token.
    pub fn new(address: SocketAddr) -> Self {
        Self { address, token: None }
    }

    /// The same server, with this token.
    pub fn with_token(&self, token: &str) -> Self {
        Self { token: Some(token.to_owned()), ..self.clone() }
    }

    /// An error status is no error.
    pub fn try_send(&self, method: &str, path: &str, body: &[u8]) -> Result<Response<ureq::Body>, ureq::Error> {
        let config = ureq::Agent::config_builder().timeout_global(Some(PATIENCE)).http_status_as_error(false);
        let mut request = Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        config.proxy(None).build().new_agent().run(request.body(body)?)
    }

    /// The status and the body.
    #[track_caller]
    pub fn send(&self, method: &str, path: &str, body: &[u8]) -> (u16, Vec<u8>) {
        let mut response = self.try_send(method, path, body).unwrap();
        (response.status().as_u16(), response.body_mut().read_to_vec().unwrap())
    }

    /// The status and the text.
    #[track_caller]
    pub fn get(&self, path: &str) -> (u16, String) {
        let (status, body) = self.send("GET", path, b"");
        (status, String::from_utf8(body).unwrap())
    }

    /// The status and the JSON of the answer.
    #[track_caller]
    pub fn post(&self, path: &str, body: impl AsRef<[u8]>) -> (u16, Value) {
        let (status, answer) = self.send("POST", path, body.as_ref());
        (status, serde_json::from_slice(&answer).unwrap())
    }

    /// What must be there.
    #[track_caller]
    pub fn json(&self, path: &str) -> Value {
        let (status, text) = self.get(path);
        assert_eq!(status, 200, "{path}: {text}");
        serde_json::from_str(&text).unwrap()
    }

    /// A stream with a value on each line.
    #[track_caller]
    pub fn lines(&self, path: &str) -> impl Iterator<Item = Value> + use<> {
        let response = self.try_send("GET", path, b"").unwrap();
        assert_eq!(response.status(), 200);
        let lines = BufReader::new(response.into_body().into_reader()).lines();
        lines.map_while(Result::ok).map(|line| serde_json::from_str(&line).unwrap())
    }
}
