//! All that a cgame's traps can reach.

use std::collections::BTreeSet;

use bstr::BString;
use fragbox_abi::cgame::{Catcher, PolyVert, RefDef};
use fragbox_assets::SearchPath;
use fragbox_console::{CommandBuffer, Cvars, Provenance};
use fragbox_protocol::Words;
use fragbox_sandbox::budgets::{LOG_LINES_A_SECOND, Resource, Usage};
use fragbox_sandbox::disk::Disk;
use fragbox_sandbox::files::OpenFiles;
use fragbox_sandbox::secrets::Secrets;
use fragbox_sandbox::{Clock, Limits, Output, Refusal};
use fragbox_world::{Bounds, Map};

use crate::Screen;
use crate::feed::Feed;
use crate::input::Input;
use crate::mixer::Mixer;

pub(crate) struct Host {
    pub cvars: Cvars,
    pub buffer: CommandBuffer,
    pub output: Output,
    pub limits: Limits,
    pub usage: Usage,
    pub secrets: Secrets,
    /// Its content is all that is installed, whatever the server allows.
    pub disk: Disk,
    /// What this level may load.
    pub content: SearchPath,
    pub clock: Box<dyn Clock>,
    pub screen: Box<dyn Screen>,
    pub mixer: Mixer,
    pub input: Input,
    pub catcher: Catcher,
    pub feed: Feed,
    /// Reliable commands that have yet to be handed to the connection.
    pub for_server: Vec<BString>,
    pub held: Held,
    pub call: Call,
}

/// What the host keeps for a cgame. It outlives a swap.
#[derive(Default)]
pub(crate) struct Held {
    pub is_qvm: bool,
    pub files: OpenFiles,
    pub map: Option<Map>,
    pub entity_text_read: usize,
    pub temporary_box: Bounds,
    pub command_names: BTreeSet<BString>,
    pub static_entities: usize,
    /// The last view of the map.
    pub last_view: RefDef,
    pub known_size: KnownSize,
    /// Room for a polygon, since a guest's need not be aligned.
    pub corners: Vec<PolyVert>,
}

/// What a cgame has been told of the screen's size.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum KnownSize {
    #[default]
    Nothing,
    /// A cgame of Quake III's asks as it starts, so it must start again to learn of another.
    Once([u32; 2]),
    /// It asks as it goes.
    Always,
}

/// What lasts for one outermost call, or is handed to it.
#[derive(Default)]
pub(crate) struct Call {
    pub words: Words,
    pub saved: Vec<u8>,
    /// How much the present picture holds.
    pub load: usize,
    /// How many milliseconds its scenes have taken the renderer.
    pub rendering: i32,
    /// Whether `trap_UpdateScreen` may show a picture, and when it last did.
    pub loading_screen: Option<i32>,
}

impl Host {
    /// Logs a refusal.
    pub fn allowed<T>(&mut self, verdict: Result<T, Refusal>) -> Option<T> {
        verdict.map_err(|refusal| self.usage.refuse(&refusal, &mut self.output)).ok()
    }

    /// Whether a module may print so many bytes more in this second.
    pub fn may_log(&mut self, bytes: usize) -> bool {
        let limit = self.limits.call_budget.map(|_| LOG_LINES_A_SECOND);
        self.usage.spend(Resource::LogLines, 1 + bytes as u64 / 128, limit, &mut self.output)
    }

    /// Queues a line with the player's rights.
    pub fn queue_line(&mut self, line: &[u8]) {
        if let Err(error) = self.buffer.append(&[line, b"\n"].concat(), Provenance::OPERATOR) {
            self.output.line(error);
        }
    }

    pub fn begin_picture(&mut self) {
        (self.call.load, self.call.rendering) = (0, 0);
        self.screen.begin_frame(self.clock.milliseconds());
    }
}
