//! A Quake III client whose cgame is WebAssembly.
