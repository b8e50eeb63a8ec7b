//! Sessions recorded against ioq3ded: each line of a file is a datagram, or the meaning of the one before.

use std::collections::HashMap;

use bstr::ByteSlice;
use fragbox_abi::{EntityState, PlayerState, UserCmd};
use fragbox_protocol::entity::{self, Baselines};
use fragbox_protocol::usercmd::Key;
use fragbox_protocol::*;
use serde_json::{Value, json};

#[test]
fn connect_from_the_stock_client() {
    let datagram = include_bytes!("../vectors/connect.bin");
    let words = oob::words(datagram).unwrap();
    assert_eq!(words.line(), include_str!("../vectors/connect.txt"));
    assert_same_but_for_the_last_byte(&oob::connect(words.word(1)), datagram);
}

#[test]
fn session_in_the_new_framing() {
    replay(include_str!("../vectors/session-71.jsonl"), Framing::New);
}

#[test]
fn session_in_the_old_framing() {
    replay(include_str!("../vectors/session-oa-legacy.jsonl"), Framing::Old);
}

/// The spare bits of a last byte are arbitrary.
fn assert_same_but_for_the_last_byte(ours: &[u8], theirs: &[u8]) {
    assert_eq!(ours.len(), theirs.len());
    assert_eq!(ours[..ours.len() - 1], theirs[..theirs.len() - 1]);
}

/// Both ends of a session, each reading what the other sent and rebuilding it from what it read.
struct Session {
    server: Channel,
    client: Channel,
    server_commands: HashMap<i32, Vec<u8>>,
    client_commands: HashMap<i32, Vec<u8>>,
    feed: i32,
    baselines: Baselines,
    snapshots: HashMap<i32, Snapshot>,
    message: i32,
}

impl History for Session {
    fn baselines(&self) -> &Baselines {
        &self.baselines
    }

    fn snapshot(&self, distance: u8) -> Option<&Snapshot> {
        self.snapshots.get(&(self.message - i32::from(distance)))
    }
}

type Lines = std::vec::IntoIter<Value>;

fn text_of(commands: &HashMap<i32, Vec<u8>>, number: i32) -> &[u8] {
    commands.get(&number).map_or(&[], Vec::as_slice)
}

fn datagram_of(line: &Value) -> Vec<u8> {
    let hex = line["hex"].as_str().unwrap();
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}

fn replay(recording: &str, framing: Framing) {
    let mut lines =
        recording.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>().into_iter();
    let mut challenge = 0;
    for _ in 0..4 {
        let words = oob::words(&datagram_of(&lines.next().unwrap())).unwrap();
        assert_eq!(lines.next().unwrap()["oob"], words.line().to_str().unwrap());
        challenge = words.number(1);
    }
    let mut session = Session {
        server: Channel::server(framing, challenge),
        client: Channel::client(framing, challenge, 20000),
        server_commands: HashMap::new(),
        client_commands: HashMap::new(),
        feed: 0,
        baselines: Baselines::default(),
        snapshots: HashMap::new(),
        message: 0,
    };
    let mut fragments = Vec::new();
    while let Some(line) = lines.next() {
        if line["from"] == "client" {
            session.client_datagram(&datagram_of(&line), &lines.next().unwrap());
        } else {
            fragments.push(datagram_of(&line));
            session.server_datagram(&mut fragments, &mut lines);
        }
    }
    assert!(session.snapshots.len() > 25);
}

fn assert_sends(channel: &mut Channel, recorded: &[Vec<u8>]) {
    let mut ours = Vec::new();
    while channel.poll_datagram(&mut ours) {}
    assert_same_but_for_the_last_byte(&ours, &recorded.concat());
}

impl Session {
    fn client_datagram(&mut self, datagram: &[u8], meaning: &Value) {
        let received = self.server.receive(datagram, |number| text_of(&self.server_commands, number)).unwrap().unwrap();
        let mut reader = ClientReader::new(received.payload).unwrap();
        let header = reader.header();
        let key_text = text_of(&self.server_commands, header.command_ack);
        let key = Key::new(self.feed, header.message_ack, key_text);
        let mut buffer = BitWriter::default();
        let mut writer = ClientWriter::new(&mut buffer, header);
        let mut commands = Vec::new();
        let mut move_op = 0;
        let mut moves = Vec::new();
        while let Some(op) = reader.next_op(key).unwrap() {
            match op {
                ClientOp::Command(number, text) => {
                    writer.command(number, &text);
                    commands.push(json!([number, text.to_str().unwrap()]));
                    self.client_commands.insert(number, text.into());
                }
                ClientOp::Move { delta, usercmds } => {
                    writer.usercmds(delta, key, usercmds);
                    move_op = if delta { 2 } else { 3 };
                    moves = usercmds.iter().map(usercmd_json).collect();
                }
            }
        }
        let read = json!({
            "clientMessage": received.sequence, "serverId": header.server_id, "messageAck": header.message_ack,
            "commandAck": header.command_ack, "commands": commands, "moveOp": move_op, "usercmds": moves,
        });
        assert_eq!(&read, meaning);
        self.client.send(writer.finish().unwrap(), key_text);
        assert_sends(&mut self.client, &[datagram.to_vec()]);
    }

    fn server_datagram(&mut self, fragments: &mut Vec<Vec<u8>>, lines: &mut Lines) {
        let received = self.client.receive(fragments.last().unwrap(), |number| text_of(&self.client_commands, number));
        let Some(Received { sequence, payload }) = received.unwrap() else { return };
        let payload = payload.to_vec();
        self.message = sequence;
        let mut reader = ServerReader::new(&payload).unwrap();
        assert_eq!(lines.next().unwrap(), json!({"serverMessage": sequence, "commandAck": reader.command_ack()}));
        let mut buffer = BitWriter::default();
        let mut writer = ServerWriter::new(&mut buffer, reader.command_ack());
        while let Some(op) = reader.next_op(self).unwrap() {
            self.server_op(op, &lines.next().unwrap(), &mut writer);
        }
        self.server.send(writer.finish().unwrap(), text_of(&self.client_commands, reader.command_ack()));
        assert_sends(&mut self.server, &std::mem::take(fragments));
    }

    fn server_op(&mut self, op: ServerOp, meaning: &Value, writer: &mut ServerWriter) {
        match op {
            ServerOp::Command(number, text) => {
                assert_eq!(meaning, &json!({"op": "command", "number": number, "text": text.to_str().unwrap()}));
                writer.command(number, &text);
                self.server_commands.insert(number, text.into());
            }
            ServerOp::Gamestate(gamestate) => {
                let Gamestate { newest_command, configstrings, baselines, client, checksum_feed } = *gamestate;
                for (index, text) in configstrings.iter().enumerate() {
                    assert_eq!(text, meaning["configstrings"][index.to_string()].as_str().unwrap_or(""));
                }
                assert_eq!(baselines.iter().count(), meaning["baselines"].as_object().unwrap().len());
                for state in baselines.iter() {
                    check_entity(state, &meaning["baselines"]);
                }
                writer.gamestate(newest_command, &configstrings, &baselines, client, checksum_feed);
                self.baselines = baselines;
                self.feed = checksum_feed;
            }
            ServerOp::Snapshot(snapshot) => {
                let Snapshot { header, area_mask, player, entities } = &*snapshot;
                assert_eq!(meaning["serverTime"], header.server_time);
                assert_eq!(meaning["present"], json!(entities.iter().map(|state| state.number).collect::<Vec<_>>()));
                check_player(player, &meaning["player"]);
                for state in entities.iter() {
                    check_entity(state, &meaning["changed"]);
                }
                let reference = self.snapshot(header.distance);
                writer.snapshot(*header, area_mask, reference.map(|old| &old.player), player, |bits| {
                    let old = reference.map_or(&[][..], |old| &old.entities);
                    entity::write_list(bits, old, entities, &self.baselines);
                });
                self.snapshots.insert(self.message, *snapshot);
            }
            other => panic!("the recordings hold no {other:?}"),
        }
    }
}

fn usercmd_json(cmd: &UserCmd) -> Value {
    let UserCmd { server_time, angles, buttons, weapon, forward, right, up } = cmd;
    json!({"serverTime": server_time, "angles": angles, "move": [forward, right, up], "buttons": buttons, "weapon": weapon})
}

/// Checks every field by the name that the recording gives it, so that no two can be crossed in a table.
macro_rules! check_fields {
    ($state:ident, $recorded:ident; $($name:literal $($path:ident).+),*; $($vector:literal $($vector_path:ident).+),*) => {
        $(assert_eq!($recorded[$name].as_i64().unwrap_or(0) as i32, $state.$($path).+, $name);)*
        $(for (element, value) in $state.$($vector_path).+.as_ref().iter().enumerate() {
            let recorded = $recorded[format!("{}[{element}]", $vector)].as_f64().unwrap_or(0.0);
            assert_eq!(recorded as f32, *value as f32, $vector);
        })*
    };
}

fn check_entity(state: &EntityState, by_number: &Value) {
    let Some(recorded) = by_number.get(state.number.to_string()) else { return };
    check_fields!(state, recorded;
        "eType" kind, "eFlags" flags, "pos.trType" pos.kind, "pos.trTime" pos.time, "pos.trDuration" pos.duration,
        "apos.trType" apos.kind, "apos.trTime" apos.time, "apos.trDuration" apos.duration, "time" time, "time2" time2,
        "otherEntityNum" other_entity, "otherEntityNum2" other_entity2, "groundEntityNum" ground_entity,
        "constantLight" constant_light, "loopSound" loop_sound, "modelindex" model_index, "modelindex2" model_index2,
        "clientNum" client_num, "frame" frame, "solid" solid, "event" event, "eventParm" event_parm,
        "powerups" powerups, "weapon" weapon, "legsAnim" legs_anim, "torsoAnim" torso_anim, "generic1" generic1;
        "pos.trBase" pos.base, "pos.trDelta" pos.delta, "apos.trBase" apos.base, "apos.trDelta" apos.delta,
        "origin" origin, "origin2" origin2, "angles" angles, "angles2" angles2
    );
}

fn check_player(state: &PlayerState, recorded: &Value) {
    check_fields!(state, recorded;
        "commandTime" command_time, "pm_type" pm_type, "bobCycle" bob_cycle, "pm_flags" pm_flags, "pm_time" pm_time,
        "weaponTime" weapon_time, "gravity" gravity, "speed" speed, "groundEntityNum" ground_entity,
        "legsTimer" legs_timer, "legsAnim" legs_anim, "torsoTimer" torso_timer, "torsoAnim" torso_anim,
        "movementDir" movement_dir, "eFlags" flags, "eventSequence" event_sequence, "externalEvent" external_event,
        "externalEventParm" external_event_parm, "clientNum" client_num, "weapon" weapon, "weaponstate" weapon_state,
        "viewheight" view_height, "damageEvent" damage_event, "damageYaw" damage_yaw, "damagePitch" damage_pitch,
        "damageCount" damage_count, "generic1" generic1, "loopSound" loop_sound, "jumppad_ent" jump_pad_entity;
        "origin" origin, "velocity" velocity, "viewangles" view_angles, "grapplePoint" grapple_point,
        "delta_angles" delta_angles, "events" events, "eventParms" event_parms
    );
    let arrays = [state.stats, state.persistent, state.ammo, state.powerups];
    for (name, values) in ["stats", "persistant", "ammo", "powerups"].into_iter().zip(arrays) {
        assert_eq!(recorded[name], json!(values));
    }
}
