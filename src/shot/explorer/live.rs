//! An explorer for a host whose settings change while it is shown, as the attributes of an element do.

use glam::Vec2;

use super::Explorer;
use super::gesture::Gesture;
use crate::error::Result;
use crate::figure::Annotation;
use crate::gpu::Probe;
use crate::headless::{Drawn, Headless};
use crate::math::Camera3;
use crate::scene::Frame;
use crate::settings::{Camera3Settings, Settings, Table, Task};
use crate::shot::effects::{Medium, Purpose};
use crate::shot::{Orbit, Shot};

/// Shows a shot as [`Shot::picture`] would, until the user moves the camera. A shot of other settings can then
/// [take its place](Self::replace), and keeps what the user has done. No call blocks, so it works on the web.
#[derive(Debug)]
pub struct Live {
    /// Its `playing` is the host's to set.
    pub explorer: Explorer,
    /// The 3D camera that framing chose, until the user takes it over. An orbit cannot stand for every one.
    framed: Option<Camera3>,
    /// What the shot was framed without, for want of an adapter.
    straightened: Vec<&'static str>,
}

/// One picture of a [`Live`].
#[derive(Debug)]
pub struct LiveFrame {
    /// The scene, which goes in the top left corner.
    pub drawn: Drawn,
    /// To [lay over](Annotation::overlay) the whole, unless there is none or the picture has it already.
    pub annotation: Option<Annotation>,
    /// The effects that the picture lacks, because the CPU path drew it.
    pub left_out: Vec<&'static str>,
    /// Whether the next picture will differ though nobody does anything.
    pub is_changing: bool,
}

impl Live {
    /// The passes may be needed, to frame a section.
    pub async fn new(mut shot: Shot, headless: &mut Headless) -> Result<Self> {
        let straightened = shot.prepare_for_path(headless)?;
        let framed = shot.still_frame_async(headless).await?.camera3;
        let mut explorer = Explorer::new(shot)?;
        if let Camera3::LookAt { .. } = framed {
            explorer.orbit = Orbit::of(framed, explorer.bend.to);
        }
        Ok(Self { explorer, framed: Some(framed), straightened })
    }

    /// Shows another shot. The user's turn, camera and moment stay, unless the settings for them have changed.
    pub async fn replace(&mut self, mut shot: Shot, headless: &mut Headless) -> Result<()> {
        let old = &self.explorer;
        let settings = shot.file.settings.clone();
        let is_changed = |key: &str| old.opened.get(key) != settings.get(key);
        // A place in the old units means nothing in the new.
        let is_placed =
            self.framed.is_none() && !is_changed("rescale") && !camera3_keys().any(|key| is_changed(&key));

        let Self { mut explorer, framed, straightened } = match is_placed {
            true => Self {
                straightened: shot.prepare_for_path(headless)?,
                explorer: Explorer { orbit: old.orbit, ..Explorer::new(shot)? },
                framed: None,
            },
            false => Self::new(shot, headless).await?,
        };
        let own_turn = explorer.turn;
        explorer.resume(old, is_changed);
        let is_turned = explorer.turn != own_turn;
        *self = Self { explorer, framed, straightened };
        if is_turned {
            self.take_over();
        }
        Ok(())
    }

    /// From now on the 3D camera is the user's.
    pub fn follow(&mut self, gesture: Gesture) -> Result<()> {
        self.take_over();
        self.explorer.follow(gesture)
    }

    /// Frames the scene with room to turn. This too takes the camera over.
    pub fn fit(&mut self) {
        self.take_over();
        self.explorer.fit();
    }

    /// The shot's overrides, with the turn, the moment and any camera of the user's in place of theirs.
    pub fn settings(&self) -> Settings {
        let (mut settings, now) = (self.explorer.shot.file.overrides.clone(), self.explorer.settings());
        (settings.camera4.turn, settings.animation.time) = (now.camera4.turn, now.animation.time);
        if self.framed.is_none() {
            (settings.camera3, settings.output.unset) = (now.camera3, now.output.unset);
        }
        settings
    }

    /// Draws the picture of a time on the wall's clock. With no adapter it leaves out what needs one.
    pub async fn draw(&mut self, now_s: f64, headless: &mut Headless) -> Result<LiveFrame> {
        if self.explorer.playing && self.explorer.tumbling {
            self.take_over();
        }
        let is_changing = self.explorer.advance(now_s)?;
        let shot = &mut self.explorer.shot;
        shot.frame.camera3 = self.framed.unwrap_or(shot.frame.camera3);
        let mut frame = shot.frame.clone();
        let mut left_out = self.straightened.clone();
        if headless.adapter().is_none() {
            left_out.extend(frame.reduce_to_cpu(&shot.scene));
        }
        // The grid of a box goes behind the geometry, where no overlay reaches.
        let drawn = match shot.section_box(&frame).is_some() {
            true => Drawn::Image(headless.render_async(&shot.scene, &frame, shot.spec).await?),
            false => headless.draw_async(&shot.scene, &frame, shot.spec).await?,
        };
        let counts = if shot.wants_count_bar() { headless.counts_async().await? } else { None };
        let annotation = shot.annotation_with(&frame, counts.as_ref().map(|counts| &counts.scale));
        let (drawn, annotation) = match drawn {
            Drawn::Image(image) => (Drawn::Image(annotation.attach(image)), None),
            texture => (texture, (!annotation.is_empty()).then_some(annotation)),
        };
        Ok(LiveFrame { drawn, annotation, left_out, is_changing })
    }

    /// What lies at a point of the latest picture, in pixels from its top left corner.
    pub async fn probe(&self, point_px: Vec2, headless: &mut Headless) -> Result<Option<Probe>> {
        let Shot { scene, frame, spec, .. } = &self.explorer.shot;
        if point_px.min_element() < 0.0 || point_px.cmpgt(spec.size.as_vec2()).any() {
            return Ok(None);
        }
        let found = headless.probe_async(scene, frame, spec.size, point_px).await?;
        Ok(found.map(|probe| self.explorer.shot.measure(probe)))
    }

    /// The latest picture as an SVG document.
    pub fn svg(&mut self) -> Result<Vec<u8>> {
        let shot = &mut self.explorer.shot;
        shot.draw_svg(&shot.frame.clone())
    }

    fn take_over(&mut self) {
        self.framed = None;
        self.explorer.shot.close_up = Default::default();
    }
}

impl Shot {
    /// What the CPU path cannot curve it draws straight, which needs other cameras. Names that.
    fn prepare_for_path(&mut self, headless: &Headless) -> Result<Vec<&'static str>> {
        self.prepare_for(Purpose::still(Task::View, Medium::Pixels))?;
        let mut asked = self.frame.clone();
        asked.style.bend = self.animation.bend.map_or(asked.style.bend, |ease| ease.to);
        let mut reduced = asked.clone();
        let mut left_out = reduced.reduce_to_cpu(&self.scene);
        let curving = |frame: &Frame| (frame.camera4.projection(), frame.style.bend);
        if headless.adapter().is_some() || curving(&reduced) == curving(&asked) {
            return Ok(Vec::new());
        }
        self.hyperplane.camera = self.hyperplane.camera.with_projection(reduced.camera4.projection());
        (self.frame.style.bend, self.animation.bend) = (reduced.style.bend, None);
        (self.frame.camera3, self.is_framed) = (self.aim, false);
        self.frame_once()?;
        let still_in = self.frame.clone().reduce_to_cpu(&self.scene);
        left_out.retain(|name| !still_in.contains(name));
        Ok(left_out)
    }
}

pub(super) fn camera3_keys() -> impl Iterator<Item = String> {
    Camera3Settings::default().declarations().into_iter().map(|setting| setting.key)
}
