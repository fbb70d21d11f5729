//! The typed parts of pipeline keys, and the `override` constants that each sets.

/// Values for a module's `override` constants.
pub(super) type Overrides = Vec<(&'static str, u32)>;

/// Where a job sends the primitives of its live clusters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sink {
    /// One of the reductions of `passes/extremes.wgsl`.
    Measure(Measure),
    /// A buffer that takes the vertices of every run: a host's, or one that is read back.
    Section,
    /// These three are the append buffer, which is drawn after each run.
    Triangles,
    Strokes,
    LineList {
        density: bool,
    },
    Raster(RasterOutput),
    Probe,
}

impl Sink {
    /// The value of `SINK` in `passes/sink.wgsl`.
    pub fn number(self) -> u32 {
        match self {
            Self::Measure(_) | Self::Section | Self::Triangles => 0,
            Self::Strokes => 1,
            Self::LineList { .. } => 2,
            Self::Raster(_) => 3,
            Self::Probe => 4,
        }
    }

    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Triangles | Self::Strokes | Self::LineList { .. })
    }
}

/// The numbers are those of `passes/extremes.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Measure {
    WRange = 1,
    SpaceBox,
    WRangeAndSpaceBox,
    SpaceRadius,
}

/// What the compute rasteriser writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum RasterOutput {
    Depth,
    /// It takes two runs over the strokes.
    DepthAndColor,
    Density,
    DensityAndDepth,
}

/// For the kernels that make primitives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SinkKey {
    pub lanes: LaneKey,
    pub sink: Sink,
    pub projection: ProjectionKey,
    pub values: bool,
    /// Whether density keeps values.
    pub hues: bool,
}

impl SinkKey {
    pub fn overrides(self) -> Overrides {
        use RasterOutput::{Density, DensityAndDepth, DepthAndColor};
        let mut own =
            vec![("SINK", self.sink.number()), ("VALUES", self.values.into()), ("HUES", self.hues.into())];
        if let Sink::Raster(output) = self.sink {
            own.push(("COUNT", matches!(output, Density | DensityAndDepth).into()));
            own.push(("KEEP_NEAREST", (output != Density).into()));
            own.push(("WRITE_COLOR", (output == DepthAndColor).into()));
        }
        if let Sink::LineList { density } = self.sink {
            own.push(("COUNT", density.into()));
        }
        [own, self.lanes.overrides(), self.projection.overrides()].concat()
    }
}

/// The overrides of `passes/lanes.wgsl`, which describes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct LaneKey {
    pub bits: u32,
    pub one_instance: bool,
}

impl LaneKey {
    /// The `bits` that give each of a cluster's primitives an invocation.
    pub const LANE_PER_PRIMITIVE: u32 = 6;

    pub fn overrides(self) -> Overrides {
        vec![("LANE_BITS", self.bits), ("ONE_INSTANCE", self.one_instance.into())]
    }
}

/// The overrides of `shared/projection.wgsl`, which describes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ProjectionKey {
    pub curved: bool,
    pub steady: bool,
}

impl ProjectionKey {
    pub fn overrides(self) -> Overrides {
        vec![("CURVED", self.curved.into()), ("STEADY", self.steady.into())]
    }
}

/// What the cull pass tests bounds against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct CullTest {
    pub hyperplane: bool,
    pub frustum: Option<ProjectionKey>,
    pub occlusion: bool,
}

impl CullTest {
    pub fn overrides(self) -> Overrides {
        let Self { hyperplane, frustum, occlusion } = self;
        let tests =
            [("BY_HYPERPLANE", hyperplane), ("BY_FRUSTUM", frustum.is_some()), ("BY_OCCLUSION", occlusion)];
        let tests = tests.into_iter().map(|(name, on)| (name, on.into()));
        tests.chain(frustum.into_iter().flat_map(ProjectionKey::overrides)).collect()
    }
}

/// How `draw/overflow.wgsl` makes primitives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct OverflowKey {
    /// Of the primitives that the hyperplane cuts, unless they are projected.
    pub cut_corners: Option<u32>,
    pub trailing: bool,
    pub projection: ProjectionKey,
    pub values: bool,
}

impl OverflowKey {
    pub fn overrides(self) -> Overrides {
        let own = vec![
            ("SLICING", self.cut_corners.is_some().into()),
            ("CORNERS", self.cut_corners.unwrap_or(2)),
            ("TRAILING", self.trailing.into()),
            ("VALUES", self.values.into()),
        ];
        [own, self.projection.overrides()].concat()
    }
}

/// The textures and buffers that a frame draws into. The others take no memory and no time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Attachments {
    /// Colour and depth, from indirect draws.
    pub drawn: bool,
    /// Lines in the rasteriser's depth buffer, and their colours in its accumulation buffer.
    pub raster_depth: bool,
    pub raster_color: bool,
    /// Whether the depth buffer serves instead to cull lines that are drawn as a list.
    pub listed_lines: bool,
    /// Counts in the accumulation buffer.
    pub density: bool,
    /// After them, this many words of sums for each sample.
    pub hue_words: u32,
    pub glass: bool,
    /// Whether density and glass keep their nearest depth, for the host's depth test.
    pub host_depth: bool,
}

impl Attachments {
    pub fn overrides(self) -> Overrides {
        let names = ["DRAWN", "RASTER_DEPTH", "RASTER_COLOR", "DENSITY", "HUES", "GLASS", "HOST_DEPTH"];
        let Self { drawn, raster_depth, raster_color, density, hue_words, glass, host_depth, .. } = self;
        names
            .into_iter()
            .zip(
                [drawn, raster_depth, raster_color, density, hue_words != 0, glass, host_depth]
                    .map(u32::from),
            )
            .collect()
    }
}
