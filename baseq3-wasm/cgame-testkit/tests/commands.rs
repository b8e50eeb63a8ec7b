//! The commands that a cgame's mods register, beside the game's.

use baseq3_cgame::prelude::*;
use baseq3_cgame_testkit::Seat;

#[derive(Default, Serialize, Deserialize)]
pub struct Idle;

impl Mod for Idle {}

#[derive(Default, Serialize, Deserialize)]
pub struct Counter(i32);

impl Counter {
    fn count(&mut self, _: &mut Cgame, arguments: &Arguments) -> Outcome {
        self.0 += arguments.get::<i32>("STEP")?;
        log!("counted to {}", self.0);
        Ok(())
    }
}

impl Mod for Counter {
    fn commands(&self, commands: &mut Commands<Self>) {
        commands.add("count STEP", "Counts.", Self::count);
    }
}

baseq3_cgame::export!(Idle, Counter);

mod game {
    use baseq3::prelude::*;

    #[derive(Default, Serialize, Deserialize)]
    pub struct Waver;

    impl Mod for Waver {
        fn commands(&self, commands: &mut Commands<Self>) {
            commands.add("wave", "Waves.", |_, _, _| Ok(()));
        }
    }

    baseq3::export!(Waver);
}

#[test]
fn they_run_and_are_described_and_listed() {
    let mut play = baseq3_testkit::start(game::module());
    let ann = Seat::join(&mut play, module(), "Ann", 50);
    for (line, answers) in [
        ("count 2; count 3", &["counted to 5"][..]),
        ("count", &["usage: count STEP"]),
        ("help weapon", &["weapon NUMBER: Raises a weapon."]),
        ("help wave", &["wave: Waves."]),
        ("help", &["count STEP: Counts.", "wave: Waves."]),
        ("cmdlist", &["count", "wave"]),
    ] {
        let start = ann.output().len();
        ann.console(line);
        play.run(300);
        let printed = &ann.output()[start..];
        assert!(answers.iter().all(|answer| printed.contains(answer)), "{line}: {printed}");
    }
}
