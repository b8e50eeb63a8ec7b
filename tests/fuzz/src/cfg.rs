//! Console text, run as the operator's cfg on a live match.

use crate::stage::{Stage, config, path};

pub fn seeds() -> Vec<Vec<u8>> {
    let cfgs = [
        "\u{feff}seta sv_hostname \"A ; b\" // note\r\nsets x /* y */ 1; toggle x 1 2; reset x; print x\r\nx 3",
        "set d1 \"map test; set nextmap vstr d2\"; set d2 \"map_restart 0; wait 2\"; vstr d1; vstr nextmap",
        "status; dumpuser 0; say hi; tell 0 hi; kick Other; clientkick 0; kickall; serverinfo; systeminfo; mod; path",
        "set sv_fps 125; set sv_maxclients 2; set g_gametype 4; devmap test; cvarlist s*; cmdlist; asmodule set a b",
        "banaddr 10.0.0.0/8; exceptaddr ::1; listbans; bandel 1; addip 1.2.*.*; forceteam 0 red; entitylist; killserver",
        "echo again; exec fuzz",
    ];
    cfgs.map(Into::into).into()
}

pub fn run(input: &[u8]) -> bool {
    let mut config = config("set bot_enable 0");
    config.content = config.content.with_file(path("fuzz.cfg"), input);
    let mut stage = Stage::new(config);
    stage.server.connect_local(br"\name\Other").expect("there is room");
    stage.server.handle_console(stage.now, b"exec fuzz");
    for _ in 0..3 {
        stage.tic();
    }
    stage.server.fault_count() == 0
}
