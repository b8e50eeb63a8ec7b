//! The same bytecode on ioq3ded's compiler and on ours.

use std::path::Path;
use std::process::Command;

use fragbox_tests::qvm::{Assembly, VARIABLES, random_program};
use fragbox_tests::{Process, private_address, seeded, tail, words};

use crate::debian;

const FUNCTIONS: u32 = 300;

/// Prints its argument, a letter for every four bits. Another function sums the variables up.
fn reporting() -> String {
    format!(
        "show: enter 32 local 12 const 0 store4
        letter: local 16 local 12 load4 add local 40 load4 local 12 load4 const 2 lsh rshu const 15 and const 97 add store1
        local 12 local 12 load4 const 1 add store4 local 12 load4 const 8 lti letter
        local 24 const 10 store4 trap_Print(\"=\") pop trap_Print(&16) leave 32
        digest: enter 16 local 8 const 0 store4 local 12 const 0 store4
        word: local 12 local 12 load4 const 31 muli local 8 load4 const variables add load4 add store4
        local 8 local 8 load4 const 4 add store4 local 8 load4 const {VARIABLES} lti word local 12 load4 leave 16"
    )
}

#[test]
fn random_programs_compute_what_they_do_on_ioq3ded() {
    let call = |function| {
        let shown = format!("f{function}({function}, 3, variables) arg 8 const show call pop");
        format!("const fuel const 100 store4 {shown} digest() arg 8 const show call pop ")
    };
    let calls: String = (0..FUNCTIONS).map(call).collect();
    let main = format!("enter 24 local 32 load4 const 9 ne done {calls} done: const 1 leave 24");
    let mut program = Assembly::new(&format!("{main} {} {}", reporting(), random_program(&mut seeded(3), FUNCTIONS)));
    program.zeros = 1 << 20;
    let home = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(home.path().join("old/vm")).unwrap();
    std::fs::write(home.path().join("old/vm/qagame.qvm"), program.file(1)).unwrap();
    let [ours, theirs] = [fragbox_tests::fragbox(home.path()), debian::ioq3ded()].map(|it| answers(it, home.path()));
    let difference = ours.iter().zip(&theirs).position(|(ours, theirs)| ours != theirs);
    assert_eq!(difference.map(|line| format!("f{}", line / 2)), None);
}

fn answers(mut server: Command, home: &Path) -> Vec<String> {
    debian::on_openarena(&mut server, private_address(), &debian::base_path("openarena-server"), home);
    server.args(words("+set fs_game old +set sv_pure 0 +set bot_enable 0 +set vm_game 2 +map oa_dm1 +go +quit"));
    let (status, output) = Process::spawn(&mut server).finish();
    let answers: Vec<_> =
        output.lines().filter(|line| line.len() == 9 && line.starts_with('=')).map(str::to_owned).collect();
    assert!(status.success() && answers.len() == 2 * FUNCTIONS as usize, "{}", tail(&output));
    answers
}
