//! Navigation meshes, paths and agents that avoid each other.
