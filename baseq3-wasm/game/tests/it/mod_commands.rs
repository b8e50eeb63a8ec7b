//! Commands that mods register, and the help for every command.

use crate::stage::*;

#[derive(Default, Serialize, Deserialize)]
pub struct Medic;

impl Medic {
    fn heal(&mut self, game: &mut Game, call: &Call) -> Outcome {
        let (patient, points) = (call.target(game, "PLAYER")?, call.optional("POINTS")?.unwrap_or(25));
        game.player_mut(patient).ok_or("It is too late.")?.heal(points);
        call.reply(game, "^2Healed.");
        Ok(())
    }
}

impl Mod for Medic {
    fn commands(&self, commands: &mut Commands<Self>) {
        commands.add("heal PLAYER [POINTS]", "Gives health.", Self::heal).operator_only();
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Classes {
    chosen: String,
}

impl Mod for Classes {
    fn commands(&self, commands: &mut Commands<Self>) {
        commands.add("class scout|heavy", "Picks a class.", |classes, _, call| {
            classes.chosen = format!("{} {}", call.player()?, call.text("scout|heavy"));
            Ok(())
        });
        commands.add("kill", "Does nothing.", |_, _, _| Err("Not here.".into())).players_only();
        commands.add("lore", "Prints a lot.", |_, game, call| {
            call.reply(game, &"A line of forty letters, give or take.\n".repeat(100));
            Ok(())
        });
    }
}

baseq3::export!(Medic, Classes);

#[test]
fn arguments_are_checked_and_a_mistake_goes_to_whoever_made_it() {
    let mut play = baseq3_testkit::start(module());
    let ann = play.enter("Ann", [0, 0]);
    for (line, answer) in [
        ("heal", "usage: heal PLAYER [POINTS]"),
        ("heal Bob", "User Bob is not on the server"),
        ("heal ann lots", "POINTS: invalid digit"),
        ("class scout", "That command is for players."),
        ("HEAL ann", "Healed."),
    ] {
        assert!(play.console(line).starts_with(answer), "{line}");
    }
    for (line, answer) in
        [("heal ann", "unknown cmd heal"), ("class spy", "usage: class scout|heavy"), ("kill", "Not here.")]
    {
        play.command(ann, line);
        assert!(play.hears(ann, answer), "{line}");
    }
    play.command(ann, "class HEAVY");
    assert_eq!((play.health(ann), play.state(|classes: &mut Classes| classes.chosen.clone())), (125, "0 heavy".into()));
}

#[test]
fn a_long_reply_arrives_whole_in_few_commands() {
    let mut play = baseq3_testkit::start(module());
    let ann = play.enter("Ann", [0, 0]);
    play.heard(ann);
    play.command(ann, "lore");
    let heard = play.heard(ann);
    assert_eq!((heard.len(), heard.concat().matches("give or take.").count()), (4, 100));
}

#[test]
fn help_and_the_consoles_know_the_commands_of_the_module_that_runs() {
    let mut play = baseq3_testkit::start(module());
    let ann = play.enter("Ann", [0, 0]);
    play.command(ann, "help");
    let help = play.heard(ann).concat();
    assert!(help.contains("class scout|heavy: Picks a class.") && help.contains(" callvote "), "{help}");
    assert!(!help.contains("heal") && !help.contains("vsay"), "{help}");
    play.command(ann, "help tell");
    assert!(play.hears(ann, "tell PLAYER TEXT...: Talks to one player."));
    let listed = play.console("cmdlist");
    assert!(listed.contains("heal PLAYER [POINTS]: Gives health.") && listed.contains("addbot NAME"), "{listed}");
    assert_eq!(play.configstring(cs::COMMANDS), "class kill lore");

    let mut play = play.swap_to(mod_baseq3::module());
    let listed = play.console("cmdlist");
    assert!(!listed.contains("heal PLAYER") && listed.contains("addbot NAME"), "{listed}");
    assert_eq!(play.configstring(cs::COMMANDS), "");
}
