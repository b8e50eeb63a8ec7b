//! Joining, watching, idling and being kept out.

use baseq3::rules::{MoveFlags, MoveType};

use crate::stage::*;

#[test]
fn a_newcomer_is_published_and_armed() {
    for dialect in Dialect::ALL {
        let mut play = setup(dialect, GameType::FreeForAll).start();
        let ann = play.try_join(r"\name\Ann\model\sarge\headmodel\major\color1\4\color2\5\handicap\70").unwrap();
        let published = r"n\Ann\t\0\model\sarge\hmodel\major\g_redteam\\g_blueteam\\c1\4\c2\5\hc\70\w\0\l\0\tt\0\tl\0";
        assert_eq!(play.configstring(cs::PLAYERS), published);
        assert_eq!(play.configstring(cs::GAME_VERSION), dialect.game_version());
        assert_eq!(play.configstring(cs::ITEMS).len(), Item::table_len(dialect));
        assert_eq!(play.cvar("pmove_msec"), dialect.default_move_msec().to_string());
        assert!(!play.output().contains("refused"), "the stock game needs no grant");
        let player = play.player(ann);
        assert_eq!((player.health(), player.max_health(dialect), player.weapon()), (95, 70, Weapon::Machinegun));
        assert_eq!(player.stat(dialect, Stat::Weapons), Weapon::Gauntlet.bit() | Weapon::Machinegun.bit());
    }
}

#[test]
fn a_change_of_name_is_announced_and_leaving_frees_the_slot() {
    let mut play = deathmatch().start();
    let (ann, bob) = (play.join("Ann"), play.join("Bob"));
    play.command(ann, r#"userinfo "\name\^1Anna""#);
    assert!(play.hears(bob, "Ann^7 renamed to ^1Anna"));
    play.command(ann, "disconnect");
    assert_eq!((play.configstring(cs::PLAYERS).as_str(), play.entity(ann.entity()).shared.linked), ("", 0));
}

#[test]
fn a_password_is_asked_for_and_advertised() {
    let mut play = deathmatch().cvar("g_password", "sesame").start();
    let join = |play: &mut Play, password| play.try_join(&format!(r"\name\Ann\ip\10.0.0.1\password\{password}")).err();
    assert_eq!(join(&mut play, "guess").as_deref(), Some("Invalid password"));
    assert_eq!((join(&mut play, "sesame"), play.cvar("g_needpass").as_str()), (None, "1"));
    play.console("set g_password none");
    play.tic();
    assert_eq!((join(&mut play, "guess"), play.cvar("g_needpass").as_str()), (None, "0"));
}

#[test]
fn addresses_are_banned_by_mask_or_let_in_by_it() {
    let mut play = deathmatch().start();
    let admits = |play: &mut Play| {
        ["10.1.2.3:27960", "10.2.2.3", "[2001:db8::1]:27960"].map(|ip| {
            let joined = play.try_join(&format!(r"\name\Ann\ip\{ip}"));
            joined.map(|client| play.command(client, "disconnect")).is_ok()
        })
    };
    play.console("addip 10.1");
    assert_eq!((admits(&mut play), play.console("listip").as_str()), ([false, true, true], "10.1.*.*\n"));
    play.console("set g_filterBan 0");
    play.tic();
    assert_eq!(admits(&mut play), [true, false, false]);
    assert_eq!(play.console("addip 10.300"), "Bad filter address: 10.300\n");
    assert_eq!(play.console("removeip 10.1.*.*"), "Removed.\n");
    assert_eq!(play.cvar("g_banIPs"), "");
}

#[test]
fn a_long_list_of_bans_outlasts_the_level() {
    let mut play = deathmatch().start();
    for part in 0..100 {
        drop(play.console(&format!("addip 10.200.200.{part}")));
    }
    play.tic();
    play.console("map room");
    play.tic();
    assert!(play.try_join(r"\name\Ann\ip\10.200.200.99").is_err());
}

#[test]
fn an_idle_player_is_warned_and_dropped() {
    let mut play = deathmatch().cvar("g_inactivity", 15).start();
    let [ann, bob] = [(); 2].map(|()| play.try_join(r"\name\P\ip\10.0.0.1").unwrap());
    play.input(bob).up = 127;
    play.run(5500);
    assert!(play.hears(ann, "Ten seconds until inactivity drop!"));
    play.run(10_000);
    assert_eq!(play.clients(), [bob]);
}

#[test]
fn a_spectator_flies_unseen_and_follows_players_in_turn() {
    let mut play = deathmatch().start();
    let [ann, bob, cy] = [("Ann", 0), ("Bob", 100), ("Cy", 200)].map(|(name, x)| play.enter(name, [x, 0]));
    play.command(cy, "team spectator");
    play.input(cy).up = 127;
    play.run(500);
    assert_eq!((play.player(cy).move_type(), play.entity(cy.entity()).shared.linked), (MoveType::Spectator, 0));
    assert!(play.player(cy).origin.z > 100.0);
    play.input(cy).up = 0;

    play.press(cy, Buttons::ATTACK);
    assert_eq!(play.player(cy).client_num, ann.raw());
    for (command, seen) in
        [("follownext", bob), ("follownext", ann), ("followprev", bob), ("follow ANN", ann), ("follow", cy)]
    {
        play.command(cy, command);
        play.tic();
        let view = play.player(cy);
        assert_eq!(
            (view.client_num, view.move_flags().contains(MoveFlags::FOLLOW)),
            (seen.raw(), seen != cy),
            "{command}"
        );
    }
    play.command(cy, "follow 1");
    play.tic();
    play.command(bob, "disconnect");
    play.tic();
    assert_eq!((play.player(cy).client_num, play.player(cy).move_type()), (cy.raw(), MoveType::Spectator));
}

#[test]
fn a_camera_follows_whoever_leads() {
    let mut play = deathmatch().start();
    let [ann, bob, cy] = [0, 100, 200].map(|x| play.enter("P", [x, 0]));
    play.command(cy, "team follow1");
    play.frag(bob, ann);
    play.tic();
    assert_eq!(play.player(cy).client_num, bob.raw());
    play.console("map_restart 0");
    play.run(200);
    assert_eq!((play.team(cy), play.player(cy).client_num), (Team::Spectator, ann.raw()));
}

#[test]
fn in_baseoa_whoever_comes_back_keeps_their_score() {
    let mut play = setup(Dialect::Baseoa, GameType::FreeForAll).start();
    let userinfo = format!(r"\name\Ann\cl_guid\{}", "A1".repeat(16));
    let ann = play.try_join(&userinfo).unwrap();
    let bob = play.join("Bob");
    let cy = play.join("Cy");
    play.frag(ann, bob);
    play.frag(ann, cy);
    play.frag(bob, ann);
    play.command(ann, "disconnect");
    let ann = play.try_join(&userinfo).unwrap();
    assert_eq!(play.score(ann), 2);
    play.console("forceteam ann spectator");
    play.console("forceteam ann free");
    assert_eq!(play.score(ann), 1, "less the suicide of leaving");
}

#[test]
fn synchronous_clients_move_once_a_frame() {
    let mut play = deathmatch().cvar("g_synchronousClients", 1).start();
    let ann = play.enter("Ann", [0, 0]);
    play.input(ann).forward = 127;
    play.run(1000);
    assert_eq!((play.player(ann).command_time, play.player(ann).velocity.x), (play.time(), 320.0));
}
