//! The Quake III wire protocol.
