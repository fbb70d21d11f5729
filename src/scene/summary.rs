//! Totals over a scene's instances, kept exact in logarithmic time for each change.

use glam::{DMat4, DVec4};

use super::{Layer, MeshEntry, Placed, PrimitiveStats};
use crate::math::Camera4;
use crate::mesh::ValueStats;

/// The layers with statistics of their own, in the order of [`Layer`].
const COUNTED: [Layer; 7] = [
    Layer::Wires,
    Layer::Faces,
    Layer::CutEdges,
    Layer::LoneEdges,
    Layer::Outlines,
    Layer::Solids,
    Layer::Cells,
];

/// Of the visible instances.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    /// A box around the bounding spheres.
    low: DVec4,
    high: DVec4,
    /// A box around the meshes' bulks.
    bulk_low: DVec4,
    bulk_high: DVec4,
    /// Half the sides of each bulk's own box, summed with the number of its edges as a weight.
    weighted_reach: DVec4,
    weight: f64,
    /// Those of a layer that is cut are [relative](MeshEntry::relative_stats).
    stats: [PrimitiveStats; COUNTED.len()],
    values: ValueStats,
    /// The same, of the instances that are coloured by a quantity, and by classes.
    pub quantities: ValueStats,
    pub classes: ValueStats,
    pub max_radius: f64,
    /// From a mesh as it was clustered to the world.
    pub max_scale: f64,
    /// Whether any instance has a colour of its own.
    pub tinted: bool,
    /// Whether any mesh has faces and no cells.
    pub has_bare_faces: bool,
}

impl Summary {
    pub(super) const EMPTY: Self = Self {
        low: DVec4::INFINITY,
        high: DVec4::NEG_INFINITY,
        bulk_low: DVec4::INFINITY,
        bulk_high: DVec4::NEG_INFINITY,
        weighted_reach: DVec4::ZERO,
        weight: 0.0,
        stats: [PrimitiveStats { count: 0.0, length: 0.0, depth: 0.0 }; COUNTED.len()],
        values: ValueStats::EMPTY,
        quantities: ValueStats::EMPTY,
        classes: ValueStats::EMPTY,
        max_radius: 0.0,
        max_scale: 0.0,
        tinted: false,
        has_bare_faces: false,
    };

    pub(super) fn of(placed: &Placed, entry: &MeshEntry, world_from_object: DMat4) -> Self {
        let instance = &placed.instance;
        if !instance.visible || entry.vertex_count() == 0 {
            return Self::EMPTY;
        }
        let (max_scale, clustered) = (instance.transform.max_scale(), entry.mesh.bounds().radius);
        let stats_of = |layer: Layer| {
            let rank = layer.rank().corners() - 2;
            let stats =
                if layer.is_cut() { entry.relative_stats[rank] } else { entry.stats[rank].scaled(max_scale) };
            stats.times(f64::from(layer.holds(instance, &entry.mesh, &entry.role)))
        };
        let (reach, weight) = (entry.bounds.bulk.reaches(world_from_object), entry.stats[0].count);
        let (values, has_classes) = (entry.mesh.value_stats(), !entry.mesh.data().classes.is_empty());
        let shown_if =
            |holds: bool| if holds && instance.color.is_none() { values } else { ValueStats::EMPTY };
        Self {
            low: placed.center - placed.radius,
            high: placed.center + placed.radius,
            bulk_low: placed.center - reach,
            bulk_high: placed.center + reach,
            weighted_reach: weight * reach,
            weight,
            stats: COUNTED.map(stats_of),
            values,
            quantities: shown_if(!has_classes),
            classes: shown_if(has_classes),
            max_radius: placed.radius,
            max_scale: max_scale
                * if clustered > 0.0 { (entry.bounds.radius / clustered).max(1.0) } else { 1.0 },
            tinted: instance.color.is_some(),
            has_bare_faces: entry.mesh.cell_count() == 0
                && !entry.mesh.is_wireframe()
                && !entry.role.is_double(),
        }
    }

    fn join(&self, other: &Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            bulk_low: self.bulk_low.min(other.bulk_low),
            bulk_high: self.bulk_high.max(other.bulk_high),
            weighted_reach: self.weighted_reach + other.weighted_reach,
            weight: self.weight + other.weight,
            stats: std::array::from_fn(|layer| self.stats[layer] + other.stats[layer]),
            values: self.values.join(other.values),
            quantities: self.quantities.join(other.quantities),
            classes: self.classes.join(other.classes),
            max_radius: self.max_radius.max(other.max_radius),
            max_scale: self.max_scale.max(other.max_scale),
            tinted: self.tinted || other.tinted,
            has_bare_faces: self.has_bare_faces || other.has_bare_faces,
        }
    }

    pub fn stats(&self, layer: Layer) -> PrimitiveStats {
        self.stats[match layer {
            Layer::Trail => Layer::Wires,
            Layer::Slab => Layer::CutEdges,
            counted => counted,
        } as usize]
    }

    pub fn value_range(&self) -> Option<[f64; 2]> {
        self.values.range()
    }

    /// Whether any instance is coloured by its values.
    pub fn shows_values(&self) -> bool {
        self.quantities.join(self.classes).range().is_some()
    }

    /// The centre and radius of a sphere about the scene, for judging its size: around the box, or one
    /// instance's own if that alone fills the box.
    pub fn sphere(&self) -> (DVec4, f64) {
        if self.low.x > self.high.x {
            return (DVec4::ZERO, 0.0);
        }
        let half = 0.5 * (self.high - self.low);
        let alone = half.max_element() <= self.max_radius * (1.0 + 1e-6);
        (self.low.midpoint(self.high), if alone { self.max_radius } else { half.length() })
    }

    /// The scene's size as a section sees it.
    pub fn extent(&self, camera: &Camera4) -> ViewExtent {
        if self.weight == 0.0 {
            return ViewExtent { center: -(camera.basis() * camera.center()), ..ViewExtent::default() };
        }
        let basis = camera.basis();
        let in_view =
            |half: DVec4| DVec4::from_array([0, 1, 2, 3].map(|axis| (basis.row(axis) * half).length()));
        let typical = in_view(self.weighted_reach / self.weight);
        let whole = in_view(0.5 * (self.bulk_high - self.bulk_low)).max(typical);
        let instance_radius = typical.truncate().max_element();
        ViewExtent {
            center: basis * (self.bulk_low.midpoint(self.bulk_high) - camera.center()),
            radius: instance_radius + (whole - typical).truncate().length(),
            w_reach: whole.w,
            instance_radius,
            instance_w_reach: typical.w,
        }
    }
}

/// The size of a scene in view coordinates, less its outliers. Space and w are kept apart, because their
/// units may have nothing in common.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ViewExtent {
    pub center: DVec4,
    /// In x, y and z.
    pub radius: f64,
    pub w_reach: f64,
    /// The same two for a typical instance.
    pub instance_radius: f64,
    pub instance_w_reach: f64,
}

/// A complete binary tree with a leaf for each instance slot.
#[derive(Debug, Default)]
pub(super) struct SummaryTree {
    /// Node 1 is the root; the children of node n are 2n and 2n + 1.
    nodes: Vec<Summary>,
}

impl SummaryTree {
    pub fn total(&self) -> &Summary {
        self.nodes.get(1).unwrap_or(&Summary::EMPTY)
    }

    pub fn set(&mut self, slot: u32, summary: Summary) {
        let (slot, leaves) = (slot as usize, self.nodes.len() / 2);
        if slot >= leaves {
            let wider = (slot + 1).next_power_of_two();
            let old = std::mem::replace(&mut self.nodes, vec![Summary::EMPTY; 2 * wider]);
            self.nodes[wider..wider + leaves].copy_from_slice(&old[leaves..]);
            (1..wider).rev().for_each(|node| self.rejoin(node));
        }
        let mut node = self.nodes.len() / 2 + slot;
        self.nodes[node] = summary;
        while node > 1 {
            node /= 2;
            self.rejoin(node);
        }
    }

    fn rejoin(&mut self, node: usize) {
        self.nodes[node] = self.nodes[2 * node].join(&self.nodes[2 * node + 1]);
    }
}
