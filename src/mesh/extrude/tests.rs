use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use crate::math::{Euler4, Hyperplane, Transform4, cross};
use crate::mesh::{Color, Mesh3, Mesh4};

/// A cube's corners have bit k set where coordinate k is high.
const CUBE: [[u32; 4]; 6] =
    [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

/// Polygons that share no vertex, as in an STL file.
fn soup(polygons: impl IntoIterator<Item = Vec<DVec3>>) -> Mesh3 {
    let mut mesh = Mesh3::default();
    for polygon in polygons {
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend(polygon);
        mesh.faces.push(first..mesh.vertices.len() as u32);
    }
    mesh
}

/// A negative side makes it face inward.
fn cube(center: DVec3, side: f64) -> Vec<Vec<DVec3>> {
    let corner = |bits: u32| center + side * DVec3::from([0, 1, 2].map(|k| f64::from(bits >> k & 1) - 0.5));
    CUBE.map(|face| face.map(corner).to_vec()).to_vec()
}

/// Its seams are open by the rounding of a whole turn. Twisting it warps the quadrilaterals.
fn torus(steps: u32, twist: f64) -> Vec<Vec<DVec3>> {
    let point = |i: u32, j: u32| {
        let [along, round] = [i, j].map(|step| TAU * f64::from(step) / f64::from(steps));
        let tube = 0.4 * DVec2::from_angle(round + twist * along);
        ((1.0 + tube.x) * DVec2::from_angle(along)).extend(tube.y)
    };
    let quad = |(i, j)| vec![point(i, j), point(i + 1, j), point(i + 1, j + 1), point(i, j + 1)];
    (0..steps * steps).map(|k| quad((k / steps, k % steps))).collect()
}

/// The volume of the part of a solid with x within ±`reach`. The flux of (0, 0, z) through its clipped
/// faces gives that, since none passes through the cuts.
fn volume_within(reach: f64, polygons: impl Iterator<Item = Vec<DVec3>>) -> f64 {
    let clip = |polygon: Vec<DVec3>, sign: f64| {
        let mut kept = Vec::new();
        for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let [over_a, over_b] = [a, b].map(|point| sign * point.x - reach);
            kept.extend((over_a <= 0.0).then_some(a));
            kept.extend(((over_a <= 0.0) != (over_b <= 0.0)).then(|| a.lerp(b, over_a / (over_a - over_b))));
        }
        kept
    };
    let flux = |p: Vec<DVec3>| {
        let triangle = |k: usize| (p[k - 1] - p[0]).cross(p[k] - p[0]).z * (p[0] + p[k - 1] + p[k]).z;
        (2..p.len()).map(triangle).sum::<f64>() / 6.0
    };
    polygons.map(|polygon| flux([1.0, -1.0].into_iter().fold(polygon, clip))).sum()
}

/// The polygons of an extrusion's low end.
fn low_end(mesh: &Mesh4) -> impl Iterator<Item = Vec<DVec3>> {
    let data = mesh.data();
    let corners =
        |&face: &u32| data.faces[face as usize].iter().map(|&v| data.vertices[v as usize].truncate());
    data.cells[data.cells.len() - 2].iter().map(move |face| corners(face).collect())
}

/// Turned in XW, a section is the part of the solid between the two caps, stretched along x.
#[track_caller]
fn assert_cuts(polygons: Vec<Vec<DVec3>>) {
    let mesh = Mesh4::extrude(&soup(polygons), 1.0).unwrap();
    for (xw, at) in [(0.0, -0.5), (0.0, 0.0), (0.0, 0.5), (25.0, 0.0), (45.0, 0.0), (70.0_f64, 0.0)] {
        let pose = Transform4::from_rotation(Euler4 { xw, ..Euler4::IDENTITY });
        let cut = mesh.section(&pose, &Hyperplane { at, ..Hyperplane::default() }).unwrap();
        let polygons = cut.faces.iter().map(|face| face.iter().map(|&v| cut.vertices[v as usize]).collect());
        let actual = volume_within(f64::INFINITY, polygons);
        let expected = volume_within(0.5 / xw.to_radians().tan(), low_end(&mesh)) / xw.to_radians().cos();
        assert!((actual / expected - 1.0).abs() < 1e-6, "{actual} is not {expected} at {xw}° and w = {at}");
        assert!(Mesh4::extrude(&cut, 1.0).is_ok(), "the section is open");
    }
}

/// Each cap must be filled with the solid's volume, and all cells must enclose that times the depth.
#[track_caller]
fn assert_fills(polygons: Vec<Vec<DVec3>>, volume: Option<f64>) {
    let mesh = Mesh4::extrude(&soup(polygons), 3.0).unwrap();
    let volume = volume.unwrap_or_else(|| volume_within(f64::INFINITY, low_end(&mesh)));
    let filling = mesh.filling().unwrap();
    let own = |vertex: u32| mesh.vertices()[vertex as usize];
    let all = [mesh.vertices(), &filling.added.iter().map(|added| added.position(own)).collect::<Vec<_>>()]
        .concat();
    let (mut caps, mut enclosed) = (0.0, 0.0);
    for (corners, &cell) in filling.tetrahedra.iter().zip(&filling.tetrahedron_cells) {
        let [a, b, c, d] = corners.map(|corner| all[corner as usize]);
        let normal = cross(b - a, c - a, d - a) / 6.0;
        enclosed += normal.dot(a) / 4.0;
        caps += if cell as usize + 2 >= mesh.cell_count() { normal.length() } else { 0.0 };
    }
    assert!((caps / 2.0 / volume - 1.0).abs() < 1e-6, "each cap has {}, not {volume}", caps / 2.0);
    assert!((enclosed / 3.0 / volume - 1.0).abs() < 1e-6, "{enclosed} is not 3 × {volume}");
}

#[test]
fn a_cube_becomes_a_tesseract() {
    let mesh = Mesh4::extrude(&soup(cube(DVec3::ZERO, 1.0)), 1.0).unwrap();
    let counts = [mesh.vertices().len(), mesh.edges().len(), mesh.data().faces.len(), mesh.cell_count()];
    assert_eq!(counts, [16, 32, 24, 8]);
    assert!(mesh.vertices().iter().all(|vertex| vertex.abs().to_array() == [0.5; 4]));
    assert_fills(cube(DVec3::ZERO, 2.0), Some(8.0));
}

#[test]
fn holes_seams_and_warped_faces_are_filled() {
    assert_fills(torus(12, 0.0), None);
    assert_fills(torus(12, 1.0), None);
}

#[test]
fn pieces_may_lie_apart_touch_or_face_inward() {
    assert_fills([cube(DVec3::ZERO, 1.0), cube(DVec3::splat(3.0), -2.0)].concat(), Some(9.0));
    assert_fills([cube(DVec3::ZERO, 1.0), cube(DVec3::new(1.0, 1.0, 0.0), 1.0)].concat(), Some(2.0));
}

#[test]
fn a_cavity_stays_empty_around_an_island() {
    assert_fills([cube(DVec3::ZERO, 3.0), cube(DVec3::splat(0.1), -2.0)].concat(), Some(19.0));
    assert_fills([3.0, -2.0, 1.0].map(|side| cube(DVec3::ZERO, side)).concat(), Some(20.0));
    assert_cuts([3.0, -2.0, 0.7].map(|side| cube(DVec3::ZERO, side)).concat());
}

#[test]
fn a_face_without_area_still_closes_the_mesh() {
    let mut polygons = cube(DVec3::ZERO, 1.0);
    let (a, b) = (polygons[0][0], polygons[0][1]);
    polygons[0].insert(1, a.midpoint(b));
    polygons.extend([vec![a, b, a.midpoint(b)], vec![a, a, b], vec![]]);
    assert_fills(polygons, Some(1.0));
}

#[test]
fn sections_through_the_caps_are_closed_and_have_the_right_volume() {
    assert_cuts(torus(12, 0.0));
    assert_cuts(torus(12, 1.0));
    assert_cuts([cube(DVec3::ZERO, 1.5), cube(3.0 * DVec3::Y, 2.0)].concat());
}

#[test]
fn colours_and_values_are_swept_along() {
    let mut solid = soup([vec![vec![DVec3::ONE; 3]], cube(DVec3::ZERO, 1.0)].concat());
    solid.face_colors = (0..7).map(|red| Some(Color::rgb(red, 0, 0))).collect();
    solid.values = solid.vertices.iter().map(|vertex| vertex.y).collect();
    let data = Mesh4::extrude(&solid, 1.0).unwrap().into_data();
    assert_eq!(data.cell_colors, [&solid.face_colors[1..], &[None; 2]].concat());
    assert_eq!(data.values, data.vertices.iter().map(|vertex| vertex.y).collect::<Vec<_>>());
}

#[test]
fn bad_input_names_its_fault() {
    let fault = |solid: &Mesh3, depth| Mesh4::extrude(solid, depth).unwrap_err().to_string();
    let mut solid = soup(cube(DVec3::ZERO, 2.0));
    for depth in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(fault(&solid, depth).contains("depth"));
    }
    let lidless = fault(&soup(cube(DVec3::ZERO, 2.0).split_off(1)), 1.0);
    assert!(lidless.contains("open at 4 edges") && lidless.matches("-1.0]").count() == 2, "{lidless}");
    assert!(fault(&Mesh3::default(), 1.0).contains("no faces"));
    solid.faces.push([0, 1, 99]);
    assert!(fault(&solid, 1.0).contains("face 6 names vertex 99"));
}
