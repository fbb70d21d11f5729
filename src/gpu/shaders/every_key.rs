//! Every pipeline key that a frame could ask for.

use crate::gpu::keys::{Entry, Kernel, Program};
use crate::gpu::overrides::{
    Attachments, BatchKey, CullTest, Measure, ProjectionKey, RasterOutput, Sink, SinkKey,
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
    let batches = |lanes: &[(u32, bool)]| each!(lane in lanes, one_instance in BOTH, BatchKey { lane_bits: lane.0, prefetch: lane.1, one_instance });
    let slicing = batches(&[(0, true), (3, false)]);
    let projecting = batches(&[(3, true), (4, true), (5, true), (6, false)]);
    let rasters = [Depth, DepthAndColor, Density, DensityAndDepth].map(Sink::Raster);
    let sinks = [&[Sink::Vertices, Sink::Strokes, Sink::Probe][..], &rasters].concat();
    let sink_keys = |batches: &[BatchKey]| {
        each!(batch in batches, sink in sinks, projection in projections, values in BOTH,
            SinkKey { batch, sink, projection, values })
    };
    let measures = [Measure::WRange, Measure::SpaceBox, Measure::SpaceRadius];
    let frusta: Vec<_> = projections.iter().copied().map(Some).chain([None]).collect();
    let tests = [
        each!(measure in measures, curved in BOTH, CullTest::Extremes { measure, curved }),
        each!(hyperplane in BOTH, frustum in frusta, occlusion in BOTH,
            CullTest::Visibility { hyperplane, frustum, occlusion }),
    ]
    .concat();
    [
        (1..=MAX_DIMENSION as u32 / 4).map(|quads| ProjectN { quads }).collect(),
        vec![Gather, RefitBoxes, RefitSupports, SumSphere, StoreSphere, SelectInstances, Pose],
        vec![ScheduleGroups, ScheduleBatch, ScheduleHits, ScheduleSection],
        vec![UpdateTileDepths, MeasureDensity, PublishMeasures, PlaceBodies, Trace],
        each!(test in tests, one_instance in BOTH, CullGroups { test, one_instance }),
        each!(test in tests, one_instance in BOTH, CullClusters { test, one_instance }),
        each!(batch in slicing, measure in measures, curved in BOTH, MeasureClusters { batch, measure, curved }),
        each!(batch in slicing, corners in [2, 3, 4], FindHits { batch, corners }),
        each!(sink in sink_keys(&slicing), corners in [2, 3, 4], CutHits { sink, corners }),
        each!(sink in sink_keys(&projecting), trailing in BOTH, ProjectEdges { sink, trailing }),
        each!(one_instance in BOTH, ProjectFaces { one_instance }),
    ]
    .concat()
}

fn programs(projections: &[ProjectionKey]) -> Vec<Program> {
    let attachments = each!(drawn in BOTH, raster_depth in BOTH, raster_color in BOTH, density in BOTH,
        glass in BOTH, host_depth in BOTH,
        Attachments { drawn, raster_depth, raster_color, density, glass, host_depth });
    [
        vec![Program::Lines, Program::Tubes],
        each!(keep_nearest in BOTH, Program::Density { keep_nearest }),
        each!(behind_raster in BOTH, Program::Glow { behind_raster }),
        each!(projection in projections, Program::Surfaces(projection)),
        each!(projection in projections, behind_raster in BOTH, Program::Glass { projection, behind_raster }),
        each!(attachments in attachments, samples in [1, 2, 3, 4], reversed_z in BOTH, linear in BOTH,
            Program::Composite { attachments, samples, reversed_z, linear }),
    ]
    .concat()
}
