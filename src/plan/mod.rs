//! The plan of a frame, made once for both paths: its steps, and the numbers that the passes read.

mod choose;
mod density;
mod gpu_only;
mod mapping;
mod palette;
mod records;
mod regions;
mod scale;
pub(crate) mod shading;
mod steps;
mod view;

pub(crate) use choose::ON_LIGHT;
pub(crate) use density::{DENSITY_UNIT, Density};
pub(crate) use mapping::{ColorMapping, Encoding, NO_DATA, NO_VALUE, PAIRS, is_no_data};
pub(crate) use palette::{CLASS_COLORS, PALETTE, ROW_LEN, Ramp, hue_opacity};
pub use records::SectionVertex;
pub(crate) use records::{InstanceRecord, Measured, MeshRecord};
pub(crate) use regions::class_regions;
pub use scale::ColorScale;
pub(crate) use steps::{DrawMode, DrawParams, Step};
pub(crate) use view::{Anchor, ViewUniforms};

use glam::{DVec3, UVec2};

use crate::error::{Result, ensure};
use crate::math::Hyperplane;
use crate::scene::{Frame, Layer, Scene, Show};

/// Samples along each side of a tile of occlusion culling, as in `occlude.wgsl`.
pub(crate) const TILE: u32 = 16;

/// One frame of one scene, ready for the passes.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub view: ViewUniforms,
    pub anchor: Anchor,
    /// Opaque steps come before translucent ones, and surfaces before strokes.
    pub steps: Vec<Step>,
    /// Samples along each side of a pixel.
    pub samples: u32,
    /// The picture's size in samples.
    pub canvas: UVec2,
    /// Whether strokes have colours that W depth does not decide.
    pub colored: bool,
    pub has_values: bool,
    pub encoding: Encoding,
    pub density: Option<Density>,
    /// Of a sphere about the scene.
    pub radius: f64,
}

/// The most samples that a canvas may have, along a side and in all.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CanvasLimits {
    pub side: u32,
    pub samples: u64,
    /// In the accumulation buffer, where density that keeps values has several for each sample.
    pub words: u64,
}

impl CanvasLimits {
    /// Those of the CPU path, whose canvas takes 8 bytes a sample. No GPU's are higher.
    pub const LARGEST: Self = Self { side: 1 << 15, samples: 1 << 28, words: u64::MAX };
}

/// The kinds of primitive in a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionKind {
    /// Where edges cross the hyperplane: one vertex each.
    Points,
    /// Where faces cross it: two vertices each.
    Segments,
    /// Where cells cross it: three vertices each, counter-clockwise from outside.
    Triangles,
}

choices!(SectionKind { Points: "points", Segments: "segments", Triangles: "triangles" });

impl SectionKind {
    /// The vertices of one primitive.
    pub fn corners(self) -> u32 {
        self as u32 + 1
    }
}

impl Plan {
    /// For a picture of `size` pixels. `reversed_z` says how a host's own matrix maps depth.
    pub fn picture(
        scene: &Scene,
        frame: &Frame,
        size: UVec2,
        reversed_z: bool,
        limits: CanvasLimits,
    ) -> Result<Self> {
        frame.validate()?;
        let scale = ColorScale::of(scene, &frame.style)?;
        let mut steps = choose::steps(scene.summary(), frame, size);
        let density = Density::of(scene.summary(), &frame.style, &steps);
        let words = 1 + density.map_or(0, |density| u64::from(density.hue_words));
        let limits = CanvasLimits { samples: limits.samples.min(limits.words / words), ..limits };
        let fits = |samples: &u32| {
            let canvas = size.to_array().map(|side| u64::from(side) * u64::from(*samples));
            canvas[0].max(canvas[1]) <= limits.side.into() && canvas[0] * canvas[1] <= limits.samples
        };
        ensure!(size.min_element() > 0, Invalid, "a picture of {}×{} has no pixels", size.x, size.y);
        ensure!(
            fits(&1),
            TooLarge,
            "a picture of {}×{} is too large, at {:.2} GiB or more; the limit here is {} pixels along a side and {} in all",
            size.x,
            size.y,
            size.as_dvec2().element_product() * 4.0 / f64::from(1 << 30),
            limits.side,
            limits.samples
        );

        let wanted = frame.style.supersampling.unwrap_or_else(|| choose::supersampling(&steps, size));
        let samples = (1..=wanted).rev().find(fits).unwrap_or(1);
        steps.iter_mut().for_each(|step| step.params.magnify(samples as f32));
        let canvas = size * samples;
        let (view, anchor) = ViewUniforms::picture(scene.summary(), frame, canvas, reversed_z)?;
        let mut plan = Self { samples, canvas, density, ..Self::new(scene, view, anchor, steps) };
        scale.into_iter().for_each(|scale| plan.color_by(scene, &scale));
        density.into_iter().for_each(|density| density.color(&mut plan.view.colors, samples));
        Ok(plan)
    }

    /// For a section as geometry, about `origin` in the section's own coordinates, or else about the
    /// middle of the scene.
    pub fn section(
        scene: &Scene,
        hyperplane: &Hyperplane,
        kind: SectionKind,
        origin: Option<DVec3>,
    ) -> Result<Self> {
        let frame =
            Frame { camera4: hyperplane.camera, at: hyperplane.at, show: Show::Slice, ..Frame::default() };
        frame.validate()?;
        let layer = match kind {
            SectionKind::Points => Layer::CutEdges,
            SectionKind::Segments => Layer::Outlines,
            SectionKind::Triangles => Layer::Solids,
        };
        let step = choose::geometry(scene.summary(), &frame, layer);
        let (view, anchor) = ViewUniforms::geometry(scene.summary(), &frame, origin);
        Ok(Self::new(scene, view, anchor, vec![step]))
    }

    /// For the passes of a frame that come before any rasterising.
    pub fn geometry(scene: &Scene, frame: &Frame) -> Result<Self> {
        frame.validate()?;
        let layers = [Layer::Solids, Layer::Outlines, Layer::LoneEdges]
            .into_iter()
            .filter(|_| frame.show.slice())
            .chain(frame.show.wire().then_some(Layer::Wires));
        let steps = layers
            .filter(|&layer| scene.summary().stats(layer).count > 0.0)
            .map(|layer| choose::geometry(scene.summary(), frame, layer));
        let (view, anchor) = ViewUniforms::geometry(scene.summary(), frame, None);
        Ok(Self::new(scene, view, anchor, steps.collect()))
    }

    fn new(scene: &Scene, view: ViewUniforms, anchor: Anchor, steps: Vec<Step>) -> Self {
        let has_values = scene.value_range().is_some();
        let colored = has_values || scene.summary().tinted;
        let encoding = Encoding::plain(scene.summary());
        Self {
            view: view.with(&encoding),
            anchor,
            steps,
            samples: 1,
            canvas: UVec2::ONE,
            colored,
            has_values,
            encoding,
            density: None,
            radius: scene.summary().sphere().1,
        }
    }

    /// Gives the scene's values the colours of a scale.
    pub fn color_by(&mut self, scene: &Scene, scale: &ColorScale) {
        self.encoding = Encoding::of(scene.summary(), scale);
        self.view = self.view.with(&self.encoding);
    }

    /// As in [`Density`].
    pub fn hue_words(&self) -> u32 {
        self.density.map_or(0, |density| density.hue_words)
    }

    /// Makes the passes measure the scene's bounds, for vertices that are only on the GPU. Steady framing
    /// needs none of that, since it moves the scene to a known place.
    pub fn use_gpu_bounds(&mut self) {
        if !self.steady() {
            (self.view.gpu_bounds, self.view.pose_all) = (1, 1);
        }
    }

    pub fn tile_counts(&self) -> UVec2 {
        (self.canvas + (TILE - 1)) / TILE
    }

    /// Whether straight lines curve.
    pub fn curved(&self) -> bool {
        self.view.bend != 0.0 || self.view.stereographic != 0
    }

    pub fn steady(&self) -> bool {
        self.view.steady_radius > 0.0
    }
}
