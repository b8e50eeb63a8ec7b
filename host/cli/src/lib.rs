//! A Quake III server whose rules are WebAssembly.
