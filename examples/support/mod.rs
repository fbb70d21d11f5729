//! What any host has already: a device, pipelines, and a pass with colour and depth. This one has no
//! window, so its pass ends up in a PNG.

use hyperslice::glam::UVec2;
use hyperslice::io::{Output, write_png};
use hyperslice::{Image, Target, wgpu};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A row is a multiple of 256 bytes, as copying a texture asks.
pub const SIZE: UVec2 = UVec2::new(1280, 720);
pub const ASPECT: f64 = SIZE.x as f64 / SIZE.y as f64;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const TARGET: Target = Target {
    size: SIZE,
    format: TextureFormat::Rgba8UnormSrgb,
    samples: 4,
    depth: Some(DEPTH),
    reversed_z: true,
};
const SKY: wgpu::Color = wgpu::Color { r: 0.004, g: 0.005, b: 0.01, a: 1.0 };

pub struct Host {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

/// A pipeline, with its one uniform.
pub struct Material {
    pipeline: wgpu::RenderPipeline,
    uniform: wgpu::BindGroup,
}

impl Material {
    pub fn bind(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.uniform, &[]);
    }
}

impl Host {
    pub fn new() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        Ok(Self { device, queue })
    }

    pub fn material(
        &self,
        shader: wgpu::ShaderModuleDescriptor,
        buffers: &[Option<wgpu::VertexBufferLayout>],
        uniform: &[u8],
    ) -> Material {
        let module = &self.device.create_shader_module(shader);
        let pipeline = self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("host"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers,
            },
            primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Greater),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: TARGET.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(TARGET.format.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        let buffer = self.buffer(uniform.len() as u64, BufferUsages::UNIFORM);
        self.queue.write_buffer(&buffer, 0, uniform);
        let uniform = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("host"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }],
        });
        Material { pipeline, uniform }
    }

    /// Ends the encoder with a pass, submits it, and saves what the pass drew.
    pub fn present(
        &self,
        mut encoder: wgpu::CommandEncoder,
        path: &str,
        draw: impl FnOnce(&mut wgpu::RenderPass) -> hyperslice::Result<()>,
    ) -> Result<()> {
        let resolved = self.attachment(TARGET.format, 1, TextureUsages::COPY_SRC);
        let [color, depth] = [TARGET.format, DEPTH]
            .map(|format| self.attachment(format, TARGET.samples, TextureUsages::empty()));
        let store = wgpu::StoreOp::Discard;
        draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: Some(&resolved),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(SKY), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        }))?;

        let (texture, buffer) =
            (resolved.texture(), &self.buffer((4 * SIZE.x * SIZE.y).into(), BufferUsages::MAP_READ));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE.x), ..Default::default() };
        let rows = wgpu::TexelCopyBufferInfo { buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), rows, texture.size());
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., |_| {});
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;

        let pixels = bytemuck::cast_slice(&buffer.get_mapped_range(..)?).to_vec();
        let mut output = Output::create(path)?;
        write_png(&mut output, &Image { size: SIZE, pixels })?;
        output.commit()?;
        println!("wrote {path}");
        Ok(())
    }

    fn buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        let usage = usage | BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("host"),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    fn attachment(
        &self,
        format: TextureFormat,
        sample_count: u32,
        usage: TextureUsages,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("host"),
            size: wgpu::Extent3d { width: SIZE.x, height: SIZE.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }
}
