//! Fillings against volumes known in closed form, cut by a plain slicer.

mod growth;

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, DVec4, Vec4Swizzles, dvec2};

use super::face::position;
use super::*;
use crate::math::polygon::sides;
use crate::math::{Euler4, Hyperplane, Transform4, cross};
use crate::mesh::MeshData;

/// The product of two polygons: a prism over either for each side of the other.
fn duoprism(first: &[DVec2], second: &[DVec2]) -> MeshData {
    let (p, q) = (first.len() as u32, second.len() as u32);
    let at = |i: u32, j: u32| i % p * q + j % q;
    let mut data = MeshData::default();
    for (i, j) in (0..p).flat_map(|i| (0..q).map(move |j| (i, j))) {
        data.vertices.push(DVec4::from((first[i as usize], second[j as usize])));
        data.faces.push([at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)]);
    }
    for j in 0..q {
        data.faces.push((0..p).map(|i| at(i, j)));
        data.cells.push((0..p).map(|i| at(i, j)).chain([p * q + j, p * q + (j + 1) % q]));
    }
    for i in 0..p {
        data.faces.push((0..q).map(|j| at(i, j)));
        data.cells.push((0..q).map(|j| at(i, j)).chain([p * q + q + i, p * q + q + (i + 1) % p]));
    }
    data
}

/// A polyhedron swept from w = 0 to 1. Cells 0 and 1 are its ends.
fn prism(vertices: &[DVec3], faces: &[Vec<u32>]) -> MeshData {
    let (n, count) = (vertices.len() as u32, faces.len() as u32);
    let mut data = MeshData::default();
    for end in 0..2 {
        data.vertices.extend(vertices.iter().map(|vertex| vertex.extend(f64::from(end))));
        faces.iter().for_each(|face| data.faces.push(face.iter().map(|vertex| vertex + end * n)));
        data.cells.push(end * count..(end + 1) * count);
    }
    let mut walls = std::collections::HashMap::new();
    for (number, face) in (0..).zip(faces) {
        let wall = |[a, b]: [u32; 2]| {
            *walls.entry([a.min(b), a.max(b)]).or_insert_with(|| {
                data.faces.push([a, b, b + n, a + n]);
                data.faces.len() as u32 - 1
            })
        };
        data.cells.push(sides(face).map(wall).chain([number, number + count]));
    }
    data
}

fn star(corners: u32, step: u32) -> Vec<DVec2> {
    (0..corners).map(|i| DVec2::from_angle(TAU * f64::from(i * step) / f64::from(corners))).collect()
}

/// The area inside the outline of `star`.
fn star_area(corners: u32, step: u32) -> f64 {
    let (n, k) = (f64::from(corners), f64::from(step));
    n * (PI / n).sin() * (PI * k / n).cos() / (PI * (k - 1.0) / n).cos()
}

fn polygon(corners: &[[i32; 2]]) -> Vec<DVec2> {
    corners.iter().map(|&[x, y]| dvec2(x.into(), y.into())).collect()
}

fn square(side: f64) -> Vec<DVec2> {
    polygon(&[[-1, -1], [1, -1], [1, 1], [-1, 1]]).iter().map(|corner| corner * side / 2.0).collect()
}

/// Turns the mesh so that nothing is aligned, and fills it.
fn filled(mut data: MeshData) -> (Mesh4, Filling) {
    let turn = "xy=11,yz=23,xz=37,xw=41,yw=53,zw=67".parse::<Euler4>().unwrap().to_matrix();
    data.vertices.iter_mut().for_each(|vertex| *vertex = turn * *vertex);
    let mesh = Mesh4::new(data).unwrap();
    let filling = Filling::of(&mesh, &Focus::default()).unwrap();
    (mesh, filling)
}

fn tetrahedra((mesh, filling): &(Mesh4, Filling)) -> impl Iterator<Item = [DVec4; 4]> {
    filling
        .tetrahedra
        .iter()
        .map(|corners| corners.map(|corner| position(mesh, &filling.added, corner) * mesh.units()))
}

fn cell_volume(solid: &(Mesh4, Filling), cell: u32) -> f64 {
    let of_cell = tetrahedra(solid).zip(&solid.1.tetrahedron_cells).filter(|&(_, &owner)| owner == cell);
    of_cell.map(|([a, b, c, d], _)| cross(b - a, c - a, d - a).length() / 6.0).sum()
}

fn face_area((mesh, filling): &(Mesh4, Filling), face: u32) -> f64 {
    let of_face = filling.triangles.iter().zip(&filling.triangle_faces).filter(|&(_, &owner)| owner == face);
    let area = |[a, b, c]: [DVec4; 3]| (b - a).reject_from(c - a).length() * c.distance(a) / 2.0;
    of_face
        .map(|(corners, _)| area(corners.map(|corner| position(mesh, &filling.added, corner) * mesh.units())))
        .sum()
}

/// Positive if the tetrahedra face outward.
fn enclosed(solid: &(Mesh4, Filling)) -> f64 {
    tetrahedra(solid).map(|[a, b, c, d]| cross(b - a, c - a, d - a).dot(a) / 24.0).sum()
}

/// The triangles in which w = `at` cuts the tetrahedra, facing as those do.
fn slice(solid: &(Mesh4, Filling), at: f64) -> Vec<[DVec3; 3]> {
    let mut triangles = Vec::new();
    for [a, b, c, d] in tetrahedra(solid) {
        let (above, below): (Vec<DVec4>, Vec<DVec4>) = [a, b, c, d].iter().partition(|corner| corner.w > at);
        let cut = |p: DVec4, q: DVec4| p.lerp(q, (at - p.w) / (q.w - p.w)).xyz();
        let points: Vec<DVec3> = above.iter().flat_map(|&p| below.iter().map(move |&q| cut(p, q))).collect();
        let outward = cross(b - a, c - a, d - a).xyz();
        for &[p, q, r] in points.array_windows() {
            triangles.push(if (q - p).cross(r - p).dot(outward) > 0.0 { [p, q, r] } else { [p, r, q] });
        }
    }
    triangles
}

#[track_caller]
fn assert_near(got: f64, want: f64) {
    assert!((got - want).abs() <= 1e-6 * want.abs(), "{got} is not {want}");
}

#[test]
fn convex_cells_add_nothing_and_share_every_triangle() {
    let tesseract = filled(duoprism(&square(1.0), &square(1.0)));
    assert_eq!((tesseract.1.added.len(), tesseract.1.tetrahedra.len()), (0, 8 * 6));
    assert_near(enclosed(&tesseract), 1.0);

    let (_, filling) = filled(duoprism(&star(7, 1), &star(12, 1)));
    let mut uses = std::collections::HashMap::new();
    for [a, b, c, d] in filling.tetrahedra {
        for mut triangle in [[a, b, c], [a, b, d], [a, c, d], [b, c, d]] {
            triangle.sort_unstable();
            *uses.entry(triangle).or_insert(0) += 1;
        }
    }
    assert!(uses.values().all(|&count| count == 2));
}

#[test]
fn polygons_of_every_kind_and_their_prisms_are_covered_once() {
    let kinds = [
        (star(5, 2), star_area(5, 2)),
        (star(8, 3), star_area(8, 3)),
        (star(17, 8), star_area(17, 8)),
        // Twice round a triangle, on duplicate vertices.
        (star(6, 2), star_area(3, 1)),
        // A U, a bow tie, a frame with a slit, and a square with a corner on each side.
        (polygon(&[[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]]), 7.0),
        (polygon(&[[0, 0], [2, 2], [2, 0], [0, 2]]), 2.0),
        (polygon(&[[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]]), 8.0),
        (polygon(&[[0, 0], [1, 0], [2, 0], [2, 1], [2, 2], [1, 2], [0, 2], [0, 1]]), 4.0),
        // A spike and a repeated corner, then no area at all.
        (polygon(&[[0, 0], [2, 0], [4, 0], [2, 0], [2, 2], [2, 2], [0, 2]]), 4.0),
        (polygon(&[[0, 0], [1, 1], [3, 3]]), 0.0),
    ];
    for (outline, area) in kinds {
        let solid = filled(duoprism(&outline, &square(0.5)));
        assert_near(face_area(&solid, 4 * outline.len() as u32), area);
        (0..4).for_each(|cell| assert_near(cell_volume(&solid, cell), area * 0.5));
    }
}

#[test]
fn sections_of_a_concave_solid_add_up_to_its_volume() {
    let u = polygon(&[[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]]);
    let solid = filled(duoprism(&u, &u));
    assert_near(enclosed(&solid), 49.0);
    let (low, high) = (solid.0.bounds().min.w, solid.0.bounds().max.w);
    let step = (high - low) / 400.0;
    let triangles = (0..400).flat_map(|i| slice(&solid, low + (f64::from(i) + 0.5) * step));
    let integral: f64 = triangles.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0 * step).sum();
    assert!((integral - 49.0).abs() < 1e-3, "{integral}");
}

#[test]
fn a_cell_that_cannot_be_oriented_is_filled_by_parity() {
    // The tetrahemihexahedron: alternate octants of an octahedron, with squares through the centre.
    let vertices = [DVec3::X, DVec3::Y, DVec3::Z, -DVec3::X, -DVec3::Y, -DVec3::Z];
    let triangles = [[0, 1, 2], [0, 4, 5], [3, 1, 5], [3, 4, 2]].map(Vec::from);
    let squares = [[0, 1, 3, 4], [1, 2, 4, 5], [0, 2, 3, 5]].map(Vec::from);
    assert_near(cell_volume(&filled(prism(&vertices, &[&triangles[..], &squares].concat())), 0), 4.0 / 6.0);
}

#[test]
fn pieces_are_filled_on_their_own_even_where_they_touch() {
    let tetrahedron = |[a, b, c, d]: [u32; 4]| [[a, b, c], [a, b, d], [a, c, d], [b, c, d]].map(Vec::from);
    let corners = [DVec3::ZERO, DVec3::Z, DVec3::X, DVec3::Y, -DVec3::X, -DVec3::Y];
    let sharing_an_edge = filled(prism(&corners, &[[0, 1, 2, 3], [0, 1, 4, 5]].map(tetrahedron).concat()));
    assert_near(cell_volume(&sharing_an_edge, 0), 2.0 / 6.0);
    assert_near(enclosed(&sharing_an_edge), 2.0 / 6.0);

    let overlapping = [0.0, 0.1].map(|shift| [0, 1, 2, 3].map(|corner| corners[corner] + shift)).concat();
    let compound = filled(prism(&overlapping, &[[0, 1, 2, 3], [4, 5, 6, 7]].map(tetrahedron).concat()));
    assert_near(cell_volume(&compound, 0), 2.0 / 6.0);
    assert_near(enclosed(&compound), 2.0 / 6.0);
}

#[test]
fn a_piece_listed_inside_out_within_another_is_a_cavity() {
    let corners = [DVec3::X, DVec3::Y, DVec3::Z, -DVec3::ONE];
    let outward = [[0, 1, 2], [0, 3, 1], [1, 3, 2], [0, 2, 3]];
    let faces = [0, 4].map(|first| outward.map(|face| face.map(|corner| corner + first).to_vec())).concat();
    // A negative size turns the small one inside out.
    for (size, volume) in [(-0.1, 0.999), (0.1, 1.001), (-0.5, 1.125)] {
        let solid = filled(prism(&[corners, corners.map(|corner| corner * size)].concat(), &faces));
        assert_near(cell_volume(&solid, 0), volume * 4.0 / 6.0);
    }
}

#[test]
fn the_wall_of_a_cavity_faces_into_it() {
    let mut nest = MeshData::default();
    for side in [2.0, 3.0, 1.0] {
        let (part, vertices, faces) =
            (duoprism(&square(side), &square(side)), nest.vertices.len(), nest.faces.len());
        nest.vertices.extend(part.vertices);
        part.faces.iter().for_each(|face| nest.faces.push(face.iter().map(|v| v + vertices as u32)));
        part.cells.iter().for_each(|cell| nest.cells.push(cell.iter().map(|f| f + faces as u32)));
    }
    assert_near(enclosed(&filled(nest)), 81.0 - 16.0 + 1.0);
}

#[test]
fn rounded_coordinates_change_little() {
    for (corners, step) in [(5, 1), (5, 2), (8, 3)] {
        let mut data = filled(duoprism(&star(corners, step), &square(1.0))).0.into_data();
        data.vertices.iter_mut().for_each(|vertex| *vertex = (*vertex * 1e3).round() / 1e3);
        let solid = filled(data);
        (0..4).for_each(|cell| {
            assert!((cell_volume(&solid, cell) / star_area(corners, step) - 1.0).abs() < 0.01)
        });
    }
}

#[test]
fn the_units_of_an_axis_and_far_vertices_change_no_filling_and_no_limit() {
    let u = polygon(&[[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]]);
    let mut rng = fastrand::Rng::with_seed(4);
    for round in 0..40 {
        let plain = duoprism(&u, &star(7, 3));
        let plain = if round % 2 == 0 { plain } else { filled(plain).0.into_data() };
        let factors = DVec4::from_array([(); 4].map(|()| 10f64.powi(rng.i32(-9..=9))));
        let stretched = |mut data: MeshData| {
            data.vertices.push(DVec4::new(1e12, -3e11, 0.0, 7e9));
            data.vertices.iter_mut().for_each(|vertex| *vertex *= factors);
            Mesh4::new(data).unwrap()
        };
        let filling = stretched(plain.clone()).filling().cloned().unwrap();
        let mut unstretched = plain.clone();
        unstretched.vertices.push(DVec4::ZERO);
        let solid = (Mesh4::new(unstretched).unwrap(), filling);
        assert_near(cell_volume(&solid, 0), 7.0 * star(7, 3)[0].distance(star(7, 3)[1]));
        assert_near(cell_volume(&solid, 7), 3.0 * star_area(7, 3));

        let mut bent = plain;
        bent.vertices[0] += DVec4::new(0.3, 0.2, 0.25, -0.2);
        assert!(stretched(bent).filling().unwrap_err().to_string().contains("spans four dimensions"));
    }
}

#[test]
fn a_cell_with_no_inside_is_named() {
    let fault = |data| Mesh4::new(data).unwrap().filling().unwrap_err().to_string();
    let mut open = duoprism(&square(1.0), &square(1.0));
    open.cells.push([0, 1]);
    assert!(fault(open).starts_with("cell 8 is open"));

    let mut bent = duoprism(&square(1.0), &square(1.0));
    bent.vertices[0].w -= 0.1;
    assert!(fault(bent).starts_with("cell 0 spans four dimensions"));

    assert!(fault(duoprism(&star(2001, 1000), &square(1.0))).contains("crosses itself more than"));
}
