//! The library's own settings. They are not cvars: only the game sets them.

use bstr::{BString, ByteSlice};

const MAX_VARIABLES: usize = 1024;

/// Those that the library reads, with their defaults.
const DEFAULTS: &str = "maxclients=128 maxentities=1024 g_gametype=0 weaponconfig=weapons.c itemconfig=items.c \
    synfile=syn.c rndfile=rnd.c matchfile=match.c rchatfile=rchat.c nochat=0 max_weaponinfo=32 max_messages=1024 \
    phys_gravity=800 phys_watergravity=400 phys_friction=6 phys_waterfriction=1 phys_stopspeed=100 \
    phys_maxvelocity=320 phys_maxwalkvelocity=320 phys_maxcrouchvelocity=100 phys_maxswimvelocity=150 \
    phys_walkaccelerate=10 phys_airaccelerate=1 phys_swimaccelerate=4 phys_maxstep=19 phys_maxbarrier=33 \
    phys_maxsteepness=0.7 phys_jumpvel=270 sv_step=18 sv_maxbarrier=32 sv_gravity=800 weapindex_rocketlauncher=5 \
    weapindex_bfg10k=9 weapindex_grapple=10 entitytypemissile=3 offhandgrapple=0 cmd_grappleon=grappleon \
    cmd_grappleoff=grappleoff droppedweight=1000 bot_reloadcharacters=0 bot_testichat=0 bot_testrchat=0";

/// Texts, by names in any case.
#[doc(alias = "libvar_t")]
pub struct Variables(Vec<(BString, BString)>);

impl Default for Variables {
    fn default() -> Self {
        let pairs = DEFAULTS.split(' ').filter_map(|setting| setting.split_once('='));
        Self(pairs.map(|(name, value)| (name.into(), value.into())).collect())
    }
}

impl Variables {
    fn position(&self, name: &[u8]) -> Option<usize> {
        self.0.iter().position(|(known, _)| known.eq_ignore_ascii_case(name))
    }

    pub fn set(&mut self, name: BString, value: BString) {
        match self.position(&name) {
            Some(index) => self.0[index].1 = value,
            None if self.0.len() < MAX_VARIABLES => self.0.push((name, value)),
            None => {}
        }
    }

    /// Empty if there is no such variable.
    pub fn text(&self, name: impl AsRef<[u8]>) -> &[u8] {
        self.position(name.as_ref()).map_or(&[], |index| &self.0[index].1)
    }

    /// Only digits and one dot make a number. Anything else, a minus sign included, reads as 0.
    pub fn number(&self, name: &str) -> f32 {
        let text = self.text(name);
        let is_plain = text.iter().all(|&byte| byte.is_ascii_digit() || byte == b'.');
        if is_plain { text.to_str_lossy().parse().unwrap_or(0.0) } else { 0.0 }
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.number(name) != 0.0
    }
}
