//! The hierarchies of a scene's meshes, end to end on the GPU. One is built when its mesh first
//! shows or its vertices move, never because an instance does.

use std::collections::BTreeMap;

use bytemuck::cast_slice;
use rayon::prelude::*;
use wgpu::BufferUsages;

use super::rows::{Rows, check_room};
use crate::accel::bvh::{Node, SolidHierarchy};
use crate::error::Result;
use crate::gpu::context::Gpu;
use crate::mesh::Rank;
use crate::mesh::Tetrahedra;
use crate::scene::{Layer, MeshEntry, MeshId, Scene};

/// What is stored of each mesh, and the bytes in one element of it. All but the last are in [`Rows`].
const KINDS: [(&str, usize); 4] =
    [("hierarchies", size_of::<Node>()), ("tetrahedra", 16), ("vertices", 16), ("colours and values", 4)];
const PAINTS: usize = 3;

pub(super) struct Solid {
    hierarchy: SolidHierarchy,
    /// The scene's serial for the positions that it was built from.
    motion: u64,
    /// Its first element of each kind.
    pub firsts: [u32; 4],
}

impl Solid {
    /// Where its values and its normals start among the paints, or zero for none.
    pub fn first_value_and_normal(&self) -> [u32; 2] {
        let SolidHierarchy { first_value, first_normal, .. } = self.hierarchy;
        [first_value, first_normal].map(|first| first.map_or(0, |first| self.firsts[PAINTS] + first))
    }

    fn bytes(&self) -> [&[u8]; 4] {
        let SolidHierarchy { nodes, tetrahedra, vertices, attributes, .. } = &self.hierarchy;
        [cast_slice(nodes), cast_slice(tetrahedra), cast_slice(vertices), cast_slice(attributes)]
    }
}

#[derive(Default)]
pub(super) struct Solids {
    pub meshes: BTreeMap<MeshId, Solid>,
    uploaded: Option<(Vec<Rows>, wgpu::Buffer)>,
    /// The hierarchies built so far.
    pub built: u64,
}

impl Solids {
    pub fn sync(&mut self, gpu: &Gpu, scene: &Scene) -> Result<()> {
        let shown: BTreeMap<MeshId, &MeshEntry> = scene.meshes_in(Layer::Solids).collect();
        let before = self.meshes.len();
        self.meshes.retain(|id, solid| shown.get(id).is_some_and(|entry| entry.motion == solid.motion));
        if (before, shown.len()) == (self.meshes.len(), self.meshes.len()) && self.uploaded.is_some() {
            return Ok(());
        }

        // Colours are what fills up first, and their size is known before the slow part.
        let counts = shown.values().map(|entry| Tetrahedra::of(&entry.mesh).map(|solid| solid.count()));
        let count = counts.sum::<Result<usize>>()?;
        check_room(&format!("{count} tetrahedra's colours"), 4 * count as u64, gpu.binding_limit)?;
        let build = |(&id, entry): (&MeshId, &&MeshEntry)| {
            let hierarchy =
                SolidHierarchy::new(&entry.mesh, entry.narrowed(Rank::Tetrahedra)?, &entry.bounds)?;
            Ok((id, Solid { hierarchy, motion: entry.motion, firsts: [0; 4] }))
        };
        let fresh: Vec<_> = shown
            .par_iter()
            .filter(|(id, _)| !self.meshes.contains_key(id))
            .map(build)
            .collect::<Result<_>>()?;
        self.built += fresh.len() as u64;
        self.meshes.extend(fresh);
        self.upload(gpu)
    }

    /// In the order of the shader's bindings.
    pub fn bindings(&self) -> impl Iterator<Item = wgpu::BindingResource<'_>> {
        self.uploaded.iter().flat_map(|(rows, attributes)| {
            rows.iter().map(Rows::binding).chain([attributes.as_entire_binding()])
        })
    }

    fn upload(&mut self, gpu: &Gpu) -> Result<()> {
        let mut ends = [0; 4];
        for solid in self.meshes.values_mut() {
            solid.firsts = ends.map(|end| end as u32);
            ends = std::array::from_fn(|kind| ends[kind] + solid.bytes()[kind].len() / KINDS[kind].1);
        }
        let parts = |kind: usize| self.meshes.values().map(|solid| solid.bytes()[kind]).collect::<Vec<_>>();
        let (label, size) = (KINDS[PAINTS].0, 4 * ends[PAINTS] as u64);
        check_room(label, size, gpu.binding_limit)?;
        let rows =
            (0..PAINTS).map(|kind| Rows::with(gpu, KINDS[kind].0, &parts(kind))).collect::<Result<_>>()?;
        // A binding cannot be empty.
        let attributes = gpu.buffer(label, size.max(4), BufferUsages::STORAGE);
        gpu.write(&attributes, 0, &parts(PAINTS))?;
        self.uploaded = Some((rows, attributes));
        Ok(())
    }
}
