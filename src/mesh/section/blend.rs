//! The data of a mesh's vertices, carried to the points of its section.

use rayon::prelude::*;

use crate::mesh::{Field, MeshData, interpolate};

/// A place on an edge, from the end that is nearer the hyperplane.
#[derive(Clone, Copy)]
pub(super) struct Blend {
    pub ends: [u32; 2],
    pub share: f64,
}

/// Where the data of a point comes from.
#[derive(Clone, Copy)]
pub(super) enum Stencil {
    Edge(Blend),
    /// Between two places on edges, where a section crosses itself.
    Between([Blend; 2], f64),
}

impl Stencil {
    fn apply(self, values: &[f64], is_class: bool) -> f64 {
        let mix = |ends, share| interpolate(ends, share, is_class);
        let on_edge = |blend: Blend| mix(blend.ends.map(|end| values[end as usize]), blend.share);
        match self {
            Self::Edge(blend) => on_edge(blend),
            Self::Between(blends, share) => mix(blends.map(on_edge), share),
        }
    }
}

/// The mesh's values, or none, and each of its fields, at so many points.
pub(super) fn carry(
    data: &MeshData,
    count: usize,
    stencil: impl Fn(usize) -> Stencil + Sync,
) -> (Vec<f64>, Vec<Field>) {
    let at_points = |values: &[f64], classes: &[String]| -> Vec<f64> {
        let points = (0..if values.is_empty() { 0 } else { count }).into_par_iter().with_min_len(1 << 12);
        points.map(|point| stencil(point).apply(values, !classes.is_empty())).collect()
    };
    let field = |Field { name, values, classes }: &Field| Field {
        name: name.clone(),
        values: at_points(values, classes),
        classes: classes.clone(),
    };
    (at_points(&data.values, &data.classes), data.fields.iter().map(field).collect())
}
