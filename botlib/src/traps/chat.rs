//! Chat, and the matching of text.

use bstr::ByteSlice;
use fragbox_abi::bots::BotTrap;

use super::{Answer, DONE, code, flag};
use crate::chat::{ChatState, Composer, Gender, Match, words};
use crate::host::{Arguments, Host};
use crate::library::{Failure, Library, Status};

const MAX_NAME_BYTES: usize = 31;

impl Library {
    pub(super) fn serve_chat(&mut self, host: &dyn Host, trap: BotTrap, args: &dyn Arguments) -> Answer {
        let write_in_place = |text: &[u8]| args.write_bytes(0, &[text, b"\0"].concat());
        match trap {
            BotTrap::NewChatState => return Some(self.chat_states.insert(ChatState::default())),
            BotTrap::FreeChatState => _ = self.chat_states.remove(args.int(0)),
            BotTrap::LoadChat => return code(self.give_chat(host, args)),
            BotTrap::FindText => return Some(find_text(args).map_or(-1, |place| place as i32)),
            BotTrap::FindMatch => {
                let mut found = Match::new(&args.text(0));
                let fits = self.language.templates.find(&mut found, args.int(2));
                args.write(1, &found);
                return flag(fits);
            }
            BotTrap::MatchVariable => args.write_text(2, args.read::<Match>(0).variable(args.int(1) as usize)),
            BotTrap::UnifySpaces => write_in_place(&words::unify_spaces(&args.text(0))),
            BotTrap::ReplaceSynonyms => write_in_place(&self.language.synonyms.plain(args.text(0), args.int(1))),
            _ => return self.serve_chat_state(host, trap, args),
        }
        DONE
    }

    fn give_chat(&mut self, host: &dyn Host, args: &dyn Arguments) -> Status {
        let chat = self.load_chat(host, &args.text(1), &args.text(2)).ok_or(Failure::Chat)?;
        self.chat_states.get_mut(args.int(0)).ok_or(Failure::Chat)?.chat = Some(chat);
        Ok(())
    }

    /// The first argument is the chat state.
    fn serve_chat_state(&mut self, host: &dyn Host, trap: BotTrap, args: &dyn Arguments) -> Answer {
        let state = self.chat_states.get_mut(args.int(0))?;
        let (language, random, now) = (&self.language, &mut self.random, self.now);
        let composer = |random, first_variable: usize| {
            let text = |argument| (!args.is_null(argument)).then(|| args.text(argument));
            let variables = std::array::from_fn(|index| text(first_variable + index));
            Composer { host, language, random, now, context: args.int(2), variables }
        };
        match trap {
            BotTrap::QueueMessage => state.inbox.push(args.int(1), &args.text(2), now),
            BotTrap::RemoveMessage => state.inbox.remove(args.int(1)),
            BotTrap::MessageCount => return Some(state.inbox.count() as i32),
            BotTrap::NextMessage => {
                let message = state.inbox.oldest()?;
                args.write(1, message);
                return Some(message.handle);
            }
            BotTrap::ComposeChat => composer(random, 3).begin(state, &args.text(1)),
            BotTrap::ComposeReply => return flag(composer(random, 4).reply(state, &args.text(1), args.int(3))),
            BotTrap::ChatLineCount => return Some(state.chat.as_ref()?.lines(&args.text(1)).len() as i32),
            BotTrap::ChatLength => return Some(state.pending.len() as i32),
            BotTrap::TakeChat => args.write_text(1, &state.take_pending()),
            BotTrap::EnterChat if state.pending.is_empty() => {}
            BotTrap::EnterChat if self.variables.is_on("bot_testichat") => host.warn(state.take_pending()),
            BotTrap::EnterChat => {
                let verb = match args.int(2) {
                    1 => "say_team ".to_owned(),
                    2 => format!("tell {} ", args.int(1)),
                    _ => "say ".to_owned(),
                };
                host.client_command(state.client, &[verb.as_bytes(), &state.take_pending()].concat());
            }
            BotTrap::SetChatGender => {
                state.gender = match args.int(1) {
                    1 => Gender::Female,
                    2 => Gender::Male,
                    _ => Gender::None,
                };
            }
            BotTrap::SetChatName => {
                state.name = args.text(1);
                state.name.truncate(MAX_NAME_BYTES);
                state.client = args.int(2);
            }
            _ => {}
        }
        DONE
    }
}

fn find_text(args: &dyn Arguments) -> Option<usize> {
    if args.is_null(0) || args.is_null(1) {
        return None;
    }
    let (text, part, is_case_sensitive) = (args.text(0), args.text(1), args.int(2) != 0);
    if is_case_sensitive { text.find(part) } else { words::find(&text, &part) }
}
