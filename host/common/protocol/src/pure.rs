//! The `cp` command, by which a client says which pk3s it has read. Every checksum here is a pure checksum.

use bstr::BString;
use thiserror::Error;

use crate::{Words, text};

/// What a client claims.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    /// The server id that it loaded under.
    pub server_id: i32,
    /// The pk3 that its cgame came from.
    pub cgame: i32,
    /// The pk3 that its ui came from.
    pub ui: i32,
    /// Every pk3 that it has read from.
    pub paks: Vec<i32>,
}

/// Why a client does not pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum Unpure {
    /// The command does not have the shape of a claim.
    #[error("its list of pk3s is malformed")]
    Malformed,
    /// The last word does not follow from the others.
    #[error("its proof does not match its list of pk3s")]
    Proof,
    /// A module came from another pk3 than the server's.
    #[error("its cgame or ui is not the server's")]
    Modules,
    /// A pk3 is listed twice.
    #[error("it lists a pk3 twice")]
    Repeated,
    /// The server has no such pk3.
    #[error("it uses a pk3 that the server does not have")]
    Foreign,
}

impl Claim {
    /// The command, under this map's checksum feed.
    pub fn command(&self, feed: i32) -> BString {
        let Self { server_id, cgame, ui, paks } = self;
        let paks: String = paks.iter().map(|pak| format!("{pak} ")).collect();
        format!("cp {server_id} {cgame} {ui} @ {paks}{}", self.proof(feed)).into()
    }

    /// Reads a command, and checks its proof. Test word 1, the server id, first: an old claim is to be ignored.
    pub fn parse(command: &Words, feed: i32) -> Result<Self, Unpure> {
        let mut paks: Vec<i32> = command.iter().skip(5).map(|word| text::number(word)).collect();
        if command.word(4) != "@" {
            return Err(Unpure::Malformed);
        }
        let proof = paks.pop().ok_or(Unpure::Malformed)?;
        let claim = Self { server_id: command.number(1), cgame: command.number(2), ui: command.number(3), paks };
        if claim.proof(feed) == proof { Ok(claim) } else { Err(Unpure::Proof) }
    }

    /// Judges it against the server's pk3s: the first that hold each module, and all that are loaded.
    pub fn check(&self, cgame: i32, ui: i32, loaded: &[i32]) -> Result<(), Unpure> {
        if (self.cgame, self.ui) != (cgame, ui) {
            return Err(Unpure::Modules);
        }
        for (index, pak) in self.paks.iter().enumerate() {
            if self.paks[..index].contains(pak) {
                return Err(Unpure::Repeated);
            }
            if !loaded.contains(pak) {
                return Err(Unpure::Foreign);
            }
        }
        Ok(())
    }

    fn proof(&self, feed: i32) -> i32 {
        self.paks.iter().fold(feed ^ self.paks.len() as i32, |proof, pak| proof ^ pak)
    }
}
