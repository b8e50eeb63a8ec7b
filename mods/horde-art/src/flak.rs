//! The flak cannon, which points along x and is held at its origin, and what goes into it and comes out.

use fragbox_artgen::{Art, Mesh, hiss, tone};

const BRASS: u16 = 0xd92;
const IRON: u16 = 0x445;
const EMBER: u16 = 0xf61;
const BORE: [f32; 3] = [0.0, 0.0, 3.0];

pub fn add(art: &mut Art) {
    let mut cannon = Mesh::default();
    cannon.paint(IRON).block([-0.5, 0.0, -1.0], [2.4, 1.8, 5.5]).block([2.0, 0.0, 3.0], [12.0, 4.6, 4.6]);
    cannon.paint(BRASS).tube(BORE, &[(7.0, 2.0), (15.0, 2.2), (20.0, 3.8)]).tag("tag_flash", [20.0, 0.0, 3.0]);
    cannon.glow(EMBER).ring([10.0, 0.0, 3.0], 2.2, 0.8).block([2.0, 0.0, 3.5], [7.0, 4.9, 0.8]);
    art.model("models/horde/flak", &cannon);
    art.icon("icons/horde/flak", &cannon.icon(-65.0));
    art.sound("sound/horde/flak", 0.45, |time| {
        0.7 * hiss(time, 5000.0 - 4000.0 * time) + 0.6 * tone(time, 110.0, -160.0)
    });

    let mut shard = Mesh::default();
    art.model("models/horde/shard", shard.glow(EMBER).tube([0.0; 3], &[(-3.0, 0.2), (0.0, 1.8), (4.0, 0.2)]));

    let mut shells = Mesh::default();
    shells.paint(IRON).block([0.0, 0.0, -5.0], [8.0, 20.0, 4.0]).upright();
    for side in [-6.5, 0.0, 6.5] {
        shells.paint(BRASS).tube([0.0, side, 0.0], &[(-4.0, 2.8), (6.0, 2.8)]);
        shells.glow(EMBER).tube([0.0, side, 0.0], &[(6.0, 2.4), (10.0, 0.5)]);
    }
    art.model("models/horde/shells", &shells);
    art.icon("icons/horde/shells", &shells.icon(20.0));
    art.sound("sound/horde/shells", 0.2, |time| 0.5 * tone(time, if time < 0.08 { 700.0 } else { 1050.0 }, 0.0));
}
