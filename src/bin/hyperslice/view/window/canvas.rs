//! The picture, drawn into a texture that egui shows, and only when it has changed.

use std::sync::{Arc, Mutex, PoisonError};
use std::task::Poll;
use std::time::{Duration, Instant};

use eframe::egui::{Color32, TextureId};
use eframe::egui_wgpu::RenderState;
use hyperslice::glam::{UVec2, Vec2};
use hyperslice::{
    ColorScale, Counts, Error, Explorer, Frame, Headless, Probe, Renderer, Result, Shot, Target, View, wgpu,
};

/// The one that egui takes.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Staging memory is freed only after a submission, so a large mesh goes up in steps of this many bytes.
const UPLOAD_STEP: u64 = 16 << 20;

/// The window's device, and a renderer that any thread can upload to.
#[derive(Clone)]
pub struct Gpu {
    state: RenderState,
    renderer: Arc<Mutex<Renderer>>,
}

impl Gpu {
    /// Clusters and uploads a shot's meshes. Meanwhile the canvas keeps its last picture.
    pub fn upload(&self, shot: &Shot) -> Result<()> {
        self.upload_with(&mut self.renderer.lock().unwrap_or_else(PoisonError::into_inner), shot)
    }

    /// For drawing into memory.
    pub fn headless(&self) -> Result<Headless> {
        Headless::with_device(&self.state.device, &self.state.queue)
    }

    fn upload_with(&self, renderer: &mut Renderer, shot: &Shot) -> Result<()> {
        while !renderer.upload(&shot.scene, &shot.frame, UPLOAD_STEP)? {
            self.finish(None)?;
        }
        Ok(())
    }

    fn finish(&self, commands: Option<wgpu::CommandBuffer>) -> Result<()> {
        self.state.queue.submit(commands);
        let waited = self.state.device.poll(wgpu::PollType::wait_indefinitely());
        waited.map(drop).map_err(|error| Error::Device(error.to_string().into()))
    }
}

pub struct Canvas {
    pub gpu: Gpu,
    view: View,
    texture: Option<(wgpu::TextureView, TextureId)>,
    /// What the texture holds, and what the probe found there.
    drawn: Option<(Request, Option<Probe>)>,
    /// Of the picture's density, if it has a bar.
    pub count_scale: Option<ColorScale>,
    frame_time: Duration,
}

/// All that a picture of one shot depends on.
#[derive(PartialEq)]
struct Request {
    seconds: f64,
    frame: Frame,
    size: UVec2,
    pointer_px: Option<Vec2>,
}

impl Canvas {
    pub fn new(state: RenderState) -> Result<Self> {
        let renderer = Renderer::new(&state.device, &state.queue)?;
        let view = renderer.create_view(Target::new(UVec2::ONE, FORMAT));
        let gpu = Gpu { state, renderer: Arc::new(renderer.into()) };
        Ok(Self { gpu, view, texture: None, drawn: None, count_scale: None, frame_time: Duration::ZERO })
    }

    /// Makes the next picture anew, for another shot.
    pub fn forget(&mut self) {
        self.drawn = None;
    }

    /// The picture, if there is one yet, and what lies under the pointer.
    pub fn draw(
        &mut self,
        explorer: &Explorer,
        size: UVec2,
        pointer_px: Option<Vec2>,
    ) -> Result<(Option<TextureId>, Option<Probe>)> {
        let (scene, frame) = (&explorer.shot.scene, &explorer.shot.frame);
        let request = Request { seconds: explorer.seconds, frame: frame.clone(), size, pointer_px };
        if let (Some((_, id)), Some((drawn, probe))) = (&self.texture, &self.drawn)
            && *drawn == request
        {
            return Ok((Some(*id), *probe));
        }
        let shared = self.gpu.renderer.clone();
        let Ok(mut renderer) = shared.try_lock() else {
            return Ok((self.texture.as_ref().map(|it| it.1), None));
        };
        self.gpu.upload_with(&mut renderer, &explorer.shot)?;

        let start = Instant::now();
        let mut encoder = self.gpu.state.device.create_command_encoder(&Default::default());
        self.view.target.size = size;
        if let Some(pointer_px) = pointer_px {
            self.view.probe_at(pointer_px);
        }
        renderer.prepare(&mut encoder, scene, frame, &mut self.view)?;
        let (texture, id) = self.texture_of(size);
        let [r, g, b, a] = explorer.shot.spec.background.0;
        let [r, g, b, a] =
            Color32::from_rgba_unmultiplied(r, g, b, a).to_normalized_gamma_f32().map(f64::from);
        let load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a });
        let color = wgpu::RenderPassColorAttachment {
            view: &texture,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
        renderer.render(&mut encoder.begin_render_pass(&pass), &self.view)?;
        // A game would not wait here. The viewer does, so that it can say what the frame really took.
        self.gpu.finish(Some(encoder.finish()))?;
        self.frame_time = start.elapsed();

        let read = || Counts::read((&self.gpu.state.device, &self.gpu.state.queue), &renderer, &self.view);
        let counts = if explorer.shot.wants_count_bar() { pollster::block_on(read())? } else { None };
        self.count_scale = counts.map(|counts| counts.scale);

        let probe = if let Poll::Ready(probe) = self.view.poll_probe(scene) { probe } else { None };
        let probe = probe.map(|probe| explorer.shot.measure(probe));
        self.drawn = Some((request, probe));
        Ok((Some(id), probe))
    }

    /// The last frame's size and time, and the adapter.
    pub fn timing(&self) -> String {
        let (size, milliseconds) = (self.view.target.size, 1e3 * self.frame_time.as_secs_f64());
        format!(
            "{}×{} in {milliseconds:.1} ms  ·  {}",
            size.x,
            size.y,
            self.gpu.state.adapter.get_info().name
        )
    }

    fn texture_of(&mut self, size: UVec2) -> (wgpu::TextureView, TextureId) {
        let size = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
        let (device, mut egui) = (&self.gpu.state.device, self.gpu.state.renderer.write());
        if let Some((_, id)) = self.texture.take_if(|(view, _)| view.texture().size() != size) {
            egui.free_texture(&id);
        }
        let create = || {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: Some("viewer"),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: FORMAT,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            let view = texture.create_view(&Default::default());
            let id = egui.register_native_texture(device, &view, wgpu::FilterMode::Nearest);
            (view, id)
        };
        self.texture.get_or_insert_with(create).clone()
    }
}
