//! The typed parts of pipeline keys, and the `override` constants that each sets.

/// Values for a module's `override` constants.
pub(super) type Overrides = Vec<(&'static str, u32)>;

/// Where a job sends the primitives of its live clusters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sink {
    /// One of the reductions of `passes/extremes.wgsl`.
    Measure(Measure),
    /// The append buffer, a batch at a time.
    Vertices,
    /// A host's buffer, which takes the vertices of every batch.
    Section,
    /// The append buffer, as strokes on the canvas.
    Strokes,
    Raster(RasterOutput),
    Probe,
}

impl Sink {
    /// The value of `SINK` in `passes/sink.wgsl`.
    pub fn number(self) -> u32 {
        match self {
            Self::Measure(_) | Self::Vertices | Self::Section => 0,
            Self::Strokes => 1,
            Self::Raster(_) => 2,
            Self::Probe => 3,
        }
    }
}

/// The numbers are those of `passes/extremes.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Measure {
    WRange = 1,
    SpaceBox,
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
    pub batch: BatchKey,
    pub sink: Sink,
    pub projection: ProjectionKey,
    pub values: bool,
}

impl SinkKey {
    pub fn overrides(self) -> Overrides {
        use RasterOutput::{Density, DensityAndDepth, DepthAndColor};
        let mut own = vec![("SINK", self.sink.number()), ("VALUES", self.values.into())];
        if let Sink::Raster(output) = self.sink {
            own.push(("COUNT", matches!(output, Density | DensityAndDepth).into()));
            own.push(("KEEP_NEAREST", (output != Density).into()));
            own.push(("WRITE_COLOR", (output == DepthAndColor).into()));
        }
        [own, self.batch.overrides(), self.projection.overrides()].concat()
    }
}

/// The overrides of `passes/batch.wgsl`, which describes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct BatchKey {
    pub lane_bits: u32,
    pub prefetch: bool,
    pub one_instance: bool,
}

impl BatchKey {
    /// The `lane_bits` that give each of a cluster's primitives an invocation.
    pub const LANE_PER_PRIMITIVE: u32 = 6;

    pub fn overrides(self) -> Overrides {
        let Self { lane_bits, prefetch, one_instance } = self;
        vec![("LANE_BITS", lane_bits), ("PREFETCH", prefetch.into()), ("ONE_INSTANCE", one_instance.into())]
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
pub(super) enum CullTest {
    /// The extremes that have been measured so far.
    Extremes {
        measure: Measure,
        curved: bool,
    },
    Visibility {
        hyperplane: bool,
        frustum: Option<ProjectionKey>,
        occlusion: bool,
    },
}

impl CullTest {
    pub fn overrides(self) -> Overrides {
        match self {
            Self::Extremes { measure, curved } => {
                vec![("MEASURE", measure as u32), ("CURVED", curved.into())]
            }
            Self::Visibility { hyperplane, frustum, occlusion } => {
                let tests = [
                    ("BY_HYPERPLANE", hyperplane),
                    ("BY_FRUSTUM", frustum.is_some()),
                    ("BY_OCCLUSION", occlusion),
                ];
                let tests = tests.into_iter().map(|(name, on)| (name, on.into()));
                tests.chain(frustum.into_iter().flat_map(ProjectionKey::overrides)).collect()
            }
        }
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
    /// Counts in the accumulation buffer.
    pub density: bool,
    pub glass: bool,
    /// Whether density and glass keep their nearest depth, for the host's depth test.
    pub host_depth: bool,
}

impl Attachments {
    pub fn overrides(self) -> Overrides {
        let names = ["DRAWN", "RASTER_DEPTH", "RASTER_COLOR", "DENSITY", "GLASS", "HOST_DEPTH"];
        let Self { drawn, raster_depth, raster_color, density, glass, host_depth } = self;
        names
            .into_iter()
            .zip([drawn, raster_depth, raster_color, density, glass, host_depth].map(u32::from))
            .collect()
    }
}
