//! Builds real IBSP maps from short descriptions.
