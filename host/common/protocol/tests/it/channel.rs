//! Fragments, order and checksums.

use fragbox_protocol::*;

fn datagrams(channel: &mut Channel, payload: &[u8]) -> Vec<Vec<u8>> {
    channel.send(payload, b"key");
    std::iter::from_fn(|| {
        let mut datagram = Vec::new();
        channel.poll_datagram(&mut datagram).then_some(datagram)
    })
    .collect()
}

fn receive(channel: &mut Channel, datagram: &[u8]) -> Result<Option<Vec<u8>>, Discarded> {
    Ok(channel.receive(datagram, |_| b"key")?.map(|received| received.payload.to_vec()))
}

fn ends(framing: Framing) -> (Channel, Channel) {
    (Channel::client(framing, 99, 7), Channel::server(framing, 99))
}

#[test]
fn messages_of_every_awkward_length_cross_both_ways() {
    for framing in [Framing::Old, Framing::New] {
        let (mut from, mut to) = ends(framing);
        for (length, pieces) in [(20, 1), (1299, 1), (1300, 2), (1301, 2), (2600, 3), (MAX_MESSAGE, 13)] {
            for _ in 0..2 {
                let payload = vec![0xAA; length];
                let datagrams = datagrams(&mut from, &payload);
                let results: Vec<_> = datagrams.iter().map(|datagram| receive(&mut to, datagram).unwrap()).collect();
                assert_eq!(results, [vec![None; pieces - 1], vec![Some(payload)]].concat());
                std::mem::swap(&mut from, &mut to);
            }
        }
    }
}

#[test]
fn what_is_late_forged_incomplete_or_too_long_is_discarded() {
    let (mut client, mut server) = ends(Framing::New);
    let [first, second, third] = [20, 20, 3000].map(|length| datagrams(&mut client, &vec![1; length]));
    assert_eq!(qport_of(&first[0]), Some(7));
    assert_eq!(receive(&mut Channel::server(Framing::New, 98), &second[0]), Err(Discarded::Checksum));
    assert!(receive(&mut server, &second[0]).unwrap().is_some());
    assert_eq!(receive(&mut server, &second[0]), Err(Discarded::Stale));
    assert_eq!(receive(&mut server, &first[0]), Err(Discarded::Stale));
    assert_eq!(receive(&mut server, &third[0][..100]), Err(Discarded::Short));
    assert_eq!(receive(&mut server, &third[0]), Ok(None));
    assert_eq!(receive(&mut server, &third[2]), Err(Discarded::FragmentOrder));

    let last = datagrams(&mut client, &[1; MAX_MESSAGE + 1])
        .iter()
        .map(|piece| receive(&mut server, piece))
        .fold(None, |_, result| result.err());
    assert_eq!(last, Some(Discarded::TooLong));
}
