//! Mods that change spawning, moving, rounds, the end of the match and what can be voted on.

use baseq3::modes::RoundStage;
use baseq3::rules::MoveFlags;

use crate::stage::*;

const ROUNDS: Setting<bool> = Setting::new("rounds", false);
const SOLID: Setting<bool> = Setting::new("solid", true);
const PERCH: Vec3 = Vec3::new(0.0, 800.0, 24.125);

/// Each field turns one change on.
#[derive(Default, Serialize, Deserialize)]
pub struct Umpire {
    bars_the_dead: bool,
    /// The hook in which it makes a player a spectator.
    retires_in: String,
    perches: bool,
    saves_lives: bool,
    hurries: bool,
    plays_on: bool,
    heard: Vec<String>,
}

impl Umpire {
    fn retire(&self, hook: &str, game: &mut Game, client: ClientNum) {
        if self.retires_in == hook {
            game.set_team(client, Team::Spectator, baseq3::client::View::Free);
        }
    }
}

impl Mod for Umpire {
    fn settings(&self) -> &[&dyn AnySetting] {
        &[&ROUNDS, &SOLID]
    }

    fn rules(&self, rules: &mut Rules) {
        rules.rounds = ROUNDS.get().then_some(Rounds { time_limit: Some(20_000), ..Rounds::default() });
        rules.solid_players = SOLID.get();
    }

    fn admit(&mut self, _: &mut Game, userinfo: &Info) -> Result<(), String> {
        if userinfo.value("name") == "Mal" { Err("Not you.".to_owned()) } else { Ok(()) }
    }

    fn before_team_change(&mut self, _: &mut Game, _: ClientNum, team: Team) -> Verdict {
        Verdict::allow_if(team != Team::Spectator)
    }

    fn may_respawn(&self, _: &Game, _: ClientNum) -> Verdict {
        Verdict::allow_if(!self.bars_the_dead)
    }

    fn choose_spawn(&mut self, _: &mut Game, _: ClientNum, place: &mut Placement) {
        if self.perches {
            *place = Placement::new(PERCH, Vec3::ZERO);
        }
    }

    fn load_out(&mut self, game: &mut Game, client: ClientNum) {
        game.player_mut(client).unwrap().give_weapon(Weapon::Railgun, 5);
        self.retire("load_out", game, client);
    }

    fn before_move(&mut self, game: &mut Game, client: ClientNum) {
        game.player_mut(client).unwrap().scale_speed(if self.hurries { 2.0 } else { 1.0 });
    }

    fn after_move(&mut self, game: &mut Game, client: ClientNum) {
        for (happened, what) in [(Game::just_pressed as fn(&Game, _, _) -> _, "down"), (Game::just_released, "up")] {
            self.heard.extend(happened(game, client, Buttons::GESTURE).then(|| what.to_owned()));
        }
    }

    fn before_death(&mut self, _: &mut Game, _: ClientNum, _: &Hit) -> Verdict {
        Verdict::allow_if(!self.saves_lives)
    }

    fn after_death(&mut self, game: &mut Game, victim: ClientNum, _: &Hit) {
        self.retire("after_death", game, victim);
    }

    fn score(&mut self, game: &mut Game, client: ClientNum, points: i32) -> i32 {
        self.retire("score", game, client);
        points
    }

    fn round_ended(&mut self, _: &mut Game, winner: Winner) {
        self.heard.push(format!("{winner:?}"));
    }

    fn before_match_end(&mut self, _: &mut Game, _: Limit) -> Verdict {
        Verdict::allow_if(!self.plays_on)
    }

    fn match_ended(&mut self, _: &mut Game) {
        self.heard.push("ended".to_owned());
    }

    fn client_command(&mut self, game: &mut Game, client: ClientNum, words: &Words) -> bool {
        match words.word(0) {
            "again" => game.respawn(client),
            "point" => game.add_score(client, Vec3::ZERO, 1),
            _ => return false,
        }
        true
    }

    fn vote_called(&mut self, _: &mut Game, _: ClientNum, words: &Words) -> Ballot {
        match words.word(0) {
            "pace" => Ballot::Open(format!("Go {}?", words.word(1))),
            "map" => Ballot::Refuse("We like it here.".to_owned()),
            _ => Ballot::Usual,
        }
    }

    fn vote_passed(&mut self, _: &mut Game, words: &Words) {
        self.hurries = words.word(1) == "fast";
    }
}

baseq3::export!(Umpire);

type Umpired = Match<baseq3::Module<Umpire>>;

fn umpired(change: fn(&mut Umpire)) -> (Umpired, ClientNum, ClientNum) {
    let mut play = start(module());
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [200, 0]);
    play.state(change);
    (play, ann, bob)
}

fn heard(play: &mut Umpired) -> Vec<String> {
    play.state(|umpire: &mut Umpire| std::mem::take(&mut umpire.heard))
}

fn go_live(play: &mut Umpired) {
    play.run_until(7000, |play| play.game(|game| game.round.is_live()));
}

#[test]
fn a_mod_keeps_people_off_the_server_and_on_their_team() {
    let (mut play, ann, bob) = umpired(|_| {});
    assert_eq!(play.try_join("\\name\\Mal"), Err("Not you.".to_owned()));
    for command in ["team spectator", "follownext", &format!("follow {bob}")] {
        play.command(ann, command);
        assert!(play.is_alive(ann), "{command}");
    }
}

#[test]
fn a_mod_places_and_arms_players_also_when_it_respawns_them_itself() {
    let (mut play, ann, bob) = umpired(|umpire| umpire.perches = true);
    play.frag(ann, bob);
    play.revive(bob);
    assert_eq!(play.player(bob).origin.round(), PERCH.round());
    play.place(bob, [200, 0]);
    play.command(ann, "again");
    assert_eq!((play.player(ann).origin.round(), play.player(ann).weapon()), (PERCH.round(), Weapon::Railgun));
}

#[test]
fn those_who_may_not_respawn_watch_with_their_own_score_until_the_mod_goes() {
    let (mut play, ann, bob) = umpired(|umpire| umpire.bars_the_dead = true);
    play.command(bob, "point");
    play.command(bob, "point");
    play.frag(ann, bob);
    play.input(bob).set_buttons(Buttons::ATTACK);
    play.run(2000);
    let cy = play.enter("Cy", [0, 200]);
    for (out, score) in [(bob, 2), (cy, 0)] {
        let view = play.player(out);
        assert_eq!((view.client_num, view.move_flags().contains(MoveFlags::FOLLOW)), (ann.raw(), true));
        assert_eq!((play.is_alive(out), play.score(out), play.entity(out.entity()).shared.linked), (false, score, 0));
    }

    let mut play = play.swap_to(mod_baseq3::module());
    play.tic();
    assert_eq!((play.is_alive(bob), play.is_alive(cy), play.score(bob)), (true, true, 2));
    assert_eq!(play.player(bob).client_num, bob.raw());
}

#[test]
fn one_whom_a_hook_makes_a_spectator_leaves_no_box_behind() {
    for hook in ["score", "after_death", "load_out"] {
        let (mut play, ann, _) = umpired(|_| {});
        play.state(|umpire: &mut Umpire| umpire.retires_in = hook.to_owned());
        play.game(|game| game.tables[ann].set_health(1));
        play.put(ann, [0, 0, 470]);
        play.run(3500);
        play.press(ann, Buttons::ATTACK);
        assert_eq!((play.team(ann), play.entity(ann.entity()).shared.linked), (Team::Spectator, 0), "{hook}");
    }
}

#[test]
fn a_death_may_be_denied() {
    let (mut play, ann, bob) = umpired(|umpire| umpire.saves_lives = true);
    play.frag(ann, bob);
    assert_eq!((play.health(bob), play.score(ann)), (1, 0));
}

#[test]
fn a_mod_sees_buttons_and_a_vote_of_its_own_changes_the_speed() {
    let (mut play, ann, bob) = umpired(|_| {});
    play.input(ann).set_buttons(Buttons::GESTURE);
    play.run(200);
    play.input(ann).set_buttons(Buttons::empty());
    play.run(200);
    assert_eq!(heard(&mut play), ["down", "up"]);

    play.command(ann, "callvote map test");
    assert!(play.hears(ann, "We like it here."));
    play.command(ann, "callvote pace fast");
    assert_eq!(play.configstring(cs::VOTE_STRING), "Go fast?");
    play.command(bob, "vote yes");
    play.swap();
    play.run(3200);
    assert_eq!(play.player(ann).speed, 640);
}

#[test]
fn players_who_are_not_solid_pass_through_each_other_and_can_be_shot() {
    let (mut play, ann, bob) = umpired(|_| {});
    play.console("solid 0");
    play.look(ann, 0.0, 0.0);
    play.input(ann).forward = 127;
    play.run(1500);
    play.input(ann).forward = 0;
    play.run(500);
    assert!(play.player(ann).origin.x > 300.0);
    assert_eq!(play.entity(bob.entity()).state.solid, 0, "clients predict the same");
    play.fire_at(ann, bob);
    assert!(!play.is_alive(bob));
}

#[test]
fn the_end_of_the_match_waits_for_the_mod() {
    let (mut play, ann, _) = umpired(|umpire| umpire.plays_on = true);
    play.console("fraglimit 1");
    play.tic();
    play.command(ann, "point");
    play.run(2000);
    assert_eq!(heard(&mut play), [""; 0]);
    play.state(|umpire: &mut Umpire| umpire.plays_on = false);
    play.tic();
    assert_eq!(heard(&mut play), ["ended"]);
}

#[test]
fn the_last_one_standing_wins_a_round_and_the_next_starts_afresh() {
    let mut map = room();
    map.entity("item_armor_body").at([0, 300, 24]);
    let mut play = baseq3_testkit::setup(module()).map(&map).cvar("rounds", 1).start();
    let ann = play.enter("Ann", [0, 0]);
    assert_eq!(play.game(|game| game.round.stage), RoundStage::Waiting);
    let [bob, cy] = [200, 400].map(|x| play.enter("P", [x, 0]));
    play.place(ann, [0, 0]);
    play.fire_at(ann, bob);
    assert_eq!(play.health(bob), 100, "the countdown is a truce");

    go_live(&mut play);
    play.place(ann, [0, 300]);
    play.frag(ann, bob);
    play.run(2000);
    assert!(play.game(|game| game.is_out(bob) && game.round.is_live()));
    play.frag(ann, cy);
    play.tic();
    assert_eq!((heard(&mut play), play.score(ann)), (vec![format!("Player({ann:?})")], 3));

    go_live(&mut play);
    assert_eq!(play.game(|game| (game.round.number, game.living().len())), (2, 3));
    assert_eq!((play.visible_items(), play.player(ann).armor(Dialect::Baseq3)), (vec![Item::HeavyArmor], 0));
}

#[test]
fn rounds_and_not_frags_count_for_a_team_and_the_healthier_wins_on_time() {
    let rules = baseq3_testkit::setup(module()).cvar("rounds", 1).cvar("g_gametype", 3).cvar("fraglimit", 2);
    let mut play = rules.start();
    let ann = play.enter_team("Ann", Team::Red, [0, 0]);
    let bob = play.enter_team("Bob", Team::Blue, [200, 0]);
    go_live(&mut play);
    play.frag(ann, bob);
    play.tic();
    go_live(&mut play);
    assert_eq!(play.team_score(Team::Red), 1);

    play.run(20_000);
    go_live(&mut play);
    play.game(|game| game.damage(Hit::new(bob.entity(), 50, MeansOfDeath::Crush)));
    play.run(22_000);
    assert_eq!(heard(&mut play), ["Team(Red)", "Nobody", "Team(Red)", "ended"]);
    assert!(play.game(|game| game.phase.is_intermission()));
}

#[test]
fn a_round_finds_room_for_more_players_than_there_are_spawn_points() {
    let mut map = fragbox_testkit::room();
    map.entity("info_player_deathmatch").at([-1000, -1000, 24]);
    let mut play = baseq3_testkit::setup(module()).map(&map).cvar("rounds", 1).start();
    let players = [(); 8].map(|()| play.join("P"));
    go_live(&mut play);
    assert!(!play.output().contains("Kill:"));
    for player in players {
        let origin = play.player(player).origin;
        assert!(origin.x.min(origin.y) >= -1009.0 && origin.z.round() == 24.0, "{origin}");
    }
}

#[test]
fn bots_play_the_same_rounds_whether_or_not_they_are_swapped() {
    assert_swaps_change_nothing(15_000, || {
        let mut play = baseq3_testkit::setup(module()).arena().cvar("rounds", 1).start();
        for _ in 0..4 {
            drop(play.console("addbot sarge 5"));
        }
        play
    });
}
