//! The pass of `passes/project_n.wgsl`. A mesh's N coordinates are uploaded once; after that a new projection costs
//! one uniform of 496 bytes.

use std::ops::Range;

use encase::ShaderType;
use glam::{DVec4, Mat4, Vec4};
use rayon::prelude::*;
use wgpu::BufferUsages;

use super::context::Gpu;
use super::keys::Kernel;
use super::layouts::range;
use super::recorder::ComputePass;
use super::uniforms::encode;
use crate::error::Result;
use crate::math::ndim::{self, MAX_DIMENSION};
use crate::mesh::MeshN;

const QUAD_BYTES: u64 = size_of::<Vec4>() as u64;
const MAX_QUADS: usize = MAX_DIMENSION / 4;

/// The uniform of the same name in `passes/project_n.wgsl`, which describes the fields.
#[derive(Default, ShaderType)]
pub(super) struct ProjectionN {
    pub blocks: [Mat4; MAX_QUADS],
    pub recession: [Vec4; MAX_QUADS],
    pub origin: Vec4,
}

/// A mesh's coordinates on the GPU, bound to the buffers that its 4D positions go to.
#[derive(Clone)]
pub(super) struct ProjectN {
    uniform: wgpu::Buffer,
    /// As many vertices as one binding of coordinates holds, and their number.
    parts: Vec<(wgpu::BindGroup, u32)>,
    quads: usize,
    /// The length that the coordinates are measured in, which keeps any mesh in the range of an f32.
    unit: f64,
    /// The mesh's serial for the coordinates.
    pub motion: u64,
}

impl ProjectN {
    /// Each output is a buffer with the vertices whose positions it holds.
    pub fn new<'a>(
        gpu: &Gpu,
        mesh: &MeshN,
        outputs: impl Iterator<Item = (&'a wgpu::Buffer, Range<u64>)>,
    ) -> Result<Self> {
        let (quads, radius) = (mesh.dimension().div_ceil(4), mesh.bounding_sphere().1);
        let uniform = gpu.buffer("projection", ProjectionN::min_size().get(), BufferUsages::UNIFORM);
        let motion = mesh.stand_in().identity.motion;
        let mut pass =
            Self { uniform, parts: Vec::new(), quads, motion, unit: radius.max(f64::MIN_POSITIVE) };
        // Whole sixteens, because a binding starts at a multiple of 256 bytes.
        let most = (gpu.binding_limit / (quads as u64 * QUAD_BYTES)) & !15;
        for (positions, vertices) in outputs {
            for first in vertices.clone().step_by(most as usize) {
                let count = most.min(vertices.end - first);
                let narrowed = pass.narrowed(mesh, first as usize, count as usize);
                let coordinates = gpu.storage("N coordinates", bytemuck::cast_slice(&narrowed))?;
                let output = range(positions, (first - vertices.start) * QUAD_BYTES, count * QUAD_BYTES);
                let resources = [pass.uniform.as_entire_binding(), coordinates.as_entire_binding(), output];
                pass.parts.push((gpu.layouts.project_n.bind(&gpu.device, resources), count as u32));
            }
        }
        Ok(pass)
    }

    fn narrowed(&self, mesh: &MeshN, first: usize, count: usize) -> Vec<f32> {
        // The closure must not borrow `self`: on the web, wgpu's types cannot cross threads.
        let (center, unit) = (mesh.bounding_sphere().0, self.unit);
        let vertices = mesh.coordinates()[first * center.len()..].par_chunks_exact(center.len());
        let mut narrowed = vec![0.0; count * 4 * self.quads];
        narrowed.par_chunks_exact_mut(4 * self.quads).zip(vertices).for_each(|(padded, vertex)| {
            (0..center.len()).for_each(|axis| padded[axis] = ((vertex[axis] - center[axis]) / unit) as f32);
        });
        narrowed
    }

    /// Sends the map, so that it gives positions about `center`.
    pub fn set(&self, gpu: &Gpu, map: &ndim::ProjectionN, center: DVec4) -> Result<()> {
        let mut narrowed = ProjectionN { origin: (map.origin - center).as_vec4(), ..ProjectionN::default() };
        for (axis, (&column, recession)) in map.columns.iter().zip(&map.recession).enumerate() {
            *narrowed.blocks[axis / 4].col_mut(axis % 4) = (column * self.unit).as_vec4();
            narrowed.recession[axis / 4][axis % 4] = (recession * self.unit) as f32;
        }
        gpu.write(&self.uniform, 0, &[&encode(&narrowed)])
    }

    pub fn record(&self, gpu: &Gpu, pass: &mut ComputePass) {
        pass.set_pipeline(&gpu.pipelines.compute(Kernel::ProjectN { quads: self.quads as u32 }));
        for (part, count) in &self.parts {
            pass.set_bind_group(0, part, &[]);
            pass.dispatch(gpu.grid(*count));
        }
    }

    pub fn bytes(&self) -> u64 {
        self.parts.iter().map(|&(_, count)| u64::from(count) * self.quads as u64 * QUAD_BYTES).sum()
    }
}
