//! The HTTP listener gives up on whoever is too slow. The longest wait is two minutes, so they all run at once.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;

use fragbox_tests::{PATIENCE, Process, Site, TOKEN, program_in, server_arguments, words};

const CONSOLE: &str = "/api/matches/main/console";

/// A server whose output nobody reads, so that its match can be brought to a halt at no cost.
fn serve(site: &Site) -> Process {
    let mut command = program_in("sh", &site.path(""));
    command.args(["-c", r#"mkfifo unread && exec "$@" 1<>unread"#, "sh"]).arg(site.fragbox().get_program());
    command.args(words(&format!("serve --http {} --http-token-file token", site.web().address)));
    let mut server = Process::spawn(command.args(server_arguments(site.address(7001), &site.path("home"))));
    server.wait_until("listen", |_| TcpStream::connect(site.web().address).ok());
    site.settle(&mut server);
    server
}

fn send(site: &Site, request: &str) -> TcpStream {
    let mut stream = TcpStream::connect(site.web().address).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    stream
}

/// All that comes until the listener ends the connection, which it must.
#[track_caller]
fn until_closed(mut stream: TcpStream) -> String {
    let mut answer = Vec::new();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let error = stream.read_to_end(&mut answer).err().map(|error| error.kind());
    assert!(matches!(error, None | Some(ErrorKind::ConnectionReset)), "{error:?}");
    String::from_utf8_lossy(&answer).into_owned()
}

#[test]
fn a_slow_head_body_reader_or_match_is_given_up() {
    const PAGES: usize = 1000;
    let site = Site::default();
    let mut server = serve(&site);
    let [silent, half_a_head, idle] =
        ["", "GET /health HTTP/1.1\r\n", "GET /health HTTP/1.1\r\n\r\n"].map(|request| send(&site, request));
    let head = format!("POST {CONSOLE} HTTP/1.1\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: 8\r\n\r\n");
    let half_a_body = send(&site, &format!("{head}quit"));
    let not_reading = send(&site, &"GET /page.js HTTP/1.1\r\n\r\n".repeat(PAGES));

    server.type_line(&"cvarlist;".repeat(500));
    server.wait_until("count as stuck", |_| (site.web().get("/health").0 == 503).then_some(()));
    let (status, answer) = site.operator().post(CONSOLE, "status");
    assert_eq!((status, answer["error"].as_str()), (503, Some("the match is not keeping up")));

    assert!([silent, half_a_head].map(until_closed).iter().all(|answer| !answer.contains(" 200 ")));
    assert!(until_closed(idle).starts_with("HTTP/1.1 200 "));
    assert!(until_closed(half_a_body).starts_with("HTTP/1.1 408 "));
    assert!((1..PAGES).contains(&until_closed(not_reading).matches("HTTP/1.1 200 ").count()));
}
