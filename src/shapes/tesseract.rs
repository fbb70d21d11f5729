//! The tesseract, with exact coordinates.

use glam::DVec4;

use crate::mesh::{IndexLists, Mesh4, MeshData};

/// The 4-cube with corners at ±0.5: 16 vertices, 32 edges, 24 squares and 8 cubes.
///
/// Bit k of a vertex's number is set where its coordinate k is positive. The cells lie toward −X, +X,
/// −Y and so on, in that order.
pub fn tesseract() -> Mesh4 {
    const AXES: [u32; 4] = [1, 2, 4, 8];
    let corner = |vertex: u32| DVec4::from(AXES.map(|axis| if vertex & axis == 0 { -0.5 } else { 0.5 }));
    let mut data = MeshData { vertices: (0..16).map(corner).collect(), ..MeshData::default() };
    for vertex in 0..16 {
        let free = AXES.into_iter().filter(|axis| vertex & axis == 0);
        for a in free.clone() {
            data.edges.push([vertex, vertex | a]);
            for b in free.clone().filter(|&b| b > a) {
                data.faces.push([vertex, vertex | a, vertex | a | b, vertex | b]);
            }
        }
    }
    let faces: &IndexLists = &data.faces;
    let cube = |(axis, side): (u32, u32)| {
        (0..24).filter(move |&face| faces[face as usize].iter().all(|vertex| vertex & axis == side))
    };
    data.cells = AXES.into_iter().flat_map(|axis| [(axis, 0), (axis, axis)]).map(cube).collect();
    Mesh4::new(data).expect("a tesseract is a valid mesh")
}
