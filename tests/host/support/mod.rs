//! A minimal host, and what the tests draw with it.

mod measure;
mod pixels;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use hyperslice::glam::dcamera::rh::{proj::directx, view};
use hyperslice::glam::{DMat4, DVec2, DVec3, DVec4, UVec2};
use hyperslice::{
    Camera3, Camera4, EdgeStyle, Frame, Hyperplane, Image, Mesh4, MeshId, Projection, Raster, Renderer,
    Scene, SectionBuffer, SectionKind, SectionVertex, Style, Target, Transform4, View, shapes,
};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

pub use self::measure::{Measures, corners_of};
pub use self::pixels::{assert_same, marks, places};

/// Of most pictures. It is not square, so that swapped axes show.
pub const SIZE: UVec2 = UVec2::new(128, 96);
pub const PLAIN: Target =
    Target { size: SIZE, format: TextureFormat::Rgba8Unorm, samples: 1, depth: None, reversed_z: false };

pub struct Host {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub renderer: Renderer,
}

/// The host that the tests share, so that each pipeline is compiled once. They take turns with it, which
/// also lets them count its submissions and its memory.
pub fn host() -> MutexGuard<'static, Host> {
    static HOST: LazyLock<Mutex<Host>> = LazyLock::new(|| Mutex::new(Host::on(&adapter(false))));
    HOST.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn adapter(software: bool) -> wgpu::Adapter {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env());
    let options = wgpu::RequestAdapterOptions { force_fallback_adapter: software, ..Default::default() };
    pollster::block_on(instance.request_adapter(&options)).expect("an adapter, such as Mesa's lavapipe")
}

impl Host {
    pub fn on(adapter: &wgpu::Adapter) -> Self {
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
        Self { renderer: Renderer::new(&device, &queue).unwrap(), device, queue }
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Submits, and waits until the device is idle.
    pub fn finish(&self, encoder: wgpu::CommandEncoder) {
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }

    pub fn buffer_with<T: bytemuck::Pod>(&self, contents: &[T], usage: BufferUsages) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(contents);
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    /// A new view, prepared.
    pub fn view(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        frame: &Frame,
        target: Target,
    ) -> View {
        let mut view = self.renderer.create_view(target);
        self.renderer.prepare(encoder, scene, frame, &mut view).unwrap();
        view
    }

    /// A scene alone, on a transparent background.
    pub fn draw(&mut self, scene: &Scene, frame: &Frame, target: Target) -> Image {
        let mut encoder = self.encoder();
        let view = self.view(&mut encoder, scene, frame, target);
        self.picture(encoder, target, |pass| self.renderer.render(pass, &view).unwrap())
    }

    /// Ends the encoder with a pass over a cleared target, and reads that back.
    pub fn picture(
        &self,
        mut encoder: wgpu::CommandEncoder,
        target: Target,
        record: impl FnOnce(&mut wgpu::RenderPass),
    ) -> Image {
        let color = self.record_pass(&mut encoder, target, record);
        let row = target.size.x * target.format.block_copy_size(None).unwrap();
        let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes: Vec<u8> = self.read_with(encoder, (pitch * target.size.y).into(), |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
            let rows = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(color.as_image_copy(), rows, color.size());
        });
        let texel = (row / target.size.x) as usize;
        let texels = bytes.chunks(pitch as usize).flat_map(|padded| padded[..row as usize].chunks(texel));
        Image {
            size: target.size,
            pixels: texels.map(|texel| pixels::decode(target.format, texel)).collect(),
        }
    }

    /// Returns the texture that the pass will leave its resolved colour in.
    pub fn record_pass(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: Target,
        record: impl FnOnce(&mut wgpu::RenderPass),
    ) -> wgpu::Texture {
        let attachment = |format, sample_count, usage: TextureUsages| {
            let texture = self.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("host"),
                size: wgpu::Extent3d {
                    width: target.size.x,
                    height: target.size.y,
                    depth_or_array_layers: 1,
                },
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: usage | TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        let color = attachment(target.format, 1, TextureUsages::COPY_SRC);
        let samples =
            (target.samples > 1).then(|| attachment(target.format, target.samples, TextureUsages::empty()));
        let depth = target.depth.map(|format| attachment(format, target.samples, TextureUsages::empty()));
        let farthest = wgpu::LoadOp::Clear(if target.reversed_z { 0.0 } else { 1.0 });
        record(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: samples.as_ref().unwrap_or(&color),
                depth_slice: None,
                resolve_target: samples.as_ref().and(Some(&color)),
                ops: Default::default(),
            })],
            depth_stencil_attachment: depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations { load: farthest, store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        }));
        color.texture().clone()
    }

    /// A pipeline that fits the target, from a shader with one entry point for each stage.
    pub fn pipeline(
        &self,
        target: Target,
        wgsl: &str,
        buffers: &[Option<wgpu::VertexBufferLayout>],
    ) -> wgpu::RenderPipeline {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let nearer =
            if target.reversed_z { wgpu::CompareFunction::Greater } else { wgpu::CompareFunction::Less };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("host"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers,
            },
            primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
            depth_stencil: target.depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(true),
                depth_compare: Some(nearer),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(target.format.into())],
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    /// Fills a section buffer, and reads it.
    pub fn cut_into(&mut self, scene: &Scene, hyperplane: &Hyperplane, section: &mut SectionBuffer) -> Cut {
        let mut encoder = self.encoder();
        self.renderer.prepare_section(&mut encoder, scene, hyperplane, section).unwrap();
        self.finish(encoder);
        self.read_section(section)
    }

    /// The section at w = `at`, through a buffer of the default capacity.
    pub fn cut(&mut self, scene: &Scene, at: f64, kind: SectionKind) -> Vec<SectionVertex> {
        let mut section = self.renderer.create_section_buffer(kind, None).unwrap();
        self.cut_into(scene, &hyperplane(at), &mut section).vertices
    }

    pub fn read_section(&self, section: &SectionBuffer) -> Cut {
        let words: Vec<u32> = self.read(section.arguments());
        let mut vertices: Vec<SectionVertex> = self.read(section.vertices());
        assert!(words[0] as usize <= vertices.len(), "the arguments reach past the buffer");
        assert_eq!(words[1..4], [1, 0, 0], "one instance, from the first vertex");
        vertices.truncate(words[0] as usize);
        Cut { vertices, needed: words[SectionBuffer::NEEDED_OFFSET as usize / 4] }
    }

    fn read<T: bytemuck::Pod>(&self, source: &wgpu::Buffer) -> Vec<T> {
        self.read_with(self.encoder(), source.size(), |encoder, buffer| {
            encoder.copy_buffer_to_buffer(source, 0, buffer, 0, source.size())
        })
    }

    fn read_with<T: bytemuck::Pod>(
        &self,
        mut encoder: wgpu::CommandEncoder,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Vec<T> {
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let buffer = self.buffer_with(&vec![0u8; size as usize], usage);
        copy(&mut encoder, &buffer);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
        self.finish(encoder);
        bytemuck::pod_collect_to_vec(&buffer.get_mapped_range(..).unwrap())
    }
}

/// What a section buffer holds.
pub struct Cut {
    /// Those that its arguments draw.
    pub vertices: Vec<SectionVertex>,
    pub needed: u32,
}

pub fn hyperplane(at: f64) -> Hyperplane {
    Hyperplane { at, ..Hyperplane::default() }
}

/// A pose in which no edge of a tesseract lies along an axis.
pub fn oblique() -> Transform4 {
    Transform4::from_rotation("xy=11,yz=23,xz=31,xw=20,yw=-35,zw=14".parse().unwrap())
}

pub fn scene_of(mesh: Mesh4) -> Scene {
    Scene::single(mesh, Transform4::IDENTITY).unwrap().0
}

pub fn oblique_tesseract() -> Scene {
    Scene::single(shapes::tesseract(), oblique()).unwrap().0
}

/// The mesh of a scene's first instance.
pub fn mesh_of(scene: &Scene) -> MeshId {
    scene.instances().next().unwrap().1.mesh
}

/// The same mesh with each vertex somewhere else.
pub fn warped(mesh: &Mesh4, place: impl Fn(DVec4) -> DVec4) -> Mesh4 {
    let mut data = mesh.data().clone();
    data.vertices.iter_mut().for_each(|vertex| *vertex = place(*vertex));
    Mesh4::new(data).unwrap()
}

/// Every way in which opaque edges get to the picture.
pub const EDGE_ROUTES: [(EdgeStyle, Raster); 3] =
    [(EdgeStyle::Tubes, Raster::Draw), (EdgeStyle::Lines, Raster::Draw), (EdgeStyle::Lines, Raster::Compute)];

pub fn edge_style((edges, raster): (EdgeStyle, Raster)) -> Style {
    Style { edges, raster, radius_px: Some(1.5), ..Style::default() }
}

/// A host's matrix for a camera that looks at the origin, and sees from 1 to 9 units ahead.
pub fn host_matrix(eye: DVec3, perspective: bool, reversed_z: bool) -> DMat4 {
    let aspect = f64::from(SIZE.x) / f64::from(SIZE.y);
    let (near, far) = if reversed_z { (9.0, 1.0) } else { (1.0, 9.0) };
    let lens = match perspective {
        true => directx::perspective(0.6, aspect, near, far),
        false => directx::orthographic(-1.2 * aspect, 1.2 * aspect, -1.2, 1.2, near, far),
    };
    lens * view::look_at_mat4(eye, DVec3::ZERO, DVec3::Y)
}

/// A frame that drops w, and then takes a host's matrix.
pub fn parallel_frame(clip_from_world: DMat4) -> Frame {
    let camera4 = Camera4::default().with_projection(Projection::Parallel);
    Frame { camera4, camera3: Camera3::Matrix(clip_from_world), ..Frame::default() }
}

/// Where a point lands, in pixels from the top left.
pub fn pixel_of(clip_from_world: DMat4, point: DVec3) -> DVec2 {
    let ndc = clip_from_world.project_point3(point);
    DVec2::new(1.0 + ndc.x, 1.0 - ndc.y) * 0.5 * SIZE.as_dvec2()
}
