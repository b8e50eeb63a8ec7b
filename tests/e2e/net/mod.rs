//! The server as the network sees it, in virtual time.

mod connecting;
mod downloads;
mod flood;
mod homes;
mod hostile;
mod idle;
mod ipv6;
mod maps;
mod pk3s;
mod play;
mod pure;
mod queries;
mod rate;
mod sight;
mod slots;
mod throttles;
mod transitions;
