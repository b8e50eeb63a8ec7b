//! The instruction set.

macro_rules! opcodes {
    ($($pops:literal -> $pushes:literal: $($name:ident)*;)*) => {
        /// What an instruction does. The discriminant is its byte in a file.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        #[allow(missing_docs)]
        pub enum Opcode {
            $($($name,)*)*
        }

        impl Opcode {
            /// Every opcode, by its number.
            pub const ALL: &[Self] = &[$($(Self::$name,)*)*];

            /// How many values it takes from the operand stack, and how many it leaves there.
            pub fn stack_effect(self) -> (u16, u16) {
                match self {
                    $($(Self::$name)|* => ($pops, $pushes),)*
                }
            }
        }
    };
}

opcodes! {
    0 -> 0: Undefined Ignore Break Enter;
    1 -> 0: Leave;
    1 -> 1: Call;
    0 -> 1: Push;
    1 -> 0: Pop;
    0 -> 1: Const Local;
    1 -> 0: Jump;
    2 -> 0: Eq Ne LtI LeI GtI GeI LtU LeU GtU GeU EqF NeF LtF LeF GtF GeF;
    1 -> 1: Load1 Load2 Load4;
    2 -> 0: Store1 Store2 Store4;
    1 -> 0: Arg;
    2 -> 0: BlockCopy;
    1 -> 1: Sex8 Sex16 NegI;
    2 -> 1: Add Sub DivI DivU ModI ModU MulI MulU And Or Xor;
    1 -> 1: Not;
    2 -> 1: Lsh RshI RshU;
    1 -> 1: NegF;
    2 -> 1: AddF SubF DivF MulF;
    1 -> 1: IntToFloat FloatToInt;
}

impl Opcode {
    fn is_within(self, first: Self, last: Self) -> bool {
        (first as u8..=last as u8).contains(&(self as u8))
    }

    /// Whether it compares two values, and may go to the instruction that its operand names.
    pub fn is_branch(self) -> bool {
        self.is_within(Self::Eq, Self::GeF)
    }

    /// The size of the operand that follows it in a file.
    pub fn operand_bytes(self) -> usize {
        match self {
            Self::Arg => 1,
            Self::Enter | Self::Leave | Self::Const | Self::Local | Self::BlockCopy => 4,
            _ if self.is_branch() => 4,
            _ => 0,
        }
    }

    pub(crate) fn takes_floats(self) -> bool {
        self.is_within(Self::EqF, Self::GeF) || self.is_within(Self::NegF, Self::MulF) || self == Self::FloatToInt
    }

    pub(crate) fn gives_a_float(self) -> bool {
        self.is_within(Self::NegF, Self::IntToFloat)
    }
}
