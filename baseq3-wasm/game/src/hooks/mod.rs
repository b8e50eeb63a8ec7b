//! Where a mod changes the game.

mod dispatch;
mod plugins;
mod roster;
mod timers;

use std::any::{Any, type_name};

pub(crate) use dispatch::Hooks;
use fragbox_guest::state;
pub(crate) use plugins::Plugins;
pub(crate) use roster::{ModId, Roster};
use serde::de::DeserializeOwned;
pub(crate) use timers::Timers;

use crate::prelude::*;

/// Whether something that is about to happen does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    /// It happens, with whatever changes the hook made.
    #[default]
    Allow,
    /// It does not.
    Deny,
}

impl Verdict {
    /// `Allow` if the condition holds.
    pub fn allow_if(condition: bool) -> Self {
        if condition { Self::Allow } else { Self::Deny }
    }
}

/// What ran the match before a swap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Previous {
    /// A module that had this mod, perhaps in another version.
    #[default]
    SameMod,
    /// A module without it.
    OtherMod,
}

/// A change to the game. Every hook does nothing by default, which leaves baseq3 as it is.
///
/// The value is the mod's own state. It starts from `Default` on each level and is saved with the match.
///
/// Mods that share a module are called in the order in which [`export!`](crate::export) lists them. Each sees the
/// changes of those before it, and the first to deny or to take something settles it.
///
/// A hook may call anything on the game, but a mod cannot be entered twice. So it hears of what it causes (`after_*`,
/// `spawned`, `load_out` and so on) when the hook has returned, and only the other mods are asked about it
/// (`before_*`, `score`).
#[allow(unused_variables)]
pub trait Mod: Any {
    /// The name under which its state is saved, and by which a swap knows it: the type's own, in lower case.
    fn name() -> String
    where
        Self: Sized,
    {
        state::short_name(type_name::<Self>())
    }

    /// The version of the mod's state. Raise it when [`migrate`](Self::migrate) must tell the old from the new.
    fn version() -> u32
    where
        Self: Sized,
    {
        0
    }

    /// Makes the mod from what this or another version of it saved. An error refuses the swap.
    ///
    /// By default, fields that have gone are skipped, and new ones take their value from `Default`.
    fn migrate(old: &OldState) -> Result<Self, state::Error>
    where
        Self: Sized + Default + Serialize + DeserializeOwned,
    {
        old.read()
    }

    /// Its cvars, as in `&[&LIVES, &SPEED]`. They are registered ahead of every other hook.
    fn settings(&self) -> &[&dyn AnySetting] {
        &[]
    }

    /// Adds its commands, each by a [usage](crate::guest::command::Usage) from which checks, help and completion come.
    /// Players and the operator may both give one, unless it says otherwise. It hides the game's of the same name.
    ///
    /// ```ignore
    /// commands.add("heal PLAYER [POINTS]", "Gives health.", Self::heal).operator_only();
    /// ```
    fn commands(&self, commands: &mut Commands<Self>)
    where
        Self: Sized,
    {
    }

    /// Changes the rules. It is asked afresh in each frame, so they may follow a cvar, and they go when the mod does.
    fn rules(&self, rules: &mut Rules) {}

    /// The mod begins to run: its level has started, or it has been swapped into a match that was without it.
    ///
    /// This is the place to spawn its entities, set its timers and preload what it needs.
    fn started(&mut self, game: &mut Game) {}

    /// The module has taken over a match in progress. [`started`](Self::started) comes first, if it comes.
    fn swapped_in(&mut self, game: &mut Game, previous: Previous) {}

    /// A level has started, and its map's entities have been spawned. [`started`](Self::started) follows.
    fn level_started(&mut self, game: &mut Game) {}

    /// The level is about to end, and the mod's state with it.
    fn level_ending(&mut self, game: &mut Game) {}

    /// Once a frame, after the entities have moved and before the players' states are sent.
    fn frame(&mut self, game: &mut Game) {}

    /// A timer of this mod's is due; see [`Game::set_timer`].
    fn timer(&mut self, game: &mut Game, name: &str, client: Option<ClientNum>) {}

    /// An endpoint has answered a [request](fragbox_guest::endpoint::Request) of this level's, from any mod of the module.
    fn answered(&mut self, game: &mut Game, answer: &fragbox_guest::endpoint::Answer) {}

    /// A person asks to join the server, and has got past bans and the password. The error refuses them, and is shown.
    fn admit(&mut self, game: &mut Game, userinfo: &Info) -> Result<(), String> {
        Ok(())
    }

    /// A client has entered the game, to play or to watch. Changing teams is entering again.
    fn entered(&mut self, game: &mut Game, client: ClientNum) {}

    /// A client has sent a new name, model or other part of its userinfo.
    fn userinfo_changed(&mut self, game: &mut Game, client: ClientNum) {}

    /// A client has asked for a team, or to watch.
    fn before_team_change(&mut self, game: &mut Game, client: ClientNum, team: Team) -> Verdict {
        Verdict::Allow
    }

    /// A client has left the server. A mod that comes back after a swap hears of those that left meanwhile.
    fn left(&mut self, game: &mut Game, client: ClientNum) {}

    /// Whether a player who is dead, or has just entered, may spawn. One who may not [sits out](Game::sit_out), and is
    /// asked about in each frame.
    fn may_respawn(&self, game: &Game, client: ClientNum) -> Verdict {
        Verdict::Allow
    }

    /// A player is about to spawn at `place`, which the game has chosen.
    fn choose_spawn(&mut self, game: &mut Game, client: ClientNum, place: &mut Placement) {}

    /// A spawning player has been given the usual weapons and health, and will raise the best weapon.
    fn load_out(&mut self, game: &mut Game, client: ClientNum) {}

    /// A player has spawned and stands in the world.
    fn spawned(&mut self, game: &mut Game, client: ClientNum) {}

    /// A step of input has come from a person or a bot. A client does not predict what is changed here.
    fn before_input(&mut self, game: &mut Game, client: ClientNum, input: &mut UserCmd) {}

    /// A living player is about to move by one step of input. Its `speed`, `gravity` and move type have just been
    /// set to the usual; clients predict with what is made of them here.
    fn before_move(&mut self, game: &mut Game, client: ClientNum) {}

    /// Changes how one client moves: its physics, what stops it, or the [hooks](movement::MoveHooks) in each step.
    ///
    /// Only a cgame whose `movement` does the same predicts it. [`Rules::physics`] needs no such help.
    fn movement(&self, game: &Game, client: ClientNum, settings: &mut movement::Settings) {}

    /// A player has moved, fired and touched things, and lives. [`Game::just_pressed`] tells of its buttons.
    fn after_move(&mut self, game: &mut Game, client: ClientNum) {}

    /// A player has used a holdable, which has had its effect.
    fn holdable_used(&mut self, game: &mut Game, client: ClientNum, holdable: Holdable) {}

    /// A kamikaze goes off: its bearer has used it, or has died with it.
    fn kamikaze_exploded(&mut self, game: &mut Game, bearer: Option<ClientNum>, origin: Vec3) {}

    /// What lies where the map or a dying player puts `item`; `None` for nothing.
    ///
    /// It is asked again for every item after a swap, and on [`Game::review_items`]. Flags and skulls are not asked
    /// about.
    fn item(&self, game: &Game, item: Item) -> Option<Item> {
        Some(item)
    }

    /// A player is about to take an item. The client has predicted that it will.
    fn before_pickup(&mut self, game: &mut Game, client: ClientNum, item: Item) -> Verdict {
        Verdict::Allow
    }

    /// A player is taking an item, and has not been given it yet. Changes its quantity, limit and respawn delay.
    /// Its entity is hidden and timed afterwards, so change that only in [`item_taken`](Self::item_taken).
    fn pickup(&mut self, game: &mut Game, pickup: &mut ItemPickup) {}

    /// A player has taken an item.
    fn after_pickup(&mut self, game: &mut Game, client: ClientNum, item: Item) {}

    /// The same, with the entity and the time at which it will be back.
    fn item_taken(&mut self, game: &mut Game, pickup: &ItemPickup) {}

    /// An item has come back, or a powerup has appeared for the first time.
    fn item_respawned(&mut self, game: &mut Game, entity: EntityNum, item: Item) {}

    /// A player is about to take, return or capture a flag. It is asked for as long as they touch it. A client
    /// predicts that it takes one.
    fn before_flag(&mut self, game: &mut Game, play: &FlagPlay) -> Verdict {
        Verdict::Allow
    }

    /// A flag has been taken, dropped, returned or captured.
    fn after_flag(&mut self, game: &mut Game, play: &FlagPlay) {}

    /// A weapon is about to fire; its ammunition is already spent. The gauntlet has hit before it fires.
    fn before_fire(&mut self, game: &mut Game, shot: &mut Shot) -> Verdict {
        Verdict::Allow
    }

    /// A player's weapon has fired. A shot that hits at once has done its damage.
    fn after_fire(&mut self, game: &mut Game, shot: &Shot) {}

    /// Where a shot that hits at once is to find players, if not where they are. They are moved for the trace alone.
    fn rewind(&self, game: &Game, shot: &Shot) -> Vec<Stance> {
        Vec::new()
    }

    /// A rocket, grenade or their like has set out.
    fn missile_launched(&mut self, game: &mut Game, missile: EntityNum) {}

    /// One has exploded, and has done its damage.
    fn missile_exploded(&mut self, game: &mut Game, explosion: &Explosion) {}

    /// Something is about to be hit. Handicap, protection and armor are yet to be applied.
    fn before_damage(&mut self, game: &mut Game, hit: &mut Hit) -> Verdict {
        Verdict::Allow
    }

    /// A player's armor is about to take `points` of `hit.damage`, which has got past all protection. Gives what it
    /// takes, which is at most the damage and the armor. The hit has already pushed.
    fn absorb(&mut self, game: &Game, victim: ClientNum, hit: &Hit, points: i32) -> i32 {
        points
    }

    /// A living player has been hit, and has lost `hit.damage` health. If that killed them, this follows `after_death`.
    fn after_damage(&mut self, game: &mut Game, hit: &Hit) {}

    /// A hit is about to kill a player, who has 1 health meanwhile, and keeps what they have if it is denied.
    fn before_death(&mut self, game: &mut Game, victim: ClientNum, hit: &Hit) -> Verdict {
        Verdict::Allow
    }

    /// A player has died of `hit`, and the frag has been counted.
    fn after_death(&mut self, game: &mut Game, victim: ClientNum, hit: &Hit) {}

    /// A player's score is about to change by `points`. Gives what it changes by.
    fn score(&mut self, game: &mut Game, client: ClientNum, points: i32) -> i32 {
        points
    }

    /// A player has earned a medal.
    fn before_award(&mut self, game: &mut Game, client: ClientNum, award: Award) -> Verdict {
        Verdict::Allow
    }

    /// A player has been given one.
    fn after_award(&mut self, game: &mut Game, client: ClientNum, award: Award) {}

    /// Whether the [warm-up](Rules::warmup) may end, now that there are enough players. It is asked in each frame, and
    /// a denial during the countdown calls that off.
    fn may_start_match(&self, game: &Game) -> Verdict {
        Verdict::Allow
    }

    /// A [pause](Game::pause) has ended.
    fn resumed(&mut self, game: &mut Game) {}

    /// Everybody has been spawned afresh, and the countdown to a round begins; see [`Rules::rounds`].
    fn round_started(&mut self, game: &mut Game) {}

    /// That countdown is over, and the round counts.
    fn round_went_live(&mut self, game: &mut Game) {}

    /// A round is over, and its winner has been given a point.
    fn round_ended(&mut self, game: &mut Game, winner: Winner) {}

    /// The time is up and the scores are level. For as long as the answer is sudden death, it is asked in each frame.
    fn overtime(&mut self, game: &mut Game) -> Overtime {
        Overtime::SuddenDeath
    }

    /// A limit has been hit, and somebody leads. While the end is denied the match goes on, and this is asked in each frame.
    fn before_match_end(&mut self, game: &mut Game, limit: Limit) -> Verdict {
        Verdict::Allow
    }

    /// The match is decided, and the intermission is a second away. The frag or capture that decided it may have yet
    /// to be reported.
    fn match_ended(&mut self, game: &mut Game) {}

    /// Everybody looks at the scores, and all that happened has been reported. This is the place to write statistics.
    fn intermission_started(&mut self, game: &mut Game) {}

    /// Offers an entity of the map, ahead of the game. Returns whether the mod took it, usually to [`Game::spawn`] it.
    ///
    /// After a swap it is offered again those that no running mod has taken, and that the game has no use for.
    fn map_entity(&mut self, game: &mut Game, args: &SpawnArgs) -> bool {
        false
    }

    /// An entity of this mod's has come to the time that [`Game::think_in`] set.
    fn entity_think(&mut self, game: &mut Game, entity: EntityNum) {}

    /// A living player is inside a trigger of this mod's, or against a solid one. It comes with each step of input.
    fn entity_touched(&mut self, game: &mut Game, entity: EntityNum, client: ClientNum) {}

    /// An entity of this mod's has been set off by its name, as a button does a door.
    fn entity_used(&mut self, game: &mut Game, entity: EntityNum, activator: EntityNum) {}

    /// A moving entity of this mod's has met `trace.entity`, and has stopped or bounced.
    fn entity_collided(&mut self, game: &mut Game, entity: EntityNum, trace: &Trace) {}

    /// An entity of this mod's has lost `hit.damage` health. If it has none when this returns, it is removed.
    fn entity_damaged(&mut self, game: &mut Game, entity: EntityNum, hit: &Hit) {}

    /// A client is about to say something, to all, to its team or to one other. Changes the text, or who gets it.
    fn before_chat(&mut self, game: &mut Game, chat: &mut Chat) -> Verdict {
        Verdict::Allow
    }

    /// A client has sent a command. Returns whether the mod took it, so that the game does not. This is for a
    /// [`Topic`], or to watch the game's commands: register the mod's own in [`commands`](Self::commands).
    fn client_command(&mut self, game: &mut Game, client: ClientNum, words: &Words) -> bool {
        false
    }

    /// The same for the server's console.
    fn console_command(&mut self, game: &mut Game, words: &Words) -> bool {
        false
    }

    /// A player who may call a vote has typed `callvote` and then `words`.
    fn vote_called(&mut self, game: &mut Game, caller: ClientNum, words: &Words) -> Ballot {
        Ballot::Usual
    }

    /// A vote that this mod opened has passed.
    fn vote_passed(&mut self, game: &mut Game, words: &Words) {}

    /// Text that stays in the centre of a person's screen, which is all the HUD that a stock client lends a mod.
    ///
    /// It is asked four times a second, and gives way to [`Game::centre_print`] for two seconds.
    fn banner(&self, game: &Game, client: ClientNum) -> Option<String> {
        None
    }

    /// Where a bot should go, in preference to items and fights.
    fn bot_goal(&self, game: &Game, bot: ClientNum) -> Option<Vec3> {
        None
    }
}
