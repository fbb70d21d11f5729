//! A section kept on the GPU, for a host that draws it with its own material.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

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
    /// Whether no capacity was chosen, and yet the worst case is more than a buffer can hold.
    may_overflow: bool,
    /// The primitives of the largest such section that the GPU has finished since this was last looked at.
    largest: Arc<AtomicU32>,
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
            may_overflow: false,
            largest: Arc::default(),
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

    /// Unless a capacity was chosen, resizes to the scene's worst case or else to a whole binding. Fails once
    /// for sections that turned out to be more than that.
    pub(super) fn fit(&mut self, gpu: &Gpu, worst_case: u64) -> Result<()> {
        if self.chosen_capacity.is_some() {
            return Ok(());
        }
        let (most, largest) =
            (gpu.binding_limit / primitive_bytes(self.kind), self.largest.swap(0, Ordering::Relaxed));
        ensure!(
            u64::from(largest) <= most,
            TooLarge,
            "an earlier section had {largest} primitives, and this device can bind only {most}; raise its max_storage_buffer_binding_size"
        );
        let wanted = worst_case.min(most);
        if !(wanted..=4 * wanted.max(1)).contains(&self.capacity().into()) {
            (self.vertices, self.output_group) = allocate(gpu, self.kind, wanted)?;
        }
        self.may_overflow = worst_case > most;
        Ok(())
    }

    /// If the section that has just been recorded may not fit, asks for its size.
    pub(super) fn watch(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        if self.may_overflow {
            let (needed, largest) =
                (gpu.buffer("section size", 4, BufferUsages::MAP_READ), self.largest.clone());
            encoder.copy_buffer_to_buffer(&self.arguments, Self::NEEDED_OFFSET, &needed, 0, 4);
            encoder.map_buffer_on_submit(&needed.clone(), wgpu::MapMode::Read, .., move |mapped| {
                if let Some(bytes) = mapped.ok().and_then(|()| needed.get_mapped_range(..).ok()) {
                    largest.fetch_max(bytemuck::pod_read_unaligned(&bytes), Ordering::Relaxed);
                }
            });
        }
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
