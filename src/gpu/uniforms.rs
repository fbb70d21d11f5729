//! The uniforms of one view. They are its own, so that views in one submission do not share a camera.

use encase::ShaderType;
use encase::internal::WriteInto;
use wgpu::{BindingResource, BufferUsages};

use super::context::Gpu;
use super::job::{Job, Stage};
use super::layouts::range;
use crate::error::Result;
use crate::plan::{Lens, Measured};

const STAGE_STRIDE: usize = 512;
/// Six steps at most, each measured twice, drawn and probed; and the range of W.
const MOST_JOBS: usize = 25;

pub(crate) struct Uniforms {
    lens: wgpu::Buffer,
    pub(super) measured: wgpu::Buffer,
    stages: wgpu::Buffer,
    /// What `stages` holds.
    uploaded: Vec<u8>,
    /// What `lens` holds, and the renderer's count of uploaded bytes just after it was last checked.
    last: Option<(Lens, u64)>,
    pub(super) bind_group: wgpu::BindGroup,
}

impl Uniforms {
    /// `plots` are the rasteriser's words and marks, if the view has a canvas.
    pub(super) fn new(gpu: &Gpu, plots: Option<[&wgpu::Buffer; 2]>) -> Self {
        let uniform = |label, size| gpu.buffer(label, size, BufferUsages::UNIFORM);
        let uploaded = vec![0; MOST_JOBS * STAGE_STRIDE];
        let lens = uniform("lens", Lens::min_size().get());
        let measured = uniform("measured", Measured::min_size().get());
        let stages = uniform("stages", uploaded.len() as u64);
        let spares = ["no words", "no marks"].map(|label| gpu.buffer(label, 4, BufferUsages::STORAGE));
        let plots = plots.unwrap_or(spares.each_ref()).map(wgpu::Buffer::as_entire_binding);
        let bind_group = gpu
            .layouts
            .view
            .bind(&gpu.device, shared(gpu, [&lens, &measured, &stages]).into_iter().chain(plots));
        Self { lens, measured, stages, uploaded, last: None, bind_group }
    }

    /// The bindings that every shader of a frame starts with.
    pub(super) fn bindings<'a>(&'a self, gpu: &'a Gpu) -> [BindingResource<'a>; 4] {
        shared(gpu, [&self.lens, &self.measured, &self.stages])
    }

    /// Uploads whatever has changed of the lens and the jobs' stages. Tells each job where its stage is.
    pub(super) fn write(&mut self, gpu: &Gpu, lens: &Lens, jobs: &mut [Job]) -> Result<()> {
        // Some write must happen in every frame, since that is how a lost device shows.
        if self.last.is_none_or(|(last, count)| last != *lens || count == gpu.uploaded()) {
            gpu.write(&self.lens, 0, &[&encode(lens)])?;
        }
        for ((index, job), old) in jobs.iter_mut().enumerate().zip(self.uploaded.chunks_mut(STAGE_STRIDE)) {
            job.offset = (index * STAGE_STRIDE) as u32;
            let new = encode(&job.stage);
            let differs = |&at: &usize| new[at] != old[at];
            if let (Some(first), Some(last)) = ((0..new.len()).find(differs), (0..new.len()).rfind(differs)) {
                let changed = first & !3..(last | 3) + 1;
                gpu.write(&self.stages, u64::from(job.offset) + changed.start as u64, &[&new[changed]])?;
                old[..new.len()].copy_from_slice(&new);
            }
        }
        self.last = Some((*lens, gpu.uploaded()));
        Ok(())
    }
}

fn shared<'a>(gpu: &'a Gpu, [lens, measured, stages]: [&'a wgpu::Buffer; 3]) -> [BindingResource<'a>; 4] {
    let stage = range(stages, 0, Stage::min_size().get());
    [
        lens.as_entire_binding(),
        measured.as_entire_binding(),
        stage,
        BindingResource::TextureView(&gpu.palette),
    ]
}

/// The bytes of a uniform, in WGSL's layout.
pub(super) fn encode(uniform: &(impl ShaderType + WriteInto)) -> Vec<u8> {
    let mut bytes = encase::UniformBuffer::new(Vec::new());
    bytes.write(uniform).expect("a Vec grows to fit");
    bytes.into_inner()
}
