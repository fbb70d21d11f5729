//! The instances of each mesh, so that a change to one mesh visits no instance of another.

/// Meshes and instances go by their slots. Every change takes constant time.
#[derive(Debug, Default)]
pub(super) struct InstanceIndex {
    by_mesh: Vec<Vec<u32>>,
    /// Where each instance is in its mesh's list.
    positions: Vec<u32>,
}

impl InstanceIndex {
    pub fn insert(&mut self, mesh: u32, instance: u32) {
        self.by_mesh.resize_with(self.by_mesh.len().max(mesh as usize + 1), Vec::new);
        self.positions.resize(self.positions.len().max(instance as usize + 1), 0);
        let list = &mut self.by_mesh[mesh as usize];
        self.positions[instance as usize] = list.len() as u32;
        list.push(instance);
    }

    pub fn remove(&mut self, mesh: u32, instance: u32) {
        let (list, position) = (&mut self.by_mesh[mesh as usize], self.positions[instance as usize]);
        list.swap_remove(position as usize);
        if let Some(&moved) = list.get(position as usize) {
            self.positions[moved as usize] = position;
        }
    }

    pub fn of(&self, mesh: u32) -> &[u32] {
        self.by_mesh.get(mesh as usize).map_or(&[], Vec::as_slice)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Instance, Scene, shapes};

    #[test]
    fn a_mesh_takes_just_its_own_instances_with_it_after_any_edits() {
        let (mut rng, mut scene) = (fastrand::Rng::with_seed(1), Scene::new());
        let mut meshes = [(); 5].map(|()| scene.add_mesh(shapes::tesseract()));
        for _ in 0..3000 {
            let (chosen, all) =
                (rng.usize(..5), Vec::from_iter(scene.instances().map(|(id, &own)| (id, own))));
            match (rng.u32(..40), rng.choice(&all)) {
                (0, _) => {
                    scene.remove_mesh(meshes[chosen]).unwrap();
                    let others = all.iter().filter(|(_, own)| own.mesh != meshes[chosen]);
                    assert!(others.map(|&(id, _)| id).eq(scene.instances().map(|(id, _)| id)));
                    meshes[chosen] = scene.add_mesh(shapes::tesseract());
                }
                (1..10, Some(&(id, _))) => scene.remove_instance(id).unwrap(),
                (10..20, Some(&(id, _))) => scene.set_instance(id, Instance::new(meshes[chosen])).unwrap(),
                _ => _ = scene.add_instance(Instance::new(meshes[chosen])).unwrap(),
            }
        }
    }
}
