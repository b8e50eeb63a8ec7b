//! Medals.

use baseq3_rules::PlayerEvents;

use crate::prelude::*;

/// How long a medal shows over a player's head.
const SHOWN_FOR: i32 = 2000;

/// A medal. Its place in this list is its number in OpenArena's log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Award {
    /// A frag with the gauntlet.
    Gauntlet,
    /// Two frags within three seconds.
    Excellent,
    /// Two hits running with the railgun.
    Impressive,
    /// A frag that protects the base or the carrier.
    Defence,
    /// Scoring for the team.
    Capture,
    /// Making a capture possible.
    Assist,
}

impl Game {
    /// Gives a player a medal.
    pub fn award(&mut self, client: ClientNum, award: Award) {
        if !self.mods_allow(|running, game| running.before_award(game, client, award)) {
            return;
        }
        let (name, counter, medal, challenge) = match award {
            Award::Gauntlet => ("GAUNTLET", Persistent::GauntletFrags, EntityFlags::AWARD_GAUNTLET, None),
            Award::Excellent => ("EXCELLENT", Persistent::Excellent, EntityFlags::AWARD_EXCELLENT, Some(302)),
            Award::Impressive => ("IMPRESSIVE", Persistent::Impressive, EntityFlags::AWARD_IMPRESSIVE, Some(301)),
            Award::Defence => ("DEFENCE", Persistent::Defends, EntityFlags::AWARD_DEFEND, Some(305)),
            Award::Capture => ("CAPTURE", Persistent::Captures, EntityFlags::AWARD_CAPTURE, Some(303)),
            Award::Assist => ("ASSIST", Persistent::Assists, EntityFlags::AWARD_ASSIST, Some(304)),
        };
        let player = &mut self.tables[client];
        *player.persistent_mut(counter) += 1;
        player.set_entity_flag(EntityFlags::AWARDS, false);
        player.set_entity_flag(medal, true);
        self.clients[client].life.medal_until = self.time + SHOWN_FOR;

        let number = award as i32;
        let winner = self.name(client);
        self.log_openarena(format_args!("Award: {client} {number}: {winner} gained the {name} award!"));
        if let Some(challenge) = challenge
            && !self.had_bots
        {
            self.credit_challenge(client, challenge);
        }
        self.tell_mods(move |running, game| running.after_award(game, client, award));
    }

    /// Has the announcer remark on something to one player. The cgame plays the sound when it sees the bit flip.
    pub(crate) fn signal(&mut self, client: ClientNum, event: PlayerEvents) {
        *self.tables[client].persistent_mut(Persistent::PlayerEvents) ^= event.bits();
    }
}
