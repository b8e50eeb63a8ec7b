//! fragbox against Debian's client, server and maps. Run it with `./x conformance`.

mod bot_files;
mod bots;
mod browser;
mod c_header;
mod debian;
mod drop_in;
mod horde;
mod maps;
mod moves;
mod our_client;
mod page;
mod prediction;
mod probe;
mod qstat;
mod qvm;
mod rights;
mod scenery;
mod stock_client;
mod stock_content;
mod stock_server;
mod time_outs;
mod tutorial;
