//! The addresses that the operator lets modules send to, and the requests that are on their way.
//!
//! A module names an endpoint and a path below it. It never learns the URL or the headers, which may be secrets.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;

use bstr::ByteSlice;
use fragbox_console::ModuleName;
use fragbox_machine::{Answer, Request};

/// Of one module's.
const MAX_WAITING: usize = 16;
pub const MAX_ENDPOINTS: usize = 64;
pub const MAX_ANSWER_BYTES: usize = 256 << 10;
const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
/// A part of a URL or of a header that is this long may be a token.
const SHORTEST_TOKEN: usize = 12;

/// A URL, and the headers that go with every request to it.
#[derive(Clone, PartialEq, Eq)]
pub struct Endpoint {
    url: String,
    headers: Vec<(String, String)>,
}

/// None of these repeats a secret.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadEndpoint {
    #[error("an endpoint's name is 1 to 31 small letters, digits, - and _")]
    Name,
    #[error("a URL starts with http:// or https:// and a host, has no space or #, and needs quotes in a command")]
    Url,
    #[error("a header is NAME: VALUE, in ASCII")]
    Header,
    #[error("a match has room for {MAX_ENDPOINTS} endpoints")]
    TooMany,
}

/// Why a request does not leave. The module is told.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadRequest {
    #[error("the operator has defined no endpoint {0}")]
    NoEndpoint(String),
    #[error("the method is not one of GET, POST, PUT, PATCH and DELETE")]
    Method,
    #[error("the path does not stay below the endpoint's")]
    Path,
    #[error("the content type is not plain text")]
    ContentType,
    #[error("{MAX_WAITING} of its requests are waiting already")]
    Busy,
}

/// Stands for a request until it is answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket(u64);

/// A request that is ready to go. Its URL and headers are never to be logged, and a redirect is not to be followed.
pub struct Outgoing {
    pub ticket: Ticket,
    /// Its name, for the log.
    pub endpoint: String,
    pub method: &'static str,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

/// What an endpoint has answered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    pub status: u16,
    pub body: Vec<u8>,
}

fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| (b' '..=b'~').contains(&byte))
}

fn is_url_text(text: &str) -> bool {
    is_plain(text) && !text.contains([' ', '#', '\\', '"', '<', '>'])
}

impl Endpoint {
    pub fn new(url: &str, headers: Vec<(String, String)>) -> Result<Self, BadEndpoint> {
        let rest = url.strip_prefix("https://").or(url.strip_prefix("http://")).ok_or(BadEndpoint::Url)?;
        let is_name =
            |name: &str| !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it));
        if !is_url_text(url) || rest.is_empty() || rest.starts_with(['/', '?']) {
            return Err(BadEndpoint::Url);
        } else if !headers.iter().all(|(name, value)| is_name(name) && is_plain(value)) {
            return Err(BadEndpoint::Header);
        }
        Ok(Self { url: url.to_owned(), headers })
    }

    /// What no module, log or journal is to see.
    pub(crate) fn secrets(&self) -> impl Iterator<Item = &str> {
        let wholes = std::iter::once(&self.url).chain(self.headers.iter().map(|(_, value)| value));
        let parts = wholes.flat_map(|whole| whole.split(['/', '?', '&', '=', ' ', ':', '@']));
        std::iter::once(self.url.as_str()).chain(parts.filter(|part| part.len() >= SHORTEST_TOKEN))
    }

    /// `path` is empty, or starts with `/` or `?`.
    fn url_of(&self, path: &str) -> Result<String, BadRequest> {
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        // Servers differ in what they decode, and how often.
        let hides_a_step = ["%2e", "%2f", "%5c", "%25"].iter().any(|code| path.to_ascii_lowercase().contains(code));
        let climbs = path.split('/').any(|part| part.starts_with(".."));
        if !(path.is_empty() || path.starts_with('/'))
            || !is_url_text(path)
            || !is_url_text(query)
            || hides_a_step
            || climbs
        {
            return Err(BadRequest::Path);
        }
        let (base, own_query) = self.url.split_once('?').unwrap_or((&self.url, ""));
        let base = if path.is_empty() { base } else { base.trim_end_matches('/') };
        let queries: Vec<_> = [own_query, query].into_iter().filter(|query| !query.is_empty()).collect();
        Ok(format!("{base}{path}{}{}", if queries.is_empty() { "" } else { "?" }, queries.join("&")))
    }
}

struct Waiting {
    from: ModuleName,
    id: i32,
    endpoint: Endpoint,
}

#[derive(Default)]
pub(crate) struct Endpoints {
    defined: BTreeMap<String, Endpoint>,
    /// One whose module has gone is `None` until it is answered, so that loading a module again lifts no limit.
    waiting: HashMap<Ticket, (ModuleName, Option<Waiting>)>,
    issued: u64,
}

impl Endpoints {
    /// `None` removes it.
    pub fn define(&mut self, name: &str, endpoint: Option<Endpoint>) -> Result<(), BadEndpoint> {
        name.parse::<ModuleName>().map_err(|_| BadEndpoint::Name)?;
        self.defined.remove(name);
        if self.defined.len() == MAX_ENDPOINTS {
            return Err(BadEndpoint::TooMany);
        }
        self.defined.extend(endpoint.map(|endpoint| (name.to_owned(), endpoint)));
        Ok(())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.defined.keys().map(String::as_str)
    }

    pub fn send(&mut self, request: Request) -> Result<Outgoing, BadRequest> {
        let Request { from, id, endpoint: name, method, path, content_type, body } = request;
        let Some(endpoint) = self.defined.get(&name) else { return Err(BadRequest::NoEndpoint(name)) };
        let method = METHODS.into_iter().find(|known| *known == method).ok_or(BadRequest::Method)?;
        let url = endpoint.url_of(&path)?;
        if !is_plain(&content_type) {
            return Err(BadRequest::ContentType);
        } else if self.waiting.values().filter(|(sender, _)| *sender == from).count() == MAX_WAITING {
            return Err(BadRequest::Busy);
        }
        let mut headers = endpoint.headers.clone();
        if !content_type.is_empty() && !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-type")) {
            headers.push(("Content-Type".to_owned(), content_type));
        }
        self.issued += 1;
        let ticket = Ticket(self.issued);
        self.waiting.insert(ticket, (from, Some(Waiting { from, id, endpoint: endpoint.clone() })));
        Ok(Outgoing { ticket, endpoint: name, method, url, headers, body })
    }

    /// `None` if the module that asked has gone.
    pub fn answer(&mut self, ticket: Ticket, outcome: Result<Response, impl Display>) -> Option<Answer> {
        let Waiting { from, id, endpoint } = self.waiting.remove(&ticket)?.1?;
        let mut answer = match outcome {
            Ok(Response { status, body }) if body.len() <= MAX_ANSWER_BYTES => {
                Answer { to: from, id, status: status.into(), body }
            }
            Ok(_) => Answer::failure(from, id, format_args!("the answer is over {} KiB", MAX_ANSWER_BYTES >> 10)),
            Err(cause) => Answer::failure(from, id, cause),
        };
        // Some services repeat their token, as Discord does when a webhook is read.
        for secret in endpoint.secrets() {
            answer.body = answer.body.replace(secret, "(secret)");
        }
        Some(answer)
    }

    /// For when a module's memory, and so its knowledge of its requests, has gone.
    pub fn forget(&mut self, module: ModuleName) {
        for (_, waiting) in self.waiting.values_mut().filter(|(sender, _)| *sender == module) {
            *waiting = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(path: &str) -> Request {
        let [endpoint, method, path, content_type] = ["hook", "POST", path, ""].map(str::to_owned);
        Request { from: ModuleName::GAME, id: 7, endpoint, method, path, content_type, body: Vec::new() }
    }

    fn endpoints(url: &str) -> Endpoints {
        let mut endpoints = Endpoints::default();
        let header = ("Authorization".to_owned(), "Bearer another-long-token".to_owned());
        endpoints.define("hook", Some(Endpoint::new(url, vec![header]).unwrap())).unwrap();
        endpoints
    }

    #[test]
    fn a_path_cannot_leave_the_endpoints() {
        let url = |base, path| endpoints(base).send(request(path)).map(|outgoing| outgoing.url);
        assert_eq!(url("http://a.test/x/", ""), Ok("http://a.test/x/".to_owned()));
        assert_eq!(url("http://a.test/x/?k=1", "/y?w=../z"), Ok("http://a.test/x/y?k=1&w=../z".to_owned()));
        for path in [
            ".b.test",
            "@b.test",
            ":81",
            "y",
            "/..",
            "/y/../..",
            "/..;/",
            "/%2E%2e/",
            "/%252e",
            "/\\..",
            "/ y",
            "/y\r\nHost: b",
            "/#",
        ] {
            assert_eq!(url("http://a.test", path), Err(BadRequest::Path), "{path}");
        }
    }

    #[test]
    fn an_answer_repeats_no_secret() {
        let mut endpoints = endpoints("https://a.test/hooks/a-long-secret-token");
        let ticket = endpoints.send(request("")).unwrap().ticket;
        let body = b"{token: a-long-secret-token, auth: another-long-token}".to_vec();
        let answer = endpoints.answer(ticket, Ok::<_, &str>(Response { status: 200, body })).unwrap();
        assert_eq!((answer.id, answer.body.as_bstr()), (7, "{token: (secret), auth: (secret)}".into()));
    }

    #[test]
    fn the_requests_of_a_module_that_has_gone_still_count() {
        let mut endpoints = endpoints("https://a.test");
        let tickets: Vec<_> = (0..MAX_WAITING).map(|_| endpoints.send(request("")).unwrap().ticket).collect();
        endpoints.forget(ModuleName::GAME);
        assert_eq!(endpoints.send(request("")).err(), Some(BadRequest::Busy));
        assert!(endpoints.answer(tickets[0], Err("down")).is_none() && endpoints.send(request("")).is_ok());
    }
}
