//! Draws Quake III scenes with wgpu.
