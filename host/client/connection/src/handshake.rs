//! Getting a challenge, and then a slot.

use fragbox_protocol::info::InfoError;
use fragbox_protocol::{Framing, Words, oob};

use crate::{Config, Dialect};

#[derive(Debug, Default)]
pub(crate) struct Handshake {
    /// The challenge, and the dialect that came of the reply.
    offer: Option<(i32, Dialect)>,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Step {
    Ignored,
    Challenged,
    Accepted(Framing, i32),
}

impl Handshake {
    /// The datagram to repeat until it is answered.
    #[doc(alias = "CL_CheckForResend")]
    pub fn request(&self, config: &Config) -> Result<Vec<u8>, InfoError> {
        let Some((challenge, dialect)) = self.offer else {
            return Ok(match config.dialect {
                Dialect::Quake3 => oob::datagram("getchallenge"),
                _ => oob::datagram(format!("getchallenge {} Quake3Arena", config.nonce)),
            });
        };
        let mut userinfo = config.userinfo.clone();
        userinfo.set_display("protocol", dialect.protocol())?;
        userinfo.set_display("qport", config.qport)?;
        userinfo.set_display("challenge", challenge)?;
        Ok(oob::connect(userinfo))
    }

    #[doc(alias = "CL_ConnectionlessPacket")]
    pub fn handle_reply(&mut self, config: &Config, reply: &Words) -> Step {
        let is = |verb: &str| reply.word(0).eq_ignore_ascii_case(verb.as_bytes());
        match self.offer {
            None if is("challengeResponse") => {
                let dialect = match config.dialect {
                    Dialect::Ioquake3 if reply.number(3) != config.dialect.protocol() => Dialect::Quake3,
                    Dialect::Ioquake3 if reply.number(2) != config.nonce => return Step::Ignored,
                    dialect => dialect,
                };
                self.offer = Some((reply.number(1), dialect));
                Step::Challenged
            }
            Some((challenge, dialect))
                if is("connectResponse") && (dialect.framing() == Framing::Old || reply.number(1) == challenge) =>
            {
                Step::Accepted(dialect.framing(), challenge)
            }
            _ => Step::Ignored,
        }
    }
}
