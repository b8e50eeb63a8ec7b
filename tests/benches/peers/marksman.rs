//! How often a lagging player hits what it sees with the railgun, here and on ioq3ded with OpenArena's game.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::thread;
use std::time::{Duration, Instant};

use fragbox_abi::{UserCmd, Vec3};
use fragbox_assets::SearchPath;
use fragbox_connection::{Dialect, Event};
use fragbox_mapgen::MapBuilder;
use fragbox_tests::{Pilot, Player, Remote, private_socket};

use crate::debian::Server;

/// Half of the ping, in milliseconds.
const ONE_WAY: i32 = 75;
/// A client shows the world a frame behind its newest snapshot.
const INTERPOLATION: i32 = 50;
const SPAN: Duration = Duration::from_secs(61);
const STRAFE_MS: i32 = 700;
const RAILGUN: u8 = 7;
const ATTACK: i32 = 1;

/// Sees late, and is heard late.
#[derive(Default)]
struct Marksman {
    /// The target's place in each snapshot.
    seen: Vec<(i32, Vec3)>,
    on_the_way: VecDeque<(i32, UserCmd)>,
}

impl Marksman {
    fn act(&mut self, remote: &mut Remote, now: i32) {
        let snapshot = remote.player.snapshot();
        let time = snapshot.header.server_time;
        if let Some(target) = snapshot.entities.iter().find(|entity| entity.number == 0)
            && self.seen.last().is_none_or(|&(last, _)| last < time)
        {
            self.seen.push((time, target.pos.base));
        }
        let shown = now - ONE_WAY - INTERPOLATION;
        if let Some(&[(start, from), (end, to)]) = self.seen.windows(2).rfind(|pair| pair[0].0 <= shown) {
            let me = &snapshot.player;
            let way = from.lerp(to, (shown - start) as f32 / (end - start) as f32) - me.origin;
            let radians = [(me.view_height as f32 - way.z).atan2(way.truncate().length()), way.y.atan2(way.x), 0.0];
            let angles = std::array::from_fn(|axis| (radians[axis] / TAU * 65536.0) as i32 - me.delta_angles[axis]);
            // The trigger is let go now and then, since a player who has just spawned needs a fresh press.
            let buttons = if shown % 5000 < 100 { 0 } else { ATTACK };
            let input = UserCmd { server_time: shown, angles, buttons, weapon: RAILGUN, ..UserCmd::default() };
            self.on_the_way.push_back((now + ONE_WAY, input));
        }
        while let Some((_, input)) = self.on_the_way.pop_front_if(|(due, _)| *due <= now) {
            remote.player.client.send_usercmd(input);
        }
    }
}

fn exchange_packets(remote: &mut Remote) {
    let mut is_second_look = false;
    remote.run_until("exchange packets", |_| std::mem::replace(&mut is_second_look, true));
}

fn join(server: &Server, name: &str, place: &str) -> Remote {
    let mut remote = Remote::connect(private_socket(), server.address, Dialect::OpenArena, name, SearchPath::default());
    remote.player.client.set_userinfo("cg_delag", "1").unwrap();
    // OpenArena's game refuses a client without a GUID of its own.
    remote.player.client.set_userinfo("cl_guid", format!("{:032X}", name.len())).unwrap();
    remote.run_until("enter the game", Player::is_active);
    for command in [&format!("setviewpos {place}"), "god"] {
        remote.player.client.send_command(command);
    }
    remote.run_until("become a god", |player| player.heard("godmode ON"));
    remote.player.pilot = Pilot::Manual;
    remote
}

/// Shots and hits.
fn duel(start: fn(&str) -> Server, compensates: i32) -> [u32; 2] {
    let settings = "+set sv_pure 0 +set sv_floodProtect 0 +set g_instantgib 1 +set g_knockback 0 +set bot_enable 0";
    let mut server = start(&format!("{settings} +set g_delagHitscan {compensates} +map oa_dm1"));
    let mut map = MapBuilder::new();
    map.room([-1024, -1024, 0], [1024, 1024, 512]);
    map.entity("info_player_deathmatch").at([0, 0, 24]);
    let folder = server.home.path().join("baseoa/maps");
    std::fs::create_dir_all(&folder).and_then(|()| std::fs::write(folder.join("range.bsp"), map.build())).unwrap();
    server.process.console("devmap range");
    let mut target = join(&server, "Target", "400 0 30 180");
    let mut shooter = join(&server, "Shooter", "-300 0 30 0");

    let (began, mut marksman) = (Instant::now(), Marksman::default());
    // The snapshot that was least delayed tells the server's clock best.
    let mut clock_offset = i32::MIN;
    while began.elapsed() < SPAN {
        exchange_packets(&mut target);
        exchange_packets(&mut shooter);
        let elapsed = began.elapsed().as_millis() as i32;
        clock_offset = clock_offset.max(shooter.player.snapshot().header.server_time - elapsed);
        let now = elapsed + clock_offset;
        let right = if now / STRAFE_MS % 2 == 0 { 127 } else { -127 };
        target.player.client.send_usercmd(UserCmd { server_time: now, right, weapon: RAILGUN, ..UserCmd::default() });
        marksman.act(&mut shooter, now);
    }
    shooter.player.client.send_command("acc");
    shooter.run_until("learn its accuracy", |player| player.heard("accs"));
    let accuracy = shooter.player.events.iter().find_map(|event| match event {
        Event::Command(words) if words.line().starts_with(b"accs") => Some(words.line().to_string()),
        _ => None,
    });
    // Shots and hits with each weapon from the machinegun on.
    let numbers: Vec<u32> = accuracy.unwrap().split_whitespace().filter_map(|word| word.parse().ok()).collect();
    numbers.as_chunks().0[usize::from(RAILGUN) - 2]
}

pub fn measure() {
    let ours: fn(&str) -> Server = |arguments| Server::fragbox(&format!("+set com_legacyprotocol 71 {arguments}"));
    let cases = [("fragbox", ours), ("ioq3ded", Server::stock_openarena)];
    thread::scope(|scope| {
        let duels = [1, 0].map(|on| cases.map(|(name, start)| (name, on, scope.spawn(move || duel(start, on)))));
        for (name, compensates, duel) in duels.into_iter().flatten() {
            let [shots, hits] = duel.join().unwrap();
            println!("{name}, g_delagHitscan {compensates}: {hits} hits of {shots} shots");
        }
    });
}
