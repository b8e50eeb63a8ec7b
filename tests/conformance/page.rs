//! The operator's page, in a real browser.

use fragbox_assets::SearchPath;
use fragbox_connection::Dialect;
use fragbox_tests::{Remote, Site, TOKEN, kept_folder};

use crate::browser::Browser;

const NAME: &str = "<img src=x onerror=alert(1)>";
const HOSTNAME: &str = "</span><script>alert(2)</script>";
const ENTER: char = '\u{e007}';

#[test]
fn it_shows_html_as_text_and_lets_the_operator_swap_and_roll_back() {
    let site = Site::default();
    let broken = r#"(module (import "game_v1" "trap_Error" (func $error (param i32))) (memory (export "memory") 1)
        (data (i32.const 8) "<i>oops</i>")
        (func (export "vmMain") (param i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32) (result i32)
            (call $error (i32.const 8)) (i32.const 0)))"#;
    site.write("broken.wasm", wat::parse_str(broken).unwrap());
    site.write("next.wasm", fragbox_native::BUILT_INS[0].source);
    let _host = site.host(&format!(
        "[match]
        duel = {{ port = 7001, cvars.bot_minplayers = 2 }}
        frenzy = {{ port = 7002, cvars = {{ bot_minplayers = 5, sv_hostname = '^3Frenzy ^7{HOSTNAME}' }} }}
        lost = {{ port = 7003, map = 'absent' }}"
    ));
    let mut page = Browser::open(&format!("http://{}/", site.web().address));
    let _player = Remote::join(site.address(7002), Dialect::Ioquake3, NAME, SearchPath::default());
    page.wait_for("#totals", "3 matches · 1 person");
    page.wait_for("#matches li:last-child", "failed");
    page.click("a[href='#frenzy']");
    page.wait_for("#players", NAME);
    assert_eq!(page.text("#hostname"), format!("Frenzy {HOSTNAME}"));
    assert_eq!(page.evaluate("document.querySelector('#send').matches(':disabled')"), true);
    assert_eq!(page.text("#plugins"), "The token shows them.");

    page.type_in("#token", &format!("{TOKEN}{ENTER}"));
    page.wait_for("#log", NAME);
    page.type_in("#command", &format!("echo <u>typed</u>{ENTER}"));
    page.wait_for("#log", "\n<u>typed</u>");
    let swap = |page: &Browser, file| {
        page.type_in("#file", site.path(file).to_str().unwrap());
        page.click("#send");
    };
    swap(&page, "broken.wasm");
    page.wait_for("#outcome", "swap refused");
    page.wait_for("#faults", "<i>oops</i>");
    swap(&page, "next.wasm");
    page.wait_for("#modules div:first-child", "uploaded next.wasm");
    page.screenshot(&kept_folder("page").join("frenzy.png"));
    page.click("#rollback");
    page.wait_for("#modules div:first-child", "built-in baseq3");
    assert_eq!(site.web().json("/api/matches/frenzy")["previous_module"]["origin"], "uploaded next.wasm");

    let vampire = fragbox_native::PLUGINS.iter().find(|plugin| plugin.name == "vampire").unwrap();
    site.write("vampire-1.2.wasm", vampire.source);
    page.type_in("#plugin-file", site.path("vampire-1.2.wasm").to_str().unwrap());
    page.click("#send-plugin");
    page.wait_for("#plugin-outcome", "loaded the plugin vampire");
    page.wait_for("#plugins", "service:baseq3");
    page.screenshot(&kept_folder("page").join("plugins.png"));
    page.click("#plugins button");
    page.wait_for("#plugins", "None.");

    assert_eq!(page.evaluate("document.querySelectorAll('main :is(img, script, u), #faults i').length"), 0);
    assert_eq!(page.evaluate("document.querySelector('#plot .mean').getTotalLength() > 0"), true);
    assert_eq!(page.complaints(), [serde_json::Value::Null; 0]);
}
