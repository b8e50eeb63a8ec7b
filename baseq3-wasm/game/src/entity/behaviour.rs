//! What each kind of entity does in a frame, when its time comes, when touched and when set off.

use fragbox_guest::MAX_CLIENTS;

use crate::prelude::*;
use crate::{map, team_arena};

/// A map whose entities set each other off in a ring is cut short here.
const MAX_CHAIN: u32 = 12;
/// So is a ring that branches, which would otherwise grow as a power of its length.
const MAX_CHAIN_SIZE: u32 = 1024;

impl Game {
    pub(crate) fn run_entities(&mut self) {
        self.guide_monsters();
        for client in self.clients.in_game() {
            self.update_slots(client);
            self.give_turn(client.entity());
        }
        // Those that are spawned on the way get their turn too.
        for number in (MAX_CLIENTS as i32..).map_while(EntityNum::new) {
            if number.index() >= self.entities.opened() {
                break;
            }
            self.give_turn(number);
        }
    }

    #[inline]
    fn give_turn(&mut self, number: EntityNum) {
        self.expire_event(number);
        self.run_entity(number);
        let now = self.time;
        if self.entities[number].think_at.take_if(|&mut due| due <= now).is_some() {
            self.think(number);
        }
    }

    fn run_entity(&mut self, number: EntityNum) {
        match self.entities[number].kind {
            Kind::Player => self.run_synchronous_input(number),
            Kind::Item(_) | Kind::Corpse(_) => self.fall(number),
            Kind::Missile(missile) => {
                self.with_cause(self.entities[number].cause, |game| game.run_missile(number, missile))
            }
            Kind::Hook(hook) => self.run_hook(number, hook),
            Kind::Map(_) => map::run(self, number),
            Kind::TeamArena(_) => team_arena::run(self, number),
            Kind::Custom(_) => self.run_custom(number),
            _ => {}
        }
    }

    #[doc(alias = "G_RunThink")]
    fn think(&mut self, number: EntityNum) {
        match self.entities[number].kind {
            Kind::Item(item) => self.item_think(number, item),
            Kind::Missile(missile) => self.explode_in_flight(number, missile),
            Kind::Hook(hook) => self.release_hook(hook.owner),
            Kind::Corpse(_) => self.sink_corpse(number),
            Kind::Figure(figure) => self.animate_figure(number, figure),
            Kind::Map(_) => map::think(self, number),
            Kind::TeamArena(_) => team_arena::think(self, number),
            Kind::Custom(_) => self.tell_maker(number, |running, game, entity| running.entity_think(game, entity)),
            _ => {}
        }
    }

    /// A player or a spectator is inside a trigger, or has run into something solid.
    pub(crate) fn touch(&mut self, number: EntityNum, client: ClientNum) {
        match self.entities[number].kind {
            Kind::Map(_) => map::touch(self, number, client),
            _ if self.is_out(client) => {}
            Kind::Item(_) => self.touch_item(number, client),
            Kind::TeamArena(_) => team_arena::touch(self, number, client),
            Kind::Custom(_) if self.is_alive(client) => self.touch_custom(number, client),
            _ => {}
        }
    }

    fn touch_custom(&mut self, number: EntityNum, client: ClientNum) {
        if !self.touch_weapon_prize(number, client) {
            self.tell_maker(number, move |running, game, entity| running.entity_touched(game, entity, client));
        }
    }

    /// Sets an entity off, as a button does a door. `activator` is the entity that began it all, usually a player.
    pub fn activate(&mut self, number: EntityNum, activator: EntityNum) {
        match self.entities[number].kind {
            Kind::Item(_) => self.respawn_item(number),
            Kind::Map(_) => map::activate(self, number, activator),
            Kind::Custom(_) => {
                self.tell_maker(number, move |running, game, entity| running.entity_used(game, entity, activator));
            }
            _ => {}
        }
    }

    /// Sets off all that an entity targets.
    #[doc(alias = "G_UseTargets")]
    pub fn activate_targets(&mut self, number: EntityNum, activator: EntityNum) {
        if let Some(remap) = self.entities[number].shader_remap.clone() {
            self.remap_shader(&remap.0, &remap.1);
        }
        if !self.entities[number].target.is_empty() {
            self.activate_each(
                self.entities.targets_of(number).into_iter().filter(|&target| target != number),
                activator,
            );
        }
    }

    /// Sets entities off as one link in a chain of them.
    pub(crate) fn activate_each(&mut self, targets: impl IntoIterator<Item = EntityNum>, activator: EntityNum) {
        if self.entities.chain_length == 0 {
            self.entities.chain_size = 0;
        }
        self.entities.chain_length += 1;
        for target in targets {
            if self.entities.chain_length > MAX_CHAIN || self.entities.chain_size >= MAX_CHAIN_SIZE {
                break;
            }
            self.entities.chain_size += 1;
            self.activate(target, activator);
        }
        self.entities.chain_length -= 1;
    }

    /// One of an entity's targets, at random.
    #[doc(alias = "G_PickTarget")]
    pub fn pick_target(&mut self, number: EntityNum) -> Option<EntityNum> {
        self.rng.pick(&self.entities.targets_of(number)).copied()
    }
}
