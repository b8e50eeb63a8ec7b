//! Plugins by the host file, by `--watch` and over HTTP.

use std::fs;

use fragbox_tests::{Process, Site, assert_logged, server_arguments};
use serde_json::{Value, json};

use super::clerk::{clerk, quit, said, serving, site, start};
use super::endpoints::{Peer, reply};

const ONE_MATCH: &str = "game = 'plain.wasm'\n[match.a]\nport = 7001\n";

fn plugins(site: &Site, name: &str) -> Vec<Value> {
    site.operator().json(&format!("/api/matches/{name}/plugins"))["plugins"].as_array().unwrap().clone()
}

fn names(plugins: &Value) -> Vec<&str> {
    plugins.as_array().unwrap().iter().map(|plugin| plugin["name"].as_str().unwrap()).collect()
}

fn edition(server: &mut Process, name: &str) -> String {
    said(&server.console(&format!("!{name}-do edition")), "edition")
}

fn serve_http(site: &Site, arguments: &str) -> Process {
    start(&mut serving(site, 7001, &format!("--http {} --http-token-file token {arguments}", site.web().address)))
}

#[track_caller]
fn upload(site: &Site, path: &str, module: Vec<u8>) {
    let (status, answer) = site.operator().post(&format!("/api/matches/{path}"), module);
    assert_eq!(status, 200, "{answer}");
}

/// What it prints, on either stream.
fn check(site: &Site, text: &str) -> String {
    site.write("host.toml", format!("version = 1\n[match.a]\nport = 1\n{text}"));
    let output = site.fragbox().args(["host", "host.toml", "--check"]).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat())
        .unwrap()
        .replace(&site.path("").display().to_string(), "")
}

#[test]
fn a_check_shows_plugins_and_endpoints_but_no_secret() {
    let site = site();
    site.write("mods/clerk-2.wasm", clerk("clerk", "", "kick act"));
    let text = "rights = ['endpoint:hook', 'shared-store']
        cvars.clerk_token = 'hush'
        commands = ['endpoint x \"https://hush\"']
        plugins = ['vampire', { file = 'mods/clerk-2.wasm', trust = true, revoke = ['act'], budgets.call_ms = 5 }]
        [match.b]\nport = 2
        [[match.b.plugins]]\nname = 'copy'\nfile = 'clerk.wasm'\ngrant = ['endpoint:site']
        [endpoint.hook]\nurl = 'https://hush.test/hush'\nheaders.Authorization = 'hush'\nmatches = ['a']
        [endpoint.site]\nurl = 'http://hush.test'";
    let expected = r#"a on 0.0.0.0:1
  folder: matches/a
  set clerk_token "..."
  set sv_grant "endpoint:hook shared-store"
  endpoint hook
  endpoint site
  plugin vampire
  plugin clerk: mods/clerk-2.wasm
    grant kick
    revoke act
    5 ms a call, 32 MiB of memory, 16 MiB of store
  store: matches/.fragbox/store.sqlite
  endpoint ...
b on 0.0.0.0:2
  folder: matches/b
  set sv_grant ""
  endpoint site
  plugin copy: clerk.wasm
    grant endpoint:site
  store: matches/.fragbox/store.sqlite
"#;
    let shown = check(&site, text);
    assert_eq!(shown.split_inclusive('\n').filter(|line| !line.starts_with("  base: ")).collect::<String>(), expected);
}

#[test]
fn a_wrong_plugin_or_endpoint_is_refused_with_its_line_and_no_secret() {
    let site = site();
    for (text, line, cause) in [
        ("plugins = 'admin'", 4, "expected a sequence"),
        ("plugins = [\n7]", 5, "a plugin's name, its file, or a table"),
        ("plugins = ['Admin']", 4, "cannot be called \"Admin\""),
        ("plugins = ['absent.wasm']", 4, "can't read absent.wasm"),
        ("plugins = ['clerk',\n'clerk.wasm']", 5, "clerk is listed twice"),
        ("plugins = [{ grant = [] }]", 4, "needs a name or a file"),
        ("plugins = [{ name = 'a', trust = true }]", 4, "trust needs a file"),
        ("[[match.a.plugins]]\nname = 'a'\nrights = []", 6, "unknown field `rights`"),
        ("[[match.a.plugins]]\nname = 'a'\ngrant = ['kik']", 6, "\"kik\" is no right"),
        ("[[match.a.plugins]]\nname = 'a'\nbudgets.memory_mib = 5000", 6, "from 1 to 4095"),
        ("[endpoint]\nhook = 'https://hush'", 5, "expected a table with url"),
        ("[endpoint.Hook]\nurl = 'https://hush'", 4, "an endpoint's name"),
        ("[endpoint.hook]\nurl = 'hush.test'", 5, "starts with http://"),
        ("[endpoint.hook]\nurl = 'http://a'\nheaders = ['Key: hush']", 6, "expected a map"),
        ("[endpoint.hook]\nurl = 'http://a'\nheaders = 'Key: hush'", 6, "invalid type: string, expected a map"),
        ("[endpoint.hook]\nurl = 'http://a'\nheaders.Key = \"hush\\nhush\"", 6, "a header is"),
        ("[endpoint.hook]\nurl = 'http://a'\nmatches = ['b']", 6, "there is no match \"b\""),
        ("mod = 'matches'", 2, "a could read matches/.fragbox/store.sqlite"),
    ] {
        let said = check(&site, text);
        let is_named = said.starts_with(&format!("fragbox: host.toml:{line}: ")) && said.contains(cause);
        assert!(is_named && !said.contains("hush"), "{text}: {said}");
    }
}

#[test]
fn a_match_follows_its_plugins_in_the_file_without_starting_again() {
    let site = site();
    site.write("second.wasm", clerk("second", "first", ""));
    site.write("clerk-2.wasm", clerk("clerk", "second", ""));
    let mut host = site.host(&format!("{ONE_MATCH}plugins = ['clerk.wasm']\ncommands = ['!clerk-do set early 1']"));
    assert_eq!(said(&site.console("a", "!clerk-do get early"), "got"), "1");
    let mut change = |list: &str, holds: &dyn Fn(&Value) -> bool| {
        site.replan(&mut host, &format!("{ONE_MATCH}plugins = [{list}]\ncommands = ['!clerk-do set early 1']"));
        site.wait_until(&mut host, "a", |it| holds(&it["plugins"]))["plugins"].clone()
    };
    change("{ file = 'clerk.wasm', grant = ['kick'] }, 'second.wasm'", &|it| {
        it[0]["rights"] == json!(["kick"]) && names(it).len() == 2
    });
    let swapped = change("'clerk-2.wasm', 'second.wasm'", &|it| it[0]["module"]["origin"] == "clerk-2.wasm");
    assert_eq!([&swapped[0]["previous_module"]["origin"], &swapped[0]["rights"]], [&json!("clerk.wasm"), &json!([])]);
    change("'second.wasm', 'clerk-2.wasm'", &|it| names(it) == ["second", "clerk"]);
    let left = change("'second.wasm'", &|it| names(it) == ["second"]);
    site.write("second.wasm", clerk("second", "mended", ""));
    change("'second.wasm'", &|it| it[0]["module"]["hash"] != left[0]["module"]["hash"]);
    let output = quit(host);
    assert!(output.matches("a has started").count() == 1 && !output.contains("refused"), "{output}");
}

#[test]
fn an_endpoint_is_only_for_its_matches_and_follows_the_file() {
    let site = site();
    let peers = ["one", "two"].map(|body| Peer::replying([reply("200 OK", body)]));
    let plan = |peer: &Peer, user: &str| {
        format!(
            "plugins = [{{ file = 'clerk.wasm', trust = true }}]\n{ONE_MATCH}[match.b]\nport = 7002
            [endpoint.hook]\nurl = '{}'\nheaders.X-Key = 'a-header-secret'\nmatches = ['{user}']",
            peer.url()
        )
    };
    let ask_both = || _ = ["a", "b"].map(|name| site.console(name, "!clerk-do request hook GET /"));
    let mut host = site.host(&plan(&peers[0], "a"));
    ask_both();
    host.wait_for("[a] answer 200 one.");
    host.wait_for("[b] answer 000 the operator has defined no endpoint hook.");
    assert_logged(&peers[0].next(), "x-key: a-header-secret");
    site.replan(&mut host, &plan(&peers[1], "b"));
    ask_both();
    host.wait_for("[b] answer 200 two.");
    host.wait_for("[a] answer 000 the operator has defined no endpoint hook.");
    assert!(!quit(host).contains("-secret"));
}

#[test]
fn watching_swaps_plugins_on_the_built_in_game_and_those_loaded_later() {
    let site = site();
    site.write("home/baseq3/plugins/late.wasm", clerk("late", "first", ""));
    let mut command = site.fragbox();
    command.args(["serve", "--watch"]).args(server_arguments(site.address(7001), &site.path("home")));
    let mut server = start(command.args(["+plugin", "load", "clerk.wasm"]));
    server.wait_for("Watching clerk.wasm");
    server.console("plugin load late");
    server.wait_for(&format!("Watching {}", site.path("home/baseq3/plugins/late.wasm").display()));
    site.write("clerk.wasm", "corrupt");
    server.wait_for("plugin refused: clerk.wasm");
    assert_eq!(edition(&mut server, "clerk"), "first");
    site.write("clerk.wasm", clerk("clerk", "second", ""));
    server.wait_for("swapped the plugin clerk");
    assert_eq!(edition(&mut server, "clerk"), "second");

    server.console("plugin unload clerk");
    site.write("clerk.wasm", clerk("clerk", "third", ""));
    site.write("home/baseq3/plugins/late.wasm", clerk("late", "second", ""));
    server.wait_for("swapped the plugin late");
    assert_eq!(edition(&mut server, "late"), "second");
    assert_logged(&server.console("plugins"), "1 loaded");
}

#[test]
fn the_token_lists_loads_swaps_rolls_back_and_unloads_and_strangers_learn_nothing() {
    let site = site();
    let mut server = serve_http(&site, "");
    let path = "/api/matches/main/plugins/clerk";
    upload(&site, "main/plugins/clerk?trust=true", clerk("clerk", "first", "kick"));
    upload(&site, "main/plugins/clerk?name=v2.wasm", clerk("clerk", "second", "kick act"));
    let [listed] = &plugins(&site, "main")[..] else { panic!("not one") };
    assert_eq!([&listed["rights"], &listed["asks_for"]], [&json!(["kick"]), &json!(["kick", "act"])]);
    assert_eq!([&listed["module"]["origin"], &listed["budgets"][1]["resource"]], ["uploaded v2.wasm", "memory"]);
    let metrics = site.operator().get("/metrics").1;
    assert_logged(&metrics, "fragbox_plugin_faults_total{match=\"main\",plugin=\"clerk\"} 0");
    assert_logged(&metrics, "fragbox_plugin_budget_ratio{match=\"main\",plugin=\"clerk\",resource=\"memory\"} 0.03125");
    for path in ["/api/matches", "/api/matches/main", "/metrics"] {
        assert!(!site.web().get(path).1.contains("clerk"), "{path}");
    }
    assert!(!site.web().with_token("not-the-token").get("/metrics").1.contains("clerk"));
    for (method, path) in
        [("GET", "/api/matches/main/plugins"), ("POST", path), ("DELETE", path), ("POST", &format!("{path}/rollback"))]
    {
        assert_eq!(site.web().send(method, path, b"").0, 401, "{method} {path}");
    }

    assert_eq!(site.operator().post(path, "corrupt").0, 422);
    assert_eq!(site.operator().post(path, fs::read(site.path("plain.wasm")).unwrap()).0, 422);
    assert_eq!(site.operator().post("/api/matches/main/plugins/..%2Fx", "").0, 400);
    assert_eq!(edition(&mut server, "clerk"), "second");
    assert_eq!(site.operator().post(&format!("{path}/rollback"), "").0, 200);
    assert_eq!(edition(&mut server, "clerk"), "first");
    assert_eq!([(); 2].map(|()| site.operator().send("DELETE", path, b"").0), [200, 422]);
    assert!(plugins(&site, "main").is_empty());
}

#[test]
fn an_upload_outlives_the_process_with_its_place_and_rights_until_it_is_unloaded() {
    let site = site();
    let mut server = serve_http(&site, "");
    upload(&site, "main/plugins/zed?trust=true", clerk("zed", "first", "kick act"));
    upload(&site, "main/plugins/abe", clerk("abe", "first", "kick"));
    upload(&site, "main/plugins/zed", clerk("zed", "second", "kick act input"));
    server.console("plugin revoke zed act");
    for _ in 0..2 {
        drop(server);
        server = serve_http(&site, "");
        let rights: Vec<_> = plugins(&site, "main").iter().map(|it| json!([it["name"], it["rights"]])).collect();
        assert_eq!(rights, [json!(["zed", ["kick"]]), json!(["abe", []])]);
        assert_eq!(edition(&mut server, "zed"), "second");
        assert_logged(&server.output(), "it was uploaded before this start");
    }
    server.console("plugin unload zed");
    drop(server);
    let _server = serve_http(&site, "");
    assert_eq!(names(&plugins(&site, "main").into()), ["abe"]);
}

#[test]
fn an_upload_over_a_configured_plugin_ends_at_the_operators_next_choice() {
    let site = site();
    let configured = "+plugin load clerk.wasm";
    let restarted_after_upload = |meanwhile: &dyn Fn(&mut Process), arguments| {
        let mut server = serve_http(&site, configured);
        upload(&site, "main/plugins/clerk", clerk("clerk", "uploaded", ""));
        meanwhile(&mut server);
        drop(server);
        serve_http(&site, arguments)
    };
    let mut server = restarted_after_upload(&|_| {}, configured);
    assert_eq!(edition(&mut server, "clerk"), "uploaded");
    server.console("plugin rollback clerk");
    drop(server);
    assert_eq!(edition(&mut serve_http(&site, configured), "clerk"), "first");
    assert_eq!(
        edition(&mut restarted_after_upload(&|it| _ = it.console("plugin load clerk"), configured), "clerk"),
        "first"
    );
    assert_logged(&restarted_after_upload(&|_| {}, "").console("plugins"), "0 loaded");
    let mut server = restarted_after_upload(&|_| site.write("clerk.wasm", clerk("clerk", "newer", "")), configured);
    assert_eq!(edition(&mut server, "clerk"), "newer");
    assert_logged(&server.output(), "no longer runs, since the plugin's file has been replaced");
}

#[test]
fn an_upload_to_a_hosted_match_has_the_files_rights_and_no_others() {
    let site = site();
    let mut host =
        site.host(&format!("{ONE_MATCH}restart = true\nplugins = [{{ file = 'clerk.wasm', grant = ['act'] }}]"));
    let greedy = clerk("clerk", "uploaded", "kick");
    let (status, answer) = site.operator().post("/api/matches/a/plugins/clerk?trust=true", &greedy);
    assert_eq!(
        (status, answer["error"].as_str().unwrap()),
        (422, "only the host file gives this match's plugins rights")
    );
    upload(&site, "a/plugins/clerk", greedy);
    host.type_line("@a quit");
    host.wait_until("start it again", |host| (host.output().matches("a has started").count() == 2).then_some(()));
    let [listed] = &plugins(&site, "a")[..] else { panic!("not one") };
    assert_eq!([&listed["module"]["origin"], &listed["rights"]], [&json!("uploaded clerk"), &json!(["act"])]);
}
