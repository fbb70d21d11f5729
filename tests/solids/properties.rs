//! What holds for every closed mesh and every hyperplane, ties above all.

use fastrand::Rng;
use hyperslice::glam::{DMat4, DVec4};
use hyperslice::io::{read_model_from, write_4off};
use hyperslice::{Hyperplane, Mesh4, Transform4};

use rayon::prelude::*;

use crate::measure::*;

/// Closed meshes that do not cross themselves, and whether each is convex.
fn solids() -> Vec<(&'static str, Mesh4, bool)> {
    let scrambled = |name| {
        let (mut data, mut rng) = (shape(name).into_data(), Rng::with_seed(2));
        data.tetrahedra.iter_mut().for_each(|corners| rng.shuffle(corners));
        Mesh4::new(data).unwrap()
    };
    let notched = polygon(&[[0, 0], [2, 0], [4, 0], [4, 2], [3, 2], [2, 1], [1, 2], [0, 2], [0, 1]]);
    let repeated = polygon(&[[0, 0], [2, 0], [2, 0], [2, 0], [0, 1]]);
    // One edge of loose tetrahedra shrunk to a point.
    let pinched = || {
        let mut data = scrambled("hypersphere:3").into_data();
        let [a, b] = [0, 1].map(|corner| data.tetrahedra[0][corner] as usize);
        let middle = data.vertices[a].midpoint(data.vertices[b]);
        (data.vertices[a], data.vertices[b]) = (middle, middle);
        Mesh4::new(data).unwrap()
    };
    // Each tetrahedron as a cell of four faces.
    let as_cells = |mesh: Mesh4| {
        let mut file = Vec::new();
        write_4off(&mut file, &mesh).unwrap();
        read_model_from(&file[..], &Default::default()).unwrap().mesh
    };
    let regular = ["5-cell", "tesseract", "16-cell", "24-cell", "120-cell", "600-cell"];
    let mut solids = Vec::from(regular.map(|name| (name, shape(name), true)));
    solids.extend([
        ("U by U", product(&letter_u(), &letter_u()), false),
        ("notch by U", product(&notched, &letter_u()), false),
        ("repeated corner", product(&repeated, &repeated), true),
        ("pinched", pinched(), false),
        ("ring", extruded(&blocks(&["###", "#.#", "###"])), false),
        ("hollow", extruded(&hollow_cube()), false),
        ("hypersphere", scrambled("hypersphere:3"), false),
        ("spheritorus of cells", as_cells(scrambled("spheritorus:2")), false),
        ("spheritorus", scrambled("spheritorus:3"), false),
    ]);
    solids
}

/// A point and a normal for a hyperplane through 1 to 4 vertices of one cell: so through a vertex, and
/// often an edge, a face or the whole cell.
fn tie(mesh: &Mesh4, rng: &mut Rng) -> (DVec4, DVec4) {
    let data = mesh.data();
    let mut vertices: Vec<u32> = match data.cells.len() {
        0 => data.tetrahedra[rng.usize(..data.tetrahedra.len())].to_vec(),
        cells => {
            data.cells[rng.usize(..cells)].iter().flat_map(|&f| data.faces[f as usize].to_vec()).collect()
        }
    };
    if rng.bool() {
        rng.shuffle(&mut vertices);
    }
    let point = data.vertices[vertices[0] as usize];
    let mut across = DMat4::IDENTITY;
    let directions = vertices.iter().map(|&vertex| data.vertices[vertex as usize] - point);
    let mut left = rng.usize(..4);
    for direction in directions {
        let rest = across * direction;
        if left > 0 && rest.length() > 1e-6 {
            let unit = rest.normalize();
            across -= DMat4::from_cols(unit * unit.x, unit * unit.y, unit * unit.z, unit * unit.w);
            left -= 1;
        }
    }
    (point, (across * DVec4::from_array([(); 4].map(|()| rng.f64() - 0.5))).normalize())
}

#[test]
fn a_tied_section_is_closed_and_the_limit_from_the_middle() {
    let mut rng = Rng::with_seed(1);
    for (name, mesh, convex) in solids() {
        let radius = mesh.bounds().radius;
        for round in 0..300 {
            let (case, (point, normal)) = (format!("{name}, round {round}"), tie(&mesh, &mut rng));
            let section = mesh.section(&Transform4::IDENTITY, &through(point, normal)).unwrap();
            assert_sound(&section, &case);
            assert!(!convex || side_counts(&section).values().all(|&count| count == 1), "{case}");

            let inward = if (mesh.bounds().mean - point).dot(normal) > 1e-6 * radius { 1.0 } else { -1.0 };
            let beside = Hyperplane { at: inward * 3e-6 * radius, ..through(point, normal) };
            let near = mesh.section(&Transform4::IDENTITY, &beside).unwrap();
            assert_sound(&near, &case);
            assert!(volume(&near) >= 0.0, "{case}");
            // The volume changes fast where another vertex is nearly tied.
            let heights = mesh.vertices().iter().map(|&vertex| (vertex - point).dot(normal).abs());
            let gap = heights.filter(|&height| height > 1e-9).fold(f64::MAX, f64::min);
            assert!((volume(&section) - volume(&near)).abs() < 1e-4 * radius.powi(4) / gap, "{case}");
        }
    }
}

#[test]
fn scale_distance_and_mirrors_change_nothing_else() {
    let mut rng = Rng::with_seed(3);
    for (name, mesh, _) in solids() {
        for round in 0..60 {
            let (point, normal) = tie(&mesh, &mut rng);
            let plain = mesh.section(&Transform4::IDENTITY, &through(point, normal)).unwrap();

            let size = 10f64.powi(rng.i32(-6..=6));
            let mirror = DVec4::from_array([(); 4].map(|()| if rng.bool() { -1.0 } else { 1.0 }));
            let translation = DVec4::new(3e5, -1e6, 7e5, 9e5) * size;
            let pose = Transform4 { scale: mirror * size, translation, ..random_turn(&mut rng) };
            let affine = pose.to_affine();
            let hyperplane = through(affine.transform_point(point), affine.matrix * normal * 1e6);
            // The same placement twice: as a pose, and baked into the vertices.
            let mut data = mesh.data().clone();
            data.vertices.iter_mut().for_each(|vertex| *vertex = affine.transform_point(*vertex));
            for (mesh, pose) in [(&mesh, pose), (&Mesh4::new(data).unwrap(), Transform4::IDENTITY)] {
                let (case, moved) =
                    (format!("{name}, round {round}"), mesh.section(&pose, &hyperplane).unwrap());
                assert_sound(&moved, &case);
                assert_eq!(moved.vertices.len(), plain.vertices.len(), "{case}");
                assert!((volume(&moved) / size.powi(3) - volume(&plain)).abs() < 1e-5, "{case}");
            }
        }
    }
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let pose = turned("xw=20,yw=35");
    for mesh in [shape("120-cell"), shape("hypersphere:8")] {
        let with = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| mesh.section(&pose, &at(0.1)).unwrap())
        };
        assert_eq!(with(1), with(5));
    }
}

/// The mesh finds its edges on the first call, with the help of the threads that are waiting to ask for them.
#[test]
fn a_fresh_mesh_can_be_cut_from_many_tasks_at_once() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(16).build().unwrap();
    let count = |mesh: &Mesh4| mesh.crossing_points(&turned("xw=20"), &at(0.1)).unwrap().len();
    let expected = count(&shape("hypersphere:10"));
    for _ in 0..20 {
        let mesh = shape("hypersphere:10");
        let counts: Vec<_> = pool.install(|| (0..8).into_par_iter().map(|_| count(&mesh)).collect());
        assert_eq!(counts, [expected; 8]);
    }
}
