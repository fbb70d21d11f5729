//! A 4D picture in an egui panel, drawn straight into egui's own pass.
//!
//! `cargo run --release --features viewer --example egui_panel`

use eframe::egui::{self, PaintCallbackInfo};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, ScreenDescriptor};
use hyperslice::glam::UVec2;
use hyperslice::{Euler4, Frame, InstanceId, Renderer, Scene, Show, Target, Transform4, View, shapes, wgpu};

/// What lasts from frame to frame. egui keeps it, and hands it to each callback.
struct Engine {
    renderer: Renderer,
    view: View,
    scene: Scene,
    tesseract: InstanceId,
}

/// What the controls set, which is also each frame's callback.
#[derive(Clone, Copy, Default)]
struct Panel {
    rotation: Euler4,
    at: f64,
    size: UVec2,
}

impl Panel {
    fn record(&self, encoder: &mut wgpu::CommandEncoder, engine: &mut Engine) -> hyperslice::Result<()> {
        engine.scene.set_transform(engine.tesseract, Transform4::from_rotation(self.rotation))?;
        engine.view.target.size = self.size;
        let frame = Frame { show: Show::Both, at: self.at, ..Frame::default() };
        engine.renderer.prepare(encoder, &engine.scene, &frame, &mut engine.view)
    }
}

impl CallbackTrait for Panel {
    fn prepare(
        &self,
        _: &wgpu::Device,
        _: &wgpu::Queue,
        _: &ScreenDescriptor,
        encoder: &mut wgpu::CommandEncoder,
        resources: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        if let Some(Err(error)) = resources.get_mut().map(|engine| self.record(encoder, engine)) {
            eprintln!("{error}");
        }
        Vec::new()
    }

    /// egui has set the viewport to the panel.
    fn paint(
        &self,
        _: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &CallbackResources,
    ) {
        if let Some(Err(error)) =
            resources.get().map(|engine: &Engine| engine.renderer.render(pass, &engine.view))
        {
            eprintln!("{error}");
        }
    }
}

impl eframe::App for Panel {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        egui::CentralPanel::default_margins().show(ui, |ui| {
            ui.add(egui::Slider::new(&mut self.rotation.xw, -180.0..=180.0).text("XW"));
            ui.add(egui::Slider::new(&mut self.rotation.yw, -180.0..=180.0).text("YW"));
            ui.add(egui::Slider::new(&mut self.at, -1.0..=1.0).text("hyperplane"));
            let (_, rect) = ui.allocate_space(ui.available_size());
            let size = (rect.size() * ui.pixels_per_point()).round();
            self.size = UVec2::new(size.x as u32, size.y as u32).max(UVec2::ONE);
            ui.painter().add(Callback::new_paint_callback(rect, *self));
        });
    }
}

fn main() -> eframe::Result {
    let create = |context: &eframe::CreationContext| {
        let gpu = context.wgpu_render_state.as_ref().ok_or("eframe has no wgpu device")?;
        let renderer = Renderer::new(&gpu.device, &gpu.queue)?;
        let view = renderer.create_view(Target::new(UVec2::ONE, gpu.target_format));
        let (scene, tesseract) = Scene::single(shapes::tesseract(), Transform4::IDENTITY)?;
        gpu.renderer.write().callback_resources.insert(Engine { renderer, view, scene, tesseract });
        Ok(Box::new(Panel { rotation: "xw=20,yw=-35".parse()?, ..Panel::default() }) as _)
    };
    eframe::run_native("hyperslice in egui", Default::default(), Box::new(create))
}
