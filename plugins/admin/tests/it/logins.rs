use super::*;

fn level(play: &mut Play, player: ClientNum) -> String {
    say(play, player, "!admintest").split_once("is at level ").unwrap().1[..1].to_owned()
}

#[test]
fn a_login_outlasts_maps_and_swaps_but_not_a_disconnect() {
    let mut play = server().start();
    let bob = join(&mut play, "Bob", 2);
    let ann = join_as_admin(&mut play, "Ann", 1, 4);
    play.console("map test");
    play.load_plugin(plugin_admin::module());
    play.swap();
    assert_eq!(level(&mut play, ann), "4");
    leave(&mut play, ann);
    let ann = join(&mut play, "Ann", 1);
    assert_eq!(level(&mut play, ann), "0");
    assert_has(say(&mut play, ann, "!kick Bob"), "permission denied");
    assert_has(say(&mut play, ann, &format!("!login {SECRET}")), "logged in at level 4");
    let seen = [play.heard(bob).concat(), play.output().to_owned(), play.file("games.log"), play.console("!audit")];
    assert!(!seen.concat().contains("horse"));
}

#[test]
fn a_copied_guid_gets_no_level_and_few_guesses() {
    let mut play = server().start();
    let ann = join_as_admin(&mut play, "Ann", 1, 4);
    leave(&mut play, ann);
    let eve = connect(&mut play, "Ann", 1, "192.0.2.66").unwrap();
    assert_has(say(&mut play, eve, "!password my own secret"), "log in first");
    play.console(&format!("!setlevel {eve} 3"));
    assert_eq!(level(&mut play, eve), "0");
    for _ in 0..5 {
        assert_has(say(&mut play, eve, "!login wrong guess"), "not your secret");
    }
    leave(&mut play, eve);
    let eve = connect(&mut play, "Ann", 1, "192.0.2.66").unwrap();
    assert_has(say(&mut play, eve, &format!("!login {SECRET}")), "try in 10m");
    let ann = join(&mut play, "Ann", 1);
    assert_has(say(&mut play, ann, &format!("!login {SECRET}")), "logged in at level 3");
    assert_eq!(level(&mut play, eve), "0");
}

#[test]
fn nobody_rises_above_or_acts_on_a_higher_level() {
    let mut play = server().file("admin.dat", "[level]\nlevel=1\nflags=*\n[level]\nlevel=2\nflags=*").start();
    let (ann, bob) = (join_as_admin(&mut play, "Ann", 1, 2), join_as_admin(&mut play, "Bob", 2, 1));
    for line in
        ["!kick Ann", "!mute Ann", "!setlevel Ann 0", "!setsecret Ann my own secret", &format!("!ban {}", guid(1))]
    {
        assert_has(say(&mut play, bob, line), "outranks you");
    }
    assert_has(say(&mut play, bob, "!setlevel Bob 2"), "above your own level");
    assert_has(say(&mut play, bob, "!password short"), "at least 8");
    play.command(bob, &format!(r#"userinfo "\name\Bob\cl_guid\{}""#, guid(1)));
    assert_eq!(level(&mut play, bob), "1");
    say(&mut play, ann, "!setlevel Bob 0");
    assert_has(say(&mut play, bob, "!kick Ann"), "permission denied");
}

#[test]
fn help_and_levels_cover_other_plugins() {
    let mut play = server().cvar("g_gametype", 3).plugin(plugin_balance::module()).start();
    let (ann, bob) = (join_as_admin(&mut play, "Ann", 1, 3), join(&mut play, "Bob", 2));
    assert_has(
        say(&mut play, bob, "!help"),
        "admin:^7 !login !logout !password !help !admintest !time\n^3balance:^7 !teams\n",
    );
    assert_has(say(&mut play, ann, "!help"), "balance:^7 !teams !balance\n");
    assert_has(say(&mut play, ann, "!help !kick"), "!kick PLAYER [REASON...]^7: Drops a player.");
    assert_has(say(&mut play, ann, "!balance"), "Red^7 has");
    assert_has(say(&mut play, bob, "!balance"), "permission denied");
}

#[test]
fn a_game_with_admins_of_its_own_is_given_no_command() {
    let mut play = server().cvar("g_admin", "admin.dat").start();
    let ann = join(&mut play, "Ann", 1);
    assert_has(say(&mut play, ann, "!admintest"), "is at level 0");
    assert!(play.logged("say: Ann: ^2!admintest"));
    play.command(ann, "!slap Ann");
    assert!(play.heard(ann).is_empty());
}
