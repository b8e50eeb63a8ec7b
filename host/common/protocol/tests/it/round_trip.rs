//! What is written is read back, and no bytes at all can cause a panic.

use fragbox_abi::{EntityState, PlayerState, UserCmd};
use fragbox_protocol::entity::{self, Baselines};
use fragbox_protocol::usercmd::Key;
use fragbox_protocol::*;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;

#[derive(Default)]
struct Known(Baselines, Option<Snapshot>);

impl History for Known {
    fn baselines(&self) -> &Baselines {
        &self.0
    }

    fn snapshot(&self, _: u8) -> Option<&Snapshot> {
        self.1.as_ref()
    }
}

fn ops(known: &Known, write: impl FnOnce(&mut ServerWriter)) -> Vec<ServerOp> {
    let mut buffer = BitWriter::default();
    let mut writer = ServerWriter::new(&mut buffer, 0);
    write(&mut writer);
    let mut reader = ServerReader::new(writer.finish().unwrap()).unwrap();
    std::iter::from_fn(|| reader.next_op(known).unwrap()).collect()
}

/// Sends a snapshot against what is known, and gives what arrives.
fn deliver(known: &Known, player: &PlayerState, entities: &[EntityState]) -> Snapshot {
    let old = known.1.as_ref();
    let header = SnapshotHeader { distance: old.is_some().into(), ..SnapshotHeader::default() };
    let mut ops = ops(known, |writer| {
        writer.snapshot(header, &[], old.map(|old| &old.player), player, |bits| {
            entity::write_list(bits, old.into_iter().flat_map(|old| &old.entities), entities, &known.0);
        });
    });
    let Some(ServerOp::Snapshot(snapshot)) = ops.pop() else { panic!("no snapshot") };
    *snapshot
}

/// Words that are often equal, and that stand on the edges of the short form of a float.
fn words<T: bytemuck::Pod + std::fmt::Debug>() -> impl Strategy<Value = T> {
    let floats = prop::sample::select(&[-4097f32, -4096.0, 4095.0, 4096.0, 0.5, f32::NAN, f32::INFINITY][..]);
    let word = prop_oneof![6 => Just(0), 1 => 0..3u32, 1 => any::<u32>(), 1 => floats.prop_map(f32::to_bits)];
    vec(word, size_of::<T>() / 4).prop_map(|words| bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words)))
}

fn entities() -> impl Strategy<Value = Vec<EntityState>> {
    btree_map(prop_oneof![0..12, 1020..1023], words::<EntityState>(), 0..10)
        .prop_map(|states| states.into_iter().map(|(number, state)| EntityState { number, ..state }).collect())
}

fn usercmds() -> impl Strategy<Value = Vec<UserCmd>> {
    let one = (0..600, any::<[u16; 4]>(), any::<u8>(), [-127..=127i8, -1..=1, -1..=1]);
    let one = one.prop_map(|(server_time, [pitch, yaw, roll, buttons], weapon, [forward, right, up])| {
        let angles = [pitch, yaw, roll].map(i32::from);
        UserCmd { server_time, angles, buttons: buttons.into(), weapon, forward, right, up }
    });
    vec(one, 1..=MAX_USERCMDS)
}

fn written(values: &[(u32, u32)], out: &mut BitWriter) {
    for &(value, width) in values.iter() {
        out.write(value, width);
    }
}

fn values() -> impl Strategy<Value = Vec<(u32, u32)>> {
    vec((any::<u32>(), 1..=32u32), 0..40)
}

proptest! {
    #[test]
    fn values_of_every_width(values in values()) {
        let mut writer = BitWriter::default();
        written(&values, &mut writer);
        let mut reader = BitReader::new(writer.finish());
        for (value, width) in values {
            prop_assert_eq!(reader.read(width), Ok(value & (u32::MAX >> (32 - width))));
        }
        prop_assert_eq!(reader.read(32), Err(Malformed::Truncated));
    }

    #[test]
    fn splicing_and_taking_back_equal_plain_writing(runs in vec(values(), 0..6), taken_back in values()) {
        let mut plain = BitWriter::default();
let mut spliced = BitWriter::default();
let mut pool = BitPool::default();
        let recorded: Vec<BitRun> = runs.iter().map(|run| pool.record(|out| written(run, out))).collect();
        for (run, recorded) in runs.iter().zip(recorded) {
            written(run, &mut plain);
            spliced.splice(&pool, recorded);
            written(&taken_back, &mut spliced);
            spliced.truncate(plain.bit_len());
        }
        prop_assert_eq!(plain.finish(), spliced.finish());
    }

    #[test]
    fn a_delta_gives_what_a_full_snapshot_does(
        players in [words::<PlayerState>(), words()],
        [baselines, old, new] in [entities(), entities(), entities()],
    ) {
        let full = |player, entities| deliver(&Known::default(), player, entities);
        let baselines = full(&players[0], &baselines).entities.into_iter().collect();
        let delta = deliver(&Known(baselines, Some(full(&players[0], &old))), &players[1], &new);
        let expected = full(&players[1], &new);
        prop_assert_eq!(bytemuck::bytes_of(&delta.player), bytemuck::bytes_of(&expected.player));
        prop_assert_eq!(bytemuck::cast_slice::<_, u32>(&delta.entities), bytemuck::cast_slice::<_, u32>(&expected.entities));
        for (sent, got) in new.iter().zip(&delta.entities) {
            prop_assert_eq!((sent.number, sent.flags & 0x7FFFF, sent.time), (got.number, got.flags, got.time));
            prop_assert!(sent.origin.x == got.origin.x || sent.origin.x.to_bits() == got.origin.x.to_bits());
        }
        prop_assert_eq!(delta.player.view_height, i32::from(players[1].view_height as i8));
    }

    #[test]
    fn a_clients_message(usercmds in usercmds(), delta: bool, [server_id, message_ack, command_ack, feed]: [i32; 4]) {
        let header = ClientHeader { server_id, message_ack, command_ack };
        let key = Key::new(feed, message_ack, b"cs 1");
        let mut buffer = BitWriter::default();
        let mut writer = ClientWriter::new(&mut buffer, header);
        writer.command(7, b"say 100%\xFF");
        writer.usercmds(delta, key, &usercmds);
        let mut reader = ClientReader::new(writer.finish().unwrap()).unwrap();
        prop_assert_eq!(reader.header(), header);
        prop_assert_eq!(reader.next_op(key), Ok(Some(ClientOp::Command(7, "say 100..".into()))));
        prop_assert_eq!(reader.next_op(key), Ok(Some(ClientOp::Move { delta, usercmds: &usercmds })));
        prop_assert_eq!(reader.next_op(key), Ok(None));
    }

    #[test]
    fn any_userinfo_survives_connect(userinfo in prop_oneof!["[ !#$&-~]{0,1000}", "[ab]{0,1000}"]) {
        let words = oob::words(&oob::connect(&userinfo)).unwrap();
        prop_assert_eq!(words.word(1), &userinfo);
    }

    #[test]
    fn noise_never_panics(op in 0..12u8, noise in vec(prop_oneof![0..12u8, any::<u8>()], 0..600), coded: bool) {
        // Noise alone would rarely get past the first operation.
        let payload = |longs| {
            let mut bits = BitWriter::default();
            for _ in 0..longs {
bits.long(0);
}
            bits.byte(op);
            bits.bytes(if coded { &noise } else { &[] });
            [bits.finish(), &noise].concat()
        };
        let (from_server, from_client) = (payload(1), payload(3));
        let mut reader = ServerReader::new(&from_server).unwrap();
        while let Ok(Some(_)) = reader.next_op(&Known::default()) {}
        let mut reader = ClientReader::new(&from_client).unwrap();
        while let Ok(Some(_)) = reader.next_op(Key::new(1, 2, &noise)) {}
        oob::words(&oob::datagram([b"connect \x02", &noise[..]].concat()));
        oob::words(&oob::datagram(&noise));
        for framing in [Framing::Old, Framing::New] {
            _ = Channel::server(framing, 0).receive(&noise, |_| &noise);
            _ = Channel::client(framing, 0, 0).receive(&noise, |_| &noise);
        }
    }
}

#[test]
fn download_blocks_and_refusals() {
    let ops = ops(&Known::default(), |writer| {
        writer.download_block(0, 5, b"abcde");
        writer.download_block(1, 5, b"");
        writer.download_refusal(b"no");
    });
    let block = |number, file_size, data: &[u8]| Download::Block { number, file_size, data: data.to_vec() };
    let expected = [block(0, Some(5), b"abcde"), block(1, None, b""), Download::Refused("no".into())];
    assert_eq!(ops, expected.map(ServerOp::Download));
}

#[test]
fn a_message_that_is_too_long_is_reported_and_can_be_taken_back() {
    let fill = |writer: &mut ServerWriter| (0..30).for_each(|number| writer.command(number, &[b'~'; 1000]));
    let mut buffer = BitWriter::default();
    let mut writer = ServerWriter::new(&mut buffer, 0);
    fill(&mut writer);
    assert!(!writer.fits() && writer.finish().is_err());

    let ops = ops(&Known::default(), |writer| {
        writer.command(1, b"kept");
        let mark = writer.mark();
        fill(writer);
        writer.rewind(mark);
    });
    assert_eq!(ops, [ServerOp::Command(1, "kept".into())]);
}

#[test]
fn entity_numbers_that_cannot_be_sent_are_left_out() {
    let entities = [-1, 5, 1023, 4000].map(|number| EntityState { number, kind: 1, ..EntityState::default() });
    assert_eq!(deliver(&Known::default(), &PlayerState::default(), &entities).entities, [entities[1]]);
}

#[test]
fn a_clients_voice_is_skipped() {
    let mut bits = BitWriter::default();
    bits.bytes(&[0; 12]);
    bits.bytes(&[7, 1, 9, 0, 0, 0, 1, 255, 255, 255, 255, 255, 255, 255, 255, 0, 3, 0, 4, 4, 4]);
    bits.bytes(&[4, 1, 0, 0, 0, b'x', 0, 5]);
    let mut reader = ClientReader::new(bits.finish()).unwrap();
    assert_eq!(reader.next_op(Key::new(0, 0, b"")), Ok(Some(ClientOp::Command(1, "x".into()))));
}
