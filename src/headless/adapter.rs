//! Finds an adapter and opens a device on it.

use crate::error::{Error, Result};

/// Opens the fastest adapter that has compute shaders, with the largest buffers and textures that it
/// offers. wgpu's `WGPU_*` environment variables apply.
pub fn request_device(software_too: bool) -> Result<(wgpu::Device, wgpu::Queue)> {
    // OpenGL is slow to open, so it is tried only if nothing else has a suitable adapter.
    let adapter = [wgpu::Backends::PRIMARY, wgpu::Backends::SECONDARY].into_iter().find_map(|backends| {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        // The passes keep their own indirect arguments within the limits, so checking each again is waste.
        descriptor.flags = wgpu::InstanceFlags::empty();
        descriptor = descriptor.with_env();
        descriptor.backends &= backends;
        best_adapter(&wgpu::Instance::new(descriptor), software_too)
    });
    let adapter = adapter.ok_or_else(|| {
        Error::Unsupported("no adapter with compute shaders was found; on Linux without a GPU, install Mesa's Vulkan driver (mesa-vulkan-drivers)".into())
    })?;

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
    pollster::block_on(adapter.request_device(&descriptor))
        .map_err(|error| Error::Device(message!("{error}").caused_by(error)))
}

fn best_adapter(instance: &wgpu::Instance, software_too: bool) -> Option<wgpu::Adapter> {
    use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu};
    let name = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
    let low_power = wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower);
    let suits = |adapter: &wgpu::Adapter| {
        let info = adapter.get_info();
        let computes =
            adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS);
        computes && info.name.to_lowercase().contains(&name) && (software_too || info.device_type != Cpu)
    };
    let rank = |adapter: &wgpu::Adapter| match adapter.get_info().device_type {
        DiscreteGpu => u8::from(low_power),
        IntegratedGpu => u8::from(!low_power),
        Cpu => 3,
        _ => 2,
    };
    pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()))
        .into_iter()
        .filter(suits)
        .min_by_key(rank)
}
