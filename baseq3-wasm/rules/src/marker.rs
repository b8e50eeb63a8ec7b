//! What stands on the points of OpenArena's two domination modes.

use crate::Team;

numbered! {
    /// The look of a point. Its entity is of the kind `Item`, with this number, which follows those of
    /// [`Item`](crate::Item), as its `model_index`. `A` and `B` are double domination's points.
    PointMarker {
        BlueA = 52, BlueB = 53, RedA = 54, RedB = 55, NeutralA = 56, NeutralB = 57, Neutral = 58, Red = 59, Blue = 60,
    }
}

impl PointMarker {
    /// Who holds the point; [`Team::Free`] for nobody.
    pub const fn holder(self) -> Team {
        match self {
            Self::RedA | Self::RedB | Self::Red => Team::Red,
            Self::BlueA | Self::BlueB | Self::Blue => Team::Blue,
            Self::NeutralA | Self::NeutralB | Self::Neutral => Team::Free,
        }
    }
}
