//! Level sets of grids and of pentatopes, against closed forms.

use std::collections::{HashMap, HashSet};
use std::f64::consts::PI;

use hyperslice::glam::{DVec3, DVec4, Vec3, dvec4};
use hyperslice::io::{MeshFormat, write_mesh3};
use hyperslice::{Contours, Field, Grid4, Mesh3, Mesh4, MeshData, Transform4};

use crate::measure::*;

/// The samples of a function from −1 to 1 on each axis.
struct Sampled {
    values: Vec<f64>,
    shape: [usize; 4],
}

impl Sampled {
    fn of(shape: [usize; 4], mut field: impl FnMut(DVec4) -> f64) -> Self {
        let [_, y, z, w] = shape;
        let place =
            |index: usize| [index / w / z / y, index / w / z % y, index / w % z, index % w].map(|k| k as f64);
        let last = DVec4::from_array(shape.map(|side| side as f64 - 1.0));
        let values = (0..shape.iter().product())
            .map(|index| field(2.0 * DVec4::from_array(place(index)) / last - 1.0));
        Self { values: values.collect(), shape }
    }

    fn grid(&self) -> Grid4<'_> {
        let spacing = DVec4::from_array(self.shape.map(|side| 2.0 / (side as f64 - 1.0)));
        Grid4::new(&self.values, self.shape).unwrap().with_spacing(spacing).with_origin(DVec4::NEG_ONE)
    }

    fn at_level(&self, level: f64) -> Mesh4 {
        self.grid().contour(&Contours::at(level), None).unwrap()
    }
}

fn cut(mesh: &Mesh4, time: f64) -> Mesh3 {
    mesh.section(&Transform4::IDENTITY, &at(time)).unwrap()
}

fn on_plane(text: &str) -> Contours {
    Contours { plane: Some(text.parse().unwrap()), ..Contours::default() }
}

/// Two for each sphere of a closed surface.
fn euler_number(mesh: &Mesh3) -> isize {
    (mesh.vertices.len() + mesh.faces.len()) as isize - mesh.faces.iter().flatten().count() as isize / 2
}

/// Writes an STL, and reads it as other programs do: welded by position, in single precision.
#[track_caller]
fn assert_printable(section: &Mesh3, case: &str) {
    let mut file = Vec::new();
    write_mesh3(&mut file, MeshFormat::Stl, section).unwrap();
    let (mut read, mut numbers) = (Mesh3::default(), HashMap::new());
    for triangle in file[84..].as_chunks::<50>().0 {
        let corners = bytemuck::pod_read_unaligned::<[Vec3; 3]>(&triangle[12..48]);
        assert_ne!(
            (corners[1] - corners[0]).cross(corners[2] - corners[0]),
            Vec3::ZERO,
            "{case}: {corners:?}"
        );
        read.faces.push(corners.map(|corner| {
            *numbers.entry((corner + 0.0).to_array().map(f32::to_bits)).or_insert_with(|| {
                read.vertices.push(corner.as_dvec3());
                read.vertices.len() as u32 - 1
            })
        }));
    }
    assert_manifold(&read, case);
    assert_near(volume(&read), volume(section).abs(), 1e-4);
}

#[test]
fn sections_of_a_hypersphere_converge_at_second_order() {
    let meshes = [11, 21, 41].map(|side| Sampled::of([side; 4], |p| p.length_squared()).at_level(0.61));
    for (pose, time) in [("xw=0", 0.0), ("xw=0", 0.33), ("xy=10,xw=20,yw=35,zw=28", 0.25f64)] {
        let radius = (0.61 - time * time).sqrt();
        let errors = meshes.each_ref().map(|mesh| {
            let section = mesh.section(&turned(pose), &at(time)).unwrap();
            assert_manifold(&section, pose);
            let farthest =
                section.vertices.iter().map(|vertex| (vertex.length() - radius).abs()).fold(0.0, f64::max);
            [farthest, (volume(&section) - 4.0 / 3.0 * PI * radius.powi(3)).abs()]
        });
        for [coarse, fine] in errors.array_windows() {
            assert!(coarse[0] > 3.0 * fine[0] && coarse[1] > 3.4 * fine[1], "{pose} at {time}: {errors:?}");
        }
        assert!(errors[2][0] < 2e-3, "{errors:?}");
    }
}

/// Halfway between Gaussians at ±c the field is 2 exp(−c²/s), which reaches the level at one time.
#[test]
fn two_drops_merge_at_the_right_moment() {
    let (width, level) = (0.1, 0.5f64);
    let moment = (0.4 - (width * (2.0 / level).ln()).sqrt()) / 0.2;
    for side in [32, 33] {
        let drop = |p: DVec4, sign: f64| {
            (-p.truncate().distance_squared(DVec3::X * sign * (0.4 - 0.2 * p.w)) / width).exp()
        };
        let mesh = Sampled::of([side, side, side, 12], |p| drop(p, 1.0) + drop(p, -1.0)).at_level(level);
        // A time step is 0.18 long.
        let spheres =
            [-1.0, moment - 0.03, moment + 0.03, 1.0].map(|time| euler_number(&cut(&mesh, time)) / 2);
        assert_eq!(spheres, [2, 2, 1, 1], "{side} samples");
        let trousers = mesh.section(&turned("zw=90"), &at(0.0)).unwrap();
        let counts = side_counts(&trousers);
        let rim = counts.keys().filter(|&&[a, b]| !counts.contains_key(&[b, a])).count();
        assert_eq!(
            (trousers.vertices.len() + trousers.faces.len()) as isize - ((counts.len() + rim) / 2) as isize,
            -1
        );
    }
}

#[test]
fn level_sets_face_greater_values_however_they_are_mirrored_or_nested() {
    let ball = |radius: f64| 4.0 / 3.0 * PI * radius.powi(3);
    let mirror = Transform4 { scale: dvec4(1.0, -1.0, 1.0, 1.0), ..turned("xw=30") };
    for sign in [1.0, -1.0] {
        let field = Sampled::of([21; 4], |p| sign * p.length());
        let backward =
            field.grid().with_spacing(dvec4(0.1, 0.1, 0.1, -0.1)).with_origin(dvec4(-1.0, -1.0, -1.0, 1.0));
        for grid in [field.grid(), backward] {
            let contours = Contours { levels: vec![0.6 * sign, 0.9 * sign], plane: None };
            let mesh = grid.contour(&contours, None).unwrap();
            for pose in [Transform4::IDENTITY, mirror] {
                assert_near(
                    volume(&mesh.section(&pose, &at(0.0)).unwrap()),
                    sign * (ball(0.6) + ball(0.9)),
                    0.02,
                );
            }
            let data = mesh.data();
            for ((vertex, normal), value) in data.vertices.iter().zip(&data.normals).zip(&data.values) {
                assert!(normal.as_dvec4().distance(sign * vertex.normalize()) < 0.01);
                assert!((vertex.length() * sign - value).abs() < 0.003);
            }
        }
    }
}

#[test]
fn noise_with_samples_on_the_level_has_closed_sections_at_steps_and_ends_and_in_stl() {
    let mut rng = fastrand::Rng::with_seed(16);
    for far in [0.0, 100.0] {
        let field = Sampled::of([9, 9, 9, 5], |p| {
            if p.truncate().abs().max_element() > 0.9 { 0.0 } else { rng.u8(..3).into() }
        });
        let mesh =
            field.grid().with_origin(dvec4(far, -1.0, -1.0, -1.0)).contour(&Contours::at(1.0), None).unwrap();
        for time in [-1.0, -0.5, 0.0, 0.5, 1.0, 0.123, 0.25, -0.75, 0.5 + 1e-9, -1e-6, 1.0 - 3e-5] {
            let (section, case) = (cut(&mesh, time), format!("at {time}, {far} away"));
            assert!(volume(&section) < -0.5, "{case}");
            assert_manifold(&section, &case);
            assert_printable(&section, &case);
        }
    }
}

#[test]
fn a_section_at_a_time_step_has_the_crossings_of_that_step_alone() {
    let field = Sampled::of([12, 12, 12, 4], |p| p.truncate().length() - 0.1 * p.w);
    let mesh = field.at_level(0.6);
    for step in 0..4 {
        let is_above = |[x, y, z]: [usize; 3]| field.values[((x * 12 + y) * 12 + z) * 4 + step] >= 0.6;
        let points = (0..11 * 11 * 11).map(|k| [k / 121, k / 11 % 11, k % 11]);
        let crossed = |[x, y, z]: [usize; 3]| {
            [[x + 1, y, z], [x, y + 1, z], [x, y, z + 1]]
                .iter()
                .filter(|&&end| is_above(end) != is_above([x, y, z]))
                .count()
        };
        let section = cut(&mesh, step as f64 * 2.0 / 3.0 - 1.0);
        assert_eq!(section.vertices.len(), points.map(crossed).sum::<usize>());
        assert_sound(&section, "a step");
        assert_eq!(euler_number(&section), 2);
    }
}

#[test]
fn cuts_that_graze_vertices_print() {
    let mesh = Sampled::of([13; 4], |p| p.length_squared()).at_level(25.0 / 36.0);
    for pose in ["xw=0", "xw=45", "xw=45,yw=1e-5", "xw=20,yw=35"] {
        for time in [0.0, 1e-12, 1e-8, 1e-7, 1e-6, 1.0 / 3.0 + 1e-7, 0.166667] {
            assert_printable(&mesh.section(&turned(pose), &at(time)).unwrap(), &format!("{pose} at {time}"));
        }
    }
}

#[test]
fn a_mask_has_a_level_set_at_either_of_its_values() {
    let mask = Sampled::of([11; 4], |p| f64::from(p.abs().max_element() < 0.5));
    for (level, reach) in [(0.0, 0.6), (0.5, 0.5), (1.0, 0.4)] {
        let mesh = mask.at_level(level);
        assert!(
            mesh.bounds().max.abs_diff_eq(DVec4::splat(reach), 1e-4)
                && mesh.topology().unwrap().unwrap().closed
        );
    }
}

#[test]
fn missing_samples_leave_out_their_hypercubes_and_no_more() {
    let radius = |p: DVec4| p.truncate().length();
    let whole = Sampled::of([21, 21, 21, 3], radius).at_level(0.73);
    let half = Sampled::of([21, 21, 21, 3], |p| if p.x > 0.01 { f64::NAN } else { radius(p) }).at_level(0.73);
    assert_near(area(&cut(&half, 0.2)), area(&cut(&whole, 0.2)) / 2.0, 1e-3);
    assert!(half.bounds().max.x < 1e-12 && half.data().normals.iter().all(|normal| normal.is_normalized()));
    let used: HashSet<_> = half.data().tetrahedra.as_flattened().iter().collect();
    assert_eq!(used.len(), half.vertices().len());

    let with_pole = Sampled::of([5; 4], |p| if p == DVec4::ZERO { f64::INFINITY } else { 0.0 }).at_level(1.0);
    assert!(with_pole.vertices().len() == 8 && with_pole.topology().unwrap().unwrap().closed);
}

#[test]
fn the_steps_beside_missing_data_are_whole() {
    let radius = |p: DVec4| p.truncate().length() - 0.1 * p.w;
    let whole = Sampled::of([9; 4], radius).at_level(0.63);
    for (gap, from_x) in [(0.0, -2.0), (0.5, -2.0), (-0.25, 0.1)] {
        let holed = Sampled::of([9; 4], |p| if p.w == gap && p.x > from_x { f64::NAN } else { radius(p) });
        let mesh = holed.at_level(0.63);
        for step in [gap - 0.25, gap + 0.25] {
            let (section, expected) = (cut(&mesh, step), cut(&whole, step));
            assert_manifold(&section, &format!("{step} beside {gap}"));
            assert_eq!(section.vertices.len(), expected.vertices.len());
            assert_near(volume(&section), volume(&expected), 1e-12);
        }
        for inside in [gap - 0.249, gap, gap + 0.249] {
            assert!(cut(&mesh, inside).vertices.iter().all(|vertex| vertex.x < from_x), "{inside}");
        }
    }

    let data = pentatope_grid(8);
    let [whole, holed] = [0.0, f64::NAN].map(|added| {
        let value = |p: &DVec4| (p.truncate() - 0.5).length() + if p.w == 0.5 { added } else { 0.0 };
        let values = data.vertices.iter().map(value).collect();
        Mesh4::new(MeshData { values, ..data.clone() }).unwrap().contour(&Contours::at(0.33)).unwrap()
    });
    for step in [0.375, 0.625] {
        assert_manifold(&cut(&holed, step), "pentatopes");
        assert_near(volume(&cut(&holed, step)), volume(&cut(&whole, step)), 1e-12);
    }
}

#[test]
fn a_step_with_no_data_on_either_side_is_whole() {
    let radius = |p: DVec4| p.truncate().length() - 0.1 * p.w;
    let whole = Sampled::of([9; 4], radius);
    // Every other step is missing, whole or in part, so the first and the last stand alone too.
    for (from_x, spacing) in [(-2.0, dvec4(1.0, 1.0, 1.0, 1.0)), (0.1, dvec4(-1.0, 2.0, 3.0, 3600.0))] {
        let is_missing = |p: DVec4| (4.0 * p.w) % 2.0 != 0.0 && p.x > from_x;
        let holed = Sampled::of([9; 4], |p| if is_missing(p) { f64::NAN } else { radius(p) });
        for spacing in [spacing, spacing.with_w(-spacing.w)] {
            let [mesh, expected] = [&holed, &whole].map(|field| {
                let grid = field.grid().with_spacing(spacing).with_origin(dvec4(0.0, 0.0, 0.0, 1.7e9));
                grid.contour(&Contours::at(0.63), None).unwrap()
            });
            let time = |step: f64| 1.7e9 + step * spacing.w;
            for step in [0.0, 2.0, 4.0, 8.0] {
                let (section, expected) = (cut(&mesh, time(step)), cut(&expected, time(step)));
                assert_manifold(&section, &format!("step {step} of {spacing}"));
                assert_eq!(section.vertices.len(), expected.vertices.len());
                assert_near(volume(&section), volume(&expected), 1e-12);
            }
            let between = cut(&mesh, time(2.01));
            assert!(between.vertices.iter().all(|vertex| vertex.x / spacing.x / 4.0 - 1.0 < from_x));
        }
    }
}

#[test]
fn a_second_field_colours_and_its_gaps_are_no_data() {
    let linear = |p: DVec4| p.dot(dvec4(1.0, 2.0, 3.0, 4.0));
    let colors = Sampled::of([11; 4], |p| if p.y > 0.5 { f64::NAN } else { linear(p) });
    let mesh = Sampled::of([11; 4], DVec4::length)
        .grid()
        .contour(&Contours::at(0.75), Some(&colors.grid()))
        .unwrap();
    for (&vertex, value) in mesh.vertices().iter().zip(&mesh.data().values) {
        assert!(if vertex.y > 0.4 + 1e-9 { value.is_nan() } else { (value - linear(vertex)).abs() < 1e-12 });
    }
}

#[test]
fn planes_are_exact_and_whole_also_through_samples_and_on_the_border() {
    let linear = |p: DVec4| p.dot(dvec4(1.0, 2.0, 3.0, 4.0));
    let field = Sampled::of([6, 6, 4, 3], linear);
    let mut simplices = pentatope_grid(2);
    simplices.vertices.iter_mut().for_each(|vertex| *vertex = 2.0 * *vertex - 1.0);
    simplices.values = simplices.vertices.iter().map(|&vertex| linear(vertex)).collect();
    let simplices = Mesh4::new(simplices).unwrap();
    let diagonal = 4.0 * 2f64.sqrt();
    for (text, size) in [
        ("x=0.5", 4.0),
        ("y=0.2", 4.0),
        ("x=-1", 4.0),
        ("z=1", 4.0),
        ("1,1,0,0", diagonal),
        ("-2,0,0,1,0", 4.0),
    ] {
        let contours = on_plane(text);
        let plane = contours.plane.unwrap();
        for mesh in [field.grid().contour(&contours, None).unwrap(), simplices.contour(&contours).unwrap()] {
            for time in [-1.0, 0.0, 0.3, 1.0] {
                let section = cut(&mesh, time);
                assert_near(area(&section), size, 1e-12);
                for (vertex, value) in
                    section.vertices.iter().map(|vertex| vertex.extend(time)).zip(&section.values)
                {
                    assert!(
                        (plane.normal.dot(vertex) - plane.offset).abs() < 1e-12
                            && (value - linear(vertex)).abs() < 1e-12
                    );
                }
                for [a, b, c] in
                    triangles(&section).map(|corners| corners.map(|k| section.vertices[k as usize]))
                {
                    assert!((b - a).cross(c - a).dot(plane.normal.truncate()) > 1e-6, "{text} at {time}");
                }
            }
        }
    }
}

#[test]
fn pentatopes_have_level_sets_that_a_second_field_colours() {
    let errors = [5, 10].map(|steps| {
        let data = pentatope_grid(steps);
        let values = data.vertices.iter().map(|vertex| (vertex - 0.5).length_squared()).collect();
        let height = Field {
            name: "y".into(),
            values: data.vertices.iter().map(|vertex| vertex.y).collect(),
            classes: Vec::new(),
        };
        let mesh = Mesh4::new(MeshData { values, fields: vec![height], ..data })
            .unwrap()
            .contour(&Contours::at(0.2))
            .unwrap();
        let data = mesh.data();
        for ((vertex, value), normal) in data.vertices.iter().zip(&data.values).zip(&data.normals) {
            let cosine = normal.as_dvec4().dot((vertex - 0.5).normalize());
            assert!((vertex.y - value).abs() < 1e-12 && cosine > 0.9, "{steps} steps, at {vertex}: {cosine}");
        }
        let section = cut(&mesh, 0.4);
        assert_manifold(&section, "pentatopes");
        assert_printable(&section, "pentatopes");
        1.0 - volume(&section) / (4.0 / 3.0 * PI * 0.19f64.powf(1.5))
    });
    assert!(errors[1] > 0.0 && errors[1] < 0.05 && errors[0] > 3.0 * errors[1], "{errors:?}");
}

#[test]
fn the_natural_level_parts_the_field_where_a_person_would() {
    let mut rng = fastrand::Rng::with_seed(2);
    let level = |field: &mut dyn FnMut(DVec4) -> f64| Sampled::of([14; 4], field).grid().natural_level();
    let inside = |p: DVec4| f64::from(p.length() < 0.7);
    assert_eq!(level(&mut |p| p.length() - 0.4), Some(0.0));
    assert_eq!(level(&mut |p| inside(p)), Some(0.5));
    assert_eq!(level(&mut |_| 3.0), None);
    let scan = level(&mut |p| {
        if rng.u32(..5000) == 0 { 1e9 } else { 1000.0 * inside(p) + 80.0 * (rng.f64() - 0.5) }
    });
    assert!((300.0..700.0).contains(&scan.unwrap()), "{scan:?}");
    let noisy = level(&mut |p| if rng.u32(..2000) == 0 { -24.0 } else { 100.0 + 800.0 * inside(p) });
    assert!((300.0..700.0).contains(&noisy.unwrap()), "{noisy:?}");
    let warm = level(&mut |p| if p.x > 0.8 { f64::NAN } else { 300.0 + 1e-3 * inside(p) }).unwrap();
    assert!((warm - 300.0005).abs() < 1e-4, "{warm}");
}

#[test]
fn a_linear_field_is_carried_exactly_through_noise() {
    let mut rng = fastrand::Rng::with_seed(4);
    let linear = |p: DVec4| p.dot(dvec4(1.0, 20.0, 300.0, 4000.0));
    let (noise, colors) = (Sampled::of([7; 4], |_| rng.f64()), Sampled::of([7; 4], linear));
    let mesh = noise.grid().contour(&Contours::at(0.5), Some(&colors.grid())).unwrap();
    let is_off_edges = |vertex: &&DVec4| {
        let steps = 3.0 * **vertex;
        (steps - steps.round()).abs().cmpgt(DVec4::splat(1e-9)).bitmask().count_ones() > 1
    };
    assert!(mesh.vertices().iter().filter(is_off_edges).count() > 20);
    for (&vertex, value) in mesh.vertices().iter().zip(&mesh.data().values) {
        assert!((value - linear(vertex)).abs() < 1e-9, "{value} at {vertex}");
    }
}
