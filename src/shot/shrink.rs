//! A projection's cells as solids.
//!
//! Each instance gets a double: its cells taken apart, which the passes draw as they do any faces. Which cells show
//! depends on the pose, so the others are shrunk to nothing, and a change costs a refit and no new mesh.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec4;

use super::Shot;
use crate::error::{Result, ensure};
use crate::math::{Camera4, Projection, cross};
use crate::mesh::{Apart, Mesh4};
use crate::message::Key;
use crate::plan::ColorScale;
use crate::scene::{InstanceId, MeshEntry, MeshId, Placed};
use crate::settings::{Cells, Facing};

/// Distances and slopes that differ by this share differ by rounding.
const NOISE: f64 = 1e-9;

#[derive(Debug, Default)]
pub(super) struct Shrunken {
    pub meshes: BTreeMap<MeshId, ShrunkenMesh>,
    doubles: BTreeMap<InstanceId, Double>,
}

#[derive(Debug)]
pub(super) struct ShrunkenMesh {
    pub apart: Apart,
    /// Whether each cell is of a kind that was asked for.
    is_wanted: Vec<bool>,
    /// Which side was asked for, and the corners that give each cell's outward normal.
    side: Option<(Facing, Vec<[u32; 4]>)>,
    /// Whether the cells bound a solid.
    is_closed: bool,
}

#[derive(Debug)]
struct Double {
    id: InstanceId,
    /// The cells that it shows, and the motion of the vertices that they were placed by.
    placed_for: (Vec<bool>, u64),
}

impl Shot {
    /// Takes the meshes' cells apart, if the settings ask for that and it has yet to be done.
    pub(super) fn shrink_cells(&mut self) -> Result<()> {
        let picture = &self.file.settings.picture;
        let Some(factor) = picture.shrink_factor().filter(|_| self.shrunken.meshes.is_empty()) else {
            return Ok(());
        };
        ensure!(
            factor > 0.0 && factor <= 1.0,
            Invalid,
            "{} is {factor}; it is the share of its size that a cell keeps, above 0 and up to 1",
            Key("shrink")
        );
        let (cells, scale) = (picture.cells.clone().unwrap_or_default(), self.color_scale()?);
        let (mut meshes, mut most_kinds) = (BTreeMap::new(), None);
        for (name, id) in &self.meshes {
            let mesh = self.scene.mesh(*id)?;
            if mesh.cell_count() > 0 {
                mesh.ensure_room_apart(self.scene.instances().filter(|(_, it)| it.mesh == *id).count())?;
                let made = ShrunkenMesh::new(mesh, factor, &cells, scale.as_ref());
                let (shrunken, kinds) = made.map_err(|error| error.in_file(name))?;
                meshes.insert(*id, shrunken);
                most_kinds = most_kinds.max(kinds);
            }
        }
        if let (Some(&kind), Some(count)) = (cells.kinds.iter().max(), most_kinds) {
            ensure!(
                (kind as usize) < count,
                Invalid,
                "{} names kind {kind}, but the kinds of cell are numbered from 0 to {}",
                Key("cells"),
                count - 1
            );
        }
        self.shrunken.meshes = meshes;
        Ok(())
    }

    /// Brings the doubles up to date with the instances and the frame's 4D camera.
    pub(super) fn place_cells(&mut self) -> Result<()> {
        // The cameras are fitted to the meshes themselves.
        if (!self.is_framed && self.shrunken.doubles.is_empty()) || self.shrunken.meshes.is_empty() {
            return Ok(());
        }
        let Shrunken { meshes, doubles } = &mut self.shrunken;
        for (id, instance) in Vec::from_iter(self.scene.instances().map(|(id, instance)| (id, *instance))) {
            let Some(shrunken) = meshes.get(&instance.mesh) else { continue };
            let double = match doubles.remove(&id) {
                Some(double) => double,
                None => {
                    let ends: Arc<[u32]> =
                        shrunken.apart.pieces.iter().map(|it| it.faces.end as u32).collect();
                    let id = self.scene.add_double(id, shrunken.apart.mesh.clone(), ends)?;
                    Double { id, placed_for: Default::default() }
                }
            };
            let Some((_, placed, entry)) = self.scene.instance_at(id.index()) else { continue };
            let placed_for = (shrunken.shown(placed, entry, &self.frame.camera4), entry.motion);
            let positions = (placed_for != double.placed_for)
                .then(|| shrunken.apart.positions(entry.vertices(), |cell| placed_for.0[cell]));
            self.scene.follow(double.id, id, positions)?;
            doubles.insert(id, Double { placed_for, ..double });
        }
        Ok(())
    }
}

impl ShrunkenMesh {
    /// Also gives the number of kinds, if they were needed.
    fn new(
        mesh: &Mesh4,
        factor: f64,
        cells: &Cells,
        scale: Option<&ColorScale>,
    ) -> Result<(Self, Option<usize>)> {
        let (values, has_classes) = (&mesh.data().values, !mesh.data().classes.is_empty());
        let by_value = |corners: &[u32]| {
            let scale = scale.filter(|_| mesh.value_range().is_some())?;
            let mut own: Vec<f64> = corners.iter().map(|&corner| values[corner as usize]).collect();
            own.sort_by(f64::total_cmp);
            let commonest = own.chunk_by(|a, b| a == b).max_by_key(|run| run.len())?[0];
            Some(scale.color(if has_classes {
                commonest
            } else {
                own.iter().sum::<f64>() / own.len() as f64
            }))
        };
        let kinds = (!cells.kinds.is_empty()).then(|| mesh.cell_kinds(usize::MAX)).flatten();
        let is_wanted =
            |cell: usize| kinds.as_ref().is_none_or(|kinds| cells.kinds.contains(&kinds.of_cell[cell]));
        let side = (cells.facing != Facing::All).then(|| mesh.outward_corners()).transpose()?;
        let shrunken = Self {
            apart: Apart::new(mesh, factor, by_value)?,
            is_wanted: (0..mesh.cell_count()).map(is_wanted).collect(),
            side: side.map(|corners| (cells.facing, corners)),
            is_closed: mesh.topology()?.is_some_and(|topology| topology.closed),
        };
        Ok((shrunken, kinds.map(|kinds| kinds.kinds.len())))
    }

    /// Whether each cell of an instance shows.
    pub fn shown(&self, placed: &Placed, entry: &MeshEntry, camera: &Camera4) -> Vec<bool> {
        let (pose, vertices) = (placed.view_from_centered(camera), entry.vertices());
        let in_view = |point: DVec4| pose.transform_point(point - entry.bounds.bulk.center);
        let center = |cell: usize| in_view(self.apart.center(vertices, cell));
        let eye = camera.distance() * DVec4::W;

        let mut shown = self.is_wanted.clone();
        if let Some((facing, corners)) = &self.side {
            let sign =
                if (*facing == Facing::Front) == placed.instance.transform.mirrors() { -1.0 } else { 1.0 };
            for (is_shown, corners) in shown.iter_mut().zip(corners) {
                let [a, b, c, d] = corners.map(|corner| in_view(vertices[corner as usize]));
                let sight = if camera.projection() == Projection::Perspective { eye - a } else { DVec4::W };
                *is_shown &=
                    sign * cross(b - a, c - a, d - a).normalize_or_zero().dot(sight.normalize()) > NOISE;
            }
        }

        // The nearest cell of a closed mesh would hold all the others, and in stereographic projection it is inside out.
        let distance = |cell: usize| match camera.projection() {
            Projection::Stereographic => 2.0 - center(cell).normalize_or_zero().w,
            _ => center(cell).distance(eye),
        };
        if self.is_closed
            && camera.projection() != Projection::Parallel
            && shown.iter().filter(|&&it| it).count() > 1
        {
            let distances: Vec<_> = (0..shown.len()).map(distance).collect();
            let least = distances.iter().copied().fold(f64::MAX, f64::min);
            shown[distances.iter().position(|&it| it <= least * (1.0 + NOISE)).unwrap_or_default()] = false;
        }
        shown
    }
}
