//! The uniforms of one view. They are its own, so that views in one submission do not share a camera.

use encase::ShaderType;
use encase::internal::WriteInto;
use wgpu::{BindingResource, BufferUsages};

use super::context::Gpu;
use super::job::{Job, JobUniforms, MAX_PARTS};
use super::layouts::range;
use crate::error::Result;
use crate::plan::{Measured, ViewUniforms};

const JOB_STRIDE: usize = 512;
/// Six steps at most, each measured twice, drawn in parts and probed; and the range of W.
const MAX_JOBS: usize = 6 * (3 + MAX_PARTS as usize) + 1;

pub(crate) struct UniformBuffers {
    view: wgpu::Buffer,
    pub(super) measured: wgpu::Buffer,
    jobs: wgpu::Buffer,
    /// What `jobs` holds.
    uploaded: Vec<u8>,
    /// What `view` holds, and the renderer's count of uploaded bytes just after it was last checked.
    last: Option<(ViewUniforms, u64)>,
    pub(super) bind_group: wgpu::BindGroup,
}

impl UniformBuffers {
    /// `raster_buffers` are the depth and accumulation buffers, if the view has a canvas.
    pub(super) fn new(gpu: &Gpu, raster_buffers: Option<[&wgpu::Buffer; 2]>) -> Self {
        let uniform = |label, size| gpu.buffer(label, size, BufferUsages::UNIFORM);
        let uploaded = vec![0; MAX_JOBS * JOB_STRIDE];
        let view = uniform("view", ViewUniforms::min_size().get());
        let measured = uniform("measured", Measured::min_size().get());
        let jobs = uniform("jobs", uploaded.len() as u64);
        let spares = ["no depth buffer", "no accumulation buffer"]
            .map(|label| gpu.buffer(label, 4, BufferUsages::STORAGE));
        let raster_buffers = raster_buffers.unwrap_or(spares.each_ref()).map(wgpu::Buffer::as_entire_binding);
        let bind_group = gpu
            .layouts
            .view
            .bind(&gpu.device, shared(gpu, [&view, &measured, &jobs]).into_iter().chain(raster_buffers));
        Self { view, measured, jobs, uploaded, last: None, bind_group }
    }

    /// The bindings that every shader of a frame starts with.
    pub(super) fn bindings<'a>(&'a self, gpu: &'a Gpu) -> [BindingResource<'a>; 4] {
        shared(gpu, [&self.view, &self.measured, &self.jobs])
    }

    /// Uploads whatever has changed of the view's and the jobs' uniforms, and sets each job's offset.
    pub(super) fn write(&mut self, gpu: &Gpu, view: &ViewUniforms, jobs: &mut [Job]) -> Result<()> {
        // Some write must happen in every frame, since that is how a lost device shows.
        if self.last.is_none_or(|(last, count)| last != *view || count == gpu.uploaded()) {
            gpu.write(&self.view, 0, &[&encode(view)])?;
        }
        for ((index, job), old) in jobs.iter_mut().enumerate().zip(self.uploaded.chunks_mut(JOB_STRIDE)) {
            job.offset = (index * JOB_STRIDE) as u32;
            let new = encode(&job.uniforms);
            let differs = |&at: &usize| new[at] != old[at];
            if let (Some(first), Some(last)) = ((0..new.len()).find(differs), (0..new.len()).rfind(differs)) {
                let changed = first & !3..(last | 3) + 1;
                gpu.write(&self.jobs, u64::from(job.offset) + changed.start as u64, &[&new[changed]])?;
                old[..new.len()].copy_from_slice(&new);
            }
        }
        self.last = Some((*view, gpu.uploaded()));
        Ok(())
    }
}

fn shared<'a>(gpu: &'a Gpu, [view, measured, jobs]: [&'a wgpu::Buffer; 3]) -> [BindingResource<'a>; 4] {
    let job = range(jobs, 0, JobUniforms::min_size().get());
    [view.as_entire_binding(), measured.as_entire_binding(), job, BindingResource::TextureView(&gpu.palette)]
}

/// The bytes of a uniform, in WGSL's layout.
pub(super) fn encode(uniform: &(impl ShaderType + WriteInto)) -> Vec<u8> {
    let mut bytes = encase::UniformBuffer::new(Vec::new());
    bytes.write(uniform).expect("a Vec grows to fit");
    bytes.into_inner()
}
