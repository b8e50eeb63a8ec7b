//! The stock game: a mod that changes no hook.

use baseq3::prelude::*;

#[derive(Default, Serialize, Deserialize)]
pub struct Stock;

impl Mod for Stock {}

baseq3::export!(Stock, name = "baseq3");
