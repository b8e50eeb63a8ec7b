//! Keeping the cvars that are marked for it from one run to the next.

use fragbox_console::Cvars;
use fragbox_sandbox::setup::{archive_line, replace_file};

use crate::Server;

pub(crate) const FILE_NAME: &str = "q3config_server.cfg";
const HEADING: &[u8] = b"// fragbox configuration 1. This file is rewritten: put your own settings in another.\n";

#[derive(Default)]
pub(crate) struct Archive {
    generation: u64,
    written: Vec<u8>,
}

fn lines(cvars: &Cvars) -> Vec<u8> {
    cvars.iter().filter_map(archive_line).flatten().collect()
}

impl Server {
    pub(crate) fn write_archive(&mut self) {
        self.game.settle_cvars();
        let Some(archive) = &mut self.archive else { return };
        if std::mem::replace(&mut archive.generation, self.game.cvar_generation) == self.game.cvar_generation {
            return;
        }
        let roots = self.game.outside.disk.content.roots();
        let Some(game) = roots.games.first().filter(|_| !roots.home.as_os_str().is_empty()) else { return };
        let (folder, lines) = (roots.home.join(game), lines(&self.game.state.cvars));
        if lines != archive.written {
            if let Err(error) = replace_file(&folder.join(FILE_NAME), &[HEADING, &lines].concat()) {
                self.game
                    .outside
                    .output
                    .line(format_args!("warning: can't write {}: {error}", folder.join(FILE_NAME).display()));
            }
            archive.written = lines;
        }
    }
}
