//! Requests to endpoints, which here are servers on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use fragbox_tests::{PATIENCE, Process, assert_logged, private_address};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use super::clerk::{get, quit, serve, serving, site, start};
use super::join;

const SECRET_PATH: &str = "/hooks/a-very-secret-token";

/// An HTTP server that keeps what it is sent.
pub struct Peer {
    address: SocketAddr,
    /// Each whole, with the time of its arrival.
    requests: Receiver<(String, Instant)>,
}

pub fn reply(status: &str, body: &str) -> String {
    format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

fn read_request(stream: &mut dyn Read) -> Option<String> {
    let mut reader = BufReader::new(stream);
    let mut request = String::new();
    while !request.ends_with("\r\n\r\n") {
        reader.read_line(&mut request).ok().filter(|&length| length > 0)?;
    }
    let length = request.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    reader.take(length.unwrap_or(0)).read_to_string(&mut request).ok()?;
    Some(request)
}

trait Stream: Read + Write {}
impl<T: Read + Write> Stream for T {}

impl Peer {
    /// It gives these replies in turn.
    pub fn replying(replies: impl IntoIterator<Item = String>) -> Self {
        let mut replies = replies.into_iter().collect::<Vec<_>>().into_iter();
        Self::new(private_address(), None, move |stream| _ = stream.write_all(replies.next().unwrap().as_bytes()))
    }

    fn new(
        address: SocketAddr,
        tls: Option<Arc<ServerConfig>>,
        mut answer: impl FnMut(&mut dyn Stream) + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind(address).unwrap();
        let address = listener.local_addr().unwrap();
        let (sender, requests) = mpsc::channel();
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let mut stream: Box<dyn Stream> = match tls.clone() {
                    Some(config) => Box::new(StreamOwned::new(ServerConnection::new(config).unwrap(), socket)),
                    None => Box::new(socket),
                };
                if let Some(request) = read_request(&mut stream) {
                    _ = sender.send((request, Instant::now()));
                    answer(&mut *stream);
                }
            }
        });
        Self { address, requests }
    }

    pub fn url(&self) -> String {
        format!("http://{}{SECRET_PATH}", self.address)
    }

    #[track_caller]
    pub fn next(&self) -> String {
        self.requests.recv_timeout(PATIENCE).unwrap().0
    }

    fn count(&self) -> usize {
        self.requests.try_iter().count()
    }
}

fn define(server: &mut Process, name: &str, url: &str) {
    server.console(&format!("endpoint {name} \"{url}\" \"Authorization: Bearer a-header-secret\""));
}

/// Has the clerk send something, and gives `STATUS BODY`.
#[track_caller]
fn ask(server: &mut Process, request: &str) -> String {
    let start = server.output().len();
    server.type_line(&format!("!clerk-do request {request}"));
    server.wait_until("get an answer", |server| {
        server.output()[start..]
            .lines()
            .find_map(|line| Some(line.strip_prefix("answer ")?.strip_suffix('.')?.to_owned()))
    })
}

#[track_caller]
fn assert_discreet(server: Process, peer: SocketAddr) {
    let output = quit(server);
    assert!(!output.contains("-secret") && !output.contains(&peer.ip().to_string()), "{output}");
}

#[test]
fn a_request_goes_to_its_endpoint_alone_whatever_redirects_or_the_environment_say() {
    let elsewhere = Peer::replying([]);
    let redirect = reply(&format!("307 Elsewhere\r\nLocation: {}", elsewhere.url()), "");
    let peer =
        Peer::replying(
            [reply("201 Made", "for a-header-secret"), redirect].into_iter().chain(vec![reply("200 OK", ""); 3]),
        );
    let site = site();
    let mut command = serving(&site, 7001, "+plugin load clerk.wasm trust");
    command.env_remove("NO_PROXY").env_remove("no_proxy");
    command.envs(["ALL_PROXY", "HTTP_PROXY", "http_proxy"].map(|name| (name, format!("http://{}", elsewhere.address))));
    let mut server = start(&mut command);
    define(&mut server, "hook", &peer.url());

    assert_eq!(ask(&mut server, "hook POST /scores?all=1 hello"), "201 for (secret)");
    let request = peer.next();
    assert!(
        request.starts_with(&format!("POST {SECRET_PATH}/scores?all=1 HTTP/1.1\r\n"))
            && request.ends_with("\r\n\r\nhello")
    );
    assert_logged(&request, "authorization: Bearer a-header-secret\r\ncontent-type: text/plain\r\n");
    assert_eq!(ask(&mut server, "hook GET /"), "307 ");
    assert!(!peer.next().contains("content-length"));
    for (order, end) in
        [("PUT /", "content-length: 0"), ("DELETE / why", "\r\n\r\nwhy"), ("GET / what", "\r\n\r\nwhat")]
    {
        assert_eq!(ask(&mut server, &format!("hook {order}")), "200 ");
        assert_logged(&peer.next(), end);
    }
    assert_eq!(elsewhere.count(), 0);
    assert_discreet(server, peer.address);
}

#[test]
fn only_what_cannot_have_been_acted_on_is_sent_again() {
    let busy = |seconds| reply(&format!("429 Busy\r\nRetry-After: {seconds}"), "later");
    let replies = [reply("500 Oops", ""), reply("503 Away", ""), String::new(), "nonsense\r\n\r\n".to_owned()];
    let peer = Peer::replying(replies.into_iter().chain([
        busy("2.5"),
        reply("200 OK", "in"),
        busy("Fri, 01 Jan 2100 00:00:00 GMT"),
    ]));
    let site = site();
    let mut server = serve(&site, 7001);
    define(&mut server, "hook", &peer.url());
    for answer in ["500 ", "503 ", "000 the connection broke", "000 the answer is not HTTP, or its head is too long"] {
        assert_eq!((ask(&mut server, "hook POST / once"), peer.count()), (answer.to_owned(), 1));
    }
    assert_eq!(ask(&mut server, "hook POST / twice"), "200 in");
    let times: Vec<_> = peer.requests.try_iter().map(|(_, time)| time).collect();
    assert!(times.len() == 2 && times[1] - times[0] >= Duration::from_millis(2500));
    assert_eq!((ask(&mut server, "hook POST / never"), peer.count()), ("429 later".to_owned(), 1));
    assert_logged(&server.output(), "endpoint hook: it has answered with status 500");
    assert_discreet(server, peer.address);
}

#[test]
fn one_that_is_down_gives_a_reason_and_works_once_it_is_up() {
    let address = private_address();
    let site = site();
    let mut server = serve(&site, 7001);
    define(&mut server, "hook", &format!("http://{address}{SECRET_PATH}"));
    let began = Instant::now();
    assert_eq!(ask(&mut server, "hook POST / lost"), "000 it cannot be reached: connection refused");
    assert!(began.elapsed() >= Duration::from_secs(1 + 2 + 4));
    let peer = Peer::new(address, None, |stream| _ = stream.write_all(reply("200 OK", "").as_bytes()));
    assert_eq!((ask(&mut server, "hook POST / found"), peer.count()), ("200 ".to_owned(), 1));
    assert_discreet(server, address);
}

#[test]
fn one_that_hangs_or_never_ends_holds_up_neither_the_match_nor_another_and_order_is_kept() {
    let gate = Arc::new(Mutex::new(()));
    let closed = gate.lock().unwrap();
    let theirs = gate.clone();
    let slow = Peer::new(private_address(), None, move |stream| {
        drop(theirs.lock());
        _ = stream.write_all(reply("200 OK", "").as_bytes());
    });
    let endless = Peer::new(private_address(), None, |stream| {
        _ = stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n");
        while stream.write_all(&[b'x'; 4096]).is_ok() {}
    });
    let site = site();
    let mut server = serve(&site, 7001);
    let mut player = join(&site, 7001, "Ann");
    define(&mut server, "hook", &slow.url());
    define(&mut server, "other", &endless.url());
    for number in 0..8 {
        server.type_line(&format!("!clerk-do request hook POST / number-{number}"));
    }
    assert!(slow.next().ends_with("number-0"));
    assert_eq!(ask(&mut server, "other GET /"), "000 the answer is over 256 KiB");
    let snapshots = player.player.snapshots().count();
    player.run_until("get snapshots", |player| player.snapshots().count() > snapshots + 10);
    assert_eq!(slow.count(), 0);
    drop(closed);
    for number in 1..8 {
        assert!(slow.next().ends_with(&format!("number-{number}")));
    }
}

#[test]
fn a_last_request_leaves_but_cannot_keep_the_server_from_ending() {
    let silent = Peer::new(private_address(), None, |stream| _ = stream.read(&mut [0]));
    let site = site();
    let mut server = serve(&site, 7001);
    define(&mut server, "hook", &silent.url());
    // Waiting for all of these to time out would take longer than a test is given.
    server.type_line(&("!clerk-do request hook POST / farewell;".repeat(16) + "quit"));
    assert!(server.finish().0.success() && silent.next().ends_with("farewell"));
    assert_eq!(silent.count(), 0);
}

/// The certificate is for 127.0.0.1, from an authority that signs nothing else.
#[test]
fn https_needs_a_certificate_that_the_machine_trusts() {
    let key = PrivatePkcs8KeyDer::from(&include_bytes!("tls/loopback-key.der")[..]);
    let chain = vec![include_bytes!("tls/loopback.der")[..].into()];
    #[allow(deprecated, reason = "this build has one provider to choose from")]
    let tls = Arc::new(ServerConfig::builder().with_no_client_auth().with_single_cert(chain, key.into()).unwrap());
    let [peer, impostor] = [([127, 0, 0, 1], 0).into(), private_address()].map(|address| {
        Peer::new(address, Some(tls.clone()), |stream| _ = stream.write_all(reply("200 OK", "sealed").as_bytes()))
    });
    let site = site();
    site.write("authority.pem", include_bytes!("tls/authority.pem"));
    let mut wary = serve(&site, 7001);
    let mut trusting =
        start(serving(&site, 7002, "+plugin load clerk.wasm trust").env("SSL_CERT_FILE", "authority.pem"));
    for server in [&mut wary, &mut trusting] {
        define(server, "hook", &peer.url().replace("http:", "https:"));
    }
    define(&mut trusting, "other", &impostor.url().replace("http:", "https:"));
    assert_logged(
        &ask(&mut wary, "hook POST / x"),
        "000 its certificate is from no authority that this machine trusts",
    );
    assert_eq!(ask(&mut trusting, "other POST / x"), "000 its certificate is for another host");
    assert_eq!(ask(&mut trusting, "hook POST / x"), "200 sealed");
    assert_eq!([peer.count(), impostor.count()], [1, 0]);
    assert_discreet(trusting, impostor.address);
}

#[test]
fn a_replay_goes_to_the_bit_and_sends_and_writes_nothing() {
    let peer = Peer::replying(vec![reply("200 OK", "1"); 9]);
    let site = site();
    let mut server = serve(&site, 7001);
    server.console("!clerk-do set earlier 7");
    quit(server);
    let mut command = site.fragbox();
    command
        .args(["serve", "--record", "match.journal"])
        .args(fragbox_tests::server_arguments(site.address(7001), &site.path("home")));
    let mut server = start(&mut command);
    server.console("plugin load vampire; plugin load clerk.wasm trust; addbot sarge 3; addbot major 3");
    define(&mut server, "hook", &peer.url());
    let mut player = join(&site, 7001, "Ann");
    for round in 0..3 {
        assert_eq!([ask(&mut server, "hook POST / score"), get(&mut server, "earlier")], ["200 1", "7"]);
        server.console(&format!("!clerk-do set round {round}; plugin load clerk"));
        let snapshots = player.player.snapshots().count();
        player.run_until("play", |player| player.snapshots().count() > snapshots + 20);
    }
    quit(server);
    assert_eq!(peer.count(), 3);

    fs::remove_dir_all(site.path("home/.fragbox")).unwrap();
    let replayed = site.fragbox().args(["replay", "match.journal", "--verbose"]).output().unwrap();
    let output = String::from_utf8_lossy(&replayed.stdout);
    assert!(replayed.status.success() && output.contains("The state matched at all"), "{replayed:?}");
    assert_eq!([output.matches("got 7.").count(), output.matches("answer 200 1.").count(), peer.count()], [3, 3, 0]);
    assert!(!site.path("home/.fragbox").exists() && !site.path(".q3a").exists());
}
