//! Solids that are unwelded, touch, nest or do not conform.

use fastrand::Rng;
use hyperslice::glam::{DVec3, DVec4};
use hyperslice::{Mesh3, Mesh4, Transform4};

use crate::measure::*;

const OBLIQUE: &str = "xw=20,yw=35,zw=11";

/// Boxes from corner to corner, which share no vertices. One whose corners are swapped faces inward.
fn boxes(corners: &[[[f64; 3]; 2]]) -> Mesh3 {
    let (mut mesh, cube) = (Mesh3::default(), skin(&[DVec3::splat(0.5)]));
    for &[from, to] in corners {
        let (from, to, first) = (DVec3::from(from), DVec3::from(to), mesh.vertices.len() as u32);
        mesh.vertices.extend(cube.vertices.iter().map(|&share| from + share * (to - from)));
        cube.faces.iter().for_each(|face| mesh.faces.push(face.iter().map(|corner| first + corner)));
    }
    mesh
}

/// Each quadrilateral split along either diagonal.
fn triangulated(mesh: &Mesh3, rng: &mut Rng) -> Mesh3 {
    let halves = |face: &[u32]| {
        let turn = rng.usize(..2);
        [[0, 1, 2], [0, 2, 3]].map(|half| half.map(|corner| face[(corner + turn) % 4]))
    };
    Mesh3 { faces: mesh.faces.iter().flat_map(halves).collect(), ..mesh.clone() }
}

/// Every tetrahedron on vertices of its own, in any order, each moved by up to `jitter`.
fn unwelded(mesh: &Mesh4, jitter: f64) -> Mesh4 {
    let mut rng = Rng::with_seed(7);
    let mut vertices: Vec<DVec4> =
        mesh.data().tetrahedra.iter().flatten().map(|&corner| mesh.vertices()[corner as usize]).collect();
    vertices.chunks_mut(4).for_each(|corners| rng.shuffle(corners));
    vertices.iter_mut().for_each(|vertex| *vertex += jitter * DVec4::from_array([(); 4].map(|()| rng.f64())));
    let tetrahedra = (0..vertices.len() as u32).step_by(4).map(|k| [k, k + 1, k + 2, k + 3]).collect();
    Mesh4::from_tetrahedra(vertices, tetrahedra).unwrap()
}

fn placed(size: f64, translation: DVec4) -> Transform4 {
    Transform4 { scale: DVec4::splat(size), translation, ..Transform4::IDENTITY }
}

/// The boundary of the unit 4-cube, as tetrahedra on a grid of `n` steps.
fn hypercube(n: u32) -> Mesh4 {
    let grid = pentatope_grid(n);
    let surface = Mesh4::from_pentatopes(grid.vertices, grid.pentatopes, &[]).unwrap().into_data();
    Mesh4::from_tetrahedra(surface.vertices, surface.tetrahedra).unwrap()
}

/// Sections across and through the ends of a prism 2 long are closed, and add up to its content.
#[track_caller]
fn assert_prism(solid: &Mesh3, content: f64, case: &str) {
    let mesh = extruded(solid);
    let across = mesh.section(&Transform4::IDENTITY, &at(0.2)).unwrap();
    assert_manifold(&across, case);
    assert!((volume(&across) - content).abs() < 1e-6, "{case}: {}", volume(&across));
    for level in [-0.31, 0.53, 1.13, 1.47] {
        assert_manifold(&mesh.section(&turned(OBLIQUE), &at(level)).unwrap(), case);
    }
    let sum = integrate(&mesh, &turned(OBLIQUE), 100);
    assert!((sum / (2.0 * content) - 1.0).abs() < 1e-4, "{case}: {sum}");
}

#[test]
fn unwelded_tetrahedra_give_the_section_of_welded_ones() {
    let (ball, ring) = (shape("hypersphere:2"), shape("spheritorus:1"));
    let pair =
        Mesh4::compose([(&ball, placed(1.0, DVec4::ZERO)), (&ring, placed(1.0, 5.0 * DVec4::X))]).unwrap();
    let hollow = Mesh4::compose([1.0, 0.5].map(|size| (&ball, placed(size, DVec4::ZERO)))).unwrap();
    for (name, mesh) in [("pair", pair), ("hollow", hollow)] {
        for (pose, level, jitter) in [("yw=25", 0.13, 0.0), ("yw=25", 0.13, 1e-12), ("xy=0", 0.0, 0.0)] {
            let want = mesh.section(&turned(pose), &at(level)).unwrap();
            let got = unwelded(&mesh, jitter).section(&turned(pose), &at(level)).unwrap();
            assert_manifold(&got, name);
            assert_near(volume(&got), volume(&want), 1e-9);
            assert_eq!(got.vertices.len(), want.vertices.len(), "{name} at {pose}");
        }
    }
}

#[test]
fn unwelded_solids_may_touch() {
    let cube = hypercube(1);
    for step in [DVec4::X, DVec4::X + DVec4::Y, DVec4::ONE - DVec4::W] {
        let row = Mesh4::compose([0.0, 1.0, 2.0].map(|k| (&cube, placed(1.0, k * step)))).unwrap();
        let section = unwelded(&row, 0.0).section(&Transform4::IDENTITY, &at(0.3)).unwrap();
        assert_manifold(&section, &format!("{step}"));
        assert_near(volume(&section), 3.0, 1e-12);
        assert_near(area(&section), 18.0, 1e-12);
    }
}

#[test]
fn welded_solids_may_share_a_wall_that_each_of_them_lists() {
    let cube = hypercube(1);
    let corners = [DVec4::ZERO, DVec4::X, DVec4::Y, DVec4::X + DVec4::Y, DVec4::new(2.0, 2.0, 0.0, 0.0)];
    let mut data = Mesh4::compose(corners.map(|corner| (&cube, placed(1.0, corner)))).unwrap().into_data();
    for corner in data.tetrahedra.as_flattened_mut() {
        *corner = data.vertices.iter().position(|&v| v == data.vertices[*corner as usize]).unwrap() as u32;
    }
    let (mesh, pose) = (Mesh4::new(data).unwrap(), turned(OBLIQUE));
    assert_manifold(&mesh.section(&pose, &at(1.1)).unwrap(), "five cubes");
    assert_near(integrate(&mesh, &pose, 100), 5.0, 1e-4);
}

#[test]
fn tetrahedra_that_do_not_conform_give_a_closed_section() {
    // The wall at x = 0 is three times as fine as the others.
    let part = |n, on_wall| {
        let mut data = hypercube(n).into_data();
        data.tetrahedra
            .retain(|corners| corners.iter().all(|&c| data.vertices[c as usize].x == 0.0) == on_wall);
        Mesh4::new(data).unwrap()
    };
    let mesh =
        Mesh4::compose([&part(1, false), &part(3, true)].map(|part| (part, Transform4::IDENTITY))).unwrap();
    let section = mesh.section(&turned(OBLIQUE), &at(0.7)).unwrap();
    assert_manifold(&section, "hanging nodes");
    assert_near(volume(&section), volume(&hypercube(1).section(&turned(OBLIQUE), &at(0.7)).unwrap()), 1e-12);
}

#[test]
fn extruded_solids_may_touch() {
    let unit = |x: f64, y: f64, z: f64| [[x, y, z], [x + 1.0, y + 1.0, z + 1.0]];
    let block: Vec<_> =
        (0..27).map(|k| [k % 3, k / 3 % 3, k / 9].map(f64::from)).map(|[x, y, z]| unit(x, y, z)).collect();
    let cases = [
        ("a face", vec![block[0], block[1]], 2.0),
        ("an edge", vec![block[0], block[4]], 2.0),
        ("a vertex", vec![block[0], block[13]], 2.0),
        ("part of a face", vec![block[0], [[1.0, 0.0, 0.0], [2.0, 1.0, 2.0]]], 3.0),
        ("the middle of a face", vec![block[0], [[1.0, 0.25, 0.25], [2.0, 0.75, 0.75]]], 1.25),
        ("a block", block.clone(), 27.0),
        ("a hollow block", [&block[..13], &block[14..]].concat(), 26.0),
    ];
    let mut rng = Rng::with_seed(8);
    for (case, corners, content) in cases {
        assert_prism(&boxes(&corners), content, case);
        assert_prism(&triangulated(&boxes(&corners), &mut rng), content, &format!("{case}, in triangles"));
    }
}

#[test]
fn extruded_solids_that_share_whole_faces_become_one() {
    let pair = extruded(&boxes(&[[[0.0; 3], [1.0; 3]], [[1.0, 0.0, 0.0], [2.0, 1.0, 1.0]]]));
    assert_near(area(&pair.section(&Transform4::IDENTITY, &at(0.0)).unwrap()), 10.0, 1e-12);
}

#[test]
fn a_shell_within_another_is_a_cavity_only_if_it_faces_inward() {
    let shell = |side: f64| [[-side / 2.0; 3], [side / 2.0; 3]];
    for sides in [&[2.0, 1.0][..], &[2.0, -1.0], &[3.0, 2.0, -1.0], &[3.0, -2.0, 1.0], &[3.0, 2.0, 1.0]] {
        let content = sides.iter().map(|side: &f64| side.powi(3)).sum();
        assert_prism(
            &boxes(&Vec::from_iter(sides.iter().map(|&side| shell(side)))),
            content,
            &format!("{sides:?}"),
        );
    }
}

#[test]
fn solids_that_overlap_stay_solid_where_their_sections_nest() {
    for name in ["tesseract", "hypersphere:3"] {
        let (part, cut) =
            (shape(name), |mesh: &Mesh4| volume(&mesh.section(&turned("xy=9"), &at(0.4)).unwrap()));
        let poses = [placed(2.0, DVec4::ZERO), placed(0.5, 0.6 * DVec4::W)];
        let poses = [poses[0], Transform4 { scale: poses[1].scale.with_w(4.0), ..poses[1] }];
        let apart: f64 = poses.iter().map(|&pose| cut(&Mesh4::compose([(&part, pose)]).unwrap())).sum();
        assert_near(cut(&Mesh4::compose(poses.map(|pose| (&part, pose))).unwrap()), apart, 1e-12);
    }
}

#[test]
fn t_junctions_are_closed() {
    // Each side of a cube is cut into its own number of strips, turned and then rounded as a file would.
    let (cube, mut solid) = (skin(&[DVec3::ZERO]), Mesh3::default());
    let turn = turned("xy=17,yz=29").to_affine();
    for (strips, face) in (1..).zip(cube.faces.iter()) {
        let [a, b, c, d] = [0, 1, 2, 3].map(|corner| cube.vertices[face[corner] as usize]);
        for strip in 0..strips {
            let [from, to] = [strip, strip + 1].map(|step| f64::from(step) / f64::from(strips));
            let first = solid.vertices.len() as u32;
            let corners = [a.lerp(b, from), a.lerp(b, to), d.lerp(c, to), d.lerp(c, from)];
            let rounded =
                |corner: DVec3| turn.transform_point(corner.extend(0.0)).truncate().as_vec3().as_dvec3();
            solid.vertices.extend(corners.map(rounded));
            solid.faces.push(first..first + 4);
        }
    }
    assert_prism(&solid, 1.0, "strips");
    assert_prism(&triangulated(&solid, &mut Rng::with_seed(9)), 1.0, "strips in triangles");
}
