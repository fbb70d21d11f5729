//! What a device can copy, and what each pass must move at the least.

use hyperslice::Shot;
use hyperslice::{Error, Result, wgpu};

use super::clock::{median, time_ms};

/// Bytes read plus bytes written in a second, by copies between two buffers too large for any cache.
pub fn copy_rate(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<f64> {
    let software = device.adapter_info().device_type == wgpu::DeviceType::Cpu;
    let (size, copies) = (device.limits().max_buffer_size.min(256 << 20), if software { 1 } else { 32 });
    let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
    let buffers = ["copy a", "copy b"].map(|label| {
        device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    });
    let copy = || {
        let mut encoder = device.create_command_encoder(&Default::default());
        (0..copies).for_each(|turn| {
            encoder.copy_buffer_to_buffer(&buffers[turn % 2], 0, &buffers[1 - turn % 2], 0, size)
        });
        queue.submit([encoder.finish()]);
        device
            .poll(wgpu::PollType::wait_indefinitely())
            .map_err(|error| Error::Device(error.to_string().into()))
    };
    let ms = median((0..5).map(|_| time_ms(copy)).collect::<Result<_>>()?);
    Ok(2.0 * size as f64 * copies as f64 / (ms / 1e3))
}

/// The counts from which a pass's unavoidable memory traffic follows.
#[derive(Default)]
pub struct Traffic {
    instances: f64,
    /// Of the wireframe.
    vertices: f64,
    edges: f64,
    /// What the hyperplane is tested against, what comes of it, and the corners of each.
    sliced: f64,
    emitted: f64,
    corners: f64,
    pixels: f64,
}

impl Traffic {
    pub fn of(shot: &Shot, emitted: u64) -> Result<Self> {
        let mut traffic = Self { pixels: shot.spec.size.as_dvec2().element_product(), ..Self::default() };
        for (_, instance) in shot.scene.instances() {
            let mesh = shot.scene.mesh(instance.mesh)?;
            traffic.instances += 1.0;
            if shot.frame.show.wire() {
                traffic.vertices += mesh.vertices().len() as f64;
                traffic.edges += mesh.edges().len() as f64;
            }
            if shot.frame.show.slice() {
                traffic.sliced +=
                    (mesh.data().edges.len() + mesh.data().faces.len() + mesh.cell_count()) as f64;
                traffic.corners = traffic.corners.max(if mesh.cell_count() > 0 { 4.0 } else { 2.0 });
            }
        }
        Ok(Self { emitted: (emitted as f64 - traffic.edges).max(0.0), ..traffic })
    }

    /// Each input read once and each output written once. Real traffic is higher.
    pub fn least_bytes(&self, pass: &str) -> f64 {
        let written = 32.0 * self.emitted * (self.corners - 1.0);
        match pass {
            "descend" | "refit" => 32.0 * self.vertices,
            "pose" => 208.0 * self.instances,
            "cull" => (8.0 * self.sliced + 48.0 * self.edges) / 64.0,
            "measure" => 32.0 * self.edges / 4096.0,
            "slice" => (16.0 * self.corners + 8.0) * self.emitted + written,
            "project" => 16.0 * self.vertices + 52.0 * self.edges,
            "project + raster" => 16.0 * self.vertices + 4.0 * self.edges,
            "draw" => written + 48.0 * self.edges,
            _ => 8.0 * self.pixels,
        }
    }
}
