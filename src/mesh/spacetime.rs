//! Space-time meshes.
