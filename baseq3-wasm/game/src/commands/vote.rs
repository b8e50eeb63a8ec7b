//! Votes of the whole server, and of one team. The server's vote is filed under [`Team::Free`].
//!
//! Their times are on the server's clock, so they go on during a pause.

use std::collections::BTreeMap;

use baseq3_rules::DmFlags;
use fragbox_guest::configstring;

use super::proposal::Proposal;
use super::{Handled, Refusal};
use crate::prelude::*;

const DURATION: i32 = 30_000;
/// The voters get a moment to read the result before it takes effect.
const ENACTED_AFTER: i32 = 3000;
const MAX_CALLED: i32 = 3;
const ELECTORATES: [Team; 3] = [Team::Free, Team::Red, Team::Blue];

#[derive(Debug, Serialize, Deserialize)]
struct Vote {
    proposal: Proposal,
    called_at: i32,
    yes: ClientSet,
    no: ClientSet,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Votes {
    open: BTreeMap<Team, Vote>,
    /// What has passed, and when it takes effect.
    passed: Option<(Proposal, i32)>,
}

/// The configstrings of an electorate's vote: its time, text, yes count and no count.
fn configstrings(electorate: Team) -> [usize; 4] {
    let of_red = [cs::TEAM_VOTE_TIME, cs::TEAM_VOTE_STRING, cs::TEAM_VOTE_YES, cs::TEAM_VOTE_NO];
    match electorate {
        Team::Red => of_red,
        Team::Blue => of_red.map(|index| index + 1),
        Team::Free | Team::Spectator => [cs::VOTE_TIME, cs::VOTE_STRING, cs::VOTE_YES, cs::VOTE_NO],
    }
}

/// What messages call an electorate's vote, within a sentence and at its start.
pub(super) fn titles(electorate: Team) -> (&'static str, &'static str) {
    if electorate == Team::Free { ("vote", "Vote") } else { ("team vote", "Team vote") }
}

impl Game {
    /// The host keeps configstrings over a restart, but no vote outlasts one.
    pub(crate) fn clear_votes(&self) {
        for electorate in ELECTORATES {
            configstring::set(configstrings(electorate)[0], "");
        }
    }

    #[doc(alias = "Cmd_CallVote_f")]
    pub(super) fn call_vote(&mut self, caller: ClientNum, words: &Words) -> Handled {
        let allowed = if self.is_openarena() { self.openarena.max_votes.get() } else { MAX_CALLED };
        self.check_may_call(caller, Team::Free, allowed > 0 && self.clients[caller].votes_called >= allowed)?;
        if self.votes.passed.is_some() {
            return Err(Refusal::VoteInProgress(Team::Free));
        }
        let by_mod = self.proposal_by_mod(caller, &words[1..]);
        let proposal = by_mod.unwrap_or_else(|| self.read_proposal(words.word(1), &words.rest(2)))?;
        self.clients[caller].votes_called += 1;
        self.open_vote(caller, Team::Free, proposal);
        Ok(())
    }

    pub(super) fn call_team_vote(&mut self, caller: ClientNum, words: &Words) -> Handled {
        let team = self.team(caller);
        if team == Team::Free {
            return Err(Refusal::NotATeamGame);
        }
        self.check_may_call(caller, team, self.clients[caller].team_votes_called >= MAX_CALLED)?;
        if !words.word(1).eq_ignore_ascii_case("leader") {
            return Err(Refusal::Usage("Invalid vote string.\nTeam vote commands are: leader <player>."));
        }
        let name = words.rest(2);
        let candidate = if name.is_empty() { Ok(caller) } else { self.find_client(&name) };
        let candidate = candidate.ok().filter(|&candidate| self.team(candidate) == team);
        let candidate = candidate.ok_or_else(|| Refusal::NotATeamMate(name.to_string()))?;
        self.clients[caller].team_votes_called += 1;
        self.open_vote(caller, team, Proposal::Leader(candidate));
        Ok(())
    }

    fn check_may_call(&self, caller: ClientNum, electorate: Team, has_used_all: bool) -> Handled {
        if !self.settings.allow_vote.get() {
            Err(Refusal::VotingIsOff)
        } else if self.votes.open.contains_key(&electorate) {
            Err(Refusal::VoteInProgress(electorate))
        } else if has_used_all {
            Err(Refusal::TooManyVotes(electorate))
        } else if self.is_spectator(caller) {
            Err(Refusal::SpectatorCalls)
        } else {
            Ok(())
        }
    }

    fn open_vote(&mut self, caller: ClientNum, electorate: Team, proposal: Proposal) {
        self.tell_electorate(electorate, &format!("{} called a {}.", self.name(caller), titles(electorate).0));
        let [time, text, ..] = configstrings(electorate);
        configstring::set(time, &self.server_time().to_string());
        configstring::set(text, &self.describe_proposal(&proposal));
        let vote = Vote {
            proposal,
            called_at: self.server_time(),
            yes: [caller].into_iter().collect(),
            no: ClientSet::default(),
        };
        self.votes.open.insert(electorate, vote);
        self.publish_counts();
    }

    fn tell_electorate(&self, electorate: Team, line: &str) {
        if electorate == Team::Free { self.print_all(line) } else { self.print_team(electorate, line) }
    }

    fn publish_counts(&self) {
        for (&electorate, vote) in &self.votes.open {
            let [.., yes, no] = configstrings(electorate);
            configstring::set(yes, &vote.yes.len().to_string());
            configstring::set(no, &vote.no.len().to_string());
        }
    }

    #[doc(alias = "Cmd_Vote_f")]
    pub(super) fn cast_vote(&mut self, voter: ClientNum, electorate: Team, answer: &str) -> Handled {
        let (_, capitalised) = titles(electorate);
        let is_spectator = self.is_spectator(voter);
        let vote = self.votes.open.get_mut(&electorate).ok_or(Refusal::NoVote(electorate))?;
        if vote.yes.contains(voter) || vote.no.contains(voter) {
            return Err(Refusal::AlreadyVoted(electorate));
        }
        if is_spectator {
            return Err(Refusal::SpectatorVotes);
        }
        let side = if answer.starts_with(['y', 'Y', '1']) { &mut vote.yes } else { &mut vote.no };
        side.insert(voter);
        self.print(voter, &format!("{capitalised} cast."));
        self.publish_counts();
        Ok(())
    }

    pub(super) fn cast_team_vote(&mut self, voter: ClientNum, answer: &str) -> Handled {
        match self.team(voter) {
            Team::Free => Err(Refusal::NoTeamVote),
            team => self.cast_vote(voter, team, answer),
        }
    }

    /// A client that leaves its team takes its ballots along, so that nobody votes twice by coming back.
    pub(crate) fn withdraw_ballots(&mut self, voter: ClientNum) {
        for vote in self.votes.open.values_mut() {
            vote.yes.remove(voter);
            vote.no.remove(voter);
        }
        self.publish_counts();
        let team = self.team(voter);
        if team != Team::Free && self.votes.open.get(&team).is_some_and(|vote| vote.proposal.is_about(voter)) {
            self.close_vote(team, false);
        }
    }

    /// A vote to kick a client must not fall on the next one in its slot.
    pub(crate) fn drop_votes_about(&mut self, client: ClientNum) {
        self.votes.passed.take_if(|(proposal, _)| proposal.is_about(client));
        if self.votes.open.get(&Team::Free).is_some_and(|vote| vote.proposal.is_about(client)) {
            self.close_vote(Team::Free, false);
        }
    }

    #[doc(alias = "CheckVote")]
    pub(crate) fn run_votes(&mut self) {
        let now = self.server_time();
        if let Some((proposal, _)) = self.votes.passed.take_if(|&mut (_, due)| due <= now) {
            self.enact(proposal);
        }
        for electorate in ELECTORATES {
            if let Some(passed) = self.votes.open.get(&electorate).and_then(|vote| self.result_of(vote, electorate)) {
                self.close_vote(electorate, passed);
            }
        }
    }

    /// Whether a vote has passed; `None` while it could go either way.
    fn result_of(&self, vote: &Vote, electorate: Team) -> Option<bool> {
        let may_vote =
            |&voter: &ClientNum| !self.clients[voter].is_bot && [Team::Free, self.team(voter)].contains(&electorate);
        let voters = self.clients.playing().filter(may_vote).count();
        let yes = vote.yes.len();
        let no = vote.no.len();
        if yes * 2 > voters {
            Some(true)
        } else if no * 2 >= voters {
            Some(false)
        } else if self.within_server_time(DURATION, Some(vote.called_at)) {
            None
        } else {
            let is_clear = yes > no * 2 || (yes > no.max(1) && yes * 10 > voters * 3);
            Some(self.dm_flags().contains(DmFlags::LIGHT_VOTING) && is_clear)
        }
    }

    fn close_vote(&mut self, electorate: Team, passed: bool) {
        let Some(vote) = self.votes.open.remove(&electorate) else { return };
        configstring::set(configstrings(electorate)[0], "");
        self.print_all(&format!("{} {}.", titles(electorate).1, if passed { "passed" } else { "failed" }));
        if passed && electorate == Team::Free {
            self.votes.passed = Some((vote.proposal, self.server_time() + ENACTED_AFTER));
        } else if passed {
            self.enact(vote.proposal);
        }
    }
}
