//! A plugin that does what the console tells it, and servers to run it on.

use std::process::Command;

use fragbox_tests::{Process, Site, server_arguments, words};

use crate::rogue::puppet::{BUFFER, On, Puppet};

/// Plugins of one name differ by their `edition`.
///
/// | `!NAME-do ...` | Does |
/// |---|---|
/// | `set KEY VALUE`, `delete KEY` | writes to its store |
/// | `get KEY` | prints `got VALUE.` |
/// | `request ENDPOINT METHOD PATH [BODY]` | later prints `answer STATUS BODY.`, and stores the body as `answer` |
/// | `edition` | prints `edition EDITION.` |
///
/// `!NAME-prove SECRET` prints `proof PROOF.`
pub fn clerk(name: &str, edition: &str, rights: &str) -> Vec<u8> {
    let [verb, first, second, third, fourth, payload] =
        [0, 1, 2, 3, 4, 5].map(|number| format!("(i32.const {})", BUFFER + 1000 * number));
    let read: String = [&verb, &first, &second, &third, &fourth]
        .iter()
        .zip(1..)
        .map(|(place, word)| format!("(call $trap_Argv (i32.const {word}) {place} (i32.const 900))"))
        .collect();
    let print = |label: &str, text: &str| {
        format!("(call $trap_Print `{label} `) (call $trap_Print {text}) (call $trap_Print `.\\n`)")
    };
    let take_payload = format!(
        "(memory.fill {payload} (i32.const 0) (i32.const 300)) (drop (call $trap_Payload {payload} (i32.const 200)))"
    );
    let deeds = [
        ("se", format!("(drop (call $trap_StoreSet {first} {second}))")),
        ("de", format!("(drop (call $trap_StoreSet {first} (i32.const 0)))")),
        ("ge", format!("(drop (call $trap_StoreGet {first})) {take_payload} {}", print("got", &payload))),
        (
            "re",
            format!(
                "(call $trap_Request (i32.const 1) {first} {second} {third} `text/plain` {fourth} (call $length {fourth}))"
            ),
        ),
        ("ed", print("edition", &format!("`{edition}`"))),
    ];
    let deeds = deeds
        .map(|(start, deed)| format!("(if (i32.eq (i32.load16_u {verb}) (i32.load16_u `{start}`)) (then {deed}))"));
    let order = format!(
        "{read} (if (i32.gt_u (call $length {verb}) (i32.const 60)) (then {}) (else {}))",
        print("proof", &verb),
        deeds.concat()
    );
    let digit = |(place, worth): (u32, u32)| {
        let digit = format!("(i32.rem_u (i32.div_u (local.get $b) (i32.const {worth})) (i32.const 10))");
        format!("(i32.store offset={place} {verb} (i32.add (i32.const 48) {digit}))")
    };
    let answer = format!(
        "{take_payload} {} (drop (call $trap_StoreSet `answer` {payload})) (call $trap_Print `answer `) (call $trap_Print {verb}) {}",
        [(0, 100), (1, 10), (2, 1)].map(digit).concat(),
        print("", &payload)
    );
    let register = ["do WORDS...", "prove SECRET"]
        .map(|usage| format!("(drop (call $trap_RegisterCommand `{name}-{usage}` `` (i32.const 3) (i32.const 0)))"))
        .concat();
    let puppet = Puppet::default().on(On::Start, &register).on(On::SwappedIn, &register);
    puppet.on(On::Order, &order).on(On::Answer, &answer).build_plugin(name, rights)
}

/// A site with `plain.wasm`, and `clerk.wasm`, which asks for the endpoints `hook` and `other`.
pub fn site() -> Site {
    let site = super::site();
    site.write("clerk.wasm", clerk("clerk", "first", "endpoint:hook endpoint:other"));
    site
}

/// `fragbox serve` on `plain.wasm`, whose home is `home`. Its console is a pipe.
pub fn serving(site: &Site, port: u16, arguments: &str) -> Command {
    let mut command = site.fragbox();
    command.args(words("serve --game plain.wasm")).args(server_arguments(site.address(port), &site.path("home")));
    command.args(words(arguments));
    command
}

/// Gives it once it has run its command line.
pub fn start(command: &mut Command) -> Process {
    let mut server = Process::spawn(command);
    server.console("");
    server
}

/// One that has loaded the clerk with its rights.
pub fn serve(site: &Site, port: u16) -> Process {
    start(&mut serving(site, port, "+plugin load clerk.wasm trust"))
}

/// The text of the line that starts with `label`, up to its full stop.
#[track_caller]
pub fn said(output: &str, label: &str) -> String {
    let text = output.lines().find_map(|line| line.strip_prefix(label)?.strip_prefix(' ')?.strip_suffix('.'));
    text.unwrap_or_else(|| panic!("no {label} in:\n{output}")).to_owned()
}

#[track_caller]
pub fn get(server: &mut Process, key: &str) -> String {
    said(&server.console(&format!("!clerk-do get {key}")), "got")
}

/// Ends a server in good order, and gives its output.
#[track_caller]
pub fn quit(mut server: Process) -> String {
    server.type_line("quit");
    let (status, output) = server.finish();
    assert!(status.success(), "{output}");
    output
}
