//! The classes of a scene's meshes, which agree by name.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::mesh::Mesh4;

/// Every name, in the order of its first appearance. Each mesh's own list is the start of this one.
#[derive(Debug, Default)]
pub(super) struct Classes(pub Arc<[String]>);

impl Classes {
    /// Takes in a mesh's names. If it numbers them in another way, it is replaced with a copy that agrees.
    pub fn admit(&mut self, mesh: &mut Arc<Mesh4>) {
        let own = &mesh.data().classes;
        if self.0.starts_with(own) {
            return;
        }
        let mut all = self.0.to_vec();
        let mut known: FxHashMap<&String, usize> = self.0.iter().zip(0..).collect();
        let number_of = |name| {
            *known.entry(name).or_insert_with(|| {
                all.push(name.clone());
                all.len() - 1
            })
        };
        let numbers: Vec<usize> = own.iter().map(number_of).collect();
        if *own != all {
            Arc::make_mut(mesh).renumber_classes(&numbers, all.clone());
        }
        self.0 = all.into();
    }

    /// Forgets the last names, as far as none of these meshes lists them.
    pub fn trim<'a>(&mut self, meshes: impl Iterator<Item = &'a Mesh4>) {
        if !self.0.is_empty() {
            self.0 = self.0[..meshes.map(|mesh| mesh.data().classes.len()).max().unwrap_or(0)].into();
        }
    }
}
