//! A whole match between two steps, as a copy to go back to.

use std::sync::Arc;

use fragbox_hosting::files::OpenFiles;
use fragbox_hosting::{Module, Running};
use fragbox_module::{Fault, Image};
use fragbox_sandbox::{Limits, Rights};

use crate::modules::Hosted;
use crate::{LevelMap, Machine, State};

#[derive(Clone)]
pub(crate) struct Checkpoint {
    pub state: State,
    pub games_files: OpenFiles,
    /// `None` between levels, and for a game that cannot be captured.
    pub level: Option<FrozenLevel>,
    pub companions: Vec<FrozenCompanion>,
}

#[derive(Clone)]
pub(crate) struct FrozenLevel {
    pub map: Arc<LevelMap>,
    pub game: FrozenInstance,
}

#[derive(Clone)]
pub(crate) struct FrozenCompanion {
    pub rights: Rights,
    pub limits: Limits,
    pub files: OpenFiles,
    pub instance: FrozenInstance,
}

#[derive(Clone)]
pub(crate) struct FrozenInstance {
    pub module: Module,
    pub memory_limit: usize,
    pub image: Arc<Image>,
}

impl FrozenInstance {
    fn of(hosted: &mut Hosted, mut image: Image) -> Option<Self> {
        let running = hosted.running.as_mut()?;
        if !running.capture(&mut image) {
            return None;
        }
        Some(Self { module: running.module().clone(), memory_limit: running.memory_limit(), image: Arc::new(image) })
    }

    /// Always in a fresh instance: a fault leaves the old one's stack pointer lowered, and its memory cannot shrink.
    fn thaw_into(&self, hosted: &mut Hosted) -> Result<(), Fault> {
        if let Some(old) = &mut hosted.running {
            old.vacate();
        }
        hosted.running = Some(Running::resume(&self.module, self.memory_limit, &self.image)?);
        Ok(())
    }
}

impl Checkpoint {
    /// What it holds for the game that no fixed budget bounds.
    #[inline]
    pub fn large_bytes(&self) -> usize {
        self.games_files.bytes_held() + size_of_val(self.state.statics.as_slice())
    }

    /// Its images, in the order of the modules. One that something else still holds is an empty one.
    pub fn into_images(self) -> Vec<Image> {
        let companions = self.companions.into_iter().map(|companion| Some(companion.instance));
        let instances = std::iter::once(self.level.map(|level| level.game)).chain(companions);
        instances.map(|instance| instance.and_then(|it| Arc::into_inner(it.image)).unwrap_or_default()).collect()
    }

    pub fn companions_bytes(&self) -> usize {
        self.companions.iter().map(|it| it.instance.image.memory.len() + it.files.bytes_held()).sum()
    }
}

impl Machine {
    /// `spares` are room for the modules' memories, in their order.
    pub(crate) fn capture(&mut self, spares: Vec<Image>) -> Checkpoint {
        let mut spares = spares.into_iter();
        let game = FrozenInstance::of(self.modules.game_mut(), spares.next().unwrap_or_default());
        let freeze = |hosted: &mut Hosted| {
            Some(FrozenCompanion {
                instance: FrozenInstance::of(hosted, spares.next().unwrap_or_default())?,
                rights: hosted.account.rights.clone(),
                limits: hosted.account.limits,
                files: hosted.files.clone(),
            })
        };
        Checkpoint {
            state: self.state.clone(),
            games_files: self.modules.game().files.clone(),
            level: self.map.clone().zip(game).map(|(map, game)| FrozenLevel { map, game }),
            companions: self.modules.iter_mut().skip(1).filter_map(freeze).collect(),
        }
    }

    /// A game that the checkpoint has no image of stays as it is.
    pub(crate) fn resume(&mut self, checkpoint: Checkpoint) -> Result<(), Fault> {
        self.state = checkpoint.state;
        self.take_cvar_changes();
        self.modules.game_mut().files = checkpoint.games_files;
        let mut present = self.modules.take_companions();
        for frozen in checkpoint.companions {
            // Its account is no part of the match, and goes on as it is.
            let mut hosted = match present.iter().position(|hosted| hosted.account.rights == frozen.rights) {
                Some(place) => present.swap_remove(place),
                None => Hosted::new(frozen.rights, frozen.limits, self.content().clone()),
            };
            hosted.files = frozen.files;
            frozen.instance.thaw_into(&mut hosted)?;
            self.modules.push(hosted);
        }
        if let Some(level) = checkpoint.level {
            level.game.thaw_into(self.modules.game_mut())?;
            self.map = Some(level.map);
        }
        Ok(())
    }
}
