//! Scenes that are made again and again of the same meshes, and what a renderer keeps for them.

use std::sync::{Arc, Weak};

/// The scenes of a family give a mesh the same id, and a renderer takes them for states of one scene.
#[derive(Clone, Debug, Default)]
pub(crate) struct Family(Arc<()>);

/// A renderer's stores for the families that it is not drawing now. Each goes when its family has gone.
pub(crate) struct Shelf<Store> {
    /// Whose store is in use. It dangles for a scene of no family.
    owner: Weak<()>,
    stores: Vec<(Weak<()>, Store)>,
}

impl<Store> Shelf<Store> {
    /// Makes `store` that of a family, which is `empty` if the family is new here.
    pub fn fetch(&mut self, family: Option<&Family>, store: &mut Store, empty: impl FnOnce() -> Store) {
        let wanted = family.map_or_else(Weak::new, |family| Arc::downgrade(&family.0));
        if !wanted.ptr_eq(&self.owner) {
            let place = self.stores.iter().position(|(owner, _)| owner.ptr_eq(&wanted));
            let own = place.map_or_else(empty, |place| self.stores.swap_remove(place).1);
            self.stores.push((std::mem::replace(&mut self.owner, wanted), std::mem::replace(store, own)));
        }
        self.stores.retain(|(owner, _)| owner.strong_count() > 0);
    }

    /// Gives back the memory of every store but the one in use.
    pub fn clear(&mut self) {
        self.stores.clear();
    }
}

impl<Store> Default for Shelf<Store> {
    fn default() -> Self {
        Self { owner: Weak::new(), stores: Vec::new() }
    }
}
