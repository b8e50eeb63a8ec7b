//! Which entities a player is sent.

use std::mem::offset_of;
use std::time::Duration;

use fragbox_abi::{EntityState, PlayerState, SharedEntity, SvFlags};
use fragbox_mapgen::MapBuilder;
use fragbox_server::Choice;
use fragbox_tests::Sim;

use crate::rogue::puppet::{ENTITIES, On, PLAYERS, Puppet};

const FAR_ENTITY: u32 = 70;
const FAR_X: f32 = 1000.0;

fn address_in(entity: u32, offset: usize) -> String {
    format!("(i32.const {})", ENTITIES as usize + entity as usize * size_of::<SharedEntity>() + offset)
}

#[test]
fn a_second_eye_shows_another_room_to_its_own_player_alone() {
    let origin = offset_of!(SharedEntity, shared.current_origin);
    let place = format!(
        "(f32.store {} (f32.const {FAR_X})) (i32.store {far} (i32.const {FAR_ENTITY}))
        (call $trap_LinkEntity {far}) (call $trap_LinkEntity {own})
        (i32.store (i32.const {second_player}) (i32.const 1))",
        address_in(FAR_ENTITY, origin),
        far = address_in(FAR_ENTITY, 0),
        own = address_in(0, 0),
        second_player = PLAYERS as usize + size_of::<PlayerState>() + offset_of!(PlayerState, client_num),
    );
    let open_eye = format!(
        "(f32.store {} (f32.const {FAR_X})) (i32.store {} (i32.const {}))",
        address_in(0, size_of::<EntityState>() + offset_of!(EntityState, origin2)),
        address_in(0, offset_of!(SharedEntity, shared.sv_flags)),
        SvFlags::SECOND_EYE.bits(),
    );
    let mut map = MapBuilder::new();
    map.room([-128, -128, -128], [128, 128, 128]).room([872, -128, -128], [1128, 128, 128]);
    let mut sim = Sim::configured("", |config| config.game = Choice::Named("game.wasm".into()));
    sim.add_file("game.wasm", &Puppet::default().on(On::Init, &place).on_go(&open_eye).build());
    sim.add_file("maps/apart.bsp", &map.build());
    sim.console("map apart");
    let players = [sim.join("Ann"), sim.join("Bob")];
    let who_sees = |sim: &mut Sim| {
        sim.run(Duration::from_millis(300));
        players.map(|player| sim.players[player].snapshot().entities.iter().any(|it| it.number == FAR_ENTITY as i32))
    };

    assert_eq!(who_sees(&mut sim), [false, false]);
    sim.console("go");
    assert_eq!(who_sees(&mut sim), [true, false]);
}
