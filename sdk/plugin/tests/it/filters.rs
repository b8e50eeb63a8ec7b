use super::*;

#[derive(Default, Serialize, Deserialize)]
struct Censor;

impl Plugin for Censor {
    fn connecting(&mut self, _: &mut Server, player: Player) -> Result<(), String> {
        if player.name() == "Eve" { Err("Not you.".to_owned()) } else { Ok(()) }
    }
    fn userinfo(&mut self, _: &mut Server, _: Player, userinfo: &mut Info) -> Verdict {
        userinfo.set("name", userinfo.value("name").replace("Darn", "Dear"));
        Verdict::Allow
    }
    fn chat(&mut self, _: &mut Server, chat: &mut Chat) -> Verdict {
        chat.text = chat.text.replace("darn", "d\"; quit //");
        Verdict::allow_if(!chat.text.contains("spam"))
    }
    fn before_team_change(&mut self, _: &mut Server, _: Player, wanted: &str) -> Verdict {
        Verdict::allow_if(wanted != "spectator")
    }
    fn input(&mut self, _: &mut Server, _: Player, input: &mut UserCmd) -> Verdict {
        input.forward = 0;
        Verdict::Allow
    }
    fn server_command(&mut self, _: &mut Server, _: To, command: &mut String) -> Verdict {
        *command = command.replace("entered the game", "is here");
        Verdict::Allow
    }
    fn configstring(&mut self, _: &mut Server, index: usize, text: &mut String) -> Verdict {
        if index == 544 {
            *text = text.replace("sarge", "major");
        }
        Verdict::Allow
    }
}

#[test]
fn with_its_rights_a_plugin_changes_what_passes_and_without_them_nothing() {
    for has_rights in [true, false] {
        let rights: &[&str] =
            if has_rights { &["connections", "userinfo", "commands", "input", "messages"] } else { &[] };
        let mut play = setup().plugin(plugin::<Censor>("censor", rights)).start();
        let ann = play.enter("Darn", [0, 0]);
        play.input(ann).forward = 127;
        play.run(500);
        let has_stood = play.player(ann).origin.truncate().length() < 1.0;
        for line in ["say oh darn it", "say spam", "team spectator"] {
            play.command(ann, line);
        }
        let bob = play.join("Bob");
        let said = heard(&mut play, ann);
        let effects = [
            has_stood,
            play.try_join(r"\name\Eve") == Err("Not you.".to_owned()),
            play.userinfo(ann).value("name") == "Dear",
            said.contains("oh d'  quit // it"),
            !said.contains("spam"),
            play.team(ann) != baseq3::prelude::Team::Spectator,
            heard(&mut play, bob).contains("is here"),
            play.configstring(544).contains("major"),
        ];
        assert_eq!(effects, [has_rights; 8], "{said}");
    }
}

#[test]
fn a_plugin_sees_the_world() {
    #[derive(Default, Serialize, Deserialize)]
    struct Looker;
    impl Plugin for Looker {
        fn chat(&mut self, server: &mut Server, chat: &mut Chat) -> Verdict {
            let eye = chat.player.state().origin;
            let trace = server.trace(eye, eye + 900.0 * Vec3::X, chat.player.slot().entity());
            let met = server.entity(fragbox_plugin::guest::EntityNum::new(trace.entity).unwrap()).unwrap();
            server.tell(chat.player, format!("\"{}\" is at {}", trace.entity, met.shared.current_origin.x));
            Verdict::Allow
        }
    }

    let mut play = setup().plugin(plugin::<Looker>("looker", &[])).start();
    let (ann, _) = (play.enter("Ann", [0, 0]), play.enter("Bob", [300, 0]));
    play.command(ann, "say who?");
    assert!(play.heard(ann).contains(&"chat \"'1' is at 300\"".to_owned()));
}
