//! A whole match inside cargo test.
