//! The level set of one function, on its way into a mesh.

use glam::{DVec4, Vec4};
use rustc_hash::FxHashMap;

use crate::error::{Result, ensure};
use crate::math::{MAX_COORDINATE, place_key};
use crate::memory::{bytes_of, ensure_room};
use crate::mesh::corners::sorted;
use crate::mesh::{Mesh4, MeshData};

/// A vertex stays this share of its edge away from the samples. One that is on the level then has separate vertices
/// round it, and the level set never pinches.
const CLEARANCE: f64 = 1e-4;

/// Infinite values count as this large, so that their differences are numbers.
pub(super) fn bounded(value: f64) -> f64 {
    value.clamp(-1e300, 1e300)
}

/// How far along an edge with these values a level set crosses it.
#[inline]
pub(super) fn share_of(level: f64, [from, to]: [f64; 2]) -> f64 {
    ((level - bounded(from)) / (bounded(to) - bounded(from))).clamp(CLEARANCE, 1.0 - CLEARANCE)
}

/// Whether a sample is a quantity: not NaN, not infinite, and not a fill value beyond what a mesh can hold.
#[inline]
pub(super) fn is_measured(value: f64) -> bool {
    value.abs() <= MAX_COORDINATE
}

/// Of length one, or zero. The vector may be too long or too short to square.
#[inline]
pub(super) fn direction(vector: DVec4) -> DVec4 {
    (vector / vector.abs().max_element()).normalize_or_zero()
}

#[derive(Default)]
pub(super) struct Surface {
    pub vertices: Vec<DVec4>,
    pub normals: Vec<Vec4>,
    /// For each field that is carried, a value at each vertex.
    pub fields: Vec<Vec<f64>>,
    pub tetrahedra: Vec<[u32; 4]>,
}

impl Surface {
    /// Fails if a mesh of this size is past the limit or would not fit.
    pub fn check_size(vertices: usize, fields: usize, tetrahedra: usize) -> Result<()> {
        let most = Mesh4::MAX_ELEMENTS;
        ensure!(
            vertices.max(tetrahedra) <= most,
            TooLarge,
            "the level set has {tetrahedra} tetrahedra on {vertices} vertices; the limit is {most}"
        );
        let of_vertices = bytes_of::<(DVec4, Vec4)>(vertices) + fields as f64 * bytes_of::<f64>(vertices);
        let bytes = of_vertices + bytes_of::<[u32; 4]>(tetrahedra);
        ensure_room(bytes, format_args!("a level set of {tetrahedra} tetrahedra"))
    }

    /// Makes one vertex of those at one place, and drops the tetrahedra that this flattens.
    pub fn weld(&mut self) {
        let mut firsts = FxHashMap::default();
        firsts.reserve(self.vertices.len());
        let first_at =
            |(vertex, place): (u32, &DVec4)| *firsts.entry(place_key(place.to_array())).or_insert(vertex);
        let numbers: Vec<u32> = (0..).zip(&self.vertices).map(first_at).collect();
        self.tetrahedra.retain_mut(|corners| {
            *corners = corners.map(|corner| numbers[corner as usize]);
            sorted(*corners).is_sorted_by(|a, b| a < b)
        });
        self.drop_unused();
    }

    pub fn drop_unused(&mut self) {
        fn keep<T>(list: &mut Vec<T>, is_used: &[bool]) {
            let mut is_used = is_used.iter();
            list.retain(|_| is_used.next() == Some(&true));
        }
        let mut is_used = vec![false; self.vertices.len()];
        self.tetrahedra.as_flattened().iter().for_each(|&corner| is_used[corner as usize] = true);
        let count =
            |kept: &mut u32, &is_used: &bool| Some(std::mem::replace(kept, *kept + u32::from(is_used)));
        let numbers: Vec<u32> = is_used.iter().scan(0, count).collect();
        self.tetrahedra.as_flattened_mut().iter_mut().for_each(|corner| *corner = numbers[*corner as usize]);
        keep(&mut self.vertices, &is_used);
        keep(&mut self.normals, &is_used);
        self.fields.iter_mut().for_each(|values| keep(values, &is_used));
    }

    /// Both carry the same fields.
    pub fn append(&mut self, part: Self) -> Result<()> {
        if self.vertices.is_empty() {
            *self = part;
            return Ok(());
        }
        let first = self.vertices.len();
        let tetrahedra = self.tetrahedra.len() + part.tetrahedra.len();
        Self::check_size(first + part.vertices.len(), self.fields.len(), tetrahedra)?;
        self.tetrahedra
            .extend(part.tetrahedra.iter().map(|corners| corners.map(|corner| first as u32 + corner)));
        self.vertices.extend(part.vertices);
        self.normals.extend(part.normals);
        self.fields.iter_mut().zip(part.fields).for_each(|(whole, part)| whole.extend(part));
        Ok(())
    }

    /// The geometry, and the values of each field.
    pub fn into_data(self) -> (MeshData, Vec<Vec<f64>>) {
        let Self { vertices, normals, fields, tetrahedra } = self;
        (MeshData { vertices, normals, tetrahedra, is_level_set: true, ..MeshData::default() }, fields)
    }
}
