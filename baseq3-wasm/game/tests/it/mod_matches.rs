//! The hooks that a competitive mod needs: armor, items, flags, awards, chat, the warm-up and overtime.

use baseq3::Module;
use baseq3::modes::Phase;

use crate::stage::*;

const WARMUP: Setting<bool> = Setting::new("warmup", false);
const ROUNDS: Setting<bool> = Setting::new("rounds", false);

/// Writes down what it hears. Each other field turns one change on.
#[derive(Default, Serialize, Deserialize)]
pub struct League {
    heard: Vec<String>,
    holds_start: bool,
    overtimes: u32,
    forbidden: Option<FlagAction>,
    delays_items: bool,
}

impl Mod for League {
    fn rules(&self, rules: &mut Rules) {
        rules.warmup = WARMUP.get();
        rules.warmup_countdown = 2000;
        rules.rounds = ROUNDS.get().then(Rounds::default);
    }

    fn absorb(&mut self, _: &Game, _: ClientNum, hit: &Hit, _: i32) -> i32 {
        hit.damage * 9 / 10
    }

    fn pickup(&mut self, _: &mut Game, pickup: &mut ItemPickup) {
        pickup.quantity *= 2;
        pickup.limit = 150;
        pickup.respawn_delay = Some(3000);
    }

    fn item_taken(&mut self, game: &mut Game, pickup: &ItemPickup) {
        if let Some(entity) = pickup.entity.filter(|_| self.delays_items) {
            game.think_in(entity, 7000);
        }
    }

    fn item_respawned(&mut self, _: &mut Game, _: EntityNum, item: Item) {
        if item.kind() == ItemKind::Armor {
            self.heard.push(format!("{item:?} is back"));
        }
    }

    fn before_flag(&mut self, _: &mut Game, play: &FlagPlay) -> Verdict {
        Verdict::allow_if(Some(play.action) != self.forbidden)
    }

    fn after_flag(&mut self, game: &mut Game, play: &FlagPlay) {
        let name = play.player.map_or("nobody", |player| game.name(player));
        self.heard.push(format!("{name} {:?} {:?}", play.action, play.owner));
    }

    fn before_award(&mut self, _: &mut Game, _: ClientNum, award: Award) -> Verdict {
        Verdict::allow_if(award != Award::Excellent)
    }

    fn after_award(&mut self, game: &mut Game, client: ClientNum, award: Award) {
        self.heard.push(format!("{} earns {award:?}", game.name(client)));
    }

    fn before_chat(&mut self, game: &mut Game, chat: &mut Chat) -> Verdict {
        chat.text = chat.text.replace("darn", "\"****\n");
        if let Ok(bob) = game.find_client("Bob")
            && chat.text.contains("secret")
        {
            chat.withheld_from.insert(bob);
        }
        Verdict::allow_if(game.name(chat.speaker) != "Troll")
    }

    fn may_start_match(&self, _: &Game) -> Verdict {
        Verdict::allow_if(!self.holds_start)
    }

    fn overtime(&mut self, _: &mut Game) -> Overtime {
        self.overtimes += 1;
        if self.overtimes == 1 { Overtime::Extend(10_000) } else { Overtime::Draw }
    }

    fn intermission_started(&mut self, _: &mut Game) {
        self.heard.push("intermission".to_owned());
    }

    fn after_fire(&mut self, game: &mut Game, shot: &Shot) {
        game.fire_bullet(shot, &Bullet { damage: 3, spread: 0.0, ..Bullet::MACHINEGUN });
        self.heard.push(format!("{} fires {:?}", game.name(shot.shooter), shot.weapon));
    }

    fn round_started(&mut self, game: &mut Game) {
        self.heard.push(format!("round {} with {} alive", game.round.number, game.living().len()));
    }

    fn userinfo_changed(&mut self, game: &mut Game, client: ClientNum) {
        self.heard.push(format!("now {}", game.name(client)));
    }
}

baseq3::export!(League);

type Fixture = Match<Module<League>>;

fn league() -> Setup<Module<League>> {
    baseq3_testkit::setup(module())
}

fn pair(setup: Setup<Module<League>>) -> (Fixture, ClientNum, ClientNum) {
    let mut play = setup.start();
    let (ann, bob) = (play.enter("Ann", [0, 0]), play.enter("Bob", [200, 0]));
    (play, ann, bob)
}

fn heard(play: &mut Fixture) -> Vec<String> {
    play.state(|league: &mut League| std::mem::take(&mut league.heard))
}

fn armor(play: &mut Fixture, client: ClientNum) -> i32 {
    play.player(client).armor(Dialect::Baseq3)
}

#[test]
fn armor_takes_the_mods_share_without_softening_the_push_or_heeding_team_mates() {
    let mut play = league().cvar("g_gametype", 3).start();
    let roster = [("Ann", Team::Red, 0), ("Al", Team::Red, 100), ("Bob", Team::Blue, 200)];
    let [ann, al, bob] = roster.map(|(name, team, x)| play.enter_team(name, team, [x, 0]));
    let mut hit_by = |attacker| {
        play.game(|game| {
            game.tables[ann].velocity = Vec3::ZERO;
            let hit = Hit::new(ann.entity(), 50, MeansOfDeath::Railgun);
            game.damage(Hit { attacker: Some(attacker), direction: Some(Vec3::X), ..hit });
        });
        let result = (play.health(ann), armor(&mut play, ann), play.player(ann).velocity.x);
        play.game(|game| game.player_mut(ann).unwrap().set_armor(if attacker == al { 20 } else { 100 }));
        result
    };
    assert_eq!(
        [bob, bob, al, bob].map(&mut hit_by),
        [(50, 0, 250.0), (45, 55, 250.0), (45, 100, 250.0), (15, 0, 250.0)]
    );
}

#[test]
fn a_pickup_is_changed_and_its_return_is_timed() {
    let mut map = room();
    map.entity("item_armor_body").at([0, 400, 24]);
    let (mut play, ann, _) = pair(league().map(&map));
    let entity = play.entities_of("item_armor_body")[0];
    for (delays_items, delay) in [(false, 3000), (true, 7000)] {
        play.state(|league: &mut League| league.delays_items = delays_items);
        play.place(ann, [0, 400]);
        assert_eq!((armor(&mut play, ann), play.game(|game| game.item_due_in(entity))), (150, Some(delay - 50)));
        play.place(ann, [0, 0]);
        assert_eq!(play.run_until(10_000, |play| !heard(play).is_empty()), delay - 100);
        assert_eq!((play.visible_items().len(), play.game(|game| game.item_due_in(entity))), (1, None));
    }
}

#[test]
fn each_play_of_a_flag_is_reported_and_can_be_denied() {
    let mut play = league().map(&flag_room()).cvar("g_gametype", 4).cvar("capturelimit", 1).start();
    let (ann, bob) = (play.enter_team("Ann", Team::Red, [0, 0]), play.enter_team("Bob", Team::Blue, [200, 0]));
    let visit = |play: &mut Fixture, client, spot, action| {
        play.state(|league: &mut League| league.forbidden = Some(action));
        play.place(client, spot);
        assert_eq!(heard(play), [""; 0]);
        play.state(|league: &mut League| league.forbidden = None);
        play.tic();
        play.place(client, [0, -200]);
        heard(play)
    };
    assert_eq!(visit(&mut play, ann, [800, 500], FlagAction::Take), ["Ann Take Blue"]);
    play.game(|game| game.drop_flag(ann));
    play.place(ann, [0, 900]);
    play.run(1000);
    assert_eq!(heard(&mut play), ["Ann Drop Blue"]);
    let spot = play.game(|game| game.origin(game.dropped_flag(Team::Blue).unwrap())).as_ivec3();
    assert_eq!(visit(&mut play, bob, [spot.x, spot.y], FlagAction::Return), ["Bob Return Blue"]);

    play.place(bob, [200, 0]);
    play.place(ann, [800, 500]);
    play.game(|game| game.return_carried_flag(ann));
    play.tic();
    assert_eq!(heard(&mut play), ["Ann Take Blue", "nobody Return Blue", "Ann Take Blue"]);
    assert_eq!(visit(&mut play, ann, [-800, 500], FlagAction::Capture), ["Ann earns Capture", "Ann Capture Blue"]);
    play.run(1000);
    assert_eq!(heard(&mut play), ["intermission"]);
}

#[test]
fn a_denied_award_is_not_counted() {
    let (mut play, ann, bob) = pair(league());
    let cy = play.enter("Cy", [400, 0]);
    play.frag(ann, bob);
    play.frag(ann, cy);
    assert_eq!((play.player(ann).persistent(Persistent::Excellent), heard(&mut play).len()), (0, 0));
}

#[test]
fn chat_is_filtered_however_it_is_sent() {
    let (mut play, ann, bob) = pair(league().cvar("g_dialect", "baseoa"));
    let troll = play.enter("Troll", [400, 0]);
    for line in ["say boo", "say_team boo", "tell Bob boo", "vsay boo", "gc Bob 1"] {
        play.heard(bob);
        play.command(troll, line);
        assert_eq!(play.heard(bob), [""; 0], "{line}");
    }
    play.command(ann, "say darn it");
    let line = play.heard(bob).concat();
    assert!(line.contains("****") && line.matches('"').count() == 2 && !line.contains('\n'), "{line}");
    play.command(ann, "say a secret");
    assert!(!play.hears(bob, "secret") && play.hears(troll, "secret"));
}

#[test]
fn the_warmup_lasts_until_the_mod_lets_the_match_start() {
    let mut play = league().cvar("warmup", 1).start();
    play.state(|league: &mut League| league.holds_start = true);
    play.enter("Ann", [0, 0]);
    play.enter("Bob", [200, 0]);
    for (holds_start, is_counting) in [(true, false), (false, true), (true, false)] {
        play.state(|league: &mut League| league.holds_start = holds_start);
        play.run(1500);
        assert_eq!(play.configstring(cs::WARMUP) != "-1", is_counting);
    }
    play.state(|league: &mut League| league.holds_start = false);
    play.run(3000);
    assert_eq!((play.game(|game| game.phase), play.configstring(cs::WARMUP)), (Phase::Playing, String::new()));
}

#[test]
fn overtime_is_played_to_its_end_and_may_be_drawn() {
    for (scores, overtimes) in [(true, 1), (false, 2)] {
        let (mut play, ann, bob) = pair(league().cvar("timelimit", 1));
        play.run_until(60_000, |play| play.state(|league: &mut League| league.overtimes == 1));
        if scores {
            play.frag(ann, bob);
        }
        assert_eq!(play.game(|game| game.time_left()), Some(10_000));
        assert_eq!(play.run_until(20_000, |play| play.logged("Exit: Timelimit hit.")), 10_000);
        assert_eq!(play.state(|league: &mut League| league.overtimes), overtimes);
    }
}

#[test]
fn after_fire_follows_the_shot_and_can_add_a_bullet() {
    let (mut play, ann, bob) = pair(league());
    play.arm(ann, Weapon::Lightning);
    play.fire_at(ann, bob);
    assert_eq!((heard(&mut play), play.health(bob)), (vec!["Ann fires Lightning".to_owned()], 100 - 8 - 3));
}

#[test]
fn round_started_comes_once_everybody_has_spawned() {
    let (mut play, ann, bob) = pair(league().cvar("rounds", 1));
    play.run(3500);
    play.frag(ann, bob);
    play.run(3500);
    assert_eq!(heard(&mut play), ["round 1 with 2 alive", "round 2 with 2 alive"]);
}

#[test]
fn userinfo_changed_sees_the_new_name() {
    let (mut play, ann, _) = pair(league());
    play.command(ann, r#"userinfo "\name\Annie""#);
    assert_eq!(heard(&mut play), ["now Annie"]);
}
