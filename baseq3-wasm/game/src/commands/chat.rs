//! Talking.

use super::{Handled, Refusal};
use crate::prelude::*;
use crate::text;

pub(super) const MAX_MESSAGE: usize = 149;
/// Marks the end of a name, for the stock bots. Clients do not show it.
const MARK: char = '\x19';

const ORDERS: [&str; 7] = [
    "hold your position",
    "hold this position",
    "come here",
    "cover me",
    "guard location",
    "search and destroy",
    "report",
];

/// Whom a message is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// All on the server.
    Everybody,
    /// The speaker's team; everybody, in a game without teams.
    Team,
    /// One client.
    Private(ClientNum),
}

/// What a client says; see [`Mod::before_chat`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chat {
    /// Who says it.
    pub speaker: ClientNum,
    /// Whom it is for.
    pub audience: Audience,
    /// As it was typed. For one of OpenArena's recorded phrases, its name.
    pub text: String,
    /// Those who are not sent it, though it is for them.
    pub withheld_from: ClientSet,
}

impl Chat {
    fn new(speaker: ClientNum, audience: Audience, text: &str) -> Self {
        Self { speaker, audience, text: text.to_owned(), withheld_from: ClientSet::default() }
    }
}

impl Audience {
    fn colour(self) -> char {
        match self {
            Self::Everybody => '2',
            Self::Team => '5',
            Self::Private(_) => '6',
        }
    }
}

impl Game {
    fn audience_in_this_mode(&self, audience: Audience) -> Audience {
        if audience == Audience::Team && !self.game_type.has_teams() { Audience::Everybody } else { audience }
    }

    fn listeners(&self, chat: &Chat) -> ClientSet {
        let &Chat { speaker, audience, .. } = chat;
        let hears = |&listener: &ClientNum| {
            let is_addressed = match audience {
                Audience::Everybody => true,
                Audience::Team => self.team(listener) == self.team(speaker),
                Audience::Private(addressee) => listener == addressee || listener == speaker,
            };
            // Spectators could tell a duellist where the other is.
            let is_duel = self.game_type == GameType::Tournament && !self.phase.is_intermission();
            is_addressed
                && !chat.withheld_from.contains(listener)
                && !(is_duel && self.is_spectator(speaker) && !self.is_spectator(listener))
        };
        self.clients.in_game().filter(hears).collect()
    }

    /// What the mods make of something that a client wants to say; `None` if they deny it.
    fn moderated(&mut self, speaker: ClientNum, audience: Audience, text: &str) -> Option<Chat> {
        let mut chat = Chat::new(speaker, self.audience_in_this_mode(audience), text);
        if text.is_empty() || !self.mods_allow(|running, game| running.before_chat(game, &mut chat)) {
            return None;
        }
        Some(Chat { audience: self.audience_in_this_mode(chat.audience), ..chat })
    }

    /// A client has typed something to say.
    pub(super) fn chat(&mut self, speaker: ClientNum, audience: Audience, message: &str) {
        if let Some(chat) = self.moderated(speaker, audience, message) {
            self.deliver(&chat);
        }
    }

    /// Has a client say something. No mod is asked.
    #[doc(alias = "G_Say")]
    pub fn say(&self, speaker: ClientNum, audience: Audience, message: &str) {
        self.deliver(&Chat::new(speaker, self.audience_in_this_mode(audience), message));
    }

    fn deliver(&self, chat: &Chat) {
        let &Chat { speaker, audience, .. } = chat;
        let name = self.name(speaker);
        let message = format!("{:.MAX_MESSAGE$}", text::plain(&chat.text));
        if message.is_empty() {
            return;
        }
        let place = || self.location_name(speaker).map_or(String::new(), |place| format!(" ({place})"));
        let (command, heading) = match audience {
            Audience::Everybody => {
                self.log(format_args!("say: {name}: {message}"));
                ("chat", format!("{name}^7"))
            }
            Audience::Team => {
                self.log(format_args!("sayteam: {name}: {message}"));
                ("tchat", format!("{MARK}({name}^7{MARK}){}", place()))
            }
            Audience::Private(addressee) => {
                self.log(format_args!("tell: {name} to {}: {message}", self.name(addressee)));
                let place = if self.same_team(speaker, addressee) { place() } else { String::new() };
                ("chat", format!("{MARK}[{name}^7{MARK}]{place}"))
            }
        };
        let command = format!("{command} \"{heading}{MARK}: ^{}{message}\"", audience.colour());
        for listener in self.listeners(chat) {
            self.send(listener, &command);
        }
    }

    #[doc(alias = "Cmd_Tell_f")]
    pub(super) fn tell(&mut self, speaker: ClientNum, words: &Words) -> Handled {
        if words.len() < 3 {
            return Err(Refusal::Usage("Usage: tell <player id> <message>"));
        }
        self.chat(
            speaker,
            Audience::Private(self.find_client(words.word(1)).map_err(Refusal::NoSuchPlayer)?),
            &words.rest(2),
        );
        Ok(())
    }

    pub(super) fn give_order(&mut self, speaker: ClientNum, words: &Words) -> Handled {
        if words.len() != 3 {
            return Err(Refusal::OrderUsage { last: ORDERS.len() - 1 });
        }
        let number = text::integer(words.word(2));
        let order = ORDERS.get(number as usize).ok_or(Refusal::BadOrder(number))?;
        self.chat(speaker, Audience::Private(self.find_client(words.word(1)).map_err(Refusal::NoSuchPlayer)?), order);
        Ok(())
    }

    /// The `vsay` family: a recorded phrase, named by one word. Those that begin `vo` are heard and not shown.
    pub(super) fn voice_command(&mut self, speaker: ClientNum, words: &Words) -> Handled {
        let name = &*words.word(0).to_ascii_lowercase();
        let killer = if !self.is_alive(speaker) { self.clients[speaker].life.last_hurt_by } else { None };
        let (audience, phrase) = match (name, killer) {
            ("vtaunt", Some((killer, _))) => (Audience::Private(killer), "death_insult"),
            ("vtaunt", None) => (Audience::Everybody, "taunt"),
            ("vtell" | "votell", _) => {
                (Audience::Private(self.find_client(words.word(1)).map_err(Refusal::NoSuchPlayer)?), words.word(2))
            }
            ("vsay_team" | "vosay_team", _) => (Audience::Team, words.word(1)),
            _ => (Audience::Everybody, words.word(1)),
        };
        let Some(chat) = self.moderated(speaker, audience, phrase) else { return Ok(()) };
        let &Chat { speaker, audience, .. } = &chat;
        let phrase: String =
            chat.text.chars().filter(|&char| char.is_ascii_alphanumeric() || char == '_').take(63).collect();
        if phrase.is_empty() {
            return Ok(());
        }
        let command = match audience {
            Audience::Everybody => "vchat",
            Audience::Team => "vtchat",
            Audience::Private(addressee) => {
                self.log(format_args!("vtell: {} to {}: {phrase}", self.name(speaker), self.name(addressee)));
                "vtell"
            }
        };
        let voice_only = i32::from(name.starts_with("vo"));
        let colour = u32::from(audience.colour());
        let command = format!("{command} {voice_only} {speaker} {colour} {phrase}");
        for listener in self.listeners(&chat) {
            self.send(listener, &command);
        }
        Ok(())
    }
}
