//! The search path over pk3s and folders, and the map parser.
