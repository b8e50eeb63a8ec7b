use baseq3::prelude::{Buttons, Rules};
use baseq3_service::*;

use super::*;

const RIGHTS: &[&str] = &["service:baseq3"];

#[derive(Default, Serialize, Deserialize)]
struct Doubler;

impl Plugin for Doubler {
    fn register(&self, registry: &mut Registry<Self>) {
        registry.on(&BEFORE_DAMAGE, |_, _, hit| hit.damage *= 2);
        registry.on(&SCORE, |_, _, score| score.points *= 2);
    }
}

fn hurt(play: &mut Match<StockGame>, victim: ClientNum, damage: i32) -> i32 {
    let before = play.health(victim);
    play.game(|game| game.damage(baseq3::prelude::Hit::new(victim.entity(), damage, MeansOfDeath::Lava)));
    before - play.health(victim)
}

#[test]
fn each_plugin_sees_the_changes_of_those_before_it_until_one_denies() {
    #[derive(Default, Serialize, Deserialize)]
    struct Shield;
    impl Plugin for Shield {
        fn register(&self, registry: &mut Registry<Self>) {
            registry.on(&BEFORE_DAMAGE, |_, _, hit| {
                if hit.damage > 30 {
                    hit.deny();
                    hit.act(hit.victim, Action::SetArmor(7));
                }
            });
        }
    }

    let doubler = |name| plugin::<Doubler>(name, RIGHTS);
    let mut play =
        setup().plugin(doubler("first")).plugin(plugin::<Shield>("shield", RIGHTS)).plugin(doubler("last")).start();
    let (ann, bob) = (play.enter("Ann", [0, 0]), play.enter("Bob", [200, 0]));
    assert_eq!([hurt(&mut play, ann, 10), hurt(&mut play, ann, 20)], [40, 0]);
    assert_eq!(play.player(ann).stats[baseq3::prelude::Stat::Armor.index(baseq3::prelude::Dialect::Baseq3)], 7);
    play.console("plugin unload shield");
    play.frag(ann, bob);
    assert_eq!(play.score(ann), 4);
}

#[test]
fn whatever_a_plugin_answers_the_game_plays_on() {
    #[derive(Default, Serialize, Deserialize)]
    struct Vandal;
    impl Plugin for Vandal {
        fn register(&self, registry: &mut Registry<Self>) {
            registry.on(&BEFORE_FIRE, |_, _, shot| shot.strength = f32::NAN);
            registry.on(&ITEM, |_, _, item| *item = Some(Item::RedFlag));
            registry.on(&SCORE, |_, _, score| score.points = i32::MAX);
            // It is of another type than the hook's.
            registry.on(&SERVICE.hook(BEFORE_DAMAGE.number), |_, _, reply: &mut Moment<()>| reply.deny());
            registry.on(&LOAD_OUT, |_, _, load_out| {
                load_out.health = i32::MIN;
                load_out.weapons.extend(Weapon::ALL.iter().map(|&weapon| (weapon, i32::MIN)));
            });
        }

        fn frame(&mut self, _: &mut Server) {
            let extremes = [i32::MIN, i32::MAX].into_iter().flat_map(|number| {
                [Action::Heal, Action::SetHealth, Action::SetArmor, Action::Hurt, Action::Score]
                    .map(|action| action(number))
            });
            let vectors =
                [Vec3::NAN, Vec3::MAX].into_iter().flat_map(|it| [Action::Push(it), Action::Teleport(it, it)]);
            let things = Item::ALL.iter().map(|&item| Action::Give(item));
            let powerups = Powerup::ALL.iter().map(|&powerup| Action::GivePowerup(powerup, i32::MAX));
            let all: Vec<_> = things.chain(powerups).chain(vectors).chain(extremes).chain([Action::Respawn]).collect();
            for slot in [0, 1, 63] {
                act(all.iter().map(|&action| (ClientNum::new(slot).unwrap().into(), action)));
            }
        }
    }

    let mut map = baseq3_testkit::room();
    map.entity("item_armor_body").at([500, 500, 24]);
    let mut play = setup().map(&map).cvar("fraglimit", 0).plugin(plugin::<Vandal>("vandal", RIGHTS)).start();
    let (ann, watcher) = (play.join("Ann"), play.join("Watcher"));
    play.command(watcher, "team spectator");
    play.input(ann).buttons = Buttons::ATTACK.bits() as _;
    play.run(2000);
    assert!(play.player(ann).origin.is_finite() && play.team(watcher) == baseq3::prelude::Team::Spectator);
    assert!(!play.visible_items().contains(&Item::RedFlag));
    let state = play.player(ann);
    assert!(
        state.powerups[7..].iter().all(|&end| end == 0),
        "a flag, or what the client does not know: {:?}",
        state.powerups
    );
}

#[test]
fn rounds_and_the_kamikaze_are_told_of() {
    #[derive(Default, Serialize, Deserialize)]
    struct Rounds;
    impl baseq3::Mod for Rounds {
        fn rules(&self, rules: &mut Rules) {
            rules.rounds = Some(Default::default());
        }
    }

    #[derive(Default, Serialize, Deserialize)]
    struct Reporter;
    impl Plugin for Reporter {
        fn register(&self, registry: &mut Registry<Self>) {
            registry.on(&ROUND_COUNTDOWN, |_, _, round| log!("@countdown {}", round.number));
            registry.on(&ROUND_STARTED, |_, _, round| log!("@started {}", round.number));
            registry.on(&ROUND_ENDED, |_, _, round| log!("@ended {}", round.number));
            registry.on(&HOLDABLE_USED, |_, _, used| log!("@used {:?}", used.holdable));
            registry.on(&KAMIKAZE_EXPLODED, |_, _, it| log!("@exploded {}", it.bearer.unwrap().name()));
        }
    }

    let game = baseq3_testkit::setup(native::Module::<baseq3::Module<Rounds>>::new("rounds", "1", &[]));
    let mut play = game.cvar("g_dialect", "baseoa").plugin(plugin::<Reporter>("reporter", RIGHTS)).start();
    let (ann, _) = (play.join("Ann"), play.join("Bob"));
    play.run_until(20_000, |play| play.output().contains("@started"));
    play.game(|game| game.give_item(ann, Item::Kamikaze));
    play.press(ann, Buttons::USE_HOLDABLE);
    play.run_until(5000, |play| play.output().contains("@ended"));
    let told: Vec<_> = play.output().lines().filter_map(|line| line.strip_prefix('@')).collect();
    assert_eq!(told, ["countdown 1", "started 1", "exploded Ann", "used Kamikaze", "ended 1"]);
}
