//! Opens labelled passes on the host's encoder, with timestamps when they are wanted.

use std::ops::{Deref, DerefMut};

/// Timestamps around each pass of a frame.
pub(crate) struct Timer {
    pub queries: wgpu::QuerySet,
    /// The pass between queries 2n and 2n + 1. There may be more passes than queries.
    pub labels: Vec<&'static str>,
}

impl Timer {
    pub const QUERIES: u32 = wgpu::QUERY_SET_MAX_QUERIES;

    fn next(&mut self, label: &'static str) -> Option<(&wgpu::QuerySet, u32)> {
        let first = 2 * self.labels.len() as u32;
        self.labels.push(label);
        (first < Self::QUERIES).then_some((&self.queries, first))
    }
}

/// What has been recorded. wgpu makes two command buffers of each pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub passes: u32,
    pub dispatches: u32,
}

pub(crate) struct Recorder<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    timer: Option<&'a mut Timer>,
    pub tally: Tally,
}

/// A pass that counts its dispatches.
pub(crate) struct ComputePass<'a> {
    pass: wgpu::ComputePass<'a>,
    dispatches: &'a mut u32,
}

impl ComputePass<'_> {
    pub fn dispatch(&mut self, [x, y]: [u32; 2]) {
        *self.dispatches += 1;
        self.pass.dispatch_workgroups(x, y, 1);
    }

    pub fn dispatch_indirect(&mut self, arguments: &wgpu::Buffer, offset: u64) {
        *self.dispatches += 1;
        self.pass.dispatch_workgroups_indirect(arguments, offset);
    }
}

impl<'a> Deref for ComputePass<'a> {
    type Target = wgpu::ComputePass<'a>;

    fn deref(&self) -> &Self::Target {
        &self.pass
    }
}

impl DerefMut for ComputePass<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.pass
    }
}

impl<'a> Recorder<'a> {
    pub fn new(encoder: &'a mut wgpu::CommandEncoder, timer: Option<&'a mut Timer>) -> Self {
        Self { encoder, timer, tally: Tally::default() }
    }

    pub fn compute(&mut self, label: &'static str) -> ComputePass<'_> {
        self.tally.passes += 1;
        let timestamp_writes =
            self.timer.as_mut().and_then(|timer| timer.next(label)).map(|(query_set, first)| {
                wgpu::ComputePassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: Some(first),
                    end_of_pass_write_index: Some(first + 1),
                }
            });
        let descriptor = wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes };
        ComputePass {
            pass: self.encoder.begin_compute_pass(&descriptor),
            dispatches: &mut self.tally.dispatches,
        }
    }

    /// An attachment is cleared if a value for that comes with it.
    pub fn render(
        &mut self,
        label: &'static str,
        color: Option<(&wgpu::TextureView, Option<wgpu::Color>)>,
        depth: Option<(&wgpu::TextureView, Option<f32>)>,
    ) -> wgpu::RenderPass<'_> {
        fn operations<Value>(clear: Option<Value>) -> wgpu::Operations<Value> {
            wgpu::Operations {
                load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
                store: wgpu::StoreOp::Store,
            }
        }
        self.tally.passes += 1;
        let timestamp_writes =
            self.timer.as_mut().and_then(|timer| timer.next(label)).map(|(query_set, first)| {
                wgpu::RenderPassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: Some(first),
                    end_of_pass_write_index: Some(first + 1),
                }
            });
        let color = color.map(|(view, clear)| wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: operations(clear),
        });
        let depth = depth.map(|(view, clear)| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(operations(clear)),
            stencil_ops: None,
        });
        self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[color],
            depth_stencil_attachment: depth,
            timestamp_writes,
            ..Default::default()
        })
    }
}
