//! A shot as pixels or as SVG.

use glam::Vec2;

use super::Shot;
use super::effects::{Medium, Purpose};
use crate::error::{Result, ensure};
use crate::figure::svg;
use crate::gpu::Probe;
use crate::headless::{Backend, Headless};
use crate::image::Image;
use crate::io::{Captions, write_drawing};
use crate::scene::Frame;
use crate::settings::Task;

impl Shot {
    /// The picture of this moment, with its annotation.
    pub fn picture(&mut self, headless: &mut Headless) -> Result<Image> {
        self.prepare_for(Purpose::still(Task::Render, Medium::Pixels))?;
        let frame = self.still_frame(headless)?;
        self.start_picture(&frame, headless)?()
    }

    /// The same picture as an SVG document, which needs no GPU.
    pub fn svg(&mut self) -> Result<String> {
        self.prepare_for(Purpose::still(Task::Render, Medium::Svg))?;
        let frame = self.still_frame(&mut Headless::new(Backend::Cpu)?)?;
        Ok(String::from_utf8_lossy(&self.draw_svg(&frame)?).into())
    }

    /// What lies at a pixel of the [picture](Self::picture), counted from 0,0 at the top left. Its `w` is
    /// measured as the [hyperplane](Self::hyperplane) is.
    pub fn probe(&mut self, headless: &mut Headless, pixel: Vec2) -> Result<Option<Probe>> {
        let size = self.file.settings.picture.spec().size;
        ensure!(
            pixel.min_element() >= 0.0 && pixel.cmplt(size.as_vec2()).all(),
            Invalid,
            "the probe at {},{} is outside the {}x{} picture",
            pixel.x,
            pixel.y,
            size.x,
            size.y
        );
        if !self.is_framed {
            let is_film = self.file.overrides.animation.frames.is_some();
            self.prepare_for(Purpose { is_film, ..Purpose::still(Task::Render, Medium::Pixels) })?;
        }
        let frame = &self.still_frame(headless)?;
        if pixel.cmpge(self.spec.size.as_vec2()).any() {
            // On a strip of the annotation.
            return Ok(None);
        }
        let found = headless.probe(
            &self.scene,
            frame,
            self.spec.size,
            (pixel + 0.5).min(self.spec.size.as_vec2()),
        )?;
        Ok(found.map(|probe| self.measure(probe)))
    }

    /// A reading of the frame, with its `w` measured as the [hyperplane](Self::hyperplane) is.
    pub fn measure(&self, probe: Probe) -> Probe {
        let camera = &self.hyperplane.camera;
        Probe { w: camera.basis().row(3).dot(probe.point - camera.center()), ..probe }
    }

    /// What this returns waits for the picture, on any thread, while the shot moves on.
    pub(super) fn start_picture(
        &self,
        frame: &Frame,
        headless: &mut Headless,
    ) -> Result<impl FnOnce() -> Result<Image> + use<>> {
        let pending = headless.start_render(&self.scene, frame, self.spec)?;
        let counts = if self.wants_count_bar() { headless.counts()? } else { None };
        let annotation = self.annotation_with(frame, counts.as_ref().map(|counts| &counts.scale));
        Ok(move || pending.wait().map(|picture| annotation.attach(picture)))
    }

    pub(super) fn draw_svg(&mut self, frame: &Frame) -> Result<Vec<u8>> {
        let (drawing, warnings) = svg::draw(&self.scene, frame, self.spec)?;
        self.warn(warnings);
        let (annotation, mut document) = (self.annotation_with(frame, drawing.counts.as_ref()), Vec::new());
        let captions =
            Captions { title: self.file.settings.picture.title.as_deref(), annotation: Some(&annotation) };
        write_drawing(&mut document, &drawing, self.spec, captions).map(|()| document)
    }
}
