//! The window: its layout, and the order of a frame.

mod canvas;
mod controls;
mod dialog;
mod files;
mod folder;
mod job;
mod overlay;
mod subject;

use std::path::Path;
use std::sync::Arc;

use eframe::egui::{self, Key, PointerButton, Ui};
use eframe::egui_wgpu::{WgpuSetup, WgpuSetupCreateNew};
use hyperslice::glam::{DVec2, Vec2};
use hyperslice::io::SceneFile;
use hyperslice::{Error, Gesture, Result, wgpu};

use self::canvas::Canvas;
use self::files::Files;
use self::overlay::Notice;
use self::subject::Subject;
use crate::console::spell;

const PANEL_WIDTH: f32 = 284.0;
const STATUS_HEIGHT: f32 = 26.0;
/// Of the picture, unless the input gives one.
const SIZE: Vec2 = Vec2::new(916.0, 774.0);

/// Bad input is refused before any window opens.
pub fn run(input: &Path, file: &SceneFile) -> Result<()> {
    let subject = Subject::load(input, file.clone())?;
    let size = file.settings.picture.size.map_or(SIZE, |size| size.as_vec2());
    let mut options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_title(subject.title.clone())
            .with_inner_size([size.x + PANEL_WIDTH, size.y + STATUS_HEIGHT]),
        ..Default::default()
    };
    let mut setup = WgpuSetupCreateNew {
        device_descriptor: Arc::new(device_for),
        ..WgpuSetupCreateNew::without_display_handle()
    };
    // The passes keep their indirect arguments within the limits, and checking each again takes a dispatch.
    setup.instance_descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    options.wgpu_options.wgpu_setup = WgpuSetup::CreateNew(setup);
    let create = |context: &eframe::CreationContext| {
        context.egui_ctx.set_theme(egui::Theme::Dark);
        let canvas = Canvas::new(context.wgpu_render_state.clone().ok_or("eframe has no wgpu device")?)?;
        Ok(Box::new(Window { files: Files::new(input), subject, canvas, annotation: Default::default() })
            as _)
    };
    eframe::run_native("hyperslice", options, Box::new(create))
        .map_err(|error| Error::Unsupported(format!("no window could be opened: {error}").into()))
}

/// On OpenGL, eframe by itself would ask for a device without compute shaders.
fn device_for(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    let offered = adapter.limits();
    let required_limits = wgpu::Limits::default().or_worse_values_from(&offered).using_resolution(offered);
    wgpu::DeviceDescriptor { label: Some("viewer"), required_limits, ..Default::default() }
}

struct Window {
    subject: Subject,
    canvas: Canvas,
    annotation: overlay::AnnotationLayer,
    files: Files,
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if let Some(subject) = self.files.opened(ui) {
            ui.send_viewport_cmd(egui::ViewportCommand::Title(subject.title.clone()));
            self.subject = subject;
            self.canvas.forget();
        }
        if ui.memory(|memory| memory.focused().is_none()) && ui.input(|input| input.key_pressed(Key::Space)) {
            self.subject.explorer.playing ^= true;
        }
        egui::Panel::left("controls").resizable(false).exact_size(PANEL_WIDTH).show(ui, |ui| {
            ui.add_space(6.0);
            self.files.show(ui, &self.subject, &self.canvas.gpu);
            ui.separator();
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| controls::show(ui, &mut self.subject));
        });
        match self.subject.update(ui, &self.canvas.gpu) {
            Ok(true) => self.canvas.forget(),
            Ok(false) => {}
            Err(error) => self.files.outcome = Some(error.into()),
        }
        egui::Panel::bottom("status").resizable(false).exact_size(STATUS_HEIGHT).show(ui, |ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.label(self.canvas.timing());
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    ui.add(egui::Label::new(&self.subject.facts.counts).truncate());
                });
            });
        });
        egui::CentralPanel::no_frame().show(ui, |ui| self.picture(ui));
    }
}

impl Window {
    fn picture(&mut self, ui: &mut Ui) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), egui::Sense::drag());
        let pointer = response.hover_pos().filter(|_| !response.dragged());
        let in_pixels = |points: egui::Vec2| Vec2::new(points.x, points.y) * ui.pixels_per_point();
        let size = in_pixels(rect.size()).round().max(Vec2::ONE).as_uvec2();

        let drawn = self.navigate(ui, &response).and_then(|()| {
            if self.subject.explorer.advance(ui.input(|input| input.time))? {
                ui.request_repaint();
            }
            let explorer = &mut self.subject.explorer;
            explorer.shot.resize(size);
            let size = explorer.shot.spec.size;
            let pointer_px = pointer.map(|pointer| in_pixels(pointer - rect.min));
            self.canvas.draw(explorer, size, pointer_px.filter(|pointer| pointer.cmplt(size.as_vec2()).all()))
        });
        let warnings =
            self.subject.explorer.shot.warnings.iter().map(|it| Notice::Warning(spell(&it.message)));
        let mut notices: Vec<_> =
            warnings.chain(self.subject.news().map(Notice::News)).chain(self.files.notices(ui)).collect();
        match drawn {
            Ok((texture, probe)) => {
                let shot = &self.subject.explorer.shot;
                let part = shot.spec.size.as_vec2() / ui.pixels_per_point();
                let part = egui::Rect::from_min_size(rect.min, egui::vec2(part.x, part.y));
                texture
                    .into_iter()
                    .for_each(|texture| egui::Image::new((texture, part.size())).paint_at(ui, part));
                let annotation = shot.annotation_with(&shot.frame, self.canvas.count_scale.as_ref());
                self.annotation.paint(ui, rect, annotation);
                if let Some((pointer, probe)) = pointer.zip(probe) {
                    overlay::reading(ui, rect, pointer, &probe, &self.subject.explorer.shot);
                }
            }
            Err(error) => notices.push(Notice::from(error)),
        }
        overlay::notices(ui, rect, &notices);
    }

    fn navigate(&mut self, ui: &Ui, picture: &egui::Response) -> Result<()> {
        let drag = DVec2::new(picture.drag_delta().x.into(), picture.drag_delta().y.into());
        let modifiers = ui.input(|input| input.modifiers);
        let explorer = &mut self.subject.explorer;
        if picture.hovered() {
            explorer.follow(Gesture::Zoom(ui.input(|input| input.zoom_delta()).into()))?;
            explorer.follow(Gesture::Scroll(ui.input(|input| input.smooth_scroll_delta.y).into()))?;
        }
        if drag == DVec2::ZERO {
            return Ok(());
        }
        explorer.follow(if picture.dragged_by(PointerButton::Secondary) || modifiers.shift {
            Gesture::Turn(drag)
        } else if picture.dragged_by(PointerButton::Middle) || modifiers.command {
            Gesture::Pan(drag, picture.rect.height().into())
        } else {
            Gesture::Orbit(drag)
        })
    }
}
