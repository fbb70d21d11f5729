//! Typed keys for every pipeline. Only this file and `overrides.rs` spell an entry point or an override.

use super::layouts::Layout;
use super::overrides::{
    Attachments, CullTest, LaneKey, Measure, OverflowKey, Overrides, ProjectionKey, SinkKey,
};

/// What a key stands for.
#[derive(Debug)]
pub(super) struct Entry {
    /// The file under `shaders/` that is linked into the pipeline's module.
    pub file: &'static str,
    /// The compute entry point, or the vertex and the fragment one.
    pub names: Vec<&'static str>,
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
    Pose,
    ScheduleClusters,
    ScheduleHits,
    ScheduleDraw,
    ScheduleSection,
    Cull { lanes: LaneKey, test: CullTest },
    UpdateTileDepths { drawn: bool },
    MeasureGroups { lanes: LaneKey, measure: Measure, curved: bool },
    MeasureDensity,
    PublishMeasures,
    FindHits { lanes: LaneKey, corners: u32 },
    CutHits { sink: SinkKey, corners: u32 },
    CutCandidates { sink: SinkKey, corners: u32 },
    ProjectEdges { sink: SinkKey, trailing: bool },
    ProjectFaces { sink: SinkKey },
    PlaceBodies,
    Trace,
}

impl Kernel {
    #[rustfmt::skip]
    pub fn entry(self) -> Entry {
        use Layout::{Clusters, Occlude, Place, Pose, ProjectN, Refit, Schedule, Trace};
        let (file, name, layout) = match self {
            Self::ProjectN { .. }         => ("passes/project_n", "project_n", ProjectN),
            Self::Gather                  => ("passes/refit", "gather", Refit),
            Self::RefitBoxes              => ("passes/refit", "refit_boxes", Refit),
            Self::RefitSupports           => ("passes/refit", "refit_supports", Refit),
            Self::SumSphere               => ("passes/refit", "sum_sphere", Refit),
            Self::StoreSphere             => ("passes/refit", "store_sphere", Refit),
            Self::Pose                    => ("passes/pose", "pose", Pose),
            Self::ScheduleClusters        => ("passes/schedule", "schedule_clusters", Schedule),
            Self::ScheduleHits            => ("passes/schedule", "schedule_hits", Schedule),
            Self::ScheduleDraw            => ("passes/schedule", "schedule_draw", Schedule),
            Self::ScheduleSection         => ("passes/schedule", "schedule_section", Schedule),
            Self::Cull { .. }             => ("passes/cull", "cull", Clusters),
            Self::UpdateTileDepths { .. } => ("passes/occlude", "update_tile_depths", Occlude),
            Self::MeasureGroups { .. }    => ("passes/measure", "measure_groups", Clusters),
            Self::MeasureDensity          => ("passes/measure", "measure_density", Schedule),
            Self::PublishMeasures         => ("passes/measure", "publish_measures", Schedule),
            Self::FindHits { .. }         => ("passes/slice", "find_hits", Clusters),
            Self::CutHits { .. }          => ("passes/slice", "cut_hits", Clusters),
            Self::CutCandidates { .. }    => ("passes/slice", "cut_candidates", Clusters),
            Self::ProjectEdges { .. }     => ("passes/project", "project_edges", Clusters),
            Self::ProjectFaces { .. }     => ("passes/project", "project_faces", Clusters),
            Self::PlaceBodies             => ("trace/place", "place_bodies", Place),
            Self::Trace                   => ("trace/trace", "trace", Trace),
        };
        Entry { file, names: vec![name], layout, overrides: self.overrides() }
    }

    fn overrides(self) -> Overrides {
        let with = |more: Overrides, name, value: u32| [more, vec![(name, value)]].concat();
        match self {
            Self::ProjectN { quads } => vec![("QUADS", quads)],
            Self::Cull { lanes, test } => [lanes.overrides(), test.overrides()].concat(),
            Self::UpdateTileDepths { drawn } => vec![("DRAWN", drawn.into())],
            Self::MeasureGroups { lanes, measure, curved } => {
                with(with(lanes.overrides(), "MEASURE", measure as u32), "CURVED", curved.into())
            }
            Self::FindHits { lanes, corners } => with(lanes.overrides(), "CORNERS", corners),
            Self::CutHits { sink, corners } | Self::CutCandidates { sink, corners } => {
                with(sink.overrides(), "CORNERS", corners)
            }
            Self::ProjectEdges { sink, trailing } => with(sink.overrides(), "TRAILING", trailing.into()),
            Self::ProjectFaces { sink } => sink.overrides(),
            _ => Vec::new(),
        }
    }
}

/// How primitives look when they are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Material {
    /// `listed` ones are line primitives, and the others quadrilaterals.
    Lines {
        listed: bool,
    },
    Density {
        listed: bool,
        keep_nearest: bool,
        hues: bool,
    },
    Tubes,
    Glow {
        behind_raster: bool,
    },
    Surfaces {
        projection: ProjectionKey,
        classes: bool,
    },
    Glass {
        projection: ProjectionKey,
        classes: bool,
        behind_raster: bool,
    },
}

impl Material {
    pub fn is_listed(self) -> bool {
        matches!(self, Self::Lines { listed: true } | Self::Density { listed: true, .. })
    }

    /// Its file, its vertex entry point there, and that in `draw/overflow.wgsl`.
    fn vertex_stage(self) -> [&'static str; 3] {
        match self {
            _ if self.is_listed() => ["draw/line_list", "listed_vertex", "overflow_listed_vertex"],
            Self::Lines { .. } | Self::Density { .. } => {
                ["draw/strokes", "line_vertex", "overflow_line_vertex"]
            }
            Self::Tubes | Self::Glow { .. } => ["draw/strokes", "tube_vertex", "overflow_tube_vertex"],
            Self::Surfaces { .. } | Self::Glass { .. } => {
                ["draw/surfaces", "surface_vertex", "overflow_surface_vertex"]
            }
        }
    }

    fn fragment_stage(self) -> (&'static str, Overrides) {
        let behind = |behind_raster: bool| vec![("BEHIND_RASTER", behind_raster.into())];
        let surface = |projection: ProjectionKey, classes: bool| {
            [projection.overrides(), vec![("CLASSES", classes.into())]].concat()
        };
        match self {
            Self::Lines { listed } => (if listed { "listed_fragment" } else { "line_fragment" }, Vec::new()),
            Self::Density { listed, keep_nearest, hues } => (
                if listed { "listed_density_fragment" } else { "density_fragment" },
                vec![("COUNT", 1), ("KEEP_NEAREST", keep_nearest.into()), ("HUES", hues.into())],
            ),
            Self::Tubes => ("tube_fragment", Vec::new()),
            Self::Glow { behind_raster } => ("glow_fragment", behind(behind_raster)),
            Self::Surfaces { projection, classes } => ("surface_fragment", surface(projection, classes)),
            Self::Glass { projection, classes, behind_raster } => {
                ("glass_fragment", [surface(projection, classes), behind(behind_raster)].concat())
            }
        }
    }
}

/// The shaders of a render pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Program {
    /// Draws the append buffer.
    Records(Material),
    /// Draws the live clusters of a run that outgrew it.
    Overflow(Material, OverflowKey),
    Composite {
        attachments: Attachments,
        samples: u32,
        reversed_z: bool,
        linear: bool,
    },
}

impl Program {
    pub fn entry(self) -> Entry {
        match self {
            Self::Records(material) => {
                let ([file, vertex, _], (fragment, overrides)) =
                    (material.vertex_stage(), material.fragment_stage());
                Entry { file, names: vec![vertex, fragment], layout: Layout::Draw, overrides }
            }
            Self::Overflow(material, key) => {
                let ([.., vertex], (fragment, own)) = (material.vertex_stage(), material.fragment_stage());
                let overrides = [own, key.overrides()].concat();
                Entry {
                    file: "draw/overflow",
                    names: vec![vertex, fragment],
                    layout: Layout::Overflow,
                    overrides,
                }
            }
            Self::Composite { attachments, samples, reversed_z, linear } => {
                let host =
                    [("SAMPLES", samples), ("REVERSED_Z", reversed_z.into()), ("LINEAR", linear.into())];
                let fragment = if attachments.host_depth { "composite_with_depth" } else { "composite" };
                Entry {
                    file: "draw/composite",
                    names: vec!["screen_vertex", fragment],
                    layout: Layout::Composite,
                    overrides: [attachments.overrides(), host.into()].concat(),
                }
            }
        }
    }

    /// Its primitives, and the vertex buffer that it takes them from, if any.
    pub fn assembly(self) -> (wgpu::PrimitiveTopology, Option<wgpu::VertexBufferLayout<'static>>) {
        use wgpu::PrimitiveTopology::{LineList, TriangleList};
        match self {
            Self::Records(material) if material.is_listed() => (LineList, Some(LINE_END)),
            Self::Overflow(material, _) if material.is_listed() => (LineList, None),
            _ => (TriangleList, None),
        }
    }
}

/// `LineEnd` in `shared/raster.wgsl`.
pub(super) const LINE_END: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: 24,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32, 2 => Uint32, 3 => Uint32],
};
