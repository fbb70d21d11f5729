//! The limit on a shape's size, checked before anything is allocated.

use glam::DVec4;

use crate::error::{Result, ensure};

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
        const GIB: f64 = (1 << 30) as f64;
        let bytes = self.vertices * size_of::<DVec4>() as f64
            + self.indices * size_of::<u32>() as f64
            + self.lists * size_of::<usize>() as f64;
        ensure!(
            bytes <= MAX_BYTES as f64,
            TooLarge,
            "{shape} would need {} GiB of memory; the limit for a shape is {} GiB",
            readable(bytes / GIB),
            MAX_BYTES as f64 / GIB
        );
        Ok(())
    }
}

/// Rounds up, so that a size just past the limit does not print as the limit.
fn readable(number: f64) -> String {
    if number < 1e6 { format!("{:.1}", (number * 10.0).ceil() / 10.0) } else { format!("{number:.1e}") }
}
