//! A section kept on the GPU, for a host that draws it with its own material.

use std::fmt;

use glam::DVec3;
use wgpu::BufferUsages;

use super::context::Gpu;
use super::uniforms::UniformBuffers;
use crate::error::{Result, ensure};
use crate::plan::{SectionKind, SectionVertex};

/// A vertex buffer of [`SectionVertex`] and the indirect arguments that draw it, which
/// [`Renderer::prepare_section`](crate::Renderer::prepare_section) fills with no readback.
pub struct SectionBuffer {
    /// Subtracted from every position. Set it near the geometry if that lies far from the 4D camera's
    /// centre, where an f32 would be coarse.
    pub origin: DVec3,
    pub(super) renderer: u64,
    pub(super) kind: SectionKind,
    pub(super) uniforms: UniformBuffers,
    pub(super) output_group: wgpu::BindGroup,
    chosen_capacity: Option<u32>,
    vertices: wgpu::Buffer,
    arguments: wgpu::Buffer,
}

impl SectionBuffer {
    /// For a render pipeline: position, value, normal, colour, instance and source at locations 0 to 5.
    pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<SectionVertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32, 2 => Snorm8x4, 3 => Unorm8x4, 4 => Uint32, 5 => Uint32],
    };

    /// Where in [`arguments`](Self::arguments) a `u32` says how many primitives the whole section has.
    pub const NEEDED_OFFSET: u64 = 16;

    pub(super) fn new(gpu: &Gpu, renderer: u64, kind: SectionKind, capacity: Option<u32>) -> Result<Self> {
        let (vertices, output_group) = allocate(gpu, kind, capacity.unwrap_or(0).into())?;
        let arguments = gpu.buffer(
            "section arguments",
            20,
            BufferUsages::INDIRECT | BufferUsages::STORAGE | BufferUsages::COPY_SRC,
        );
        let uniforms = UniformBuffers::new(gpu, None);
        Ok(Self {
            origin: DVec3::ZERO,
            renderer,
            kind,
            uniforms,
            output_group,
            chosen_capacity: capacity,
            vertices,
            arguments,
        })
    }

    /// The vertices, in no particular order of primitives. Unless a capacity was chosen this becomes a new
    /// buffer when the scene grows, so ask for it after each `prepare_section`.
    pub fn vertices(&self) -> &wgpu::Buffer {
        &self.vertices
    }

    /// Arguments for `draw_indirect` at offset 0, clamped to the capacity; then the count that was needed.
    pub fn arguments(&self) -> &wgpu::Buffer {
        &self.arguments
    }

    /// The primitives that the buffer holds.
    pub fn capacity(&self) -> u32 {
        self.chosen_capacity.unwrap_or((self.vertices.size() / primitive_bytes(self.kind)) as u32)
    }

    /// Resizes to the scene's worst case, unless a capacity was chosen.
    pub(super) fn fit(&mut self, gpu: &Gpu, worst_case: u64) -> Result<()> {
        if self.chosen_capacity.is_none()
            && !(worst_case..=4 * worst_case.max(1)).contains(&self.capacity().into())
        {
            (self.vertices, self.output_group) = allocate(gpu, self.kind, worst_case)?;
        }
        Ok(())
    }
}

fn primitive_bytes(kind: SectionKind) -> u64 {
    u64::from(kind.corners()) * size_of::<SectionVertex>() as u64
}

fn allocate(gpu: &Gpu, kind: SectionKind, primitives: u64) -> Result<(wgpu::Buffer, wgpu::BindGroup)> {
    let most = gpu.binding_limit / primitive_bytes(kind);
    ensure!(
        primitives <= most,
        TooLarge,
        "a section buffer for {primitives} primitives is more than this device can bind; choose a capacity of at most {most}"
    );
    let usage = BufferUsages::STORAGE | BufferUsages::VERTEX | BufferUsages::COPY_SRC;
    gpu.errors.catch(|| {
        let vertices = gpu.buffer("section vertices", primitives.max(1) * primitive_bytes(kind), usage);
        let output_group = gpu.layouts.output.bind(&gpu.device, [vertices.as_entire_binding()]);
        Ok((vertices, output_group))
    })
}

impl fmt::Debug for SectionBuffer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("SectionBuffer")
            .field("kind", &self.kind)
            .field("origin", &self.origin)
            .field("capacity", &self.capacity())
            .finish_non_exhaustive()
    }
}
