//! Finds an adapter and opens a device on it.

use super::readback::block_on;
use crate::error::{Error, Result};

/// Opens the fastest adapter that has compute shaders, with the largest buffers and textures that it
/// offers. wgpu's `WGPU_*` environment variables apply.
pub fn request_device(software_too: bool) -> Result<(wgpu::Device, wgpu::Queue)> {
    block_on(request_device_async(software_too))
}

/// [`request_device`], to be awaited.
pub async fn request_device_async(software_too: bool) -> Result<(wgpu::Device, wgpu::Queue)> {
    let mut passed_over = Vec::new();
    let opened = open_best(software_too, |device, queue| Ok((device, queue)), &mut passed_over).await;
    opened.ok_or_else(|| no_adapter(&passed_over))
}

/// What `adopt` makes of the best adapter's device, or else of the next best one's. Each adapter that fails
/// is added to `passed_over`, by name and with the reason.
pub(super) async fn open_best<T>(
    software_too: bool,
    adopt: impl Fn(wgpu::Device, wgpu::Queue) -> Result<T>,
    passed_over: &mut Vec<(String, Error)>,
) -> Option<T> {
    // OpenGL is slow to open, so it is tried only if nothing else has a suitable adapter.
    for backends in [wgpu::Backends::PRIMARY, wgpu::Backends::SECONDARY] {
        for adapter in ranked_adapters(backends, software_too).await {
            match open(&adapter).await.and_then(|(device, queue)| adopt(device, queue)) {
                Ok(adopted) => return Some(adopted),
                Err(error) => {
                    let info = adapter.get_info();
                    passed_over.push((format!("{} ({})", info.name, info.backend), error));
                }
            }
        }
    }
    None
}

pub(super) fn no_adapter(passed_over: &[(String, Error)]) -> Error {
    Error::Unsupported(match passed_over.first() {
        Some((name, error)) => message!("no adapter can be used; {name}: {error}").caused_by(error.clone()),
        None if wgpu::Instance::enabled_backend_features().is_empty() => {
            "no adapter can be found, since wgpu was built with no back end; turn on the feature `backends`"
                .into()
        }
        None => {
            "no adapter was found; on Linux without a GPU, install Mesa's Vulkan driver (mesa-vulkan-drivers)"
                .into()
        }
    })
}

async fn ranked_adapters(backends: wgpu::Backends, software_too: bool) -> Vec<wgpu::Adapter> {
    use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu};
    // With no back end built, wgpu panics at the making of an instance.
    if !wgpu::Instance::enabled_backend_features().intersects(backends) {
        return Vec::new();
    }
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // The passes keep their own indirect arguments within the limits, so checking each again is waste.
    descriptor.flags = wgpu::InstanceFlags::empty();
    descriptor = descriptor.with_env();
    descriptor.backends &= backends;
    let mut adapters = wgpu::Instance::new(descriptor).enumerate_adapters(wgpu::Backends::all()).await;

    let name = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
    let low_power = wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower);
    adapters.retain(|adapter| {
        let info = adapter.get_info();
        info.name.to_lowercase().contains(&name) && (software_too || info.device_type != Cpu)
    });
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DiscreteGpu => u8::from(low_power),
        IntegratedGpu => u8::from(!low_power),
        Cpu => 3,
        _ => 2,
    });
    adapters
}

async fn open(adapter: &wgpu::Adapter) -> Result<(wgpu::Device, wgpu::Queue)> {
    if !adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS) {
        return Err(Error::Unsupported("it has no compute shaders".into()));
    }
    let offered = adapter.limits();
    let required_limits = wgpu::Limits {
        max_buffer_size: offered.max_buffer_size,
        max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
        ..wgpu::Limits::default().or_worse_values_from(&offered).using_resolution(offered)
    };
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("hyperslice"),
        required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
        required_limits,
        ..Default::default()
    };
    adapter
        .request_device(&descriptor)
        .await
        .map_err(|error| Error::Device(message!("{error}").caused_by(error)))
}
