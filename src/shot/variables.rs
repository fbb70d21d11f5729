//! The data's own variables: what they are called, their units, and where they point.

use glam::{DMat4, DVec4};

use super::Shot;
use crate::error::{Result, ensure};
use crate::math::{Affine4, Stretch};
use crate::mesh::Bulk;
use crate::message::Key;
use crate::scene::{Instance, MeshEntry, MeshId, Placed};

/// One of the coordinates of a mesh, as its file has it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Variable {
    pub name: String,
    /// Its own value where the mesh's coordinate is zero.
    offset: f64,
    /// Its own units in one of the mesh's.
    pub scale: f64,
}

/// Four variables that are coordinates of the whole scene, and their ranges.
#[derive(Clone, Debug)]
pub(super) struct Chart {
    pub variables: [Variable; 4],
    pub world_from_chart: Affine4,
    /// The least and the greatest coordinates that the scene ever has.
    pub limits: [DVec4; 2],
    /// How far the scene extends along each variable, less its outliers.
    pub spans: DVec4,
    /// Whether its variables are mixtures of the data's, which a rosette must then explain.
    pub is_mixed: bool,
}

impl Variable {
    /// Those of a mesh, with the names that its file gave, after one stretch and then another.
    pub fn all(dimension: usize, names: &[String], stretches: [&Stretch; 2]) -> Vec<Self> {
        let variable = |axis: usize| {
            let usual =
                || if dimension > 4 { format!("x{}", axis + 1) } else { ["x", "y", "z", "w"][axis].into() };
            let name = names.get(axis).filter(|name| !name.trim().is_empty()).cloned().unwrap_or_else(usual);
            let [(offset, scale), (later_offset, later_scale)] =
                stretches.map(|stretch| stretch.undone(axis));
            Self { name, offset: offset + scale * later_offset, scale: scale * later_scale }
        };
        (0..dimension).map(variable).collect()
    }

    pub fn value(&self, coordinate: f64) -> f64 {
        self.offset + self.scale * coordinate
    }
}

impl Shot {
    pub(super) fn add_variables(&mut self, mesh: MeshId, mut variables: Vec<Variable>) -> Result<()> {
        let labels = self.file.settings.picture.axis_labels.as_deref().unwrap_or_default();
        let (given, count) = (labels.len(), variables.len());
        ensure!(given <= count, Invalid, "{} has {given} names for {count} variables", Key("axis-labels"));
        variables.iter_mut().zip(labels).for_each(|(variable, label)| variable.name.clone_from(label));
        self.variables.insert(mesh, variables);
        Ok(())
    }

    /// An instance and its mesh's variables, if every visible instance has these in the same directions.
    fn common_variables(&self) -> Option<(Instance, &MeshEntry, &[Variable])> {
        let mut visible = self
            .scene
            .placed()
            .filter(|(_, placed, entry)| placed.instance.visible && !entry.role.is_double());
        let (_, first, entry) = visible.next()?;
        let (first, variables) = (first.instance, self.variables.get(&first.instance.mesh)?);
        let spins = &self.animation.spins;
        let spin_alike = spins.is_empty()
            || (spins.len() == self.file.instances.len()
                && spins.iter().all(|(_, spin)| *spin == spins[0].1));
        let same_units = |(a, b): (&Variable, &Variable)| (a.offset, a.scale) == (b.offset, b.scale);
        let mut others = visible.map(|(_, placed, other)| (placed.instance, other));
        let agree = others.all(|(instance, other)| {
            let columns = |entry: &'_ MeshEntry| {
                entry.source_n.as_ref().map(|source| source.projection.columns.clone())
            };
            instance.transform == first.transform
                && columns(other) == columns(entry)
                && self
                    .variables
                    .get(&instance.mesh)
                    .is_some_and(|own| own.iter().zip(variables).all(same_units))
        });
        (spin_alike && agree).then_some((first, entry, variables))
    }

    /// Each variable's name, and the way that it points in the world. Where instances disagree, the world's own axes.
    pub(super) fn directions(&self) -> Vec<(String, DVec4)> {
        let Some((instance, entry, variables)) = self.common_variables() else {
            return plain_variables().map(|variable| variable.name).into_iter().zip(DVec4::AXES).collect();
        };
        let columns = entry.source_n.as_ref().map_or(&DVec4::AXES[..], |source| &source.projection.columns);
        let pose = instance.transform.to_affine().matrix;
        // A table of three columns has no w to speak of, and one of two no z.
        let is_absent = |&axis: &usize| [entry.bounds.min[axis], entry.bounds.max[axis]] == [0.0; 2];
        let absent = [3, 2].into_iter().take_while(is_absent).filter(|_| entry.source_n.is_none()).count();
        let named =
            variables.iter().zip(columns).map(|(variable, &column)| (variable.name.clone(), pose * column));
        named.take(variables.len() - absent).collect()
    }

    /// The data's own variables, if a box along them would stand still; else the hyperplane's coordinates.
    pub(super) fn chart(&self) -> Result<Chart> {
        if let Some(chart) = self.own_chart() {
            return Ok(chart);
        }
        let (camera, is_mixed) = (self.hyperplane.camera, self.common_variables().is_some());
        let envelope = self.animation.turns().then(|| self.animation.envelope(&self.scene)).transpose()?;
        let room = envelope.as_ref().unwrap_or(&self.scene);
        let sides = room.greatest(&camera, false, |view| -> [f64; 8] {
            std::array::from_fn(|k| [view, -view][k / 4][k % 4])
        });
        let named = |variable: Variable| match is_mixed {
            true => Variable { name: format!("view {}", variable.name), ..variable },
            false => variable,
        };
        let limits = [-DVec4::from_slice(&sides[4..]), DVec4::from_slice(&sides)];
        let spans = self.bulk_spans(|placed, bulk| {
            let pose = placed.view_from_centered(&camera);
            (pose.offset, pose.matrix.abs() * bulk.half)
        });
        Ok(Chart {
            variables: plain_variables().map(named),
            world_from_chart: Affine4 { matrix: camera.basis().transpose(), offset: camera.center() },
            limits,
            spans: spans.min(limits[1] - limits[0]),
            is_mixed,
        })
    }

    /// The sides of a box about the visible bulks, given the middle and half the sides of a box about each.
    fn bulk_spans(&self, box_of: impl Fn(&Placed, &Bulk) -> (DVec4, DVec4)) -> DVec4 {
        let visible = self
            .scene
            .placed()
            .filter(|(_, placed, entry)| placed.instance.visible && entry.vertex_count() > 0);
        let boxes = visible.map(|(_, placed, entry)| box_of(placed, &entry.bounds.bulk));
        let corners = boxes.map(|(middle, half)| [middle - half, middle + half]);
        let whole = corners.reduce(|[low, high], [min, max]| [low.min(min), high.max(max)]);
        whole.map_or(DVec4::ZERO, |[low, high]| high - low)
    }

    /// The chart, if axes are drawn along it.
    pub(super) fn axes(&self) -> Option<&Chart> {
        self.chart.as_ref().filter(|_| self.file.settings.picture.axes == Some(true))
    }

    fn own_chart(&self) -> Option<Chart> {
        let (instance, entry, variables) = self.common_variables().filter(|_| !self.animation.turns())?;
        let world_from_chart = instance.transform.to_affine();
        let visible = self
            .scene
            .placed()
            .filter(|(_, placed, entry)| placed.instance.visible && entry.vertex_count() > 0);
        let limits = visible.map(|(.., entry)| [entry.bounds.min, entry.bounds.max]);
        let limits = limits.reduce(|[low, high], [min, max]| [low.min(min), high.max(max)])?;
        let spans = self.bulk_spans(|_, bulk| (bulk.center, bulk.half));
        // An oblique hyperplane would drag the box along as it sweeps.
        let normal = (self.hyperplane.camera.basis() * world_from_chart.matrix).row(3);
        if self.animation.sweep.is_some() && sole_axis(&normal.to_array()).is_none() {
            return None;
        }
        let Some(source) = &entry.source_n else {
            return Some(Chart {
                variables: variables.to_vec().try_into().ok()?,
                world_from_chart,
                limits,
                spans,
                is_mixed: false,
            });
        };

        // The descent must keep four variables as they are, and drop the rest.
        let (projection, center) = (&source.projection, source.mesh.bounding_sphere().0);
        let kept = |axis: usize| {
            let row: Vec<_> = projection.columns.iter().map(|column| column[axis]).collect();
            let number =
                sole_axis(&row).filter(|_| projection.recession.iter().all(|&slope| slope == 0.0))?;
            let own = &variables[number];
            let offset = own.value(center[number] - projection.origin[axis] / row[number]);
            Some(Variable { name: own.name.clone(), offset, scale: own.scale / row[number] })
        };
        Some(Chart {
            variables: [kept(0)?, kept(1)?, kept(2)?, kept(3)?],
            world_from_chart,
            limits,
            spans,
            is_mixed: false,
        })
    }
}

impl Chart {
    /// How far each coordinate of a section may be off, for the rounding of the passes.
    pub fn rounding(&self, view_from_chart: DMat4) -> DVec4 {
        1e-6 * (view_from_chart.inverse().abs() * view_from_chart.abs() * self.spans)
    }
}

fn plain_variables() -> [Variable; 4] {
    let all = Variable::all(4, &[], [&Stretch::default(); 2]);
    std::array::from_fn(|axis| all[axis].clone())
}

/// The axis that a vector lies along, if it does.
pub(super) fn sole_axis(vector: &[f64]) -> Option<usize> {
    let longest = vector.iter().fold(0.0, |longest, part| part.abs().max(longest));
    let mut axes = (0..vector.len()).filter(|&axis| vector[axis].abs() > 1e-14 * longest);
    axes.next().filter(|_| axes.next().is_none())
}
