//! Which commands a module may run, and which cvars and files it may write.

use bstr::ByteSlice;
use fragbox_abi::CvarFlags;
use fragbox_abi::plugin::Right;
use fragbox_console::{Author, Cvar, Cvars, Guard, ModuleName, Setting, Text};

use crate::Refusal;

/// How many cvars one module may create.
pub const MAX_MODULE_CVARS: usize = 2048;
const MAX_VALUE_BYTES: usize = 4095;
/// How much of a name a refusal repeats.
const MAX_SHOWN_BYTES: usize = 64;

/// Names that belong to the engine even where it has not registered them.
const ENGINE_PREFIXES: [&str; 3] = ["fs_", "net_", "sv_master"];

/// A cvar or a key of a userinfo with one of these in its name is kept from plugins.
const PRIVATE_WORDS: [&str; 3] = ["pass", "secret", "token"];

const GRANT: Setting<Text> = Setting::named("sv_grant");

/// What one module may do. A single right is text such as `command:quit`, `cvar:sv_pure` or `file:notes.txt`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rights {
    module: ModuleName,
    /// `None` for the usual ones.
    listed: Option<Vec<String>>,
}

/// For text whose module has gone, or that several have had a hand in.
pub static NO_RIGHTS: Rights = Rights::listed(ModuleName::SEVERAL, Vec::new());

impl Rights {
    /// What a game or a cgame needs to do its job, and whatever `sv_grant` adds.
    pub const fn usual(module: ModuleName) -> Self {
        Self { module, listed: None }
    }

    /// Only these. Without any, a module can read, print, and keep cvars whose names start with its own and `_`.
    pub const fn listed(module: ModuleName, rights: Vec<String>) -> Self {
        Self { module, listed: Some(rights) }
    }

    pub fn module(&self) -> ModuleName {
        self.module
    }

    pub fn author(&self) -> Author {
        Author::Module(self.module)
    }

    pub fn are_usual(&self) -> bool {
        self.listed.is_none()
    }

    pub fn is_plugin(&self) -> bool {
        !self.are_usual() && self.module != ModuleName::BOT_LIBRARY
    }

    /// Those that [`Rights::listed`] was given.
    pub fn list(&self) -> &[String] {
        self.listed.as_deref().unwrap_or_default()
    }

    /// Whether the operator has given the module a right by name.
    pub fn is_granted(&self, cvars: &Cvars, right: &[u8]) -> bool {
        let is_it = |granted: &[u8]| granted.eq_ignore_ascii_case(right);
        match &self.listed {
            None => GRANT.get(cvars).fields_with(|c| c == ' ' || c == ',').any(is_it),
            Some(rights) => rights.iter().map(String::as_bytes).any(is_it),
        }
    }

    /// The end of a refusal: how to give the module a right.
    pub fn remedy(&self, right: &str) -> String {
        if self.are_usual() {
            format!("adding {right} to sv_grant would allow it")
        } else {
            format!("plugin grant {} {right} would allow it", self.module)
        }
    }

    pub fn may(&self, cvars: &Cvars, right: Right) -> Result<(), Refusal> {
        if self.is_granted(cvars, right.name().as_bytes()) {
            return Ok(());
        }
        Err(Refusal(format!("{}; {}", right.meaning(), self.remedy(right.name()))))
    }

    /// For a right such as `endpoint:discord`, which is of a `kind` and has a `name`.
    pub fn require(&self, cvars: &Cvars, kind: &str, name: &[u8], deed: &str) -> Result<(), Refusal> {
        let name = name[..name.len().min(MAX_SHOWN_BYTES)].escape_bytes();
        let right = format!("{kind}:{name}");
        if self.is_granted(cvars, right.as_bytes()) {
            return Ok(());
        }
        Err(Refusal(format!("{deed} {name}; {}", self.remedy(&right))))
    }

    /// For a command that is not among the module's usual ones.
    pub fn may_run(&self, cvars: &Cvars, command: &[u8]) -> Result<(), Refusal> {
        self.require(cvars, "command", command, "run")
    }

    fn needs_grant_to_set(&self, cvars: &Cvars, name: &[u8]) -> bool {
        let folded = name.to_ascii_lowercase();
        let guard = cvars.get(name).map_or(Guard::Game, |cvar| cvar.guard);
        let is_its_own = || guard == Guard::Game && self.is_named_for(name) && !self.is_anothers(cvars, name);
        guard == Guard::Locked
            || ENGINE_PREFIXES.iter().any(|prefix| folded.starts_with_str(prefix))
            || !(self.are_usual() || is_its_own())
    }

    /// Whether a name is the module's own, or goes on from that with `_`.
    pub fn is_named_for(&self, name: &[u8]) -> bool {
        let own = self.module.as_str().replace('-', "_");
        let name = name.to_ascii_lowercase().replace("-", "_");
        matches!(name.strip_prefix(own.as_bytes()), Some([] | [b'_', ..]))
    }

    fn is_anothers(&self, cvars: &Cvars, name: &[u8]) -> bool {
        cvars.get(name).and_then(registrant).is_some_and(|registrant| registrant != self.module)
    }

    /// No module reads a secret. Nor does a plugin read another's cvars, or the game's passwords, unless it is granted them.
    pub fn may_read_cvar(&self, cvars: &Cvars, name: &[u8]) -> Result<(), Refusal> {
        let Some(cvar) = cvars.get(name) else { return Ok(()) };
        if cvar.guard == Guard::Secret {
            return Err(Refusal(format!("use {}; nothing allows that", cvar.name)));
        } else if cvar.is_hidden() {
            let name = &cvar.name;
            return Err(Refusal(format!("use {name}, which quotes a secret; taking the secret out would allow it")));
        } else if !self.is_plugin() || cvar.flags.contains(CvarFlags::SERVERINFO) {
            return Ok(());
        }
        let is_closed = match registrant(cvar) {
            Some(ModuleName::GAME) => is_private(name),
            Some(plugin) => plugin != self.module,
            None => is_private(name) && !self.is_named_for(name),
        };
        if is_closed { self.require(cvars, "cvar", name, "read") } else { Ok(()) }
    }

    /// Whether a name is the module's to give a value to, budgets aside.
    pub fn may_set(&self, cvars: &Cvars, name: &[u8]) -> bool {
        !self.needs_grant_to_set(cvars, name) || self.is_granted(cvars, &[b"cvar:", name].concat())
    }

    /// Covers the value, the flags and creating the cvar.
    pub fn may_write_cvar(&self, cvars: &Cvars, name: &[u8], value: &[u8]) -> Result<(), Refusal> {
        self.may_read_cvar(cvars, name)?;
        if value.len() > MAX_VALUE_BYTES {
            return Err(Refusal(format!("store over {MAX_VALUE_BYTES} bytes in a cvar; a file can hold more")));
        }
        if name.eq_ignore_ascii_case(GRANT.name().as_bytes()) {
            return Err(Refusal("set sv_grant; nothing allows that".to_owned()));
        }
        if self.needs_grant_to_set(cvars, name) {
            return self.require(cvars, "cvar", name, "set");
        }
        if cvars.find(name).is_none() && self.cvars_created(cvars) >= MAX_MODULE_CVARS {
            return Err(Refusal(format!(
                "create over {MAX_MODULE_CVARS} cvars; one that the operator sets is not counted"
            )));
        }
        Ok(())
    }

    pub fn cvars_created(&self, cvars: &Cvars) -> usize {
        cvars.iter().filter(|cvar| cvar.creator == self.author()).count()
    }
}

/// The module that has declared a cvar, whoever has set it.
fn registrant(cvar: &Cvar) -> Option<ModuleName> {
    match cvar.default.author {
        Author::Module(name) if !cvar.flags.contains(CvarFlags::USER_CREATED) => Some(name),
        _ => None,
    }
}

/// Whether a name says that its value is a password or the like.
pub fn is_private(name: &[u8]) -> bool {
    let name = name.to_ascii_lowercase();
    PRIVATE_WORDS.iter().any(|word| name.contains_str(word))
}

/// Whether a write would leave one of the engine's locked cvars as it is. Mods' cfgs restate many, and that needs no right.
pub fn restates(cvars: &Cvars, name: &[u8], value: &[u8]) -> bool {
    let is_same = |cvar: &Cvar| cvar.guard == Guard::Locked && !cvar.is_hidden() && cvar.text() == value;
    cvars.get(name).is_some_and(is_same)
}

#[cfg(test)]
mod tests {
    use super::*;

    fragbox_console::settings! {
        const ENGINE = [
            "sv_grant", "cvar:sv_pure, command:quit", [], Locked;
            "sv_pure", "1", [], Locked;
            "sv_hostname", "", [], Shared;
        ];
    }

    #[test]
    fn each_module_has_its_own_rights() {
        let mut cvars = Cvars::default();
        cvars.declare(ENGINE);
        let game = Rights::usual(ModuleName::GAME);
        let greeter = Rights::listed("greeter".parse().unwrap(), vec!["cvar:g_motd".to_owned()]);
        let names = ["sv_pure", "sv_hostname", "g_speed", "g_motd", "greeter_text", "fs_new"];
        let may_write =
            |rights: &Rights| names.map(|name| rights.may_write_cvar(&cvars, name.as_bytes(), b"1").is_ok());
        assert_eq!(may_write(&game), [true, true, true, true, true, false]);
        assert_eq!(may_write(&greeter), [false, false, false, true, true, false]);
        assert_eq!(may_write(&NO_RIGHTS), [false; 6]);
        assert!(game.may_run(&cvars, b"quit").is_ok() && greeter.may_run(&cvars, b"quit").is_err());
    }
}
