//! The connected parts of a mesh, and the unit of length that they give each axis.

use glam::DVec4;

/// An axis's unit is at least this share of its coordinates, so that their rounding stays negligible.
const LEAST_UNIT: f64 = 1e-9;

/// Vertices joined into parts: a union-find forest.
#[derive(Clone, Debug)]
pub(crate) struct Parts(Vec<u32>);

impl Parts {
    /// Joins the corners of each element.
    pub fn of<'a>(vertices: usize, elements: impl IntoIterator<Item = &'a [u32]>) -> Self {
        let mut parts = Self((0..vertices as u32).collect());
        elements.into_iter().for_each(|corners| parts.join(corners));
        parts
    }

    /// The lowest vertex of a vertex's part.
    pub fn find(&mut self, mut vertex: u32) -> u32 {
        while self.0[vertex as usize] != vertex {
            self.0[vertex as usize] = self.0[self.0[vertex as usize] as usize];
            vertex = self.0[vertex as usize];
        }
        vertex
    }

    pub fn join(&mut self, vertices: &[u32]) {
        for pair in vertices.array_windows() {
            let [a, b] = pair.map(|vertex| self.find(vertex));
            self.0[a.max(b) as usize] = a.min(b);
        }
    }

    /// The number of each vertex's part, and the box of each part.
    pub fn boxed(mut self, position: impl Fn(usize) -> DVec4) -> (Vec<u32>, Vec<[DVec4; 2]>) {
        let mut boxes: Vec<[DVec4; 2]> = Vec::new();
        for vertex in 0..self.0.len() {
            // A parent is lower, so it already holds its part's number.
            let (parent, point) = (self.0[vertex] as usize, position(vertex));
            self.0[vertex] = if parent == vertex { boxes.len() as u32 } else { self.0[parent] };
            match boxes.get_mut(self.0[vertex] as usize) {
                Some([min, max]) => (*min, *max) = (point.min(*min), point.max(*max)),
                None => boxes.push([point; 2]),
            }
        }
        (self.0, boxes)
    }

    /// How far a large part extends along each axis. Tolerances are shares of this, so neither the
    /// units of an axis nor an unused vertex nor the distance between parts changes them.
    pub fn units(self, position: impl Fn(usize) -> DVec4) -> DVec4 {
        let (_, mut boxes) = self.boxed(position);
        boxes.retain(|[min, max]| min != max);
        DVec4::from_array([0, 1, 2, 3].map(|axis| {
            let extent = |[min, max]: &[DVec4; 2]| (max[axis] - min[axis]).max(LEAST_UNIT * max[axis].abs());
            let mut extents: Vec<f64> =
                boxes.iter().map(extent).filter(|extent| extent.is_normal()).collect();
            extents.sort_unstable_by(f64::total_cmp);
            extents.get(extents.len() * 3 / 4).copied().unwrap_or(1.0)
        }))
    }
}
