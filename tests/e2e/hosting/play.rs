//! What happens in a game, on `/api/events`.

use serde_json::{Value, json};

use super::{join, site};
use crate::rogue::puppet::{On, Puppet};

const KINDS: [&str; 6] = ["chat", "kill", "pickup", "flag", "team_change", "match_end"];

/// Until the stream ends, with no time or match, and with names for players.
fn play(events: impl Iterator<Item = Value>) -> Vec<Value> {
    let mut seen = Vec::new();
    for mut event in events.filter(|event| KINDS.iter().any(|kind| event["type"] == *kind)) {
        let fields = event.as_object_mut().unwrap();
        fields.retain(|key, _| key != "time" && key != "match");
        for player in fields.values_mut().filter(|value| value.is_object()) {
            *player = player["name"].clone();
        }
        seen.push(event);
    }
    seen
}

#[test]
fn the_built_in_game_gives_chat_kills_and_teams() {
    let site = site();
    let host = site.host("[match.a]\nport = 7001\ncvars = { g_gametype = 3, sv_floodProtect = 0, g_teamAutoJoin = 1 }");
    let mut ann = join(&site, 7001, "Ann");
    let [strangers, operators] = [site.web(), site.operator()].map(|web| web.lines("/api/events"));
    site.console("a", "status");
    for command in ["say Exit: forged", "say_team \"to us\"", "tell 0 \"to me\"", "kill", "team spectator"] {
        ann.player.client.send_command(command);
    }
    ann.run_until("leave the team", |player| player.heard("joined the spectators"));
    host.terminate();
    let mut operators = play(operators);
    operators.retain(|event| event["type"] != "pickup");
    let team = json!({ "type": "team_change", "player": "Ann", "from": operators[4]["from"], "to": "spectator" });
    let chat = |channel, text| json!({ "type": "chat", "player": "Ann", "channel": channel, "text": text });
    let kill = |means| json!({ "type": "kill", "killer": "Ann", "victim": "Ann", "means": means });
    let chats = [chat("all", "Exit: forged"), chat("team", "to us"), chat("private", "to me")];
    assert_eq!(operators, [&chats[..], &[kill(json!("MOD_SUICIDE")), team.clone()]].concat());
    assert_eq!(play(strangers), [kill(Value::Null), team]);
}

#[test]
fn any_games_log_gives_pickups_flags_and_the_end_and_a_hidden_match_gives_strangers_none() {
    let site = site();
    let lines = [
        "Item: 0 weapon_railgun",
        "Item: 0 team_CTF_neutralflag",
        "Kill: 1022 0 16: x killed y by MOD_LAVA",
        "Exit: Over.",
    ];
    let log = lines.map(|line| format!("(call $trap_Print `{line}\\n`)")).concat();
    site.write("plain.wasm", Puppet::default().on(On::Console, &log).build());
    let host = site.host("game = 'plain.wasm'\n[match.a]\nport = 7001\n[match.hidden]\nport = 7002");
    site.console("hidden", "spmap arena");
    let _players = [7001, 7002].map(|port| join(&site, port, "Ann"));
    let streams = [(site.operator(), "hidden"), (site.web(), "a"), (site.web(), "hidden")];
    let streams = streams.map(|(web, name)| web.lines(&format!("/api/events?match={name}")));
    for name in ["a", "hidden"] {
        site.console(name, "go");
    }
    host.terminate();
    let [operators, strangers, strangers_to_hidden] = streams.map(play);
    let flag = json!({ "type": "flag", "player": "Ann", "flag": "free", "deed": "taken" });
    let expected = [
        json!({ "type": "pickup", "player": "Ann", "item": "weapon_railgun" }),
        flag.clone(),
        json!({ "type": "kill", "killer": null, "victim": "Ann", "means": "MOD_LAVA" }),
        json!({ "type": "match_end", "reason": "Over." }),
    ];
    assert_eq!(operators, expected);
    let kill = json!({ "type": "kill", "killer": null, "victim": "Ann", "means": null });
    assert_eq!(strangers, [flag, kill, json!({ "type": "match_end", "reason": null })]);
    assert_eq!(strangers_to_hidden, [Value::Null; 0]);
}
