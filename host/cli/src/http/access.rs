//! The token, and who has shown it.

use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Result, ensure};
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use fragbox_server::limiter::{Limits, Request};

use super::connections::Peer;
use super::{Refusal, Site};
use crate::board::lock;

const SHORTEST_TOKEN: usize = 16;
const MOST_FILE_BYTES: usize = 4 << 10;

/// A token's hash. Two are compared in constant time.
#[derive(Clone, PartialEq)]
struct Token(blake3::Hash);

impl Token {
    fn read(file: &Path) -> Result<Self> {
        let text = fragbox_storage::cfg_text(&crate::bounded::read(file, MOST_FILE_BYTES)?);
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

/// Where the token comes from.
#[derive(Clone, PartialEq)]
pub struct TokenFile(Origin);

#[derive(Clone, PartialEq)]
enum Origin {
    /// It is read at each use, so that a token stops working as soon as it is replaced, by whatever means.
    File(PathBuf),
    /// A pipe can be read only once.
    Pipe(Token),
}

impl TokenFile {
    pub fn open(file: &Path) -> Result<Self> {
        let token = Token::read(file)?;
        Ok(Self(if file.is_file() { Origin::File(file.to_owned()) } else { Origin::Pipe(token) }))
    }

    /// `None` while the file holds none.
    fn token(&self) -> Option<Token> {
        match &self.0 {
            Origin::File(file) if file.is_file() => Token::read(file).ok(),
            Origin::File(_) => None,
            Origin::Pipe(token) => Some(token.clone()),
        }
    }
}

pub struct Gate {
    token: Option<TokenFile>,
    guesses: Mutex<Limits>,
    started: Instant,
}

impl Gate {
    pub fn new(token: Option<TokenFile>) -> Self {
        Self { token, guesses: Mutex::default(), started: Instant::now() }
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    fn token(&self) -> Result<Token, Refusal> {
        let refusal = |why| Refusal(StatusCode::FORBIDDEN, format!("{why}, so it takes no orders"));
        let file = self.token.as_ref().ok_or_else(|| refusal("this server has no token"))?;
        file.token().ok_or_else(|| refusal("this server's token file is missing or holds no token"))
    }

    /// Whether the token that an operator has shown is still the token.
    pub fn still_admits(&self, operator: &Operator) -> bool {
        self.token().is_ok_and(|token| token == operator.token)
    }

    fn check(&self, from: IpAddr, shown: &[u8]) -> Result<Operator, Refusal> {
        let token = self.token()?;
        let now = self.started.elapsed();
        let mut guesses = lock(&self.guesses);
        // Were the right token let through here, guessing would have no limit.
        if guesses.is_spent(Request::WrongPassword, from, now) {
            return Err(Refusal(StatusCode::TOO_MANY_REQUESTS, "too many wrong tokens; wait a second".to_owned()));
        }
        if blake3::hash(shown) == token.0 {
            return Ok(Operator { from, token });
        }
        guesses.admit(Request::WrongPassword, from, now);
        Err(Refusal(StatusCode::UNAUTHORIZED, "that is not the token".to_owned()))
    }
}

/// A request with the token.
pub struct Operator {
    pub from: IpAddr,
    token: Token,
}

/// A request with the token or with none. A wrong one is refused.
pub struct Visitor(pub Option<Operator>);

/// Credentials of any other scheme, such as `Basic`, are meant for a proxy.
fn bearer_token(credentials: &HeaderValue) -> Option<&[u8]> {
    let (scheme, token) = credentials.as_bytes().split_at_checked("bearer ".len())?;
    scheme.eq_ignore_ascii_case(b"bearer ").then(|| token.trim_ascii())
}

impl FromRequestParts<Arc<Site>> for Visitor {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self, Refusal> {
        let shown = parts.headers.get_all(header::AUTHORIZATION).iter().find_map(bearer_token);
        let (Some(shown), Some(&Peer(from))) = (shown, parts.extensions.get()) else { return Ok(Self(None)) };
        site.gate.check(from, shown).map(|operator| Self(Some(operator)))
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
