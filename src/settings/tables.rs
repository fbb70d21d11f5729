//! The tables of settings.

use std::ops::Range;
use std::path::PathBuf;

use glam::{DVec2, DVec3, DVec4, UVec2};

use super::Mobility;
use super::cells::Cells;
use super::declare::settings;
use super::mesh_input::MeshInput;
use super::value::{Bend, Pivot, SweepRange};
use crate::animation::Rhythm;
use crate::contour::{CutPlane, Layout};
use crate::headless::Backend;
use crate::io::{Input, Paths};
use crate::math::ndim::Turn;
use crate::math::{Crossing, Euler4, Plane, Projection};
use crate::mesh::{Color, ColorBy, First};
use crate::scene::{Colormap, EdgeStyle, Material, Raster, Show};

settings! {
    /// How a result is made and written.
    OutputSettings under "Output" {
        /// auto (the default: a hardware GPU, else the fastest path that can draw what is asked), gpu or cpu.
        backend "PATH": Backend [Camera, Passes],
        /// Write what the backend's passes emit, in place of the exact section.
        raw "BOOL": bool [Geometry],
        /// The format, as an extension, in place of the one that the output's name has (default for a
        /// stream: png for a picture, obj for a section).
        format "EXTENSION": String [File],
        /// Make each edge and vertex a closed solid of about this radius, thicker where it is nearer in W.
        struts "RADIUS": f64 [Projection] Local,
        /// Leave out these keys of the scene file, such as glass,sweep.
        unset "KEYS": Box<[String]> [] Local,
        /// Columns after x, y and z in a .csv or .npy: value, direction, source, or the name of a field.
        fields "NAMES": Box<[String]> [Geometry, Table],
    }
}

settings! {
    /// A `[mesh.NAME]` table: how to read a mesh.
    MeshSettings under "Reading" {
        /// A table with two vertex indices a row.
        edges "FILE": Input [NoHull],
        /// A table with three vertex indices a row.
        faces "FILE": Input [NoHull],
        /// A table with four vertex indices a row.
        tets "FILE": Input [NoHull],
        /// A table with five vertex indices a row, and perhaps an attribute.
        pentatopes "FILE": Input [NoHull],
        /// A table with a row for each vertex, which lists the rows of its neighbours.
        neighbors "FILE": Input [NoHull],
        /// Join the rows in order. A missing row starts a new path, and so does a change in COLUMN.
        paths "COLUMN": Paths [NoHull],
        /// Numbers or labels to colour by: a column's name or number, FILE, or FILE:COLUMN. Of several with
        /// commas between, the first colours and the others go with the section.
        values "SOURCE": Input [Values],
        /// The values are classes, as text is, and no quantity.
        classes "BOOL": bool [Values],
        /// The table's columns that hold the coordinates, by name or by number from 1.
        columns "X,Y,Z,W": Box<[String]> [],
        /// Take this many principal components of the columns as the coordinates.
        pca "N": u32 [],
        /// The tables of indices call the first vertex 1.
        one_based "BOOL": bool [],
        /// Stretch each axis so that the vertices of all meshes together span -1 to 1.
        rescale "BOOL": bool [],
        /// Sweep a 3D mesh from w = -DEPTH/2 to +DEPTH/2.
        extrude "DEPTH": f64 [],
        /// The level sets of a grid, or of the values on pentatopes (default for a grid: one that suits it).
        iso "LEVEL,...": Box<[f64]> [],
        /// Show that field on a plane: x=0.5, or a normal and then an offset, such as 1,1,0,0,0.5.
        plane "PLANE": CutPlane [],
        /// A grid's steps (default: 1 each, or what a NIfTI file says).
        spacing "DX,DY,DZ,DW": DVec4 [],
        /// Where a grid's first sample is (default: 0,0,0,0, or what a NIfTI file says).
        origin "X,Y,Z,W": DVec4 [],
        /// The axes of a grid's array from first to last, such as tzyx (default: xyzw).
        layout "AXES": Layout [],
        /// Take the convex hull of the vertices.
        hull "BOOL": bool [],
        /// Turn a cell, face, edge or vertex toward +W, before the pose: number 0, or another as in cell:7.
        first "ELEMENT": First [],
        /// type gives congruent cells one colour, and cell each its own (default: type, for 2 to 12 kinds and no colours).
        color_by "RULE": ColorBy [CellColors],
        ;
        /// A shape, a file or a mesh.
        #[serde(with = "super::value")]
        input: MeshInput,
        /// How it comes down to four dimensions, if it has more.
        ndim: NdimSettings,
        /// Where `values` starts from, if it names a file and not a column.
        #[serde(skip)]
        values_folder: PathBuf,
        /// What the values are called, for an input that does not say.
        #[serde(skip)]
        value_name: String,
        /// The same for its axes.
        #[serde(skip)]
        axis_names: Vec<String>,
        /// What −1 and 1 stand for on each of its axes.
        #[serde(skip)]
        axis_ranges: Vec<[f64; 2]>,
    }
}

settings! {
    /// A `[mesh.NAME.ndim]` table: how a mesh of more than four dimensions comes down to four.
    NdimSettings under "Above four dimensions" {
        /// Degrees in planes between axes that count from 1, such as 1-5=20,2-6=-35.
        rotate_n "ANGLES": Box<[Turn]> [],
        /// Degrees a second that add to those angles, such as 1-5=10.
        spin_n "ANGLES": Box<[Turn]> [Clock],
        /// After the turns: one number, or one for each axis.
        scale_n "VECTOR": Box<[f64]> [],
        /// After scaling.
        translate_n "VECTOR": Box<[f64]> [] Local,
        /// The point that lands on the 4D origin (default: the `pivot`, the middle on a tour, else the origin).
        center_n "VECTOR": Box<[f64]> [] Local,
        /// The view direction, toward the eye: the first axis to be dropped.
        view_n "VECTOR": Box<[f64]> [],
        /// The view's y, z, w and so on: up to N-2 further vectors, end to end.
        up_n "VECTORS": Box<[f64]> [],
        /// parallel (the default) or perspective: one for all, or one for each axis from the fifth on.
        projection_n "KINDS": Box<[Projection]> [],
        /// The distances of the eyes, likewise; implies perspective (default: well outside the mesh).
        eye_n "DISTANCES": Box<[f64]> [] Local,
        /// Start from a view that shows every axis (default: unless angles or a view are given).
        oblique "BOOL": bool [],
        /// Look straight at a shape's Coxeter plane.
        coxeter "BOOL": bool [],
        /// A grand tour: turn the view smoothly through every direction, about the middle. Also in 4D.
        tour "BOOL": bool [Clock],
        /// Degrees a second; implies `tour` (default: 15).
        tour_speed "DEGREES": f64 [Clock],
    }
}

settings! {
    /// An `[[instance]]` table: one appearance of a mesh.
    InstanceSettings under "Pose" {
        /// Degrees in the planes xy, yz, xz, xw, yw and zw, such as xw=20,yw=-35.
        rotate "ANGLES": Euler4 [],
        /// Degrees a second that add to those angles, such as xw=10.
        spin "ANGLES": Euler4 [Clock],
        /// The order in which the turns act (default: zw,yw,xw,xz,yz,xy).
        order "PLANES": Box<[Plane]> [Turns],
        /// What the turns go about, in place of the origin: middle, or a point of the mesh.
        pivot "POINT": Pivot [Pivoting] Local,
        /// Along the world's axes, after the turns; one number scales all four.
        scale "X,Y,Z,W": Box<[f64]> [],
        /// After scaling.
        translate "X,Y,Z,W": DVec4 [] Local,
        /// One colour, such as '#ff8800', in place of the mesh's own.
        color "COLOR": Color [Color],
        ;
        /// The name of its mesh, which a scene of one mesh does not need.
        mesh: String,
        /// The most that is drawn of it.
        #[serde(with = "super::value")]
        show: Show,
        /// Whether it is drawn at all.
        visible: bool,
        /// For ray tracing.
        #[serde(with = "super::value")]
        material: Material,
        /// Makes it a rigid body, whose angular velocity at time zero is its `spin`.
        #[serde(with = "super::value")]
        body: Mobility,
        /// Of a body, at time zero.
        #[serde(with = "super::value")]
        velocity: DVec4,
        /// A body's mass for each unit of 4-volume (default: 1).
        #[serde(with = "super::value")]
        density: f64,
        /// Coulomb's coefficient (default: that of the other body, or 0.5).
        #[serde(with = "super::value")]
        friction: f64,
        /// The share of an impact's speed that comes back (default: 0).
        #[serde(with = "super::value")]
        restitution: f64,
    }
}

settings! {
    /// The `[camera4]` table.
    Camera4Settings under "4D camera" {
        /// The hyperplane's w, measured from the centre toward the eye (default: 0).
        at "W": f64 [Camera, Slice, NoSweep] Local,
        /// Keep only the edges that go up or down through the hyperplane (default: both).
        crossing "WAY": Crossing [Camera, Slice, CutEdges],
        /// Where the camera is (default: along +W, outside the scene).
        eye "X,Y,Z,W": DVec4 [Camera] Local,
        /// The origin of view coordinates (default: 0,0,0,0).
        center "X,Y,Z,W": DVec4 [Camera] Local,
        /// The view's y (default: 0,1,0,0).
        up "X,Y,Z,W": DVec4 [Camera],
        /// The view's z (default: 0,0,1,0).
        over "X,Y,Z,W": DVec4 [Camera],
        /// Turn the whole scene about its middle, or about a given centre, as the viewer does: xw=20,yw=-35.
        turn "ANGLES": Euler4 [Camera],
        /// parallel, perspective (the default) or stereographic.
        projection "KIND": Projection [Projected, Wire],
    }
}

settings! {
    /// The `[camera3]` table.
    Camera3Settings under "3D camera" {
        /// Degrees from +Z toward +X, and upward (default: 24,18).
        orbit "YAW,PITCH": DVec2 [Image],
        /// Magnify the framed picture.
        zoom "FACTOR": f64 [Image] Local,
        /// The angle from the picture's bottom to its top (default: 30).
        fov "DEGREES": f64 [Image] Local,
        /// The projected point in the middle of the picture (default: the scene's middle).
        target "X,Y,Z": DVec3 [Image] Local,
        /// From the target (default: so that the scene fills the picture).
        distance "LENGTH": f64 [Image] Local,
    }
}

settings! {
    /// The `[picture]` table.
    PictureSettings under "Picture" {
        /// wire, slice or wire,slice (default: slice with `at`, `sweep` or `thickness`, else wire).
        show "PARTS": Show [Rasteriser],
        /// In pixels (default: 1920x1080).
        size "WxH": UVec2 [Image],
        /// '#rrggbb', '#rrggbbaa', black, white or transparent.
        background "COLOR": Color [Image],
        /// How edges are drawn: auto (the default), tubes, lines or density.
        style "KIND": EdgeStyle [Rasteriser, Strokes],
        /// How the GPU path draws thin edges: auto (the default), compute or draw.
        raster "ROUTE": Raster [Pixels, ThinStrokes],
        /// Of tubes and points (default: by how crowded the picture is).
        radius "PIXELS": f32 [Rasteriser, Tubes],
        /// Samples along each side of a pixel, 1 to 4.
        supersampling "N": u32 [Pixels],
        /// A thick slice: draw edges and points within this distance of the hyperplane.
        thickness "DISTANCE": f64 [Rasteriser, Slice] Local,
        /// Below 1, the section is translucent.
        section_opacity "OPACITY": f32 [Rasteriser, Slice, Solids],
        /// Draw faces as translucent sheets, such as 0.1.
        glass "OPACITY": f32 [Rasteriser, Wire, Faces],
        /// Only these faces are glass, by their numbers from 0.
        glass_faces "N,N,...": Box<[u32]> [Rasteriser, Wire, Faces] Local,
        /// Draw the projection's cells as solids, each this share of its size, such as 0.7.
        shrink "FACTOR": f64 [Shrinking, Wire, Cells],
        /// Only the cells at the front or back, or of the kinds that info numbers: front,0,2. Implies `shrink` 0.8.
        cells "WHICH": Cells [Shrinking, Wire, Cells],
        /// A point of light goes over all the edges in this time.
        trail "SECONDS": f64 [Rasteriser, Wire, Edges],
        /// The length of that light's tail (default: 13).
        tail "EDGES": f32 [Rasteriser, Wire, Trail],
        /// Steady framing: hold the projection's farthest vertex at this radius.
        steady "RADIUS": f64 [Rasteriser] Local,
        /// World bending: euclidean (0), elliptic (0.01), hyperbolic (-0.01) or a number.
        bend "K": Bend [Rasteriser],
        /// Multiplies the bend.
        bend_multiplier "FACTOR": f64 [Rasteriser, Bend],
        /// viridis, plasma, inferno, magma, cividis, turbo, diverging or grey; with _r after it, reversed.
        colormap "NAME": Colormap [Colors, Quantity],
        /// The values at the ends of the colour map (default: the least and the greatest).
        range "LOW,HIGH": DVec2 [Colors, Quantity] Local,
        /// Colour by the logarithm; zero and negative values then count as no data.
        log "BOOL": bool [Colors, Quantity, Range],
        /// Draw a colour bar or a legend (default: for values, but not for density's counts).
        color_bar "BOOL": bool [Rasteriser, Key],
        /// The title of the colour bar or the legend (default: the name of the values).
        label "TEXT": String [Rasteriser, Key, ColorBar],
        /// A box with ticks around a section, or a rosette of the variables beside a projection.
        axes "BOOL": bool [Rasteriser],
        /// What the axes call each variable (default: its column's name, or x, y, z and w).
        axis_labels "NAMES": Box<[String]> [Rasteriser, Axes],
        /// A line at the top left, in which {at} and {time} stand for their values (default: with `axes`, those two).
        caption "TEXT": String [Rasteriser],
        /// The title of an SVG.
        title "TEXT": String [Svg],
    }
}

settings! {
    /// The `[animation]` table.
    AnimationSettings under "Time" {
        /// The moment shown, or that of frame 0 (default: 0).
        time "SECONDS": f64 [Motion] Local,
        /// Frames A to B-1 of a film (default: one loop, or one sweep, or 8 seconds).
        frames "A..B": Range<u32> [Film, Motion],
        /// Frames a second (default: 30).
        fps "N": f64 [Film],
        /// Move the hyperplane there and back; `all` goes through the whole scene.
        sweep "FROM,TO": SweepRange [Camera, Slice] Local,
        /// The time for both ways (default: 8).
        sweep_period "SECONDS": f64 [Camera, Sweep] Local,
        /// Slow down at both ends (default: true). Without it the steps are even, and `frames` 0..N go once from end to end.
        sweep_ease "BOOL": bool [Camera, Sweeping] Local,
        /// Round every speed so that the motion repeats after this time.
        r#loop "SECONDS": f64 [Motion],
        /// Warp the clock: a period, then an amplitude and a shift for each harmonic, in seconds.
        rhythm "P,A,S,...": Rhythm [Motion],
        /// Ease from this bend at time 0 to that of `bend`.
        bend_from "K": Bend [Rasteriser],
    }
}

settings! {
    /// The `[trace]` table.
    TraceSettings under "Tracing" {
        /// For each pixel (default: 16; on a software adapter, as few as 4 for a large picture).
        samples "N": u32 [Tracer],
        /// The most times that light is reflected, refracted or scattered (default: 8).
        bounces "N": u32 [Tracer],
        /// Not the slice, but the layer of the 4D camera's 3D image that is this far from its middle.
        layer "DEPTH": f64 [Tracer] Local,
        /// Of instances that have none: matte (the default), glossy, mirror or glass, as in glass,index=1.33.
        material "KIND": Material [Tracer, PlainInstance],
        /// Multiplies all light (default: 1).
        exposure "FACTOR": f32 [Tracer],
        /// The colour of the light from all around.
        sky "COLOR": Color [Tracer],
        /// Whether there is a floor (default: true, unless a scene file has lights and no `[floor]`).
        floor "BOOL": bool [Tracer],
    }
}
