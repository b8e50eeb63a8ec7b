//! A match of the player's own. It runs on a thread, so that drawing cannot hold it up, and opens no socket.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Result;
use bstr::{BString, ByteSlice};
use fragbox_client::Client;
use fragbox_native::StoreFiles;
use fragbox_server::{Compiled, Config, Event, Printed, Server};
use fragbox_wasmtime::Runtime;

/// The player's own `+set`s come after these.
const SETTINGS: [&str; 2] = ["set sv_pure 0", "set sv_floodProtect 0"];
const PLAYER: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 1);

enum ToMatch {
    Datagram(Vec<u8>),
    Line(BString),
    Compiled(Box<Compiled>),
    Quit,
}

enum FromMatch {
    Datagram(Vec<u8>),
    Output(Printed),
    Started,
    Ended(String),
}

/// Dropping it ends the match.
pub struct LocalMatch {
    to: Sender<ToMatch>,
    from: Receiver<FromMatch>,
    thread: Option<JoinHandle<()>>,
}

impl LocalMatch {
    pub fn start(runtime: Runtime, commands: Vec<BString>) -> Self {
        let (to, inbox) = mpsc::channel();
        let (outbox, from) = mpsc::channel();
        let to_itself = to.clone();
        let thread = thread::spawn(move || {
            let outcome = serve(runtime, commands, &to_itself, &inbox, &outbox);
            _ = outbox.send(FromMatch::Ended(
                outcome.map_or_else(|error| format!("{error:#}"), |()| "it has ended".to_owned()),
            ));
        });
        Self { to, from, thread: Some(thread) }
    }

    pub fn send(&self, datagram: Vec<u8>) {
        _ = self.to.send(ToMatch::Datagram(datagram));
    }

    pub fn type_line(&self, line: BString) {
        _ = self.to.send(ToMatch::Line(line));
    }

    pub fn deliver(&self, now: Duration, client: &mut Client) {
        for message in self.from.try_iter() {
            match message {
                FromMatch::Datagram(datagram) => client.handle_datagram(now, &datagram),
                FromMatch::Output(Printed { level, source, text }) => {
                    for line in text.lines() {
                        client.relay_line(level, source, &[b"[skipnotify]", line].concat());
                    }
                }
                FromMatch::Started => client.connect(now),
                FromMatch::Ended(why) => client.fail(format!("the local match: {why}")),
            }
        }
    }
}

impl Drop for LocalMatch {
    fn drop(&mut self) {
        _ = self.to.send(ToMatch::Quit);
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

fn serve(
    runtime: Runtime,
    commands: Vec<BString>,
    to_itself: &Sender<ToMatch>,
    inbox: &Receiver<ToMatch>,
    outbox: &Sender<FromMatch>,
) -> Result<()> {
    let commands = SETTINGS.map(BString::from).into_iter().chain(commands).collect();
    let store_files = StoreFiles::default();
    let stores = store_files.of_match("local", None);
    let mut server =
        Server::new(Config { commands, stores, keeps_settings: false, ..fragbox_native::config(runtime)? })?;
    let started = Instant::now();
    loop {
        server.handle_timeout(started.elapsed());
        while let Some((_, datagram)) = server.poll_transmit() {
            _ = outbox.send(FromMatch::Datagram(datagram.to_vec()));
        }
        while let Some(event) = server.poll_event() {
            match event {
                Event::Output(printed) => _ = outbox.send(FromMatch::Output(printed)),
                Event::Compile(job) => {
                    let results = to_itself.clone();
                    thread::spawn(move || results.send(ToMatch::Compiled(Box::new(job.run()))).ok());
                }
                Event::Started => _ = outbox.send(FromMatch::Started),
                Event::Exit(outcome) => return Ok(outcome?),
                Event::Request(request) => {
                    server.handle_answer(started.elapsed(), request.ticket, Err("a local match sends no requests"))
                }
                Event::Retired(_) | Event::Journal(_) | Event::Fault { .. } | Event::Play(_) => {}
                Event::LookUp(_) | Event::Rebind { .. } => {}
            }
        }
        match inbox.recv_timeout(server.poll_timeout().saturating_sub(started.elapsed())) {
            Ok(ToMatch::Datagram(datagram)) => server.handle_packet(started.elapsed(), PLAYER, &datagram),
            Ok(ToMatch::Line(line)) => server.handle_console(started.elapsed(), &line),
            Ok(ToMatch::Compiled(compiled)) => server.handle_compiled(started.elapsed(), *compiled),
            Ok(ToMatch::Quit) => server.quit("Server quit"),
            Err(_) => {}
        }
    }
}
