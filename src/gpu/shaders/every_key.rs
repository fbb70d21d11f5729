//! Every pipeline key that a frame could ask for.

use crate::gpu::keys::{Entry, Kernel, Material, Program};
use crate::gpu::overrides::{
    Attachments, CullTest, LaneKey, Measure, OverflowKey, ProjectionKey, RasterOutput, Sink, SinkKey,
};
use crate::math::ndim::MAX_DIMENSION;

const BOTH: [bool; 2] = [false, true];

/// A list with an item for each combination of the variables' values.
macro_rules! each {
    ($name:ident in $values:expr, $($rest:tt)+) => {
        $values.iter().copied().flat_map(|$name| each!($($rest)+)).collect::<Vec<_>>()
    };
    ($item:expr) => { [$item] };
}

pub(super) fn entries() -> Vec<Entry> {
    let projections = each!(curved in BOTH, steady in BOTH, ProjectionKey { curved, steady });
    let kernels = kernels(&projections).into_iter().map(Kernel::entry);
    kernels.chain(programs(&projections).into_iter().map(Program::entry)).collect()
}

fn kernels(projections: &[ProjectionKey]) -> Vec<Kernel> {
    use Kernel::*;
    use RasterOutput::*;
    let lanes = |bits: &[u32]| each!(bits in bits, one_instance in BOTH, LaneKey { bits, one_instance });
    let (sparse, projecting) = (lanes(&[0, 3]), lanes(&[3, 4, 5, 6]));
    let rasters = [Depth, DepthAndColor, Density, DensityAndDepth].map(Sink::Raster);
    let lists = BOTH.map(|density| Sink::LineList { density });
    let sinks = [&[Sink::Section, Sink::Strokes, Sink::Probe][..], &lists, &rasters].concat();
    let sink_keys = |lanes: &[LaneKey]| {
        let mut keys = each!(lanes in lanes, sink in sinks, projection in projections, values in BOTH, hues in BOTH,
            SinkKey { lanes, sink, projection, values, hues });
        keys.retain(|key| {
            !key.hues || (key.values && matches!(key.sink, Sink::Raster(Density | DensityAndDepth)))
        });
        keys
    };
    let mut of_faces = sink_keys(&lanes(&[LaneKey::LANE_PER_PRIMITIVE]));
    of_faces.retain(|key| matches!(key.sink, Sink::Section | Sink::Probe));
    let measures = [Measure::WRange, Measure::SpaceBox, Measure::WRangeAndSpaceBox, Measure::SpaceRadius];
    let frusta: Vec<_> = projections.iter().copied().map(Some).chain([None]).collect();
    [
        (1..=MAX_DIMENSION as u32 / 4).map(|quads| ProjectN { quads }).collect(),
        vec![Gather, RefitBoxes, RefitSupports, SumSphere, StoreSphere, Pose],
        vec![ScheduleClusters, ScheduleHits, ScheduleDraw, ScheduleSection],
        vec![MeasureDensity, PublishMeasures, PlaceBodies, Trace],
        each!(drawn in BOTH, UpdateTileDepths { drawn }),
        each!(lanes in sparse, hyperplane in BOTH, frustum in frusta, occlusion in BOTH,
            Cull { lanes, test: CullTest { hyperplane, frustum, occlusion } }),
        each!(lanes in sparse, measure in measures, curved in BOTH, MeasureGroups { lanes, measure, curved }),
        each!(lanes in sparse, corners in [2, 3, 4], FindHits { lanes, corners }),
        each!(sink in sink_keys(&sparse), corners in [2, 3, 4], CutHits { sink, corners }),
        each!(sink in sink_keys(&sparse), corners in [2, 3, 4], CutCandidates { sink, corners }),
        each!(sink in sink_keys(&projecting), trailing in BOTH, ProjectEdges { sink, trailing }),
        each!(sink in of_faces, ProjectFaces { sink }),
    ]
    .concat()
}

fn programs(projections: &[ProjectionKey]) -> Vec<Program> {
    let attachments = each!(drawn in BOTH, raster_depth in BOTH, raster_color in BOTH,
        density in [(false, 0), (true, 0), (true, 3)], glass in BOTH, host_depth in BOTH,
        Attachments { drawn, raster_depth, raster_color, listed_lines: false, density: density.0, hue_words: density.1,
            glass, host_depth });
    let materials = |projection| {
        [
            vec![Material::Tubes],
            each!(classes in BOTH, Material::Surfaces { projection, classes }),
            each!(listed in BOTH, Material::Lines { listed }),
            each!(listed in BOTH, keep_nearest in BOTH, hues in BOTH, Material::Density { listed, keep_nearest, hues }),
            each!(behind_raster in BOTH, Material::Glow { behind_raster }),
            each!(classes in BOTH, behind_raster in BOTH, Material::Glass { projection, classes, behind_raster }),
        ]
        .concat()
    };
    let sources = [(None, false), (None, true), (Some(2), false), (Some(3), false), (Some(4), false)];
    [
        each!(projection in projections, material in materials(projection), Program::Records(material)),
        each!(projection in projections, material in materials(projection), source in sources, values in BOTH,
            Program::Overflow(material, OverflowKey { cut_corners: source.0, trailing: source.1, projection, values })),
        each!(attachments in attachments, samples in [1, 2, 3, 4], reversed_z in BOTH, linear in BOTH,
            Program::Composite { attachments, samples, reversed_z, linear }),
    ]
    .concat()
}
