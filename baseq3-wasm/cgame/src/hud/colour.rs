//! The HUD's colours: red, green, blue and alpha, from 0 to 1.

use crate::prelude::*;

/// For most text, and for a picture in its own colours.
pub const WHITE: Vec4 = Vec4::ONE;
/// For what matters less.
pub const GREY: Vec4 = Vec4::new(0.7, 0.7, 0.7, 1.0);
/// For what matters more.
pub const GOLD: Vec4 = Vec4::new(1.0, 0.75, 0.15, 1.0);
/// For bad news, and for the red team.
pub const RED: Vec4 = Vec4::new(1.0, 0.2, 0.2, 1.0);
/// For good news.
pub const GREEN: Vec4 = Vec4::new(0.2, 1.0, 0.2, 1.0);
/// For the blue team.
pub const BLUE: Vec4 = Vec4::new(0.25, 0.4, 1.0, 1.0);

/// Black, to darken what lies behind.
pub const fn shade(opacity: f32) -> Vec4 {
    Vec4::new(0.0, 0.0, 0.0, opacity)
}

/// Red, blue, or black for no team.
pub fn team_colour(team: Team) -> Vec4 {
    match team {
        Team::Red => RED,
        Team::Blue => BLUE,
        Team::Free | Team::Spectator => shade(1.0),
    }
}
