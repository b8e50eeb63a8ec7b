//! Chromium, driven through WebDriver.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::process::Command;

use fragbox_tests::{Process, Web};
use serde_json::{Value, json};
use tempfile::TempDir;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --no-proxy-server --window-size=1360,1240";
/// WebDriver's key for a reference to an element.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

pub struct Browser {
    web: Web,
    session: String,
    driver: Process,
    _profile: TempDir,
}

impl Browser {
    pub fn open(url: &str) -> Self {
        let profile = TempDir::new().unwrap();
        let mut driver = Process::spawn(Command::new("chromedriver").arg("--port=0").env("HOME", profile.path()));
        let port = driver.wait_until("name its port", |driver| {
            driver.output().split_once("successfully on port ")?.1.split_once('.')?.0.parse::<u16>().ok()
        });
        let web = Web::new(SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
        let mut flags = fragbox_tests::words(FLAGS);
        flags.push(format!("--user-data-dir={}", profile.path().display()));
        // Chromium does not start as root otherwise.
        flags.extend(rustix::process::geteuid().is_root().then(|| "--no-sandbox".to_owned()));
        let wishes = json!({ "goog:chromeOptions": { "args": flags }, "goog:loggingPrefs": { "browser": "WARNING" } });
        let (status, answer) = web.post("/session", json!({ "capabilities": { "alwaysMatch": wishes } }).to_string());
        assert_eq!(status, 200, "{answer}");
        let session = format!("/session/{}", answer["value"]["sessionId"].as_str().unwrap());
        let browser = Self { web, session, driver, _profile: profile };
        browser.call("url", json!({ "url": url }));
        browser
    }

    #[track_caller]
    fn call(&self, path: &str, body: Value) -> Value {
        let (status, answer) = self.web.post(&format!("{}/{path}", self.session), body.to_string());
        assert_eq!(status, 200, "{path}: {answer}");
        answer["value"].clone()
    }

    /// The value of an expression in the page.
    #[track_caller]
    pub fn evaluate(&self, expression: &str) -> Value {
        self.call("execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    /// What is shown in an element, if there is one.
    pub fn text(&self, selector: &str) -> String {
        let text = self.evaluate(&format!("document.querySelector({})?.innerText ?? ''", json!(selector)));
        text.as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn wait_for(&mut self, selector: &str, text: &str) {
        let start = std::time::Instant::now();
        while !self.text(selector).contains(text) {
            let (shown, log) = (self.text("body"), self.driver.output());
            assert!(start.elapsed() < fragbox_tests::PATIENCE, "no {text:?} in {selector}:\n{shown}\n{log}");
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
    }

    #[track_caller]
    fn act(&self, selector: &str, action: &str, body: Value) {
        let found = self.call("element", json!({ "using": "css selector", "value": selector }));
        self.call(&format!("element/{}/{action}", found[ELEMENT].as_str().unwrap()), body);
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
    }

    /// In a field for a file, it chooses that file.
    #[track_caller]
    pub fn type_in(&self, selector: &str, text: &str) {
        self.act(selector, "clear", json!({}));
        self.act(selector, "value", json!({ "text": text }));
    }

    /// The warnings and errors in its console, other than requests that were refused.
    pub fn complaints(&self) -> Vec<Value> {
        let entries = self.call("se/log", json!({ "type": "browser" }));
        entries.as_array().unwrap().iter().filter(|entry| entry["source"] != "network").cloned().collect()
    }

    pub fn screenshot(&self, file: &Path) {
        let answer = self.web.json(&format!("{}/screenshot", self.session));
        let mut convert = Process::spawn(Command::new("convert").arg("inline:-").arg(file));
        convert.type_line(&format!("data:image/png;base64,{}", answer["value"].as_str().unwrap()));
        convert.close_input();
        let (status, output) = convert.finish();
        assert!(status.success(), "{output}");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.web.try_send("DELETE", &self.session, b"");
    }
}
