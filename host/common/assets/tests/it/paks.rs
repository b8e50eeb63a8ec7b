use std::io::ErrorKind;

use bstr::ByteSlice;
use fragbox_assets::{SearchPath, write_pk3};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::{Install, path, pk3, texts};

/// Worked out with zlib's CRC-32 and OpenSSL's MD4, for the texts "one" and "two" in that order.
const CHECKSUM: i32 = -1293212048;
const PURE_CHECKSUM_FOR_MINUS_5: i32 = -344785900;

fn scan_one(pk3: Vec<u8>) -> (Install, SearchPath) {
    let install = Install::new();
    let search = install.put("base/baseq3/pak0.pk3", pk3).scan();
    (install, search)
}

#[test]
fn the_checksum_keeps_the_archives_order_and_leaves_out_empty_files() {
    let (_install, search) = scan_one(pk3(&[("z", "one"), ("empty", ""), ("a", "two")]));
    let pak = search.paks().next().unwrap();
    assert_eq!((pak.checksum(), pak.pure_checksum(-5)), (CHECKSUM, PURE_CHECKSUM_FOR_MINUS_5));
}

#[test]
fn a_repeated_name_counts_twice_and_the_later_wins() {
    let (_install, search) = scan_one(pk3(&[("name1", "one"), ("name2", "two")]).replace("name2", "name1"));
    assert_eq!(texts(&search, "name1"), ["two"]);
    assert_eq!(search.paks().next().unwrap().checksum(), CHECKSUM);
}

#[test]
fn a_name_that_climbs_out_counts_in_the_checksum_alone() {
    let (_install, search) = scan_one(pk3(&[("../evil", "one"), ("good", "two")]));
    assert_eq!(search.list("", ""), ["good", "pak0.pk3"]);
    assert_eq!(search.paks().next().unwrap().checksum(), CHECKSUM);
}

#[test]
fn what_is_no_pk3_is_skipped_with_one_line_each() {
    let install = Install::new();
    let good = pk3(&[("a", "good")]);
    install
        .put("base/baseq3/a.pk3", &good)
        .put("base/baseq3/cut.pk3", &good[..good.len() - 10])
        .put("base/baseq3/empty.pk3", "")
        .put("base/baseq3/folder.pk3/a", "");
    let search = install.scan();
    assert_eq!(texts(&search, "a"), ["good"]);
    assert_eq!(search.skipped().len(), 3);
    for (skipped, name) in search.skipped().iter().zip(["folder.pk3", "empty.pk3", "cut.pk3"]) {
        let line = skipped.to_string();
        assert!(line.contains(name) && !line.contains('\n'), "{line}");
    }
}

#[test]
fn a_file_that_inflates_hugely_is_refused_whatever_size_it_claims() {
    const SIZE: u32 = 0x40_0123;
    let honest = write_pk3([("bomb", vec![0; SIZE as usize].as_slice())]).unwrap();
    let lying = honest.replace(SIZE.to_le_bytes(), 100_u32.to_le_bytes());

    let (_install, search) = scan_one(honest);
    assert_eq!(search.find(&path("bomb")).unwrap().read(1000).unwrap_err().cause.kind(), ErrorKind::FileTooLarge);
    let (_install, search) = scan_one(lying);
    let file = search.find(&path("bomb")).unwrap();
    assert_eq!(file.size(), 100);
    let said = file.read(1000).unwrap_err().to_string();
    assert!(said.starts_with("bomb in ") && said.ends_with(".pk3: it unpacks to more than its stated size"), "{said}");
}

proptest! {
    #[test]
    fn a_damaged_pk3_gives_the_right_bytes_or_an_error_or_a_flaw(damage: [(Index, u8); 3]) {
        let text = "some text that is long enough to be worth packing, packing, packing";
        let mut bytes = pk3(&[("maps/a.bsp", text), ("b", text)]);
        for (place, value) in damage {
            *place.get_mut(&mut bytes) = value;
        }
        let (_install, search) = scan_one(bytes);
        for name in search.list("", "").iter().filter(|name| *name != "pak0.pk3") {
            if let Ok(read) = search.find(&path(name)).unwrap().read(1 << 20) {
                prop_assert!(read == text.as_bytes() || search.paks().all(|pak| pak.flaw().is_some()));
            }
        }
    }
}
