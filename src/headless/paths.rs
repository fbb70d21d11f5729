//! The choice between the GPU path and the CPU path, call by call.

use super::adapter::{no_adapter, open_best};
use super::host::GpuHost;
use super::readback::block_on;
use crate::cpu::CpuRenderer;
use crate::error::{Error, Result};
use crate::message::Warning;

/// Which path does the work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// A hardware adapter if there is one, and the CPU path for what does not fit on it. Otherwise the CPU
    /// path, which is faster than a software adapter; that is used only for what the CPU path cannot do.
    #[default]
    Auto,
    /// Any adapter, software too. wgpu's `WGPU_*` environment variables apply.
    Gpu,
    /// Threads and SIMD; it needs no graphics driver.
    Cpu,
}

choices!(Backend { Auto: "auto", Gpu: "gpu", Cpu: "cpu" });

pub(super) enum Path<'a> {
    Gpu(&'a mut GpuHost),
    Cpu(&'a mut CpuRenderer),
}

pub(super) struct Paths {
    backend: Backend,
    pub cpu: Box<CpuRenderer>,
    gpu: Option<Box<GpuHost>>,
    /// Whether work that either path can do goes to the GPU.
    prefers_gpu: bool,
    /// Whether the latest work went to the GPU, or else the first will.
    is_on_gpu: bool,
    /// Whether a hardware adapter was found, usable or not.
    found_hardware: bool,
    pub warnings: Vec<Warning>,
}

impl Paths {
    pub fn new(backend: Backend, gpu: Option<GpuHost>) -> Self {
        let (cpu, has_gpu) = (Box::new(CpuRenderer::new()), gpu.is_some());
        let gpu = gpu.map(Box::new);
        Self {
            backend,
            cpu,
            gpu,
            prefers_gpu: has_gpu,
            is_on_gpu: has_gpu,
            found_hardware: has_gpu,
            warnings: Vec::new(),
        }
    }

    pub async fn open(backend: Backend) -> Result<Self> {
        let mut passed_over = Vec::new();
        let gpu = match backend {
            Backend::Cpu => None,
            _ => open_host(backend == Backend::Gpu, &mut passed_over).await,
        };
        if gpu.is_none() && backend == Backend::Gpu {
            return Err(no_adapter(&passed_over));
        }
        let mut paths = Self::new(backend, gpu);
        paths.found_hardware |= !passed_over.is_empty();
        paths.warnings.extend(
            passed_over.iter().map(|(name, error)| warning!(Fallback, "{name} is passed over: {error}")),
        );
        Ok(paths)
    }

    /// The GPU path, if that is the one in use.
    pub fn gpu_in_use(&self) -> Option<&GpuHost> {
        self.gpu.as_deref().filter(|_| self.is_on_gpu)
    }

    /// Whether the CPU path is used for want of hardware.
    pub fn lacks_hardware(&self) -> bool {
        self.backend == Backend::Auto && !self.found_hardware
    }

    /// Does work on the path that suits it. `needs_gpu` names what the CPU path lacks for it, if anything.
    pub async fn run<T>(
        &mut self,
        needs_gpu: Option<&str>,
        mut work: impl AsyncFnMut(Path) -> Result<T>,
    ) -> Result<T> {
        if let Some(feature) = needs_gpu {
            return work(Path::Gpu(self.gpu_for(feature).await?)).await;
        }
        if let Some(host) = self.gpu.as_deref_mut().filter(|_| self.prefers_gpu) {
            self.is_on_gpu = true;
            match work(Path::Gpu(host)).await {
                Err(error @ (Error::Device(_) | Error::TooLarge(_))) if self.backend == Backend::Auto => {
                    let name = host.device.adapter_info().name;
                    let warning = warning!(
                        Fallback,
                        "the CPU path takes over from {name}: {}",
                        error.message().marked()
                    );
                    self.warnings.push(warning);
                    // Its memory is given back, and it is opened again if something needs it.
                    (self.gpu, self.prefers_gpu) = (None, false);
                }
                result => return result,
            }
        }
        self.is_on_gpu = false;
        work(Path::Cpu(&mut self.cpu)).await
    }

    /// The same, blocking.
    pub fn run_now<T>(
        &mut self,
        needs_gpu: Option<&str>,
        work: impl AsyncFnMut(Path) -> Result<T>,
    ) -> Result<T> {
        block_on(self.run(needs_gpu, work))
    }

    pub async fn gpu_for(&mut self, feature: &str) -> Result<&mut GpuHost> {
        if self.gpu.is_none() && self.backend == Backend::Auto {
            let mut passed_over = Vec::new();
            let host = open_host(true, &mut passed_over).await.ok_or_else(|| {
                Error::Unsupported(message!("{feature} needs the GPU path, but {}", no_adapter(&passed_over)))
            })?;
            self.gpu = Some(Box::new(host));
        }
        self.is_on_gpu = self.gpu.is_some();
        let refused = || Error::Unsupported(message!("{feature} needs the GPU path, not the CPU path"));
        self.gpu.as_deref_mut().ok_or_else(refused)
    }
}

async fn open_host(software_too: bool, passed_over: &mut Vec<(String, Error)>) -> Option<GpuHost> {
    open_best(software_too, |device, queue| GpuHost::new(&device, &queue), passed_over).await
}
