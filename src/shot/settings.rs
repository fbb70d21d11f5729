//! Every setting, defined once: as a key of a scene file and, with the `cli` feature, as a flag.

use std::ops::Range;
use std::path::PathBuf;

use glam::{DVec2, DVec3, DVec4, UVec2};
use toml::Spanned;

use super::NdimSettings;
use super::value::{Bend, SweepRange};
use crate::animation::Rhythm;
use crate::math::{Euler4, Plane, Projection};
use crate::mesh::Color;
use crate::scene::{EdgeStyle, Material, Raster, Show};

/// Declares a table of a scene file, with the heading of its flags in the help. Each field has the name
/// that its value has there. Fields after a semicolon have no flag.
macro_rules! settings {
    (
        $(#[doc = $about:literal])+
        $table:ident under $heading:literal {
            $($(#[doc = $help:literal])+ $field:ident $value_name:literal: $kind:ty,)+
            $(; $($(#[$meta:meta])* $key:ident: $key_kind:ty,)+)?
        }
    ) => {
        $(#[doc = $about])+
        #[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table of settings")]
        #[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = $heading))]
        pub struct $table {
            $(
                $(#[doc = $help])+
                #[serde(deserialize_with = "super::value::deserialize")]
                #[cfg_attr(feature = "cli", arg(
                    long,
                    value_name = $value_name,
                    value_parser = <$kind as super::Setting>::parse,
                    allow_hyphen_values = !<$kind as super::Setting>::IS_SWITCH,
                    require_equals = <$kind as super::Setting>::IS_SWITCH,
                    num_args = usize::from(!<$kind as super::Setting>::IS_SWITCH)..=1,
                    default_missing_value = "true",
                ))]
                pub $field: Option<$kind>,
            )+
            $($(
                $(#[$meta])*
                #[cfg_attr(feature = "cli", arg(skip))]
                pub(super) $key: Option<$key_kind>,
            )+)?
        }

        impl $table {
            /// Takes every setting that `flags` has.
            pub(super) fn take_from(&mut self, flags: &Self) {
                $(if flags.$field.is_some() {
                    self.$field.clone_from(&flags.$field);
                })+
            }
        }
    };
}
pub(super) use settings;

/// Settings that take the place of a scene file's own. Any may be left out.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Settings {
    /// For every mesh.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub mesh: MeshSettings,
    /// For every mesh of more than four dimensions.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub ndim: NdimSettings,
    /// For every instance. `scale` and `translate` act on the whole scene, after each instance's own.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub instance: InstanceSettings,
    /// The 4D camera and the hyperplane.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub camera4: Camera4Settings,
    /// The 3D camera.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub camera3: Camera3Settings,
    /// What is drawn, and how.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub picture: PictureSettings,
    /// Time.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub animation: AnimationSettings,
}

settings! {
    /// A `[mesh.NAME]` table: how to read a mesh.
    MeshSettings under "Reading" {
        /// A table with two vertex indices a row.
        edges "FILE": PathBuf,
        /// A table with four vertex indices a row.
        tets "FILE": PathBuf,
        /// A table with five vertex indices a row, and perhaps an attribute.
        pentatopes "FILE": PathBuf,
        /// A number for each vertex, to colour by: a column's name or number, FILE, or FILE:COLUMN.
        values "SOURCE": PathBuf,
        /// The table's columns that hold the coordinates, by name or by number from 1.
        columns "X,Y,Z,W": Box<[String]>,
        /// The tables of indices call the first vertex 1.
        one_based "BOOL": bool,
        /// Stretch each axis so that the vertices span -1 to 1.
        rescale "BOOL": bool,
        /// Sweep a 3D mesh from w = -DEPTH/2 to +DEPTH/2.
        extrude "DEPTH": f64,
        /// Take the convex hull of the vertices.
        hull "BOOL": bool,
        ;
        /// A shape, or a file.
        input: PathBuf,
        ndim: NdimSettings,
    }
}

settings! {
    /// An `[[instance]]` table: one appearance of a mesh.
    InstanceSettings under "Pose" {
        /// Degrees in the planes xy, yz, xz, xw, yw and zw, such as xw=20,yw=-35.
        rotate "ANGLES": Euler4,
        /// Degrees a second that add to those angles, such as xw=10.
        spin "ANGLES": Euler4,
        /// The order in which the turns act (default: zw,yw,xw,xz,yz,xy).
        order "PLANES": Box<[Plane]>,
        /// Along the world's axes, after the turns; one number scales all four.
        scale "X,Y,Z,W": Box<[f64]>,
        /// After scaling.
        translate "X,Y,Z,W": DVec4,
        /// One colour, such as '#ff8800', in place of the mesh's own.
        color "COLOR": Color,
        ;
        /// The name of a `[mesh.NAME]` table.
        mesh: Spanned<String>,
        #[serde(deserialize_with = "super::value::deserialize")]
        show: Show,
        visible: bool,
        #[serde(deserialize_with = "super::value::deserialize")]
        material: Material,
    }
}

settings! {
    /// The `[camera4]` table.
    Camera4Settings under "4D camera" {
        /// The hyperplane's w, measured from the centre toward the eye (default: 0).
        at "W": f64,
        /// Where the camera is (default: along +W, outside the scene).
        eye "X,Y,Z,W": DVec4,
        /// The origin of view coordinates (default: 0,0,0,0).
        center "X,Y,Z,W": DVec4,
        /// The view's y (default: 0,1,0,0).
        up "X,Y,Z,W": DVec4,
        /// The view's z (default: 0,0,1,0).
        over "X,Y,Z,W": DVec4,
        /// parallel, perspective (the default) or stereographic.
        projection "KIND": Projection,
    }
}

settings! {
    /// The `[camera3]` table.
    Camera3Settings under "3D camera" {
        /// Degrees from +Z toward +X, and upward (default: 24,18).
        orbit "YAW,PITCH": DVec2,
        /// Magnify the framed picture.
        zoom "FACTOR": f64,
        /// The angle from the picture's bottom to its top (default: 30).
        fov "DEGREES": f64,
        /// The projected point in the middle of the picture (default: the scene's middle).
        target "X,Y,Z": DVec3,
        /// From the target (default: so that the scene fills the picture).
        distance "LENGTH": f64,
    }
}

settings! {
    /// The `[picture]` table.
    PictureSettings under "Picture" {
        /// wire, slice or wire,slice (default: slice with --at, --sweep or --thickness, else wire).
        show "PARTS": Show,
        /// In pixels (default: 1920x1080).
        size "WxH": UVec2,
        /// '#rrggbb', '#rrggbbaa', black, white or transparent.
        background "COLOR": Color,
        /// How edges are drawn: auto (the default), tubes, lines or density.
        style "KIND": EdgeStyle,
        /// How the GPU path draws thin edges: auto (the default), compute or draw.
        raster "ROUTE": Raster,
        /// Of tubes and points (default: by how crowded the picture is).
        radius "PIXELS": f32,
        /// Samples along each side of a pixel, 1 to 4.
        supersampling "N": u32,
        /// A thick slice: draw edges and points within this distance of the hyperplane.
        thickness "DISTANCE": f64,
        /// Below 1, the section is translucent.
        section_opacity "OPACITY": f32,
        /// Draw faces as translucent sheets, such as 0.1.
        glass "OPACITY": f32,
        /// Only these faces are glass, by their numbers from 0.
        glass_faces "N,N,...": Box<[u32]>,
        /// A point of light goes over all the edges in this time.
        trail "SECONDS": f64,
        /// The length of that light's tail (default: 13).
        tail "EDGES": f32,
        /// Steady framing: hold the projection's farthest vertex at this radius.
        steady "RADIUS": f64,
        /// World bending: euclidean (0), elliptic (0.01), hyperbolic (-0.01) or a number.
        bend "K": Bend,
        /// Multiplies the bend.
        bend_multiplier "FACTOR": f64,
        /// Draw a colour bar where values are shown (default: true).
        color_bar "BOOL": bool,
        /// The title of an SVG.
        title "TEXT": String,
    }
}

settings! {
    /// The `[animation]` table.
    AnimationSettings under "Time" {
        /// The moment shown, or that of frame 0 (default: 0).
        time "SECONDS": f64,
        /// Frames A to B-1 of a film (default: one loop, or one sweep, or 8 seconds).
        frames "A..B": Range<u32>,
        /// Frames a second (default: 30).
        fps "N": f64,
        /// Move the hyperplane there and back; `all` goes through the whole scene.
        sweep "FROM,TO": SweepRange,
        /// The time for both ways (default: 8).
        sweep_period "SECONDS": f64,
        /// Round every speed so that the motion repeats after this time.
        r#loop "SECONDS": f64,
        /// Warp the clock: a period, then an amplitude and a shift for each harmonic, in seconds.
        rhythm "P,A,S,...": Rhythm,
        /// Ease from this bend at time 0 to that of --bend.
        bend_from "K": Bend,
    }
}
