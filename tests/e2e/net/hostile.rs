//! Arbitrary and mutated datagrams. The server must not panic, and an honest player must not notice.

use std::time::Duration;

use fragbox_abi::UserCmd;
use fragbox_connection::Dialect;
use fragbox_protocol::usercmd::Key;
use fragbox_protocol::{BitWriter, Channel, ClientHeader, ClientWriter, Framing, oob};
use fragbox_tests::{Conditions, Pilot, Route, Sim, address, seeded};
use proptest::prelude::{Rng, RngExt};

const ROUNDS: usize = 3000;
const VERBS: &str = "getinfo getstatus getchallenge connect rcon disconnect ipAuthorize userinfo cp vdr download \
    nextdl stopdl donedl voip say say_team tell team follow kill callvote vote score give setviewpos";
const ARGUMENTS: [&str; 14] = [
    "",
    "0",
    "-1",
    "64",
    "2147483647",
    "-2147483648",
    "@",
    "\"",
    "\\",
    ";quit",
    "\n",
    "\\rate\\-1\\snaps\\0",
    "../..",
    "%n",
];

fn pick<T: Copy>(random: &mut impl Rng, choices: &[T]) -> T {
    choices[random.random_range(..choices.len())]
}

fn noise(random: &mut impl Rng) -> Vec<u8> {
    let length = pick(random, &[8, 40, 1400, 20_000]);
    (0..random.random_range(..=length as usize)).map(|_| random.random()).collect()
}

fn command(random: &mut impl Rng) -> String {
    let verb = pick(random, &VERBS.split_whitespace().collect::<Vec<_>>());
    let arguments: Vec<_> = (0..random.random_range(0..6))
        .map(|_| pick(random, &ARGUMENTS).repeat(pick(random, &[1, 1, 1, 300])))
        .collect();
    format!("{verb} {}", arguments.join(" "))
}

fn extreme(random: &mut impl Rng, usual: i32) -> i32 {
    let any = random.random();
    pick(
        random,
        &[
            usual,
            usual,
            usual,
            usual,
            usual,
            usual,
            usual.wrapping_add(1),
            usual.wrapping_sub(70),
            i32::MIN,
            i32::MAX,
            any,
        ],
    )
}

fn mutate(random: &mut impl Rng, datagram: &mut Vec<u8>) {
    let at = random.random_range(..datagram.len());
    match random.random_range(0..4) {
        0 => datagram.truncate(at),
        1 => datagram.extend(noise(random)),
        _ => datagram[at] ^= 1 << random.random_range(0..8),
    }
}

/// Runs `round` many times beside an honest player, who has to be playing at the end.
fn beside_an_honest_player(mut round: impl FnMut(&mut Sim, usize)) -> Sim {
    let mut sim = Sim::start("set sv_maxclients 64; set sv_floodProtect 0; set g_allowVote 0; set rconPassword secret");
    let honest = sim.join("Honest");
    for index in 0..ROUNDS {
        round(&mut sim, index);
        sim.run(Duration::from_millis(10));
    }
    let time = sim.players[honest].state().command_time;
    sim.run(Duration::from_secs(1));
    assert!(sim.players[honest].state().command_time > time && sim.players[honest].gamestates() == 1);
    assert_eq!(sim.server.fault_count(), 0, "{}", sim.log);
    sim
}

#[test]
fn from_strangers() {
    let random = &mut seeded(1);
    beside_an_honest_player(|sim, _| {
        let from = address(random.random_range(100..250));
        let mut connect = oob::connect(format!(r"\protocol\71\qport\1\challenge\1\name\{}", command(random)));
        mutate(random, &mut connect);
        for datagram in [noise(random), oob::datagram(noise(random)), oob::datagram(command(random)), connect] {
            sim.exchange(from, &datagram);
        }
    });
}

fn challenge_of(route: &Route) -> i32 {
    route.received.iter().find_map(|datagram| oob::words(datagram)).unwrap().number(1)
}

/// A player's last datagram with the next number, and the checksum for that. Otherwise it would be discarded unread.
fn renumbered(route: &Route, framing: Framing) -> Vec<u8> {
    let mut datagram = route.sent.last().unwrap().clone();
    let sequence = i32::from_le_bytes(*datagram.first_chunk().unwrap()).wrapping_add(1);
    datagram[..4].copy_from_slice(&sequence.to_le_bytes());
    if framing == Framing::New {
        let challenge = challenge_of(route);
        datagram[6..10].copy_from_slice(&(challenge ^ challenge.wrapping_mul(sequence)).to_le_bytes());
    }
    datagram
}

#[test]
fn mutated_from_players() {
    for (dialect, framing) in [(Dialect::Quake3, Framing::Old), (Dialect::Ioquake3, Framing::New)] {
        let (random, mut taken) = (&mut seeded(2), 0);
        beside_an_honest_player(|sim, round| {
            if round % 100 == 0 {
                let player = sim.join_as(dialect, "Garbled");
                sim.players[player].pilot = Pilot::Fighter;
                sim.routes[player].may_fail = true;
            }
            let route = sim.routes.last().unwrap();
            let (from, mut datagram) = (route.address, renumbered(route, framing));
            mutate(random, &mut datagram);
            let mut channel = Channel::server(framing, challenge_of(route));
            taken += usize::from(matches!(channel.receive(&datagram, |_| b""), Ok(Some(_))));
            sim.exchange(from, &datagram);
        });
        assert!(taken > ROUNDS / 3, "in {dialect:?}, only {taken} would get past a channel");
    }
}

/// A player whose connection has been taken over, to send well-formed messages with absurd contents.
struct Impostor {
    player: usize,
    channel: Channel,
    commands: i32,
}

impl Impostor {
    fn join(sim: &mut Sim) -> Self {
        let player = sim.join("Impostor");
        let route = &mut sim.routes[player];
        route.conditions = Conditions::CUT;
        route.may_fail = true;
        let mut channel = Channel::client(Framing::New, challenge_of(route), 1);
        // Catches up with the numbers that the real client has used.
        (0..route.sent.len()).for_each(|_| _ = channel.send(b"", b""));
        while channel.poll_datagram(&mut Vec::new()) {}
        Self { player, channel, commands: 1 }
    }

    fn send(&mut self, sim: &mut Sim, random: &mut impl Rng) {
        let level = sim.players[self.player].level();
        let header = ClientHeader {
            server_id: extreme(random, level.server_id()),
            message_ack: extreme(random, 3),
            command_ack: extreme(random, 1),
        };
        let mut usercmd = || UserCmd {
            server_time: extreme(random, level.server_time(sim.now)),
            ..bytemuck::cast(random.random::<[u32; 6]>())
        };
        let usercmds = [usercmd(), usercmd()];
        let mut buffer = BitWriter::default();
        let mut writer = ClientWriter::new(&mut buffer, header);
        // A message with a wrong header is not read, so only those with a right one may use up a number.
        if header.server_id == level.server_id() && header.message_ack >= 0 && header.command_ack == 1 {
            self.commands += 1;
            writer.command(self.commands, command(random).as_bytes());
        }
        writer.usercmds(random.random(), Key::new(0, 0, b""), &usercmds);
        self.channel.send(writer.finish().unwrap(), b"");
        let mut datagram = Vec::new();
        while self.channel.poll_datagram(&mut datagram) {
            sim.exchange(sim.routes[self.player].address, &std::mem::take(&mut datagram));
        }
    }
}

#[test]
fn absurd_from_players() {
    let random = &mut seeded(3);
    let mut impostor = None;
    let sim = beside_an_honest_player(|sim, round| {
        if round % 50 == 0 {
            impostor = None;
        }
        impostor.get_or_insert_with(|| Impostor::join(sim)).send(sim, random);
    });
    assert!(sim.log.contains("say: Impostor"), "no command got through");
}
