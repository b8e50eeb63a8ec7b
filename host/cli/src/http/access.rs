//! The token, and who has shown it.

use std::net::IpAddr;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Result, ensure};
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use fragbox_server::limiter::{Limits, Request};

use super::connections::Peer;
use super::{Refusal, Site};
use crate::board::lock;

const SHORTEST_TOKEN: usize = 16;
const MOST_FILE_BYTES: usize = 4 << 10;

/// A token's hash. Two are compared in constant time.
#[derive(Clone, PartialEq)]
pub struct Token(blake3::Hash);

impl Token {
    pub fn read(file: &Path) -> Result<Self> {
        let text = fragbox_server::cfg_text(&crate::bounded::read(file, MOST_FILE_BYTES)?);
        let text = text.map_err(|why| anyhow::anyhow!("can't read {}: {why}", file.display()))?;
        let token = text.trim_ascii();
        ensure!(
            token.len() >= SHORTEST_TOKEN && token.iter().all(u8::is_ascii_graphic),
            "{} must hold a token: one word of {SHORTEST_TOKEN} or more ASCII characters",
            file.display()
        );
        Ok(Self(blake3::hash(token)))
    }
}

pub struct Gate {
    token: Option<Token>,
    guesses: Mutex<Limits>,
    started: Instant,
}

impl Gate {
    pub fn new(token: Option<Token>) -> Self {
        Self { token, guesses: Mutex::default(), started: Instant::now() }
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    fn token(&self) -> Result<&Token, Refusal> {
        let refusal = || Refusal(StatusCode::FORBIDDEN, "this server has no token, so it takes no orders".to_owned());
        self.token.as_ref().ok_or_else(refusal)
    }

    fn check(&self, from: IpAddr, credentials: &[u8]) -> Result<(), Refusal> {
        let (token, now, mut guesses) = (self.token()?, self.started.elapsed(), lock(&self.guesses));
        // Were the right token let through here, guessing would have no limit.
        if guesses.is_spent(Request::WrongPassword, from, now) {
            return Err(Refusal(StatusCode::TOO_MANY_REQUESTS, "too many wrong tokens; wait a second".to_owned()));
        }
        let shown = credentials.split_at_checked(7).filter(|(scheme, _)| scheme.eq_ignore_ascii_case(b"bearer "));
        if shown.is_some_and(|(_, shown)| blake3::hash(shown.trim_ascii()) == token.0) {
            return Ok(());
        }
        guesses.admit(Request::WrongPassword, from, now);
        Err(Refusal(StatusCode::UNAUTHORIZED, "that is not the token".to_owned()))
    }
}

/// A request with the token, from this address.
pub struct Operator(pub IpAddr);

/// A request with the token or with none. A wrong one is refused.
pub struct Visitor(pub Option<Operator>);

impl FromRequestParts<Arc<Site>> for Visitor {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self, Refusal> {
        let (Some(credentials), Some(&Peer(from))) = (parts.headers.get(header::AUTHORIZATION), parts.extensions.get())
        else {
            return Ok(Self(None));
        };
        site.gate.check(from, credentials.as_bytes()).map(|()| Self(Some(Operator(from))))
    }
}

impl FromRequestParts<Arc<Site>> for Operator {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self, Refusal> {
        site.gate.token()?;
        let refusal = || Refusal(StatusCode::UNAUTHORIZED, "this needs the header Authorization: Bearer TOKEN".into());
        Visitor::from_request_parts(parts, site).await?.0.ok_or_else(refusal)
    }
}
