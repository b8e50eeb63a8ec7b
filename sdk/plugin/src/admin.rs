//! The service by which plugins learn who is an admin. The `admin` plugin offers it, and using it takes `service:admin`.

use crate::{Method, Player, Service};

/// The service.
pub const SERVICE: Service = Service { name: "admin", version: 1 };

/// The level that a player has proved. It is 0 for anybody else.
pub const LEVEL_OF: Method<Player, i32> = SERVICE.method(0);
