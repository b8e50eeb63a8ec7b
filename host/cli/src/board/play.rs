//! What happens in a game, as events.
//!
//! Strangers get no text of a player's or a module's but names. Nor do they get pickups, which would tell a player when an item
//! is due.

use bstr::ByteSlice;
use fragbox_abi::ClientNum;
use fragbox_events::{Event as Logged, LogReader};
use fragbox_server::{Play, PlayerOverview};

use super::events::{Audience, Event};

/// Gives `tell` each audience's version of the event, if there is one. `players` has those who may be named in it.
pub fn describe(play: &Play, reader: &mut LogReader, players: &[&PlayerOverview], tell: impl Fn(Audience, Event)) {
    let player = |client: ClientNum| players.iter().copied().find(|player| player.slot == client.index());
    let (line, configstrings) = match play {
        Play::Said { client, channel, text } => {
            let chat = Event::Chat { player: player(*client), channel: *channel, text: &text.to_str_lossy() };
            return tell(Audience::Operators, chat);
        }
        Play::Logged(line, configstrings) => (line.to_str_lossy(), configstrings),
    };
    match reader.read(&line, &|index| configstrings.get(index as u16).to_string()) {
        Some(Logged::Kill { killer, victim, means }) => {
            let kill = |means| Event::Kill { killer: killer.and_then(player), victim: player(victim), means };
            tell(Audience::Operators, kill(Some(means)));
            tell(Audience::Strangers, kill(None));
        }
        Some(Logged::Pickup { client, item }) => {
            tell(Audience::Operators, Event::Pickup { player: player(client), item });
        }
        Some(Logged::Flag { client, flag, deed }) => {
            tell(Audience::Everyone, Event::Flag { player: player(client), flag, deed });
        }
        Some(Logged::TeamChange { client, from, to }) => {
            tell(Audience::Everyone, Event::TeamChange { player: player(client), from, to });
        }
        Some(Logged::MatchEnd { reason }) => {
            tell(Audience::Operators, Event::MatchEnd { reason: Some(reason) });
            tell(Audience::Strangers, Event::MatchEnd { reason: None });
        }
        None => {}
    }
}
