//! The table of cvars, and the rules that their flags impose.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use bstr::{BStr, BString, ByteSlice};
use fragbox_abi::CvarFlags;

use crate::{Authored, Cvar, Guard};

/// A cvar's place in the table. Cvars are never removed, so it stays good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CvarHandle(usize);

impl CvarHandle {
    pub fn raw(self) -> i32 {
        self.0 as i32
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CvarError {
    #[error("{0:?} cannot name a cvar: it must be 1 to 255 visible characters, with no \\, \" or ;")]
    BadName(BString),
    #[error("{0} is read only.")]
    ReadOnly(BString),
    #[error("{0} is write protected: only +set on the command line can change it.")]
    Init(BString),
    #[error("{0} is cheat protected.")]
    Cheat(BString),
}

#[derive(Debug, PartialEq, Eq)]
pub enum SetOutcome {
    Done,
    /// The value waits for the next map.
    Latched,
}

/// Every cvar of a match. A clone shares all that neither copy changes, which keeps checkpoints cheap.
#[derive(Clone, Default)]
pub struct Cvars {
    list: Vec<Arc<Cvar>>,
    by_folded_name: Arc<HashMap<Vec<u8>, CvarHandle>>,
    /// Those that have changed since [`Cvars::take_changes`], each as it was then.
    changed: BTreeMap<CvarHandle, Option<Arc<Cvar>>>,
    edition: Edition,
}

/// Stands for the contents of a table at one moment. Two are equal only if nothing changed between them, even in a table
/// that has been put back to an earlier copy.
#[derive(Clone, Debug, Default)]
pub struct Edition(Arc<()>);

impl PartialEq for Edition {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// What has become of one cvar.
pub struct Change {
    /// `None` for a new one.
    pub before: Option<Arc<Cvar>>,
    pub after: Arc<Cvar>,
}

impl From<Vec<Arc<Cvar>>> for Cvars {
    fn from(list: Vec<Arc<Cvar>>) -> Self {
        let names = list.iter().enumerate().map(|(at, cvar)| (cvar.name.to_ascii_lowercase(), CvarHandle(at)));
        Self { by_folded_name: Arc::new(names.collect()), list, ..Self::default() }
    }
}

impl std::ops::Index<CvarHandle> for Cvars {
    type Output = Cvar;

    fn index(&self, handle: CvarHandle) -> &Cvar {
        &self.list[handle.0]
    }
}

impl Cvars {
    /// In the order of their creation.
    pub fn iter(&self) -> impl Iterator<Item = &Cvar> {
        self.list.iter().map(Arc::as_ref)
    }

    pub fn handles(&self) -> impl Iterator<Item = CvarHandle> + use<> {
        (0..self.list.len()).map(CvarHandle)
    }

    pub fn handle(&self, raw: i32) -> Option<CvarHandle> {
        usize::try_from(raw).ok().filter(|&at| at < self.list.len()).map(CvarHandle)
    }

    /// Names ignore case.
    #[doc(alias = "Cvar_FindVar")]
    pub fn find(&self, name: impl AsRef<[u8]>) -> Option<CvarHandle> {
        self.by_folded_name.get(&name.as_ref().to_ascii_lowercase()).copied()
    }

    pub fn get(&self, name: impl AsRef<[u8]>) -> Option<&Cvar> {
        self.find(name).map(|handle| &self[handle])
    }

    /// Empty if there is no such cvar.
    pub fn text(&self, name: impl AsRef<[u8]>) -> &BStr {
        self.get(name).map_or(BStr::new(""), Cvar::text)
    }

    /// 0 if there is no such cvar.
    pub fn integer(&self, name: impl AsRef<[u8]>) -> i32 {
        self.get(name).map_or(0, Cvar::integer)
    }

    /// Declares a cvar with its default and flags. One that exists keeps its value, but for a latched
    /// one, which takes effect now, and a user's value for what turns out to be read only.
    #[doc(alias = "Cvar_Get")]
    pub fn register(&mut self, name: &[u8], default: Authored, flags: CvarFlags) -> Result<CvarHandle, CvarError> {
        let Some(handle) = self.find(name) else { return self.create(name, default, flags) };
        self.edit(handle, |cvar| {
            if cvar.flags.contains(CvarFlags::USER_CREATED) {
                cvar.flags.remove(CvarFlags::USER_CREATED);
                if flags.contains(CvarFlags::ROM) {
                    cvar.assign(default.clone());
                }
                cvar.default = default;
            }
            cvar.flags |= flags;
            if let Some(latched) = cvar.latched.take() {
                cvar.assign(latched);
            }
        });
        Ok(handle)
    }

    /// Sets a cvar whatever its flags say, creating it with `flags` if need be.
    #[doc(alias = "Cvar_Set")]
    pub fn force(&mut self, name: &[u8], value: Authored, flags: CvarFlags) -> Result<CvarHandle, CvarError> {
        let Some(handle) = self.find(name) else { return self.create(name, value, flags) };
        self.edit(handle, |cvar| cvar.assign(value));
        Ok(handle)
    }

    /// Sets a cvar as the console does, minding its flags.
    #[doc(alias = "Cvar_Set2")]
    pub fn set(&mut self, name: &[u8], value: Authored) -> Result<SetOutcome, CvarError> {
        let Some(handle) = self.find(name) else {
            return self.create(name, value, CvarFlags::USER_CREATED).map(|_| SetOutcome::Done);
        };
        let cvar = &self[handle];
        let differs = value.text != cvar.value.text;
        let has = |flag| differs && cvar.flags.contains(flag);
        if has(CvarFlags::ROM) {
            Err(CvarError::ReadOnly(cvar.name.clone()))
        } else if has(CvarFlags::INIT) {
            Err(CvarError::Init(cvar.name.clone()))
        } else if has(CvarFlags::CHEAT) && self.integer("sv_cheats") == 0 {
            Err(CvarError::Cheat(cvar.name.clone()))
        } else if has(CvarFlags::LATCH) {
            self.edit(handle, |cvar| {
                cvar.latched = Some(value);
                cvar.modification_count = cvar.modification_count.wrapping_add(1);
            });
            Ok(SetOutcome::Latched)
        } else {
            self.edit(handle, |cvar| cvar.assign(value));
            Ok(SetOutcome::Done)
        }
    }

    pub fn apply_latched(&mut self, handle: CvarHandle) {
        if let Some(latched) = self[handle].latched.clone() {
            self.edit(handle, |cvar| cvar.assign(latched));
        }
    }

    pub fn reset(&mut self, handle: CvarHandle) {
        self.edit(handle, |cvar| cvar.assign(cvar.default.clone()));
    }

    /// Changes anything of a cvar but its name.
    pub fn edit(&mut self, handle: CvarHandle, change: impl FnOnce(&mut Cvar)) {
        let mut cvar = self[handle].clone();
        change(&mut cvar);
        if cvar != self[handle] {
            self.replace(handle, Arc::new(cvar));
        }
    }

    /// Puts a whole cvar in the place of the one with its name, as a journal does.
    pub fn put(&mut self, cvar: Arc<Cvar>) -> CvarHandle {
        let handle = self.find(&cvar.name).unwrap_or(CvarHandle(self.list.len()));
        if handle.0 == self.list.len() {
            Arc::make_mut(&mut self.by_folded_name).insert(cvar.name.to_ascii_lowercase(), handle);
            self.list.push(cvar);
            self.changed.insert(handle, None);
            self.edition = Edition::default();
        } else {
            self.replace(handle, cvar);
        }
        handle
    }

    pub fn edition(&self) -> &Edition {
        &self.edition
    }

    pub fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    /// Those that [`Cvars::take_changes`] would give.
    pub fn changed(&self) -> Vec<CvarHandle> {
        self.changed.keys().copied().collect()
    }

    /// The cvars that have changed since this was last asked, in the order of their creation.
    pub fn take_changes(&mut self) -> Vec<Change> {
        let changed = std::mem::take(&mut self.changed).into_iter();
        changed.map(|(handle, before)| Change { before, after: self.list[handle.0].clone() }).collect()
    }

    fn replace(&mut self, handle: CvarHandle, cvar: Arc<Cvar>) {
        let before = std::mem::replace(&mut self.list[handle.0], cvar);
        self.changed.entry(handle).or_insert(Some(before));
        self.edition = Edition::default();
    }

    fn create(&mut self, name: &[u8], value: Authored, flags: CvarFlags) -> Result<CvarHandle, CvarError> {
        let unfit = |byte: u8| byte <= b' ' || br#"\";"#.contains(&byte);
        if name.is_empty() || name.len() > 255 || name.bytes().any(unfit) {
            return Err(CvarError::BadName(name[..name.len().min(64)].into()));
        }
        Ok(self.put(Arc::new(Cvar {
            name: name.into(),
            creator: value.author,
            default: value.clone(),
            value,
            latched: None,
            flags,
            modification_count: 1,
            guard: Guard::Game,
            quotes_secret: false,
        })))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Author;

    fn operator(text: &str) -> Authored {
        Authored::new(text, Author::Operator)
    }

    fn with(flags: CvarFlags) -> Cvars {
        let mut cvars = Cvars::default();
        cvars.register(b"Speed", operator("320"), flags).unwrap();
        cvars
    }

    #[test]
    fn flags_refuse_the_console_but_not_force() {
        for flags in [CvarFlags::ROM, CvarFlags::INIT, CvarFlags::CHEAT] {
            let mut cvars = with(flags);
            assert!(cvars.set(b"SPEED", operator("1")).is_err());
            assert_eq!(cvars.text("speed"), "320");
            cvars.force(b"speed", operator("1"), CvarFlags::empty()).unwrap();
            assert_eq!(cvars.integer("speed"), 1);
        }
    }

    #[test]
    fn a_latched_value_waits_for_registration_and_keeps_its_author() {
        let mut cvars = with(CvarFlags::LATCH);
        assert_eq!(cvars.set(b"speed", Authored::new("1", Author::GAME)), Ok(SetOutcome::Latched));
        assert_eq!(cvars.text("speed"), "320");
        let handle = cvars.register(b"speed", operator("320"), CvarFlags::empty()).unwrap();
        assert_eq!(cvars[handle].value, Authored::new("1", Author::GAME));
    }

    #[test]
    fn registration_keeps_the_users_value_unless_it_is_read_only() {
        for (flags, expected) in [(CvarFlags::empty(), "400"), (CvarFlags::ROM, "320")] {
            let mut cvars = Cvars::default();
            cvars.set(b"speed", operator("400")).unwrap();
            let handle = cvars.register(b"speed", Authored::new("320", Author::GAME), flags).unwrap();
            assert_eq!(cvars[handle].text(), expected);
            cvars.reset(handle);
            assert_eq!(cvars[handle].value, Authored::new("320", Author::GAME));
        }
    }

    #[test]
    fn the_count_rises_only_when_the_text_changes() {
        let mut cvars = with(CvarFlags::empty());
        cvars.take_changes();
        cvars.set(b"speed", operator("320")).unwrap();
        assert!(!cvars.has_changes());
        cvars.set(b"speed", operator("321")).unwrap();
        assert_eq!(cvars.take_changes()[0].after.modification_count, 2);
    }

    #[test]
    fn a_name_cannot_break_out_of_a_command_or_an_info_string() {
        for name in ["", "a b", "a;b", "a\\b", "a\"b", "a\nb"] {
            assert!(matches!(Cvars::default().set(name.as_bytes(), operator("1")), Err(CvarError::BadName(_))));
        }
    }
}
