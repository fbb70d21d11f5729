//! Bind group layouts, and the pipeline layouts made of them.

use wgpu::{BindingResource, BindingType, BufferBindingType, ShaderStages};

/// A bind group layout whose bindings are numbered from `first`.
#[derive(Clone)]
pub(super) struct Group {
    label: &'static str,
    first: u32,
    layout: wgpu::BindGroupLayout,
}

impl Group {
    fn new(
        device: &wgpu::Device,
        label: &'static str,
        first: u32,
        bindings: &[(ShaderStages, BindingType)],
    ) -> Self {
        let entry = |(binding, &(visibility, ty))| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        };
        let entries: Vec<_> = (first..).zip(bindings).map(entry).collect();
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some(label),
            entries: &entries,
        });
        Self { label, first, layout }
    }

    /// The resources go in the order of their binding numbers.
    pub fn bind<'a>(
        &self,
        device: &wgpu::Device,
        resources: impl IntoIterator<Item = BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (self.first..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(self.label),
            layout: &self.layout,
            entries: &entries,
        })
    }
}

/// Part of a buffer.
pub(super) fn range(buffer: &wgpu::Buffer, offset: u64, size: u64) -> BindingResource<'_> {
    BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size: wgpu::BufferSize::new(size) })
}

/// Which groups a pipeline binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Layout {
    /// View, work, run, output.
    Clusters,
    /// View, work, arguments.
    Schedule,
    /// View, work, scene.
    Pose,
    /// View, work, drawn depth.
    Occlude,
    /// View, input.
    Draw,
    /// View, overflow input, run.
    Overflow,
    Composite,
    /// Motion, refitted page.
    Refit,
    ProjectN,
    /// View, work, bodies.
    Place,
    /// World, solids, film, batch.
    Trace,
}

#[derive(Clone)]
pub(super) struct Layouts {
    pub view: Group,
    pub work: Group,
    pub run: Group,
    pub arguments: Group,
    pub scene: Group,
    pub output: Group,
    pub input: Group,
    pub overflow_input: Group,
    pub drawn_depth: Group,
    pub composite: Group,
    pub motion: Group,
    pub refitted: Group,
    pub project_n: Group,
    pub bodies: Group,
    pub world: Group,
    pub solids: Group,
    pub film: Group,
    pub batch: Group,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        let buffer =
            |ty, has_dynamic_offset| BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
        let [read, write] =
            [true, false].map(|read_only| buffer(BufferBindingType::Storage { read_only }, false));
        let [uniform, dynamic] = [false, true].map(|dynamic| buffer(BufferBindingType::Uniform, dynamic));
        let [texture, rows] =
            [wgpu::TextureSampleType::Float { filterable: false }, wgpu::TextureSampleType::Uint].map(
                |sample_type| BindingType::Texture {
                    sample_type,
                    view_dimension: wgpu::TextureViewDimension::D2,
                    multisampled: false,
                },
            );
        let [rgba, scalar] = [wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::R32Float].map(|format| {
            let (access, view_dimension) =
                (wgpu::StorageTextureAccess::WriteOnly, wgpu::TextureViewDimension::D2);
            BindingType::StorageTexture { access, format, view_dimension }
        });
        let (compute, fragment) = (ShaderStages::COMPUTE, ShaderStages::FRAGMENT);
        let group = |label, first, stages, types: &[BindingType]| {
            Group::new(device, label, first, &types.iter().map(|&ty| (stages, ty)).collect::<Vec<_>>())
        };
        let (every, raster_buffers) = (compute | ShaderStages::VERTEX_FRAGMENT, compute | fragment);
        let view = [
            (every, uniform),
            (every, uniform),
            (every, dynamic),
            (raster_buffers, texture),
            (raster_buffers, write),
            (raster_buffers, write),
        ];
        let composite = [uniform, uniform, dynamic, texture, read, read, texture, texture, texture, texture];
        Self {
            view: Group::new(device, "view", 0, &view),
            work: group("work", 0, compute, &[write; 3]),
            run: Group::new(device, "run", 0, &[(compute | ShaderStages::VERTEX, read), (compute, read)]),
            arguments: group("arguments", 2, compute, &[write]),
            scene: group("scene", 3, compute, &[read; 2]),
            output: group("output", 0, compute, &[write]),
            input: group("input", 0, ShaderStages::VERTEX, &[read; 2]),
            overflow_input: group("overflow input", 2, ShaderStages::VERTEX, &[read; 2]),
            drawn_depth: group("drawn depth", 6, compute, &[texture]),
            composite: group("composite", 0, fragment, &composite),
            motion: group("motion", 0, compute, &[uniform, read, read, write, write]),
            refitted: group("refitted page", 0, compute, &[write, read]),
            project_n: group("project_n", 0, compute, &[uniform, read, write]),
            bodies: group("bodies", 5, compute, &[write]),
            world: group("world", 3, compute, &[texture, uniform, uniform]),
            solids: group("solids", 0, compute, &[rows, rows, rows, rows, rows, read]),
            film: group("film", 0, compute, &[write, write, rgba, scalar]),
            batch: group("batch", 0, compute, &[uniform]),
        }
    }

    pub fn pipeline(&self, device: &wgpu::Device, layout: Layout) -> wgpu::PipelineLayout {
        let groups: &[&Group] = match layout {
            Layout::Clusters => &[&self.view, &self.work, &self.run, &self.output],
            Layout::Schedule => &[&self.view, &self.work, &self.arguments],
            Layout::Pose => &[&self.view, &self.work, &self.scene],
            Layout::Draw => &[&self.view, &self.input],
            Layout::Occlude => &[&self.view, &self.work, &self.drawn_depth],
            Layout::Overflow => &[&self.view, &self.overflow_input, &self.run],
            Layout::Composite => &[&self.composite],
            Layout::Place => &[&self.view, &self.work, &self.bodies],
            Layout::Trace => &[&self.world, &self.solids, &self.film, &self.batch],
            Layout::Refit => &[&self.motion, &self.refitted],
            Layout::ProjectN => &[&self.project_n],
        };
        let groups: Vec<_> = groups.iter().map(|group| Some(&group.layout)).collect();
        let label = format!("{layout:?}");
        device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(&label),
            bind_group_layouts: &groups,
            immediate_size: 0,
        })
    }
}
