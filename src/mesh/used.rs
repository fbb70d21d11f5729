//! The vertices that a mesh's elements use. The others are never drawn or cut, so they move no camera
//! and no tolerance.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::DVec4;
use rayon::prelude::*;

/// The numbers of the used vertices, or `None` if all are.
#[derive(Clone, Debug, Default)]
pub(crate) struct Used(Option<Vec<u32>>);

impl Used {
    /// From the corners of each kind of element, which must be below `count`. A mesh with no elements is
    /// a cloud, which uses every vertex.
    pub(super) fn of(count: usize, corners: [&[u32]; 4]) -> Self {
        if corners.iter().all(|kind| kind.is_empty()) {
            return Self(None);
        }
        let flags: Vec<AtomicBool> = (0..count).map(|_| AtomicBool::new(false)).collect();
        // A flag is written only once, since each write takes its cache line from the other threads.
        let mark = |&corner: &u32| {
            if !flags[corner as usize].load(Relaxed) {
                flags[corner as usize].store(true, Relaxed);
            }
        };
        for kind in corners {
            kind.par_chunks(1 << 16).for_each(|run| run.iter().for_each(mark));
        }
        let flags: Vec<bool> = flags.into_iter().map(AtomicBool::into_inner).collect();
        Self(
            flags
                .contains(&false)
                .then(|| (0..count as u32).filter(|&vertex| flags[vertex as usize]).collect()),
        )
    }

    /// In rising order, of `count` vertices in all.
    pub(super) fn numbers(&self, count: usize) -> Vec<u32> {
        self.0.clone().unwrap_or_else(|| (0..count as u32).collect())
    }

    /// The positions of the used vertices, given those of all.
    pub fn pick<'a>(&self, positions: &'a [DVec4]) -> Cow<'a, [DVec4]> {
        match &self.0 {
            Some(numbers) => numbers.iter().map(|&vertex| positions[vertex as usize]).collect(),
            None => positions.into(),
        }
    }
}
