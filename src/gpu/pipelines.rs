//! Pipelines, built when first needed and kept.

use std::hash::Hash;
use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::context::{Gpu, with_error_scopes};
use super::layouts::Layout;
use super::shaders::Module;
use crate::error::{Error, Result};

/// Values for a shader's `override` constants.
pub(super) type Overrides = Vec<(&'static str, u32)>;

/// Everything that tells one render pipeline from another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct RenderKey {
    pub layout: Layout,
    pub vertex: &'static str,
    pub fragment: &'static str,
    pub overrides: Overrides,
    pub color: Option<wgpu::ColorTargetState>,
    pub depth: Option<wgpu::DepthStencilState>,
    pub samples: u32,
}

#[derive(Default)]
pub(super) struct Pipelines {
    modules: Cache<Module, wgpu::ShaderModule>,
    compute: Cache<(&'static str, Overrides), wgpu::ComputePipeline>,
    render: Cache<RenderKey, wgpu::RenderPipeline>,
    /// The first failure to build one. wgpu hands out a pipeline all the same, which must not be used.
    failure: OnceLock<Error>,
}

impl Pipelines {
    /// Fails if any pipeline so far could not be built.
    pub fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }
}

impl Gpu {
    pub fn compute_pipeline(
        &self,
        layout: Layout,
        entry: &'static str,
        overrides: Overrides,
    ) -> wgpu::ComputePipeline {
        self.cached(&self.pipelines.compute, (entry, overrides), |(_, overrides)| {
            let mut constants = constants(overrides);
            constants.push(("ROW_LIMIT_BITS", self.row_limit_bits.into()));
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout: Some(&self.layouts.pipeline(&self.device, layout)),
                module: &self.module(layout),
                entry_point: Some(entry),
                // Every kernel writes its workgroup memory before reading it.
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &constants,
                    zero_initialize_workgroup_memory: false,
                },
                cache: None,
            })
        })
    }

    pub fn render_pipeline(&self, key: RenderKey) -> wgpu::RenderPipeline {
        self.cached(&self.pipelines.render, key, |key| {
            let (module, constants) = (&self.module(key.layout), constants(&key.overrides));
            let options = || wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
            self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(key.fragment),
                layout: Some(&self.layouts.pipeline(&self.device, key.layout)),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(key.vertex),
                    compilation_options: options(),
                    buffers: &[],
                },
                primitive: wgpu::PrimitiveState::default(),
                depth_stencil: key.depth.clone(),
                multisample: wgpu::MultisampleState { count: key.samples, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(key.fragment),
                    compilation_options: options(),
                    targets: std::slice::from_ref(&key.color),
                }),
                multiview_mask: None,
                cache: None,
            })
        })
    }

    fn cached<Key: Hash + Eq, Value: Clone>(
        &self,
        cache: &Cache<Key, Value>,
        key: Key,
        build: impl FnOnce(&Key) -> Value,
    ) -> Value {
        cache.get(key, |key| {
            let (built, failure) = with_error_scopes(&self.device, || build(key));
            failure.into_iter().for_each(|failure| _ = self.pipelines.failure.set(failure));
            built
        })
    }

    fn module(&self, layout: Layout) -> wgpu::ShaderModule {
        let module = match layout {
            Layout::Clusters | Layout::Schedule | Layout::Pose | Layout::Place => Module::Passes,
            Layout::Draw => Module::Draw,
            Layout::Composite => Module::Composite,
            Layout::Trace => Module::Trace,
            Layout::Refit => Module::Refit,
            Layout::ProjectN => Module::ProjectN,
        };
        self.pipelines.modules.get(module, |module| {
            let source = wgpu::ShaderSource::Wgsl(module.source().into());
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(&format!("{module:?}")),
                source,
            })
        })
    }
}

fn constants(overrides: &Overrides) -> Vec<(&'static str, f64)> {
    overrides.iter().map(|&(name, value)| (name, value.into())).collect()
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
