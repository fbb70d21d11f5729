//! How a frame looks.

use glam::DVec3;

use super::Coloring;
use crate::error::{Result, ensure};
use crate::math::{Crossing, MAX_COORDINATE};

/// How edges, and the points where they cross the hyperplane, are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EdgeStyle {
    /// Tubes, giving way to lines as the count grows, and to density where lines would be a solid blob.
    #[default]
    Auto,
    /// Round, shaded and antialiased; thicker and brighter toward +w.
    Tubes,
    /// One sample wide, depth-tested, and coloured by depth in W.
    Lines,
    /// Edges add up, and their count at each pixel is mapped to colour.
    Density,
}

choices!(EdgeStyle { Auto: "auto", Tubes: "tubes", Lines: "lines", Density: "density" });

/// How the GPU path draws lines and density.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Raster {
    /// By the number of edges.
    #[default]
    Auto,
    /// With the compute rasteriser.
    Compute,
    /// With indirect draws alone.
    Draw,
}

choices!(Raster { Auto: "auto", Compute: "compute", Draw: "draw" });

/// Faces drawn as translucent sheets, with the wireframe.
#[derive(Clone, Debug, PartialEq)]
pub struct Glass {
    /// Of one sheet, from 0 to 1.
    pub opacity: f32,
    /// Up to [`MAX_FACES`](Self::MAX_FACES) faces, by their number in each mesh. None means all.
    pub faces: Vec<u32>,
}

impl Glass {
    /// The most faces that can be chosen by number.
    pub const MAX_FACES: usize = 64;
}

impl Default for Glass {
    fn default() -> Self {
        Self { opacity: 0.1, faces: Vec::new() }
    }
}

/// A point of light that draws each mesh's edges in as few strokes as there can be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trail {
    /// How many times the light has been over all the edges. Only the fraction matters.
    pub laps: f64,
    /// The length of its fading tail, in edges.
    pub tail: f32,
}

impl Default for Trail {
    fn default() -> Self {
        Self { laps: 0.0, tail: 13.0 }
    }
}

/// How a frame looks. The default suits any mesh. Features that are off cost nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    /// How edges are drawn.
    pub edges: EdgeStyle,
    /// How values are coloured.
    pub coloring: Coloring,
    /// How the GPU path draws lines and density.
    pub raster: Raster,
    /// The base radius of tubes. By default it follows from how crowded the picture is.
    pub radius_px: Option<f32>,
    /// Samples along each side of a pixel, from 1 to 4. By default 2 or 3, and 1 for very many primitives.
    pub supersampling: Option<u32>,
    /// Steady framing: recentres the projection on the 3D origin, and scales it so that its farthest
    /// vertex stays at this radius.
    pub steady_radius: Option<f64>,
    /// Translucent faces. GPU only.
    pub glass: Option<Glass>,
    /// Below 1, a section's surfaces are translucent. GPU only.
    pub section_opacity: f32,
    /// The light trail. GPU only.
    pub trail: Option<Trail>,
    /// World bending: y drops by this times the squared horizontal distance from the 3D camera. It is a
    /// parabolic look, not a metric. A section bends on the GPU only.
    pub bend: f64,
    /// A thick slice: edges and points within this distance of the hyperplane are drawn, fading with it.
    pub thickness: f64,
    /// Which edges show where they meet the hyperplane, as points or in a thick slice.
    pub crossing: Crossing,
    /// Darkens edges and outlines, which are otherwise too pale for a light background.
    /// [`Headless`](crate::Headless) turns this on when its own background is light.
    pub light_background: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            edges: EdgeStyle::Auto,
            coloring: Coloring::default(),
            raster: Raster::Auto,
            radius_px: None,
            supersampling: None,
            steady_radius: None,
            glass: None,
            section_opacity: 1.0,
            trail: None,
            bend: 0.0,
            thickness: 0.0,
            crossing: Crossing::Both,
            light_background: false,
        }
    }
}

impl Style {
    /// How far a [`bend`](Self::bend) moves a point that is this far from the 3D eye. A host can bend its own
    /// geometry to match.
    pub fn bend_offset(bend: f64, from_eye: DVec3) -> DVec3 {
        DVec3::NEG_Y * bend * from_eye.with_y(0.0).length_squared()
    }

    pub(super) fn validate(&self) -> Result<()> {
        let tiny = MAX_COORDINATE.recip();
        let glass = self.glass.as_ref();
        let settings = [
            ("the tube radius", self.radius_px.map(f64::from), 0.01, 1000.0),
            ("supersampling", self.supersampling.map(f64::from), 1.0, 4.0),
            ("the steady radius", self.steady_radius, tiny, MAX_COORDINATE),
            ("the opacity of glass", glass.map(|glass| glass.opacity.into()), 0.0, 1.0),
            (
                "the number of chosen glass faces",
                glass.map(|glass| glass.faces.len() as f64),
                0.0,
                Glass::MAX_FACES as f64,
            ),
            ("the opacity of the section", Some(self.section_opacity.into()), 0.0, 1.0),
            ("the trail's laps", self.trail.map(|trail| trail.laps), -MAX_COORDINATE, MAX_COORDINATE),
            ("the trail's tail", self.trail.map(|trail| trail.tail.into()), 0.01, MAX_COORDINATE),
            ("the bend", Some(self.bend), -MAX_COORDINATE, MAX_COORDINATE),
            ("the thickness", Some(self.thickness), 0.0, MAX_COORDINATE),
        ];
        for (name, value, least, most) in settings {
            if let Some(value) = value {
                ensure!(
                    (least..=most).contains(&value),
                    Invalid,
                    "{name} is {value}; it must be from {least:?} to {most:?}"
                );
            }
        }
        self.coloring.validate()
    }
}
