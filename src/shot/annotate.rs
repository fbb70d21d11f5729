//! What a shot's pictures say besides their geometry.

use glam::{DVec2, DVec3, DVec4};

use super::Shot;
use super::variables::sole_axis;
use crate::figure::Annotation;
use crate::figure::annotation::{Arrow, Guide, Layout};
use crate::math::{Camera3, Projection};
use crate::message::Key;
use crate::plan::ColorScale;
use crate::scene::Frame;

impl Shot {
    /// The colour bar or legend, the axes and the caption of a frame of this shot, at the size that it was
    /// last [given](Self::resize). It is cheap enough to ask for in every frame of a live view.
    pub fn annotation(&self, frame: &Frame) -> Annotation {
        self.annotation_with(frame, None)
    }

    /// The same, with the [scale of the picture's counts](crate::Counts::scale) for a [bar](Self::wants_count_bar) of them.
    pub fn annotation_with(&self, frame: &Frame, counts: Option<&ColorScale>) -> Annotation {
        let layout = self.layout(frame, counts);
        let axes = self.section_box(frame).and_then(|found| found.on_page(frame.camera3, layout.viewport));
        layout.annotate(axes.as_ref())
    }

    /// The left, right, bottom and top of the latest picture, as matplotlib's `imshow` takes them: in the hyperplane's
    /// coordinates after projection, along the 3D camera's right and up, on the plane through its target. They take
    /// in the strips of the annotation.
    pub fn extent(&self) -> [f64; 4] {
        let camera = self.close_up.camera3.unwrap_or(self.frame.camera3);
        let Ok((clip_from_space, origin)) = camera.about_origin(self.spec.aspect(), false) else {
            return [f64::NAN; 4];
        };
        let (space_from_clip, depth) =
            (clip_from_space.inverse(), clip_from_space.project_point3(DVec3::ZERO).z);
        let at = |x: f64, y: f64| space_from_clip.project_point3(DVec3::new(x, y, depth));
        let (right, up) =
            ((at(1.0, 0.0) - at(-1.0, 0.0)).normalize(), (at(0.0, 1.0) - at(0.0, -1.0)).normalize());
        let origin = origin
            + self
                .hyperplane
                .camera
                .view_from_world()
                .transform_point(self.frame.camera4.center())
                .truncate();
        let far = 2.0 * self.file.settings.picture.spec().size.as_dvec2() / self.spec.size.as_dvec2() - 1.0;
        let [low, high] = [at(-1.0, -far.y), at(far.x, 1.0)].map(|corner| corner + origin);
        [low.dot(right), high.dot(right), low.dot(up), high.dot(up)]
    }

    pub(super) fn layout(&self, frame: &Frame, counts: Option<&ColorScale>) -> Layout {
        let whole = self.file.settings.picture.spec();
        Layout::new(whole, &self.guides(counts), &self.arrows(frame), &self.caption(frame))
    }

    pub(super) fn warn_of_annotation(&mut self, is_svg: bool) {
        let (frame, layout) = (&self.frame, self.layout(&self.frame, None));
        let too_small =
            layout.left_out.iter().map(|part| warning!(LeftOut, "the picture is too small for {part}"));
        let mut warnings: Vec<_> = too_small.collect();
        if self.axes().is_some() && frame.show.slice() && !self.has_box(frame) {
            let (bend, steady) = (Key("bend"), Key("steady"));
            warnings.push(warning!(
                LeftOut,
                "a box cannot follow a section under {bend}, {steady} or stereographic projection, so a rosette stands for it"
            ));
        }
        // Which of the box's names have room depends on a camera that is yet to be fitted.
        let names =
            self.axes().filter(|_| self.has_box(frame)).into_iter().flat_map(|chart| &chart.variables);
        let missing = self.annotation(frame).missing_letters(names.map(|variable| variable.name.as_str()));
        if !is_svg && !missing.is_empty() {
            warnings.push(warning!(
                LeftOut,
                "the built-in font lacks the letters `{missing}`; an SVG keeps them"
            ));
        }
        self.warn(warnings);
    }

    fn guides(&self, counts: Option<&ColorScale>) -> Vec<Guide> {
        let wanted = self.file.settings.picture.color_bar != Some(false);
        let values = self.color_scale().ok().flatten().filter(|_| wanted);
        let mut guides: Vec<_> =
            values.iter().map(|scale| Guide::Values(self.label().into(), scale.clone())).collect();
        if self.wants_count_bar() {
            let label = if values.is_none() && !self.label().is_empty() { self.label() } else { "count" };
            guides.push(Guide::Counts(label.into(), counts.cloned()));
        }
        guides
    }

    /// Where each variable points on the page, at the middle of the scene.
    fn arrows(&self, frame: &Frame) -> Vec<Arrow> {
        if !self.axes().is_some_and(|chart| chart.is_mixed || frame.show.wire() || !self.has_box(frame)) {
            return Vec::new();
        }
        let camera = frame.projector();
        let middle = camera.view_from_world().transform_point(self.scene.summary().sphere().0);
        let recedes = camera.projection() == Projection::Perspective && middle.w < camera.w_limit();
        let shear = if recedes && !self.animation.turns() {
            middle.truncate() / (camera.distance() - middle.w)
        } else {
            DVec3::ZERO
        };
        let [right, up] = page_axes(frame.camera3);
        let on_page = |way: DVec4| {
            let view = camera.basis() * way;
            let way = view.truncate() + shear * view.w;
            DVec2::new(way.dot(right), -way.dot(up))
        };
        let (names, tips): (Vec<_>, Vec<_>) =
            self.directions().into_iter().map(|(name, way)| (name, on_page(way))).unzip();
        // Without scaling, the squares of all variables' parts along any line of the page add up to one.
        let squares: DVec2 = tips.iter().map(|tip| tip * tip).sum();
        // Many variables have short arrows, which are magnified alike.
        let usual = squares.max_element().sqrt() * (2.4 / (tips.len() as f64).sqrt()).min(1.0);
        let unit = tips.iter().map(|tip| tip.length()).fold(usual.max(f64::MIN_POSITIVE), f64::max);
        names.into_iter().zip(tips).map(|(name, tip)| Arrow { name, tip: (tip / unit).as_vec2() }).collect()
    }

    fn caption(&self, frame: &Frame) -> String {
        let time = format!("{:.2}", self.seconds);
        let (name, at) = self.hyperplane_in_own_units();
        if let Some(caption) = &self.file.settings.picture.caption {
            return caption.replace("{at}", &at).replace("{time}", &time);
        }
        let moves = self.animation.turns() || self.animation.lap_s.is_some() || self.animation.bend.is_some();
        let parts =
            [frame.show.slice().then(|| format!("{name} = {at}")), moves.then(|| format!("time {time} s"))];
        let has_axes = self.file.settings.picture.axes == Some(true);
        parts.into_iter().flatten().filter(|_| has_axes).collect::<Vec<_>>().join(", ")
    }

    /// The variable that is constant on the hyperplane and its value there, or else `at` itself.
    fn hyperplane_in_own_units(&self) -> (String, String) {
        let (at, sweep) = (self.hyperplane.at, self.animation.sweep.map(|sweep| sweep.to - sweep.from));
        // `scale` is the change in the value for a unit of `at`, and `span` the scene's extent in those.
        let text = |value: f64, scale: f64, span: f64| match sweep {
            Some(sweep) => with_steady_digits(value, scale * sweep),
            None => shortest(value, scale * span),
        };
        let Some(chart) = &self.chart else { return ("at".into(), text(at, 1.0, 0.0)) };
        let view_from_chart = self.hyperplane.camera.view_from_world() * chart.world_from_chart;
        let normal = view_from_chart.matrix.row(3);
        let span = normal.abs().dot(chart.spans);
        let Some(axis) = sole_axis(&normal.to_array()).filter(|_| !chart.is_mixed) else {
            return ("at".into(), text(at, 1.0, span));
        };
        let variable = &chart.variables[axis];
        let value = variable.value((at - view_from_chart.offset.w) / normal[axis]);
        (variable.name.clone(), text(value, variable.scale / normal[axis], span))
    }
}

/// How a step in space moves a point rightward and upward on the page, up to one factor.
fn page_axes(camera: Camera3) -> [DVec3; 2] {
    let Ok((clip_from_space, _)) = camera.about_origin(1.0, false) else { return [DVec3::X, DVec3::Y] };
    [0, 1].map(|row| clip_from_space.row(row).truncate().normalize_or_zero())
}

/// To about a thousandth of a span, with as many digits in every frame of a film.
fn with_steady_digits(value: f64, span: f64) -> String {
    let step = if span == 0.0 { -3.0 } else { (span.abs().log10() - 2.5).round() };
    let value = (value / 10f64.powf(step)).round() * 10f64.powf(step) + 0.0;
    match step {
        -7.0..7.0 => format!("{value:.*}", (-step).max(0.0) as usize),
        _ => format!("{value:.*e}", (value.abs().log10().floor() - step).clamp(0.0, 15.0) as usize),
    }
}

/// To about a millionth of a span, without the zeros at the end.
fn shortest(value: f64, span: f64) -> String {
    let value = if span == 0.0 { value } else { super::orbit::rounded(value, span.abs()) };
    if value == 0.0 || (1e-5..1e15).contains(&value.abs()) {
        format!("{value}")
    } else {
        format!("{value:e}")
    }
}
