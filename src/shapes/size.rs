//! The limit on a shape's size, checked before anything is allocated.

use glam::DVec4;

use crate::error::{Result, ensure};
use crate::memory::{ensure_room, readable};

/// The most memory that a generated shape may take: 8 GiB, which `lattice:107` fits in.
const MAX_BYTES: u64 = 8 << 30;

/// The elements that a shape would have. They are counted in f64, where no parameter overflows;
/// once [`Self::check`] has passed, every count fits in a `u32`.
#[derive(Default)]
pub(super) struct Size {
    pub vertices: f64,
    /// Entries in all the lists of edges, faces, cells and tetrahedra.
    pub indices: f64,
    /// Faces and cells.
    pub lists: f64,
}

impl Size {
    pub fn check(&self, shape: std::fmt::Arguments) -> Result<()> {
        let bytes = self.vertices * size_of::<DVec4>() as f64
            + self.indices * size_of::<u32>() as f64
            + self.lists * size_of::<usize>() as f64;
        ensure!(
            bytes <= MAX_BYTES as f64,
            TooLarge,
            "{shape} would need {} of memory; the limit for a shape is {} GiB",
            readable(bytes),
            MAX_BYTES >> 30
        );
        // Lists grow by doubling, and the rest is allocated at its size.
        ensure_room(if self.lists > 0.0 { 2.0 * bytes } else { bytes }, shape)
    }
}
