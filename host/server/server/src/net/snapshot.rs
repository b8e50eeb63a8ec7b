//! Writing snapshots, each as a delta against one that its client has acknowledged.
//!
//! An entity's record is encoded once a tic, and spliced in for every client that needs it.

use std::sync::Arc;
use std::time::Duration;

use fragbox_abi::{ClientNum, PlayerState};
use fragbox_machine::{Machine, Scene};
use fragbox_protocol::entity::{self, Baselines};
use fragbox_protocol::{BitPool, BitRun, BitWriter, MAX_DELTA_DISTANCE, ServerWriter, SnapshotFlags, SnapshotHeader};
use fragbox_world::EntitySet;

use super::connection::{Connection, Stage};
use super::download::Download;
use super::{Network, remote};
use crate::level::LoadedLevel;

/// What a client was sent, for later snapshots to be coded against.
pub struct SentSnapshot {
    scene: Arc<Scene>,
    seen: EntitySet,
    player: PlayerState,
}

/// The records of this tic's entities against one earlier scene, or one set of baselines.
struct Records {
    /// The address of what they are coded against. That is a safe key, as no scene or baselines are made during a send.
    against: usize,
    /// By an entity's place in [`Scene::states`]. `None` until some client needs it.
    by_place: Vec<Option<BitRun>>,
    /// Those that need no record, against a scene.
    unchanged: EntitySet,
}

#[derive(Default)]
pub struct SharedDeltas {
    pool: BitPool,
    tables: Vec<Records>,
    in_use: usize,
}

impl SharedDeltas {
    pub fn clear(&mut self) {
        self.pool.clear();
        self.in_use = 0;
    }

    /// The index of the table for what is `against`, which is started if this tic has none.
    fn table_for<T>(&mut self, against: &T, scene: &Scene, unchanged: impl FnOnce() -> EntitySet) -> usize {
        let against = std::ptr::from_ref(against).addr();
        self.tables[..self.in_use].iter().position(|table| table.against == against).unwrap_or_else(|| {
            if self.in_use == self.tables.len() {
                self.tables.push(Records { against, by_place: Vec::new(), unchanged: EntitySet::default() });
            }
            let table = &mut self.tables[self.in_use];
            table.against = against;
            table.unchanged = unchanged();
            table.by_place.clear();
            table.by_place.resize(scene.states().len(), None);
            self.in_use += 1;
            self.in_use - 1
        })
    }

    /// Delta-codes a snapshot's entities: those that have left, those that have changed since `old`, and those that are
    /// new, against their baselines. One that is as it was costs nothing.
    #[doc(alias = "SV_EmitPacketEntities")]
    fn write(
        &mut self,
        out: &mut BitWriter,
        old: Option<&SentSnapshot>,
        baselines: &Baselines,
        scene: &Scene,
        seen: &EntitySet,
    ) {
        let arrivals = self.table_for(baselines, scene, EntitySet::default);
        let changes = old.map(|old| (self.table_for(&*old.scene, scene, || scene.unchanged_since(&old.scene)), old));
        // Those that have left, arrived or changed: all that the client had or now sees, but for what is the same in both.
        let needs_record = changes.map_or(seen.clone(), |(table, old)| {
            let sets = [&old.seen, seen, &self.tables[table].unchanged];
            EntitySet::combined(sets, |[had, has, unchanged]| (had | has) & !(had & has & unchanged))
        });
        for number in needs_record.iter() {
            if !seen.contains(number) {
                entity::write_removal(out, number.raw());
                continue;
            }
            let place = scene.place(number);
            let known = changes.filter(|(_, old)| old.seen.contains(number));
            let encode = |bits: &mut BitWriter| match (known, &scene.states()[place]) {
                (Some((_, old)), state) => {
                    entity::write_change(bits, &old.scene.states()[old.scene.place(number)], state)
                }
                (None, state) => entity::write_arrival(bits, baselines.get(number.raw()), state),
            };
            let record = &mut self.tables[known.map_or(arrivals, |(table, _)| table)].by_place[place];
            let run = *record.get_or_insert_with(|| self.pool.record(encode));
            out.splice(&self.pool, run);
        }
    }
}

impl Connection {
    /// The snapshot that the next may be coded against, and how many messages back it lies.
    fn delta_base(&self) -> Option<(u8, &SentSnapshot)> {
        if self.stage != Stage::Active {
            return None;
        }
        let sequence = self.reference?;
        let distance =
            u8::try_from(self.channel.next_sequence() - sequence).ok().filter(|&it| it <= MAX_DELTA_DISTANCE)?;
        Some((distance, self.sent(sequence)?.snapshot.as_ref()?))
    }
}

impl Network {
    /// Queues a client's ordinary message. Until it has loaded the map that holds no snapshot, and only
    /// gives it something to acknowledge.
    #[doc(alias = "SV_SendClientSnapshot", alias = "SV_WriteSnapshotToClient")]
    pub(super) fn send_message(
        &mut self,
        client: ClientNum,
        scene: &Arc<Scene>,
        machine: &mut Machine,
        level: &LoadedLevel,
        now: Duration,
    ) {
        let Some(connection) = remote(&mut self.peers[client.index()]) else { return };
        if connection.stage == Stage::Active {
            connection.reliable.promote(&machine.state().configstrings, now);
        }
        let mut message = ServerWriter::new(&mut self.message, connection.last_command.0);
        // No message is ever sent again, so each repeats the commands that have not been acknowledged.
        for (number, text) in connection.reliable.unacknowledged() {
            message.command(number, text);
        }
        let mut sent = None;
        if let Some(Download::Refused(reason)) = &connection.download {
            message.download_refusal(reason);
        } else if matches!(connection.stage, Stage::Active | Stage::Zombie) {
            // A dropped client runs its `disconnect` command only on reaching a snapshot, so it gets them too.
            let player = machine.player(client);
            let Some(mut view) = machine.view(scene, &player) else { return };
            if connection.stage == Stage::Zombie {
                view.seen = EntitySet::default();
            }
            let mut flags = level.snapshot_flags();
            flags.set(SnapshotFlags::RATE_DELAYED, std::mem::take(&mut connection.was_rate_delayed));
            connection.last_server_time = level.time.max(connection.last_server_time.saturating_add(1));
            let (distance, old) = connection.delta_base().unzip();
            let header =
                SnapshotHeader { server_time: connection.last_server_time, distance: distance.unwrap_or(0), flags };
            let start = message.mark();
            loop {
                let entities =
                    |bits: &mut BitWriter| self.deltas.write(bits, old, &connection.baselines, scene, &view.seen);
                message.snapshot(header, view.area_mask.as_bytes(), old.map(|old| &old.player), &player, entities);
                if message.fits() || view.seen.is_empty() {
                    break;
                }
                // What is left out now arrives with a later snapshot.
                message.rewind(start);
                view.seen = view.seen.iter().take(view.seen.len() / 2).collect();
            }
            sent = Some(SentSnapshot { scene: scene.clone(), seen: view.seen, player });
        }
        if let Ok(payload) = message.finish() {
            connection.send(payload, sent, now);
        }
    }
}
