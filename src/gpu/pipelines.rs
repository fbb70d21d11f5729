//! Pipelines, built when first needed and kept.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::errors::Errors;
use super::keys::{Entry, Kernel, Program};
use super::layouts::Layouts;
use super::shaders::Source;
use crate::error::{Error, Result};

/// Everything that tells one render pipeline from another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct RenderKey {
    pub program: Program,
    pub color: Option<wgpu::ColorTargetState>,
    pub depth: Option<wgpu::DepthStencilState>,
    pub samples: u32,
}

pub(super) struct Pipelines {
    device: wgpu::Device,
    layouts: Layouts,
    row_limit_bits: u32,
    modules: Cache<&'static str, wgpu::ShaderModule>,
    compute: Cache<Kernel, wgpu::ComputePipeline>,
    render: Cache<RenderKey, wgpu::RenderPipeline>,
    errors: Errors,
    /// The first failure to build one. wgpu hands out a pipeline all the same, which must not be used.
    failure: OnceLock<Error>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, layouts: &Layouts, row_limit_bits: u32) -> Self {
        Self {
            device: device.clone(),
            layouts: layouts.clone(),
            row_limit_bits,
            modules: Cache::default(),
            compute: Cache::default(),
            render: Cache::default(),
            errors: Errors::new(device),
            failure: OnceLock::new(),
        }
    }

    /// Fails if any pipeline so far could not be built.
    pub fn check(&self) -> Result<()> {
        self.remember(self.errors.check())
    }

    /// The same, once the device has answered for all of them.
    pub async fn settle(&self) -> Result<()> {
        self.remember(std::future::poll_fn(|context| self.errors.poll(context)).await)
    }

    fn remember(&self, news: Result<()>) -> Result<()> {
        news.unwrap_or_else(|failure| _ = self.failure.set(failure));
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// After a failure, drops every pipeline so that it is built again.
    pub fn recover(&mut self) {
        if self.failure.get().is_some() {
            *self = Self::new(&self.device, &self.layouts, self.row_limit_bits);
        }
    }

    pub fn compute(&self, kernel: Kernel) -> wgpu::ComputePipeline {
        self.compute.get(kernel, |kernel| {
            let entry = kernel.entry();
            self.build(&entry, |module, layout, constants| {
                self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(entry.names[0]),
                    layout: Some(layout),
                    module,
                    entry_point: Some(entry.names[0]),
                    // Every kernel writes its workgroup memory before reading it.
                    compilation_options: wgpu::PipelineCompilationOptions {
                        constants,
                        zero_initialize_workgroup_memory: false,
                    },
                    cache: None,
                })
            })
        })
    }

    pub fn render(&self, key: RenderKey) -> wgpu::RenderPipeline {
        self.render.get(key, |key| {
            let (entry, (topology, vertices)) = (key.program.entry(), key.program.assembly());
            self.build(&entry, |module, layout, constants| {
                let options = || wgpu::PipelineCompilationOptions { constants, ..Default::default() };
                self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                    label: Some(entry.names[1]),
                    layout: Some(layout),
                    vertex: wgpu::VertexState {
                        module,
                        entry_point: Some(entry.names[0]),
                        compilation_options: options(),
                        buffers: &Vec::from_iter(vertices.map(Some)),
                    },
                    primitive: wgpu::PrimitiveState { topology, ..Default::default() },
                    depth_stencil: key.depth.clone(),
                    multisample: wgpu::MultisampleState { count: key.samples, ..Default::default() },
                    fragment: Some(wgpu::FragmentState {
                        module,
                        entry_point: Some(entry.names[1]),
                        compilation_options: options(),
                        targets: std::slice::from_ref(&key.color),
                    }),
                    multiview_mask: None,
                    cache: None,
                })
            })
        })
    }

    fn build<Pipeline>(
        &self,
        entry: &Entry,
        create: impl FnOnce(&wgpu::ShaderModule, &wgpu::PipelineLayout, &[(&str, f64)]) -> Pipeline,
    ) -> Pipeline {
        let source = Arc::new(Source::link(entry.file));
        let grid = source.includes("shared/grid").then_some(("ROW_LIMIT_BITS", self.row_limit_bits));
        let constants: Vec<_> =
            entry.overrides.iter().chain(&grid).map(|&(name, value)| (name, value.into())).collect();
        self.errors.scope(|| {
            let module = self.modules.get(entry.file, |file| self.compile(file, &source));
            create(&module, &self.layouts.pipeline(&self.device, entry.layout), &constants)
        })
    }

    fn compile(&self, label: &str, source: &Arc<Source>) -> wgpu::ShaderModule {
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(label),
            source: wgpu::ShaderSource::Wgsl(source.text.as_str().into()),
        });
        self.errors.inspect(module.clone(), source.clone());
        module
    }
}

struct Cache<Key, Value>(Mutex<FxHashMap<Key, Value>>);

impl<Key, Value> Default for Cache<Key, Value> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: Hash + Eq, Value: Clone> Cache<Key, Value> {
    fn get(&self, key: Key, build: impl FnOnce(&Key) -> Value) -> Value {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with_key(build).clone()
    }
}
