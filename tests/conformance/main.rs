//! fragbox against Debian's client, server and maps. Run it with `./x conformance`.

mod debian;
mod maps;
mod moves;
mod probe;
mod qstat;
mod stock_client;
mod stock_server;
