//! Bots and monsters for baseq3. They need no file made for the map: they find their way by the world's own traces.
//!
//! The game keeps one [`Bots`] in its state, gives it turns to [survey](Bots::survey) the map and to
//! [think](Bots::think), and runs the commands that come out. Nothing here reads a clock or keeps
//! anything that is not saved, so a match goes the same way whether or not it is swapped or replayed.
//!
//! | Part | Job |
//! |---|---|
//! | `nav` | builds, saves and searches the graph |
//! | `plan` | chooses where to go |
//! | `pilot` | gets there |
//! | `fight` | sees, aims and dodges |
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod body;
mod bot;
mod fight;
mod hunter;
mod life;
mod nav;
mod pilot;
mod plan;
mod skill;
mod view;

use std::cell::Cell;

use baseq3_rules::Rng;
use fragbox_abi::{ClientNum, EntityNum, UserCmd};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::body::Body;
use self::bot::Bot;
pub use self::hunter::{Hunter, Instinct, Intent, Quarry};
use self::life::Turn;
use self::nav::Nav;
pub use self::nav::SURVEY_TRACES;
pub use self::nav::layout::{Bounds, Effect, Layout, Mover, Opener, Trigger};
use self::nav::probe::{MoverTops, Probe};
use self::pilot::Course;
use self::plan::Effort;
pub use self::skill::Skill;
pub use self::view::{Arena, ItemSpot, Missile, Scene, Space};

/// All the bots of a match, and what they know of its map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", default)]
pub struct Bots {
    nav: Nav,
    /// By client number.
    bots: Vec<Bot>,
    rng: Rng,
}

/// What a bot wants done.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    /// Run this command, with its time filled in.
    Move(UserCmd),
    /// It has long been in a trap with no way out, and asks to die.
    GiveUp,
}

/// How far the survey has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coverage {
    /// The places that are known.
    pub nodes: usize,
    /// The ways between them.
    pub links: usize,
    /// Whether there is nothing left to explore.
    pub complete: bool,
}

impl Bots {
    /// Starts a new survey. Until the first, bots have only their eyes.
    pub fn set_map(&mut self, layout: Layout, seed: u64) {
        self.nav = Nav::new(layout);
        self.rng = Rng::new(seed);
        for bot in &mut self.bots {
            *bot = Bot::new(bot.client, bot.skill);
        }
    }

    /// What [`Self::set_map`] was last given.
    pub fn layout(&self) -> &Layout {
        &self.nav.layout
    }

    /// How far the survey has come.
    pub fn coverage(&self) -> Coverage {
        let graph = &self.nav.graph;
        Coverage { nodes: graph.node_count(), links: graph.link_count(), complete: self.nav.is_complete() }
    }

    /// Grows the graph by [`SURVEY_TRACES`] traces' worth. These must not see anything that moves.
    pub fn survey(&mut self, space: &dyn Space) {
        self.nav.survey(space);
    }

    /// Takes charge of a client.
    pub fn add(&mut self, client: ClientNum, skill: Skill) {
        self.remove(client);
        self.bots.insert(self.bots.partition_point(|bot| bot.client < client), Bot::new(client, skill));
    }

    /// Lets go of a client, if it is a bot.
    pub fn remove(&mut self, client: ClientNum) {
        self.bots.retain(|bot| bot.client != client);
    }

    /// Whether there are no bots.
    pub fn is_empty(&self) -> bool {
        self.bots.is_empty()
    }

    /// Has each bot that plays decide what to do for the next `millis`.
    pub fn think(&mut self, scene: &Scene, millis: i32) {
        let mut bots = std::mem::take(&mut self.bots);
        for bot in bots.iter_mut().filter(|bot| scene.player(bot.client.entity()).is_none()) {
            *bot = Bot::new(bot.client, bot.skill);
        }
        self.take_turns(scene, millis, &mut bots, |bot| bot.client.entity(), Bot::think);
        self.bots = bots;
    }

    /// The same for monsters, whose minds the game keeps. They use the bots' graph, and add to what is known of it.
    pub fn hunt(&mut self, scene: &Scene, millis: i32, pack: &mut [(EntityNum, Hunter, Instinct)]) {
        self.take_turns(
            scene,
            millis,
            pack,
            |member| member.0,
            |(_, hunter, instinct), turn| hunter.think(turn, instinct),
        );
    }

    fn take_turns<T>(
        &mut self,
        scene: &Scene,
        millis: i32,
        minds: &mut [T],
        entity_of: fn(&T) -> EntityNum,
        think: fn(&mut T, &mut Turn),
    ) {
        let mut effort = Effort::default();
        let mut lessons = Vec::new();
        let traces = Cell::new(0);
        let probe = Probe::new(scene.arena, &self.nav.layout, MoverTops::Traced, &traces);
        // Those who go first may use up the time for planning, so that is not always the same ones.
        let (later, sooner) = minds.split_at_mut(self.rng.below(minds.len()));
        for mind in sooner.iter_mut().chain(later) {
            let entity = entity_of(mind);
            let Some(state) = scene.player(entity) else { continue };
            let body = Body::new(scene, entity, state);
            let course = Course { body: &body, nav: &self.nav, probe: &probe, lessons: &mut lessons };
            think(mind, &mut Turn { course, effort: &mut effort, rng: &mut self.rng, millis });
        }
        for stray in effort.strays {
            self.nav.note_stray(stray);
        }
        for (link, worked) in lessons {
            let link = self.nav.graph.link_mut(link);
            if worked { link.note_success() } else { link.note_failure() }
        }
    }

    /// What each bot decided when it last thought.
    pub fn orders(&self) -> impl Iterator<Item = (ClientNum, Order)> {
        self.bots
            .iter()
            .map(|bot| (bot.client, if bot.is_trapped() { Order::GiveUp } else { Order::Move(bot.command) }))
    }
}

impl Serialize for Bots {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

/// The graph may have been thrown away on the way in, and with it must go the routes through it.
impl<'de> Deserialize<'de> for Bots {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut bots = Self::deserialize(deserializer)?;
        bots.nav.drop_graph_if_unsound();
        for bot in &mut bots.bots {
            bot.forget_what_is_not_in(&bots.nav);
        }
        Ok(bots)
    }
}
