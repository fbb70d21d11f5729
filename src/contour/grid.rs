//! A scalar field on a regular grid, in memory that the caller keeps.

use std::fmt;

use glam::{DMat4, DVec4};
use rayon::prelude::*;

use super::contours::{Contour, Contours};
use super::hypercubes::{Carried, Crossing, Height, Marching};
use super::lattice::{Lattice, Point, ScalarField};
use super::layout::Layout;
use super::numbers::{Numbers, Sample};
use super::surface::{bounded, is_measured, share_of};
use super::threshold::threshold;
use crate::error::{Result, ensure};
use crate::math::{Affine4, MAX_COORDINATE, in_range};
use crate::mesh::{Mesh4, MeshData, interpolate};

/// Borrowed samples of a scalar field, at the points of a regular 4D grid. NaN marks one with no data.
///
/// ```
/// use hyperslice::glam::DVec4;
/// use hyperslice::{Contours, Grid4, Hyperplane, Transform4};
///
/// let place = |index: usize| [4096, 256, 16, 1].map(|step| (index / step % 16) as f32 / 7.5 - 1.0);
/// let radii: Vec<f32> = (0..65536).map(|index| place(index).iter().map(|x| x * x).sum::<f32>().sqrt()).collect();
///
/// let grid = Grid4::new(&radii, [16; 4])?.with_spacing(DVec4::splat(1.0 / 7.5)).with_origin(DVec4::NEG_ONE);
/// let hypersphere = grid.contour(&Contours::at(0.5), None)?;
/// let sphere = hypersphere.section(&Transform4::IDENTITY, &Hyperplane { at: 0.3, ..Hyperplane::default() })?;
/// assert!(sphere.vertices.iter().all(|vertex| (vertex.length() - 0.4).abs() < 0.03));
/// # Ok::<(), hyperslice::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Grid4<'a> {
    numbers: Numbers<'a>,
    shape: [usize; 4],
    /// Where the sample at the origin starts, in bytes.
    first: usize,
    strides: [isize; 4],
    placement: Affine4,
    holds_classes: bool,
    #[cfg_attr(not(feature = "io"), expect(dead_code))]
    pub(crate) is_boolean: bool,
}

impl<'a> Grid4<'a> {
    /// The last axis varies fastest in `samples`. The axes are x, y, z and w, with steps of 1 from the origin.
    pub fn new<T: Sample>(samples: &'a [T], shape: [usize; 4]) -> Result<Self> {
        let product = |sides: &[usize]| sides.iter().fold(1usize, |n, &side| n.saturating_mul(side));
        let (count, needed) = (samples.len(), product(&shape));
        ensure!(count == needed, Invalid, "a grid of shape {shape:?} needs {needed} samples, not {count}");
        let strides =
            [1, 2, 3, 4].map(|next| product(&shape[next..]).saturating_mul(size_of::<T>()) as isize);
        Self::from_bytes(bytemuck::cast_slice(samples), T::KIND, shape, 0, strides)
    }

    /// Any array as NumPy describes it. `kind` is a type such as `<f4`, the sample `[0, 0, 0, 0]` starts at byte
    /// `first`, and `strides` are in bytes and may be negative or zero.
    pub fn from_bytes(
        bytes: &'a [u8],
        kind: &str,
        shape: [usize; 4],
        first: usize,
        strides: [isize; 4],
    ) -> Result<Self> {
        const MOST_SAMPLES: f64 = (1u64 << 38) as f64;
        let numbers = Numbers::new(bytes, kind)?;
        ensure!(
            shape.iter().all(|&side| side >= 2),
            Invalid,
            "the grid has shape {shape:?}, but needs at least 2 samples along each axis"
        );
        let (count, most) = (shape.iter().map(|&side| side as f64).product::<f64>(), usize::MAX as f64 / 4.0);
        let most = most.min(MOST_SAMPLES);
        ensure!(count <= most, TooLarge, "the grid has {count:e} samples; the limit is {most:e}");
        let spans = [0, 1, 2, 3].map(|axis| (shape[axis] - 1) as i128 * strides[axis] as i128);
        let [low, high] = [i128::min, i128::max]
            .map(|pick| first as i128 + spans.map(|span| pick(span, 0)).iter().sum::<i128>());
        let (end, length) = (high + numbers.size as i128, bytes.len());
        ensure!(
            low >= 0 && end <= length as i128,
            Invalid,
            "the grid's shape {shape:?} needs bytes {low} to {end}, but there are {length}"
        );
        let placement = Affine4 { matrix: DMat4::IDENTITY, offset: DVec4::ZERO };
        Ok(Self {
            numbers,
            shape,
            first,
            strides,
            placement,
            holds_classes: false,
            is_boolean: kind.ends_with("b1"),
        })
    }

    /// Takes the axes that the grid has now to be those that `layout` names, and puts them in the order x, y, z, w.
    pub fn with_layout(self, layout: Layout) -> Self {
        let places = layout.places();
        Self {
            shape: places.map(|axis| self.shape[axis]),
            strides: places.map(|axis| self.strides[axis]),
            ..self
        }
    }

    /// Swaps and reverses the axes of space to run as another grid's do. `None` if the samples then lie elsewhere.
    #[cfg(feature = "io")]
    pub(crate) fn aligned_with(self, grid: &Grid4) -> Option<Self> {
        /// As a share of a step. A scanner's placement is in single precision.
        const SLACK: f64 = 0.1;
        let own_from_space = self.placement.matrix.inverse();
        let mut aligned = Self { placement: grid.placement, ..self };
        let mut gap = own_from_space * (grid.placement.offset - self.placement.offset);
        let mut drift = DVec4::ZERO;
        for axis in 0..3 {
            let step = own_from_space * grid.placement.matrix.col(axis);
            let own = step.truncate().abs().max_position();
            let (last, sign) = (self.shape[own] - 1, step[own].signum());
            (aligned.shape[axis], aligned.strides[axis]) =
                (self.shape[own], self.strides[own] * sign as isize);
            if sign < 0.0 {
                aligned.first = aligned.first.wrapping_add_signed(last as isize * self.strides[own]);
                gap[own] -= last as f64;
            }
            drift += (step - DVec4::AXES[own] * sign).abs() * last as f64;
        }
        (gap.abs() + drift).truncate().cmplt(glam::DVec3::splat(SLACK)).all().then_some(aligned)
    }

    /// The steps along x, y, z and w. A negative one mirrors, and the axes of an oblique grid keep their directions.
    pub fn with_spacing(mut self, spacing: DVec4) -> Self {
        for axis in 0..4 {
            let step = self.placement.matrix.col_mut(axis);
            *step = *step / step.length() * spacing[axis];
        }
        self
    }

    /// Where the first sample is.
    pub fn with_origin(mut self, origin: DVec4) -> Self {
        self.placement.offset = origin;
        self
    }

    /// Any map from a sample's four indices to its position, such as a scanner's.
    pub fn with_placement(self, placement: Affine4) -> Self {
        Self { placement, ..self }
    }

    /// Each value is `slope` times the stored number, plus `intercept`.
    pub fn with_scaling(mut self, slope: f64, intercept: f64) -> Self {
        self.numbers.scaling = Some([slope, intercept]).filter(|&scaling| scaling != [1.0, 0.0]);
        self
    }

    /// The samples are labels. Where they colour a mesh, each vertex takes the nearest and none is interpolated.
    pub fn of_classes(self) -> Self {
        Self { holds_classes: true, ..self }
    }

    /// The samples along x, y, z and w.
    pub fn shape(&self) -> [usize; 4] {
        self.shape
    }

    /// From a sample's four indices to its position.
    pub fn placement(&self) -> Affine4 {
        self.placement
    }

    /// The least and the greatest value within ±10³⁰, if there is any. Those beyond count as infinite.
    pub fn range(&self) -> Option<[f64; 2]> {
        self.range_and_excess().0
    }

    /// The range, and a finite sample beyond it, such as a fill value.
    pub(crate) fn range_and_excess(&self) -> (Option<[f64; 2]>, Option<f64>) {
        let finite = self.range_within(f64::MAX);
        match finite.into_iter().flatten().find(|&end| !is_measured(end)) {
            None => (finite, None),
            excess => (self.range_within(MAX_COORDINATE), excess),
        }
    }

    fn range_within(&self, limit: f64) -> Option<[f64; 2]> {
        const RUN: usize = 1 << 11;
        let (lattice, none) = (self.lattice(), [f64::INFINITY, f64::NEG_INFINITY]);
        let of_run = |values: &mut [f64; RUN], first: usize| {
            let values = &mut values[..RUN.min(lattice.count() - first)];
            self.read(&lattice, first, values);
            // Eight at a time, since each comparison waits for the one before.
            let (mut least, mut most) = ([none[0]; 8], [none[1]; 8]);
            for eight in values.chunks(8) {
                for ((least, most), &value) in least.iter_mut().zip(&mut most).zip(eight) {
                    *least = if value < *least && value.abs() <= limit { value } else { *least };
                    *most = if value > *most && value.abs() <= limit { value } else { *most };
                }
            }
            [least.into_iter().fold(none[0], f64::min), most.into_iter().fold(none[1], f64::max)]
        };
        let runs = (0..lattice.count()).into_par_iter().step_by(RUN).map_init(|| [0.0; RUN], of_run);
        Some(runs.reduce(|| none, |a, b| [a[0].min(b[0]), a[1].max(b[1])]))
            .filter(|[least, most]| least <= most)
    }

    /// A level that shows the field's main feature: zero if that parts it cleanly, as it does a signed distance, and
    /// otherwise a round number between its low values and its high ones. `None` if no two values differ.
    pub fn natural_level(&self) -> Option<f64> {
        const PAIRS: u64 = 1 << 16;
        // Multiples of irrational numbers fall in step with no pattern.
        let steps =
            [0.856_674_883_854_502_9, 0.733_891_856_627_126, 0.628_706_721_037_808_6, 0.538_597_257_223_61];
        let pair = |pick: u64| {
            let (axis, mut point) = (pick as usize % 3, [0; 4]);
            for k in 0..4 {
                let choices = self.shape[k] - usize::from(k == axis);
                point[k] = (((pick as f64 * steps[k]).fract() * choices as f64) as usize).min(choices - 1);
            }
            self.ends(point, axis)
        };
        let pairs: Vec<_> = (0..PAIRS).into_par_iter().map(pair).collect();
        threshold(&pairs).or_else(|| threshold(&[self.range()?]))
    }

    /// The level sets and the plane as one mesh of tetrahedra, with normals from the field's gradient. Hypercubes
    /// with a corner that has no data are left out of a level set.
    ///
    /// The mesh's values are those of `colors`, which has the same shape. Without that they are the field's own,
    /// unless there is just one level.
    pub fn contour(&self, contours: &Contours, colors: Option<&Grid4>) -> Result<Mesh4> {
        let (data, mut fields, _) = self.contour_data(contours, colors.copied().as_slice())?;
        Mesh4::new(MeshData { values: fields.pop().unwrap_or_default(), ..data })
    }

    /// The geometry; the values of each of the other fields, or with none of those perhaps its own; and the contours
    /// that are empty.
    pub(crate) fn contour_data(
        &self,
        contours: &Contours,
        others: &[Grid4],
    ) -> Result<(MeshData, Vec<Vec<f64>>, Contours)> {
        self.check_placement()?;
        self.check_shapes(others)?;
        let (lattice, placement) = (&self.lattice(), self.placement);
        let sampled: Vec<_> = others.iter().map(Grid4::carried).collect();
        let shows_own = others.is_empty() && contours.shows_field();
        let (surface, empty) = contours.build(|contour| match contour {
            Contour::Level { level, threshold } => {
                let constant: [Carried; 1] = [Box::new(move |_| level)];
                let carried = if shows_own { &constant } else { &sampled[..] };
                Marching { lattice, placement, field: self, level, carried }.surface(threshold)
            }
            Contour::Plane { plane, threshold } => {
                let (field, own) = (&Height::new(plane, lattice, placement), [self.carried()]);
                let carried = if shows_own { &own } else { &sampled[..] };
                let mut surface =
                    Marching { lattice, placement, field, level: 0.0, carried }.surface(threshold)?;
                surface.weld();
                Ok(surface)
            }
        })?;
        let (data, fields) = surface.into_data();
        Ok((data, fields, empty))
    }

    pub(crate) fn check_shapes(&self, others: &[Grid4]) -> Result<()> {
        for Grid4 { shape: other, .. } in others {
            let own = &self.shape;
            ensure!(
                own == other,
                Invalid,
                "the grid has shape {own:?}, but the field that colours it has {other:?}"
            );
        }
        Ok(())
    }

    fn carried(&self) -> Carried<'_> {
        let at = |&(point, axis, share): &Crossing| {
            let ends = self.ends(point, axis).map(|value| if is_measured(value) { value } else { f64::NAN });
            interpolate(ends, share, self.holds_classes)
        };
        Box::new(move |crossings| {
            let nearest = at(&crossings[0]);
            if self.holds_classes {
                return nearest;
            }
            nearest
                + crossings[1..].iter().map(|other| at(other) - nearest).sum::<f64>() / crossings.len() as f64
        })
    }

    fn check_placement(&self) -> Result<()> {
        let Affine4 { matrix, offset } = self.placement;
        let steps = DVec4::from_array([0, 1, 2, 3].map(|axis| matrix.col(axis).length()));
        let unit_volume = (matrix * DMat4::from_diagonal(steps.recip())).determinant().abs();
        ensure!(
            in_range(steps.recip()) && unit_volume > 1e-9,
            Invalid,
            "the grid's spacing is {steps}; no step may be zero or lie along the others"
        );
        let reach = self.lattice().reach(self.placement);
        ensure!(
            in_range(reach),
            Invalid,
            "the grid reaches {reach}; coordinates must be within ±{MAX_COORDINATE:e}"
        );
        ensure!(
            (matrix.inverse().abs() * (reach * f64::EPSILON)).max_element() < 0.01,
            Invalid,
            "the grid's steps of {steps} are lost in rounding so far from zero; move its origin from {offset}"
        );
        Ok(())
    }

    fn lattice(&self) -> Lattice {
        Lattice::new(self.shape, self.strides)
    }

    #[inline]
    fn offset(&self, point: Point) -> usize {
        self.first.wrapping_add_signed((0..4).map(|axis| point[axis] as isize * self.strides[axis]).sum())
    }

    /// The values at a point and at the next along an axis.
    #[inline]
    fn ends(&self, point: Point, axis: usize) -> [f64; 2] {
        let (start, mut values) = (self.offset(point), [0.0; 2]);
        self.numbers.read(&[start, start.wrapping_add_signed(self.strides[axis])], &mut values);
        values
    }

    /// The value at a point and its central differences, which are one-sided beside a border or a gap.
    #[inline]
    fn differences(&self, point: Point) -> (f64, DVec4) {
        let (mut offsets, mut values) = ([self.offset(point); 9], [0.0; 9]);
        let (mut has_before, mut has_after) = ([false; 4], [false; 4]);
        for axis in 0..4 {
            (has_before[axis], has_after[axis]) = (point[axis] > 0, point[axis] + 1 < self.shape[axis]);
            offsets[axis] =
                offsets[8].wrapping_add_signed(-self.strides[axis] * isize::from(has_before[axis]));
            offsets[4 + axis] =
                offsets[8].wrapping_add_signed(self.strides[axis] * isize::from(has_after[axis]));
        }
        self.numbers.read(&offsets, &mut values);
        let own = bounded(values[8]);
        let difference = |axis: usize| {
            let side = |value: f64, exists: bool| {
                if exists && is_measured(value) { (value, 1) } else { (own, 0) }
            };
            let (before, after) =
                (side(values[axis], has_before[axis]), side(values[4 + axis], has_after[axis]));
            (after.0 - before.0) * if before.1 + after.1 == 2 { 0.5 } else { 1.0 }
        };
        (own, DVec4::new(difference(0), difference(1), difference(2), difference(3)))
    }
}

impl ScalarField for Grid4<'_> {
    fn read(&self, lattice: &Lattice, first: usize, out: &mut [f64]) {
        // The axes whose samples are evenly spaced in memory are read as one.
        let stride = self.strides[lattice.order[0]];
        let is_even =
            |axis: &&usize| stride.checked_mul(lattice.steps[**axis] as isize) == Some(self.strides[**axis]);
        let length = lattice.order.iter().take_while(is_even).map(|&axis| self.shape[axis]).product();
        lattice.fill_runs(first, length, out, |point, run| {
            self.numbers.read_run(self.offset(point), stride, run)
        });
    }

    fn crossing(&self, point: Point, axis: usize, level: f64) -> (f64, DVec4) {
        let mut next = point;
        next[axis] += 1;
        let ((from, at_from), (to, at_to)) = (self.differences(point), self.differences(next));
        let share = share_of(level, [from, to]);
        let mut gain = at_from.lerp(at_to, share);
        // Across a feature that is one sample thick, central differences are zero or point the wrong way.
        if gain[axis] * (to - from).signum() <= 0.0 {
            gain[axis] = to - from;
        }
        (share, gain)
    }
}

impl fmt::Debug for Grid4<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Grid4")
            .field("shape", &self.shape)
            .field("placement", &self.placement)
            .finish_non_exhaustive()
    }
}
