//! Work without readback, and the time that each pass of it takes.

use std::time::Duration;

use super::host::GpuHost;
use super::paths::Path;
use super::readback::Readback;
use super::{ARCS, Headless};
use crate::error::{Result, ensure};
use crate::gpu::Timer;
use crate::image::ImageSpec;
use crate::plan::Plan;
use crate::scene::{Frame, Scene};

/// Work without readback, for timing. Each call returns when the device is idle.
impl Headless {
    /// Clusters and uploads what a frame needs, which its first picture would otherwise do.
    pub fn upload(&mut self, scene: &Scene, frame: &Frame) -> Result<()> {
        let plan = Plan::geometry(scene, frame)?;
        self.paths.run_now(frame.needs_gpu_for(scene), async |path| match path {
            Path::Gpu(host) => host.upload(scene, &plan),
            Path::Cpu(cpu) => cpu.upload(scene, &plan),
        })
    }

    /// Runs the passes of a frame that come before any rasterising. Returns the number of primitives
    /// that they emit.
    pub fn run_geometry(&mut self, scene: &Scene, frame: &Frame) -> Result<u64> {
        let plan = Plan::geometry(scene, frame)?;
        self.paths.run_now(frame.needs_gpu_for(scene).or(plan.curved().then_some(ARCS)), async |path| {
            match path {
                Path::Gpu(host) => host.geometry(scene, &plan, None).await,
                Path::Cpu(cpu) => (plan.steps.iter())
                    .map(|step| {
                        let corners = if step.layer.is_cut() { step.layer.rank().corners() - 1 } else { 2 };
                        Ok((cpu.count_vertices(scene, &plan, step)? / corners) as u64)
                    })
                    .sum(),
            }
        })
    }

    /// Draws a whole frame, and leaves it where it is.
    pub fn run_frame(&mut self, scene: &Scene, frame: &Frame, spec: ImageSpec) -> Result<()> {
        let on_gpu = self.paths.run_now(frame.needs_gpu_for(scene), async |path| match path {
            Path::Gpu(host) => host.run_frame(scene, frame, spec).await.map(|_| true),
            Path::Cpu(_) => Ok(false),
        })?;
        if on_gpu { Ok(()) } else { self.start_render(scene, frame, spec).map(drop) }
    }

    /// Runs a whole frame, or with no `spec` its geometry alone, and gives the time in each kind of pass
    /// in order of first appearance. The GPU path uses timestamp queries, and gives nothing without them.
    pub fn time_passes(
        &mut self,
        scene: &Scene,
        frame: &Frame,
        spec: Option<ImageSpec>,
    ) -> Result<Vec<(&'static str, Duration)>> {
        self.upload(scene, frame)?;
        self.paths.run_now(frame.needs_gpu_for(scene), async |path| {
            match path {
                Path::Gpu(host) => host.start_timing(),
                Path::Cpu(cpu) => cpu.stopwatch.start(),
            }
            Ok(())
        })?;
        let worked = match spec {
            Some(spec) => self.run_frame(scene, frame, spec),
            None => self.run_geometry(scene, frame).map(drop),
        };
        let laps = self.paths.run_now(frame.needs_gpu_for(scene), async |path| match path {
            Path::Gpu(host) => host.stop_timing().await,
            Path::Cpu(cpu) => Ok(cpu.stopwatch.stop()),
        });
        let mut totals: Vec<(&'static str, Duration)> = Vec::new();
        for (label, time) in worked.and(laps)? {
            match totals.iter_mut().find(|(known, _)| *known == label) {
                Some((_, total)) => *total += time,
                None => totals.push((label, time)),
            }
        }
        Ok(totals)
    }
}

impl GpuHost {
    /// Puts timestamps around every pass from here on, if the device has them.
    fn start_timing(&mut self) {
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("passes"),
            ty: wgpu::QueryType::Timestamp,
            count: Timer::QUERIES,
        };
        let timer = || Timer { queries: self.device.create_query_set(&descriptor), labels: Vec::new() };
        self.timer = self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(timer);
    }

    /// The time of each pass since timing started.
    async fn stop_timing(&mut self) -> Result<Vec<(&'static str, Duration)>> {
        let Some(Timer { queries, labels }) = self.timer.take().filter(|timer| !timer.labels.is_empty())
        else {
            return Ok(Vec::new());
        };
        let count = 2 * labels.len() as u32;
        ensure!(
            count <= Timer::QUERIES,
            TooLarge,
            "the frame has {} passes, and only {} can be timed",
            labels.len(),
            Timer::QUERIES / 2
        );

        let (size, usage) =
            (8 * u64::from(count), wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
        let resolved = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("timestamps"),
            size,
            usage,
            mapped_at_creation: false,
        });
        let mut encoder = self.encoder();
        encoder.resolve_query_set(&queries, 0..count, &resolved, 0);
        let ticks = Readback::of_buffer((&self.device, &self.queue), encoder, (&resolved, 0), size).await?;

        let seconds_per_tick = f64::from(self.queue.get_timestamp_period()) * 1e-9;
        let time = |[start, end]: [u64; 2]| {
            Duration::from_secs_f64(end.saturating_sub(start) as f64 * seconds_per_tick)
        };
        Ok(labels.into_iter().zip(bytemuck::pod_collect_to_vec(&ticks).into_iter().map(time)).collect())
    }
}
