//! The service by which plugins learn how good a player is. The `stats` plugin offers it, and using it takes `service:stats`.

use crate::{Method, Player, Service};

/// The service.
pub const SERVICE: Service = Service { name: "stats", version: 1 };

/// A person's or a bot's rating, on Elo's scale: who leads by 400 wins ten frags for each that they lose.
pub const RATING_OF: Method<Player, i32> = SERVICE.method(0);

/// The rating of somebody who has not played yet. A person's is 1500, and a bot's goes by its skill.
pub fn first_rating(player: Player) -> i32 {
    const AVERAGE: i32 = 1500;
    match player.userinfo().value("skill").trim().parse::<f32>() {
        Ok(skill) if player.is_bot() => AVERAGE + ((skill.clamp(1.0, 5.0) - 3.0) * 100.0) as i32,
        _ => AVERAGE,
    }
}
