//! The server side of baseq3, as a library with hooks.
