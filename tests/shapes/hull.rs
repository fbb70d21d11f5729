use fastrand::Rng;
use hyperslice::glam::{DMat4, DVec4};
use hyperslice::{Euler4, Mesh4, MeshData};

use crate::measure::{assert_closed, convex_volume, counts};
use crate::polytopes::KNOWN;
use crate::{assert_close, shape};

fn hull_of(points: impl IntoIterator<Item = DVec4>) -> hyperslice::Result<Mesh4> {
    Mesh4::from_edges(points.into_iter().collect(), Vec::new())?.convex_hull()
}

fn in_cube(rng: &mut Rng) -> DVec4 {
    DVec4::from([(); 4].map(|()| rng.f64() - 0.5))
}

fn turn(rng: &mut Rng) -> DMat4 {
    let [xy, yz, xz, xw, yw, zw] = [(); 6].map(|()| 360.0 * rng.f64());
    Euler4 { xy, yz, xz, xw, yw, zw }.to_matrix()
}

/// What happens to coordinates on their way into a file.
type Saving = fn(DVec4) -> DVec4;

const SAVINGS: [(&str, Saving); 8] = [
    ("exact", |point| point),
    ("f32", |point| point.as_vec4().as_dvec4()),
    ("six decimals", |point| (point * 1e6).round() / 1e6),
    ("six digits", |point| point.map(|x| format!("{x:.5e}").parse().unwrap())),
    ("tiny", |point| point * 1e-20),
    ("huge f32", |point| (point * 1e20).as_vec4().as_dvec4()),
    ("far f32", |point| (point + 100.0).as_vec4().as_dvec4()),
    ("time stamps", |point| point * DVec4::new(1.0, 1.0, 1e-3, 60.0) + DVec4::W * 1.7e9),
];

#[track_caller]
fn assert_recovers(name: &str, points: &[DVec4], expected: [usize; 4], rng: &mut Rng) {
    for (saving, save) in SAVINGS {
        for matrix in [DMat4::IDENTITY, turn(rng)] {
            let hull = hull_of(points.iter().map(|&point| save(matrix * point))).unwrap();
            assert_eq!(counts(&hull), expected, "{name}, {saving}");
            assert_closed(&hull);
        }
    }
}

#[test]
fn polytopes_come_back_from_their_vertices_however_they_were_saved() {
    let mut rng = Rng::with_seed(1);
    for (name, expected) in KNOWN {
        assert_recovers(name, shape(name).vertices(), expected, &mut rng);
    }
}

#[test]
fn three_decimals_are_enough_for_a_small_polytope() {
    let mut rng = Rng::with_seed(8);
    for name in ["tesseract", "24-cell", "wythoff:x3x3o3o", "wythoff:x4x3o3x", "120-cell"] {
        let (mesh, matrix) = (shape(name), turn(&mut rng));
        let hull =
            hull_of(mesh.vertices().iter().map(|&point| (matrix * point * 1e3).round() / 1e3)).unwrap();
        assert_eq!(counts(&hull), counts(&mesh), "{name}");
    }
}

#[test]
fn a_slight_bend_in_exact_input_is_kept() {
    for sides in [100, 400, 700, 2000] {
        let mesh = shape(&format!("duoprism:{sides},3"));
        assert_eq!(counts(&mesh.convex_hull().unwrap()), counts(&mesh));
    }
    let mut points = shape("tesseract").vertices().to_vec();
    points.push((0.5 + 1e-3 / 7.0) * DVec4::W);
    assert_eq!(counts(&hull_of(points).unwrap()), [17, 40, 36, 13]);
}

#[test]
fn points_within_edges_faces_and_cells_are_no_corners() {
    let mut rng = Rng::with_seed(2);
    for name in ["lattice:3", "lattice:4", "lattice:9"] {
        assert_recovers(name, shape(name).vertices(), [16, 32, 24, 8], &mut rng);
    }
    for (name, expected) in &KNOWN[..7] {
        let mesh = shape(name);
        let mut points = mesh.vertices().repeat(2);
        for face in mesh.data().faces.iter() {
            let [a, b, c] = [0, 1, 2].map(|k| mesh.vertices()[face[k] as usize]);
            points.extend([a.midpoint(b), a.lerp(b, 0.25), (a + b + c) / 3.0, 0.9 * a]);
        }
        rng.shuffle(&mut points);
        assert_recovers(name, &points, *expected, &mut rng);
    }
}

#[test]
fn copies_of_a_corner_that_differ_by_rounding_are_one_corner() {
    let mut rng = Rng::with_seed(3);
    for (name, expected) in &KNOWN[..7] {
        let copies = shape(name).vertices().repeat(5);
        let hull = hull_of(copies.into_iter().map(|point| point + 1e-6 * in_cube(&mut rng))).unwrap();
        assert_eq!(counts(&hull), *expected, "{name}");
    }
}

#[test]
fn random_points_have_the_cells_that_brute_force_finds_in_any_units_and_with_an_outlier() {
    let mut rng = Rng::with_seed(4);
    for round in 0..120 {
        let mut points: Vec<_> = (0..rng.usize(5..16)).map(|_| in_cube(&mut rng)).collect();
        let direction = if rng.bool() { in_cube(&mut rng) } else { DVec4::AXES[rng.usize(..4)] };
        points.push(if round % 2 == 0 { in_cube(&mut rng) } else { direction * 10f64.powi(rng.i32(2..=12)) });
        let stretch = DVec4::from([(); 4].map(|()| 10f64.powi(if round < 40 { 0 } else { rng.i32(-9..=9) })));
        let members = |set: u32| (0..points.len() as u32).filter(move |point| set >> point & 1 == 1);
        let supports = |&set: &u32| {
            let corners: Vec<_> = members(set).map(|point| points[point as usize]).collect();
            let [a, b, c, d] = corners[..] else { return false };
            let side =
                |point: u32| DMat4::from_cols(b - a, c - a, d - a, points[point as usize] - a).determinant();
            members(!set).all(|point| side(point) < 0.0) || members(!set).all(|point| side(point) > 0.0)
        };
        let sets = (0..1_u32 << points.len()).filter(|set| set.count_ones() == 4);
        let expected: Vec<u32> = sets.filter(supports).collect();

        let data = hull_of(points.iter().map(|&point| point * stretch)).unwrap().into_data();
        let set_of = |cell: &[u32]| {
            cell.iter().flat_map(|&face| &data.faces[face as usize]).fold(0, |set, point| set | 1 << point)
        };
        let mut cells: Vec<u32> = data.cells.iter().map(set_of).collect();
        cells.sort_unstable();
        assert_eq!(cells, expected, "round {round}");
    }
}

#[test]
fn a_tesseract_and_a_far_point_keep_their_true_cells() {
    let mut rng = Rng::with_seed(9);
    for distance in [1e2, 1e5, 1e9, 1e12] {
        // Four cubes face away, and each of the 12 squares on their rim is joined to the far point.
        // Along an axis, seven do, with six squares on their rim.
        for (direction, expected) in [(DVec4::ONE, [16, 42, 42, 16]), (DVec4::W, [17, 40, 36, 13])] {
            for (matrix, place) in [(DMat4::IDENTITY, 16), (turn(&mut rng), 0)] {
                let mut points = shape("tesseract").vertices().to_vec();
                points.insert(place, distance * direction);
                let hull = hull_of(points.iter().map(|&point| matrix * point)).unwrap();
                assert_closed(&hull);
                // From very far, the cells along an axis differ from the tesseract's sides by less than rounding.
                assert!(
                    counts(&hull) == expected || distance > 1e9,
                    "{distance} along {direction}: {:?}",
                    counts(&hull)
                );
            }
        }
    }
}

#[test]
fn a_pyramid_on_a_noisy_base_is_whole_with_one_apex_or_copies_of_it() {
    let mut rng = Rng::with_seed(10);
    for (noise, copies) in [1e-4, 1e-6, 1e-9, 1e-12].into_iter().flat_map(|noise| [(noise, 1), (noise, 3)]) {
        let base = shape("tesseract").vertices().repeat(4).into_iter().map(|corner| corner.with_w(0.0));
        let points = base.chain(vec![DVec4::W; copies]).map(|point| point + noise * in_cube(&mut rng));
        let hull = hull_of(points).unwrap();
        assert_closed(&hull);
        assert_close(convex_volume(&hull), 0.25, 20.0 * noise + 1e-10);
    }
}

#[test]
fn every_point_of_a_sphere_is_a_corner() {
    let mut rng = Rng::with_seed(5);
    let hull = hull_of((0..5000).map(|_| in_cube(&mut rng).normalize())).unwrap();
    let [vertices, _, faces, cells] = counts(&hull);
    assert_eq!((vertices, faces), (5000, 2 * cells));
    assert_closed(&hull);
}

#[test]
fn noise_of_any_size_leaves_the_hull_closed_and_whole() {
    let mut rng = Rng::with_seed(6);
    for name in ["lattice:5", "24-cell", "duoprism:5,12", "wythoff:x4x3o3x"] {
        let mesh = shape(name);
        let volume = convex_volume(&mesh.convex_hull().unwrap());
        for noise in (4..30).map(|power| 10f64.powf(-0.5 * f64::from(power))) {
            let matrix = turn(&mut rng);
            let hull =
                hull_of(mesh.vertices().iter().map(|&v| matrix * v + noise * in_cube(&mut rng))).unwrap();
            assert_closed(&hull);
            assert_close(convex_volume(&hull), volume, 10.0 * noise + 1e-12);
        }
    }
}

#[test]
fn vertices_and_values_keep_their_numbers() {
    let data = MeshData { values: (0..81).map(f64::from).collect(), ..shape("lattice:3").into_data() };
    let hull = Mesh4::new(data.clone()).unwrap().convex_hull().unwrap();
    assert_eq!((&hull.data().vertices, &hull.data().values), (&data.vertices, &data.values));
    assert_close(convex_volume(&hull), 1.0, 1e-12);
}

#[test]
fn flat_points_are_refused() {
    let mut rng = Rng::with_seed(7);
    for (dimensions, place) in
        ["one point", "one line", "one plane", "one hyperplane"].into_iter().enumerate()
    {
        let kept = DVec4::from([0, 1, 2, 3].map(|axis| f64::from(axis < dimensions)));
        for (saving, save) in &SAVINGS[..6] {
            for matrix in [DMat4::IDENTITY].into_iter().chain([(); 20].map(|()| turn(&mut rng))) {
                let error = hull_of((0..50).map(|_| save(matrix * (kept * in_cube(&mut rng))))).unwrap_err();
                assert!(error.to_string().contains(place), "{saving}: {error}");
            }
        }
    }
    assert!(hull_of(DVec4::AXES).unwrap_err().to_string().contains("at least 5"));
}
