use fragbox_plugin::prelude::*;

/// The plugin's state. It lasts from map to map, and carries on through a swap.
#[derive(Default, Serialize, Deserialize)]
pub struct NewPlugin;

impl Plugin for NewPlugin {
    fn entered(&mut self, server: &mut Server, player: Player) {
        let visits = server.store().update(player.id(), |visits: u32| visits + 1);
        server.tell(player, format!("Welcome, {player}. This is visit {visits}."));
    }
}

fragbox_plugin::export!(NewPlugin);

#[cfg(test)]
mod tests;
