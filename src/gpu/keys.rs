//! Typed keys for every pipeline. Only this file and `overrides.rs` spell an entry point or an override.

use super::layouts::Layout;
use super::overrides::{Attachments, BatchKey, CullTest, Measure, Overrides, ProjectionKey, SinkKey};

/// What a key stands for.
#[derive(Debug)]
pub(super) struct Entry {
    /// The file under `shaders/` that is linked into the pipeline's module.
    pub file: &'static str,
    /// The compute entry point, or the vertex and the fragment one.
    pub names: &'static [&'static str],
    pub layout: Layout,
    pub overrides: Overrides,
}

/// A compute pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kernel {
    ProjectN { quads: u32 },
    Gather,
    RefitBoxes,
    RefitSupports,
    SumSphere,
    StoreSphere,
    SelectInstances,
    Pose,
    ScheduleGroups,
    ScheduleBatch,
    ScheduleHits,
    ScheduleSection,
    CullGroups { test: CullTest, one_instance: bool },
    CullClusters { test: CullTest, one_instance: bool },
    UpdateTileDepths,
    MeasureClusters { batch: BatchKey, measure: Measure, curved: bool },
    MeasureDensity,
    PublishMeasures,
    FindHits { batch: BatchKey, corners: u32 },
    CutHits { sink: SinkKey, corners: u32 },
    ProjectEdges { sink: SinkKey, trailing: bool },
    ProjectFaces { one_instance: bool },
    PlaceBodies,
    Trace,
}

impl Kernel {
    #[rustfmt::skip]
    pub fn entry(self) -> Entry {
        use Layout::{Clusters, Place, Pose, ProjectN, Refit, Schedule, Trace};
        let (file, names, layout): (_, &[_], _) = match self {
            Self::ProjectN { .. }        => ("passes/project_n", &["project_n"], ProjectN),
            Self::Gather                 => ("passes/refit", &["gather"], Refit),
            Self::RefitBoxes             => ("passes/refit", &["refit_boxes"], Refit),
            Self::RefitSupports          => ("passes/refit", &["refit_supports"], Refit),
            Self::SumSphere              => ("passes/refit", &["sum_sphere"], Refit),
            Self::StoreSphere            => ("passes/refit", &["store_sphere"], Refit),
            Self::SelectInstances        => ("passes/pose", &["select_instances"], Pose),
            Self::Pose                   => ("passes/pose", &["pose"], Pose),
            Self::ScheduleGroups         => ("passes/schedule", &["schedule_groups"], Schedule),
            Self::ScheduleBatch          => ("passes/schedule", &["schedule_batch"], Schedule),
            Self::ScheduleHits           => ("passes/schedule", &["schedule_hits"], Schedule),
            Self::ScheduleSection        => ("passes/schedule", &["schedule_section"], Schedule),
            Self::CullGroups { .. }      => ("passes/cull", &["cull_groups"], Clusters),
            Self::CullClusters { .. }    => ("passes/cull", &["cull_clusters"], Clusters),
            Self::UpdateTileDepths       => ("passes/occlude", &["update_tile_depths"], Schedule),
            Self::MeasureClusters { .. } => ("passes/measure", &["measure_clusters"], Clusters),
            Self::MeasureDensity         => ("passes/measure", &["measure_density"], Schedule),
            Self::PublishMeasures        => ("passes/measure", &["publish_measures"], Schedule),
            Self::FindHits { .. }        => ("passes/slice", &["find_hits"], Clusters),
            Self::CutHits { .. }         => ("passes/slice", &["cut_hits"], Clusters),
            Self::ProjectEdges { .. }    => ("passes/project", &["project_edges"], Clusters),
            Self::ProjectFaces { .. }    => ("passes/project", &["project_faces"], Clusters),
            Self::PlaceBodies            => ("trace/place", &["place_bodies"], Place),
            Self::Trace                  => ("trace/trace", &["trace"], Trace),
        };
        Entry { file, names, layout, overrides: self.overrides() }
    }

    fn overrides(self) -> Overrides {
        let with = |more: Overrides, name, value: u32| [more, vec![(name, value)]].concat();
        match self {
            Self::ProjectN { quads } => vec![("QUADS", quads)],
            Self::CullGroups { test, one_instance } | Self::CullClusters { test, one_instance } => {
                with(test.overrides(), "ONE_INSTANCE", one_instance.into())
            }
            Self::MeasureClusters { batch, measure, curved } => {
                [batch.overrides(), CullTest::Extremes { measure, curved }.overrides()].concat()
            }
            Self::FindHits { batch, corners } => with(batch.overrides(), "CORNERS", corners),
            Self::CutHits { sink, corners } => with(sink.overrides(), "CORNERS", corners),
            Self::ProjectEdges { sink, trailing } => with(sink.overrides(), "TRAILING", trailing.into()),
            Self::ProjectFaces { one_instance } => {
                BatchKey { lane_bits: BatchKey::LANE_PER_PRIMITIVE, prefetch: false, one_instance }
                    .overrides()
            }
            _ => Vec::new(),
        }
    }
}

/// The shaders of a render pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Program {
    Lines,
    Density { keep_nearest: bool },
    Tubes,
    Glow { behind_raster: bool },
    Surfaces(ProjectionKey),
    Glass { projection: ProjectionKey, behind_raster: bool },
    Composite { attachments: Attachments, samples: u32, reversed_z: bool, linear: bool },
}

impl Program {
    pub fn entry(self) -> Entry {
        let draw =
            |file, names: &'static [_], overrides| Entry { file, names, layout: Layout::Draw, overrides };
        let behind = |behind_raster: bool| vec![("BEHIND_RASTER", behind_raster.into())];
        let (strokes, surfaces) = ("draw/strokes", "draw/surfaces");
        match self {
            Self::Lines => draw(strokes, &["line_vertex", "line_fragment"], Vec::new()),
            Self::Density { keep_nearest } => draw(
                strokes,
                &["line_vertex", "density_fragment"],
                vec![("KEEP_NEAREST", keep_nearest.into())],
            ),
            Self::Tubes => draw(strokes, &["tube_vertex", "tube_fragment"], Vec::new()),
            Self::Glow { behind_raster } => {
                draw(strokes, &["tube_vertex", "glow_fragment"], behind(behind_raster))
            }
            Self::Surfaces(projection) => {
                draw(surfaces, &["surface_vertex", "surface_fragment"], projection.overrides())
            }
            Self::Glass { projection, behind_raster } => {
                let overrides = [projection.overrides(), behind(behind_raster)].concat();
                draw(surfaces, &["surface_vertex", "glass_fragment"], overrides)
            }
            Self::Composite { attachments, samples, reversed_z, linear } => {
                let host =
                    [("SAMPLES", samples), ("REVERSED_Z", reversed_z.into()), ("LINEAR", linear.into())];
                Entry {
                    file: "draw/composite",
                    names: match attachments.host_depth {
                        true => &["screen_vertex", "composite_with_depth"],
                        false => &["screen_vertex", "composite"],
                    },
                    layout: Layout::Composite,
                    overrides: [attachments.overrides(), host.into()].concat(),
                }
            }
        }
    }
}
