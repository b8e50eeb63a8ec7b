//! Match results and calls for an admin, sent in Discord's format to the endpoint `webhook`.

mod discord;

use discord::{Message, literal};
use fragbox_plugin::prelude::*;

const ENDPOINT: &str = "webhook";
/// A match with fewer people on the server is not reported.
const LEAST_PEOPLE: Setting<i32> = Setting::new("webhook_min_players", 1).within(0, 64);
/// How long the same person, by GUID or by address, waits between calls.
const CALL_SECONDS: Setting<i32> = Setting::new("webhook_call_interval", 300).within(10, 86_400);
/// How many calls everybody together may make in that time.
const MAX_CALLS: usize = 3;

const NAME_LETTERS: usize = 64;
const REASON_LETTERS: usize = 300;
/// The id of a request that nobody waits for. Calls are numbered from 1.
const RESULTS: i32 = 0;

#[derive(Default, Serialize, Deserialize)]
pub struct Webhook {
    recent_calls: Vec<AdminCall>,
    calls_made: i32,
    /// What the log was last told. The same failure is not repeated until something has got through.
    last_failure: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct AdminCall {
    request: i32,
    unix_time: i64,
    caller_id: String,
    network: Option<String>,
    /// Until they leave.
    caller: Option<Player>,
}

impl Plugin for Webhook {
    fn register(&self, registry: &mut Registry<Self>) {
        registry.setting(&LEAST_PEOPLE);
        registry.setting(&CALL_SECONDS);
        registry.command("calladmin REASON...", "Sends a message to the admins.", Self::call_admin).players_only();
    }

    fn match_ended(&mut self, server: &mut Server, reason: &str) {
        if !server.is_warm_up() && server.people().len() >= LEAST_PEOPLE.get() as usize {
            Request::post(ENDPOINT).json(&results(server, reason)).id(RESULTS).send();
        }
    }

    fn left(&mut self, _: &mut Server, player: Player) {
        for call in &mut self.recent_calls {
            call.caller.take_if(|caller| *caller == player);
        }
    }

    fn answered(&mut self, server: &mut Server, answer: &Answer) {
        let failure = match answer.status {
            _ if answer.is_success() => None,
            0 => Some(answer.text()),
            status => Some(format!("the endpoint answers with status {status}")),
        };
        if let Some(cause) = &failure
            && failure != self.last_failure
        {
            log!("webhook: messages are not delivered: {cause}");
        }
        self.last_failure = failure;
        let call = self.recent_calls.iter().find(|call| call.request == answer.id);
        if let Some(caller) = call.and_then(|call| call.caller) {
            let news =
                if answer.is_success() { "The admins have been called." } else { "The admins could not be reached." };
            server.tell(caller, news);
        }
    }
}

impl Webhook {
    fn call_admin(&mut self, server: &mut Server, call: &Call) -> Outcome {
        let player = call.giver()?;
        let (now, interval) = (server.unix_time(), i64::from(CALL_SECONDS.get()));
        let (caller_id, network) = (player.id(), player.network());
        self.recent_calls.retain(|earlier| now - earlier.unix_time < interval);
        let is_own =
            |earlier: &&AdminCall| earlier.caller_id == caller_id || (network.is_some() && earlier.network == network);
        let obstacle = self.recent_calls.iter().find(is_own).or(self.recent_calls.iter().rev().nth(MAX_CALLS - 1));
        if let Some(earlier) = obstacle {
            return Err(
                format!("a call has just been made; try in {} seconds", earlier.unix_time + interval - now).into()
            );
        }
        self.calls_made += 1;
        let request = self.calls_made;
        self.recent_calls.push(AdminCall { request, unix_time: now, caller_id, network, caller: Some(player) });
        let message = Message::new([
            format!("**An admin is wanted** on {}", whereabouts(server)),
            format!("From: {} (slot {})", literal(&player.name(), NAME_LETTERS), player.slot()),
            format!("Reason: {}", literal(call.text("REASON"), REASON_LETTERS)),
        ]);
        Request::post(ENDPOINT).json(&message).id(request).send();
        Ok(())
    }
}

fn whereabouts(server: &Server) -> String {
    format!("{}, {}", literal(&server.cvar("sv_hostname"), NAME_LETTERS), literal(&server.map(), NAME_LETTERS))
}

fn results(server: &Server, reason: &str) -> Message {
    let mut lines = vec![format!("**Match over** on {}: {}", whereabouts(server), literal(reason, NAME_LETTERS))];
    if server.has_teams() {
        lines.push(format!("**Red {}, Blue {}**", server.team_score(Team::Red), server.team_score(Team::Blue)));
    }
    for (place, player) in (1..).zip(server.standings()) {
        let team = if server.has_teams() { format!(" for {}", player.team()) } else { String::new() };
        let kind = if player.is_bot() { " *(bot)*" } else { "" };
        lines.push(format!("{place}. **{}**{team}: {}{kind}", player.score(), literal(&player.name(), NAME_LETTERS)));
    }
    Message::new(lines)
}

fragbox_plugin::export!(Webhook, name = "webhook", rights = ["endpoint:webhook"]);
