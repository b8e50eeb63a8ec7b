//! A journal's records. They are framed here, since a fuzzer cannot guess a checksum.

use std::io::{Read, Write};
use std::sync::Arc;
use std::time::Duration;

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use fragbox_abi::game::{GameCall, TRAPS};
use fragbox_abi::{CallWords, PlayerState, SharedEntity, UserCmd};
use fragbox_module::{
    Caller, CompileError, Compiler, Fault, FaultKind, Image, Instance, Memory, ModuleInfo, Program, Source, Traps,
};
use fragbox_server::journal::{Replay, Writer, replay};
use fragbox_server::{Choice, Config};

use crate::stage::{Stage, config};

/// What a journal's modules all compile to: a game that asks the host about whatever the journal may have spoiled.
#[derive(Default)]
struct Curious(ModuleInfo);
struct Running(Vec<u8>);

impl Compiler for Curious {
    fn compile(&self, _: Source) -> Result<Arc<dyn Program>, CompileError> {
        Ok(Arc::new(Self::default()))
    }
}

impl Program for Curious {
    fn info(&self) -> &ModuleInfo {
        &self.0
    }

    fn instantiate(&self, _: usize) -> Result<Box<dyn Instance>, Fault> {
        let mut memory = vec![0; 2200];
        memory[NAME as usize..][..8].copy_from_slice(b"a.txt\0*1");
        Ok(Box::new(Running(memory)))
    }
}

const NAME: i32 = 4;
const ORIGIN: i32 = 16;
const CVAR: i32 = 32;
const OUT: i32 = 320;
const PLAYERS: i32 = 512;
const ENTITIES: i32 = 1024;

impl Instance for Running {
    fn call(&mut self, host: &mut dyn Traps, words: &CallWords, _: Option<Duration>) -> Result<i32, Fault> {
        let [entity, player] = [size_of::<SharedEntity>(), size_of::<PlayerState>()].map(|size| size as i32);
        let traps: &[(&str, &[i32])] = match GameCall::from_words(words) {
            Some(GameCall::Init { .. }) => &[
                ("LocateGameData", &[ENTITIES, 2, entity, PLAYERS, player]),
                ("Cvar_Register", &[CVAR, NAME, NAME, 0]),
                ("SetBrushModel", &[ENTITIES + entity, NAME + 6]),
                ("FS_FOpenFile", &[NAME, OUT, 0]),
            ],
            _ => &[
                ("Milliseconds", &[]),
                ("RealTime", &[OUT]),
                ("Cvar_Update", &[CVAR]),
                ("Argv", &[0, OUT, 64]),
                ("FS_Read", &[OUT, 2, 1]),
                ("GetEntityToken", &[OUT, 64]),
                ("GetUserinfo", &[0, OUT, 64]),
                ("SetConfigstring", &[5, OUT]),
                ("LinkEntity", &[ENTITIES]),
                ("Trace", &[OUT, ORIGIN, 0, 0, NAME, 1, -1]),
                ("EntitiesInBox", &[ORIGIN, ORIGIN, OUT, 8]),
                ("InPVS", &[ORIGIN, NAME]),
            ],
        };
        for (name, words) in traps {
            let trap = TRAPS.iter().find(|trap| trap.name.strip_prefix("trap_") == Some(name)).expect("it is a trap");
            host.trap(trap.number, words, self)?;
            if self.0.get(OUT as usize..).is_some_and(|out| out.starts_with(b"fault")) {
                return Err(Fault::new(FaultKind::Error, "it was asked to fault"));
            }
        }
        Ok(0)
    }

    fn memory(&mut self) -> Memory<'_> {
        Memory::new(&mut self.0)
    }

    fn capture(&mut self, image: &mut Image) -> bool {
        image.memory.clone_from(&self.0);
        true
    }

    fn resume(&mut self, image: &Image) -> Result<(), Fault> {
        self.0.clone_from(&image.memory);
        Ok(())
    }
}

impl Caller for Running {
    fn memory(&mut self) -> Memory<'_> {
        Memory::new(&mut self.0)
    }

    fn reenter(&mut self, _: &mut dyn Traps, _: &CallWords) -> Result<i32, Fault> {
        Ok(0)
    }
}

fn heading() -> Vec<u8> {
    Writer::new(Vec::new()).expect("it is in memory").into_inner()
}

/// A whole match, and the file of a fault in the middle of one.
pub fn seeds() -> Vec<Vec<u8>> {
    let game = Choice::Program(Arc::new(Curious::default()));
    // A server with no home makes no fault file.
    let home = tempfile::tempdir().expect("a temporary folder can be made");
    let mut config =
        Config { game, record: true, user_home: Some(home.path().to_owned()), ..config("set sv_maxclients 1") };
    config.content = config.content.with_file(crate::stage::path("a.txt"), *b"some text");
    let mut stage = Stage::new(config);
    let player = stage.server.connect_local(br"\name\Ann").expect("there is room");
    stage.server.local_usercmd(player, UserCmd { server_time: 50, ..UserCmd::default() });
    stage.server.local_command(player, b"say hello");
    stage.server.handle_console(stage.now, b"set a.txt 1; poke");
    stage.tic();
    stage.server.local_command(player, b"fault");
    stage.drain();
    let record = |records| {
        let mut writer = Writer::new(Vec::new()).expect("it is in memory");
        writer.write(records).expect("it is in memory");
        let mut records = Vec::new();
        let file = writer.into_inner();
        DeflateDecoder::new(&file[heading().len() + 8..]).read_to_end(&mut records).expect("it is one frame");
        records
    };
    [stage.journal, stage.fault].map(record).into()
}

pub fn run(input: &[u8]) -> bool {
    let mut deflated = DeflateEncoder::new(Vec::new(), Compression::none());
    let body = deflated.write_all(input).and_then(|()| deflated.finish()).expect("it is in memory");
    let mut sum = flate2::Crc::new();
    sum.update(&body);
    let file = [&heading()[..], &(body.len() as u32).to_le_bytes(), &sum.sum().to_le_bytes(), &body].concat();
    // No map is looked for in the folders that the journal names.
    let locations = ["fs_basepath", "fs_homepath"].map(|name| (name.into(), "".into())).into();
    let how = Replay { compiler: &Curious::default(), other: None, locations, output: &mut |_| {} };
    replay(&file[..], how).is_ok_and(|summary| summary.frames > 0 && summary.divergence.is_none())
}
