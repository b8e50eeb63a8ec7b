//! A greeting, rules and timed notices. It needs no rights.

use fragbox_plugin::prelude::*;

const GREETING: Setting<&str> = Setting::new("welcome_text", "Welcome to {server}, {name}.");
const RULES: Setting<&str> = Setting::new("welcome_rules", "");
/// One line of these is shown at a time.
const NOTICES: Setting<&str> = Setting::new("welcome_notices", "");
const NOTICE_SECONDS: Setting<i32> = Setting::new("welcome_interval", 300).within(5, 86_400);

/// A cvar cannot hold a line break, so these two letters stand for one.
const LINE_BREAK: &str = r"\n";

#[derive(Default, Serialize, Deserialize)]
pub struct Welcome {
    notices_shown: usize,
    /// The timer runs only while there is somebody to read.
    is_timer_set: bool,
}

impl Plugin for Welcome {
    fn register(&self, registry: &mut Registry<Self>) {
        registry.setting(&GREETING);
        registry.setting(&RULES);
        registry.setting(&NOTICES);
        registry.setting(&NOTICE_SECONDS);
        registry.command("rules", "Shows this server's rules.", Self::show_rules);
    }

    fn started(&mut self, server: &mut Server) {
        self.plan_notice(server);
    }

    fn entered(&mut self, server: &mut Server, player: Player) {
        for line in lines(&GREETING) {
            server.tell(player, fill_in(server, &line, player));
        }
        if !lines(&RULES).is_empty() {
            server.tell(player, "Say ^3!rules^7 to read the rules.");
        }
        self.plan_notice(server);
    }

    fn timer(&mut self, server: &mut Server, _name: &str, _player: Option<Player>) {
        let notices = lines(&NOTICES);
        if !notices.is_empty() {
            let notice = &notices[self.notices_shown % notices.len()];
            for player in server.people() {
                server.tell(player, fill_in(server, notice, player));
            }
            self.notices_shown += 1;
        }
        self.is_timer_set = false;
        self.plan_notice(server);
    }
}

impl Welcome {
    fn plan_notice(&mut self, server: &mut Server) {
        if !self.is_timer_set && !server.people().is_empty() {
            self.is_timer_set = true;
            server.after(Duration::from_secs(NOTICE_SECONDS.get() as u64), "notice");
        }
    }

    fn show_rules(&mut self, _: &mut Server, call: &Call) -> Outcome {
        let rules: Vec<_> = (1..).zip(lines(&RULES)).map(|(number, rule)| format!("^3{number}. ^7{rule}")).collect();
        if rules.is_empty() {
            return Err("this server has set no rules".into());
        }
        call.reply(rules.join("\n"));
        Ok(())
    }
}

fn lines(setting: &Setting<&'static str>) -> Vec<String> {
    setting.get().split(LINE_BREAK).map(str::trim_ascii).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

/// The name goes in last, so that nothing in it is taken for a blank to fill.
fn fill_in(server: &Server, line: &str, reader: Player) -> String {
    line.replace("{server}", &format!("{}^7", server.cvar("sv_hostname")))
        .replace("{map}", &server.map())
        .replace("{name}", &reader.to_string())
}

fragbox_plugin::export!(Welcome, name = "welcome");
