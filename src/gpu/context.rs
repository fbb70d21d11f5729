//! The host's device, and the few ways in which the renderer uses it.

use std::sync::atomic::{AtomicU64, Ordering};

use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::errors::Errors;
use super::layouts::Layouts;
use super::pipelines::Pipelines;
use super::tuning::Tuning;
use crate::error::{Error, Result, ensure};
use crate::plan::{CanvasLimits, PALETTE, ROW_LEN};

/// Invocations in a workgroup, as in `grid.wgsl`.
pub(super) const WORKGROUP: u32 = 64;

pub(super) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub errors: Errors,
    pub layouts: Layouts,
    pub pipelines: Pipelines,
    pub palette: wgpu::TextureView,
    /// The most bytes that the renderer binds at once.
    pub binding_limit: u64,
    pub canvas_limits: CanvasLimits,
    /// A dispatch is folded into rows of at most two to this power of workgroups.
    pub row_limit_bits: u32,
    pub tuning: Tuning,
    uploaded: AtomicU64,
}

impl Gpu {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, errors: Errors) -> Result<Self> {
        let limits = device.limits();
        ensure!(
            limits.max_compute_workgroups_per_dimension > 0
                && limits.max_compute_invocations_per_workgroup > 0,
            Unsupported,
            "this device has no compute shaders, which hyperslice needs; WebGL and OpenGL before 4.3 lack them"
        );
        let binding_limit =
            limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 30) & !255;
        let needs = [
            ("max_storage_buffers_per_shader_stage", limits.max_storage_buffers_per_shader_stage.into(), 8),
            ("max_bind_groups", limits.max_bind_groups.into(), 4),
            (
                "max_compute_invocations_per_workgroup",
                limits.max_compute_invocations_per_workgroup.into(),
                WORKGROUP.into(),
            ),
            ("max_compute_workgroups_per_dimension", limits.max_compute_workgroups_per_dimension.into(), 256),
            ("max_storage_buffer_binding_size", binding_limit, 1 << 20),
        ];
        for (name, has, needed) in needs {
            ensure!(
                has >= needed,
                Unsupported,
                "this device's {name} is {has}, but hyperslice needs {needed}; wgpu's default limits are enough"
            );
        }

        let size = [ROW_LEN as u32, PALETTE.len() as u32];
        let palette = texture(device, "palette", size, TextureFormat::Rgba8Unorm, TextureUsages::COPY_DST);
        let rows = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size[0]), ..Default::default() };
        queue.write_texture(
            palette.texture().as_image_copy(),
            bytemuck::cast_slice(&PALETTE),
            rows,
            palette.texture().size(),
        );
        let (layouts, row_limit_bits) =
            (Layouts::new(device), limits.max_compute_workgroups_per_dimension.ilog2());
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            errors,
            pipelines: Pipelines::new(device, &layouts, row_limit_bits),
            layouts,
            palette,
            binding_limit,
            canvas_limits: CanvasLimits {
                side: limits.max_texture_dimension_2d.min(16384),
                samples: binding_limit / 4,
                words: binding_limit / 4,
            },
            row_limit_bits,
            tuning: Tuning::of(device),
            uploaded: AtomicU64::new(0),
        })
    }

    pub fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        let usage = usage | BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A storage buffer that holds these bytes.
    pub fn storage(&self, label: &str, bytes: &[u8]) -> Result<wgpu::Buffer> {
        let buffer = self.buffer(label, bytes.len() as u64, BufferUsages::STORAGE);
        self.write(&buffer, 0, &[bytes]).map(|()| buffer)
    }

    /// Queues the parts, end to end, for upload.
    pub fn write(&self, buffer: &wgpu::Buffer, offset: u64, parts: &[&[u8]]) -> Result<()> {
        let Some(size) = wgpu::BufferSize::new(parts.iter().map(|part| part.len() as u64).sum()) else {
            return Ok(());
        };
        // Only this call tells of a lost device without taking the host's callback away.
        let staging = self.queue.write_buffer_with(buffer, offset, size);
        let mut staging =
            staging.ok_or_else(|| Error::Device("the GPU device is lost or out of memory".into()))?;
        let mut at = 0;
        for part in parts {
            staging.slice(at..at + part.len()).copy_from_slice(part);
            at += part.len();
        }
        self.uploaded.fetch_add(size.get(), Ordering::Relaxed);
        Ok(())
    }

    pub fn uploaded(&self) -> u64 {
        self.uploaded.load(Ordering::Relaxed)
    }

    /// The twin of `grid` in `grid.wgsl`.
    pub fn grid(&self, threads: u32) -> [u32; 2] {
        let bits = u32::BITS - ((threads / WORKGROUP) >> self.row_limit_bits).leading_zeros();
        [threads.div_ceil(WORKGROUP << bits), 1 << bits]
    }
}

pub(crate) fn texture(
    device: &wgpu::Device,
    label: &str,
    size: [u32; 2],
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
