//! Small files that would take all the memory or time that there is, given to the real binary under a cap on both.

use std::fs;
use std::io::Write;
use std::time::Duration;

use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};
use fragbox_assets::{Bsp, SearchPath};
use fragbox_connection::Dialect;
use fragbox_tests::{ARENA, Process, Remote, assert_logged, private_address, serve_command};
use tempfile::TempDir;

use crate::modules::assemble;
use crate::rogue::puppet::Puppet;

const MEMORY_CAP: u64 = 256 << 20;
const CPU_CAP: Duration = Duration::from_secs(3);
const BOMB_MIB: usize = 2048;

/// Types each command at a capped server that has these files, and expects its refusal. The match must play on.
#[track_caller]
fn assert_refused(files: &[(&str, &[u8])], refusals: &[(&str, &str)]) {
    let (home, address) = (TempDir::new().unwrap(), private_address());
    let folder = home.path().join("baseq3");
    fs::create_dir_all(folder.join("maps")).unwrap();
    for (name, bytes) in [("game.wasm", &Puppet::default().build()[..])].iter().chain(files) {
        fs::write(folder.join(name), bytes).unwrap();
    }
    let mut command = serve_command(home.path(), address, "--game game.wasm +set sv_pure 0 +map arena");
    // Each of the compiler's threads takes memory, and there would be one for each core.
    let mut server = Process::spawn(command.env("RAYON_NUM_THREADS", "2"));
    server.cap(MEMORY_CAP, CPU_CAP);
    server.console("");
    let mut visitor = Remote::join(address, Dialect::Ioquake3, "Visitor", SearchPath::default());
    for (command, refusal) in refusals {
        assert_logged(&server.console(command), refusal);
    }
    server.console("say alive");
    visitor.run_until("hear the server", |player| player.heard("alive"));
    assert_eq!(visitor.player.gamestates(), 1);
    server.type_line("quit");
    let (status, output) = server.finish();
    assert!(status.success(), "{status}:\n{output}");
}

/// A pk3 of one file, which inflates to [`BOMB_MIB`] of zeros whatever size is stated.
fn bomb(name: &str, stated_size: u32) -> Vec<u8> {
    const LAST_BLOCK: [u8; 2] = [3, 0];
    let (zeros, mut encoder) = (vec![0; 1 << 20], DeflateEncoder::new(Vec::new(), Compression::best()));
    // A flushed stream ends on a byte's boundary, so it can be repeated.
    encoder.write_all(&zeros).and_then(|()| encoder.flush()).unwrap();
    let packed = [encoder.get_ref().repeat(BOMB_MIB), LAST_BLOCK.into()].concat();
    let (mut part, mut crc) = (Crc::new(), Crc::new());
    part.update(&zeros);
    (0..BOMB_MIB).for_each(|_| crc.combine(&part));

    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    // Version 2.0, no flags, deflated and no date; then the CRC, both sizes and the name's length.
    let fields = words(&[crc.sum(), packed.len() as u32, stated_size, name.len() as u32]);
    let header = [&[20, 0, 0, 0, 8, 0, 0, 0, 0, 0], &fields[..]].concat();
    let entry = [b"PK\x03\x04", &header[..], name.as_bytes(), &packed].concat();
    let index = [b"PK\x01\x02\x14\0", &header[..], &[0; 14], name.as_bytes()].concat();
    let end = [b"PK\x05\x06\0\0\0\0\x01\0\x01\0", &words(&[index.len() as u32, entry.len() as u32])[..], &[0; 2]];
    [entry, index, end.concat()].concat()
}

#[test]
fn a_pk3_that_inflates_hugely() {
    let uses = [("maps/bomb.bsp", "map bomb", 256), ("bomb.cfg", "exec bomb", 8), ("bomb.wasm", "swap bomb.wasm", 64)];
    for (name, command, limit_mib) in uses {
        let too_large = format!("bomb.pk3: it has {} bytes, and the limit is {}", BOMB_MIB << 20, limit_mib << 20);
        let too_small = "bomb.pk3: it unpacks to more than its stated size";
        for (stated_size, refusal) in [(BOMB_MIB << 20, &*too_large), (1 << 20, too_small)] {
            assert_refused(&[("bomb.pk3", &bomb(name, stated_size as u32))], &[(command, refusal)]);
        }
    }
}

#[test]
fn a_map_whose_nodes_form_a_cycle() {
    let mut lumps = (*Bsp::parse(&ARENA).unwrap()).clone();
    let below_the_root = lumps.nodes[0].children.into_iter().find_map(|child| usize::try_from(child).ok()).unwrap();
    lumps.nodes[below_the_root].children = [0; 2];
    assert_refused(&[("maps/loop.bsp", &lumps.to_bytes())], &[("map loop", "loop.bsp: its nodes form a cycle")]);
}

#[test]
fn a_cfg_that_runs_itself() {
    let long = format!("exec long\nexec long\n// {}", "x".repeat(1 << 20));
    assert_refused(
        &[("twice.cfg", b"exec twice\nexec twice"), ("long.cfg", long.as_bytes())],
        &[
            ("exec twice", "twice.cfg: commands call each other more than 64 deep"),
            ("exec long", "long.cfg: more than 16384 KiB of commands are waiting"),
        ],
    );
}

/// The compiler's process keeps a cap that is lower than its own, so this does not take its 30 s.
#[test]
fn a_module_that_takes_very_long_to_compile() {
    // The time for a function grows with the square of its loops. Together these take five times the cap, or more.
    let function = format!("(func {})", "(loop (br_if 0 (i32.load (i32.const 0))))".repeat(3000));
    let module = assemble(&function.repeat(150), "(i32.const 0)");
    assert_refused(&[("slow.wasm", &module)], &[("swap slow.wasm", " s of CPU time; ")]);
}
