//! The stock cgame: a mod that changes no hook.

use baseq3_cgame::prelude::*;

#[derive(Default, Serialize, Deserialize)]
pub struct Stock;

impl Mod for Stock {}

baseq3_cgame::export!(Stock, name = "baseq3-cgame");
