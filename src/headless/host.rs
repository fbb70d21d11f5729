//! The GPU path's host: it owns the target, submits, and waits.

use std::task::Poll;

use glam::{UVec2, Vec2};
use wgpu::{TextureFormat, TextureUsages};

use super::pending::PendingImage;
use super::readback::{Readback, wait};
use crate::error::{Error, Result, ensure};
use crate::gpu::{Probe, Recorder, Renderer, Target, Timer, Tracer, UniformBuffers, View, texture};
use crate::image::ImageSpec;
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
    uniforms: UniformBuffers,
    pub timer: Option<Timer>,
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
        self.target = Some(self.renderer.errors().catch(|| {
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
            let [r, g, b, a] = spec.background.premultiplied().as_dvec4().to_array();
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
        self.renderer
            .errors()
            .catch(|| Ok((Readback::submit((&self.device, &self.queue), self.encoder(), size, copy), pitch)))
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
        // On a shared device, another thread's poll may have taken the answer and not yet delivered it.
        loop {
            wait(&self.device, None)?;
            match self.view.poll_probe(scene) {
                Poll::Ready(found) => return Ok(found),
                Poll::Pending => std::thread::yield_now(),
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
        self.renderer.errors().catch(|| {
            let mut encoder = self.encoder();
            let recorder = &mut Recorder { encoder: &mut encoder, timer: self.timer.as_mut() };
            let (buffer, offset) =
                self.renderer.record_geometry(recorder, scene, plan, &mut self.uniforms, after_batch)?;
            Readback::of_buffer((&self.device, &self.queue), encoder, (&buffer, offset), 4)
                .wait_for_u32()
                .map(u64::from)
        })
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("hyperslice") })
    }
}
