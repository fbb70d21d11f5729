//! The plain GPU baselines. A mesh too large for one binding is cut into runs of edges.

use hyperslice::glam::{Mat4, UVec2, Vec4};
use hyperslice::wgpu::util::DeviceExt;
use hyperslice::wgpu::{self, BufferUsages, TextureFormat};
use hyperslice::{Error, Result};

const WORKGROUP: u32 = 256;

/// A run of edges, and the range of vertices that it uses.
struct Part {
    positions: wgpu::Buffer,
    transformed: wgpu::Buffer,
    edges: wgpu::Buffer,
    vertex_count: u32,
    edge_count: u32,
}

pub struct PlainGpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    module: wgpu::ShaderModule,
    uniforms: wgpu::Buffer,
    count: wgpu::Buffer,
    crossings: wgpu::Buffer,
    parts: Vec<Part>,
}

/// What changes from frame to frame.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Uniforms {
    pub view_from_object: Mat4,
    pub clip_from_space: Mat4,
    /// The eye's distance, and the hyperplane's w.
    pub distance_and_at: Vec4,
}

impl PlainGpu {
    /// None if a run of edges uses more vertices than a binding holds.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        positions: &[Vec4],
        edges: &[[u32; 2]],
    ) -> Option<Self> {
        let limit = device.limits().max_storage_buffer_binding_size.min(128 << 20);
        let empty = |size, usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage,
                mapped_at_creation: false,
            })
        };
        let filled = |contents, usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let runs =
            (16 * positions.len() as u64).max(8 * edges.len() as u64).div_ceil(limit * 9 / 10) as usize;
        let part = |edges: &[[u32; 2]]| {
            let ends = edges.as_flattened().iter().copied();
            let (first, last) = (ends.clone().min().unwrap_or(0), ends.clone().max().unwrap_or(0));
            let local: Vec<u32> = ends.map(|end| end - first).collect();
            let contents = bytemuck::cast_slice(&local);
            let usage = BufferUsages::STORAGE | BufferUsages::INDEX;
            (16 * u64::from(last - first) < limit).then(|| Part {
                positions: filled(
                    bytemuck::cast_slice(&positions[first as usize..=last as usize]),
                    BufferUsages::STORAGE,
                ),
                transformed: empty(
                    16 * u64::from(last - first + 1),
                    BufferUsages::STORAGE | BufferUsages::VERTEX,
                ),
                edges: device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                    label: None,
                    contents,
                    usage,
                }),
                vertex_count: last - first + 1,
                edge_count: edges.len() as u32,
            })
        };
        Some(Self {
            device: device.clone(),
            queue: queue.clone(),
            module: device.create_shader_module(wgpu::include_wgsl!("plain.wgsl")),
            uniforms: empty(size_of::<Uniforms>() as u64, BufferUsages::UNIFORM | BufferUsages::COPY_DST),
            count: empty(4, BufferUsages::STORAGE | BufferUsages::COPY_DST),
            crossings: empty((16 * edges.len() as u64).min(limit), BufferUsages::STORAGE),
            parts: edges.chunks(edges.len().div_ceil(runs)).map(part).collect::<Option<_>>()?,
        })
    }

    /// A frame of transforming all and testing all.
    pub fn slicer(&self) -> impl Fn(Uniforms) -> Result<()> {
        let transform = self.kernel(
            "transform",
            |part| vec![(1, &part.positions), (2, &part.transformed)],
            |part| part.vertex_count,
        );
        let slice = self.kernel(
            "slice",
            |part| vec![(2, &part.transformed), (3, &part.edges), (4, &self.count), (5, &self.crossings)],
            |part| part.edge_count,
        );
        move |uniforms| {
            self.frame(uniforms, |encoder| {
                encoder.clear_buffer(&self.count, 0, None);
                transform(encoder);
                slice(encoder);
            })
        }
    }

    /// A frame of projecting all and one indexed `LineList` draw: depth-tested, or else added up.
    pub fn drawer(&self, size: UVec2, density: bool) -> impl Fn(Uniforms) -> Result<()> {
        let project = self.kernel(
            "project",
            |part| vec![(1, &part.positions), (2, &part.transformed)],
            |part| part.vertex_count,
        );
        let format = if density { TextureFormat::R16Float } else { TextureFormat::Rgba8Unorm };
        let (color, depth) = (
            self.attachment(size, format),
            (!density).then(|| self.attachment(size, TextureFormat::Depth32Float)),
        );
        let add =
            wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
        let points = wgpu::VertexBufferLayout {
            array_stride: 16,
            step_mode: Default::default(),
            attributes: &wgpu::vertex_attr_array![0 => Float32x4],
        };
        let pipeline = self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(points)],
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::LineList,
                ..Default::default()
            },
            depth_stencil: depth.as_ref().map(|depth| wgpu::DepthStencilState {
                format: depth.texture().format(),
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Greater),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(if density { "density_fragment" } else { "line_fragment" }),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    blend: density.then_some(wgpu::BlendState { color: add, alpha: add }),
                    ..format.into()
                })],
            }),
            multiview_mask: None,
            cache: None,
        });
        let bind_group = self.bind(&pipeline.get_bind_group_layout(0), Vec::new());
        move |uniforms| {
            self.frame(uniforms, |encoder| {
                project(encoder);
                let color = wgpu::RenderPassColorAttachment {
                    view: &color,
                    depth_slice: None,
                    resolve_target: None,
                    ops: Default::default(),
                };
                let depth = depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: Some(Default::default()),
                    stencil_ops: None,
                });
                let descriptor = wgpu::RenderPassDescriptor {
                    color_attachments: &[Some(color)],
                    depth_stencil_attachment: depth,
                    ..Default::default()
                };
                let mut pass = encoder.begin_render_pass(&descriptor);
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &bind_group, &[]);
                for part in &self.parts {
                    pass.set_vertex_buffer(0, part.transformed.slice(..));
                    pass.set_index_buffer(part.edges.slice(..), wgpu::IndexFormat::Uint32);
                    pass.draw_indexed(0..2 * part.edge_count, 0, 0..1);
                }
            })
        }
    }

    fn frame(&self, uniforms: Uniforms, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
        self.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        let waited = self.device.poll(wgpu::PollType::wait_indefinitely());
        waited.map(drop).map_err(|error| Error::Device(error.to_string().into()))
    }

    /// Records a dispatch for each part.
    fn kernel<'a>(
        &'a self,
        entry: &'static str,
        buffers: impl Fn(&'a Part) -> Vec<(u32, &'a wgpu::Buffer)>,
        threads: fn(&Part) -> u32,
    ) -> impl Fn(&mut wgpu::CommandEncoder) {
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: None,
            module: &self.module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: None,
        });
        let bind_groups: Vec<_> = self
            .parts
            .iter()
            .map(|part| self.bind(&pipeline.get_bind_group_layout(0), buffers(part)))
            .collect();
        move |encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            for (part, bind_group) in self.parts.iter().zip(&bind_groups) {
                pass.set_bind_group(0, bind_group, &[]);
                pass.dispatch_workgroups(threads(part).div_ceil(WORKGROUP), 1, 1);
            }
        }
    }

    fn bind(&self, layout: &wgpu::BindGroupLayout, buffers: Vec<(u32, &wgpu::Buffer)>) -> wgpu::BindGroup {
        let buffers = buffers.into_iter().chain([(0, &self.uniforms)]);
        let entries: Vec<_> = buffers
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    fn attachment(&self, size: UVec2, format: TextureFormat) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }
}
