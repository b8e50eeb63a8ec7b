//! The server as the network sees it, in virtual time.

mod connecting;
mod downloads;
mod dozing;
mod flood;
mod hostile;
mod maps;
mod play;
mod pure;
mod queries;
mod rate;
