//! The commands that read and write cvars. A module can run them in the middle of a call.

use bstr::{BString, ByteSlice};
use fragbox_abi::CvarFlags;
use fragbox_console::{Author, Authored, Cvars, Output, SetOutcome};
use fragbox_sandbox::{Refusal, Rights, rights};

pub const CVAR_COMMANDS: [&str; 7] = ["set", "seta", "sets", "setu", "toggle", "reset", "print"];

/// One cvar command, about to run with some rights.
pub struct CvarCommand<'a> {
    pub cvars: &'a mut Cvars,
    pub output: &'a mut Output,
    /// `None` for the operator, who may do anything.
    pub rights: Option<&'a Rights>,
}

impl CvarCommand<'_> {
    /// False if the first word is neither one of these commands nor a cvar.
    #[doc(alias = "Cvar_Command")]
    pub fn run(&mut self, words: &[BString]) -> Result<bool, Refusal> {
        let Some((first, arguments)) = words.split_first() else { return Ok(false) };
        let verb = first.to_ascii_lowercase();
        let flag = match verb.as_slice() {
            b"seta" => CvarFlags::ARCHIVE,
            b"sets" => CvarFlags::SERVERINFO,
            b"setu" => CvarFlags::USERINFO,
            _ => CvarFlags::empty(),
        };
        match (verb.as_slice(), arguments) {
            (b"set" | b"seta" | b"sets" | b"setu" | b"print", [name]) => self.show(name)?,
            (b"set" | b"seta" | b"sets" | b"setu", [name, value @ ..]) => {
                self.set(name, &bstr::join(" ", value), flag)?
            }
            (b"toggle", [name, choices @ ..]) => self.toggle(name, choices)?,
            (b"reset", [name]) => self.reset(name)?,
            _ if CVAR_COMMANDS.iter().any(|name| verb == name.as_bytes()) => {
                self.output.line(format_args!("usage: {} <variable> ...", verb.as_bstr()));
            }
            _ if self.cvars.find(first).is_none() => return Ok(false),
            (_, []) => self.show(first)?,
            _ => self.set(first, &bstr::join(" ", arguments), flag)?,
        }
        Ok(true)
    }

    fn author(&self) -> Author {
        self.rights.map_or(Author::Operator, Rights::author)
    }

    fn show(&mut self, name: &[u8]) -> Result<(), Refusal> {
        if let Some(rights) = self.rights {
            rights.may_read_cvar(self.cvars, name)?;
        }
        let Some(cvar) = self.cvars.get(name) else {
            self.output.parts(&[b"Cvar ", name, b" does not exist."]);
            return Ok(());
        };
        let default: &[&[u8]] = if cvar.flags.contains(CvarFlags::ROM) {
            &[]
        } else if cvar.default.text == cvar.value.text {
            &[b", the default"]
        } else {
            &[b" default:\"", &cvar.default.text, b"^7\""]
        };
        self.output.parts(&[b"\"", &cvar.name, b"\" is:\"", cvar.text(), b"^7\"", &default.concat()]);
        if let Some(latched) = &cvar.latched {
            self.output.parts(&[b"latched: \"", &latched.text, b"\""]);
        }
        Ok(())
    }

    fn set(&mut self, name: &[u8], text: &[u8], flag: CvarFlags) -> Result<(), Refusal> {
        if self.rights.is_some() && rights::restates(self.cvars, name, text) {
            return Ok(());
        }
        self.store(name, Authored::new(text, self.author()))?;
        if let Some(handle) = self.cvars.find(name) {
            self.cvars.edit(handle, |cvar| cvar.flags |= flag);
        }
        Ok(())
    }

    fn store(&mut self, name: &[u8], value: Authored) -> Result<(), Refusal> {
        if let Some(rights) = self.rights {
            rights.may_write_cvar(self.cvars, name, &value.text)?;
        }
        match self.cvars.set(name, value) {
            Ok(SetOutcome::Done) => {}
            Ok(SetOutcome::Latched) => self.output.parts(&[name, b" will be changed upon restarting."]),
            Err(error) => self.output.line(error),
        }
        Ok(())
    }

    fn toggle(&mut self, name: &[u8], choices: &[BString]) -> Result<(), Refusal> {
        let next: &[u8] = match choices.iter().position(|choice| choice == self.cvars.text(name)) {
            Some(at) => &choices[(at + 1) % choices.len()],
            None if !choices.is_empty() => &choices[0],
            None if self.cvars.get(name).is_some_and(|cvar| cvar.float() != 0.0) => b"0",
            None => b"1",
        };
        self.store(name, Authored::new(next, self.author()))
    }

    fn reset(&mut self, name: &[u8]) -> Result<(), Refusal> {
        let Some(cvar) = self.cvars.get(name) else { return self.show(name) };
        self.store(name, Authored::new(&cvar.default.text, cvar.default.author.lesser(self.author())))
    }
}
