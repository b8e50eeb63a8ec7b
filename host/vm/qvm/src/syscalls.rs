//! What a call to a negative address means.

use fragbox_abi::bots::BotTrap;
use fragbox_abi::param::TrapInfo;
use fragbox_abi::{cgame, game};

/// Numbers from here up are fragbox's own, and a QVM that uses one means another engine's.
pub(crate) const FIRST_FOREIGN_NUMBER: u32 = 1000;

/// Which host a QVM is for. The two number their traps differently, and a file does not say which it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The server.
    Game,
    /// The client.
    Cgame,
}

/// What the host computes in double precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Math {
    Sin,
    Cos,
    Acos,
    Atan2,
}

/// What takes a wasm function of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Routine {
    Strncpy,
    MatrixMultiply,
    AngleVectors,
    PerpendicularVector,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Syscall {
    Host(&'static TrapInfo),
    Math(Math),
    Routine(Routine),
    Memset,
    Memcpy,
    Sqrt,
    Floor,
    Ceil,
    /// One of id's bot library. It takes its arguments straight from the frame.
    BotLibrary(BotTrap),
    /// A fault, if it is ever called.
    Unknown(u32),
}

impl Side {
    /// The module from which a translation imports its traps.
    pub fn import_module(self) -> &'static str {
        match self {
            Self::Game => game::IMPORT_MODULE,
            Self::Cgame => cgame::IMPORT_MODULE,
        }
    }

    pub(crate) fn syscall(self, number: u32) -> Syscall {
        let traps = if self == Self::Game { game::TRAPS } else { cgame::TRAPS };
        if let Some(trap) = traps.iter().find(|trap| trap.number == number && number < FIRST_FOREIGN_NUMBER) {
            return Syscall::Host(trap);
        }
        match (self, number) {
            (_, 100) => Syscall::Memset,
            (_, 101) => Syscall::Memcpy,
            (_, 102) => Syscall::Routine(Routine::Strncpy),
            (_, 103) => Syscall::Math(Math::Sin),
            (_, 104) => Syscall::Math(Math::Cos),
            (_, 105) => Syscall::Math(Math::Atan2),
            (_, 106) => Syscall::Sqrt,
            (Self::Game, 107) => Syscall::Routine(Routine::MatrixMultiply),
            (Self::Game, 108) => Syscall::Routine(Routine::AngleVectors),
            (Self::Game, 109) => Syscall::Routine(Routine::PerpendicularVector),
            (Self::Game, 110) | (Self::Cgame, 107) => Syscall::Floor,
            (Self::Game, 111) | (Self::Cgame, 108) => Syscall::Ceil,
            (Self::Cgame, 111) => Syscall::Math(Math::Acos),
            (Self::Game, _) => BotTrap::new(number).map_or(Syscall::Unknown(number), Syscall::BotLibrary),
            _ => Syscall::Unknown(number),
        }
    }
}

impl Math {
    pub fn import_name(self) -> &'static str {
        match self {
            Self::Sin => "sin",
            Self::Cos => "cos",
            Self::Acos => "acos",
            Self::Atan2 => "atan2",
        }
    }

    pub fn arity(self) -> usize {
        if self == Self::Atan2 { 2 } else { 1 }
    }
}

impl Routine {
    pub fn arity(self) -> usize {
        match self {
            Self::PerpendicularVector => 2,
            Self::Strncpy | Self::MatrixMultiply => 3,
            Self::AngleVectors => 4,
        }
    }
}

/// The number of the trap at a negative address.
pub(crate) fn number_at(address: i32) -> u32 {
    !address as u32
}
