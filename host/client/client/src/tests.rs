//! A whole client with no server, on storage in memory.

use std::path::Path;

use fragbox_module::{Compiler, Program};
use fragbox_storage::InMemory;

use super::*;

struct Blank;

impl Screen for Blank {
    fn size(&self) -> [u32; 2] {
        [640, 480]
    }
}

struct RefusingCompiler;

impl Compiler for RefusingCompiler {
    fn compile(&self, _: fragbox_module::Source) -> Result<Arc<dyn Program>, fragbox_module::CompileError> {
        Err(fragbox_module::CompileError::Refused("it is no module".to_owned()))
    }
}

fn start(storage: &Arc<InMemory>) -> Client {
    let config = Config {
        commands: vec!["set fs_homepath /no/such/home".into()],
        compiler: Some(Arc::new(RefusingCompiler)),
        storage: storage.clone(),
        ..Config::default()
    };
    Setup::new(config).unwrap().start(Devices { screen: Box::new(Blank), speakers: None })
}

/// What is printed in answer to a line.
fn run(client: &mut Client, line: &str) -> Vec<Printed> {
    client.handle_console(line.as_bytes());
    client.tick(client.next_tic());
    let mut all = Vec::new();
    while let Some(event) = client.poll_event() {
        match event {
            Event::Output(printed) => all.push(printed),
            Event::Compile(job) => client.handle_compiled(job.run()),
            _ => {}
        }
    }
    all
}

#[test]
fn settings_and_bindings_are_kept_in_the_given_storage() {
    let storage = Arc::default();
    run(&mut start(&storage), "name Ann; set script \"bind x +attack\"; vstr script; quit");
    let mut client = start(&storage);
    assert_eq!(client.cvar("name"), "Ann");
    assert_eq!(run(&mut client, "bind x")[0].text, "x = \"+attack\"\n");
}

#[test]
fn a_refused_swap_is_an_error_that_names_the_file() {
    let storage = Arc::<InMemory>::default();
    storage.replace(Path::new("/mods/a.wasm"), b"junk").unwrap();
    let text = "swap failed: the cgame /mods/a.wasm is refused: it is no module\n".into();
    assert_eq!(
        run(&mut start(&storage), "swap /mods/a.wasm"),
        [Printed { level: Level::Error, source: Source::Swap, text }]
    );
}
