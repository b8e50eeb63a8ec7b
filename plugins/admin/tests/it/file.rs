use super::*;

fn admin_dat() -> String {
    format!(
        "[level]\nlevel   = 0\nname    = Guest\nflags   = ah\n\n\
         [level]\nlevel   = 3\nname    = Keeper\nflags   = ahk\n\n\
         [admin]\nname    = ^1Ann\nguid    = {}\nlevel   = 3\nflags   = b-k\n\n\
         [ban]\nname    = Eve\nguid    = {}\nip      = 192.0.2.6\nreason  = aimbot\nmade    = 01/02/09 03:04:05\n\
         expires = 0\nbanner  = Ann\n\n\
         [command]\ncommand = moon\nexec    = g_gravity 100\ndesc    = Low gravity\nlevels  = 3 5\n\n\
         [warning]\nname    = Bob\nguid    = {}\nip      = 192.0.2.2\nwarning = rude\nexpires = 500\nwarner  = Ann\n",
        guid(1),
        guid(6),
        guid(2)
    )
}

#[test]
fn all_of_a_file_is_taken_over_and_its_admins_need_a_secret() {
    let mut play = server().file("admin.dat", admin_dat()).start();
    assert_has(
        play.output(),
        "admin.dat: levels 2, admins 1, bans 1, warnings 1, commands 1; admins who cannot log in",
    );
    assert_has(connect(&mut play, "Eve", 6, "192.0.2.99").unwrap_err(), "banned for good: aimbot");
    let (ann, bob) = (join(&mut play, "Ann", 1), join(&mut play, "Bob", 2));
    assert_has(play.console("!warn Bob"), "warning 2");
    for (line, answer) in
        [("!login my own secret", "no secret yet"), ("!password my own secret", "log in first"), ("!moon", "denied")]
    {
        assert_has(say(&mut play, ann, line), answer);
    }
    play.console(&format!("!setsecret ann {SECRET}"));
    assert_has(say(&mut play, ann, &format!("!login {SECRET}")), "level 3 (Keeper^7)");
    assert_has(say(&mut play, ann, "!kick Bob"), "permission denied");
    assert_has(say(&mut play, bob, "!time"), "permission denied");
    say(&mut play, ann, "!moon");
    assert_has(play.output(), "plugin grant admin cvar:g_gravity");
    play.console("plugin grant admin cvar:g_gravity");
    say(&mut play, ann, "!moon");
    assert_eq!(play.cvar("g_gravity"), "100");
    assert_has(say(&mut play, ann, "!ban Bob 1d"), "banned Bob");
    assert_eq!(play.file("admin.dat"), "", "nothing is written");
}

#[test]
fn what_admins_change_lasts_and_so_does_an_edit_of_the_file() {
    let restart = |play: &Play, text: &str| server().after(play).file("admin.dat", text).start();
    let mut play = server().file("admin.dat", admin_dat()).start();
    play.console("!unban 1; !setlevel Ann 0");
    let mut play = restart(&play, &admin_dat());
    assert_eq!(play.console("!showbans; !listadmins"), "!showbans: there are none\n!listadmins: there are none\n");

    let edited = admin_dat().replace("192.0.2.6", "192.0.2.7").replace("b-k", "");
    let play = restart(&play, &edited);
    for mut play in [server().after(&play).start(), restart(&play, "[\0b\0")] {
        assert_has(play.console("!showbans"), "192.0.2.7");
        assert_has(play.console("!listadmins"), "level 3 (Keeper)");
    }
    let mut play = restart(&play, &edited.replace("expires = 0", "expires = never"));
    assert_has(play.output(), "admin.dat, line 23: the expires \"never\" is not a whole number");
    assert_has(play.console("!showbans"), "192.0.2.7");

    let mut play = restart(&play, "[level]\nlevel = 0");
    assert_eq!(play.console("!showbans; !listadmins"), "!showbans: there are none\n!listadmins: there are none\n");
}

#[test]
fn a_command_whose_name_is_taken_is_left_out() {
    let text =
        "[command]\ncommand = teams\nexec = x\n[command]\ncommand = Kick\nexec = x\n[command]\ncommand = a;b\nexec = x";
    let mut play =
        setup(stock()).file("admin.dat", text).plugin(plugin_balance::module()).plugin(plugin_admin::module()).start();
    let report = play.console("!readconfig");
    for line in
        ["line 1: there is a !teams already", "line 4: there is a !kick already", "line 8: the command \"a;b\" is not"]
    {
        assert_has(&report, line);
    }
}
