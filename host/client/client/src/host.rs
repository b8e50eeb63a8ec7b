//! All that a cgame's traps can reach.

use std::collections::BTreeSet;

use bstr::BString;
use fragbox_abi::cgame::{Catcher, PolyVert, RefDef};
use fragbox_assets::SearchPath;
use fragbox_console::{CommandBuffer, Cvars, Output, Provenance, Source};
use fragbox_hosting::files::{OpenFiles, Reach};
use fragbox_hosting::handover::Handover;
use fragbox_hosting::tape::TapeCursor;
use fragbox_hosting::{Account, Clock, Context, Scope};
use fragbox_protocol::Words;
use fragbox_sandbox::secrets::Secrets;
use fragbox_world::{Bounds, Map};

use crate::Screen;
use crate::feed::Feed;
use crate::input::Input;
use crate::mixer::Mixer;

pub(crate) struct Host {
    pub cvars: Cvars,
    pub buffer: CommandBuffer,
    pub output: Output,
    pub secrets: Secrets,
    /// The cgame's. Its disk has all that is installed, whatever the server allows.
    pub account: Account,
    /// It keeps nothing, since a client never runs a call again.
    pub tape: TapeCursor,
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
    pub resources: Resources,
    pub call: Call,
}

/// What a cgame has opened, loaded or registered. It outlives a swap.
#[derive(Default)]
pub(crate) struct Resources {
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
    /// The command that `trap_Argv` reads.
    pub words: Vec<BString>,
    pub handover: Handover,
    /// How much the present picture holds.
    pub load: usize,
    /// How many milliseconds its scenes have taken the renderer.
    pub rendering: i32,
    /// Whether `trap_UpdateScreen` may show a picture, and when it last did.
    pub loading_screen: Option<i32>,
}

impl Call {
    pub fn set_words(&mut self, words: &Words) {
        self.words = words.iter().map(BString::from).collect();
    }
}

impl fragbox_hosting::Host for Host {
    fn scope(&mut self) -> Scope<'_> {
        let reach = Reach::Client { allowed: &self.content };
        Scope {
            context: self.account.context(&mut self.cvars, &mut self.output, &self.secrets, reach),
            files: &mut self.resources.files,
            room_for_files: usize::MAX,
            clock: &mut *self.clock,
            clock_origin: 0,
            tape: &mut self.tape,
            words: &self.call.words,
            handover: &mut self.call.handover,
        }
    }
}

impl Host {
    /// The cgame's rights and budgets, with the console.
    pub fn context(&mut self) -> Context<'_> {
        self.context_and_buffer().0
    }

    pub fn context_and_buffer(&mut self) -> (Context<'_>, &mut CommandBuffer) {
        let reach = Reach::Client { allowed: &self.content };
        (self.account.context(&mut self.cvars, &mut self.output, &self.secrets, reach), &mut self.buffer)
    }

    /// Queues a line with the player's rights.
    pub fn queue_line(&mut self, line: &[u8]) {
        if let Err(error) = self.buffer.append(&[line, b"\n"].concat(), Provenance::OPERATOR) {
            self.output.error(Source::Console, error);
        }
    }

    pub fn begin_picture(&mut self) {
        self.call.load = 0;
        self.call.rendering = 0;
        self.screen.begin_frame(self.clock.milliseconds());
    }
}
