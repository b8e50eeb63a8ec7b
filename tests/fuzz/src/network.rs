//! What strangers and players send a server, and what a server or a demo tells a client.
//!
//! An input is a run of records. The first byte of each says how much of the framing is done for it, since a fuzzer
//! cannot guess a challenge, and is slow to learn a Huffman code.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use bstr::ByteSlice;
use fragbox_abi::UserCmd;
use fragbox_connection::demo::{Playback, Recorder};
use fragbox_connection::{Connection, Dialect, Event, PakChecksums};
use fragbox_protocol::usercmd::Key;
use fragbox_protocol::{BitWriter, Channel, ClientHeader, ClientWriter, Framing, oob};

use crate::stage::{Stage, config};

const BETWEEN_RECORDS: &str = "|~|";
const MOST_RECORDS: usize = 48;
const STRANGER: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::new(203, 0, 113, 1)), 27960);
const SETTINGS: &str = "set bot_enable 0;set sv_pure 0;set sv_floodProtect 0;set sv_allowDownload 1";

fn records(input: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    let records = input.split_str(BETWEEN_RECORDS).filter_map(<[u8]>::split_first);
    records.map(|(&kind, body)| (kind, body)).take(MOST_RECORDS)
}

fn joined(records: &[&[u8]]) -> Vec<u8> {
    bstr::join(BETWEEN_RECORDS, records)
}

fn challenge(stage: &mut Stage) -> i32 {
    let replies = stage.exchange(STRANGER, &oob::datagram("getchallenge"));
    replies.first().and_then(|reply| oob::words(reply)).map_or(0, |words| words.number(1))
}

fn connect(challenge: i32, userinfo: &[u8]) -> Vec<u8> {
    oob::connect([format!(r"\challenge\{challenge}").as_bytes(), userinfo].concat())
}

pub fn request_seeds() -> Vec<Vec<u8>> {
    let packed = [b"r", &*oob::connect(r"\protocol\71\qport\1\name\Packed")].concat();
    vec![
        joined(&[b"ogetinfo xyz", b"ogetstatus", b"ogetchallenge 5 Quake3Arena", b"orcon wrong status", &packed]),
        joined(&[br"c\protocol\71\qport\7\name\^1Ann\rate\25000\snaps\20\model\sarge/red", b"t", b"ogetstatus"]),
        joined(&[br"c\protocol\68\qport\8\handicap\50\password\x\team\s", b"t", b"ogetstatics 1 2 3", b"ogetinfo"]),
    ]
}

/// Datagrams from someone who has no connection yet.
pub fn requests(input: &[u8]) -> bool {
    let mut stage = Stage::new(config(SETTINGS));
    let challenge = challenge(&mut stage);
    let replies = records(input).map(|(kind, body)| match kind {
        b'o' => stage.exchange(STRANGER, &oob::datagram(body)),
        b'c' => stage.exchange(STRANGER, &connect(challenge, body)),
        b't' => stage.tic(),
        _ => stage.exchange(STRANGER, body),
    });
    let replies = replies.flatten().count();
    assert_eq!(stage.server.fault_count(), 0);
    replies > 0
}

pub fn packet_seeds() -> Vec<Vec<u8>> {
    let usercmd = |server_time| UserCmd { server_time, forward: 127, buttons: 1, weapon: 2, ..UserCmd::default() };
    let moving = |time| [b"m", bytemuck::cast_slice(&[usercmd(time), usercmd(time + 50)])].concat();
    let commands = "say hello|say_team hi|tell 0 you|team spectator|follow Other|follownext|team free|kill|score|where|\
        callvote map test|callvote kick Other|vote yes|give all|god|noclip|setviewpos 1 2 3 4|gc 0 1|vsay taunt|\
        userinfo \"\\name\\Bob\\rate\\1\"|cp 1 2 3 @ 4|vdr|download baseq3/a.pk3|nextdl 0|stopdl|donedl|disconnect";
    let seed = |command| joined(&[&moving(500), b"t", format!("c{command}").as_bytes(), b"t", &moving(600), b"t"]);
    commands.split('|').map(seed).chain([joined(&[&moving(500), b"b\x02\x01abc", b"pabc", b"rabcdefgh"])]).collect()
}

/// What a connected player sends, with another looking on.
pub fn packets(input: &[u8]) -> bool {
    let mut stage = Stage::new(config(&format!("{SETTINGS};set g_gametype {}", [0, 1, 3, 4][input.len() / 2 % 4])));
    stage.server.handle_console(stage.now, b"devmap test");
    let other = stage.server.connect_local(br"\name\Other").expect("there is room");
    let challenge = challenge(&mut stage);
    let (protocol, framing) = if input.len().is_multiple_of(2) { (71, Framing::New) } else { (68, Framing::Old) };
    stage.exchange(STRANGER, &connect(challenge, format!(r"\protocol\{protocol}\qport\1\name\Ann").as_bytes()));
    let (mut channel, mut bits) = (Channel::client(framing, challenge, 1), BitWriter::default());
    let (mut commands, mut message_ack, mut entered) = (0, 0, false);
    // The first message asks for the gamestate.
    for (kind, body) in [(b'm', &[][..])].into_iter().chain(records(input)) {
        let server_id = fragbox_protocol::text::number(stage.server.cvar("sv_serverid"));
        let mut message = ClientWriter::new(&mut bits, ClientHeader { server_id, message_ack, command_ack: 0 });
        let payload = match kind {
            b'c' => {
                commands += 1;
                message.command(commands, body);
                message.finish().ok()
            }
            b'm' => {
                let usercmds = body.chunks_exact(size_of::<UserCmd>()).map(bytemuck::pod_read_unaligned);
                message.usercmds(true, Key::new(0, message_ack, b""), &usercmds.collect::<Vec<_>>());
                message.finish().ok()
            }
            b'b' => {
                bits.bytes(body);
                Some(bits.finish())
            }
            b'p' => Some(body),
            _ => None,
        };
        let mut replies = if kind == b't' { stage.tic() } else { stage.exchange(STRANGER, body) };
        payload.map(|payload| channel.send(payload, b""));
        let mut datagram = Vec::new();
        while channel.poll_datagram(&mut datagram) {
            replies.extend(stage.exchange(STRANGER, &std::mem::take(&mut datagram)));
        }
        for reply in replies {
            _ = channel.receive(&reply, |_| b"");
        }
        message_ack = channel.last_received();
        let player = stage.server.clients().find(|&client| client != other);
        entered |= player.is_some_and(|player| stage.server.player_state(player).command_time > 0);
    }
    assert_eq!(stage.server.fault_count(), 0);
    entered
}

/// A few moments of a real match, as a client records them.
pub fn demo_seeds() -> Vec<Vec<u8>> {
    let mut stage = Stage::new(config(SETTINGS));
    let other = stage.server.connect_local(br"\name\Other").expect("there is room");
    let settings = fragbox_connection::Config::new(Dialect::Ioquake3, "Ann", 1).expect("the name is plain");
    let (mut client, mut recorder, mut demo) = (Connection::new(settings, stage.now), Recorder::default(), Vec::new());
    for _ in 0..16 {
        let server_time = stage.server.level_time();
        let usercmd = UserCmd { server_time, forward: 127, buttons: 1, weapon: 2, ..UserCmd::default() };
        stage.server.local_usercmd(other, usercmd);
        client.send_usercmd(usercmd);
        let mut replies = stage.tic();
        while let Some(datagram) = client.poll_datagram(stage.now) {
            replies.extend(stage.exchange(STRANGER, &datagram));
        }
        replies.iter().for_each(|reply| client.handle_datagram(stage.now, reply));
        while let Some(event) = client.poll_event() {
            if event == Event::Gamestate {
                client.finish_loading(None::<PakChecksums>);
            }
            demo.extend(client.level().and_then(|level| recorder.record(&event, level).ok()).unwrap_or_default());
        }
    }
    vec![[demo, recorder.finish(&[bytemuck::Zeroable::zeroed()])].concat()]
}

/// A demo is a server's messages, so this is also what a connected client reads.
pub fn demo(input: &[u8]) -> bool {
    let (mut playback, mut copy, mut snapshots) = (Playback::new(input.to_vec()), Recorder::default(), 0);
    while let Ok(Some(event)) = playback.next_event() {
        snapshots += usize::from(matches!(event, Event::Snapshot(_)));
        playback.level().map(|level| copy.record(&event, level));
    }
    playback.statics();
    snapshots > 0
}
