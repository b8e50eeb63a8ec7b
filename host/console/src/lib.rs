//! Cvars and the command buffer.
