//! Opens labelled passes on the host's encoder, with timestamps when they are wanted.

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

pub(crate) struct Recorder<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub timer: Option<&'a mut Timer>,
}

impl Recorder<'_> {
    pub fn compute(&mut self, label: &'static str) -> wgpu::ComputePass<'_> {
        let timestamp_writes =
            self.timer.as_mut().and_then(|timer| timer.next(label)).map(|(query_set, first)| {
                wgpu::ComputePassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: Some(first),
                    end_of_pass_write_index: Some(first + 1),
                }
            });
        self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes })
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
