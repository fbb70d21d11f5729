//! What a setting needs in order to have an effect. Each setting declares its needs, and from those come both
//! the warning that it had none and the choice of the settings that a host offers for a task.

/// What is made of a shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// A picture or a film, rasterised or as SVG.
    Render,
    /// A picture or a film with traced light.
    Trace,
    /// The section as geometry.
    Slice,
    /// The projection as geometry.
    Project,
    /// The posed meshes as one.
    Convert,
    /// An interactive view.
    View,
}

choices!(Task {
    Render: "render",
    Trace: "trace",
    Slice: "slice",
    Project: "project",
    Convert: "convert",
    View: "view"
});

impl Task {
    /// The extensions of the files that hold its result at one moment, with the usual one first.
    pub fn formats(self) -> &'static [&'static str] {
        match self {
            Self::Render => &["png", "svg"],
            Self::Trace => &["png"],
            Self::Slice => &["obj", "stl", "off", "glb", "npy", "csv", "vtu"],
            Self::Project => &["glb", "obj", "off", "stl", "svg"],
            Self::Convert => &["off"],
            Self::View => &[],
        }
    }

    /// The extensions of the files that hold many frames.
    pub fn film_formats(self) -> &'static [&'static str] {
        match self {
            Self::Render | Self::Trace => &["gif", "mp4"],
            Self::Slice => &["pvd"],
            Self::Project | Self::Convert | Self::View => &[],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    // Of the task.
    Camera,
    Image,
    Rasteriser,
    Tracer,
    Geometry,
    Projection,
    /// The 4D camera may project.
    Projected,
    /// It can hold cells as solids.
    Shrinking,
    File,
    // Of the output.
    Pixels,
    Svg,
    Table,
    Passes,
    /// It holds the colours of values.
    Colors,
    Film,
    /// Time passes, or is not zero.
    Clock,
    /// Something changes with time.
    Motion,
    // Of the scene and the other settings.
    Wire,
    Slice,
    Edges,
    Faces,
    Cells,
    /// The colours of cells show.
    CellColors,
    Solids,
    /// The section shows where edges meet the hyperplane.
    CutEdges,
    Strokes,
    Tubes,
    ThinStrokes,
    Values,
    /// Colours stand for values or for counts.
    Key,
    /// The same, but not for classes.
    Quantity,
    /// There is a range of values, or of counts.
    Range,
    ColorBar,
    Axes,
    Color,
    Trail,
    Bend,
    Sweep,
    Sweeping,
    NoSweep,
    Turns,
    /// Something turns, in four dimensions or more.
    Pivoting,
    NoHull,
    PlainInstance,
}

impl Need {
    /// Whether a task can meet this need at all.
    pub fn suits(self, task: Task) -> bool {
        use Task::*;
        match self {
            Self::Camera | Self::Colors => task != Convert,
            Self::Image => matches!(task, Render | Trace | View),
            Self::Rasteriser | Self::Pixels => matches!(task, Render | View),
            Self::Svg => task == Render,
            Self::Tracer => task == Trace,
            Self::Geometry => task == Slice,
            Self::Projection => task == Project,
            Self::Projected => matches!(task, Render | Trace | View | Project),
            Self::Shrinking => matches!(task, Render | View | Project),
            Self::Slice | Self::Sweeping => task != Project,
            Self::File => task != View,
            Self::Film => matches!(task, Render | Trace | Slice | Project),
            Self::CutEdges => task != Trace,
            _ => true,
        }
    }

    /// Whether it is the output that decides. A scene file serves every kind of output, so its keys may
    /// go unused for that reason without a word.
    pub fn is_of_output(self) -> bool {
        self as u8 <= Self::Motion as u8
    }
}
