//! The GPU path's host: it owns the target, submits, and waits.

use std::task::Poll;
use std::time::Duration;

use glam::{UVec2, Vec2};
use wgpu::{TextureFormat, TextureUsages};

use super::image::{ImageSpec, PendingImage};
use super::readback::{Readback, wait};
use crate::error::{Error, Result, ensure};
use crate::gpu::{Probe, Recorder, Renderer, Target, Timer, Tracer, Uniforms, View, catching, texture};
use crate::plan::{Plan, SectionVertex};
use crate::scene::{Frame, Scene};

const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// Staging memory is freed only after a submission, so large meshes go up in steps of this many bytes.
const UPLOAD_STEP: u64 = 16 << 20;

pub(super) struct GpuHost {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub renderer: Renderer,
    pub tracer: Option<Tracer>,
    view: View,
    target: Option<wgpu::TextureView>,
    /// For geometry alone.
    uniforms: Uniforms,
    timer: Option<Timer>,
}

impl GpuHost {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let renderer = Renderer::new(device, queue)?;
        let (view, uniforms) =
            (renderer.create_view(Target::new(UVec2::ONE, FORMAT)), renderer.create_uniforms());
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            renderer,
            tracer: None,
            view,
            target: None,
            uniforms,
            timer: None,
        })
    }

    pub fn upload(&mut self, scene: &Scene, plan: &Plan) -> Result<()> {
        let mut done = false;
        while !done {
            let before = self.renderer.uploaded_bytes();
            done = self.renderer.upload_for(scene, plan, UPLOAD_STEP)?;
            if self.renderer.uploaded_bytes() > before {
                wait(&self.device, Some(self.queue.submit([])))?;
            }
        }
        Ok(())
    }

    /// Submits a frame, and does not wait for it.
    pub fn render(&mut self, scene: &Scene, frame: &Frame, spec: ImageSpec) -> Result<()> {
        self.view.target.size = spec.size;
        self.upload(scene, &self.renderer.plan(scene, frame, &self.view.target)?)?;
        let (target, device) = (self.target.take(), self.device.clone());
        self.target = Some(catching(&device, || {
            let fits = |target: &wgpu::TextureView| {
                UVec2::new(target.texture().width(), target.texture().height()) == spec.size
            };
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
            let target = target
                .filter(fits)
                .unwrap_or_else(|| texture(&device, "picture", spec.size.into(), FORMAT, usage));
            let mut encoder = self.encoder();
            let mut recorder = Recorder { encoder: &mut encoder, timer: self.timer.as_mut() };
            self.renderer.record_frame(&mut recorder, scene, frame, &mut self.view)?;
            let [r, g, b, a] = spec.premultiplied_background().as_dvec4().to_array();
            self.renderer.render(
                &mut recorder.render("composite", Some((&target, Some(wgpu::Color { r, g, b, a }))), None),
                &self.view,
            )?;
            self.queue.submit([encoder.finish()]);
            Ok(target)
        })?);
        Ok(())
    }

    /// Starts reading the last frame back.
    pub fn read_image(&self, spec: ImageSpec) -> Result<PendingImage> {
        let texture =
            self.target.as_ref().ok_or_else(|| Error::Device("no frame has been drawn".into()))?.texture();
        self.read_rows(texture).map(|(rows, pitch)| PendingImage::from_rows(spec, rows, pitch))
    }

    /// Starts reading back a texture of four bytes a pixel. Also gives the bytes from one row to the next.
    pub fn read_rows(&self, texture: &wgpu::Texture) -> Result<(Readback, u32)> {
        let pitch = (4 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
        let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
        };
        let size = u64::from(pitch) * u64::from(texture.height());
        catching(&self.device, || {
            Ok((Readback::submit((&self.device, &self.queue), self.encoder(), size, copy), pitch))
        })
    }

    pub fn probe(
        &mut self,
        scene: &Scene,
        frame: &Frame,
        size: UVec2,
        point_px: Vec2,
    ) -> Result<Option<Probe>> {
        let inside = point_px.cmpge(Vec2::ZERO).all() && point_px.cmple(size.as_vec2()).all();
        ensure!(
            inside,
            Invalid,
            "the probe at {},{} is outside the picture of {}×{}",
            point_px.x,
            point_px.y,
            size.x,
            size.y
        );
        self.view.probe_at(point_px);
        self.render(scene, frame, ImageSpec::new(size.x, size.y))?;
        wait(&self.device, None)?;
        match self.view.poll_probe(scene) {
            Poll::Ready(found) => Ok(found),
            Poll::Pending => {
                Err(Error::Device("the GPU device was lost before the probe could be read".into()))
            }
        }
    }

    /// Reads each batch back before the next overwrites it, so the whole may be of any size.
    pub fn read_geometry(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        vertices: &mut Vec<SectionVertex>,
    ) -> Result<()> {
        let (device, queue) = (self.device.clone(), self.queue.clone());
        let fresh = || device.create_command_encoder(&Default::default());
        let read_batch = |recorder: &mut Recorder, records: &wgpu::Buffer, count_at: (&wgpu::Buffer, u64)| {
            let recorded = std::mem::replace(recorder.encoder, fresh());
            let bytes =
                u64::from(Readback::of_buffer((&device, &queue), recorded, count_at, 4).wait_for_u32()?)
                    * size_of::<SectionVertex>() as u64;
            if bytes > 0 {
                vertices.extend_from_slice(bytemuck::cast_slice(
                    &Readback::of_buffer((&device, &queue), fresh(), (records, 0), bytes).wait()?,
                ));
            }
            Ok(())
        };
        self.geometry(scene, plan, read_batch).map(drop)
    }

    pub fn run_geometry(&mut self, scene: &Scene, plan: &Plan) -> Result<u64> {
        self.geometry(scene, plan, |_, _, _| Ok(()))
    }

    fn geometry(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        after_batch: impl FnMut(&mut Recorder, &wgpu::Buffer, (&wgpu::Buffer, u64)) -> Result<()>,
    ) -> Result<u64> {
        self.upload(scene, plan)?;
        catching(&self.device.clone(), || {
            let mut encoder = self.encoder();
            let recorder = &mut Recorder { encoder: &mut encoder, timer: self.timer.as_mut() };
            let (buffer, offset) =
                self.renderer.record_geometry(recorder, scene, plan, &mut self.uniforms, after_batch)?;
            Readback::of_buffer((&self.device, &self.queue), encoder, (&buffer, offset), 4)
                .wait_for_u32()
                .map(u64::from)
        })
    }

    /// Puts timestamps around every pass from here on, if the device has them.
    pub fn start_timing(&mut self) {
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("passes"),
            ty: wgpu::QueryType::Timestamp,
            count: Timer::QUERIES,
        };
        let timer = || Timer { queries: self.device.create_query_set(&descriptor), labels: Vec::new() };
        self.timer = self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(timer);
    }

    /// The time of each pass since timing started.
    pub fn stop_timing(&mut self) -> Result<Vec<(&'static str, Duration)>> {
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
        let ticks = Readback::of_buffer((&self.device, &self.queue), encoder, (&resolved, 0), size).wait()?;

        let seconds_per_tick = f64::from(self.queue.get_timestamp_period()) * 1e-9;
        let time = |[start, end]: [u64; 2]| {
            Duration::from_secs_f64(end.saturating_sub(start) as f64 * seconds_per_tick)
        };
        Ok(labels.into_iter().zip(bytemuck::pod_collect_to_vec(&ticks).into_iter().map(time)).collect())
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("hyperslice") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::headless::{Headless, Path, request_device};
    use crate::{EdgeStyle, SectionKind, Show, Transform4, shapes};

    /// Wherever the tests run, this is the only one that covers the kernels of the other kind of adapter.
    #[test]
    fn kernels_tuned_for_a_gpu_and_for_software_agree() {
        let (device, queue) = request_device(true).unwrap();
        let mut swapped = GpuHost::new(&device, &queue).unwrap();
        swapped.renderer.swap_tuning();
        let mut paths = [
            Headless::with_device(&device, &queue).unwrap(),
            Headless { path: Path::Gpu(Box::new(swapped)), may_switch: false },
        ];

        let pose = Transform4::from_rotation("xy=10,xw=20,yw=35,zw=28".parse().unwrap());
        for name in ["lattice:11", "hopf:50,700", "120-cell", "hypersphere:9"] {
            let scene = Scene::single(shapes::parse(name).unwrap().unwrap(), pose).unwrap().0;
            let mut frame = Frame { at: 0.05, show: Show::Wire, ..Frame::default() };
            for kind in [SectionKind::Points, SectionKind::Segments, SectionKind::Triangles] {
                let [usual, other] = paths
                    .each_mut()
                    .map(|path| path.slice(&scene, &frame.hyperplane(), kind).unwrap().to_mesh3());
                assert!(
                    usual == other && (kind != SectionKind::Points || !usual.vertices.is_empty()),
                    "{name}: {kind:?}"
                );
            }
            (frame.style.steady_radius, frame.style.raster) = (Some(1.0), crate::Raster::Compute);
            for edges in [EdgeStyle::Lines, EdgeStyle::Density] {
                frame.style.edges = edges;
                let [usual, other] = paths
                    .each_mut()
                    .map(|path| path.render(&scene, &frame, ImageSpec::new(200, 150)).unwrap());
                let differing = usual.pixels.iter().zip(&other.pixels).filter(|(a, b)| a != b).count();
                assert!(
                    differing < 30 && usual.pixels.iter().any(|&pixel| pixel != ImageSpec::BACKGROUND),
                    "{name}: {edges:?}"
                );
            }
        }
    }
}
