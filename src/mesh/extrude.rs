//! Extrusion.
