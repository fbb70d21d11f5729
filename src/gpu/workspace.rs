//! Scratch buffers that every view and every run reuses.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use wgpu::BufferUsages;

use super::context::Gpu;
use super::layouts::range;

pub(super) const POSE_BYTES: u64 = 112;
/// With the frame's state, they end where a binding may start.
pub(super) const COUNTERS_BYTES: u64 = 320;

/// Where things lie in the arguments.
pub(super) const DISPATCH: u64 = 0;
pub(super) const OVERFLOW_DISPATCH: u64 = 16;
pub(super) const DRAW: u64 = 32;
pub(super) const OVERFLOW_DRAW: u64 = 48;

/// Where things lie in the queue.
pub(super) const FRAME_STATE: u64 = COUNTERS_BYTES;
pub(super) const CLAIMED: u64 = FRAME_STATE + offset_of!(FrameState, claimed) as u64;
pub(super) const EMITTED: u64 = FRAME_STATE + offset_of!(FrameState, emitted) as u64;
pub(super) const LIVE: u64 = FRAME_STATE + size_of::<FrameState>() as u64;

/// The struct of the same name in `work.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct ProbeHit {
    pub point: Vec4,
    pub direction: Vec4,
    pub instance: u32,
    pub source: u32,
    pub layer: u32,
    pub value: f32,
    pub space: Vec3,
    pub w_depth: f32,
}

/// The struct of the same name in `work.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct FrameState {
    pub measured: [u32; 12],
    pub probe_hit: ProbeHit,
    pub best_stroke: u32,
    pub best_surface: u32,
    pub claimed: u32,
    pub emitted: u32,
    pub band: u32,
    pub extremes: [u32; 9],
    pub densest: u32,
    pub covered: u32,
    pub log_sum: u32,
    pub padding: [u32; 3],
}

/// The bytes that a frame needs of each buffer.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BufferSizes {
    pub poses: u64,
    pub live: u64,
    pub hits: u64,
    pub records: u64,
}

impl BufferSizes {
    pub fn max(self, other: Self) -> Self {
        Self {
            poses: self.poses.max(other.poses),
            live: self.live.max(other.live),
            hits: self.hits.max(other.hits),
            records: self.records.max(other.records),
        }
    }
}

pub(super) struct Workspace {
    poses: wgpu::Buffer,
    hits: wgpu::Buffer,
    pub queue: wgpu::Buffer,
    pub records: wgpu::Buffer,
    pub arguments: wgpu::Buffer,
    pub work_group: wgpu::BindGroup,
    pub arguments_group: wgpu::BindGroup,
    pub output_group: wgpu::BindGroup,
    pub input_group: wgpu::BindGroup,
    pub overflow_group: wgpu::BindGroup,
}

impl Workspace {
    /// Keeps each old buffer that is large enough, unless `trim` is set and it is far too large.
    pub fn fit(gpu: &Gpu, old: Option<Self>, needs: BufferSizes, trim: bool) -> Self {
        let sizes = [needs.poses, needs.hits, LIVE + needs.live, needs.records].map(|size| size.max(1024));
        let serves =
            |buffer: &wgpu::Buffer, size: u64| size <= buffer.size() && !(trim && buffer.size() > 4 * size);
        let mut kept = [None, None, None, None];
        if let Some(old) = old {
            kept = std::array::from_fn(|index| {
                Some(old.buffers()[index]).filter(|buffer| serves(buffer, sizes[index])).cloned()
            });
            if kept.iter().all(Option::is_some) {
                return old;
            }
        }
        let [poses, hits, queue, records] = std::array::from_fn(|index| {
            // Some room to grow, so that a scene that gains an instance a frame seldom allocates.
            let size =
                (sizes[index] + (sizes[index] / 4).min(1 << 20)).next_multiple_of(256).min(gpu.binding_limit);
            let label = ["poses", "hits", "queue", "records"][index];
            let usage = BufferUsages::STORAGE | BufferUsages::VERTEX | BufferUsages::COPY_SRC;
            kept[index].take().unwrap_or_else(|| gpu.buffer(label, size, usage))
        });
        let arguments = gpu.buffer(
            "arguments",
            OVERFLOW_DRAW + 16,
            BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC,
        );
        let (layouts, device) = (&gpu.layouts, &gpu.device);
        Self {
            work_group: layouts
                .work
                .bind(device, [&poses, &queue, &hits].map(wgpu::Buffer::as_entire_binding)),
            arguments_group: layouts.arguments.bind(device, [arguments.as_entire_binding()]),
            output_group: layouts.output.bind(device, [records.as_entire_binding()]),
            input_group: layouts
                .input
                .bind(device, [&records, &records].map(wgpu::Buffer::as_entire_binding)),
            overflow_group: layouts
                .overflow_input
                .bind(device, [poses.as_entire_binding(), range(&queue, LIVE, queue.size() - LIVE)]),
            poses,
            hits,
            queue,
            records,
            arguments,
        }
    }

    pub fn buffers(&self) -> [&wgpu::Buffer; 4] {
        [&self.poses, &self.hits, &self.queue, &self.records]
    }

    pub fn bytes(&self) -> u64 {
        self.buffers().map(wgpu::Buffer::size).iter().sum()
    }
}
