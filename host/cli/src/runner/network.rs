//! What a match asks of the network, besides its datagrams.

use std::net::ToSocketAddrs;
use std::thread;

use anyhow::Result;
use fragbox_server::{Level, Source};

use super::Match;
use crate::sockets::Sockets;

impl Match {
    /// A name server can take many seconds, so each name has a thread of its own.
    pub(super) fn look_up(&self, host: String) {
        let control = self.control();
        thread::spawn(move || {
            let found = (host.as_str(), 0).to_socket_addrs();
            let found = found.map(|all| all.map(|address| address.ip()).collect());
            control.run(move |running| running.server.handle_look_up(&host, found))
        });
    }

    /// `net_restart`. If the new settings fail, those from `before` come back.
    pub(super) fn rebind(&mut self, before: &[(String, String)]) -> Result<()> {
        self.sockets = Sockets::default();
        self.sockets = Sockets::bind(&mut self.server).or_else(|error| {
            self.server.report(Level::Error, Source::Network, format_args!("net_restart: {error:#}; nothing changes"));
            for (name, value) in before {
                self.server.publish(name, value);
            }
            Sockets::bind(&mut self.server)
        })?;
        Ok(())
    }
}
