//! The real binary: its terminal, pipe, log, ports and masters, and what it leaves when it is killed.

use std::fs;
use std::net::{SocketAddr, UdpSocket};
use std::process::Command;

use fragbox_protocol::oob;
use fragbox_tests::{
    PATIENCE, Process, Site, private_address, private_socket, program_in, serve_command, started_server,
};
use tempfile::TempDir;

use super::*;
use crate::rogue::puppet::{Puppet, write};

fn receive(socket: &UdpSocket) -> (String, SocketAddr) {
    let mut datagram = [0; 2048];
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    let (length, from) = socket.recv_from(&mut datagram).unwrap();
    (oob::body(&datagram[..length]).unwrap().to_string(), from)
}

#[track_caller]
fn assert_answers_at(address: SocketAddr) {
    let socket = private_socket();
    socket.send_to(&oob::datagram("getinfo"), address).unwrap();
    assert!(receive(&socket).0.starts_with("infoResponse"));
}

#[test]
fn a_master_is_found_by_name_and_told_from_the_games_port() {
    let (home, address) = (TempDir::new().unwrap(), private_address());
    let master = UdpSocket::bind("127.0.0.1:0").unwrap();
    let port = master.local_addr().unwrap().port();
    let mut server =
        started_server(home.path(), address, &format!("+set dedicated 2 +set sv_master1 localhost:{port}"));
    let heartbeat = ("heartbeat QuakeArena-1\n".to_owned(), address);
    assert_eq!(receive(&master), heartbeat);
    master.send_to(&oob::datagram("getinfo token"), address).unwrap();
    assert!(receive(&master).0.contains("\\challenge\\token"));
    server.type_line("quit");
    assert_eq!([receive(&master), receive(&master)], [heartbeat.clone(), heartbeat]);
}

#[test]
fn commands_come_through_the_pipe_but_not_from_a_module_and_the_log_has_it_all() {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("game.wasm"), Puppet::doing(&write("pipe", "set sv_timeout 77\n"))).unwrap();
    let mut server =
        started_server(home.path(), private_address(), "+set logfile 1 +set com_pipefile pipe --game game.wasm");
    let [pipe, log] = ["pipe", "qconsole.log"].map(|name| home.path().join("baseq3").join(name));
    for line in ["echo one\r\ngo\n", "echo two\x1b[2J; sv_timeout\n"] {
        fs::write(&pipe, line.replace("two\x1b[2J", "\"two\x1b[2J\"")).unwrap();
    }
    server.wait_for("\"sv_timeout\" is:\"200");
    server.terminate();
    assert!(server.finish().0.success() && !pipe.exists());
    let log = fs::read_to_string(log).unwrap();
    for text in
        ["logfile opened on ", "Server: arena\n", "\none\n", "the command pipe", "\ntwo[2J\n", "Server Shutdown"]
    {
        assert_once(&log, text);
    }
}

#[test]
fn the_usual_port_gives_way_to_the_next_and_net_restart_moves_it() {
    let (home, host) = (TempDir::new().unwrap(), private_address().ip());
    let _taken = [27960, 27961].map(|port| UdpSocket::bind((host, port)).unwrap());
    let mut server = started_server(home.path(), (host, 27960).into(), "");
    assert!(server.console("net_port").contains("is:\"27962"));
    assert_answers_at((host, 27962).into());
    server.console("set net_port 27961; net_restart");
    server.wait_for("in use");
    assert!(server.console("net_port").contains("is:\"27962"));
    assert_answers_at((host, 27962).into());
    server.console("set net_port 27970; net_restart");
    server.wait_for(":27970\n");
    assert_answers_at((host, 27970).into());
}

#[test]
fn with_its_input_at_an_end_it_stops_reading_and_goes_on_answering() {
    let (home, address) = (TempDir::new().unwrap(), private_address());
    let mut server = started_server(home.path(), address, "");
    let is_reading = |server: &mut Process| {
        let threads = fs::read_dir(format!("/proc/{}/task", server.id())).unwrap().flatten();
        threads.filter_map(|thread| fs::read(thread.path().join("comm")).ok()).any(|name| name == b"console\n")
    };
    assert!(is_reading(&mut server));
    server.type_line(&"x".repeat(100_000));
    assert!(server.console("").len() < 1000 && server.output().contains("a line of over 64 KiB"));
    server.close_input();
    server.wait_until("stop reading", |server| (!is_reading(server)).then_some(()));
    assert_answers_at(address);
}

#[test]
fn an_empty_hour_leaves_it_answering() {
    let mut sim = starting_configured(&[], "map first", |config| config.sleeps_when_idle = true);
    sim.pass_empty(SECOND * 3600);
    assert!(sim.ask(fragbox_tests::address(1), "getinfo").contains("\\mapname\\first"));
    assert!(sim.server.level_time() >= 3_600_000);
}

/// Runs a program on a terminal, types at it once it has said `ready`, and has it quit once it has replied.
#[track_caller]
fn check_typing(program: &Command, ready: &str, keys: &str, reply: &str) {
    let words = [program.get_program()].into_iter().chain(program.get_args());
    let line = words.map(|word| format!("{word:?}")).collect::<Vec<_>>().join(" ");
    let mut terminal = program_in("script", program.get_current_dir().unwrap());
    terminal.args(["-qec", &format!("{line} && stty -a"), "/dev/null"]).env("TERM", "xterm");
    let mut terminal = Process::spawn(&mut terminal);
    terminal.wait_for(ready);
    terminal.type_line(keys);
    terminal.wait_until("reply", |terminal| terminal.output().replace("\x1b[J", "\n").contains(reply).then_some(()));
    terminal.type_line("quit");
    let (status, output) = terminal.finish();
    assert!(status.success() && output.contains(" icanon ") && output.contains(" echo "), "{output}");
}

#[test]
fn on_a_terminal_there_are_completion_and_a_history_that_lasts() {
    let home = TempDir::new().unwrap();
    let server = serve_command(home.path(), private_address(), "");
    check_typing(&server, "Server: arena", "set sv_hostn\tmine\rsv_hostname\recho burst", "\"mine^7\"");
    check_typing(&server, "Server: arena", "\x1b[A\x1b[A and again", "\nburst and again");
}

#[test]
fn a_host_has_them_too_for_its_matches_and_their_commands() {
    let site = Site::default();
    site.plan("[match.duel]\nport = 27960");
    let mut host = site.fragbox();
    host.args(["host", "host.toml"]);
    let keys = "@d\tset sv_hostn\tmine\r@* sv_hostn\t\r@duel echo burst";
    check_typing(&host, "duel has started", keys, "[duel] \"sv_hostname\" is:\"mine^7\"");
    check_typing(&host, "duel has started", "\x1b[A\x1b[A and again", "[duel] burst and again");
}

#[test]
fn the_history_keeps_no_secret() {
    let site = Site::default();
    site.plan("[match.duel]\nport = 27960");
    let mut host = site.fragbox();
    host.args(["host", "host.toml"]);
    let server = serve_command(&site.path(""), private_address(), "");
    for (program, ready, to) in [(&server, "Server: arena", ""), (&host, "duel has started", "@duel ")] {
        let lines =
            ["set rconPassword hush-1", "echo a; endpoint x \"http://hush-2\"", "echo hush-1", "echo kept; version"];
        check_typing(program, ready, &lines.map(|line| format!("{to}{line}")).join("\r"), "\"version\" is:");
        let history = fs::read_to_string(site.path(".fragbox/history")).unwrap();
        assert!(history.contains(&format!("\n{to}echo kept")) && !history.contains("hush"), "{history}");
    }
}

#[test]
fn a_kill_at_any_moment_leaves_whole_files() {
    let home = TempDir::new().unwrap();
    let folder = home.path().join("baseq3");
    fs::create_dir(&folder).unwrap();
    let filler: String = (0..500).map(|number| format!("seta filler{number} {}\n", "x".repeat(200))).collect();
    fs::write(folder.join("q3config_server.cfg"), filler + "seta last whole\n").unwrap();
    fs::write(folder.join("serverbans.dat"), (0..250).map(|host| format!("0 10.0.0.{host} 32\n")).collect::<String>())
        .unwrap();
    fs::write(
        folder.join("churn.cfg"),
        "toggle filler0; writeconfig q3config_server; banaddr 11.0.0.1; bandel 11.0.0.1\n".repeat(5000),
    )
    .unwrap();
    for delay in 0..8 {
        let mut server = started_server(home.path(), private_address(), "");
        let said = server.console("last; listbans");
        assert!(
            said.contains("is:\"whole") && said.contains("Ban #250: ") && !server.output().contains("warning"),
            "{said}"
        );
        let before = fs::metadata(folder.join("serverbans.dat")).unwrap().modified().unwrap();
        server.type_line("exec churn");
        let has_changed = || fs::metadata(folder.join("serverbans.dat")).unwrap().modified().unwrap() != before;
        server.wait_until("write", |_| has_changed().then_some(()));
        std::thread::sleep(Duration::from_micros(delay * 700));
    }
}
