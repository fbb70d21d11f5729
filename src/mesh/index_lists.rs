//! Lists of indices of any length, stored end to end.

use std::ops::Index;

use rayon::prelude::*;

/// A list of lists of indices: the vertices of each face, or the faces of each cell.
///
/// ```
/// let faces: hyperslice::IndexLists = [vec![0, 1, 2], vec![0, 2, 3, 4]].into_iter().collect();
/// assert_eq!(faces[1], [0, 2, 3, 4]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IndexLists {
    indices: Vec<u32>,
    ends: Vec<usize>,
}

impl IndexLists {
    /// Adds a list at the end.
    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.indices.extend(list);
        self.ends.push(self.indices.len());
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no lists.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The lists in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        (0..self.len()).map(|list| &self[list])
    }

    /// The indices of all the lists, end to end.
    pub(crate) fn as_flattened(&self) -> &[u32] {
        &self.indices
    }

    pub(crate) fn par_iter(&self) -> impl IndexedParallelIterator<Item = &[u32]> {
        (0..self.len()).into_par_iter().map(|list| &self[list])
    }
}

impl Index<usize> for IndexLists {
    type Output = [u32];

    fn index(&self, list: usize) -> &[u32] {
        let start = list.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.indices[start..self.ends[list]]
    }
}

impl<List: IntoIterator<Item = u32>> FromIterator<List> for IndexLists {
    fn from_iter<Lists: IntoIterator<Item = List>>(lists: Lists) -> Self {
        let mut all = Self::default();
        lists.into_iter().for_each(|list| all.push(list));
        all
    }
}
