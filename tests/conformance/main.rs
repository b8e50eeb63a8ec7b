//! fragbox against Debian's client, server and maps. Run it with `./x conformance`.

mod bots;
mod debian;
mod maps;
mod moves;
mod probe;
mod qstat;
mod stock_client;
mod stock_server;
