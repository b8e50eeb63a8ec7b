//! The serverinfo as modules get it.

use fragbox_abi::CvarFlags;
use fragbox_console::{Cvars, Edition};
use fragbox_protocol::{Info, MAX_STRING};

/// It is kept until a cvar changes, since an old mod's bots ask for it at each think.
#[derive(Default)]
pub(crate) struct Serverinfo {
    text: Vec<u8>,
    made_from: Edition,
}

impl Serverinfo {
    /// Unlike the one that clients get, this is in the order of the cvars' creation. Journals count on that.
    pub fn of(&mut self, cvars: &Cvars) -> &[u8] {
        if self.made_from != *cvars.edition() {
            self.made_from = cvars.edition().clone();
            self.text.clear();
            for cvar in cvars.iter().filter(|cvar| cvar.flags.contains(CvarFlags::SERVERINFO) && !cvar.is_hidden()) {
                // No two cvars share a name, so no pair need be sought among the others.
                let mut pair = Info::new();
                if pair.set(&cvar.name, cvar.text()).is_ok() && self.text.len() + pair.as_bstr().len() <= MAX_STRING {
                    self.text.extend_from_slice(pair.as_bstr());
                }
            }
        }
        &self.text
    }
}

#[cfg(test)]
mod tests {
    use fragbox_console::{Author, Authored};

    use super::*;

    fn set(cvars: &mut Cvars, name: &[u8], text: &str) {
        cvars.force(name, Authored::new(text, Author::Operator), CvarFlags::SERVERINFO).unwrap();
    }

    #[test]
    fn it_follows_the_cvars_forwards_and_through_an_undo() {
        let (mut cvars, mut serverinfo) = (Cvars::default(), Serverinfo::default());
        set(&mut cvars, b"a", "1");
        assert_eq!(serverinfo.of(&cvars), br"\a\1");
        let mut checkpoint = cvars.clone();
        set(&mut cvars, b"b", "2");
        assert_eq!(serverinfo.of(&cvars), br"\a\1\b\2");
        set(&mut checkpoint, b"a", "3");
        assert_eq!(serverinfo.of(&checkpoint), br"\a\3");
        set(&mut checkpoint, b"a", "4");
        assert_eq!(serverinfo.of(&checkpoint), br"\a\4");
    }
}
