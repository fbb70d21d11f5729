//! How a renderer knows a mesh again in another scene.

use crate::serial::next_serial;

#[derive(Debug)]
pub(crate) struct Identity {
    /// The same for meshes that differ only in where their vertices are.
    pub elements: u64,
    /// A serial for the latest move of the vertices, or zero if they have not moved.
    pub motion: u64,
}

impl Identity {
    /// That of the same elements, somewhere else.
    pub fn moved(&self) -> Self {
        Self { elements: self.elements, motion: next_serial() }
    }
}

impl Default for Identity {
    fn default() -> Self {
        Self { elements: next_serial(), motion: 0 }
    }
}

/// A mesh is copied in order to change it, so the copy is another mesh.
impl Clone for Identity {
    fn clone(&self) -> Self {
        Self::default()
    }
}
