//! The GPU path's host: it owns the target, submits, and waits.

use std::task::Poll;

use glam::{UVec2, Vec2};
use wgpu::{TextureFormat, TextureUsages};

use super::pending::PendingImage;
use super::readback::{ON_WEB, Readback, drive, finish};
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
    pub view: View,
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
                drive(&self.device, &self.queue.submit([]))?;
            }
        }
        Ok(())
    }

    /// Submits a frame, and does not wait for it.
    pub fn render(&mut self, scene: &Scene, frame: &Frame, spec: ImageSpec) -> Result<wgpu::SubmissionIndex> {
        if std::mem::replace(&mut self.view.target.size, spec.size) != spec.size {
            self.destroy_picture();
        }
        self.upload(scene, &self.renderer.plan(scene, frame, &self.view.target)?)?;
        let (target, device) = (self.target.take(), self.device.clone());
        let (target, submission) = self.renderer.errors().catch(|| {
            let fits = |target: &wgpu::TextureView| {
                UVec2::new(target.texture().width(), target.texture().height()) == spec.size
            };
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
            let target = target
                .filter(fits)
                .unwrap_or_else(|| texture(&device, "picture", spec.size.into(), FORMAT, usage));
            let mut encoder = self.encoder();
            let mut recorder = Recorder::new(&mut encoder, self.timer.as_mut());
            self.renderer.record_frame(&mut recorder, scene, frame, &mut self.view)?;
            let [r, g, b, a] = spec.background.premultiplied().as_dvec4().to_array();
            self.renderer.render(
                &mut recorder.render("composite", Some((&target, Some(wgpu::Color { r, g, b, a }))), None),
                &self.view,
            )?;
            Ok((target, self.queue.submit([encoder.finish()])))
        })?;
        self.target = Some(target);
        Ok(submission)
    }

    /// The same, and waits.
    pub async fn run_frame(
        &mut self,
        scene: &Scene,
        frame: &Frame,
        spec: ImageSpec,
    ) -> Result<wgpu::SubmissionIndex> {
        let submission = self.render(scene, frame, spec)?;
        self.renderer.settle().await?;
        finish((&self.device, &self.queue), &submission).await.map(|()| submission)
    }

    /// Starts reading the last frame back.
    pub fn read_image(&self, spec: ImageSpec) -> Result<PendingImage> {
        self.read_rows(self.picture()?).map(|(rows, pitch)| PendingImage::from_rows(spec, rows, pitch))
    }

    /// The last frame.
    pub fn picture(&self) -> Result<&wgpu::Texture> {
        Ok(self.target.as_ref().ok_or_else(|| Error::Device("no frame has been drawn".into()))?.texture())
    }

    /// On the web, what is only dropped keeps its GPU memory until the browser collects garbage. This host has
    /// submitted all that it recorded, so it can destroy what is large.
    fn destroy_picture(&mut self) {
        if ON_WEB {
            self.view.destroy_canvas();
            self.target.take().inspect(|target| target.texture().destroy());
        }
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

    pub async fn probe(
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
        let submission = self.run_frame(scene, frame, ImageSpec::new(size.x, size.y)).await?;
        // On a shared device, another thread's poll may have taken the answer and not yet delivered it.
        loop {
            match self.view.poll_probe(scene) {
                Poll::Ready(found) => return Ok(found),
                Poll::Pending => finish((&self.device, &self.queue), &submission).await?,
            }
        }
    }

    /// Runs a plan of geometry alone, and counts its primitives. Their vertices are read back if there is a
    /// place for them. A step that outgrows the append buffer is run again in parts, so it may be of any size.
    pub async fn geometry(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        mut vertices: Option<&mut Vec<SectionVertex>>,
    ) -> Result<u64> {
        self.upload(scene, plan)?;
        let parts_of =
            |&step| self.renderer.parts_of(scene, plan, step).into_iter().map(move |part| (step, part));
        let mut left: Vec<_> = plan.steps.iter().rev().flat_map(parts_of).collect();
        let mut total = 0;
        while let Some((step, part)) = left.pop() {
            let (emitted, count) = self.renderer.errors().catch(|| {
                let mut encoder = self.encoder();
                let recorder = &mut Recorder::new(&mut encoder, self.timer.as_mut());
                let emitted =
                    self.renderer.record_geometry(recorder, scene, plan, (step, part), &mut self.uniforms)?;
                let (counter, offset) = &emitted.count;
                let count = Readback::of_buffer((&self.device, &self.queue), encoder, (counter, *offset), 4);
                Ok((emitted, count))
            })?;
            self.renderer.settle().await?;
            let count: u32 = bytemuck::pod_read_unaligned(&count.await?);
            if let Some(parts) = emitted.retry(count) {
                left.extend(parts.into_iter().map(|part| (step, part)));
                continue;
            }
            total += u64::from(count);
            if let Some(vertices) = vertices.as_deref_mut().filter(|_| count > 0) {
                let bytes = u64::from(count * emitted.corners) * size_of::<SectionVertex>() as u64;
                let readback = self.renderer.errors().catch(|| {
                    Ok(Readback::of_buffer(
                        (&self.device, &self.queue),
                        self.encoder(),
                        (&emitted.vertices, 0),
                        bytes,
                    ))
                })?;
                vertices.extend_from_slice(bytemuck::cast_slice(&readback.await?));
            }
        }
        Ok(total)
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("hyperslice") })
    }
}

impl Drop for GpuHost {
    fn drop(&mut self) {
        self.destroy_picture();
        if ON_WEB {
            self.renderer.destroy_buffers();
        }
    }
}
