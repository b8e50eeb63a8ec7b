//! `fragbox host`, the HTTP listener and Agones, with the real binary on loopback.

mod agones;
mod clerk;
mod compiling;
mod departures;
mod endpoints;
mod file;
mod fleet;
mod http;
mod links;
mod log;
mod matches;
mod play;
mod plugins;
mod shipped;
mod signals;
mod store;
mod strangers;
mod uploads;

use fragbox_assets::SearchPath;
use fragbox_connection::Dialect;
use fragbox_tests::{Remote, Site};

use crate::rogue::puppet::Puppet;

/// A site with a module that compiles in a moment, in `plain.wasm`.
fn site() -> Site {
    let site = Site::default();
    site.write("plain.wasm", Puppet::default().build());
    site
}

fn join(site: &Site, port: u16, name: &str) -> Remote {
    Remote::join(site.address(port), Dialect::Ioquake3, name, SearchPath::default())
}
