use fragbox_plugin::{Hook, Service, admin};

use super::*;

#[derive(Default, Serialize, Deserialize)]
struct Tools;

impl Plugin for Tools {
    fn register(&self, registry: &mut Registry<Self>) {
        registry.command("add A [B]", "Adds.", |_, _, call| {
            call.reply(call.get::<i32>("A")? + call.optional("B")?.unwrap_or(1));
            Ok(())
        });
        let boot = registry.command("boot PLAYER [REASON...]", "Kicks.", |_, server, call| {
            server.kick(server.find_player(call.text("PLAYER"))?, call.text("REASON"));
            Ok(())
        });
        boot.from_level(3);
    }
}

const GREETING: Hook<String> = admin::SERVICE.hook(4);

/// Stands in for the `admin` plugin: slot 0 is an admin.
#[derive(Default, Serialize, Deserialize)]
struct Levels;

impl Plugin for Levels {
    fn register(&self, registry: &mut Registry<Self>) {
        registry.answer(&admin::LEVEL_OF, |_, _, _, player| if player.slot().raw() == 0 { 5 } else { 0 });
    }

    fn entered(&mut self, server: &mut Server, player: Player) {
        let mut greeting = "hello".to_owned();
        GREETING.consult(&mut greeting, |greeting, changed| {
            *greeting = changed;
            true
        });
        server.tell(player, greeting);
    }
}

#[test]
fn a_command_is_given_in_chat_or_at_either_console() {
    let mut play = setup().plugin(plugin::<Tools>("tools", &[])).start();
    let (ann, bob) = (play.join("Ann"), play.join("Bob"));
    play.command(ann, "say \"!add 20 22\"");
    let seen_by_others = heard(&mut play, bob);
    assert!(
        heard(&mut play, ann).ends_with("print \"42\n\"")
            && seen_by_others.contains("!add")
            && !seen_by_others.contains("42")
    );
    play.command(ann, "!add x");
    assert_eq!(heard(&mut play, ann), "print \"^3!add: ^7A: invalid digit found in string\n\"");
    assert_eq!([play.console("!add 1"), play.console("!add")], ["2\n", "!add: usage: add A [B]\n"]);
    assert!(play.console("cmdlist !b").contains("!boot PLAYER [REASON...]: Kicks."));
}

#[test]
fn a_level_is_asked_of_the_admin_plugin() {
    let mut play = setup().plugin(plugin::<Tools>("tools", &["kick", "service:admin"])).start();
    let [ann, bob, _] = ["Ann", "Bob", "^1Bobby"].map(|name| play.join(name));
    let answer = |play: &mut Match<StockGame>, giver, line| {
        play.command(giver, line);
        play.tic();
        heard(play, giver)
    };
    assert!(answer(&mut play, ann, "!boot Bob").contains("permission denied"), "nobody is an admin yet");
    play.load_plugin(plugin::<Levels>("admin", &[]));
    assert!(answer(&mut play, bob, "!boot Ann").contains("permission denied"));
    assert!(answer(&mut play, ann, "!boot bo").contains("could be 1 Bob^7 or 2 ^1Bobby^7"));
    assert!(answer(&mut play, ann, "!boot BOB is out").contains("Bob^7 is out"));
    assert_eq!(play.clients().len(), 2);
}

#[test]
fn a_subscriber_needs_the_service_its_version_and_the_right() {
    #[derive(Default, Serialize, Deserialize)]
    struct Loud<const VERSION: i32>;
    impl<const VERSION: i32> Plugin for Loud<VERSION> {
        fn register(&self, registry: &mut Registry<Self>) {
            registry
                .on(&Service { version: VERSION, ..admin::SERVICE }.hook(4), |_, _, text: &mut String| text.push('!'));
        }
    }

    let mut play = setup().start();
    let refusal = |outcome: Result<(), String>| outcome.unwrap_err();
    assert!(refusal(play.try_load_plugin(plugin::<Loud<1>>("loud", &[]))).contains("plugin grant loud service:admin"));
    play.console("plugin grant loud service:admin");
    assert!(
        refusal(play.try_load_plugin(plugin::<Loud<1>>("loud", &[]))).contains("neither the game nor another plugin")
    );
    play.load_plugin(plugin::<Levels>("admin", &[]));
    assert!(refusal(play.try_load_plugin(plugin::<Loud<2>>("loud", &[]))).contains("this match has version 1"));
    for name in ["loud", "louder"] {
        play.load_plugin(plugin::<Loud<1>>(name, &["service:admin"]));
    }
    let ann = play.join("Ann");
    assert!(heard(&mut play, ann).contains("hello!!"));
    assert!(
        play.console("plugin unload admin")
            .contains("the plugin louder waits: it needs version 1 of the service admin")
    );
}
