//! One request to an endpoint, and its answer.

use std::io::{ErrorKind, Read};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use fragbox_server::{MAX_ANSWER_BYTES, Outgoing, Response};
use rustls::CertificateError;
use ureq::config::Config;
use ureq::http::{HeaderValue, Request, Uri, header};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, Error, Timeout};

/// For finding the host, and again for connecting to it.
const CONNECT_TIME: Duration = Duration::from_secs(5);
/// For all of one try.
const WHOLE_TIME: Duration = Duration::from_secs(20);

static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    let roots = rustls_native_certs::load_native_certs().certs;
    #[allow(deprecated, reason = "it lacks post-quantum key exchange, but the other provider is a far larger build")]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(provider))
        .root_certs(RootCerts::from(roots.iter().map(|root| Certificate::from_der(root).to_owned())));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("fragbox/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        // Either would take the headers to where the operator has not sent them.
        .max_redirects(0)
        .proxy(None)
        // When a connection that was kept breaks, nobody knows whether the request has arrived.
        .max_idle_connections(0)
        .timeout_resolve(Some(CONNECT_TIME))
        .timeout_connect(Some(CONNECT_TIME))
        .timeout_global(Some(WHOLE_TIME));
    Agent::with_parts(config.build(), DefaultConnector::new(), Names::default())
});

/// Why there is no answer. The module and the log are told, so none of these quotes the URL, a header or the endpoint.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Nothing was sent.
    #[error("it cannot be reached: {0}")]
    Unreachable(String),
    #[error("its certificate {0}")]
    Certificate(&'static str),
    #[error("no secure connection could be agreed on")]
    Tls,
    #[error("it took over {} s to answer", WHOLE_TIME.as_secs())]
    Slow,
    #[error("the answer is over {} KiB", MAX_ANSWER_BYTES >> 10)]
    Huge,
    #[error("the connection broke")]
    Broken,
    #[error("the answer is not HTTP, or its head is too long")]
    Garbled,
    #[error("its URL or a header is not valid")]
    Invalid,
    #[error("the request has waited too long for its turn, and was not sent")]
    Expired,
    #[error("the system has no thread to spare")]
    NoThread,
}

impl From<&rustls::Error> for Failure {
    fn from(error: &rustls::Error) -> Self {
        use CertificateError::*;
        let rustls::Error::InvalidCertificate(flaw) = error else { return Self::Tls };
        Self::Certificate(match flaw {
            UnknownIssuer => "is from no authority that this machine trusts; SSL_CERT_FILE can name one",
            Expired | ExpiredContext { .. } => "has expired",
            NotValidForName | NotValidForNameContext { .. } => "is for another host",
            _ => "is not valid",
        })
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        use ErrorKind::*;
        match error {
            Error::HostNotFound => Self::Unreachable("its host was not found".to_owned()),
            Error::Timeout(Timeout::Connect) => Self::Unreachable("connecting timed out".to_owned()),
            Error::Timeout(_) => Self::Slow,
            Error::Rustls(error) => (&error).into(),
            Error::Io(error) => match (error.get_ref().and_then(|it| it.downcast_ref::<rustls::Error>()), error.kind())
            {
                (Some(error), _) => error.into(),
                (None, kind @ (ConnectionRefused | HostUnreachable | NetworkUnreachable | AddrNotAvailable)) => {
                    Self::Unreachable(kind.to_string())
                }
                (None, _) => Self::Broken,
            },
            Error::Http(_) | Error::BadUri(_) | Error::Tls(_) => Self::Invalid,
            _ => Self::Garbled,
        }
    }
}

/// The usual resolver, whose own errors cannot be told from those of a connection.
#[derive(Debug, Default)]
struct Names(DefaultResolver);

impl Resolver for Names {
    fn resolve(&self, uri: &Uri, config: &Config, timeout: NextTimeout) -> Result<ResolvedSocketAddrs, Error> {
        self.0.resolve(uri, config, timeout).map_err(|_| Error::HostNotFound)
    }
}

/// It is in seconds, or a date.
fn retry_after(value: &HeaderValue) -> Option<Duration> {
    let text = value.to_str().ok()?;
    if let Ok(seconds) = text.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let then = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text).ok()?;
    then.duration_since(jiff::Timestamp::now()).try_into().ok()
}

/// The answer comes with how long it asks to be left alone.
pub fn exchange(request: &Outgoing) -> Result<(Response, Option<Duration>), Failure> {
    let mut head = Request::builder().method(request.method).uri(&request.url);
    for (name, value) in &request.headers {
        head = head.header(name, value);
    }
    let answer = if request.body.is_empty() && ["GET", "DELETE"].contains(&request.method) {
        AGENT.run(head.body(()).map_err(Error::from)?)
    } else {
        AGENT.run(head.body(&request.body[..]).map_err(Error::from)?)
    };
    let (head, rest) = answer?.into_parts();
    let mut body = Vec::new();
    rest.into_reader().take(MAX_ANSWER_BYTES as u64 + 1).read_to_end(&mut body).map_err(Error::from)?;
    if body.len() > MAX_ANSWER_BYTES {
        return Err(Failure::Huge);
    }
    Ok((Response { status: head.status.as_u16(), body }, head.headers.get(header::RETRY_AFTER).and_then(retry_after)))
}
