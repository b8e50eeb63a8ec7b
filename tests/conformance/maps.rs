//! Every one of Debian's maps.

use std::time::Duration;

use fragbox_tests::Pilot;

use crate::debian;

#[test]
fn all_85_maps_load_and_run_200_frames() {
    let maps = debian::content().list("maps", ".bsp");
    assert_eq!(maps.len(), 85);
    let mut sim = debian::sim("map oa_dm1; addbot sarge 3");
    let player = sim.join("Tourist");
    sim.players[player].pilot = Pilot::Fighter;
    for map in maps.iter().map(|file| file.trim_end_matches(".bsp")) {
        sim.log.clear();
        sim.console(&format!("map {map}"));
        sim.run_until(&format!("load {map}"), |sim| sim.players[player].is_on(map));
        sim.players[player].events.clear();
        sim.run(Duration::from_millis(200 * 50));
        assert!(sim.players[player].snapshots().count() >= 199 && sim.server.fault_count() == 0, "{map}:\n{}", sim.log);
    }
}
