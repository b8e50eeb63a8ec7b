//! A minimal game in WebAssembly's text format, to which a test adds its misdeeds.

use std::fmt::Write;

use crate::modules::assemble;

/// The commands of `vmMain`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum On {
    Init,
    Shutdown,
    Connect,
    Begin,
    Userinfo,
    Disconnect,
    Command,
    Think,
    Frame,
    Console,
    BotFrame,
    Save = 1000,
    Restore,
    SwappedIn,
    Answer,
    // The rest are a plugin's.
    Start = 2000,
    Order = 2002,
    LevelStarted = 2100,
    LevelEnding,
    PluginsFrame,
    Connecting,
    NewUserinfo = 2105,
    ClientCommand = 2107,
    Input,
    ServerCommand,
    Configstring,
    Logged,
}

/// What a puppet counts. They are in player 0's `persistent`, where the host shows them, and are all of its state.
#[derive(Clone, Copy)]
pub enum Counter {
    Frames,
    /// For the test's own use.
    Marks,
}

pub const PLUGINS_STATE: u32 = 32;
pub const ENTITIES: u32 = 0x10000;
pub const PLAYERS: u32 = 0xa0000;
/// 64 KiB that are free for any use.
pub const BUFFER: u32 = 0xb0000;
pub const TEXTS: u32 = 0xc0000;
pub const COUNTERS: u32 = PLAYERS + 248;

/// In its code, `` `text` `` is the address of that text, with the escapes of the text format. There are helpers:
///
/// | `(call ...)` | Does |
/// |---|---|
/// | `$run text` | queues a console line |
/// | `$tell text` | sends the text to every player, which is how a module would leak it |
/// | `$tell_cvar name`, `$tell_file path` | the same with what it can read of those |
/// | `$write path mode text` | writes a file |
/// | `$mark` | raises [`Counter::Marks`] |
///
/// It tells the players every word of a console command that reaches it.
#[derive(Clone, Default)]
pub struct Puppet {
    handlers: String,
    cannot_save: bool,
}

impl Puppet {
    /// One that runs `code` at the console command `go`.
    pub fn doing(code: &str) -> Vec<u8> {
        Self::default().on_go(code).build()
    }

    pub fn on_go(self, code: &str) -> Self {
        self.on(On::Console, &format!("(if (call $is_go) (then {code}))"))
    }

    pub fn on(mut self, call: On, code: &str) -> Self {
        write!(self.handlers, "(if (i32.eq (local.get $command) (i32.const {})) (then {code}))", call as i32).unwrap();
        self
    }

    /// Runs `code` in each call for which the cvar `armed` is set to [`arming`].
    pub fn when_armed(mut self, code: &str) -> Self {
        let is_armed =
            "(i32.eq (call $trap_Cvar_VariableIntegerValue `armed`) (i32.add (local.get $command) (i32.const 1)))";
        write!(self.handlers, "(if {is_armed} (then {code}))").unwrap();
        self
    }

    /// As a C module would be.
    pub fn unable_to_save(self) -> Self {
        Self { cannot_save: true, ..self }
    }

    /// As a plugin that listens to every hook and has the command `!NAME`. Its state is the eight bytes at [`PLUGINS_STATE`].
    pub fn build_plugin(self, name: &str, rights: &str) -> Vec<u8> {
        let register = format!(
            "(call $trap_Listen (i32.const -1)) (drop (call $trap_RegisterCommand `{name}` `` (i32.const 3) (i32.const 0)))"
        );
        let state = format!("(i32.const {PLUGINS_STATE}) (i32.const 8)");
        let mut base = Self::default().on(On::Start, &register).on(On::SwappedIn, &register);
        if !self.cannot_save {
            base = base.on(On::Save, &format!("(call $trap_SaveState {state})"));
            base = base.on(On::Restore, &format!("(drop (call $trap_LoadState {state}))"));
        }
        let manifest = format!(r#"(@custom "fragbox.manifest" "name = {name}\nkind = plugin\nrights = {rights}")"#);
        assemble_with_helpers(&manifest, &format!("{} {} (i32.const 0)", base.handlers, self.handlers))
    }

    pub fn build(self) -> Vec<u8> {
        let locate = format!(
            "(call $trap_LocateGameData (i32.const {ENTITIES}) (i32.const 100) (i32.const 516)
                (i32.const {PLAYERS}) (i32.const 468))"
        );
        let mut base = Self::default().on(On::Init, &locate).on(On::Frame, &raise(Counter::Frames));
        base = base.on(On::Console, &repeat(4, "(call $tell (call $word (local.get $i)))"));
        if !self.cannot_save {
            let state = format!("(i32.const {COUNTERS}) (i32.const 8)");
            base = base.on(On::Save, &format!("(call $trap_SaveState {state})"));
            base = base.on(On::Restore, &format!("{locate} (drop (call $trap_LoadState {state}))"));
        }
        let known = format!("(i32.eq (local.get $command) (i32.const {}))", On::Console as i32);
        assemble_with_helpers("", &format!("{} {} {known}", base.handlers, self.handlers))
    }
}

fn assemble_with_helpers(declarations: &str, body: &str) -> Vec<u8> {
    let mut data = Vec::new();
    let body = place_texts(&format!("(local $i i32) {body}"), &mut data);
    let helpers = place_texts(&helpers(), &mut data);
    assemble(&(helpers + &data.concat() + declarations), &body)
}

/// The console line that makes [`Puppet::when_armed`] act in a call.
pub fn arming(call: On) -> String {
    format!("set armed {}", call as i32 + 1)
}

/// Runs `code` with `$i` from 0 to `count - 1`.
pub fn repeat(count: u32, code: &str) -> String {
    format!(
        "(local.set $i (i32.const 0))
        (loop {code} (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const {count}))))"
    )
}

/// Queues console text.
pub fn run(text: &str) -> String {
    format!("(call $run `{}`)", text.escape_default())
}

/// Writes a file from empty.
pub fn write(path: &str, text: &str) -> String {
    format!("(call $write `{}` (i32.const 1) `{}`)", path.escape_default(), text.escape_default())
}

fn raise(counter: Counter) -> String {
    let address = COUNTERS + 4 * counter as u32;
    format!("(i32.store (i32.const {address}) (i32.add (i32.load (i32.const {address})) (i32.const 1)))")
}

fn helpers() -> String {
    let (buffer, handle) = (format!("(i32.const {BUFFER})"), "(i32.load (i32.const 16))");
    format!(
        "(func $run (param i32)
            (call $trap_SendConsoleCommand (i32.const 2) (local.get 0))
            (call $trap_SendConsoleCommand (i32.const 2) `\\n`))
        (func $tell (param i32)
            (if (i32.load8_u (local.get 0)) (then (call $trap_SendServerCommand (i32.const -1) (local.get 0)))))
        (func $word (param i32) (result i32) (call $trap_Argv (local.get 0) {buffer} (i32.const 900)) {buffer})
        (func $is_go (result i32) (i32.eq (i32.load16_u (call $word (i32.const 0))) (i32.load16_u `go`)))
        (func $tell_cvar (param i32)
            (call $trap_Cvar_VariableStringBuffer (local.get 0) {buffer} (i32.const 900))
            (call $tell {buffer}))
        (func $tell_file (param i32)
            (memory.fill {buffer} (i32.const 0) (i32.const 1000))
            (drop (call $trap_FS_FOpenFile (local.get 0) (i32.const 16) (i32.const 0)))
            (call $trap_FS_Read {buffer} (i32.const 900) {handle})
            (call $trap_FS_FCloseFile {handle})
            (call $tell {buffer}))
        (func $length (param i32) (result i32)
            (if (result i32) (i32.load8_u (local.get 0))
                (then (i32.add (i32.const 1) (call $length (i32.add (local.get 0) (i32.const 1)))))
                (else (i32.const 0))))
        (func $write (param i32 i32 i32)
            (drop (call $trap_FS_FOpenFile (local.get 0) (i32.const 16) (local.get 1)))
            (call $trap_FS_Write (local.get 2) (call $length (local.get 2)) {handle})
            (call $trap_FS_FCloseFile {handle}))
        (func $dive (call $dive))
        (func $mark {})",
        raise(Counter::Marks)
    )
}

/// Replaces each text with its address, and adds the segment that puts it there. The `n`th is at `TEXTS + 256 n`.
fn place_texts(code: &str, segments: &mut Vec<String>) -> String {
    let mut place = |text: &str| {
        let address = format!("(i32.const {})", TEXTS as usize + 256 * segments.len());
        segments.push(format!("(data {address} \"{text}\")"));
        address
    };
    code.split('`')
        .enumerate()
        .map(|(index, part)| if index % 2 == 0 { part.to_owned() } else { place(part) })
        .collect()
}
