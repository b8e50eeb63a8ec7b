//! Why a command was not carried out.

use std::fmt::{self, Display};

use super::player::team_title;
use super::vote::titles;
use crate::prelude::*;

/// It is shown as one message to whoever typed the command. A [`Team`] here is a vote's electorate, unless it says
/// otherwise.
#[derive(Debug)]
pub(super) enum Refusal {
    UnknownCommand(String),
    /// The text shows how the command is written.
    Usage(&'static str),
    /// Holds the explanation from [`Game::find_client`].
    NoSuchPlayer(String),
    /// A mod refused, in its own words.
    ByMod(String),

    BadAddress(String),
    NotListed(String),
    BanListFull,
    OrderUsage {
        last: usize,
    },
    BadOrder(i32),

    CheatsAreOff,
    NotAlive,
    Paused,
    NotLocal,
    NoSuchItem(String),

    /// The answer to a `team` that names none: the team that the player is on.
    StaysOnTeam(Team),
    SwitchedTooSoon,

    VotingIsOff,
    VoteInProgress(Team),
    NoVote(Team),
    /// The voter is on no team.
    NoTeamVote,
    TooManyVotes(Team),
    AlreadyVoted(Team),
    SpectatorCalls,
    SpectatorVotes,
    NotATeamGame,
    NotATeamMate(String),
    SubjectNotAllowed,
    NoNextMap,
    NoSuchMap,
    /// The answer to a `callvote custom` that names none: their names.
    ListsCustomVotes(String),
    NoSuchCustomVote,
    BadGameType,
    KicksHost,
    /// Holds the name of the limit's cvar.
    BadLimit(&'static str),
}

impl Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnknownCommand(name) => write!(out, "unknown cmd {name}"),
            Self::Usage(text) => out.write_str(text),
            Self::NoSuchPlayer(text) | Self::ByMod(text) => out.write_str(text),
            Self::BadAddress(mask) => write!(out, "Bad filter address: {mask}"),
            Self::NotListed(mask) => write!(out, "Didn't find {mask}."),
            Self::BanListFull => out.write_str("g_banIPs is full. The list of banaddr holds many more."),
            Self::OrderUsage { last } => write!(out, "Usage: gc <player id> <order 0-{last}>"),
            Self::BadOrder(number) => write!(out, "Bad order: {number}"),
            Self::CheatsAreOff => out.write_str("Cheats are not enabled on this server."),
            Self::NotAlive => out.write_str("You must be alive to use this command."),
            Self::Paused => out.write_str("The match is paused."),
            Self::NotLocal => out.write_str("The levelshot command must be executed by a local client"),
            Self::NoSuchItem(name) => write!(out, "There is no item called {name}."),
            Self::StaysOnTeam(team) => write!(out, "{} team", team_title(*team)),
            Self::SwitchedTooSoon => out.write_str("May not switch teams more than once per 5 seconds."),
            Self::VotingIsOff => out.write_str("Voting not allowed here."),
            Self::VoteInProgress(electorate) => write!(out, "A {} is already in progress.", titles(*electorate).0),
            Self::NoVote(electorate) => write!(out, "No {} in progress.", titles(*electorate).0),
            Self::NoTeamVote => out.write_str("No team vote in progress."),
            Self::TooManyVotes(electorate) => {
                write!(out, "You have called the maximum number of {}s.", titles(*electorate).0)
            }
            Self::AlreadyVoted(electorate) => write!(out, "{} already cast.", titles(*electorate).1),
            Self::SpectatorCalls => out.write_str("Not allowed to call a vote as spectator."),
            Self::SpectatorVotes => out.write_str("Not allowed to vote as spectator."),
            Self::NotATeamGame => out.write_str("Can only be used in team games."),
            Self::NotATeamMate(name) => write!(out, "{name} is not a valid player on your team."),
            Self::SubjectNotAllowed => out.write_str("Not allowed here."),
            Self::NoNextMap => out.write_str("nextmap not set."),
            Self::NoSuchMap => out.write_str("Map is not available."),
            Self::ListsCustomVotes(names) => write!(out, "Custom vote commands are: {names}"),
            Self::NoSuchCustomVote => out.write_str("Command could not be found"),
            Self::BadGameType => out.write_str("Invalid gametype."),
            Self::KicksHost => out.write_str("Cannot kick host player."),
            Self::BadLimit(name) => write!(out, "Cannot set {name}."),
        }
    }
}
