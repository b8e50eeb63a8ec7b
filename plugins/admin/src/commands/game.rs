//! Teams, maps and votes.

use fragbox_plugin::prelude::*;
use fragbox_plugin::text::quoted;

use super::Order;
use crate::{Admin, team_named};

/// What a game shows for a player from whom nothing comes.
const LOST_PING: i32 = 999;
const MAX_NAME_LETTERS: usize = 31;

pub fn rename(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let player = order.target(admin, server)?;
    let name: String = order.text("NAME").chars().take(MAX_NAME_LETTERS).collect();
    order.announce(server, format_args!("renamed {player} to {name}^7"));
    let mut userinfo = player.userinfo();
    userinfo.set("name", name);
    server.set_userinfo(player, &userinfo);
    Ok(())
}

fn team(server: &Server, order: &Order) -> Result<Team, Mistake> {
    match team_named(order.text("TEAM")).ok_or("a team is r, b, f or s")? {
        Team::Red | Team::Blue if !server.has_teams() => Err("this game type has only f and s".into()),
        Team::Free if server.has_teams() => Err("this game type has r, b and s".into()),
        team => Ok(team),
    }
}

pub fn put_team(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let (player, team) = (order.target(admin, server)?, team(server, order)?);
    server.put_on_team(player, team);
    order.announce(server, format_args!("moved {player} to {team}"));
    Ok(())
}

pub fn lock(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let team = team(server, order)?;
    if team == Team::Spectator {
        return Err("anybody may watch".into());
    }
    admin.locked_teams.insert(team);
    order.announce(server, format_args!("locked {team}"));
    Ok(())
}

pub fn unlock(admin: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let team = team(server, order)?;
    if !admin.locked_teams.remove(&team) {
        return Err(format!("{team} is not locked").into());
    }
    order.announce(server, format_args!("unlocked {team}"));
    Ok(())
}

pub fn bench_the_lagging(_: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let mut lagging = server.standings();
    lagging.retain(|player| !player.is_bot() && player.ping() >= LOST_PING);
    if lagging.is_empty() {
        return Err("no player's ping is 999".into());
    }
    for player in lagging {
        server.put_on_team(player, Team::Spectator);
        order.announce(server, format_args!("made a spectator of {player}, whose ping is 999"));
    }
    Ok(())
}

pub fn shuffle(_: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    if !server.has_teams() {
        return Err("this game type has no teams".into());
    }
    let turns = [Team::Red, Team::Blue, Team::Blue, Team::Red].into_iter().cycle();
    for (player, team) in server.standings().into_iter().zip(turns) {
        server.put_on_team(player, team);
    }
    server.run("map_restart 0");
    order.announce(server, "shuffled the teams");
    Ok(())
}

pub fn restart(_: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    server.run("map_restart 0");
    order.announce(server, "restarted the match");
    Ok(())
}

pub fn map(_: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    let map = order.text("MAP").to_ascii_lowercase();
    if !server.maps().contains(&map) {
        return Err(format!("there is no map {map}").into());
    }
    server.run(format_args!("map_now {}", quoted(&map)));
    order.announce(server, format_args!("changed the map to {map}"));
    Ok(())
}

pub fn next_map(_: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    server.run("map_skip");
    order.announce(server, "went on to the next map");
    Ok(())
}

pub fn pass_vote(_: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    vote_for_all(server, order, "yes")
}

pub fn cancel_vote(_: &mut Admin, server: &mut Server, order: &Order) -> Outcome {
    vote_for_all(server, order, "no")
}

fn vote_for_all(server: &mut Server, order: &Order, answer: &str) -> Outcome {
    if !server.is_voting() {
        return Err("no vote is open".into());
    }
    for player in server.people() {
        server.act_as(player, &format!("vote {answer}"));
    }
    order.announce(server, format_args!("voted {answer} for everybody"));
    Ok(())
}
